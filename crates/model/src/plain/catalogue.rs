//! What RabbitMQ's arguments and policy keys mean, which queue types have them, and which releases remove them.

use serde::Serialize;
use ts_rs::TS;

use super::ArgumentType::{self, Boolean, Integer, Text};
use super::QueueKind::{self, Classic, Quorum, Stream};
use crate::Keyword;
use crate::topology::{Arguments, Exchange, Queue};
use crate::version::BrokerVersion;

#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct KnownKey {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    #[serde(rename = "type")]
    pub kind: ArgumentType,
    /// The usual values, if there are only a few.
    pub choices: &'static [&'static str],
    /// The types of queue that have it.
    pub queues: &'static [QueueKind],
}

const ALL: &[QueueKind] = &[Classic, Quorum, Stream];
const CONSUMED: &[QueueKind] = &[Classic, Quorum];

macro_rules! keys {
    ($($key:literal, $kind:ident, $queues:expr, $label:literal, $help:literal $(, $choices:expr)?;)+) => {
        &[$(KnownKey { key: $key, label: $label, help: $help, kind: $kind, queues: $queues, choices: keys!(@ $($choices)?) }),+]
    };
    (@) => { &[] };
    (@ $choices:expr) => { &$choices };
}

pub const EXCHANGE_TYPES: [&str; 4] = ["direct", "topic", "fanout", "headers"];
/// Of the plugins that come with RabbitMQ.
pub const PLUGIN_TYPES: [&str; 4] = ["x-consistent-hash", "x-modulus-hash", "x-random", "x-recent-history"];
pub const APPLY_TO: [&str; 6] = ["all", "exchanges", "queues", "classic_queues", "quorum_queues", "streams"];

pub const EXCHANGE_KEYS: &[KnownKey] = keys! {
    "alternate-exchange", Text, &[], "Alternate exchange", "Takes what no binding of this exchange matches";
};

pub const BINDING_KEYS: &[KnownKey] = keys! {
    "x-match", Text, &[], "Match", "On a headers exchange: whether all of the other rows must match, or any", ["all", "any", "all-with-x", "any-with-x"];
};

/// Each is also a policy key, without its `x-`.
pub const SHARED_KEYS: &[KnownKey] = keys! {
    "x-dead-letter-exchange", Text, CONSUMED, "Dead-letter exchange", "Takes what is rejected, expires or is pushed out. Empty is the default exchange";
    "x-dead-letter-routing-key", Text, CONSUMED, "Dead-letter key", "Replaces a dead letter's own routing key";
    "x-dead-letter-strategy", Text, &[Quorum], "Dead-letter strategy", "at-least-once keeps a dead letter until it is confirmed, and needs the overflow reject-publish", ["at-most-once", "at-least-once"];
    "x-message-ttl", Integer, CONSUMED, "Time to live", "Milliseconds that a message may wait";
    "x-max-length", Integer, CONSUMED, "Maximum length", "The most messages that may wait";
    "x-max-length-bytes", Integer, ALL, "Maximum size", "The most bytes of bodies that it may hold";
    "x-overflow", Text, CONSUMED, "Overflow", "Whether a full queue pushes out its oldest message or refuses the new one", ["drop-head", "reject-publish", "reject-publish-dlx"];
    "x-delivery-limit", Integer, &[Quorum], "Delivery limit", "Redeliveries before a message is dead-lettered or dropped. RabbitMQ 4 assumes 20";
    "x-expires", Integer, CONSUMED, "Expires", "Milliseconds without use after which the queue is deleted, with its messages";
    "x-max-age", Text, &[Stream], "Maximum age", "How long messages are kept, such as 7D or 12h";
    "x-stream-max-segment-size-bytes", Integer, &[Stream], "Segment size", "Bytes in each of the stream's files";
    "x-initial-cluster-size", Integer, &[Stream], "Replicas", "How many replicas the stream starts with";
    "x-max-in-memory-length", Integer, &[Quorum], "Messages in memory", "Has had no effect since RabbitMQ 3.10";
    "x-max-in-memory-bytes", Integer, &[Quorum], "Bytes in memory", "Has had no effect since RabbitMQ 3.10";
    "x-queue-mode", Text, &[Classic], "Queue mode", "Has had no effect since RabbitMQ 3.12", ["default", "lazy"];
    "x-queue-master-locator", Text, &[Classic], "Master locator", "Which node gets the queue. Use the leader locator instead", ["client-local", "min-masters", "random"];
    "x-queue-leader-locator", Text, ALL, "Leader locator", "Which node leads the queue", ["client-local", "balanced"];
    "x-consumer-timeout", Integer, ALL, "Consumer timeout", "Milliseconds for which a consumer may hold a message";
};

pub const QUEUE_KEYS: &[KnownKey] = keys! {
    "x-single-active-consumer", Boolean, CONSUMED, "Single active consumer", "Only one consumer at a time gets messages";
    "x-max-priority", Integer, &[Classic], "Maximum priority", "Makes it a priority queue, with levels up to this";
    "x-queue-version", Integer, &[Classic], "Storage version", "How a classic queue is kept on disk", ["1", "2"];
    "x-quorum-initial-group-size", Integer, &[Quorum], "Replicas", "How many replicas the queue starts with";
};

pub const POLICY_KEYS: &[KnownKey] = keys! {
    "alternate-exchange", Text, ALL, "Alternate exchange", "Takes what no binding of a matching exchange matches";
    "target-group-size", Integer, &[Quorum], "Target replicas", "How many replicas a quorum queue should have";
    "federation-upstream", Text, ALL, "Federation upstream", "The upstream to federate from";
    "federation-upstream-set", Text, ALL, "Federation upstream set", "The upstreams to federate from, or all";
};

pub fn queue_keys() -> impl Iterator<Item = KnownKey> {
    SHARED_KEYS.iter().chain(QUEUE_KEYS).copied()
}

pub fn policy_keys() -> impl Iterator<Item = KnownKey> {
    SHARED_KEYS.iter().map(|it| KnownKey { key: &it.key[2..], ..*it }).chain(POLICY_KEYS.iter().copied())
}

/// The arguments that this type of queue does not have.
pub fn foreign_arguments(kind: QueueKind, arguments: &Arguments) -> impl Iterator<Item = &'static str> {
    queue_keys().filter(move |it| !it.queues.contains(&kind) && arguments.0.contains_key(it.key)).map(|it| it.key)
}

/// A key for which the broker passes over a whole policy, on a queue of this type.
pub fn unsupported_key(queue_type: &str, definition: &Arguments, version: BrokerVersion) -> Option<&'static str> {
    let kind = QueueKind::from_word(queue_type).ok()?;
    let mirroring = MIRRORING.into_iter().filter(|_| kind != Classic);
    let locator = (kind == Classic && version.major < 4).then_some("queue-leader-locator");
    let is_ignored = |key: &str| kind == Classic && version < BrokerVersion::new(3, 11) && key.contains("-in-memory-");
    let others = policy_keys().filter(|it| !it.queues.contains(&kind) && !is_ignored(it.key)).map(|it| it.key);
    mirroring.chain(locator).chain(others).find(|key| definition.0.contains_key(*key))
}

const MIRRORING: [&str; 5] =
    ["ha-mode", "ha-params", "ha-sync-mode", "ha-promote-on-shutdown", "ha-promote-on-failure"];

/// Something that a release of RabbitMQ refuses.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Removed {
    pub feature: &'static str,
    pub since: BrokerVersion,
    pub advice: &'static str,
}

const V4_3: BrokerVersion = BrokerVersion::new(4, 3);

pub fn removed_from_policy(definition: &Arguments) -> impl Iterator<Item = Removed> {
    let advice = "Take the ha- keys out of it, and make its queues quorum queues.";
    let mirroring = Removed { feature: "classic queue mirroring", since: BrokerVersion::new(4, 0), advice };
    definition
        .0
        .keys()
        .any(|key| key.starts_with("ha-"))
        .then_some(mirroring)
        .into_iter()
        .chain(removed_keys(definition, ""))
}

pub fn removed_from_queue(queue: &Queue, is_exclusive: bool) -> impl Iterator<Item = Removed> {
    let advice = "Make it durable. To have it go when unused, give it x-expires.";
    let transient = Removed { feature: "queues that are neither durable nor exclusive", since: V4_3, advice };
    (!queue.durable && !is_exclusive).then_some(transient).into_iter().chain(removed_keys(&queue.arguments, "x-"))
}

pub fn removed_from_exchange(exchange: &Exchange) -> Option<Removed> {
    let advice = "Its plugin is no longer maintained. Delay messages in a queue with a time to live instead.";
    (exchange.kind == "x-delayed-message").then_some(Removed {
        feature: "the delayed-message exchange",
        since: V4_3,
        advice,
    })
}

fn removed_keys(settings: &Arguments, prefix: &'static str) -> impl Iterator<Item = Removed> {
    let known = [
        ("queue-mode", "the queue mode", "Take it out. Every classic queue has been lazy since 3.12."),
        ("queue-master-locator", "the master locator", "Use the leader locator instead."),
    ];
    let used =
        known.into_iter().filter(move |(key, ..)| settings.0.keys().any(|it| it.strip_prefix(prefix) == Some(key)));
    used.map(|(_, feature, advice)| Removed { feature, since: V4_3, advice })
}
