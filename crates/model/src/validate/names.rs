//! Names: their spelling, declared renames, and the broker names that come of them.

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::group::GroupSettings;
use crate::names::{Names, PARTY_SUFFIXES, TOPIC_SUFFIXES, check_name, check_path};
use crate::solution::{Element, Party, Solution};
use crate::{limits, pattern};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    spelling(solution, found);
    renames(solution.topics.iter().map(|topic| (&topic.name, &topic.was)), Element::topic, check_name, found);
    renames(solution.parties.iter().map(|party| (&party.name, &party.was)), Element::party, check_name, found);
    clashes(solution, found);
    lengths(solution, found);
}

fn spelling(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let mut check = |element: Element, key: &str, name: &str, outcome: Result<(), String>| {
        if let Err(reason) = outcome {
            let name: String = name.chars().take(60).collect();
            found
                .push(Diagnostic::error("invalid_name", &element, format!("{name:?} is not valid: {reason}")).key(key));
        }
    };
    check(Element::Solution, "name", &solution.name, check_name(&solution.name));
    if solution.id != solution.name {
        check(Element::Solution, "id", &solution.id, check_name(&solution.id));
    }
    for topic in &solution.topics {
        check(Element::topic(&topic.name), "name", &topic.name, check_name(&topic.name));
        let mut seen = HashSet::new();
        for (index, subtopic) in topic.subtopics.iter().enumerate() {
            let outcome = match check_path(subtopic) {
                Ok(()) if !seen.insert(subtopic) => Err("it is listed twice".into()),
                Ok(()) => check_path(&format!("{}.{subtopic}", "x".repeat(topic.name.len().clamp(1, 250)))),
                invalid => invalid,
            };
            check(Element::topic(&topic.name), &format!("subtopics.{index}"), subtopic, outcome);
        }
    }
    for party in &solution.parties {
        check(Element::party(&party.name), "name", &party.name, check_name(&party.name));
    }
    for condition in &solution.conditions {
        check(Element::condition(&condition.name), "name", &condition.name, check_name(&condition.name));
    }
    for group in &solution.groups {
        check(Element::group(&group.name), "name", &group.name, check_name(&group.name));
    }
    for test in &solution.tests {
        check(Element::test(&test.name), "name", &test.name, check_name(&test.name));
    }
}

pub(super) fn renames<'a>(
    elements: impl Iterator<Item = (&'a String, &'a Option<String>)> + Clone,
    element: fn(&str) -> Element,
    check_name: fn(&str) -> Result<(), String>,
    found: &mut Vec<Diagnostic>,
) {
    let current: HashSet<_> = elements.clone().map(|(name, _)| name).collect();
    let mut former = HashSet::new();
    for (name, was) in elements {
        let Some(was) = was else { continue };
        let reason = match check_name(was) {
            Err(reason) => reason,
            Ok(()) if current.contains(was) => "that name is still in use".into(),
            Ok(()) if !former.insert(was) => "another says the same, and messages can follow only one".into(),
            Ok(()) => continue,
        };
        let message = format!("{name} says that it was {was:?}, but {reason}");
        let error = Diagnostic::error("invalid_rename", &element(name), message).key("was");
        let fix = Edit::ForgetRename { element: element(name) };
        found.push(error.hint("Remove or correct `was`.").fix("Forget the former name", fix));
    }
}

fn received_topics(party: &Party) -> impl Iterator<Item = &str> {
    party.receive.iter().map(|subscription| pattern::root(&subscription.topic))
}

/// Names cannot hold a dot, so two derive the same broker name only where one is the other with a suffix.
fn clashes(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let mut clash = |element: Element, other: &str| {
        let message = format!("The broker name of {element} is also that of an object of {other}");
        found.push(Diagnostic::error("name_clash", &element, message).key("name").hint("Rename one of the two."));
    };
    let topics: HashSet<_> = solution.topics.iter().map(|topic| topic.name.as_str()).collect();
    for topic in &solution.topics {
        let mut stems = TOPIC_SUFFIXES.iter().filter_map(|suffix| topic.name.strip_suffix(suffix));
        if let Some(other) = stems.find(|stem| topics.contains(stem)) {
            clash(Element::topic(&topic.name), other);
        }
    }
    let queues: HashSet<_> = (solution.parties.iter())
        .flat_map(|party| received_topics(party).map(|topic| (topic, party.name.as_str())))
        .collect();
    for party in &solution.parties {
        let mut stems = PARTY_SUFFIXES.iter().filter_map(|suffix| party.name.strip_suffix(suffix));
        if let Some(other) = stems.find(|stem| received_topics(party).any(|topic| queues.contains(&(topic, *stem)))) {
            clash(Element::party(&party.name), other);
        }
    }
}

/// Checks the longest name of each element, in the group whose names are longest.
fn lengths(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let names = |settings| Names::new(&solution.id, settings);
    let default = GroupSettings::default();
    let mut groups: Vec<_> = solution.groups.iter().map(|group| (group, names(&group.settings))).collect();
    groups.sort_by_cached_key(|(_, names)| std::cmp::Reverse(names.exchange("").len()));
    let mut check = |element: Element, name: String| {
        if name.len() > limits::NAME_BYTES {
            let message = format!(
                "A broker name of {element} would have {} bytes, and the limit is {}",
                name.len(),
                limits::NAME_BYTES
            );
            let hint = "Shorten the names of the topic and the party, or the group's prefix and instance.";
            found.push(Diagnostic::error("name_too_long", &element, message).key("name").hint(hint));
        }
    };
    for (group, names) in &groups {
        check(Element::group(&group.name), names.resubmit_exchange(&"0".repeat(32)));
    }
    let longest = groups.first().map_or_else(|| names(&default), |(_, names)| names.clone());
    for topic in &solution.topics {
        check(Element::topic(&topic.name), Names::backlog(&longest.undelivered_queue(&topic.name)));
    }
    for party in &solution.parties {
        let names = groups.iter().find(|(group, _)| party.exists_in(group)).map_or(&longest, |(_, names)| names);
        if let Some(topic) = received_topics(party).max_by_key(|topic| topic.len()) {
            check(Element::party(&party.name), Names::backlog(&names.dead_letter_queue(topic, &party.name)));
        }
    }
}
