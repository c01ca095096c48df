//! Tells the steps that mend a change made by hand from those that deploy a change of the design.

use std::collections::HashSet;

use super::{Action, ObjectKind, Options, Plan, Step, plan};
use crate::topology::{Observed, Topology};

impl Plan {
    /// A step is drift when the design that was last deployed would need it too.
    pub fn mark_drift(&mut self, deployed: &Topology, observed: &Observed) {
        let key = |step: &Step| (step.action, step.kind, step.name.clone());
        let mending = plan(deployed, observed, &Options::default()).steps;
        // What a deployment left unfinished or had to keep is nobody's doing, and neither is what follows from it.
        let is_left_over =
            |step: &&Step| step.kind == ObjectKind::Queue && step.action != Action::Create && !step.plain;
        let all = mending.iter().chain(&self.steps);
        let unsettled: HashSet<_> = all.filter(is_left_over).map(|it| (it.topic.clone(), it.party.clone())).collect();
        let held: HashSet<_> = observed.queues.iter().filter_map(|queue| deployed.names.holds(queue)).collect();
        let is_held = |name: &str| held.contains(name);
        let is_by_hand = |step: &&Step| match (step.kind, step.action) {
            (_, action) if step.plain => !matches!(action, Action::Remove | Action::Move) && !is_held(&step.name),
            (kind, Action::Remove) if step.link.is_some() => kind == ObjectKind::Binding,
            _ if step.link.is_some() => step.blocked.is_none(),
            _ if deployed.names.is_scaffold(&step.name) => false,
            (ObjectKind::Manifest, _) | (ObjectKind::Exchange, Action::Remove) => false,
            (ObjectKind::Exchange, _) => true,
            (ObjectKind::Policy, _) => !unsettled.iter().any(|(topic, _)| *topic == step.topic),
            _ => !unsettled.contains(&(step.topic.clone(), step.party.clone())),
        };
        let by_hand: HashSet<_> = mending.iter().filter(is_by_hand).map(key).collect();
        self.steps.iter_mut().for_each(|step| step.drift = by_hand.contains(&key(step)));
    }
}
