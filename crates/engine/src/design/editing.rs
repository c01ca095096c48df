//! Shows and edits a design.

use harebell_store::solutions::Revision;

use super::api::*;
use super::{base, save_renaming, view};
use crate::dispatch::Context;
use crate::error::Result;

pub(crate) async fn get(context: &Context, request: GetDesign) -> Result<DesignView> {
    view(context, context.newest(request.solution.as_deref()).await?).await
}

pub(crate) async fn edit(context: &Context, request: EditDesign) -> Result<DesignView> {
    let base = base(context, request.solution.as_deref(), request.revision).await?;
    let deployed = match context.store.deployments(&base.solution.id, None, i64::MAX, 1).await?.pop() {
        Some(last) => Some(context.revision(&base.solution.id, last.revision).await?.solution),
        None => None,
    };
    let renames = request.edit.renames();
    let (solution, summary) = harebell_model::edit::apply(&base.solution, request.edit, deployed.as_deref())?;
    if request.dry_run {
        context.require_change(Some(&base.solution), &solution)?;
        return view(context, Revision { solution: solution.into(), summary, ..base }).await;
    }
    save_renaming(context, &solution, Some(base), &summary, renames).await
}
