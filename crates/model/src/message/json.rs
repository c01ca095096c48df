//! Properties and headers as JSON that loses nothing.
//!
//! A string, a boolean, a void and an array are JSON's own. Any other value is an object whose one key is its type, and
//! numbers are text, as JavaScript would round them: `{"int64": "7"}`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value as Json, json};

use super::editing::check_short;
use super::{Properties, Table, Value};
use crate::limits;

/// The type of a string that is not UTF-8.
const RAW_STRING: &str = "string_base64";

impl Properties {
    pub fn to_json(&self) -> Json {
        let fields = self.fields().into_iter().map(|field| (field.name, field.value.into()));
        let headers = (!self.headers.is_empty()).then(|| ("headers".into(), table_to_json(&self.headers)));
        Json::Object(fields.chain(headers).collect())
    }

    pub fn from_json(json: &Json) -> Result<Self, String> {
        let mut properties = Self::default();
        for (name, value) in json.as_object().ok_or("the properties are not an object")? {
            match value {
                _ if name == "headers" => properties.headers = table_from_json(value, 0)?,
                Json::Null => {}
                Json::String(text) => properties.change_property(name, Some(text))?,
                other => properties.change_property(name, Some(&other.to_string()))?,
            }
        }
        Ok(properties)
    }
}

pub(super) fn table_to_json(table: &Table) -> Json {
    Json::Object(table.iter().map(|(name, value)| (name.clone(), value.to_json())).collect())
}

pub(super) fn table_from_json(json: &Json, depth: usize) -> Result<Table, String> {
    table(json.as_object().ok_or("a table is not an object")?, |value| Value::from_json(value, depth))
}

fn table(entries: &Map<String, Json>, read: impl Fn(&Json) -> Result<Value, String>) -> Result<Table, String> {
    let entry = |(name, value): (&String, _)| {
        check_short("a header's name", name)?;
        Ok((name.clone(), read(value)?))
    };
    entries.iter().map(entry).collect()
}

/// The depth of what lies within an array or a table.
fn deeper(depth: usize) -> Result<usize, String> {
    let too_deep = || format!("a header is nested more than {} deep", limits::HEADER_DEPTH);
    (depth < limits::HEADER_DEPTH).then_some(depth + 1).ok_or_else(too_deep)
}

impl Value {
    pub(super) fn to_json(&self) -> Json {
        match self {
            Self::Void => Json::Null,
            Self::Boolean(switch) => (*switch).into(),
            Self::String(bytes) => {
                self.as_text().map_or_else(|| json!({ RAW_STRING: BASE64_STANDARD.encode(bytes) }), Json::from)
            }
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
            Self::Table(table) => json!({ "table": table_to_json(table) }),
            other => json!({ other.type_name(): other.to_string() }),
        }
    }

    pub(super) fn from_json(json: &Json, depth: usize) -> Result<Self, String> {
        match json {
            Json::Array(items) => {
                let depth = deeper(depth)?;
                items.iter().map(|item| Self::from_json(item, depth)).collect::<Result<_, _>>().map(Self::Array)
            }
            Json::Object(entries) => match entries.iter().next().filter(|_| entries.len() == 1) {
                Some((kind, table)) if kind == "table" => table_from_json(table, deeper(depth)?).map(Self::Table),
                Some((kind, Json::String(text))) if kind == RAW_STRING => {
                    BASE64_STANDARD.decode(text).map(Self::String).map_err(|error| format!("{kind}: {error}"))
                }
                Some((kind, Json::String(text))) if kind != "array" => Self::parse(kind, text),
                Some((kind, Json::Number(number))) => Self::parse(kind, &number.to_string()),
                _ => Err(r#"an object must name one type, as {"int32": "7"} and {"table": {}} do"#.into()),
            },
            plain => Self::from_plain_json(plain),
        }
    }

    /// From JSON that knows nothing of AMQP's types.
    pub(crate) fn from_plain_json(json: &Json) -> Result<Self, String> {
        fn read(json: &Json, depth: usize) -> Result<Value, String> {
            Ok(match json {
                Json::Null => Value::Void,
                Json::Bool(switch) => Value::Boolean(*switch),
                Json::Number(number) => {
                    number.as_i64().map_or(Value::F64(number.as_f64().unwrap_or_default()), Value::I64)
                }
                Json::String(text) => text.as_str().into(),
                Json::Array(items) => {
                    Value::Array(items.iter().map(|item| read(item, deeper(depth)?)).collect::<Result<_, _>>()?)
                }
                Json::Object(entries) => Value::Table(table(entries, |value| read(value, deeper(depth)?))?),
            })
        }
        read(json, 0)
    }
}
