//! Requests and responses about deployments.

use harebell_model::plan::Step;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::scope::Scope;

#[derive(Debug, Deserialize, TS)]
pub struct MakePlan {
    #[serde(flatten)]
    pub scope: Scope,
}

/// The problems of a design that depend on the group's broker: its version, and the size of its cluster.
#[derive(Debug, Deserialize, TS)]
pub struct GetProblems {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, TS)]
pub struct PlanView {
    pub solution: String,
    pub group: String,
    pub revision: i64,
    pub broker_version: String,
    pub protected: bool,
    /// Pass it to `deploy.apply`, which refuses if the plan is then another.
    pub fingerprint: String,
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Apply {
    #[serde(flatten)]
    pub scope: Scope,
    pub job: Option<String>,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub fingerprint: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Deployment {
    pub outcome: DeploymentOutcome,
    pub steps: Vec<StepResult>,
    pub error: Option<ApiError>,
}

/// `Partial` is everything but the blocked steps. After `Failed` or `Cancelled`, the next deployment does the rest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeploymentOutcome {
    Done,
    Partial,
    Failed,
    Cancelled,
}

#[derive(Debug, Serialize, TS)]
pub struct StepResult {
    #[serde(flatten)]
    pub step: Step,
    pub outcome: StepOutcome,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepOutcome {
    Applied,
    Blocked,
    Failed,
    Skipped,
}
