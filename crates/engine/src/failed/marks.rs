//! Discards, resolves and restores messages without sending them, and takes that back.

use harebell_store::audit::AuditAction;
use harebell_store::failed::FailedStatus;
use harebell_store::groups::GroupKey;

use super::api::{Mark, MarkFailed, Marked, UndoMark};
use super::{CHUNK, announce_change};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;

pub(crate) async fn mark(context: &Context, request: MarkFailed) -> Result<Marked> {
    let (job, selection) = (Job::begin(context, request.job)?, request.selection.certain());
    let (target, ids) = job.unless_cancelled(selection.choose(context, &request.scope, request.limit, None)).await?;
    if ids.is_empty() {
        return Ok(Marked { changed: 0, unchanged: 0, action: None });
    }
    let (status, action, verb) = match request.mark {
        Mark::Discarded => (FailedStatus::Discarded, AuditAction::Discard, "discard messages"),
        Mark::Resolved => (FailedStatus::Resolved, AuditAction::Resolve, "mark messages as resolved"),
        Mark::Unresolved => (FailedStatus::Unresolved, AuditAction::Restore, ""),
    };
    if request.mark != Mark::Unresolved {
        target.require_confirmation(request.confirm.as_deref(), verb)?;
    }
    let action = context.audit(&target.key, action.with(selection.describe()).on(&ids)).await?;
    in_chunks(context, &job, &target.key, action, &ids, |ids| context.store.mark_failed(ids, status, action)).await
}

pub(crate) async fn undo(context: &Context, request: UndoMark) -> Result<Marked> {
    let job = Job::begin(context, request.job)?;
    let entry = context.store.audit_entry(request.action).await?;
    let Some(entry) =
        entry.filter(|it| matches!(it.action, AuditAction::Discard | AuditAction::Resolve | AuditAction::Restore))
    else {
        let message = format!("The audit trail has no entry {} that discards, resolves or restores", request.action);
        return Err(ApiError::new(ErrorCode::NotFound, message));
    };
    let ids = context.store.marked_by(entry.id).await?;
    if ids.is_empty() {
        let message = format!("Nothing is left to undo of entry {}: its messages have changed since", entry.id);
        return Err(ApiError::new(ErrorCode::Conflict, message));
    }
    let undo = context.audit(&entry.key, AuditAction::Undo.with(format!("Entry {}", entry.id)).on(&ids)).await?;
    in_chunks(context, &job, &entry.key, undo, &ids, |ids| context.store.unmark_failed(ids, entry.id, undo)).await
}

async fn in_chunks<'a, Changing: Future<Output = std::result::Result<u64, harebell_store::StoreError>>>(
    context: &Context,
    job: &Job<'_>,
    key: &GroupKey,
    action: i64,
    ids: &'a [i64],
    change: impl Fn(&'a [i64]) -> Changing,
) -> Result<Marked> {
    let (total, mut changed) = (ids.len() as u64, 0);
    for start in (0..ids.len()).step_by(CHUNK) {
        if job.stop.is_cancelled() {
            break;
        }
        job.progress("Marking", start as u64, Some(total));
        changed += change(&ids[start..ids.len().min(start + CHUNK)]).await?;
        super::give_way(ids.len()).await;
    }
    context.store.recount(action, changed).await?;
    announce_change(context, key);
    Ok(Marked { changed, unchanged: total - changed, action: Some(action) })
}
