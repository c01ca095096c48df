//! Steps for bindings.

use std::collections::HashSet;

use super::planner::Planner;
use super::{Action, Effect, ObjectKind, Risk, Step, moves, queues};
use crate::names::QueueRole;
use crate::topology::Binding;

/// To the queues that keep what fails.
pub(super) fn ways_out(planner: &Planner) -> Vec<Step> {
    additions(planner, |role| role != QueueRole::Party)
}

pub(super) fn ways_in(planner: &Planner) -> Vec<Step> {
    additions(planner, |role| role == QueueRole::Party)
}

/// While a queue's messages still go to a holding queue or to its old name, to bind it too would copy them all.
fn additions(planner: &Planner, is_due: fn(QueueRole) -> bool) -> Vec<Step> {
    let wanted = planner.survey.missing_bindings.iter().copied().chain(&planner.renames.bindings);
    let mut missing = wanted.filter(|binding| !planner.state.has(binding)).peekable();
    if missing.peek().is_none() {
        return Vec::new();
    }
    let held = planner.held_queues();
    let mut elsewhere = HashSet::new();
    for it in moves::pending(planner) {
        let inbound = [it.from.name.clone(), crate::names::Names::hold(&it.from.name)];
        let carried = inbound
            .iter()
            .flat_map(|queue| planner.state.bindings_to(queue))
            .filter(|binding| it.carries(planner, binding));
        elsewhere.extend(carried.map(|binding| (&*binding.source, it.to)));
    }
    let steps = missing.filter_map(|binding| {
        let (source, queue, key) = (&*binding.source, &*binding.destination, &binding.routing_key);
        let (_, owner) =
            planner.wanted_queues.get(queue).filter(|(_, it)| is_due(it.role) && !planner.is_frozen(it))?;
        if held.contains(queue) || elsewhere.contains(&(source, queue)) {
            return None;
        }
        let party = owner.party.as_deref().unwrap_or_default();
        let reason = match owner.role {
            _ if planner.renames.exchanges.contains(source) => {
                "Serves senders that still use the topic's old name".into()
            }
            QueueRole::DeadLetters => format!("Routes what fails at {party}"),
            QueueRole::Undelivered if key.ends_with('#') => "Catches messages that reach no party".into(),
            QueueRole::Undelivered => "Routes refused and unanswered sends".into(),
            _ => format!("{party} receives {key}"),
        };
        Some(step(Action::Create, binding, reason).owner(owner).doing([Effect::Bind(binding.clone())]))
    });
    steps.collect()
}

pub(super) fn removals(planner: &Planner) -> Vec<Step> {
    let state = &planner.state;
    let (suspects, staying) = (&planner.survey.suspect_queues, planner.staying_queues());
    let wanted: HashSet<_> = planner.wanted_bindings().filter(|it| suspects.contains(&it.destination)).collect();
    let mut steps = Vec::new();
    for name in suspects.iter().filter(|name| !staying.contains(name.as_str())) {
        let Some((_, owner)) = state.queues.get(name.as_str()) else { continue };
        let is_wanted = planner.wanted_queues.contains_key(name.as_str());
        // A resubmit that died leaves its route behind.
        let is_ours =
            |it: &Binding| planner.is_ours(it) || !is_wanted && planner.names.is_resubmit_exchange(&it.source);
        for binding in state.bindings_to(name).filter(|it| !wanted.contains(it) && is_ours(it)) {
            let is_kept = match is_wanted {
                // It goes with its exchange.
                true => !planner.wants_exchange(&binding.source),
                // A queue that is kept keeps its dead-letter route.
                false => owner.role != QueueRole::Party && queues::feeder(planner, owner).is_some(),
            };
            if is_kept || planner.is_frozen(owner) {
                continue;
            }
            let reason = match (&owner.party, owner.role) {
                (Some(party), QueueRole::Party) => format!("{party} no longer receives {}", binding.routing_key),
                _ => UNWANTED.into(),
            };
            steps.push(removal(binding, reason).owner(owner).affecting(state.load(name)));
        }
    }
    let links = state.links.iter().filter(|link| state.topic_of(&link.destination).is_some());
    let links =
        links.filter_map(|link| Some((link, state.topic_of(&link.source).filter(|it| !planner.is_topic_frozen(it))?)));
    steps.extend(links.map(|(link, topic)| removal(link, UNWANTED.into()).topic(topic)));
    steps.sort_by(|a, b| a.name.cmp(&b.name));
    steps
}

const UNWANTED: &str = "The design does not have this route";

pub(super) fn removal(binding: &Binding, reason: String) -> Step {
    step(Action::Remove, binding, reason).risk(Risk::Disruptive).doing([Effect::Unbind(binding.clone())])
}

pub(super) fn step(action: Action, binding: &Binding, reason: String) -> Step {
    let name = format!("{} -> {} ({})", binding.source, binding.destination, binding.routing_key);
    Step::new(action, ObjectKind::Binding, &name, reason)
}
