//! RabbitMQ's objects as they are, under their own names.
//!
//! They cannot carry our marker, so the list is all that makes them ours. To take one off the list only forgets it:
//! it is deleted from a broker when it is listed with `remove`.

mod adoption;
mod arguments;
pub mod catalogue;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::adoption::{Adoption, LeftOut};
pub use self::arguments::{ArgumentRow, ArgumentType, TypedArguments};
use crate::keyword::keywords;
use crate::solution::Element;
use crate::topology::{Binding, Destination, Exchange, Policy, Queue, argument};
use crate::{Keyword, limits};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Plain {
    pub exchanges: Vec<PlainExchange>,
    pub queues: Vec<PlainQueue>,
    pub bindings: Vec<PlainBinding>,
    pub policies: Vec<PlainPolicy>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PlainExchange {
    pub name: String,
    pub description: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub arguments: TypedArguments,
    pub remove: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PlainQueue {
    pub name: String,
    pub description: Option<String>,
    /// The name before a rename.
    pub was: Option<String>,
    /// Null declares it with no `x-queue-type`, as clients that declare it too may require.
    #[serde(rename = "type")]
    pub kind: Option<QueueKind>,
    pub durable: bool,
    pub auto_delete: bool,
    pub arguments: TypedArguments,
    pub remove: bool,
}

keywords!(QueueKind { Classic = "classic", Quorum = "quorum", Stream = "stream" });

/// As an element, its name is its `title`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PlainBinding {
    pub source: String,
    pub destination: String,
    pub destination_type: Destination,
    pub routing_key: String,
    pub arguments: TypedArguments,
    pub remove: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PlainPolicy {
    pub name: String,
    pub pattern: String,
    pub apply_to: String,
    pub priority: i64,
    pub definition: TypedArguments,
    pub remove: bool,
}

impl Plain {
    pub fn len(&self) -> usize {
        self.exchanges.len() + self.queues.len() + self.bindings.len() + self.policies.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn exchange(&self, name: &str) -> Option<&PlainExchange> {
        self.exchanges.iter().find(|it| it.name == name)
    }

    pub fn queue(&self, name: &str) -> Option<&PlainQueue> {
        self.queues.iter().find(|it| it.name == name)
    }

    pub fn binding(&self, title: &str) -> Option<&PlainBinding> {
        self.bindings.iter().find(|it| it.is_titled(title))
    }

    pub fn policy(&self, name: &str) -> Option<&PlainPolicy> {
        self.policies.iter().find(|it| it.name == name)
    }

    /// Each binding, and whether it stays. One goes with either of its ends.
    pub fn routes(&self) -> impl Iterator<Item = (&PlainBinding, bool)> {
        let exchanges = self.exchanges.iter().filter(|it| it.remove).map(|it| (Destination::Exchange, &*it.name));
        let queues = self.queues.iter().filter(|it| it.remove).map(|it| (Destination::Queue, &*it.name));
        let going: std::collections::HashSet<_> = exchanges.chain(queues).collect();
        self.bindings.iter().map(move |it| (it, !it.remove && !it.ends().iter().any(|end| going.contains(end))))
    }
}

impl PlainExchange {
    pub fn declared(&self) -> Exchange {
        let Self { name, kind, durable, auto_delete, internal, arguments, .. } = self.clone();
        Exchange { name, kind, durable, auto_delete, internal, arguments: arguments.0 }
    }
}

impl PlainQueue {
    pub fn declared(&self) -> Queue {
        let arguments = self.arguments.0.clone().with_some(argument::QUEUE_TYPE, self.kind.map(Keyword::word));
        Queue { name: self.name.clone(), durable: self.durable, auto_delete: self.auto_delete, arguments }
    }

    /// Takes the type out of the arguments, where RabbitMQ has it.
    pub(crate) fn lift_type(&mut self) -> Result<(), String> {
        let Some(stated) = self.arguments.0.0.remove(argument::QUEUE_TYPE) else { return Ok(()) };
        let word = crate::topology::text(&stated);
        // RabbitMQ 3.13 exports this for a queue that has no type.
        if word == "undefined" {
            return Ok(());
        }
        let kind = QueueKind::from_word(&word).map_err(|reason| format!("its type {reason}"))?;
        match self.kind.replace(kind) {
            Some(other) if other != kind => Err(format!("its type is {other}, but its x-queue-type is {kind}")),
            _ => Ok(()),
        }
    }
}

impl PlainBinding {
    pub fn of(Binding { source, destination, destination_type, routing_key, arguments }: Binding) -> Self {
        Self { source, destination, destination_type, routing_key, arguments: TypedArguments(arguments), remove: false }
    }

    pub fn declared(&self) -> Binding {
        let Self { source, destination, destination_type, routing_key, arguments, .. } = self.clone();
        Binding { source, destination, destination_type, routing_key, arguments: arguments.0 }
    }

    pub fn ends(&self) -> [(Destination, &str); 2] {
        [(Destination::Exchange, &self.source), (self.destination_type, &self.destination)]
    }

    pub fn element(&self) -> Element {
        Element::Binding { name: self.declared().title() }
    }

    pub(crate) fn is_titled(&self, title: &str) -> bool {
        title.starts_with(&self.source) && title.contains(&self.destination) && self.declared().title() == title
    }
}

impl PlainPolicy {
    pub fn of(Policy { name, pattern, apply_to, priority, definition }: Policy) -> Self {
        Self { name, pattern, apply_to, priority, definition: TypedArguments(definition), remove: false }
    }

    pub fn declared(&self) -> Policy {
        let Self { name, pattern, apply_to, priority, definition, .. } = self.clone();
        Policy { name, pattern, apply_to, priority, definition: definition.0 }
    }
}

impl Default for PlainExchange {
    fn default() -> Self {
        let (name, description, auto_delete, internal, arguments, remove) = Default::default();
        Self { name, description, kind: "direct".into(), durable: true, auto_delete, internal, arguments, remove }
    }
}

impl Default for PlainQueue {
    fn default() -> Self {
        let (name, description, was, kind, auto_delete, arguments, remove) = Default::default();
        Self { name, description, was, kind, durable: true, auto_delete, arguments, remove }
    }
}

impl Default for PlainPolicy {
    fn default() -> Self {
        let (name, pattern, priority, definition, remove) = Default::default();
        Self { name, pattern, apply_to: "all".into(), priority, definition, remove }
    }
}

/// The broker's own, which no client may declare.
pub fn is_reserved(name: &str) -> bool {
    name.is_empty() || name.starts_with("amq.")
}

/// Checks the name of an exchange, a queue or a policy. The reason completes "… is not valid: ".
pub fn check_name(name: &str) -> Result<(), String> {
    Err(match name {
        "" => "a name cannot be empty".into(),
        "." | ".." => "the management API cannot tell this name from a path".into(),
        _ if name.len() > limits::NAME_BYTES => format!("a name cannot be longer than {} bytes", limits::NAME_BYTES),
        _ if name.contains(char::is_control) => "a name cannot hold a line break or another control character".into(),
        _ => return Ok(()),
    })
}
