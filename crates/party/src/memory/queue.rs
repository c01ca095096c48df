//! One party's queue of one memory topic, with the retries that wait to come back to it.

use std::collections::VecDeque;
use std::sync::Arc;

use harebell_model::message::Message;
use harebell_model::transport::{Overflow, Transport};
use tokio::sync::Notify;
use tokio::time::Instant;

#[derive(Default)]
pub(super) struct Queue {
    pub patterns: Vec<String>,
    pub transport: Transport,
    /// Each with the time when it came, or for a retry, when it is due.
    pub ready: VecDeque<(Arc<Message>, Instant)>,
    pub retries: VecDeque<(Arc<Message>, Instant)>,
    pub bytes: usize,
    pub in_hand: usize,
    pub consumers: usize,
    pub stirred: Arc<Notify>,
    /// Of arrivals, deliveries and finished messages.
    pub meters: [Meter; 3],
}

/// Events a second, over a window that ends when someone looks.
#[derive(Default)]
pub(super) struct Meter {
    pub count: u64,
    since: Option<Instant>,
    rate: f64,
}

impl Meter {
    pub fn rate(&mut self) -> f64 {
        let seconds = self.since.map(|since| since.elapsed().as_secs_f64());
        if seconds.is_none_or(|seconds| seconds >= 1.0) {
            *self = Self {
                count: 0,
                since: Some(Instant::now()),
                rate: seconds.map_or(0.0, |seconds| self.count as f64 / seconds),
            };
        }
        self.rate
    }
}

impl Queue {
    /// None if it refuses the message. Otherwise, those that it pushed out.
    pub fn offer(&mut self, message: &Arc<Message>) -> Option<Vec<Arc<Message>>> {
        if self.transport.overflow == Overflow::RejectPublish && self.is_over(1, message.body.len()) {
            return None;
        }
        self.push(message.clone());
        Some(std::iter::from_fn(|| self.is_over(0, 0).then(|| self.pop())?.map(|(message, _)| message)).collect())
    }

    fn is_over(&self, more: usize, more_bytes: usize) -> bool {
        let over = |bound: Option<i64>, amount: usize| bound.is_some_and(|bound| amount as i64 > bound);
        over(self.transport.max_length.0, self.ready.len() + more)
            || over(self.transport.max_bytes.0, self.bytes + more_bytes)
    }

    /// Past any bound.
    pub fn push(&mut self, message: Arc<Message>) {
        self.bytes += message.body.len();
        self.meters[0].count += 1;
        self.ready.push_back((message, Instant::now()));
        self.stirred.notify_waiters();
    }

    pub fn pop(&mut self) -> Option<(Arc<Message>, Instant)> {
        self.ready.pop_front().inspect(|(message, _)| self.bytes -= message.body.len())
    }

    pub fn give_back(&mut self, entry: (Arc<Message>, Instant)) {
        self.bytes += entry.0.body.len();
        self.ready.push_front(entry);
        self.stirred.notify_waiters();
    }

    /// Brings back the retries that are due, and gives the messages that have expired.
    pub fn catch_up(&mut self) -> Vec<Arc<Message>> {
        let now = Instant::now();
        while let Some((retry, _)) = self.retries.pop_front_if(|(_, due)| *due <= now) {
            self.push(retry);
        }
        let Some(lifetime) = self.transport.time_to_live.0 else { return Vec::new() };
        let expired = self.ready.iter().take_while(|(_, since)| *since + lifetime.duration() <= now).count();
        (0..expired).filter_map(|_| Some(self.pop()?.0)).collect()
    }
}
