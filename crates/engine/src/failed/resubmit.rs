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
use crate::jobs::Job;
use crate::scope::{Scope, Target};

const RATES: std::ops::RangeInclusive<f64> = 0.001..=1_000_000.0;

pub(crate) async fn resubmit(context: &Context, request: Resubmit) -> Result<Resubmission> {
    if request.rate.is_some_and(|rate| !RATES.contains(&rate)) {
        return Err(invalid(format!("The rate is from {} to {} messages a second", RATES.start(), RATES.end())));
    }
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
    let session = job.unless_cancelled(context.session(&target.group)).await?;
    for dead in dead_jobs.iter().filter(|dead| dead.key == target.key) {
        clear_away(context, &target, &session, &dead.id).await?;
    }

    let publisher = Amqp::connect(&session.login, "resubmit").await?;
    let claimant = Claimant::register(context, &target.key).await?;
    let sending = Sending::new(context, &target, &session, &job, &claimant.id, request.rate);
    let outcome = sending.run(&publisher, candidates, request.to_queue.as_deref()).await;
    publisher.close().await;
    clear_away(context, &target, &session, &claimant.id).await?;
    let report = outcome?;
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
