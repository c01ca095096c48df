//! Steps that create queues, and that remove those which are truly empty.

use super::planner::Planner;
use super::{Action, Effect, Goal, ObjectKind, Risk, Step};
use crate::names::{QueueOwner, QueueRole};
use crate::topology::Queue;

pub(super) fn additions(planner: &Planner) -> Vec<Step> {
    let missing = planner.survey.missing_queues.iter().copied();
    let steps = missing.filter_map(|wanted| {
        let (_, owner) = planner.wanted_queues.get(&*wanted.name).filter(|(_, owner)| !planner.is_frozen(owner))?;
        let step = Step::new(Action::Create, ObjectKind::Queue, &wanted.name, purpose(owner));
        Some(step.owner(owner).doing([Effect::DeclareQueue(wanted.clone())]))
    });
    let lost = super::replacement::interrupted(planner).into_iter().filter(|(queue, _)| {
        planner.state.queue(&queue.name).is_none() && !planner.wanted_queues.contains_key(&*queue.name)
    });
    let stand_ins = lost.map(|(queue, owner)| {
        Step::new(
            Action::Create,
            ObjectKind::Queue,
            &queue.name,
            "Takes back the messages of an interrupted replacement",
        )
        .owner(&owner)
        .doing([Effect::DeclareQueue(queue)])
    });
    // A stream takes longest to start, so it goes first.
    super::manifest::stream(planner).into_iter().chain(steps).chain(stand_ins).collect()
}

pub(super) fn removals(planner: &Planner, roles: &[QueueRole]) -> Vec<Step> {
    let staying = planner.staying_queues();
    let unwanted =
        planner.unwanted_queues().filter(|(it, owner)| roles.contains(&owner.role) && !staying.contains(&*it.name));
    let steps = unwanted.map(|(queue, owner)| {
        let step = Step::new(Action::Remove, ObjectKind::Queue, &queue.name, "The design no longer needs it");
        let fed = || {
            feeder(planner, owner).map(|it| format!("It stays for as long as {it}, which can still send it messages."))
        };
        removal(planner, step.owner(owner), queue, planner.obstacle(&queue.name).or_else(fed))
    });
    steps.collect()
}

pub(super) fn removal(planner: &Planner, step: Step, queue: &Queue, obstacle: Option<String>) -> Step {
    let (name, state) = (&*queue.name, &planner.state);
    let step = step.affecting(state.load(name)).risk(Risk::Disruptive);
    let deletion = Effect::Drain { from: queue.clone(), to: None, goal: Goal::Deleted };
    if let Some(why) = obstacle {
        step.blocked(why)
    } else if let Some(binding) = state.bindings_to(name).next() {
        step.blocked(format!("It stays, because someone has bound it to {}.", binding.source))
    } else if planner.options.collect {
        let reason = format!("{}. Any messages in it become failed messages first", step.reason);
        let risk = if state.messages(name) > 0 { Risk::Destructive } else { step.risk };
        Step { reason, risk, ..step }.doing([
            Effect::RequireIdle(name.into()),
            Effect::Collect(queue.clone()),
            deletion,
        ])
    } else if state.messages(name) > 0 {
        Step { can_collect: true, ..step }.blocked("It is not empty, so it is kept. Nothing new is routed to it.")
    } else {
        step.doing([deletion])
    }
}

/// The object of ours, if it is still there, that sends messages into a queue whatever the design says.
pub(super) fn feeder(planner: &Planner, owner: &QueueOwner) -> Option<String> {
    match owner.role {
        QueueRole::Party => planner.retry_queue_of(owner).map(|queue| queue.name.clone()),
        QueueRole::DeadLetters => {
            let queue = planner.names.of(&QueueOwner { role: QueueRole::Party, ..owner.clone() });
            [crate::names::Names::hold(&queue), queue]
                .into_iter()
                .find(|name| planner.state.queue(name).or(planner.state.holding(name)).is_some())
        }
        QueueRole::Undelivered => {
            let exchange = Some(planner.names.exchange(&owner.topic)).filter(|it| planner.state.topic_of(it).is_some());
            exchange.or_else(|| super::links::feeder(planner, &owner.topic))
        }
        QueueRole::Retry | QueueRole::Holding => None,
    }
}

fn purpose(owner: &QueueOwner) -> String {
    let (topic, party) = (&owner.topic, owner.party.as_deref().unwrap_or_default());
    match owner.role {
        QueueRole::Party | QueueRole::Holding => format!("Holds what {party} receives from {topic}"),
        QueueRole::Retry => format!("Holds what {party} will try again"),
        QueueRole::DeadLetters => format!("Keeps what fails at {party}"),
        QueueRole::Undelivered => format!("Keeps what was sent to {topic} and could not be delivered"),
    }
}
