use harebell_tests::window::keys::{BACKSPACE, CONTROL, END, LEFT};
use harebell_tests::{Cli, Vhost, Window};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::json;

use crate::screen::{DIALOG, TOASTS, button, enter_broker, field, row, show, submit};

const ORDER: &str = r#"{"id":12345678901234567890,"currency":"EURO"}"#;

#[tokio::test]
async fn another_frameworks_failure_is_collected_found_mended_and_resubmitted() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    for queue in ["billing", "error"] {
        vhost.management.put(&format!("queues/{{vhost}}/{queue}"), json!({ "durable": true })).await;
    }
    amqp.publish("", "error", ORDER.as_bytes(), failure("System.FormatException", "No such currency")).await;
    for order in 1..=2 {
        amqp.publish("", "error", b"{}", failure("System.TimeoutException", &format!("ORD-{order} timed out"))).await;
    }

    let window = Window::open(&Cli::fresh()).await;
    window.click(&button("", "Connect to a broker")).await;
    window.type_text(&field(DIALOG, "Solution name"), "Estate").await;
    enter_broker(&window, &vhost).await;
    window.type_text(&field(DIALOG, "Password"), &vhost.password).await;
    submit(&window).await;

    show(&window, "Failed").await;
    window.click(&button("//*[@aria-label='Suggested']//li[@aria-label='error']", "Collect")).await;
    submit(&window).await;
    window.wait_for_text("[aria-label='Groups']", "2 groups").await;
    window.click("//*[@aria-label='Groups']//button[contains(., 'No such currency')]").await;
    window.wait_until_gone(&row("timed out")).await;
    window.click(&row("No such currency")).await;
    window.wait_for_text(".error-chain", "System.FormatException").await;

    window.click(&button("", "Edit")).await;
    window.click(&field(DIALOG, "Body to send")).await;
    for chord in [&[CONTROL, END][..], &[LEFT], &[LEFT], &[BACKSPACE]] {
        window.press(chord).await;
    }
    window.click(&button(DIALOG, "Save and resubmit…")).await;
    window.wait_for_text("[aria-label='Destinations']", "billing").await;
    window.wait_for_text(".dialog del", r#""currency": "EURO""#).await;
    window.wait_for_text(".dialog ins", r#""currency": "EUR""#).await;
    submit(&window).await;
    window.wait_for_text(TOASTS, "Resubmitted 1 message").await;

    let delivery = amqp.take("billing").await;
    assert_eq!(String::from_utf8_lossy(&delivery.data), ORDER.replace("EURO", "EUR"));
    let headers = delivery.properties.headers().as_ref().expect("headers").inner();
    assert_eq!(headers.get("tenant"), Some(&AMQPValue::ShortInt(5)));
    assert!(!headers.contains_key("NServiceBus.FailedQ"));
    assert_eq!((amqp.ready("billing").await, amqp.ready("error").await), (0, 0));
}

fn failure(exception: &str, message: &str) -> BasicProperties {
    let mut headers = FieldTable::default();
    for (name, value) in [
        ("NServiceBus.FailedQ", "billing"),
        ("NServiceBus.ExceptionInfo.ExceptionType", exception),
        ("NServiceBus.ExceptionInfo.Message", message),
    ] {
        headers.insert(name.into(), AMQPValue::LongString(value.into()));
    }
    headers.insert("tenant".into(), AMQPValue::ShortInt(5));
    BasicProperties::default().with_headers(headers)
}
