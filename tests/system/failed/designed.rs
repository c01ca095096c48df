//! Collecting, editing and resubmitting the failures of a designed solution.

use harebell_tests::{Signal, eventually};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::json;

use crate::depot::*;

#[tokio::test]
async fn an_expired_message_fails_and_comes_back_without_its_expiry() {
    let depot = Depot::deployed("").await;
    let fleeting = BasicProperties::default().with_expiration("1".into());
    depot.amqp.publish(PARCELS, "Parcels.Lost", b"late", fleeting).await;

    let failed = depot.collect("Harebell.Depot.Parcels.Tracker_DeadLetters", 1).await;
    assert_eq!((text(&failed[0]["reason"]), text(&failed[0]["origin_queue"])), ("expired", TRACKER));

    depot.cli.ok(&["failed", "resubmit", "--all"]).await;
    let again = depot.amqp.take(TRACKER).await;
    assert_eq!((again.routing_key.as_str(), again.properties.expiration()), ("Parcels.Lost", &None));
}

#[tokio::test]
async fn a_message_that_outlives_the_topics_time_to_live_fails() {
    let depot = Depot::deployed("[topics.Parcels.transport]\ntime_to_live = \"1s\"").await;
    depot.send("Parcels.Lost", "unread").await;
    let failed = depot.collect("Harebell.Depot.Parcels.Tracker_DeadLetters", 1).await;
    assert_eq!((text(&failed[0]["reason"]), text(&failed[0]["preview"])), ("expired", "unread"));
}

#[tokio::test]
async fn an_edited_body_is_sent_and_the_original_kept() {
    let depot = Depot::deployed("").await;
    let Depot { cli, amqp, .. } = &depot;
    let ids = depot.fail(&["{\"kg\": -1}", "second", "third"]).await;

    cli.write("body.bin", b"\xff\x00");
    cli.ok(&["failed", "edit", &ids[0], "--body", "{\"kg\": 1}"]).await;
    cli.ok(&["failed", "edit", &ids[1], "--file", "body.bin"]).await;
    cli.ok(&["failed", "edit", &ids[2], "--body", "a mistake"]).await;
    cli.ok(&["failed", "edit", &ids[2], "--original"]).await;
    assert_eq!(cli.ok(&["failed", "show", &ids[0], "--body"]).await, "{\"kg\": 1}");

    cli.ok(&["failed", "resubmit", &ids[0], &ids[1], &ids[2]]).await;
    for expected in [&b"{\"kg\": 1}"[..], b"\xff\x00", b"third"] {
        assert_eq!(amqp.take(SORTER).await.data, expected);
    }
    let shown = cli.json(&["failed", "show", &ids[0]]).await;
    assert_eq!((text(&shown["status"]), text(&shown["body"]["data"])), ("resolved", "{\"kg\": -1}"));
}

#[tokio::test]
async fn search_and_limit_choose_what_is_resubmitted_and_nothing_goes_twice() {
    let depot = Depot::deployed("").await;
    let Depot { cli, amqp, .. } = &depot;
    let ids = depot.fail(&["100% wet", "100 dry", "100% torn"]).await;
    assert_eq!(cli.json(&["failed", "list", "--search", "100%"]).await["total"], 2);

    let first = cli.json(&["failed", "resubmit", "--all", "--search", "100%", "--limit", "1"]).await;
    assert_eq!(first["resubmitted"], 1);
    assert_eq!(cli.json(&["failed", "resubmit", "--all"]).await["resubmitted"], 2);
    assert_ne!(cli.run(&["failed", "resubmit", &ids[0]]).await.code, 0);
    assert_eq!(amqp.ready(SORTER).await, 3);
    assert_eq!(amqp.take(SORTER).await.data, b"100% wet");
}

#[tokio::test]
async fn a_message_whose_queue_is_gone_stays_unresolved() {
    let depot = Depot::deployed("").await;
    let ids = depot.fail(&["orphan"]).await;
    depot.vhost.management.delete(&format!("queues/{{vhost}}/{SORTER}")).await;

    let result = depot.cli.run(&["failed", "resubmit", &ids[0], "--json"]).await.exits(4).json();
    assert_eq!((&result["resubmitted"], &result["not_sent"]), (&json!(0), &json!(1)));
    assert!(text(&result["problems"][0]["error"]).contains(SORTER), "{result}");
    assert_eq!(depot.unresolved().await[0]["status"], "unresolved");

    depot.cli.ok(&["deploy", "--yes"]).await;
    depot.cli.ok(&["failed", "resubmit", &ids[0]]).await;
    assert_eq!(depot.amqp.take(SORTER).await.data, b"orphan");
}

#[tokio::test]
async fn a_message_that_a_full_queue_refuses_stays_unresolved() {
    let depot = Depot::deployed("[topics.Parcels.transport]\nmax_length = 1").await;
    depot.cli.ok(&["unsubscribe", "Tracker", "Parcels.#"]).await;
    depot.cli.ok(&["subscribe", "Tracker", "Parcels.Lost"]).await;
    depot.cli.ok(&["deploy", "--yes"]).await;
    depot.fail(&["fits", "does not fit"]).await;

    let output = depot.cli.run(&["failed", "resubmit", "--all"]).await.exits(4);
    assert!(output.stdout.contains("Resubmitted 1 message, 1 not sent"), "{output:?}");
    let [left] = &depot.unresolved().await[..] else { panic!("one message is left") };
    assert_eq!(left["preview"], "does not fit");
    assert!(left["resubmit_error"].is_string());

    assert_eq!(depot.amqp.take(SORTER).await.data, b"fits");
    depot.cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(depot.amqp.take(SORTER).await.data, b"does not fit");
}

#[tokio::test]
async fn an_unroutable_message_is_kept_and_goes_where_it_is_told() {
    let depot = Depot::imported("[topics.Parcels.transport]\nmust_be_routable = true").await;
    depot.cli.ok(&["party", "remove", "Tracker"]).await;
    depot.cli.ok(&["deploy", "--yes"]).await;
    depot.send("Parcels.Lost", "nobody listens").await;

    let failed = depot.collect(UNDELIVERED, 1).await;
    assert_eq!((text(&failed[0]["reason"]), text(&failed[0]["routing_key"])), ("unroutable", "Parcels.Lost"));
    depot.cli.run(&["failed", "resubmit", "--all"]).await.exits(4);
    assert_eq!((depot.unresolved().await.len(), depot.amqp.ready(UNDELIVERED).await), (1, 0));

    depot.cli.ok(&["failed", "resubmit", "--all", "--to-queue", SORTER]).await;
    assert_eq!(depot.amqp.take(SORTER).await.routing_key.as_str(), "Parcels.Lost");
}

#[tokio::test]
async fn quorum_queues_fail_and_mend_again_and_again() {
    let quorum = "dead_letter_queue_type = \"quorum\"\n[topics.Parcels.transport]\nqueue_type = \"quorum\"";
    let depot = Depot::deployed(quorum).await;
    for queue in [SORTER, SORTER_DEAD] {
        assert_eq!(depot.vhost.management.queue(queue).await.unwrap()["type"], "quorum");
    }
    depot.cli.ok(&["plan", "--check"]).await;

    depot.fail(&["stubborn"]).await;
    depot.cli.ok(&["failed", "resubmit", "--all"]).await;
    depot.amqp.reject(SORTER).await;
    let [failed] = &depot.collect(SORTER_DEAD, 1).await[..] else { panic!("one failed message") };
    assert_eq!(failed["routing_key"], "Parcels.Arrived");

    depot.cli.ok(&["failed", "resubmit", "--all"]).await;
    let again = depot.amqp.take(SORTER).await;
    assert_eq!((again.routing_key.as_str(), &again.data[..]), ("Parcels.Arrived", &b"stubborn"[..]));
    assert_eq!(depot.amqp.ready(TRACKER).await, 1);
}

#[tokio::test]
async fn collecting_runs_until_it_is_interrupted() {
    let depot = Depot::deployed("").await;
    let mut collector = depot.cli.spawn(&["failed", "collect"]);
    for count in 1..=2 {
        depot.send("Parcels.Arrived", "again").await;
        depot.amqp.reject(SORTER).await;
        eventually("the collector", async || (depot.unresolved().await.len() == count).then_some(())).await;
    }
    assert!(collector.stop(Signal::INT).success());
    assert!(collector.read_line().starts_with("Collected 2 messages"));
    assert_eq!(depot.amqp.ready(SORTER_DEAD).await, 0);
}

#[tokio::test]
async fn a_message_cannot_command_the_terminal() {
    let depot = Depot::deployed("").await;
    let hostile = "\x1b[2J\u{9b}31m\x07\r\u{202e}text";
    let mut headers = FieldTable::default();
    headers.insert(hostile.into(), AMQPValue::LongString(hostile.into()));
    let properties = BasicProperties::default().with_headers(headers).with_message_id(hostile.into());
    depot.amqp.publish(PARCELS, &format!("Parcels.{hostile}.Arrived"), hostile.as_bytes(), properties).await;
    depot.amqp.reject(SORTER).await;
    let id = id(&depot.collect(SORTER_DEAD, 1).await[0]);

    for arguments in [&["failed", "list"][..], &["failed", "show", &id], &["failed", "show", &id, "--json"]] {
        let printed = depot.cli.ok(arguments).await;
        assert!(printed.contains("text"));
        assert!(!printed.contains(['\x1b', '\u{9b}', '\x07', '\r', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(depot.cli.json(&["failed", "show", &id]).await["message_id"], hostile);
}

#[tokio::test]
async fn a_refused_send_goes_to_the_parties_that_are_chosen() {
    let depot = Depot::deployed("").await;
    let Depot { cli, amqp, .. } = &depot;
    let marks = crate::failed::headers(&[("harebell-reason", "refused"), ("harebell-topic", "Parcels.Arrived")]);
    amqp.publish(&format!("{PARCELS}_DeadLetterExchange"), "_Undelivered", b"half sent", marks).await;
    let id = id(&depot.collect(UNDELIVERED, 1).await[0]);

    let preview = cli.json(&["failed", "resubmit", &id, "--dry-run"]).await;
    assert_eq!(preview["destinations"][0]["candidates"], json!([SORTER, TRACKER]));
    cli.run(&["failed", "resubmit", &id]).await.exits(4);
    let half = cli.run(&["failed", "resubmit", &id, "--to-queue", SORTER, "--to-queue", "gone"]).await.exits(4);
    assert!(half.stdout.contains(&format!("{SORTER} has it")), "{half:?}");
    cli.ok(&["failed", "resubmit", &id, "--to-queue", SORTER, "--to-queue", TRACKER]).await;
    assert_eq!((amqp.ready(SORTER).await, amqp.ready(TRACKER).await), (2, 1));
    assert_eq!(amqp.take(TRACKER).await.routing_key.as_str(), "Parcels.Arrived");
}

#[tokio::test]
async fn a_message_goes_to_its_topic_again_or_to_another_group() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    let ids = depot.fail(&["to all", "elsewhere"]).await;
    cli.ok(&["failed", "resubmit", &ids[0], "--to-topic"]).await;
    assert_eq!((amqp.ready(SORTER).await, amqp.ready(TRACKER).await), (1, 3));

    cli.import(&format!("{DESIGN}{}{}instance = 'Copy'\nprotected = true", vhost.group("Test"), vhost.group("Other")))
        .await;
    cli.ok(&["deploy", "-g", "Other", "--yes", "--confirm", "Other"]).await;
    let command = ["failed", "resubmit", &ids[1], "--to-group", "Other", "--confirm"];
    assert_eq!(cli.error(&[&command[..], &["Test"]].concat()).await["code"], "confirmation_required");
    cli.ok(&[&command[..], &["Other"]].concat()).await;
    let there = amqp.take("Harebell.Copy.Parcels.Sorter").await;
    assert_eq!((there.routing_key.as_str(), &there.data[..]), ("Parcels.Arrived", &b"elsewhere"[..]));
    assert_eq!(amqp.ready(SORTER).await, 1);
}
