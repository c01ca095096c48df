//! One reading of a vhost. Rates are messages a second, and sizes are bytes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::metric::percent;
use super::{HealthState, LinkRow};
use crate::keyword::keywords;
use crate::names::QueueOwner;

#[derive(Debug, Clone, Default)]
pub struct Picture {
    /// By name, like the exchanges and the nodes.
    pub queues: Vec<QueueRow>,
    pub exchanges: Vec<ExchangeRow>,
    pub nodes: Vec<NodeRow>,
    /// Those of the vhost.
    pub connections: Vec<ConnectionRow>,
    /// Those that leave the group.
    pub links: Vec<LinkRow>,
    pub totals: Totals,
    /// None until that has been looked at.
    pub drift: Option<Vec<Drifted>>,
}

/// An object that has been changed by hand.
#[derive(Debug, Clone, PartialEq)]
pub struct Drifted {
    pub name: String,
    /// Its place, if it is a party's queue that has been deleted.
    pub lost: Option<QueueOwner>,
}

impl Picture {
    pub fn queue(&self, name: &str) -> Option<&QueueRow> {
        self.queues.binary_search_by(|queue| queue.name.as_str().cmp(name)).ok().map(|index| &self.queues[index])
    }

    pub fn exchange(&self, name: &str) -> Option<&ExchangeRow> {
        self.exchanges.binary_search_by(|it| it.name.as_str().cmp(name)).ok().map(|index| &self.exchanges[index])
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct QueueRow {
    pub name: String,
    pub queue_type: Option<String>,
    pub durable: bool,
    pub state: Option<String>,
    pub memory: Option<u64>,
    pub ready: Option<u64>,
    pub unacked: Option<u64>,
    pub total: Option<u64>,
    pub consumers: Option<u64>,
    /// With the messages that it refuses.
    pub incoming_rate: Option<f64>,
    pub delivery_rate: Option<f64>,
    pub ack_rate: Option<f64>,
    /// Null for a queue that is not this solution's, or is a link's.
    pub owner: Option<QueueOwner>,
    /// The link whose messages wait in it.
    pub link: Option<String>,
    pub purpose: Purpose,
    pub health: HealthState,
    /// Of the bodies.
    pub bytes: Option<u64>,
    /// Percent. Only a classic queue with a consumer has it.
    pub utilisation: Option<f64>,
    /// Messages a second by which it grows.
    pub growth: Option<f64>,
    /// Percent of the nearer of its bounds. Null without one.
    pub fill: Option<f64>,
    /// Null for a queue with no retry queue.
    pub retrying: Option<u64>,
    /// Its unresolved failed messages, collected or not. Null where they are known to go nowhere.
    pub dead_lettered: Option<u64>,
    /// In the last minute.
    pub new_failures: Option<u64>,
    #[serde(skip)]
    pub inner: QueueFacts,
}

keywords!(
    /// `waiting` holds messages for a while, as a retry queue does. `other` is a stream, or a lock of Harebell's.
    #[derive(Default)]
    Purpose { #[default] Work = "work", Failures = "failures", Waiting = "waiting", Other = "other" }
);

/// What the reasoning needs, and a grid does not.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct QueueFacts {
    pub node: Option<String>,
    pub policy: Option<String>,
    pub ready_bytes: Option<u64>,
    pub max_length: Option<u64>,
    pub max_bytes: Option<u64>,
    /// When it is full it refuses new messages, and does not drop old ones.
    pub rejects: bool,
    /// Where its failed messages go.
    pub dead_letter_queues: Vec<String>,
    pub retry_queue: Option<String>,
    /// It holds the failures of one queue, and they are told of that.
    #[serde(skip)]
    pub is_counted_elsewhere: bool,
    /// It is the queue of a party that, by the design, does not receive its topic in this group.
    #[serde(skip)]
    pub is_abandoned: bool,
    /// Seconds for which it has grown, or has had messages in hand and acknowledged none.
    pub growing_for: f64,
    pub stalled_for: f64,
}

impl QueueRow {
    pub fn fill(&self) -> Option<f64> {
        let shares =
            [percent(self.waiting(), self.inner.max_length), percent(self.inner.ready_bytes, self.inner.max_bytes)];
        // A bound of 0 lets nothing in.
        shares.into_iter().flatten().reduce(f64::max).or((self.inner.max_length == Some(0)).then_some(100.0))
    }

    /// What counts towards a bound: the ready messages, and dead letters that a quorum queue cannot hand over.
    fn waiting(&self) -> Option<u64> {
        Some(self.total?.saturating_sub(self.unacked?))
    }

    pub(super) fn held_dead_letters(&self) -> u64 {
        self.waiting().zip(self.ready).map_or(0, |(waiting, ready)| waiting.saturating_sub(ready))
    }

    /// Under a slow consumer a full queue is always a little short of its bound, and bodies never fit one exactly.
    pub fn is_full(&self) -> bool {
        let with_another =
            self.inner.ready_bytes.zip(self.ready).and_then(|(bytes, n)| Some(bytes + bytes.checked_div(n)?));
        self.fill.is_some_and(|fill| fill >= 98.0) || with_another.zip(self.inner.max_bytes).is_some_and(|(a, b)| a > b)
    }

    pub fn unconsumed(&self) -> Option<u64> {
        match self.purpose {
            // A receiver that fetches messages one by one is no consumer to the broker.
            Purpose::Work if self.consumers? == 0 && !self.is_delivering() => self.ready,
            _ => Some(0),
        }
    }

    pub(super) fn is_delivering(&self) -> bool {
        self.delivery_rate.is_some_and(|rate| rate > 0.0)
    }

    pub fn is_down(&self) -> bool {
        matches!(self.state.as_deref(), Some("down" | "crashed" | "stopped" | "minority" | "timeout"))
    }

    /// Seconds until it is empty, at the present pace.
    pub fn drains_in(&self) -> Option<f64> {
        let (total, growth) = (self.total? as f64, self.growth?);
        (total > 0.0 && growth < 0.0).then(|| total / -growth)
    }

    /// Seconds until it reaches a bound, at the present pace.
    pub fn fills_in(&self) -> Option<f64> {
        let (waiting, fill, growth) = (self.waiting()? as f64, self.fill?, self.growth?);
        (growth > 0.0 && fill > 0.0 && !self.is_full()).then(|| waiting * (100.0 / fill - 1.0) / growth)
    }

    pub fn party(&self) -> Option<&str> {
        self.owner.as_ref()?.party.as_deref()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct ExchangeRow {
    /// Empty for the default exchange.
    pub name: String,
    pub kind: String,
    pub durable: bool,
    /// Null for an exchange that is not this solution's.
    pub topic: Option<String>,
    /// It is that topic's dead-letter exchange.
    pub dead_letters: bool,
    /// The topic that links bring in through it.
    pub entrance_of: Option<String>,
    /// Since the broker started. It counts what clients publish, and not what it dead-letters itself.
    pub messages_in: Option<u64>,
    pub messages_out: Option<u64>,
    pub rate_in: Option<f64>,
    pub rate_out: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct NodeRow {
    pub name: String,
    pub running: Option<bool>,
    /// Where it listens for AMQP.
    pub address: Option<String>,
    pub rabbitmq_version: Option<String>,
    pub erlang_version: Option<String>,
    /// Milliseconds.
    pub uptime: Option<u64>,
    pub memory_used: Option<u64>,
    /// The watermark.
    pub memory_limit: Option<u64>,
    pub memory_alarm: Option<bool>,
    pub disk_free: Option<u64>,
    pub disk_limit: Option<u64>,
    pub disk_alarm: Option<bool>,
    pub descriptors_used: Option<u64>,
    pub descriptors_limit: Option<u64>,
    pub sockets_used: Option<u64>,
    pub sockets_limit: Option<u64>,
    /// Of every vhost.
    pub connections: Option<u64>,
    pub run_queue: Option<u64>,
    pub processors: Option<u64>,
    /// The nodes that it cannot reach.
    pub partitions: Vec<String>,
    /// Bytes a second by which its memory and its free disk have changed over the last minutes.
    #[serde(skip)]
    pub memory_growth: Option<f64>,
    #[serde(skip)]
    pub disk_growth: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct ConnectionRow {
    /// The broker's name for it.
    pub name: String,
    /// What the client calls it, or else the client's library.
    pub client: Option<String>,
    /// The name that a party gives its machine, or else the peer's address.
    pub host: Option<String>,
    pub user: Option<String>,
    pub node: Option<String>,
    /// `running`; `flow` while it is slowed; `blocked` by an alarm, or `blocking` if it has not published in one.
    pub state: Option<String>,
    pub channels: Option<u64>,
    pub connected_at: Option<i64>,
    /// The party of this solution that it names itself as.
    pub party: Option<String>,
    /// The queues that it consumes.
    pub queues: Vec<String>,
    #[serde(skip)]
    pub publish_rate: Option<f64>,
}

impl ConnectionRow {
    pub fn is_blocked(&self) -> bool {
        self.state.as_deref() == Some("blocked")
    }
}

/// Of the vhost. A queue that the broker has yet to measure is left out, and with none measured a sum is null.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Totals {
    /// Without streams, like the next.
    pub ready: Option<u64>,
    pub unacked: Option<u64>,
    pub incoming_rate: Option<f64>,
    pub delivery_rate: Option<f64>,
    pub publish_rate: Option<f64>,
    pub queues: u64,
    pub consumers: Option<u64>,
    pub connections: Option<u64>,
    pub channels: Option<u64>,
    pub blocked: Option<u64>,
}

impl Totals {
    /// Without `has_broker` there is nothing to connect to, or to publish through.
    pub fn of(picture: &Picture, has_broker: bool) -> Self {
        let Picture { queues, exchanges, connections, .. } = picture;
        let holding = || queues.iter().filter(|queue| queue.purpose != Purpose::Other);
        // Without the messages of a queue that is down, a sum would fall and clear its alert.
        let is_whole = !holding().any(QueueRow::is_down);
        Self {
            ready: sum(holding().map(|it| it.ready)).filter(|_| is_whole),
            unacked: sum(holding().map(|it| it.unacked)).filter(|_| is_whole),
            incoming_rate: sum(queues.iter().map(|it| it.incoming_rate)),
            delivery_rate: sum(queues.iter().map(|it| it.delivery_rate)),
            publish_rate: sum(exchanges.iter().map(|it| it.rate_in)).filter(|_| has_broker),
            queues: queues.len() as u64,
            consumers: sum(queues.iter().map(|it| it.consumers)),
            connections: has_broker.then_some(connections.len() as u64),
            channels: sum(connections.iter().map(|it| it.channels)).filter(|_| has_broker),
            blocked: has_broker.then(|| connections.iter().filter(|it| it.is_blocked()).count() as u64),
        }
    }
}

/// Of those that are known. That of nothing is 0, and that of unknowns alone is unknown.
pub(super) fn sum<T: Default + std::ops::Add<Output = T>>(terms: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut terms = terms.peekable();
    if terms.peek().is_none() { Some(T::default()) } else { terms.flatten().reduce(|a, b| a + b) }
}
