//! What links become on the broker of one group.

use std::collections::BTreeSet;

use super::{Link, Shovel, shovel};
use crate::compile::{NO_DELIVERY_LIMIT, dead_lettering};
use crate::group::Group;
use crate::names::{Names, OWNER_ARGUMENT, UNDELIVERED_KEY};
use crate::pattern;
use crate::solution::Solution;
use crate::topology::{Arguments, Binding, Destination, Exchange, Queue, argument};
use crate::transport::{Kind, QueueType};
use crate::version::BrokerVersion;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Network {
    pub lanes: Vec<Lane>,
    /// The root topics that links bring here.
    pub inbound: BTreeSet<String>,
}

/// One root topic of a link that leaves the group: a queue, and the shovel that reads it.
#[derive(Debug, Clone, PartialEq)]
pub struct Lane {
    pub link: String,
    pub topic: String,
    /// The group that it leads to.
    pub to: String,
    pub patterns: Vec<String>,
    names: Names,
    queue_type: QueueType,
    quorum_size: u32,
    vhost: String,
    version: BrokerVersion,
    /// The addresses and the names there. None for a deployed design whose destination has since been changed.
    destination: Option<(Vec<String>, Names)>,
}

impl Network {
    pub fn of(solution: &Solution, group: &Group, version: BrokerVersion) -> Self {
        let on_broker = |root: &str| {
            Some(solution.topic(root)?.transport_in(Some(group))).filter(|transport| transport.kind == Kind::RabbitMq)
        };
        let lanes_of = |link: &Link| {
            let lanes = link.roots().into_iter().filter_map(|root| {
                let transport = on_broker(root)?;
                let patterns = link.topics.iter().filter(|it| pattern::root(it) == root).cloned();
                Some(Lane {
                    link: link.name.clone(),
                    topic: root.into(),
                    to: link.to.clone(),
                    patterns: patterns.collect::<BTreeSet<_>>().into_iter().collect(),
                    names: Names::new(&solution.id, &group.settings),
                    queue_type: transport.queue_type,
                    quorum_size: transport.quorum_size,
                    vhost: group.settings.vhost.clone(),
                    version,
                    destination: (solution.group(&link.to))
                        .map(|to| (shovel::addresses(link, to), Names::new(&solution.id, &to.settings))),
                })
            });
            lanes.collect::<Vec<_>>()
        };
        let links = || solution.links.iter().filter(|link| link.from != link.to);
        let inbound = links().filter(|link| link.to == group.name).flat_map(Link::roots);
        Self {
            lanes: links().filter(|link| link.from == group.name).flat_map(lanes_of).collect(),
            inbound: inbound.filter(|root| on_broker(root).is_some()).map(String::from).collect(),
        }
    }

    /// Those that may still serve senders who use the old name of a topic.
    pub fn former_lanes(&self, solution: &Solution) -> Vec<Lane> {
        let former = |lane: &Lane| Some(lane.under(solution.topic(&lane.topic)?.was.as_deref()?));
        self.lanes.iter().filter_map(former).collect()
    }

    /// Where shovels publish. A topic's own exchange exists a moment before its bindings, and would confirm and drop
    /// what came then. This one is made after them, and has its one route from the start, as its alternate exchange.
    pub fn entrance(names: &Names, topic: &str) -> Exchange {
        let arguments = Arguments::default().with(argument::ALTERNATE_EXCHANGE, names.exchange(topic));
        Exchange {
            name: names.entrance(topic),
            kind: "fanout".into(),
            durable: true,
            auto_delete: false,
            internal: false,
            arguments: arguments.with(OWNER_ARGUMENT, names.owner()),
        }
    }
}

impl Lane {
    /// Of its queue and of its shovel.
    pub fn name(&self) -> String {
        self.names.lane(&self.link, &self.topic, self.queue_type)
    }

    /// It has no bound and no time to live. A message that brings an expiration of its own becomes a failed message.
    pub fn queue(&self) -> Queue {
        let dead_letters = self.names.dead_letter_exchange(&self.topic);
        let arguments = dead_lettering(self.queue_type, self.quorum_size, &dead_letters, Some(UNDELIVERED_KEY))
            .with_some(argument::DELIVERY_LIMIT, (self.queue_type == QueueType::Quorum).then_some(NO_DELIVERY_LIMIT))
            .with(OWNER_ARGUMENT, self.names.owner());
        Queue { name: self.name(), durable: true, auto_delete: false, arguments }
    }

    pub fn bindings(&self) -> impl Iterator<Item = Binding> {
        self.patterns.iter().map(|pattern| Binding {
            source: self.names.exchange(&self.topic),
            destination: self.name(),
            destination_type: Destination::Queue,
            routing_key: pattern.clone(),
            arguments: Arguments::default(),
        })
    }

    /// Where the destination is not known, that of the shovel that is there will do.
    pub fn shovel(&self, found: Option<&Shovel>) -> Shovel {
        let Shovel { name, definition } = Shovel::reading(&self.name(), &self.vhost, self.version);
        let definition = match &self.destination {
            Some((addresses, names)) => (definition.with(Shovel::DESTINATIONS, addresses.clone()))
                .with(Shovel::EXCHANGE, names.entrance(&self.topic)),
            None => [Shovel::DESTINATIONS, Shovel::EXCHANGE].into_iter().fold(definition, |all, key| {
                all.with_some(key, found.and_then(|it| it.definition.0.get(key).cloned()))
            }),
        };
        Shovel { name, definition }
    }

    /// What it was before its topic's queue type changed.
    pub(crate) fn of_other_type(&self) -> Self {
        let queue_type = if self.queue_type == QueueType::Quorum { QueueType::Classic } else { QueueType::Quorum };
        Self { queue_type, ..self.clone() }
    }

    /// The same lane under the former name of its topic.
    pub(crate) fn under(&self, was: &str) -> Self {
        let patterns = self.patterns.iter().map(|it| format!("{was}{}", &it[self.topic.len()..])).collect();
        Self { topic: was.into(), patterns, ..self.clone() }
    }
}
