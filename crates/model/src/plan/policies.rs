//! Steps for policies: one for each topic and queue type, matching exactly its party queues.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::step::differences;
use super::{Action, Effect, ObjectKind, Risk, Step, Survey};
use crate::Keyword;
use crate::names::QueueRole;
use crate::topology::{Arguments, Policy, argument};
use crate::transport::QueueType;

/// The policies to write, and those to delete.
pub(super) fn changes(survey: &Survey) -> (Vec<Step>, Vec<Step>) {
    let needed = needed(survey);
    let writes = (needed.iter())
        .filter(|(_, need)| !survey.is_frozen(need.topic, &None))
        .filter_map(|(name, need)| write(survey, name, need));
    let removals = (survey.policies.iter())
        .filter(|(name, (_, topic))| !needed.contains_key(**name) && !survey.is_frozen(topic, &None))
        .map(|(name, (_, topic))| {
            Step::new(Action::Remove, ObjectKind::Policy, name, topic, "No queue needs it any longer")
                .doing(Effect::DeletePolicy(name.to_string()))
        });
    (writes.collect(), removals.collect())
}

struct Need<'a> {
    topic: &'a str,
    parties: BTreeSet<&'a str>,
    priority: i64,
    definition: &'a Arguments,
}

fn needed<'a>(survey: &'a Survey) -> BTreeMap<String, Need<'a>> {
    let names = survey.names;
    let mut needed = BTreeMap::new();
    for policy in &survey.desired.policies {
        let topic = &*policy.topic;
        let parties = policy.parties.iter().filter(|party| match survey.queues.get(&*names.queue(topic, party)) {
            Some((queue, _)) => queue.queue_type() == policy.queue_type.word(),
            None => !survey.is_frozen(topic, &Some(party.to_string())),
        });
        let parties = parties.map(String::as_str).collect();
        let need = Need { topic, parties, priority: policy.priority, definition: &policy.definition };
        needed.insert(names.policy(topic, policy.queue_type), need);
    }
    // A queue that is kept, or that cannot change its type, keeps the policy that it has.
    let mut patterns = BTreeMap::new();
    for (queue, owner) in survey.queues.values().filter(|(_, owner)| owner.role == QueueRole::Party) {
        let wanted = survey.wanted_queues.get(&*queue.name);
        let (Some(party), Ok(queue_type)) = (&owner.party, QueueType::from_word(queue.queue_type())) else { continue };
        if wanted.is_some_and(|(wanted, _)| wanted.queue_type() == queue.queue_type()) {
            continue;
        }
        let name = names.policy(&owner.topic, queue_type);
        let Some((found, topic)) = survey.policies.get(&*name) else { continue };
        let pattern = patterns.entry(&found.name).or_insert_with(|| Regex::new(&found.pattern));
        if pattern.as_ref().is_ok_and(|pattern| !pattern.is_match(&queue.name)) {
            continue;
        }
        let kept = Need { topic, parties: BTreeSet::new(), priority: found.priority, definition: &found.definition };
        needed.entry(name).or_insert(kept).parties.insert(party);
    }
    needed.retain(|_, need| !need.parties.is_empty());
    needed
}

fn write(survey: &Survey, name: &str, need: &Need) -> Option<Step> {
    let parties: Vec<_> = need.parties.iter().map(|party| regex::escape(party)).collect();
    let policy = Policy {
        name: name.into(),
        pattern: format!("^{}({})$", regex::escape(&survey.names.queue(need.topic, "")), parties.join("|")),
        apply_to: "queues".into(),
        priority: need.priority,
        definition: need.definition.clone(),
    };
    let found = survey.policies.get(name).map(|(found, _)| *found);
    let differences = differences(&found.map(settings).unwrap_or_default(), &settings(&policy));
    let (action, mut reason) = match found {
        _ if differences.is_empty() => return None,
        Some(_) => (Action::Update, format!("The limits or the receivers of {} have changed", need.topic)),
        None => (Action::Create, format!("Sets the time to live and the bounds of the queues of {}", need.topic)),
    };
    let overfull = need.parties.iter().find(|party| {
        let depth = survey.observed.depths.get(&survey.names.queue(need.topic, party)).copied().unwrap_or(0);
        // The size of the backlog in bytes is not known, so any message may be one too many.
        lowered(found, &policy, argument::POLICY_MAX_LENGTH).is_some_and(|limit| depth > limit)
            || lowered(found, &policy, argument::POLICY_MAX_BYTES).is_some_and(|_| depth > 0)
    });
    if let Some(party) = overfull {
        reason += &format!(". The queue of {party} may be over the new bound, and would then fail or refuse messages");
    }
    let step = Step::new(action, ObjectKind::Policy, name, need.topic, reason).differences(differences);
    Some(step.risk(if overfull.is_some() { Risk::Destructive } else { Risk::Safe }).doing(Effect::PutPolicy(policy)))
}

/// The new value of a bound that was higher, or absent.
fn lowered(before: Option<&Policy>, after: &Policy, key: &str) -> Option<u64> {
    let old = before.and_then(|policy| policy.definition.number(key));
    after.definition.number(key).filter(|new| old.is_none_or(|old| *new < old))
}

fn settings(policy: &Policy) -> Arguments {
    (policy.definition.clone().with("pattern", &*policy.pattern))
        .with("apply-to", &*policy.apply_to)
        .with("priority", policy.priority)
}
