//! What groups run: history, the manifest, drift, promotion, and other people's policies.

use futures::StreamExt;
use harebell_tests::Vhost;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};

use crate::depot::*;

#[tokio::test]
async fn each_deployment_is_on_record_here_and_in_the_manifest() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    cli.ok(&["subscribe", "Tracker", "Parcels.#", "--when", "{ header = 'insured', op = 'exists' }"]).await;
    let steps = cli.run(&["plan", "--check", "--json"]).await.exits(3).json()["steps"].take();
    assert_eq!(items(&steps).iter().map(|it| &it["kind"]).collect::<Vec<_>>(), ["manifest"]);
    cli.with_env("USER", "ada").ok(&["deploy", "--yes"]).await;
    cli.ok(&["deploy", "--yes", "--revision", "1"]).await;

    let history = cli.json(&["deployments"]).await["deployments"].take();
    assert_eq!(items(&history).iter().map(|it| &it["revision"]).collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!((text(&history[1]["author"]), text(&history[1]["group"])), ("ada", "Test"));
    assert_eq!(named(&cli.json(&["deployments", "1"]).await["steps"], SORTER)["outcome"], "applied");
    let running = cli.json(&["running"]).await;
    assert_eq!((&running["revision"], &running["is_newest"]), (&json!(1), &json!(false)));

    let mut from_the_start = FieldTable::default();
    from_the_start.insert("x-stream-offset".into(), AMQPValue::LongString("first".into()));
    amqp.channel.basic_qos(10, Default::default()).await.unwrap();
    let entries =
        amqp.channel.basic_consume(MANIFEST.into(), "".into(), Default::default(), from_the_start).await.unwrap();
    let entries: Vec<Value> =
        entries.take(3).map(|entry| serde_json::from_slice(&entry.unwrap().data).unwrap()).collect().await;
    assert_eq!(entries.iter().map(|entry| &entry["revision"]).collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!(entries[1]["design"]["topics"][0]["transport"]["prefetch"], "20");
    assert!(entries[1].to_string().contains("insured") && !entries[1].to_string().contains(&vhost.username));
}

#[tokio::test]
async fn drift_is_noticed_with_or_without_a_manifest_and_mended_only_when_asked() {
    for settings in ["", "manifest = false\n"] {
        let Depot { vhost, cli, .. } = Depot::deployed(settings).await;
        let management = &vhost.management;
        let before = management.definitions().await;
        assert_eq!(management.queue(MANIFEST).await.is_some(), settings.is_empty());
        management.delete(&format!("queues/{{vhost}}/{SORTER_DEAD}")).await;
        management.delete(&format!("policies/{{vhost}}/{CLASSIC_POLICY}")).await;
        management.post(&format!("bindings/{{vhost}}/e/{PARCELS}/q/{SORTER}"), json!({ "routing_key": "#" })).await;
        let drifted = management.definitions().await;
        cli.ok(&["subscribe", "Tracker", "Parcels.Lost"]).await;

        let plan = cli.run(&["plan", "--check", "--json"]).await.exits(3).json();
        let marks = items(&plan["steps"])
            .iter()
            .filter(|it| it["kind"] != "manifest")
            .map(|it| format!("{} {}", text(&it["kind"]), it["drift"]));
        assert_eq!(
            marks.collect::<Vec<_>>(),
            ["policy true", "queue true", "binding true", "binding false", "binding true"]
        );
        assert_eq!(management.definitions().await, drifted);
        cli.ok(&["deploy", "--yes", "--revision", "1"]).await;
        assert_eq!(management.definitions().await, before);
    }
}

#[tokio::test]
async fn what_one_group_runs_is_promoted_to_the_next_across_two_renames() {
    let live = Vhost::create().await;
    let group = live.group("Live").replace("TEST_BROKER_PASSWORD", "LIVE_PASSWORD");
    let depot = Depot::imported(&format!("{group}protected = true\ntopics.Parcels.time_to_live = '7d'")).await;
    let cli = depot.cli.with_env("LIVE_PASSWORD", &live.password);
    let promote = ["deploy", "--yes", "-g", "Live", "--from", "Test", "--confirm", "Live"];
    assert_eq!(cli.error(&promote).await["code"], "not_found");
    cli.ok(&["deploy", "--yes", "-g", "Test"]).await;
    cli.ok(&promote).await;
    live.amqp().await.publish(PARCELS, "Parcels.Arrived", b"live", Default::default()).await;

    for (from, to) in [("Sorter", "Picker"), ("Picker", "Packer")] {
        cli.ok(&["party", "rename", from, to]).await;
        cli.ok(&["deploy", "--yes", "-g", "Test"]).await;
    }
    cli.ok(&["party", "remove", "Tracker"]).await;
    let compared = cli.ok(&["running", "-g", "Test", "--against", "Live"]).await;
    assert!(
        compared.contains("Test runs revision 3") && compared.contains("Time to live of Parcels: 7d -> 1d"),
        "{compared}"
    );
    assert_eq!(cli.error(&promote[..6]).await["code"], "confirmation_required");
    cli.ok(&promote).await;

    let amqp = live.amqp().await;
    assert_eq!((amqp.ready("Harebell.Depot.Parcels.Packer").await, amqp.ready(TRACKER).await), (1, 1));
    assert_eq!(live.management.policy(CLASSIC_POLICY).await.unwrap()["definition"]["message-ttl"], 7 * 86_400_000);
}

#[tokio::test]
async fn what_the_plan_says_of_other_policies_is_what_the_broker_does() {
    let Depot { vhost, cli, .. } = Depot::imported("").await;
    let management = &vhost.management;
    let policy = |pattern, priority| json!({ "pattern": pattern, "priority": priority, "apply-to": "queues", "definition": { "message-ttl": 60000 } });
    management.put("policies/{vhost}/loud", policy(r"\.Sorter$", 200)).await;
    management.put("policies/{vhost}/quiet", policy(r"^(?!amq\.).*Tracker", 1)).await;
    management.put("operator-policies/{vhost}/cap", policy(r"Tracker$", 0)).await;

    let output = cli.run(&["deploy", "--yes"]).await.exits(4);
    assert!(output.stdout.contains("loud has priority 200"), "{output:?}");
    for warning in [
        "displaces quiet",
        "the policy quiet sets message-ttl on Harebell.Depot.Parcels.Tracker_DeadLetters",
        "operator policy cap",
    ] {
        assert!(output.stderr.contains(warning), "{warning}: {output:?}");
    }
    let queues = management.get("queues/{vhost}?disable_stats=true").await.unwrap();
    assert_eq!([SORTER, TRACKER].map(|queue| text(&named(&queues, queue)["policy"])), ["loud", CLASSIC_POLICY]);

    cli.ok(&["group", "set", "Test", "--policy-priority", "201"]).await;
    cli.ok(&["deploy", "--yes"]).await;
}

#[tokio::test]
async fn a_missing_vhost_is_created_on_request_by_a_user_who_may() {
    let Depot { vhost, cli, .. } = Depot::imported("").await;
    cli.ok(&["group", "set", "Test", "--vhost", &format!("{} new", vhost.name)]).await;
    assert!(!text(&cli.error(&["deploy", "--yes"]).await["hint"]).contains("--create-vhost"));
    assert_eq!(cli.error(&["deploy", "--yes", "--create-vhost"]).await["code"], "access_refused");

    let administrator = json!({ "password": vhost.password, "tags": "administrator" });
    vhost.management.put(&format!("users/{}", vhost.username), administrator).await;
    assert!(text(&cli.error(&["deploy", "--yes"]).await["hint"]).contains("--create-vhost"));
    cli.ok(&["deploy", "--yes", "--create-vhost"]).await;
    cli.ok(&["plan", "--check"]).await;
}
