//! Other people's policies, and the operator's, where they reach our queues.
//!
//! Of the policies that match a queue, the one of the highest priority applies whole and the others not at all. The
//! operator's is then laid over it.

use std::collections::BTreeMap;

use fancy_regex::Regex;

use super::planner::Planner;
use super::{Action, ObjectKind, Step};
use crate::names::QueueRole;
use crate::topology::{Arguments, Observed, Policy, Queue, argument, text};

pub(super) struct Rivals<'a> {
    /// Highest priority first.
    policies: Vec<(&'a Policy, Regex)>,
    operator_policies: Vec<(&'a Policy, Regex)>,
}

impl<'a> Rivals<'a> {
    pub fn new(observed: &'a Observed, is_ours: impl Fn(&str) -> bool) -> Self {
        let compiled = |policies: Vec<&'a Policy>| {
            let mut policies: Vec<_> =
                policies.into_iter().filter_map(|it| Some((it, Regex::new(&it.pattern).ok()?))).collect();
            policies.sort_by_key(|(policy, _)| (std::cmp::Reverse(policy.priority), &policy.name));
            policies
        };
        Self {
            policies: compiled(observed.policies.iter().filter(|policy| !is_ours(&policy.name)).collect()),
            operator_policies: compiled(observed.operator_policies.iter().collect()),
        }
    }

    /// A policy, and the key of it, that could drop messages from a queue for which we have no policy. Any that
    /// matches counts: the broker passes over the highest for reasons that vary with its version.
    pub fn endangering(&self, queue: &Queue) -> Option<(String, &'static str)> {
        const DROPPING: [&str; 5] =
            ["message-ttl", "expires", argument::POLICY_MAX_LENGTH, argument::POLICY_MAX_BYTES, "delivery-limit"];
        let kinds = [("the policy", &self.policies), ("the operator policy", &self.operator_policies)];
        kinds.into_iter().find_map(|(kind, policies)| {
            matching(policies, queue).find_map(|policy| {
                let key = DROPPING.into_iter().find(|key| policy.definition.number(key).is_some())?;
                Some((format!("{kind} {}", policy.name), key))
            })
        })
    }

    /// Why no messages may be moved into such a queue.
    pub fn objection(&self, queue: &Queue) -> Option<String> {
        let (policy, key) = self.endangering(queue)?;
        Some(format!(
            "Its messages would wait in {}, where {policy} sets {key} and could drop them. Exclude that name from it.",
            queue.name
        ))
    }
}

fn matching<'a>(policies: &[(&'a Policy, Regex)], queue: &Queue) -> impl Iterator<Item = &'a Policy> {
    // One key that the queue's type does not have makes the broker pass over the whole policy.
    let unsupported: &[&str] = match queue.queue_type() {
        "quorum" => &["queue-mode", "ha-mode", "max-age"],
        _ => &["delivery-limit", "dead-letter-strategy", "max-age"],
    };
    let applies = move |(policy, pattern): &&(&Policy, Regex)| {
        (matches!(&*policy.apply_to, "all" | "queues")
            || policy.apply_to.strip_suffix("_queues") == Some(queue.queue_type()))
            && !unsupported.iter().any(|key| policy.definition.0.contains_key(*key))
            && pattern.is_match(&queue.name).unwrap_or(true)
    };
    policies.iter().filter(applies).map(|(policy, _)| *policy)
}

/// A blocked step for each policy that keeps ours from applying, and a warning for each lesser clash.
pub(super) fn report(planner: &Planner) -> (Vec<Step>, Vec<String>) {
    let rivals = &planner.rivals;
    let ours: BTreeMap<_, _> = planner.desired.policies.iter().map(|policy| (&*policy.topic, policy)).collect();
    let (mut outranked, mut clashes): (BTreeMap<_, Vec<&str>>, BTreeMap<_, Vec<&str>>) = Default::default();
    let has_rivals = !rivals.policies.is_empty() || !rivals.operator_policies.is_empty();
    let exposed = planner.wanted_queues.iter().filter(|(_, (_, owner))| has_rivals && !planner.is_frozen(owner));
    for (name, (queue, owner)) in exposed.collect::<BTreeMap<_, _>>() {
        let mut clash = |start: String, end: &'static str| clashes.entry((start, end)).or_default().push(name);
        let Some(own) = ours.get(&*owner.topic).filter(|_| owner.role == QueueRole::Party) else {
            if let Some((policy, key)) = rivals.endangering(queue) {
                clash(format!("Messages could be lost: {policy} sets {key} on"), ", which must keep all that it gets");
            }
            continue;
        };
        match matching(&rivals.policies, queue).next() {
            Some(theirs) if theirs.priority >= own.priority => {
                let policy = planner.names.policy(&own.topic, own.queue_type);
                outranked.entry((policy, &*own.topic, &theirs.name, theirs.priority)).or_default().push(name);
            }
            Some(theirs) => {
                clash(format!("Our policy displaces {} on", theirs.name), ", so none of its settings apply there")
            }
            None => {}
        }
        if let Some(operator) = matching(&rivals.operator_policies, queue).next() {
            let keys = overridden(&own.definition, &operator.definition);
            if !keys.is_empty() {
                clash(format!("The operator policy {} overrides ours with {} on", operator.name, keys.join(", ")), "");
            }
        }
    }
    let steps = outranked.into_iter().map(|((policy, topic, theirs, priority), queues)| {
        Step::new(Action::Update, ObjectKind::Policy, &policy, format!("The policy {theirs} outranks it")).topic(topic).blocked(format!(
            "{theirs} has priority {priority} and matches {}, so the time to live and the bounds of {topic} may not apply. \
             Narrow its pattern, or raise the group's policy_priority above it.",
            crate::listed(&queues)
        ))
    });
    let warnings = clashes.into_iter().map(|((start, end), queues)| format!("{start} {}{end}", crate::listed(&queues)));
    (steps.collect(), warnings.collect())
}

/// Of two numbers the lower wins, and otherwise the operator's value.
fn overridden(ours: &Arguments, operator: &Arguments) -> Vec<String> {
    let wins = |key: &str, value: &serde_json::Value| match (value.as_u64(), ours.0.get(key)) {
        (Some(limit), Some(own)) => own.as_u64().is_none_or(|own| limit < own),
        (Some(_), None) => key.starts_with("max-length") || matches!(key, "message-ttl" | "expires"),
        (None, own) => own.is_some_and(|own| own != value),
    };
    operator
        .0
        .iter()
        .filter(|(key, value)| wins(key, value))
        .map(|(key, value)| format!("{key} = {}", text(value)))
        .collect()
}
