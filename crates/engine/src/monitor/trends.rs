//! Remembers the last minutes of each queue and node, and adds what only time can tell to a picture.

use std::collections::HashMap;

use harebell_model::monitor::{Picture, Trend};

/// Seconds over which a queue's growth, its new failures, and a node's growth are taken.
const GROWTH: i64 = 30;
const NEW: i64 = 60;
const NODE_GROWTH: i64 = 120;

#[derive(Default)]
pub(super) struct Trends {
    queues: HashMap<String, OfQueue>,
    /// Memory in use, and free disk.
    nodes: HashMap<String, [Trend; 2]>,
}

#[derive(Default)]
struct OfQueue {
    depth: Trend,
    failures: Trend,
    stalled_since: Option<i64>,
}

impl Trends {
    pub fn depths(&self, queue: &str) -> Vec<Option<f64>> {
        self.queues.get(queue).map(|it| it.depth.values().collect()).unwrap_or_default()
    }

    /// `failures` has an entry for each queue.
    pub fn follow(&mut self, picture: &mut Picture, failures: &[Option<u64>], at: i64, is_continuous: bool) {
        let Self { mut queues, mut nodes } = std::mem::take(self);
        let note = |trend: &mut Trend, value: Option<u64>| {
            if !is_continuous {
                trend.interrupt();
            }
            trend.note(at, value.map(|value| value as f64));
        };
        for (queue, failures) in picture.queues.iter_mut().zip(failures) {
            let (name, mut it) =
                queues.remove_entry(&queue.name).unwrap_or_else(|| (queue.name.clone(), OfQueue::default()));
            note(&mut it.depth, queue.total);
            match failures {
                Some(_) => note(&mut it.failures, *failures),
                // No rise is taken across an unknown, and a queue whose failures go nowhere has nothing else.
                None => it.failures = Trend::default(),
            }
            let is_stalled =
                queue.unacked.is_some_and(|held| held > 0) && [queue.ack_rate, queue.delivery_rate] == [Some(0.0); 2];
            it.stalled_since = is_stalled.then(|| it.stalled_since.filter(|_| is_continuous).unwrap_or(at));
            queue.growth = it.depth.slope(GROWTH).or(queue.growth);
            queue.new_failures = it.failures.rise(NEW).map(|rise| rise as u64);
            queue.inner.growing_for = it.depth.rising_for();
            queue.inner.stalled_for = it.stalled_since.map_or(0.0, |since| (at - since) as f64 / 1e3);
            self.queues.insert(name, it);
        }
        for node in &mut picture.nodes {
            let [mut memory, mut disk] = nodes.remove(&node.name).unwrap_or_default();
            note(&mut memory, node.memory_used);
            note(&mut disk, node.disk_free);
            (node.memory_growth, node.disk_growth) = (memory.slope(NODE_GROWTH), disk.slope(NODE_GROWTH));
            self.nodes.insert(node.name.clone(), [memory, disk]);
        }
    }
}
