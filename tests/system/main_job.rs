//! Design, deploy, watch and mend in one go, on a vhost that other people use too.

use harebell_tests::eventually;
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};

use crate::depot::*;

/// Not UTF-8, so that any detour through text would show.
const BODY: &[u8] = b"\x00\xff\xfe parcel \xc3\x28 17";

#[tokio::test]
async fn from_a_file_to_a_resubmitted_message_beside_foreign_objects() {
    let depot = Depot::imported("").await;
    let Depot { vhost, cli, amqp } = &depot;
    let foreign = settle_neighbours(&depot).await;

    cli.run(&["plan", "--check"]).await.exits(3);
    assert_eq!(vhost.management.definitions().await, foreign, "planning changes nothing");
    assert_eq!(cli.json(&["deploy", "--yes"]).await["outcome"], "done");
    assert_eq!(cli.json(&["plan", "--check"]).await["steps"], json!([]));
    assert_is_the_depot(&without(&vhost.management.definitions().await, &foreign));

    amqp.publish(PARCELS, "Parcels.EU.Arrived", BODY, properties()).await;
    let tracker = eventually("the tracker's figures", async || {
        let queues = cli.json(&["queues"]).await["queues"].take();
        let (ours, theirs) = (named(&queues, TRACKER), named(&queues, "legacy.jobs"));
        assert_eq!(theirs["owner"], Value::Null);
        (ours["ready"] == 1 && ours["consumers"].is_number() && theirs["ready"] == 1).then(|| ours.clone())
    })
    .await;
    assert_eq!((&tracker["unacked"], &tracker["consumers"]), (&json!(0), &json!(0)));
    assert_eq!(tracker["owner"], json!({ "topic": "Parcels", "party": "Tracker", "role": "party" }));

    amqp.take(TRACKER).await;
    let rejected = amqp.reject(SORTER).await;
    let [failed] = &depot.collect(SORTER_DEAD, 1).await[..] else { panic!("one failed message") };
    assert_eq!(failed["origin_queue"], SORTER);
    assert_eq!(failed["reason"], "rejected");
    assert_eq!(failed["routing_key"], "Parcels.EU.Arrived");
    assert_eq!(cli.json(&["failed", "show", &id(failed)]).await["body"]["encoding"], "base64");

    assert_eq!(cli.json(&["failed", "resubmit", &id(failed)]).await["resubmitted"], 1);
    let again = amqp.take(SORTER).await;
    assert_eq!(again.routing_key.as_str(), "Parcels.EU.Arrived");
    assert_eq!(again.data, BODY);
    assert_eq!(unlinked(&again.properties), rejected.properties);
    assert_eq!((amqp.ready(SORTER).await, amqp.ready(TRACKER).await), (0, 0), "one copy, to one queue");
    assert_eq!(cli.json(&["failed", "list"]).await["total"], 0);
    assert_eq!(cli.json(&["failed", "list", "--resolved"]).await["total"], 1);

    assert_is_the_depot(&without(&vhost.management.definitions().await, &foreign));
    for queue in names(&foreign["queues"]) {
        let untouched = amqp.take(queue).await;
        assert_eq!((&untouched.data[..], untouched.redelivered), (queue.as_bytes(), false));
    }
}

/// Other people's objects, each queue with one message. Some have names that look like ours.
async fn settle_neighbours(depot: &Depot) -> Value {
    let management = &depot.vhost.management;
    let other_owner = json!({ "x-harebell-owner": "Annex/Depot" });
    management.put("exchanges/{vhost}/legacy", json!({ "type": "fanout", "durable": true })).await;
    management.put("exchanges/{vhost}/Harebell.Depot.Returns", json!({ "type": "topic", "durable": true })).await;
    for (queue, arguments) in [
        ("legacy.jobs", json!({ "x-max-length": 50 })),
        ("Harebell.Depot.Parcels.Auditor", json!({})),
        ("Harebell.Depot.Parcels.Auditor_DeadLetters", json!({})),
        ("Harebell.Depot.Parcels.Sorter2", other_owner),
    ] {
        management.put(&format!("queues/{{vhost}}/{queue}"), json!({ "durable": true, "arguments": arguments })).await;
        management.post(&format!("bindings/{{vhost}}/e/legacy/q/{queue}"), json!({ "routing_key": "all" })).await;
        depot.amqp.publish("", queue, queue.as_bytes(), BasicProperties::default()).await;
    }
    let policy = json!({ "pattern": "^legacy", "definition": { "max-length": 100 }, "apply-to": "queues" });
    management.put("policies/{vhost}/legacy", policy.clone()).await;
    management.put("policies/{vhost}/Harebell.Depot.Returns_ClassicPolicy", policy).await;
    management.definitions().await
}

/// What is on the broker besides the foreign objects, all of which must be there as they were.
fn without(all: &Value, foreign: &Value) -> Value {
    let mut ours = all.clone();
    for (kind, objects) in foreign.as_object().unwrap() {
        for object in items(objects) {
            assert!(items(&all[kind]).contains(object), "{object} is gone or changed");
        }
        ours[kind].as_array_mut().unwrap().retain(|object| !items(objects).contains(object));
    }
    ours
}

fn assert_is_the_depot(ours: &Value) {
    let dead_letters = "Harebell.Depot.Parcels_DeadLetterExchange";
    let tracker_dead = "Harebell.Depot.Parcels.Tracker_DeadLetters";
    assert_eq!(names(&ours["exchanges"]), [PARCELS, dead_letters]);
    assert_eq!(names(&ours["queues"]), [SORTER, SORTER_DEAD, TRACKER, tracker_dead, UNDELIVERED, MANIFEST]);
    for object in items(&ours["exchanges"]).iter().chain(items(&ours["queues"])) {
        assert_eq!(object["arguments"]["x-harebell-owner"], "Depot/Depot", "{object}");
        assert_eq!(object["durable"], true, "{object}");
    }
    assert_eq!(named(&ours["exchanges"], PARCELS)["arguments"]["alternate-exchange"], dead_letters);
    let sorter = &named(&ours["queues"], SORTER)["arguments"];
    assert_eq!(sorter["x-queue-type"], "classic");
    assert_eq!(sorter["x-dead-letter-exchange"], dead_letters);
    assert_eq!(sorter["x-dead-letter-routing-key"], "_DeadLetters.Sorter");

    let mut bindings: Vec<_> = items(&ours["bindings"])
        .iter()
        .map(|binding| [&binding["source"], &binding["routing_key"], &binding["destination"]].map(text))
        .collect();
    bindings.sort_unstable();
    let expected = [
        [PARCELS, "Parcels.#", TRACKER],
        [PARCELS, "Parcels.*.Arrived", SORTER],
        [PARCELS, "Parcels.Arrived", SORTER],
        [dead_letters, "_DeadLetters.Sorter", SORTER_DEAD],
        [dead_letters, "_DeadLetters.Tracker", tracker_dead],
        [dead_letters, "_Undelivered", UNDELIVERED],
    ];
    assert_eq!(bindings, expected);

    assert_eq!(names(&ours["policies"]), [CLASSIC_POLICY]);
    let policy = &ours["policies"][0];
    assert_eq!(policy["pattern"], r"^Harebell\.Depot\.Parcels\.(Sorter|Tracker)$");
    assert_eq!(policy["definition"]["message-ttl"], 86_400_000);
}

fn properties() -> BasicProperties {
    let mut route = FieldTable::default();
    route.insert("hub".into(), AMQPValue::LongString("Köln".into()));
    let mut headers = FieldTable::default();
    for (name, value) in [
        ("attempt", AMQPValue::ShortInt(-3)),
        ("fragile", AMQPValue::Boolean(true)),
        ("label", AMQPValue::ByteArray(vec![0, 159, 146, 150].into())),
        ("none", AMQPValue::Void),
        ("route", AMQPValue::FieldTable(route)),
        ("scanned", AMQPValue::Timestamp(1_700_000_000)),
        ("serial", AMQPValue::LongLongInt(i64::MAX)),
        ("stops", AMQPValue::FieldArray(vec![AMQPValue::LongInt(1), AMQPValue::LongString("two".into())].into())),
        ("weight", AMQPValue::Double(0.1)),
    ] {
        headers.insert(name.into(), value);
    }
    BasicProperties::default()
        .with_headers(headers)
        .with_message_id("parcel-17".into())
        .with_correlation_id("order-4".into())
        .with_content_type("application/octet-stream".into())
        .with_app_id("Dock".into())
        .with_delivery_mode(2)
        .with_priority(3)
        .with_timestamp(1_700_000_001)
}
