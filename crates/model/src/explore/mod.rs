//! What a vhost's objects do together: where a message goes, where one can get lost, and how that is drawn.
//!
//! It reads an [`Observed`], so it says the same of a live broker and of a design.

mod graph;
mod hazards;
mod journey;
mod layout;
mod policies;
mod routes;

use std::collections::HashMap;

pub use self::graph::{LinkKind, ObjectGraph, ObjectLink, ObjectNode, PolicyUse, Standing};
pub use self::hazards::{Hazard, HazardKind};
pub use self::journey::{Hop, Journey, Publication};
pub(crate) use self::policies::{Policies, Settings};
use self::routes::Routes;
use crate::compile::compile;
use crate::group::{Group, GroupSettings};
use crate::links::{Lane, Network};
use crate::plan::{self, Effect, Options};
use crate::solution::Solution;
use crate::topology::{Arguments, Exchange, Observed, Topology, argument};
use crate::version::BrokerVersion;

pub struct Vhost<'a> {
    objects: &'a Observed,
    version: BrokerVersion,
    policies: Policies<'a>,
    /// In the order of the queues.
    settings: Vec<Settings<'a>>,
    /// Each with its alternate exchange.
    exchanges: HashMap<&'a str, (&'a Exchange, Option<&'a str>)>,
    routes: Routes<'a>,
}

impl<'a> Vhost<'a> {
    pub fn new(objects: &'a Observed, version: BrokerVersion) -> Self {
        let policies = Policies::new(&objects.policies, version);
        let operator = Policies::new(&objects.operator_policies, version);
        let settings = objects.queues.iter().map(|queue| Settings::new(queue, &policies, &operator)).collect();
        let exchanges = objects.exchanges.iter().map(|it| {
            let by_policy = || policies.of_exchange(it)?.definition.text(argument::ALTERNATE_EXCHANGE);
            (&*it.name, (it, it.alternate().or_else(by_policy)))
        });
        let exchanges = exchanges.collect();
        Self { routes: Routes::new(objects, &exchanges), objects, version, policies, settings, exchanges }
    }
}

impl Observed {
    /// An empty vhost after a deployment of the solution, but for the manifest. With no group, names have the default prefix.
    pub fn of_design(solution: &Solution, group: Option<&Group>) -> Self {
        let fallback = Group::new("", GroupSettings::default());
        // The oldest version takes every property that a design can set.
        let mut topology = compile(solution, group.unwrap_or(&fallback), BrokerVersion::OLDEST_SUPPORTED);
        let plain = std::mem::take(&mut topology.plain);
        let topology = Topology { manifest: None, ..topology };
        let steps = plan::plan(&topology, &Self::default(), &Options::default()).steps;
        let mut policies: Vec<_> = (steps.into_iter().flat_map(|step| step.effects))
            .filter_map(|effect| if let Effect::PutPolicy(policy) = effect { Some(policy) } else { None })
            .collect();
        let Topology { mut exchanges, mut queues, mut bindings, network, names, .. } = topology;
        exchanges.extend(network.inbound.iter().map(|topic| Network::entrance(&names, topic)));
        queues.extend(network.lanes.iter().map(Lane::queue));
        bindings.extend(network.lanes.iter().flat_map(Lane::bindings));
        exchanges.extend(BUILT_IN.map(|(name, kind)| Exchange {
            name: name.into(),
            kind: kind.into(),
            durable: true,
            auto_delete: false,
            internal: name.starts_with("amq.rabbitmq."),
            arguments: Arguments::default(),
        }));
        exchanges.extend(plain.exchanges.iter().filter(|it| !it.remove).map(|it| it.declared()));
        queues.extend(plain.queues.iter().filter(|it| !it.remove).map(|it| it.declared()));
        bindings.extend(plain.routes().filter(|(_, stays)| *stays).map(|(it, _)| it.declared()));
        policies.extend(plain.policies.iter().filter(|it| !it.remove).map(|it| it.declared()));
        Self { exchanges, queues, bindings, policies, ..Self::default() }
    }
}

/// The last two exist in one vhost, and only where they are switched on.
pub const BUILT_IN: [(&str, &str); 8] = [
    ("amq.direct", "direct"),
    ("amq.fanout", "fanout"),
    ("amq.topic", "topic"),
    ("amq.headers", "headers"),
    ("amq.match", "headers"),
    ("amq.rabbitmq.trace", "topic"),
    ("amq.rabbitmq.event", "topic"),
    ("amq.rabbitmq.log", "topic"),
];
