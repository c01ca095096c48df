//! Sends a fixed set of failed messages, a batch at a time: claim, publish, await the confirms, record.

use std::collections::BTreeMap;
use std::time::Duration;

use harebell_broker::transfer::{Courier, Outcome};
use harebell_broker::{Amqp, BrokerError, wire};
use harebell_model::failure::{REFUSED, UNANSWERED, UNROUTABLE};
use harebell_model::message::Message;
use harebell_model::{pattern, republish};
use harebell_party::hosting::Hub;
use harebell_store::failed::FailedStatus;
use harebell_store::resubmit::{Candidate, Settlement};
use tokio::time::Instant;

use super::announce_change;
use super::api::{Problem, Resubmission};
use crate::connections::Session;
use crate::engine::Shared;
use crate::error::Result;
use crate::jobs::Job;
use crate::scope::Target;

/// Also the most messages that a crash can leave with an unknown outcome.
const BATCH: usize = 200;
const BATCH_BYTES: i64 = 8 << 20;
const PROBLEMS_LISTED: usize = 1_000;

pub(super) struct Sending<'a> {
    engine: &'a Shared,
    target: &'a Target,
    /// The broker's user.
    username: String,
    job: &'a Job<'a>,
    claimant: &'a str,
    rate: Option<f64>,
    next_turn: Instant,
    total: u64,
    /// Set when the broker stops answering. To go on would only put more messages in doubt.
    is_halted: bool,
    report: Resubmission,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Destination {
    Queue(String),
    /// For a message that reached no queue: the topic's exchange again.
    Exchange(String),
    /// With the reason.
    Unknown(&'static str),
}

impl<'a> Sending<'a> {
    pub fn new(
        engine: &'a Shared,
        target: &'a Target,
        job: &'a Job<'a>,
        claimant: &'a str,
        rate: Option<f64>,
        total: u64,
    ) -> Self {
        let (next_turn, report) = (Instant::now(), Resubmission::default());
        job.progress("Resubmitting", 0, Some(total));
        Self {
            engine,
            target,
            username: String::new(),
            job,
            claimant,
            rate,
            next_turn,
            total,
            is_halted: false,
            report,
        }
    }

    pub fn report(self) -> Resubmission {
        let not_sent = self.total - self.report.resubmitted;
        Resubmission { not_sent, cancelled: self.job.stop.is_cancelled() && not_sent > 0, ..self.report }
    }

    pub async fn send_in_memory(&mut self, hub: &Hub, mut rest: &[Candidate], to_queue: Option<&str>) -> Result<()> {
        if !self.engine.parties.is_lasting() {
            return self
                .refuse(rest, "Its topic is in memory, and would end with this command. Resubmit it in the window")
                .await;
        }
        while let Some(batch) = self.next_batch(&mut rest).await {
            let (claimed, messages) = self.claim(batch).await?;
            let outcomes = claimed.into_iter().zip(messages).map(|(candidate, message)| {
                let sent = match to_queue.or(candidate.origin_queue.as_deref()) {
                    None if candidate.reason != UNROUTABLE => Err(no_origin(candidate)),
                    queue => hub.resubmit(queue, message),
                };
                (candidate, sent.map_or_else(|reason| Outcome::Refused(reason.into()), |()| Outcome::Delivered))
            });
            self.settle(outcomes.collect()).await?;
        }
        Ok(())
    }

    /// The messages for one queue keep their order.
    pub async fn send_on_broker(
        &mut self,
        session: &Session,
        publisher: &Amqp,
        candidates: Vec<Candidate>,
        to_queue: Option<&str>,
    ) -> Result<()> {
        self.username.clone_from(&session.login.username);
        let mut by_destination: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for candidate in candidates {
            let destination = match to_queue.or(candidate.origin_queue.as_deref()) {
                Some(queue) => Destination::Queue(queue.into()),
                None if candidate.reason == UNROUTABLE => Destination::Exchange(candidate.exchange.clone()),
                None => Destination::Unknown(no_origin(&candidate)),
            };
            by_destination.entry(destination).or_default().push(candidate);
        }
        for (destination, candidates) in by_destination {
            match destination {
                _ if self.is_halted || self.job.stop.is_cancelled() => break,
                Destination::Queue(queue) => self.send_to_queue(session, publisher, &queue, &candidates).await?,
                Destination::Exchange(exchange) => {
                    self.send_to_topic(session, publisher, &exchange, candidates).await?
                }
                Destination::Unknown(reason) => self.refuse(&candidates, reason).await?,
            }
        }
        Ok(())
    }

    async fn send_to_queue(
        &mut self,
        session: &Session,
        publisher: &Amqp,
        queue: &str,
        candidates: &[Candidate],
    ) -> Result<()> {
        let via = self.target.names.resubmit_exchange(self.claimant);
        // The last queue must be off the exchange before the next is on it, or both would get these messages.
        let opened = async {
            Courier::remove_route(publisher, &via).await?;
            let courier = Courier::to_queue(publisher, queue, &via).await?;
            // After the binding: a deployment that starts later sees that, and takes it along to a queue's successor.
            match session.amqp.is_held(&self.target.names.deployment_lock()).await {
                Ok(true) => Err(BrokerError::Failed {
                    action: "take it".into(),
                    reason: "a deployment is under way. Resubmit it when that has ended".into(),
                }),
                _ => Ok(courier),
            }
        };
        match opened.await {
            Ok(courier) => {
                if courier.replaces_keys() {
                    self.report.warnings.push(format!(
                        "This user may not create the temporary exchange {via}, so messages for {queue} went through the \
                         default exchange, with that name as their routing key"
                    ));
                }
                self.send(courier, candidates).await
            }
            Err(error) => self.refuse(candidates, &error.to_string()).await,
        }
    }

    /// The topic's alternate exchange would have the broker confirm a message that still reaches no party.
    async fn send_to_topic(
        &mut self,
        session: &Session,
        publisher: &Amqp,
        exchange: &str,
        candidates: Vec<Candidate>,
    ) -> Result<()> {
        let mut bindings = match session.management.bindings().await {
            Ok(bindings) => bindings,
            Err(error) => return self.refuse(&candidates, &error.to_string()).await,
        };
        bindings.retain(|binding| binding.source == exchange);
        let (routable, stranded): (Vec<_>, Vec<_>) = (candidates.into_iter())
            .partition(|it| bindings.iter().any(|binding| pattern::matches(&binding.routing_key, &it.routing_key)));
        self.refuse(&stranded, "Still no party receives its topic. Deploy a receiver, or choose a queue for it")
            .await?;
        self.send(Courier::to_exchange(publisher, exchange), &routable).await
    }

    async fn send(&mut self, mut courier: Courier, mut rest: &[Candidate]) -> Result<()> {
        while let Some(batch) = self.next_batch(&mut rest).await {
            let (claimed, messages) = self.claim(batch).await?;
            let outcomes = courier.send(&messages).await;
            if outcomes.iter().any(|outcome| matches!(outcome, Outcome::Unknown(_))) {
                self.is_halted = true;
                self.report
                    .warnings
                    .push("The broker stopped answering, so the remaining messages were not tried".into());
            }
            self.settle(claimed.into_iter().zip(outcomes).collect()).await?;
        }
        Ok(())
    }

    /// Waits for its turn. None when the work is over.
    async fn next_batch<'c>(&mut self, rest: &mut &'c [Candidate]) -> Option<&'c [Candidate]> {
        let length = (!rest.is_empty() && !self.is_halted).then(|| self.batch_length(rest))?;
        self.job.stop.run_until_cancelled(tokio::time::sleep_until(self.next_turn)).await?;
        if let Some(rate) = self.rate {
            self.next_turn = Instant::now() + Duration::from_secs_f64(length as f64 / rate);
        }
        rest.split_off(..length)
    }

    /// At a rate, a twentieth of a second's worth, so that receivers see an even flow.
    fn batch_length(&self, rest: &[Candidate]) -> usize {
        let most = self.rate.map_or(BATCH, |rate| ((rate / 20.0) as usize).min(BATCH));
        let mut bytes = 0;
        let fits = |candidate: &&Candidate| {
            bytes += candidate.size;
            bytes <= BATCH_BYTES
        };
        rest.iter().take(most).take_while(fits).count().max(1)
    }

    /// Leaves messages as they are, with the reason.
    async fn refuse(&mut self, mut rest: &[Candidate], reason: &str) -> Result<()> {
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(self.batch_length(rest));
            let (claimed, _) = self.claim(batch).await?;
            self.settle(claimed.into_iter().map(|it| (it, Outcome::Refused(reason.into()))).collect()).await?;
        }
        Ok(())
    }

    async fn claim<'c>(&mut self, batch: &'c [Candidate]) -> Result<(Vec<&'c Candidate>, Vec<Message>)> {
        let (mut claimed, mut messages) = (Vec::new(), Vec::new());
        for (candidate, content) in batch.iter().zip(self.engine.store.claim(self.claimant, batch).await?) {
            let Some(content) = content else {
                self.problem(candidate.id, "It has been resubmitted already, or is being".into());
                continue;
            };
            let mut properties = wire::decode(&content.properties)?;
            republish::for_resubmit(&mut properties, &self.username);
            let (exchange, routing_key) = (candidate.exchange.clone(), candidate.routing_key.clone());
            messages.push(Message { exchange, routing_key, properties, body: content.body });
            claimed.push(candidate);
        }
        Ok((claimed, messages))
    }

    async fn settle(&mut self, outcomes: Vec<(&Candidate, Outcome)>) -> Result<()> {
        let settlements: Vec<_> = (outcomes.into_iter())
            .map(|(candidate, outcome)| {
                let (status, error) = match outcome {
                    Outcome::Delivered => (FailedStatus::Resolved, None),
                    Outcome::Refused(reason) | Outcome::Barred(reason) => (candidate.status, Some(reason)),
                    Outcome::Unknown(reason) => (FailedStatus::Unknown, Some(reason)),
                };
                Settlement { id: candidate.id, status, error }
            })
            .collect();
        self.engine.store.settle(self.claimant, &settlements).await?;
        for settlement in settlements {
            match settlement.error {
                None => self.report.resubmitted += 1,
                Some(error) => self.problem(settlement.id, error),
            }
        }
        self.job.progress("Resubmitting", self.report.resubmitted + self.report.not_sent, Some(self.total));
        announce_change(self.engine, &self.target.key);
        Ok(())
    }

    fn problem(&mut self, id: i64, error: String) {
        self.report.not_sent += 1;
        if self.report.problems.len() < PROBLEMS_LISTED {
            self.report.problems.push(Problem { id, error });
        }
    }
}

fn no_origin(candidate: &Candidate) -> &'static str {
    match &*candidate.reason {
        REFUSED | UNANSWERED => "Some parties may have it already. Choose the queue of one that should get it",
        _ => "It does not say which queue it failed in. Choose a queue for it",
    }
}
