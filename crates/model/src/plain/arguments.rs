//! Arguments as rows of a form. JSON would not do there: a script's numbers cannot tell 1 from 1.0, nor hold 64 bits.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::keyword::keywords;
use crate::limits;
use crate::topology::{Arguments, VOID, text};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(into = "Vec<ArgumentRow>", try_from = "Vec<ArgumentRow>")]
pub struct TypedArguments(#[ts(as = "Vec<ArgumentRow>")] pub Arguments);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ArgumentRow {
    pub key: String,
    #[serde(rename = "type")]
    pub kind: ArgumentType,
    /// As typed. A list or a table is JSON.
    pub value: String,
}

keywords!(ArgumentType {
    Text = "text",
    Integer = "integer",
    Float = "float",
    Boolean = "boolean",
    List = "list",
    Table = "table",
    Void = "void",
});

impl ArgumentRow {
    /// Takes the type from the spelling, as a command line must. Double quotes make text of anything.
    pub fn spelled(key: &str, spelling: &str) -> Self {
        Self::of(key.into(), &serde_json::from_str(spelling).unwrap_or_else(|_| spelling.into()))
    }

    fn of(key: String, value: &Value) -> Self {
        let kind = ArgumentType::of(value);
        Self { key, kind, value: if kind == ArgumentType::Void { String::new() } else { text(value) } }
    }

    fn read(&self) -> Result<Value, String> {
        let typed = self.value.trim();
        let (value, expected) = match self.kind {
            ArgumentType::Text => return Ok(self.value.as_str().into()),
            ArgumentType::Void => return Ok(VOID.into()),
            ArgumentType::Integer => (typed.parse::<i64>().ok().map(Value::from), "a whole number"),
            ArgumentType::Float => (typed.parse::<f64>().ok().map(Value::from), "a number"),
            ArgumentType::Boolean => (typed.to_lowercase().parse::<bool>().ok().map(Value::from), "true or false"),
            ArgumentType::List => (serde_json::from_str(typed).ok(), "a list such as [\"a\", \"b\"]"),
            ArgumentType::Table => (serde_json::from_str(typed).ok(), "a table such as {\"a\": 1}"),
        };
        value.filter(|it| ArgumentType::of(it) == self.kind).ok_or_else(|| format!("{} must be {expected}", self.key))
    }
}

impl ArgumentType {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Void,
            Value::String(text) if text == VOID => Self::Void,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_f64() => Self::Float,
            Value::Number(_) => Self::Integer,
            Value::String(_) => Self::Text,
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Table,
        }
    }
}

impl TypedArguments {
    /// That AMQP and a solution file can both hold them.
    pub(crate) fn check(&self) -> Result<(), String> {
        fn check_value(key: &str, value: &Value, depth: usize) -> Result<usize, String> {
            let size = match value {
                _ if key.len() > limits::NAME_BYTES => {
                    return Err(format!("a key has at most {} bytes", limits::NAME_BYTES));
                }
                _ if depth > limits::HEADER_DEPTH => {
                    return Err(format!("{key} is nested more than {} deep", limits::HEADER_DEPTH));
                }
                Value::Number(number) if !number.is_f64() && !number.is_i64() => {
                    return Err(format!("{key} is too large for AMQP"));
                }
                Value::Null => return Err(format!("{key} holds a null. RabbitMQ spells that \"{VOID}\"")),
                Value::Array(items) => items.iter().map(|it| check_value(key, it, depth + 1)).sum::<Result<_, _>>()?,
                Value::Object(entries) => {
                    entries.iter().map(|(key, it)| check_value(key, it, depth + 1)).sum::<Result<_, _>>()?
                }
                value => value.as_str().map_or(8, str::len),
            };
            Ok(key.len() + size)
        }
        let size: usize = self.0.0.iter().map(|(key, value)| check_value(key, value, 0)).sum::<Result<_, _>>()?;
        let too_large = || format!("its arguments have more than {} KiB", limits::HEADER_BYTES >> 10);
        (size <= limits::HEADER_BYTES).then_some(()).ok_or_else(too_large)
    }
}

impl From<TypedArguments> for Vec<ArgumentRow> {
    fn from(arguments: TypedArguments) -> Self {
        arguments.0.0.into_iter().map(|(key, value)| ArgumentRow::of(key, &value)).collect()
    }
}

impl TryFrom<Vec<ArgumentRow>> for TypedArguments {
    type Error = String;

    fn try_from(rows: Vec<ArgumentRow>) -> Result<Self, String> {
        let mut arguments = Arguments::default();
        for row in rows {
            if arguments.0.insert(row.key.clone(), row.read()?).is_some() {
                return Err(format!("{} is given twice", row.key));
            }
        }
        Ok(Self(arguments))
    }
}
