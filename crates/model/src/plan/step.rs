//! One change to a broker, with its reason and its risk.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;
use crate::links::Shovel;
use crate::manifest::Design;
use crate::names::QueueOwner;
use crate::republish::Handling;
use crate::topology::{Arguments, Binding, Exchange, Load, Policy, Queue, text};

/// Deployments are stored with their steps, so a new field needs a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub action: Action,
    pub kind: ObjectKind,
    pub name: String,
    /// The queue whose messages a move takes.
    pub from: Option<String>,
    pub topic: Option<String>,
    pub party: Option<String>,
    #[serde(default)]
    pub link: Option<String>,
    pub reason: String,
    pub risk: Risk,
    /// Why the step will not be applied.
    pub blocked: Option<String>,
    pub differences: Vec<Difference>,
    /// In the queues that it affects. Null where there are none, or the broker has not said.
    pub messages: Option<u64>,
    pub consumers: Vec<String>,
    /// It undoes a change that someone made on the broker.
    pub drift: bool,
    /// It is blocked only by messages, which a plan with `collect` would move to the failed messages.
    pub can_collect: bool,
    /// It is about a plain object.
    #[serde(default)]
    pub plain: bool,
    /// In order. A blocked step has none.
    #[serde(skip)]
    pub effects: Vec<Effect>,
    #[serde(skip)]
    pub(super) phase: usize,
}

keywords!(Action { Create = "create", Update = "update", Replace = "replace", Move = "move", Remove = "remove" });
keywords!(ObjectKind {
    Exchange = "exchange",
    Queue = "queue",
    Binding = "binding",
    Policy = "policy",
    Manifest = "manifest",
    Shovel = "shovel",
});
keywords!(
    /// A disruptive step changes who gets messages, or holds them up. A destructive one takes messages out of a queue
    /// for good, into the failed messages.
    Risk { Safe = "safe", Disruptive = "disruptive", Destructive = "destructive" }
);

/// What the broker is asked to do. The work may stop after any of these, or in the middle of one.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    DeclareExchange(Exchange),
    /// Refused if it has any binding but these, which go with it: unbound first, it would confirm messages and drop them.
    DeleteExchange {
        name: String,
        bindings: Vec<Binding>,
    },
    DeclareQueue(Queue),
    /// Declares a queue and deletes it again, to learn whether the broker takes one like it for the name given.
    TryQueue(Queue, String),
    Bind(Binding),
    Unbind(Binding),
    PutPolicy(Policy),
    DeletePolicy(String),
    /// Refused while anyone consumes from the queue.
    RequireIdle(String),
    /// Takes messages in order from a queue, to another if one is named. With none, any message is a refusal.
    Drain {
        from: Queue,
        to: Option<(String, Handling)>,
        goal: Goal,
    },
    /// Moves a queue's messages into the database.
    Collect(Queue),
    /// It gets the password of the group `to` as it is written.
    PutShovel {
        shovel: Shovel,
        to: String,
    },
    /// Waits for a shovel to empty its queue, and is refused when that no longer shrinks.
    AwaitForwarded(Queue),
    /// What it has in hand goes back to its queue.
    DeleteShovel(String),
    AppendManifest(Box<Design>),
    DeleteManifest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// For a queue that is still fed: until little is left, or it no longer shrinks.
    CaughtUp,
    /// Until no message is ready.
    NoneReady,
    /// Until it is certain that none is left, unacknowledged or on its way to the dead letters either.
    Empty,
    /// The same, and then the queue is deleted. Nothing else deletes a queue.
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Difference {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Step {
    pub(super) fn new(action: Action, kind: ObjectKind, name: &str, reason: impl Into<String>) -> Self {
        Self {
            action,
            kind,
            name: name.into(),
            from: None,
            topic: None,
            party: None,
            link: None,
            reason: reason.into(),
            risk: Risk::Safe,
            blocked: None,
            differences: Vec::new(),
            messages: None,
            consumers: Vec::new(),
            drift: false,
            can_collect: false,
            plain: false,
            effects: Vec::new(),
            phase: 0,
        }
    }

    pub(super) fn topic(self, topic: &str) -> Self {
        Self { topic: Some(topic.into()), ..self }
    }

    pub(super) fn owner(self, owner: &QueueOwner) -> Self {
        Self { party: owner.party.clone(), ..self.topic(&owner.topic) }
    }

    pub(super) fn risk(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }

    pub(super) fn differences(self, differences: Vec<Difference>) -> Self {
        Self { differences, ..self }
    }

    pub(super) fn affecting<'a>(mut self, loads: impl IntoIterator<Item = &'a Load>) -> Self {
        for load in loads {
            self.messages = load.messages.into_iter().chain(self.messages).reduce(|sum, more| sum + more);
            self.consumers.extend_from_slice(&load.consumers);
        }
        self
    }

    pub(super) fn doing(self, effects: impl IntoIterator<Item = Effect>) -> Self {
        Self { effects: effects.into_iter().collect(), ..self }
    }

    pub(super) fn blocked(self, why: impl Into<String>) -> Self {
        Self { blocked: Some(why.into()), ..self }
    }
}

pub(super) fn differences(before: &Arguments, after: &Arguments) -> Vec<Difference> {
    let keys: BTreeSet<_> = before.0.keys().chain(after.0.keys()).collect();
    keys.into_iter()
        .filter(|key| before.0.get(*key) != after.0.get(*key))
        .map(|key| Difference {
            key: key.clone(),
            before: before.0.get(key).map(text),
            after: after.0.get(key).map(text),
        })
        .collect()
}
