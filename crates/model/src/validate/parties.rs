//! Parties: that what they refer to exists, and that each topic has someone at both ends.

use std::collections::{HashMap, HashSet};

use super::suggest;
use crate::condition::When;
use crate::diagnostic::Diagnostic;
use crate::solution::{Direction, Element, Party, Solution};
use crate::{Keyword, pattern};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let mut usage = Usage {
        solution,
        trees: solution.topics.iter().map(|topic| (&*topic.name, topic.tree())).collect(),
        conditions: solution.conditions.iter().map(|condition| (&*condition.name, false)).collect(),
        patterns: HashMap::new(),
    };
    for party in &solution.parties {
        for (index, group) in party.groups.iter().enumerate().filter(|(_, group)| solution.group(group).is_none()) {
            let message = format!("{} lists the group {group:?}, which does not exist", party.name);
            let error = Diagnostic::error("unknown_group", &Element::party(&party.name), message);
            let known = solution.groups.iter().map(|group| &*group.name);
            found.push(suggest(error.key(format!("groups.{index}")), found, group, known));
        }
        for &direction in Direction::ALL {
            for index in 0..party.subscriptions(direction).len() {
                usage.subscription(party, direction, index, found);
            }
        }
    }
    usage.loose_ends(found);
}

struct Usage<'a> {
    solution: &'a Solution,
    trees: HashMap<&'a str, Vec<String>>,
    /// Whether each condition is used.
    conditions: HashMap<&'a str, bool>,
    patterns: HashMap<(&'a str, Direction), HashSet<&'a str>>,
}

impl<'a> Usage<'a> {
    fn subscription(&mut self, party: &'a Party, direction: Direction, index: usize, found: &mut Vec<Diagnostic>) {
        let subscription = &party.subscriptions(direction)[index];
        let (element, key) = (Element::party(&party.name), format!("{direction}.{index}"));
        let (pattern, root) = (&*subscription.topic, pattern::root(&subscription.topic));
        let says = |problem: &str| format!("{} {direction}s {pattern:?}, {problem}", party.name);
        let error = |code, problem: &str| Diagnostic::error(code, &element, says(problem)).key(&key);

        if let Some(When::Named { name }) = &subscription.when {
            if let Some(is_used) = self.conditions.get_mut(&**name) {
                *is_used = true;
            } else {
                let error = error("unknown_condition", &format!("but there is no condition {name:?}"));
                found.push(suggest(error, found, name, self.solution.conditions.iter().map(|it| &*it.name)));
            }
        }
        if let Err(reason) = pattern::check(pattern) {
            return found.push(error("invalid_pattern", &format!("which is not a valid pattern: {reason}")));
        }
        let Some(tree) = self.trees.get(root) else {
            let error = error("unknown_topic", &format!("but there is no topic {root}"));
            return found.push(suggest(error, found, root, self.solution.topics.iter().map(|it| &*it.name)));
        };
        self.patterns.entry((root, direction)).or_default().insert(pattern);
        if !tree.iter().any(|topic| pattern::matches(pattern, topic)) {
            let warning = Diagnostic::warning("covers_nothing", &element, says("which covers no declared topic"));
            found.push(suggest(warning.key(&key), found, pattern, tree.iter().map(String::as_str)));
        }
    }

    fn loose_ends(&self, found: &mut Vec<Diagnostic>) {
        for topic in &self.solution.topics {
            let subtopics = topic.subtopics.iter().map(|subtopic| format!("{}.{subtopic}", topic.name));
            let declared: Vec<_> =
                if topic.subtopics.is_empty() { vec![topic.name.clone()] } else { subtopics.collect() };
            let ends = [(Direction::Send, "no_sender", "sender"), (Direction::Receive, "no_receiver", "receiver")];
            for (direction, code, end) in ends {
                let warning = |name: &str| {
                    Diagnostic::warning(code, &Element::topic(&topic.name), format!("{name} has no {end}"))
                };
                let Some(patterns) = self.patterns.get(&(&*topic.name, direction)) else {
                    found.push(warning(&topic.name));
                    continue;
                };
                for (index, name) in declared.iter().enumerate() {
                    if !patterns.contains(&**name) && !patterns.iter().any(|pattern| pattern::matches(pattern, name)) {
                        found.push(warning(name).key(format!("subtopics.{index}")));
                    }
                }
            }
        }
        for unused in self.solution.conditions.iter().filter(|condition| !self.conditions[&*condition.name]) {
            let message = format!("No subscription uses the condition {}", unused.name);
            found.push(Diagnostic::warning("unused_condition", &Element::condition(&unused.name), message));
        }
    }
}
