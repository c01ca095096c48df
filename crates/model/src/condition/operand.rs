//! Reads the part of a message that a leaf tests. Whatever its source, a value comes out as JSON.

use std::borrow::Cow;
use std::cell::OnceCell;

use serde_json::Value;
use serde_json_path::JsonPath;
use uppsala::{Document, Parser};

use super::xpath::Xpath;
use super::{Leaf, MessageProperty, Operand, Undecided};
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
    Xpath(Xpath),
    Body,
}

impl Reader {
    pub fn new(leaf: &Leaf) -> Result<Self, String> {
        Ok(match &leaf.operand {
            Operand::Header { name } if name.is_empty() => return Err("a header has no name".into()),
            Operand::Header { name } => Self::Header(name.clone()),
            Operand::Property { name } => Self::Property(*name),
            Operand::Json { path } => {
                check_expression(path)?;
                let invalid = |error| format!("{path:?} is not a JSONPath such as $.total or $['order-id']: {error}");
                Self::Json(JsonPath::parse(path.trim()).map_err(invalid)?)
            }
            Operand::Xpath { path, namespaces } => Self::Xpath(Xpath::new(path, namespaces, leaf.op)?),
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
            Self::Xpath(path) => {
                let found = subject.xml().and_then(|document| path.find(document));
                found.map_err(Undecided::Unreadable)?.into_iter().map(Cow::Owned).collect()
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

/// Parsers recurse on brackets, so their depth is bounded as well as the length.
pub(crate) fn check_expression(text: &str) -> Result<(), String> {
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
