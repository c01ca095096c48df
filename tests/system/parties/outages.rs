//! Parties whose broker goes away, or stops taking messages.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use harebell_party::{Error, Outgoing, Party, Pressure};
use harebell_tests::{Cluster, Management, Tap, eventually};

use super::world::*;
use crate::cluster::mill_on;
use crate::depot::*;

#[tokio::test]
async fn a_party_names_its_connections_and_fails_over_to_a_server_from_the_manifest() {
    let post = Post::deployed("resubmit_unconfirmed = true, detect_duplicates = true").await;
    let spare = Tap::before(post.vhost.ports.amqp).await;
    let [first, second] =
        [post.tap.port, spare.port].map(|port| format!("127.0.0.1:{port}:{}", post.vhost.ports.management));
    post.cli.ok(&["group", "set", "Test", "--server", &first, "--server", &second]).await;
    post.cli.ok(&["topic", "set", "Letters", "prefetch", "5"]).await;
    post.cli.ok(&["deploy", "--yes"]).await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    let desk = Desk::of(&reader).await;
    writer.send("Letters.Local", "fail").await.unwrap();
    eventually("the connections' names", async || {
        let listed = post.vhost.management.get("vhosts/{vhost}/connections").await?;
        let names: Vec<_> =
            items(&listed).iter().filter_map(|it| it["client_properties"]["connection_name"].as_str()).collect();
        let has = |role| {
            names
                .iter()
                .any(|name| name.starts_with("Harebell party Reader of Harebell.Post on ") && name.ends_with(role))
        };
        (has("sending") && has("receiving")).then_some(())
    })
    .await;

    post.tap.set_down(true);
    writer.send("Letters.Local", "after").await.unwrap();
    assert_eq!(desk.bodies(2).await, ["fail", "after"]);
    spare.set_down(true);
    until(&reader, "the outage to show", |status| status.problems.len() >= 2).await;
    post.tap.set_down(false);
    writer.send("Letters.Local", "back").await.unwrap();
    until(&reader, "the recovery", |status| status.problems.is_empty() && status.handled == 2).await;
}

fn url(cluster: &Cluster) -> String {
    format!(
        "amqp://{}",
        cluster.nodes.iter().map(|node| format!("127.0.0.1:{}", node.amqp)).collect::<Vec<_>>().join(",")
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn every_message_is_handled_once_though_the_connected_node_is_killed() {
    const SENDS: usize = 50_000;
    let cluster = Cluster::start(3).await;
    let transport = "queue_type = 'quorum', resubmit_unconfirmed = true, detect_duplicates = true, batch_size = 200, prefetch = 200";
    mill_on(&cluster, transport).await.ok(&["deploy", "--yes"]).await;
    let management = Management::new(cluster.nodes[2].management, "/");
    eventually("three replicas", async || {
        (management.queue(crate::traffic::QUEUE).await?["members"].as_array()?.len() == 3).then_some(())
    })
    .await;
    let connect = async |name| Party::connect(&url(&cluster), "Harebell.Mill", name).await.unwrap();
    let (forest, saw, times_seen) =
        (connect("Forest").await, connect("Saw").await, Arc::new(Mutex::new(HashMap::new())));
    let seen = times_seen.clone();
    let counting = move |log: harebell_party::Incoming| {
        *seen.lock().unwrap().entry(log.body().to_vec()).or_insert(0) += 1;
        async { Ok(()) }
    };
    saw.receive(counting).await.unwrap();

    let (mut receipts, log) = (Vec::new(), |number: usize| Outgoing::new(number.to_string()).id(number.to_string()));
    for number in 0..SENDS {
        receipts.push(forest.submit("Logs.Oak", log(number)).await.unwrap());
        if number == SENDS / 3 {
            cluster.kill(0);
        }
    }
    // RabbitMQ 3.10 refuses messages while the queue has no leader, and what then becomes of them is the sender's choice.
    let may_refuse = management.is_older_than(3, 11).await;
    for (number, receipt) in receipts.into_iter().enumerate() {
        match receipt.await {
            Err(Error::Refused { .. }) if may_refuse => forest.send("Logs.Oak", log(number)).await.unwrap(),
            outcome => outcome.unwrap(),
        };
    }
    forest.drain().await.unwrap();
    until(&saw, "every message", |status| status.handled >= SENDS as u64).await;
    let amqp = harebell_tests::Amqp::connect(&format!("amqp://127.0.0.1:{}/%2F", cluster.nodes[2].amqp)).await;
    amqp.wait_for_ready(crate::traffic::QUEUE, 0).await;
    saw.drain().await.unwrap();
    let times_seen = times_seen.lock().unwrap();
    println!("{} duplicates were discarded", saw.status().duplicates);
    assert_eq!((times_seen.len(), times_seen.values().max()), (SENDS, Some(&1)));
}

#[tokio::test(flavor = "multi_thread")]
async fn under_a_memory_alarm_receiving_goes_on_and_the_sender_takes_no_more() {
    const BODY: usize = 10 << 10;
    const SENDS: usize = 3_000;
    let cluster = Cluster::start(1).await;
    mill_on(&cluster, "confirm_timeout = '2s'").await.ok(&["deploy", "--yes"]).await;
    let connect = async |name| Party::connect(&url(&cluster), "Harebell.Mill", name).await.unwrap();
    let (forest, saw) = (connect("Forest").await, connect("Saw").await);
    for body in ["fail", "fail", "fine"] {
        forest.send("Logs.Oak", body).await.unwrap();
    }

    cluster.set_alarm(0, true).await;
    let management = Management::new(cluster.nodes[0].management, "/");
    eventually("the alarm", async || (management.get("nodes").await?[0]["mem_alarm"] == true).then_some(())).await;
    let (taken, sender) = (Arc::new(AtomicUsize::new(0)), forest.clone());
    let counter = taken.clone();
    let flood = tokio::spawn(async move {
        while counter.fetch_add(1, Relaxed) < SENDS {
            sender.submit("Logs.Oak", vec![b'x'; BODY]).await.unwrap();
        }
    });
    until(
        &forest,
        "the block",
        |status| matches!(&status.pressure, Some(Pressure::Blocked(why)) if why.contains("memory")),
    )
    .await;
    let desk = Desk::of(&saw).await;
    assert_eq!(desk.bodies(3).await[..3], ["fail", "fail", "fine"]);
    assert!(taken.load(Relaxed) * BODY < 9 << 20, "{taken:?} messages are in the sender's memory");

    cluster.set_alarm(0, false).await;
    flood.await.unwrap();
    forest.drain().await.unwrap();
    until(&saw, "every message", |status| status.handled == SENDS as u64 + 1).await;
}
