//! Says in a sentence why a cluster is worth a look.

use super::{ClusterAction, ClusterStep, NodeShare};
use crate::manifest::Steering;
use crate::words::listed;

pub(super) fn of(nodes: &[NodeShare], steps: &[ClusterStep], steering: &Steering) -> Option<String> {
    // A node that is down or half retired makes any cluster uneven, and to even that out would undo someone's work.
    if nodes.iter().any(|it| !it.running || it.drained || (it.leaving && !it.servers.is_empty())) {
        return None;
    }
    let has = |action| steps.iter().any(|step| step.action == action);
    let uneven = [
        (has(ClusterAction::AddReplica), "replicas"),
        (has(ClusterAction::Rebalance), "leaders"),
        (!steering.homes.is_empty(), "parties"),
    ];
    let uneven: Vec<_> = uneven.into_iter().filter(|(holds, _)| *holds).map(|(_, what)| what).collect();
    let idle =
        nodes.iter().filter(|it| !it.leaving && !it.manifest && it.classic_queues + it.replicas + it.parties == 0);
    let idle: Vec<_> = idle.map(|it| &*it.name).collect();
    match idle[..] {
        _ if uneven.is_empty() => None,
        [] => Some(format!("The {} are spread unevenly", listed(&uneven))),
        [node] => Some(format!("{node} carries nothing of this solution yet")),
        _ => Some(format!("{} carry nothing of this solution yet", listed(&idle))),
    }
}
