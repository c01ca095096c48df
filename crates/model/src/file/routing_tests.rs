//! Reads routing tests.

use std::collections::BTreeMap;

use super::node::{Node, Reader};
use crate::routing::{RoutingTest, Sample};

pub(super) fn read(reader: &mut Reader, node: Node) -> RoutingTest {
    reader.table(node, &["topic", "sender", "group", "headers", "properties", "body", "receivers"]);
    for (key, example) in [("topic", "\"Orders.Created\""), ("receivers", "[\"Billing\"], or [] for nobody")] {
        if node.child(key).is_none() {
            reader.invalid(node, format!("A routing test needs {key}, as in {key} = {example}"));
        }
    }
    RoutingTest {
        name: node.key.into(),
        group: reader.text(node.child("group")),
        sample: Sample {
            topic: reader.text(node.child("topic")).unwrap_or_default(),
            sender: reader.text(node.child("sender")),
            headers: values(reader, node.child("headers")),
            properties: values(reader, node.child("properties")),
            body: reader.text(node.child("body")).unwrap_or_default(),
        },
        receivers: reader.texts(node.child("receivers")),
    }
}

fn values(reader: &mut Reader, table: Option<Node>) -> BTreeMap<String, String> {
    reader.entries(table).into_iter().filter_map(|entry| Some((entry.key.into(), reader.scalar(entry)?))).collect()
}
