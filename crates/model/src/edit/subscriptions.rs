//! Edits what a party sends and receives.

use super::{Outcome, Refusal, invalid};
use crate::condition::{When, check_depth};
use crate::pattern;
use crate::solution::{Direction, Element, Solution, Subscription};

/// Replaces the subscription at an index, or adds one.
pub(super) fn put(
    solution: &mut Solution,
    party: &str,
    direction: Direction,
    index: Option<usize>,
    mut subscription: Subscription,
) -> Outcome {
    subscription.topic = subscription.topic.trim().into();
    let pattern = subscription.topic.clone();
    pattern::check(&pattern).map_err(invalid(&pattern))?;
    solution.require(&Element::topic(pattern::root(&pattern)))?;
    match &subscription.when {
        Some(When::Named { name }) => solution.require(&Element::condition(name))?,
        Some(When::Inline { condition }) => check_depth(condition).map_err(invalid("The condition"))?,
        None => {}
    }
    let subscriptions = solution.party_mut(party)?.subscriptions_mut(direction);
    if subscriptions.iter().enumerate().any(|(at, other)| *other == subscription && Some(at) != index) {
        return Err(Refusal(format!("{party} already {direction}s {pattern}")));
    }
    match index {
        Some(index) => *subscriptions.get_mut(index).ok_or_else(|| no_such(party, direction))? = subscription,
        None => subscriptions.push(subscription),
    }
    Ok(format!("Let {party} {direction} {pattern}"))
}

pub(super) fn remove(solution: &mut Solution, party: &str, direction: Direction, index: usize) -> Outcome {
    let subscriptions = solution.party_mut(party)?.subscriptions_mut(direction);
    if index >= subscriptions.len() {
        return Err(no_such(party, direction));
    }
    Ok(format!("Remove {} from what {party} {direction}s", subscriptions.remove(index).topic))
}

pub(super) fn disconnect(solution: &mut Solution, party: &str, direction: Direction, topic: &str) -> Outcome {
    solution.party_mut(party)?.subscriptions_mut(direction).retain(|it| pattern::root(&it.topic) != topic);
    Ok(format!("Remove {topic} from what {party} {direction}s"))
}

fn no_such(party: &str, direction: Direction) -> Refusal {
    Refusal(format!("{party} has no such {direction} subscription"))
}
