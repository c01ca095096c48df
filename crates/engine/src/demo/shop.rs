//! The demo's applications. Each failure has a cause that can be mended by editing the body.

use std::time::Duration;

use futures::future::join_all;
use harebell_party::{Failure, Incoming, Outgoing, Party};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::error::Result;
use crate::scope::Target;
use crate::{Engine, parties};

/// What a party sends on because of a message.
type Consequences = std::result::Result<Vec<(&'static str, Value)>, Failure>;
type Handler = fn(&str, &Value) -> Consequences;

/// With the milliseconds that each takes over a message.
const RECEIVERS: [(&str, u64, Handler); 5] = [
    ("Storefront", 5, accept),
    ("Billing", 40, billing),
    ("Warehouse", 210, warehouse),
    ("Fraud", 15, accept),
    ("Ledger", 20, accept),
];

pub(super) async fn trade(engine: &Engine, target: &Target, stop: &CancellationToken) -> Result<()> {
    let mut open = Vec::new();
    let trading = async {
        let storefront = parties::join(engine, target, "Storefront").await?;
        open.push(storefront.clone());
        for (name, millis_each, handler) in RECEIVERS {
            // The user may have designed it away.
            let joining = async {
                if name == "Storefront" { Ok(storefront.clone()) } else { parties::join(engine, target, name).await }
            };
            let Ok(party) = joining.await else { continue };
            open.push(party.clone());
            party.clone().receive(move |message| serve(party.clone(), message, millis_each, handler)).await?;
        }
        take_orders(&storefront).await;
        Ok(())
    };
    let outcome = stop.run_until_cancelled(trading).await;
    let _ = timeout(Duration::from_secs(5), join_all(open.iter().map(Party::drain))).await;
    outcome.unwrap_or(Ok(()))
}

async fn take_orders(storefront: &Party) {
    for count in 0_u64.. {
        let (topic, order) = order(count);
        let channel = ["web", "web", "app", "phone"][fastrand::usize(..4)];
        if let Err(error) = storefront.send(topic, message(&order).header("channel", channel)).await {
            tracing::debug!(%error, "the demo could not send an order");
        }
        // Rushes and lulls, so that the warehouse falls behind and catches up.
        let pause = if count % 160 < 100 { fastrand::u64(60..160) } else { fastrand::u64(350..650) };
        sleep(Duration::from_millis(pause)).await;
    }
}

async fn serve(
    party: Party,
    received: Incoming,
    millis_each: u64,
    handler: Handler,
) -> std::result::Result<(), Failure> {
    sleep(Duration::from_millis(millis_each)).await;
    for (topic, body) in handler(received.topic(), &received.json().map_err(Failure::permanent)?)? {
        party.send(topic, message(&body)).await?;
    }
    Ok(())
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

fn billing(topic: &str, order: &Value) -> Consequences {
    let currency = order["currency"].as_str().filter(|currency| ["EUR", "GBP", "SEK", "USD"].contains(currency));
    let unknown = || format!("Cannot charge {}: {} is not a currency code", order["order"], order["currency"]);
    let currency = currency.ok_or_else(|| Failure::permanent(unknown()).of_type("UnknownCurrency"))?;
    let payment = json!({ "order": order["order"], "amount": order["total"], "currency": currency });
    Ok(vec![(if topic == "Orders.Cancelled" { "Payments.Refunded" } else { "Payments.Captured" }, payment)])
}

fn warehouse(_: &str, order: &Value) -> Consequences {
    if order["ship_to"]["postcode"].as_str().is_none_or(str::is_empty) {
        return Err(Failure::from(format!("The carrier refused {}: it has no postcode", order["order"]))
            .of_type("AddressRefused"));
    }
    let sku = &order["lines"][0]["sku"];
    let mut news = vec![("Stock.Reserved", json!({ "order": order["order"], "sku": sku }))];
    if fastrand::u8(..60) == 0 {
        news.push(("Stock.Low", json!({ "sku": sku, "left": fastrand::u8(1..6) })));
    }
    Ok(news)
}

fn accept(_: &str, _: &Value) -> Consequences {
    Ok(Vec::new())
}

fn message(body: &Value) -> Outgoing {
    let message = Outgoing::new(format!("{body:#}")).content_type("application/json");
    body["order"].as_str().into_iter().fold(message, Outgoing::correlation_id)
}
