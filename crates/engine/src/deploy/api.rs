//! Requests and responses about deployments.

use harebell_model::compare::Change;
use harebell_model::plan::Step;
use harebell_store::deployments::{DeploymentOutcome, DeploymentSummary};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::scope::Scope;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MakePlan {
    #[serde(flatten)]
    pub scope: Scope,
    /// An earlier revision, to roll back to or to promote. The newest when left out.
    pub revision: Option<i64>,
    /// Moves the messages of queues that are to be removed to the failed messages, so that those can go.
    pub collect: Option<bool>,
}

/// The problems of a design that depend on the group's broker: its version, and the size of its cluster.
#[derive(Debug, Deserialize, TS)]
pub struct GetProblems {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct PlanView {
    pub solution: String,
    pub group: String,
    pub revision: i64,
    /// The group has no broker and nothing to deploy: it always runs the newest revision.
    pub in_memory: bool,
    pub broker_version: String,
    /// Null when the user may not list them.
    pub nodes: Option<u32>,
    pub protected: bool,
    /// Pass it to `deploy.apply`, which refuses if the plan is then another.
    pub fingerprint: String,
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Apply {
    #[serde(flatten)]
    pub plan: MakePlan,
    pub job: Option<String>,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub fingerprint: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Deployment {
    /// In the history. Null when there was nothing to do.
    pub id: Option<i64>,
    pub outcome: DeploymentOutcome,
    pub steps: Vec<StepResult>,
    pub error: Option<ApiError>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StepResult {
    #[serde(flatten)]
    pub step: Step,
    pub outcome: StepOutcome,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepOutcome {
    Applied,
    Blocked,
    Failed,
    Skipped,
}

/// The deployments made from this database: to one group, or with none named, to all.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListDeployments {
    pub solution: Option<String>,
    pub group: Option<String>,
    /// Only those with a lower id.
    pub before: Option<i64>,
    /// 100 when left out, and at most 1,000.
    pub limit: Option<u32>,
}

/// Newest first.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Deployments {
    pub deployments: Vec<DeploymentSummary>,
    pub more: bool,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ShowDeployment {
    pub solution: Option<String>,
    pub id: i64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PastDeployment {
    #[serde(flatten)]
    pub summary: DeploymentSummary,
    pub steps: Vec<StepResult>,
}

/// Asks the group's broker what it runs. With no manifest there, the answer is what was last deployed from here.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetRunning {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Running {
    pub group: String,
    /// Null when nothing is known to be deployed.
    pub deployed_at: Option<i64>,
    pub author: Option<String>,
    /// The revision of this database that the group runs. Null also when it was deployed from elsewhere, and none matches.
    pub revision: Option<i64>,
    /// Deploying the newest revision would not change the design that it runs.
    pub is_newest: bool,
}

/// Connects to both groups.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CompareGroups {
    pub solution: Option<String>,
    pub from: String,
    pub to: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GroupComparison {
    pub from: Running,
    pub to: Running,
    /// What `to` has that `from` does not, overrides included.
    pub changes: Vec<Change>,
}
