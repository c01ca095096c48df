//! Harebell's features behind one table of commands. The window, the command line and HTTP only translate to it.

mod access;
mod alerts;
mod audit;
mod backend;
mod backup;
mod cluster;
mod commands;
mod connections;
mod demo;
mod deploy;
mod design;
mod dispatch;
mod engine;
mod error;
mod estate;
mod events;
mod failed;
mod jobs;
pub mod logging;
mod monitor;
mod parties;
mod remote;
mod routing;
mod scope;
mod sharing;
mod typescript;

pub use access::allowance::Allowance;
pub use access::caller::Caller;
pub use backend::Backend;
pub use backup::{BackedUp, Restored, require_database, restore_backup};
pub use dispatch::Request;
pub use engine::{Engine, default_data_dir};
pub use harebell_model::access::Role;
pub use harebell_party as party;
pub use parties::guests::{Arrival, Guest};
pub use remote::Remote;
pub use typescript::typescript;

/// Every type that a request, a response or an event holds.
pub mod api {
    pub use harebell_model::Keyword;
    pub use harebell_model::alerts::{
        AlertRule, AlertSeverity, Channel, DESKTOP, Mail, Medium, Security, Smtp, Webhook, WebhookFormat,
    };
    pub use harebell_model::cluster::{
        ClusterAction, ClusterPlan, ClusterStep, NodeShare, Readiness, Resident, ResidentClient, Retirement, Stake,
    };
    pub use harebell_model::compare::{Change, ChangeKind};
    pub use harebell_model::condition::*;
    pub use harebell_model::diagnostic::{Diagnostic, Fix, Severity};
    pub use harebell_model::diagram::Edge;
    pub use harebell_model::edit::Edit;
    pub use harebell_model::explore::{Hazard, Journey, LinkKind, ObjectGraph, Publication, Standing};
    pub use harebell_model::failure::Death;
    pub use harebell_model::group::*;
    pub use harebell_model::interchange::FileFormat;
    pub use harebell_model::links::{Link, LinkTls};
    pub use harebell_model::message::{Field, FieldChange, FieldDifference, parse_time};
    pub use harebell_model::monitor::{
        ConnectionRow, Endpoint, EndpointKind, HealthState, LinkRow, LinkState, Metric, NodeRow, QueueRow, Source, Unit,
    };
    pub use harebell_model::names::{QueueOwner, QueueRole};
    pub use harebell_model::objects::BrokerObject;
    pub use harebell_model::pattern::PatternChoice;
    pub use harebell_model::plain::{
        ArgumentRow, LeftOut, Plain, PlainBinding, PlainExchange, PlainPolicy, PlainQueue, QueueKind, TypedArguments,
    };
    pub use harebell_model::plan::{Action, Difference, ObjectKind, Risk, Step};
    pub use harebell_model::routing::{PartyRoute, RouteOutcome, Routing, RoutingTest, Sample, TestResult};
    pub use harebell_model::solution::*;
    pub use harebell_model::topology::Destination;
    pub use harebell_model::transport::{
        GroupValue, Input, Preset, QueueType, Section, Span, TransportRow, TransportSettings,
    };
    pub use harebell_model::{lasting, limits};
    pub use harebell_store::audit::{AuditAction, AuditEntry};
    pub use harebell_store::deployments::{DeploymentOutcome, DeploymentSummary};
    pub use harebell_store::failed::{Expired, Facet, FailedFilter, FailedRow, FailedStatus, Timeline};
    pub use harebell_store::groups::Retention;
    pub use harebell_store::resubmit::{ItemOutcome, ResubmitJob, ResubmitOptions, ResubmitState};

    pub use crate::access::api::*;
    pub use crate::alerts::api::*;
    pub use crate::cluster::api::*;
    pub use crate::connections::api::*;
    pub use crate::demo::api::*;
    pub use crate::deploy::api::*;
    pub use crate::design::api::*;
    pub use crate::dispatch::Done;
    pub use crate::error::{ApiError, ErrorCode};
    pub use crate::estate::api::*;
    pub use crate::events::Event;
    pub use crate::failed::api::*;
    pub use crate::jobs::Cancel;
    pub use crate::monitor::api::*;
    pub use crate::parties::api::*;
    pub use crate::routing::api::*;
    pub use crate::scope::Scope;
}
