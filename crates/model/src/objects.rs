//! The broker objects that one topic or party becomes, to show beside it. They are the steps of a first deployment.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::compile::compile;
use crate::group::{Group, GroupSettings};
use crate::plan::{Effect, ObjectKind, Options, Step, plan};
use crate::solution::{Element, Solution, Subscription};
use crate::topology::{Arguments, Observed};
use crate::version::BrokerVersion;
use crate::{pattern, topology};

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct BrokerObject {
    pub kind: ObjectKind,
    pub name: String,
    pub purpose: String,
    pub topic: Option<String>,
    pub party: Option<String>,
    pub settings: Vec<ObjectSetting>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ObjectSetting {
    pub key: String,
    pub value: String,
}

/// A party's objects include the exchanges that it sends to. With no group, names have the default prefix.
pub fn of(solution: &Solution, group: Option<&Group>, element: &Element) -> Vec<BrokerObject> {
    let fallback = Group::new("", GroupSettings::default());
    let group = group.unwrap_or(&fallback);
    let party = match element {
        Element::Party { name } => solution.party(name).filter(|party| party.exists_in(group)),
        Element::Link { name } => return of_link(solution, name),
        _ => None,
    };
    let is_under = |subscriptions: &[Subscription], topic: &str| {
        subscriptions.iter().any(|subscription| pattern::root(&subscription.topic) == topic)
    };
    let (id, topics, parties) = (solution.id.clone(), solution.topics.clone(), solution.parties.clone());
    let mut part = Solution { id, topics, parties, ..Solution::default() };
    part.topics.retain(|topic| match party {
        Some(party) => is_under(&party.send, &topic.name) || is_under(&party.receive, &topic.name),
        None => *element == Element::topic(&topic.name),
    });
    // The oldest version takes every property that a design can set.
    let topology = compile(&part, group, BrokerVersion::OLDEST_SUPPORTED);
    let steps = plan(&topology, &Observed::default(), &Options::default()).steps.into_iter().filter(|step| {
        match (party, &step.topic) {
            (Some(party), Some(topic)) if step.party.is_none() => {
                step.kind == ObjectKind::Exchange
                    && is_under(&party.send, topic)
                    && step.name == topology.names.exchange(topic)
            }
            (Some(party), _) => step.party.as_ref() == Some(&party.name),
            (None, topic) => topic.is_some(),
        }
    });
    steps.map(object).collect()
}

/// Those on the broker that it leaves, then those on the broker that it leads to.
fn of_link(solution: &Solution, name: &str) -> Vec<BrokerObject> {
    let Some(link) = solution.link(name) else { return Vec::new() };
    let (id, mut topics, groups) = (solution.id.clone(), solution.topics.clone(), solution.groups.clone());
    topics.retain(|topic| link.roots().contains(&*topic.name));
    let part = Solution { id, topics, groups, links: vec![link.clone()], ..Solution::default() };
    let objects = [&link.from, &link.to].into_iter().filter_map(|group| part.group(group)).flat_map(|group| {
        let topology = compile(&part, group, BrokerVersion::OLDEST_SUPPORTED);
        let mut steps = plan(&topology, &Observed::default(), &Options::default()).steps;
        steps.retain(|it| {
            it.link.is_some() || it.topic.as_ref().is_some_and(|topic| it.name == topology.names.entrance(topic))
        });
        steps
            .into_iter()
            .map(object)
            .map(|it| BrokerObject { purpose: format!("In {}. {}", group.name, it.purpose), ..it })
    });
    objects.collect()
}

fn object(step: Step) -> BrokerObject {
    let Step { kind, name, reason, topic, party, effects, .. } = step;
    let settings = match effects.into_iter().next() {
        Some(Effect::DeclareExchange(exchange)) => exchange.arguments.with("type", exchange.kind),
        Some(Effect::DeclareQueue(queue)) => queue.arguments,
        Some(Effect::PutPolicy(policy)) => policy.definition.with("priority", policy.priority),
        Some(Effect::PutShovel { shovel, .. }) => shovel.shown(),
        _ => Arguments::default(),
    };
    let settings = settings.0.into_iter().map(|(key, value)| ObjectSetting { key, value: topology::text(&value) });
    BrokerObject { kind, name, purpose: reason, topic, party, settings: settings.collect() }
}
