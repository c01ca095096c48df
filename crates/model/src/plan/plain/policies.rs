//! Writes and deletes plain policies. A policy acts at once on queues that are full, so each change is weighed first.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Planner, step};
use crate::explore::{HazardKind, Policies, Settings, Vhost};
use crate::plain::catalogue;
use crate::plan::step::differences;
use crate::plan::{Action, Effect, ObjectKind, Risk, Step, policies};
use crate::solution::Element;
use crate::topology::{Load, Policy, argument};

/// The broker re-examines every queue for each policy that is written. But where there are queues, a policy must wait
/// for the routes that it dead-letters through.
pub(in crate::plan) fn ahead_of_queues(planner: &Planner) -> Vec<Step> {
    let is_new = planner.observed.queues.iter().all(|queue| planner.observed.exclusive.contains(&queue.name));
    if is_new { crate::plan::unblocked(writes(planner)) } else { Vec::new() }
}

pub(in crate::plan) fn writes(planner: &Planner) -> Vec<Step> {
    let wanted = planner.desired.plain.policies.iter().filter(|it| !it.remove).map(|it| it.declared());
    let steps = wanted.filter_map(|policy| {
        let found = planner.state.policies.get(&policy.name).map(|found| &**found);
        let (action, reason) = match found {
            Some(found) if *found == policy => return None,
            Some(_) => (Action::Update, "It differs from the solution"),
            None => (Action::Create, "The solution lists it"),
        };
        let step = step(action, ObjectKind::Policy, &policy.name, reason)
            .differences(differences(&found.map(policies::settings).unwrap_or_default(), &policies::settings(&policy)));
        Some(match planner.refusal(catalogue::removed_from_policy(&policy.definition)) {
            Some(why) => step.blocked(why),
            None => step.doing([Effect::PutPolicy(policy)]),
        })
    });
    weighed(planner, steps.collect())
}

pub(in crate::plan) fn removals(planner: &Planner) -> Vec<Step> {
    let unwanted =
        planner.desired.plain.policies.iter().filter(|it| it.remove && planner.state.policies.contains_key(&it.name));
    let steps = unwanted.map(|it| {
        let step = step(Action::Remove, ObjectKind::Policy, &it.name, super::removals::MARKED);
        step.risk(Risk::Disruptive).doing([Effect::DeletePolicy(it.name.clone())])
    });
    weighed(planner, steps.collect())
}

/// Blocks the steps that would drop messages, and marks those that would dead-letter some.
fn weighed(planner: &Planner, mut steps: Vec<Step>) -> Vec<Step> {
    // With one step held back, a queue may get the policy of another, which must then be weighed for it.
    loop {
        let (harms, mut is_settled) = (harms(planner, &steps), true);
        for step in steps.iter_mut().filter(|step| !step.effects.is_empty()) {
            if let Some(Harm { is_loss: true, text, .. }) = harms.get(&step.name) {
                let why = format!("{text}. Let the queue drain first, or change the policy.");
                (step.blocked, step.effects, is_settled) = (Some(why), Vec::new(), false);
            }
        }
        if is_settled {
            let marked = |step: Step| match harms.get(&step.name).filter(|_| step.blocked.is_none()) {
                Some(Harm { queue, text, .. }) => Step { reason: format!("{}. {text}", step.reason), ..step }
                    .risk(Risk::Destructive)
                    .affecting(planner.state.load(queue)),
                None => step,
            };
            return steps.into_iter().map(marked).collect();
        }
    }
}

struct Harm {
    queue: String,
    text: String,
    is_loss: bool,
}

/// By policy: the worst that its step would do to a queue that holds messages.
fn harms(planner: &Planner, steps: &[Step]) -> HashMap<String, Harm> {
    let changes: BTreeMap<&str, Option<&Policy>> = (steps.iter().flat_map(|step| &step.effects))
        .filter_map(|effect| match effect {
            Effect::PutPolicy(policy) => Some((&*policy.name, Some(policy))),
            Effect::DeletePolicy(name) => Some((&**name, None)),
            _ => None,
        })
        .collect();
    let mut found: HashMap<String, Harm> = HashMap::new();
    if changes.is_empty() {
        return found;
    }
    let (state, version) = (&planner.state, planner.desired.version);
    let present = || state.policies.values().map(|it| &**it);
    let kept = present().filter(|it| !changes.contains_key(&*it.name));
    let (before, after) =
        (Policies::new(present(), version), Policies::new(kept.chain(changes.values().flatten().copied()), version));
    let unrouted = std::cell::LazyCell::new(|| {
        let mut objects = planner.so_far();
        objects.policies.retain(|it| !changes.contains_key(&*it.name));
        objects.policies.extend(changes.values().flatten().copied().cloned());
        let hazards = Vhost::new(&objects, version).hazards().into_iter();
        let lost = hazards
            .filter(|it| matches!(it.kind, HazardKind::MissingDeadLetterExchange | HazardKind::DeadLettersGoNowhere));
        lost.map(|it| it.element).collect::<HashSet<_>>()
    });
    let operator = Policies::new(&planner.observed.operator_policies, version);
    let queues = state.other_queues.values().chain(state.queues.values().map(|it| &it.0));
    for queue in queues.filter(|it| state.messages(&it.name) > 0 && it.queue_type() != "stream") {
        let [old, new] = [&before, &after].map(|policies| Settings::new(queue, policies, &operator));
        let Some(cause) = new.policy.iter().chain(&old.policy).find(|it| changes.contains_key(&*it.name)) else {
            continue;
        };
        let is_dropped = || new.dead_letter_route().is_none() || unrouted.contains(&Element::queue(&queue.name));
        let Some(harm) = state.load(&queue.name).and_then(|load| harm(&old, &new, load, is_dropped)) else { continue };
        if found.get(&cause.name).is_none_or(|known| (harm.is_loss, &known.queue) > (known.is_loss, &harm.queue)) {
            found.insert(cause.name.clone(), harm);
        }
    }
    found
}

fn harm(old: &Settings, new: &Settings, load: &Load, is_dropped: impl Fn() -> bool) -> Option<Harm> {
    let bound =
        |key| if old.pushes_out() { new.tightened(old, key) } else { new.limit(key) }.filter(|_| new.pushes_out());
    let (queue, messages, held) = (new.queue.name.clone(), load.messages?, load.held_dead_letters);
    let sheds = |which: &str| {
        let fate = if is_dropped() { "drop" } else { "dead-letter" };
        (format!("{queue} holds {messages} messages, and would {fate} {which}"), is_dropped())
    };
    let (text, is_loss) = match () {
        () if new.tightened(old, "expires").is_some() => {
            (format!("Once unused, {queue} would be deleted with its {messages} messages"), true)
        }
        () if held > 0 && old.keeps_dead_letters() && !new.keeps_dead_letters() => {
            (format!("{queue} would drop the {held} dead letters that it has yet to hand over"), true)
        }
        () if bound(argument::POLICY_MAX_LENGTH).is_some_and(|limit| messages > limit) => {
            sheds("those over its new bound")
        }
        // Their size is not known.
        () if bound(argument::POLICY_MAX_BYTES).is_some() => sheds("any over its new bound in bytes"),
        () => return None,
    };
    Some(Harm { queue, text, is_loss })
}
