//! Reads where and why a message failed.

use serde::Serialize;
use ts_rs::TS;

use crate::message::{Message, Properties, Table, Value};
use crate::names::{DEATH_HEADER, Names, QueueOwner, QueueRole, TOPIC_HEADER, UNDELIVERED_KEY};

pub const EXPIRED: &str = "expired";
pub const UNROUTABLE: &str = "unroutable";
/// It had not failed, but its queue was removed.
const REMOVED: &str = "removed";
const UNKNOWN: &str = "unknown";

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// None for a message that reached no queue, or that does not say.
    pub origin_queue: Option<String>,
    pub party: Option<String>,
    /// The exchange and the key that the message was sent with, before dead-lettering changed them.
    pub exchange: String,
    pub routing_key: String,
    /// The broker's word (`rejected`, `expired`, `maxlen`, `delivery_limit`), `unroutable`, `removed` or `unknown`.
    pub reason: String,
    /// Unix milliseconds.
    pub time: Option<i64>,
}

/// Decodes a message taken from a queue, which has an `owner` if it is ours. Any sender can forge the headers,
/// so what our own queue implies comes first, and a header of the wrong shape is passed over.
pub fn decode(message: &Message, names: &Names, owner: Option<&QueueOwner>) -> Failure {
    let mut failure = Failure {
        origin_queue: None,
        party: owner.and_then(|owner| owner.party.clone()),
        exchange: message.exchange.clone(),
        routing_key: message.routing_key.clone(),
        reason: UNKNOWN.into(),
        time: None,
    };
    if let Some(QueueOwner { topic, role: QueueRole::Undelivered, .. }) = owner {
        if message.routing_key != UNDELIVERED_KEY {
            failure.reason = UNROUTABLE.into();
            failure.exchange = names.exchange(topic);
        }
        return failure;
    }
    if let Some(death) = deaths(&message.properties).into_iter().next() {
        failure.exchange = death.exchange.unwrap_or(failure.exchange);
        failure.routing_key = death.routing_keys.into_iter().next().unwrap_or(failure.routing_key);
        failure.origin_queue = Some(death.queue);
        failure.reason = death.reason;
        failure.time = death.time;
    }
    if let Some(QueueOwner { topic, party: Some(party), role: QueueRole::DeadLetters }) = owner {
        let queue = names.queue(topic, party);
        let kept_topic = message.properties.headers.get(TOPIC_HEADER).and_then(Value::as_text);
        if let Some(topic) = kept_topic.filter(|_| failure.routing_key == queue) {
            failure.routing_key = topic.into();
        }
        failure.origin_queue = Some(queue);
    }
    failure
}

/// For a message that was waiting in a party's queue, or its retry queue, when that was removed.
pub fn of_removal(message: &Message, names: &Names, owner: &QueueOwner) -> Failure {
    let kept_topic = message.properties.headers.get(TOPIC_HEADER).and_then(Value::as_text);
    Failure {
        origin_queue: owner.party.as_ref().map(|party| names.queue(&owner.topic, party)),
        party: owner.party.clone(),
        exchange: names.exchange(&owner.topic),
        routing_key: kept_topic.unwrap_or(&message.routing_key).into(),
        reason: REMOVED.into(),
        time: None,
    }
}

/// One entry of RabbitMQ's `x-death` header.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Death {
    pub queue: String,
    pub reason: String,
    pub count: Option<i64>,
    /// Unix milliseconds.
    pub time: Option<i64>,
    pub exchange: Option<String>,
    pub routing_keys: Vec<String>,
}

/// Newest first.
pub fn deaths(properties: &Properties) -> Vec<Death> {
    let header = properties.headers.get("x-death").or(properties.headers.get(DEATH_HEADER));
    let Some(Value::Array(entries)) = header else { return Vec::new() };
    entries.iter().filter_map(|entry| if let Value::Table(entry) = entry { death(entry) } else { None }).collect()
}

fn death(entry: &Table) -> Option<Death> {
    let text = |key: &str| entry.get(key).and_then(Value::as_text).map(String::from);
    Some(Death {
        queue: text("queue")?,
        reason: text("reason").unwrap_or_else(|| UNKNOWN.into()),
        count: entry.get("count").and_then(Value::as_integer),
        time: match entry.get("time") {
            Some(Value::Timestamp(seconds)) => u32::try_from(*seconds).ok().map(|seconds| i64::from(seconds) * 1_000),
            _ => None,
        },
        exchange: text("exchange"),
        routing_keys: match entry.get("routing-keys") {
            Some(Value::Array(keys)) => keys.iter().filter_map(Value::as_text).map(String::from).collect(),
            _ => Vec::new(),
        },
    })
}
