//! Medians and ratios. The two sides of a ratio take turns, so that a busy moment falls on both.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Report {
    pub misses: usize,
}

impl Report {
    /// Each round has our time and the peer's.
    pub fn ratio(&mut self, what: &str, peer: &str, at_most: f64, rounds: &[(Duration, Duration)]) {
        let ours = median(rounds.iter().map(|round| round.0));
        let theirs = median(rounds.iter().map(|round| round.1));
        let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
        self.misses += usize::from(ratio > at_most);
        let verdict = if ratio > at_most { "MISSED" } else { "met" };
        println!(
            "{what}: {ours:.2?}; {peer}: {theirs:.2?}; ratio {ratio:.2}, target {at_most}: {verdict} ({} rounds)",
            rounds.len()
        );
    }
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}
