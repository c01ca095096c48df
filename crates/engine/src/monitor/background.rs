//! Reads, records and evaluates the monitored groups with nobody looking.
//!
//! Several processes may share a data folder. For each group one of them holds a lock file, and only that one does this.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use harebell_model::alerts::Evaluator;
use harebell_store::audit::AuditAction;
use harebell_store::groups::GroupKey;
use sha2::{Digest, Sha256};
use tokio::task::JoinHandle;

use super::api::{GetMonitoring, Monitoring, SetMonitoring};
use super::events;
use super::poller::Pace;
use super::recorder::Recorder;
use crate::dispatch::Context;
use crate::engine::{Shared, create_data_dir};
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;
use crate::{Engine, alerts};

/// How soon a change made by another process, or the end of that process, is noticed.
const RECHECK: Duration = Duration::from_secs(2);

pub(crate) async fn get(context: &Context, request: GetMonitoring) -> Result<Monitoring> {
    state(context, &context.target(&request.scope).await?).await
}

pub(crate) async fn switch(context: &Context, request: SetMonitoring) -> Result<Monitoring> {
    let target = context.target(&request.scope).await?;
    if let Some(on) = request.on {
        context.store.set_monitored(&target.key, request.on).await?;
        context
            .audit(&target.key, AuditAction::Switch.with(if on { "Monitoring on" } else { "Monitoring off" }))
            .await?;
        context.monitors.switched.notify_one();
    }
    state(context, &target).await
}

pub(crate) async fn state(engine: &Shared, target: &Target) -> Result<Monitoring> {
    let on = is_on(engine, target).await?;
    let is_held = File::open(lock_path(engine, &target.key)).is_ok_and(|file| file.try_lock_shared().is_err());
    Ok(Monitoring { on, running: on && is_held })
}

async fn is_on(engine: &Shared, target: &Target) -> Result<bool> {
    if let Some(is_on) = engine.store.is_monitored(&target.key).await? {
        return Ok(is_on);
    }
    let has_rules = target.revision.solution.alerts.iter().any(|rule| rule.applies_in(&target.group.name));
    Ok(has_rules || !alerts::personal::Personal::of(engine, &target.key).await?.rules.is_empty())
}

fn lock_path(engine: &Shared, key: &GroupKey) -> PathBuf {
    engine.data_dir.join(format!("monitors/{:x}.lock", Sha256::digest(format!("{}\n{}", key.solution, key.group))))
}

pub(crate) async fn supervise(engine: Engine) {
    let mut running = HashMap::new();
    while !engine.stopping.is_cancelled() {
        if let Err(error) = start_wanted(&engine, &mut running).await {
            tracing::warn!(%error, "cannot tell which groups to monitor");
        }
        engine.monitors.forget_unused();
        engine.stopping.run_until_cancelled(tokio::time::timeout(RECHECK, engine.monitors.switched.notified())).await;
    }
}

async fn start_wanted(engine: &Engine, running: &mut HashMap<GroupKey, JoinHandle<()>>) -> Result<()> {
    running.retain(|_, task| !task.is_finished());
    for head in engine.store.solutions().await? {
        // One solution that cannot be read is no reason to leave the others unwatched.
        let Ok(revision) = engine.revision(&head.id, head.revision).await else { continue };
        for group in &revision.solution.groups {
            let key = GroupKey { solution: head.id.clone(), group: group.name.clone() };
            if running.contains_key(&key) {
                continue;
            }
            let target = Target::new(revision.clone(), Some(&group.name))?;
            if !is_on(engine, &target).await? && !engine.store.has_unsettled_alerts(&key).await? {
                continue;
            }
            let path = lock_path(engine, &key);
            create_data_dir(&engine.data_dir.join("monitors"))?;
            let lock = File::create(&path).map_err(ApiError::file(&path))?;
            if lock.try_lock().is_ok() {
                running.insert(key.clone(), engine.tasks.spawn(watch(engine.clone(), key, lock)));
            }
        }
    }
    Ok(())
}

/// Until the group is gone or is no longer monitored.
async fn watch(engine: Engine, key: GroupKey, _lock: File) {
    let (mut watcher, mut complaint) = (Watcher::default(), None);
    while !engine.stopping.is_cancelled() {
        match watcher.turn(&engine, &key).await {
            Ok(true) => complaint = None,
            Ok(false) | Err(ApiError { code: ErrorCode::NotFound | ErrorCode::Cancelled, .. }) => return,
            Err(error) => {
                if complaint.replace(error.message.clone()).as_ref() != Some(&error.message) {
                    tracing::warn!(group = key.group, %error, "cannot record or alert");
                }
                engine.stopping.run_until_cancelled(tokio::time::sleep(RECHECK)).await;
            }
        }
    }
}

#[derive(Default)]
struct Watcher {
    recorder: Recorder,
    evaluator: Evaluator,
    handled_at: i64,
}

impl Watcher {
    /// Handles the newest reading, and waits a while for the next. False is the end.
    async fn turn(&mut self, engine: &Engine, key: &GroupKey) -> Result<bool> {
        let target = engine.target_of(key).await?;
        if !is_on(engine, &target).await? {
            alerts::evaluating::end_all(engine, &target).await?;
            let open: Vec<_> = engine.store.open_events(key).await?.iter().map(|event| event.id).collect();
            engine.store.change_events(key, &[], &open, harebell_store::now()).await?;
            return Ok(false);
        }
        let monitor = engine.monitors.of(&target);
        let reading = monitor.read(engine, &target, Pace::Background).await?;
        if reading.outcome.as_ref().is_err_and(|offline| offline.error.code == ErrorCode::PasswordRequired) {
            // Another process may have it.
            return Ok(false);
        }
        if std::mem::replace(&mut self.handled_at, reading.at) != reading.at {
            if !reading.follows {
                self.evaluator.start_over();
            }
            if !reading.follows || reading.outcome.is_err() {
                self.recorder.interrupt();
            }
            // The reading may have taken long, and the rules are to be as of now.
            let target = engine.target_of(key).await?;
            alerts::evaluating::evaluate(engine, &target, &mut self.evaluator, &reading).await?;
            events::record(&engine.store, key, &reading).await?;
            if let Ok(snapshot) = &reading.outcome {
                self.recorder.record(&engine.store, key, &snapshot.picture, reading.at).await?;
            }
        }
        let mut readings = monitor.latest.subscribe();
        let newer = async { readings.wait_for(|it| it.as_ref().is_some_and(|it| it.at != reading.at)).await.map(drop) };
        engine
            .stopping
            .run_until_cancelled(tokio::time::timeout(reading.due_in(Pace::Background).min(RECHECK), newer))
            .await;
        Ok(true)
    }
}
