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
        let mut in_order = Vec::with_capacity(bindings.len());
        for binding in bindings {
            match state.bindings_to(&binding.destination).find(|found| *found == binding) {
                Some(found) => in_order.push(std::ptr::from_ref(found)),
                None => survey.missing_bindings.push(binding),
            }
        }
        let held = || state.other_queues.values().filter_map(|queue| names.held_by(queue));
        // Where the counts agree, nothing is left over, and a second pass would only cost time.
        let spare_queues = state.queues.len() > queues.len() - survey.missing_queues.len();
        let present = spare_queues.then(|| state.queues.keys().map(|name| &**name)).into_iter().flatten();
        survey.unwanted_queues =
            present.chain(held()).filter(|name| !wanted.contains_key(name)).map(String::from).collect();
        let in_order = (state.bindings().count() > in_order.len()).then(|| HashSet::<_>::from_iter(in_order));
        let strays =
            in_order.iter().flat_map(|known| state.bindings().filter(|it| !known.contains(&std::ptr::from_ref(*it))));
        survey.suspect_queues = strays.map(|binding| &*binding.destination).chain(held()).map(String::from).collect();
        survey
    }
}
