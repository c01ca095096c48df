//! What every phase works with, and the questions that several of them ask.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::conflicts::Conflicts;
use super::renames::Renames;
use super::rivals::Rivals;
use super::state::State;
use super::survey::Survey;
use super::{Options, Step, moves, replacement};
use crate::names::{Names, QueueOwner, QueueRole};
use crate::topology::{Binding, Observed, Queue, Topology};

pub(super) struct Planner<'a> {
    pub names: &'a Names,
    pub desired: &'a Topology,
    pub observed: &'a Observed,
    pub options: &'a Options,
    pub state: State<'a>,
    pub wanted_queues: HashMap<&'a str, (&'a Queue, QueueOwner)>,
    pub survey: Survey<'a>,
    wanted_exchanges: HashSet<&'a str>,
    pub renames: Renames,
    pub rivals: Rivals<'a>,
    conflicts: Conflicts,
    pub steps: Vec<Step>,
}

impl<'a> Planner<'a> {
    pub fn new(desired: &'a Topology, observed: &'a Observed, options: &'a Options) -> Self {
        let names = &desired.names;
        let state = State::new(names, observed);
        let placed = desired.queues.iter().filter_map(|queue| Some((&*queue.name, (queue, names.owner_of(queue)?))));
        let mut wanted_queues = HashMap::with_capacity(desired.queues.len());
        wanted_queues.extend(placed);
        let (conflicts, steps) = Conflicts::find(desired, &state);
        Self {
            names,
            desired,
            observed,
            options,
            survey: Survey::new(names, &state, (&desired.queues, &desired.bindings), &wanted_queues),
            wanted_queues,
            wanted_exchanges: desired.exchanges.iter().map(|exchange| &*exchange.name).collect(),
            renames: Renames::new(desired, observed, options, &state),
            rivals: Rivals::new(observed, desired.version, |name| conflicts.owns_policy(names, name)),
            state,
            conflicts,
            steps,
        }
    }

    pub fn add_phase(&mut self, steps: Vec<Step>) {
        let phase = self.steps.last().map_or(0, |last| last.phase + 1);
        steps.iter().flat_map(|step| &step.effects).for_each(|effect| self.state.apply(effect));
        self.survey
            .suspect_queues
            .extend(steps.iter().filter(|step| step.from.is_some()).map(|step| step.name.clone()));
        self.steps.extend(steps.into_iter().map(|step| Step { phase, ..step }));
    }

    pub fn is_frozen(&self, owner: &QueueOwner) -> bool {
        self.conflicts.freezes(&owner.topic, owner.party.as_deref())
    }

    pub fn is_topic_frozen(&self, topic: &str) -> bool {
        self.conflicts.freezes(topic, None)
    }

    pub fn has_conflicts(&self) -> bool {
        self.conflicts.any()
    }

    pub fn owns_policy(&self, name: &str) -> bool {
        self.conflicts.owns_policy(self.names, name)
    }

    pub fn wants_exchange(&self, name: &str) -> bool {
        self.wanted_exchanges.contains(name) || self.renames.exchanges.contains(name)
    }

    pub fn wanted_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.desired.bindings.iter().chain(&self.renames.bindings)
    }

    /// A binding to one of our queues is ours when it comes from one of our exchanges.
    pub fn is_ours(&self, binding: &Binding) -> bool {
        self.state.topic_of(&binding.source).is_some()
    }

    pub fn must_replace(&self, found: &Queue, wanted: &Queue) -> bool {
        replacement::differs(found, wanted) || self.options.relocate.contains(&found.name)
    }

    /// Our queues that the design does not have.
    pub fn unwanted_queues(&self) -> impl Iterator<Item = (&Queue, &QueueOwner)> {
        let present = self.survey.unwanted_queues.iter().filter_map(|name| self.state.queues.get(&**name));
        present.map(|(queue, owner)| (&**queue, owner)).filter(|(_, owner)| !self.is_frozen(owner))
    }

    /// The queues whose replacement has begun, and is not finished.
    pub fn held_queues(&self) -> BTreeSet<&str> {
        self.state.other_queues.values().filter_map(|queue| self.names.held_by(queue)).collect()
    }

    /// The queues that keep their bindings and are not removed, because their replacement or their move is blocked.
    pub fn staying_queues(&self) -> HashSet<&str> {
        moves::pending(self).map(|it| &*it.from.name).chain(self.held_queues()).collect()
    }

    /// The queue that returns its messages to this one by name, past any binding.
    pub fn retry_queue_of(&self, owner: &QueueOwner) -> Option<&Queue> {
        let name = self.names.of(&QueueOwner { role: QueueRole::Retry, ..owner.clone() });
        let found = self.state.queues.get(&*name).filter(|(_, found)| found.role == QueueRole::Retry);
        found.filter(|_| owner.role == QueueRole::Party).map(|(queue, _)| &**queue)
    }

    /// Why a queue cannot be emptied now.
    pub fn obstacle(&self, queue: &str) -> Option<String> {
        let load = self.state.load(queue)?;
        let consumers: Vec<_> = load.consumers.iter().map(String::as_str).collect();
        let attached =
            || format!("{queue} has consumers attached: {}. Stop them, and deploy again.", crate::listed(&consumers));
        (!consumers.is_empty()).then(attached).or(load.obstacle.clone())
    }

    /// Why the messages of `from` cannot go to a wanted queue. Only a party's queue has a policy of ours to shield it.
    pub fn objection_to_filling(&self, from: &str, to: &Queue, owner: &QueueOwner) -> Option<String> {
        (owner.role != QueueRole::Party && self.state.messages(from) > 0).then(|| self.rivals.objection(to))?
    }

    /// The topics whose party queues are about to take in a backlog.
    pub fn busy_topics(&self) -> HashSet<String> {
        let replaced = replacement::candidates(self).filter(|it| it.obstacle.is_none()).map(|it| it.owner);
        let moved = moves::pending(self).filter(|it| it.obstacle.is_none()).map(|it| it.new_owner);
        let owners = replaced.chain(moved).filter(|owner| owner.role == QueueRole::Party);
        owners.map(|owner| owner.topic.clone()).chain(self.held_topics()).collect()
    }

    /// The topics, under their old names and their new, of the party queues whose replacement is not finished.
    pub fn held_topics(&self) -> HashSet<String> {
        let owners = replacement::interrupted(self).into_iter().map(|(_, owner)| owner);
        let owners = owners.filter(|owner| owner.role == QueueRole::Party);
        owners.flat_map(|owner| [self.renames.follow(&owner), Some(owner)]).flatten().map(|it| it.topic).collect()
    }
}
