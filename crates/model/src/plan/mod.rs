//! Compares what a solution wants with what a broker has, and lists the steps between them.
//!
//! A plan comes from those two alone, so whoever plans next finishes what someone else began.

mod bindings;
mod exchanges;
mod policies;
mod queues;
mod step;
mod survey;

use sha2::{Digest, Sha256};

pub use self::step::{Action, Difference, Effect, ObjectKind, Risk, Step};
use self::survey::Survey;
use crate::topology::{Observed, Topology};

/// The order is such that no message is lost wherever the work stops: a queue's way out exists before its way in,
/// and new bindings come before old ones go. Policies precede queues because the broker re-examines every queue
/// for each policy that is written.
pub fn plan(desired: &Topology, observed: &Observed) -> Plan {
    let survey = Survey::new(desired, observed);
    let (policy_writes, policy_removals) = policies::changes(&survey);
    let phases = [
        survey.conflicts.clone(),
        exchanges::additions(&survey),
        policy_writes,
        queues::additions(&survey),
        bindings::additions(&survey),
        bindings::removals(&survey),
        queues::removals(&survey),
        policy_removals,
        exchanges::removals(&survey),
    ];
    Plan { steps: phases.into_iter().flatten().collect() }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
}

impl Plan {
    /// Tells whether a plan that someone approved is still the plan. Message counts do not enter into it.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for step in &self.steps {
            hash.update(format!("{:?}\n", (step.action, step.kind, &step.name, step.risk, &step.effect)));
        }
        format!("{:x}", hash.finalize())
    }

    /// What applying the plan would do, without the blocked steps.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.steps.iter().filter_map(|step| step.effect.as_ref())
    }
}
