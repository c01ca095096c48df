//! Reads the top of a solution file, its topics and its parties.

use super::node::{Node, Reader};
use super::{FORMAT, alerts, conditions, groups, links, plain, routing_tests};
use crate::condition::{NamedCondition, When};
use crate::diagnostic::Diagnostic;
use crate::solution::{Element, Party, Solution, Subscription, Topic};
use crate::transport::{Transport, TransportSettings};

/// None when the file is of another format, so that nothing more can be said about it.
pub(super) fn solution(reader: &mut Reader, root: Node) -> Option<Solution> {
    if let Some(node) = root.child("format")
        && let Some(format) = reader.number::<i64>(Some(node)).filter(|format| *format != FORMAT)
    {
        let message = format!("The file has format {format}, and this Harebell reads format {FORMAT}");
        let error = Diagnostic::error("unknown_format", &Element::Solution, message);
        reader
            .report(node.offset, error.key("format").hint("Open it with the Harebell that wrote it, or a newer one."));
        return None;
    }
    reader.table(
        root,
        &[
            "format",
            "name",
            "id",
            "description",
            "topics",
            "conditions",
            "parties",
            "groups",
            "links",
            "tests",
            "channels",
            "alerts",
            "exchanges",
            "queues",
            "bindings",
            "policies",
        ],
    );
    if root.child("name").is_none() {
        let error = Diagnostic::error("missing_key", &Element::Solution, "The solution has no name");
        reader.report(0, error.key("name").hint("Start the file with a line such as name = \"Shop\"."));
    }
    let name = reader.text(root.child("name")).unwrap_or_default();
    Some(Solution {
        id: reader.text(root.child("id")).unwrap_or_else(|| name.clone()),
        name,
        description: reader.text(root.child("description")),
        topics: each(reader, root.child("topics"), Element::topic, topic),
        conditions: each(reader, root.child("conditions"), Element::condition, |reader, node| NamedCondition {
            name: node.key.into(),
            condition: conditions::read(reader, node),
        }),
        parties: each(reader, root.child("parties"), Element::party, party),
        groups: each(reader, root.child("groups"), Element::group, groups::read),
        links: each(reader, root.child("links"), Element::link, links::read),
        tests: each(reader, root.child("tests"), Element::test, routing_tests::read),
        channels: each(reader, root.child("channels"), Element::channel, alerts::channel),
        alerts: each(reader, root.child("alerts"), Element::alert, alerts::rule),
        plain: plain::read(reader, root),
    })
}

pub(super) fn each<T>(
    reader: &mut Reader,
    table: Option<Node>,
    element: fn(&str) -> Element,
    read: fn(&mut Reader, Node) -> T,
) -> Vec<T> {
    reader.element = Element::Solution;
    let read = reader.entries(table).into_iter().map(|node| {
        reader.element = element(node.key);
        read(reader, node)
    });
    read.collect()
}

fn topic(reader: &mut Reader, node: Node) -> Topic {
    reader.table(node, &["description", "was", "subtopics", "transport"]);
    Topic {
        name: node.key.into(),
        description: reader.text(node.child("description")),
        was: reader.text(node.child("was")),
        subtopics: reader.texts(node.child("subtopics")),
        transport: node.child("transport").map(|node| transport(reader, node)).unwrap_or_default(),
    }
}

pub(super) fn transport(reader: &mut Reader, node: Node) -> TransportSettings {
    reader.table(node, Transport::KEYS);
    let mut settings = TransportSettings::default();
    for key in Transport::KEYS {
        reader.parsed(node.child(key), |text| settings.set(key, Some(text)));
    }
    settings
}

fn party(reader: &mut Reader, node: Node) -> Party {
    reader.table(node, &["description", "was", "groups", "send", "receive"]);
    Party {
        name: node.key.into(),
        description: reader.text(node.child("description")),
        was: reader.text(node.child("was")),
        groups: reader.texts(node.child("groups")),
        send: subscriptions(reader, node.child("send")),
        receive: subscriptions(reader, node.child("receive")),
    }
}

fn subscriptions(reader: &mut Reader, list: Option<Node>) -> Vec<Subscription> {
    reader.list(list).into_iter().filter_map(|node| subscription(reader, node)).collect()
}

fn subscription(reader: &mut Reader, node: Node) -> Option<Subscription> {
    if !node.is_table() {
        return Some(Subscription { topic: reader.text(Some(node))?, when: None });
    }
    reader.table(node, &["topic", "when"]);
    if node.child("topic").is_none() {
        reader.invalid(node, format!("An entry of {} needs a topic", node.key));
    }
    let when = node.child("when").and_then(|when| match when.is_table() {
        true => Some(When::Inline { condition: conditions::read(reader, when) }),
        false => reader.text(Some(when)).map(|name| When::Named { name }),
    });
    Some(Subscription { topic: reader.text(node.child("topic"))?, when })
}
