//! An AMQP message, with every header's type kept, so that it can be sent again as it was.

mod editing;
mod json;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::phrase::{self, Phrase};

pub use self::editing::{FieldChange, FieldDifference, check_short, differences, format_time, parse_time};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message {
    pub exchange: String,
    pub routing_key: String,
    pub properties: Properties,
    pub body: Vec<u8>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Properties {
    pub content_type: Option<String>,
    pub content_encoding: Option<String>,
    pub headers: Table,
    pub delivery_mode: Option<u8>,
    pub priority: Option<u8>,
    pub correlation_id: Option<String>,
    pub reply_to: Option<String>,
    pub expiration: Option<String>,
    pub message_id: Option<String>,
    /// Unix seconds.
    pub timestamp: Option<u64>,
    pub kind: Option<String>,
    pub user_id: Option<String>,
    pub app_id: Option<String>,
    pub cluster_id: Option<String>,
}

impl Properties {
    /// The properties that are set, for people to read.
    pub fn fields(&self) -> Vec<Field> {
        let numbers = [
            ("delivery_mode", self.delivery_mode.map(Value::U8)),
            ("priority", self.priority.map(Value::U8)),
            ("timestamp", self.timestamp.map(Value::Timestamp)),
        ];
        let numbers = numbers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let texts = self.texts().map(|(name, text)| (name, text.into()));
        texts.chain(numbers).map(|(name, value)| Field::new(name, &value)).collect()
    }

    /// In AMQP's encoding.
    pub fn size(&self) -> usize {
        let numbers = self.delivery_mode.iter().chain(&self.priority).count() + 8 * self.timestamp.iter().count();
        let headers = if self.headers.is_empty() { 0 } else { table_size(&self.headers) };
        2 + self.texts().map(|(_, text)| 1 + text.len()).sum::<usize>() + numbers + headers
    }

    /// Those that are short strings, and are set.
    pub fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("message_id", &self.message_id),
            ("correlation_id", &self.correlation_id),
            ("type", &self.kind),
            ("app_id", &self.app_id),
            ("user_id", &self.user_id),
            ("content_type", &self.content_type),
            ("content_encoding", &self.content_encoding),
            ("reply_to", &self.reply_to),
            ("expiration", &self.expiration),
            ("cluster_id", &self.cluster_id),
        ];
        all.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }

    pub fn header_fields(&self) -> Vec<Field> {
        self.headers.iter().map(|(name, value)| Field::new(name, value)).collect()
    }
}

/// A property or a header as text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    #[serde(deserialize_with = "phrase::one")]
    pub kind: Phrase,
    pub value: String,
    /// An array or a table as it is edited: JSON that names the type of each number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub typed: Option<String>,
}

impl Field {
    fn new(name: &str, value: &Value) -> Self {
        let typed = match value {
            Value::Array(_) => Some(value.to_json().to_string()),
            Value::Table(table) => Some(json::table_to_json(table).to_string()),
            _ => None,
        };
        Self { name: name.into(), kind: value.type_name(), value: value.to_string(), typed }
    }
}

pub type Table = BTreeMap<String, Value>;

fn table_size(table: &Table) -> usize {
    4 + table.iter().map(|(name, value)| 1 + name.len() + value.size()).sum::<usize>()
}

/// The value of a header.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Void,
    Boolean(bool),
    I8(i8),
    U8(u8),
    I16(i16),
    U16(u16),
    I32(i32),
    U32(u32),
    I64(i64),
    F32(f32),
    F64(f64),
    Decimal {
        scale: u8,
        digits: u32,
    },
    /// AMQP does not promise that a string is UTF-8.
    String(Vec<u8>),
    Bytes(Vec<u8>),
    /// Unix seconds.
    Timestamp(u64),
    Array(Vec<Value>),
    Table(Table),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::String(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::I8(number) => Some(number.into()),
            Self::U8(number) => Some(number.into()),
            Self::I16(number) => Some(number.into()),
            Self::U16(number) => Some(number.into()),
            Self::I32(number) => Some(number.into()),
            Self::U32(number) => Some(number.into()),
            Self::I64(number) => Some(number),
            _ => None,
        }
    }

    fn size(&self) -> usize {
        1 + match self {
            Self::Void => 0,
            Self::Boolean(_) | Self::I8(_) | Self::U8(_) => 1,
            Self::I16(_) | Self::U16(_) => 2,
            Self::I32(_) | Self::U32(_) | Self::F32(_) => 4,
            Self::Decimal { .. } => 5,
            Self::I64(_) | Self::F64(_) | Self::Timestamp(_) => 8,
            Self::String(bytes) | Self::Bytes(bytes) => 4 + bytes.len(),
            Self::Array(items) => 4 + items.iter().map(Self::size).sum::<usize>(),
            Self::Table(table) => table_size(table),
        }
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Boolean(_) => "boolean",
            Self::I8(_) => "int8",
            Self::U8(_) => "uint8",
            Self::I16(_) => "int16",
            Self::U16(_) => "uint16",
            Self::I32(_) => "int32",
            Self::U32(_) => "uint32",
            Self::I64(_) => "int64",
            Self::F32(_) => "float",
            Self::F64(_) => "double",
            Self::Decimal { .. } => "decimal",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Timestamp(_) => "timestamp",
            Self::Array(_) => "array",
            Self::Table(_) => "table",
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::I64(number)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::I32(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::F64(number)
    }
}

impl From<bool> for Value {
    fn from(switch: bool) -> Self {
        Self::Boolean(switch)
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        /// RFC 3339 has no year past 9999. A larger value is usually milliseconds, sent by mistake.
        const LAST_SECOND: u64 = 253_402_300_799;
        let nested = |value: &Value| value.as_text().map_or_else(|| value.to_string(), |text| format!("{text:?}"));
        match self {
            Self::Void => write!(f, "null"),
            Self::Boolean(value) => write!(f, "{value}"),
            Self::F32(number) => write!(f, "{number}"),
            Self::F64(number) => write!(f, "{number}"),
            Self::Decimal { scale, digits } => {
                let digits = format!("{digits:0width$}", width = usize::from(*scale) + 1);
                let (whole, fraction) = digits.split_at(digits.len() - usize::from(*scale));
                write!(f, "{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
            }
            Self::String(bytes) => write!(f, "{}", String::from_utf8_lossy(bytes)),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Self::Timestamp(seconds @ ..=LAST_SECOND) => {
                let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(*seconds);
                write!(f, "{}", humantime::format_rfc3339_seconds(time))
            }
            Self::Timestamp(number) => write!(f, "{number}"),
            Self::Array(items) => write!(f, "[{}]", items.iter().map(nested).collect::<Vec<_>>().join(", ")),
            Self::Table(table) => {
                let entries: Vec<_> = table.iter().map(|(key, value)| format!("{key}: {}", nested(value))).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
            integer => write!(f, "{}", integer.as_integer().unwrap_or_default()),
        }
    }
}
