//! Keeps the statistics of a large vhost's queues for a few readings. They cost the broker three times what the totals do.

use std::time::{Duration, Instant};

use harebell_broker::management::QueueMetrics;

/// How many readings one listing serves.
const USES: u32 = 3;
const LONGEST_USE: Duration = Duration::from_secs(45);

#[derive(Default)]
pub(super) struct Statistics {
    queues: Vec<QueueMetrics>,
    listed: Option<Instant>,
    uses: u32,
}

impl Statistics {
    pub fn are_due(&self) -> bool {
        self.uses >= USES || self.listed.is_none_or(|listed| listed.elapsed() > LONGEST_USE)
    }

    /// Adds the newest statistics to a listing of totals.
    pub fn complete(&mut self, totals: Vec<QueueMetrics>, listed: Option<Vec<QueueMetrics>>) -> Vec<QueueMetrics> {
        if let Some(mut queues) = listed {
            queues.shrink_to_fit();
            *self = Self { queues, listed: Some(Instant::now()), uses: 0 };
        }
        self.uses += 1;
        QueueMetrics::combine(totals, &self.queues)
    }
}
