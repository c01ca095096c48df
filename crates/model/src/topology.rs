//! RabbitMQ's objects, in the one shape that serves for what is wanted and for what is found.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::keyword::keywords;
use crate::links::{Network, Shovels};
use crate::manifest::Design;
use crate::names::Names;
use crate::plain::Plain;
use crate::transport::QueueType;
use crate::version::BrokerVersion;

/// What a solution wants in one group.
#[derive(Debug, Clone, PartialEq)]
pub struct Topology {
    pub names: Names,
    pub exchanges: Vec<Exchange>,
    pub queues: Vec<Queue>,
    pub bindings: Vec<Binding>,
    pub policies: Vec<TopicPolicy>,
    pub design: Design,
    /// The stream that keeps the design on the broker.
    pub manifest: Option<Queue>,
    pub network: Network,
    pub plain: Plain,
    pub version: BrokerVersion,
}

/// Everything in a vhost, ours or not. It is only ever built from complete listings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observed {
    pub exchanges: Vec<Exchange>,
    pub queues: Vec<Queue>,
    pub bindings: Vec<Binding>,
    pub policies: Vec<Policy>,
    pub operator_policies: Vec<Policy>,
    /// By queue, where the broker knows.
    pub loads: BTreeMap<String, Load>,
    /// By queue: the policy that the broker applies, with its settings if the broker gives them and no operator
    /// policy has a part in them.
    pub effective: BTreeMap<String, (String, Option<Arguments>)>,
    /// The newest entry of our manifest.
    pub manifest: Option<Design>,
    /// The queues that belong to one connection.
    pub exclusive: BTreeSet<String>,
    pub abilities: Abilities,
    /// Empty unless a link has or had a part in the vhost.
    pub shovels: Shovels,
}

/// What only plain objects need to know of a broker. Each is None where that has not been asked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Abilities {
    pub exchange_types: Option<Vec<String>>,
    /// What a queue becomes that states no type.
    pub default_queue_type: Option<String>,
}

/// What is in a queue, and who reads it. It may lag, so whatever depends on it is checked again when it is done.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Load {
    pub messages: Option<u64>,
    /// Of those, the dead letters that a quorum queue has not been able to hand over.
    pub held_dead_letters: u64,
    pub consumers: Vec<String>,
    /// Why this deployment has already failed to empty it.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub durable: bool,
    pub auto_delete: bool,
    #[serde(default)]
    pub internal: bool,
    pub arguments: Arguments,
}

impl Exchange {
    pub fn alternate(&self) -> Option<&str> {
        self.arguments.text(argument::ALTERNATE_EXCHANGE)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    pub name: String,
    pub durable: bool,
    pub auto_delete: bool,
    #[serde(default)]
    pub arguments: Arguments,
}

impl Queue {
    /// RabbitMQ 3 leaves the argument out of a classic queue that was declared without it.
    pub fn queue_type(&self) -> &str {
        self.arguments.text(argument::QUEUE_TYPE).unwrap_or("classic")
    }

    pub fn is_quorum(&self) -> bool {
        self.queue_type() == "quorum"
    }

    /// Such a queue holds on to each dead letter until another queue has confirmed it, out of sight of AMQP.
    pub fn keeps_dead_letters(&self) -> bool {
        self.is_quorum() && self.arguments.text(argument::DEAD_LETTER_EXCHANGE).is_some()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binding {
    pub source: String,
    pub destination: String,
    pub destination_type: Destination,
    pub routing_key: String,
    pub arguments: Arguments,
}

impl Binding {
    /// It tells any two apart, as a binding has no name.
    pub fn title(&self) -> String {
        let Self { source, destination, destination_type, routing_key, arguments } = self;
        let kind = if *destination_type == Destination::Exchange { "exchange " } else { "" };
        let arguments = if arguments.0.is_empty() { String::new() } else { format!(" [{arguments}]") };
        format!("{source} -> {kind}{destination} ({routing_key}){arguments}")
    }
}

keywords!(
    #[derive(Default)]
    Destination { #[default] Queue = "queue", Exchange = "exchange" }
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub name: String,
    pub pattern: String,
    #[serde(rename = "apply-to")]
    pub apply_to: String,
    pub priority: i64,
    pub definition: Arguments,
}

/// A topic's policy before it has a pattern. The planner writes that, as it depends on which queues must be kept.
#[derive(Debug, Clone, PartialEq)]
pub struct TopicPolicy {
    pub topic: String,
    pub queue_type: QueueType,
    pub parties: Vec<String>,
    pub priority: i64,
    pub definition: Arguments,
}

/// How the management API spells AMQP's void, which in a binding matches any value of a header.
pub const VOID: &str = "undefined";

/// The arguments of an object, or the definition of a policy.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Value")]
pub struct Arguments(pub BTreeMap<String, Value>);

impl Arguments {
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.0.get(key)?.as_u64()
    }
}

/// Text has its quotes here, as `1` and `"1"` do not match the same header.
impl std::fmt::Display for Arguments {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", "))
    }
}

/// An argument's value for people to read: text has no quotes.
pub(crate) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// The management API sometimes writes an empty table as `[]`.
impl From<Value> for Arguments {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(entries) => Self(entries.into_iter().collect()),
            _ => Self::default(),
        }
    }
}

/// RabbitMQ's own argument and policy keys.
pub mod argument {
    pub const ALTERNATE_EXCHANGE: &str = "alternate-exchange";
    pub const QUEUE_TYPE: &str = "x-queue-type";
    pub const QUORUM_SIZE: &str = "x-quorum-initial-group-size";
    pub const DEAD_LETTER_EXCHANGE: &str = "x-dead-letter-exchange";
    pub const DEAD_LETTER_KEY: &str = "x-dead-letter-routing-key";
    pub const DEAD_LETTER_STRATEGY: &str = "x-dead-letter-strategy";
    pub const OVERFLOW: &str = "x-overflow";
    pub const DELIVERY_LIMIT: &str = "x-delivery-limit";
    pub const POLICY_OVERFLOW: &str = "overflow";
    pub const POLICY_MAX_LENGTH: &str = "max-length";
    pub const POLICY_MAX_BYTES: &str = "max-length-bytes";
    pub const POLICY_DEAD_LETTER_EXCHANGE: &str = "dead-letter-exchange";
}
