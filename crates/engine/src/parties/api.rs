//! Requests and responses about sending and receiving as a party.

use std::collections::BTreeMap;

use harebell_model::message::Field;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::failed::api::Body;
use crate::scope::Scope;

/// The newest design as a manifest, for the parties of a group with `manifest = false`.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExportManifest {
    #[serde(flatten)]
    pub scope: Scope,
}

/// Sends one message, or many alike, through the party's test client if that is open. It stops at the first error.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SendMessages {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    pub party: String,
    pub topic: String,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// As in a routing sample.
    #[serde(default)]
    pub properties: BTreeMap<String, String>,
    pub body: Option<Body>,
    /// In place of a body: this many bytes of filler.
    pub size: Option<u32>,
    /// 1 when left out.
    pub count: Option<u64>,
    /// At most this many a second.
    pub rate: Option<f64>,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Sent {
    pub sent: u64,
    /// Tried, and refused, unanswered or never sent.
    pub undelivered: u64,
    /// Those of them that have a copy in the Undelivered queue.
    pub kept: u64,
    pub seconds: f64,
    pub cancelled: bool,
    /// The first.
    pub error: Option<ApiError>,
    pub warnings: Vec<String>,
}

/// The group's open test clients. One that is not listed for five minutes is closed.
#[derive(Debug, Deserialize, TS)]
pub struct ListClients {
    #[serde(flatten)]
    pub scope: Scope,
}

/// In the order in which they were opened.
#[derive(Debug, Serialize, TS)]
pub struct Clients {
    pub clients: Vec<ClientView>,
}

/// Connects as a party, unless that has been done. It receives nothing until it is asked to.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct OpenClient {
    #[serde(flatten)]
    pub scope: Scope,
    pub party: String,
    /// The name of a protected group.
    pub confirm: Option<String>,
}

/// What a test client receives is gone from the party's queue, as with any receiver.
#[derive(Debug, Deserialize, TS)]
pub struct SetReceiving {
    #[serde(flatten)]
    pub scope: Scope,
    pub party: String,
    pub on: bool,
    #[serde(default)]
    pub behaviour: Behaviour,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Behaviour {
    /// The handler fails on every nth attempt that it sees. 0 is never.
    pub fail_every: u32,
    /// How long it takes over each, up to a minute.
    pub delay_millis: u16,
}

#[derive(Debug, Deserialize, TS)]
pub struct CloseClient {
    #[serde(flatten)]
    pub scope: Scope,
    pub party: String,
}

#[derive(Debug, Serialize, TS)]
pub struct ClientView {
    /// The name under which it was opened.
    pub party: String,
    /// Of the design that it follows, which decides the next two.
    pub revision: i64,
    pub sendable_topics: Vec<String>,
    /// Root topics.
    pub received_topics: Vec<String>,
    pub receiving: bool,
    pub behaviour: Behaviour,
    /// It has stepped aside for a deployment.
    pub paused: bool,
    /// Why its sends are held up.
    pub pressure: Option<String>,
    pub problems: Vec<String>,
    pub sent: u64,
    pub undelivered: u64,
    pub handled: u64,
    pub filtered: u64,
    pub duplicates: u64,
    pub retries: u64,
    pub failed: u64,
    /// Messages a second, over the last one.
    pub send_rate: f64,
    pub receive_rate: f64,
    /// From the send to the handler, over the last 1,000 first attempts whose sender was a party.
    pub latency: Option<Latency>,
}

/// Milliseconds.
#[derive(Debug, Serialize, TS)]
pub struct Latency {
    pub median: f64,
    pub p99: f64,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListArrivals {
    #[serde(flatten)]
    pub scope: Scope,
    pub party: String,
    /// Only those with a higher number.
    pub after: Option<u64>,
}

/// Of the last 200, oldest first.
#[derive(Debug, Serialize, TS)]
pub struct Arrivals {
    pub arrivals: Vec<Arrival>,
}

/// One attempt at a message.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Arrival {
    pub number: u64,
    pub at: i64,
    pub topic: String,
    pub sender: Option<String>,
    pub attempt: u32,
    /// The client failed it on purpose.
    pub failed: bool,
    /// Milliseconds.
    pub latency: Option<f64>,
    pub properties: Vec<Field>,
    pub headers: Vec<Field>,
    pub size: usize,
    /// Its first 16 KiB.
    pub body: Body,
}
