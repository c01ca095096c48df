//! Medians and ratios. The two sides of a ratio take turns, so that a busy moment falls on both.

use std::fmt::Debug;
use std::ops::RangeBounds;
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
        let figures = format!("{what}: {ours:.2?}; {peer}: {theirs:.2?}; {} rounds", rounds.len());
        self.judge(&figures, ratio, ..=at_most);
    }

    pub fn judge(&mut self, what: &str, ratio: f64, target: impl RangeBounds<f64> + Debug) {
        let is_met = target.contains(&ratio);
        self.misses += usize::from(!is_met);
        println!("{what}; ratio {ratio:.2}, target {target:?}: {}", if is_met { "met" } else { "MISSED" });
    }
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

pub fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort();
    times[times.len() / 2]
}

pub async fn timed(work: impl Future) -> Duration {
    let start = Instant::now();
    work.await;
    start.elapsed()
}

/// The most that a process has had resident, in KiB.
pub fn peak_memory(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).expect("Linux");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    peak.expect("a figure")
}
