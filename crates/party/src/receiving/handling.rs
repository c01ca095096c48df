//! Takes each message through conditions, duplicate detection, the handler and its retries.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures::FutureExt;
use harebell_model::message::Message;
use harebell_model::names::ATTEMPT_HEADER;
use harebell_model::rules::TopicRules;
use harebell_model::transport::{OnShutdown, Poison, Transport};
use harebell_model::{failure, republish};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use super::consumer::Consumer;
use super::{Reception, Source};
use crate::error::Next;
use crate::shared::Shared;
use crate::{Error, Failure, Incoming, following};

const RECHECK: Duration = Duration::from_millis(500);

pub(super) struct Handling<'a, S> {
    shared: &'a Shared,
    reception: &'a Reception,
    root: &'a str,
    source: S,
    /// Not to be polled again after it has made anything give up.
    relieved: Pin<&'a mut (dyn Future<Output = ()> + Send)>,
    /// When it was last found that no deployment runs.
    settled: Option<Instant>,
}

/// The consumer must leave, and the message in hand goes back to its queue.
struct Leave;

enum Ending {
    Handled,
    Parked,
    Failed,
}

impl<'a, S: Source> Handling<'a, S> {
    pub fn new(consumer: &'a Consumer, source: S, relieved: Pin<&'a mut (dyn Future<Output = ()> + Send)>) -> Self {
        Self {
            shared: &consumer.shared,
            reception: &consumer.reception,
            root: &consumer.topic,
            source,
            relieved,
            settled: None,
        }
    }

    pub async fn run(mut self) -> Result<(), Error> {
        let outcome = loop {
            let message = tokio::select! {
                biased;
                () = &mut self.relieved => break Ok(()),
                message = self.source.next() => message,
            };
            let message = match message {
                Ok(message) => message,
                Err(error) => break Err(error),
            };
            self.shared.gauges.received.add();
            let outcome = self.process(message).await;
            self.shared.gauges.released.add();
            if outcome.is_err() {
                break Ok(());
            }
            tokio::task::consume_budget().await;
        };
        self.source.close(self.reception.stop.is_cancelled()).await;
        outcome
    }

    async fn process(&mut self, message: Arc<Message>) -> Result<(), Leave> {
        let (shared, reception) = (self.shared, self.reception);
        let (rules, topic, decision) = loop {
            let all = shared.rules();
            let (rules, topic) = (all.topics.get(self.root).ok_or(Leave)?, all.topic_of(&message, &shared.names));
            match rules.wants(&topic, &message) {
                // A new binding comes before the manifest entry that holds its condition.
                None if self.is_deploying().await => self.wait(sleep(RECHECK / 5)).await?,
                // Someone meant it for this queue, so no subscription need cover it.
                decision => break (rules.clone(), topic, decision.unwrap_or(Ok(true))),
            }
        };
        let stated = message.properties.headers.get(ATTEMPT_HEADER);
        let attempt =
            stated.map_or(Some(1), |value| u32::try_from(value.as_integer()?).ok().filter(|number| *number > 0));
        let incoming = Incoming { message, topic, attempt: attempt.unwrap_or(1) };
        let flaw = match decision {
            Ok(false) => {
                self.source.accept();
                shared.gauges.filtered.add();
                return Ok(());
            }
            Ok(true) => attempt.is_none().then(|| format!("The header {ATTEMPT_HEADER} is not a number from 1 up")),
            Err(why) => Some(format!("A condition cannot be decided: {why}")),
        };
        if let Some(flaw) = flaw {
            return self.fail(&incoming, Failure::because(failure::MALFORMED, flaw), &rules.transport).await.map(drop);
        }

        let transport = &rules.transport;
        let mut claim = None;
        if let Some(key) =
            transport.detect_duplicates.then(|| shared.duplicates.key(self.root, &incoming.message)).flatten()
        {
            claim = self.wait(shared.duplicates.claim(key)).await?;
            if claim.is_none() {
                if transport.report_duplicates {
                    tracing::warn!(topic = incoming.topic, id = incoming.id(), "discarded a duplicate");
                }
                self.source.accept();
                shared.gauges.duplicates.add();
                return Ok(());
            }
        }
        let turn = match &reception.quota {
            Some(quota) => Some((quota, self.wait(quota.turns.acquire()).await?.map_err(|_| Leave)?)),
            None => None,
        };
        let ending = self.attempts(incoming, &rules).await?;
        if let (Ending::Handled, Some(claim)) = (&ending, claim) {
            claim.remember(transport.duplicate_window.duration());
        }
        if let (Ending::Handled | Ending::Failed, Some((quota, turn))) = (ending, turn) {
            turn.forget();
            if quota.unfinished.fetch_sub(1, Relaxed) == 1 {
                reception.stop.cancel();
            }
        }
        Ok(())
    }

    async fn attempts(&mut self, mut incoming: Incoming, rules: &TopicRules) -> Result<Ending, Leave> {
        let (transport, shared) = (&rules.transport, self.shared);
        loop {
            let failure = match self.call(&incoming).await {
                Some(Ok(())) => {
                    self.source.accept();
                    shared.gauges.handled.add();
                    return Ok(Ending::Handled);
                }
                Some(Err(failure)) => failure,
                None => return self.cut_short(&incoming, "its handler was running".into(), transport).await,
            };
            if failure.next == Next::Stop {
                tracing::error!(error = failure.chain, "a handler has stopped its party's receiving");
                self.reception.stop.cancel();
                return Err(Leave);
            } else if failure.next == Next::Fail
                || transport.poison == Poison::Off
                || incoming.attempt > transport.max_retries
            {
                return self.fail(&incoming, failure, transport).await;
            }
            tracing::info!(
                topic = incoming.topic,
                id = incoming.id(),
                attempt = incoming.attempt,
                "will retry a message"
            );
            shared.gauges.retries.add();
            if transport.poison == Poison::NonBlocking {
                let (mut copy, next) = (Message::clone(&incoming.message), incoming.attempt + 1);
                republish::for_retry(
                    &mut copy.properties,
                    &incoming.topic,
                    next,
                    transport.retry_delay,
                    shared.username(),
                );
                match self.source.park(copy, transport).await {
                    Ok(()) => return Ok(Ending::Parked),
                    Err(reason) => tracing::warn!(reason, "cannot park a retry, so it is held here"),
                }
            }
            if self.wait(sleep(transport.retry_delay.duration())).await.is_err() {
                return self
                    .cut_short(&incoming, format!("it waited for a retry after: {}", failure.chain), transport)
                    .await;
            } else if !self.source.is_open() {
                return Err(Leave);
            }
            incoming.attempt += 1;
        }
    }

    /// None when the party has stopped, and the grace has run out.
    async fn call(&mut self, incoming: &Incoming) -> Option<Result<(), Failure>> {
        let span =
            tracing::info_span!("handle", topic = incoming.topic, id = incoming.id(), attempt = incoming.attempt);
        let (reception, grace) = (self.reception, self.shared.grace);
        let handling = AssertUnwindSafe(async { (reception.handler)(incoming.clone()).await }).catch_unwind();
        let outcome = tokio::select! {
            biased;
            outcome = handling.instrument(span) => outcome,
            () = reception.stop.cancelled().then(|()| sleep(grace)) => return None,
            never = self.source.linger() => match never {},
        };
        Some(outcome.unwrap_or_else(|panic| {
            let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Failure::because(
                failure::PANIC,
                format!("The handler panicked: {}", words.unwrap_or("with no message")),
            ))
        }))
    }

    async fn cut_short(&mut self, incoming: &Incoming, state: String, transport: &Transport) -> Result<Ending, Leave> {
        if self.reception.stop.is_cancelled() && transport.on_shutdown == OnShutdown::Fail {
            let failure = Failure::because(failure::SHUTDOWN, format!("The party stopped while {state}"));
            let copy = self.shared.failed_copy(&incoming.message, &incoming.topic, failure, incoming.attempt);
            if self.source.is_open() && self.source.fail(copy, transport).await.is_ok() {
                self.shared.gauges.failed.add();
            }
        }
        Err(Leave)
    }

    /// Holds the message for as long as it has nowhere safe to go.
    async fn fail(&mut self, incoming: &Incoming, failure: Failure, transport: &Transport) -> Result<Ending, Leave> {
        // The error is left out, as it may quote the body.
        tracing::warn!(topic = incoming.topic, id = incoming.id(), reason = failure.reason, "a message has failed");
        let copy = self.shared.failed_copy(&incoming.message, &incoming.topic, failure, incoming.attempt);
        let subject = format!("failing {}", self.root);
        let outcome = loop {
            if !self.source.is_open() {
                break Err(Leave);
            }
            let Err(reason) = self.source.fail(copy.clone(), transport).await else {
                self.shared.gauges.failed.add();
                break Ok(Ending::Failed);
            };
            let problem = format!("A failed message of {} cannot reach its dead-letter queue. {reason}", self.root);
            self.shared.gauges.problem(&subject, Some(problem));
            if let Err(leave) = self.wait(sleep(RECHECK)).await {
                break Err(leave);
            }
        };
        self.shared.gauges.problem(&subject, None);
        outcome
    }

    async fn is_deploying(&mut self) -> bool {
        if self.settled.is_some_and(|when| when.elapsed() < RECHECK) {
            return false;
        }
        let is_deploying = following::is_deploying(self.shared).await;
        self.settled = (!is_deploying).then(Instant::now);
        is_deploying
    }

    async fn wait<T>(&mut self, event: impl Future<Output = T>) -> Result<T, Leave> {
        tokio::select! {
            biased;
            value = event => Ok(value),
            () = &mut self.relieved => Err(Leave),
            never = self.source.linger() => match never {},
        }
    }
}
