//! Each framework's shape of a failed message, from its error queue back to the queue where it failed.

use lapin::BasicProperties;
use lapin::types::AMQPValue;
use serde_json::{Value, json};

use super::*;

/// Collects one message, checks what is read of it, resubmits it, and checks that only `kept` is left of its headers.
async fn round_trip(
    source: &str,
    body: &[u8],
    sent: BasicProperties,
    read: Value,
    kept: BasicProperties,
) -> (Value, lapin::message::Delivery) {
    let estate = Estate::new().await;
    estate.amqp.declare(source, &[]).await;
    estate.amqp.publish("", source, body, sent).await;
    estate.collect(source).await;
    let shown = estate.cli.json(&["failed", "show", "1"]).await;
    for (field, expected) in read.as_object().unwrap() {
        assert_eq!(&shown[field], expected, "{field}");
    }
    estate.cli.ok(&["failed", "resubmit", "--all"]).await;
    let again = estate.amqp.take(WORK).await;
    assert_eq!(unlinked(&again.properties), kept);
    (shown, again)
}

#[tokio::test]
async fn masstransit() {
    let own = [("MT-Fault-Address", "queue:faults"), ("tenant", "north")];
    let marks = [
        ("MT-Reason", "fault"),
        ("MT-Fault-ExceptionType", "System.TimeoutException"),
        ("MT-Fault-Message", "Order 17 timed out"),
        ("MT-Fault-StackTrace", "   at Shop.Billing.Consume()"),
        ("MT-Fault-InputAddress", "rabbitmq://broker:5672/shop/work?bind=true"),
        ("MT-Fault-ConsumerType", "Shop.Billing"),
        ("MT-Fault-MessageType", "Shop.OrderPlaced"),
        ("MT-Fault-Timestamp", "2024-03-01T10:00:00.1234567Z"),
        ("MT-Fault-RetryCount", "4"),
        ("MT-Host-MachineName", "web-1"),
    ];
    let read = json!({
        "framework": "MassTransit", "origin_queue": WORK, "origin_note": null, "party": "Shop.Billing", "host": "web-1",
        "exception_type": "System.TimeoutException", "error": "Order 17 timed out", "attempts": 5,
        "cause": "TimeoutException: Order # timed out", "stack_trace": "   at Shop.Billing.Consume()",
        "failed_at": 1_709_287_200_123_i64, "message_type": "Shop.OrderPlaced", "knows_exchange": false,
    });
    round_trip("work_error", b"{}", headers(&[&own[..], &marks].concat()), read, headers(&own)).await;
}

#[tokio::test]
async fn masstransit_skipped() {
    let read =
        json!({ "reason": "skipped", "origin_queue": WORK, "origin_note": "Inferred from the name of work_skipped" });
    round_trip("work_skipped", b"{}", headers(&[("MT-Reason", "dead-letter")]), read, headers(&[])).await;
}

#[tokio::test]
async fn nservicebus_with_a_stack_trace_of_100_kb() {
    let trace = "   at Shop.Billing.Handle(OrderPlaced message)\r\n".repeat(2_100) + "   at Bedrock()";
    let own = [("NServiceBus.EnclosedMessageTypes", "Shop.OrderPlaced, Shop, Version=1.0.0.0;Shop.IEvent, Shop")];
    let marks = [
        ("NServiceBus.FailedQ", WORK),
        ("NServiceBus.ExceptionInfo.ExceptionType", "System.Exception"),
        ("NServiceBus.ExceptionInfo.Message", "BOOM"),
        ("NServiceBus.ExceptionInfo.StackTrace", &trace),
        ("NServiceBus.TimeOfFailure", "2024-03-01 10:00:00:123456 Z"),
        ("NServiceBus.Retries", "3"),
        ("NServiceBus.Retries.Timestamp", "2024-03-01 09:59:00:000000 Z"),
    ];
    let read = json!({
        "framework": "NServiceBus", "origin_queue": WORK, "exception_type": "System.Exception", "error": "BOOM",
        "attempts": 4, "failed_at": 1_709_287_200_123_i64, "message_type": "Shop.OrderPlaced", "stack_trace": trace,
    });
    assert!(trace.len() > 100_000);
    round_trip("error", b"{}", headers(&[&own[..], &marks].concat()), read, headers(&own)).await;
}

#[tokio::test]
async fn spring_amqp() {
    let trace = "org.springframework.amqp.rabbit.support.ListenerExecutionFailedException: Listener method threw exception\n\
                 \tat org.springframework.Adapter.invoke(Adapter.java:287)\n\
                 Caused by: java.lang.IllegalStateException: No stock for 42\n\tat shop.Stock.take(Stock.java:9)";
    let marks = [
        ("__TypeId__", "shop.Order"),
        ("x-exception-message", "No stock for 42"),
        ("x-exception-stacktrace", trace),
        ("x-original-exchange", "orders"),
        ("x-original-routingKey", "order.placed"),
    ];
    let read = json!({
        "framework": "Spring AMQP", "origin_queue": WORK, "exception_type": "java.lang.IllegalStateException",
        "error": "No stock for 42", "exchange": "orders", "message_type": "shop.Order",
    });
    let (shown, again) = round_trip("errors", b"{}", headers(&marks), read, headers(&marks[..1])).await;
    assert!(text(&shown["origin_note"]).starts_with("Inferred: it is the only queue"));
    assert_eq!(again.routing_key.as_str(), "order.placed");
}

#[tokio::test]
async fn an_origin_that_could_be_one_of_two_is_asked_for() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    amqp.declare("audit", &[]).await;
    estate.bind("orders", "#", "audit").await;
    let marks =
        [("x-exception-message", "No"), ("x-original-exchange", "orders"), ("x-original-routingKey", "order.placed")];
    amqp.publish("", DEAD, b"{}", headers(&marks)).await;
    estate.collect(DEAD).await;

    let failed = &estate.list(&[]).await[0];
    assert_eq!((&failed["origin_queue"], &failed["origin_candidates"]), (&Value::Null, &json!(["audit", WORK])));
    assert!(cli.run(&["failed", "resubmit", "--all"]).await.exits(4).stdout.contains("Choose a queue"));
    assert_eq!((amqp.ready(WORK).await, amqp.ready("audit").await), (0, 0));
    cli.ok(&["failed", "resubmit", "--all", "--to-queue", WORK]).await;
    assert_eq!((amqp.ready(WORK).await, amqp.ready("audit").await), (1, 0));
}

#[tokio::test]
async fn rebus() {
    let details = "System.AggregateException: 5 unhandled exceptions (Sold out) ---> Shop.StockException: Sold out\r\n   at Shop.Handle()";
    let own = [("rbs2-msg-id", "7"), ("rbs2-msg-type", "Shop.OrderPlaced, Shop")];
    let marks = [("rbs2-error-details", details), ("rbs2-source-queue", WORK), ("rbs2-delivery-count", "6")];
    let read = json!({
        "framework": "Rebus", "origin_queue": WORK, "exception_type": "Shop.StockException", "error": "Sold out",
        "attempts": 5, "message_type": "Shop.OrderPlaced", "stack_trace": details,
    });
    let (_, again) = round_trip("error", b"{}", headers(&[&own[..], &marks].concat()), read, headers(&own)).await;
    assert_eq!(again.routing_key.as_str(), WORK);
}

#[tokio::test]
async fn easynetq_is_unwrapped() {
    let inner = r#"{"id":12345678901234567890}"#;
    let envelope = json!({
        "RoutingKey": "order.placed", "Exchange": "orders", "Queue": WORK, "Message": inner, "DateTime": "2024-03-01T10:00:00",
        "Exception": "System.AggregateException: One or more errors occurred. ---> System.FormatException: Bad id\r\n   at Parse()",
        "BasicProperties": {
            "ContentType": "application/json", "Headers": { "tenant": "north", "hops": 2 }, "DeliveryMode": 2, "Priority": 0,
            "CorrelationId": "c-1", "MessageId": null, "Timestamp": 0, "Type": "Shop.OrderPlaced, Shop",
        },
    });
    let wrapper = BasicProperties::default().with_type("EasyNetQ.SystemMessages.Error, EasyNetQ".into());
    let read = json!({
        "framework": "EasyNetQ", "origin_queue": WORK, "exception_type": "System.FormatException", "error": "Bad id",
        "failed_at": 1_709_287_200_000_i64, "preview": inner, "envelope": { "encoding": "text", "data": envelope.to_string() },
    });
    let kept = (BasicProperties::default().with_content_type("application/json".into()).with_delivery_mode(2))
        .with_correlation_id("c-1".into())
        .with_type("Shop.OrderPlaced, Shop".into())
        .with_headers(table([("tenant", string("north")), ("hops", AMQPValue::LongLongInt(2))]));
    let (_, again) =
        round_trip("EasyNetQ_Default_Error_Queue", envelope.to_string().as_bytes(), wrapper, read, kept).await;
    assert_eq!((again.routing_key.as_str(), &again.data[..]), ("order.placed", inner.as_bytes()));
}

#[tokio::test]
async fn headers_of_the_wrong_shape_do_not_stop_the_collecting() {
    let estate = Estate::new().await;
    let names = [
        "x-death",
        "MT-Reason",
        "MT-Fault-InputAddress",
        "MT-Fault-Timestamp",
        "MT-Fault-RetryCount",
        "NServiceBus.FailedQ",
        "NServiceBus.TimeOfFailure",
        "rbs2-error-details",
        "x-exception-stacktrace",
        "x-original-exchange",
        "x-original-routingKey",
        "harebell-reason",
        "harebell-failed-at",
        "harebell-resubmit-of",
    ];
    let values = [
        AMQPValue::Void,
        AMQPValue::LongLongInt(i64::MAX),
        AMQPValue::LongString(vec![0xff, 0, b'/', b'%'].into()),
        string(&"é:/".repeat(300)),
        AMQPValue::FieldArray(vec![AMQPValue::FieldTable(table([("queue", AMQPValue::Boolean(true))]))].into()),
    ];
    let each = values
        .iter()
        .flat_map(|value| (0..names.len()).map(|from| table(names[from..].iter().map(|name| (*name, value.clone())))));
    estate.amqp.fill(DEAD, each.map(|table| (b"odd".to_vec(), BasicProperties::default().with_headers(table)))).await;
    let count = names.len() * values.len();
    assert_eq!(estate.collect(DEAD).await["collected"], count);
    assert_eq!(
        estate.cli.json(&["failed", "chart"]).await["counts"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_u64)
            .sum::<u64>(),
        count as u64
    );
    assert_eq!(estate.cli.json(&["failed", "resubmit", "--all", "--to-queue", WORK]).await["resubmitted"], count);
}

#[tokio::test]
async fn an_old_mark_of_a_framework_does_not_outrank_a_new_rejection() {
    let estate = Estate::new().await;
    let stale =
        headers(&[("NServiceBus.FailedQ", "billing"), ("NServiceBus.TimeOfFailure", "2024-03-01 10:00:00:000000 Z")]);
    estate.amqp.publish("orders", "order.placed", b"{}", stale).await;
    estate.amqp.reject(WORK).await;
    estate.amqp.wait_for_ready(DEAD, 1).await;
    estate.collect(DEAD).await;
    let failed = &estate.list(&[]).await[0];
    assert_eq!([&failed["origin_queue"], &failed["reason"]], [WORK, "rejected"]);
}

#[tokio::test]
async fn a_spring_message_that_fails_again_still_has_its_origin() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    let mut exchange = "orders".to_owned();
    let mut link = None;
    for _ in 0..2 {
        let mut marks = vec![
            ("x-exception-message", "No"),
            ("x-original-exchange", &exchange),
            ("x-original-routingKey", "order.placed"),
        ];
        marks.extend(link.as_deref().map(|link| ("harebell-resubmit-of", link)));
        amqp.publish("", DEAD, b"{}", headers(&marks)).await;
        estate.collect(DEAD).await;
        cli.ok(&["failed", "resubmit", "--all"]).await;
        let again = amqp.take(WORK).await;
        let header =
            again.properties.headers().as_ref().unwrap().inner()["harebell-resubmit-of"].as_long_string().cloned();
        (exchange, link) = (again.exchange.to_string(), header.map(|it| it.to_string()));
    }
    assert_eq!(cli.json(&["failed", "show", "2"]).await["previous"], 1);
}

#[tokio::test]
async fn what_an_alternate_exchange_caught_goes_to_its_exchange_again() {
    let estate = Estate::new().await;
    let Estate { vhost, cli, amqp } = &estate;
    vhost
        .management
        .put("exchanges/{vhost}/front", json!({ "type": "topic", "arguments": { "alternate-exchange": "dead" } }))
        .await;
    amqp.publish("front", "order.placed", b"early", BasicProperties::default()).await;
    estate.collect(DEAD).await;
    assert_eq!(estate.list(&[]).await[0]["reason"], "unroutable");
    vhost.management.post("bindings/{vhost}/e/front/q/work", json!({ "routing_key": "#" })).await;
    cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(amqp.take(WORK).await.data, b"early");
}
