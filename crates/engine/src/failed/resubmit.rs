//! Resubmitting: fixes the set of messages, and sets up and clears away the job that sends them.

use harebell_broker::Amqp;
use harebell_broker::transfer::Courier;
use harebell_store::resubmit::Candidate;

use super::api::{Resubmission, Resubmit, Selection};
use super::browse;
use super::claims::{self, Claimant};
use super::sending::Sending;
use crate::connections::Session;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::{Job, check_rate};
use crate::parties::memory;
use crate::scope::{Scope, Target};

pub(crate) async fn resubmit(context: &Context, request: Resubmit) -> Result<Resubmission> {
    check_rate(request.rate)?;
    if request.to_queue.as_deref() == Some("") {
        return Err(invalid("Name the queue to send to".into()));
    }
    let dead_jobs = claims::recover(context).await?;
    let (target, candidates) = choose(context, &request).await?;
    if candidates.is_empty() {
        return Ok(Resubmission::default());
    } else if candidates.len() > 1 {
        target.require_confirmation(request.confirm.as_deref(), &format!("resubmit {} messages", candidates.len()))?;
    }
    let job = Job::begin(context, request.job)?;
    let host = memory::host_if_any(&context.engine, &target).await?;
    let total = candidates.len() as u64;
    let (in_memory, on_broker): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|it| target.is_in_memory(&it.routing_key));
    let mut broker = None;
    if !on_broker.is_empty() {
        let session = job.unless_cancelled(context.session(&target.group)).await?;
        for dead in dead_jobs.iter().filter(|dead| dead.key == target.key) {
            clear_away(context, &target, &session, &dead.id).await?;
        }
        broker = Some((Amqp::connect(&session.login, "resubmit").await?, session));
    }

    let (claimant, to_queue) = (Claimant::register(context, &target.key).await?, request.to_queue.as_deref());
    let mut sending = Sending::new(context, &target, &job, &claimant.id, request.rate, total);
    let outcome = async {
        if let Some(host) = host {
            sending.send_in_memory(host.hub(), &in_memory, to_queue).await?;
        }
        match &broker {
            Some((publisher, session)) => sending.send_on_broker(session, publisher, on_broker, to_queue).await,
            None => Ok(()),
        }
    };
    let outcome = outcome.await;
    match &broker {
        Some((publisher, session)) => {
            publisher.close().await;
            clear_away(context, &target, session, &claimant.id).await?;
        }
        None => claims::forget(context, &claimant.id).await?,
    }
    let report = outcome.map(|()| sending.report())?;
    tracing::info!(
        group = target.group.name,
        resubmitted = report.resubmitted,
        not_sent = report.not_sent,
        "resubmitted"
    );
    Ok(report)
}

async fn choose(engine: &Shared, request: &Resubmit) -> Result<(Target, Vec<Candidate>)> {
    let ids = match &request.selection {
        Selection::Ids(ids) => ids,
        Selection::All(filter) => {
            let target = engine.target(&request.scope).await?;
            let candidates = engine.store.candidates(&target.key, filter, request.limit).await?;
            return Ok((target, candidates));
        }
    };
    let (mut seen, mut rows) = (std::collections::HashSet::new(), Vec::new());
    for &id in ids.iter().filter(|id| seen.insert(**id)).take(request.limit.map_or(usize::MAX, |limit| limit as usize))
    {
        rows.push(browse::row(engine, id).await?);
    }
    let first = &rows.first().ok_or_else(|| invalid("Name at least one message".into()))?.key;
    let Scope { solution, group } = request.scope.clone();
    let scope =
        Scope { solution: solution.or(Some(first.solution.clone())), group: group.or(Some(first.group.clone())) };
    let target = engine.target(&scope).await?;
    if let Some(stray) = rows.iter().find(|row| row.key != target.key) {
        let message = format!("Message {} failed in the group {} of {}", stray.id, stray.key.group, stray.key.solution);
        return Err(invalid(message).hint("Resubmit the messages of one group at a time, in that group."));
    }
    Ok((target, rows.into_iter().map(Candidate::from).collect()))
}

/// A job whose temporary exchange cannot be removed now stays on record, for the next resubmit to try again.
async fn clear_away(engine: &Shared, target: &Target, session: &Session, job: &str) -> Result<()> {
    match Courier::remove_route(&session.amqp, &target.names.resubmit_exchange(job)).await {
        Ok(()) => claims::forget(engine, job).await?,
        Err(error) => tracing::warn!(%error, "a temporary exchange stays until the next resubmit"),
    }
    Ok(())
}

fn invalid(message: String) -> ApiError {
    ApiError::new(ErrorCode::InvalidRequest, message)
}
