use harebell_store::groups::Redirect;
use harebell_store::resubmit::{ItemOutcome, ItemResult, ResubmitJob, ResubmitOptions};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Selection;
use crate::scope::Scope;

/// Sends each message back to the queue where it failed. With ids, the solution and the group may be left out.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Resubmit {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// The name of a protected group, for more than one message or from another group.
    pub confirm: Option<String>,
    pub selection: Selection,
    /// Only the oldest so many, or the first so many ids.
    pub limit: Option<u32>,
    /// From a preview. It keeps what has been collected since out of `all`.
    pub last_id: Option<i64>,
    /// Short for `to_queues` with one name.
    pub to_queue: Option<String>,
    #[serde(flatten)]
    pub options: ResubmitOptions,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Resubmission {
    /// Of the job. Null when no message was chosen.
    pub id: Option<i64>,
    pub resubmitted: u64,
    /// With those of unknown outcome.
    pub not_sent: u64,
    pub cancelled: bool,
    /// Why it stopped by itself.
    pub stopped: Option<String>,
    /// The first 1,000.
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Problem {
    pub id: i64,
    pub error: String,
    /// Its outcome is unknown, or only some of its queues have it.
    pub may_have_arrived: bool,
}

/// Says what the same resubmit would do. It needs no broker.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PreviewResubmit(pub Resubmit);

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct ResubmitPreview {
    pub total: u64,
    /// These three count within the total.
    pub edited: u64,
    pub possible_duplicates: u64,
    pub unknown: u64,
    /// The largest first, and at most 100.
    pub destinations: Vec<ResubmitDestination>,
    /// The highest that was counted.
    pub last_id: Option<i64>,
    /// The group whose name must be typed.
    pub confirm: Option<String>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ResubmitDestination {
    pub count: u64,
    /// It has either queues, an exchange or a problem.
    pub queues: Vec<String>,
    pub exchange: Option<String>,
    pub problem: Option<String>,
    /// Queues to choose from, for a problem.
    pub candidates: Vec<String>,
    /// The messages do not name the queue: Harebell inferred it.
    pub is_inferred: bool,
    pub redirected_from: Option<String>,
}

/// Sends what a cancelled, stopped or interrupted job has not reached.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ResumeResubmit {
    pub id: i64,
    pub job: Option<String>,
    pub confirm: Option<String>,
}

/// Stops a job, whichever process runs it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CancelResubmit {
    pub id: i64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListResubmits {
    #[serde(flatten)]
    pub scope: Scope,
    /// Only those with a lower id.
    pub before: Option<i64>,
    /// 100 when left out.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Resubmits {
    /// Newest first.
    pub jobs: Vec<ResubmitJob>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ShowResubmit {
    pub id: i64,
    /// Only the messages with this.
    pub outcome: Option<ItemOutcome>,
    /// 100 when left out, and at most 10,000.
    pub limit: Option<u32>,
    pub offset: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ResubmitResults {
    #[serde(flatten)]
    pub job: ResubmitJob,
    /// In the order of sending.
    pub results: Vec<ItemResult>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListRedirects {
    #[serde(flatten)]
    pub scope: Scope,
}

/// What failed in one queue is from now on resubmitted to another.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SetRedirect {
    #[serde(flatten)]
    pub scope: Scope,
    pub from_queue: String,
    /// Null removes it.
    pub to_queue: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Redirects {
    pub redirects: Vec<Redirect>,
}
