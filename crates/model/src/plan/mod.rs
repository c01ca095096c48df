//! Compares what a solution wants with what a broker has, and lists the steps between them.
//!
//! What is left to do is read from the broker, so whoever plans next finishes what someone else began.

mod bindings;
mod conflicts;
mod drift;
mod effective;
mod exchanges;
mod links;
mod manifest;
mod moves;
mod plain;
mod planner;
mod policies;
mod queues;
mod relocation;
mod renames;
mod replacement;
mod rivals;
mod state;
mod step;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use self::planner::Planner;
pub use self::relocation::relocation;
pub use self::step::{Action, Difference, Effect, Goal, ObjectKind, Risk, Step};
use crate::manifest::Design;
use crate::names::QueueRole::{DeadLetters, Party, Retry, Undelivered};
use crate::names::{Names, QueueOwner};
use crate::topology::{Observed, Topology};

/// The order is such that no message is lost wherever the work stops: a queue's way out exists before its way in,
/// new bindings come before old ones go, and a queue goes before those that it feeds. Policies precede queues
/// because the broker re-examines every queue for each policy that is written.
pub fn plan(desired: &Topology, observed: &Observed, options: &Options) -> Plan {
    let mut planner = Planner::new(desired, observed, options);
    let phases: &[fn(&Planner) -> Vec<Step>] = &[
        exchanges::leftovers,
        plain::leftovers,
        exchanges::dead_letter_additions,
        policies::for_the_work,
        queues::additions,
        bindings::ways_out,
        links::queues,
        links::entrance_removals,
        exchanges::topic_additions,
        |planner| [bindings::ways_in(planner), links::ways_in(planner)].concat(),
        links::unbindings,
        replacement::resumptions,
        replacement::replacements,
        |planner| moves::moves(planner, &[Retry]),
        |planner| moves::moves(planner, &[Party]),
        |planner| moves::moves(planner, &[DeadLetters, Undelivered]),
        bindings::ways_out,
        bindings::ways_in,
        links::entrances,
        manifest::entry,
        links::shovels,
        plain::additions::exchanges,
        plain::policies::ahead_of_queues,
        plain::additions::queues,
        plain::additions::ways_out,
        |planner| unblocked(plain::additions::ways_in(planner)),
        plain::policies::writes,
        plain::queues::resumptions,
        plain::queues::replacements,
        |planner| unblocked(plain::queues::moves(planner)),
        plain::queues::moves,
        plain::additions::ways_out,
        plain::additions::ways_in,
        plain::removals::bindings,
        plain::removals::queues,
        plain::policies::removals,
        plain::removals::exchanges,
        links::shovel_removals,
        links::queue_removals,
        bindings::removals,
        exchanges::topic_removals,
        |planner| queues::removals(planner, &[Retry]),
        |planner| queues::removals(planner, &[Party]),
        bindings::removals,
        |planner| queues::removals(planner, &[DeadLetters, Undelivered]),
        policies::for_good,
        exchanges::dead_letter_removals,
        manifest::removal,
        manifest::record,
    ];
    for phase in phases {
        planner.add_phase(phase(&planner));
    }
    let (outranked, warnings) = rivals::report(&planner);
    planner.add_phase(outranked);
    Plan {
        warnings: [warnings, planner.renames.warnings(&planner), plain::warnings(&planner), links::warnings(&planner)]
            .concat(),
        steps: planner.steps,
    }
}

/// For the first of two passes. What the second still finds blocked, it reports.
fn unblocked(mut steps: Vec<Step>) -> Vec<Step> {
    steps.retain(|step| step.blocked.is_none());
    steps
}

/// What a plan takes from the user and from their database. Without it a plan is just as safe.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Moves the messages of queues that are to go into the database, so that those can be removed.
    pub collect: bool,
    /// Designs that may be on this broker besides that of its manifest: the last deployed, and any tried since.
    pub tried: Vec<Design>,
    /// Designs deployed to any group, newest first. They link a name with those before the one in `was`.
    pub earlier: Vec<Design>,
    /// By plain queue: what it said that it was, in recent deployments to this group.
    pub tried_renames: BTreeMap<String, String>,
    /// Queues to make anew although they are as designed, which is how one gets to another node.
    pub relocate: BTreeSet<String>,
    /// By group that a link leads to.
    pub passwords: BTreeMap<String, Password>,
}

/// What is known of the password that shovels log in with. The password itself never enters a plan.
#[derive(Debug, Clone, PartialEq)]
pub enum Password {
    /// With the shovels that have another, and whether its own broker has turned it down.
    Known { stale: BTreeSet<String>, is_refused: bool },
    /// Why not, and what to do.
    Unknown(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub warnings: Vec<String>,
}

impl Plan {
    /// Tells whether a plan that someone approved is still the plan. Message counts do not enter into it.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for step in &self.steps {
            hash.update(format!("{:?}\n", (step.action, step.kind, &step.name, &step.effects)));
        }
        format!("{:x}", hash.finalize())
    }

    /// What applying the plan would do, in an order that is safe. Blocked steps do nothing.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.steps.iter().flat_map(|step| &step.effects)
    }

    /// The party queues whose receivers must stay away while messages are moved.
    pub fn paused_queues(&self, names: &Names) -> Vec<String> {
        let emptied = self.effects().filter_map(|effect| match effect {
            Effect::Drain { from, to: Some(_), .. } => Some((from, names.owner_of(from)?)),
            _ => None,
        });
        let queues = emptied.filter_map(|(from, QueueOwner { topic, party, .. })| {
            let (queue, emptied) = (names.queue(&topic, party.as_ref()?), names.held_by(from).unwrap_or(&from.name));
            (emptied == queue || emptied == names.retry_queue(&topic, &party?)).then_some(queue)
        });
        queues.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The steps of a phase may run side by side. The next phase starts only when all of them have succeeded.
    pub fn phases(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.chunk_by(|a, b| a.phase == b.phase)
    }
}
