//! Requests and responses about solutions and their design. `solution` is a name or an id, and may be left out
//! when there is only one.

use std::collections::BTreeMap;

use harebell_model::compare::Change;
use harebell_model::diagnostic::Diagnostic;
use harebell_model::diagram::Edge;
use harebell_model::edit::Edit;
use harebell_model::group::GroupSettings;
use harebell_model::interchange::FileFormat;
use harebell_model::interchange::definitions::VhostChoice;
use harebell_model::objects::BrokerObject;
use harebell_model::pattern::PatternChoice;
use harebell_model::plain::LeftOut;
use harebell_model::solution::{Element, Solution};
use harebell_model::transport::{PresetRow, TransportRow};
use harebell_store::positions::Point;
use harebell_store::solutions::{DeletedSolution, RevisionSummary};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Password;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListSolutions {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Solutions {
    pub solutions: Vec<SolutionSummary>,
    pub deleted: Vec<DeletedSolution>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SolutionSummary {
    pub id: String,
    pub name: String,
    pub revision: i64,
    pub saved_at: i64,
    pub groups: Vec<GroupSummary>,
    pub demo: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GroupSummary {
    pub name: String,
    pub local: bool,
    pub protected: bool,
}

/// An empty solution with the group Local.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct CreateSolution {
    pub name: String,
}

/// A copy with an id of its own.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct DuplicateSolution {
    pub solution: Option<String>,
    pub name: String,
}

/// Hides a solution. Its history and its failed messages are kept, and its brokers are not touched.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct DeleteSolution {
    pub solution: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct UndeleteSolution {
    pub solution: String,
}

/// Tries a broker, and only then saves a solution with that one group and no topics.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Connect {
    pub name: String,
    pub group: String,
    pub settings: GroupSettings,
    pub password: Option<Password>,
}

/// Saves a file as a new revision. With a name, it goes to the solution of that name, or a new one.
///
/// A solution file replaces the whole design, and definitions replace its plain objects. AsyncAPI adds to it.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Import {
    pub text: String,
    pub name: Option<String>,
    /// Which to take, of definitions that have several.
    pub vhost: Option<String>,
    /// It names a solution that the file does not.
    pub file_name: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ImportReport {
    #[serde(flatten)]
    pub design: DesignView,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Export {
    pub solution: Option<String>,
    /// TOML when left out. The other two are JSON.
    pub format: Option<FileFormat>,
    /// Whose names and vhost those have. AsyncAPI takes the first when it is left out.
    pub group: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SolutionFile {
    pub name: String,
    pub text: String,
}

/// Says what an import of the same would do.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Check {
    #[serde(flatten)]
    pub import: Import,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct FileReport {
    pub diagnostics: Vec<Diagnostic>,
    pub format: FileFormat,
    /// Of definitions. With several and none chosen, the diagnostics are of them all.
    pub vhosts: Vec<VhostChoice>,
    /// What would be saved. Null while there is an error, or no vhost is chosen.
    pub outcome: Option<ImportOutcome>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ImportOutcome {
    pub name: String,
    /// It would be a new revision of a solution that is there.
    pub exists: bool,
    pub topics: usize,
    pub parties: usize,
    pub exchanges: usize,
    pub queues: usize,
    pub bindings: usize,
    pub policies: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetDesign {
    pub solution: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct DesignView {
    pub revision: i64,
    /// What the last change did.
    pub summary: String,
    pub author: String,
    pub solution: Solution,
    pub diagnostics: Vec<Diagnostic>,
    pub edges: Vec<Edge>,
}

/// Saves an edit as a new revision.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct EditDesign {
    pub solution: Option<String>,
    /// The revision that the user sees. If it is no longer the newest, the edit is refused.
    pub revision: Option<i64>,
    pub edit: Edit,
    /// Shows the result without saving it.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub dry_run: bool,
}

/// Saves an earlier revision again as the newest.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Restore {
    pub solution: Option<String>,
    pub revision: Option<i64>,
    pub to: i64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetHistory {
    pub solution: Option<String>,
    /// Only revisions with a lower number.
    pub before: Option<i64>,
    /// 100 when left out, and at most 1,000.
    pub limit: Option<u32>,
}

/// Newest first.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct History {
    pub revisions: Vec<RevisionSummary>,
    pub more: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Compare {
    pub solution: Option<String>,
    pub from: i64,
    /// The newest when left out.
    pub to: Option<i64>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Changes {
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetTransport {
    pub solution: Option<String>,
    pub topic: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct TransportForm {
    pub rows: Vec<TransportRow>,
    pub presets: Vec<PresetRow>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SuggestPatterns {
    pub solution: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Patterns {
    pub patterns: Vec<String>,
    pub tree: Vec<PatternChoice>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CoverPattern {
    pub solution: Option<String>,
    pub pattern: String,
}

/// The declared topics that a pattern covers.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Cover {
    pub topics: Vec<String>,
    pub problem: Option<String>,
}

/// What a topic or a party becomes on a broker. It connects to none.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListObjects {
    pub solution: Option<String>,
    pub group: Option<String>,
    pub element: Element,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Objects {
    pub objects: Vec<BrokerObject>,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GetLayout {
    pub solution: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SetLayout {
    pub solution: Option<String>,
    /// Null forgets a position.
    pub positions: BTreeMap<String, Option<Point>>,
    /// Forgets every position that is not listed.
    pub replace: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct Layout {
    pub positions: BTreeMap<String, Point>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GroupDefaults {}
