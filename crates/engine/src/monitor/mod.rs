//! Watching: a broker's state and its queues.

pub mod api;

use harebell_broker::management::QueueMetrics;
use harebell_model::names::Names;
use harebell_party::hosting::Depth;
use harebell_store::audit::AuditAction;

use self::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::parties::memory;

pub(crate) async fn status(context: &Context, request: GetStatus) -> Result<BrokerStatus> {
    let target = context.target(&request.scope).await?;
    if target.is_serverless() {
        return Ok(BrokerStatus { in_memory: true, ..BrokerStatus::default() });
    }
    let status = context.inspect(&target.group, async |session| {
        let nodes = session.nodes().await?;
        let server = session.amqp.server();
        Ok(BrokerStatus {
            in_memory: false,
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
    let mut queues = Vec::new();
    if !target.is_serverless() {
        let metrics = context.inspect(&target.group, async |session| Ok(session.management.queue_metrics().await?));
        let metrics = metrics.await?.into_iter().filter(|it| !Names::is_collector_lock(&it.queue));
        queues.extend(metrics.map(|metrics| row(metrics, &target.names)));
    }
    if let Some(host) = memory::host_if_any(&context.engine, &target).await? {
        // A queue on the broker may still have the name of one that has just moved into memory.
        let rows = host.hub().depths().into_iter().map(|depth| memory_row(depth, &target.names));
        queues.extend(rows.filter(|row| queues.iter().all(|other| other.name != row.name)).collect::<Vec<_>>());
    }
    queues.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Queues { queues, observed_at: harebell_store::now() })
}

pub(crate) async fn purge(context: &Context, request: Purge) -> Result<Purged> {
    let target = context.target(&request.scope).await?;
    target.require_confirmation(request.confirm.as_deref(), "purge a queue")?;
    if request.queue.is_empty() {
        return Err(ApiError::new(ErrorCode::InvalidRequest, "Name the queue to purge"));
    }
    let purged =
        match memory::host_if_any(&context.engine, &target).await?.and_then(|host| host.hub().purge(&request.queue)) {
            Some(purged) => purged as u32,
            None => context.session(&target.group).await?.amqp.purge(&request.queue).await?,
        };
    tracing::info!(group = target.group.name, queue = ?request.queue, purged, "purged");
    context.audit(&target.key, AuditAction::Purge.with(request.queue).counting(purged.into())).await?;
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

fn memory_row(depth: Depth, names: &Names) -> QueueRow {
    let [memory, ready, unacked, total, consumers] =
        [depth.bytes, depth.ready, depth.in_hand, depth.ready + depth.in_hand, depth.consumers]
            .map(|it| Some(it as u64));
    let [incoming_rate, delivery_rate, ack_rate] = depth.rates;
    let (name, queue_type, state) = (names.of(&depth.owner), Some("memory".into()), Some("running".into()));
    let owner = Some(depth.owner);
    QueueRow {
        name,
        queue_type,
        durable: false,
        state,
        memory,
        ready,
        unacked,
        total,
        consumers,
        incoming_rate,
        delivery_rate,
        ack_rate,
        owner,
    }
}
