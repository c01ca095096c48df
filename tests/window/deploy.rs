use std::time::Duration;

use harebell_tests::{Cli, Vhost, Window};
use lapin::BasicProperties;
use lapin::options::BasicConsumeOptions;
use lapin::types::FieldTable;

use crate::screen::{DIALOG, INSPECTOR, button, card, field, show, submit};

const ORDERS: &str = "Harebell.Shop.Orders";
const BILLING: &str = "Harebell.Shop.Orders.Billing";
const REPLACEMENT: &str = "//*[@class='step'][span[.='replace queue']]";

const SHOP: &str = r#"
format = 1
name = "Shop"
[topics.Orders]
subtopics = ["Created"]
[parties.Storefront]
send = ["Orders.#"]
[parties.Billing]
receive = ["Orders.#"]
"#;

#[tokio::test]
async fn a_queue_with_messages_is_switched_to_quorum() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    let cli = Cli::for_vhost(&vhost);
    cli.import(&format!("{SHOP}{}", vhost.group("Live"))).await;
    cli.ok(&["deploy", "--yes"]).await;
    let billing = vhost.amqp().await;
    let (options, arguments) = (BasicConsumeOptions::default(), FieldTable::default());
    let consumer = billing.channel.basic_consume(BILLING.into(), "billing-7".into(), options, arguments).await;
    let consumer = consumer.expect("a consumer");
    for number in 0..50 {
        let properties = BasicProperties::default().with_delivery_mode(2).with_message_id(format!("{number}").into());
        amqp.publish(ORDERS, "Orders.Created", format!("order {number}").as_bytes(), properties).await;
    }

    // Proving a quorum queue empty takes seconds, and the replacement does so for both holding queues.
    let window = Window::open(&cli).await.with_patience(Duration::from_secs(120));
    window.click(&card("Orders")).await;
    window.click(&format!("{}/option[.='quorum']", field(INSPECTOR, "Queue type"))).await;
    window.find(&button(INSPECTOR, "Reset Queue type")).await;
    show(&window, "Deploy").await;
    window.wait_for_text(REPLACEMENT, "Blocked").await;
    window.wait_for_text(&format!("{REPLACEMENT}//*[@class='consumer']"), "billing-7").await;

    billing.channel.close(200, "".into()).await.expect("a closed channel");
    drop(consumer);
    amqp.wait_for_ready(BILLING, 50).await;
    window.click(&button("", "Plan again")).await;
    window.wait_for_text(REPLACEMENT, "Disruptive").await;
    window.wait_for_text(REPLACEMENT, "50 messages").await;
    window.click(&button("", "Deploy to Live")).await;
    window.wait_for_text(DIALOG, "Carries 50 messages over to 1 new queue").await;
    assert_eq!(vhost.management.queue(BILLING).await.expect("Billing's queue")["type"], "classic");
    submit(&window).await;
    window.wait_for_text("main", "Deployed revision 2 to Live").await;
    window.wait_for_text(REPLACEMENT, "Applied").await;

    assert_eq!(vhost.management.queue(BILLING).await.expect("Billing's queue")["type"], "quorum");
    assert_eq!(amqp.ready(BILLING).await, 50);
    for number in 0..50 {
        let delivery = amqp.take(BILLING).await;
        assert_eq!(String::from_utf8_lossy(&delivery.data), format!("order {number}"));
        assert_eq!(delivery.routing_key.as_str(), "Orders.Created");
        assert_eq!(delivery.properties.message_id().as_ref().map(|id| id.to_string()), Some(number.to_string()));
    }
    for holding in ["Hold", "Backlog"] {
        assert_eq!(vhost.management.queue(&format!("{BILLING}_{holding}")).await, None);
    }
}
