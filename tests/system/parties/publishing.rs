//! The publish properties, as they show on the wire.

use std::time::Duration;

use harebell_party::{Error, Options, Party, Pressure};
use harebell_tests::{Tap, eventually};

use super::world::*;

#[tokio::test]
async fn each_transaction_mode_asks_the_broker_for_its_own_kind_of_answer() {
    let post = Post::deployed("").await;
    let writer = post.party("Writer").await;
    let modes = [("none", false, (0, 0)), ("transactional", true, (0, 5)), ("confirms", true, (1, 5))];
    for (revision, (mode, persistent, counts)) in (2..).zip(modes) {
        post.deploy(&design(&format!("transaction = '{mode}', persistent = {persistent}"))).await;
        until(&writer, "the new design", |status| status.revision == revision).await;
        for _ in 0..5 {
            writer.submit("Letters.Local", mode).await.unwrap();
        }
        until(&writer, "the answers", |status| status.sent == 5 * (revision as u64 - 1)).await;
        post.amqp.wait_for_ready(QUEUE, 5).await;
        assert_eq!((post.tap.count(Tap::CONFIRM_SELECT), post.tap.count(Tap::COMMIT)), counts, "{mode}");
        let delivered = post.amqp.take_all(QUEUE).await;
        assert!(delivered.iter().all(|it| *it.properties.delivery_mode() == Some(1 + u8::from(persistent))));
    }
    writer.drain().await.unwrap();
}

#[tokio::test]
async fn no_more_than_a_batch_awaits_its_confirms() {
    let post = Post::deployed("batch_size = 3, confirm_timeout = '60s'").await;
    let writer = post.party("Writer").await;
    writer.send("Letters.Local", "first").await.unwrap();
    post.tap.lose_confirms(true);
    for _ in 0..10 {
        writer.submit("Letters.Local", "more").await.unwrap();
    }
    post.amqp.wait_for_ready(QUEUE, 4).await;
    tokio::time::sleep(Duration::from_millis(500)).await;
    assert_eq!(post.tap.count(Tap::PUBLISH), 4);
}

#[tokio::test]
async fn an_unanswered_send_is_kept_and_its_resubmit_asks_who_should_get_it() {
    let post = Post::deployed("confirm_timeout = '2s'").await;
    let writer = post.party("Writer").await;
    post.tap.lose_confirms(true);
    let error = writer.send("Letters.Local", "unsure").await.unwrap_err();
    assert!(matches!(error, Error::Unanswered { kept: true, .. }) && error.to_string().contains("in 2s"), "{error}");
    assert_eq!(post.failed(1).await[0].summary, "Writer unanswered Letters.Local unsure");

    let refusal = post.cli.run(&["failed", "resubmit", "--all", "--json"]).await.exits(4);
    assert!(refusal.stdout.contains("Some parties may have it already"), "{refusal:?}");
    post.amqp.take(QUEUE).await;
    post.cli.ok(&["failed", "resubmit", "--all", "--to-queue", QUEUE]).await;
    assert_eq!(post.amqp.take(QUEUE).await.routing_key.as_str(), "Letters.Local");
}

const RESENDING: &str = "confirm_timeout = '1s', resubmit_unconfirmed = true, detect_duplicates = true";

#[tokio::test]
async fn an_unconfirmed_message_is_sent_again_and_handled_once() {
    let post = Post::deployed(RESENDING).await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    let desk = Desk::of(&reader).await;
    post.tap.lose_confirms(true);
    let receipt = writer.submit("Letters.Local", "again").await.unwrap();
    until(&reader, "the copy", |status| status.duplicates > 0).await;
    post.tap.lose_confirms(false);
    receipt.await.unwrap();
    assert_eq!(desk.bodies(1).await, ["again"]);
}

/// The shortest time-out that a design may have is a minute, so this one is written into an exported manifest.
async fn impatient_writer(post: &Post) -> Party {
    let manifest = post.cli.ok(&["export", "--format", "manifest"]).await;
    let shortened = manifest.replace(r#""inactivity_timeout": "1m""#, r#""inactivity_timeout": "3s""#);
    post.cli.write("manifest.json", format!("\u{feff}{}", shortened.replace('\n', "\r\n")));
    let options = Options::default().manifest_file(post.cli.folder.join("manifest.json"));
    options.connect(&post.url(), INSTANCE, "Writer").await.unwrap()
}

#[tokio::test]
async fn the_inactivity_time_out_ends_resending_and_waiting_for_a_broker() {
    let post = Post::deployed(RESENDING).await;
    let writer = impatient_writer(&post).await;
    post.tap.lose_confirms(true);
    let error = writer.send("Letters.Local", "never confirmed").await.unwrap_err();
    assert!(matches!(error, Error::Unanswered { kept: true, .. }) && error.to_string().contains("in 3s"), "{error}");
    assert!((2..=4).contains(&post.failed(1).await[0].attempts));

    let writer = impatient_writer(&post).await;
    post.tap.set_down(true);
    let receipt = writer.submit("Letters.Local", "never sent").await.unwrap();
    eventually("the outage to show", async || {
        matches!(writer.status().pressure?, Pressure::Disconnected(_)).then_some(())
    })
    .await;
    assert!(matches!(receipt.await, Err(Error::NotSent { .. })));
}

async fn leave_the_reader_no_room(post: &Post) {
    let full = serde_json::json!({ "pattern": "Reader$", "priority": 200, "definition": { "max-length": 0, "overflow": "reject-publish" } });
    post.vhost.management.put("policies/{vhost}/full", full).await;
}

#[tokio::test]
async fn a_commit_that_one_queue_refuses_is_a_refusal() {
    let post = Post::deployed("transaction = 'transactional'").await;
    leave_the_reader_no_room(&post).await;
    let writer = post.party("Writer").await;
    let error = eventually("a refusal", async || writer.send("Letters.Local", "x").await.err()).await;
    assert!(matches!(error, Error::Refused { kept: true, .. }), "{error}");
    writer.send("Letters.Astray", "the next one works").await.unwrap();
}

#[tokio::test]
async fn a_queue_that_is_full_from_the_start_does_not_cost_a_channel_for_each_message() {
    let post = Post::deployed("").await;
    leave_the_reader_no_room(&post).await;
    let probe = post.party("Writer").await;
    eventually("a refusal", async || probe.send("Letters.Local", "x").await.err()).await;

    let (writer, before) = (post.party("Writer").await, post.tap.count(Tap::OPEN_CHANNEL));
    let outcomes = futures::future::join_all((0..100).map(|_| writer.send("Letters.Local", "x"))).await;
    assert!(outcomes.iter().all(|it| matches!(it, Err(Error::Refused { kept: true, .. }))), "{outcomes:?}");
    let opened = post.tap.count(Tap::OPEN_CHANNEL) - before;
    assert!(opened < 30, "{opened} channels");

    tokio::time::sleep(Duration::from_secs(1)).await;
    let before = post.tap.count(Tap::CONFIRM_SELECT);
    writer.send("Letters.Astray", "x").await.unwrap();
    assert_eq!(post.tap.count(Tap::CONFIRM_SELECT), before + 1, "after a pause, a send does not trust that channel");
}
