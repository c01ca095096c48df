//! The applications of the walk's solution, and the account of their orders.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_party::{Failure, Outgoing, Party};
use harebell_tests::{Vhost, eventually};
use serde_json::{Value, json};
use tokio::task::JoinHandle;

pub const TOPICS: [(&str, &[&str]); 8] = [
    ("Orders", &["Created", "Cancelled"]),
    ("Payments", &["Captured", "Refunded"]),
    ("Stock", &["Reserved", "Low"]),
    ("Shipments", &["Sent", "Delivered"]),
    ("Returns", &["Requested"]),
    ("Customers", &["Joined"]),
    ("Reviews", &["Posted"]),
    ("Prices", &["Changed"]),
];

/// A party, what it sends, and what it receives under which condition.
type Role = (&'static str, Option<&'static str>, Option<&'static str>, Option<&'static str>);

pub const PARTIES: [Role; 15] = [
    ("Storefront", Some("Orders.#"), None, None),
    ("Billing", Some("Payments.#"), Some("Orders.#"), None),
    ("Warehouse", Some("Stock.#"), Some("Orders.Created"), None),
    ("Fraud", None, Some("Orders.#"), Some("Large")),
    ("Ledger", None, Some("Payments.#"), None),
    ("Treasury", None, Some("Payments.Refunded"), Some("Large")),
    ("Purchasing", Some("Prices.#"), Some("Stock.Low"), None),
    ("Courier", Some("Shipments.#"), Some("Stock.Reserved"), None),
    ("Mailer", None, Some("Shipments.#"), None),
    ("Support", Some("Returns.#"), None, None),
    ("Refunds", None, Some("Returns.#"), None),
    ("Accounts", Some("Customers.#"), None, None),
    ("Community", Some("Reviews.#"), Some("Customers.#"), None),
    ("Moderation", None, Some("Reviews.#"), None),
    ("Catalogue", None, Some("Prices.#"), None),
];

/// The first orders, which Billing fails while it is broken. The very first has a fault of its own.
pub const FAILURES: u64 = 5_000;

type Orders = Arc<Mutex<HashSet<u64>>>;

pub struct Market {
    storefront: Party,
    receivers: Vec<(&'static str, Party, Orders)>,
    is_broken: Arc<AtomicBool>,
    is_closing: Arc<AtomicBool>,
    /// Gives the orders that the broker confirmed.
    trade: JoinHandle<Vec<u64>>,
}

impl Market {
    pub async fn open(vhost: &Vhost) -> Self {
        let url = vhost.url(&[vhost.ports.amqp]);
        let join = async |name| Party::connect(&url, "Harebell.Market", name).await.unwrap();
        let (is_broken, is_closing) = (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
        let mut receivers = Vec::new();
        for name in ["Billing", "Warehouse", "Fraud"] {
            let (party, orders) = (join(name).await, Orders::default());
            let (handled, is_broken) = (orders.clone(), is_broken.clone());
            let handle = move |order: Value, _| {
                let outcome = if name == "Billing" { bill(&order, is_broken.load(Relaxed)) } else { Ok(()) };
                std::future::ready(outcome.map(|()| _ = handled.lock().unwrap().insert(order["id"].as_u64().unwrap())))
            };
            party.receive_json(handle).await.unwrap();
            receivers.push((name, party, orders));
        }
        let storefront = join("Storefront").await;
        let (sender, closing) = (storefront.clone(), is_closing.clone());
        let trade = tokio::spawn(async move {
            let mut confirmed = Vec::new();
            for id in (FAILURES..).take_while(|_| !closing.load(Relaxed)) {
                confirmed.extend(sender.send("Orders.Created", order(id)).await.map(|_| id));
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            confirmed
        });
        Self { storefront, receivers, is_broken, is_closing, trade }
    }

    pub async fn break_billing_in_a_rush(&self) {
        self.is_broken.store(true, Relaxed);
        let sent =
            futures::future::try_join_all((0..FAILURES).map(|id| self.storefront.send("Orders.Created", order(id))));
        sent.await.unwrap();
    }

    pub fn mend_billing(&self) {
        self.is_broken.store(false, Relaxed);
    }

    pub async fn wait_for_trade(&self) {
        let billed = || self.receivers[0].2.lock().unwrap().len();
        let before = billed();
        eventually("more orders to be billed", async || (billed() > before + 20).then_some(())).await;
    }

    /// Each party has handled every confirmed order that is meant for it, and no other.
    pub async fn close(self) {
        self.is_closing.store(true, Relaxed);
        let confirmed: Vec<u64> = (0..FAILURES).chain(self.trade.await.unwrap()).collect();
        for (name, party, handled) in self.receivers {
            let is_meant = |id: &&u64| name != "Fraud" || total(**id) >= 500;
            let has_all =
                async || confirmed.iter().filter(is_meant).all(|id| handled.lock().unwrap().contains(id)).then_some(());
            eventually(&format!("every order at {name}"), has_all).await;
            party.drain().await.unwrap();
            assert!(handled.lock().unwrap().iter().all(|id| is_meant(&id)));
        }
    }
}

fn bill(order: &Value, is_broken: bool) -> Result<(), Failure> {
    if order["currency"] != "EUR" {
        Err(Failure::permanent(format!("{} is not a currency", order["currency"])))
    } else if is_broken && order["id"].as_u64() < Some(FAILURES) {
        Err(Failure::permanent(format!("The card service timed out for order {}", order["id"])))
    } else {
        Ok(())
    }
}

fn order(id: u64) -> Outgoing {
    Outgoing::json(&json!({ "id": id, "total": total(id), "currency": if id == 0 { "EURO" } else { "EUR" } })).unwrap()
}

fn total(id: u64) -> u64 {
    id * 37 % 600
}
