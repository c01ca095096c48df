//! The broker in a line, and its queues.

use clap::Args;
use harebell_engine::api::{self, ApiError, GetStatus, ListQueues, QueueRow};
use indicatif::BinaryBytes;

use crate::output::{count, or_dash, table};
use crate::session::Session;

#[derive(Args)]
pub struct Purge {
    queue: String,
}

pub async fn status(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run_on_broker(|| GetStatus { scope: session.scope() }).await?, |status| {
        if status.in_memory {
            return vec!["Every topic is in memory, so the group has no broker.".into()];
        }
        let mut line = format!("RabbitMQ {} at {}, vhost {}", status.version, status.server, status.vhost);
        if let (Some(running), Some(total)) = (status.nodes_running, status.nodes_total) {
            line += &format!(", {running} of {} running", count(total, "node"));
        }
        vec![line]
    })
}

pub async fn list(session: &Session) -> Result<(), ApiError> {
    session.output.result(
        &session.run_on_broker(|| ListQueues { scope: session.scope(), known: None }).await?,
        |list| {
            if list.queues.is_empty() {
                return vec!["The vhost has no queues.".into()];
            }
            let header = [
                "QUEUE",
                "TYPE",
                "DURABLE",
                "MEMORY",
                "READY",
                "UNACKED",
                "TOTAL",
                "CONSUMERS",
                "IN/S",
                "OUT/S",
                "ACK/S",
                "RETRYING",
                "FAILED",
                "HEALTH",
            ];
            table(header, &[3, 4, 5, 6, 7, 8, 9, 10, 11, 12], list.queues.iter().map(cells))
        },
    )
}

pub async fn purge(session: &Session, Purge { queue }: Purge) -> Result<(), ApiError> {
    let mut ready = String::new();
    if !session.options.yes {
        let list = session.run_on_broker(|| ListQueues { scope: session.scope(), known: None }).await?;
        let known = list.queues.iter().find(|row| row.name == queue).and_then(|row| row.ready);
        ready.extend(known.map(|known| format!(" (about {known})")));
    }
    session.approve(&format!("Delete the ready messages of {queue}{ready} for good?")).await?;
    let purge = |confirm| api::Purge { scope: session.scope(), confirm, queue: queue.clone() };
    let purged =
        session.with_group_name(async |confirm| session.run_on_broker(|| purge(confirm.clone())).await).await?;
    session.output.result(&purged, |purged| vec![format!("Purged {} from {queue}.", count(purged.purged, "message"))])
}

fn cells(queue: &QueueRow) -> [String; 14] {
    let rate = |rate: Option<f64>| or_dash(rate.map(|rate| format!("{rate:.1}")));
    [
        queue.name.clone(),
        or_dash(queue.queue_type.as_ref()),
        if queue.durable { "yes" } else { "no" }.into(),
        or_dash(queue.memory.map(BinaryBytes)),
        or_dash(queue.ready),
        or_dash(queue.unacked),
        or_dash(queue.total),
        or_dash(queue.consumers),
        rate(queue.incoming_rate),
        rate(queue.delivery_rate),
        rate(queue.ack_rate),
        or_dash(queue.retrying),
        or_dash(queue.dead_lettered),
        queue.health.to_string(),
    ]
}
