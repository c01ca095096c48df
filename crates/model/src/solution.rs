//! Who sends what to whom.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::alerts::{AlertRule, Channel};
use crate::condition::{NamedCondition, When};
use crate::group::{Group, GroupSettings};
use crate::keyword::keywords;
use crate::links::Link;
use crate::plain::Plain;
use crate::routing::RoutingTest;
use crate::topology::Destination;
use crate::transport::{Transport, TransportSettings};

/// A design as its author wrote it. It may be invalid: [`crate::validate::validate`] says how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Solution {
    /// Marks the solution's objects on a broker, so it stays when the solution is renamed.
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub topics: Vec<Topic>,
    pub conditions: Vec<NamedCondition>,
    pub parties: Vec<Party>,
    pub groups: Vec<Group>,
    pub links: Vec<Link>,
    pub tests: Vec<RoutingTest>,
    pub channels: Vec<Channel>,
    pub alerts: Vec<AlertRule>,
    pub plain: Plain,
}

impl Solution {
    /// An empty solution with one group.
    pub fn new(name: &str, group: &str, settings: GroupSettings) -> Self {
        Self { id: name.into(), name: name.into(), groups: vec![Group::new(group, settings)], ..Self::default() }
    }

    pub fn topic(&self, name: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.name == name)
    }

    pub fn party(&self, name: &str) -> Option<&Party> {
        self.parties.iter().find(|party| party.name == name)
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }

    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.channels.iter().find(|channel| channel.name == name)
    }

    pub fn alert(&self, name: &str) -> Option<&AlertRule> {
        self.alerts.iter().find(|rule| rule.name == name)
    }

    pub fn contains(&self, element: &Element) -> bool {
        match element {
            Element::Solution => true,
            Element::Topic { name } => self.topic(name).is_some(),
            Element::Party { name } => self.party(name).is_some(),
            Element::Condition { name } => self.conditions.iter().any(|condition| condition.name == *name),
            Element::Group { name } => self.group(name).is_some(),
            Element::Link { name } => self.link(name).is_some(),
            Element::Test { name } => self.tests.iter().any(|test| test.name == *name),
            Element::Channel { name } => self.channel(name).is_some(),
            Element::Alert { name } => self.alert(name).is_some(),
            Element::Exchange { name } => self.plain.exchange(name).is_some(),
            Element::Queue { name } => self.plain.queue(name).is_some(),
            Element::Binding { name } => self.plain.binding(name).is_some(),
            Element::Policy { name } => self.plain.policy(name).is_some(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Topic {
    pub name: String,
    pub description: Option<String>,
    /// The name before a rename.
    pub was: Option<String>,
    /// Paths below this topic, such as `EU.Created`.
    pub subtopics: Vec<String>,
    pub transport: TransportSettings,
}

impl Topic {
    /// The properties in effect: the defaults, then the topic's own, then the group's.
    pub fn transport_in(&self, group: Option<&Group>) -> Transport {
        let mut transport = Transport::default();
        transport.overlay(&self.transport);
        if let Some(settings) = group.and_then(|group| group.override_for(&self.name)) {
            transport.overlay(settings);
        }
        transport
    }

    /// The full name of this topic and of everything below it, parents first. `EU.Created` implies `EU`.
    pub fn tree(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let paths = self.subtopics.iter().flat_map(|subtopic| {
            subtopic.match_indices('.').map(|(end, _)| &subtopic[..end]).chain([subtopic.as_str()])
        });
        let below = paths.filter(|path| seen.insert(*path)).map(|path| format!("{}.{path}", self.name));
        std::iter::once(self.name.clone()).chain(below).collect()
    }
}

/// An application.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Party {
    pub name: String,
    pub description: Option<String>,
    /// The name before a rename.
    pub was: Option<String>,
    /// The groups that the party exists in. None listed means all.
    pub groups: Vec<String>,
    pub send: Vec<Subscription>,
    pub receive: Vec<Subscription>,
}

impl Party {
    pub fn exists_in(&self, group: &Group) -> bool {
        self.groups.is_empty() || self.groups.contains(&group.name)
    }

    pub fn subscriptions(&self, direction: Direction) -> &[Subscription] {
        match direction {
            Direction::Send => &self.send,
            Direction::Receive => &self.receive,
        }
    }

    pub fn subscriptions_mut(&mut self, direction: Direction) -> &mut Vec<Subscription> {
        match direction {
            Direction::Send => &mut self.send,
            Direction::Receive => &mut self.receive,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Subscription {
    /// A pattern, such as `Orders.*.Created`.
    pub topic: String,
    pub when: Option<When>,
}

keywords!(Direction { Send = "send", Receive = "receive" });

/// Points at one part of a solution.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Element {
    Solution,
    Topic { name: String },
    Party { name: String },
    Condition { name: String },
    Group { name: String },
    Link { name: String },
    Test { name: String },
    Channel { name: String },
    Alert { name: String },
    Exchange { name: String },
    Queue { name: String },
    Binding { name: String },
    Policy { name: String },
}

impl Element {
    pub fn topic(name: &str) -> Self {
        Self::Topic { name: name.into() }
    }

    pub fn party(name: &str) -> Self {
        Self::Party { name: name.into() }
    }

    pub fn condition(name: &str) -> Self {
        Self::Condition { name: name.into() }
    }

    pub fn group(name: &str) -> Self {
        Self::Group { name: name.into() }
    }

    pub fn link(name: &str) -> Self {
        Self::Link { name: name.into() }
    }

    pub fn test(name: &str) -> Self {
        Self::Test { name: name.into() }
    }

    pub fn channel(name: &str) -> Self {
        Self::Channel { name: name.into() }
    }

    pub fn alert(name: &str) -> Self {
        Self::Alert { name: name.into() }
    }

    pub fn exchange(name: &str) -> Self {
        Self::Exchange { name: name.into() }
    }

    pub fn queue(name: &str) -> Self {
        Self::Queue { name: name.into() }
    }

    pub fn policy(name: &str) -> Self {
        Self::Policy { name: name.into() }
    }

    /// One end of a binding.
    pub fn of(kind: Destination, name: &str) -> Self {
        if kind == Destination::Queue { Self::queue(name) } else { Self::exchange(name) }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Exchange { .. } | Self::Queue { .. } | Self::Binding { .. } | Self::Policy { .. })
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Solution => None,
            Self::Topic { name }
            | Self::Party { name }
            | Self::Condition { name }
            | Self::Group { name }
            | Self::Link { name }
            | Self::Test { name }
            | Self::Channel { name }
            | Self::Alert { name }
            | Self::Exchange { name }
            | Self::Queue { name }
            | Self::Binding { name }
            | Self::Policy { name } => Some(name),
        }
    }

    /// The element of the same kind that has another name.
    pub fn renamed(&self, name: &str) -> Self {
        match self {
            Self::Solution => Self::Solution,
            Self::Topic { .. } => Self::topic(name),
            Self::Party { .. } => Self::party(name),
            Self::Condition { .. } => Self::condition(name),
            Self::Group { .. } => Self::group(name),
            Self::Link { .. } => Self::link(name),
            Self::Test { .. } => Self::test(name),
            Self::Channel { .. } => Self::channel(name),
            Self::Alert { .. } => Self::alert(name),
            Self::Exchange { .. } => Self::exchange(name),
            Self::Queue { .. } => Self::queue(name),
            Self::Binding { .. } => Self::Binding { name: name.into() },
            Self::Policy { .. } => Self::policy(name),
        }
    }
}

impl std::fmt::Display for Element {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Solution => write!(f, "the solution"),
            Self::Topic { name } => write!(f, "topic {name}"),
            Self::Party { name } => write!(f, "party {name}"),
            Self::Condition { name } => write!(f, "condition {name}"),
            Self::Group { name } => write!(f, "group {name}"),
            Self::Link { name } => write!(f, "link {name}"),
            Self::Test { name } => write!(f, "routing test {name}"),
            Self::Channel { name } => write!(f, "channel {name}"),
            Self::Alert { name } => write!(f, "alert rule {name}"),
            Self::Exchange { name } => write!(f, "exchange {name}"),
            Self::Queue { name } => write!(f, "queue {name}"),
            Self::Binding { name } => write!(f, "binding {name}"),
            Self::Policy { name } => write!(f, "policy {name}"),
        }
    }
}
