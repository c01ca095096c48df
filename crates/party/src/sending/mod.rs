//! Sending: checks a message against the design, and hands it to its topic's lane, to memory or to the service.

mod lane;
mod relayed;

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use futures::FutureExt;
use harebell_model::transport::Kind;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use self::lane::{Job, Lane};
use self::relayed::Parcel;
use crate::link::{BackOff, Broker};
use crate::shared::Shared;
use crate::{Error, Outgoing, Pressure, locked};

/// For each topic: the bytes that may be waiting or under way. A message counts for `OVERHEAD` more than its body.
const ROOM: usize = 8 << 20;
const OVERHEAD: usize = 4 << 10;

pub(crate) async fn submit(shared: &Arc<Shared>, topic: &str, message: Outgoing) -> Result<Receipt, Error> {
    let all = shared.rules();
    let not_allowed = |reason| Error::NotAllowed { party: all.party.clone(), topic: topic.into(), reason };
    let (rules, topic) = all.to_send(topic).map_err(not_allowed)?;
    let mut message = message.seal(&all.party, shared.names.exchange(&rules.name), topic)?;
    message.properties.delivery_mode = Some(if rules.transport.persistent { 2 } else { 1 });
    rules
        .check_outgoing(&message)
        .map_err(|reason| Error::ConditionNotMet { topic: message.routing_key.clone(), reason })?;

    let id = message.properties.message_id.as_deref();
    let span = tracing::info_span!("send", party = all.party, topic = message.routing_key, id);
    let submitting = async {
        let (entrance, message) = (shared.sending.entrance(shared, &rules.name)?, Arc::new(message));
        let held_until = locked(&entrance.gate.refusals).until;
        if let Some(until) = held_until {
            tokio::time::sleep_until(until).await;
        }
        let (sender, answer) = oneshot::channel();
        let receipt = Receipt { answer, unheard: shared.sending.unheard.clone() };
        let is_in_memory = rules.transport.kind == Kind::Memory;
        if is_in_memory && shared.service.is_none() {
            let (topic, is_taken) =
                (message.routing_key.clone(), shared.memory.hub.send(&message, || shared.witness()));
            entrance.gate.note(is_taken);
            conclude(shared, Some(sender), is_taken.then_some(()).ok_or(Error::Refused { topic, kept: true }));
            tokio::task::consume_budget().await;
            return Ok(receipt);
        } else if !is_in_memory {
            shared.broker()?;
        }
        let cost = (message.body.len() + message.properties.size() + OVERHEAD).min(ROOM) as u32;
        let room = entrance.room.acquire_many_owned(cost).await.map_err(|_| Error::Drained)?;
        let is_queued = match is_in_memory {
            true => entrance.parcels.send(Parcel::new(message, rules.clone(), sender, room)).is_ok(),
            false => entrance.jobs.send(Job::new(message, rules.clone(), sender, room)).is_ok(),
        };
        is_queued.then_some(receipt).ok_or(Error::Drained)
    };
    submitting.instrument(span).await
}

pub(crate) const FULL: &str = "A queue refused it: it is full, or its node is down";

type Answer = oneshot::Sender<Result<(), Error>>;

fn conclude(shared: &Shared, answer: Option<Answer>, outcome: Result<(), Error>) {
    if outcome.is_ok() { &shared.gauges.sent } else { &shared.gauges.undelivered }.add();
    let unheard = match answer {
        Some(answer) => answer.send(outcome).err(),
        None => Some(outcome),
    };
    if let Some(Err(error)) = unheard {
        shared.sending.unheard.note(error);
    }
}

/// The broker's answer to a submitted message. If you drop it, the message is still sent, and a failure is logged and
/// comes out of [`crate::Party::drain`].
#[derive(Debug)]
pub struct Receipt {
    answer: oneshot::Receiver<Result<(), Error>>,
    unheard: Arc<Unheard>,
}

impl Future for Receipt {
    type Output = Result<(), Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.answer.poll_unpin(context).map(|answer| answer.unwrap_or(Err(Error::Drained)))
    }
}

impl Drop for Receipt {
    fn drop(&mut self) {
        self.answer.close();
        if let Ok(Err(error)) = self.answer.try_recv() {
            self.unheard.note(error);
        }
    }
}

/// The first failure of a send that nobody waited for.
#[derive(Debug, Default)]
struct Unheard(Mutex<Option<Error>>);

impl Unheard {
    fn note(&self, error: Error) {
        tracing::error!(%error, "a send failed with nobody waiting for it");
        locked(&self.0).get_or_insert(error);
    }
}

#[derive(Default)]
pub(crate) struct Sending {
    /// By root topic.
    entrances: Mutex<HashMap<String, Entrance>>,
    /// Closed when the party drains.
    lanes: TaskTracker,
    unheard: Arc<Unheard>,
}

#[derive(Clone)]
struct Entrance {
    jobs: mpsc::UnboundedSender<Job>,
    parcels: mpsc::UnboundedSender<Parcel>,
    room: Arc<Semaphore>,
    gate: Arc<Gate>,
}

/// Why a topic's senders are held up.
#[derive(Default)]
struct Gate {
    /// Slows them while a queue is full, or they would only fill the Undelivered queue.
    refusals: Mutex<BackOff>,
    outage: Mutex<Option<String>>,
}

impl Gate {
    fn note(&self, is_taken: bool) {
        let mut refusals = locked(&self.refusals);
        if is_taken { *refusals = BackOff::default() } else { refusals.lengthen() }
    }
}

impl Sending {
    fn entrance(&self, shared: &Arc<Shared>, topic: &str) -> Result<Entrance, Error> {
        let mut entrances = locked(&self.entrances);
        if self.lanes.is_closed() {
            return Err(Error::Drained);
        } else if let Some(entrance) = entrances.get(topic) {
            return Ok(entrance.clone());
        }
        let ((jobs, arrivals), gate) = (mpsc::unbounded_channel(), Arc::<Gate>::default());
        shared.spawn(self.lanes.track_future(Lane::new(shared.clone(), gate.clone()).run(arrivals)));
        let (parcels, arrivals) = mpsc::unbounded_channel();
        shared.spawn(self.lanes.track_future(relayed::run(shared.clone(), gate.clone(), arrivals)));
        let entrance = Entrance { jobs, parcels, room: Semaphore::new(ROOM).into(), gate };
        Ok(entrances.entry(topic.into()).or_insert(entrance).clone())
    }

    pub fn pressure(&self, broker: Option<&Broker>) -> Option<Pressure> {
        let blocked = broker.and_then(|broker| broker.sending.open()?.blocked()).map(Pressure::Blocked);
        blocked.or_else(|| {
            locked(&self.entrances).iter().find_map(|(topic, Entrance { gate, .. })| {
                let is_full = locked(&gate.refusals).until.is_some();
                locked(&gate.outage)
                    .clone()
                    .map(Pressure::Disconnected)
                    .or(is_full.then(|| Pressure::Full(topic.clone())))
            })
        })
    }

    /// A lane ends when its last sender has gone and all is answered.
    pub async fn finish(&self) -> Result<(), Error> {
        self.lanes.close();
        locked(&self.entrances).drain().for_each(|(_, entrance)| entrance.room.close());
        self.lanes.wait().await;
        locked(&self.unheard.0).take().map_or(Ok(()), Err)
    }
}
