//! Reads condition trees.

use toml_edit::Value;

use super::node::{Node, Reader};
use crate::condition::{Condition, Leaf, Literal, Number, Operand};

const KINDS: [&str; 9] = ["all", "any", "xor", "not", "header", "property", "json", "xpath", "body"];

/// A condition that cannot be read is reported, and an empty one stands in for it so that its name still resolves.
pub(super) fn read(reader: &mut Reader, node: Node) -> Condition {
    try_read(reader, node).unwrap_or(Condition::All { conditions: Vec::new() })
}

fn try_read(reader: &mut Reader, node: Node) -> Option<Condition> {
    let kinds: Vec<_> = KINDS.iter().filter_map(|kind| node.child(kind)).collect();
    let [kind] = kinds[..] else {
        reader.table(node, &[&KINDS[..], &["op", "value", "namespaces"]].concat());
        reader.invalid(node, format!("A condition needs exactly one of {}", KINDS.join(", ")));
        return None;
    };
    let others: &[&str] = match kind.key {
        "all" | "any" | "xor" | "not" => &[],
        "xpath" => &["op", "value", "namespaces"],
        _ => &["op", "value"],
    };
    reader.table(node, &[&[kind.key], others].concat());
    let mut children = || reader.list(Some(kind)).into_iter().map(|child| read(reader, child)).collect();
    Some(match kind.key {
        "all" => Condition::All { conditions: children() },
        "any" => Condition::Any { conditions: children() },
        "xor" => Condition::Xor { conditions: children() },
        "not" => Condition::Not { condition: Box::new(read(reader, kind)) },
        _ => Condition::Leaf(leaf(reader, node, kind)?),
    })
}

fn leaf(reader: &mut Reader, node: Node, kind: Node) -> Option<Leaf> {
    let operand = operand(reader, node, kind);
    if node.child("op").is_none() {
        reader.invalid(node, format!("The test on {} needs an op, such as \"=\" or \"exists\"", kind.key));
    }
    let op = reader.keyword(node.child("op"));
    let value = node.child("value").and_then(|value| literal(reader, value));
    Some(Leaf { operand: operand?, op: op?, value })
}

fn operand(reader: &mut Reader, node: Node, kind: Node) -> Option<Operand> {
    Some(match kind.key {
        "header" => Operand::Header { name: reader.text(Some(kind))? },
        "property" => Operand::Property { name: reader.keyword(Some(kind))? },
        "json" => Operand::Json { path: reader.text(Some(kind))? },
        "xpath" => Operand::Xpath {
            namespaces: (reader.entries(node.child("namespaces")).into_iter())
                .filter_map(|entry| Some((entry.key.into(), reader.text(Some(entry))?)))
                .collect(),
            path: reader.text(Some(kind))?,
        },
        _ => reader.parsed(Some(kind), |text| match text {
            "true" => Ok(Operand::Body),
            _ => Err("write body = true, and put the text to look for in value".into()),
        })?,
    })
}

fn literal(reader: &mut Reader, node: Node) -> Option<Literal> {
    match node.value() {
        Some(Value::String(text)) => Some(Literal::Text(text.value().clone())),
        Some(Value::Boolean(switch)) => Some(Literal::Boolean(*switch.value())),
        Some(Value::Integer(number)) => Some(Literal::Number(Number::Integer(*number.value()))),
        Some(Value::Float(number)) if number.value().is_finite() => {
            Some(Literal::Number(Number::Real(*number.value())))
        }
        Some(Value::Array(_)) => {
            Some(Literal::List(node.items()?.into_iter().filter_map(|item| literal(reader, item)).collect()))
        }
        _ => {
            reader.invalid(node, "value must be text, a finite number, true, false or a list; put a date in quotes");
            None
        }
    }
}
