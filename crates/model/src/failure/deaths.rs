//! The broker's own record of a message's dead-lettering.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::UNKNOWN;
use crate::message::{Properties, Table, Value};
use crate::names::DEATH_HEADER;

/// One entry of RabbitMQ's `x-death` header.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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
