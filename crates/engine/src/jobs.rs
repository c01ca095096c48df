//! Long work that reports progress and can be cancelled, under an id that its caller chooses.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use ts_rs::TS;

use crate::dispatch::{Context, Done};
use crate::engine::{Event, Shared};
use crate::error::{ApiError, ErrorCode, Result};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

/// Each user has ids of their own, and so can neither follow nor cancel the job of another.
type Id = (Option<i64>, String);

pub(crate) struct Job<'a> {
    engine: &'a Shared,
    id: Option<Id>,
    pub stop: CancellationToken,
    reported: Mutex<Option<Instant>>,
    _watch: Option<AbortOnDropHandle<()>>,
}

impl<'a> Job<'a> {
    /// Nobody hears of its progress, and only the engine's stop cancels it.
    pub fn unattended(engine: &'a Shared) -> Self {
        Self { engine, id: None, stop: engine.stopping.child_token(), reported: Mutex::new(None), _watch: None }
    }

    /// Without an id, nobody hears of it. It is cancelled when its user is disabled or loses a role.
    pub fn begin(context: &'a Context, id: Option<String>) -> Result<Self> {
        let (engine, id): (&Shared, _) = (context, id.map(|id| (context.caller.user_id(), id)));
        let stop = engine.stopping.child_token();
        if let Some(id) = &id {
            let mut running = locked(&engine.jobs.running);
            if running.contains_key(id) {
                return Err(ApiError::new(ErrorCode::Conflict, format!("The job {:?} is already running", id.1)));
            }
            running.insert(id.clone(), stop.clone());
        }
        let _watch = context.caller.user().map(|user| {
            let (outstayed, stop) = (context.engine.clone().until_demoted(user.clone()), stop.clone());
            AbortOnDropHandle::new(tokio::spawn(outstayed.map(move |()| stop.cancel())))
        });
        Ok(Self { engine, id, stop, reported: Mutex::new(None), _watch })
    }

    /// A part of this job that is cancelled with it, and reports nothing.
    pub fn part(&self) -> Self {
        Self { engine: self.engine, id: None, stop: self.stop.child_token(), reported: Mutex::new(None), _watch: None }
    }

    /// Drops reports that come faster than anyone could read them, but never one that starts or ends a stage.
    pub fn progress(&self, label: &str, done: u64, total: Option<u64>) {
        let Some((user, job)) = self.id.clone() else { return };
        let mut reported = locked(&self.reported);
        if done == 0 || Some(done) == total || reported.is_none_or(|at| at.elapsed() >= PROGRESS_INTERVAL) {
            *reported = Some(Instant::now());
            self.engine.announce(Event::Progress { user, job, label: label.into(), done, total });
        }
    }

    /// For work that is safe to drop at any point.
    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.stop.run_until_cancelled(work).await.unwrap_or_else(|| Err(ApiError::cancelled()))
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            locked(&self.engine.jobs.running).remove(id);
        }
    }
}

/// Messages a second.
pub(crate) fn check_rate(rate: Option<f64>) -> Result<()> {
    const RATES: std::ops::RangeInclusive<f64> = 0.001..=1_000_000.0;
    let invalid = || {
        ApiError::invalid_request(format!("the rate is from {} to {} messages a second", RATES.start(), RATES.end()))
    };
    rate.is_none_or(|rate| RATES.contains(&rate)).then_some(()).ok_or_else(invalid)
}

#[derive(Default)]
pub(crate) struct Jobs {
    running: Mutex<HashMap<Id, CancellationToken>>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Cancel {
    pub job: String,
}

/// A job that has already ended is no error: the click came a moment late.
pub(crate) async fn cancel(context: &Context, request: Cancel) -> Result<Done> {
    if let Some(stop) = locked(&context.jobs.running).get(&(context.caller.user_id(), request.job)) {
        stop.cancel();
    }
    Ok(Done {})
}

/// The engine's mutexes guard plain maps and flags, which a panic elsewhere cannot leave half-changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
