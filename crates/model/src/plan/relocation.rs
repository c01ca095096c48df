//! Plans the replacement of queues that are as designed, so that they can be declared on another node.
//!
//! It is a deployment of what is deployed already, cut down to those replacements and to finishing any that were
//! interrupted. A topic that would need anything else is left to a real deployment.

use std::collections::{BTreeSet, HashSet};

use super::{Action, Difference, ObjectKind, Options, Plan, Risk, Step, plan};
use crate::plain::{Plain, PlainQueue};
use crate::topology::{Observed, Topology, argument};

const UNSETTLED: &str = "It, or its topic, is not as it was deployed. Deploy first.";
const LANE: &str = "It is a link's queue, which is not moved. Take this node's server out of the group, rename the \
    link and deploy: a new queue takes over, and this one goes once it has forwarded what it holds.";
const UNKNOWN: &str =
    "The deployed design no longer has it. Empty it, or deploy with collect, so that it can be removed.";

/// There is a `Replace` step for each of `queues`, which is blocked if it cannot be moved.
pub fn relocation(deployed: &Topology, observed: &Observed, queues: &BTreeSet<String>) -> Plan {
    let held: HashSet<_> = observed.queues.iter().filter_map(|queue| deployed.names.holds(queue)).collect();
    let listed = deployed.plain.queues.iter().filter(|it| queues.contains(&it.name) || held.contains(&*it.name));
    let listed = listed.map(|it| PlainQueue { was: None, remove: false, ..it.clone() }).collect();
    let mut desired = Topology { plain: Plain { queues: listed, ..Plain::default() }, ..deployed.clone() };

    // A shovel is neither read nor needed here, and would pass for missing.
    let steps_with = |desired: &Topology, options: &Options| {
        let mut steps = plan(desired, observed, options).steps;
        steps.retain(|step| step.link.is_none());
        steps
    };
    let pending = steps_with(&desired, &Options::default());
    let is_resumption = |step: &Step| step.kind == ObjectKind::Queue && held.contains(&*step.name);
    let held_topics: HashSet<_> = pending.iter().filter(|it| is_resumption(it)).map(|it| &it.topic).collect();
    let is_other_work = |step: &&Step| match step.kind {
        _ if step.blocked.is_some() && step.action != Action::Replace => false,
        ObjectKind::Policy => !held_topics.contains(&step.topic) && !step.differences.iter().all(was_lifted),
        ObjectKind::Binding => !held_topics.contains(&step.topic) || step.action != Action::Create,
        _ => !is_resumption(step),
    };
    let other_work: Vec<_> = pending.iter().filter(is_other_work).collect();
    let unsettled: HashSet<_> = other_work.iter().filter_map(|step| step.topic.as_ref()).collect();
    let changed: HashSet<_> = other_work.iter().filter(|step| step.plain).map(|step| &step.name).collect();
    desired.plain.queues.retain(|it| !changed.contains(&it.name));

    let options = Options { relocate: queues.clone(), ..Options::default() };
    let mut steps = steps_with(&desired, &options);
    steps.retain(|step| match &step.topic {
        _ if step.blocked.is_some() && step.action != Action::Replace => false,
        Some(topic) => !unsettled.contains(topic),
        // What an interrupted replacement has left behind.
        None => step.plain || (step.action == Action::Remove && step.kind != ObjectKind::Manifest),
    });
    let planned: HashSet<_> =
        steps.iter().filter(|it| it.action == Action::Replace).map(|it| it.name.clone()).collect();
    let phase = steps.last().map_or(0, |last| last.phase + 1);
    for name in queues.iter().filter(|name| !planned.contains(*name)) {
        let is_designed = deployed.queues.iter().any(|it| it.name == *name) || deployed.plain.queue(name).is_some();
        let step = Step::new(Action::Replace, ObjectKind::Queue, name, "It is to go to another node");
        let why = match () {
            () if deployed.names.place_of_lane(name).is_some() => LANE,
            () if is_designed => UNSETTLED,
            () => UNKNOWN,
        };
        let messages = observed.loads.get(name).and_then(|load| load.messages);
        steps.push(Step { phase, messages, ..step.risk(Risk::Disruptive).blocked(why) });
    }
    Plan { steps, warnings: Vec::new() }
}

/// A replacement takes the bounds off a topic's queues, and may have been stopped before it put them back.
fn was_lifted(difference: &Difference) -> bool {
    match &*difference.key {
        argument::POLICY_MAX_LENGTH | argument::POLICY_MAX_BYTES => difference.before.is_none(),
        argument::POLICY_OVERFLOW => difference.before.as_deref() == Some("reject-publish"),
        _ => false,
    }
}
