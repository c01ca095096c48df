//! Follows a message through exchanges as the broker does. Bindings are indexed by key, as there may be thousands.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::pattern;
use crate::topology::{Arguments, Binding, Destination, Exchange, Observed};

pub(super) struct Routes<'a> {
    switches: HashMap<&'a str, Switch<'a>>,
    /// Each with its place among the queues.
    pub queues: HashMap<&'a str, usize>,
}

struct Switch<'a> {
    kind: &'a str,
    alternate: Option<&'a str>,
    bindings: Vec<&'a Binding>,
    /// By the key, or by what a pattern has before its first wildcard.
    by_stem: HashMap<&'a str, Vec<&'a Binding>>,
}

/// What is known of a message. What is not, every binding may match.
#[derive(Clone, Copy, Default)]
pub(super) struct Known<'m> {
    pub key: Option<&'m str>,
    pub headers: Option<&'m Arguments>,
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
            Switch { kind, alternate: *alternate, bindings: Vec::new(), by_stem: HashMap::new() }
        };
        let mut switches: HashMap<_, _> = exchanges.iter().map(|(name, it)| (*name, switch(it))).collect();
        for binding in objects.bindings.iter().filter(|it| !it.source.is_empty()) {
            let Some(switch) = switches.get_mut(&*binding.source) else { continue };
            let key = &*binding.routing_key;
            switch.by_stem.entry(if switch.kind == "topic" { stem(key) } else { key }).or_default().push(binding);
            switch.bindings.push(binding);
        }
        Self { switches, queues: objects.queues.iter().map(|it| &*it.name).zip(0..).collect() }
    }

    pub fn kind_of(&self, exchange: &str) -> Option<&'a str> {
        self.switches.get(exchange).map(|switch| switch.kind)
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
    /// And whether the message takes all of them, and not just some.
    fn matching(&self, message: Known) -> (Vec<&'a Binding>, bool) {
        let stemming = |stem: &str| self.by_stem.get(stem).into_iter().flatten().copied();
        match (self.kind, message.key, message.headers) {
            ("direct", Some(key), _) => (stemming(key).collect(), true),
            ("topic", Some(key), _) => {
                let mut ends: Vec<_> =
                    [0].into_iter().chain(key.match_indices('.').map(|(end, _)| end)).chain([key.len()]).collect();
                ends.dedup();
                let candidates = ends.into_iter().flat_map(|end| stemming(&key[..end]));
                (
                    candidates.filter(|it| it.routing_key == key || pattern::matches(&it.routing_key, key)).collect(),
                    true,
                )
            }
            ("headers", _, Some(headers)) => {
                (self.bindings.iter().copied().filter(|it| has_headers(it, headers)).collect(), true)
            }
            (kind, ..) => (self.bindings.clone(), matches!(kind, "fanout" | "x-recent-history")),
        }
    }
}

pub(super) fn stem(pattern: &str) -> &str {
    let literal: usize =
        pattern.split('.').take_while(|word| !matches!(*word, "*" | "#")).map(|word| word.len() + 1).sum();
    &pattern[..literal.saturating_sub(1)]
}

fn has_headers(binding: &Binding, headers: &Arguments) -> bool {
    let mode = binding.arguments.text("x-match").unwrap_or("all");
    let counts = |key: &str| key != "x-match" && (mode.ends_with("-with-x") || !key.starts_with("x-"));
    // A void stands for any value. A whole number never equals a fraction, not even 1.0.
    let is_same = |wanted: &Value, found: &Value| wanted.is_null() || wanted == found;
    let rows = binding.arguments.0.iter().filter(|(key, _)| counts(key));
    let mut outcomes = rows.map(|(key, wanted)| headers.0.get(key).is_some_and(|found| is_same(wanted, found)));
    if mode.starts_with("any") { outcomes.any(|it| it) } else { outcomes.all(|it| it) }
}
