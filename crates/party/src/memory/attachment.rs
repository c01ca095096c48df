//! Receiving from a queue in memory.

use std::convert::Infallible;
use std::sync::Arc;

use futures::future::OptionFuture;
use harebell_model::failure;
use harebell_model::message::Message;
use harebell_model::names::QueueRole;
use harebell_model::transport::Transport;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use super::hub::{Hub, Kept, State, catch_up, fail, owner};
use super::queue::Queue;
use crate::receiving::Source;
use crate::{Error, locked};

impl Hub {
    pub(crate) fn attach<'a>(&'a self, topic: &'a str, party: &'a str) -> Attachment<'a> {
        let stirred = locked(&self.state).queue(topic, party).map(|queue| {
            queue.consumers += 1;
            queue.stirred.clone()
        });
        Attachment { hub: self, topic, party, stirred: stirred.unwrap_or_default(), in_hand: None }
    }
}

/// One consumer's hold on a queue.
pub(crate) struct Attachment<'a> {
    hub: &'a Hub,
    topic: &'a str,
    party: &'a str,
    /// Also tells the queue from a later one of the same name.
    stirred: Arc<Notify>,
    in_hand: Option<(Arc<Message>, Instant)>,
}

impl Attachment<'_> {
    /// Has a copy come back after the retry delay, in place of the message in hand.
    pub fn retry_later(&mut self, copy: Message) {
        let due = |queue: &Queue| Instant::now() + queue.transport.retry_delay.duration();
        self.release(|queue, _| queue.retries.push_back((copy.into(), due(queue))), false);
        self.stirred.notify_waiters();
    }

    /// Puts a copy among the failed messages, in place of the message in hand.
    pub fn keep(&mut self, copy: Message) {
        let kept = Kept { owner: owner(self.topic, Some(self.party), QueueRole::DeadLetters), message: copy.into() };
        locked(&self.hub.state).kept.push_back(kept);
        self.accept();
    }

    /// Ends the hold on the message in hand. If its queue has gone meanwhile, what `then` has no place for is failed.
    fn release(&mut self, then: impl FnOnce(&mut Queue, (Arc<Message>, Instant)), is_finished: bool) {
        let (state, Some(entry)) = (&mut *locked(&self.hub.state), self.in_hand.take()) else { return };
        match state.queue(self.topic, self.party).filter(|queue| Arc::ptr_eq(&queue.stirred, &self.stirred)) {
            Some(queue) => {
                queue.in_hand -= 1;
                then(queue, entry);
            }
            None if is_finished => {}
            None => fail(&mut state.kept, self.topic, self.party, failure::REMOVED, [entry.0]),
        }
        self.hub.released.notify_waiters();
    }
}

impl Source for Attachment<'_> {
    async fn next(&mut self) -> Result<Arc<Message>, Error> {
        loop {
            let stirred = self.stirred.notified();
            let due = {
                let State { topics, kept, .. } = &mut *locked(&self.hub.state);
                let queue = topics.get_mut(self.topic).and_then(|topic| topic.queues.get_mut(self.party));
                let gone = || Error::Invalid(format!("{} has no queue of {} in memory", self.party, self.topic));
                let queue = queue.filter(|queue| Arc::ptr_eq(&queue.stirred, &self.stirred)).ok_or_else(gone)?;
                catch_up(kept, self.topic, self.party, queue);
                if let Some(entry) = queue.pop() {
                    queue.in_hand += 1;
                    queue.meters[1].count += 1;
                    return Ok(self.in_hand.insert(entry).0.clone());
                }
                queue.retries.front().map(|(_, due)| sleep_until(*due))
            };
            self.hub.released.notify_waiters();
            tokio::select! { () = stirred => {}, Some(()) = OptionFuture::from(due) => {} }
        }
    }

    async fn linger(&mut self) -> Infallible {
        std::future::pending().await
    }

    fn is_open(&self) -> bool {
        true
    }

    fn accept(&mut self) {
        self.release(|queue, _| queue.meters[2].count += 1, true);
    }

    async fn park(&mut self, copy: Message, _: &Transport) -> Result<(), String> {
        self.retry_later(copy);
        Ok(())
    }

    async fn fail(&mut self, copy: Message, _: &Transport) -> Result<(), String> {
        self.keep(copy);
        Ok(())
    }

    async fn close(self, _: bool) {}
}

impl Drop for Attachment<'_> {
    fn drop(&mut self) {
        self.release(Queue::give_back, false);
        if let Some(queue) = locked(&self.hub.state)
            .queue(self.topic, self.party)
            .filter(|queue| Arc::ptr_eq(&queue.stirred, &self.stirred))
        {
            queue.consumers -= 1;
        }
        self.hub.released.notify_waiters();
    }
}
