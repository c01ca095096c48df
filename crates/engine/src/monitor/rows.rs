//! Turns listings into rows, and works out what each queue is for.

use std::collections::HashSet;

use harebell_broker::management::QueueMetrics;
use harebell_model::failure::Estate;
use harebell_model::monitor::{ExchangeRow, Purpose, QueueFacts, QueueRow};
use harebell_model::names::{Names, QueueOwner, QueueRole};
use harebell_model::topology::{Arguments, Binding, Exchange, Observed, Queue, argument};
use harebell_model::transport::Overflow;
use harebell_party::hosting::Depth;

use crate::scope::Target;

pub(super) type ListedExchange = (Exchange, ExchangeRow);

/// Whether only the bindings can say where some failed messages go.
pub(super) fn has_other_routes(queues: &[QueueMetrics], exchanges: &[ListedExchange], names: &Names) -> bool {
    queues.iter().any(|it| it.setting(argument::POLICY_DEAD_LETTER_EXCHANGE).is_some() && is_foreign(it, names))
        || exchanges
            .iter()
            .any(|(exchange, row)| exchange.alternate().is_some() && row.topic.is_none() && row.entrance_of.is_none())
}

fn is_foreign(metrics: &QueueMetrics, names: &Names) -> bool {
    names.owner_of(&metrics.queue).is_none() && names.place_of_lane(&metrics.queue.name).is_none()
}

pub(super) fn of_broker(
    mut queues: Vec<QueueMetrics>,
    exchanges: Vec<ListedExchange>,
    bindings: &[Binding],
    names: &Names,
    has_rates: bool,
) -> (Vec<QueueRow>, Vec<ExchangeRow>) {
    queues.retain(|it| !Names::is_collector_lock(&it.queue));
    let (exchanges, mut exchange_rows): (Vec<_>, Vec<_>) = exchanges.into_iter().unzip();
    let others = queues.iter().filter(|it| is_foreign(it, names)).map(with_route).collect();
    let estate =
        Estate::new(&Observed { exchanges, queues: others, bindings: bindings.to_vec(), ..Observed::default() });
    let mut routes = estate.dead_letter_queues();
    let suggested = estate.suggestions().into_iter().map(|it| it.queue);
    let of_failures: HashSet<_> = suggested.chain(routes.values().flatten().cloned()).collect();
    let rows = queues.into_iter().map(|metrics| {
        let (name, mut row) = (&metrics.queue.name, row(&metrics, names, has_rates));
        let is_delay =
            metrics.limit("message-ttl").is_some() && metrics.setting(argument::POLICY_DEAD_LETTER_EXCHANGE).is_some();
        row.purpose = match () {
            () if row.owner.is_some() => return placed(row, names),
            () if metrics.kind() == "stream" || Names::is_plumbing(name) => Purpose::Other,
            () if of_failures.contains(name) => Purpose::Failures,
            // What expires in it goes back to work, and not to a queue of failures.
            () if is_delay && !routes.contains_key(name) && metrics.consumers.is_none_or(|count| count == 0) => {
                Purpose::Waiting
            }
            () => Purpose::Work,
        };
        row.inner.dead_letter_queues = routes.remove(name).unwrap_or_default();
        row
    });
    exchange_rows.sort_by(|a, b| a.name.cmp(&b.name));
    for row in exchange_rows.iter_mut().filter(|_| !has_rates) {
        (row.messages_in, row.messages_out, row.rate_in, row.rate_out) = Default::default();
    }
    (rows.collect(), exchange_rows)
}

/// With only its dead-letter route as arguments, whether that comes from them or from a policy.
fn with_route(metrics: &QueueMetrics) -> Queue {
    let keys = [argument::DEAD_LETTER_EXCHANGE, argument::DEAD_LETTER_KEY];
    let arguments =
        keys.into_iter().fold(Arguments::default(), |all, key| all.with_some(key, metrics.setting(&key[2..])));
    Queue { name: metrics.queue.name.clone(), durable: true, auto_delete: false, arguments }
}

fn row(metrics: &QueueMetrics, names: &Names, has_rates: bool) -> QueueRow {
    let [incoming_rate, delivery_rate, ack_rate] = metrics.rates().map(|rate| rate.filter(|_| has_rates));
    let is_bounded = metrics.kind() != "stream";
    let mut row = QueueRow {
        name: metrics.queue.name.clone(),
        owner: names.owner_of(&metrics.queue),
        link: names.place_of_lane(&metrics.queue.name).map(|place| place.link.into()),
        queue_type: metrics.queue_type.clone(),
        durable: metrics.queue.durable,
        state: metrics.state.clone(),
        ..QueueRow::default()
    };
    // A queue that is down may still show the figures that it had.
    if row.is_down() {
        return row;
    }
    row.inner = QueueFacts {
        node: metrics.node.clone(),
        policy: metrics.policy.clone(),
        ready_bytes: metrics.message_bytes_ready,
        max_length: metrics.limit(argument::POLICY_MAX_LENGTH).filter(|_| is_bounded),
        max_bytes: metrics.limit(argument::POLICY_MAX_BYTES).filter(|_| is_bounded),
        rejects: metrics.setting(argument::POLICY_OVERFLOW).is_some_and(|it| it.starts_with("reject-publish")),
        ..QueueFacts::default()
    };
    let row = QueueRow {
        memory: metrics.memory,
        bytes: metrics.message_bytes,
        ready: metrics.messages_ready,
        unacked: metrics.messages_unacknowledged,
        total: metrics.messages,
        consumers: metrics.consumers,
        utilisation: metrics.utilisation(),
        growth: metrics.growth(),
        incoming_rate,
        delivery_rate,
        ack_rate,
        ..row
    };
    QueueRow { fill: row.fill(), ..row }
}

/// For a queue of the solution, whose name says it all.
fn placed(mut row: QueueRow, names: &Names) -> QueueRow {
    let Some(owner) = &row.owner else { return row };
    row.purpose = match owner.role {
        QueueRole::Party => Purpose::Work,
        QueueRole::Retry | QueueRole::Holding => Purpose::Waiting,
        QueueRole::DeadLetters | QueueRole::Undelivered => Purpose::Failures,
    };
    if owner.role == QueueRole::Party {
        let beside = |role| names.of(&QueueOwner { role, ..owner.clone() });
        (row.inner.dead_letter_queues, row.inner.retry_queue) =
            (vec![beside(QueueRole::DeadLetters)], Some(beside(QueueRole::Retry)));
    }
    row
}

pub(super) fn in_memory(depth: Depth, target: &Target) -> QueueRow {
    let [memory, ready, unacked, total, consumers] =
        [depth.bytes, depth.ready, depth.in_hand, depth.ready + depth.in_hand, depth.consumers]
            .map(|it| Some(it as u64));
    let [incoming_rate, delivery_rate, ack_rate] = depth.rates;
    let topic = target.revision.solution.topic(&depth.owner.topic).filter(|_| depth.owner.role == QueueRole::Party);
    let inner = topic.map(|topic| topic.transport_in(Some(&target.group))).map(|transport| QueueFacts {
        ready_bytes: memory,
        max_length: transport.max_length.0.map(i64::unsigned_abs),
        max_bytes: transport.max_bytes.0.map(i64::unsigned_abs),
        rejects: transport.overflow == Overflow::RejectPublish,
        ..QueueFacts::default()
    });
    let row = QueueRow {
        name: target.names.of(&depth.owner),
        queue_type: Some("memory".into()),
        state: Some("running".into()),
        owner: Some(depth.owner),
        bytes: memory,
        memory,
        ready,
        unacked,
        total,
        consumers,
        incoming_rate,
        delivery_rate,
        ack_rate,
        inner: inner.unwrap_or_default(),
        ..QueueRow::default()
    };
    placed(QueueRow { fill: row.fill(), ..row }, &target.names)
}
