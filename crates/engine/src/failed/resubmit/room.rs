//! Keeps a resubmit from overfilling a bounded queue. By default such a queue confirms every message, and makes room
//! by dropping its oldest.

use harebell_model::message::Message;
use harebell_model::topology::argument::{OVERFLOW, POLICY_MAX_BYTES, POLICY_MAX_LENGTH, POLICY_OVERFLOW};

use crate::connections::Session;

pub(super) struct Room {
    messages: u64,
    bytes: u64,
    /// The broker's figure lags, so this counts on from it, until the queue is seen empty.
    bytes_used: u64,
}

impl Room {
    /// None for a queue with no bound, one that refuses by itself, and one that the management API does not describe.
    pub async fn of(session: &Session, queue: &str) -> Option<Self> {
        let found = session.management.queue(queue).await.ok()?;
        let (arguments, policy) =
            (&found.queue.arguments, found.effective_policy_definition.clone().unwrap_or_default());
        let (stated, imposed) = (arguments.text(OVERFLOW), policy.text(POLICY_OVERFLOW));
        let refuses = match found.kind() {
            "classic" => stated.or(imposed).is_some_and(|overflow| overflow.starts_with("reject-publish")),
            "quorum" => imposed.or(stated) == Some("reject-publish"),
            _ => true,
        };
        let [messages, bytes] = [POLICY_MAX_LENGTH, POLICY_MAX_BYTES]
            .map(|key| arguments.number(&format!("x-{key}")).into_iter().chain(policy.number(key)).min());
        (!refuses && messages.or(bytes).is_some()).then(|| Self {
            messages: messages.unwrap_or(u64::MAX),
            bytes: bytes.unwrap_or(u64::MAX),
            bytes_used: found.message_bytes_ready.unwrap_or(0),
        })
    }

    /// How many of the first messages fit now, or why none does.
    pub async fn take(&mut self, session: &Session, queue: &str, messages: &[Message]) -> Result<usize, String> {
        let ready = u64::from(session.amqp.counts(queue).await.map_err(|error| error.to_string())?.ready);
        if ready == 0 {
            self.bytes_used = 0;
        }
        let fits = |message: &&Message| {
            let used = self.bytes_used + message.body.len() as u64;
            (used <= self.bytes).then(|| self.bytes_used = used).is_some()
        };
        let length = messages.iter().take(self.messages.saturating_sub(ready) as usize).take_while(fits).count();
        (length > 0)
            .then_some(length)
            .ok_or_else(|| format!("{queue} is full, and would drop its oldest message to take this one"))
    }
}
