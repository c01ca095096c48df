//! Uses every feature that stores something, which gives the fixture of this release's format.

use std::fs::{self, File};
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use harebell_tests::{Amqp, Cli, Server, Signal, Webhook};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Map, json};
use sqlx::AssertSqlSafe;

use super::{connect, newest_fixture, tables, words};
use crate::depot::items;

const SHOP: &str = include_str!("../../../examples/shop.toml");
const EVERY_KEY: &str = include_str!("../../../crates/model/tests/model/every-key.toml");
const PASSWORD: &str = "only for this fixture";

/// They have rows only while work is under way.
const PASSING: [&str; 2] = ["resubmit_jobs", "unsettled_batches"];

/// Their answers do not depend on the day.
const QUESTIONS: [&str; 21] = [
    "solutions",
    "export",
    "history",
    "compare 1",
    "deployments",
    "deployments 1",
    "failed list",
    "failed list --resolved",
    "failed list --search größe",
    "failed groups",
    "failed show 1",
    "failed show 2",
    "failed show 3",
    "failed jobs",
    "failed job 1",
    "failed redirects",
    "failed searches",
    "failed audit",
    "channel deliveries",
    "user list",
    "user log",
];

#[tokio::test(flavor = "multi_thread")]
async fn using_every_feature_fills_every_table() {
    let webhook = Webhook::start().await;
    let cli = Cli::fresh().with_env("USER", "operator").with_env("OPS_WEBHOOK", &webhook.url);
    cli.import(SHOP).await;
    run(&cli, &["local start", "deploy --yes"]).await;
    fail_and_mend(&cli).await;
    watch_as_a_team(&cli).await;
    run(&cli, &["local stop", "duplicate Draft", "-s Draft delete --yes", "backup harebell.db"]).await;

    let mut database = connect(&cli.folder.join("harebell.db")).await;
    let mut empty = Vec::new();
    for table in tables(&mut database).await {
        let row = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM {table}"))).fetch_optional(&mut database).await;
        if row.unwrap().is_none() && !PASSING.contains(&&*table) {
            empty.push(table);
        }
    }
    assert_eq!(empty, [""; 0]);

    if std::env::var_os("HAREBELL_WRITE_FIXTURE").is_some() {
        save(&cli).await;
    }
}

async fn fail_and_mend(cli: &Cli) {
    let amqp = Amqp::connect(cli.ok(&["local", "url"]).await.trim()).await;
    let bodies = [r#"{"größe": 12345678901234567890.10}"#.as_bytes(), &[0, 159, 146, 150], b"<order/>", b"4", b"5"];
    for (number, body) in bodies.into_iter().enumerate() {
        let mut headers = FieldTable::default();
        headers.insert("tenant".into(), AMQPValue::ShortInt(5));
        let properties = BasicProperties::default().with_message_id(format!("order-{number}").into());
        amqp.publish("Harebell.DemoShop.Orders", "Orders.Created", body, properties.with_headers(headers)).await;
        amqp.reject("Harebell.DemoShop.Orders.Billing").await;
    }
    amqp.wait_for_ready("Harebell.DemoShop.Orders.Billing_DeadLetters", 5).await;
    amqp.declare("error", &[]).await;
    let lines = [
        "failed collect --until-empty",
        "failed index",
        "failed edit 2 --body mended --header channel=phone",
        "failed note 1 Waiting",
        "failed resubmit 3",
        "failed discard 4",
        "failed redirect old new",
        "failed save Billing --party Billing",
        "failed retention --resolved never --discarded never",
        "failed collecting on",
        "failed collecting on --queue error",
    ];
    run(cli, &lines).await;
}

async fn watch_as_a_team(cli: &Cli) {
    let lines = [
        "channel webhook Ops --url-env OPS_WEBHOOK",
        "alert add Backlog --source queue --metric ready --above 1 --notify Ops",
        "alert add Quiet --source queue --metric consumers --above 100",
        "monitoring on",
        "dashboard pin broker --metric ready",
        "alert snooze Quiet --for 1h",
    ];
    run(cli, &lines).await;
    cli.run_with_input(&words("user add admin --role administrator"), PASSWORD.as_bytes()).await.exits(0);
    let token = cli.json(&words("token create scripts --user admin")).await["token"].take();
    let mut server = Server::start(cli);
    let admin = server.with_token(token.as_str().unwrap());
    admin.ok("layout.set", json!({ "positions": { "topic:Orders": { "x": 40.5, "y": -8 } } })).await;
    let remote = cli.with_env("HAREBELL_SERVER", &admin.origin).with_env("HAREBELL_TOKEN", &admin.token);
    run(&remote, &["alert subscribe Backlog", "alert private add Mine --source queue --metric ready --above 3"]).await;
    admin.until("delivery.list", json!({}), |it| items(&it["deliveries"]).iter().any(|it| it["state"] == "sent")).await;
    admin.until("health.events", json!({}), |it| it["events"][0].is_object()).await;
    run(&remote, &["alert acknowledge --all"]).await;
    assert!(server.process.stop(Signal::TERM).success());
}

async fn save(cli: &Cli) {
    let mut answers = Map::new();
    for line in QUESTIONS {
        answers.insert(line.into(), cli.json(&words(line)).await);
    }
    let other = Cli::fresh();
    other.import(EVERY_KEY).await;

    let folder = newest_fixture();
    fs::create_dir(&folder).expect("a format with no fixture yet");
    fs::write(folder.join("solution.toml"), other.ok(&["export"]).await).unwrap();
    fs::write(folder.join("answers.json"), format!("{:#}\n", json!(answers))).unwrap();
    let mut packed = GzEncoder::new(File::create(folder.join("harebell.db.gz")).unwrap(), Compression::best());
    packed.write_all(&fs::read(cli.data_dir.join("harebell.db")).unwrap()).and_then(|()| packed.try_finish()).unwrap();
}

async fn run(cli: &Cli, lines: &[&str]) {
    for line in lines {
        cli.ok(&words(line)).await;
    }
}
