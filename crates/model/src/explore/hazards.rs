//! Where a vhost loses messages without a word, or will stop working after an upgrade.

use std::collections::{BTreeMap, HashMap};

use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::routes::has_wildcard;
use super::{Settings, Vhost};
use crate::keyword::keywords;
use crate::listed;
use crate::plain::catalogue::{self, Removed};
use crate::solution::Element;
use crate::topology::{Binding, Destination};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Hazard {
    pub kind: HazardKind,
    /// Messages can be lost as things stand.
    pub loses_messages: bool,
    pub element: Element,
    /// Other objects that have a part in it, up to 50.
    pub related: Vec<Element>,
    pub text: String,
    pub advice: String,
}

keywords!(HazardKind {
    MissingDeadLetterExchange = "missing_dead_letter_exchange",
    DeadLettersGoNowhere = "dead_letters_go_nowhere",
    DeadLetterCycle = "dead_letter_cycle",
    MissingAlternateExchange = "missing_alternate_exchange",
    PolicyPassedOver = "policy_passed_over",
    DropsAtDeliveryLimit = "drops_at_delivery_limit",
    RemovedFeature = "removed_feature",
});

const RELATED: usize = 50;

impl Hazard {
    fn new(kind: HazardKind, element: Element, text: String, advice: impl Into<String>) -> Self {
        Self { kind, loses_messages: true, element, related: Vec::new(), text, advice: advice.into() }
    }

    fn among(self, queues: &[&str]) -> Self {
        Self { related: queues.iter().take(RELATED).map(|name| Element::queue(name)).collect(), ..self }
    }
}

/// Queues, in their order, and then each exchange and key that dead letters take.
type Paths = DiGraph<(), ()>;

impl Vhost<'_> {
    /// Those that lose messages come first.
    pub fn hazards(&self) -> Vec<Hazard> {
        let mut found = self.dead_letter_hazards();
        found.extend(self.objects.exchanges.iter().filter_map(|it| {
            let (name, alternate) = (&it.name, self.exchanges[&*it.name].1?);
            let text = format!("The alternate exchange of {name} is {alternate}, and there is none, so what {name} cannot route is lost");
            let advice = "Create that exchange, and bind a queue to it.";
            (!alternate.is_empty() && !self.exchanges.contains_key(alternate))
                .then(|| Hazard::new(HazardKind::MissingAlternateExchange, Element::exchange(name), text, advice))
        }));
        found.extend(self.passed_over_policies());
        found.extend(self.settings.iter().filter_map(|it| self.delivery_limit(it)));
        found.extend(self.removed_features());
        found.sort_by_key(|it| !it.loses_messages);
        found
    }

    fn dead_letter_hazards(&self) -> Vec<Hazard> {
        let mut inbound: HashMap<&str, Vec<&Binding>> = HashMap::new();
        for it in
            self.objects.bindings.iter().filter(|it| it.destination_type == Destination::Queue && !it.source.is_empty())
        {
            inbound.entry(&it.destination).or_default().push(it);
        }
        let (mut paths, mut routes, mut found) = (Paths::new(), HashMap::new(), Vec::new());
        let queues: Vec<_> = self.settings.iter().map(|_| paths.add_node(())).collect();
        for (settings, &node) in self.settings.iter().zip(&queues) {
            let (name, Some((exchange, own_key))) = (&*settings.queue.name, settings.dead_letter_route()) else {
                continue;
            };
            if !exchange.is_empty() && !self.exchanges.contains_key(exchange) {
                let text =
                    format!("{name} dead-letters to the exchange {exchange}, and there is none, so {}", fate(settings));
                let advice = "Create that exchange, and bind a queue to it.";
                found.push(Hazard::new(HazardKind::MissingDeadLetterExchange, Element::queue(name), text, advice));
                continue;
            }
            let keys = own_key.map_or_else(|| self.arriving_keys(name, inbound.get(name)), |key| vec![Some(key)]);
            let mut lost = None;
            for key in if self.routes.reads_keys(exchange) { keys } else { vec![None] } {
                let route = *routes.entry((exchange, key)).or_insert_with(|| {
                    let route = paths.add_node(());
                    paths.extend_with_edges(
                        self.routes.reached(exchange, key).into_iter().map(|to| (route, queues[to])),
                    );
                    route
                });
                paths.add_edge(node, route, ());
                lost = lost.or(paths.neighbors(route).next().is_none().then_some(key));
            }
            found.extend(lost.map(|key| {
                let to = if exchange.is_empty() { "the default exchange" } else { exchange };
                let with = key.map(|key| format!(" with the key {key:?}")).unwrap_or_default();
                let text = format!("{name} dead-letters to {to}{with}, which reaches no queue, so {}", fate(settings));
                let advice = "Bind a queue for them, or give this one a dead-letter key that reaches a queue.";
                let related = Vec::from_iter((!exchange.is_empty()).then(|| Element::exchange(exchange)));
                Hazard { related, ..Hazard::new(HazardKind::DeadLettersGoNowhere, Element::queue(name), text, advice) }
            }));
        }
        found.extend(self.cycles(&paths));
        found
    }

    /// The keys that a queue's messages have, and keep as dead letters. None stands for any.
    fn arriving_keys<'k>(&self, queue: &'k str, bindings: Option<&Vec<&'k Binding>>) -> Vec<Option<&'k str>> {
        let key = |it: &&'k Binding| match self.routes.kind_of(&it.source) {
            Some("direct") => Some(&*it.routing_key),
            Some("topic") => Some(&*it.routing_key).filter(|key| !has_wildcard(key)),
            _ => None,
        };
        bindings.map_or(vec![Some(queue)], |bindings| bindings.iter().map(key).collect())
    }

    fn cycles(&self, paths: &Paths) -> Vec<Hazard> {
        let queue = |node: &NodeIndex| self.settings.get(node.index());
        let loops = |paths: &Paths| petgraph::algo::kosaraju_scc(paths).into_iter().filter(|nodes| nodes.len() > 1);
        let unattended = paths.filter_map(
            |_, ()| Some(()),
            |edge, ()| {
                paths
                    .edge_endpoints(edge)
                    .filter(|(from, _)| queue(from).is_none_or(Settings::sheds_by_itself))
                    .map(drop)
            },
        );
        let dropping: std::collections::HashSet<_> = loops(&unattended).flatten().collect();
        let hazards = loops(paths).map(|nodes| {
            let loses_messages = nodes.iter().any(|node| dropping.contains(node));
            let involved = nodes.iter().filter(|node| !loses_messages || dropping.contains(node));
            let mut names: Vec<_> = involved.filter_map(queue).map(|it| &*it.queue.name).collect();
            names.sort_unstable();
            let cycle = match names[..] {
                [only] => format!("The dead letters of {only} come back to it"),
                _ => format!("Dead letters go round between {}", listed(&names)),
            };
            let (text, advice) = match loses_messages {
                true => (
                    cycle + " with no consumer rejecting them, and the broker drops a message that does that",
                    "End the chain in a queue with no time to live.",
                ),
                false => (
                    cycle + ", so a message that always fails never leaves",
                    "Have the consumer count the attempts, and park a message after the last.",
                ),
            };
            Hazard {
                loses_messages,
                ..Hazard::new(HazardKind::DeadLetterCycle, Element::queue(names[0]), text, advice).among(&names)
            }
        });
        hazards.collect()
    }

    fn passed_over_policies(&self) -> impl Iterator<Item = Hazard> {
        let mut by_policy: BTreeMap<_, (bool, Vec<_>)> = BTreeMap::new();
        for it in &self.settings {
            let Some((policy, key)) = it.passed_over else { continue };
            let (loses, queues) = by_policy.entry((&policy.name, key, it.queue.queue_type())).or_default();
            *loses |= policy.definition.text("dead-letter-exchange").is_some() && it.dead_letter_route().is_none();
            queues.push(&*it.queue.name);
        }
        by_policy.into_iter().map(|((policy, key, kind), (loses_messages, queues))| {
            let text = format!(
                "The policy {policy} has {key}, which a {kind} queue does not support, so none of it applies to {}",
                listed(&queues)
            );
            let advice = format!("Take {key} out of it, or make a policy for each type of queue.");
            Hazard {
                loses_messages,
                ..Hazard::new(HazardKind::PolicyPassedOver, Element::policy(policy), text, advice).among(&queues)
            }
        })
    }

    fn delivery_limit(&self, settings: &Settings) -> Option<Hazard> {
        let ((limit, is_default), name) =
            (settings.delivery_limit().filter(|_| settings.dead_letter_route().is_none())?, &settings.queue.name);
        let is_yet_to_come = is_default && self.version.major < 4;
        let who = if is_default { "RabbitMQ 4 by default drops" } else { "it drops" };
        let text = format!("{name} has no dead-letter exchange, and {who} a message at delivery {}", limit + 1);
        let advice = "Give it a dead-letter exchange, or the delivery limit 2147483647.";
        Some(Hazard {
            loses_messages: !is_yet_to_come,
            ..Hazard::new(HazardKind::DropsAtDeliveryLimit, Element::queue(name), text, advice)
        })
    }

    fn removed_features(&self) -> impl Iterator<Item = Hazard> {
        let objects = self.objects;
        let policies = objects.policies.iter().flat_map(|it| {
            catalogue::removed_from_policy(&it.definition).map(|removed| (Element::policy(&it.name), removed))
        });
        let exchanges = objects
            .exchanges
            .iter()
            .filter_map(|it| Some((Element::exchange(&it.name), catalogue::removed_from_exchange(it)?)));
        let queues = objects.queues.iter().flat_map(|it| {
            catalogue::removed_from_queue(it, objects.exclusive.contains(&it.name))
                .map(|removed| (Element::queue(&it.name), removed))
        });
        policies.chain(exchanges).chain(queues).map(|(element, Removed { feature, since, advice })| {
            let text = format!("The {element} will not work from RabbitMQ {since} on, which removes {feature}");
            Hazard { loses_messages: false, ..Hazard::new(HazardKind::RemovedFeature, element, text, advice) }
        })
    }
}

fn fate(settings: &Settings) -> &'static str {
    if settings.keeps_dead_letters() { "its dead letters pile up in it" } else { "its dead letters are lost" }
}
