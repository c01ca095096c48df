//! Conditions: that each test makes sense and each expression compiles.

use crate::Keyword;
use crate::condition::{Matcher, When};
use crate::diagnostic::Diagnostic;
use crate::solution::{Direction, Element, Solution};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    for named in &solution.conditions {
        found.extend(Matcher::new(&named.condition).problems().into_iter().map(|reason| {
            let message = format!("Condition {}: {reason}", named.name);
            Diagnostic::error("invalid_condition", &Element::condition(&named.name), message)
        }));
    }
    for party in &solution.parties {
        for &direction in Direction::ALL {
            for (index, subscription) in party.subscriptions(direction).iter().enumerate() {
                let Some(When::Inline { condition }) = &subscription.when else { continue };
                found.extend(Matcher::new(condition).problems().into_iter().map(|reason| {
                    let message = format!("The condition of {} on {}: {reason}", party.name, subscription.topic);
                    Diagnostic::error("invalid_condition", &Element::party(&party.name), message)
                        .key(format!("{direction}.{index}"))
                }));
            }
        }
    }
}
