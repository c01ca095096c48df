//! What a vhost's topology says about failures: which queues hold them, and where one must have come from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::{Failure, UNKNOWN, UNROUTABLE};
use crate::names::Names;
use crate::pattern;
use crate::topology::{Binding, Destination, Observed, argument};

/// What frameworks add to the name of a queue to name the queue of its failures.
const SUFFIXES: [&str; 8] = ["_error", "_skipped", ".dlq", "-dlq", "_dlq", ".error", ".dead", "_DeadLetters"];

pub struct Estate {
    /// By name: the type, and the alternate exchange.
    exchanges: HashMap<String, (String, Option<String>)>,
    by_source: HashMap<String, Vec<Binding>>,
    /// Every queue, with the exchange and the key that it dead-letters to.
    queues: BTreeMap<String, Option<(String, Option<String>)>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub queue: String,
    pub why: String,
}

impl Estate {
    pub fn new(observed: &Observed) -> Self {
        let policies: HashMap<_, _> = observed.policies.iter().map(|it| (&it.name, &it.definition)).collect();
        let queues = observed.queues.iter().filter(|queue| !Names::is_collector_lock(queue)).map(|queue| {
            let policy = observed.effective.get(&queue.name).and_then(|(name, _)| policies.get(name));
            // A policy's key is the argument's without "x-".
            let setting = |key: &str| Some(queue.arguments.text(key).or_else(|| policy?.text(&key[2..]))?.to_string());
            let route = setting(argument::DEAD_LETTER_EXCHANGE).map(|to| (to, setting(argument::DEAD_LETTER_KEY)));
            (queue.name.clone(), route)
        });
        let mut by_source: HashMap<_, Vec<_>> = HashMap::new();
        for binding in observed.bindings.iter().filter(|binding| !binding.source.is_empty()) {
            by_source.entry(binding.source.clone()).or_default().push(binding.clone());
        }
        let exchanges = (observed.exchanges.iter()).map(|it| {
            (it.name.clone(), (it.kind.clone(), it.alternate().filter(|_| !Names::is_entrance(it)).map(String::from)))
        });
        Self { exchanges: exchanges.collect(), by_source, queues: queues.collect() }
    }

    /// Queues that are likely to hold failed messages. One that dead-letters in its turn is for work or for delay.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            let words = "dlq|dead|dead.?letters?|errors?|failed|failures?|faults?|poison|skipped|parking.?lot|unrouted";
            Regex::new(&format!("(?i)(^|[^a-z])({words})($|[^a-z])")).expect("it is fixed")
        });
        let mut senders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (queue, route) in &self.queues {
            let Some(route) = route else { continue };
            senders.entry(route).or_default().push(queue);
        }
        let mut found = BTreeMap::new();
        for ((exchange, key), senders) in senders {
            let more = if senders.len() > 1 { format!(" and {} more", senders.len() - 1) } else { String::new() };
            for queue in self.reached(exchange, key.as_deref()) {
                found.entry(queue).or_insert_with(|| format!("It gets the dead letters of {}{more}", senders[0]));
            }
        }
        let alternates: BTreeMap<_, _> =
            self.exchanges.iter().filter_map(|(name, (_, alternate))| Some((name, alternate.as_ref()?))).collect();
        for (exchange, alternate) in alternates {
            for queue in self.reached(alternate, None) {
                found.entry(queue).or_insert_with(|| format!("It gets what the exchange {exchange} cannot route"));
            }
        }
        found.retain(|queue, _| self.queues.get(*queue) == Some(&None));
        for queue in self.queues.keys().filter(|queue| NAME.is_match(queue)) {
            found.entry(queue).or_insert_with(|| "Its name suggests it".into());
        }
        found.into_iter().map(|(queue, why)| Suggestion { queue: queue.into(), why }).collect()
    }

    /// By queue: those that its failed messages go to, through its dead-letter exchange or by a framework's naming.
    pub fn dead_letter_queues(&self) -> HashMap<String, Vec<String>> {
        let mut by_route = HashMap::new();
        let mut found = HashMap::new();
        for (queue, route) in &self.queues {
            let mut targets: BTreeSet<&str> = route
                .iter()
                .flat_map(|route @ (exchange, key)| {
                    by_route.entry(route).or_insert_with(|| self.reached(exchange, key.as_deref())).clone()
                })
                .collect();
            // With no key of its own a dead letter keeps the message's, so any one of several queues may get it.
            if targets.len() > 1 && route.as_ref().is_some_and(|(_, key)| key.is_none()) {
                targets.clear();
            }
            let namesakes = SUFFIXES.iter().filter_map(|suffix| self.queues.get_key_value(&format!("{queue}{suffix}")));
            targets.extend(namesakes.map(|(name, _)| name.as_str()));
            targets.retain(|target| self.queues.get(*target) == Some(&None));
            found.extend(
                (!targets.is_empty()).then(|| (queue.clone(), targets.into_iter().map(String::from).collect())),
            );
        }
        found
    }

    /// For a failure that lacks its origin: takes a queue only if it is the one possibility, and says how.
    pub fn infer_origin(&self, source: &str, failure: &mut Failure) {
        let alternate = self.exchanges.get(&failure.exchange).and_then(|(_, alternate)| alternate.as_ref());
        let is_unrouted = alternate.is_some_and(|it| self.reached(it, Some(&failure.routing_key)).contains(source));
        if is_unrouted && failure.framework.is_none() && failure.report.reason == UNKNOWN {
            (failure.report.reason, failure.knows_exchange) = (UNROUTABLE.into(), true);
            return;
        }
        let mut reached = BTreeSet::new();
        if failure.knows_exchange {
            reached = self.reached(&failure.exchange, Some(&failure.routing_key));
            reached.remove(source);
        }
        let namesake = (SUFFIXES.iter().filter_map(|suffix| source.strip_suffix(suffix)))
            .find(|queue| self.queues.contains_key(*queue) && (reached.is_empty() || reached.contains(queue)));
        let route = format!("the exchange {:?} with the key {:?}", failure.exchange, failure.routing_key);
        (failure.origin_queue, failure.origin_note) = match (namesake, reached.first()) {
            (_, Some(only)) if reached.len() == 1 => {
                (Some(only.to_string()), Some(format!("Inferred: it is the only queue that is bound to {route}")))
            }
            (Some(queue), _) => (Some(queue.into()), Some(format!("Inferred from the name of {source}"))),
            (None, Some(_)) => {
                failure.origin_candidates = reached.iter().take(50).map(ToString::to_string).collect();
                (
                    None,
                    Some(format!("It does not say where it failed, and {} queues are bound to {route}", reached.len())),
                )
            }
            (None, None) => (None, Some("It does not say where it failed".into())),
        };
    }

    /// The queues that a message may reach. With no key, or through an exchange that reads more than the key, all
    /// that are bound count.
    fn reached(&self, exchange: &str, key: Option<&str>) -> BTreeSet<&str> {
        if exchange.is_empty() {
            return key.and_then(|key| self.queues.get_key_value(key)).map(|(name, _)| &**name).into_iter().collect();
        }
        let (mut queues, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::from([exchange]), vec![exchange]);
        while let Some(exchange) = waiting.pop() {
            let kind = self.exchanges.get(exchange).map(|(kind, _)| &**kind);
            let takes = |binding: &&Binding| match (kind, key) {
                (Some("direct"), Some(key)) => binding.routing_key == key,
                (Some("topic"), Some(key)) => pattern::matches(&binding.routing_key, key),
                _ => true,
            };
            for binding in self.by_source.get(exchange).into_iter().flatten().filter(takes) {
                if binding.destination_type == Destination::Queue {
                    queues.insert(&*binding.destination);
                } else if seen.insert(&binding.destination) {
                    waiting.push(&binding.destination);
                }
            }
        }
        queues
    }
}
