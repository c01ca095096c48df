//! Collects on request: once, or until it is cancelled.

use std::time::{Duration, Instant};

use harebell_broker::transfer::Until;
use harebell_model::names::QueueRole;
use harebell_model::topology::Queue;
use harebell_store::audit::AuditAction;

use super::collector::Collector;
use super::locks::Holders;
use super::sources::{self, Source};
use crate::Role;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::api::{Collect, Collected, HeldQueue};
use crate::failed::index;
use crate::jobs::Job;
use crate::parties::memory;
use crate::scope::Target;

const RECHECK: Duration = Duration::from_millis(200);
/// The lock of a collector that has just died lingers for a moment.
const GRACE: Duration = Duration::from_secs(1);
/// For another process that collects into this database, while its queues get no shorter.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) async fn collect(context: &Context, request: Collect) -> Result<Collected> {
    let target = context.target(&request.scope).await?;
    if target.is_serverless() {
        let collected = memory::host(&context.engine, &target).await?.collect(context, &target.key).await?;
        return Ok(Collected { collected, ..Collected::default() });
    }
    for queue in &request.queues {
        context.require_queue(&[Role::Operator], &target, queue).await?;
    }
    let job = Job::begin(context, request.job)?;
    let sources = job.unless_cancelled(choose(context, &target, &request.queues)).await?;
    let mut collected = Collected::default();
    let outcome = if request.until_empty {
        take_turns(context, &target, sources, Until::Empty, &job, &mut collected).await
    } else {
        tokio::select! {
            outcome = take_turns(context, &target, sources, Until::Stopped, &job, &mut collected) => outcome,
            never = index::follow(context) => match never {},
        }
    };
    if collected.collected > 0 {
        context.monitors.outdate(&target.key);
        let (first, more) =
            (collected.queues.first().map_or("", String::as_str), collected.queues.len().saturating_sub(1));
        let detail = if more > 0 { format!("{first} and {more} more") } else { first.into() };
        let audited = context.audit(&target.key, AuditAction::Collect.with(detail).counting(collected.collected)).await;
        outcome.clone().and(audited.map(drop))?;
    }
    outcome?;
    match collected.held.first().filter(|_| collected.queues.is_empty()) {
        Some(HeldQueue { queue, holder }) => {
            let place = if holder.is_here { "this database" } else { "another database" };
            let message = format!("{queue} is being collected into {place}, by {}", holder.holder);
            Err(ApiError::new(ErrorCode::Locked, message).hint("Switch collecting off there, to collect it here."))
        }
        None => Ok(collected),
    }
}

async fn choose(engine: &Shared, target: &Target, named: &[String]) -> Result<Vec<Source>> {
    let (queues, switches) = (sources::queues(engine, target).await?, engine.store.switches(&target.key).await?);
    named.iter().try_for_each(|name| sources::find(&queues, target, name).map(drop))?;
    let chosen = queues.iter().filter(|found| match named {
        [] => {
            switches.by_queue.get(&found.queue.name).copied().unwrap_or_else(|| sources::is_own(found, &target.names))
        }
        named => named.contains(&found.queue.name),
    });
    let sources = chosen.map(|found| Source::new(found, target)).collect::<Result<Vec<_>>>()?;
    if sources.is_empty() {
        let message = format!("{} has no dead-letter queues of this solution, and no other source", target.group.name);
        return Err(
            ApiError::new(ErrorCode::NotFound, message).hint("Deploy the solution, or name a queue to collect from.")
        );
    }
    Ok(sources)
}

/// Collects the queues that are free, and waits for those that another process empties into this database.
async fn take_turns(
    engine: &Shared,
    target: &Target,
    mut sources: Vec<Source>,
    until: Until,
    job: &Job<'_>,
    collected: &mut Collected,
) -> Result<()> {
    let (started, mut progressed, mut fewest) = (Instant::now(), Instant::now(), u64::MAX);
    while !sources.is_empty() && !job.stop.is_cancelled() {
        let collector = Collector::lock(engine, target, sources).await?;
        let held = collector.held.clone();
        collector.run(until, job, collected).await?;
        if held.is_empty() {
            break;
        }
        job.stop.run_until_cancelled(tokio::time::sleep(RECHECK)).await;
        let (queues, session) = (sources::queues(engine, target).await?, engine.session(&target.group).await?);
        let (holders, mut left) = (Holders::of(engine, &queues), 0);
        sources = Vec::new();
        for source in held {
            let Some(holder) =
                holders.get(&source.queue).filter(|_| started.elapsed() > GRACE || job.stop.is_cancelled())
            else {
                sources.push(source);
                continue;
            };
            if holder.is_here && until == Until::Empty && progressed.elapsed() < PATIENCE {
                // The listing has what the other holds, and the count has no lag.
                let listed = sources::find(&queues, target, &source.queue)?.messages.unwrap_or(0);
                let waiting = listed.max(session.amqp.counts(&source.queue).await?.ready.into());
                left += waiting;
                if waiting > 0 { sources.push(source) } else { collected.queues.push(source.queue) }
            } else {
                collected.held.push(HeldQueue { queue: source.queue, holder: holder.clone() });
            }
        }
        if left > 0 && left < fewest {
            (progressed, fewest) = (Instant::now(), left);
        }
    }
    Ok(())
}

/// Empties a queue that a deployment is about to remove. The deployment's lock keeps other collectors away.
pub(crate) async fn salvage(engine: &Shared, target: &Target, queue: &Queue, job: &Job<'_>) -> Result<()> {
    let owner = target.names.owner_of(queue);
    let is_removed = owner.as_ref().is_none_or(|owner| matches!(owner.role, QueueRole::Party | QueueRole::Retry));
    let source = Source { queue: queue.name.clone(), owner, discards_expired: false, is_removed };
    Collector::connect(engine, target, vec![source]).await?.run(Until::Empty, job, &mut Collected::default()).await
}
