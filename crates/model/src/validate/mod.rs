//! Finds what is wrong with a design, and what is probably not meant.

mod conditions;
mod groups;
mod names;
mod parties;
mod transport;

pub(crate) use self::conditions::check_depth;
pub(crate) use self::groups::check_settings;
use crate::diagnostic::{Diagnostic, nearest};
use crate::limits;
use crate::solution::{Element, Solution};

/// Errors first. An error stops an import, and a deployment to the groups that it concerns.
pub fn validate(solution: &Solution) -> Vec<Diagnostic> {
    if let Err(reason) = check_size(solution) {
        return vec![
            Diagnostic::error("too_large", &Element::Solution, reason).hint("Split it into several solutions."),
        ];
    }
    let mut found = Vec::new();
    names::check(solution, &mut found);
    transport::check(solution, &mut found);
    conditions::check(solution, &mut found);
    parties::check(solution, &mut found);
    groups::check(solution, &mut found);
    found.sort_by_key(|diagnostic| !diagnostic.is_error());
    found
}

pub(crate) fn check_size(solution: &Solution) -> Result<(), String> {
    let topics: usize = solution.topics.iter().map(|topic| 1 + topic.subtopics.len()).sum();
    let parties: usize = solution.parties.iter().map(|party| 1 + party.send.len() + party.receive.len()).sum();
    let elements = topics + parties + solution.conditions.len() + solution.groups.len();
    if elements > limits::ELEMENTS {
        Err(format!("The solution has {elements} elements, and the limit is {}", limits::ELEMENTS))
    } else if solution.groups.len() > limits::GROUPS {
        Err(format!("The solution has {} groups, and the limit is {}", solution.groups.len(), limits::GROUPS))
    } else {
        Ok(())
    }
}

/// Adds the name that a dangling reference may mean. Past the first problems it stops, as each search reads every name.
fn suggest<'a>(
    diagnostic: Diagnostic,
    found: &[Diagnostic],
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match (found.len() < 100).then(|| nearest(name, known)).flatten() {
        Some(nearest) => diagnostic.hint(format!("Did you mean \"{nearest}\"?")),
        None => diagnostic,
    }
}
