//! The broker as it will be once the steps so far are done. Each phase is planned against this.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::{Effect, Goal};
use crate::names::{Names, QueueOwner, QueueRole};
use crate::topology::{Binding, Destination, Exchange, Load, Observed, Policy, Queue};

pub(super) struct State<'a> {
    names: &'a Names,
    pub exchanges: BTreeMap<String, Cow<'a, Exchange>>,
    /// Ours, but for holding queues and the manifest.
    pub queues: HashMap<Cow<'a, str>, (Cow<'a, Queue>, QueueOwner)>,
    /// Holding queues, and everyone else's.
    pub other_queues: BTreeMap<String, Cow<'a, Queue>>,
    /// The bindings to each queue, without that of the default exchange.
    inbound: HashMap<Cow<'a, str>, Vec<Cow<'a, Binding>>>,
    /// From exchange to exchange.
    pub links: Vec<Cow<'a, Binding>>,
    pub policies: BTreeMap<String, Cow<'a, Policy>>,
    loads: Cow<'a, BTreeMap<String, Load>>,
}

impl<'a> State<'a> {
    pub fn new(names: &'a Names, observed: &'a Observed) -> Self {
        let mut state = Self {
            names,
            exchanges: observed.exchanges.iter().map(|it| (it.name.clone(), Cow::Borrowed(it))).collect(),
            queues: HashMap::with_capacity(observed.queues.len()),
            other_queues: BTreeMap::new(),
            inbound: HashMap::with_capacity(observed.queues.len()),
            links: Vec::new(),
            policies: observed.policies.iter().map(|it| (it.name.clone(), Cow::Borrowed(it))).collect(),
            loads: Cow::Borrowed(&observed.loads),
        };
        observed.queues.iter().for_each(|queue| state.add_queue(Cow::Borrowed(queue)));
        for binding in observed.bindings.iter().filter(|binding| !binding.source.is_empty()) {
            state.add_binding(Cow::Borrowed(binding));
        }
        state
    }

    /// The topic that an exchange serves, if it exists and is ours.
    pub fn topic_of(&self, exchange: &str) -> Option<&str> {
        self.names.topic_of_exchange(self.exchanges.get(exchange)?)
    }

    pub fn queue(&self, name: &str) -> Option<&Queue> {
        self.queues.get(name).map(|(queue, _)| &**queue)
    }

    /// The queue of this name, if it is one of our holding queues.
    pub fn holding(&self, name: &str) -> Option<&Queue> {
        self.other_queues.get(name).map(|queue| &**queue).filter(|queue| self.names.holds(queue).is_some())
    }

    pub fn bindings_to(&self, queue: &str) -> impl Iterator<Item = &Binding> + use<'_, 'a> {
        self.inbound.get(queue).into_iter().flatten().map(|binding| &**binding)
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.inbound.values().flatten().map(|binding| &**binding)
    }

    pub fn has(&self, binding: &Binding) -> bool {
        self.bindings_to(&binding.destination).any(|found| found == binding)
    }

    pub fn load(&self, queue: &str) -> Option<&Load> {
        self.loads.get(queue)
    }

    pub fn messages(&self, queue: &str) -> u64 {
        self.load(queue).and_then(|load| load.messages).unwrap_or(0)
    }

    pub fn apply(&mut self, effect: &Effect) {
        match effect {
            Effect::DeclareExchange(it) => drop(self.exchanges.insert(it.name.clone(), Cow::Owned(it.clone()))),
            Effect::DeleteExchange { name, bindings } => {
                self.exchanges.remove(name);
                bindings.iter().for_each(|binding| self.remove_binding(binding));
            }
            Effect::DeclareQueue(queue) => self.add_queue(Cow::Owned(queue.clone())),
            Effect::Bind(binding) => self.add_binding(Cow::Owned(binding.clone())),
            Effect::Unbind(binding) => self.remove_binding(binding),
            Effect::PutPolicy(it) => drop(self.policies.insert(it.name.clone(), Cow::Owned(it.clone()))),
            Effect::DeletePolicy(name) => drop(self.policies.remove(name)),
            Effect::Drain { from, to, goal } => {
                let moved = self.loads.to_mut().get_mut(&from.name).and_then(|load| load.messages.replace(0));
                if let (Some((to, _)), Some(moved)) = (to, moved) {
                    *self.loads.to_mut().entry(to.clone()).or_default().messages.get_or_insert(0) += moved;
                }
                if *goal == Goal::Deleted {
                    self.queues.remove(&*from.name);
                    self.other_queues.remove(&from.name);
                    self.inbound.remove(&*from.name);
                }
            }
            Effect::AwaitForwarded(queue) => {
                self.loads.to_mut().entry(queue.name.clone()).and_modify(|load| load.messages = Some(0));
            }
            Effect::DeleteShovel(name) => {
                // The shovel was the consumer. Any other is found out when the queue is to be deleted.
                self.loads.to_mut().entry(name.clone()).and_modify(|load| load.consumers.clear());
            }
            Effect::TryQueue(..)
            | Effect::PutShovel { .. }
            | Effect::RequireIdle(_)
            | Effect::Collect(_)
            | Effect::AppendManifest(_)
            | Effect::DeleteManifest => {}
        }
    }

    fn add_queue(&mut self, queue: Cow<'a, Queue>) {
        match self.names.owner_of(&queue).filter(|owner| owner.role != QueueRole::Holding) {
            Some(owner) => drop(self.queues.insert(part(&queue, |it| &it.name), (queue, owner))),
            None => drop(self.other_queues.insert(queue.name.clone(), queue)),
        }
    }

    /// Kept in order, so that a plan does not depend on how the broker lists them.
    fn add_binding(&mut self, binding: Cow<'a, Binding>) {
        if binding.destination_type == Destination::Exchange {
            return self.links.push(binding);
        }
        let key = |it: &Binding| (it.source.clone(), it.routing_key.clone(), format!("{:?}", it.arguments.0));
        let inbound = self.inbound.entry(part(&binding, |it| &it.destination)).or_insert_with(|| Vec::with_capacity(1));
        if let Err(index) = inbound.binary_search_by(|found| key(found).cmp(&key(&binding))) {
            inbound.insert(index, binding);
        }
    }

    fn remove_binding(&mut self, binding: &Binding) {
        if binding.destination_type == Destination::Exchange {
            return self.links.retain(|link| **link != *binding);
        }
        self.inbound.entry(binding.destination.clone().into()).or_default().retain(|found| **found != *binding);
    }
}

fn part<'a, T: Clone>(whole: &Cow<'a, T>, name: fn(&T) -> &str) -> Cow<'a, str> {
    match whole {
        Cow::Borrowed(whole) => name(whole).into(),
        Cow::Owned(whole) => name(whole).to_owned().into(),
    }
}
