//! The routing simulator: against a real broker's routing, and as the guard of a deployment.

use std::collections::{BTreeMap, BTreeSet};

use harebell_tests::{Cli, Vhost};
use lapin::BasicProperties;
use serde_json::json;

use crate::depot::*;

#[tokio::test]
async fn the_simulator_agrees_with_the_broker_on_generated_topics_and_patterns() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut path = |words: &[&str]| {
        let levels: Vec<_> = (0..random.usize(0..=4)).map(|_| words[random.usize(..words.len())]).collect();
        [&["T"], &levels[..]].concat().join(".")
    };
    let (words, wildcards) = (["a", "A", "é b"], ["a", "A", "é b", "*", "*", "#", "#"]);
    let topics: BTreeSet<_> = (0..150).map(|_| path(&words)).collect();
    let patterns: BTreeSet<_> = (0..120).map(|_| path(&wildcards)).collect();
    let parties: BTreeMap<_, _> = patterns.iter().enumerate().map(|(index, it)| (format!("P{index}"), it)).collect();

    let vhost = Vhost::create().await;
    let (cli, amqp) = (Cli::for_vhost(&vhost), vhost.amqp().await);
    let design: String = parties.iter().map(|(party, it)| format!("parties.{party}.receive = ['{it}']\n")).collect();
    cli.import(&format!("name = 'S'\ntopics.T = {{}}\n{design}{}", vhost.group("Test"))).await;
    cli.ok(&["deploy", "--yes"]).await;
    let mut simulated = BTreeSet::new();
    for topic in &topics {
        amqp.publish("Harebell.S.T", topic, b"", BasicProperties::default()).await;
        let routing = cli.json(&["route", "--topic", topic]).await;
        simulated.extend(items(&routing["receivers"]).iter().map(|party| (parties[text(party)], topic.clone())));
    }
    let mut delivered = BTreeSet::new();
    for (party, pattern) in &parties {
        let queue = format!("Harebell.S.T.{party}");
        for _ in 0..amqp.ready(&queue).await {
            delivered.insert((*pattern, amqp.take(&queue).await.routing_key.to_string()));
        }
    }
    assert_eq!(simulated.symmetric_difference(&delivered).collect::<Vec<_>>(), Vec::<&(&String, String)>::new());
    assert!((500..topics.len() * patterns.len() / 2).contains(&delivered.len()), "{} deliveries", delivered.len());
}

#[tokio::test]
async fn a_saved_sample_stops_check_and_deploy_when_the_design_breaks_it() {
    let Depot { cli, vhost, .. } = Depot::imported("").await;
    cli.ok(&["condition", "set", "Heavy", "{ json = '$.kg', op = '>', value = 20 }"]).await;
    cli.ok(&["subscribe", "Tracker", "Parcels.#", "--when", "Heavy"]).await;
    let sample =
        ["route", "--topic", "Parcels.Arrived", "--party", "Dock", "--header", "a=b=c", "--body", r#"{"kg": 31}"#];
    assert_eq!(cli.json(&sample).await["receivers"], json!(["Sorter", "Tracker"]));
    assert!(cli.ok(&sample).await.contains("Heavy holds: $.kg > 20 is true (found 31)"));
    assert!(cli.ok(&["condition", "try", "Heavy", "--body", "{}"]).await.contains("fails"));
    assert!(cli.ok(&["condition", "show", "Heavy"]).await.contains("Tracker receives Parcels.#"));
    cli.ok(&[&sample[..], &["--save", "A heavy parcel"]].concat()).await;
    cli.ok(&["test", "run"]).await;

    cli.ok(&["subscribe", "Tracker", "Parcels.#", "--when", "{ header = 'a', op = '=', value = 'b' }"]).await;
    cli.write("exported.toml", cli.ok(&["export"]).await);
    for command in [&["test", "run"][..], &["check"], &["check", "exported.toml"]] {
        assert!(cli.run(command).await.exits(1).stdout.contains("Tracker does not get it"), "{command:?}");
    }
    assert_eq!(cli.error(&["deploy", "--yes"]).await["diagnostics"][0]["code"], "test_failed");
    assert_eq!(vhost.management.definitions().await["queues"], json!([]));

    cli.ok(&["fix", "1"]).await;
    assert!(cli.ok(&["compare", "5"]).await.contains("- A heavy parcel no longer expects Tracker"));
    cli.ok(&["deploy", "--yes"]).await;
}

#[tokio::test]
async fn the_objects_shown_for_a_topic_are_those_that_get_deployed() {
    let Depot { cli, vhost, .. } = Depot::imported("").await;
    cli.ok(&["topic", "preset", "Parcels", "Safe"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    let shown = cli.json(&["topic", "objects", "Parcels", "-g", "Test"]).await["objects"].take();
    let deployed = vhost.management.definitions().await;
    for (kind, list) in [("queue", "queues"), ("exchange", "exchanges"), ("policy", "policies")] {
        let of_kind = items(&shown).iter().filter(|object| object["kind"] == kind).cloned().collect();
        assert_eq!(
            names(&of_kind),
            names(&deployed[list]).into_iter().filter(|name| *name != MANIFEST).collect::<Vec<_>>()
        );
    }
    assert_eq!(names(&cli.json(&["party", "objects", "Dock"]).await["objects"]), [PARCELS]);
    assert_eq!(cli.json(&["patterns", "Parcels.*.Arrived"]).await["topics"], json!(["Parcels.EU.Arrived"]));
    assert!(cli.run(&["plan"]).await.stderr.contains("would have 3 replicas"));
}
