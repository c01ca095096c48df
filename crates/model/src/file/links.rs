//! Reads links.

use super::node::{Node, Reader};
use crate::links::{Link, LinkTls};

pub(super) fn read(reader: &mut Reader, node: Node) -> Link {
    reader.table(node, &["description", "from", "to", "topics", "tls"]);
    for (key, example) in [("from", "\"Edge\""), ("to", "\"Central\""), ("topics", "[\"Sensors.#\"]")] {
        if node.child(key).is_none() {
            reader.invalid(node, format!("A link needs {key}, as in {key} = {example}"));
        }
    }
    Link {
        name: node.key.into(),
        description: reader.text(node.child("description")),
        from: reader.text(node.child("from")).unwrap_or_default(),
        to: reader.text(node.child("to")).unwrap_or_default(),
        topics: reader.texts(node.child("topics")),
        tls: node.child("tls").map(|node| {
            let keys = ["ca", "certificate", "key"];
            reader.table(node, &keys);
            let [ca, certificate, key] = keys.map(|key| reader.text(node.child(key)));
            LinkTls { ca, certificate, key }
        }),
    }
}
