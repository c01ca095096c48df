//! Topics that are sent where a link leaves and received where it arrives, but which nothing takes on.
//!
//! The broker confirms such a message and drops it, so there is never a backlog to give the mistake away.

use std::collections::{BTreeMap, HashMap};

use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::group::Group;
use crate::links::Link;
use crate::solution::{Direction, Element, Party, Solution, Topic};
use crate::transport::Kind;
use crate::{listed, pattern};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let (senders, receivers) = (by_root(solution, Direction::Send), by_root(solution, Direction::Receive));
    let mut leaving: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for link in solution.links.iter().filter(|link| link.from != link.to) {
        leaving.entry(&*link.from).or_default().extend(solution.group(&link.to).map(|to| (link, to)));
    }
    let leaving: Vec<_> = leaving.iter().filter_map(|(from, links)| Some((solution.group(from)?, links))).collect();
    for topic in &solution.topics {
        let (Some(senders), Some(receivers)) = (senders.get(&*topic.name), receivers.get(&*topic.name)) else {
            continue;
        };
        if receivers.iter().all(|(party, _)| party.groups.is_empty()) {
            continue;
        }
        let is_on_broker = |group| topic.transport_in(Some(group)).kind == Kind::RabbitMq;
        for (from, links) in leaving.iter().filter(|(from, _)| is_on_broker(from)) {
            let mut left = declared(topic);
            left.retain(|name| {
                covers(senders, from, name)
                    && !covers(receivers, from, name)
                    && links.iter().all(|(link, _)| link.pattern_for(name).is_none())
            });
            for (link, to) in links.iter().filter(|(_, to)| is_on_broker(to)) {
                let missed: Vec<_> = left.extract_if(.., |name| covers(receivers, to, name)).collect();
                found.extend((!missed.is_empty()).then(|| warning(link, missed)));
            }
        }
    }
}

fn warning(link: &Link, missed: Vec<String>) -> Diagnostic {
    let Link { name, from, to, .. } = link;
    let topics = listed(&missed.iter().map(String::as_str).collect::<Vec<_>>());
    let message = format!("{name} does not carry {topics}, which {to} receives and nothing takes in {from}");
    let fix = Edit::SetLink { link: Link { topics: [link.topics.clone(), missed].concat(), ..link.clone() } };
    Diagnostic::warning("link_gap", &Element::link(name), message)
        .key("topics")
        .hint(format!("What is sent of it in {from} reaches nobody."))
        .fix("Carry it", fix)
}

/// A parent such as the root itself counts only where a party names it.
pub(super) fn declared(topic: &Topic) -> Vec<String> {
    match &topic.subtopics[..] {
        [] => vec![topic.name.clone()],
        subtopics => subtopics.iter().map(|it| format!("{}.{it}", topic.name)).collect(),
    }
}

fn by_root(solution: &Solution, direction: Direction) -> HashMap<&str, Vec<(&Party, &str)>> {
    let mut patterns: HashMap<_, Vec<_>> = HashMap::new();
    for party in &solution.parties {
        for it in party.subscriptions(direction) {
            patterns.entry(pattern::root(&it.topic)).or_default().push((party, &*it.topic));
        }
    }
    patterns
}

fn covers(patterns: &[(&Party, &str)], group: &Group, topic: &str) -> bool {
    patterns.iter().any(|(party, pattern)| party.exists_in(group) && pattern::matches(pattern, topic))
}
