//! Steps for policies: one for each topic and queue type, matching exactly its party queues.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use regex::Regex;

use super::planner::Planner;
use super::step::differences;
use super::{Action, Effect, ObjectKind, Risk, Step, replacement};
use crate::Keyword;
use crate::names::QueueRole;
use crate::topology::{Arguments, Policy, argument};
use crate::transport::{QueueType, Span};

const BOUNDS: [&str; 2] = [argument::POLICY_MAX_LENGTH, argument::POLICY_MAX_BYTES];

/// Covers every queue that exists or is about to. A bound would refuse a backlog on its way back, so it is lifted.
pub(super) fn for_the_work(planner: &Planner) -> Vec<Step> {
    let replaced = replacement::candidates(planner).filter(|it| it.obstacle.is_none()).map(|it| &*it.wanted.name);
    writes(planner, &needed(planner, &replaced.collect()), &planner.busy_topics())
}

/// Covers the queues that are left.
pub(super) fn for_good(planner: &Planner) -> Vec<Step> {
    let needed = needed(planner, &HashSet::new());
    let removals =
        planner.state.policies.keys().filter(|name| planner.owns_policy(name) && !needed.contains_key(*name));
    let removals = removals.filter_map(|name| {
        let topic = planner.names.topic_of_policy(name).filter(|topic| !planner.is_topic_frozen(topic))?;
        let step = Step::new(Action::Remove, ObjectKind::Policy, name, "No queue needs it any longer");
        Some(step.topic(topic).doing([Effect::DeletePolicy(name.clone())]))
    });
    // Only a replacement that is blocked half-way is still held.
    writes(planner, &needed, &planner.held_topics()).into_iter().chain(removals).collect()
}

struct Need<'a> {
    topic: &'a str,
    parties: BTreeSet<&'a str>,
    priority: i64,
    definition: Cow<'a, Arguments>,
}

fn needed<'a>(planner: &'a Planner, replaced: &HashSet<&str>) -> BTreeMap<String, Need<'a>> {
    let (names, state) = (planner.names, &planner.state);
    let mut needed = BTreeMap::new();
    let is_plain = planner.survey.differing_queues.is_empty() && !planner.has_conflicts();
    for policy in &planner.desired.policies {
        let topic = &*policy.topic;
        let parties = policy.parties.iter().filter(|party| {
            if is_plain {
                return true;
            }
            let name = names.queue(topic, party);
            match state.queue(&name) {
                Some(queue) => queue.queue_type() == policy.queue_type.word() || replaced.contains(&*name),
                None => planner.wanted_queues.get(&*name).is_some_and(|(_, owner)| !planner.is_frozen(owner)),
            }
        });
        let parties = parties.map(String::as_str).collect();
        let need = Need { topic, parties, priority: policy.priority, definition: Cow::Borrowed(&policy.definition) };
        needed.insert(names.policy(topic, policy.queue_type), need);
    }
    // A queue that the design does not have, or has with another type, keeps its policy for as long as it is there.
    let mut patterns = HashMap::new();
    let others = planner
        .survey
        .unwanted_queues
        .iter()
        .map(String::as_str)
        .chain(planner.survey.differing_queues.iter().copied());
    for (queue, owner) in
        others.filter_map(|name| state.queues.get(name)).filter(|(_, owner)| owner.role == QueueRole::Party)
    {
        if planner.wanted_queues.get(&*queue.name).is_some_and(|(wanted, _)| wanted.queue_type() == queue.queue_type())
        {
            continue;
        }
        let (Some(party), Ok(queue_type)) = (&owner.party, QueueType::from_word(queue.queue_type())) else { continue };
        let name = names.policy(&owner.topic, queue_type);
        let Some(found) = state.policies.get(&name).filter(|_| planner.owns_policy(&name)) else { continue };
        let pattern = patterns.entry(&found.name).or_insert_with(|| Regex::new(&found.pattern));
        if pattern.as_ref().is_ok_and(|pattern| !pattern.is_match(&queue.name)) {
            continue;
        }
        let (topic, parties) = (&*owner.topic, BTreeSet::new());
        let kept = || Need { topic, parties, priority: found.priority, definition: bounded(planner, topic, found) };
        needed.entry(name).or_insert_with(kept).parties.insert(party);
    }
    needed.retain(|_, need| !need.parties.is_empty());
    needed
}

/// The settings of a policy that is kept. Bounds that an earlier deployment lifted come back from the design.
fn bounded<'a>(planner: &Planner, topic: &str, kept: &Policy) -> Cow<'a, Arguments> {
    let before = planner.observed.policies.iter().find(|it| it.name == kept.name).unwrap_or(kept);
    let mut definition = before.definition.clone();
    let designed = planner.desired.policies.iter().find(|it| it.topic == topic);
    if let Some(designed) = designed.filter(|_| BOUNDS.iter().all(|key| definition.number(key).is_none())) {
        let bounds = designed.definition.0.iter().filter(|(key, _)| BOUNDS.contains(&key.as_str()));
        definition.0.extend(bounds.map(|(key, value)| (key.clone(), value.clone())));
    }
    Cow::Owned(definition)
}

fn writes(planner: &Planner, needed: &BTreeMap<String, Need>, lifted: &HashSet<String>) -> Vec<Step> {
    let free = needed.iter().filter(|(_, need)| !planner.is_topic_frozen(need.topic));
    free.filter_map(|(name, need)| write(planner, name, need, lifted.contains(need.topic))).collect()
}

fn write(planner: &Planner, name: &str, need: &Need, is_lifted: bool) -> Option<Step> {
    let (names, state, topic) = (planner.names, &planner.state, need.topic);
    let parties: Vec<_> = need.parties.iter().map(|party| regex::escape(party)).collect();
    let mut policy = Policy {
        name: name.into(),
        pattern: format!("^{}({})$", regex::escape(&names.queue(topic, "")), parties.join("|")),
        apply_to: "queues".into(),
        priority: need.priority,
        definition: (*need.definition).clone(),
    };
    if is_lifted {
        // For a moment the policies of both types match one name, and drop-head would cost a quorum queue its safety.
        policy.definition.0.retain(|key, _| !BOUNDS.contains(&key.as_str()));
        policy.definition = policy.definition.with(argument::POLICY_OVERFLOW, "reject-publish");
    }
    let found = state.policies.get(name).map(|found| &**found);
    let (action, mut reason) = match found {
        Some(found) if *found == policy => return None,
        Some(_) => (Action::Update, format!("The limits or the receivers of {topic} have changed")),
        None => (Action::Create, format!("Sets the time to live and the bounds of the queues of {topic}")),
    };
    if policy.definition != *need.definition {
        reason = format!("Leaves the queues of {topic} unbounded until their messages are back");
    }
    let queues: Vec<_> = need.parties.iter().map(|party| (party, names.queue(topic, party))).collect();
    let overfull = queues.iter().find(|(_, queue)| {
        let depth = state.messages(queue);
        // The size of the backlog in bytes is not known, so any message may be one too many.
        let exceeds = [|depth, limit| depth > limit, |depth, _| depth > 0] as [fn(u64, u64) -> bool; 2];
        depth > 0
            && BOUNDS.iter().zip(exceeds).any(|(key, exceeds)| {
                tightened(planner, topic, found, &policy, key).is_some_and(|limit| exceeds(depth, limit))
            })
    });
    if let Some((party, _)) = overfull {
        reason += &format!(". The queue of {party} may be over the new bound, and would then fail or refuse messages");
    }
    let step = Step::new(action, ObjectKind::Policy, name, reason)
        .topic(topic)
        .differences(differences(&found.map(settings).unwrap_or_default(), &settings(&policy)))
        .affecting(queues.iter().filter_map(|(_, queue)| state.load(queue)))
        .risk(if overfull.is_some() { Risk::Destructive } else { Risk::Safe });
    Some(step.doing([Effect::PutPolicy(policy)]))
}

/// The value of a bound that was higher or absent before this deployment, or that now starts to drop the oldest.
fn tightened(planner: &Planner, topic: &str, found: Option<&Policy>, after: &Policy, key: &str) -> Option<u64> {
    let new = after.definition.number(key)?;
    let drops = |policy: &Policy| policy.definition.text(argument::POLICY_OVERFLOW) == Some("drop-head");
    if drops(after) && !found.is_some_and(drops) {
        return Some(new);
    }
    let before = planner.observed.policies.iter().filter(|it| planner.names.topic_of_policy(&it.name) == Some(topic));
    before.filter_map(|policy| policy.definition.number(key)).max().is_none_or(|old| new < old).then_some(new)
}

pub(super) fn settings(policy: &Policy) -> Arguments {
    let lifetime = policy.definition.number("message-ttl").filter(|millis| *millis > 0).map(Span::from_millis);
    (policy
        .definition
        .clone()
        .with_some("message-ttl", lifetime.map(|span| span.to_string()))
        .with("pattern", &*policy.pattern))
    .with("apply-to", &*policy.apply_to)
    .with("priority", policy.priority)
}
