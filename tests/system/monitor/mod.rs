//! Figures, health and alerts, through `harebell serve` and the command line.

mod alerts;
mod figures;
mod flow;
mod health;
mod notifications;
mod scraping;

use harebell_tests::{Amqp, Server};
use lapin::{BasicProperties, Consumer};
use serde_json::{Value, json};

use crate::depot::*;

/// A consumer that takes so many messages and acknowledges none.
async fn hold(amqp: &Amqp, queue: &str, count: u16) -> Consumer {
    amqp.channel.basic_qos(count, Default::default()).await.unwrap();
    amqp.channel.basic_consume(queue.into(), "".into(), Default::default(), Default::default()).await.unwrap()
}

async fn fill(amqp: &Amqp, queue: &str, count: usize) {
    amqp.fill(queue, vec![(b"x".to_vec(), BasicProperties::default()); count]).await;
}

/// Waits for a finding that has these fields. Returns it, and the health around it.
async fn finding(server: &Server, fields: Value) -> (Value, Value) {
    let find = |health: &Value| items(&health["findings"]).iter().find(|it| has(it, &fields)).cloned();
    let health = server.until("health.get", json!({}), |health| find(health).is_some()).await;
    (find(&health).unwrap(), health)
}

fn has(value: &Value, fields: &Value) -> bool {
    fields.as_object().unwrap().iter().all(|(name, wanted)| value[name] == *wanted)
}

#[track_caller]
fn assert_has(value: &Value, fields: Value) {
    assert!(has(value, &fields), "{value:#} lacks {fields:#}");
}

fn states<const N: usize>(health: &Value, endpoints: [&str; N]) -> [String; N] {
    endpoints.map(|name| text(&named(&health["endpoints"], name)["state"]).into())
}
