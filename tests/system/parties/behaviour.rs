//! What a party does alike on RabbitMQ, in memory, and in a service's memory. Each test runs on all three.

use std::time::{Duration, Instant};

use harebell_party::{Error, HeaderValue, Incoming, Memory, Outgoing, Pressure};
use serde_json::{Value, json};

use super::world::*;

macro_rules! on_all {
    ($($test:ident,)+) => {
        mod rabbitmq { $(#[tokio::test] async fn $test() { super::$test(super::Transport::RabbitMq).await })+ }
        mod memory { $(#[tokio::test] async fn $test() { super::$test(super::Transport::Memory).await })+ }
        mod service { $(#[tokio::test] async fn $test() { super::$test(super::Transport::Service).await })+ }
    };
}

on_all! {
    a_message_arrives_whole_and_in_order,
    conditions_filter_count_and_never_discard_the_unreadable,
    a_bad_send_is_an_error_of_that_call_alone,
    an_error_or_a_panic_fails_the_message_with_its_causes,
    blocking_retries_keep_the_order,
    non_blocking_retries_let_others_pass,
    consumers_work_side_by_side,
    duplicates_are_discarded_within_their_window,
    a_copy_waits_for_the_one_in_hand,
    a_stop_requeues_or_fails_what_is_in_hand,
    a_full_queue_pushes_back,
    a_full_queue_can_fail_its_oldest,
    expired_and_unroutable_messages_fail,
    expired_messages_can_be_discarded,
    a_request_gets_its_reply_or_times_out,
    a_few_can_be_taken_and_the_rest_left,
}

async fn a_message_arrives_whole_and_in_order(on: Transport) {
    let world = World::new(on, "prefetch = 1").await;
    let (writer, reader) = (world.party("Writer").await, world.party("Reader").await);
    let desk = Desk::of(&reader).await;
    let first = Outgoing::new("0").header("stamp", 2).kind("Card").correlation_id("c").content_type("text/plain");
    writer.send("Letters.Abroad", first).await.unwrap();
    for number in 1..200 {
        writer.submit("Letters.Local", number.to_string()).await.unwrap();
    }
    writer.drain().await.unwrap();

    assert_eq!(desk.bodies(200).await, (0..200).map(|number| number.to_string()).collect::<Vec<_>>());
    let first = &desk.messages(1).await[0];
    assert_eq!(
        (first.topic(), first.sender(), first.header("stamp")),
        ("Letters.Abroad", Some("Writer"), Some(&HeaderValue::I32(2)))
    );
    assert_eq!([first.kind(), first.correlation_id(), first.content_type()], ["Card", "c", "text/plain"].map(Some));
    assert!(first.sent_at().unwrap().elapsed().unwrap() < Duration::from_secs(600));
    assert!(matches!(reader.receive(async |_| Ok(())).await, Err(Error::AlreadyReceiving)));
    assert!(matches!(writer.send("Letters.Local", "late").await, Err(Error::Drained)));
    reader.drain().await.unwrap();
    world.wait_for_waiting(0).await;
}

async fn conditions_filter_count_and_never_discard_the_unreadable(on: Transport) {
    let world = World::new(on, "").await;
    world.post(&[r#"{"grams":20}"#, "scrawl", r#"{"grams":"250"}"#]).await;
    let (scales, abroad) = (world.party("Scales").await, Outgoing::new("any weight").header("stamp", true));
    world.party("Writer").await.send("Letters.Abroad", abroad).await.unwrap();
    assert_eq!(Desk::of(&scales).await.bodies(2).await, [r#"{"grams":"250"}"#, "any weight"]);
    assert_eq!(scales.status().filtered, 1);
    let failed = world.failed(1).await;
    assert!(
        failed[0].summary == "Scales malformed Letters.Local scrawl" && failed[0].error.contains("not JSON"),
        "{failed:?}"
    );
}

async fn a_bad_send_is_an_error_of_that_call_alone(on: Transport) {
    let world = World::new(on, "").await;
    let writer = world.party("Writer").await;
    let refusal = async |topic, message: Outgoing| writer.send(topic, message).await.unwrap_err();
    for topic in ["Parcels", "Letters", "Letters.*", "letters.local", ""] {
        assert!(matches!(refusal(topic, "".into()).await, Error::NotAllowed { .. }), "{topic}");
    }
    assert!(matches!(refusal("Letters.Abroad", "no stamp".into()).await, Error::ConditionNotMet { .. }));
    let (plain, deep) =
        (Outgoing::new(""), (0..30).fold(HeaderValue::Void, |inner, _| HeaderValue::Array(vec![inner])));
    for large in [
        vec![0; (16 << 20) + 1].into(),
        plain.clone().header("note", "x".repeat(70_000)),
        plain.clone().header("n".repeat(256), 1),
        plain.clone().header("deep", deep),
        plain.clone().id("i".repeat(256)),
    ] {
        assert!(matches!(refusal("Letters.Local", large).await, Error::TooLarge(_)));
    }
    for name in ["CC", "harebell-attempt"] {
        assert!(matches!(refusal("Letters.Local", plain.clone().header(name, 1)).await, Error::Invalid(_)));
    }
    writer.send("Letters.Local", vec![b'x'; 2 << 20]).await.unwrap();
    world.wait_for_waiting(1).await;
}

async fn an_error_or_a_panic_fails_the_message_with_its_causes(on: Transport) {
    let world = World::new(on, "").await;
    world.post(&["fail", "panic", "fine"]).await;
    let reader = world.party("Reader").await;
    assert_eq!(Desk::of(&reader).await.bodies(3).await, ["fail", "panic", "fine"]);
    let failed = world.failed(2).await;
    let failed: Vec<_> = failed.iter().map(|it| (&*it.summary, &*it.error, it.attempts)).collect();
    assert_eq!(
        failed,
        [
            ("Reader error Letters.Local fail", "cannot read the letter\ncaused by: the ink ran", 1),
            ("Reader panic Letters.Local panic", "The handler panicked: torn in two", 1),
        ]
    );
}

/// The delivery limit is lower than the number of attempts, which must not use it up.
const RETRIES: &str = "retry_delay = '300ms', max_retries = 2, queue_type = 'quorum', delivery_limit = 1";

async fn blocking_retries_keep_the_order(on: Transport) {
    let world = World::new(on, &format!("poison = 'blocking', {RETRIES}")).await;
    world.post(&["fail once", "fail", "hopeless", "panic", "last"]).await;
    let (reader, start) = (world.party("Reader").await, Instant::now());
    let bodies = Desk::of(&reader).await.bodies(8).await;
    assert_eq!(bodies, ["fail once", "fail once", "fail", "fail", "fail", "hopeless", "panic", "last"]);
    assert!(start.elapsed() >= Duration::from_millis(900));
    assert_eq!(world.failed(3).await.iter().map(|it| it.attempts).collect::<Vec<_>>(), [3, 1, 1]);
}

async fn non_blocking_retries_let_others_pass(on: Transport) {
    let world = World::new(on, &format!("poison = 'non-blocking', detect_duplicates = true, {RETRIES}")).await;
    world.post(&["fail", "next"]).await;
    let (reader, start) = (world.party("Reader").await, Instant::now());
    let seen = Desk::of(&reader).await.messages(4).await;
    let seen: Vec<_> = seen.iter().map(|it| (it.text().unwrap(), it.attempt(), it.topic())).collect();
    assert_eq!(seen, [("fail", 1), ("next", 1), ("fail", 2), ("fail", 3)].map(|(body, n)| (body, n, "Letters.Local")));
    assert!(start.elapsed() >= Duration::from_millis(600));
    let failed = world.failed(1).await;
    assert_eq!((&*failed[0].summary, failed[0].attempts), ("Reader error Letters.Local fail", 3));
}

async fn consumers_work_side_by_side(on: Transport) {
    let world = World::new(on, "consumers = 3, prefetch = 1").await;
    world.post(&["hold"; 5]).await;
    let reader = world.party("Reader").await;
    let desk = Desk::of(&reader).await;
    desk.messages(3).await;
    world.wait_for_waiting(2).await;
    assert_eq!(reader.status().in_hand, 3);
    desk.release(5);
    until(&reader, "all to be handled", |status| status.handled == 5).await;
}

async fn duplicates_are_discarded_within_their_window(on: Transport) {
    let world = World::new(on, "detect_duplicates = true, duplicate_window = '2s'").await;
    let (writer, reader) = (world.party("Writer").await, world.party("Reader").await);
    let send = async |id, body| writer.send("Letters.Local", Outgoing::new(body).id(id)).await.unwrap();
    for (id, body) in [("a", "first"), ("a", "copy"), ("b", "fail"), ("b", "never handled before")] {
        send(id, body).await;
    }
    let desk = Desk::of(&reader).await;
    assert_eq!(desk.bodies(3).await, ["first", "fail", "never handled before"]);
    tokio::time::sleep(Duration::from_secs(2)).await;
    send("a", "forgotten").await;
    assert_eq!((&*desk.bodies(4).await[3], reader.status().duplicates), ("forgotten", 1));
}

async fn a_copy_waits_for_the_one_in_hand(on: Transport) {
    let world = World::new(on, "detect_duplicates = true, consumers = 2, prefetch = 1").await;
    let (writer, reader) = (world.party("Writer").await, world.party("Reader").await);
    let desk = Desk::of(&reader).await;
    for _ in 0..2 {
        writer.send("Letters.Local", Outgoing::new("hold").id("same")).await.unwrap();
    }
    until(&reader, "both to be in hand", |status| status.in_hand == 2).await;
    assert_eq!(reader.status().duplicates, 0);
    desk.release(1);
    until(&reader, "the copy to go", |status| status.duplicates == 1).await;
    assert_eq!(desk.bodies(1).await.len(), 1);
}

async fn a_stop_requeues_or_fails_what_is_in_hand(on: Transport) {
    for (choice, body) in [("requeue", "hold"), ("requeue", "fail"), ("fail", "hold"), ("fail", "fail")] {
        let world = World::new(on, &format!("on_shutdown = '{choice}', poison = 'blocking'")).await;
        world.post(&["done", body, "prefetched"]).await;
        let reader = world.party("Reader").await;
        Desk::of(&reader).await.messages(2).await;
        reader.drain().await.unwrap();
        let failed = Vec::from_iter((choice == "fail").then(|| format!("Reader shutdown Letters.Local {body}")));
        assert_eq!(world.failures(failed.len()).await, failed);
        world.wait_for_waiting(2 - failed.len()).await;
    }
}

async fn a_full_queue_pushes_back(on: Transport) {
    let world = World::new(on, "max_length = 2").await;
    world.post(&["1", "2"]).await;
    let writer = world.party("Writer").await;
    let error = writer.send("Letters.Local", "3").await.unwrap_err();
    assert!(
        matches!(error, Error::Refused { kept: true, .. }) && error.to_string().contains("Some parties may have it")
    );
    assert_eq!(writer.status().pressure, Some(Pressure::Full("Letters".into())));
    assert_eq!(world.failures(1).await, ["Writer refused Letters.Local 3"]);

    writer.submit("Letters.Local", "nobody waits for this").await.unwrap();
    until(&writer, "the second refusal", |status| status.undelivered == 2).await;
    writer.send("Letters.Astray", "to no full queue").await.unwrap();
    assert_eq!(writer.status().pressure, None);
    assert!(matches!(writer.drain().await, Err(Error::Refused { .. })));
}

async fn a_full_queue_can_fail_its_oldest(on: Transport) {
    let world = World::new(on, "max_bytes = 10, overflow = 'dead-letter-oldest'").await;
    world.post(&["first", "second"]).await;
    assert_eq!(world.failures(2).await, ["Reader maxlen Letters.Local first", "Scales maxlen Letters.Local first"]);
}

async fn expired_and_unroutable_messages_fail(on: Transport) {
    let world = World::new(on, "time_to_live = '200ms', must_be_routable = true").await;
    world.post(&["old"]).await;
    world.party("Writer").await.send("Letters.Astray", "lost").await.unwrap();
    let expected =
        ["- unroutable Letters.Astray lost", "Reader expired Letters.Local old", "Scales expired Letters.Local old"];
    assert_eq!(world.failures(3).await, expected);
}

async fn expired_messages_can_be_discarded(on: Transport) {
    let world = World::new(on, "time_to_live = '200ms', on_expiry = 'discard'").await;
    world.post(&["old"]).await;
    world.party("Writer").await.send("Letters.Astray", "lost").await.unwrap();
    world.wait_for_waiting(0).await;
    assert_eq!(world.failures(0).await, [""; 0]);
}

async fn a_request_gets_its_reply_or_times_out(on: Transport) {
    let world = World::new(on, "").await;
    let (writer, reader, patience) =
        (world.party("Writer").await, world.party("Reader").await, Duration::from_secs(60));
    let early = writer.request("Letters.Local", "[0]", Duration::from_millis(700)).await;
    assert!(matches!(early, Err(Error::NoReply(_))), "{early:?}");

    let replier = reader.clone();
    let adding = move |numbers: Vec<i64>, request: Incoming| {
        assert!(request.is_request());
        let replier = replier.clone();
        async move { Ok(replier.reply(&request, Outgoing::json(&numbers.iter().sum::<i64>())?).await?) }
    };
    reader.receive_json(adding).await.unwrap();
    let ask = async |numbers: Value| writer.request_json::<i64>("Letters.Local", &numbers, patience).await.unwrap();
    assert_eq!(tokio::join!(ask(json!([1, 2])), ask(json!([30, 40]))), (3, 70));
    writer.send_json("Letters.Local", &"no list").await.unwrap();
    assert_eq!(world.failures(1).await, [r#"Reader malformed Letters.Local "no list""#]);
    reader.drain().await.unwrap();
}

async fn a_few_can_be_taken_and_the_rest_left(on: Transport) {
    let world = World::new(on, "consumers = 3").await;
    world.post(&["a"; 10]).await;
    let reader = world.party("Reader").await;
    reader.receive_some(4, async |_| Ok(())).await.unwrap();
    world.wait_for_waiting(6).await;
    reader.receive_some(6, async |_| Err(harebell_party::Failure::stop("out of paper"))).await.unwrap();
    world.wait_for_waiting(6).await;
    assert_eq!((reader.status().handled, reader.status().failed), (4, 0));
}

#[tokio::test]
async fn memory_for_a_group_has_its_parties_and_overrides() {
    let groups = "parties.Scales.groups = ['Large']
groups.Large.local = true
groups.Small = { local = true, instance = 'Small', topics.Letters.max_length = 1 }";
    let file = design("") + groups;
    for (group, is_large) in [("Large", true), ("Small", false)] {
        let memory = Memory::for_group(&file, group).unwrap();
        assert_eq!(memory.party("Scales").is_ok(), is_large);
        let writer = memory.party("Writer").unwrap();
        writer.send("Letters.Local", "first").await.unwrap();
        assert_eq!(writer.send("Letters.Local", "second").await.is_ok(), is_large);
    }
    assert!(Memory::for_group(&file, "Medium").is_err_and(|error| error.to_string().contains("no group")));
}
