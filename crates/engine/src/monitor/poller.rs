//! Decides when a group's broker is read. However many ask, one reading is under way at a time, and all get its result.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use harebell_model::group::GroupSettings;
use harebell_store::groups::GroupKey;
use tokio::sync::{Notify, watch};

use super::api::Offline;
use super::drift::DriftCheck;
use super::events::Events;
use super::log::Log;
use super::reader::{Reader, Snapshot};
use super::trends::Trends;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;
use crate::scope::{Scope, Target};
use crate::{Allowance, Engine};

/// The broker rests this many times as long as its last answer took.
pub(super) const REST: u32 = 4;
const REFRESH: Duration = Duration::from_secs(3);
const LONGEST_REST: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub(super) enum Pace {
    Viewed,
    Background,
}

#[derive(Default)]
pub(crate) struct Monitors {
    groups: Mutex<HashMap<GroupKey, Arc<Monitor>>>,
    /// Says that another group may have to be monitored.
    pub(super) switched: Notify,
}

pub(super) struct Monitor {
    settings: GroupSettings,
    reader: tokio::sync::Mutex<Reader>,
    pub latest: watch::Sender<Option<Arc<Reading>>>,
    /// Rises when something has been done that the next answer must show.
    generation: AtomicU64,
    was_viewed: AtomicBool,
    refreshes: Allowance,
    pub trends: Mutex<Trends>,
    pub drift: DriftCheck,
    pub log: Log,
}

pub(crate) struct Reading {
    /// Unix milliseconds.
    pub at: i64,
    pub outcome: std::result::Result<Snapshot, Offline>,
    pub events: Events,
    /// It follows on from the reading before, with no pause in between.
    pub(super) follows: bool,
    pub(super) took: Duration,
    /// Readings in a row that have failed.
    pub(super) failures: u32,
    pub(super) ended: Instant,
    pub(super) generation: u64,
}

impl Reading {
    pub fn snapshot(&self) -> Result<&Snapshot> {
        self.outcome.as_ref().map_err(|offline| offline.error.clone())
    }

    pub(super) fn rest(&self, pace: Pace) -> Duration {
        // Views ask every two seconds, and are not to miss a turn by a moment.
        let (shortest, longest_back_off) = match pace {
            Pace::Viewed => (Duration::from_millis(1_500), 10),
            Pace::Background => (Duration::from_secs(4), 30),
        };
        let doubling = |first: u64, last: u64| Duration::from_secs((first << self.failures.min(10)).min(last));
        match self.outcome.as_ref().map_err(|offline| offline.error.code) {
            Ok(_) | Err(ErrorCode::PasswordRequired) => (self.took * REST).clamp(shortest, LONGEST_REST),
            // Repeating a refused login can lock the account.
            Err(ErrorCode::LoginRefused) => doubling(15, 600),
            Err(_) => doubling(1, longest_back_off).max(self.took),
        }
    }

    pub(super) fn due_in(&self, pace: Pace) -> Duration {
        // After the machine has slept, only the clock on the wall has moved.
        let slept = Duration::from_millis((harebell_store::now() - self.at).max(0).unsigned_abs());
        self.rest(pace).saturating_sub(self.ended.elapsed().max(slept))
    }
}

impl Monitors {
    pub(super) fn of(&self, target: &Target) -> Arc<Monitor> {
        let mut groups = locked(&self.groups);
        groups.get(&target.key).filter(|it| it.settings == target.group.settings).cloned().unwrap_or_else(|| {
            let monitor = Arc::new(Monitor::new(target.group.settings.clone()));
            groups.insert(target.key.clone(), monitor.clone());
            monitor
        })
    }

    /// Another group may have to be monitored.
    pub fn wake(&self) {
        self.switched.notify_one();
    }

    /// It asks no broker.
    pub(super) fn latest(&self, target: &Target) -> Option<Arc<Reading>> {
        let groups = locked(&self.groups);
        groups.get(&target.key).filter(|it| it.settings == target.group.settings)?.latest.borrow().clone()
    }

    /// Makes the next request read the broker.
    pub fn outdate(&self, key: &GroupKey) {
        locked(&self.groups).get(key).map(|monitor| monitor.generation.fetch_add(1, Relaxed));
    }

    /// For a team, whose wishes add up. Nor may they hasten a login that the broker has refused.
    pub(super) fn may_refresh(&self, target: &Target) -> bool {
        let is_refused = |it: Arc<Reading>| it.snapshot().is_err_and(|error| error.code == ErrorCode::LoginRefused);
        !self.latest(target).is_some_and(is_refused) && self.of(target).refreshes.take("").is_ok()
    }

    /// It rises whenever that is asked for.
    pub fn generation(&self, target: &Target) -> u64 {
        self.of(target).generation.load(Relaxed)
    }

    /// The same as `outdate`, after a change to the topology.
    pub fn outdate_topology(&self, key: &GroupKey) {
        locked(&self.groups).get(key).inspect(|monitor| monitor.drift.forget());
        self.outdate(key);
    }

    /// Lets go of the figures that nobody has asked for in a long time.
    pub(super) fn forget_unused(&self) {
        let is_used = |reading: &Arc<Reading>| reading.ended.elapsed() < 4 * LONGEST_REST;
        locked(&self.groups).retain(|_, monitor| monitor.latest.borrow().as_ref().is_none_or(is_used));
    }
}

impl Monitor {
    fn new(settings: GroupSettings) -> Self {
        let (reader, latest, generation, was_viewed, trends, drift, log) = Default::default();
        let refreshes = Allowance::new(1, REFRESH);
        Self { settings, refreshes, reader, latest, generation, was_viewed, trends, drift, log }
    }

    pub async fn read(self: &Arc<Self>, engine: &Engine, target: &Target, pace: Pace) -> Result<Arc<Reading>> {
        let wanted = self.generation.load(Relaxed);
        // What is in memory costs nothing to read.
        let valid = || self.latest.borrow().clone().filter(|it| it.generation >= wanted && !target.is_serverless());
        let current = || valid().filter(|reading| !reading.due_in(pace).is_zero());
        if let Some(reading) = current() {
            return Ok(reading);
        }
        let mut reader = match (self.reader.try_lock(), valid(), pace) {
            (Ok(reader), ..) => reader,
            // A slow broker is not to hold up every view.
            (_, Some(last), Pace::Viewed) if last.ended.elapsed() < 2 * last.rest(Pace::Background) => return Ok(last),
            _ => self.reader.lock().await,
        };
        if let Some(reading) = current() {
            return Ok(reading);
        }
        let (last, generation) = (self.latest.borrow().clone(), self.generation.load(Relaxed));
        // However often a reading is asked for, the broker has at least half of its time to itself.
        let pause = last
            .iter()
            .filter(|last| last.outcome.is_ok())
            .map(|last| last.took.saturating_sub(last.ended.elapsed()))
            .sum();
        let reading = async {
            tokio::time::sleep(pause).await;
            reader.read(engine, self, target, last.as_deref(), generation).await
        };
        let reading = Arc::new(engine.stopping.run_until_cancelled(reading).await.ok_or_else(ApiError::cancelled)??);
        self.latest.send_replace(Some(reading.clone()));
        Ok(reading)
    }
}

impl Engine {
    /// For a view. A group that has been looked at in a window or a browser is monitored from then on.
    pub(crate) async fn view(&self, scope: &Scope) -> Result<(Target, Arc<Reading>)> {
        let target = self.target(scope).await?;
        let monitor = self.monitors.of(&target);
        if self.parties.is_lasting()
            && !monitor.was_viewed.swap(true, Relaxed)
            && self.store.is_monitored(&target.key).await?.is_none()
        {
            self.store.set_monitored(&target.key, None).await?;
            self.monitors.switched.notify_one();
        }
        let reading = monitor.read(self, &target, Pace::Viewed).await?;
        Ok((target, reading))
    }
}
