//! Gives each finding its start and its end, and keeps them as events.

use std::collections::HashMap;
use std::sync::Arc;

use harebell_model::monitor::Finding;
use harebell_store::Store;
use harebell_store::groups::GroupKey;
use harebell_store::health::{EVENTS, StoredEvent};

use super::api::HealthEvent;
use super::poller::Reading;
use crate::error::Result;

/// Milliseconds within which a finding that comes back is still the same event. Light traffic makes figures flicker.
const GRACE: i64 = 15_000;
/// Of the findings of one reading, the worst so many are stored.
const STORED: usize = 200;
const DAY: i64 = 86_400_000;

#[derive(Default)]
pub(super) struct Journal {
    /// By a finding's key, the events that are not over. None until the database has said what was open.
    open: Option<HashMap<String, Arc<HealthEvent>>>,
}

pub(crate) struct Events {
    /// What is wrong now, the worst first.
    pub lasting: Vec<Arc<HealthEvent>>,
    /// What has ended and may yet come back, the last first.
    pub(super) ending: Vec<Arc<HealthEvent>>,
    /// What has ended for good in the last day, the last first.
    pub(super) past: Vec<Arc<HealthEvent>>,
}

impl Journal {
    /// Without `is_whole`, what is not among the findings may still hold.
    pub async fn date(
        &mut self,
        store: &Store,
        key: &GroupKey,
        findings: Vec<Finding>,
        at: i64,
        is_whole: bool,
    ) -> Result<Events> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => {
                let stored = store.open_events(key).await?.into_iter();
                stored.map(|it| (it.finding.0.key(), Arc::new(it.into()))).collect()
            }
        };
        open.retain(|_, event| event.ended_at.is_none_or(|ended| at - ended < GRACE));
        let lasting = findings.into_iter().map(|finding| {
            let started_at = open.remove(&finding.key()).map_or(at, |event| event.started_at);
            Arc::new(HealthEvent { finding, started_at, ended_at: None })
        });
        let mut lasting: Vec<_> = lasting.collect();
        // `collect` keeps the allocation of the findings, which are far larger than pointers.
        lasting.shrink_to_fit();
        for event in open.values_mut().filter(|event| is_whole && event.ended_at.is_none()) {
            Arc::make_mut(event).ended_at = Some(at);
        }
        let mut ending: Vec<_> = open.values().filter(|event| event.ended_at.is_some()).cloned().collect();
        ending.sort_by_key(|event| std::cmp::Reverse((event.ended_at, event.started_at)));
        open.extend(lasting.iter().map(|event| (event.finding.key(), event.clone())));
        self.open = Some(open);
        let past = store.ended_events(key, at - DAY, EVENTS).await?.into_iter().map(|it| Arc::new(it.into())).collect();
        Ok(Events { lasting, ending, past })
    }
}

pub(super) async fn record(store: &Store, key: &GroupKey, reading: &Reading) -> Result<()> {
    let mut open: HashMap<_, _> = store.open_events(key).await?.iter().map(|it| (it.finding.0.key(), it.id)).collect();
    let Events { lasting, ending, .. } = &reading.events;
    let new = lasting.iter().enumerate().filter(|(_, event)| open.remove(&event.finding.key()).is_none());
    let started: Vec<_> = new.filter(|(rank, _)| *rank < STORED).map(|(_, it)| (&it.finding, it.started_at)).collect();
    ending.iter().for_each(|event| _ = open.remove(&event.finding.key()));
    // While the broker cannot be read, nothing is known to have ended.
    let ended: Vec<_> = open.into_values().filter(|_| reading.outcome.is_ok()).collect();
    if !started.is_empty() || !ended.is_empty() {
        store.change_events(key, &started, &ended, reading.at - GRACE).await?;
    }
    Ok(())
}

impl From<StoredEvent> for HealthEvent {
    fn from(StoredEvent { finding, started_at, ended_at, .. }: StoredEvent) -> Self {
        Self { finding: finding.0, started_at, ended_at }
    }
}
