//! Requests and responses about failed messages.

use harebell_model::failure::Death;
use harebell_model::message::Field;
use harebell_store::failed::{FailedFilter, FailedRow};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::scope::Scope;

/// Moves messages from the broker into the database.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Collect {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// In place of the solution's own dead-letter and Undelivered queues.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>")]
    pub queues: Vec<String>,
    /// Otherwise it runs until it is cancelled.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub until_empty: bool,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Collected {
    pub collected: u64,
    /// Expired messages of topics that ask for those to be discarded.
    pub discarded: u64,
    pub queues: Vec<String>,
}

/// While it is on, the window and `serve` collect the group's failed messages as they come.
#[derive(Debug, Deserialize, TS)]
pub struct SetCollecting {
    #[serde(flatten)]
    pub scope: Scope,
    pub on: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct Summarise {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, TS)]
pub struct FailedSummary {
    pub unresolved: i64,
    pub resolved: i64,
    /// Of the unresolved.
    pub by_party: Vec<PartyCount>,
    pub collecting: bool,
    pub collector_error: Option<ApiError>,
}

#[derive(Debug, Serialize, TS)]
pub struct PartyCount {
    pub party: String,
    pub count: i64,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListFailed {
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(flatten)]
    pub filter: FailedFilter,
    /// 100 when left out, and at most 10,000.
    pub limit: Option<u32>,
    pub offset: Option<u32>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub oldest_first: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct FailedPage {
    pub total: i64,
    pub messages: Vec<FailedRow>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ShowFailed {
    pub id: i64,
}

#[derive(Debug, Serialize, TS)]
pub struct FailedMessage {
    #[serde(flatten)]
    pub row: FailedRow,
    pub properties: Vec<Field>,
    pub headers: Vec<Field>,
    pub deaths: Vec<Death>,
    /// As it was collected.
    pub body: Body,
    /// Sent in place of the original.
    pub edited_body: Option<Body>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Body {
    pub encoding: Encoding,
    pub data: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    Text,
    Base64,
}

#[derive(Debug, Deserialize, TS)]
pub struct EditFailed {
    pub id: i64,
    /// Null goes back to the original.
    pub body: Option<Body>,
}

/// Sends each message back to the queue where it failed. With ids, the solution and the group may be left out.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Resubmit {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// The name of a protected group, for more than one message.
    pub confirm: Option<String>,
    pub selection: Selection,
    pub limit: Option<u32>,
    /// Messages a second.
    pub rate: Option<f64>,
    /// In place of the queue where each failed.
    pub to_queue: Option<String>,
}

/// `all` leaves out messages whose outcome is unknown. Those go only by id.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Ids(Vec<i64>),
    All(FailedFilter),
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Resubmission {
    pub resubmitted: u64,
    pub not_sent: u64,
    pub cancelled: bool,
    /// The first 1,000.
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Problem {
    pub id: i64,
    pub error: String,
}
