//! The demo's applications, as plain AMQP clients. Each failure has a cause that can be mended by editing the body.

use std::time::Duration;

use harebell_broker::transfer::{Courier, Inbox};
use harebell_broker::{Amqp, Login};
use harebell_model::message::{Message, Properties};
use harebell_model::names::Names;
use harebell_model::pattern;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::error::Result;

/// Runs until the connection is lost.
pub(super) async fn trade(login: &Login, names: &Names) -> Result<()> {
    let (sending, receiving) =
        (Amqp::connect(login, "demo senders").await?, Amqp::connect(login, "demo receivers").await?);
    let shop = Shop { sending: &sending, receiving: &receiving, names };
    let everyone = async {
        tokio::join!(
            shop.storefront(),
            shop.serve("Orders", "Billing", 40, billing),
            shop.serve("Orders", "Warehouse", 210, warehouse),
            shop.serve("Orders", "Fraud", 15, accept),
            shop.serve("Payments", "Ledger", 20, accept),
            shop.serve("Stock", "Storefront", 5, accept),
        )
    };
    let outage = async {
        while sending.is_connected() && receiving.is_connected() {
            sleep(Duration::from_secs(1)).await;
        }
    };
    tokio::select! { _ = everyone => {}, () = outage => {} }
    Ok(())
}

struct Shop<'a> {
    sending: &'a Amqp,
    receiving: &'a Amqp,
    names: &'a Names,
}

/// What a party sends on because of a message, or None if it rejects the message.
type Handler = fn(&str, &Value) -> Option<Vec<(&'static str, Value)>>;

impl Shop<'_> {
    async fn storefront(&self) {
        let mut courier = Courier::to_exchange(self.sending, &self.names.exchange("Orders"));
        for count in 0_u64.. {
            let (topic, order) = order(count);
            let mut message = message("Storefront", topic, &order);
            let channel = ["web", "web", "app", "phone"][fastrand::usize(..4)];
            message.properties.headers.insert("channel".into(), channel.into());
            courier.send(&[message]).await;
            // Rushes and lulls, so that the warehouse falls behind and catches up.
            sleep(Duration::from_millis(if count % 160 < 100 {
                fastrand::u64(60..160)
            } else {
                fastrand::u64(350..650)
            }))
            .await;
        }
    }

    /// Waits for a queue that the user has redesigned away, as it may come back.
    async fn serve(&self, topic: &str, party: &str, millis_each: u64, handle: Handler) {
        loop {
            if let Err(error) = self.receive(topic, party, millis_each, handle).await {
                tracing::debug!(%error, party, "a demo party will try again");
            }
            sleep(Duration::from_secs(2)).await;
        }
    }

    async fn receive(&self, topic: &str, party: &str, millis_each: u64, handle: Handler) -> Result<()> {
        let mut inbox = Inbox::open(self.receiving, &self.names.queue(topic, party), 4).await?;
        let mut courier = None;
        loop {
            let received = inbox.next().await?;
            sleep(Duration::from_millis(millis_each)).await;
            let body = serde_json::from_slice(&received.message.body).unwrap_or_default();
            let Some(consequences) = handle(&received.message.routing_key, &body) else {
                received.reject().await?;
                continue;
            };
            for (topic, body) in consequences {
                let open = || Courier::to_exchange(self.sending, &self.names.exchange(pattern::root(topic)));
                courier.get_or_insert_with(open).send(&[message(party, topic, &body)]).await;
            }
            received.accept().await?;
        }
    }
}

/// The first few orders include one of each fault, so that there is something to mend at once.
fn order(count: u64) -> (&'static str, Value) {
    const PLACES: [(&str, &str, &str, &str); 4] = [
        ("Orders.Created", "Leeds", "LS1 4DY", "GBP"),
        ("Orders.Created", "Denver", "80202", "USD"),
        ("Orders.EU.Created", "Utrecht", "3511 LX", "EUR"),
        ("Orders.EU.Created", "Malmö", "211 34", "SEK"),
    ];
    const GOODS: [(&str, u64); 4] = [("TROWEL-01", 14), ("SEEDS-BLUE", 3), ("HOSE-25M", 38), ("GLASSHOUSE-S", 640)];
    let (topic, city, postcode, currency) = PLACES[fastrand::usize(..PLACES.len())];
    let ((sku, price), quantity) = (GOODS[fastrand::usize(..GOODS.len())], fastrand::u64(1..4));
    let order = json!({
        "order": format!("ORD-{}", fastrand::u32(10_000..100_000)),
        "total": price * quantity,
        "currency": if matches!(count, 1 | 4) || count % 97 == 9 { "EURO" } else { currency },
        "lines": [{ "sku": sku, "quantity": quantity }],
        "ship_to": { "city": city, "postcode": if count % 151 == 2 { "" } else { postcode } },
    });
    (if count % 13 == 12 { "Orders.Cancelled" } else { topic }, order)
}

fn billing(topic: &str, order: &Value) -> Option<Vec<(&'static str, Value)>> {
    let currency = order["currency"].as_str().filter(|currency| ["EUR", "GBP", "SEK", "USD"].contains(currency))?;
    let payment = json!({ "order": order["order"], "amount": order["total"], "currency": currency });
    Some(vec![(if topic == "Orders.Cancelled" { "Payments.Refunded" } else { "Payments.Captured" }, payment)])
}

fn warehouse(_: &str, order: &Value) -> Option<Vec<(&'static str, Value)>> {
    order["ship_to"]["postcode"].as_str().filter(|postcode| !postcode.is_empty())?;
    let sku = &order["lines"][0]["sku"];
    let mut news = vec![("Stock.Reserved", json!({ "order": order["order"], "sku": sku }))];
    if fastrand::u8(..60) == 0 {
        news.push(("Stock.Low", json!({ "sku": sku, "left": fastrand::u8(1..6) })));
    }
    Some(news)
}

fn accept(_: &str, _: &Value) -> Option<Vec<(&'static str, Value)>> {
    Some(Vec::new())
}

fn message(sender: &str, topic: &str, body: &Value) -> Message {
    let properties = Properties {
        content_type: Some("application/json".into()),
        delivery_mode: Some(2),
        message_id: Some(uuid::Uuid::new_v4().to_string()),
        correlation_id: body["order"].as_str().map(String::from),
        timestamp: u64::try_from(harebell_store::now() / 1_000).ok(),
        app_id: Some(sender.into()),
        ..Properties::default()
    };
    Message { routing_key: topic.into(), properties, body: format!("{body:#}").into_bytes(), ..Message::default() }
}
