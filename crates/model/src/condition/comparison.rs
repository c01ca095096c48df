//! The operators. A condition's own value decides how it compares: as a number, as text, or as true and false.

use std::borrow::Cow;
use std::cmp::Ordering;

use regex::{Regex, RegexBuilder};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::operand::check_expression;
use super::{Leaf, Literal, Number, Operator};
use crate::keyword::keywords;
use crate::{Keyword, limits};

pub(super) struct Comparison {
    op: Operator,
    /// One, but for `in`, `exists` and `empty`.
    literals: Vec<Literal>,
    regex: Option<Regex>,
}

impl Comparison {
    pub fn new(leaf: &Leaf) -> Result<Self, String> {
        let op = leaf.op;
        let is_single = |literal: &Literal| !matches!(literal, Literal::List(_));
        let literals = match (op.takes(), &leaf.value) {
            (Takes::Nothing, None) => Ok(Vec::new()),
            (Takes::Nothing, Some(_)) => Err("takes no value"),
            (_, None) => Err("needs a value"),
            (Takes::List, Some(Literal::List(items))) if items.iter().all(is_single) => Ok(items.clone()),
            (Takes::List, _) => Err("needs a list of single values"),
            (_, Some(Literal::List(_))) => Err("needs a single value; for a list, use \"in\""),
            (Takes::Text, Some(Literal::Boolean(_) | Literal::Number(_))) => Err("needs text, in quotes"),
            (Takes::Ordered, Some(Literal::Boolean(_))) => Err("needs a number or text"),
            (_, Some(literal)) => Ok(vec![literal.clone()]),
        };
        let literals = literals.map_err(|need| format!("\"{op}\" {need}"))?;
        let regex = match (op, &literals[..]) {
            (Operator::Matches, [Literal::Text(text)]) => Some(regex(text)?),
            _ => None,
        };
        Ok(Self { op, literals, regex })
    }

    pub fn accepts(&self, value: &Value) -> bool {
        let ordered =
            |wanted: fn(Ordering) -> bool| self.literals.iter().any(|it| order(value, it).is_some_and(wanted));
        let textual = |test: fn(&str, &str) -> bool| match (&self.literals[..], text(value)) {
            ([Literal::Text(wanted)], Some(text)) => test(&text, wanted),
            _ => false,
        };
        match self.op {
            Operator::Equal | Operator::In => ordered(Ordering::is_eq),
            Operator::NotEqual => !ordered(Ordering::is_eq),
            Operator::Less => ordered(Ordering::is_lt),
            Operator::AtMost => ordered(Ordering::is_le),
            Operator::Greater => ordered(Ordering::is_gt),
            Operator::AtLeast => ordered(Ordering::is_ge),
            Operator::Contains => match value {
                Value::Array(items) => items.iter().any(|item| order(item, &self.literals[0]) == Some(Ordering::Equal)),
                _ => textual(|text, wanted| text.contains(wanted)),
            },
            Operator::StartsWith => textual(|text, wanted| text.starts_with(wanted)),
            Operator::EndsWith => textual(|text, wanted| text.ends_with(wanted)),
            Operator::Matches => {
                self.regex.as_ref().zip(text(value)).is_some_and(|(regex, text)| regex.is_match(&text))
            }
            Operator::Exists => true,
            Operator::Empty => match value {
                Value::Null => true,
                Value::String(text) => text.is_empty(),
                Value::Array(items) => items.is_empty(),
                Value::Object(entries) => entries.is_empty(),
                Value::Bool(_) | Value::Number(_) => false,
            },
        }
    }
}

/// None for null, a list or an object.
fn text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string().into()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// None when the two cannot be compared.
fn order(value: &Value, literal: &Literal) -> Option<Ordering> {
    let text = text(value)?;
    match literal {
        Literal::Text(wanted) => Some((*text).cmp(wanted)),
        Literal::Boolean(wanted) => Some(text.trim().to_lowercase().parse::<bool>().ok()?.cmp(wanted)),
        Literal::Number(wanted) => match (text.trim().parse::<i128>(), wanted) {
            // As floating point, ids above 2^53 would equal their neighbours.
            (Ok(found), Number::Integer(wanted)) => Some(found.cmp(&i128::from(*wanted))),
            _ => text.parse::<Number>().ok()?.real().partial_cmp(&wanted.real()),
        },
        Literal::List(_) => None,
    }
}

fn regex(text: &str) -> Result<Regex, String> {
    check_expression(text)?;
    RegexBuilder::new(text).size_limit(limits::REGEX_PROGRAM_BYTES).build().map_err(|error| {
        if matches!(error, regex::Error::CompiledTooBig(_)) {
            let advice = r"Use + for a large count, or [A-Za-z0-9_] for \w, which covers every script";
            return format!("{text:?} compiles to more than {} MiB. {advice}", limits::REGEX_PROGRAM_BYTES >> 20);
        }
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("{text:?} is not a usable regular expression: {reason}")
    })
}

keywords!(
    /// The value that an operator needs. `ordered` is a number or text.
    Takes { Nothing = "nothing", Any = "any", Ordered = "ordered", Text = "text", List = "list" }
);

#[derive(Debug, Clone, Serialize, TS)]
pub struct OperatorChoice {
    pub op: Operator,
    pub label: &'static str,
    pub takes: Takes,
}

impl Operator {
    pub fn choices() -> Vec<OperatorChoice> {
        Self::ALL.iter().map(|op| op.choice()).collect()
    }

    fn takes(self) -> Takes {
        self.choice().takes
    }

    fn choice(self) -> OperatorChoice {
        let (label, takes) = match self {
            Self::Equal => ("is", Takes::Any),
            Self::NotEqual => ("is not", Takes::Any),
            Self::Less => ("is less than", Takes::Ordered),
            Self::AtMost => ("is at most", Takes::Ordered),
            Self::Greater => ("is more than", Takes::Ordered),
            Self::AtLeast => ("is at least", Takes::Ordered),
            Self::Contains => ("contains", Takes::Text),
            Self::StartsWith => ("starts with", Takes::Text),
            Self::EndsWith => ("ends with", Takes::Text),
            Self::Matches => ("matches regex", Takes::Text),
            Self::In => ("is one of", Takes::List),
            Self::Exists => ("exists", Takes::Nothing),
            Self::Empty => ("is empty", Takes::Nothing),
        };
        OperatorChoice { op: self, label, takes }
    }
}
