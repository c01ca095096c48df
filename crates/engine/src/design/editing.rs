//! Shows, edits and restores a design.

use harebell_store::StoreError;
use harebell_store::solutions::Revision;

use super::api::*;
use super::{save, view};
use crate::dispatch::Context;
use crate::error::Result;

pub(crate) async fn get(context: &Context, request: GetDesign) -> Result<DesignView> {
    view(context, context.newest(request.solution.as_deref()).await?).await
}

pub(crate) async fn edit(context: &Context, request: EditDesign) -> Result<DesignView> {
    let base = base(context, request.solution.as_deref(), request.revision).await?;
    let deployed = match context.store.deployed_revision(&base.solution.id).await? {
        Some(number) => Some(context.revision(&base.solution.id, number).await?.solution),
        None => None,
    };
    let (solution, summary) = harebell_model::edit::apply(&base.solution, request.edit, deployed.as_ref())?;
    if request.dry_run {
        return view(context, Revision { solution, summary, ..base }).await;
    }
    save(context, &solution, Some(base), &summary).await
}

pub(crate) async fn restore(context: &Context, request: Restore) -> Result<DesignView> {
    let base = base(context, request.solution.as_deref(), request.revision).await?;
    let earlier = context.revision(&base.solution.id, request.to).await?;
    save(context, &earlier.solution, Some(base), &format!("Restore revision {}", earlier.number)).await
}

/// The newest revision, if it is the one that the user has seen.
async fn base(context: &Context, solution: Option<&str>, seen: Option<i64>) -> Result<Revision> {
    let newest = context.newest(solution).await?;
    if seen.is_some_and(|seen| seen != newest.number) {
        return Err(StoreError::Moved { revision: newest.number }.into());
    }
    Ok(newest)
}
