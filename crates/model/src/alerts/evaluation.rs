//! Decides when an alert starts and ends. A figure that is unknown does neither.

use std::collections::{HashMap, HashSet};

use super::AlertRule;
use crate::monitor::{Metric, Picture, Source};

/// Milliseconds. An alert ends once its figure has been good for its rule's duration, or for this long.
const LONGEST_CALM: u64 = 30_000;
/// Milliseconds. A queue is missing for a moment while it is replaced, or while its broker starts.
const ABSENCE: i64 = 30_000;

/// An alert that has started and not ended.
#[derive(Debug, Clone, Copy)]
pub struct Firing<'a> {
    pub id: i64,
    pub rule: &'a str,
    pub source: Source,
    pub metric: Metric,
    pub entity: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change<'a> {
    Fire {
        rule: &'a AlertRule,
        entity: String,
        value: f64,
    },
    Recover {
        id: i64,
        value: f64,
    },
    /// There is nothing left to measure.
    Lapse {
        id: i64,
        reason: &'static str,
    },
}

#[derive(Debug, Default)]
pub struct Evaluator {
    /// By rule, metric and entity: since when its figure has disagreed with whether it is firing.
    since: HashMap<(String, Metric, String, bool), i64>,
    /// By alert: since when its entity has been missing.
    missing: HashMap<i64, i64>,
}

impl Evaluator {
    /// Forgets how long anything has held, as after a time in which nothing was read.
    pub fn start_over(&mut self) {
        *self = Self::default();
    }

    /// With no picture, the broker could not be read. `at` is in milliseconds.
    pub fn evaluate<'a>(
        &mut self,
        rules: &[&'a AlertRule],
        picture: Option<&Picture>,
        firing: &[Firing],
        at: i64,
    ) -> Vec<Change<'a>> {
        let mut open: HashMap<_, _> =
            firing.iter().map(|it| ((it.rule, it.source, it.metric, it.entity), it.id)).collect();
        let (before, mut changes) = (std::mem::take(&mut self.since), Vec::new());
        for rule in rules {
            let figures: Vec<_> = match picture {
                Some(picture) => {
                    let covered = picture.subjects(rule.source).into_iter().filter(|subject| rule.covers(*subject));
                    covered.map(|subject| (subject.name(), subject.figure(rule.metric))).collect()
                }
                None if rule.metric == Metric::Unreachable => vec![("", Some(1.0))],
                None => Vec::new(),
            };
            let patience = rule.patience().unwrap_or(0);
            for (entity, value) in figures {
                let id = open.remove(&(&*rule.name, rule.source, rule.metric, entity));
                let Some(value) = value.filter(|value| rule.is_breached_by(*value) != id.is_some()) else { continue };
                let key = (rule.name.clone(), rule.metric, entity.to_string(), id.is_some());
                let since = before.get(&key).copied().unwrap_or(at);
                let lasted = (at - since).max(0).unsigned_abs();
                match id {
                    None if lasted >= patience => changes.push(Change::Fire { rule, entity: entity.into(), value }),
                    Some(id) if lasted >= patience.min(LONGEST_CALM) => changes.push(Change::Recover { id, value }),
                    _ => {}
                }
                self.since.insert(key, since);
            }
        }
        let known: HashSet<_> = rules.iter().map(|rule| (&*rule.name, rule.source, rule.metric)).collect();
        let missing = std::mem::take(&mut self.missing);
        for ((rule, source, metric, _), id) in open {
            if !known.contains(&(rule, source, metric)) {
                changes.push(Change::Lapse { id, reason: "Its rule was changed, switched off or removed" });
            } else if picture.is_some()
                && at - *self.missing.entry(id).or_insert(missing.get(&id).copied().unwrap_or(at)) >= ABSENCE
            {
                changes.push(Change::Lapse { id, reason: "It is gone, or the rule no longer covers it" });
            }
        }
        changes
    }
}
