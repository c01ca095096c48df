//! Conditions: that each test makes sense and each expression compiles.

use regex::RegexBuilder;
use serde_json_path::JsonPath;

use crate::condition::{Condition, Leaf, Literal, Operand, Operator, When};
use crate::diagnostic::Diagnostic;
use crate::solution::{Direction, Element, Solution};
use crate::{Keyword, limits};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    for named in &solution.conditions {
        let element = Element::condition(&named.name);
        let message = |reason| format!("Condition {}: {reason}", named.name);
        found.extend(
            problems(&named.condition)
                .into_iter()
                .map(|it| Diagnostic::error("invalid_condition", &element, message(it))),
        );
    }
    for party in &solution.parties {
        for &direction in Direction::ALL {
            for (index, subscription) in party.subscriptions(direction).iter().enumerate() {
                let Some(When::Inline { condition }) = &subscription.when else { continue };
                found.extend(problems(condition).into_iter().map(|reason| {
                    let message = format!("The condition of {} on {}: {reason}", party.name, subscription.topic);
                    Diagnostic::error("invalid_condition", &Element::party(&party.name), message)
                        .key(format!("{direction}.{index}"))
                }));
            }
        }
    }
}

pub(crate) fn check_depth(condition: &Condition) -> Result<(), String> {
    match condition.depth() {
        ..=limits::CONDITION_DEPTH => Ok(()),
        depth => Err(format!("it is nested {depth} deep, and the limit is {}", limits::CONDITION_DEPTH)),
    }
}

fn problems(condition: &Condition) -> Vec<String> {
    fn visit(condition: &Condition, found: &mut Vec<String>) {
        match condition {
            Condition::Leaf(leaf) => {
                found.extend([operand(&leaf.operand), value(leaf)].into_iter().filter_map(Result::err))
            }
            _ if condition.children().is_empty() => found.push("a branch has nothing in it".into()),
            _ => condition.children().iter().for_each(|child| visit(child, found)),
        }
    }
    let mut found = Vec::new();
    match check_depth(condition) {
        Ok(()) => visit(condition, &mut found),
        Err(reason) => found.push(reason),
    }
    found
}

fn operand(operand: &Operand) -> Result<(), String> {
    match operand {
        Operand::Header { name } if name.is_empty() => Err("a header has no name".into()),
        Operand::Xpath { path, .. } => expression(path),
        Operand::Json { path } => {
            expression(path)?;
            JsonPath::parse(path)
                .map(drop)
                .map_err(|error| format!("{path:?} is not a JSONPath such as $.total: {error}"))
        }
        _ => Ok(()),
    }
}

fn value(leaf: &Leaf) -> Result<(), String> {
    use Operator::*;
    let op = leaf.op;
    match (op, &leaf.value) {
        (Exists | Empty, None) => Ok(()),
        (Exists | Empty, Some(_)) => Err(format!("\"{op}\" takes no value")),
        (_, None) => Err(format!("\"{op}\" needs a value")),
        (In, Some(Literal::List(items))) if !items.iter().any(|item| matches!(item, Literal::List(_))) => Ok(()),
        (In, _) => Err("\"in\" needs a list of single values".into()),
        (_, Some(Literal::List(_))) => Err(format!("\"{op}\" needs a single value; for a list, use \"in\"")),
        (Matches, Some(Literal::Text(text))) => {
            expression(text)?;
            RegexBuilder::new(text).size_limit(limits::REGEX_PROGRAM_BYTES).build().map(drop).map_err(|error| {
                let error = error.to_string();
                let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("{text:?} is not a usable regular expression: {reason}")
            })
        }
        (Matches | Contains | StartsWith | EndsWith, Some(Literal::Boolean(_) | Literal::Number(_))) => {
            Err(format!("\"{op}\" needs text, in quotes"))
        }
        (Less | AtMost | Greater | AtLeast, Some(Literal::Boolean(_))) => {
            Err(format!("\"{op}\" needs a number or text"))
        }
        _ => Ok(()),
    }
}

/// Parsers recurse on brackets, so their depth is bounded as well as the length.
fn expression(text: &str) -> Result<(), String> {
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
