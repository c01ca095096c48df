//! Adds and changes links.

use super::elements::claim;
use super::{Outcome, Refusal, missing};
use crate::links::{Link, Paths};
use crate::solution::{Element, Solution};
use crate::validate::{check_link, loops};

pub(super) fn put(solution: &mut Solution, mut link: Link, is_new: bool) -> Outcome {
    link.name = link.name.trim().into();
    let mut seen = std::collections::HashSet::new();
    link.topics = link.topics.iter().map(|it| it.trim().to_owned()).filter(|it| seen.insert(it.clone())).collect();
    let (element, mut problems) = (Element::link(&link.name), Vec::new());
    check_link(solution, &link, &mut problems);
    if is_new {
        claim(solution, &element, &link.name)?;
        solution.links.push(link);
    } else {
        let name = link.name.clone();
        *solution.link_mut(&name)? = link;
    }
    crate::validate::check_size(solution).map_err(Refusal)?;
    problems.extend(loops(&Paths::new(solution)).into_iter().filter(|problem| problem.element == element));
    match problems.into_iter().next() {
        Some(problem) => Err(Refusal(problem.message)),
        None => Ok(format!("{} {element}", if is_new { "Add" } else { "Change" })),
    }
}

impl Solution {
    pub(super) fn link_mut(&mut self, name: &str) -> Result<&mut Link, Refusal> {
        self.links.iter_mut().find(|link| link.name == name).ok_or_else(|| missing(&Element::link(name)))
    }
}

impl Link {
    /// As for a party: a topic that a pattern could not follow to its new name gets a pattern of its own.
    pub(super) fn keep_covering(&mut self, before: &Link, moved: &[(String, String)]) {
        for (_, to) in moved.iter().filter(|(from, _)| before.pattern_for(from).is_some()) {
            if self.pattern_for(to).is_none() {
                self.topics.push(to.clone());
            }
        }
    }
}
