//! One connection to the service, which a party's sends and consumers share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use harebell_model::message::Message;

use super::frames::{self, Answer, Ask};
use crate::locked;

pub(crate) struct Line {
    /// Each caller bounds what it puts here, by waiting for answers.
    frames: UnboundedSender<Vec<u8>>,
    /// None once the connection is lost.
    calls: Mutex<Option<HashMap<u64, Answers>>>,
    last_id: AtomicU64,
}

type Answers = UnboundedSender<(Answer, Vec<u8>)>;

/// What became of a message.
pub(crate) enum Outcome {
    Taken,
    Refused,
    NotSent(String),
    /// The connection was lost before the answer.
    Unknown,
}

impl Line {
    pub(super) fn new() -> (Arc<Self>, UnboundedReceiver<Vec<u8>>) {
        let (frames, written) = unbounded();
        (Arc::new(Self { frames, calls: Mutex::new(Some(HashMap::new())), last_id: 0.into() }), written)
    }

    pub fn is_open(&self) -> bool {
        locked(&self.calls).is_some()
    }

    /// The message is on its way, in order, before the answer is awaited.
    pub fn publish(self: &Arc<Self>, message: &Message) -> impl Future<Output = Outcome> + use<> {
        let (call, topic) = (self.call(), message.routing_key.clone());
        call.say(Ask::Publish { id: call.id, topic, properties: message.properties.to_json() }, &message.body);
        call.outcome()
    }

    pub async fn reply(self: &Arc<Self>, message: Message) -> Outcome {
        let (call, properties) = (self.call(), message.properties.to_json());
        call.say(Ask::Reply { id: call.id, to: message.routing_key, properties }, &message.body);
        call.outcome().await
    }

    pub(super) fn call(self: &Arc<Self>) -> Call {
        let (id, (sender, answers)) = (self.last_id.fetch_add(1, Relaxed), unbounded());
        locked(&self.calls).as_mut().map(|calls| calls.insert(id, sender));
        Call { line: self.clone(), id, answers }
    }

    pub(super) fn hear(&self, id: u64, answer: Answer, body: Vec<u8>) {
        if let Some(call) = locked(&self.calls).as_ref().and_then(|calls| calls.get(&id)) {
            let _ = call.unbounded_send((answer, body));
        }
    }

    /// Ends every call when it is dropped, as it also is when the party ends.
    pub(super) fn closing(&self) -> impl Drop {
        struct Closing<'a>(&'a Line);
        impl Drop for Closing<'_> {
            fn drop(&mut self) {
                locked(&self.0.calls).take();
            }
        }
        Closing(self)
    }
}

/// A number, and the answers that bear it.
pub(super) struct Call {
    pub line: Arc<Line>,
    pub id: u64,
    answers: UnboundedReceiver<(Answer, Vec<u8>)>,
}

impl Call {
    pub fn say(&self, head: Ask, body: &[u8]) {
        let _ = self.line.frames.unbounded_send(frames::encode(&head, body));
    }

    /// None when the connection is lost. Safe to cancel.
    pub async fn answer(&mut self) -> Option<(Answer, Vec<u8>)> {
        self.answers.next().await
    }

    async fn outcome(mut self) -> Outcome {
        match self.answer().await {
            Some((Answer::Done, _)) => Outcome::Taken,
            Some((Answer::Refused, _)) => Outcome::Refused,
            Some((Answer::Error(reason), _)) => Outcome::NotSent(reason),
            Some((Answer::Message { .. }, _)) | None => Outcome::Unknown,
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        locked(&self.line.calls).as_mut().map(|calls| calls.remove(&self.id));
    }
}
