//! Requests and responses about exchanges, queues, bindings and policies as they are.

use harebell_model::compare::Change;
use harebell_model::explore::{ObjectGraph, Publication};
use harebell_model::plain::LeftOut;
use harebell_model::plain::catalogue::KnownKey;
use harebell_model::solution::Element;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::design::api::DesignView;
use crate::scope::Scope;

/// Everything in the group's vhost, whoever made it. It takes every listing of the broker.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Explore {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Explored {
    pub vhost: String,
    pub broker_version: String,
    #[serde(flatten)]
    pub graph: ObjectGraph,
}

/// Makes the solution's plain objects those of the group's vhost. The broker is not changed.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Adopt {
    #[serde(flatten)]
    pub scope: Scope,
    /// Just these exchanges, queues and policies, with their bindings to what is listed. Nothing else is then forgotten.
    pub only: Option<Vec<Element>>,
    /// Shows the result without saving it.
    pub dry_run: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Adopted {
    pub design: DesignView,
    /// How many objects are new to the solution.
    pub added: usize,
    /// What becomes of those that it already lists.
    pub changes: Vec<Change>,
    pub left_out: Vec<LeftOut>,
}

/// The objects that the solution becomes, plain and designed. It connects to no broker.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct DrawObjects {
    /// With no group, the first.
    #[serde(flatten)]
    pub scope: Scope,
}

/// Says which queues would get a message. Nothing is sent.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Trace {
    #[serde(flatten)]
    pub scope: Scope,
    pub message: Publication,
    /// Goes by the broker's objects, in place of the solution's.
    pub live: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
pub struct GetObjectForm {}

/// What the forms of plain objects offer. Any other key may be set too.
#[derive(Debug, Serialize, TS)]
pub struct ObjectForm {
    pub exchange_types: Vec<&'static str>,
    /// Each with its type.
    pub built_in_exchanges: Vec<(&'static str, &'static str)>,
    pub apply_to: Vec<&'static str>,
    pub exchange_keys: Vec<KnownKey>,
    pub queue_keys: Vec<KnownKey>,
    pub binding_keys: Vec<KnownKey>,
    pub policy_keys: Vec<KnownKey>,
}
