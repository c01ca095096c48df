//! Empties a queue into another in order, and deletes it once that is certain.
//!
//! The broker's own `if-empty` overlooks unacknowledged messages, and a quorum queue does not have it at all. So the
//! queue is watched from a consumer of our own: whatever still arrives reaches us and is passed on, and the queue goes
//! only after it has been calm for a while by every count that there is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt};
use harebell_model::message::Message;
use harebell_model::names::{DEPLOYMENT_TAG, OWNER_ARGUMENT};
use harebell_model::plan::Goal;
use harebell_model::republish::{self, Handling};
use harebell_model::topology::Queue;
use lapin::message::Delivery;
use lapin::options::{BasicAckOptions, QueueDeleteOptions};
use lapin::{Channel, Consumer};

use super::Courier;
use crate::amqp::{Counts, counts, request, short};
use crate::management::Management;
use crate::{BrokerError, wire};

/// When a consumer dies, a quorum queue takes its messages back in their order only if there are at most 32.
const QUORUM_WINDOW: u16 = 30;
const CLASSIC_WINDOW: u16 = 100;
const QUIET: Duration = Duration::from_millis(100);
/// Lets a message arrive that was routed just before the last binding went.
const SETTLING: Duration = Duration::from_millis(500);
/// Dead letters in transit show only in the statistics, which lag by up to this much.
const STATISTICS_LAG: Duration = Duration::from_secs(11);
/// Someone else's queue may well have senders that use its name, and whose messages would be lost while it is missing.
const SENDERS_PAUSE: Duration = Duration::from_secs(11);
const STATISTICS_POLL: Duration = Duration::from_secs(1);
/// How long a queue may stay in doubt, past the time that it must be calm for.
const PATIENCE: Duration = Duration::from_secs(20);

/// Fused, because a consumer that is asked again after its end waits for ever.
type Deliveries = futures::stream::Fuse<Consumer>;

pub(crate) struct Drain<'a> {
    /// Of its own: closing it hands back whatever has not been acknowledged.
    pub channel: Channel,
    pub management: &'a Management,
    pub from: &'a Queue,
    pub to: Option<(Courier, Handling)>,
    pub username: &'a str,
    pub moved: &'a AtomicU64,
    /// Asked between batches.
    pub may_go_on: &'a (dyn Fn() -> Result<(), BrokerError> + Sync),
}

impl Drain<'_> {
    pub async fn run(mut self, goal: Goal) -> Result<(), BrokerError> {
        let outcome = self.reach(goal).await;
        // The answer to the close shows that the broker has read every acknowledgement.
        let closed = request("finish moving messages", self.channel.close(200, "Done".into())).await;
        outcome.and(closed)
    }

    async fn reach(&mut self, goal: Goal) -> Result<(), BrokerError> {
        let ready = self.counts().await?.ready;
        // To look at a quorum queue's messages would count towards their delivery limit.
        if ready > 0 && self.to.is_none() {
            return Err(self.occupied("is not empty"));
        }
        let window = if self.from.is_quorum() { QUORUM_WINDOW } else { CLASSIC_WINDOW };
        request("set the prefetch", self.channel.basic_qos(window, Default::default())).await?;
        let name = short(&self.from.name)?;
        let consuming =
            self.channel.basic_consume(name.clone(), DEPLOYMENT_TAG.into(), Default::default(), Default::default());
        let mut deliveries = request(&self.action(), consuming).await?.fuse();

        self.catch_up(&mut deliveries, ready).await?;
        if goal >= Goal::NoneReady {
            self.wait_for_calm(&mut deliveries, goal).await?;
        }
        if goal == Goal::Deleted {
            self.require_unbound().await?;
        }
        if goal == Goal::Deleted && self.from.is_quorum() {
            // Still attached, so that a message which wins the race comes to us and does not go with the queue.
            let deletion = self.channel.queue_delete(name.clone(), Default::default());
            request(&format!("delete the queue {name}"), deletion).await?;
            let mut late = Vec::new();
            while let Some(Some(Ok(delivery))) = deliveries.next().now_or_never() {
                late.push(self.readied(delivery));
            }
            return self.send(&late).await;
        }
        request("stop moving messages", self.channel.basic_cancel(DEPLOYMENT_TAG.into(), Default::default())).await?;
        while let Some(first) = deliveries.next().await {
            self.pass_on(first, &mut deliveries).await?;
        }
        if goal == Goal::Deleted {
            let options = QueueDeleteOptions { if_empty: true, if_unused: true, ..Default::default() };
            match request(&format!("delete the queue {name}"), self.channel.queue_delete(name.clone(), options)).await {
                Err(BrokerError::Failed { .. }) => {
                    return Err(self.occupied("got a message or a consumer at the last moment"));
                }
                outcome => outcome?,
            };
        }
        Ok(())
    }

    /// Goes over the queue again for as long as each pass leaves less than the last.
    async fn catch_up(&mut self, deliveries: &mut Deliveries, mut ready: u32) -> Result<(), BrokerError> {
        while ready > 0 {
            let (mut left, mut last_batch) = (ready as usize, Instant::now());
            while left > 0 && last_batch.elapsed() < PATIENCE {
                match self.next_batch(deliveries).await? {
                    // Messages can also expire, or go to another consumer.
                    0 if self.counts().await?.ready == 0 => break,
                    0 => {}
                    moved => (left, last_batch) = (left.saturating_sub(moved), Instant::now()),
                }
            }
            ready = Some(self.counts().await?.ready).filter(|now| *now < ready).unwrap_or(0);
        }
        Ok(())
    }

    async fn wait_for_calm(&mut self, deliveries: &mut Deliveries, goal: Goal) -> Result<(), BrokerError> {
        let needed = match goal {
            Goal::CaughtUp | Goal::NoneReady => Duration::ZERO,
            _ if self.from.keeps_dead_letters() => STATISTICS_LAG,
            _ if self.to.is_some() && self.from.arguments.text(OWNER_ARGUMENT).is_none() => SENDERS_PAUSE,
            _ => SETTLING,
        };
        let (mut calm_since, mut doubt, mut fewest) = (None, String::new(), u32::MAX);
        let (mut deadline, mut next_look) = (Instant::now() + needed + PATIENCE, Instant::now());
        loop {
            let moved = self.next_batch(deliveries).await?;
            let Counts { ready, consumers } = self.counts().await?;
            if ready < fewest {
                (fewest, deadline) = (ready, deadline.max(Instant::now() + needed + PATIENCE));
            }
            if moved > 0 || ready > 0 {
                (calm_since, doubt) = (None, "keeps getting messages, from something that sends to it by name".into());
            } else if goal == Goal::NoneReady {
                return Ok(());
            } else if consumers != 1 {
                // A quorum queue counts whoever holds a message as a consumer, and answers 0 when it has no leader.
                let cause =
                    if consumers == 0 { "does not answer" } else { "has a consumer, or unacknowledged messages" };
                (calm_since, doubt) = (None, cause.into());
            } else if Instant::now() >= next_look {
                match self.hidden_messages().await? {
                    Some(cause) => (calm_since, doubt) = (None, cause.into()),
                    None if calm_since.get_or_insert_with(Instant::now).elapsed() >= needed => return Ok(()),
                    None => {}
                }
                next_look = Instant::now() + needed.min(STATISTICS_POLL);
            }
            if calm_since.is_none() && Instant::now() > deadline {
                // Retries that are coming due leave the rest to the proof that follows.
                return if goal == Goal::NoneReady { Ok(()) } else { Err(self.occupied(&doubt)) };
            }
        }
    }

    /// What AMQP's counts leave out: a classic queue's unacknowledged messages, and a quorum queue's dead letters.
    async fn hidden_messages(&self) -> Result<Option<&'static str>, BrokerError> {
        if self.from.is_quorum() && !self.from.keeps_dead_letters() {
            return Ok(None);
        }
        let found = self.management.queue_totals(self.from).await?;
        Ok(match (found.messages, found.messages_dlx) {
            (None, _) => Some("has no count in the management API"),
            (_, Some(1..)) => Some("has dead letters that their queue has not taken yet"),
            (Some(1..), _) => Some("has unacknowledged messages"),
            (Some(0), _) => None,
        })
    }

    /// Someone may have bound it since the plan was made.
    async fn require_unbound(&self) -> Result<(), BrokerError> {
        match self.management.live_binding(&self.from.name).await? {
            Some(binding) => {
                Err(BrokerError::Changed { what: format!("{} is now bound to {}", self.from.name, binding.source) })
            }
            None => Ok(()),
        }
    }

    /// How many were passed on. None came if the queue was quiet for a moment.
    async fn next_batch(&mut self, deliveries: &mut Deliveries) -> Result<usize, BrokerError> {
        (self.may_go_on)()?;
        match tokio::time::timeout(QUIET, deliveries.next()).await {
            Ok(Some(first)) => self.pass_on(first, deliveries).await,
            Ok(None) => {
                Err(BrokerError::Changed { what: format!("{} was deleted, or its node is down", self.from.name) })
            }
            Err(_) => Ok(0),
        }
    }

    async fn pass_on(&mut self, first: lapin::Result<Delivery>, rest: &mut Deliveries) -> Result<usize, BrokerError> {
        let batch = std::iter::once(first).chain(std::iter::from_fn(|| rest.next().now_or_never().flatten()));
        let batch: Vec<_> =
            batch.collect::<Result<_, _>>().map_err(|error| BrokerError::amqp(&self.action(), &error))?;
        let (tags, messages): (Vec<_>, Vec<_>) =
            batch.into_iter().map(|it| (it.delivery_tag, self.readied(it))).unzip();
        let objection = |(index, message)| Some((index, self.to.as_ref()?.0.objection_to(message)?));
        let stuck = messages.iter().enumerate().find_map(objection);
        let count = stuck.as_ref().map_or(messages.len(), |(index, _)| *index);
        self.send(&messages[..count]).await?;
        if let Some(last) = tags[..count].last() {
            let acknowledging = self.channel.basic_ack(*last, BasicAckOptions { multiple: true });
            request("acknowledge moved messages", acknowledging).await?;
        }
        stuck.map_or(Ok(count), |(_, objection)| Err(self.occupied(&format!("holds a message with {objection}"))))
    }

    fn readied(&self, delivery: Delivery) -> Message {
        let mut message = wire::message(delivery);
        if let Some((_, handling)) = self.to {
            republish::for_move(&mut message, handling, self.username);
        }
        message
    }

    async fn send(&mut self, messages: &[Message]) -> Result<(), BrokerError> {
        let Some((courier, _)) = &mut self.to else {
            return if messages.is_empty() { Ok(()) } else { Err(self.occupied("is not empty")) };
        };
        for outcome in courier.send(messages).await {
            if let Some(reason) = outcome.problem() {
                let action = format!("take a message from {}, where it remains", self.from.name);
                return Err(BrokerError::Failed { action, reason });
            }
        }
        self.moved.fetch_add(messages.len() as u64, Relaxed);
        Ok(())
    }

    async fn counts(&self) -> Result<Counts, BrokerError> {
        counts(&self.channel, &self.from.name).await
    }

    fn action(&self) -> String {
        format!("read the queue {}", self.from.name)
    }

    fn occupied(&self, reason: &str) -> BrokerError {
        BrokerError::Occupied { queue: self.from.name.clone(), reason: reason.into() }
    }
}
