//! What is particular to parties that reach memory topics through `harebell serve`.

use std::time::Duration;

use harebell_party::{Error, HeaderValue, Options, Outgoing, Party, Pressure};
use harebell_tests::{Server, Tap, Vhost};
use serde_json::json;

use super::world::*;
use crate::depot::{items, named};

#[tokio::test]
async fn what_is_in_hand_goes_back_when_a_socket_drops_and_the_party_returns() {
    let office = Office::open("").await;
    let reader = office.party("Reader").await;
    let desk = Desk::of(&reader).await;
    let writer = office.party("Writer").await;
    writer.send("Letters.Local", "hold").await.unwrap();
    desk.messages(1).await;

    office.tap.set_down(true);
    office.wait_for_waiting(1).await;
    let receipt = writer.submit("Letters.Local", "written in the dark").await.unwrap();
    until(&writer, "the outage", |status| matches!(status.pressure, Some(Pressure::Disconnected(_)))).await;
    assert!(!reader.status().problems.is_empty());

    office.tap.set_down(false);
    receipt.await.unwrap();
    desk.release(2);
    assert_eq!(desk.bodies(3).await, ["hold", "hold", "written in the dark"]);
    assert_eq!((reader.status().problems, writer.status().pressure), (vec![], None));
}

#[tokio::test]
async fn every_message_is_handled_once_and_in_order_although_sockets_keep_dropping() {
    let office = Office::open("resubmit_unconfirmed = true, detect_duplicates = true").await;
    let (writer, reader) = (office.party("Writer").await, office.party("Reader").await);
    let desk = Desk::of(&reader).await;
    for round in 0..4 {
        for number in round * 500..(round + 1) * 500 {
            writer.submit("Letters.Local", number.to_string()).await.unwrap();
        }
        desk.messages(round * 500 + 1).await;
        office.tap.set_down(false);
    }
    writer.drain().await.unwrap();
    assert_eq!(desk.bodies(2_000).await, (0..2_000).map(|number| number.to_string()).collect::<Vec<_>>());
}

/// The shortest time-out that a design may have is a minute, so this one is written into an exported manifest.
#[tokio::test]
async fn a_send_gives_up_on_a_service_that_stays_away() {
    let (office, vhost) = (Office::open("").await, Vhost::create().await);
    let manifest = office.cli.ok(&["export", "--format", "manifest"]).await;
    office.cli.write("manifest.json", manifest.replace(r#"inactivity_timeout": "1m""#, r#"inactivity_timeout": "1s""#));
    let options = Options::default().manifest_file(office.cli.folder.join("manifest.json")).service(&office.url());
    let writer = options.connect(&vhost.url(&[vhost.ports.amqp]), INSTANCE, "Writer").await.unwrap();
    office.tap.set_down(true);
    until(&writer, "the outage", |status| !status.problems.is_empty()).await;
    assert!(matches!(writer.send("Letters.Local", "never").await, Err(Error::NotSent { .. })));
}

#[tokio::test]
async fn the_largest_message_arrives_with_every_type_of_header() {
    use HeaderValue::*;
    let office = Office::open("").await;
    let nested = Table([("list".into(), Array(vec![Void, U8(1), I64(i64::MIN), F32(0.1), Timestamp(1 << 60)]))].into());
    let values = [nested, String(vec![0xff, b'\n']), Bytes(vec![0; 30_000]), Decimal { scale: 2, digits: 5 }];
    let body: Vec<u8> = (0..=255).cycle().take(16 << 20).collect();
    let message = Outgoing::new(body.clone()).header("all", Array(values.to_vec()));
    office.party("Writer").await.send("Letters.Local", message).await.unwrap();

    let reader = office.party("Reader").await;
    let arrived = Desk::of(&reader).await.messages(1).await.remove(0);
    assert!(arrived.body() == body && arrived.header("all") == Some(&Array(values.to_vec())));
}

#[tokio::test]
async fn a_party_follows_a_rename_and_a_new_condition() {
    let office = Office::open("").await;
    let (writer, reader) = (office.party("Writer").await, office.party("Reader").await);
    let desk = Desk::of(&reader).await;
    let changed = in_memory("").replace(
        "parties.Reader.receive = ['Letters.Local', 'Letters.Abroad']",
        "parties.Clerk = { was = 'Reader', receive = [{ topic = 'Letters.Local', when = 'Heavy' }] }",
    );
    office.cli.import(&changed).await;
    until(&reader, "the new name", |status| status.party == "Clerk").await;
    for grams in [5, 500] {
        writer.send_json("Letters.Local", &json!({ "grams": grams })).await.unwrap();
    }
    assert_eq!(desk.bodies(1).await, [r#"{"grams":500}"#]);
}

#[tokio::test]
async fn a_refusal_says_why_and_never_repeats_the_token() {
    let office = Office::open("").await;
    let url = office.url();
    let refusal = async |url: &str, instance, party| Party::connect(url, instance, party).await.unwrap_err();
    let wrong = refusal(&url.replace(&office.server.token, "not-the-token"), INSTANCE, "Reader").await;
    assert!(
        matches!(wrong, Error::Service { status: Some(401), .. }) && !format!("{wrong:?}").contains("not-the-token")
    );
    assert!(refusal(&url, "Harebell.Other", "Reader").await.to_string().contains("no group of Harebell.Other"));
    assert!(refusal(&format!("{url}/Night"), INSTANCE, "Reader").await.to_string().contains("\"Night\""));
    assert!(matches!(refusal(&url, INSTANCE, "Raeder").await, Error::UnknownParty { .. }));
    office.tap.set_down(true);
    let away = refusal(&url, INSTANCE, "Reader").await;
    assert!(matches!(away, Error::Service { status: None, .. }) && !format!("{away:?}").contains(&office.server.token));
}

#[tokio::test]
async fn a_party_with_topics_of_both_kinds_names_the_broker_and_the_service() {
    let post = Post::deployed("kind = 'memory'").await;
    let both =
        design("kind = 'memory'").replace("['Letters.Local', 'Letters.A", "['Parcels', 'Letters.Local', 'Letters.A");
    post.deploy(&both).await;
    let server = Server::start(&post.cli);
    let service = server.origin.replace("http", "ws");
    let options = || Options::default().token(&server.token);
    let party = async |name| options().service(&service).connect(&post.url(), INSTANCE, name).await.unwrap();
    let (writer, reader) = (party("Writer").await, party("Reader").await);

    writer.send("Letters.Local", "by the service").await.unwrap();
    let waits =
        |queues: &serde_json::Value| items(&queues["queues"]).iter().any(|it| it["name"] == QUEUE && it["ready"] == 1);
    let queues = server.until("queues.list", json!({}), waits).await;
    assert_eq!((&named(&queues["queues"], QUEUE)["queue_type"], post.tap.count(Tap::PUBLISH)), (&json!("memory"), 0));
    let replier = reader.clone();
    let echo = move |message: harebell_party::Incoming| {
        let replier = replier.clone();
        async move { Ok(replier.reply(&message, message.topic()).await?) }
    };
    reader.receive(echo).await.unwrap();
    for topic in ["Letters.Local", "Parcels"] {
        assert_eq!(writer.request(topic, "", Duration::from_secs(60)).await.unwrap().text(), Ok(topic));
    }

    let without_broker = options().connect(&service, INSTANCE, "Writer").await.unwrap();
    let error = without_broker.send("Parcels", "").await.unwrap_err();
    assert!(error.to_string().contains("carries only memory topics"), "{error}");
    reader.drain().await.unwrap();
}
