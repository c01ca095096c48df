//! Follows a message through exchanges as the broker does. Bindings are indexed by key, as there may be thousands.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::pattern;
use crate::topology::{Arguments, Binding, Destination, Exchange, Observed, VOID};
use crate::version::BrokerVersion;

pub(super) struct Routes<'a> {
    switches: HashMap<&'a str, Switch<'a>>,
    /// Each with its place among the queues.
    pub queues: HashMap<&'a str, usize>,
}

struct Switch<'a> {
    kind: &'a str,
    alternate: Option<&'a str>,
    bindings: Vec<&'a Binding>,
    by_key: HashMap<&'a str, Vec<&'a Binding>>,
    /// Patterns with a wildcard, by the word of each that fewest others have. None is for those of wildcards alone.
    by_word: HashMap<Option<&'a str>, Vec<&'a Binding>>,
    /// A key can make a difference, here or further on.
    reads_keys: bool,
}

/// What is known of a message. What is not, every binding may match.
#[derive(Clone, Copy, Default)]
pub(super) struct Known<'m> {
    pub key: Option<&'m str>,
    /// With the version that compares them.
    pub headers: Option<(&'m Arguments, BrokerVersion)>,
}

/// One move from an exchange.
pub(super) struct Move<'a> {
    pub from: &'a str,
    pub to: (Destination, &'a str),
    pub by: Way<'a>,
    /// False once a plugin's exchange has had a choice.
    pub is_certain: bool,
}

pub(super) enum Way<'a> {
    Binding(&'a Binding),
    Alternate,
    Name,
}

impl<'a> Routes<'a> {
    pub fn new(objects: &'a Observed, exchanges: &HashMap<&'a str, (&'a Exchange, Option<&'a str>)>) -> Self {
        let switch = |(exchange, alternate): &(&'a Exchange, Option<&'a str>)| {
            let kind = exchange.arguments.text("x-delayed-type").unwrap_or(&exchange.kind);
            let (bindings, by_key, by_word) = Default::default();
            let reads_keys = matches!(kind, "direct" | "topic") || alternate.is_some();
            Switch { kind, alternate: *alternate, bindings, by_key, by_word, reads_keys }
        };
        let mut switches: HashMap<_, _> = exchanges.iter().map(|(name, it)| (*name, switch(it))).collect();
        for binding in objects.bindings.iter().filter(|it| !it.source.is_empty()) {
            let Some(switch) = switches.get_mut(&*binding.source) else { continue };
            switch.bindings.push(binding);
        }
        switches.values_mut().for_each(Switch::index);
        Self { switches, queues: objects.queues.iter().map(|it| &*it.name).zip(0..).collect() }
    }

    pub fn kind_of(&self, exchange: &str) -> Option<&'a str> {
        self.switches.get(exchange).map(|switch| switch.kind)
    }

    pub fn reads_keys(&self, exchange: &str) -> bool {
        self.switches.get(exchange).is_none_or(|switch| switch.reads_keys || exchange.is_empty())
    }

    pub fn follow(&self, exchange: &str, message: Known) -> Vec<Move<'a>> {
        if exchange.is_empty() {
            let queue = message.key.and_then(|key| self.queues.get_key_value(key));
            return Vec::from_iter(queue.map(|(name, _)| Move {
                from: "",
                to: (Destination::Queue, *name),
                by: Way::Name,
                is_certain: true,
            }));
        }
        let (mut moves, mut seen, mut waiting) = (Vec::new(), HashSet::from([exchange]), vec![(exchange, true)]);
        while let Some((exchange, is_certain)) = waiting.pop() {
            let Some((&from, switch)) = self.switches.get_key_value(exchange) else { continue };
            let (matched, is_decided) = switch.matching(message);
            let alternate =
                switch.alternate.filter(|it| self.switches.contains_key(it) && (matched.is_empty() || !is_decided));
            let is_certain = is_certain && (is_decided || matched.is_empty());
            let ways = matched.into_iter().map(|it| ((it.destination_type, &*it.destination), Way::Binding(it)));
            for (to, by) in ways.chain(alternate.map(|it| ((Destination::Exchange, it), Way::Alternate))) {
                if to.0 == Destination::Exchange && seen.insert(to.1) {
                    waiting.push((to.1, is_certain));
                }
                moves.push(Move { from, to, by, is_certain });
            }
        }
        moves
    }

    /// By their place among the queues.
    pub fn reached(&self, exchange: &str, key: Option<&str>) -> Vec<usize> {
        let moves = self.follow(exchange, Known { key, headers: None });
        moves
            .iter()
            .filter(|it| it.to.0 == Destination::Queue)
            .filter_map(|it| self.queues.get(it.to.1).copied())
            .collect()
    }
}

impl<'a> Switch<'a> {
    fn index(&mut self) {
        let words = |it: &'a Binding| it.routing_key.split('.').filter(|word| !is_wildcard(word));
        let (patterns, keys): (Vec<&Binding>, Vec<_>) =
            self.bindings.iter().partition(|it| self.kind == "topic" && has_wildcard(&it.routing_key));
        keys.into_iter().for_each(|it| self.by_key.entry(&it.routing_key).or_default().push(it));
        let mut counts: HashMap<_, usize> = HashMap::new();
        patterns.iter().flat_map(|it| words(it)).for_each(|word| *counts.entry(word).or_default() += 1);
        patterns
            .into_iter()
            .for_each(|it| self.by_word.entry(words(it).min_by_key(|word| counts[word])).or_default().push(it));
        self.reads_keys |= self.bindings.iter().any(|it| it.destination_type == Destination::Exchange);
    }

    /// And whether the message takes all of them, and not just some.
    fn matching(&self, message: Known) -> (Vec<&'a Binding>, bool) {
        match (self.kind, message.key, message.headers) {
            ("direct" | "topic", Some(key), _) => {
                let words: BTreeSet<_> = key.split('.').map(Some).chain([None]).collect();
                let by_word: &HashMap<Option<&str>, Vec<&'a Binding>> = &self.by_word;
                let patterns = words
                    .iter()
                    .filter_map(|word| by_word.get(word))
                    .flatten()
                    .filter(|it| pattern::matches(&it.routing_key, key));
                (self.by_key.get(key).into_iter().flatten().chain(patterns).copied().collect(), true)
            }
            ("headers", _, Some(headers)) => {
                (self.bindings.iter().copied().filter(|it| has_headers(it, headers)).collect(), true)
            }
            (kind, ..) => (self.bindings.clone(), matches!(kind, "fanout" | "x-recent-history")),
        }
    }
}

pub(super) fn has_wildcard(pattern: &str) -> bool {
    pattern.split('.').any(is_wildcard)
}

fn is_wildcard(word: &str) -> bool {
    matches!(word, "*" | "#")
}

fn has_headers(binding: &Binding, (headers, version): (&Arguments, BrokerVersion)) -> bool {
    let mode = binding.arguments.text("x-match").unwrap_or("all");
    let counts = |key: &str| key != "x-match" && (mode.ends_with("-with-x") || !key.starts_with("x-"));
    // A void stands for any value. Only RabbitMQ 3 takes 1 and 1.0 for the same.
    let is_same = |wanted: &Value, found: &Value| {
        let is_mixed = wanted.is_number() && wanted.is_f64() != found.is_f64();
        wanted == VOID || wanted == found || (version.major < 4 && is_mixed && wanted.as_f64() == found.as_f64())
    };
    let rows = binding.arguments.0.iter().filter(|(key, _)| counts(key));
    let mut outcomes = rows.map(|(key, wanted)| headers.0.get(key).is_some_and(|found| is_same(wanted, found)));
    if mode.starts_with("any") { outcomes.any(|it| it) } else { outcomes.all(|it| it) }
}
