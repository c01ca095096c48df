//! Deletes the bindings, queues and exchanges that are marked for it.

use std::collections::{HashMap, HashSet};

use super::queues::Rules;
use super::{Planner, step};
use crate::plan::{Action, Effect, ObjectKind, Risk, Step, queues};
use crate::topology::{Binding, Destination, argument};

pub(super) const MARKED: &str = "The solution marks it for deletion";

/// Those that lead from an exchange that is to go stay until it does: unbound, it would confirm messages and drop them.
pub(in crate::plan) fn bindings(planner: &Planner) -> Vec<Step> {
    let plain = &planner.desired.plain;
    let mut unwanted = plain.routes().filter(|(_, stays)| !stays).map(|(it, _)| it).peekable();
    if unwanted.peek().is_none() {
        return Vec::new();
    }
    let present: HashSet<_> = planner.all_bindings().collect();
    let going: HashSet<_> =
        (plain.exchanges.iter().filter(|it| it.remove).map(|it| (Destination::Exchange, &*it.name)))
            .chain(plain.queues.iter().filter(|it| it.remove).map(|it| (Destination::Queue, &*it.name)))
            .collect();
    let due = unwanted.filter(|it| it.remove || going.contains(&it.ends()[1])).map(|it| it.declared());
    let steps = due.filter(|binding| present.contains(binding)).map(|binding| {
        let load = planner.state.load(&binding.destination).filter(|_| binding.destination_type == Destination::Queue);
        let step = step(Action::Remove, ObjectKind::Binding, &binding.title(), MARKED);
        // The broker deletes such an exchange with its last binding.
        let fleeting = planner.state.exchanges.get(&binding.source).filter(|it| it.auto_delete);
        let kept = fleeting.filter(|it| plain.exchange(&it.name).is_some_and(|listed| !listed.remove));
        let again = kept.map(|it| Effect::DeclareExchange(it.clone().into_owned()));
        step.affecting(load).risk(Risk::Disruptive).doing([Effect::Unbind(binding)].into_iter().chain(again))
    });
    steps.collect()
}

pub(in crate::plan) fn queues(planner: &Planner) -> Vec<Step> {
    let (held, rules) = (planner.held_plain_queues(), std::cell::LazyCell::new(|| Rules::new(planner)));
    let unwanted = planner.desired.plain.queues.iter().filter(|it| it.remove && !held.contains(&*it.name));
    let steps = unwanted.filter_map(|it| planner.plain_queue(&it.name)).map(|queue| {
        let step = step(Action::Remove, ObjectKind::Queue, &queue.name, MARKED);
        queues::removal(planner, step, &rules.watched(queue), rules.cannot_go(queue))
    });
    steps.collect()
}

pub(in crate::plan) fn exchanges(planner: &Planner) -> Vec<Step> {
    let (plain, state) = (&planner.desired.plain, &planner.state);
    let unwanted: Vec<_> =
        plain.exchanges.iter().filter(|it| it.remove && state.exchanges.contains_key(&it.name)).collect();
    if unwanted.is_empty() {
        return Vec::new();
    }
    let listed: HashSet<_> = plain.bindings.iter().map(|it| it.declared()).collect();
    let (mut own, mut users): (HashMap<_, Vec<Binding>>, HashMap<&str, String>) = Default::default();
    let mut bindings: Vec<_> = planner.all_bindings().collect();
    bindings.sort_by_cached_key(|it| it.title());
    for it in bindings {
        if listed.contains(it) {
            own.entry(&*it.source).or_default().push(it.clone());
            continue;
        }
        let inbound = (it.destination_type == Destination::Exchange).then_some(&*it.destination);
        users.extend(
            inbound.into_iter().chain([&*it.source]).map(|exchange| (exchange, format!("binding {}", it.title()))),
        );
    }
    let stays = |name: &String| unwanted.iter().all(|it| it.name != *name);
    let named =
        (state.other_queues.values().map(|it| (it.arguments.text(argument::DEAD_LETTER_EXCHANGE), "queue", &it.name)))
            .chain(
                state
                    .exchanges
                    .values()
                    .filter(|it| it.alternate().is_some() && stays(&it.name))
                    .map(|it| (it.alternate(), "exchange", &it.name)),
            )
            .chain(state.policies.values().flat_map(|it| {
                [argument::POLICY_DEAD_LETTER_EXCHANGE, argument::ALTERNATE_EXCHANGE]
                    .map(|key| (it.definition.text(key), "policy", &it.name))
            }));
    users.extend(named.filter_map(|(exchange, kind, user)| Some((exchange?, format!("{kind} {user}")))));
    // One that must stay still needs its alternate exchange.
    while let Some((alternate, user)) = unwanted.iter().filter(|it| users.contains_key(&*it.name)).find_map(|it| {
        Some((state.exchanges[&it.name].alternate().filter(|alternate| !users.contains_key(alternate))?, &it.name))
    }) {
        users.insert(alternate, format!("exchange {user}"));
    }
    let steps = unwanted.iter().map(|it| {
        let step = step(Action::Remove, ObjectKind::Exchange, &it.name, MARKED).risk(Risk::Disruptive);
        match users.get(&*it.name) {
            Some(user) => step.blocked(format!("It stays, because the {user} still depends on it.")),
            None => step.doing([Effect::DeleteExchange {
                name: it.name.clone(),
                bindings: own.remove(&*it.name).unwrap_or_default(),
            }]),
        }
    });
    steps.collect()
}
