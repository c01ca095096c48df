//! Steps for plain objects. Only what the solution lists is touched, and only what it marks is deleted.

pub(super) mod additions;
pub(super) mod policies;
pub(super) mod queues;
pub(super) mod removals;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::planner::Planner;
use super::{Action, Effect, Goal, ObjectKind, Step};
use crate::explore::Vhost;
use crate::plain::catalogue::Removed;
use crate::topology::{Binding, Destination, Observed, Queue};

const WARNINGS: usize = 20;

fn step(action: Action, kind: ObjectKind, name: &str, reason: impl Into<String>) -> Step {
    Step { plain: true, ..Step::new(action, kind, name, reason) }
}

impl Planner<'_> {
    fn plain_queue(&self, name: &str) -> Option<&Queue> {
        self.state.other_queues.get(name).map(|queue| &**queue)
    }

    fn has_end(&self, (kind, name): (Destination, &str)) -> bool {
        if kind == Destination::Queue {
            self.plain_queue(name).is_some()
        } else {
            self.state.exchanges.contains_key(name)
        }
    }

    fn all_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.state.bindings().chain(self.state.links.iter().map(|link| &**link))
    }

    /// The plain queues whose replacement has begun, and is not finished.
    fn held_plain_queues(&self) -> BTreeSet<&str> {
        let holding = self.state.other_queues.values().filter(|queue| !self.names.is_derived(&queue.name));
        holding.filter_map(|queue| self.names.holds(queue)).collect()
    }

    /// By the old name of a queue that is still there: its new one. Going back past a rename reverses it.
    fn plain_renames(&self) -> BTreeMap<&str, &str> {
        let (queues, tried) = (&self.desired.plain.queues, &self.options.tried_renames);
        if tried.is_empty() && queues.iter().all(|it| it.was.is_none()) {
            return BTreeMap::new();
        }
        let listed: HashSet<_> = queues.iter().map(|it| &*it.name).collect();
        let former =
            |was| std::iter::successors(was, |name: &&str| tried.get(*name).map(String::as_str)).take(tried.len() + 1);
        let mut renames = BTreeMap::new();
        for queue in queues.iter().filter(|it| !it.remove) {
            renames.extend(
                former(queue.was.as_deref()).take_while(|old| !listed.contains(old)).map(|old| (old, &*queue.name)),
            );
        }
        for (name, was) in tried.iter().filter(|(name, _)| !listed.contains(name.as_str())) {
            if let Some(now) = former(Some(was)).find_map(|old| listed.get(old).or(renames.get(old)).copied()) {
                renames.entry(name).or_insert(now);
            }
        }
        renames.retain(|old, _| self.plain_queue(old).is_some());
        renames
    }

    /// The vhost as it is once the steps so far are done.
    fn so_far(&self) -> Observed {
        let state = &self.state;
        let queues = state.queues.values().map(|it| &it.0).chain(state.other_queues.values());
        Observed {
            exchanges: state.exchanges.values().map(|it| it.clone().into_owned()).collect(),
            queues: queues.map(|it| it.clone().into_owned()).collect(),
            bindings: self.all_bindings().cloned().collect(),
            policies: state.policies.values().map(|it| it.clone().into_owned()).collect(),
            operator_policies: self.observed.operator_policies.clone(),
            exclusive: self.observed.exclusive.clone(),
            ..Observed::default()
        }
    }

    fn refusal(&self, mut features: impl Iterator<Item = Removed>) -> Option<String> {
        let Removed { feature, since, advice } = features.find(|it| self.desired.version >= it.since)?;
        Some(format!("RabbitMQ {} would refuse it: {since} has removed {feature}. {advice}", self.desired.version))
    }
}

/// What a replacement that died has left behind. One that is still to be finished keeps its own.
pub(super) fn leftovers(planner: &Planner) -> Vec<Step> {
    let (state, names) = (&planner.state, planner.names);
    let needed: HashSet<_> = planner.held_plain_queues().into_iter().map(|queue| names.scaffold(queue)).collect();
    let is_left = |name: &&String| names.is_scaffold(name) && !needed.contains(*name);
    let step = |kind, name: &str, effect| {
        Step::new(Action::Remove, kind, name, "An interrupted deployment left it").doing([effect])
    };
    let queues = state.other_queues.values().filter(|it| names.is_scaffold(&it.name)).map(|it| {
        step(ObjectKind::Queue, &it.name, Effect::Drain { from: Queue::clone(it), to: None, goal: Goal::Deleted })
    });
    let exchanges = state.exchanges.keys().filter(is_left).map(|name| {
        step(ObjectKind::Exchange, name, Effect::DeleteExchange { name: name.clone(), bindings: Vec::new() })
    });
    let policies = state
        .policies
        .keys()
        .filter(is_left)
        .map(|name| step(ObjectKind::Policy, name, Effect::DeletePolicy(name.clone())));
    queues.chain(exchanges).chain(policies).collect()
}

/// The hazards that the plan brings, and the bindings between listed objects that are not listed themselves.
pub(super) fn warnings(planner: &Planner) -> Vec<String> {
    let (plain, version) = (&planner.desired.plain, planner.desired.version);
    if plain.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    if planner.steps.iter().any(|step| step.plain && !step.effects.is_empty()) {
        let after = planner.so_far();
        let before: HashSet<_> =
            Vhost::new(planner.observed, version).hazards().into_iter().map(|it| it.text).collect();
        let new = Vhost::new(&after, version).hazards().into_iter().filter(|it| !before.contains(&it.text));
        warnings.extend(new.map(|it| format!("After this plan: {}. {}", it.text, it.advice)));
    }
    let listed: HashSet<_> = plain.bindings.iter().map(|it| it.declared()).collect();
    let ends: HashSet<_> = (plain.exchanges.iter().map(|it| (Destination::Exchange, &*it.name)))
        .chain(plain.queues.iter().map(|it| (Destination::Queue, &*it.name)))
        .collect();
    let strays = planner
        .all_bindings()
        .filter(|it| ends.contains(&(it.destination_type, &it.destination)) && !listed.contains(it));
    let strays: BTreeSet<_> = strays.map(Binding::title).collect();
    warnings.extend(
        strays.into_iter().map(|title| format!("The binding {title} is not in the solution, and is left as it is")),
    );
    if warnings.len() > WARNINGS {
        let more = warnings.split_off(WARNINGS).len();
        warnings.push(format!("There are {more} more warnings about plain objects"));
    }
    warnings
}
