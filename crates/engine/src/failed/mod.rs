//! Mending: failed messages are collected into the database, read and edited there, and resubmitted.

pub mod api;
pub mod browse;
mod claims;
pub mod collect;
pub mod collectors;
pub mod resubmit;
mod sending;

use harebell_store::groups::GroupKey;

use crate::engine::{Event, Shared};

pub(crate) fn announce_change(engine: &Shared, key: &GroupKey) {
    engine.announce(Event::FailedChanged { solution: key.solution.clone(), group: key.group.clone() });
}
