//! Sorts a broker's objects into ours and other people's, and finds the names that others have taken.

use std::collections::{BTreeMap, HashSet};

use super::{Action, ObjectKind, Step};
use crate::names::{Names, QueueOwner};
use crate::topology::{Binding, Destination, Exchange, Observed, Policy, Queue, Topology};

pub(super) struct Survey<'a> {
    pub names: &'a Names,
    pub desired: &'a Topology,
    pub observed: &'a Observed,
    /// Ours on the broker, by name, each with its place in the design.
    pub exchanges: BTreeMap<&'a str, (&'a Exchange, &'a str)>,
    pub queues: BTreeMap<&'a str, (&'a Queue, QueueOwner)>,
    pub policies: BTreeMap<&'a str, (&'a Policy, &'a str)>,
    pub wanted_queues: BTreeMap<&'a str, (&'a Queue, QueueOwner)>,
    pub conflicts: Vec<Step>,
    /// Topics, and parties within a topic, that a conflict rules out.
    frozen: HashSet<(String, Option<String>)>,
}

impl<'a> Survey<'a> {
    pub fn new(desired: &'a Topology, observed: &'a Observed) -> Self {
        let names = &desired.names;
        let exchanges: BTreeMap<_, _> = (observed.exchanges.iter())
            .filter_map(|exchange| Some((exchange.name.as_str(), (exchange, names.topic_of_exchange(exchange)?))))
            .collect();
        let deployed_topics: HashSet<_> = exchanges.values().map(|(_, topic)| *topic).collect();
        let policies = (observed.policies.iter())
            .filter_map(|policy| Some((policy.name.as_str(), (policy, names.topic_of_policy(&policy.name)?))))
            .filter(|(_, (_, topic))| deployed_topics.contains(topic))
            .collect();
        let placed = |queues: &'a [Queue]| {
            queues.iter().filter_map(|queue| Some((queue.name.as_str(), (queue, names.owner_of(queue)?)))).collect()
        };
        let (queues, wanted_queues) = (placed(&observed.queues), placed(&desired.queues));
        let (conflicts, frozen) = Default::default();
        let mut survey =
            Self { names, desired, observed, exchanges, queues, policies, wanted_queues, conflicts, frozen };
        survey.find_conflicts();
        survey
    }

    /// Half a topic or half a party could route messages into someone else's object, or into none. So a conflict
    /// leaves the whole topic or party as it is.
    pub fn is_frozen(&self, topic: &str, party: &Option<String>) -> bool {
        !self.frozen.is_empty()
            && (self.frozen.contains(&(topic.into(), None)) || self.frozen.contains(&(topic.into(), party.clone())))
    }

    /// A binding is ours when both its ends are. This gives its topic and party.
    pub fn place_of(&self, binding: &Binding) -> Option<(&str, Option<String>)> {
        let (_, topic) = self.exchanges.get(binding.source.as_str())?;
        let destination = binding.destination.as_str();
        match binding.destination_type {
            Destination::Exchange => self.exchanges.contains_key(destination).then_some((*topic, None)),
            Destination::Queue => self.queues.get(destination).map(|(_, owner)| (&*owner.topic, owner.party.clone())),
        }
    }

    fn find_conflicts(&mut self) {
        let (names, observed) = (self.names, self.observed);
        let taken = foreign(observed.exchanges.iter().map(|exchange| &*exchange.name), &self.exchanges);
        for exchange in self.desired.exchanges.iter().filter(|exchange| taken.contains(&*exchange.name)) {
            let topic = names.topic_of_exchange(exchange).unwrap_or_default();
            self.conflict(ObjectKind::Exchange, &exchange.name, topic, None);
        }
        // A policy would become ours as soon as its topic had our exchange, so one of either queue type is in the way.
        let wanted: HashSet<_> = self.desired.exchanges.iter().filter_map(|it| names.topic_of_exchange(it)).collect();
        for policy in &observed.policies {
            let topic = names.topic_of_policy(&policy.name).filter(|topic| wanted.contains(topic));
            if let Some(topic) = topic.filter(|_| !self.policies.contains_key(&*policy.name)) {
                self.conflict(ObjectKind::Policy, &policy.name, topic, None);
            }
        }
        let taken = foreign(observed.queues.iter().map(|queue| &*queue.name), &self.queues);
        for queue in self.desired.queues.iter().filter(|queue| taken.contains(&*queue.name)) {
            if let Some(owner) = names.owner_of(queue) {
                self.conflict(ObjectKind::Queue, &queue.name, &owner.topic, owner.party);
            }
        }
    }

    fn conflict(&mut self, kind: ObjectKind, name: &str, topic: &str, party: Option<String>) {
        let affected = party.as_ref().map_or_else(|| format!("topic {topic}"), |party| format!("{party} on {topic}"));
        let step = Step::new(Action::Create, kind, name, topic, "The name is taken by an object that is not ours");
        self.conflicts.push(step.party(&party).blocked(format!(
            "Name conflict: this {kind} exists without the owner marker {}, so nothing is changed for {affected}. \
             Remove it, or give the group another prefix or instance.",
            self.names.owner()
        )));
        self.frozen.insert((topic.into(), party));
    }
}

fn foreign<'a, T>(all: impl Iterator<Item = &'a str>, ours: &BTreeMap<&'a str, T>) -> HashSet<&'a str> {
    all.filter(|name| !ours.contains_key(name)).collect()
}
