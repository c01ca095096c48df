//! Remembers the ids that a party has handled, for a while.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::time::Duration;

use harebell_model::message::Message;
use harebell_model::names::RESUBMITS_HEADER;
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::locked;

/// 128 bits of hash, which take less room than most ids and will not collide.
type Key = [u64; 2];

#[derive(Default)]
pub(crate) struct Duplicates {
    hashers: [RandomState; 2],
    state: Mutex<State>,
    released: Notify,
}

#[derive(Default)]
struct State {
    in_hand: HashSet<Key>,
    /// Each with the end of its window, and again from the oldest to the newest.
    handled: HashMap<Key, Instant>,
    order: VecDeque<(Key, Instant)>,
}

impl Duplicates {
    /// None for a message with no id. Each resubmit has a key of its own.
    pub fn key(&self, topic: &str, message: &Message) -> Option<Key> {
        let id = message.properties.message_id.as_ref().filter(|id| !id.is_empty())?;
        let resubmits = message.properties.headers.get(RESUBMITS_HEADER).and_then(|value| value.as_integer());
        Some(self.hashers.each_ref().map(|hasher| hasher.hash_one((topic, id, resubmits))))
    }

    /// Waits while a copy is in hand. None for a duplicate.
    pub async fn claim(&self, key: Key) -> Option<Claim<'_>> {
        loop {
            let released = self.released.notified();
            {
                let mut state = locked(&self.state);
                if state.handled.get(&key).is_some_and(|until| *until > Instant::now()) {
                    return None;
                } else if state.in_hand.insert(key) {
                    return Some(Claim { duplicates: self, key });
                }
            }
            released.await;
        }
    }
}

pub(crate) struct Claim<'a> {
    duplicates: &'a Duplicates,
    key: Key,
}

impl Claim<'_> {
    pub fn remember(self, window: Duration) {
        let (State { handled, order, .. }, now) = (&mut *locked(&self.duplicates.state), Instant::now());
        while let Some((key, until)) = order.pop_front_if(|(_, until)| *until <= now) {
            if handled.get(&key) == Some(&until) {
                handled.remove(&key);
            }
        }
        handled.insert(self.key, now + window);
        order.push_back((self.key, now + window));
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        locked(&self.duplicates.state).in_hand.remove(&self.key);
        self.duplicates.released.notify_waiters();
    }
}
