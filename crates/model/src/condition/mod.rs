//! Conditions: trees of tests on a message, which narrow a subscription.

mod comparison;
mod matcher;
mod operand;
mod text;
mod xpath;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::comparison::{OperatorChoice, Takes};
pub(crate) use self::matcher::check_depth;
pub use self::matcher::{ConditionRow, Decision, Matcher, Undecided, Verdict, any_holds};
pub use self::operand::Subject;
pub(crate) use self::operand::check_expression;
use crate::keyword::keywords;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Condition {
    All { conditions: Vec<Condition> },
    Any { conditions: Vec<Condition> },
    Xor { conditions: Vec<Condition> },
    Not { condition: Box<Condition> },
    Leaf(Leaf),
}

impl Condition {
    pub fn children(&self) -> &[Condition] {
        match self {
            Self::All { conditions } | Self::Any { conditions } | Self::Xor { conditions } => conditions,
            Self::Not { condition } => std::slice::from_ref(condition),
            Self::Leaf(_) => &[],
        }
    }

    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            branch => branch.children().iter().flat_map(Self::leaves).collect(),
        }
    }

    pub fn leaves_mut(&mut self) -> Vec<&mut Leaf> {
        match self {
            Self::All { conditions } | Self::Any { conditions } | Self::Xor { conditions } => {
                conditions.iter_mut().flat_map(Self::leaves_mut).collect()
            }
            Self::Not { condition } => condition.leaves_mut(),
            Self::Leaf(leaf) => vec![leaf],
        }
    }

    /// A lone leaf has depth 1.
    pub fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedCondition {
    pub name: String,
    pub condition: Condition,
}

/// The condition on a subscription.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum When {
    Named { name: String },
    Inline { condition: Condition },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Leaf {
    pub operand: Operand,
    pub op: Operator,
    pub value: Option<Literal>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Operand {
    Header { name: String },
    Property { name: MessageProperty },
    Json { path: String },
    Xpath { path: String, namespaces: BTreeMap<String, String> },
    Body,
}

keywords!(MessageProperty {
    Topic = "topic",
    Sender = "sender",
    Type = "type",
    ContentType = "content_type",
    MessageId = "message_id",
    CorrelationId = "correlation_id",
    Priority = "priority",
    AppId = "app_id",
});

keywords!(Operator {
    Equal = "=",
    NotEqual = "!=",
    Less = "<",
    AtMost = "<=",
    Greater = ">",
    AtLeast = ">=",
    Contains = "contains",
    StartsWith = "starts_with",
    EndsWith = "ends_with",
    Matches = "matches",
    In = "in",
    Exists = "exists",
    Empty = "empty",
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Literal {
    Text(String),
    Number(#[ts(type = "string")] Number),
    Boolean(bool),
    List(Vec<Literal>),
}

/// A finite number. JSON carries it as text, because JavaScript rounds integers above 2^53.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Number {
    Integer(i64),
    Real(f64),
}

impl Number {
    fn real(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }
}

impl std::str::FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite()).map(Self::Real);
        text.parse().ok().map(Self::Integer).or_else(real).ok_or_else(|| format!("\"{text}\" is not a number"))
    }
}

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Number> for String {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => integer.to_string(),
            Number::Real(real) => format!("{real:?}"),
        }
    }
}
