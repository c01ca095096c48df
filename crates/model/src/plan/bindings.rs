//! Steps for bindings.

use std::collections::HashSet;

use super::{Action, Effect, ObjectKind, Risk, Step, Survey};
use crate::names::QueueRole;
use crate::topology::{Binding, Destination};

pub(super) fn additions(survey: &Survey) -> Vec<Step> {
    let found: HashSet<_> = survey.observed.bindings.iter().collect();
    let steps = survey.desired.bindings.iter().filter(|binding| !found.contains(binding)).filter_map(|binding| {
        let (_, owner) = survey.wanted_queues.get(&*binding.destination)?;
        let (party, key) = (owner.party.as_deref().unwrap_or_default(), &binding.routing_key);
        let reason = match owner.role {
            QueueRole::Party | QueueRole::Retry => format!("{party} receives {key}"),
            QueueRole::DeadLetters => format!("Routes what fails at {party}"),
            QueueRole::Undelivered if key.ends_with('#') => "Catches messages that reach no party".into(),
            QueueRole::Undelivered => "Routes refused and unanswered sends".into(),
        };
        let step = step(Action::Create, binding, &owner.topic, reason).party(&owner.party);
        (!survey.is_frozen(&owner.topic, &owner.party)).then(|| step.doing(Effect::Bind(binding.clone())))
    });
    steps.collect()
}

pub(super) fn removals(survey: &Survey) -> Vec<Step> {
    let wanted: HashSet<_> = survey.desired.bindings.iter().collect();
    let unwanted = survey.observed.bindings.iter().filter(|binding| !wanted.contains(binding));
    let mut steps: Vec<_> = unwanted
        .filter_map(|binding| {
            let (topic, party) = survey.place_of(binding).filter(|_| !is_kept(survey, binding))?;
            let reason = match &party {
                Some(party) => format!("{party} no longer receives {}", binding.routing_key),
                None => "The design no longer has this route".into(),
            };
            let step = step(Action::Remove, binding, topic, reason).party(&party);
            Some(step.risk(Risk::Disruptive).doing(Effect::Unbind(binding.clone())))
        })
        .collect();
    steps.sort_by(|a, b| a.name.cmp(&b.name));
    steps
}

/// Whether a binding of ours stays although the design may not have it. A queue that is kept keeps its dead-letter route.
pub(super) fn is_kept(survey: &Survey, binding: &Binding) -> bool {
    let queue = survey.queues.get(&*binding.destination).filter(|_| binding.destination_type == Destination::Queue);
    let is_left_over = queue.is_some_and(|(queue, owner)| {
        matches!(owner.role, QueueRole::DeadLetters | QueueRole::Undelivered)
            && binding.source == survey.names.dead_letter_exchange(&owner.topic)
            && !survey.wanted_queues.contains_key(&*queue.name)
    });
    is_left_over || survey.place_of(binding).is_some_and(|(topic, party)| survey.is_frozen(topic, &party))
}

fn step(action: Action, binding: &Binding, topic: &str, reason: String) -> Step {
    let name = format!("{} -> {} ({})", binding.source, binding.destination, binding.routing_key);
    Step::new(action, ObjectKind::Binding, &name, topic, reason)
}
