//! Reads back which policy each queue has. The broker accepts a policy that it then passes over.

use super::{ObjectKind, Plan};
use crate::Keyword;
use crate::topology::{Observed, Topology};

impl Plan {
    /// Once only blocked steps are left: a queue that does not have its policy, although the plan knows no reason.
    /// Gives the name of the policy, and what is wrong.
    pub fn unapplied_policy(&self, desired: &Topology, observed: &Observed) -> Option<(String, String)> {
        let names = &desired.names;
        let types: std::collections::HashMap<_, _> =
            observed.queues.iter().map(|it| (&it.name, it.queue_type())).collect();
        let is_explained = |topic: &String| {
            self.steps
                .iter()
                .any(|it| it.kind != ObjectKind::Manifest && it.link.is_none() && it.topic.as_ref() == Some(topic))
        };
        desired.policies.iter().filter(|policy| !is_explained(&policy.topic)).find_map(|policy| {
            let name = names.policy(&policy.topic, policy.queue_type);
            let queues = policy.parties.iter().map(|party| names.queue(&policy.topic, party));
            let problem =
                queues.filter(|queue| types.get(queue) == Some(&policy.queue_type.word())).find_map(|queue| {
                    match observed.effective.get(&queue) {
                        None => Some(format!("{queue} has no policy, where it should have {name}")),
                        Some((other, _)) if *other != name => {
                            Some(format!("{queue} has the policy {other} in place of {name}"))
                        }
                        Some((_, Some(settings))) if *settings != policy.definition => {
                            Some(format!("{queue} does not have the settings of its policy {name}"))
                        }
                        Some(_) => None,
                    }
                })?;
            Some((name, problem))
        })
    }
}
