//! The sentences that explain a routing.

use super::{LinkRoute, PartyRoute, RouteOutcome, Routing, SubscriptionRoute};
use crate::condition::{ConditionRow, Verdict, When};
use crate::solution::{Direction, Party};
use crate::{listed, pattern};

pub(super) fn summary(refused: Option<&PartyRoute>, parties: &[PartyRoute], must_be_routable: bool) -> String {
    if let Some(sender) = refused {
        return format!("{} cannot send it, so nobody gets it.", sender.party);
    }
    let those = |outcome| parties.iter().filter(|it| it.outcome == outcome).map(|it| &*it.party).collect::<Vec<_>>();
    let (passes, fails) = (those(RouteOutcome::Passes), those(RouteOutcome::Fails));
    let mut summary = match passes.len() {
        0 => "Nobody gets it.".into(),
        1 => format!("{} gets it.", passes[0]),
        _ => format!("{} get it.", listed(&passes)),
    };
    if !fails.is_empty() {
        summary += &format!(" It becomes a failed message at {}.", listed(&fails));
    } else if passes.is_empty() {
        summary += match (those(RouteOutcome::Filtered).is_empty(), must_be_routable) {
            (false, _) => " Conditions filter it out, and it is discarded.",
            (true, true) => " It reaches no queue, and is kept as a failed message.",
            (true, false) => " It reaches no queue, and is dropped.",
        };
    }
    summary
}

/// What follows the summary.
pub(super) fn onward(links: &[LinkRoute]) -> String {
    let groups = Vec::from_iter(links.iter().map(|it| &*it.to).collect::<std::collections::BTreeSet<_>>());
    match links {
        [] => String::new(),
        [only] => format!(" {} carries it from {} to {}.", only.link, only.from, only.to),
        _ => format!(" Links carry it to {}.", listed(&groups)),
    }
}

pub(super) fn reason(
    outcome: RouteOutcome,
    party: &Party,
    direction: Direction,
    subscriptions: &[SubscriptionRoute],
    topic: &str,
) -> String {
    let explain = |route: &SubscriptionRoute| {
        let (pattern, rows) = (&route.pattern, deciding_rows(&route.rows));
        let condition = match &party.subscriptions(direction)[route.index].when {
            None => return format!("{pattern} matches"),
            Some(When::Named { name }) => name,
            Some(When::Inline { .. }) => "its condition",
        };
        match &route.decision {
            Ok(true) => format!("{pattern} matches, and {condition} holds: {rows}"),
            Ok(false) => format!("{pattern} matches, but {condition} does not hold: {rows}"),
            Err(why) => format!("{pattern} matches, but {condition} cannot be decided: {why}"),
        }
    };
    let matching = subscriptions.iter().filter(|route| route.matches);
    let patterns: Vec<_> = subscriptions.iter().map(|route| &*route.pattern).collect();
    match outcome {
        RouteOutcome::Passes => matching.filter(|route| route.decision == Ok(true)).take(1).map(explain).collect(),
        RouteOutcome::Fails => matching.filter(|route| route.decision.is_err()).take(1).map(explain).collect(),
        RouteOutcome::Filtered => matching.map(explain).collect::<Vec<_>>().join(". "),
        _ => match patterns.len() {
            0 => format!("It {direction}s nothing under {}", pattern::root(topic)),
            1 => format!("{} does not match {topic}", patterns[0]),
            _ => format!("{} do not match {topic}", listed(&patterns)),
        },
    }
}

fn deciding_rows(rows: &[ConditionRow]) -> String {
    let rows = rows.iter().filter(|row| row.decisive).map(|row| {
        let found =
            if row.found.is_empty() { "it is missing".into() } else { format!("found {}", row.found.join(", ")) };
        format!("{} is {} ({found})", row.text, row.verdict == Some(Verdict::Holds))
    });
    rows.collect::<Vec<_>>().join("; ")
}

/// How a routing differs from what a test expects.
pub(super) fn mismatch(expected: &[String], routing: &Routing) -> Option<String> {
    let reason = |name: &str| {
        let refused = routing.sender.as_ref().filter(|sender| sender.outcome != RouteOutcome::Passes);
        match (routing.parties.iter().find(|route| route.party == name), refused) {
            (Some(route), Some(sender)) => format!("{}: {}", route.reason, sender.reason),
            (Some(route), None) => route.reason.clone(),
            (None, _) => "There is no such party".into(),
        }
    };
    let missed = expected.iter().filter(|name| !routing.receivers.contains(name));
    let extra = routing.receivers.iter().filter(|name| !expected.contains(name));
    let differences: Vec<_> = (missed.map(|name| format!("{name} does not get it. {}", reason(name))))
        .chain(extra.map(|name| format!("{name} gets it, and is not expected to. {}", reason(name))))
        .take(3)
        .collect();
    (!differences.is_empty()).then(|| differences.join(". "))
}
