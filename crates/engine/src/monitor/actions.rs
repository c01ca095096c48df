//! What an operator does to a queue or a party.

use futures::StreamExt;
use harebell_broker::BrokerError;
use harebell_model::monitor::EndpointKind;
use harebell_store::audit::AuditAction;

use super::api::*;
use super::health::Survey;
use crate::Role;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::parties::memory;

pub(crate) async fn purge(context: &Context, request: Purge) -> Result<Purged> {
    let target = context.target(&request.scope).await?;
    target.require_confirmation(request.confirm.as_deref(), "purge a queue")?;
    if request.queue.is_empty() {
        return Err(ApiError::new(ErrorCode::InvalidRequest, "Name the queue to purge"));
    }
    context.require_queue(&[Role::Operator], &target, &request.queue).await?;
    let purged =
        match memory::host_if_any(&context.engine, &target).await?.and_then(|host| host.hub().purge(&request.queue)) {
            Some(purged) => purged as u32,
            None => context.session(&target.group).await?.amqp.purge(&request.queue).await?,
        };
    context.monitors.outdate(&target.key);
    tracing::info!(group = target.group.name, queue = ?request.queue, purged, "purged");
    context.audit(&target.key, AuditAction::Purge.with(request.queue).counting(purged.into())).await?;
    Ok(Purged { purged })
}

pub(crate) async fn restart(context: &Context, request: Restart) -> Result<Restarted> {
    let (target, endpoint) = (context.target(&request.scope).await?, &request.endpoint);
    target.require_confirmation(request.confirm.as_deref(), "restart connections")?;
    if !matches!(endpoint.kind, EndpointKind::Party | EndpointKind::Queue) {
        return Err(ApiError::invalid_request("restart the connections of one party or of one queue".into()));
    }
    context.monitors.outdate(&target.key);
    let (_, reading) = context.engine.view(&request.scope).await?;
    reading.snapshot()?;
    let survey = Survey::new(&target, &reading);
    survey.require(&target, endpoint)?;
    let open: Vec<_> = survey.connections(endpoint).into_iter().cloned().collect();
    if open.is_empty() {
        return Ok(Restarted { connections: Vec::new() });
    }
    let session = &context.session(&target.group).await?;
    let closing = futures::stream::iter(open).map(|connection| async move {
        let error = match session.management.close_connection(&connection.name).await {
            Ok(()) | Err(BrokerError::NotFound { .. }) => None,
            Err(error @ BrokerError::AccessRefused { .. }) => Some(
                ApiError::from(error)
                    .hint("Only a user with the tag administrator may close another user's connection."),
            ),
            Err(error) => Some(error.into()),
        };
        ClosedConnection { connection, error }
    });
    let connections: Vec<_> = closing.buffered(8).collect().await;
    context.monitors.outdate(&target.key);
    let closed = connections.iter().filter(|it| it.error.is_none()).count();
    let detail =
        format!("Closed {closed} of {} connections of the {} {}", connections.len(), endpoint.kind, endpoint.name);
    tracing::info!(group = target.group.name, ?detail, "restarted");
    context.audit(&target.key, AuditAction::Restart.with(detail)).await?;
    Ok(Restarted { connections })
}
