//! Alert rules and channels: that each makes sense, and that what a rule names is there.

use super::suggest;
use crate::alerts::{AlertRule, Channel, DESKTOP};
use crate::diagnostic::Diagnostic;
use crate::names::check_name;
use crate::pattern;
use crate::solution::{Element, Solution};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    found.extend(solution.channels.iter().flat_map(check_channel));
    solution.alerts.iter().for_each(|rule| check_rule(solution, rule, found));
}

pub fn check_channel(channel: &Channel) -> Vec<Diagnostic> {
    invalid("invalid_channel", &Element::channel(&channel.name), channel.problems())
}

pub fn check_rule(solution: &Solution, rule: &AlertRule, found: &mut Vec<Diagnostic>) {
    let element = Element::alert(&rule.name);
    found.extend(invalid("invalid_alert", &element, rule.problems()));
    let mut refer = |key: &str, kind: &str, names: &[String], known: &mut dyn Iterator<Item = &str>| {
        let known: Vec<_> = if names.is_empty() { Vec::new() } else { known.collect() };
        for name in names.iter().filter(|name| !known.contains(&name.as_str())) {
            let message = format!("The {element} names the {kind} {name:?}, and there is none");
            let error = Diagnostic::error("unknown_reference", &element, message).key(key);
            found.push(suggest(error, found, name, known.iter().copied()));
        }
    };
    refer("topic", "root topic", rule.topic.as_slice(), &mut solution.topics.iter().map(|it| &*it.name));
    refer("party", "party", rule.party.as_slice(), &mut solution.parties.iter().map(|it| &*it.name));
    refer("notify", "channel", &rule.notify, &mut solution.channels.iter().map(|it| &*it.name).chain([DESKTOP]));
    refer("groups", "group", &rule.groups, &mut solution.groups.iter().map(|it| &*it.name));

    let Some(party) = rule.party.as_ref().and_then(|name| solution.party(name)) else { return };
    if !party.receive.iter().any(|it| rule.topic.as_ref().is_none_or(|topic| pattern::root(&it.topic) == topic)) {
        let topic = rule.topic.as_deref().unwrap_or("any topic");
        let message = format!("The {element} watches no queue, as {} does not receive {topic}", party.name);
        found.push(Diagnostic::warning("idle_alert", &element, message).key("party"));
    }
}

fn invalid(code: &'static str, element: &Element, problems: Vec<(&str, String)>) -> Vec<Diagnostic> {
    let name = element.name().and_then(|name| check_name(name).err()).map(|reason| ("name", reason));
    let error =
        |(key, reason)| Diagnostic::error(code, element, format!("The {element} is not valid: {reason}")).key(key);
    name.into_iter().chain(problems).map(error).collect()
}
