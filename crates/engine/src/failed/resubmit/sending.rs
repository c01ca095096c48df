//! Works through a resubmit a batch at a time: claim, publish, await the confirms, record.
//!
//! At full speed the database works while the broker does: it records the batch before and claims the one after.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use harebell_broker::transfer::Outcome;
use harebell_model::message::Message;
use harebell_model::republish;
use harebell_store::resubmit::{Item, ItemOutcome, ResubmitJob, ResubmitState, Settlement};
use tokio::time::Instant;

use super::brakes::{Pace, Relapses};
use super::carrier::{Carrier, Load};
use super::records;
use super::routing::Router;
use crate::engine::Shared;
use crate::error::Result;
use crate::failed::announce_change;
use crate::failed::api::Problem;
use crate::failed::contents::Payload;
use crate::jobs::Job;

/// A crash can leave two batches with an unknown outcome.
const BATCH: usize = 500;
const BATCH_BYTES: i64 = 4 << 20;
const PROBLEMS_LISTED: usize = 1_000;
/// How soon a job that waits for its turn sees a reason to stop.
const RECHECK: Duration = Duration::from_millis(250);

pub(super) struct Ending {
    pub state: ResubmitState,
    pub reason: Option<String>,
}

pub(super) struct Sending<'a> {
    engine: &'a Shared,
    router: &'a Router,
    job: &'a Job<'a>,
    record: ResubmitJob,
    username: String,
    relapses: Relapses,
    /// The last position that was looked at.
    position: i64,
    pub problems: Vec<Problem>,
}

/// Claimed messages by destination, and those that could not be claimed.
#[derive(Default)]
struct Batch {
    loads: Vec<Load>,
    /// For each load.
    items: Vec<Vec<Item>>,
    unsendable: Vec<Settlement>,
    length: usize,
    bytes: i64,
}

impl<'a> Sending<'a> {
    pub fn new(
        engine: &'a Shared,
        router: &'a Router,
        job: &'a Job<'a>,
        record: ResubmitJob,
        carrier: &Carrier,
    ) -> Self {
        let username = carrier.session().map(|session| session.login.username.clone()).unwrap_or_default();
        let relapses = Relapses::new(&record, carrier.session());
        Self { engine, router, job, record, username, relapses, position: 0, problems: Vec::new() }
    }

    pub async fn run(&mut self, carrier: &mut Carrier<'_>) -> Result<Ending> {
        let mut pace = Pace::new(&self.record.options.0);
        let (mut answers, mut batch, mut ending) = (Vec::new(), Batch::default(), None);
        while ending.is_none() || !answers.is_empty() || batch.length > 0 {
            let is_idle = answers.is_empty() && batch.length == 0;
            // Nothing is claimed ahead of its turn, or beside a message that takes much memory.
            let claims = ending.is_none()
                && (pace.rate().is_none() && batch.bytes <= BATCH_BYTES || is_idle && pace.next_turn <= Instant::now());
            if is_idle && !claims {
                self.job
                    .stop
                    .run_until_cancelled(tokio::time::sleep_until(pace.next_turn.min(Instant::now() + RECHECK)))
                    .await;
            }
            let (to, length) =
                (Some(&mut *carrier).filter(|_| ending.is_none()), if claims { pace.length(BATCH) } else { 0 });
            let (sent, next) = tokio::join!(batch.send(to), self.advance(answers, length));
            (answers, batch) = (sent, next?);
            if claims {
                pace.spend(batch.length);
            }
            if ending.is_none() {
                ending = self.reason_to_end(claims && batch.length == 0, carrier).await;
            }
        }
        Ok(ending.unwrap_or(Ending { state: ResubmitState::Done, reason: None }))
    }

    async fn reason_to_end(&mut self, is_through: bool, carrier: &Carrier<'_>) -> Option<Ending> {
        let record = &self.record;
        let stopped = |reason| Ending { state: ResubmitState::Stopped, reason: Some(reason) };
        if is_through || record.waiting() == 0 {
            Some(Ending { state: ResubmitState::Done, reason: None })
        } else if self.engine.stopping.is_cancelled() && !record.is_cancelled {
            // Nobody decided against the rest, so the next start must point it out.
            Some(Ending { state: ResubmitState::Interrupted, reason: Some("Harebell was closed".into()) })
        } else if self.job.stop.is_cancelled() || record.is_cancelled {
            Some(Ending { state: ResubmitState::Cancelled, reason: None })
        } else if carrier.is_cut_off() {
            // To go on would only put more messages in doubt.
            Some(stopped("The broker stopped answering, so the remaining messages were not tried".into()))
        } else {
            self.relapses.check(record).await.map(stopped)
        }
    }

    /// Records answers, and claims up to so many more.
    async fn advance(&mut self, answers: Vec<Settlement>, length: usize) -> Result<Batch> {
        let store = &self.engine.store;
        let mut items =
            if length > 0 { store.waiting_items(self.record.id, self.position, length).await? } else { Vec::new() };
        let sizes = items.iter().scan(0, |bytes, item| {
            *bytes += item.bytes.unwrap_or(0);
            Some(*bytes)
        });
        items.truncate(sizes.take_while(|bytes| *bytes <= BATCH_BYTES).count().max(1));
        self.position = items.last().map_or(self.position, |last| last.position);
        let mut kinds: Vec<_> = items.iter().filter_map(|item| item.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let (mut routes, mut batch) = (BTreeMap::new(), Batch { length: items.len(), ..Batch::default() });
        for (kind, route) in store.routes(&kinds).await? {
            self.relapses.watch(self.router.there(&route.source_queue)).await;
            let (destination, is_in_memory) =
                (self.router.destination(&route).place(), self.router.to.is_in_memory(&route.routing_key));
            let known =
                batch.loads.iter().position(|it| it.destination == destination && it.is_in_memory == is_in_memory);
            routes.insert(kind, (known.unwrap_or(batch.loads.len()), route));
            if known.is_none() {
                batch.loads.push(Load { destination, is_in_memory, messages: Vec::new() });
                batch.items.push(Vec::new());
            }
        }

        let has_work = !answers.is_empty() || !items.is_empty();
        let claimed = if has_work { store.settle_and_claim(&self.record, &answers, &items).await? } else { Vec::new() };
        self.record = records::find(self.engine, self.record.id).await?;
        if !answers.is_empty() {
            self.report(answers);
        }

        let mut claimed: HashMap<_, _> = claimed.into_iter().map(|content| (content.id, content)).collect();
        for item in items {
            let Some((content, (load, route))) =
                claimed.remove(&item.id).zip(item.kind.and_then(|kind| routes.get(&kind)))
            else {
                let error = Some("It has been resubmitted or discarded already, or is being sent".into());
                batch.unsendable.push(Settlement { item, outcome: ItemOutcome::Skipped, error });
                continue;
            };
            let payload = Payload::stored(&content.properties, content.body)
                .and_then(|original| original.edited(content.edited_properties.as_deref(), content.edited_body));
            let Payload { mut properties, body, .. } = match payload {
                Ok(payload) => payload,
                Err(error) => {
                    batch.unsendable.push(Settlement {
                        item,
                        outcome: ItemOutcome::Refused,
                        error: Some(error.message),
                    });
                    continue;
                }
            };
            republish::for_resubmit(&mut properties, &self.username);
            republish::link(&mut properties, &self.record.token, item.id);
            let (exchange, routing_key) = (self.router.there(&route.exchange), route.routing_key.clone());
            batch.loads[*load].messages.push(Message { exchange, routing_key, properties, body });
            batch.items[*load].push(item);
            batch.bytes += item.bytes.unwrap_or(0);
        }
        Ok(batch)
    }

    fn report(&mut self, answers: Vec<Settlement>) {
        let ResubmitJob { total, ref key, .. } = self.record;
        self.engine.indexer.note_batch(answers.len());
        let problems = answers.into_iter().filter_map(|it| {
            Some(Problem { id: it.item.id, error: it.error?, may_have_arrived: it.outcome == ItemOutcome::Unknown })
        });
        self.problems.extend(problems.take(PROBLEMS_LISTED - self.problems.len()));
        self.job.progress("Resubmitting", total - self.record.waiting(), Some(total));
        announce_change(self.engine, key);
    }
}

impl Batch {
    /// With no carrier, or once the broker has stopped answering, it gives the claims back.
    async fn send(mut self, carrier: Option<&mut Carrier<'_>>) -> Vec<Settlement> {
        self.loads.retain(|load| !load.messages.is_empty());
        self.items.retain(|items| !items.is_empty());
        let mut outcomes = match carrier {
            Some(carrier) => carrier.send(&mut self.loads).await.into_iter(),
            None => Default::default(),
        };
        let mut answers = self.unsendable;
        for items in self.items {
            let mut outcomes = outcomes.next().unwrap_or_default().into_iter();
            answers.extend(items.into_iter().map(|item| {
                let (outcome, error) = match outcomes.next() {
                    None => (ItemOutcome::Waiting, None),
                    Some(Outcome::Delivered) => (ItemOutcome::Sent, None),
                    Some(Outcome::Refused(reason) | Outcome::Barred(reason)) => (ItemOutcome::Refused, Some(reason)),
                    Some(Outcome::Unknown(reason)) => (ItemOutcome::Unknown, Some(reason)),
                };
                Settlement { item, outcome, error }
            }));
        }
        answers.sort_unstable_by_key(|answer| answer.item.position);
        answers
    }
}
