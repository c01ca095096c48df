//! Replaces a queue whose fixed arguments must change, while senders go on.
//!
//! New arrivals are switched to `Q_Hold`, and the old messages moved to `Q_Backlog`. Then `Q` is made anew, and both
//! come back in that order. The broker itself records how far that got: the bindings of `Q`, other people's too, stand
//! on `Q_Hold` meanwhile, and one binding on `Q_Backlog` says that messages have started to come back.

use super::moves::{drain, switch};
use super::planner::Planner;
use super::step::differences;
use super::{Action, Effect, Goal, ObjectKind, Risk, Step};
use crate::compile;
use crate::names::{HOLDS_ARGUMENT, Names, OWNER_ARGUMENT, QueueOwner, RESTORING_KEY};
use crate::republish::Handling;
use crate::topology::{Arguments, Binding, Destination, Queue, argument};
use crate::transport::QueueType;

pub(super) struct Candidate<'a> {
    pub found: &'a Queue,
    pub wanted: &'a Queue,
    pub owner: &'a QueueOwner,
    pub obstacle: Option<String>,
}

/// The queues that differ from the design, or are to go to another node.
pub(super) fn candidates<'a>(planner: &'a Planner) -> impl Iterator<Item = Candidate<'a>> {
    let differing = &planner.survey.differing_queues;
    let moving = planner.options.relocate.iter().map(String::as_str).filter(|name| !differing.contains(name));
    differing.iter().copied().chain(moving).filter_map(|name| {
        let (wanted, owner) = planner.wanted_queues.get(name)?;
        let found = planner
            .state
            .queue(&wanted.name)
            .filter(|found| planner.must_replace(found, wanted) && !planner.is_frozen(owner))?;
        Some(Candidate { found, wanted, owner, obstacle: obstacle(planner, found, wanted, owner) })
    })
}

pub(super) fn replacements(planner: &Planner) -> Vec<Step> {
    let held = planner.held_queues();
    let steps = candidates(planner).filter(|it| !held.contains(&*it.found.name)).map(|it| {
        let reason =
            "A queue cannot change this, so it is made anew. Its messages wait in holding queues, and come back";
        let step = Step::new(Action::Replace, ObjectKind::Queue, &it.found.name, reason)
            .owner(it.owner)
            .differences(differences(&fixed(it.found), &fixed(it.wanted)))
            .affecting(planner.state.load(&it.found.name))
            .risk(Risk::Disruptive);
        match it.obstacle {
            Some(why) => step.blocked(why),
            None => {
                let effects = Replacement::designed(planner, it.found, it.owner, Some(it.wanted)).effects(false);
                step.doing([Effect::RequireIdle(it.found.name.clone())].into_iter().chain(effects))
            }
        }
    });
    steps.collect()
}

/// The queues whose replacement has begun. For one that has been deleted, a stand-in like its holding queue.
pub(super) fn interrupted(planner: &Planner) -> Vec<(Queue, QueueOwner)> {
    let state = &planner.state;
    let queues = planner.held_queues().into_iter().filter(|name| !state.other_queues.contains_key(*name));
    let placed = queues.filter_map(|name| {
        let holding = [Names::hold(name), Names::backlog(name)].iter().find_map(|it| state.holding(it))?;
        let mut stand_in = Queue { name: name.into(), ..holding.clone() };
        stand_in.arguments.0.remove(HOLDS_ARGUMENT);
        let queue = state.queue(name).cloned().unwrap_or(stand_in);
        let owner = planner.names.owner_of(&queue).filter(|owner| !planner.is_frozen(owner))?;
        Some((queue, owner))
    });
    placed.collect()
}

/// Finishes what was interrupted. Where the queue can no longer be replaced, or need not be, its messages just go back.
pub(super) fn resumptions(planner: &Planner) -> Vec<Step> {
    let steps = interrupted(planner).into_iter().map(|(queue, owner)| {
        let (name, state) = (&*queue.name, &planner.state);
        let holding = [Names::hold(name), Names::backlog(name)];
        let reason = "Its replacement was interrupted, and its messages wait in holding queues";
        let step = Step::new(Action::Replace, ObjectKind::Queue, name, reason).owner(&owner).risk(Risk::Disruptive);
        let step = step.affecting(holding.iter().map(String::as_str).chain([name]).filter_map(|it| state.load(it)));
        if let Some(why) = holding.iter().find_map(|queue| planner.obstacle(queue)) {
            return step.blocked(why);
        }
        let wanted = planner.wanted_queues.get(name).map(|(wanted, _)| *wanted);
        let wanted =
            wanted.filter(|it| planner.must_replace(&queue, it) && obstacle(planner, &queue, it, &owner).is_none());
        step.doing(Replacement::designed(planner, &queue, &owner, wanted).effects(false))
    });
    steps.collect()
}

fn obstacle(planner: &Planner, found: &Queue, wanted: &Queue, owner: &QueueOwner) -> Option<String> {
    let unusable = |queue: Queue| {
        let is_taken = planner.state.holding(&queue.name).is_none()
            && (planner.state.other_queues.contains_key(&queue.name) || planner.state.queue(&queue.name).is_some());
        let conflict = || format!("Name conflict: its messages would wait in {}, which is someone else's.", queue.name);
        is_taken.then(conflict).or_else(|| planner.rivals.objection(&queue))
    };
    (planner.obstacle(&found.name))
        .or_else(|| planner.obstacle(&planner.retry_queue_of(owner)?.name))
        .or_else(|| holding_queues(planner.names, found, wanted).into_iter().find_map(unusable))
        .or_else(|| planner.objection_to_filling(&found.name, wanted, owner))
}

pub(super) struct Replacement<'a> {
    planner: &'a Planner<'a>,
    queue: &'a Queue,
    /// None leaves the queue as it is.
    successor: Option<&'a Queue>,
    backlog: Queue,
    hold: Queue,
    /// Says that messages have started to come back. None where there is no exchange to bind it to.
    marker: Option<Binding>,
    retries: Option<&'a Queue>,
}

impl<'a> Replacement<'a> {
    fn designed(planner: &'a Planner, queue: &'a Queue, owner: &QueueOwner, successor: Option<&'a Queue>) -> Self {
        let holding = holding_queues(planner.names, queue, successor.unwrap_or(queue));
        let exchange = Some(planner.names.dead_letter_exchange(&owner.topic))
            .filter(|it| planner.state.exchanges.contains_key(it));
        Self::new(planner, queue, successor, holding, exchange, planner.retry_queue_of(owner))
    }

    pub fn new(
        planner: &'a Planner,
        queue: &'a Queue,
        successor: Option<&'a Queue>,
        holding: [Queue; 2],
        marker_exchange: Option<String>,
        retries: Option<&'a Queue>,
    ) -> Self {
        let [backlog, hold] = holding.map(|fresh| planner.state.holding(&fresh.name).cloned().unwrap_or(fresh));
        let marker = marker_exchange.map(|source| Binding {
            source,
            destination: backlog.name.clone(),
            destination_type: Destination::Queue,
            routing_key: RESTORING_KEY.into(),
            arguments: Arguments::default(),
        });
        Self { planner, queue, successor, backlog, hold, marker, retries }
    }

    /// `Q_Backlog` is declared first and deleted first, so `Q_Hold` alone means that the backlog is back.
    /// With `starts_over` the queue is made anew even then, and what had come back goes behind the rest of the backlog.
    pub fn effects(&self, starts_over: bool) -> Vec<Effect> {
        let (state, name) = (&self.planner.state, &*self.queue.name);
        let [has_backlog, has_hold] = [&self.backlog, &self.hold].map(|queue| state.holding(&queue.name).is_some());
        let mut held: Vec<_> = state.bindings_to(&self.hold.name).cloned().collect();
        let mut effects = Vec::new();
        let is_needless = self.successor.is_none() && state.messages(&self.backlog.name) == 0;
        let is_restoring =
            !starts_over && (self.marker.iter().any(|it| state.has(it)) || (has_hold && !has_backlog) || is_needless);
        if !is_restoring {
            effects.extend((!has_backlog).then(|| Effect::DeclareQueue(self.backlog.clone())));
            effects.extend((!has_hold).then(|| Effect::DeclareQueue(self.hold.clone())));
            let own: Vec<_> = state.bindings_to(name).cloned().collect();
            effects.extend(switch(self.planner, &own, &self.hold.name));
            let moved = own.into_iter().map(|binding| Binding { destination: self.hold.name.clone(), ..binding });
            held.extend(moved.filter(|binding| !state.has(binding)));
            effects.extend(self.emptying());
            effects.extend(self.marker.clone().map(Effect::Bind));
        }
        if has_backlog || !is_restoring {
            effects.push(drain(&self.backlog, name, Handling::Moved, Goal::Deleted));
        }
        if has_hold || !is_restoring {
            effects.push(drain(&self.hold, name, Handling::Moved, Goal::CaughtUp));
            effects.extend(switch(self.planner, &held, name));
            effects.push(drain(&self.hold, name, Handling::Moved, Goal::Deleted));
        }
        effects
    }

    fn emptying(&self) -> Vec<Effect> {
        let park = |goal| drain(self.queue, &self.backlog.name, Handling::Parked, goal);
        let Some(successor) = self.successor else {
            // The rest goes round too, to keep its place in the order, unless that is what has just failed.
            let has_refused = self.planner.state.load(&self.queue.name).is_some_and(|load| load.obstacle.is_some());
            return if has_refused { Vec::new() } else { vec![park(Goal::NoneReady)] };
        };
        // A retry that came due as the queue was deleted would be lost with it. So all come due now.
        let retries = self.retries.into_iter().flat_map(|retries| {
            [park(Goal::NoneReady), drain(retries, &self.backlog.name, Handling::Due, Goal::Empty)]
        });
        retries.chain([park(Goal::Deleted), Effect::DeclareQueue(successor.clone())]).collect()
    }
}

/// `Q_Backlog` and `Q_Hold`. They are replicated if either form of the queue is.
pub(super) fn holding_queues(names: &Names, found: &Queue, wanted: &Queue) -> [Queue; 2] {
    let quorum = [wanted, found].into_iter().find(|queue| queue.is_quorum());
    let size = quorum.map(|queue| queue.arguments.number(argument::QUORUM_SIZE).map_or(3, |size| size as u32));
    let (queue_type, size) = size.map_or((QueueType::Classic, 0), |size| (QueueType::Quorum, size));
    let (exchange, key) =
        (wanted.arguments.text(argument::DEAD_LETTER_EXCHANGE), wanted.arguments.text(argument::DEAD_LETTER_KEY));
    // An arrival may bring an expiration of its own, and must then fail as it would have in the queue.
    let hold =
        exchange.map_or(compile::typed(queue_type, size), |to| compile::dead_lettering(queue_type, size, to, key));
    [(Names::backlog(&found.name), compile::typed(queue_type, size)), (Names::hold(&found.name), hold)].map(
        |(name, arguments)| {
            let arguments = (arguments.with(OWNER_ARGUMENT, names.owner()).with(HOLDS_ARGUMENT, &*found.name))
                .with_some(argument::DELIVERY_LIMIT, quorum.map(|_| compile::NO_DELIVERY_LIMIT));
            Queue { name, durable: true, auto_delete: false, arguments }
        },
    )
}

pub(super) fn differs(found: &Queue, wanted: &Queue) -> bool {
    found != wanted && fixed(found) != fixed(wanted)
}

/// What is fixed when a queue is declared. The number of replicas is only where a quorum queue starts.
pub(super) fn fixed(queue: &Queue) -> Arguments {
    let mut arguments = queue.arguments.clone();
    arguments.0.remove(argument::QUORUM_SIZE);
    (arguments.with(argument::QUEUE_TYPE, queue.queue_type()))
        .with("durable", queue.durable)
        .with("auto-delete", queue.auto_delete)
}
