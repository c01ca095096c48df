//! Other people's policies, and the operator's, where they reach our queues.

use std::collections::BTreeMap;

use super::planner::Planner;
use super::{Action, ObjectKind, Step};
use crate::explore::Policies;
use crate::names::QueueRole;
use crate::topology::{Arguments, Observed, Policy, Queue, argument, text};
use crate::version::BrokerVersion;

pub(super) struct Rivals<'a> {
    policies: Policies<'a>,
    operator_policies: Policies<'a>,
}

impl<'a> Rivals<'a> {
    pub fn new(observed: &'a Observed, version: BrokerVersion, is_ours: impl Fn(&str) -> bool) -> Self {
        Self {
            policies: Policies::new(observed.policies.iter().filter(|policy| !is_ours(&policy.name)), version),
            operator_policies: Policies::new(&observed.operator_policies, version),
        }
    }

    /// A policy, and the key of it, that could drop messages from a queue for which we have no policy. Any that
    /// matches counts: the broker passes over the highest for reasons that vary with its version.
    pub fn endangering(&self, queue: &Queue) -> Option<(String, &'static str)> {
        let kinds = [("the policy", &self.policies), ("the operator policy", &self.operator_policies)];
        kinds.into_iter().find_map(|(kind, policies)| {
            policies.of_queue(queue).find_map(|policy| Some((format!("{kind} {}", policy.name), dropping_key(policy)?)))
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

pub(super) fn dropping_key(policy: &Policy) -> Option<&'static str> {
    let keys = ["message-ttl", "expires", argument::POLICY_MAX_LENGTH, argument::POLICY_MAX_BYTES, "delivery-limit"];
    keys.into_iter().find(|key| policy.definition.number(key).is_some())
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
        match rivals.policies.of_queue(queue).next() {
            Some(theirs) if theirs.priority >= own.priority => {
                let policy = planner.names.policy(&own.topic, own.queue_type);
                outranked.entry((policy, &*own.topic, &theirs.name, theirs.priority)).or_default().push(name);
            }
            Some(theirs) => {
                clash(format!("Our policy displaces {} on", theirs.name), ", so none of its settings apply there")
            }
            None => {}
        }
        if let Some(operator) = rivals.operator_policies.of_queue(queue).next() {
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
