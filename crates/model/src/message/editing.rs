//! Changes properties and headers from the text that people type. What is not named keeps its type.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use ts_rs::TS;

use super::{Field, Properties, Value};
use crate::limits;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct FieldChange {
    pub name: String,
    /// Of a header. Left out, it keeps the type that it has, and a new one is a string.
    #[serde(rename = "type")]
    #[ts(optional)]
    pub kind: Option<String>,
    /// Null removes it.
    pub value: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FieldDifference {
    pub is_header: bool,
    pub name: String,
    pub before: Option<Field>,
    pub after: Option<Field>,
}

pub fn differences(before: &Properties, after: &Properties) -> Vec<FieldDifference> {
    let mut found = Vec::new();
    for (is_header, fields) in [(false, Properties::fields as fn(&_) -> _), (true, Properties::header_fields)] {
        let (before, after): (Vec<Field>, Vec<Field>) = (fields(before), fields(after));
        for name in before.iter().chain(&after).map(|field| &field.name).collect::<BTreeSet<_>>() {
            let [before, after] = [&before, &after].map(|side| side.iter().find(|it| it.name == *name).cloned());
            found.extend((before != after).then(|| FieldDifference { is_header, name: name.clone(), before, after }));
        }
    }
    found
}

impl Properties {
    pub fn change_header(&mut self, FieldChange { name, kind, value }: &FieldChange) -> Result<(), String> {
        let Some(text) = value else {
            return self.headers.remove(name).map(drop).ok_or_else(|| format!("there is no header {name:?}"));
        };
        check_short("a header's name", name)?;
        let present = self.headers.get(name).map(Value::type_name).filter(|kind| *kind != "void");
        let value = Value::parse(kind.as_deref().or(present).unwrap_or("string"), text);
        self.headers.insert(name.clone(), value.map_err(|reason| format!("the header {name}: {reason}"))?);
        Ok(())
    }

    pub fn change_property(&mut self, name: &str, text: Option<&str>) -> Result<(), String> {
        let byte = || {
            let invalid = |text| format!("{name} is a number from 0 to 255, and {text:?} is not");
            text.map(|text| text.trim().parse().map_err(|_| invalid(text))).transpose()
        };
        let slot = match name {
            "delivery_mode" => return byte().map(|mode| self.delivery_mode = mode),
            "priority" => return byte().map(|priority| self.priority = priority),
            "timestamp" => return text.map(seconds).transpose().map(|time| self.timestamp = time),
            "message_id" => &mut self.message_id,
            "correlation_id" => &mut self.correlation_id,
            "type" => &mut self.kind,
            "app_id" => &mut self.app_id,
            "user_id" => &mut self.user_id,
            "content_type" => &mut self.content_type,
            "content_encoding" => &mut self.content_encoding,
            "reply_to" => &mut self.reply_to,
            "expiration" => &mut self.expiration,
            "cluster_id" => &mut self.cluster_id,
            _ => return Err(format!("{name:?} is not an AMQP property, as message_id, type and content_type are")),
        };
        text.into_iter().try_for_each(|text| check_short(name, text))?;
        *slot = text.map(String::from);
        Ok(())
    }
}

/// For what AMQP carries as a short string.
pub fn check_short(what: &str, text: &str) -> Result<(), String> {
    if text.len() > limits::NAME_BYTES {
        Err(format!("{what} has {} bytes, and the limit is {}", text.len(), limits::NAME_BYTES))
    } else if text.contains('\0') {
        Err(format!("{what} holds a NUL character"))
    } else {
        Ok(())
    }
}

impl Value {
    /// Reads what `Display` writes, but arrays and tables as JSON.
    pub fn parse(kind: &str, whole: &str) -> Result<Self, String> {
        let text = whole.trim();
        let json = || serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"));
        let value = match kind {
            "string" => Some(whole.into()),
            "void" => Some(Self::Void),
            "boolean" => text.to_lowercase().parse().ok().map(Self::Boolean),
            "int8" => text.parse().ok().map(Self::I8),
            "uint8" => text.parse().ok().map(Self::U8),
            "int16" => text.parse().ok().map(Self::I16),
            "uint16" => text.parse().ok().map(Self::U16),
            "int32" => text.parse().ok().map(Self::I32),
            "uint32" => text.parse().ok().map(Self::U32),
            "int64" => text.parse().ok().map(Self::I64),
            "float" => text.parse().ok().map(Self::F32),
            "double" => text.parse().ok().map(Self::F64),
            "decimal" => {
                let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
                let parts = fraction.len().try_into().ok().zip(format!("{whole}{fraction}").parse().ok());
                parts.map(|(scale, digits)| Self::Decimal { scale, digits })
            }
            "bytes" => {
                let byte = |at: usize| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
                (0..text.len()).step_by(2).map(byte).collect::<Option<_>>().map(Self::Bytes)
            }
            "timestamp" => Some(Self::Timestamp(seconds(text)?)),
            "array" => Some(Self::from_json(&json()?, 0)?).filter(|value| matches!(value, Self::Array(_))),
            "table" => Some(Self::Table(super::json::table_from_json(&json()?, 1)?)),
            _ => return Err(format!("{kind:?} is not a type, as string, int32, int64, double and boolean are")),
        };
        value.ok_or_else(|| format!("{:?} is not of the type {kind}", &text[..text.floor_char_boundary(80)]))
    }
}

fn seconds(text: &str) -> Result<u64, String> {
    let seconds = text.trim().parse().ok().or_else(|| u64::try_from(parse_time(text)? / 1_000).ok());
    seconds.ok_or_else(|| format!("{text:?} is neither Unix seconds nor a time such as 2030-01-31T09:00:00Z"))
}

/// Unix milliseconds, from RFC 3339. With no zone it is UTC.
pub fn parse_time(text: &str) -> Option<i64> {
    let parse = |text: &str| OffsetDateTime::parse(text, &Rfc3339).ok();
    let time = parse(text.trim()).or_else(|| parse(&format!("{}Z", text.trim())))?;
    Some((time.unix_timestamp_nanos() / 1_000_000) as i64).filter(|time| *time >= 0)
}

pub fn format_time(unix_milliseconds: i64) -> String {
    let time = OffsetDateTime::from_unix_timestamp_nanos(i128::from(unix_milliseconds) * 1_000_000).ok();
    time.and_then(|time| time.format(&Rfc3339).ok()).unwrap_or_default()
}
