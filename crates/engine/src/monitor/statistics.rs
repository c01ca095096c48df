//! Keeps the statistics of a large vhost's queues for a few readings. They cost the broker three times what the totals do.

use harebell_broker::management::QueueMetrics;

/// How many readings one listing serves. A limit in seconds would ask a slow broker for them in every reading.
const USES: u32 = 3;

#[derive(Default)]
pub(super) struct Statistics {
    queues: Vec<QueueMetrics>,
    uses_left: u32,
}

impl Statistics {
    pub fn are_due(&self) -> bool {
        self.uses_left == 0
    }

    /// Adds the newest statistics to a listing of totals.
    pub fn complete(&mut self, totals: Vec<QueueMetrics>, listed: Option<Vec<QueueMetrics>>) -> Vec<QueueMetrics> {
        if let Some(mut queues) = listed {
            queues.shrink_to_fit();
            *self = Self { queues, uses_left: USES };
        }
        self.uses_left = self.uses_left.saturating_sub(1);
        QueueMetrics::combine(totals, &self.queues)
    }
}
