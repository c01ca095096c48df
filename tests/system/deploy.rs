//! What a deployment changes, and what it refuses to.

use harebell_tests::{Cli, PASSWORD_ENV, Vhost};
use lapin::BasicProperties;
use serde_json::json;

use crate::depot::*;

#[tokio::test]
async fn without_a_terminal_or_yes_nothing_is_deployed_or_purged() {
    let depot = Depot::imported("").await;
    let before = depot.vhost.management.definitions().await;
    let output = depot.cli.run(&["deploy"]).await.exits(1);
    assert!(output.stdout.contains(SORTER) && output.stderr.contains("--yes"), "{output:?}");
    assert_eq!(depot.vhost.management.definitions().await, before);

    depot.cli.ok(&["deploy", "--yes"]).await;
    depot.send("Parcels.Arrived", "waiting").await;
    assert_eq!(depot.cli.error(&["purge", SORTER]).await["code"], "confirmation_required");
    assert_eq!(depot.cli.json(&["purge", SORTER, "--yes"]).await["purged"], 1);
    assert_eq!((depot.amqp.ready(SORTER).await, depot.amqp.ready(TRACKER).await), (0, 1));
}

#[tokio::test]
async fn changes_are_applied_in_place_and_drift_is_repaired() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    depot.send("Parcels.Arrived", "waiting").await;

    cli.ok(&["topic", "set", "Parcels", "time_to_live", "2h"]).await;
    cli.ok(&["subscribe", "Sorter", "Parcels.Lost"]).await;
    cli.ok(&["unsubscribe", "Sorter", "Parcels.Arrived"]).await;
    vhost.management.delete(&format!("queues/{{vhost}}/{TRACKER}")).await;
    cli.ok(&["deploy", "--yes"]).await;
    cli.ok(&["plan", "--check"]).await;

    assert_eq!(vhost.management.policy(CLASSIC_POLICY).await.unwrap()["definition"]["message-ttl"], 7_200_000);
    depot.send("Parcels.Arrived", "no longer for the sorter").await;
    depot.send("Parcels.Lost", "now for the sorter").await;
    assert_eq!(amqp.take(SORTER).await.data, b"waiting");
    assert_eq!(amqp.take(SORTER).await.data, b"now for the sorter");
    assert_eq!(amqp.ready(TRACKER).await, 2);
}

#[tokio::test]
async fn a_foreign_queue_with_our_name_is_a_conflict_and_is_left_alone() {
    let depot = Depot::imported("").await;
    let Depot { vhost, cli, amqp } = &depot;
    vhost.management.put(&format!("queues/{{vhost}}/{SORTER}"), json!({ "durable": true })).await;
    amqp.publish("", SORTER, b"theirs", BasicProperties::default()).await;
    let before = vhost.management.definitions().await;

    let output = cli.run(&["deploy", "--yes"]).await.exits(4);
    assert!(output.stdout.contains("conflict"), "{output:?}");

    let after = vhost.management.definitions().await;
    assert_eq!(named(&after["queues"], SORTER), named(&before["queues"], SORTER));
    assert!(!text(&named(&after["policies"], CLASSIC_POLICY)["pattern"]).contains("Sorter"));
    depot.send("Parcels.Arrived", "ours").await;
    assert_eq!((amqp.ready(SORTER).await, amqp.ready(TRACKER).await), (1, 1));
}

#[tokio::test]
async fn a_foreign_exchange_with_our_name_stops_its_whole_topic() {
    let depot = Depot::imported("").await;
    let management = &depot.vhost.management;
    management.put(&format!("exchanges/{{vhost}}/{PARCELS}"), json!({ "type": "topic", "durable": true })).await;
    let before = management.definitions().await;

    let deployment = depot.cli.run(&["deploy", "--yes", "--json"]).await.exits(4).json();
    assert_eq!(named(&deployment["steps"], PARCELS)["outcome"], "blocked");
    assert_eq!(management.definitions().await, before);
}

#[tokio::test]
async fn a_foreign_binding_to_our_exchange_stays() {
    let depot = Depot::deployed("").await;
    let management = &depot.vhost.management;
    management.put("queues/{vhost}/audit", json!({ "durable": true })).await;
    management.post(&format!("bindings/{{vhost}}/e/{PARCELS}/q/audit"), json!({ "routing_key": "#" })).await;
    assert_eq!(depot.cli.json(&["plan"]).await["steps"], json!([]));

    depot.fail(&["audited once"]).await;
    depot.cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(depot.amqp.ready("audit").await, 1);
}

#[tokio::test]
async fn a_broker_with_no_design_can_be_watched_and_mended() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    let dead_lettering = json!({ "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "jobs.dead" });
    vhost.management.put("queues/{vhost}/jobs", json!({ "durable": true, "arguments": dead_lettering })).await;
    vhost.management.put("queues/{vhost}/jobs.dead", json!({ "durable": true })).await;
    amqp.publish("", "jobs", b"job", BasicProperties::default()).await;
    amqp.reject("jobs").await;
    amqp.wait_for_ready("jobs.dead", 1).await;

    let cli = Cli::for_vhost(&vhost);
    let server = format!("127.0.0.1:{}:{}", vhost.ports.amqp, vhost.ports.management);
    let login = ["--vhost", &vhost.name, "--username", &vhost.username, "--password-env", PASSWORD_ENV];
    cli.ok(&[&["connect", "Theirs", "--server", &server], &login[..]].concat()).await;
    assert_eq!(cli.json(&["status"]).await["nodes_running"], 1);
    assert_eq!(cli.json(&["plan"]).await["steps"], json!([]));
    let queues = cli.json(&["queues"]).await;
    assert_eq!(names(&queues["queues"]), ["jobs", "jobs.dead"]);

    cli.ok(&["failed", "collect", "--queue", "jobs.dead", "--until-empty"]).await;
    cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(amqp.take("jobs").await.data, b"job");
}
