//! Messages that RabbitMQ accepts and that a plain lapin client cannot read.

use harebell_tests::{eventually, publish_binary};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::json;

use crate::depot::*;

/// Has the broker itself reject the sorter's next message.
async fn reject_unread(depot: &Depot) {
    let request = json!({ "count": 1, "ackmode": "reject_requeue_false", "encoding": "base64" });
    depot.vhost.management.post(&format!("queues/{{vhost}}/{SORTER}/get"), request).await;
}

#[tokio::test]
async fn a_binary_key_and_id_survive_a_replacement_and_a_resubmit() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    publish_binary(vhost, PARCELS, b"Parcels.\xfe.Arrived", b"\xff\x00\xfe", b"odd").await;
    cli.ok(&["topic", "set", "Parcels", "queue_type", "quorum"]).await;
    cli.ok(&["topic", "set", "Parcels", "time_to_live", "never"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    cli.ok(&["failed", "collect", "--queue", SORTER, "--until-empty"]).await;
    cli.ok(&["failed", "resubmit", "--all", "--to-queue", TRACKER]).await;
    assert_eq!(amqp.ready(TRACKER).await, 2);

    // The escaped form of what a fresh connection reads is that of the first bytes, and not escaped twice.
    cli.ok(&["failed", "collect", "--queue", TRACKER, "--until-empty"]).await;
    let failed = depot.unresolved().await;
    assert_eq!(failed.len(), 2);
    for message in failed {
        let shown = cli.ok(&["failed", "show", &id(&message)]).await;
        assert!(shown.contains("base64:/wD+") && shown.contains("base64:UGFyY2Vscy7+LkFycml2ZWQ"), "{shown}");
    }
}

#[tokio::test]
async fn headers_past_the_frame_size_block_a_replacement_and_are_still_collected() {
    let depot = Depot::deployed("").await;
    let Depot { cli, amqp, .. } = &depot;
    let mut headers = FieldTable::default();
    headers.insert("trace".into(), AMQPValue::LongString("x".repeat(131_000).into()));
    depot.send("Parcels.Arrived", "before").await;
    amqp.publish(PARCELS, "Parcels.Arrived", &[7; 300_000], BasicProperties::default().with_headers(headers)).await;
    for _ in 0..2 {
        reject_unread(&depot).await;
    }
    eventually("the dead letters", async || (amqp.ready(SORTER_DEAD).await == 2).then_some(())).await;

    cli.ok(&["group", "set", "Test", "--dead-letter-queue-type", "quorum"]).await;
    let output = cli.run(&["deploy", "--yes"]).await.exits(4);
    assert!(output.stdout.contains("holds a message with headers of"), "{output:?}");
    assert_eq!(depot.collect(SORTER_DEAD, 2).await.len(), 2);
    cli.ok(&["deploy", "--yes"]).await;
    cli.ok(&["failed", "resubmit", "--all"]).await;
    assert!(amqp.take_all(SORTER).await.iter().any(|message| message.data == [7; 300_000]));
}
