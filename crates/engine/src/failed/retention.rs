//! Removes messages for good once they are past their group's retention.

use std::time::Duration;

use harebell_store::audit::AuditAction;
use harebell_store::failed::Expired;
use harebell_store::groups::{GroupKey, Retention};

use super::api::{GetRetention, RetentionView, SetRetention, Tidy};
use super::{CHUNK, announce_change, give_way};
use crate::Engine;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, Result};
use crate::jobs::Job;

const MOST_DAYS: u32 = 36_500;
const FIRST_AFTER: Duration = Duration::from_secs(60);
const EVERY: Duration = Duration::from_secs(3_600);

pub(crate) async fn get(context: &Context, request: GetRetention) -> Result<RetentionView> {
    let key = context.target(&request.scope).await?.key;
    let retention = match request.retention {
        Some(retention) => checked(retention)?,
        None => context.store.retention(&key).await?,
    };
    let [resolved, discarded, unresolved] =
        context.store.expired(&key, retention).await?.map(|(_, ids)| ids.len() as u64);
    Ok(RetentionView { retention, due: Expired { resolved, discarded, unresolved } })
}

pub(crate) async fn set(context: &Context, request: SetRetention) -> Result<RetentionView> {
    let (target, retention) = (context.target(&request.scope).await?, checked(request.retention)?);
    target.require_confirmation(request.confirm.as_deref(), "change its retention")?;
    context.store.set_retention(&target.key, retention).await?;
    let [resolved, discarded, unresolved] =
        [retention.resolved_days, retention.discarded_days, retention.unresolved_days]
            .map(|days| days.map_or("for good".into(), |days| format!("{days} d")));
    let detail = format!("Keep resolved {resolved}, discarded {discarded}, unresolved {unresolved}");
    context.audit(&target.key, AuditAction::Retention.with(detail)).await?;
    get(context, GetRetention { scope: request.scope, retention: None }).await
}

fn checked(retention: Retention) -> Result<Retention> {
    let Retention { resolved_days, discarded_days, unresolved_days } = retention;
    if [resolved_days, discarded_days, unresolved_days].into_iter().flatten().any(|days| days > MOST_DAYS) {
        return Err(ApiError::invalid_request(format!("retention is at most {MOST_DAYS} days, or for good")));
    } else if unresolved_days == Some(0) {
        return Err(ApiError::invalid_request("unresolved messages are kept for at least a day".into()));
    }
    Ok(retention)
}

pub(crate) async fn tidy(context: &Context, request: Tidy) -> Result<Expired> {
    let key = context.target(&request.scope).await?.key;
    remove(context, &key, &context.caller.name, &Job::begin(context, request.job)?).await
}

pub(crate) async fn keep_tidy(engine: Engine) {
    let mut pause = FIRST_AFTER;
    while engine.stopping.run_until_cancelled(tokio::time::sleep(pause)).await.is_some() {
        let tidying = async {
            for key in engine.store.groups_with_failed().await? {
                remove(&engine, &key, "Harebell", &Job::unattended(&engine)).await?;
            }
            Ok::<(), ApiError>(())
        };
        if let Err(error) = tidying.await {
            tracing::warn!(%error, "cannot apply retention");
        }
        pause = EVERY;
    }
}

async fn remove(engine: &Shared, key: &GroupKey, author: &str, job: &Job<'_>) -> Result<Expired> {
    let retention = engine.store.retention(key).await?;
    let expired = engine.store.expired(key, retention).await?;
    let (total, mut removed) = (expired.iter().map(|(_, ids)| ids.len()).sum::<usize>(), [0; 3]);
    for (index, (status, ids)) in expired.iter().enumerate() {
        for chunk in ids.chunks(CHUNK) {
            if job.stop.is_cancelled() {
                break;
            }
            job.progress("Removing", removed.iter().sum(), Some(total as u64));
            removed[index] += engine.store.remove_failed(chunk, *status).await?;
            give_way(total).await;
        }
    }
    let [resolved, discarded, unresolved] = removed;
    if removed != [0; 3] {
        let detail =
            format!("Past their retention: {resolved} resolved, {discarded} discarded, {unresolved} unresolved");
        engine.store.audit(key, author, AuditAction::Remove.with(detail).counting(removed.iter().sum())).await?;
        announce_change(engine, key);
    }
    engine.store.remove_leftovers(key, retention.resolved_days).await?;
    Ok(Expired { resolved, discarded, unresolved })
}
