//! What the management API reports, as far as it is read.

use std::collections::HashMap;

use harebell_model::names::{COLLECTOR_TAG, DEPLOYMENT_TAG, PARTY_TAG};
use harebell_model::topology::{Arguments, Queue};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// What the user may do in the management API.
#[derive(Debug, Deserialize)]
pub struct Tags {
    tags: Vec<String>,
}

impl Tags {
    pub fn may_write_policies(&self) -> bool {
        self.has("policymaker")
    }

    pub fn is_administrator(&self) -> bool {
        self.has("administrator")
    }

    pub fn may_monitor(&self) -> bool {
        self.has("monitoring")
    }

    fn has(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tag == wanted || tag == "administrator")
    }
}

#[derive(Debug, Deserialize)]
pub struct Node {
    #[serde(default)]
    pub running: bool,
}

/// A figure is missing until the broker has first measured it.
#[derive(Debug, Clone, Deserialize)]
#[serde(remote = "Self")]
pub struct QueueMetrics {
    #[serde(flatten)]
    pub queue: Queue,
    #[serde(rename = "type")]
    pub queue_type: Option<String>,
    pub exclusive: Option<bool>,
    pub state: Option<String>,
    pub node: Option<String>,
    pub memory: Option<u64>,
    pub consumers: Option<u64>,
    pub messages: Option<u64>,
    pub messages_ready: Option<u64>,
    pub messages_unacknowledged: Option<u64>,
    pub message_bytes: Option<u64>,
    pub message_bytes_ready: Option<u64>,
    /// Dead letters that a quorum queue holds until their queue has taken them.
    pub messages_dlx: Option<u64>,
    pub policy: Option<String>,
    pub operator_policy: Option<String>,
    pub effective_policy_definition: Option<Arguments>,
    #[serde(default)]
    message_stats: Rates,
    #[serde(default)]
    messages_details: Rate,
    #[serde(default)]
    consumer_utilisation: Value,
}

/// RabbitMQ 3.10 can repeat a key while a queue is moved. A derived reader refuses that, and a `Value` keeps the last.
impl<'de> Deserialize<'de> for QueueMetrics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(Value::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// In the order of [`EVENTS`]. Only these are kept, because the statistics of every queue stay in memory.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Value")]
struct Rates([Option<Rate>; 3]);

const EVENTS: [&str; 3] = ["publish", "deliver_get", "ack"];

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(from = "Value")]
struct Rate(Option<f64>);

impl From<Value> for Rates {
    fn from(statistics: Value) -> Self {
        Self(EVENTS.map(|event| statistics.get(format!("{event}_details")).cloned().map(Rate::from)))
    }
}

impl From<Value> for Rate {
    fn from(details: Value) -> Self {
        Self(details["rate"].as_f64())
    }
}

impl QueueMetrics {
    /// The queues of a listing of totals, each with what `statistics`, which may be older, says of it.
    pub fn combine(queues: Vec<Self>, statistics: &[Self]) -> Vec<Self> {
        let statistics: HashMap<_, _> = statistics.iter().map(|it| (&it.queue.name, it)).collect();
        let combined = queues.into_iter().map(|live| {
            // One that was made again as another type has nothing to do with its old figures.
            let Some(&known) = statistics.get(&live.queue.name).filter(|known| known.kind() == live.kind()) else {
                return live;
            };
            let counted = if live.messages.is_some() { &live } else { known };
            Self {
                messages: counted.messages,
                messages_ready: counted.messages_ready,
                messages_unacknowledged: counted.messages_unacknowledged,
                // Only the statistics tell a queue that runs from one that is idle or holds senders back.
                state: live.state.filter(|state| state != "running").or_else(|| known.state.clone()),
                queue: live.queue,
                ..known.clone()
            }
        });
        combined.collect()
    }

    /// A queue that has its type from the vhost's default may lack the argument.
    pub fn kind(&self) -> &str {
        self.queue_type.as_deref().unwrap_or(self.queue.queue_type())
    }

    /// Messages a second that come in, are delivered and are acknowledged. A queue that is measured has no entry for
    /// what has never happened to it, and that is a rate of 0.
    pub fn rates(&self) -> [Option<f64>; 3] {
        self.message_stats.0.map(|rate| rate.map_or(self.memory.map(|_| 0.0), |rate| rate.0))
    }

    /// Messages a second, between the broker's last two measurements.
    pub fn growth(&self) -> Option<f64> {
        self.messages_details.0
    }

    /// Percent. A quorum queue says 100 also when its consumer is stuck.
    pub fn utilisation(&self) -> Option<f64> {
        let is_meaningful = self.kind() == "classic" && self.consumers? > 0;
        self.consumer_utilisation.as_f64().filter(|_| is_meaningful).map(|share| share * 100.0)
    }

    /// A bound or a time to live, by its policy key. The lower of the argument and the policy holds.
    pub fn limit(&self, key: &str) -> Option<u64> {
        let policy = self.effective_policy_definition.as_ref().and_then(|policy| policy.number(key));
        policy.into_iter().chain(self.queue.arguments.number(&format!("x-{key}"))).min()
    }

    /// A text setting, by its policy key. The argument holds, but for the overflow of a quorum queue.
    pub fn setting(&self, key: &str) -> Option<&str> {
        let policy = self.effective_policy_definition.as_ref().and_then(|policy| policy.text(key));
        let argument = self.queue.arguments.text(&format!("x-{key}"));
        if key == "overflow" && self.kind() == "quorum" { policy.or(argument) } else { argument.or(policy) }
    }
}

#[derive(Debug, Deserialize)]
pub struct Consumer {
    consumer_tag: String,
    queue: Named,
    /// An empty list until the broker has first measured the channel.
    channel_details: Arguments,
}

#[derive(Debug, Deserialize)]
pub(super) struct Named {
    pub name: String,
    #[serde(default)]
    pub client_properties: Arguments,
}

impl Consumer {
    pub fn queue(&self) -> &str {
        &self.queue.name
    }

    /// Collectors and parties step aside for a deployment, and the consumer of a deployment that died is on its way out.
    pub fn will_leave(&self) -> bool {
        [COLLECTOR_TAG, PARTY_TAG, DEPLOYMENT_TAG].iter().any(|tag| self.consumer_tag.starts_with(tag))
    }

    /// Its tag, and the name, user and address of its connection as far as they are known.
    pub(super) fn describe(&self, connections: &[Named]) -> String {
        let details = &self.channel_details;
        let connection = connections.iter().find(|it| Some(&*it.name) == details.text("connection_name"));
        let name = connection.and_then(|it| it.client_properties.text("connection_name"));
        let place = details.text("user").zip(details.text("peer_host")).map(|(user, host)| format!("{user} at {host}"));
        let known: Vec<_> = name.map(String::from).into_iter().chain(place).collect();
        if known.is_empty() {
            self.consumer_tag.clone()
        } else {
            format!("{} ({})", self.consumer_tag, known.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queue_may_repeat_a_key() {
        let listing = r#"[{ "name": "orders", "node": "a", "durable": true, "auto_delete": false, "node": "b" }]"#;
        let queues: Vec<QueueMetrics> = serde_json::from_str(listing).unwrap();
        assert_eq!((&*queues[0].queue.name, queues[0].node.as_deref()), ("orders", Some("b")));
    }
}
