//! Receiving, where RabbitMQ has a part that memory does not.

use std::sync::{Arc, Mutex};

use harebell_party::Outgoing;
use harebell_tests::{Tap, eventually};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::json;

use super::world::*;
use crate::depot::*;

async fn fill(post: &Post, bodies: &[&str]) {
    for body in bodies {
        post.amqp.publish(LETTERS, "Letters.Local", body.as_bytes(), BasicProperties::default()).await;
    }
}

#[tokio::test]
async fn acknowledgements_are_joined_but_never_cover_an_unfinished_message_or_wait_for_a_busy_one() {
    let post = Post::deployed("prefetch = 30").await;
    fill(&post, &[["quick"; 24].as_slice(), &["hold"], &["behind"; 40]].concat()).await;
    let reader = post.party("Reader").await;
    Desk::of(&reader).await.messages(25).await;
    // All 24 are acknowledged while the next is in hand, for only then can 30 more be out.
    post.amqp.wait_for_ready(QUEUE, 11).await;
    assert!(post.tap.count(Tap::ACK) < 20);
    post.tap.set_down(true);
    post.amqp.wait_for_ready(QUEUE, 41).await;
    assert_eq!(post.amqp.take(QUEUE).await.data, b"hold");
}

#[tokio::test]
async fn the_last_message_of_a_quiet_queue_is_acknowledged() {
    let post = Post::deployed("prefetch = 100").await;
    let reader = post.party("Reader").await;
    let (desk, before) = (Desk::of(&reader).await, post.tap.count(Tap::ACK));
    fill(&post, &["only"]).await;
    desk.messages(1).await;
    eventually("the acknowledgement", async || (post.tap.count(Tap::ACK) > before).then_some(())).await;
}

#[tokio::test]
async fn a_failed_message_says_where_it_failed_and_its_resubmit_starts_afresh() {
    let post =
        Post::deployed("poison = 'non-blocking', retry_delay = '50ms', max_retries = 1, detect_duplicates = true")
            .await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    let desk = Desk::of(&reader).await;
    writer.send("Letters.Local", Outgoing::new("fail").id("one").header("own", 7)).await.unwrap();
    post.failed(1).await;
    let row = post.cli.json(&["failed", "show", "1"]).await;
    assert_eq!(json!([row["origin_queue"], row["attempts"]]), json!([QUEUE, 2]));
    assert!(text(&row["exception_type"]).ends_with("Smudge") && !text(&row["host"]).is_empty(), "{row}");

    writer.send("Letters.Local", Outgoing::new("same id").id("one")).await.unwrap();
    desk.messages(3).await;
    post.cli.ok(&["failed", "edit", "1", "--body", "mended"]).await;
    post.cli.ok(&["failed", "resubmit", "1"]).await;
    let mended = &desk.messages(4).await[3];
    assert_eq!((mended.text().unwrap(), mended.attempt(), mended.topic()), ("mended", 1, "Letters.Local"));
    assert!(mended.header("own").is_some() && mended.header("harebell-error").is_none());
}

#[tokio::test]
async fn a_malformed_message_fails_and_one_that_no_pattern_covers_is_handled() {
    let post = Post::deployed("").await;
    let mut headers = FieldTable::default();
    headers.insert("harebell-attempt".into(), AMQPValue::LongString("many".into()));
    post.amqp.publish(LETTERS, "Letters.Local", b"odd", BasicProperties::default().with_headers(headers)).await;
    post.amqp.publish("", QUEUE, b"by name", BasicProperties::default()).await;
    let reader = post.party("Reader").await;
    assert_eq!(Desk::of(&reader).await.bodies(1).await, ["by name"]);
    assert_eq!(post.failed(1).await[0].summary, "Reader malformed Letters.Local odd");
}

#[tokio::test]
async fn a_user_who_may_only_read_retries_in_place_and_rejects() {
    let post = Post::deployed("poison = 'non-blocking', retry_delay = '50ms', max_retries = 1").await;
    let rights = json!({ "configure": "", "write": "", "read": ".*" });
    post.vhost.management.put(&format!("permissions/{{vhost}}/{}", post.vhost.username), rights).await;
    fill(&post, &["fail", "next"]).await;
    let reader = post.party("Reader").await;
    assert_eq!(Desk::of(&reader).await.bodies(3).await, ["fail", "fail", "next"]);
    assert_eq!(post.amqp.take(&format!("{QUEUE}_DeadLetters")).await.data, b"fail");

    post.vhost.management.delete(&format!("queues/{{vhost}}/{QUEUE}_DeadLetters")).await;
    fill(&post, &["hopeless"]).await;
    until(&reader, "the message to be held", |status| !status.problems.is_empty()).await;
    reader.drain().await.unwrap();
    assert_eq!(post.amqp.take(QUEUE).await.data, b"hopeless");
}

#[tokio::test]
async fn a_failed_message_is_held_while_its_dead_letter_queue_is_missing() {
    let post = Post::deployed("").await;
    post.vhost.management.delete(&format!("queues/{{vhost}}/{QUEUE}_DeadLetters")).await;
    fill(&post, &["fail"]).await;
    let reader = post.party("Reader").await;
    Desk::of(&reader).await;
    until(&reader, "the problem", |status| status.problems.concat().contains("cannot reach its dead-letter queue"))
        .await;
    post.cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(post.failed(1).await[0].summary, "Reader error Letters.Local fail");
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn a_handler_runs_in_a_span_and_a_duplicate_is_logged_only_if_the_topic_says_so() {
    for reports in [true, false] {
        let (log, post) =
            (Log::default(), Post::deployed(&format!("detect_duplicates = true, report_duplicates = {reports}")).await);
        let writer = log.clone();
        let _logging = tracing::subscriber::set_default(
            tracing_subscriber::fmt().with_ansi(false).with_writer(move || writer.clone()).finish(),
        );
        let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
        let handler = async |_| {
            tracing::info!("from the handler");
            Ok(())
        };
        reader.receive(handler).await.unwrap();
        for _ in 0..2 {
            writer.send("Letters.Local", Outgoing::new("").id("twice")).await.unwrap();
        }
        until(&reader, "the duplicate", |status| status.duplicates == 1).await;
        let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
        assert_eq!(log.contains("discarded a duplicate"), reports, "{log}");
        assert!(log.contains(r#"handle{topic="Letters.Local" id="twice" attempt=1}"#), "{log}");
    }
}

#[tokio::test]
async fn parties_of_one_process_share_a_memory_topic_beside_the_brokers() {
    let post = Post::deployed("kind = 'memory'").await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    writer.send("Letters.Local", "by hand").await.unwrap();
    assert_eq!(Desk::of(&reader).await.bodies(1).await, ["by hand"]);
    writer.send("Letters.Local", "fail").await.unwrap();
    assert_eq!(eventually("the failure", async || writer.take_failed().pop()).await.reason, "error");
    assert!(reader.take_failed().is_empty());
    assert_eq!((post.tap.count(Tap::PUBLISH), post.vhost.management.queue(QUEUE).await), (0, None));
}
