//! Resubmitting: a job over a fixed set of messages, which is on record before the first is sent.

mod brakes;
mod carrier;
pub(super) mod claims;
mod lane;
pub mod records;
pub mod redirects;
mod room;
mod routing;
mod sending;

use std::collections::BTreeMap;

use harebell_store::audit::AuditAction;
use harebell_store::failed::FailedStatus;
use harebell_store::resubmit::{NewResubmit, ResubmitState, RouteCount};

use self::carrier::Carrier;
use self::claims::Claimant;
use self::routing::{Destination, Router};
use self::sending::{Ending, Sending};
use super::announce_change;
use super::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;
use crate::scope::Target;

const DESTINATIONS_LISTED: usize = 100;

struct Choice {
    from: Target,
    router: Router,
    ids: Vec<i64>,
    routes: Vec<RouteCount>,
    takes_unknown: bool,
}

impl Choice {
    async fn of(context: &Context, request: &Resubmit) -> Result<Self> {
        let selection = request.selection.clone().certain();
        let takes_unknown = match &selection {
            Selection::All(filter) if filter.status().is_some_and(|status| !status.is_open()) => {
                let error = ApiError::invalid_request("resolved and discarded messages are not resubmitted".into());
                return Err(error.hint("Restore them first."));
            }
            Selection::All(filter) => filter.status() == Some(FailedStatus::Unknown),
            Selection::Ids(_) => true,
        };
        let (from, ids) = selection.choose(context, &request.scope, request.limit, request.last_id).await?;
        let mut options = request.options.clone();
        options.to_queues.extend(request.to_queue.clone());
        let router = Router::new(context, &from, options).await?;
        Ok(Self { routes: context.store.count_routes(&ids).await?, from, router, ids, takes_unknown })
    }

    fn preview(&self) -> ResubmitPreview {
        let mut counts = BTreeMap::<_, u64>::new();
        self.routes.iter().for_each(|it| *counts.entry(self.router.destination(&it.route)).or_default() += it.count);
        let mut destinations: Vec<_> = (counts.into_iter())
            .map(|(destination, count)| {
                let blank = ResubmitDestination { count, ..Default::default() };
                match destination {
                    Destination::Queues { names: queues, is_inferred, redirected_from } => {
                        ResubmitDestination { queues, is_inferred, redirected_from, ..blank }
                    }
                    Destination::Exchange(exchange) => ResubmitDestination { exchange: Some(exchange), ..blank },
                    Destination::Nowhere(problem, candidates) => {
                        ResubmitDestination { problem: Some(problem.into()), candidates, ..blank }
                    }
                }
            })
            .collect();
        destinations.sort_by_key(|destination| std::cmp::Reverse(destination.count));
        destinations.truncate(DESTINATIONS_LISTED);
        let sum = |part: fn(&RouteCount) -> u64| self.routes.iter().map(part).sum();
        ResubmitPreview {
            total: sum(|it| it.count),
            edited: sum(|it| it.edited),
            possible_duplicates: sum(|it| it.duplicates),
            unknown: sum(|it| it.unknown),
            destinations,
            last_id: self.ids.iter().copied().max(),
            confirm: self.router.guard(&self.from, self.ids.len() as u64).map(|target| target.group.name.clone()),
        }
    }
}

pub(crate) async fn preview(context: &Context, PreviewResubmit(request): PreviewResubmit) -> Result<ResubmitPreview> {
    Ok(Choice::of(context, &request).await?.preview())
}

pub(crate) async fn resubmit(context: &Context, request: Resubmit) -> Result<Resubmission> {
    let job = Job::begin(context, request.job.clone())?;
    let choice = job.unless_cancelled(Choice::of(context, &request)).await?;
    let Choice { from, router, ids, routes, takes_unknown } = &choice;
    if ids.is_empty() {
        return Ok(Resubmission::default());
    }
    confirm(router, from, ids.len() as u64, request.confirm.as_deref())?;
    let needs_broker =
        !router.to.is_serverless() && routes.iter().any(|it| !router.to.is_in_memory(&it.route.routing_key));
    let begin = |run: String| async move {
        let deed =
            AuditAction::Resubmit.with(format!("{} {}", request.selection.describe(), router.describe())).on(ids);
        let (key, author, options, takes_unknown) = (&from.key, &context.caller.name, &router.options, *takes_unknown);
        let action = context.audit(key, deed).await?;
        Ok(context
            .store
            .begin_resubmit(NewResubmit { key, run: &run, action, author, options, ids, takes_unknown })
            .await?)
    };
    let mut report = run(context, router, &job, needs_broker, begin).await?;

    let preview = choice.preview();
    report.warnings.extend(preview.destinations.iter().filter(|it| it.is_inferred).map(|it| {
        format!(
            "Harebell inferred {} as the queue of {} that did not name one",
            it.queues.join(", "),
            messages(it.count)
        )
    }));
    if preview.possible_duplicates > 0 {
        report
            .warnings
            .push(format!("{} had been flagged as possibly collected twice", messages(preview.possible_duplicates)));
    }
    Ok(report)
}

pub(crate) async fn resume(context: &Context, request: ResumeResubmit) -> Result<Resubmission> {
    let job = Job::begin(context, request.job)?;
    claims::recover(context).await?;
    let record = records::find(context, request.id).await?;
    let from = context.target_of(&record.key).await?;
    let (id, left, key) = (record.id, record.waiting(), &from.key);
    let over = || ApiError::new(ErrorCode::Conflict, format!("Resubmit {id} is running, or has no messages left"));
    if matches!(record.state, ResubmitState::Running | ResubmitState::Done) {
        return Err(over());
    }
    let router = Router::new(context, &from, record.options.0).await?;
    confirm(&router, &from, left, request.confirm.as_deref())?;
    let begin = |run: String| async move {
        context.store.resume_resubmit(id, &run).await?.then_some(()).ok_or_else(over)?;
        context.audit(key, AuditAction::Resume.with(format!("Resubmit {id}")).counting(left)).await.map(|_| id)
    };
    run(context, &router, &job, !router.to.is_serverless(), begin).await
}

/// `begin` puts the job on record as that of a run. Nothing is on record until the broker has taken the login.
async fn run<Beginning: Future<Output = Result<i64>>>(
    context: &Context,
    router: &Router,
    job: &Job<'_>,
    needs_broker: bool,
    begin: impl FnOnce(String) -> Beginning,
) -> Result<Resubmission> {
    let claimant = Claimant::register(context, &router.to.key).await?;
    let mut carrier =
        job.unless_cancelled(Carrier::open(&context.engine, &router.to, &claimant.id, needs_broker)).await?;
    let sending = async {
        let before = records::find(context, begin(claimant.id.clone()).await?).await?;
        job.progress("Resubmitting", before.total - before.waiting(), Some(before.total));
        announce_change(context, &before.key);
        let mut sending = Sending::new(context, router, job, before.clone(), &carrier);
        let Ending { state, reason } = sending.run(&mut carrier).await?;
        context.store.end_resubmit(before.id, &claimant.id, state, reason.as_deref()).await?;
        announce_change(context, &before.key);
        Ok::<_, ApiError>((records::find(context, before.id).await?, before, sending.problems))
    };
    let outcome = sending.await;
    let closed = carrier.close(&claimant.id).await;
    let (after, before, problems) = outcome.and_then(|outcome| closed.map(|()| outcome))?;
    let resubmitted = after.sent - before.sent;
    let not_sent = before.waiting() - resubmitted;
    tracing::info!(group = after.key.group, resubmitted, not_sent, "resubmitted");
    let (cancelled, warnings) = (after.state == ResubmitState::Cancelled, carrier.warnings.into_iter().collect());
    Ok(Resubmission {
        id: Some(after.id),
        resubmitted,
        not_sent,
        cancelled,
        stopped: after.stop_reason,
        problems,
        warnings,
    })
}

fn confirm(router: &Router, from: &Target, count: u64, typed: Option<&str>) -> Result<()> {
    let action = format!("resubmit {}", messages(count));
    router.guard(from, count).map_or(Ok(()), |target| target.require_confirmation(typed, &action))
}

fn messages(count: u64) -> String {
    format!("{count} message{}", if count == 1 { "" } else { "s" })
}
