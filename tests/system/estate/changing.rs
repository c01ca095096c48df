use harebell_tests::Sender;
use lapin::BasicProperties;

use super::*;

const KEY: &str = "order.eu.created";

async fn send(amqp: &Amqp, ids: std::ops::Range<u32>) {
    for id in ids {
        amqp.publish("orders", KEY, id.to_string().as_bytes(), BasicProperties::default().with_delivery_mode(2)).await;
    }
}

async fn taken(amqp: &Amqp, queue: &str) -> Vec<u32> {
    let deliveries = amqp.take_all(queue).await;
    assert!(deliveries.iter().all(|it| it.routing_key.as_str() == KEY));
    deliveries.iter().map(|it| str::from_utf8(&it.data).unwrap().parse().unwrap()).collect()
}

#[tokio::test]
async fn classic_to_quorum_and_back_loses_nothing_under_a_policy_that_would() {
    let (vhost, cli, amqp) = adopted().await;
    let harsh =
        json!({ "pattern": "_(Hold|Backlog)$", "priority": 9, "definition": { "max-length": 1, "message-ttl": 1 } });
    vhost.management.put("policies/{vhost}/harsh", harsh).await;
    let before = objects(&vhost).await;
    send(&amqp, 0..300).await;
    let sender = Sender::start(vhost.amqp().await, "orders", KEY, 300);

    assert!(cli.ok(&["plain", "queue", "billing", "--type", "quorum"]).await.contains("without x-max-priority"));
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(vhost.management.queue("billing").await.unwrap()["type"], "quorum");
    cli.ok(&["deploy", "--yes", "--revision", "2"]).await;
    assert_eq!(objects(&vhost).await, before);

    let (confirmed, found) = (sender.stop().await, taken(&amqp, "billing").await);
    assert_eq!(found[..300], Vec::from_iter(0..300));
    assert!(!confirmed.is_empty() && confirmed.iter().all(|id| found.contains(id)));
}

#[tokio::test]
async fn a_form_that_the_broker_refuses_leaves_the_queue_as_it_was() {
    let (vhost, cli, amqp) = adopted().await;
    let before = objects(&vhost).await;
    send(&amqp, 0..5).await;
    cli.ok(&["plain", "queue", "billing", "--set", "x-overflow=sideways"]).await;
    let failed = cli.run(&["deploy", "--yes"]).await.exits(1);
    assert!(
        failed.stderr.contains("billing, which stays as it is") && failed.stderr.contains("x-overflow"),
        "{failed:?}"
    );
    assert_eq!((objects(&vhost).await, taken(&amqp, "billing").await), (before, Vec::from_iter(0..5)));
}

#[tokio::test]
async fn a_rename_takes_the_messages_along_and_a_rollback_brings_them_back() {
    let (vhost, cli, amqp) = adopted().await;
    let before = objects(&vhost).await;
    send(&amqp, 0..50).await;
    cli.ok(&["plain", "rename", "queue", "billing", "billing.v2"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    send(&amqp, 50..60).await;
    assert_eq!((vhost.management.queue("billing").await, amqp.ready("billing.v2").await), (None, 60));
    cli.ok(&["deploy", "--yes", "--revision", "2"]).await;
    assert_eq!((objects(&vhost).await, taken(&amqp, "billing").await), (before, Vec::from_iter(0..60)));
}

#[tokio::test]
async fn a_queue_is_deleted_only_on_request_and_its_messages_are_kept() {
    let (vhost, cli, amqp) = adopted().await;
    send(&amqp, 0..3).await;
    cli.ok(&["plain", "forget", "queue", "shipping"]).await;
    cli.ok(&["plan", "--check"]).await;
    cli.ok(&["plain", "delete", "queue", "billing"]).await;
    cli.ok(&["plain", "delete", "exchange", "audit"]).await;
    cli.ok(&[
        "plain",
        "unbind",
        "documents",
        "invoices",
        "--set",
        "x-match=all",
        "--set",
        "kind=invoice",
        "--set",
        "version=2",
    ])
    .await;
    assert!(cli.run(&["deploy", "--yes"]).await.exits(4).stdout.contains("It is not empty"));
    assert_eq!(amqp.ready("billing").await, 3);

    cli.ok(&["deploy", "--yes", "--collect"]).await;
    let failed = cli.json(&["failed", "list"]).await;
    assert_eq!((&failed["total"], &failed["messages"][0]["origin_queue"]), (&json!(3), &json!("billing")));
    let left = vhost.management.definitions().await;
    assert_eq!(["exchanges", "queues", "bindings"].map(|kind| items(&left[kind]).len()), [4, 7, 5]);
    assert!(cli.ok(&["plain", "tidy"]).await.contains("Forget 7 objects"));
    cli.ok(&["plan", "--check"]).await;
}

#[tokio::test]
async fn a_slow_sender_that_uses_the_queues_name_blocks_the_change_and_loses_nothing() {
    let (vhost, cli, amqp) = adopted().await;
    let (before, mut sent) = (objects(&vhost).await, 0);
    cli.ok(&["plain", "queue", "scans", "--type", "quorum"]).await;
    let mut deploying = std::pin::pin!(cli.run(&["deploy", "--yes"]));
    let output = loop {
        amqp.publish("", "scans", b"by name", BasicProperties::default()).await;
        sent += 1;
        if let Ok(output) = tokio::time::timeout(std::time::Duration::from_secs(2), &mut deploying).await {
            break output;
        }
    };
    assert!(output.exits(4).stdout.contains("sends to it by name"));
    assert_eq!((objects(&vhost).await, amqp.ready("scans").await), (before, sent));
}
