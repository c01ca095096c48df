//! Deployments under running parties.

use std::collections::HashSet;
use std::process::Stdio;
use std::time::Duration;

use harebell_party::{Error, Party};
use harebell_tests::{Process, Signal, Tripwire, eventually};

use super::world::*;

#[tokio::test]
async fn conditions_prefetch_consumers_and_subscriptions_change_with_no_restart() {
    let post = Post::deployed("prefetch = 2").await;
    let (writer, scales) = (post.party("Writer").await, post.party("Scales").await);
    let (desk, light) = (Desk::of(&scales).await, r#"{"grams":20}"#);
    writer.send("Letters.Local", light).await.unwrap();
    until(&scales, "the filter", |status| status.filtered == 1).await;
    assert!(matches!(writer.send("Parcels", "early").await, Err(Error::NotAllowed { .. })));

    let changed = design("prefetch = 3, consumers = 2").replace("value = 100", "value = 10");
    let changed = changed
        .replace("Writer.send = [", "Writer.send = ['Parcels', ")
        .replace("Scales.receive = [", "Scales.receive = ['Parcels', ");
    post.deploy(&changed).await;
    let queue = "Harebell.Post.Letters.Scales";
    until(&writer, "the new design", |status| status.revision == 2).await;
    eventually("two consumers", async || (post.amqp.consumers(queue).await == 2).then_some(())).await;
    writer.send("Letters.Local", light).await.unwrap();
    desk.messages(1).await;
    writer.send("Parcels", "parcel").await.unwrap();
    assert_eq!(desk.bodies(2).await, [light, "parcel"]);
    for _ in 0..10 {
        writer.send("Letters.Abroad", harebell_party::Outgoing::new("hold").header("stamp", 1)).await.unwrap();
    }
    post.amqp.wait_for_ready(queue, 4).await;
    desk.release(10);
    until(&scales, "the rest", |status| status.handled == 12).await;

    post.deploy(&design("").replace("parties.Scales", "#")).await;
    assert_eq!(post.vhost.management.queue(queue).await, None);
    assert_eq!(scales.status().problems, ["It no longer has the party Scales"]);
}

/// Sends numbers until `work` is done, and gives how many.
async fn while_sending(writer: &Party, first: usize, work: impl Future<Output = ()>) -> usize {
    let (mut next, mut work) = (first, std::pin::pin!(work));
    loop {
        writer.send("Letters.Local", next.to_string()).await.unwrap();
        next += 1;
        if tokio::time::timeout(Duration::from_millis(20), &mut work).await.is_ok() {
            return next;
        }
    }
}

#[tokio::test]
async fn parties_step_aside_for_a_replacement_a_rename_and_a_rollback() {
    let settings = "detect_duplicates = true";
    let post = Post::deployed(settings).await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    let desk = Desk::of(&reader).await;
    let quorum = design(&format!("{settings}, queue_type = 'quorum'"));
    let mut sent = while_sending(&writer, 0, post.deploy(&quorum)).await;
    assert_eq!(post.vhost.management.queue(QUEUE).await.unwrap()["type"], "quorum");

    let renamed = design(settings).replace("Letters", "Mail").replace("Reader", "Clerk");
    let renamed =
        renamed.replace("topics.Mail = { ", "topics.Mail = { was = 'Letters', ") + "parties.Clerk.was = 'Reader'\n";
    sent = while_sending(&writer, sent, post.deploy(&renamed)).await;
    until(&reader, "the new name", |status| status.party == "Clerk" && status.handled == sent as u64).await;
    assert_eq!(desk.messages(sent).await[sent - 1].topic(), "Mail.Local");

    sent = while_sending(&writer, sent, post.deploy(&design(settings))).await;
    let bodies = desk.bodies(sent).await;
    assert_eq!((bodies.len(), bodies.iter().collect::<HashSet<_>>().len()), (sent, sent));
    assert_eq!(reader.status().party, "Reader");
}

#[tokio::test]
async fn a_pause_ends_with_the_lock_of_a_deployment_that_dies() {
    let post = Post::deployed("").await;
    let reader = post.party("Reader").await;
    let desk = Desk::of(&reader).await;
    post.cli.ok(&["topic", "set", "Letters", "queue_type", "quorum"]).await;
    // That gets as far as the first holding queue.
    let tripwire = Tripwire::after(8, post.vhost.ports.amqp).await;
    let server = format!("127.0.0.1:{}:{}", tripwire.port, post.vhost.ports.management);
    post.cli.ok(&["group", "set", "Test", "--server", &server]).await;
    let mut deploying = Process::spawn(post.cli.command(&["deploy", "--yes"]).stdout(Stdio::null()));
    until(&reader, "the pause", |status| status.is_paused).await;
    eventually("the reader to leave", async || (post.amqp.consumers(QUEUE).await == 0).then_some(())).await;

    deploying.stop(Signal::KILL);
    drop(tripwire);
    let late = post.party("Writer").await;
    late.send("Letters.Local", "after").await.unwrap();
    assert_eq!(desk.bodies(1).await, ["after"]);
}
