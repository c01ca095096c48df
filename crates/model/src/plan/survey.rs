//! Where the broker differs from the design, found in one pass. Most of an estate does not, and no phase looks at that
//! part again. Each list may name more than is left to do by the time that a phase reads it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::replacement::differs;
use super::state::State;
use crate::names::{Names, QueueOwner};
use crate::topology::{Binding, Queue};

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub missing_queues: Vec<&'a Queue>,
    pub differing_queues: BTreeSet<&'a str>,
    pub unwanted_queues: BTreeSet<String>,
    /// In the design's order.
    pub missing_bindings: Vec<&'a Binding>,
    /// The queues that have a binding which the design does not, or will take on those of another.
    pub suspect_queues: BTreeSet<String>,
}

impl<'a> Survey<'a> {
    pub fn new(
        names: &Names,
        state: &State,
        (queues, bindings): (&'a [Queue], &'a [Binding]),
        wanted: &HashMap<&'a str, (&'a Queue, QueueOwner)>,
    ) -> Self {
        let mut survey = Self::default();
        for queue in queues {
            match state.queue(&queue.name) {
                None => survey.missing_queues.push(queue),
                Some(found) if differs(found, queue) => drop(survey.differing_queues.insert(&queue.name)),
                Some(_) => {}
            }
        }
        let mut in_order = HashSet::with_capacity(bindings.len());
        for binding in bindings {
            match state.bindings_to(&binding.destination).find(|found| *found == binding) {
                Some(found) => drop(in_order.insert(std::ptr::from_ref(found))),
                None => survey.missing_bindings.push(binding),
            }
        }
        let held = || state.other_queues.values().filter_map(|queue| names.held_by(queue));
        let present = state.queues.keys().map(|name| &**name);
        survey.unwanted_queues =
            present.chain(held()).filter(|name| !wanted.contains_key(name)).map(String::from).collect();
        let strays = state.bindings().filter(|found| !in_order.contains(&std::ptr::from_ref(*found)));
        survey.suspect_queues = strays.map(|binding| &*binding.destination).chain(held()).map(String::from).collect();
        survey
    }
}
