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

#[tokio::test]
async fn a_rename_or_its_rollback_that_is_blocked_is_not_forgotten() {
    let (vhost, cli, amqp) = adopted().await;
    let blocked_by_a_consumer_of = async |queue: &str, arguments: &[&str]| {
        let consumer = vhost.amqp().await;
        let _held = consumer
            .channel
            .basic_consume(queue.into(), "".into(), Default::default(), Default::default())
            .await
            .unwrap();
        cli.run(arguments).await.exits(4);
        consumer.channel.close(200, "".into()).await.unwrap();
        amqp.wait_for_ready(queue, 20).await;
    };
    let before = objects(&vhost).await;
    send(&amqp, 0..20).await;
    cli.ok(&["plain", "rename", "queue", "billing", "second"]).await;
    blocked_by_a_consumer_of("billing", &["deploy", "--yes"]).await;
    cli.ok(&["plain", "rename", "queue", "second", "third"]).await;
    cli.ok(&["deploy", "--yes"]).await;

    blocked_by_a_consumer_of("third", &["deploy", "--yes", "--revision", "2"]).await;
    cli.ok(&["deploy", "--yes", "--revision", "2"]).await;
    assert_eq!((objects(&vhost).await, taken(&amqp, "billing").await.len()), (before, 20));
}

#[tokio::test]
async fn what_a_bounded_queue_refuses_waits_until_its_bound_is_raised() {
    let (vhost, cli, amqp) = adopted().await;
    send(&amqp, 0..5).await;
    cli.ok(&["plain", "queue", "billing", "--set", "x-max-length=10"]).await;
    let arrivals = async {
        let is_switched =
            |bindings: &Value| items(bindings).iter().all(|it| it["destination"] != "billing" || it["source"] == "");
        harebell_tests::eventually("the switch", async || {
            vhost.management.get("bindings/{vhost}").await.filter(is_switched)
        })
        .await;
        send(&amqp, 5..40).await;
    };
    tokio::join!(cli.run(&["deploy", "--yes"]), arrivals).0.exits(1);
    cli.ok(&["plain", "queue", "billing", "--set", "x-max-length=1000"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    let found = taken(&amqp, "billing").await;
    assert!((0..40).all(|id| found.contains(&id)), "{found:?}");
}

#[tokio::test]
async fn held_dead_letters_keep_their_policy_and_an_auto_delete_exchange_outlives_its_binding() {
    let safe = json!({ "dead-letter-exchange": "gone", "dead-letter-strategy": "at-least-once", "overflow": "reject-publish" });
    let vhost = vhost_with(json!({
        "exchanges": [{ "name": "brief", "type": "fanout", "durable": true, "auto_delete": true }],
        "queues": [queue("work", json!({ "x-queue-type": "quorum" }))],
        "bindings": [{ "source": "brief", "destination": "work", "destination_type": "queue", "routing_key": "" }],
        "policies": [{ "name": "safe", "pattern": "work", "apply-to": "queues", "priority": 0, "definition": safe }],
    }));
    let vhost = vhost.await;
    let (cli, amqp) = (connected(&vhost).await, vhost.amqp().await);
    cli.ok(&["adopt"]).await;
    amqp.publish("brief", "", b"", BasicProperties::default()).await;
    amqp.reject("work").await;
    harebell_tests::eventually("it to be held", async || {
        vhost.management.queue("work").await.filter(|it| it["messages_dlx"] == 1 && it["messages_ready"] == 0)
    })
    .await;
    cli.ok(&["plain", "delete", "policy", "safe"]).await;
    cli.ok(&["plain", "unbind", "brief", "work"]).await;
    assert!(cli.run(&["deploy", "--yes"]).await.exits(4).stdout.contains("has yet to hand over"));
    let left = vhost.management.definitions().await;
    assert_eq!(["exchanges", "bindings", "policies"].map(|kind| items(&left[kind]).len()), [1, 0, 1]);
}
