//! Moves messages from queues into the database, on a connection of its own.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt};
use harebell_broker::Amqp;
use harebell_broker::transfer::{self, Handover, Taken, Until};
use harebell_model::failure::{self, EXPIRED, Estate, Failure};
use harebell_store::failed::Batch;

use super::locks::{self, Lock};
use super::records;
use super::redeliveries::Suspects;
use super::sources::{self, Source};
use crate::engine::Shared;
use crate::error::{ApiError, Result};
use crate::failed::announce_change;
use crate::failed::api::Collected;
use crate::jobs::Job;
use crate::scope::Target;

const LOCKS_AT_ONCE: usize = 16;
/// How old the bindings may be from which an origin is inferred.
const ESTATE_AGE: Duration = Duration::from_secs(10);

pub(super) struct Collector<'a> {
    engine: &'a Shared,
    target: &'a Target,
    amqp: Amqp,
    sources: Vec<Source>,
    /// Left to other collectors.
    pub held: Vec<Source>,
    warnings: Vec<String>,
}

impl<'a> Collector<'a> {
    pub async fn connect(engine: &'a Shared, target: &'a Target, sources: Vec<Source>) -> Result<Self> {
        let amqp = Amqp::connect(&engine.session(&target.group).await?.login, "collector").await?;
        Ok(Self { engine, target, amqp, sources, held: Vec::new(), warnings: Vec::new() })
    }

    pub async fn lock(engine: &'a Shared, target: &'a Target, sources: Vec<Source>) -> Result<Self> {
        let mut collector = Self::connect(engine, target, Vec::new()).await?;
        let taking: Vec<_> = sources.iter().map(|source| locks::take(engine, &collector.amqp, &source.queue)).collect();
        let locks: Vec<_> = futures::stream::iter(taking).buffered(LOCKS_AT_ONCE).try_collect().await?;
        for (source, lock) in sources.into_iter().zip(locks) {
            collector.warnings.extend((lock == Lock::Forbidden).then(|| {
                format!(
                    "This user may not create the lock of {}, so nothing kept other collectors from it",
                    source.queue
                )
            }));
            if lock == Lock::Held { &mut collector.held } else { &mut collector.sources }.push(source);
        }
        Ok(collector)
    }

    /// Adds what it did to `collected`, also when it fails.
    pub async fn run(mut self, until: Until, job: &Job<'_>, collected: &mut Collected) -> Result<()> {
        let queues: Vec<_> = self.sources.iter().map(|source| source.queue.clone()).collect();
        collected.queues.extend(queues.iter().cloned());
        collected.warnings.append(&mut self.warnings);
        job.progress("Collecting", collected.collected, None);
        let collecting = async {
            // Messages that cannot be stored go back, which a quorum queue counts towards its delivery limit.
            self.engine.store.check_writable().await?;
            let suspects = Suspects::load(self.engine, &self.target.key, &queues).await?;
            let intake = Intake {
                collector: &self,
                queues: &queues,
                job,
                collected,
                suspects,
                unsettled: VecDeque::new(),
                estate: None,
            };
            let intake = tokio::sync::Mutex::new(intake);
            transfer::collect(&self.amqp, &queues, until, &job.stop, |handover| async {
                intake.lock().await.commit(handover).await
            })
            .await
        };
        let outcome = collecting.await;
        self.amqp.close().await;
        let count = collected.collected;
        if !queues.is_empty() {
            tracing::info!(group = self.target.group.name, collected = count, "collected");
        }
        outcome.map_err(|error| {
            let message =
                format!("{}. Collected before that: {count}. The rest are still on the broker", error.message);
            ApiError { message, ..error }
        })
    }
}

struct Intake<'a> {
    collector: &'a Collector<'a>,
    queues: &'a [String],
    job: &'a Job<'a>,
    collected: &'a mut Collected,
    suspects: Suspects,
    /// One for each handover with messages, oldest first. None where none of them was kept.
    unsettled: VecDeque<Option<Batch>>,
    estate: Option<(Instant, Option<Estate>)>,
}

impl Intake<'_> {
    async fn commit(&mut self, Handover { taken, settled, is_caught_up }: Handover) -> Result<()> {
        let Collector { engine, target, sources, .. } = self.collector;
        let (count, mut kept, mut are_suspect, mut discarded) = (taken.len(), Vec::new(), Vec::new(), 0);
        for Taken { source, is_redelivered, message } in taken {
            let Source { queue, owner, discards_expired, is_removed } = &sources[source];
            let failure = match owner {
                Some(owner) if *is_removed => failure::of_removal(&message, &target.names, owner),
                None if *is_removed => failure::of_plain_removal(&message, queue, &target.names),
                owner => failure::decode(&message, queue, &target.names, owner.as_ref()),
            };
            if *discards_expired && failure.report.reason == EXPIRED {
                discarded += 1;
                continue;
            }
            are_suspect.push(
                is_redelivered
                    && self.suspects.take(queue, &failure.routing_key, &message.properties, &message.body)?,
            );
            kept.push((queue.clone(), failure, message));
        }
        let mut records = records::linked(engine, kept).await?;
        for (record, is_suspect) in records.iter_mut().zip(&are_suspect) {
            record.possible_duplicate = *is_suspect;
            if record.failure.lacks_origin() {
                self.infer_origin(&record.source_queue, &mut record.failure).await;
            }
        }
        // Without an id, it could as well be another message that looks the same.
        records.retain(|it| !it.possible_duplicate || it.message_id.as_ref().is_none_or(String::is_empty));
        let (stored, flagged) = (records.len(), records.iter().filter(|it| it.possible_duplicate).count());

        let settled: Vec<_> = self.unsettled.drain(..settled).flatten().collect();
        let batch = engine.store.insert_batch(&target.key, records, &settled).await?;
        self.unsettled.extend((count > 0).then_some(batch));
        if is_caught_up && self.unsettled.is_empty() {
            engine.store.settle_queues(&target.key, self.queues).await?;
            self.suspects = Suspects::default();
        }

        self.collected.collected += stored as u64;
        self.collected.discarded += discarded;
        self.collected.already_stored += (are_suspect.len() - stored) as u64;
        self.collected.possible_duplicates += flagged as u64;
        if stored > 0 {
            engine.indexer.note_batch(stored);
            self.job.progress("Collecting", self.collected.collected, None);
            announce_change(engine, &target.key);
        }
        Ok(())
    }

    /// Bindings that cannot be read leave the origin unknown, and do not stop the collecting.
    async fn infer_origin(&mut self, source: &str, failure: &mut Failure) {
        if self.estate.as_ref().is_none_or(|(read, _)| read.elapsed() > ESTATE_AGE) {
            let reading =
                tokio::time::timeout(ESTATE_AGE, sources::estate(self.collector.engine, self.collector.target));
            let estate = reading.await.ok().and_then(Result::ok);
            self.estate = Some((Instant::now(), estate));
        }
        if let Some((_, Some(estate))) = &self.estate {
            estate.infer_origin(source, failure);
        }
    }
}
