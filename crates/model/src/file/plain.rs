//! Reads and writes plain objects.

use serde_json::Value as Json;
use toml_edit::{InlineTable, Value};

use super::node::{Node, Reader};
use super::read::each;
use super::write::Entries;
use crate::Keyword;
use crate::plain::{Plain, PlainBinding, PlainExchange, PlainPolicy, PlainQueue, TypedArguments};
use crate::solution::Element;
use crate::topology::{Arguments, Destination, VOID};

pub(super) fn read(reader: &mut Reader, root: Node) -> Plain {
    Plain {
        exchanges: each(reader, root.child("exchanges"), Element::exchange, exchange),
        queues: each(reader, root.child("queues"), Element::queue, queue),
        policies: each(reader, root.child("policies"), Element::policy, policy),
        bindings: {
            reader.element = Element::Solution;
            reader.list(root.child("bindings")).into_iter().filter_map(|node| binding(reader, node)).collect()
        },
    }
}

fn exchange(reader: &mut Reader, node: Node) -> PlainExchange {
    reader.table(node, &["description", "type", "durable", "auto_delete", "internal", "arguments", "remove"]);
    let usual = PlainExchange::default();
    PlainExchange {
        name: node.key.into(),
        description: reader.text(node.child("description")),
        kind: reader.text(node.child("type")).unwrap_or(usual.kind),
        durable: reader.switch(node.child("durable")).unwrap_or(usual.durable),
        auto_delete: reader.switch(node.child("auto_delete")).unwrap_or_default(),
        internal: reader.switch(node.child("internal")).unwrap_or_default(),
        arguments: arguments(reader, node.child("arguments")),
        remove: reader.switch(node.child("remove")).unwrap_or_default(),
    }
}

fn queue(reader: &mut Reader, node: Node) -> PlainQueue {
    reader.table(node, &["description", "was", "type", "durable", "auto_delete", "arguments", "remove"]);
    let mut queue = PlainQueue {
        name: node.key.into(),
        description: reader.text(node.child("description")),
        was: reader.text(node.child("was")),
        kind: reader.keyword(node.child("type")),
        durable: reader.switch(node.child("durable")).unwrap_or(true),
        auto_delete: reader.switch(node.child("auto_delete")).unwrap_or_default(),
        arguments: arguments(reader, node.child("arguments")),
        remove: reader.switch(node.child("remove")).unwrap_or_default(),
    };
    if let Err(reason) = queue.lift_type() {
        reader.invalid(node, format!("The queue {} is not valid: {reason}", node.key));
    }
    queue
}

fn policy(reader: &mut Reader, node: Node) -> PlainPolicy {
    reader.table(node, &["pattern", "apply_to", "priority", "definition", "remove"]);
    let remove = reader.switch(node.child("remove")).unwrap_or_default();
    if node.child("pattern").is_none() && !remove {
        reader.invalid(node, "A policy needs a pattern, as in pattern = \"^orders\"");
    }
    PlainPolicy {
        name: node.key.into(),
        pattern: reader.text(node.child("pattern")).unwrap_or_default(),
        apply_to: reader.text(node.child("apply_to")).unwrap_or(PlainPolicy::default().apply_to),
        priority: reader.number(node.child("priority")).unwrap_or_default(),
        definition: arguments(reader, node.child("definition")),
        remove,
    }
}

fn binding(reader: &mut Reader, node: Node) -> Option<PlainBinding> {
    reader.table(node, &["source", "queue", "exchange", "key", "arguments", "remove"]);
    let (source, destination_type, destination) = match ["source", "queue", "exchange"].map(|key| node.child(key)) {
        [source @ Some(_), queue @ Some(_), None] => (source, Destination::Queue, queue),
        [source @ Some(_), None, exchange @ Some(_)] => (source, Destination::Exchange, exchange),
        _ => {
            reader.invalid(node, "A binding has a source, and either a queue or an exchange that it leads to");
            return None;
        }
    };
    let binding = PlainBinding {
        source: reader.text(source)?,
        destination: reader.text(destination)?,
        destination_type,
        routing_key: node.child("key").and_then(|key| reader.scalar(key)).unwrap_or_default(),
        arguments: arguments(reader, node.child("arguments")),
        remove: reader.switch(node.child("remove")).unwrap_or_default(),
    };
    reader.places.insert(binding.element(), node.offset);
    Some(binding)
}

fn arguments(reader: &mut Reader, table: Option<Node>) -> TypedArguments {
    TypedArguments(Arguments(reader.entries(table).into_iter().map(|it| (it.key.into(), value(reader, it))).collect()))
}

fn value(reader: &mut Reader, node: Node) -> Json {
    match (node.value(), node.items()) {
        (_, Some(items)) => items.into_iter().map(|item| value(reader, item)).collect(),
        (None, _) => Json::Object(arguments(reader, Some(node)).0.0.into_iter().collect()),
        (Some(Value::String(text)), _) => text.value().as_str().into(),
        (Some(Value::Integer(number)), _) => (*number.value()).into(),
        (Some(Value::Float(number)), _) if number.value().is_finite() => (*number.value()).into(),
        (Some(Value::Boolean(switch)), _) => (*switch.value()).into(),
        _ => {
            reader.invalid(node, format!("{} must be text, a number, true or false, a list or a table", node.key));
            VOID.into()
        }
    }
}

pub(super) fn write(root: Entries, plain: &Plain) -> Entries {
    let exchange = |it: &PlainExchange| {
        (Entries::default().with_some("description", it.description.as_ref()).with("type", &it.kind))
            .unless("durable", it.durable, true)
            .unless("auto_delete", it.auto_delete, false)
            .unless("internal", it.internal, false)
            .with_some("arguments", inline(&it.arguments))
            .unless("remove", it.remove, false)
    };
    let queue = |it: &PlainQueue| {
        (Entries::default().with_some("description", it.description.as_ref()).with_some("was", it.was.as_ref()))
            .with_some("type", it.kind.map(Keyword::word))
            .unless("durable", it.durable, true)
            .unless("auto_delete", it.auto_delete, false)
            .with_some("arguments", inline(&it.arguments))
            .unless("remove", it.remove, false)
    };
    let binding = |it: &PlainBinding| {
        (Entries::default().with("source", &it.source).with(it.destination_type.word(), &it.destination))
            .unless("key", &*it.routing_key, "")
            .with_some("arguments", inline(&it.arguments))
            .unless("remove", it.remove, false)
    };
    let policy = |it: &PlainPolicy| {
        (Entries::default().with("pattern", &it.pattern).unless("apply_to", &*it.apply_to, "all"))
            .unless("priority", it.priority, 0)
            .with_some("definition", inline(&it.definition))
            .unless("remove", it.remove, false)
    };
    root.section("exchanges", plain.exchanges.iter().map(|it| (&it.name, exchange(it))))
        .section("queues", plain.queues.iter().map(|it| (&it.name, queue(it))))
        .tables("bindings", plain.bindings.iter().map(binding))
        .section("policies", plain.policies.iter().map(|it| (&it.name, policy(it))))
}

fn inline(arguments: &TypedArguments) -> Option<InlineTable> {
    fn toml(json: &Json) -> Value {
        match json {
            Json::Null => VOID.into(),
            Json::Bool(switch) => (*switch).into(),
            Json::Number(number) => number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Value::from),
            Json::String(text) => text.into(),
            Json::Array(items) => items.iter().map(toml).collect(),
            Json::Object(entries) => {
                entries.iter().map(|(key, json)| (key, toml(json))).collect::<InlineTable>().into()
            }
        }
    }
    let entries = &arguments.0.0;
    (!entries.is_empty()).then(|| entries.iter().map(|(key, json)| (key, toml(json))).collect())
}
