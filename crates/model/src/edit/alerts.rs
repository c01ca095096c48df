//! Adds and changes alert rules and channels. Neither is saved unless it is valid, as they take effect at once.

use super::elements::claim;
use super::{Outcome, Refusal, missing};
use crate::alerts::{AlertRule, Channel};
use crate::solution::{Element, Solution};
use crate::validate::check_rule;

pub(super) fn put_rule(solution: &mut Solution, mut rule: AlertRule, is_new: bool) -> Outcome {
    rule.name = rule.name.trim().into();
    let (element, mut problems) = (Element::alert(&rule.name), Vec::new());
    if is_new {
        claim(solution, &element, &rule.name)?;
    }
    check_rule(solution, &rule, &mut problems);
    if let Some(problem) = problems.into_iter().find(|problem| problem.is_error()) {
        return Err(Refusal(problem.message));
    }
    put(&mut solution.alerts, rule, |rule| &rule.name, &element, is_new)
}

pub(super) fn put_channel(solution: &mut Solution, mut channel: Channel, is_new: bool) -> Outcome {
    channel.name = channel.name.trim().into();
    let element = Element::channel(&channel.name);
    if is_new {
        claim(solution, &element, &channel.name)?;
    }
    if let Some((_, reason)) = channel.problems().first() {
        return Err(Refusal(format!("The {element} is not valid: {reason}")));
    }
    put(&mut solution.channels, channel, |channel| &channel.name, &element, is_new)
}

fn put<T>(all: &mut Vec<T>, new: T, name: fn(&T) -> &String, element: &Element, is_new: bool) -> Outcome {
    if is_new {
        all.push(new);
        return Ok(format!("Add {element}"));
    }
    let old = all.iter_mut().find(|it| name(it) == name(&new)).ok_or_else(|| missing(element))?;
    *old = new;
    Ok(format!("Change {element}"))
}
