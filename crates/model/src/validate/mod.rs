//! Finds what is wrong with a design, and what is probably not meant.

mod alerts;
mod broker;
mod conditions;
mod gaps;
mod groups;
mod links;
mod names;
mod parties;
mod plain;
mod routing_tests;
mod transport;

pub use self::alerts::{check_channel, check_rule};
pub use self::broker::{BrokerFacts, against_broker};
pub use self::groups::is_all_in_memory;
pub(crate) use self::groups::{check_settings, is_host, is_variable, share_objects};
pub(crate) use self::links::{check_link, loops};
pub(crate) use self::plain::{Fault, check_binding, check_exchange, check_policy, check_queue};
pub(crate) use self::routing_tests::TEST_FAILED;
use crate::condition::{Operator, When};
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
    links::check(solution, &mut found);
    routing_tests::check(solution, &mut found);
    alerts::check(solution, &mut found);
    plain::check(solution, &mut found);
    found.sort_by_key(|diagnostic| !diagnostic.is_error());
    found
}

pub fn check_size(solution: &Solution) -> Result<(), String> {
    let topics: usize = solution.topics.iter().map(|topic| 1 + topic.subtopics.len()).sum();
    let parties: usize = solution.parties.iter().map(|party| 1 + party.send.len() + party.receive.len()).sum();
    let subscriptions = solution.parties.iter().flat_map(|party| party.send.iter().chain(&party.receive));
    let inline = subscriptions.filter_map(|subscription| match &subscription.when {
        Some(When::Inline { condition }) => Some(condition),
        _ => None,
    });
    let conditions = solution.conditions.iter().map(|named| &named.condition).chain(inline);
    let rows: Vec<_> = conditions.flat_map(|condition| condition.leaves()).collect();
    let others = solution.conditions.len() + solution.groups.len() + solution.tests.len();
    let counts = [
        ("elements", topics + parties + rows.len() + others, limits::ELEMENTS),
        ("exchanges, queues, bindings and policies", solution.plain.len(), limits::PLAIN_OBJECTS),
        ("policies", solution.plain.policies.len(), limits::POLICIES),
        ("groups", solution.groups.len(), limits::GROUPS),
        ("links", solution.links.len(), limits::LINKS),
        ("patterns of links", solution.links.iter().map(|link| link.topics.len()).sum(), limits::LINK_PATTERNS),
        ("routing tests", solution.tests.len(), limits::ROUTING_TESTS),
        ("alert rules", solution.alerts.len(), limits::ALERT_RULES),
        ("channels", solution.channels.len(), limits::CHANNELS),
        ("regular expressions", rows.iter().filter(|row| row.op == Operator::Matches).count(), limits::REGEXES),
    ];
    match counts.into_iter().find(|(_, count, limit)| count > limit) {
        Some((what, count, limit)) => Err(format!("The solution has {count} {what}, and the limit is {limit}")),
        None => Ok(()),
    }
}

/// Adds the name that a dangling reference may mean. Past the first problems it stops, as each search reads every name.
fn suggest<'a>(
    diagnostic: Diagnostic,
    found: &[Diagnostic],
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let is_alike = |other: &&str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase()) > 0.7;
    match (found.len() < 100).then(|| nearest(name, known)).flatten().filter(is_alike) {
        Some(nearest) => diagnostic.hint(format!("Did you mean \"{nearest}\"?")),
        None => diagnostic,
    }
}
