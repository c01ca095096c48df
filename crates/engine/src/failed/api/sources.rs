use harebell_model::names::QueueOwner;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Contents;
use crate::error::ApiError;
use crate::scope::Scope;

/// Moves messages from the broker into the database.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Collect {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// In place of the solution's own dead-letter and Undelivered queues and the other sources that are switched on.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>")]
    pub queues: Vec<String>,
    /// Otherwise it runs until it is cancelled.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub until_empty: bool,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Collected {
    pub collected: u64,
    /// Expired messages of topics that ask for those to be discarded.
    pub discarded: u64,
    /// They came again after a crash, and were stored already.
    pub already_stored: u64,
    /// Of those collected.
    pub possible_duplicates: u64,
    pub queues: Vec<String>,
    /// Queues that were left to another collector.
    pub held: Vec<HeldQueue>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HeldQueue {
    pub queue: String,
    #[serde(flatten)]
    pub holder: Holder,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Holder {
    /// A user, a machine and a process.
    pub holder: String,
    /// It collects into this database.
    pub is_here: bool,
}

/// While a source is on, the window and `serve` collect its messages as they come.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SetCollecting {
    #[serde(flatten)]
    pub scope: Scope,
    /// Left out, on is for all of the solution's own queues, and off is for every source.
    pub queue: Option<String>,
    pub on: bool,
    /// With off, also takes a picked queue off the list.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub forget: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListSources {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Sources {
    pub sources: Vec<SourceRow>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SourceRow {
    pub queue: String,
    pub kind: SourceKind,
    /// Why it looks like a queue of failures.
    pub why: Option<String>,
    pub owner: Option<QueueOwner>,
    /// Null for a picked queue that is gone.
    pub queue_type: Option<String>,
    pub messages: Option<u64>,
    /// Other than a collector. Collecting would take messages from them.
    pub consumers: Option<u64>,
    pub collecting: bool,
    /// Who collects it now.
    pub holder: Option<Holder>,
    /// Why this process cannot.
    pub error: Option<ApiError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Own,
    Picked,
    Suggested,
}

/// Reads the first messages of a classic queue and leaves them there, marked as redelivered.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Peek {
    #[serde(flatten)]
    pub scope: Scope,
    pub queue: String,
    /// 20 when left out, and at most 200.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Peeked {
    /// In the queue. Large messages end a peek before its limit.
    pub ready: u64,
    pub messages: Vec<PeekedMessage>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PeekedMessage {
    pub origin_queue: Option<String>,
    pub origin_note: Option<String>,
    pub routing_key: String,
    pub framework: Option<String>,
    pub reason: String,
    pub exception_type: Option<String>,
    pub error: Option<String>,
    pub attempts: Option<i64>,
    pub failed_at: Option<i64>,
    pub size: u64,
    pub preview: String,
    #[serde(flatten)]
    pub contents: Contents,
}
