//! What slows a resubmit down or stops it: its rate, and messages that fail again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use harebell_store::resubmit::{ResubmitJob, ResubmitOptions};
use tokio::time::Instant;

use crate::connections::Session;

/// A job that is to stop by itself starts at this rate, and doubles it each second until it passes the other.
const SLOW_START: std::ops::Range<f64> = 10.0..20_000.0;
const DEPTH_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Pace {
    rate: Option<f64>,
    slow_since: Option<Instant>,
    pub next_turn: Instant,
}

impl Pace {
    pub fn new(options: &ResubmitOptions) -> Self {
        Self { rate: options.rate, slow_since: options.stop_after.map(|_| Instant::now()), next_turn: Instant::now() }
    }

    /// None at full speed.
    pub fn rate(&self) -> Option<f64> {
        let slow = self.slow_since.map(|since| SLOW_START.start * since.elapsed().as_secs_f64().exp2());
        slow.filter(|rate| *rate < SLOW_START.end).into_iter().chain(self.rate).reduce(f64::min)
    }

    /// A twentieth of a second's worth, so that receivers see an even flow.
    pub fn length(&self, most: usize) -> usize {
        self.rate().map_or(most, |rate| ((rate / 20.0) as usize).clamp(1, most))
    }

    pub fn spend(&mut self, messages: usize) {
        if let Some(rate) = self.rate() {
            self.next_turn = Instant::now() + Duration::from_secs_f64(messages as f64 / rate);
        }
    }
}

/// Counts what has failed again: those that a collector has linked to the job, and, for want of a collector, what the
/// queues that they came from have gained. That gain may be other messages, so it errs towards stopping.
pub(super) struct Relapses {
    limit: Option<u32>,
    linked_before: u64,
    session: Option<Arc<Session>>,
    /// By queue: the fewest messages that it was seen with, and the latest figure.
    depths: HashMap<String, Option<(u32, u32)>>,
    measured: Instant,
}

impl Relapses {
    pub fn new(job: &ResubmitJob, session: Option<Arc<Session>>) -> Self {
        let limit = job.options.0.stop_after;
        let session = session.filter(|_| limit.is_some());
        Self { limit, linked_before: job.failed_again, session, depths: HashMap::new(), measured: Instant::now() }
    }

    /// Before the first of its messages is sent.
    pub async fn watch(&mut self, queue: String) {
        if let Some(session) = self.session.as_ref().filter(|_| !self.depths.contains_key(&queue)) {
            let depth = session.amqp.counts(&queue).await.ok().map(|counts| (counts.ready, counts.ready));
            self.depths.insert(queue, depth);
        }
    }

    /// The reason to stop, if there is one.
    pub async fn check(&mut self, job: &ResubmitJob) -> Option<String> {
        let limit = self.limit?;
        if let Some(session) = self.session.as_ref().filter(|_| self.measured.elapsed() >= DEPTH_INTERVAL) {
            for (queue, depth) in &mut self.depths {
                let Some((fewest, latest)) = depth else { continue };
                *latest = session.amqp.counts(queue).await.map_or(*latest, |counts| counts.ready);
                *fewest = (*fewest).min(*latest);
            }
            self.measured = Instant::now();
        }
        let gained: u64 = self.depths.values().flatten().map(|(fewest, latest)| u64::from(latest - fewest)).sum();
        let again = job.failed_again - self.linked_before + gained;
        (again >= limit.into())
            .then(|| format!("{again} {} failed again", if again == 1 { "message has" } else { "messages have" }))
    }
}
