//! Reads the records of resubmits, and cancels one through its record.

use harebell_store::audit::AuditAction;
use harebell_store::resubmit::ResubmitJob;

use super::claims;
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::api::{CancelResubmit, ListResubmits, ResubmitResults, Resubmits, ShowResubmit};
use crate::failed::page_size;

pub(crate) async fn list(context: &Context, request: ListResubmits) -> Result<Resubmits> {
    let (key, before) = (context.target(&request.scope).await?.key, request.before.unwrap_or(i64::MAX));
    claims::recover(context).await?;
    Ok(Resubmits { jobs: context.store.resubmits(&key, before, page_size(request.limit)).await? })
}

pub(crate) async fn show(context: &Context, request: ShowResubmit) -> Result<ResubmitResults> {
    claims::recover(context).await?;
    let (job, offset) = (find(context, request.id).await?, request.offset.unwrap_or(0));
    let results = context.store.resubmit_results(job.id, request.outcome, offset, page_size(request.limit)).await?;
    Ok(ResubmitResults { job, results })
}

/// One that has already ended is no error: the click came a moment late.
pub(crate) async fn cancel(context: &Context, request: CancelResubmit) -> Result<Done> {
    let job = find(context, request.id).await?;
    if context.store.cancel_resubmit(job.id).await? {
        context.audit(&job.key, AuditAction::Cancel.with(format!("Resubmit {}", job.id))).await?;
    }
    Ok(Done {})
}

pub(super) async fn find(engine: &Shared, id: i64) -> Result<ResubmitJob> {
    engine
        .store
        .resubmit(id)
        .await?
        .ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no resubmit {id}")))
}
