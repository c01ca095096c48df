//! Changing a queue's type or name while it holds messages and senders go on.

use harebell_tests::{Signal, Vhost, eventually, segment};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};

use crate::depot::*;
use crate::traffic::*;

/// A switch takes a few milliseconds, and the sender pauses for 25.
const FEW: usize = 20;

#[tokio::test]
async fn classic_to_quorum_and_back_keeps_every_message_in_its_order() {
    let vhost = Vhost::create().await;
    let (cli, amqp) = (machine(&vhost, &mill("Logs", "Saw", "")).await, vhost.amqp().await);
    cli.ok(&["deploy", "--yes"]).await;
    let (before, traffic) = (vhost.management.definitions().await, Traffic::start(vhost.amqp().await, 1_000).await);

    cli.ok(&["topic", "set", "Logs", "queue_type", "quorum"]).await;
    let step = named(&cli.json(&["plan"]).await["steps"], QUEUE).clone();
    assert!(step["action"] == "replace" && step["messages"].as_u64() >= Some(1_000), "{step}");
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(vhost.management.queue(QUEUE).await.unwrap()["type"], "quorum");

    cli.ok(&["deploy", "--yes", "--revision", "1"]).await;
    assert_eq!(vhost.management.definitions().await, before);
    assert!(traffic.account(&amqp, QUEUE).await < FEW);
}

#[tokio::test]
async fn a_rename_takes_the_messages_along_and_a_rollback_brings_them_back() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    machine(&vhost, &mill("Logs", "Saw", "")).await.ok(&["deploy", "--yes"]).await;
    let (before, traffic) = (vhost.management.definitions().await, Traffic::start(vhost.amqp().await, 1_000).await);

    let renamed = machine(&vhost, &mill("Timber", "Plane", "")).await;
    renamed.ok(&["deploy", "--yes"]).await;
    renamed.ok(&["plan", "--check"]).await;
    assert_eq!(vhost.management.queue(QUEUE).await, None);
    assert!(amqp.ready("Harebell.Mill.Timber.Plane").await >= 1_000);

    // This one has never heard of the rename, but for the manifest.
    machine(&vhost, &mill("Logs", "Saw", "")).await.ok(&["deploy", "--yes"]).await;
    assert_eq!(vhost.management.definitions().await, before);
    assert!(traffic.account(&amqp, QUEUE).await < FEW);
}

#[tokio::test]
async fn a_full_queue_gets_all_of_its_backlog_back() {
    let depot = Depot::deployed("[groups.Test.topics.Parcels]\nmax_length = 40\n").await;
    for number in 0..40 {
        depot.send("Parcels.Lost", &number.to_string()).await;
    }
    depot.cli.ok(&["party", "rename", "Tracker", "Finder"]).await;
    depot.cli.ok(&["topic", "set", "Parcels", "max_length", "30", "--in", "Test"]).await;
    assert!(depot.cli.ok(&["deploy", "--yes"]).await.contains("[destructive]"));
    assert_eq!(depot.amqp.ready("Harebell.Depot.Parcels.Finder").await, 40);
    assert_eq!(depot.vhost.management.policy(CLASSIC_POLICY).await.unwrap()["definition"]["max-length"], 30);
}

#[tokio::test]
async fn other_peoples_bindings_survive_whatever_their_names() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    let (odd, by_headers) = ("their/ex %2F+ #1?", "theirs #2");
    for (exchange, kind, binding) in [
        (odd, "direct", json!({ "routing_key": "a/b %+ #?" })),
        (by_headers, "headers", json!({ "arguments": { "x-match": "all", "size": "large", "floor": 3 } })),
    ] {
        let (exchange, body) = (segment(exchange), json!({ "type": kind, "durable": true, "auto_delete": true }));
        vhost.management.put(&format!("exchanges/{{vhost}}/{exchange}"), body).await;
        vhost.management.post(&format!("bindings/{{vhost}}/e/{exchange}/q/{SORTER}"), binding).await;
    }
    vhost.management.put(&format!("queues/{{vhost}}/{}", segment(odd)), json!({ "durable": true })).await;
    amqp.publish("", odd, b"theirs", BasicProperties::default()).await;
    let theirs = async |queue: &str| {
        let bindings = vhost.management.definitions().await["bindings"].take();
        let theirs = items(&bindings).iter().filter(|it| it["destination"] == queue && it["source"] != PARCELS);
        theirs.map(|it| json!([it["source"], it["routing_key"], it["arguments"]])).collect::<Vec<_>>()
    };
    let before = theirs(SORTER).await;

    cli.ok(&["topic", "set", "Parcels", "queue_type", "quorum"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!((before.len(), theirs(SORTER).await), (2, before));
    amqp.publish(odd, "a/b %+ #?", b"through their binding", BasicProperties::default()).await;
    assert_eq!(amqp.take(SORTER).await.data, b"through their binding");
    assert_eq!(amqp.take(odd).await.data, b"theirs");
}

#[tokio::test]
async fn a_binding_that_the_user_could_not_restore_blocks_the_step() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    vhost.management.post(&format!("bindings/{{vhost}}/e/amq.fanout/q/{SORTER}"), json!({})).await;
    let own_only = json!({ "configure": "^Harebell", "write": "^Harebell", "read": "^Harebell" });
    vhost.management.put(&format!("permissions/{{vhost}}/{}", vhost.username), own_only).await;
    cli.ok(&["party", "remove", "Tracker"]).await;
    cli.ok(&["topic", "set", "Parcels", "queue_type", "quorum"]).await;

    assert!(
        cli.run(&["deploy", "--yes"])
            .await
            .exits(4)
            .stdout
            .contains("bound to amq.fanout, which this user may not read")
    );
    assert_eq!(names(&vhost.management.definitions().await["queues"]), [SORTER, SORTER_DEAD, UNDELIVERED, MANIFEST]);
    amqp.publish("amq.fanout", "", b"theirs", BasicProperties::default()).await;
    assert_eq!(amqp.ready(SORTER).await, 1);
}

#[tokio::test]
async fn a_user_who_could_not_make_a_retry_queue_changes_nothing() {
    let Depot { vhost, cli, .. } = Depot::imported("[groups.Test.topics.Parcels]\npoison = 'non-blocking'\n").await;
    let own_only = json!({ "configure": "^Harebell", "write": "^Harebell", "read": "^Harebell" });
    vhost.management.put(&format!("permissions/{{vhost}}/{}", vhost.username), own_only).await;
    assert!(text(&cli.error(&["deploy", "--yes"]).await["message"]).contains("amq.default"));
    assert_eq!(vhost.management.definitions().await["exchanges"], json!([]));
}

#[tokio::test]
async fn a_consumer_blocks_its_queue_and_is_named() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    let consuming =
        amqp.channel.basic_consume(SORTER.into(), "night-shift".into(), Default::default(), FieldTable::default());
    let _consumer = consuming.await.unwrap();
    cli.ok(&["party", "rename", "Sorter", "Picker"]).await;
    cli.ok(&["party", "rename", "Tracker", "Finder"]).await;
    depot.send("Parcels.Arrived", "first").await;
    let is_named = |plan: &Value| {
        items(&plan["steps"]).iter().any(|it| it["blocked"].as_str().is_some_and(|why| why.contains("night-shift")))
    };
    eventually("the consumer's name", async || is_named(&cli.json(&["plan"]).await).then_some(())).await;

    cli.run(&["deploy", "--yes"]).await.exits(4);
    depot.send("Parcels.Arrived", "second").await;
    assert_eq!(
        (amqp.ready("Harebell.Depot.Parcels.Picker").await, amqp.ready("Harebell.Depot.Parcels.Finder").await),
        (0, 2)
    );

    amqp.channel.close(200, "Done".into()).await.unwrap();
    let amqp = vhost.amqp().await;
    amqp.wait_for_ready(SORTER, 2).await;
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(amqp.ready("Harebell.Depot.Parcels.Picker").await, 2);
}

#[tokio::test]
async fn a_message_held_out_of_sight_stops_the_replacement_and_all_goes_back() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    for body in ["held", "waiting"] {
        depot.send("Parcels.Arrived", body).await;
    }
    let held = amqp.next(SORTER).await;
    cli.ok(&["topic", "set", "Parcels", "queue_type", "quorum"]).await;

    let output = cli.run(&["deploy", "--yes"]).await.exits(4);
    assert!(output.stdout.contains("has unacknowledged messages, so it is kept"), "{output:?}");
    assert!(names(&vhost.management.definitions().await["queues"]).iter().all(|name| !name.ends_with("_Hold")));
    held.nack(lapin::options::BasicNackOptions { requeue: true, ..Default::default() }).await.unwrap();
    depot.send("Parcels.Arrived", "later").await;
    let bodies: Vec<_> = amqp.take_all(SORTER).await.into_iter().map(|it| it.data).collect();
    assert_eq!(bodies, [&b"held"[..], b"waiting", b"later"]);
}

#[tokio::test]
async fn retries_and_dead_letters_survive_too() {
    let depot = Depot::deployed("[groups.Test.topics.Parcels]\npoison = 'non-blocking'\n").await;
    let Depot { cli, amqp, .. } = &depot;
    let collected = depot.fail(&["collected"]).await;
    depot.send("Parcels.EU.Arrived", "dead").await;
    amqp.reject(SORTER).await;
    amqp.wait_for_ready(SORTER_DEAD, 1).await;
    let mut headers = FieldTable::default();
    headers.insert("harebell-topic".into(), AMQPValue::LongString("Parcels.Arrived".into()));
    let retry = BasicProperties::default().with_headers(headers).with_expiration("3600000".into());
    amqp.publish("", &format!("{SORTER}_Retry"), b"retry", retry).await;

    cli.ok(&["party", "rename", "Sorter", "Picker"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    let picker = "Harebell.Depot.Parcels.Picker";
    assert_eq!((amqp.ready(picker).await, amqp.ready(&format!("{picker}_Retry")).await), (0, 1));

    cli.ok(&["group", "set", "Test", "--dead-letter-queue-type", "quorum"]).await;
    cli.ok(&["topic", "set", "Parcels", "queue_type", "quorum"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    let retried = amqp.take(picker).await;
    assert_eq!((&retried.data[..], retried.routing_key.as_str()), (&b"retry"[..], "Parcels.Arrived"));

    let failed = depot.collect(&format!("{picker}_DeadLetters"), 1).await;
    assert_eq!((id(&failed[0]), text(&failed[1]["reason"])), (collected[0].clone(), "rejected"));
    cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(amqp.take(picker).await.data, b"collected");
    let dead = amqp.take(picker).await;
    assert_eq!(dead.routing_key.as_str(), "Parcels.EU.Arrived");
    assert!(!format!("{:?}", dead.properties).contains("death"));
}

#[tokio::test]
async fn a_running_collector_steps_aside() {
    let depot = Depot::deployed("").await;
    let Depot { cli, amqp, .. } = &depot;
    cli.ok(&["failed", "collecting", "on"]).await;
    let mut server = cli.spawn(&["serve", "--listen", "127.0.0.1:0"]);
    server.read_line();
    eventually("the collector", async || (amqp.consumers(SORTER_DEAD).await == 1).then_some(())).await;
    cli.ok(&["group", "set", "Test", "--dead-letter-queue-type", "quorum"]).await;
    cli.ok(&["deploy", "--yes"]).await;

    depot.send("Parcels.Arrived", "after").await;
    amqp.reject(SORTER).await;
    eventually("the collector's return", async || (depot.unresolved().await.len() == 1).then_some(())).await;
    assert!(server.stop(Signal::TERM).success());
}
