//! The handle that a program holds.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::sync::DropGuard;

use crate::shared::Shared;
use crate::{Error, Failure, Incoming, Options, Outgoing, Receipt, Status, receiving, requests, sending, status};

/// One application of a solution. It is cheap to clone, and every clone is the same party.
///
/// End its use with [`Party::drain`]. Dropping the last clone stops it at once, and drops what it has not yet sent.
#[derive(Clone)]
pub struct Party {
    pub(crate) shared: Arc<Shared>,
    _alive: Arc<DropGuard>,
}

impl Party {
    /// `url` is like `amqp://user:password@host:5672,other-host/vhost`, and `instance` is `<prefix>.<instance>`, such
    /// as `Harebell.Shop`. This first connection fails if the broker is down. Later ones are tried until they work.
    ///
    /// With the feature `service`, `wss://:token@host:7672/group` reaches the memory topics of a team service.
    pub async fn connect(url: &str, instance: &str, party: &str) -> Result<Self, Error> {
        Options::default().connect(url, instance, party).await
    }

    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self { _alive: shared.ended.clone().drop_guard().into(), shared }
    }

    /// Sends a message, and waits for the broker's answer if the topic's transaction mode has one.
    ///
    /// Sends that run side by side are pipelined. To pipeline from one loop, use [`Party::submit`].
    pub async fn send(&self, topic: &str, message: impl Into<Outgoing>) -> Result<(), Error> {
        self.submit(topic, message).await?.await
    }

    pub async fn send_json(&self, topic: &str, value: &impl Serialize) -> Result<(), Error> {
        self.send(topic, Outgoing::json(value)?).await
    }

    /// Waits only for room among the messages under way. They leave in the order in which they were submitted.
    pub async fn submit(&self, topic: &str, message: impl Into<Outgoing>) -> Result<Receipt, Error> {
        sending::submit(&self.shared, topic, message.into()).await
    }

    /// Starts to hand each of the party's messages to `handler`, and returns once its queues are attached.
    ///
    /// A message is acknowledged when the handler returns `Ok`. An error is retried as the topic's `poison` says, and
    /// then fails the message. A panic fails it at once. The handler runs for several messages side by side when the
    /// party has several topics or consumers, and must not block its thread.
    pub async fn receive<F, Handling>(&self, handler: F) -> Result<(), Error>
    where
        F: Fn(Incoming) -> Handling + Send + Sync + 'static,
        Handling: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        receiving::start(&self.shared, Box::new(move |message| handler(message).boxed()), None).await.map(drop)
    }

    /// Like [`Party::receive`], with the body parsed. One that is not a `T` fails at once.
    pub async fn receive_json<T, F, Handling>(&self, handler: F) -> Result<(), Error>
    where
        T: DeserializeOwned,
        F: Fn(T, Incoming) -> Handling + Send + Sync + 'static,
        Handling: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        let malformed = |error| Failure { reason: harebell_model::failure::MALFORMED, ..Failure::permanent(error) };
        self.receive(move |message| {
            let handling = message.json().map(|value| handler(value, message)).map_err(malformed);
            async move { handling?.await }
        })
        .await
    }

    /// Like [`Party::receive`], but returns when `count` messages have been handled or have failed, or the party stops
    /// receiving. What it has prefetched besides goes back, and a quorum queue counts that as a delivery.
    pub async fn receive_some<F, Handling>(&self, count: u64, handler: F) -> Result<(), Error>
    where
        F: Fn(Incoming) -> Handling + Send + Sync + 'static,
        Handling: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        let handler = Box::new(move |message| handler(message).boxed());
        receiving::start(&self.shared, handler, Some(count)).await?.ended().await;
        Ok(())
    }

    /// Lets running handlers finish within the [grace](Options::grace), and hands prefetched messages back. What is
    /// still in hand is treated as the topic's `on_shutdown` says. Do not await this within a handler.
    pub async fn stop_receiving(&self) {
        receiving::stop(&self.shared).await;
    }

    /// Sends a message and waits for the first [reply](Party::reply). It replaces the correlation id.
    pub async fn request(
        &self,
        topic: &str,
        message: impl Into<Outgoing>,
        timeout: Duration,
    ) -> Result<Incoming, Error> {
        let asking = requests::request(&self.shared, topic, message.into());
        tokio::time::timeout(timeout, asking).await.map_err(|_| Error::NoReply(timeout))?
    }

    pub async fn request_json<T: DeserializeOwned>(
        &self,
        topic: &str,
        value: &impl Serialize,
        timeout: Duration,
    ) -> Result<T, Error> {
        let reply = self.request(topic, Outgoing::json(value)?, timeout).await?;
        reply.json().map_err(|error| Error::Invalid(format!("The reply is not as expected: {error}")))
    }

    /// Answers a request. It is no error if the asker has gone.
    pub async fn reply(&self, request: &Incoming, message: impl Into<Outgoing>) -> Result<(), Error> {
        requests::reply(&self.shared, request, message.into()).await
    }

    /// Takes the failed messages of the memory topics, whichever party of this process they failed at. They stay in
    /// memory until then. A team service keeps its own, and none of those come here.
    pub fn take_failed(&self) -> Vec<crate::Failed> {
        self.shared.memory.take_failed()
    }

    pub fn status(&self) -> Status {
        status::of(&self.shared)
    }

    /// Stops receiving, waits for the answer to every send, and disconnects. Do not await this within a handler.
    ///
    /// The error is that of the first send that failed with nobody waiting for it.
    pub async fn drain(&self) -> Result<(), Error> {
        self.stop_receiving().await;
        let outcome = self.shared.sending.finish().await;
        self.shared.ended.cancel();
        if let Some(broker) = &self.shared.broker {
            broker.close().await;
        }
        outcome
    }
}

impl std::fmt::Debug for Party {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Party({} of {})", self.shared.rules().party, self.shared.names.instance())
    }
}
