//! One change to a broker, with its reason and its risk.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use crate::keyword::keywords;
use crate::topology::{Arguments, Binding, Exchange, Policy, Queue, text};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Step {
    pub action: Action,
    pub kind: ObjectKind,
    pub name: String,
    pub topic: Option<String>,
    pub party: Option<String>,
    pub reason: String,
    pub risk: Risk,
    /// Why the step will not be applied.
    pub blocked: Option<String>,
    pub differences: Vec<Difference>,
    /// None for a blocked step.
    #[serde(skip)]
    pub effect: Option<Effect>,
}

keywords!(Action { Create = "create", Update = "update", Replace = "replace", Remove = "remove" });
keywords!(ObjectKind { Exchange = "exchange", Queue = "queue", Binding = "binding", Policy = "policy" });
keywords!(
    /// A disruptive step changes who gets messages from now on. A destructive one takes messages out of a queue.
    Risk { Safe = "safe", Disruptive = "disruptive", Destructive = "destructive" }
);

/// What the broker is asked to do. Nothing here deletes a queue.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    DeclareExchange(Exchange),
    DeleteExchange(String),
    DeclareQueue(Queue),
    Bind(Binding),
    Unbind(Binding),
    PutPolicy(Policy),
    DeletePolicy(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Difference {
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Step {
    pub(super) fn new(action: Action, kind: ObjectKind, name: &str, topic: &str, reason: impl Into<String>) -> Self {
        Self {
            action,
            kind,
            name: name.into(),
            topic: Some(topic.into()),
            party: None,
            reason: reason.into(),
            risk: Risk::Safe,
            blocked: None,
            differences: Vec::new(),
            effect: None,
        }
    }

    pub(super) fn party(self, party: &Option<String>) -> Self {
        Self { party: party.clone(), ..self }
    }

    pub(super) fn risk(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }

    pub(super) fn differences(self, differences: Vec<Difference>) -> Self {
        Self { differences, ..self }
    }

    pub(super) fn doing(self, effect: Effect) -> Self {
        Self { effect: Some(effect), ..self }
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
