//! Finding the queues that hold failures, peeking at them, and who collects each.

use harebell_tests::{Server, Signal, eventually};
use serde_json::json;

use super::*;

async fn source(cli: &Cli, queue: &str) -> Value {
    let sources = cli.json(&["failed", "sources"]).await;
    items(&sources["sources"]).iter().find(|source| source["queue"] == queue).cloned().unwrap_or_default()
}

#[tokio::test]
async fn likely_queues_are_suggested_and_none_is_collected_unasked() {
    let estate = Estate::new().await;
    let Estate { vhost, cli, amqp } = &estate;
    for queue in ["billing_error", "terror", "lost", "mail"] {
        amqp.declare(queue, &[]).await;
    }
    let policy =
        json!({ "pattern": "^mail$", "definition": { "dead-letter-exchange": "", "dead-letter-routing-key": "lost" } });
    vhost.management.put("policies/{vhost}/mail", policy).await;
    eventually("the policy", async || source(cli, "lost").await["why"].as_str().map(String::from)).await;

    let found = cli.json(&["failed", "sources"]).await;
    let found: Vec<_> = items(&found["sources"])
        .iter()
        .map(|it| json!([it["queue"], it["kind"], it["why"], it["collecting"]]))
        .collect();
    let expected = json!([
        ["billing_error", "suggested", "Its name suggests it", false],
        [DEAD, "suggested", "It gets the dead letters of work", false],
        ["lost", "suggested", "It gets the dead letters of mail", false],
    ]);
    assert_eq!(json!(found), expected);
    assert_eq!(cli.error(&["failed", "collect", "--until-empty"]).await["code"], "not_found");
}

#[tokio::test]
async fn a_classic_queue_is_peeked_at_and_left_as_it_is() {
    let estate = Estate::new().await;
    estate.bury(0..5, true).await;
    for _ in 0..2 {
        let peeked = estate.cli.json(&["failed", "peek", DEAD, "--limit", "3"]).await;
        let bodies: Vec<_> = items(&peeked["messages"]).iter().map(|it| text(&it["body"]["data"])).collect();
        assert_eq!(
            (bodies, &peeked["ready"], &peeked["messages"][0]["origin_queue"]),
            (vec!["0", "1", "2"], &json!(5), &json!(WORK))
        );
        estate.amqp.wait_for_ready(DEAD, 5).await;
    }
    assert_eq!(estate.summary().await["unresolved"], 0);
    assert_eq!(estate.collect(DEAD).await["possible_duplicates"], 0);
}

#[tokio::test]
async fn a_quorum_queue_is_not_peeked_at() {
    let estate = Estate::with_dead_letters_in("quorum").await;
    estate.bury(0..1, true).await;
    let error = estate.cli.error(&["failed", "peek", DEAD]).await;
    assert!(text(&error["message"]).contains("destroys") && text(&error["hint"]).starts_with("Collect it"), "{error}");
    assert!(!estate.amqp.take(DEAD).await.redelivered);
}

#[tokio::test]
async fn one_collector_holds_a_queue_and_others_see_who() {
    let estate = Estate::new().await;
    let Estate { vhost, cli, amqp } = &estate;
    amqp.declare("second_error", &[]).await;
    amqp.publish("", "second_error", b"not switched on", BasicProperties::default()).await;
    let (mut first, other) = (Server::start(cli), machine(vhost).await);
    cli.ok(&["failed", "collecting", "on", "--queue", DEAD]).await;
    let holder = eventually("the lock", async || source(&other, DEAD).await["holder"].as_object().cloned()).await;
    assert!(
        text(&holder["holder"]).ends_with(&format!("(process {})", first.process.id())) && holder["is_here"] == false
    );
    assert_eq!(source(cli, DEAD).await["holder"]["is_here"], true);
    assert_eq!(names(&cli.json(&["queues"]).await["queues"]), [DEAD, "second_error", WORK]);

    estate.bury(0..300, true).await;
    let refusal = other.error(&["failed", "collect", "--queue", DEAD, "--until-empty"]).await;
    assert!(refusal["code"] == "locked" && text(&refusal["message"]).contains(text(&holder["holder"])), "{refusal}");
    // The same database only waits for its own collector.
    assert_eq!(estate.collect(DEAD).await["collected"], 0);
    assert_eq!((&estate.summary().await["unresolved"], amqp.ready("second_error").await), (&json!(300), 1));
    let both =
        other.run(&["failed", "collect", "--queue", DEAD, "--queue", "second_error", "--until-empty", "--json"]).await;
    let both = both.exits(4).json();
    assert_eq!((&both["collected"], &both["held"][0]["queue"]), (&json!(1), &json!(DEAD)));

    let _second = Server::start(&other);
    other.ok(&["failed", "collecting", "on", "--queue", DEAD]).await;
    first.process.stop(Signal::KILL);
    estate.bury(300..301, true).await;
    eventually("the other to take over", async || {
        (other.json(&["failed", "summary"]).await["unresolved"] == 2).then_some(())
    })
    .await;
    other.ok(&["failed", "collecting", "off", "--queue", DEAD]).await;
    eventually("the lock to go", async || source(cli, DEAD).await["holder"].is_null().then_some(())).await;
    assert_eq!(amqp.consumers(DEAD).await, 0);
}

#[tokio::test]
async fn a_user_who_may_create_nothing_still_collects_and_resubmits() {
    let estate = Estate::new().await;
    let Estate { vhost, cli, .. } = &estate;
    let rights = json!({ "configure": "^$", "write": ".*", "read": ".*" });
    vhost.management.put(&format!("permissions/{{vhost}}/{}", vhost.username), rights).await;
    estate.bury(0..2, true).await;
    let collected = estate.collect(DEAD).await;
    assert!(collected["collected"] == 2 && text(&collected["warnings"][0]).contains("lock"), "{collected}");
    assert!(text(&cli.json(&["failed", "resubmit", "--all"]).await["warnings"][0]).contains("default exchange"));
    assert_eq!(estate.arrived().await, [0, 1]);
}
