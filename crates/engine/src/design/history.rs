//! Lists, compares and restores revisions.

use super::api::*;
use super::{base, save};
use crate::dispatch::Context;
use crate::error::Result;

pub(crate) async fn list(context: &Context, request: GetHistory) -> Result<History> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let (before, limit) = (request.before.unwrap_or(i64::MAX), request.limit.unwrap_or(100).min(1_000));
    let revisions = context.store.history(&solution.id, before, limit).await?;
    Ok(History { more: revisions.last().is_some_and(|oldest| oldest.number > 1), revisions })
}

pub(crate) async fn compare(context: &Context, request: Compare) -> Result<Changes> {
    let newest = context.newest(request.solution.as_deref()).await?;
    let from = context.revision(&newest.solution.id, request.from).await?;
    let to = context.revision(&newest.solution.id, request.to.unwrap_or(newest.number)).await?;
    Ok(Changes { changes: harebell_model::compare::compare(&from.solution, &to.solution) })
}

pub(crate) async fn restore(context: &Context, request: Restore) -> Result<DesignView> {
    let base = base(context, request.solution.as_deref(), request.revision).await?;
    let earlier = context.revision(&base.solution.id, request.to).await?;
    save(context, &earlier.solution, Some(base), &format!("Restore revision {}", earlier.number)).await
}
