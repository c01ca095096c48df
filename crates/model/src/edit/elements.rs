//! Adds, renames and removes the elements of a solution.

use super::references::replace;
use super::{Outcome, Refusal, invalid, plain};
use crate::alerts::DESKTOP;
use crate::condition::{Condition, NamedCondition, When, check_depth};
use crate::group::{Group, GroupSettings};
use crate::names::check_name;
use crate::routing::{Router, RoutingTest};
use crate::solution::{Element, Party, Solution, Topic};
use crate::validate::check_settings;

pub(super) fn add_topic(solution: &mut Solution, name: &str) -> Outcome {
    claim(solution, &Element::topic(name), name)?;
    solution.topics.push(Topic { name: name.into(), ..Topic::default() });
    Ok(format!("Add topic {name}"))
}

pub(super) fn add_party(solution: &mut Solution, name: &str) -> Outcome {
    claim(solution, &Element::party(name), name)?;
    solution.parties.push(Party { name: name.into(), ..Party::default() });
    Ok(format!("Add party {name}"))
}

pub(super) fn add_group(solution: &mut Solution, name: &str, settings: GroupSettings) -> Outcome {
    claim(solution, &Element::group(name), name)?;
    solution.groups.push(Group::new(name, checked(settings)?));
    Ok(format!("Add group {name}"))
}

pub(super) fn set_group(solution: &mut Solution, name: &str, settings: GroupSettings) -> Outcome {
    solution.group_mut(name)?.settings = checked(settings)?;
    Ok(format!("Change group {name}"))
}

pub(super) fn add_condition(solution: &mut Solution, name: &str, condition: Condition) -> Outcome {
    claim(solution, &Element::condition(name), name)?;
    check_depth(&condition).map_err(invalid(name))?;
    solution.conditions.push(NamedCondition { name: name.into(), condition });
    Ok(format!("Add condition {name}"))
}

pub(super) fn set_condition(solution: &mut Solution, name: &str, condition: Condition) -> Outcome {
    check_depth(&condition).map_err(invalid(name))?;
    solution.condition_mut(name)?.condition = condition;
    Ok(format!("Change condition {name}"))
}

pub(super) fn add_test(solution: &mut Solution, mut test: RoutingTest) -> Outcome {
    test.name = test.name.trim().into();
    claim(solution, &Element::test(&test.name), &test.name)?;
    let summary = format!("Add routing test {}", test.name);
    check_test(solution, &test)?;
    solution.tests.push(test);
    Ok(summary)
}

pub(super) fn set_test(solution: &mut Solution, test: RoutingTest) -> Outcome {
    let name = test.name.clone();
    check_test(solution, &test)?;
    *solution.test_mut(&name)? = test;
    Ok(format!("Change routing test {name}"))
}

/// A test may be saved before the design passes it, but it must be able to run.
fn check_test(solution: &Solution, test: &RoutingTest) -> Result<(), Refusal> {
    test.receivers.iter().try_for_each(|party| solution.require(&Element::party(party)))?;
    let routing = Router::new(solution).route(&test.sample, test.group.as_deref());
    routing.map(drop).map_err(|reason| Refusal(format!("The test cannot run: {reason}")))
}

pub(super) fn forget_rename(solution: &mut Solution, element: &Element) -> Outcome {
    match element {
        Element::Topic { name } => solution.topic_mut(name)?.was = None,
        Element::Party { name } => solution.party_mut(name)?.was = None,
        Element::Queue { name } => *plain::former_name(&mut solution.plain, name)? = None,
        _ => return Err(Refusal("Only a topic, a party or a queue remembers a former name".into())),
    }
    Ok(format!("Forget the former name of {element}"))
}

pub(super) fn set_party_groups(solution: &mut Solution, party: &str, groups: Vec<String>) -> Outcome {
    groups.iter().try_for_each(|group| solution.require(&Element::group(group)))?;
    let summary =
        format!("Run {party} in {}", if groups.is_empty() { "every group".into() } else { groups.join(", ") });
    solution.party_mut(party)?.groups = groups;
    Ok(summary)
}

pub(super) fn describe(solution: &mut Solution, element: &Element, text: &str) -> Outcome {
    let description = match element {
        Element::Solution => &mut solution.description,
        Element::Topic { name } => &mut solution.topic_mut(name)?.description,
        Element::Party { name } => &mut solution.party_mut(name)?.description,
        Element::Link { name } => &mut solution.link_mut(name)?.description,
        Element::Exchange { .. } | Element::Queue { .. } => plain::description(&mut solution.plain, element)?,
        _ => return Err(Refusal(format!("The {element} has no description"))),
    };
    *description = (!text.is_empty()).then(|| text.into());
    Ok(format!("Describe {element}"))
}

pub(super) fn rename(solution: &mut Solution, element: &Element, to: &str, deployed: Option<&Solution>) -> Outcome {
    solution.require(element)?;
    let summary = format!("Rename {element} to {to}");
    if *element == element.renamed(to) && *element != Element::Solution {
        return Ok(summary);
    }
    let is_deployed = |name: &str| deployed.is_some_and(|deployed| deployed.contains(&element.renamed(name)));
    let former = |name: &String, was: &Option<String>| {
        // If both names are deployed, the present one is that of another element, removed since.
        let pending = was.as_ref().filter(|was| is_deployed(was) || !is_deployed(name));
        Some(pending.unwrap_or(name).clone()).filter(|former| former != to)
    };
    match element {
        Element::Solution => {
            check_name(to).map_err(invalid(to))?;
            solution.name = to.into();
        }
        Element::Topic { name } => {
            let was = former(name, &solution.topic_mut(name)?.was);
            claim(solution, &element.renamed(to), to)?;
            let topic = solution.topic_mut(name)?;
            (topic.name, topic.was) = (to.into(), was);
            solution.repoint(name, to);
            let overrides = solution.groups.iter_mut().flat_map(|group| &mut group.overrides);
            replace(overrides.map(|entry| &mut entry.topic), name, to);
            replace(solution.alerts.iter_mut().flat_map(|rule| &mut rule.topic), name, to);
        }
        Element::Party { name } => {
            let was = former(name, &solution.party_mut(name)?.was);
            claim(solution, &element.renamed(to), to)?;
            let party = solution.party_mut(name)?;
            (party.name, party.was) = (to.into(), was);
            solution.follow_party(name, to);
            replace(solution.alerts.iter_mut().flat_map(|rule| &mut rule.party), name, to);
        }
        Element::Condition { name } => {
            claim(solution, &element.renamed(to), to)?;
            replace(solution.conditions.iter_mut().map(|condition| &mut condition.name), name, to);
            let uses = solution.subscriptions_mut().filter_map(|subscription| match &mut subscription.when {
                Some(When::Named { name }) => Some(name),
                _ => None,
            });
            replace(uses, name, to);
        }
        Element::Group { name } => {
            claim(solution, &element.renamed(to), to)?;
            solution.group_mut(name)?.name = to.into();
            replace(solution.parties.iter_mut().flat_map(|party| &mut party.groups), name, to);
            replace(solution.tests.iter_mut().flat_map(|test| &mut test.group), name, to);
            replace(solution.alerts.iter_mut().flat_map(|rule| &mut rule.groups), name, to);
            replace(solution.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]), name, to);
        }
        Element::Link { name } => {
            claim(solution, &element.renamed(to), to)?;
            solution.link_mut(name)?.name = to.into();
        }
        Element::Test { name } => {
            claim(solution, &element.renamed(to), to)?;
            solution.test_mut(name)?.name = to.into();
        }
        Element::Channel { name } => {
            claim(solution, &element.renamed(to), to)?;
            replace(solution.channels.iter_mut().map(|channel| &mut channel.name), name, to);
            replace(solution.alerts.iter_mut().flat_map(|rule| &mut rule.notify), name, to);
        }
        Element::Alert { name } => {
            claim(solution, &element.renamed(to), to)?;
            replace(solution.alerts.iter_mut().map(|rule| &mut rule.name), name, to);
        }
        Element::Queue { name } => {
            let was = former(name, plain::former_name(&mut solution.plain, name)?);
            plain::rename(solution, element, to, was)?;
        }
        Element::Exchange { .. } | Element::Binding { .. } | Element::Policy { .. } => {
            plain::rename(solution, element, to, None)?
        }
    }
    Ok(summary)
}

pub(super) fn remove(solution: &mut Solution, element: &Element) -> Outcome {
    solution.require(element)?;
    match element {
        Element::Solution => return Err(Refusal("A solution cannot remove itself".into())),
        Element::Topic { name } => {
            solution.topics.retain(|topic| topic.name != *name);
            solution.unsubscribe(name);
            solution.alerts.retain(|rule| rule.topic.as_ref() != Some(name));
            solution.groups.iter_mut().for_each(|group| group.overrides.retain(|entry| entry.topic != *name));
        }
        Element::Party { name } => {
            solution.parties.retain(|party| party.name != *name);
            solution.alerts.retain(|rule| rule.party.as_ref() != Some(name));
            for test in &mut solution.tests {
                test.receivers.retain(|party| party != name);
                test.sample.sender.take_if(|party| party == name);
            }
        }
        Element::Exchange { .. } | Element::Queue { .. } | Element::Binding { .. } | Element::Policy { .. } => {
            return plain::forget(&mut solution.plain, element);
        }
        Element::Link { name } => solution.links.retain(|link| link.name != *name),
        Element::Test { name } => solution.tests.retain(|test| test.name != *name),
        Element::Alert { name } => solution.alerts.retain(|rule| rule.name != *name),
        Element::Channel { name } => {
            if let Some(rule) = solution.alerts.iter().find(|rule| rule.notify.contains(name)) {
                return Err(Refusal(format!("The rule {} notifies {name}. Take it off that rule first", rule.name)));
            }
            solution.channels.retain(|channel| channel.name != *name);
        }
        // Dropping either kind of reference would widen what a party receives or where it runs, unasked.
        Element::Condition { name } => {
            let when = Some(When::Named { name: name.clone() });
            let uses = |party: &&Party| party.send.iter().chain(&party.receive).any(|it| it.when == when);
            if let Some(party) = solution.parties.iter().find(uses) {
                return Err(Refusal(format!("{} uses {name}. Take it off that subscription first", party.name)));
            }
            solution.conditions.retain(|condition| condition.name != *name);
        }
        Element::Group { name } => {
            let runs_only_there = |party: &&Party| !party.groups.is_empty() && party.groups.iter().all(|it| it == name);
            if let Some(party) = solution.parties.iter().find(runs_only_there) {
                return Err(Refusal(format!("{} runs only in {name}. Give it another group first", party.name)));
            }
            if let Some(link) = solution.links.iter().find(|link| link.from == *name || link.to == *name) {
                return Err(Refusal(format!("The link {} has an end in {name}. Remove the link first", link.name)));
            }
            solution.groups.retain(|group| group.name != *name);
            solution.parties.iter_mut().for_each(|party| party.groups.retain(|group| group != name));
            solution.tests.retain(|test| test.group.as_ref() != Some(name));
            solution.alerts.retain(|rule| rule.groups.is_empty() || rule.groups.iter().any(|group| group != name));
            solution.alerts.iter_mut().for_each(|rule| rule.groups.retain(|group| group != name));
        }
    }
    Ok(format!("Remove {element}"))
}

/// Checks that a name is valid and free, and ends any declared rename away from it.
pub(super) fn claim(solution: &mut Solution, element: &Element, name: &str) -> Result<(), Refusal> {
    check_name(name).map_err(invalid(name))?;
    let is_built_in = matches!(element, Element::Channel { .. }) && name.eq_ignore_ascii_case(DESKTOP);
    if is_built_in || solution.contains(element) {
        return Err(Refusal(format!("There is already a {element}")));
    }
    let end = |was: &mut Option<String>| drop(was.take_if(|was| was == name));
    match element {
        Element::Topic { .. } => solution.topics.iter_mut().for_each(|topic| end(&mut topic.was)),
        Element::Party { .. } => solution.parties.iter_mut().for_each(|party| end(&mut party.was)),
        _ => {}
    }
    Ok(())
}

fn checked(settings: GroupSettings) -> Result<GroupSettings, Refusal> {
    match check_settings(&settings).into_iter().next() {
        Some((_, reason)) => Err(Refusal(format!("The group is not valid: {reason}"))),
        None => Ok(settings),
    }
}
