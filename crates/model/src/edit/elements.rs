//! Adds, renames and removes topics, parties, conditions and groups.

use super::{Outcome, Refusal, invalid};
use crate::condition::When;
use crate::group::{Group, GroupSettings};
use crate::names::check_name;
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
        _ => return Err(Refusal("Only a solution, a topic or a party has a description".into())),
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
    let is_deployed = deployed.is_some_and(|deployed| deployed.contains(element));
    let former = |name: &String, was: &Option<String>| {
        Some(was.as_ref().filter(|_| !is_deployed).unwrap_or(name).clone()).filter(|former| former != to)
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
        }
        Element::Party { name } => {
            let was = former(name, &solution.party_mut(name)?.was);
            claim(solution, &element.renamed(to), to)?;
            let party = solution.party_mut(name)?;
            (party.name, party.was) = (to.into(), was);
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
            solution.groups.iter_mut().for_each(|group| group.overrides.retain(|entry| entry.topic != *name));
        }
        Element::Party { name } => solution.parties.retain(|party| party.name != *name),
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
            solution.groups.retain(|group| group.name != *name);
            solution.parties.iter_mut().for_each(|party| party.groups.retain(|group| group != name));
        }
    }
    Ok(format!("Remove {element}"))
}

/// Checks that a name is valid and free, and ends any declared rename away from it.
fn claim(solution: &mut Solution, element: &Element, name: &str) -> Result<(), Refusal> {
    check_name(name).map_err(invalid(name))?;
    if solution.contains(element) {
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

fn replace<'a>(names: impl Iterator<Item = &'a mut String>, from: &str, to: &str) {
    names.filter(|name| *name == from).for_each(|name| *name = to.into());
}
