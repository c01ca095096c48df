//! Keeps a collector running for each group that has collecting switched on, whichever process switched it.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use harebell_broker::transfer::Until;
use harebell_store::groups::GroupKey;
use tokio::sync::Notify;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::announce_change;
use super::api::SetCollecting;
use super::collect::{self, Source};
use crate::Engine;
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::{Job, locked};
use crate::scope::Target;

/// How soon a change made by another process, or a broker that has come back, is noticed.
const RECHECK: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Collectors {
    errors: Mutex<HashMap<GroupKey, ApiError>>,
    changed: Notify,
}

impl Collectors {
    /// Says that the switches or the queues may have changed.
    pub fn wake(&self) {
        self.changed.notify_waiters();
    }

    pub fn error(&self, key: &GroupKey) -> Option<ApiError> {
        locked(&self.errors).get(key).cloned()
    }

    async fn pause(&self) {
        let _ = tokio::time::timeout(RECHECK, self.changed.notified()).await;
    }
}

pub(crate) async fn switch(context: &Context, request: SetCollecting) -> Result<Done> {
    let key = context.target(&request.scope).await?.key;
    context.store.set_collecting(&key, request.on).await?;
    tracing::info!(group = key.group, on = request.on, "switched collecting");
    context.collectors.wake();
    announce_change(context, &key);
    Ok(Done {})
}

pub(crate) async fn supervise(engine: Engine) {
    let mut running: HashMap<GroupKey, DropGuard> = HashMap::new();
    while !engine.stopping.is_cancelled() {
        match engine.store.collecting_groups().await {
            Ok(wanted) => {
                running.retain(|key, _| wanted.contains(key));
                for key in wanted {
                    running.entry(key.clone()).or_insert_with(|| {
                        let stop = engine.stopping.child_token();
                        engine.tasks.spawn(keep_collecting(engine.clone(), key, stop.clone()));
                        stop.drop_guard()
                    });
                }
            }
            Err(error) => tracing::warn!(%error, "cannot read which groups to collect"),
        }
        engine.stopping.run_until_cancelled(engine.collectors.pause()).await;
    }
}

async fn keep_collecting(engine: Engine, key: GroupKey, stop: CancellationToken) {
    while !stop.is_cancelled() {
        match collect_until_changed(&engine, &key, &stop).await {
            Err(error) if error.code != ErrorCode::Cancelled => {
                let message = error.message.clone();
                if locked(&engine.collectors.errors)
                    .insert(key.clone(), error)
                    .is_none_or(|last| last.message != message)
                {
                    tracing::warn!(group = key.group, error = ?message, "cannot collect, and will keep trying");
                }
                stop.run_until_cancelled(engine.collectors.pause()).await;
            }
            _ => {}
        }
    }
    locked(&engine.collectors.errors).remove(&key);
}

async fn collect_until_changed(engine: &Shared, key: &GroupKey, stop: &CancellationToken) -> Result<()> {
    let Some(found) = stop.run_until_cancelled(survey(engine, key)).await else { return Ok(()) };
    let (target, sources) = found?;
    let job = Job::begin(engine, None)?;
    let watch = async {
        loop {
            engine.collectors.pause().await;
            // Only now is it plain that the collector has not failed again at once.
            locked(&engine.collectors.errors).remove(key);
            let now = survey(engine, key).await;
            if !now.is_ok_and(|(now, found)| found == sources && now.group.settings == target.group.settings) {
                break;
            }
        }
    };
    if sources.is_empty() {
        stop.run_until_cancelled(watch).await;
        return Ok(());
    }
    let mut collecting = std::pin::pin!(collect::run(engine, &target, &sources, Until::Stopped, &job));
    tokio::select! {
        outcome = &mut collecting => outcome.map(drop),
        _ = stop.run_until_cancelled(watch) => {
            job.stop.cancel();
            collecting.await.map(drop)
        }
    }
}

async fn survey(engine: &Shared, key: &GroupKey) -> Result<(Target, Vec<Source>)> {
    let target = engine.target_of(key).await?;
    let (queues, lock) = (collect::list_queues(engine, &target).await?, target.names.deployment_lock());
    // A consumer would keep a deployment from replacing or removing the queue.
    let is_deploying = queues.iter().any(|found| found.queue.name == lock);
    let sources = if is_deploying { Vec::new() } else { collect::sources(queues, &target, &[])? };
    Ok((target, sources))
}
