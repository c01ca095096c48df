//! Moves the messages and the bindings of a renamed topic's or party's queues to those of the new name.

use super::planner::Planner;
use super::{Action, Difference, Effect, Goal, ObjectKind, Risk, Step};
use crate::names::{QueueOwner, QueueRole};
use crate::republish::Handling;
use crate::topology::{Binding, Queue};

pub(super) struct Move<'a> {
    pub from: &'a Queue,
    pub owner: &'a QueueOwner,
    pub to: &'a str,
    pub new_owner: &'a QueueOwner,
    pub obstacle: Option<String>,
}

pub(super) fn pending<'a>(planner: &'a Planner) -> impl Iterator<Item = Move<'a>> {
    planner.unwanted_queues().filter_map(|(from, owner)| {
        let place = planner.renames.follow(owner)?;
        let named = |place: &QueueOwner, role| planner.names.of(&QueueOwner { role, ..place.clone() });
        let wanted = |role| planner.wanted_queues.get(&*named(&place, role));
        // Retries that have no queue of their own any more come due.
        let (to, new_owner) =
            wanted(owner.role).or_else(|| wanted(QueueRole::Party).filter(|_| owner.role == QueueRole::Retry))?;
        // A party's queues feed each other, so they move together or not at all.
        let roles: &[_] = if owner.party.is_some() { &[QueueRole::Party, QueueRole::Retry] } else { &[] };
        let obstacle = roles.iter().chain([&owner.role]).find_map(|role| planner.obstacle(&named(owner, *role)));
        let conflict = || planner.is_frozen(new_owner).then(|| "The new name has a conflict.".to_string());
        let obstacle = obstacle.or_else(conflict).or_else(|| planner.objection_to_filling(&from.name, to, new_owner));
        Some(Move { from, owner, to: &to.name, new_owner, obstacle })
    })
}

impl Move<'_> {
    /// The route to a party's old dead letters is of no use once its old queue is gone.
    pub fn carries(&self, planner: &Planner, binding: &Binding) -> bool {
        self.owner.role != QueueRole::DeadLetters || !planner.is_ours(binding)
    }
}

pub(super) fn moves(planner: &Planner, roles: &[QueueRole]) -> Vec<Step> {
    let held = planner.held_queues();
    let steps = pending(planner).filter(|it| roles.contains(&it.owner.role)).map(|it| {
        let (from, to) = (&*it.from.name, it.to);
        let renamed = match (&it.owner.party, &it.new_owner.party) {
            (Some(old), Some(new)) if old != new => format!("{old} is now {new}"),
            _ => format!("{} is now {}", it.owner.topic, it.new_owner.topic),
        };
        let name = Difference { key: "name".into(), before: Some(from.into()), after: Some(to.into()) };
        let step = Step::new(Action::Move, ObjectKind::Queue, to, format!("{renamed}, and its messages follow"));
        let step = Step { from: Some(from.into()), ..step.owner(it.new_owner).differences(vec![name]) };
        let step = step.affecting(planner.state.load(from)).risk(Risk::Disruptive);
        let unfinished =
            || [from, to].into_iter().find(|it| held.contains(it)).map(|it| format!("{it} is still being replaced."));
        let fed = || super::queues::feeder(planner, it.owner).filter(|_| it.owner.party.is_some());
        if let Some(why) =
            it.obstacle.clone().or_else(unfinished).or_else(|| fed().map(|it| format!("It follows {it}.")))
        {
            return step.blocked(why);
        }
        let (carried, dropped): (Vec<_>, Vec<_>) =
            planner.state.bindings_to(from).cloned().partition(|binding| it.carries(planner, binding));
        let handling = if it.owner.role == it.new_owner.role { Handling::Moved } else { Handling::Due };
        let effects = [
            vec![Effect::RequireIdle(from.into()), drain(it.from, to, handling, Goal::CaughtUp)],
            switch(planner, &carried, to),
            dropped.into_iter().map(Effect::Unbind).collect(),
            vec![drain(it.from, to, handling, Goal::Deleted)],
        ];
        step.doing(effects.concat())
    });
    steps.collect()
}

pub(super) fn drain(from: &Queue, to: &str, handling: Handling, goal: Goal) -> Effect {
    Effect::Drain { from: from.clone(), to: Some((to.into(), handling)), goal }
}

/// Points bindings at another queue. Every new one comes before any old one goes, so in between a message reaches both.
/// Other people's come first, as those are the ones that the user may lack the rights for.
pub(super) fn switch(planner: &Planner, bindings: &[Binding], to: &str) -> Vec<Effect> {
    let (ours, theirs): (Vec<_>, Vec<_>) = bindings.iter().partition(|binding| planner.is_ours(binding));
    let new = theirs.iter().chain(&ours).map(|binding| Binding { destination: to.into(), ..(*binding).clone() });
    new.map(Effect::Bind).chain(ours.iter().chain(&theirs).map(|binding| Effect::Unbind((*binding).clone()))).collect()
}
