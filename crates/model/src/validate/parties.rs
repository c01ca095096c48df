//! Parties: that what they refer to exists, and that each topic has someone at both ends.

use std::collections::{HashMap, HashSet};

use super::suggest;
use crate::condition::When;
use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::solution::{Direction, Element, Party, Solution, Subscription};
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
            let error = error.fix(format!("Add the topic {root}"), Edit::AddTopic { name: root.into() });
            return found.push(suggest(error, found, root, self.solution.topics.iter().map(|it| &*it.name)));
        };
        self.patterns.entry((root, direction)).or_default().insert(pattern);
        let siblings = party.subscriptions(direction);
        let remove = || Edit::RemoveSubscription { party: party.name.clone(), direction, index };
        let change = |topic: String| {
            let subscription = Subscription { topic, when: subscription.when.clone() };
            match siblings.contains(&subscription) {
                true => ("Remove it".into(), remove()),
                false => (
                    format!("Use {}", subscription.topic),
                    Edit::SetSubscription { party: party.name.clone(), direction, index, subscription },
                ),
            }
        };
        let warning = |code, problem: &str| Diagnostic::warning(code, &element, says(problem)).key(&key);
        if !tree.iter().any(|topic| pattern::matches(pattern, topic)) {
            let is_typo = |topic: &&String| strsim::osa_distance(&topic.to_lowercase(), &pattern.to_lowercase()) <= 2;
            let (label, edit) = if pattern.contains(['*', '#']) {
                change(format!("{root}.#"))
            } else if let Some(meant) = tree.iter().take(100).find(is_typo) {
                change(meant.clone())
            } else {
                let name = pattern[root.len() + 1..].into();
                (format!("Declare {pattern}"), Edit::AddSubtopic { topic: root.into(), name })
            };
            let warning = warning("covers_nothing", "which covers no declared topic").fix(label, edit);
            found.push(suggest(warning, found, pattern, tree.iter().map(String::as_str)));
        } else if let Some(parent) = pattern.strip_suffix(".*") {
            let deeper = format!("{pattern}.*.#");
            let is_covered = |topic: &str| siblings.iter().any(|it| pattern::matches(&it.topic, topic));
            if let Some(missed) = tree.iter().find(|topic| pattern::matches(&deeper, topic) && !is_covered(topic)) {
                let (label, edit) = change(format!("{parent}.#"));
                let warning = warning("shallow_wildcard", &format!("which leaves out {missed}"));
                found.push(warning.hint("* stands for exactly one level, and # for any number.").fix(label, edit));
            }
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
            let element = Element::condition(&unused.name);
            let warning = Diagnostic::warning("unused_condition", &element, message);
            found.push(warning.fix("Remove it", Edit::Remove { element }));
        }
    }
}
