//! Reads what a plan needs to know of a broker.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt};
use harebell_broker::BrokerError;
use harebell_model::manifest::Manifest;
use harebell_model::names::{Names, QueueRole};
use harebell_model::plan::{Action, ObjectKind, Plan};
use harebell_model::topology::{Load, Observed, Queue};

use crate::connections::Session;
use crate::error::{ApiError, ErrorCode, Result};

const AT_ONCE: usize = 64;
/// The list of consumers lags by up to 5 s, and a quorum queue takes a moment to forget one whose process has died.
const LISTING_LAG: Duration = Duration::from_secs(7);

/// None also when the stream is empty, or is someone else's.
pub(crate) async fn manifest(session: &Session, names: &Names, queues: &[Queue]) -> Result<Option<Manifest>> {
    let Some(stream) = queues.iter().find(|queue| names.is_manifest(queue)) else { return Ok(None) };
    let entry = harebell_broker::manifest::newest(&session.amqp, &session.login, &stream.name).await?;
    entry.map_or(Ok(None), |entry| Manifest::parse(&entry)).map_err(|format| {
        ApiError::new(ErrorCode::Unsupported, format!("The manifest on the broker has format {format}"))
            .hint("A newer Harebell deployed it. Use that one.")
    })
}

/// Adds the consumers, and live counts for the queues that a first plan would empty. Listings lag by seconds.
pub(super) async fn look_closer(session: &Session, names: &Names, first: &Plan, observed: &mut Observed) -> Result<()> {
    let (deadline, listed) = (Instant::now() + LISTING_LAG, observed.loads.clone());
    // A consumer that is not listed yet may turn out to be a party, which steps aside.
    while !look(session, names, first, observed).await? && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(400)).await;
        observed.loads.clone_from(&listed);
    }
    Ok(())
}

/// Says whether every consumer is known.
async fn look(session: &Session, names: &Names, first: &Plan, observed: &mut Observed) -> Result<bool> {
    let mut leaving: HashMap<String, u32> = HashMap::new();
    for (consumer, description) in session.management.consumers().await? {
        match consumer.will_leave() {
            true => *leaving.entry(consumer.queue().into()).or_default() += 1,
            false => observed.loads.entry(consumer.queue().into()).or_default().consumers.push(description),
        }
    }
    let steps = first.steps.iter().filter(|step| step.kind == ObjectKind::Queue && step.action != Action::Create);
    let at_stake: HashSet<_> = steps.map(|step| step.from.as_ref().unwrap_or(&step.name)).collect();
    let queues = observed.queues.iter().filter(|queue| at_stake.contains(&queue.name) || names.holds(queue).is_some());
    let looks = queues.map(|queue| {
        // On a queue of failures, one that is not listed yet is most likely a collector.
        let is_collected =
            names.owner_of(queue).is_some_and(|it| matches!(it.role, QueueRole::DeadLetters | QueueRole::Undelivered));
        let leaving = if is_collected { u32::MAX } else { leaving.get(&queue.name).copied().unwrap_or(0) };
        live_load(session, queue, observed.loads.get(&queue.name).cloned().unwrap_or_default(), leaving)
    });
    let loads: Vec<_> =
        futures::stream::iter(looks.collect::<Vec<_>>()).buffer_unordered(AT_ONCE).try_collect().await?;
    let is_known = loads.iter().all(|(_, load)| !load.consumers.iter().any(|it| it.starts_with(STRANGER)));
    observed.loads.extend(loads);
    Ok(is_known)
}

const STRANGER: &str = "one that is new";

async fn live_load(session: &Session, queue: &Queue, mut load: Load, leaving: u32) -> Result<(String, Load)> {
    let counts = match session.amqp.counts(&queue.name).await {
        // A user who may only look still gets a plan. So does one whose queue is down, and learns that from the step.
        Err(BrokerError::AccessRefused { .. } | BrokerError::NotFound { .. } | BrokerError::Locked { .. }) => {
            return Ok((queue.name.clone(), load));
        }
        counts => counts?,
    };
    let unlisted = (counts.consumers.saturating_sub(leaving) as usize).saturating_sub(load.consumers.len());
    load.consumers.truncate(counts.consumers as usize);
    let stranger = [STRANGER, if queue.is_quorum() { " or holds an unacknowledged message" } else { "" }].concat();
    load.consumers.extend(std::iter::repeat_n(stranger, unlisted));
    if queue.is_quorum() {
        let measured = session.management.queue_totals(queue).await?;
        let held = measured.messages_unacknowledged.filter(|_| counts.consumers > 0);
        load.messages = Some(u64::from(counts.ready) + held.unwrap_or(0) + measured.messages_dlx.unwrap_or(0));
    }
    Ok((queue.name.clone(), load))
}
