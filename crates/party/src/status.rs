//! What a party can say of itself.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::locked;
use crate::shared::Shared;

/// The counts start when the party connects.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Status {
    /// Its name in the design, which a rename changes.
    pub party: String,
    /// The revision of the design that it follows.
    pub revision: i64,
    pub is_receiving: bool,
    /// It has stepped aside from a queue that a deployment is changing.
    pub is_paused: bool,
    /// Why sends are held up.
    pub pressure: Option<Pressure>,
    /// What it cannot do at present, and keeps trying.
    pub problems: Vec<String>,
    /// Taken by the broker.
    pub sent: u64,
    /// Refused, unanswered or never sent.
    pub undelivered: u64,
    /// Every delivery. Each is in hand, or went back to its queue, or is in one of the counts below.
    pub received: u64,
    pub in_hand: u64,
    pub handled: u64,
    /// Acknowledged unhandled, as no condition matched.
    pub filtered: u64,
    pub duplicates: u64,
    pub failed: u64,
    /// Handler errors after which there was another attempt to come.
    pub retries: u64,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Pressure {
    /// By a memory or disk alarm, with the broker's words for it.
    #[error("The broker takes no messages: {0}")]
    Blocked(String),
    /// With the root topic.
    #[error("A queue of {0} is full")]
    Full(String),
    #[error("{0}")]
    Disconnected(String),
}

#[derive(Default)]
pub(crate) struct Gauges {
    pub sent: Counter,
    pub undelivered: Counter,
    pub received: Counter,
    /// Deliveries that are no longer in hand.
    pub released: Counter,
    pub handled: Counter,
    pub filtered: Counter,
    pub duplicates: Counter,
    pub failed: Counter,
    pub retries: Counter,
    problems: Mutex<BTreeMap<String, String>>,
}

impl Gauges {
    /// Sets or clears what is wrong with one subject, and logs the change.
    pub fn problem(&self, subject: &str, problem: Option<String>) {
        let mut problems = locked(&self.problems);
        match problem {
            Some(problem) if problems.get(subject) != Some(&problem) => {
                tracing::warn!(subject, problem, "a party has a problem");
                problems.insert(subject.into(), problem);
            }
            None if problems.remove(subject).is_some() => tracing::info!(subject, "a party's problem has passed"),
            _ => {}
        }
    }
}

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

pub(crate) fn of(shared: &Shared) -> Status {
    let (gauges, pressure) = (&shared.gauges, shared.sending.pressure(shared.broker.as_ref()));
    let is_receiving = locked(&shared.reception).as_ref().is_some_and(|reception| reception.is_running());
    let problems = locked(&gauges.problems).values().cloned().collect();
    let (released, orders) = (gauges.released.get(), shared.orders.borrow());
    let party = orders.rules.party.clone();
    Status {
        is_paused: orders.rules.topics.keys().any(|topic| orders.paused.contains(&shared.names.queue(topic, &party))),
        party,
        revision: orders.revision,
        is_receiving,
        pressure,
        problems,
        sent: gauges.sent.get(),
        undelivered: gauges.undelivered.get(),
        received: gauges.received.get(),
        in_hand: gauges.received.get().saturating_sub(released),
        handled: gauges.handled.get(),
        filtered: gauges.filtered.get(),
        duplicates: gauges.duplicates.get(),
        failed: gauges.failed.get(),
        retries: gauges.retries.get(),
    }
}
