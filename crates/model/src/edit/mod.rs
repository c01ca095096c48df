//! The changes that people make to a design. Each keeps the references between elements whole.
//!
//! An edit is refused only when its result could not be saved or makes no sense on its own. One that leaves the
//! design invalid is accepted, because work passes through such states, and validation points them out.

mod elements;
mod subscriptions;
mod topics;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::group::GroupSettings;
use crate::solution::{Direction, Element, Solution, Subscription};
use crate::validate::check_size;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Edit {
    Rename {
        element: Element,
        to: String,
    },
    Describe {
        element: Element,
        description: String,
    },
    Remove {
        element: Element,
    },
    AddTopic {
        name: String,
    },
    AddSubtopic {
        topic: String,
        name: String,
    },
    RenameSubtopic {
        topic: String,
        name: String,
        to: String,
    },
    RemoveSubtopic {
        topic: String,
        name: String,
    },
    /// With a group, it sets that group's override. With no value, it clears the property.
    SetTransport {
        topic: String,
        group: Option<String>,
        key: String,
        value: Option<String>,
    },
    AddParty {
        name: String,
    },
    SetPartyGroups {
        party: String,
        groups: Vec<String>,
    },
    AddSubscription {
        party: String,
        direction: Direction,
        subscription: Subscription,
    },
    SetSubscription {
        party: String,
        direction: Direction,
        index: usize,
        subscription: Subscription,
    },
    RemoveSubscription {
        party: String,
        direction: Direction,
        index: usize,
    },
    AddGroup {
        name: String,
        settings: GroupSettings,
    },
    SetGroup {
        name: String,
        settings: GroupSettings,
    },
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The solution after an edit, and a line that says what was done.
///
/// `deployed` is the design as last deployed: a second rename must still name what the broker knows.
pub fn apply(solution: &Solution, edit: Edit, deployed: Option<&Solution>) -> Result<(Solution, String), Refusal> {
    let mut edited = solution.clone();
    let it = &mut edited;
    let summary = match edit {
        Edit::Rename { element, to } => elements::rename(it, &element, to.trim(), deployed),
        Edit::Describe { element, description } => elements::describe(it, &element, description.trim()),
        Edit::Remove { element } => elements::remove(it, &element),
        Edit::AddTopic { name } => elements::add_topic(it, name.trim()),
        Edit::AddSubtopic { topic, name } => topics::add_subtopic(it, &topic, name.trim()),
        Edit::RenameSubtopic { topic, name, to } => topics::rename_subtopic(it, &topic, &name, to.trim()),
        Edit::RemoveSubtopic { topic, name } => topics::remove_subtopic(it, &topic, &name),
        Edit::SetTransport { topic, group, key, value } => {
            topics::set_transport(it, &topic, group.as_deref(), &key, value.as_deref())
        }
        Edit::AddParty { name } => elements::add_party(it, name.trim()),
        Edit::SetPartyGroups { party, groups } => elements::set_party_groups(it, &party, groups),
        Edit::AddSubscription { party, direction, subscription } => {
            subscriptions::put(it, &party, direction, None, subscription)
        }
        Edit::SetSubscription { party, direction, index, subscription } => {
            subscriptions::put(it, &party, direction, Some(index), subscription)
        }
        Edit::RemoveSubscription { party, direction, index } => subscriptions::remove(it, &party, direction, index),
        Edit::AddGroup { name, settings } => elements::add_group(it, name.trim(), settings),
        Edit::SetGroup { name, settings } => elements::set_group(it, &name, settings),
    }?;
    check_size(&edited).map_err(Refusal)?;
    Ok((edited, summary))
}

type Outcome = Result<String, Refusal>;

fn missing(element: &Element) -> Refusal {
    Refusal(format!("There is no {element}"))
}

fn invalid(name: &str) -> impl Fn(String) -> Refusal {
    move |reason| Refusal(format!("{name:?} is not valid: {reason}"))
}

impl Solution {
    fn require(&self, element: &Element) -> Result<(), Refusal> {
        if self.contains(element) { Ok(()) } else { Err(missing(element)) }
    }

    fn topic_mut(&mut self, name: &str) -> Result<&mut crate::solution::Topic, Refusal> {
        self.topics.iter_mut().find(|topic| topic.name == name).ok_or_else(|| missing(&Element::topic(name)))
    }

    fn party_mut(&mut self, name: &str) -> Result<&mut crate::solution::Party, Refusal> {
        self.parties.iter_mut().find(|party| party.name == name).ok_or_else(|| missing(&Element::party(name)))
    }

    fn group_mut(&mut self, name: &str) -> Result<&mut crate::group::Group, Refusal> {
        self.groups.iter_mut().find(|group| group.name == name).ok_or_else(|| missing(&Element::group(name)))
    }

    fn subscriptions_mut(&mut self) -> impl Iterator<Item = &mut Subscription> {
        self.parties.iter_mut().flat_map(|party| party.send.iter_mut().chain(&mut party.receive))
    }

    /// Points every pattern that starts with the levels `from` at the levels `to`.
    fn repoint(&mut self, from: &str, to: &str) {
        for subscription in self.subscriptions_mut() {
            if let Some(rest) = below(&subscription.topic, from) {
                subscription.topic = format!("{to}{rest}");
            }
        }
    }

    /// Removes every subscription whose pattern starts with these levels.
    fn unsubscribe(&mut self, path: &str) {
        for party in &mut self.parties {
            party.send.retain(|subscription| below(&subscription.topic, path).is_none());
            party.receive.retain(|subscription| below(&subscription.topic, path).is_none());
        }
    }
}

/// What follows `parent` in `path`, dot included, if `path` is `parent` or lies below it.
fn below<'a>(path: &'a str, parent: &str) -> Option<&'a str> {
    path.strip_prefix(parent).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}
