//! What a party is told when it cannot connect, or the broker turns a message away.

use harebell_party::{Error, Party};
use harebell_tests::{ClosedPort, Vhost};
use serde_json::json;

use super::world::*;

#[tokio::test]
async fn each_reason_not_to_connect_has_its_own_error() {
    let (post, closed, bare) = (Post::deployed("").await, ClosedPort::reserve(), Vhost::create().await);
    let failure = async |url: &str, instance, party| Party::connect(url, instance, party).await.unwrap_err();
    let unknown = failure(&post.url(), "Post", "Reeder").await;
    assert!(
        matches!(unknown, Error::UnknownParty { .. }) && unknown.to_string().ends_with("the nearest is Reader"),
        "{unknown}"
    );
    assert!(matches!(failure(&post.url(), "Harebell.Other", "Reader").await, Error::NotDeployed { .. }));

    let stream = json!({ "durable": true, "arguments": { "x-queue-type": "stream" } });
    bare.management.put("queues/{vhost}/Harebell.Post._Manifest", stream).await;
    assert!(failure(&bare.url(&[bare.ports.amqp]), INSTANCE, "Reader").await.to_string().ends_with("is empty"));
    let away = failure(&bare.url(&[closed.port()]), INSTANCE, "Reader").await;
    assert!(matches!(&away, Error::Broker(fault) if fault.is_outage()), "{away}");
    assert!(away.to_string().starts_with("Cannot reach"), "{away}");
    let refused = failure(&post.url().replacen('@', "wrong@", 1), INSTANCE, "Reader").await;
    assert!(
        refused.to_string().contains("refused the login") && !format!("{refused:?}").contains("wrong"),
        "{refused}"
    );
    assert!(matches!(refused, Error::Broker(fault) if !fault.is_outage()));
    Party::connect(&post.vhost.url(&[closed.port(), post.tap.port]), INSTANCE, "Reader").await.unwrap();
}

#[tokio::test]
async fn a_missing_exchange_or_queue_is_an_error_until_a_deployment_mends_it() {
    let post = Post::deployed("").await;
    let (writer, reader) = (post.party("Writer").await, post.party("Reader").await);
    post.vhost.management.delete(&format!("exchanges/{{vhost}}/{LETTERS}")).await;
    post.vhost.management.delete(&format!("queues/{{vhost}}/{QUEUE}")).await;
    let error = writer.send("Letters.Local", "early").await.unwrap_err();
    assert!(matches!(error, Error::NotSent { .. }) && error.to_string().contains("no exchange"), "{error}");
    assert!(reader.receive(async |_| Ok(())).await.unwrap_err().to_string().contains("no queue"));

    post.cli.ok(&["deploy", "--yes"]).await;
    writer.send("Letters.Local", "later").await.unwrap();
    assert_eq!(Desk::of(&reader).await.bodies(1).await, ["later"]);
}

#[test]
fn a_party_compiles_no_database_management_api_or_window() {
    let tree = ["tree", "--offline", "--package", "harebell-party", "--edges", "normal", "--prefix", "none"];
    let output = std::process::Command::new(env!("CARGO")).args(tree).output().unwrap();
    let crates: Vec<_> =
        str::from_utf8(&output.stdout).unwrap().lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"lapin"), "{output:?}");
    assert!(["sqlx", "reqwest", "tauri", "harebell-store"].iter().all(|heavy| !crates.contains(heavy)), "{crates:?}");
}
