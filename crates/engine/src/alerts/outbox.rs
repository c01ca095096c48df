//! Sends the notifications that are due, and tries again those that fail.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use harebell_model::access::split_personal;
use harebell_model::alerts::DESKTOP;
use harebell_store::now;
use tokio::sync::Notify;

use super::api::*;
use super::{announce_change, personal, sending};
use crate::Engine;
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::page_size;

/// Milliseconds. After a failed attempt a notification waits for as long as it is old, within these bounds.
const PAUSE: std::ops::RangeInclusive<i64> = 5_000..=3_600_000;
const GIVEN_UP_AFTER: i64 = 12 * 3_600_000;
const AT_ONCE: usize = 16;
const RECHECK: Duration = Duration::from_secs(1);
/// Milliseconds for which a notification for the desktop waits for a window.
const DESKTOP_WAIT: i64 = 600_000;

/// Shows a title and a text, or says why it cannot. It may block.
pub(super) type Desktop = Arc<dyn Fn(&str, &str) -> std::result::Result<(), String> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Outbox {
    pub(super) desktop: OnceLock<Desktop>,
    filled: Notify,
}

impl Outbox {
    pub(super) fn wake(&self) {
        self.filled.notify_one();
    }
}

impl Engine {
    /// For the face that has a desktop.
    pub fn notify_desktop_with(
        &self,
        show: impl Fn(&str, &str) -> std::result::Result<(), String> + Send + Sync + 'static,
    ) {
        self.outbox.desktop.get_or_init(|| Arc::new(show));
    }
}

pub(crate) async fn keep_sending(engine: Engine) {
    let mut sending = FuturesUnordered::new();
    while !engine.stopping.is_cancelled() {
        let desktop_before = if engine.outbox.desktop.get().is_some() { i64::MAX } else { now() - DESKTOP_WAIT };
        match engine.store.claim_deliveries(desktop_before, AT_ONCE - sending.len()).await {
            // Each is a task that a stop waits for: cut off, it would be sent again after the next start.
            Ok(due) => sending.extend(due.into_iter().map(|delivery| {
                let owner = engine.clone();
                engine.tasks.spawn(async move { drop(attempt(&owner, delivery).await) })
            })),
            Err(error) => tracing::warn!(%error, "cannot read the notifications to send"),
        }
        tokio::select! {
            Some(_) = sending.next() => {}
            _ = engine.stopping.run_until_cancelled(tokio::time::timeout(RECHECK, engine.outbox.filled.notified())) => {}
        }
    }
}

async fn attempt(engine: &Shared, delivery: Delivery) -> Result<()> {
    let Delivery { id, key, channel: name, notice, created_at, .. } = delivery;
    let outcome = async {
        let solution = engine.newest(Some(&key.solution)).await?.solution;
        let removed = || ApiError::new(ErrorCode::NotFound, format!("The channel {name} has been removed"));
        let (shared, user) = split_personal(&name);
        let channel = (shared != DESKTOP).then(|| solution.channel(shared).ok_or_else(removed)).transpose()?;
        let notice = notice.0.as_ref().ok_or_else(|| ApiError::internal("a notification is empty"))?;
        match user {
            Some(user) => personal::send(engine, &key, channel, user, notice).await,
            None => sending::send(engine, &solution.id, channel, &Default::default(), notice).await,
        }
    };
    let outcome = outcome.await;
    let age = now() - created_at;
    let state = match outcome.as_ref().map_err(|error| error.code) {
        Ok(()) => DeliveryState::Sent,
        Err(ErrorCode::NotFound | ErrorCode::Unsupported) => DeliveryState::Dismissed,
        Err(_) if age < GIVEN_UP_AFTER => DeliveryState::Pending,
        Err(_) => DeliveryState::Failed,
    };
    let error = outcome.as_ref().err().map(|error| &*error.message);
    error.inspect(|error| tracing::warn!(channel = name, ?error, ?state, "a notification was not delivered"));
    let recorded = engine.store.record_attempt(id, state, error, now() + age.clamp(*PAUSE.start(), *PAUSE.end())).await;
    recorded.inspect_err(|error| tracing::warn!(%error, "cannot record a notification, which may so be sent again"))?;
    announce_change(engine, &key);
    outcome
}

pub(crate) async fn list(context: &Context, request: ListDeliveries) -> Result<Deliveries> {
    let key = context.target(&request.scope).await?.key;
    Ok(Deliveries {
        deliveries: context.store.deliveries(&key, context.caller.user_name(), page_size(request.limit)).await?,
    })
}

pub(crate) async fn retry(context: &Context, request: RetryDelivery) -> Result<Done> {
    let (key, id) = (context.target(&request.scope).await?.key, request.id);
    let missing =
        || ApiError::new(ErrorCode::NotFound, format!("There is no notification {id} that has failed and waits"));
    if request.dismiss {
        context
            .store
            .dismiss_delivery(&key, context.caller.user_name(), id)
            .await?
            .then_some(())
            .ok_or_else(missing)?;
        announce_change(context, &key);
    } else {
        attempt(
            context,
            context.store.reclaim_delivery(&key, context.caller.user_name(), id).await?.ok_or_else(missing)?,
        )
        .await?;
    }
    Ok(Done {})
}
