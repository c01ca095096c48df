//! Saved redirects, for queues that have moved since their messages failed.

use std::collections::HashMap;

use harebell_store::audit::AuditAction;
use harebell_store::groups::{GroupKey, Redirect};

use super::routing::check_queue;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::announce_change;
use crate::failed::api::{ListRedirects, Redirects, SetRedirect};

pub(super) struct Moves(HashMap<String, String>);

impl Moves {
    pub async fn of(engine: &Shared, key: &GroupKey) -> Result<Self> {
        let redirects = engine.store.redirects(key).await?;
        Ok(Self(redirects.into_iter().map(|Redirect { from_queue, to_queue }| (from_queue, to_queue)).collect()))
    }

    /// The queue itself, and then each that it has moved to. Two saved at the same moment could form a loop.
    pub fn trail<'a>(&'a self, queue: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(queue), |queue| self.0.get(*queue).map(String::as_str)).take(self.0.len() + 1)
    }
}

pub(crate) async fn list(context: &Context, request: ListRedirects) -> Result<Redirects> {
    Ok(Redirects { redirects: context.store.redirects(&context.target(&request.scope).await?.key).await? })
}

pub(crate) async fn set(context: &Context, request: SetRedirect) -> Result<Redirects> {
    let (key, from, to) = (context.target(&request.scope).await?.key, &request.from_queue, request.to_queue.as_deref());
    to.into_iter().chain([from.as_str()]).try_for_each(check_queue)?;
    let moves = Moves::of(context, &key).await?;
    if to.is_some_and(|to| moves.trail(to).any(|queue| queue == from)) {
        return Err(ApiError::invalid_request(format!("that would redirect {from} back to itself")));
    }
    if !context.store.set_redirect(&key, from, to).await? {
        return Err(ApiError::new(ErrorCode::NotFound, format!("There is no redirect from {from:?}")));
    }
    let detail = to.map_or_else(|| format!("Removed the one from {from}"), |to| format!("{from} to {to}"));
    context.audit(&key, AuditAction::Redirect.with(detail)).await?;
    announce_change(context, &key);
    Ok(Redirects { redirects: context.store.redirects(&key).await? })
}
