//! Reads the part of a message that a leaf tests. Whatever its source, a value comes out as JSON.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use serde_json_path::JsonPath;
use uppsala::xpath::{XPathEvaluator, XPathValue};
use uppsala::{Document, Parser};

use super::{MessageProperty, Operand, Undecided};
use crate::limits;
use crate::message::{self, Properties};

/// A message under test. Its body is parsed when a row first needs it, and only once.
pub struct Subject<'a> {
    topic: &'a str,
    properties: &'a Properties,
    body: &'a [u8],
    json: OnceCell<Result<Value, String>>,
    xml: OnceCell<Result<Document<'a>, String>>,
}

impl<'a> Subject<'a> {
    pub fn new(topic: &'a str, properties: &'a Properties, body: &'a [u8]) -> Self {
        Self { topic, properties, body, json: OnceCell::new(), xml: OnceCell::new() }
    }

    fn text(&self) -> Result<&'a str, String> {
        let text = str::from_utf8(self.body).map_err(|_| "the body is not UTF-8 text".to_string())?;
        Ok(text.trim_start_matches('\u{feff}'))
    }

    fn json(&self) -> Result<&Value, String> {
        let parse = || serde_json::from_str(self.text()?).map_err(|error| format!("the body is not JSON: {error}"));
        self.json.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    fn xml(&self) -> Result<&Document<'a>, String> {
        let parse = || {
            // An entity could name a file or an address, or expand without end.
            let parsed = Parser::new().with_forbid_entities(true).parse(self.text()?);
            let mut document = parsed.map_err(|error| format!("the body is not usable XML: {error}"))?;
            document.prepare_xpath();
            Ok(document)
        };
        self.xml.get_or_init(parse).as_ref().map_err(Clone::clone)
    }

    fn property(&self, name: MessageProperty) -> Option<Value> {
        let properties = self.properties;
        let text = match name {
            MessageProperty::Topic => return Some(self.topic.into()),
            MessageProperty::Priority => return properties.priority.map(Value::from),
            MessageProperty::Sender | MessageProperty::AppId => &properties.app_id,
            MessageProperty::Type => &properties.kind,
            MessageProperty::ContentType => &properties.content_type,
            MessageProperty::MessageId => &properties.message_id,
            MessageProperty::CorrelationId => &properties.correlation_id,
        };
        text.as_deref().map(Value::from)
    }
}

pub(super) enum Reader {
    Header(String),
    Property(MessageProperty),
    Json(JsonPath),
    Xpath(String, XPathEvaluator),
    Body,
}

impl Reader {
    pub fn new(operand: &Operand) -> Result<Self, String> {
        Ok(match operand {
            Operand::Header { name } if name.is_empty() => return Err("a header has no name".into()),
            Operand::Header { name } => Self::Header(name.clone()),
            Operand::Property { name } => Self::Property(*name),
            Operand::Json { path } => {
                check_expression(path)?;
                let invalid = |error| format!("{path:?} is not a JSONPath such as $.total: {error}");
                Self::Json(JsonPath::parse(path).map_err(invalid)?)
            }
            Operand::Xpath { path, namespaces } => Self::Xpath(path.clone(), xpath(path, namespaces)?),
            Operand::Body => Self::Body,
        })
    }

    /// A path can find several values. A missing operand gives none.
    pub fn read<'a>(&self, subject: &'a Subject) -> Result<Vec<Cow<'a, Value>>, Undecided> {
        let owned = |value: Option<Value>| value.into_iter().map(Cow::Owned).collect();
        Ok(match self {
            Self::Header(name) => owned(subject.properties.headers.get(name).map(header)),
            Self::Property(name) => owned(subject.property(*name)),
            Self::Body => owned(Some(subject.text().map_err(Undecided::Unreadable)?.into())),
            Self::Json(path) => {
                path.query(subject.json().map_err(Undecided::Unreadable)?).into_iter().map(Cow::Borrowed).collect()
            }
            Self::Xpath(path, evaluator) => {
                let document = subject.xml().map_err(Undecided::Unreadable)?;
                let text = |value: XPathValue| Value::from(value.to_string_value(document));
                let found = evaluator.evaluate(document, document.root(), path);
                match found.map_err(|error| Undecided::Unreadable(format!("{path:?} fails on this body: {error}")))? {
                    XPathValue::NodeSet(nodes) => {
                        nodes.into_iter().map(|node| Cow::Owned(text(XPathValue::NodeSet(vec![node])))).collect()
                    }
                    XPathValue::Boolean(holds) => owned(Some(holds.into())),
                    XPathValue::Number(number) if number.is_nan() => Vec::new(),
                    other => owned(Some(text(other))),
                }
            }
        })
    }
}

fn header(value: &message::Value) -> Value {
    match value {
        message::Value::Void => Value::Null,
        message::Value::Boolean(switch) => (*switch).into(),
        message::Value::Array(items) => items.iter().map(header).collect(),
        message::Value::Table(table) => table.iter().map(|(key, value)| (key.clone(), header(value))).collect(),
        other => other.as_integer().map_or_else(|| other.to_string().into(), Value::from),
    }
}

fn xpath(path: &str, namespaces: &BTreeMap<String, String>) -> Result<XPathEvaluator, String> {
    /// Strings and axes are matched too, only so that they are passed over.
    static PREFIX: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|[\w.-]+::|([\w.-]+):"#).expect("the expression is fixed"));
    check_expression(path)?;
    // The library lets a prefix that nobody declared match nothing, which would filter every message out.
    let mut prefixes = PREFIX.captures_iter(path).filter_map(|found| Some(found.get(1)?.as_str()));
    if let Some(prefix) = prefixes.find(|prefix| *prefix != "xml" && !namespaces.contains_key(*prefix)) {
        return Err(format!("{path:?} uses the prefix {prefix:?}, which has no namespace"));
    }
    let mut evaluator = XPathEvaluator::new().with_max_node_visits(limits::XPATH_STEPS);
    namespaces.iter().for_each(|(prefix, uri)| evaluator.add_namespace(prefix, uri));
    let empty = Document::new();
    (evaluator.evaluate(&empty, empty.root(), path))
        .map_err(|error| format!("{path:?} is not an XPath such as /order/total: {error}"))?;
    Ok(evaluator)
}

/// Parsers recurse on brackets, so their depth is bounded as well as the length.
pub(super) fn check_expression(text: &str) -> Result<(), String> {
    let depths = text.chars().scan(0_usize, |depth, c| {
        *depth = (*depth + usize::from(matches!(c, '(' | '['))).saturating_sub(usize::from(matches!(c, ')' | ']')));
        Some(*depth)
    });
    if text.is_empty() {
        Err("an expression is empty".into())
    } else if text.len() > limits::EXPRESSION_BYTES {
        Err(format!("an expression has {} bytes, and the limit is {}", text.len(), limits::EXPRESSION_BYTES))
    } else if depths.max() > Some(limits::EXPRESSION_DEPTH) {
        Err(format!("an expression has brackets nested more than {} deep", limits::EXPRESSION_DEPTH))
    } else {
        Ok(())
    }
}
