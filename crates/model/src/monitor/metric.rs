//! The figures that can be charted and alerted on.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ExchangeRow, NodeRow, Picture, QueueRow};
use crate::Keyword;
use crate::keyword::keywords;
use crate::phrase::{self, Phrase};

keywords!(
    /// `broker` is the group's vhost as a whole.
    Source { Queue = "queue", Exchange = "exchange", Node = "node", Broker = "broker" }
);

keywords!(Metric {
    Ready = "ready",
    Unacked = "unacked",
    Total = "total",
    Consumers = "consumers",
    Utilisation = "utilisation",
    Memory = "memory",
    Bytes = "bytes",
    Growth = "growth",
    Fill = "fill",
    Unconsumed = "unconsumed",
    Retrying = "retrying",
    DeadLetters = "dead_letters",
    NewFailures = "new_failures",
    IncomingRate = "incoming_rate",
    DeliveryRate = "delivery_rate",
    AckRate = "ack_rate",
    MessagesIn = "messages_in",
    MessagesOut = "messages_out",
    RateIn = "rate_in",
    RateOut = "rate_out",
    Offline = "offline",
    Online = "online",
    MemoryUsed = "memory_used",
    Disk = "disk",
    FileDescriptors = "file_descriptors",
    Sockets = "sockets",
    Connections = "connections",
    RunQueue = "run_queue",
    MemoryAlarm = "memory_alarm",
    DiskAlarm = "disk_alarm",
    PublishRate = "publish_rate",
    Queues = "queues",
    Channels = "channels",
    Blocked = "blocked",
    Unreachable = "unreachable",
    Drift = "drift",
});

keywords!(
    /// A rate is messages a second. A flag is 1 while it holds and 0 otherwise, and takes no threshold.
    Unit { Count = "count", Rate = "rate", Bytes = "bytes", Percent = "percent", Flag = "flag" }
);

/// A metric of one source.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Measure {
    pub source: Source,
    pub metric: Metric,
    pub unit: Unit,
    #[serde(deserialize_with = "phrase::one")]
    pub label: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub help: Phrase,
}

macro_rules! measures {
    ($source:ident: $($metric:ident, $unit:ident, $label:literal, $help:literal;)+) => {
        &[$(Measure { source: Source::$source, metric: Metric::$metric, unit: Unit::$unit, label: $label, help: $help }),+]
    };
}

impl Source {
    /// The history keeps a source's figures in this order, so a new one goes at the end.
    pub fn measures(self) -> &'static [Measure] {
        match self {
            Self::Queue => measures! { Queue:
                Ready, Count, "Ready", "Messages that wait for a consumer";
                Unacked, Count, "Unacknowledged", "Messages that consumers hold";
                Total, Count, "Total", "All messages in the queue";
                Consumers, Count, "Consumers", "Consumers of the queue";
                Utilisation, Percent, "Consumer utilisation", "The share of time in which a consumer could take a message. Classic queues only";
                Memory, Bytes, "Memory", "What the queue uses of its node's memory";
                Bytes, Bytes, "Message bytes", "The size of the bodies in the queue";
                Growth, Rate, "Depth change", "Messages a second by which the queue grows, over the last half minute";
                Fill, Percent, "Fill", "The share of its bound that the queue has used";
                Unconsumed, Count, "Messages with no consumer", "Ready messages, while the queue has no consumer";
                Retrying, Count, "Retrying", "Messages in its retry queue";
                DeadLetters, Count, "Dead letters", "Its failed messages that are unresolved, collected or not";
                NewFailures, Count, "New failed messages", "Messages that have failed in the last minute";
                IncomingRate, Rate, "Incoming", "Messages a second that are routed to it, refused ones included";
                DeliveryRate, Rate, "Delivered", "Messages a second that it hands to consumers";
                AckRate, Rate, "Acknowledged", "Messages a second that consumers acknowledge";
            },
            Self::Exchange => measures! { Exchange:
                MessagesIn, Count, "Messages in", "Published to it since the broker started";
                MessagesOut, Count, "Messages out", "Routed to queues since the broker started";
                RateIn, Rate, "Rate in", "Messages a second that are published to it";
                RateOut, Rate, "Rate out", "Copies a second that it routes to queues";
            },
            Self::Node => measures! { Node:
                Offline, Flag, "Offline", "The node is not running, as the others of its cluster say. For a broker of one node, use Unreachable";
                Online, Flag, "Online", "The node is running";
                Memory, Percent, "Memory", "The share of its memory watermark that the node uses";
                MemoryUsed, Bytes, "Memory used", "What the node uses";
                Disk, Bytes, "Free disk", "What is free on the node's disk";
                FileDescriptors, Percent, "File descriptors", "The share of its file descriptors that are in use";
                Sockets, Percent, "Sockets", "The share of its sockets that are in use. RabbitMQ 4 does not report it";
                Connections, Count, "Connections", "Connections to the node, of every vhost";
                RunQueue, Count, "Run queue", "Erlang processes that wait for a processor";
                MemoryAlarm, Flag, "Memory alarm", "The node is past its memory watermark, which blocks all senders";
                DiskAlarm, Flag, "Disk alarm", "The node is below its limit of free disk, which blocks all senders";
            },
            Self::Broker => measures! { Broker:
                Ready, Count, "Ready", "Messages that wait, in all queues";
                Unacked, Count, "Unacknowledged", "Messages that consumers hold";
                IncomingRate, Rate, "Incoming", "Messages a second that are routed to queues";
                DeliveryRate, Rate, "Outgoing", "Messages a second that are handed to consumers";
                PublishRate, Rate, "Published", "Messages a second that are published";
                Queues, Count, "Queues", "Queues in the vhost";
                Connections, Count, "Connections", "Connections to the vhost";
                Channels, Count, "Channels", "Channels of those connections";
                Consumers, Count, "Consumers", "Consumers of all queues";
                Blocked, Count, "Blocked connections", "Connections that an alarm has stopped";
                Unreachable, Flag, "Unreachable", "Harebell cannot read the broker";
                Drift, Flag, "Drift", "What was deployed has been changed on the broker";
            },
        }
    }

    /// With its place in that order.
    pub fn measure(self, metric: Metric) -> Result<(usize, Measure), String> {
        self.measures().iter().copied().enumerate().find(|(_, it)| it.metric == metric).ok_or_else(|| {
            let known: Vec<_> = self.measures().iter().map(|it| it.metric.word()).collect();
            format!("the source {self} has no metric {metric}, but has: {}", known.join(", "))
        })
    }
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        let rounded = if value.abs() < 1.0 { (value * 1e3).round() / 1e3 } else { (value * 10.0).round() / 10.0 } + 0.0;
        match self {
            Self::Count => rounded.to_string(),
            Self::Rate => format!("{rounded}/s"),
            Self::Bytes => bytesize::ByteSize(value as u64).to_string(),
            Self::Percent => format!("{rounded}%"),
            Self::Flag => if value > 0.0 { "yes" } else { "no" }.into(),
        }
    }

    /// A number, with or without this unit: `80%`, `2 GiB`, `50/s`.
    pub fn parse(self, text: &str) -> Result<f64, String> {
        let (suffix, example) = match self {
            Self::Rate => ("/s", "50 or 0.5"),
            Self::Percent => ("%", "80"),
            Self::Bytes => ("", "500MB or 2GiB"),
            Self::Count | Self::Flag => ("", "1000"),
        };
        let text = text.trim();
        let size = || text.parse::<bytesize::ByteSize>().ok().filter(|_| self == Self::Bytes).map(|it| it.0 as f64);
        let number = text.strip_suffix(suffix).unwrap_or(text).trim_end().parse::<f64>().ok().or_else(size);
        number.filter(|it| it.is_finite()).ok_or_else(|| format!("\"{text}\" is not a number such as {example}"))
    }
}

/// Something that has figures.
#[derive(Debug, Clone, Copy)]
pub enum Subject<'a> {
    Queue(&'a QueueRow),
    Exchange(&'a ExchangeRow),
    Node(&'a NodeRow),
    Broker(&'a Picture),
}

impl Picture {
    pub fn subjects(&self, source: Source) -> Vec<Subject<'_>> {
        match source {
            Source::Queue => self.queues.iter().map(Subject::Queue).collect(),
            Source::Exchange => self.exchanges.iter().map(Subject::Exchange).collect(),
            Source::Node => self.nodes.iter().map(Subject::Node).collect(),
            Source::Broker => vec![Subject::Broker(self)],
        }
    }
}

impl<'a> Subject<'a> {
    /// Empty for the broker, and for the default exchange.
    pub fn name(self) -> &'a str {
        match self {
            Self::Queue(queue) => &queue.name,
            Self::Exchange(exchange) => &exchange.name,
            Self::Node(node) => &node.name,
            Self::Broker(_) => "",
        }
    }

    pub fn figure(self, metric: Metric) -> Option<f64> {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let flag = |flag: Option<bool>| flag.map(f64::from);
        match (self, metric) {
            (Self::Queue(it), Metric::Ready) => count(it.ready),
            (Self::Queue(it), Metric::Unacked) => count(it.unacked),
            (Self::Queue(it), Metric::Total) => count(it.total),
            (Self::Queue(it), Metric::Consumers) => count(it.consumers),
            (Self::Queue(it), Metric::Utilisation) => it.utilisation,
            (Self::Queue(it), Metric::Memory) => count(it.memory),
            (Self::Queue(it), Metric::Bytes) => count(it.bytes),
            (Self::Queue(it), Metric::Growth) => it.growth,
            (Self::Queue(it), Metric::Fill) => it.fill,
            (Self::Queue(it), Metric::Unconsumed) => count(it.unconsumed()),
            (Self::Queue(it), Metric::Retrying) => count(it.retrying),
            (Self::Queue(it), Metric::DeadLetters) => count(it.dead_lettered),
            (Self::Queue(it), Metric::NewFailures) => count(it.new_failures),
            (Self::Queue(it), Metric::IncomingRate) => it.incoming_rate,
            (Self::Queue(it), Metric::DeliveryRate) => it.delivery_rate,
            (Self::Queue(it), Metric::AckRate) => it.ack_rate,
            (Self::Exchange(it), Metric::MessagesIn) => count(it.messages_in),
            (Self::Exchange(it), Metric::MessagesOut) => count(it.messages_out),
            (Self::Exchange(it), Metric::RateIn) => it.rate_in,
            (Self::Exchange(it), Metric::RateOut) => it.rate_out,
            (Self::Node(it), Metric::Offline) => flag(it.running.map(|running| !running)),
            (Self::Node(it), Metric::Online) => flag(it.running),
            (Self::Node(it), Metric::Memory) => percent(it.memory_used, it.memory_limit),
            (Self::Node(it), Metric::MemoryUsed) => count(it.memory_used),
            (Self::Node(it), Metric::Disk) => count(it.disk_free),
            (Self::Node(it), Metric::FileDescriptors) => percent(it.descriptors_used, it.descriptors_limit),
            (Self::Node(it), Metric::Sockets) => percent(it.sockets_used, it.sockets_limit),
            (Self::Node(it), Metric::Connections) => count(it.connections),
            (Self::Node(it), Metric::RunQueue) => count(it.run_queue),
            (Self::Node(it), Metric::MemoryAlarm) => flag(it.memory_alarm),
            (Self::Node(it), Metric::DiskAlarm) => flag(it.disk_alarm),
            (Self::Broker(it), Metric::Ready) => count(it.totals.ready),
            (Self::Broker(it), Metric::Unacked) => count(it.totals.unacked),
            (Self::Broker(it), Metric::IncomingRate) => it.totals.incoming_rate,
            (Self::Broker(it), Metric::DeliveryRate) => it.totals.delivery_rate,
            (Self::Broker(it), Metric::PublishRate) => it.totals.publish_rate,
            (Self::Broker(it), Metric::Queues) => count(Some(it.totals.queues)),
            (Self::Broker(it), Metric::Connections) => count(it.totals.connections),
            (Self::Broker(it), Metric::Channels) => count(it.totals.channels),
            (Self::Broker(it), Metric::Consumers) => count(it.totals.consumers),
            (Self::Broker(it), Metric::Blocked) => count(it.totals.blocked),
            (Self::Broker(_), Metric::Unreachable) => Some(0.0),
            (Self::Broker(it), Metric::Drift) => flag(it.drift.as_ref().map(|changed| !changed.is_empty())),
            _ => None,
        }
    }
}

pub(super) fn percent(used: Option<u64>, limit: Option<u64>) -> Option<f64> {
    Some(used? as f64 * 100.0 / limit.filter(|limit| *limit > 0)? as f64)
}
