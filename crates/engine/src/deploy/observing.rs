//! Reads what a plan needs to know of a broker.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt};
use harebell_broker::BrokerError;
use harebell_model::manifest::Manifest;
use harebell_model::names::{Names, QueueRole};
use harebell_model::plan::{Action, ObjectKind, Plan};
use harebell_model::topology::{Load, Observed, Queue};

use crate::connections::Session;
use crate::error::{ApiError, ErrorCode, Result};

const AT_ONCE: usize = 16;

/// None also when the stream is empty, or is someone else's.
pub(super) async fn manifest(session: &Session, names: &Names, queues: &[Queue]) -> Result<Option<Manifest>> {
    let Some(stream) = queues.iter().find(|queue| names.is_manifest(queue)) else { return Ok(None) };
    let entry = harebell_broker::manifest::newest(&session.amqp, &session.login, &stream.name).await?;
    entry.map_or(Ok(None), |entry| Manifest::parse(&entry)).map_err(|format| {
        ApiError::new(ErrorCode::Unsupported, format!("The manifest on the broker has format {format}"))
            .hint("A newer Harebell deployed it. Use that one.")
    })
}

/// Adds the consumers, and live counts for the queues that a first plan would empty. Listings lag by seconds.
pub(super) async fn look_closer(session: &Session, names: &Names, first: &Plan, observed: &mut Observed) -> Result<()> {
    for (consumer, description) in
        session.management.consumers().await?.into_iter().filter(|(it, _)| !it.is_collector())
    {
        observed.loads.entry(consumer.queue().into()).or_default().consumers.push(description);
    }
    let steps = first.steps.iter().filter(|step| step.kind == ObjectKind::Queue && step.action != Action::Create);
    let mut at_stake: HashSet<_> = steps.map(|step| step.from.clone().unwrap_or_else(|| step.name.clone())).collect();
    at_stake.extend(observed.queues.iter().filter(|it| names.held_by(it).is_some()).map(|it| it.name.clone()));

    let queues = observed.queues.iter().filter(|queue| at_stake.contains(&queue.name));
    let looks: Vec<_> =
        queues.map(|queue| live_load(session, names, queue, observed.loads.get(&queue.name).cloned())).collect();
    let loads: Vec<_> = futures::stream::iter(looks).buffer_unordered(AT_ONCE).try_collect().await?;
    observed.loads.extend(loads);
    Ok(())
}

async fn live_load(session: &Session, names: &Names, queue: &Queue, listed: Option<Load>) -> Result<(String, Load)> {
    let mut load = listed.unwrap_or_default();
    let counts = match session.amqp.counts(&queue.name).await {
        // A user who may only look still gets a plan. So does one whose queue is down, and learns that from the step.
        Err(BrokerError::AccessRefused { .. } | BrokerError::NotFound { .. }) => return Ok((queue.name.clone(), load)),
        counts => counts?,
    };
    load.consumers.truncate(counts.consumers as usize);
    // On a queue of failures, one that is not listed is most likely a collector, which will step aside.
    if !names.owner_of(queue).is_some_and(|it| matches!(it.role, QueueRole::DeadLetters | QueueRole::Undelivered)) {
        let unlisted =
            if queue.is_quorum() { "one that is new or holds an unacknowledged message" } else { "one that is new" };
        load.consumers.resize(counts.consumers as usize, unlisted.into());
    }
    if queue.is_quorum() {
        let measured = session.management.queue_totals(queue).await?;
        let held = measured.messages_unacknowledged.filter(|_| counts.consumers > 0);
        load.messages = Some(u64::from(counts.ready) + held.unwrap_or(0) + measured.messages_dlx.unwrap_or(0));
    }
    Ok((queue.name.clone(), load))
}
