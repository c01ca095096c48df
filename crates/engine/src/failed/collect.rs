//! Moves messages from dead-letter queues into the database.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use harebell_broker::management::QueueMetrics;
use harebell_broker::transfer::{self, Taken, Until};
use harebell_broker::{Amqp, wire};
use harebell_model::failure::{self, EXPIRED, Failure};
use harebell_model::message::Message;
use harebell_model::names::{QueueOwner, QueueRole};
use harebell_model::topology::Queue;
use harebell_model::transport::OnExpiry;
use harebell_store::failed::NewFailed;

use super::announce_change;
use super::api::{Collect, Collected};
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;
use crate::parties::memory;
use crate::scope::Target;

pub(crate) async fn collect(context: &Context, request: Collect) -> Result<Collected> {
    let target = context.target(&request.scope).await?;
    if target.is_serverless() {
        let collected = memory::host(&context.engine, &target).await?.collect(context, &target.key).await?;
        return Ok(Collected { collected, discarded: 0, queues: Vec::new() });
    }
    let job = Job::begin(context, request.job)?;
    let sources = sources(job.unless_cancelled(list_queues(context, &target)).await?, &target, &request.queues)?;
    if sources.is_empty() {
        let message = format!("{} has no dead-letter queues of this solution", target.group.name);
        return Err(
            ApiError::new(ErrorCode::NotFound, message).hint("Deploy the solution, or name a queue to collect from.")
        );
    }
    run(context, &target, &sources, if request.until_empty { Until::Empty } else { Until::Stopped }, &job).await
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Source {
    queue: String,
    owner: Option<QueueOwner>,
    discards_expired: bool,
    /// Its messages have not failed: they are collected so that the queue can go.
    is_removed: bool,
}

/// Empties a queue that a deployment is about to remove.
pub(crate) async fn salvage(engine: &Shared, target: &Target, queue: &Queue, job: &Job<'_>) -> Result<()> {
    let owner = target.names.owner_of(queue);
    let is_removed = owner.as_ref().is_some_and(|owner| matches!(owner.role, QueueRole::Party | QueueRole::Retry));
    let source = Source { queue: queue.name.clone(), owner, discards_expired: false, is_removed };
    run(engine, target, &[source], Until::Empty, job).await.map(drop)
}

pub(super) async fn list_queues(engine: &Shared, target: &Target) -> Result<Vec<QueueMetrics>> {
    if target.is_serverless() {
        return Ok(Vec::new());
    }
    engine.inspect(&target.group, async |session| Ok(session.management.queues().await?)).await
}

/// The named queues, or else every dead-letter and Undelivered queue of ours, those of removed parties included.
pub(super) fn sources(queues: Vec<QueueMetrics>, target: &Target, named: &[String]) -> Result<Vec<Source>> {
    if let Some(missing) = named.iter().find(|name| !queues.iter().any(|found| found.queue.name == **name)) {
        let message = format!("There is no queue {missing:?} in the vhost {:?}", target.group.settings.vhost);
        return Err(ApiError::new(ErrorCode::NotFound, message).hint("Check its name in the list of queues."));
    }
    let mut sources = Vec::new();
    for queue in queues.into_iter().map(|found| found.queue) {
        let owner = target.names.owner_of(&queue);
        let holds_failures =
            owner.as_ref().is_some_and(|it| matches!(it.role, QueueRole::DeadLetters | QueueRole::Undelivered));
        if if named.is_empty() { !holds_failures } else { !named.contains(&queue.name) } {
            continue;
        }
        if queue.queue_type() == "stream" {
            let message = format!("{} is a stream, and messages cannot be moved out of one", queue.name);
            return Err(ApiError::new(ErrorCode::Unsupported, message));
        }
        let topic = owner.as_ref().and_then(|owner| target.revision.solution.topic(&owner.topic));
        let discards =
            topic.is_some_and(|topic| topic.transport_in(Some(&target.group)).on_expiry == OnExpiry::Discard);
        sources.push(Source {
            queue: queue.name,
            owner,
            discards_expired: holds_failures && discards,
            is_removed: false,
        });
    }
    sources.sort_by(|a, b| a.queue.cmp(&b.queue));
    Ok(sources)
}

pub(super) async fn run(
    engine: &Shared,
    target: &Target,
    sources: &[Source],
    until: Until,
    job: &Job<'_>,
) -> Result<Collected> {
    let queues: Vec<_> = sources.iter().map(|source| source.queue.clone()).collect();
    let (collected, discarded) = (AtomicU64::new(0), AtomicU64::new(0));
    let commit = async |batch: Vec<Taken>| {
        let (taken, mut kept) = (batch.len() as u64, Vec::new());
        for Taken { source, message } in batch {
            let source = &sources[source];
            let failure = match &source.owner {
                Some(owner) if source.is_removed => failure::of_removal(&message, &target.names, owner),
                owner => failure::decode(&message, &target.names, owner.as_ref()),
            };
            if !(source.discards_expired && failure.report.reason == EXPIRED) {
                kept.push(record(source.queue.clone(), failure, message)?);
            }
        }
        let count = kept.len() as u64;
        engine.store.insert_failed(&target.key, kept).await?;
        discarded.fetch_add(taken - count, Relaxed);
        job.progress("Collecting", collected.fetch_add(count, Relaxed) + count, None);
        announce_change(engine, &target.key);
        Ok::<(), ApiError>(())
    };

    let amqp = Amqp::connect(&engine.session(&target.group).await?.login, "collector").await?;
    job.progress("Collecting", 0, None);
    let outcome = transfer::collect(&amqp, &queues, until, &job.stop, &commit).await;
    amqp.close().await;
    let (collected, discarded) = (collected.load(Relaxed), discarded.load(Relaxed));
    tracing::info!(group = target.group.name, collected, discarded, "collected");
    match outcome {
        Ok(()) => Ok(Collected { collected, discarded, queues }),
        Err(error) => {
            let message =
                format!("{}. Collected before that: {collected}. The rest are still on the broker", error.message);
            Err(ApiError { message, ..error })
        }
    }
}

pub(crate) fn record(source_queue: String, failure: Failure, message: Message) -> Result<NewFailed> {
    let properties = wire::encode(&message.properties)?;
    Ok(NewFailed { source_queue, failure, message_id: message.properties.message_id, properties, body: message.body })
}
