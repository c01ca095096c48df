//! Creates the exchanges, queues and bindings that are listed and missing.

use std::collections::HashSet;

use super::{Planner, step};
use crate::names::{HOLDS_ARGUMENT, Names, OWNER_ARGUMENT};
use crate::plain::{PlainBinding, catalogue};
use crate::plan::step::differences;
use crate::plan::{Action, Effect, ObjectKind, Step, exchanges};
use crate::topology::{Destination, Queue, argument};

const LISTED: &str = "The solution lists it";

pub(in crate::plan) fn exchanges(planner: &Planner) -> Vec<Step> {
    let types = planner.observed.abilities.exchange_types.as_ref();
    let steps = planner.desired.plain.exchanges.iter().filter(|it| !it.remove).filter_map(|listed| {
        let wanted = listed.declared();
        if let Some(found) = planner.state.exchanges.get(&wanted.name) {
            return (**found != wanted).then(|| Step { plain: true, ..exchanges::unchangeable(found, &wanted) });
        }
        let step = step(Action::Create, ObjectKind::Exchange, &wanted.name, LISTED);
        let step =
            step.differences(differences(&Default::default(), &wanted.arguments.clone().with("type", &*wanted.kind)));
        Some(match types.is_some_and(|types| !types.contains(&wanted.kind)) {
            true => {
                step.blocked(planner.refusal(catalogue::removed_from_exchange(&wanted).into_iter()).unwrap_or_else(
                    || format!("The broker has no exchange type {}. Enable the plugin that provides it.", wanted.kind),
                ))
            }
            false => step.doing([Effect::DeclareExchange(wanted)]),
        })
    });
    steps.collect()
}

pub(in crate::plan) fn queues(planner: &Planner) -> Vec<Step> {
    let mut lost = planner.held_plain_queues();
    lost.retain(|name| planner.plain_queue(name).is_none());
    let missing =
        planner.desired.plain.queues.iter().filter(|it| !it.remove && planner.plain_queue(&it.name).is_none());
    // The queue of an interrupted replacement may have been deleted, and been taken off the list since.
    let mut steps = Vec::new();
    for wanted in missing.map(|it| it.declared()) {
        let step = step(Action::Create, ObjectKind::Queue, &wanted.name, LISTED);
        let step = step.differences(differences(&Default::default(), &wanted.arguments));
        match planner.refusal(catalogue::removed_from_queue(&wanted, false)) {
            Some(_) if lost.contains(&*wanted.name) => {}
            Some(why) => steps.push(step.blocked(why)),
            None => {
                lost.remove(&*wanted.name);
                steps.push(step.doing([Effect::DeclareQueue(wanted)]));
            }
        }
    }
    steps.extend(lost.into_iter().filter_map(|name| {
        let holding = [Names::hold(name), Names::backlog(name)].iter().find_map(|it| planner.state.holding(it))?;
        let mut stand_in = Queue { name: name.into(), ..holding.clone() };
        stand_in.arguments.0.retain(|key, _| key != HOLDS_ARGUMENT && key != OWNER_ARGUMENT);
        let reason = "Takes back the messages of an interrupted replacement";
        Some(step(Action::Create, ObjectKind::Queue, name, reason).doing([Effect::DeclareQueue(stand_in)]))
    }));
    steps
}

/// From dead-letter and alternate exchanges, so that a queue has its way out before anything is routed to it.
pub(in crate::plan) fn ways_out(planner: &Planner) -> Vec<Step> {
    let plain = &planner.desired.plain;
    let named = (plain.queues.iter().map(|it| it.arguments.0.text(argument::DEAD_LETTER_EXCHANGE)))
        .chain(plain.exchanges.iter().map(|it| it.arguments.0.text(argument::ALTERNATE_EXCHANGE)))
        .chain(plain.policies.iter().map(|it| it.definition.0.text(argument::POLICY_DEAD_LETTER_EXCHANGE)));
    let named: HashSet<_> = named.flatten().collect();
    bindings(planner, |it| named.contains(&*it.source) && it.ends().into_iter().all(|end| planner.has_end(end)))
}

pub(in crate::plan) fn ways_in(planner: &Planner) -> Vec<Step> {
    bindings(planner, |_| true)
}

/// While a queue's messages still go to a holding queue or to its old name, to bind it too would copy them all.
fn bindings(planner: &Planner, is_due: impl Fn(&PlainBinding) -> bool) -> Vec<Step> {
    if planner.desired.plain.bindings.is_empty() {
        return Vec::new();
    }
    let present: HashSet<_> = planner.all_bindings().collect();
    let mut unsettled = planner.held_plain_queues();
    unsettled.extend(planner.plain_renames().into_values());
    let wanted = planner.desired.plain.routes().filter(|(it, stays)| *stays && is_due(it));
    let steps = wanted.filter_map(|(listed, _)| {
        let binding = listed.declared();
        let waits = binding.destination_type == Destination::Queue && unsettled.contains(&*binding.destination);
        (!waits && !present.contains(&binding)).then(|| {
            let step = step(Action::Create, ObjectKind::Binding, &binding.title(), LISTED);
            match listed.ends().into_iter().find(|end| !planner.has_end(*end)) {
                Some((kind, name)) => step.blocked(format!("The broker has no {kind} {name}.")),
                None => step.doing([Effect::Bind(binding)]),
            }
        })
    });
    steps.collect()
}
