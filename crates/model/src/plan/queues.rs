//! Steps for queues. A queue may hold messages, so a step that would remove or replace one is blocked.

use super::step::differences;
use super::{Action, Effect, ObjectKind, Risk, Step, Survey};
use crate::names::{QueueOwner, QueueRole};
use crate::topology::{Arguments, Queue, argument};

pub(super) fn additions(survey: &Survey) -> Vec<Step> {
    let steps = survey.desired.queues.iter().filter_map(|wanted| {
        let (_, owner) = survey.wanted_queues.get(&*wanted.name)?;
        if survey.is_frozen(&owner.topic, &owner.party) {
            return None;
        }
        let Some((found, _)) = survey.queues.get(&*wanted.name) else {
            return Some(step(Action::Create, wanted, owner, purpose(owner)).doing(Effect::DeclareQueue(wanted.clone())));
        };
        let differences = differences(&fixed(found), &fixed(wanted));
        (!differences.is_empty()).then(|| {
            step(Action::Replace, wanted, owner, "It differs from the design in what a queue cannot change".into())
                .differences(differences)
                .risk(Risk::Destructive)
                .blocked(format!(
                    "Harebell does not replace a queue, so it works on as it is{}. Undo the change, or empty the queue, \
                     delete it and deploy again.",
                    holding(survey, wanted)
                ))
        })
    });
    steps.collect()
}

pub(super) fn removals(survey: &Survey) -> Vec<Step> {
    (survey.queues.values())
        .filter(|(queue, owner)| {
            !survey.wanted_queues.contains_key(&*queue.name) && !survey.is_frozen(&owner.topic, &owner.party)
        })
        .map(|(queue, owner)| {
            step(Action::Remove, queue, owner, "The design no longer needs it".into()).risk(Risk::Destructive).blocked(
                format!(
                    "Harebell does not remove a queue, so it is kept{}. Delete it on the broker once it is empty.",
                    holding(survey, queue)
                ),
            )
        })
        .collect()
}

fn step(action: Action, queue: &Queue, owner: &QueueOwner, reason: String) -> Step {
    Step::new(action, ObjectKind::Queue, &queue.name, &owner.topic, reason).party(&owner.party)
}

fn purpose(owner: &QueueOwner) -> String {
    let (topic, party) = (&owner.topic, owner.party.as_deref().unwrap_or_default());
    match owner.role {
        QueueRole::Party => format!("Holds what {party} receives from {topic}"),
        QueueRole::Retry => format!("Holds what {party} will try again"),
        QueueRole::DeadLetters => format!("Keeps what fails at {party}"),
        QueueRole::Undelivered => format!("Keeps what was sent to {topic} and could not be delivered"),
    }
}

fn holding(survey: &Survey, queue: &Queue) -> String {
    match survey.observed.depths.get(&queue.name) {
        None | Some(0) => String::new(),
        Some(1) => ", with its 1 message".into(),
        Some(depth) => format!(", with its {depth} messages"),
    }
}

/// What is fixed when a queue is declared. The number of replicas is only where a quorum queue starts.
fn fixed(queue: &Queue) -> Arguments {
    let mut arguments = queue.arguments.clone();
    arguments.0.remove(argument::QUORUM_SIZE);
    (arguments.with(argument::QUEUE_TYPE, queue.queue_type()))
        .with("durable", queue.durable)
        .with("auto-delete", queue.auto_delete)
}
