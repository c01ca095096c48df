//! Does a broker's part for memory topics: routes, bounds, expires, and keeps what fails.
//!
//! It has no task of its own. Time has its effect on a queue whenever anyone looks at that.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use harebell_model::failure::{self, Report};
use harebell_model::manifest::Design;
use harebell_model::message::Message;
use harebell_model::names::{Names, QueueOwner, QueueRole, UNDELIVERED_KEY};
use harebell_model::rules::Rules;
use harebell_model::transport::{Kind, OnExpiry, Poison};
use harebell_model::{pattern, republish};
use tokio::sync::Notify;

use super::queue::Queue;
use crate::requests::Askers;
use crate::sending::FULL;
use crate::shared::Witness;
use crate::{Failure, locked};

pub struct Hub {
    pub(crate) names: Names,
    pub(crate) askers: Askers,
    pub(super) state: Mutex<State>,
    /// A message is no longer in hand.
    pub(super) released: Notify,
}

#[derive(Default)]
pub(super) struct State {
    design: Option<Design>,
    /// By root topic, and then by party.
    pub(super) topics: BTreeMap<String, Topic>,
    pub(super) kept: VecDeque<Kept>,
}

#[derive(Default)]
pub(super) struct Topic {
    must_be_routable: bool,
    pub(super) queues: BTreeMap<String, Queue>,
}

/// A failed message, as it would be in the queue of `owner`.
#[derive(Clone)]
pub struct Kept {
    pub owner: QueueOwner,
    pub message: Arc<Message>,
}

pub struct Depth {
    pub owner: QueueOwner,
    pub ready: usize,
    pub in_hand: usize,
    pub consumers: usize,
    pub bytes: usize,
    /// Arrivals, deliveries and finished messages a second. A retry queue has none.
    pub rates: [Option<f64>; 3],
}

impl Hub {
    pub(super) fn new(names: Names) -> Self {
        Self { names, askers: Askers::default(), state: Mutex::default(), released: Notify::new() }
    }

    /// Messages follow a rename. Those of a queue that the design has lost become failed messages.
    pub fn follow(&self, design: &Design) {
        let state = &mut *locked(&self.state);
        if state.design.as_ref() == Some(design) {
            return;
        }
        let (old_topics, old_design) = (std::mem::take(&mut state.topics), state.design.replace(design.clone()));
        for topic in &design.topics {
            let transport = topic.transport_in(None);
            if transport.kind != Kind::Memory {
                continue;
            }
            let queues = design.parties.iter().filter_map(|party| {
                let patterns = party.receive.iter().map(|it| &it.topic).filter(|it| pattern::root(it) == topic.name);
                let queue =
                    Queue { patterns: patterns.cloned().collect(), transport: transport.clone(), ..Queue::default() };
                (!queue.patterns.is_empty()).then(|| (party.name.clone(), queue))
            });
            state.topics.insert(
                topic.name.clone(),
                Topic { must_be_routable: transport.must_be_routable, queues: queues.collect() },
            );
        }
        for (topic, party, mut old) in old_topics
            .into_iter()
            .flat_map(|(name, it)| it.queues.into_iter().map(move |(party, queue)| (name.clone(), party, queue)))
        {
            let before = old_design.as_ref().and_then(|design| Rules::new(design, &party, None).ok());
            let now = Rules::new(design, &party, before.as_ref()).ok();
            let (new_topic, new_party) = now.map_or_else(Default::default, |rules| (rules.today(&topic), rules.party));
            match state.queue(&new_topic, &new_party) {
                Some(new) if (&new_topic, &new_party) == (&topic, &party) => {
                    *new =
                        Queue { patterns: std::mem::take(&mut new.patterns), transport: new.transport.clone(), ..old };
                }
                Some(new) => {
                    new.retries.append(&mut old.retries);
                    old.ready.into_iter().for_each(|(message, _)| new.push(message));
                }
                None => {
                    let messages = old.ready.into_iter().chain(old.retries).map(|(message, _)| message);
                    fail(&mut state.kept, &topic, &party, failure::REMOVED, messages);
                }
            }
        }
    }

    /// False if some queue refused it, and a copy is then kept as undelivered.
    pub(crate) fn send<'a>(&self, message: &Arc<Message>, sender: impl FnOnce() -> Witness<'a>) -> bool {
        let is_taken = self.publish(message);
        if !is_taken {
            let (topic, failure) = (&message.routing_key, Failure::because(failure::REFUSED, FULL));
            let copy =
                Message { routing_key: UNDELIVERED_KEY.into(), ..sender().failed_copy(message, topic, failure, 1) };
            let owner = owner(pattern::root(topic), None, QueueRole::Undelivered);
            locked(&self.state).kept.push_back(Kept { owner, message: copy.into() });
        }
        is_taken
    }

    fn publish(&self, message: &Arc<Message>) -> bool {
        let (State { topics, kept, .. }, root) = (&mut *locked(&self.state), pattern::root(&message.routing_key));
        let Some(topic) = topics.get_mut(root) else { return false };
        let (mut is_routed, mut is_taken) = (false, true);
        for (party, queue) in &mut topic.queues {
            if queue.patterns.iter().any(|pattern| pattern::matches(pattern, &message.routing_key)) {
                catch_up(kept, root, party, queue);
                let pushed_out = queue.offer(message);
                (is_routed, is_taken) = (true, is_taken && pushed_out.is_some());
                fail(kept, root, party, failure::MAXLEN, pushed_out.into_iter().flatten());
            }
        }
        if !is_routed && topic.must_be_routable {
            kept.push_back(Kept { owner: owner(root, None, QueueRole::Undelivered), message: message.clone() });
        }
        is_taken
    }

    /// Sends a message again: to one queue by its name, or with none, to its topic. The error says why not.
    pub fn resubmit(&self, queue: Option<&str>, message: Message) -> Result<(), &'static str> {
        let (State { topics, kept, .. }, message) = (&mut *locked(&self.state), Arc::new(message));
        let mut outcome = Err("No queue is there to take it");
        for (topic, party, found) in queues(topics) {
            let is_bound = || found.patterns.iter().any(|pattern| pattern::matches(pattern, &message.routing_key));
            if queue.map_or_else(is_bound, |queue| queue == self.names.queue(topic, party)) {
                fail(
                    kept,
                    topic,
                    party,
                    failure::MAXLEN,
                    found.offer(&message).ok_or("The queue refused it: it is full")?,
                );
                outcome = Ok(());
            }
        }
        outcome
    }

    /// Drops the ready messages of a queue or a retry queue, and says how many. None if there is no such queue.
    pub fn purge(&self, name: &str) -> Option<usize> {
        queues(&mut locked(&self.state).topics).find_map(|(topic, party, queue)| match name {
            _ if name == self.names.queue(topic, party) => Some(std::iter::from_fn(|| queue.pop()).count()),
            _ => (name == self.names.retry_queue(topic, party)).then(|| queue.retries.drain(..).count()),
        })
    }

    pub fn depths(&self) -> Vec<Depth> {
        let (State { topics, kept, .. }, mut depths) = (&mut *locked(&self.state), Vec::new());
        for (topic, party, queue) in queues(topics) {
            catch_up(kept, topic, party, queue);
            let rates = queue.meters.each_mut().map(|meter| Some(meter.rate()));
            let (Queue { in_hand, consumers, bytes, .. }, of) = (&*queue, |role| owner(topic, Some(party), role));
            depths.push(Depth {
                owner: of(QueueRole::Party),
                ready: queue.ready.len(),
                in_hand: *in_hand,
                consumers: *consumers,
                bytes: *bytes,
                rates,
            });
            if queue.transport.poison == Poison::NonBlocking || !queue.retries.is_empty() {
                let bytes = queue.retries.iter().map(|(message, _)| message.body.len()).sum();
                depths.push(Depth {
                    owner: of(QueueRole::Retry),
                    ready: queue.retries.len(),
                    in_hand: 0,
                    consumers: 0,
                    bytes,
                    rates: [None; 3],
                });
            }
        }
        depths
    }

    /// The failed messages, oldest first.
    pub fn kept(&self) -> Vec<Kept> {
        let State { topics, kept, .. } = &mut *locked(&self.state);
        queues(topics).for_each(|(topic, party, queue)| catch_up(kept, topic, party, queue));
        kept.iter().cloned().collect()
    }

    pub(super) fn take_kept(&self) -> Vec<Kept> {
        let State { topics, kept, .. } = &mut *locked(&self.state);
        queues(topics).for_each(|(topic, party, queue)| catch_up(kept, topic, party, queue));
        kept.drain(..).collect()
    }

    /// Lets go of the oldest failed messages, once they are safe elsewhere.
    pub fn forget(&self, count: usize) {
        locked(&self.state).kept.drain(..count);
    }

    pub(super) async fn idle(&self) {
        loop {
            let released = self.released.notified();
            let is_busy =
                |queue: &Queue| queue.consumers > 0 && queue.in_hand + queue.ready.len() + queue.retries.len() > 0;
            if !queues(&mut locked(&self.state).topics).any(|(_, _, queue)| is_busy(queue)) {
                return;
            }
            released.await;
        }
    }
}

impl State {
    pub(super) fn queue(&mut self, topic: &str, party: &str) -> Option<&mut Queue> {
        self.topics.get_mut(topic)?.queues.get_mut(party)
    }
}

fn queues(topics: &mut BTreeMap<String, Topic>) -> impl Iterator<Item = (&str, &str, &mut Queue)> {
    topics
        .iter_mut()
        .flat_map(|(topic, it)| it.queues.iter_mut().map(move |(party, queue)| (&**topic, &**party, queue)))
}

pub(super) fn owner(topic: &str, party: Option<&str>, role: QueueRole) -> QueueOwner {
    QueueOwner { topic: topic.into(), party: party.map(String::from), role }
}

pub(super) fn catch_up(kept: &mut VecDeque<Kept>, topic: &str, party: &str, queue: &mut Queue) {
    let expired = queue.catch_up();
    if queue.transport.on_expiry == OnExpiry::Fail {
        fail(kept, topic, party, failure::EXPIRED, expired);
    }
}

pub(super) fn fail(
    kept: &mut VecDeque<Kept>,
    topic: &str,
    party: &str,
    reason: &str,
    messages: impl IntoIterator<Item = Arc<Message>>,
) {
    kept.extend(messages.into_iter().map(|message| {
        let mut copy = Arc::unwrap_or_clone(message);
        republish::for_failure(&mut copy.properties, &copy.routing_key, &Report::new(reason), "");
        Kept { owner: owner(topic, Some(party), QueueRole::DeadLetters), message: copy.into() }
    }));
}
