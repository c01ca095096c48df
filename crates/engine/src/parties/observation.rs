//! What a test client has seen: its last arrivals, their latency, and its rates.

use std::collections::VecDeque;
use std::time::Instant;

use harebell_party::{Incoming, Status, hosting};

use super::api::{Arrival, Behaviour, Latency};

const ARRIVALS: usize = 200;
const LATENCIES: usize = 1_000;
const BODY_BYTES: usize = 16 << 10;

pub(super) struct Observation {
    pub behaviour: Behaviour,
    pub arrivals: VecDeque<Arrival>,
    /// Sent and received a second.
    pub rates: [f64; 2],
    pub watched_at: Instant,
    latencies: VecDeque<f64>,
    sample: (Instant, [u64; 2]),
}

impl Observation {
    pub fn new() -> Self {
        let (behaviour, arrivals, rates, latencies) = Default::default();
        Self { behaviour, arrivals, rates, watched_at: Instant::now(), latencies, sample: (Instant::now(), [0; 2]) }
    }

    /// Says whether the handler is to fail it.
    pub fn note(&mut self, message: &Incoming) -> bool {
        let number = self.arrivals.back().map_or(1, |last| last.number + 1);
        let failed = number.checked_rem(self.behaviour.fail_every.into()) == Some(0);
        let age = message.sent_at().and_then(|sent| sent.elapsed().ok()).filter(|_| message.attempt() == 1);
        let (latency, properties, body) =
            (age.map(|age| age.as_secs_f64() * 1e3), hosting::properties(message), message.body());
        let end = message.text().map_or(body.len().min(BODY_BYTES), |text| text.floor_char_boundary(BODY_BYTES));
        self.latencies.extend(latency);
        self.arrivals.push_back(Arrival {
            number,
            at: harebell_store::now(),
            topic: message.topic().into(),
            sender: message.sender().map(String::from),
            attempt: message.attempt(),
            failed,
            latency,
            properties: properties.fields(),
            headers: properties.header_fields(),
            size: body.len(),
            body: body[..end].to_vec().into(),
        });
        self.arrivals.drain(..self.arrivals.len().saturating_sub(ARRIVALS));
        self.latencies.drain(..self.latencies.len().saturating_sub(LATENCIES));
        failed
    }

    pub fn measure(&mut self, status: &Status) {
        let counts = [status.sent, status.received];
        let (then, before) = std::mem::replace(&mut self.sample, (Instant::now(), counts));
        self.rates = [0, 1].map(|index| (counts[index] - before[index]) as f64 / then.elapsed().as_secs_f64());
    }

    pub fn latency(&self) -> Option<Latency> {
        let mut sorted = Vec::from(self.latencies.clone());
        sorted.sort_by(f64::total_cmp);
        let at = |percent: usize| sorted.get(sorted.len() * percent / 100).copied();
        Some(Latency { median: at(50)?, p99: at(99)? })
    }
}
