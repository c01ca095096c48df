//! Requests and responses about a group's cluster.

use harebell_model::cluster::{ClusterPlan, ClusterStep};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::deploy::api::StepOutcome;
use crate::scope::Scope;

/// Needs a broker user with the tag `monitoring`.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PlanCluster {
    #[serde(flatten)]
    pub scope: Scope,
    /// The node to move everything off. When left out, the plan evens the load out.
    pub retire: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClusterView {
    pub group: String,
    /// That of the design, for a step's edit.
    pub revision: i64,
    pub broker_version: String,
    /// Pass it to `cluster.apply`, which refuses if the plan is then another.
    pub fingerprint: String,
    #[serde(flatten)]
    pub plan: ClusterPlan,
}

/// Does the steps that are neither blocked nor manual.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ApplyCluster {
    #[serde(flatten)]
    pub plan: PlanCluster,
    pub job: Option<String>,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub fingerprint: String,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct ClusterChange {
    pub steps: Vec<ClusterResult>,
    /// Why the work ended early.
    pub stopped: Option<String>,
    /// A fresh plan, unless the work ended early or the broker could not be read.
    pub left: Option<ClusterView>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClusterResult {
    #[serde(flatten)]
    pub step: ClusterStep,
    pub outcome: StepOutcome,
    pub error: Option<String>,
}
