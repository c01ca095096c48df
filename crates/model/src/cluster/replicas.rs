//! Steps for the replicas of quorum queues and of the manifest. A replica is added before the one that it replaces goes.

use std::collections::HashMap;

use super::{ClusterAction, ClusterStep, Placed, Survey, Tally};
use crate::plan::Risk;
use crate::topology::argument;
use crate::version::BrokerVersion;
use crate::words::counted;

const USUAL_SIZE: usize = 3;
const WAITS: &str = "It waits for the new replica. Plan again once that is there.";

#[derive(Default)]
pub(super) struct Changes {
    pub additions: Vec<ClusterStep>,
    pub removals: Vec<ClusterStep>,
    pub warnings: Vec<String>,
}

/// A quorum queue, with the members that it will have once the steps so far are done.
struct Planned<'a> {
    found: &'a Placed,
    members: Vec<&'a str>,
    size: usize,
    has_changed: bool,
}

struct Planner<'a> {
    survey: &'a Survey<'a>,
    tally: Tally<'a>,
    changes: Changes,
}

pub(super) fn plan(survey: &Survey) -> Changes {
    let designed: HashMap<_, _> = survey.deployed.queues.iter().map(|it| (&it.name, it)).collect();
    let queues = survey.ours().filter(|it| it.kind == "quorum" && !it.members.is_empty()).map(|found| {
        let stated = designed.get(&found.queue.name).copied().filter(|it| it.is_quorum()).unwrap_or(&found.queue);
        let size = stated.arguments.number(argument::QUORUM_SIZE).map_or(USUAL_SIZE, |size| size as usize);
        // One too many is a move that was interrupted. More than that is someone's wish.
        let size = if found.members.len() > size + 1 { found.members.len() } else { size.max(1) };
        Planned { found, members: found.members.iter().map(String::as_str).collect(), size, has_changed: false }
    });
    let mut queues: Vec<_> = queues.collect();
    let tally = Tally::new(survey.takers(), queues.iter().flat_map(|it| it.members.iter().copied()));
    let mut planner = Planner { survey, tally, changes: Changes::default() };
    match survey.retiring {
        Some(node) => planner.retire(&mut queues, node),
        None => planner.balance(&mut queues),
    }
    planner.changes
}

impl<'a> Planner<'a> {
    fn retire(&mut self, queues: &mut [Planned<'a>], node: &'a str) {
        let mut weakened = 0;
        for queue in queues.iter_mut().filter(|it| it.found.has(node)) {
            self.grow(queue, queue.size + 1, &format!("Takes the place of the replica on {node}"));
            weakened += u64::from(queue.members.len() <= queue.size);
            self.remove(queue, node, "The node is being retired".into());
        }
        let weakness = || {
            let queues = counted(weakened, "quorum queue");
            format!(
                "Too few nodes stay: {queues} will have fewer replicas than designed. It takes three to outlive a failure."
            )
        };
        self.changes.warnings.extend((weakened > 0).then(weakness));
    }

    fn balance(&mut self, queues: &mut [Planned<'a>]) {
        for queue in queues.iter_mut() {
            let (has, wants) = (counted(queue.members.len() as u64, "replica"), queue.size);
            self.grow(queue, wants, &format!("It has {has}, and is designed for {wants}"));
            let fullest = |node: &&&str| self.tally.of(node).unwrap_or(usize::MAX);
            if let Some(node) = queue.members.iter().max_by_key(fullest).filter(|_| queue.members.len() > wants) {
                self.remove(queue, node, format!("It has {has}, and is designed for {wants}"));
            }
        }
        while let Some((from, to, index)) = self.tally.slopes().into_iter().find_map(|(from, to)| {
            let is_free = |it: &Planned| !it.has_changed && it.found.online.len() == it.members.len();
            let movable =
                queues.iter().enumerate().filter(|(_, it)| is_free(it) && it.found.has(from) && !it.found.has(to));
            // To move a follower needs no election.
            Some((from, to, movable.min_by_key(|(_, it)| it.found.leader.as_deref() == Some(from))?.0))
        }) {
            self.add(&mut queues[index], to, format!("Takes over from {from}, which has more replicas"));
            self.remove(&mut queues[index], from, format!("It has moved to {to}"));
        }
    }

    fn grow(&mut self, queue: &mut Planned<'a>, size: usize, reason: &str) {
        let free: Vec<_> = self.tally.ranked().into_iter().filter(|node| !queue.members.contains(node)).collect();
        for node in free.into_iter().take(size.saturating_sub(queue.members.len())) {
            self.add(queue, node, reason.into());
        }
    }

    fn add(&mut self, queue: &mut Planned<'a>, node: &'a str, reason: String) {
        let step = self.step(ClusterAction::AddReplica, "add_member", queue.found, node, reason);
        self.changes.additions.push(ClusterStep { to: Some(node.into()), ..step });
        self.tally.add(node);
        queue.members.push(node);
        queue.has_changed = true;
    }

    fn remove(&mut self, queue: &mut Planned<'a>, node: &str, mut reason: String) {
        let found = queue.found;
        let added: Vec<_> = queue.members.iter().filter(|it| !found.has(it)).map(|it| it.to_string()).collect();
        let is_leader = found.leader.as_deref() == Some(node);
        if is_leader {
            reason += ". It is the leader, so senders wait for an election";
        }
        let step = self.step(ClusterAction::RemoveReplica, "delete_member", found, node, reason);
        let mut then = found.clone();
        then.members.extend_from_slice(&added);
        then.online.extend_from_slice(&added);
        // Harebell waits for a new replica to catch up. Someone who pastes commands would not.
        let is_copying = found.learners.iter().any(|it| it != node && found.online.contains(it));
        let is_early = step.manual.is_some() && (is_copying || !added.is_empty());
        then.learners.clear();
        let obstacle = match () {
            () if then.members.len() == 1 => Some("It is the only replica, and no other node can take one.".into()),
            () if !then.can_spare(node) => Some("Too few of its other replicas are up to make a majority.".into()),
            () => is_early.then(|| WAITS.into()),
        };
        let risk = if is_leader || queue.members.len() <= queue.size { Risk::Disruptive } else { Risk::Safe };
        let blocked = step.blocked.clone().or(obstacle);
        self.changes.removals.push(ClusterStep { from: Some(node.into()), risk, blocked, ..step });
        self.tally.remove(node);
        queue.members.retain(|member| *member != node);
        queue.has_changed = true;
    }

    fn step(&self, action: ClusterAction, verb: &str, found: &Placed, node: &str, reason: String) -> ClusterStep {
        let (survey, name) = (self.survey, &found.queue.name);
        let manual = match () {
            () if survey.deployed.version < BrokerVersion::new(3, 12) => Some("This RabbitMQ has no API for it."),
            () => (!survey.placement.is_administrator).then_some("The API lets only an administrator do it."),
        };
        let has_majority = 2 * found.online.len() > found.members.len();
        ClusterStep {
            manual: manual.map(String::from),
            blocked: (!has_majority).then(|| "Most of its replicas are down, so it cannot change. Start them.".into()),
            command: Some(survey.commands().on_replica("rabbitmq-queues", verb, name, node)),
            messages: found.messages,
            ..ClusterStep::new(action, name, reason)
        }
    }
}

/// A node refuses the manifest's readers unless it has a replica, so every node gets one.
pub(super) fn manifest(survey: &Survey) -> Changes {
    let mut changes = Changes::default();
    let Some(stream) = survey.manifest() else { return changes };
    if stream.members.is_empty() {
        changes
            .warnings
            .push("The broker has not yet said where the manifest is. Plan again in a little while.".into());
        return changes;
    }
    let step = |action, verb, node, reason| ClusterStep {
        manual: Some("RabbitMQ has no API for the replicas of a stream.".into()),
        command: Some(survey.commands().on_replica("rabbitmq-streams", verb, &stream.queue.name, node)),
        ..ClusterStep::new(action, &stream.queue.name, reason)
    };
    for node in survey.takers().filter(|node| !stream.has(&node.name)) {
        let reason = "Parties can read the manifest only on a node that has a replica";
        let step = step(ClusterAction::AddReplica, "add_replica", &node.name, reason);
        changes.additions.push(ClusterStep { to: Some(node.name.clone()), ..step });
    }
    if let Some(node) = survey.retiring.filter(|node| stream.has(node)) {
        let step = step(ClusterAction::RemoveReplica, "delete_replica", node, "The node is being retired");
        let blocked = (!stream.can_spare(node)).then(|| WAITS.into());
        changes.removals.push(ClusterStep { from: Some(node.into()), blocked, ..step });
    }
    changes
}
