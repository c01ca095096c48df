//! What comes back is what failed, to the byte and to the type.

use std::io::{Read, Write};

use flate2::{read::GzDecoder, write::GzEncoder};
use lapin::types::DecimalValue;
use serde_json::json;

use super::*;

fn typed() -> BasicProperties {
    let inner = table([("deep", AMQPValue::FieldArray(vec![AMQPValue::ShortShortInt(-1), AMQPValue::Void].into()))]);
    let all = table([
        ("boolean", AMQPValue::Boolean(false)),
        ("int8", AMQPValue::ShortShortInt(i8::MIN)),
        ("uint8", AMQPValue::ShortShortUInt(u8::MAX)),
        ("int16", AMQPValue::ShortInt(i16::MIN)),
        ("uint16", AMQPValue::ShortUInt(u16::MAX)),
        ("int32", AMQPValue::LongInt(i32::MIN)),
        ("uint32", AMQPValue::LongUInt(u32::MAX)),
        ("int64", AMQPValue::LongLongInt(i64::MAX)),
        ("float", AMQPValue::Float(0.1)),
        ("double", AMQPValue::Double(-1e-300)),
        ("decimal", AMQPValue::DecimalValue(DecimalValue { scale: 3, value: 1_500 })),
        ("string", AMQPValue::LongString(vec![0xff, 0, 1].into())),
        ("bytes", AMQPValue::ByteArray(vec![0, 255].into())),
        ("timestamp", AMQPValue::Timestamp(1_700_000_000)),
        ("void", AMQPValue::Void),
        ("table", AMQPValue::FieldTable(table([("inner", AMQPValue::FieldTable(inner))]))),
    ]);
    BasicProperties::default().with_headers(all).with_priority(9).with_timestamp(5).with_message_id("007".into())
}

impl Estate {
    async fn fail(&self, body: &[u8], properties: BasicProperties) -> lapin::message::Delivery {
        let before = self.amqp.ready(DEAD).await;
        self.amqp.publish("orders", "order.placed", body, properties).await;
        let rejected = self.amqp.reject(WORK).await;
        self.amqp.wait_for_ready(DEAD, before + 1).await;
        rejected
    }
}

#[tokio::test]
async fn every_byte_and_every_type_comes_back_also_through_an_export() {
    let estate = Estate::new().await;
    let bodies = [
        (0..=255).collect(),
        Vec::new(),
        b"=1+1\r\n\"quoted\";".to_vec(),
        (0..15_u32 << 20).map(|at| (at % 251) as u8).collect(),
    ];
    let mut sent = Vec::new();
    for body in &bodies {
        sent.push(estate.fail(body, typed()).await.properties);
    }
    assert_eq!(estate.collect(DEAD).await["collected"], 4);

    let mut machines = vec![estate.cli.clone()];
    for format in ["jsonl", "csv"] {
        let (other, file) = (machine(&estate.vhost).await, format!("export.{format}"));
        let chosen: &[&str] = if format == "csv" { &["1", "2", "3"] } else { &["--all"] };
        other.write(&file, estate.cli.ok(&[&["failed", "export", "--format", format], chosen].concat()).await);
        other.ok(&["failed", "import", &file]).await;
        machines.push(other);
    }
    for (cli, count) in machines.iter().zip([4, 4, 3]) {
        assert_eq!(cli.json(&["failed", "resubmit", "--all"]).await["resubmitted"], count);
        for (body, properties) in bodies.iter().zip(&sent).take(count) {
            let again = estate.amqp.take(WORK).await;
            assert!(again.data == *body, "a body of {} bytes", body.len());
            assert_eq!((again.routing_key.as_str(), &unlinked(&again.properties)), ("order.placed", properties));
        }
    }
}

#[tokio::test]
async fn another_users_id_and_copies_do_not_go_along() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    amqp.declare("copies", &[]).await;
    estate.bind("orders", "copy", "copies").await;
    let copy = table([("CC", AMQPValue::FieldArray(vec![string("copy"), string("copies")].into()))]);
    estate.fail(b"mine", BasicProperties::default().with_user_id("guest".into()).with_headers(copy.clone())).await;
    // As a framework republishes it: no version of RabbitMQ has taken the CC off this one.
    amqp.publish("dead", "order.placed", b"mine", BasicProperties::default().with_headers(copy)).await;
    estate.collect(DEAD).await;

    cli.ok(&["failed", "resubmit", "1", "--to-topic"]).await;
    cli.ok(&["failed", "resubmit", "2", "--to-queue", WORK]).await;
    assert_eq!(unlinked(&amqp.take(WORK).await.properties), headers(&[("harebell-user-id", "guest")]));
    assert_eq!(unlinked(&amqp.take(WORK).await.properties), headers(&[]));
    assert_eq!(amqp.ready("copies").await, 1, "only the copy of the first publish");
}

#[tokio::test]
async fn a_message_that_fails_again_and_again_keeps_its_key_and_its_history() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    estate.fail(b"stubborn", BasicProperties::default()).await;
    for _ in 0..2 {
        estate.collect(DEAD).await;
        cli.ok(&["failed", "resubmit", "--all"]).await;
        // The dead-letter exchange routes by the message's own key, so a changed key would lose it here.
        amqp.reject(WORK).await;
        amqp.wait_for_ready(DEAD, 1).await;
    }
    estate.collect(DEAD).await;

    let last = cli.json(&["failed", "show", "3"]).await;
    assert_eq!([&last["exchange"], &last["routing_key"], &last["origin_queue"]], ["orders", "order.placed", WORK]);
    let chain: Vec<_> = items(&cli.json(&["failed", "show", "2"]).await["chain"])
        .iter()
        .map(|it| json!([it["id"], it["status"]]))
        .collect();
    assert_eq!(json!(chain), json!([[1, "resolved"], [2, "resolved"], [3, "unresolved"]]));
    let job = cli.json(&["failed", "job", "2"]).await;
    assert_eq!((&job["failed_again"], &job["results"][0]["failed_again"]), (&json!(1), &json!(3)));

    cli.ok(&["failed", "retention", "--resolved", "0"]).await;
    assert_eq!(cli.json(&["failed", "tidy"]).await["resolved"], 0, "an open message keeps its history");
}

#[tokio::test]
async fn only_the_edited_version_is_sent_and_what_is_untouched_keeps_its_type() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    let mut packer = GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(br#"{"id":12345678901234567890123,"currency":"EURO"}"#).unwrap();
    let original = estate.fail(&packer.finish().unwrap(), typed()).await;
    estate.collect(DEAD).await;
    assert_eq!(estate.list(&["--json-path", "$.currency == 'EURO'", "--search", "euro"]).await.len(), 1);

    let mended = cli.ok(&["failed", "show", "1", "--body", "--opened"]).await.replace("EURO", "EUR");
    cli.ok(&["failed", "edit", "1", "--body", &mended, "--compress", "--header", "int16=7", "--remove-header", "void"])
        .await;
    cli.ok(&[
        "failed",
        "edit",
        "1",
        "--typed-header",
        "uint32:new=1",
        "--property",
        "type=Order",
        "--property",
        "priority=1",
    ])
    .await;
    assert!(cli.error(&["failed", "edit", "1", "--header", "int8=300"]).await["message"].to_string().contains("int8"));
    let diff = cli.ok(&["failed", "diff", "1"]).await;
    assert!(diff.contains("+header int16 (int16): 7") && diff.contains(&format!("+{mended}")), "{diff}");

    cli.ok(&["failed", "resubmit", "1"]).await;
    let (again, mut opened) = (amqp.take(WORK).await, String::new());
    GzDecoder::new(&again.data[..]).read_to_string(&mut opened).unwrap();
    assert_eq!(opened, r#"{"id":12345678901234567890123,"currency":"EUR"}"#);
    let mut expected = original.properties.headers().clone().unwrap().inner().clone();
    expected.remove("void");
    expected.extend([("int16".into(), AMQPValue::ShortInt(7)), ("new".into(), AMQPValue::LongUInt(1))]);
    assert_eq!(
        unlinked(&again.properties),
        original.properties.clone().with_headers(expected.into()).with_type("Order".into()).with_priority(1)
    );
    assert_eq!(amqp.ready(WORK).await, 0);
    assert!(text(&cli.json(&["failed", "show", "1"]).await["opened"]["body"]["data"]).contains("EURO"));
}

#[tokio::test]
async fn a_nul_in_a_key_or_an_id_comes_back() {
    let estate = Estate::new().await;
    harebell_tests::publish_binary(&estate.vhost, "dead", b"order.a\0b", b"\x01\0\x02", b"odd").await;
    estate.amqp.wait_for_ready(DEAD, 1).await;
    estate.amqp.publish("", DEAD, b"odder", headers(&[("MT-Fault-InputAddress", "queue:work%00x")])).await;
    assert_eq!(estate.collect(DEAD).await["collected"], 2);
    estate.cli.ok(&["failed", "resubmit", "--all", "--to-queue", WORK]).await;
    assert_eq!(estate.amqp.take(WORK).await.routing_key.as_str(), "order.a\0b");
}
