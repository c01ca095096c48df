//! Problems that depend on the broker that a group turns out to have.

use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::group::{Group, GroupSettings};
use crate::solution::{Element, Solution};
use crate::transport::{Kind, QueueMode, QueueType};
use crate::version::BrokerVersion;

#[derive(Debug, Clone, Copy)]
pub struct BrokerFacts {
    pub version: BrokerVersion,
    /// None when the user may not list them.
    pub nodes: Option<u32>,
}

/// What [`super::validate`] cannot know.
pub fn against_broker(solution: &Solution, group: &Group, broker: BrokerFacts) -> Vec<Diagnostic> {
    let (settings, version) = (&group.settings, broker.version);
    // The private node stands in for a cluster, and is known to be alone.
    let nodes = broker.nodes.filter(|_| !settings.local);
    let too_many = |replicas: u32, element: &Element, what: &str| {
        let nodes = nodes.filter(|nodes| replicas > *nodes)?;
        let message =
            format!("{what} would have {replicas} replicas, but the cluster of {} has room for {nodes}", group.name);
        let hint = "Each node holds one, and nodes that join later get none by themselves.";
        Some((Diagnostic::warning("quorum_above_cluster", element, message).hint(hint), nodes))
    };
    let mut found = Vec::new();
    for topic in &solution.topics {
        let (name, element, transport) = (&topic.name, Element::topic(&topic.name), topic.transport_in(Some(group)));
        let set = |settings: &[(&str, &str)]| Edit::settings(name, Some(&group.name), settings);
        if transport.kind != Kind::RabbitMq {
            continue;
        }
        if transport.queue_type == QueueType::Quorum {
            found.extend(too_many(transport.quorum_size, &element, name).map(|(warning, nodes)| {
                warning.key("quorum_size").fix(format!("Use {nodes} here"), set(&[("quorum_size", &nodes.to_string())]))
            }));
            continue;
        }
        if transport.queue_mode == QueueMode::Lazy && !version.has_lazy_queues() {
            let message = format!("The lazy queue mode of {name} has no effect on RabbitMQ {version}");
            let warning = Diagnostic::warning("no_effect", &element, message).key("queue_mode");
            found.push(warning.fix("Use the default mode here", set(&[("queue_mode", "default")])));
        }
        if transport.mirrored && !version.has_mirroring() {
            let message = format!("{name} is mirrored, which RabbitMQ {version} no longer supports");
            let error = Diagnostic::error("mirroring_removed", &element, message).key("mirrored");
            let fix = set(&[("mirrored", "false"), ("queue_type", "quorum")]);
            found.push(
                error.hint("Turn mirroring off, and use the queue type quorum.").fix("Use quorum queues here", fix),
            );
        }
    }
    if settings.dead_letter_queue_type == QueueType::Quorum {
        let warning = too_many(settings.dead_letter_quorum_size, &Element::group(&group.name), "Dead letters");
        found.extend(warning.map(|(warning, nodes)| {
            let settings = GroupSettings { dead_letter_quorum_size: nodes, ..settings.clone() };
            let fix = Edit::SetGroup { name: group.name.clone(), settings };
            warning.key("dead_letter_quorum_size").fix(format!("Use {nodes}"), fix)
        }));
    } else if nodes > Some(1) && settings.servers.len() == 1 {
        found.push(super::groups::classic_dead_letters(group));
    }
    found.sort_by_key(|diagnostic| !diagnostic.is_error());
    found.into_iter().map(|diagnostic| Diagnostic { group: Some(group.name.clone()), ..diagnostic }).collect()
}
