//! The changes that people make to a design. Each keeps the references between elements whole.
//!
//! An edit is refused only when its result could not be saved or makes no sense on its own. One that leaves the
//! design invalid is accepted, because work passes through such states, and validation points them out.

mod alerts;
mod copies;
mod elements;
mod links;
mod plain;
mod references;
mod subscriptions;
mod topics;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::alerts::{AlertRule, Channel};
use crate::condition::{Condition, NamedCondition};
use crate::group::GroupSettings;
use crate::limits;
use crate::links::Link;
use crate::plain::{PlainBinding, PlainExchange, PlainPolicy, PlainQueue, QueueKind};
use crate::routing::RoutingTest;
use crate::solution::{Direction, Element, Solution, Subscription};
use crate::transport::{Preset, Transport};
use crate::validate::check_size;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Edit {
    /// Several edits as one, all or nothing.
    Batch {
        edits: Vec<Edit>,
    },
    Duplicate {
        elements: Vec<Element>,
    },
    /// Clears `was`, so that messages no longer follow a rename.
    ForgetRename {
        element: Element,
    },
    Rename {
        element: Element,
        to: String,
    },
    Describe {
        element: Element,
        description: String,
    },
    /// A plain object is only forgotten, with its bindings, and stays on the brokers.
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
    ApplyPreset {
        topic: String,
        group: Option<String>,
        preset: Preset,
    },
    AddCondition {
        name: String,
        condition: Condition,
    },
    SetCondition {
        name: String,
        condition: Condition,
    },
    AddTest {
        test: RoutingTest,
    },
    SetTest {
        test: RoutingTest,
    },
    /// Subscribes a party to a root topic and everything below it.
    Connect {
        party: String,
        direction: Direction,
        topic: String,
    },
    /// Removes every pattern that a party has under a root topic.
    Disconnect {
        party: String,
        direction: Direction,
        topic: String,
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
    /// This and the next are refused where the link would close a loop.
    AddLink {
        link: Link,
    },
    SetLink {
        link: Link,
    },
    AddAlert {
        rule: AlertRule,
    },
    SetAlert {
        rule: AlertRule,
    },
    AddChannel {
        channel: Channel,
    },
    SetChannel {
        channel: Channel,
    },
    AddExchange {
        exchange: PlainExchange,
    },
    SetExchange {
        exchange: PlainExchange,
    },
    AddQueue {
        queue: PlainQueue,
    },
    SetQueue {
        queue: PlainQueue,
    },
    /// Also takes out the arguments that the new type does not have.
    SetQueueType {
        name: String,
        to: QueueKind,
    },
    AddBinding {
        binding: PlainBinding,
    },
    /// `name` is the title of the binding that it replaces.
    SetBinding {
        name: String,
        binding: PlainBinding,
    },
    AddPolicy {
        policy: PlainPolicy,
    },
    SetPolicy {
        policy: PlainPolicy,
    },
    /// Marks a plain object to be deleted from the brokers, with its bindings, or takes that back.
    SetRemoval {
        element: Element,
        remove: bool,
    },
    /// Takes all that is so marked off the list.
    ForgetDeleted,
}

impl Edit {
    /// Each element that it renames, with its new name.
    pub fn renames(&self) -> Vec<(Element, String)> {
        match self {
            Self::Batch { edits } => edits.iter().flat_map(Self::renames).collect(),
            Self::Rename { element, to } => vec![(element.clone(), to.trim().into())],
            _ => Vec::new(),
        }
    }

    /// Gives transport properties these values. On a topic itself, one that is the default is cleared.
    pub(crate) fn settings(topic: &str, group: Option<&str>, settings: &[(&str, &str)]) -> Self {
        let edits = settings.iter().map(|&(key, value)| {
            let is_default = group.is_none() && Transport::property(key).is_some_and(|it| it.default == value);
            let (group, value) = (group.map(String::from), (!is_default).then(|| value.into()));
            Self::SetTransport { topic: topic.into(), group, key: key.into(), value }
        });
        Self::Batch { edits: edits.collect() }
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// The solution after an edit, and a line that says what was done.
///
/// `deployed` is the design as last deployed: a second rename must still name what the broker knows.
pub fn apply(solution: &Solution, edit: Edit, deployed: Option<&Solution>) -> Result<(Solution, String), Refusal> {
    let mut edited = solution.clone();
    let summary = apply_in_place(&mut edited, edit, deployed)?;
    check_size(&edited).map_err(Refusal)?;
    Ok((edited, summary))
}

pub(crate) fn apply_in_place(it: &mut Solution, edit: Edit, deployed: Option<&Solution>) -> Outcome {
    match edit {
        Edit::Batch { edits } => batch(it, edits, deployed),
        Edit::Duplicate { elements } => copies::duplicate(it, &elements),
        Edit::ForgetRename { element } => elements::forget_rename(it, &element),
        Edit::ApplyPreset { topic, group, preset } => {
            apply_in_place(it, Edit::settings(&topic, group.as_deref(), preset.settings()), deployed)?;
            Ok(format!("Make {topic} {preset}{}", group.map(|group| format!(" in {group}")).unwrap_or_default()))
        }
        Edit::AddCondition { name, condition } => elements::add_condition(it, name.trim(), condition),
        Edit::SetCondition { name, condition } => elements::set_condition(it, &name, condition),
        Edit::AddTest { test } => elements::add_test(it, test),
        Edit::SetTest { test } => elements::set_test(it, test),
        Edit::Connect { party, direction, topic } => {
            subscriptions::put(it, &party, direction, None, Subscription { topic: topic + ".#", when: None })
        }
        Edit::Disconnect { party, direction, topic } => subscriptions::disconnect(it, &party, direction, &topic),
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
        Edit::AddLink { link } => links::put(it, link, true),
        Edit::SetLink { link } => links::put(it, link, false),
        Edit::AddAlert { rule } => alerts::put_rule(it, rule, true),
        Edit::SetAlert { rule } => alerts::put_rule(it, rule, false),
        Edit::AddChannel { channel } => alerts::put_channel(it, channel, true),
        Edit::SetChannel { channel } => alerts::put_channel(it, channel, false),
        Edit::AddExchange { exchange } => plain::add(&mut it.plain, exchange),
        Edit::SetExchange { exchange } => plain::set(&mut it.plain, exchange),
        Edit::AddQueue { queue } => plain::add(&mut it.plain, plain::with_type_lifted(queue)?),
        Edit::SetQueue { queue } => plain::set(&mut it.plain, plain::with_type_lifted(queue)?),
        Edit::SetQueueType { name, to } => plain::set_queue_type(&mut it.plain, &name, to),
        Edit::AddBinding { binding } => plain::add(&mut it.plain, binding),
        Edit::SetBinding { name, binding } => plain::rebind(&mut it.plain, name, binding),
        Edit::AddPolicy { policy } => plain::add(&mut it.plain, policy),
        Edit::SetPolicy { policy } => plain::set(&mut it.plain, policy),
        Edit::SetRemoval { element, remove } => plain::set_removal(&mut it.plain, &element, remove),
        Edit::ForgetDeleted => plain::forget_deleted(&mut it.plain),
    }
}

fn batch(solution: &mut Solution, edits: Vec<Edit>, deployed: Option<&Solution>) -> Outcome {
    if edits.len() > limits::ELEMENTS {
        return Err(Refusal(format!("A batch holds at most {} edits", limits::ELEMENTS)));
    }
    let summaries: Vec<_> =
        edits.into_iter().map(|edit| apply_in_place(solution, edit, deployed)).collect::<Result<_, _>>()?;
    Ok(match &summaries[..] {
        [first, _, _, ..] => format!("{first}, and {} more changes", summaries.len() - 1),
        few => few.join("; "),
    })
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

    fn condition_mut(&mut self, name: &str) -> Result<&mut NamedCondition, Refusal> {
        self.conditions.iter_mut().find(|it| it.name == name).ok_or_else(|| missing(&Element::condition(name)))
    }

    fn test_mut(&mut self, name: &str) -> Result<&mut RoutingTest, Refusal> {
        self.tests.iter_mut().find(|test| test.name == name).ok_or_else(|| missing(&Element::test(name)))
    }
}

/// What follows `parent` in `path`, dot included, if `path` is `parent` or lies below it.
fn below<'a>(path: &'a str, parent: &str) -> Option<&'a str> {
    path.strip_prefix(parent).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}
