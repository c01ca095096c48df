//! Duplicates elements. Copies that are made together refer to each other, as their originals do.

use super::elements::claim;
use super::{Outcome, Refusal};
use crate::alerts::{AlertRule, Channel};
use crate::condition::NamedCondition;
use crate::group::{Group, Override};
use crate::links::Link;
use crate::routing::RoutingTest;
use crate::solution::{Element, Party, Solution, Topic};

pub(super) fn duplicate(solution: &mut Solution, elements: &[Element]) -> Outcome {
    let (first_copy, mut topics) = (solution.parties.len(), Vec::new());
    for element in elements {
        let original = element.name().ok_or_else(|| Refusal("A solution cannot hold a copy of itself".into()))?;
        solution.require(element)?;
        let mut names = (1..).map(|n| if n == 1 { format!("{original} copy") } else { format!("{original} copy {n}") });
        let name = names.find(|name| !solution.contains(&element.renamed(name))).unwrap_or_default();
        if !element.is_plain() {
            claim(solution, &element.renamed(&name), &name)?;
        }
        match element {
            Element::Solution => {}
            Element::Exchange { .. } | Element::Queue { .. } | Element::Binding { .. } | Element::Policy { .. } => {
                super::plain::copy(&mut solution.plain, element, &name)?;
            }
            Element::Topic { .. } => {
                topics.push((original, name.clone()));
                copy_topic(solution, original, name)?;
            }
            Element::Party { .. } => {
                let copy = Party { name, was: None, ..solution.party_mut(original)?.clone() };
                solution.parties.push(copy);
            }
            Element::Condition { .. } => {
                let copy = NamedCondition { name, ..solution.condition_mut(original)?.clone() };
                solution.conditions.push(copy);
            }
            Element::Group { .. } => {
                let copy = Group { name, ..solution.group_mut(original)?.clone() };
                solution.groups.push(copy);
            }
            Element::Link { .. } => {
                let copy = Link { name, ..solution.link_mut(original)?.clone() };
                solution.links.push(copy);
            }
            Element::Test { .. } => {
                let copy = RoutingTest { name, ..solution.test_mut(original)?.clone() };
                solution.tests.push(copy);
            }
            Element::Channel { .. } => {
                let copy = solution.channel(original).map(|it| Channel { name, ..it.clone() });
                solution.channels.extend(copy);
            }
            Element::Alert { .. } => {
                let copy = solution.alert(original).map(|it| AlertRule { name, ..it.clone() });
                solution.alerts.extend(copy);
            }
        }
    }
    for (original, copy) in topics {
        solution.parties[first_copy..].iter_mut().for_each(|party| party.repoint(original, &copy));
    }
    Ok(match elements {
        [only] => format!("Duplicate {only}"),
        _ => format!("Duplicate {} elements", elements.len()),
    })
}

fn copy_topic(solution: &mut Solution, original: &str, name: String) -> Result<(), Refusal> {
    for group in &mut solution.groups {
        let transport = group.override_for(original).cloned();
        group.overrides.extend(transport.map(|transport| Override { topic: name.clone(), transport }));
    }
    let copy = Topic { name, was: None, ..solution.topic_mut(original)?.clone() };
    solution.topics.push(copy);
    Ok(())
}

impl Solution {
    /// A solution of its own: with the original's id or instance, it would claim the original's objects on a broker.
    pub fn copy_named(&self, name: &str) -> Result<Self, Refusal> {
        let mut copy = self.clone();
        super::elements::rename(&mut copy, &Element::Solution, name.trim(), None)?;
        copy.id = copy.name.clone();
        copy.topics.iter_mut().for_each(|topic| topic.was = None);
        copy.parties.iter_mut().for_each(|party| party.was = None);
        copy.plain.queues.iter_mut().for_each(|queue| queue.was = None);
        for instance in copy.groups.iter_mut().filter_map(|group| group.settings.instance.as_mut()) {
            *instance = format!("{}-{instance}", copy.id);
        }
        Ok(copy)
    }
}
