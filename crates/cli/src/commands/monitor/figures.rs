//! The figures of the vhost, its nodes, its exchanges and one queue.

use harebell_engine::api::{ApiError, GetOverview, ListExchanges, NodeRow, ShowQueue, Unit, lasting};

use super::figure;
use crate::output::{or_dash, pairs, table};
use crate::session::Session;

fn bytes(value: Option<u64>) -> String {
    figure(Unit::Bytes, value.map(|value| value as f64))
}

fn rate(value: Option<f64>) -> String {
    figure(Unit::Rate, value)
}

pub async fn overview(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run_on_broker(|| GetOverview { scope: session.scope() }).await?, |overview| {
        let totals = &overview.totals;
        let mut lines = pairs([
            ("Ready", or_dash(totals.ready)),
            ("Unacknowledged", or_dash(totals.unacked)),
            ("Published", rate(totals.publish_rate)),
            ("Incoming", rate(totals.incoming_rate)),
            ("Outgoing", rate(totals.delivery_rate)),
            ("Queues", totals.queues.to_string()),
            ("Consumers", or_dash(totals.consumers)),
            ("Connections", or_dash(totals.connections)),
            ("Blocked", or_dash(totals.blocked)),
            ("Channels", or_dash(totals.channels)),
        ]);
        lines.extend(overview.nodes.iter().flat_map(node));
        lines.extend(overview.nodes_note.iter().flat_map(|note| [String::new(), note.clone()]));
        lines
    })
}

fn node(node: &NodeRow) -> Vec<String> {
    let known = |text: Option<String>| text.unwrap_or_else(|| "unavailable".into());
    let against = |used: Option<u64>, word: &str, limit: Option<u64>, show: fn(Option<u64>) -> String| {
        known(used.map(|_| format!("{} {word} {}", show(used), show(limit))))
    };
    let alarms = [("memory", node.memory_alarm), ("disk", node.disk_alarm)];
    let raised: Vec<_> = alarms.iter().filter(|(_, alarm)| *alarm == Some(true)).map(|(name, _)| *name).collect();
    let facts = pairs([
        ("Running", known(node.running.map(|running| if running { "yes" } else { "no" }.into()))),
        ("Alarms", known(node.memory_alarm.map(|_| if raised.is_empty() { "none".into() } else { raised.join(", ") }))),
        ("Memory", against(node.memory_used, "with a watermark of", node.memory_limit, bytes)),
        ("Free disk", against(node.disk_free, "with a limit of", node.disk_limit, bytes)),
        ("File descriptors", against(node.descriptors_used, "of", node.descriptors_limit, or_dash)),
        ("Sockets", against(node.sockets_used, "of", node.sockets_limit, or_dash)),
        ("Connections", known(node.connections.map(|count| count.to_string()))),
        ("Run queue", known(node.run_queue.map(|count| count.to_string()))),
        ("Uptime", known(node.uptime.map(|millis| lasting(millis as f64 / 1e3)))),
        ("Address", known(node.address.clone())),
        ("RabbitMQ", known(node.rabbitmq_version.clone())),
        ("Erlang", known(node.erlang_version.clone())),
    ]);
    [String::new(), format!("Node {}", node.name)]
        .into_iter()
        .chain(facts.iter().map(|line| format!("  {line}")))
        .collect()
}

pub async fn exchanges(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run_on_broker(|| ListExchanges { scope: session.scope() }).await?, |list| {
        let rows = list.exchanges.iter().map(|it| {
            [
                if it.row.name.is_empty() { "(default)".into() } else { it.row.name.clone() },
                it.row.kind.clone(),
                or_dash(it.row.topic.as_ref()),
                or_dash(it.row.messages_in),
                or_dash(it.row.messages_out),
                rate(it.row.rate_in),
                rate(it.row.rate_out),
                it.errors.to_string(),
                it.warnings.to_string(),
                it.health.to_string(),
            ]
        });
        let header = ["EXCHANGE", "TYPE", "TOPIC", "IN", "OUT", "RATE IN", "RATE OUT", "ERRORS", "WARNINGS", "HEALTH"];
        table(header, &[3, 4, 5, 6, 7, 8], rows)
    })
}

pub async fn queue(session: &Session, name: String) -> Result<(), ApiError> {
    let detail = session.run_on_broker(|| ShowQueue { scope: session.scope(), queue: name.clone() }).await?;
    session.output.result(&detail, |detail| {
        let (queue, facts) = (&detail.queue, &detail.facts);
        pairs([
            ("Health", queue.health.to_string()),
            ("State", or_dash(queue.state.as_ref())),
            ("Type", or_dash(queue.queue_type.as_ref())),
            ("Node", or_dash(facts.node.as_ref())),
            ("Ready", or_dash(queue.ready)),
            ("Unacknowledged", or_dash(queue.unacked)),
            ("Total", or_dash(queue.total)),
            ("Message bytes", bytes(queue.bytes)),
            ("Memory", bytes(queue.memory)),
            ("Consumers", or_dash(queue.consumers)),
            ("Utilisation", figure(Unit::Percent, queue.utilisation)),
            ("Incoming", rate(queue.incoming_rate)),
            ("Delivered", rate(queue.delivery_rate)),
            ("Acknowledged", rate(queue.ack_rate)),
            ("Depth change", rate(queue.growth)),
            ("Most messages", or_dash(facts.max_length)),
            ("Most bytes", bytes(facts.max_bytes)),
            ("Fill", figure(Unit::Percent, queue.fill)),
            ("Empty in", or_dash(detail.drains_in.map(lasting))),
            ("Full in", or_dash(detail.fills_in.map(lasting))),
            ("Retrying", or_dash(queue.retrying)),
            ("Failed", or_dash(queue.dead_lettered)),
        ])
    })
}
