//! Finds the names that others have taken.
//!
//! Half a topic or half a party could route messages into someone else's object, or into none. So a conflict leaves
//! the whole topic or party as it is.

use std::collections::{HashMap, HashSet};

use super::state::State;
use super::{Action, ObjectKind, Step};
use crate::names::Names;
use crate::topology::Topology;

#[derive(Default)]
pub(super) struct Conflicts {
    /// For each topic, its frozen parties. None stands for the whole topic.
    frozen: HashMap<String, Vec<Option<String>>>,
    /// A policy has no marker: it is ours when it is named after one of these.
    policy_topics: HashSet<String>,
}

impl Conflicts {
    /// Comes with a blocked step for each.
    pub fn find(desired: &Topology, state: &State) -> (Self, Vec<Step>) {
        let names = &desired.names;
        let deployed: HashSet<_> = state.exchanges.keys().filter_map(|name| state.topic_of(name)).collect();
        let wanted: HashSet<_> = desired.exchanges.iter().filter_map(|it| names.topic_of_exchange(it)).collect();
        let (mut conflicts, mut steps) = (Self::default(), Vec::new());
        let mut add = |kind, name: &str, topic: &str, party: Option<String>| {
            let affected =
                party.as_ref().map_or_else(|| format!("topic {topic}"), |party| format!("{party} on {topic}"));
            steps.push(Step { party: party.clone(), ..taken(names, kind, name, &affected).topic(topic) });
            conflicts.frozen.entry(topic.into()).or_default().push(party);
        };
        for exchange in &desired.exchanges {
            if state.exchanges.contains_key(&exchange.name) && state.topic_of(&exchange.name).is_none() {
                add(ObjectKind::Exchange, &exchange.name, names.topic_of_exchange(exchange).unwrap_or_default(), None);
            }
        }
        // A policy would become ours as soon as its topic had our exchange, so one of either queue type is in the way.
        for name in state.policies.keys() {
            if let Some(topic) = names.topic_of_policy(name).filter(|it| wanted.contains(it) && !deployed.contains(it))
            {
                add(ObjectKind::Policy, name, topic, None);
            }
        }
        for queue in desired.queues.iter().filter(|queue| state.other_queues.contains_key(&queue.name)) {
            if let Some(owner) = names.owner_of(queue) {
                add(ObjectKind::Queue, &queue.name, &owner.topic, owner.party);
            }
        }
        let free = wanted.into_iter().filter(|topic| !conflicts.freezes(topic, None));
        conflicts.policy_topics = free.chain(deployed).map(String::from).collect();
        (conflicts, steps)
    }

    pub fn any(&self) -> bool {
        !self.frozen.is_empty()
    }

    pub fn freezes(&self, topic: &str, party: Option<&str>) -> bool {
        self.frozen.get(topic).into_iter().flatten().any(|frozen| frozen.is_none() || frozen.as_deref() == party)
    }

    pub fn owns_policy(&self, names: &Names, policy: &str) -> bool {
        names.topic_of_policy(policy).is_some_and(|topic| self.policy_topics.contains(topic))
    }
}

pub(super) fn taken(names: &Names, kind: ObjectKind, name: &str, affected: &str) -> Step {
    Step::new(Action::Create, kind, name, "The name is taken by an object that is not ours").blocked(format!(
        "Name conflict: this {kind} exists without the owner marker {}, so nothing is changed for {affected}. \
         Remove it, or give the group another prefix or instance.",
        names.owner()
    ))
}
