use harebell_store::failed::{Facet, FailedFilter, FailedGroup, FailedRow};
use harebell_store::groups::SavedSearch;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::scope::Scope;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Summarise {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FailedSummary {
    /// With those that are being sent, or of unknown outcome.
    pub unresolved: i64,
    pub unknown: i64,
    pub possible_duplicates: i64,
    pub resolved: i64,
    pub discarded: i64,
    /// Of the unresolved.
    pub by_party: Vec<PartyCount>,
    /// Whether any source is switched on.
    pub collecting: bool,
    /// Whether all of the solution's own queues are.
    pub collecting_own: bool,
    pub collector_error: Option<ApiError>,
    /// Messages that a search must still read one by one. It finds them all the same.
    pub unindexed: u64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PartyCount {
    pub party: String,
    pub count: i64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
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

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FailedPage {
    pub total: i64,
    pub messages: Vec<FailedRow>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GroupFailed {
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(default)]
    #[ts(as = "Option<FailedFilter>")]
    pub filter: FailedFilter,
    pub by: Facet,
    /// 100 when left out, and at most 10,000.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FailedGroups {
    /// Of messages.
    pub total: i64,
    /// Also those past the limit.
    pub group_count: i64,
    /// The largest first.
    pub groups: Vec<FailedGroup>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ChartFailed {
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(default)]
    #[ts(as = "Option<FailedFilter>")]
    pub filter: FailedFilter,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListSearches {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SaveSearch {
    #[serde(flatten)]
    pub scope: Scope,
    pub name: String,
    /// Null removes it.
    pub filter: Option<FailedFilter>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Searches {
    pub searches: Vec<SavedSearch>,
}

/// Brings the word index up to date, as the window and `serve` do by themselves.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct IndexFailed {
    pub job: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Indexed {
    pub indexed: u64,
}

/// `all` leaves out messages of unknown outcome, unless its filter has that status.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Ids(Vec<i64>),
    All(Box<FailedFilter>),
}
