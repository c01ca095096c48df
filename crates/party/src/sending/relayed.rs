//! Takes one memory topic's messages to the service in order, and sees each through to an answer.

use std::collections::VecDeque;
use std::sync::Arc;

use harebell_model::message::Message;
use harebell_model::rules::TopicRules;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::{Instant, timeout_at};

use super::{Answer, Gate, conclude};
use crate::service::{Outcome, Service};
use crate::shared::Shared;
use crate::{Error, locked};

pub(super) struct Parcel {
    message: Arc<Message>,
    rules: Arc<TopicRules>,
    answer: Answer,
    since: Instant,
    /// It has been on a connection that was lost, so the service may have it.
    is_in_doubt: bool,
    _room: OwnedSemaphorePermit,
}

impl Parcel {
    pub fn new(message: Arc<Message>, rules: Arc<TopicRules>, answer: Answer, room: OwnedSemaphorePermit) -> Self {
        Self { message, rules, answer, since: Instant::now(), is_in_doubt: false, _room: room }
    }

    fn deadline(&self) -> Instant {
        self.since + self.rules.transport.inactivity_timeout.duration()
    }

    fn give_up(self, shared: &Shared, reason: String) {
        let topic = self.message.routing_key.clone();
        let error = match self.is_in_doubt {
            true => Error::Unanswered { topic, reason, kept: false },
            false => Error::NotSent { topic, reason },
        };
        conclude(shared, Some(self.answer), Err(error));
    }
}

pub(super) async fn run(shared: Arc<Shared>, gate: Arc<Gate>, mut arrivals: mpsc::UnboundedReceiver<Parcel>) {
    let Some(service) = &shared.service else { return };
    let mut waiting = VecDeque::new();
    while let Some(first) = match waiting.pop_front() {
        None => arrivals.recv().await,
        first => first,
    } {
        *locked(&gate.outage) = outage(service);
        let Ok(line) = timeout_at(first.deadline(), service.connected()).await else {
            first.give_up(&shared, outage(service).unwrap_or_default());
            continue;
        };
        *locked(&gate.outage) = None;
        let batch = [first].into_iter().chain(waiting.drain(..)).chain(std::iter::from_fn(|| arrivals.try_recv().ok()));
        let flying: Vec<_> = batch.map(|parcel| (line.publish(&parcel.message), parcel)).collect();
        for (outcome, mut parcel) in flying {
            match outcome.await {
                outcome @ (Outcome::Taken | Outcome::Refused) => {
                    let (is_taken, topic) = (matches!(outcome, Outcome::Taken), parcel.message.routing_key.clone());
                    gate.note(is_taken);
                    let outcome = is_taken.then_some(()).ok_or(Error::Refused { topic, kept: true });
                    conclude(&shared, Some(parcel.answer), outcome);
                }
                Outcome::NotSent(reason) => parcel.give_up(&shared, reason),
                Outcome::Unknown => {
                    parcel.is_in_doubt = true;
                    if parcel.rules.transport.resubmit_unconfirmed && Instant::now() < parcel.deadline() {
                        waiting.push_back(parcel);
                    } else {
                        parcel.give_up(&shared, "the connection to the service was lost".into());
                    }
                }
            }
        }
    }
}

fn outage(service: &Service) -> Option<String> {
    service.line().err().map(|error| error.to_string())
}
