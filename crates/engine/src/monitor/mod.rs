//! Watching: a broker's state and its queues.

pub mod api;

use harebell_broker::management::QueueMetrics;
use harebell_model::names::Names;

use self::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn status(context: &Context, request: GetStatus) -> Result<BrokerStatus> {
    let group = context.target(&request.scope).await?.group;
    let status = context.inspect(&group, async |session| {
        let nodes = session.nodes().await?;
        let server = session.amqp.server();
        Ok(BrokerStatus {
            server: server.address(server.port),
            vhost: session.login.vhost.clone(),
            version: session.version().await?.into(),
            nodes_running: nodes.as_ref().map(|nodes| nodes.iter().filter(|node| node.running).count()),
            nodes_total: nodes.map(|nodes| nodes.len()),
        })
    });
    status.await
}

pub(crate) async fn queues(context: &Context, request: ListQueues) -> Result<Queues> {
    let target = context.target(&request.scope).await?;
    let metrics = context.inspect(&target.group, async |session| Ok(session.management.queue_metrics().await?)).await?;
    let mut queues: Vec<_> = metrics.into_iter().map(|metrics| row(metrics, &target.names)).collect();
    queues.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Queues { queues, observed_at: harebell_store::now() })
}

pub(crate) async fn purge(context: &Context, request: Purge) -> Result<Purged> {
    let target = context.target(&request.scope).await?;
    target.require_confirmation(request.confirm.as_deref(), "purge a queue")?;
    if request.queue.is_empty() {
        return Err(ApiError::new(ErrorCode::InvalidRequest, "Name the queue to purge"));
    }
    let purged = context.session(&target.group).await?.amqp.purge(&request.queue).await?;
    tracing::info!(group = target.group.name, queue = ?request.queue, purged, "purged");
    Ok(Purged { purged })
}

fn row(metrics: QueueMetrics, names: &Names) -> QueueRow {
    QueueRow {
        owner: names.owner_of(&metrics.queue),
        incoming_rate: metrics.rate("publish"),
        delivery_rate: metrics.rate("deliver_get"),
        ack_rate: metrics.rate("ack"),
        name: metrics.queue.name,
        queue_type: metrics.queue_type,
        durable: metrics.queue.durable,
        state: metrics.state,
        memory: metrics.memory,
        ready: metrics.messages_ready,
        unacked: metrics.messages_unacknowledged,
        total: metrics.messages,
        consumers: metrics.consumers,
    }
}
