use std::path::PathBuf;

use harebell_store::audit::AuditEntry;
use harebell_store::failed::Expired;
use harebell_store::groups::Retention;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Selection;
use crate::scope::Scope;

/// Changes the status of messages without sending them. With ids, the solution and the group may be left out.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MarkFailed {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// The name of a protected group, to discard or resolve.
    pub confirm: Option<String>,
    pub selection: Selection,
    pub limit: Option<u32>,
    pub mark: Mark,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Discarded,
    /// It has arrived after all, or was dealt with some other way.
    Resolved,
    /// Brings back one that is discarded, resolved or of unknown outcome.
    Unresolved,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Marked {
    pub changed: u64,
    /// They had that status already, were closed some other way, or are being sent.
    pub unchanged: u64,
    /// The audit entry, for an undo. Null when no message was chosen.
    pub action: Option<i64>,
}

/// Takes back a mark, for those messages that nothing has happened to since.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct UndoMark {
    pub action: i64,
    pub job: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetRetention {
    #[serde(flatten)]
    pub scope: Scope,
    /// Counts for this, in place of the one in force.
    pub retention: Option<Retention>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SetRetention {
    #[serde(flatten)]
    pub scope: Scope,
    pub confirm: Option<String>,
    pub retention: Retention,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RetentionView {
    pub retention: Retention,
    /// What the next tidying removes.
    pub due: Expired,
}

/// Removes for good what is past its retention, as the window and `serve` do every hour.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Tidy {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Jsonl,
    Csv,
}

/// Gives one part of the file. Here `all` includes messages of unknown outcome.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ExportFailed {
    #[serde(flatten)]
    pub scope: Scope,
    pub selection: Selection,
    pub limit: Option<u32>,
    pub format: ExportFormat,
    /// The `next` of the part before.
    pub after: Option<i64>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExportPart {
    pub text: String,
    /// Messages in this part, and after it.
    pub count: u64,
    pub remaining: u64,
    /// Null at the end.
    pub next: Option<i64>,
}

/// Checks the whole file before it adds anything.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImportFailed {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    pub format: ExportFormat,
    pub text: String,
    /// In place of the text, and of any size. No caller outside this process can set it.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Imported {
    pub imported: u64,
    /// The group had them already.
    pub already_stored: u64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListAudit {
    #[serde(flatten)]
    pub scope: Scope,
    /// Only entries with a lower id.
    pub before: Option<i64>,
    /// 100 when left out, and at most 10,000.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AuditTrail {
    /// Newest first.
    pub entries: Vec<AuditEntry>,
}
