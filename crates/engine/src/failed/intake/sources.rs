//! The queues that failed messages are collected from, or could be.

use std::collections::HashMap;

use harebell_broker::management::QueueMetrics;
use harebell_model::failure::Estate;
use harebell_model::names::{Names, QueueOwner, QueueRole};
use harebell_model::transport::OnExpiry;

use super::locks::Holders;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::api::{ListSources, SourceKind, SourceRow, Sources};
use crate::scope::Target;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Source {
    pub queue: String,
    pub owner: Option<QueueOwner>,
    pub discards_expired: bool,
    /// Its messages have not failed: they are collected so that the queue can go.
    pub is_removed: bool,
}

impl Source {
    pub fn new(found: &QueueMetrics, target: &Target) -> Result<Self> {
        if found.kind() == "stream" {
            let message = format!("{} is a stream, and messages cannot be moved out of one", found.queue.name);
            return Err(ApiError::new(ErrorCode::Unsupported, message));
        }
        let owner = target.names.owner_of(&found.queue);
        let topic = owner.as_ref().and_then(|owner| target.revision.solution.topic(&owner.topic));
        let discards =
            topic.is_some_and(|topic| topic.transport_in(Some(&target.group)).on_expiry == OnExpiry::Discard);
        let discards_expired = discards && is_own(found, &target.names);
        Ok(Self { queue: found.queue.name.clone(), owner, discards_expired, is_removed: false })
    }
}

/// A dead-letter or Undelivered queue of the solution, those of removed parties included.
pub(super) fn is_own(found: &QueueMetrics, names: &Names) -> bool {
    names.owner_of(&found.queue).is_some_and(|it| matches!(it.role, QueueRole::DeadLetters | QueueRole::Undelivered))
}

/// By name.
pub(super) async fn queues(engine: &Shared, target: &Target) -> Result<Vec<QueueMetrics>> {
    if target.is_serverless() {
        return Ok(Vec::new());
    }
    let mut queues = engine.inspect(&target.group, async |session| Ok(session.management.queues().await?)).await?;
    queues.sort_by(|a, b| a.queue.name.cmp(&b.queue.name));
    Ok(queues)
}

pub(super) fn find<'q>(queues: &'q [QueueMetrics], target: &Target, name: &str) -> Result<&'q QueueMetrics> {
    queues.iter().find(|found| found.queue.name == name).ok_or_else(|| {
        let message = format!("There is no queue {name:?} in the vhost {:?}", target.group.settings.vhost);
        ApiError::new(ErrorCode::NotFound, message).hint("Check its name in the list of queues.")
    })
}

pub(super) async fn estate(engine: &Shared, target: &Target) -> Result<Estate> {
    Ok(Estate::new(&engine.inspect(&target.group, async |session| Ok(session.management.observe().await?)).await?))
}

pub(crate) async fn list(context: &Context, request: ListSources) -> Result<Sources> {
    let target = context.target(&request.scope).await?;
    if target.is_serverless() {
        return Ok(Sources { sources: Vec::new() });
    }
    let metrics = context.inspect(&target.group, async |session| Ok(session.management.queue_metrics().await?));
    let (queues, estate) = tokio::try_join!(metrics, estate(context, &target))?;
    let (holders, switches) = (Holders::of(context, &queues), context.store.switches(&target.key).await?);
    let suggested: HashMap<_, _> = estate.suggestions().into_iter().map(|it| (it.queue, it.why)).collect();
    let row = |queue: &str, kind, found: Option<&QueueMetrics>| {
        let (holder, is_own) = (holders.get(queue).cloned(), kind == SourceKind::Own);
        let collecting = switches.is_on(queue, is_own);
        SourceRow {
            queue: queue.into(),
            kind,
            why: suggested.get(queue).filter(|_| !is_own).cloned(),
            owner: found.and_then(|found| target.names.owner_of(&found.queue)),
            queue_type: found.map(|found| found.kind().into()),
            messages: found.and_then(|found| found.messages),
            consumers: found.and_then(|found| Some(found.consumers?.saturating_sub(holder.is_some().into()))),
            error: context.collectors.error_of(&target.key, Some(queue).filter(|_| !is_own)).filter(|_| collecting),
            collecting,
            holder,
        }
    };
    let mut sources = Vec::new();
    for found in &queues {
        let name = &found.queue.name;
        let kind = match () {
            () if is_own(found, &target.names) => SourceKind::Own,
            () if switches.by_queue.contains_key(name) => SourceKind::Picked,
            () if target.names.owner_of(&found.queue).is_some() || found.kind() == "stream" => continue,
            () if target.names.lane_of(&found.queue).is_some() => continue,
            () if suggested.contains_key(name) || holders.get(name).is_some() => SourceKind::Suggested,
            () => continue,
        };
        sources.push(row(name, kind, Some(found)));
    }
    let is_gone = |name: &&String| !target.names.is_derived(name) && queues.iter().all(|it| it.queue.name != **name);
    sources.extend(switches.by_queue.keys().filter(is_gone).map(|name| row(name, SourceKind::Picked, None)));
    sources.sort_by(|a, b| (a.kind, &a.queue).cmp(&(b.kind, &b.queue)));
    Ok(Sources { sources })
}
