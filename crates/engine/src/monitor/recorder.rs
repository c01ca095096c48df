//! Writes readings into the history: the mean of each slot, for each series whose mean has changed.

use std::collections::HashMap;

use harebell_model::Keyword;
use harebell_model::monitor::{Picture, Source};
use harebell_model::names::Names;
use harebell_store::Store;
use harebell_store::groups::GroupKey;
use harebell_store::history::{HOLDS, SAMPLES, Sample, TIERS};

use crate::error::Result;

/// Milliseconds between prunings, unless this many samples come sooner.
const PRUNE_EVERY: i64 = 600_000;
const PRUNE_AFTER: usize = SAMPLES as usize / 10;
/// Milliseconds after which a slot that is still filling is written again.
const REWRITE: i64 = 60_000;

#[derive(Default)]
pub(super) struct Recorder {
    series: HashMap<Source, HashMap<String, Series>>,
    /// The last reading, if the next may follow on from it.
    last_at: Option<i64>,
    rewritten_at: i64,
    pruned_at: i64,
    unpruned: usize,
}

#[derive(Default)]
struct Series {
    id: Option<i64>,
    seen_at: i64,
    tiers: [Mean; TIERS.len()],
}

#[derive(Default)]
struct Mean {
    slot: i64,
    /// For each metric, the mean of its known figures and their number.
    figures: Vec<(f32, u16)>,
    written: Vec<f32>,
    written_slot: i64,
    /// Up to this slot it is written even if unchanged, over any mark of its end that an earlier life has left.
    new_until: i64,
}

impl Recorder {
    /// The next reading comes after a gap.
    pub fn interrupt(&mut self) {
        self.last_at = None;
    }

    pub async fn record(&mut self, store: &Store, key: &GroupKey, picture: &Picture, at: i64) -> Result<()> {
        // If this fails half-way, what has been written is not known, and the next reading writes everything.
        let last_at = self.last_at.take();
        if at - self.pruned_at >= PRUNE_EVERY || self.unpruned >= PRUNE_AFTER {
            store.prune_history(at, SAMPLES - PRUNE_AFTER as i64).await?;
            store.prune_alerts(key).await?;
            if at - self.pruned_at >= PRUNE_EVERY {
                self.series.values_mut().flat_map(HashMap::values_mut).for_each(|series| series.id = None);
                self.pruned_at = at;
            }
            self.unpruned = 0;
        }
        let subjects =
            Source::ALL.iter().flat_map(|source| picture.subjects(*source).into_iter().map(|it| (*source, it)));
        let subjects: Vec<_> =
            subjects.filter(|(source, it)| *source != Source::Queue || !Names::is_plumbing(it.name())).collect();
        let lacks_id =
            |(source, name): &(Source, &str)| self.series.get(source).and_then(|all| all.get(*name)?.id).is_none();
        let new: Vec<_> = subjects.iter().map(|(source, it)| (*source, it.name())).filter(lacks_id).collect();
        if !new.is_empty() {
            for ((source, name), id) in new.iter().zip(store.series_ids(key, &new).await?) {
                self.series.entry(*source).or_default().entry(name.to_string()).or_default().id = Some(id);
            }
        }

        let (mut samples, rewrites) = (Vec::new(), at - self.rewritten_at >= REWRITE);
        for (source, subject) in subjects {
            let Some(series) = self.series.get_mut(&source).and_then(|all| all.get_mut(subject.name())) else {
                continue;
            };
            let Some(id) = series.id else { continue };
            let figures: Vec<_> = source.measures().iter().map(|it| subject.figure(it.metric)).collect();
            series.seen_at = at;
            for (index, (mean, (step, _))) in series.tiers.iter_mut().zip(TIERS).enumerate() {
                let mut write = |slot, figures| samples.push(Sample { step, slot, series: id, figures });
                let (slot, is_broker) = (at / 1_000 / step, source == Source::Broker);
                let passed = if last_at.is_some() && !mean.figures.is_empty() { slot - mean.slot } else { 0 };
                let starts = slot != mean.slot || last_at.is_none();
                if slot != mean.slot {
                    mean.unwritten(0).into_iter().for_each(|figures| write(mean.slot, figures));
                    // A broker that is read slowly has not been unread.
                    (mean.slot + 1..mean.slot + passed)
                        .filter(|_| is_broker)
                        .for_each(|slot| write(slot, mean.written.clone()));
                }
                if last_at.is_none() || mean.figures.is_empty() {
                    (mean.new_until, mean.written) = (slot + 1, Vec::new());
                }
                mean.add(slot, &figures);
                if starts || rewrites || index == 0 {
                    // It must hold until the next reading, which may be slower in coming than this one was.
                    let holds = if is_broker { 1 } else { (HOLDS - 3 * passed).max(1) };
                    mean.unwritten(holds).into_iter().for_each(|figures| write(slot, figures));
                }
            }
        }
        for (_, mut gone) in self.series.values_mut().flat_map(|all| all.extract_if(|_, series| series.seen_at != at)) {
            for (mean, (step, _)) in gone.tiers.iter_mut().zip(TIERS) {
                let ends = mean
                    .unwritten(0)
                    .map(|figures| (mean.slot, figures))
                    .into_iter()
                    .chain([(mean.slot + 1, Vec::new())]);
                samples
                    .extend(ends.filter_map(|(slot, figures)| Some(Sample { step, slot, series: gone.id?, figures })));
            }
        }
        if !samples.is_empty() {
            store.record(&samples).await?;
        }
        self.unpruned += samples.len();
        (self.last_at, self.rewritten_at) = (Some(at), if rewrites { at } else { self.rewritten_at });
        Ok(())
    }
}

impl Mean {
    fn add(&mut self, slot: i64, figures: &[Option<f64>]) {
        if slot != self.slot || self.figures.is_empty() {
            (self.slot, self.figures) = (slot, vec![(f32::NAN, 0); figures.len()]);
        }
        for ((mean, count), figure) in self.figures.iter_mut().zip(figures) {
            let Some(figure) = figure.map(|figure| figure as f32) else { continue };
            *count = count.saturating_add(1);
            *mean = if *count == 1 { figure } else { *mean + (figure - *mean) / f32::from(*count) };
        }
    }

    /// The means, if they have changed or, with `holds`, have not been written for so many slots. They then count as written.
    fn unwritten(&mut self, holds: i64) -> Option<Vec<f32>> {
        let means = self.figures.iter().map(|(mean, _)| *mean);
        let is_same = means.clone().map(f32::to_bits).eq(self.written.iter().map(|it| it.to_bits()));
        let age = self.slot - self.written_slot;
        if is_same && (holds == 0 || age == 0 || (age < holds && self.written_slot >= self.new_until)) {
            return None;
        }
        (self.written, self.written_slot) = (means.collect(), self.slot);
        Some(self.written.clone())
    }
}
