//! Mending: failed messages are collected into the database, found, read and edited there, and resubmitted.

pub mod api;
pub mod browse;
mod compression;
mod contents;
pub mod files;
pub mod index;
pub mod intake;
pub mod marks;
pub mod message;
pub mod resubmit;
pub mod retention;
pub mod search;
mod selection;

use harebell_store::groups::GroupKey;

use crate::engine::{Event, Shared};
use crate::error::{ApiError, Result};

/// Messages to a transaction of bulk work, so that it never keeps a collector waiting for long.
const CHUNK: usize = 2_000;

pub(crate) fn announce_change(engine: &Shared, key: &GroupKey) {
    engine.announce(Event::FailedChanged { solution: key.solution.clone(), group: key.group.clone() });
}

pub(crate) fn page_size(limit: Option<u32>) -> u32 {
    limit.unwrap_or(100).min(10_000)
}

/// For work on contents, which would hold up the tasks that read sockets.
pub(crate) async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)
}

/// SQLite's writers poll for the lock, and would never find it free between two chunks.
async fn give_way(messages: usize) {
    if messages > CHUNK {
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    }
}
