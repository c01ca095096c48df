//! The last few minutes of one figure: enough for a sparkline, and to tell where it is heading.

use std::collections::VecDeque;

const POINTS: usize = 32;
/// Milliseconds between the points that are kept. The broker measures every 5 s by default.
const SPACING: i64 = 4_000;

#[derive(Debug, Clone, Default)]
pub struct Trend {
    /// A time in Unix milliseconds, and NaN for a figure that was not known.
    points: VecDeque<(i64, f64)>,
}

impl Trend {
    /// The newest figure is always the last point.
    pub fn note(&mut self, at: i64, value: Option<f64>) {
        let mut newest = self.points.iter().rev();
        let is_passing = |(last, before): (&(i64, f64), &(i64, f64))| {
            last.0 - before.0 < SPACING && last.1.is_nan() == before.1.is_nan()
        };
        if newest.next().zip(newest.next()).is_some_and(is_passing) {
            self.points.pop_back();
        }
        self.push(at, value.unwrap_or(f64::NAN));
    }

    /// Marks a time in which nothing was read.
    pub fn interrupt(&mut self) {
        if let Some(&(at, _)) = self.points.back() {
            self.push(at, f64::NAN);
        }
    }

    fn push(&mut self, at: i64, value: f64) {
        if self.points.len() == POINTS {
            self.points.pop_front();
        }
        self.points.push_back((at, value));
    }

    pub fn values(&self) -> impl Iterator<Item = Option<f64>> {
        self.points.iter().map(|(_, value)| Some(*value).filter(|value| !value.is_nan()))
    }

    /// Newest first, back to the first point that is `seconds` old, and never across an unknown.
    fn recent(&self, seconds: i64) -> impl Iterator<Item = (i64, f64)> {
        let (start, mut is_reached) = (self.points.back().map_or(0, |(at, _)| at - seconds * 1_000), false);
        let known = self.points.iter().rev().copied().take_while(|(_, value)| !value.is_nan());
        known.take_while(move |(at, _)| !std::mem::replace(&mut is_reached, *at <= start))
    }

    /// The change a second over so many seconds, once at least a third of them has been seen.
    pub fn slope(&self, seconds: i64) -> Option<f64> {
        let ((now, last), (then, first)) = (self.recent(seconds).next()?, self.recent(seconds).last()?);
        (3 * (now - then) >= seconds * 1_000).then(|| (last - first) * 1e3 / (now - then) as f64)
    }

    /// By how much it stands above its lowest point of so many seconds.
    pub fn rise(&self, seconds: i64) -> Option<f64> {
        let lowest = self.recent(seconds).skip(1).map(|(_, value)| value).reduce(f64::min)?;
        Some((self.recent(seconds).next()?.1 - lowest).max(0.0))
    }

    /// Seconds for which it has kept rising. A figure that the broker has not measured again stands still for a point or two.
    pub fn rising_for(&self) -> f64 {
        let points: Vec<_> = self.recent(i64::from(u32::MAX)).collect();
        let Some(&(now, _)) = points.first() else { return 0.0 };
        let (mut since, mut flat) = (now, 0);
        for pair in points.windows(2) {
            flat = if pair[0].1 == pair[1].1 { flat + 1 } else { 0 };
            if pair[0].1 < pair[1].1 || flat > 2 {
                break;
            } else if flat == 0 {
                since = pair[1].0;
            }
        }
        (now - since) as f64 / 1e3
    }
}
