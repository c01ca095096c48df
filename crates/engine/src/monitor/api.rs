//! Requests and responses about a broker's live state. Null is a figure that the broker has not given, never 0.

use harebell_model::names::QueueOwner;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::scope::Scope;

#[derive(Debug, Deserialize, TS)]
pub struct GetStatus {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct BrokerStatus {
    /// Every topic is in memory and the group has no broker, so the rest is empty.
    pub in_memory: bool,
    pub server: String,
    pub vhost: String,
    pub version: String,
    pub nodes_running: Option<usize>,
    pub nodes_total: Option<usize>,
}

/// Every queue of the group's vhost, whoever made it.
#[derive(Debug, Deserialize, TS)]
pub struct ListQueues {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, TS)]
pub struct Queues {
    pub queues: Vec<QueueRow>,
    pub observed_at: i64,
}

#[derive(Debug, Serialize, TS)]
pub struct QueueRow {
    pub name: String,
    pub queue_type: Option<String>,
    pub durable: bool,
    pub state: Option<String>,
    /// Bytes.
    pub memory: Option<u64>,
    pub ready: Option<u64>,
    pub unacked: Option<u64>,
    pub total: Option<u64>,
    pub consumers: Option<u64>,
    /// Messages a second, like the next two.
    pub incoming_rate: Option<f64>,
    pub delivery_rate: Option<f64>,
    pub ack_rate: Option<f64>,
    /// Null for a queue that is not this solution's.
    pub owner: Option<QueueOwner>,
}

/// Drops a queue's ready messages for good.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Purge {
    #[serde(flatten)]
    pub scope: Scope,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub queue: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Purged {
    pub purged: u32,
}
