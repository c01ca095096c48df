//! Steps for exchanges.

use std::collections::{HashMap, HashSet};

use super::step::differences;
use super::{Action, Effect, ObjectKind, Risk, Step, Survey};
use crate::topology::{Arguments, Destination, Exchange, argument};

pub(super) fn additions(survey: &Survey) -> Vec<Step> {
    let steps = survey.desired.exchanges.iter().filter_map(|wanted| {
        let topic = survey.names.topic_of_exchange(wanted).filter(|topic| !survey.is_frozen(topic, &None))?;
        let step = |action, reason: String| Step::new(action, ObjectKind::Exchange, &wanted.name, topic, reason);
        let Some((found, _)) = survey.exchanges.get(&*wanted.name) else {
            let reason = match wanted.alternate() {
                Some(_) => format!("Takes the messages sent to {topic}"),
                None => format!("Routes the failed messages of {topic}"),
            };
            return Some(step(Action::Create, reason).doing(Effect::DeclareExchange(wanted.clone())));
        };
        let differences = differences(&fixed(found), &fixed(wanted));
        (!differences.is_empty()).then(|| {
            step(Action::Replace, "It differs from the design in what an exchange cannot change".into())
                .differences(differences)
                .risk(Risk::Disruptive)
                .blocked(
                    "Messages sent while it was replaced would be lost. Stop the senders, delete it and deploy again.",
                )
        })
    });
    steps.collect()
}

pub(super) fn removals(survey: &Survey) -> Vec<Step> {
    let wanted: HashSet<_> = survey.desired.exchanges.iter().map(|exchange| &*exchange.name).collect();
    let mut unwanted: Vec<_> = (survey.exchanges.values())
        .filter(|(exchange, topic)| !wanted.contains(&*exchange.name) && !survey.is_frozen(topic, &None))
        .collect();
    if unwanted.is_empty() {
        return Vec::new();
    }
    // A topic's exchange goes before the dead-letter exchange that it falls back on.
    unwanted.sort_by_key(|(exchange, _)| exchange.alternate().is_none());
    let users = users(survey);
    let mut removed = HashSet::new();
    let steps = unwanted.into_iter().map(|(exchange, topic)| {
        let reason = format!("{topic} is no longer a RabbitMQ topic of the design");
        let step =
            Step::new(Action::Remove, ObjectKind::Exchange, &exchange.name, topic, reason).risk(Risk::Disruptive);
        let mut users = users.get(&*exchange.name).into_iter().flatten();
        match users.find(|user| !(user.0 == ObjectKind::Exchange && removed.contains(user.1))) {
            Some((kind, name)) => step.blocked(format!("It stays, because the {kind} {name} still depends on it.")),
            None => {
                removed.insert(&*exchange.name);
                step.doing(Effect::DeleteExchange(exchange.name.clone()))
            }
        }
    });
    steps.collect()
}

/// For each exchange, the objects that would lose a route without it.
fn users<'a>(survey: &Survey<'a>) -> HashMap<&'a str, Vec<(ObjectKind, &'a str)>> {
    let observed = survey.observed;
    let mut users: HashMap<_, Vec<_>> = HashMap::new();
    let mut add = |exchange: Option<&'a str>, kind, user: &'a str| {
        if let Some(exchange) = exchange {
            users.entry(exchange).or_default().push((kind, user));
        }
    };
    for queue in &observed.queues {
        add(queue.arguments.text(argument::DEAD_LETTER_EXCHANGE), ObjectKind::Queue, &queue.name);
    }
    for exchange in &observed.exchanges {
        add(exchange.alternate(), ObjectKind::Exchange, &exchange.name);
    }
    for policy in &observed.policies {
        for key in [argument::POLICY_DEAD_LETTER_EXCHANGE, argument::ALTERNATE_EXCHANGE] {
            add(policy.definition.text(key), ObjectKind::Policy, &policy.name);
        }
    }
    for binding in &observed.bindings {
        if survey.place_of(binding).is_some() && !super::bindings::is_kept(survey, binding) {
            continue;
        }
        if binding.destination_type == Destination::Queue {
            add(Some(&binding.source), ObjectKind::Queue, &binding.destination);
        } else {
            add(Some(&binding.source), ObjectKind::Exchange, &binding.destination);
            add(Some(&binding.destination), ObjectKind::Exchange, &binding.source);
        }
    }
    users
}

fn fixed(exchange: &Exchange) -> Arguments {
    let arguments = exchange.arguments.clone();
    arguments.with("type", &*exchange.kind).with("durable", exchange.durable).with("auto-delete", exchange.auto_delete)
}
