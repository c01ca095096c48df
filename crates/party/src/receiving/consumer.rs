//! One consumer of one queue: attaches, steps aside when it is asked to, and comes back after an outage.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use harebell_broker::transfer::Inbox;
use harebell_model::names::PARTY_TAG;
use harebell_model::transport::Kind;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::Reception;
use super::handling::Handling;
use super::source::{BrokerQueue, Source};
use crate::Error;
use crate::link::BackOff;
use crate::service::ServiceQueue;
use crate::shared::{Orders, Shared};

pub(super) struct Consumer {
    pub shared: Arc<Shared>,
    pub reception: Arc<Reception>,
    pub topic: String,
    pub index: u32,
}

/// The part of the orders that takes a new attachment when it changes.
#[derive(PartialEq)]
struct Post {
    party: String,
    kind: Kind,
    prefetch: u32,
    is_paused: bool,
}

impl Consumer {
    pub async fn run(self, mut attaching: Option<UnboundedSender<Error>>) -> (String, u32) {
        let (subject, mut back_off) = (format!("receiving {}", self.topic), BackOff::default());
        while let Some(post) =
            { self.post(&self.shared.orders.borrow()) }.filter(|_| !self.reception.stop.is_cancelled())
        {
            let attached = || {
                (attaching, back_off) = (None, BackOff::default());
                self.shared.gauges.problem(&subject, None);
            };
            let Err(error) = self.serve(&post, attached).await else { continue };
            match attaching.take() {
                Some(caller) => drop(caller.send(error)),
                None => self.shared.gauges.problem(&subject, Some(error.to_string())),
            }
            back_off.lengthen();
            tokio::select! { () = back_off.wait() => {}, () = self.relieved(&post) => {} }
        }
        self.shared.gauges.problem(&subject, None);
        (self.topic, self.index)
    }

    fn post(&self, orders: &Orders) -> Option<Post> {
        let (party, rules) = (orders.rules.party.clone(), orders.rules.topics.get(&self.topic)?);
        let (transport, is_paused) =
            (&rules.transport, orders.paused.contains(&self.shared.names.queue(&self.topic, &party)));
        let is_wanted = rules.is_received() && self.index < transport.consumers;
        is_wanted.then_some(Post { party, kind: transport.kind, prefetch: transport.prefetch, is_paused })
    }

    /// Returns when the party stops receiving, or the post is no longer what it was.
    async fn relieved(&self, post: &Post) {
        let mut orders = self.shared.orders.subscribe();
        let changed = async {
            while self.post(&orders.borrow_and_update()).as_ref() == Some(post) && orders.changed().await.is_ok() {}
        };
        self.reception.stop.run_until_cancelled(changed).await;
    }

    async fn serve(&self, post: &Post, attached: impl FnOnce()) -> Result<(), Error> {
        let (shared, topic, party) = (&self.shared, &*self.topic, &*post.party);
        if post.is_paused {
            attached();
            self.relieved(post).await;
            return Ok(());
        } else if let (Kind::Memory, Some(service)) = (post.kind, &shared.service) {
            let attaching = ServiceQueue::attach(service, topic, party);
            let source = tokio::select! { source = attaching => source?, () = self.relieved(post) => return Ok(()) };
            attached();
            return self.consume(source, post, CancellationToken::new()).await;
        } else if post.kind == Kind::Memory {
            let source = shared.memory.hub.attach(topic, party);
            attached();
            return self.consume(source, post, CancellationToken::new()).await;
        }
        let broker = shared.broker()?;
        // What is prefetched and handed back counts towards a quorum queue's delivery limit.
        let wanted = self.reception.quota.as_ref().and_then(|quota| u16::try_from(quota.unfinished.load(Relaxed)).ok());
        let limits = u16::try_from(post.prefetch).ok().into_iter().chain(wanted);
        let prefetch = limits.filter(|limit| *limit > 0).min().unwrap_or(0);
        let tag = format!("{}{}", if shared.follows_manifest { PARTY_TAG } else { "harebell-fixed-" }, self.index);
        let amqp = tokio::select! { amqp = broker.receiving.get() => amqp?, () = self.relieved(post) => return Ok(()) };
        let inbox = Inbox::open(&amqp, &shared.names.queue(topic, party), prefetch, &tag).await?;
        attached();
        let dismissal = amqp.dismissal().clone();
        self.consume(BrokerQueue { inbox, amqp, broker, names: &shared.names, topic, party }, post, dismissal).await
    }

    /// `dismissal` says that the party has moved to another server.
    async fn consume(&self, source: impl Source, post: &Post, dismissal: CancellationToken) -> Result<(), Error> {
        let relieved = async {
            dismissal.run_until_cancelled(self.relieved(post)).await;
        };
        Handling::new(self, source, pin!(relieved)).run().await
    }
}
