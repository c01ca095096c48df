//! Keeps collectors running for the sources that are switched on, whichever process switched them.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use harebell_broker::transfer::Until;
use harebell_store::audit::AuditAction;
use harebell_store::groups::GroupKey;
use tokio::sync::Notify;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::collector::Collector;
use super::locks::Holders;
use super::sources::{self, Source};
use crate::Engine;
use crate::Role;
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::announce_change;
use crate::failed::api::{Collected, SetCollecting};
use crate::jobs::{Job, locked};
use crate::scope::Target;

/// How soon a change made by another process, or a broker that has come back, is noticed.
const RECHECK: Duration = Duration::from_secs(3);

/// A picked queue, or with None, a group's own queues. Each has its connection, so that one which the user may not
/// read does not stop the others.
type Unit = (GroupKey, Option<String>);

#[derive(Default)]
pub(crate) struct Collectors {
    errors: Mutex<HashMap<Unit, ApiError>>,
    changed: Notify,
}

impl Collectors {
    /// Says that the switches or the queues may have changed.
    pub fn wake(&self) {
        self.changed.notify_waiters();
    }

    pub fn error(&self, key: &GroupKey) -> Option<ApiError> {
        let errors = locked(&self.errors);
        errors.iter().filter(|(unit, _)| unit.0 == *key).min_by_key(|(unit, _)| &unit.1).map(|(_, error)| error.clone())
    }

    pub(super) fn error_of(&self, key: &GroupKey, picked: Option<&str>) -> Option<ApiError> {
        locked(&self.errors).get(&(key.clone(), picked.map(String::from))).cloned()
    }

    async fn pause(&self) {
        let _ = tokio::time::timeout(RECHECK, self.changed.notified()).await;
    }
}

pub(crate) async fn switch(context: &Context, request: SetCollecting) -> Result<Done> {
    let (target, on) = (context.target(&request.scope).await?, request.on);
    let key = &target.key;
    match &request.queue {
        None => context.store.set_collecting(key, &format!("{}.", target.names.instance()), on).await?,
        Some(queue) => {
            if on {
                context.require_queue(&[Role::Operator], &target, queue).await?;
                let queues = sources::queues(context, &target).await?;
                let found = sources::find(&queues, &target, queue)?;
                let source = Source::new(found, &target)?;
                if target.names.is_derived(queue) && !sources::is_own(found, &target.names) {
                    let message = format!(
                        "{} holds messages that have not failed, and collecting would take them all",
                        source.queue
                    );
                    return Err(ApiError::new(ErrorCode::NotAllowed, message)
                        .hint("Collect it once, if that is what you mean."));
                }
            }
            context.store.set_source(key, queue, Some(on).filter(|on| *on || !request.forget)).await?;
        }
    }
    let all = if on { "the solution's own queues" } else { "every source" };
    let detail =
        format!("Collecting {} for {}", if on { "on" } else { "off" }, request.queue.as_deref().unwrap_or(all));
    context.collectors.wake();
    context.monitors.outdate(key);
    context.audit(key, AuditAction::Switch.with(detail)).await?;
    announce_change(context, key);
    Ok(Done {})
}

pub(crate) async fn supervise(engine: Engine) {
    let mut running: HashMap<Unit, DropGuard> = HashMap::new();
    while !engine.stopping.is_cancelled() {
        match units(&engine).await {
            Ok(wanted) => {
                running.retain(|unit, _| wanted.contains(unit));
                for unit in wanted {
                    running.entry(unit.clone()).or_insert_with(|| {
                        let stop = engine.stopping.child_token();
                        engine.tasks.spawn(keep_collecting(engine.clone(), unit, stop.clone()));
                        stop.drop_guard()
                    });
                }
            }
            Err(error) => tracing::warn!(%error, "cannot read which groups to collect"),
        }
        engine.stopping.run_until_cancelled(engine.collectors.pause()).await;
    }
}

async fn units(engine: &Shared) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for key in engine.store.collecting_groups().await? {
        let (switches, Ok(target)) = (engine.store.switches(&key).await?, engine.target_of(&key).await) else {
            continue;
        };
        let on = switches.by_queue.into_iter().filter(|(_, on)| *on).map(|(queue, _)| queue);
        let (own, picked): (Vec<_>, Vec<_>) = on.partition(|queue| target.names.is_derived(queue));
        units.extend((switches.own || !own.is_empty()).then(|| (key.clone(), None)));
        units.extend(picked.into_iter().map(|queue| (key.clone(), Some(queue))));
    }
    Ok(units)
}

async fn keep_collecting(engine: Engine, unit: Unit, stop: CancellationToken) {
    while !stop.is_cancelled() {
        let Err(mut error) = collect_until_changed(&engine, &unit, &stop).await else { continue };
        // Each try would hand messages back, and a quorum queue drops them at its delivery limit.
        let (is_final, message) = (error.code == ErrorCode::Storage, error.message.clone());
        if is_final {
            error = error.hint("Make room on the data folder's disk, then switch collecting off and on again.");
        } else if error.code == ErrorCode::Cancelled {
            continue;
        }
        if locked(&engine.collectors.errors).insert(unit.clone(), error).is_none_or(|last| last.message != message) {
            tracing::warn!(group = unit.0.group, error = ?message, will_retry = !is_final, "cannot collect");
            announce_change(&engine, &unit.0);
        }
        if is_final {
            stop.cancelled().await;
        }
        stop.run_until_cancelled(engine.collectors.pause()).await;
    }
    locked(&engine.collectors.errors).remove(&unit);
}

async fn collect_until_changed(engine: &Shared, unit: &Unit, stop: &CancellationToken) -> Result<()> {
    let Some(found) = stop.run_until_cancelled(survey(engine, unit)).await else { return Ok(()) };
    let (target, sources, _) = found?;
    let collector =
        if sources.is_empty() { None } else { Some(Collector::lock(engine, &target, sources.clone()).await?) };
    let held = collector.as_ref().map(|collector| collector.held.clone()).unwrap_or_default();
    let watch = async {
        loop {
            engine.collectors.pause().await;
            // Only now is it plain that the collector has not failed again at once.
            locked(&engine.collectors.errors).remove(unit);
            // A picked queue that is being collected needs no listing: its end is the end of its consumer.
            let is_same = if unit.1.is_some() && held.is_empty() {
                engine.target_of(&unit.0).await.is_ok_and(|now| now.group.settings == target.group.settings)
            } else {
                survey(engine, unit).await.is_ok_and(|(now, found, holders)| {
                    let is_held = |source: &Source| holders.get(&source.queue).is_some();
                    found == sources && now.group.settings == target.group.settings && held.iter().all(is_held)
                })
            };
            if !is_same {
                break;
            }
        }
    };
    let job = Job::unattended(engine);
    let mut collecting = std::pin::pin!(async {
        if let Some(collector) = collector {
            collector.run(Until::Stopped, &job, &mut Collected::default()).await?;
        }
        job.stop.cancelled().await;
        Ok(())
    });
    tokio::select! {
        outcome = &mut collecting => outcome,
        _ = stop.run_until_cancelled(watch) => {
            job.stop.cancel();
            collecting.await
        }
    }
}

async fn survey(engine: &Shared, (key, picked): &Unit) -> Result<(Target, Vec<Source>, Holders)> {
    let target = engine.target_of(key).await?;
    let (queues, switches) = (sources::queues(engine, &target).await?, engine.store.switches(key).await?);
    let chosen = match picked {
        Some(queue) => vec![sources::find(&queues, &target, queue)?],
        // A consumer would keep a deployment from replacing or removing the queue.
        None if sources::find(&queues, &target, &target.names.deployment_lock()).is_ok() => Vec::new(),
        None => queues
            .iter()
            .filter(|it| sources::is_own(it, &target.names) && switches.is_on(&it.queue.name, true))
            .collect(),
    };
    let sources = chosen.into_iter().map(|found| Source::new(found, &target)).collect::<Result<_>>()?;
    Ok((target, sources, Holders::of(engine, &queues)))
}
