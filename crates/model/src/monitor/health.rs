//! One word for each topic, party and queue.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ConnectionRow, Finding, FindingKind, Picture, Purpose, QueueRow};
use crate::diagnostic::Severity;
use crate::diagram::Edge;
use crate::keyword::keywords;
use crate::names::QueueRole;
use crate::solution::Direction;

keywords!(
    /// In rising order of concern. `unknown` is also what is not deployed.
    #[derive(Default, PartialOrd, Ord)]
    HealthState {
        #[default]
        Unknown = "unknown",
        Idle = "idle",
        Running = "running",
        Degraded = "degraded",
        Failed = "failed",
    }
);

keywords!(EndpointKind { Topic = "topic", Party = "party", Queue = "queue", Exchange = "exchange" });

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Endpoint {
    pub kind: EndpointKind,
    pub name: String,
}

impl Endpoint {
    pub fn new(kind: EndpointKind, name: &str) -> Self {
        Self { kind, name: name.into() }
    }
}

impl Finding {
    /// Each endpoint that it concerns, with the state that it puts that in.
    pub fn endpoints(&self) -> Vec<(Endpoint, HealthState)> {
        let is_error = self.level == Severity::Error;
        let is_broker_wide = self.node.is_some() || self.kind == FindingKind::ConnectionsBlocked;
        // The largest backlog is only suspected of an alarm.
        let own = if is_error && !is_broker_wide { HealthState::Failed } else { HealthState::Degraded };
        let is_stopped = matches!(self.kind, FindingKind::ConnectionsBlocked | FindingKind::SendersRefused);
        let (sender, topic) = match (is_stopped, is_broker_wide) {
            (true, true) => (HealthState::Failed, HealthState::Degraded),
            // Which of a topic's senders is refused cannot be seen.
            (true, false) => (HealthState::Degraded, HealthState::Failed),
            (false, _) => (HealthState::Degraded, HealthState::Degraded),
        };
        let subjects = [
            (EndpointKind::Topic, &self.topic, topic),
            (EndpointKind::Party, &self.party, own),
            (EndpointKind::Queue, &self.queue, own),
            (EndpointKind::Exchange, &self.exchange, own),
        ];
        let subjects =
            subjects.into_iter().filter_map(|(kind, name, state)| Some((Endpoint::new(kind, name.as_ref()?), state)));
        let senders =
            self.senders.iter().filter(|_| is_error).map(|it| (Endpoint::new(EndpointKind::Party, it), sender));
        let mut all: Vec<(Endpoint, HealthState)> = Vec::new();
        for (endpoint, state) in subjects.chain(senders) {
            match all.iter_mut().take(4).find(|(known, _)| *known == endpoint) {
                Some((_, known)) => *known = state.max(*known),
                None => all.push((endpoint, state)),
            }
        }
        all
    }
}

/// Gives each queue its state, and returns those of the topics, parties and exchanges that anything is known of.
pub fn assess(picture: &mut Picture, edges: &[Edge], findings: &[Finding]) -> HashMap<Endpoint, HealthState> {
    let mut states = HashMap::new();
    let mut raise = |endpoint: Endpoint, state: HealthState| {
        states.entry(endpoint).and_modify(|known: &mut HealthState| *known = state.max(*known)).or_insert(state);
    };
    let moving = |is_moving: bool| if is_moving { HealthState::Running } else { HealthState::Idle };
    let is_flowing = |rate: Option<f64>| rate.is_some_and(|rate| rate > 0.0);
    let activity = |queue: &QueueRow| match queue.total {
        None => HealthState::Unknown,
        Some(_) => moving(is_flowing(queue.incoming_rate) || is_flowing(queue.delivery_rate)),
    };
    let mut deployed = BTreeSet::new();
    for queue in picture.queues.iter().filter(|queue| queue.purpose == Purpose::Work) {
        let Some(owner) = &queue.owner else { continue };
        raise(Endpoint::new(EndpointKind::Topic, &owner.topic), activity(queue));
        let is_attached = queue.consumers.is_some_and(|consumers| consumers > 0);
        raise(Endpoint::new(EndpointKind::Party, queue.party().unwrap_or_default()), moving(is_attached));
        deployed.insert(&owner.topic);
    }
    let mut is_sent_to = BTreeSet::new();
    for exchange in &picture.exchanges {
        raise(Endpoint::new(EndpointKind::Exchange, &exchange.name), moving(is_flowing(exchange.rate_in)));
        if let Some(topic) = exchange.topic.as_ref().filter(|_| !exchange.dead_letters) {
            raise(Endpoint::new(EndpointKind::Topic, topic), moving(is_flowing(exchange.rate_in)));
            deployed.insert(topic);
            is_sent_to.extend(is_flowing(exchange.rate_in).then_some(topic));
        }
    }
    let sending = || edges.iter().filter(|edge| edge.direction == Direction::Send && deployed.contains(&edge.topic));
    let mut senders: HashMap<_, usize> = HashMap::new();
    sending().for_each(|edge| *senders.entry(&edge.topic).or_default() += 1);
    for edge in sending() {
        // A plain AMQP client does not name its party, but a topic's only sender is known by the topic's traffic.
        let is_sending = senders[&edge.topic] == 1 && is_sent_to.contains(&edge.topic);
        raise(Endpoint::new(EndpointKind::Party, &edge.party), moving(is_sending));
    }
    for party in picture.connections.iter().filter_map(|connection| connection.party.as_ref()) {
        raise(Endpoint::new(EndpointKind::Party, party), HealthState::Running);
    }
    findings.iter().flat_map(Finding::endpoints).for_each(|(endpoint, state)| raise(endpoint, state));
    for queue in &mut picture.queues {
        let found = states.remove(&Endpoint::new(EndpointKind::Queue, &queue.name));
        queue.health = found.unwrap_or_else(|| activity(queue));
    }
    states
}

/// By party: the connections that name themselves as it, and those that consume its queues.
pub fn party_connections(picture: &Picture) -> HashMap<&str, Vec<&ConnectionRow>> {
    let mut by_party: HashMap<_, Vec<_>> = HashMap::new();
    for connection in &picture.connections {
        let queues = connection.queues.iter().filter_map(|name| picture.queue(name));
        let own = queues.filter(|queue| queue.owner.as_ref().is_some_and(|owner| owner.role == QueueRole::Party));
        let parties: BTreeSet<_> = own.filter_map(QueueRow::party).chain(connection.party.as_deref()).collect();
        parties.into_iter().for_each(|party| by_party.entry(party).or_default().push(connection));
    }
    by_party
}
