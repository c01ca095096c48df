//! Steps for exchanges.

use std::collections::HashMap;

use super::planner::Planner;
use super::step::differences;
use super::{Action, Effect, ObjectKind, Risk, Step};
use crate::topology::{Arguments, Binding, Exchange, argument};

/// The temporary exchanges of a deployment that died while it moved messages.
pub(super) fn leftovers(planner: &Planner) -> Vec<Step> {
    let steps = planner.state.exchanges.keys().filter(|name| planner.names.is_move_exchange(name)).map(|name| {
        let bindings = planner.observed.bindings.iter().filter(|binding| binding.source == *name).cloned().collect();
        Step::new(Action::Remove, ObjectKind::Exchange, name, "An interrupted deployment moved messages through it")
            .doing([Effect::DeleteExchange { name: name.clone(), bindings }])
    });
    steps.collect()
}

pub(super) fn dead_letter_additions(planner: &Planner) -> Vec<Step> {
    additions(planner, |exchange| exchange.alternate().is_none())
}

/// As late as can be: until it has its bindings, an exchange confirms messages and passes them to no party.
pub(super) fn topic_additions(planner: &Planner) -> Vec<Step> {
    additions(planner, |exchange| exchange.alternate().is_some())
}

fn additions(planner: &Planner, is_due: fn(&Exchange) -> bool) -> Vec<Step> {
    let steps = planner.desired.exchanges.iter().filter(|wanted| is_due(wanted)).filter_map(|wanted| {
        let topic = planner.names.topic_of_exchange(wanted).filter(|topic| !planner.is_topic_frozen(topic))?;
        let step = |action, reason: String| Step::new(action, ObjectKind::Exchange, &wanted.name, reason).topic(topic);
        let Some(found) = planner.state.exchanges.get(&wanted.name) else {
            let reason = match wanted.alternate() {
                Some(_) => format!("Takes the messages sent to {topic}"),
                None => format!("Routes the failed messages of {topic}"),
            };
            return Some(step(Action::Create, reason).doing([Effect::DeclareExchange(wanted.clone())]));
        };
        (**found != *wanted).then(|| unchangeable(found, wanted).topic(topic))
    });
    steps.collect()
}

pub(super) fn unchangeable(found: &Exchange, wanted: &Exchange) -> Step {
    let reason = "It differs from the design in what an exchange cannot change";
    Step::new(Action::Replace, ObjectKind::Exchange, &wanted.name, reason)
        .differences(differences(&fixed(found), &fixed(wanted)))
        .risk(Risk::Disruptive)
        .blocked("Messages sent while it was replaced would be lost. Stop the senders, delete it and deploy again.")
}

pub(super) fn topic_removals(planner: &Planner) -> Vec<Step> {
    removals(planner, |exchange| exchange.alternate().is_some())
}

pub(super) fn dead_letter_removals(planner: &Planner) -> Vec<Step> {
    removals(planner, |exchange| exchange.alternate().is_none())
}

fn removals(planner: &Planner, is_due: fn(&Exchange) -> bool) -> Vec<Step> {
    let unwanted: Vec<_> = (planner.state.exchanges.values())
        .filter(|exchange| is_due(exchange) && !planner.wants_exchange(&exchange.name))
        .filter_map(|exchange| Some((&exchange.name, planner.names.topic_of_exchange(exchange)?)))
        .filter(|(_, topic)| !planner.is_topic_frozen(topic))
        .collect();
    if unwanted.is_empty() {
        return Vec::new();
    }
    let (users, mut own) = uses(planner);
    let steps = unwanted.into_iter().map(|(name, topic)| {
        let reason = format!("{topic} is no longer a RabbitMQ topic of the design");
        let step = Step::new(Action::Remove, ObjectKind::Exchange, name, reason).topic(topic).risk(Risk::Disruptive);
        match users.get(name.as_str()) {
            Some((kind, user)) => step.blocked(format!("It stays, because the {kind} {user} still depends on it.")),
            None => step.doing([Effect::DeleteExchange {
                name: name.clone(),
                bindings: own.remove(name.as_str()).unwrap_or_default(),
            }]),
        }
    });
    steps.collect()
}

type Users<'a> = HashMap<&'a str, (ObjectKind, &'a str)>;

/// For each exchange: an object that would lose a route without it, and the bindings that may go with it.
fn uses<'a>(planner: &'a Planner) -> (Users<'a>, HashMap<&'a str, Vec<Binding>>) {
    let state = &planner.state;
    let (mut users, mut own): (Users, HashMap<_, Vec<_>>) = Default::default();
    let mut add = |exchange: Option<&'a str>, kind, user: &'a str| {
        if let Some(exchange) = exchange {
            users.entry(exchange).or_insert((kind, user));
        }
    };
    let mut ours: Vec<_> = state.queues.values().map(|(queue, _)| queue).collect();
    ours.sort_unstable_by_key(|queue| &queue.name);
    for queue in state.other_queues.values().chain(ours) {
        add(queue.arguments.text(argument::DEAD_LETTER_EXCHANGE), ObjectKind::Queue, &queue.name);
        let is_wanted = planner.wanted_queues.get(&*queue.name).is_some_and(|(_, owner)| !planner.is_frozen(owner));
        for binding in state.bindings_to(&queue.name) {
            match is_wanted {
                true => own.entry(&*binding.source).or_default().push(binding.clone()),
                false => add(Some(&binding.source), ObjectKind::Queue, &queue.name),
            }
        }
    }
    for exchange in state.exchanges.values() {
        add(exchange.alternate(), ObjectKind::Exchange, &exchange.name);
    }
    for policy in state.policies.values() {
        for key in [argument::POLICY_DEAD_LETTER_EXCHANGE, argument::ALTERNATE_EXCHANGE] {
            add(policy.definition.text(key), ObjectKind::Policy, &policy.name);
        }
    }
    for link in &state.links {
        add(Some(&link.source), ObjectKind::Exchange, &link.destination);
        add(Some(&link.destination), ObjectKind::Exchange, &link.source);
    }
    (users, own)
}

fn fixed(exchange: &Exchange) -> Arguments {
    let arguments = exchange.arguments.clone().with("internal", exchange.internal);
    arguments.with("type", &*exchange.kind).with("durable", exchange.durable).with("auto-delete", exchange.auto_delete)
}
