//! Transport properties: their ranges, and the combinations that would lose messages.

use crate::diagnostic::Diagnostic;
use crate::solution::{Element, Solution};
use crate::transport::{Kind, Overflow, Poison, QueueMode, QueueType, Span, Transaction, Transport};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let mut variants: std::collections::HashMap<&str, Vec<_>> = Default::default();
    for group in &solution.groups {
        for entry in &group.overrides {
            variants.entry(&entry.topic).or_default().push((group, &entry.transport));
        }
    }
    for topic in &solution.topics {
        let own = topic.transport_in(None);
        let common = problems(&topic.name, &own);
        for (group, settings) in variants.remove(&*topic.name).unwrap_or_default() {
            let mut transport = own.clone();
            transport.overlay(settings);
            let particular = problems(&topic.name, &transport).into_iter().filter(|it| !common.contains(it));
            found.extend(particular.map(|diagnostic| Diagnostic {
                message: format!("{}, in group {}", diagnostic.message, group.name),
                group: Some(group.name.clone()),
                ..diagnostic
            }));
        }
        found.extend(common);
    }
}

fn problems(topic: &str, transport: &Transport) -> Vec<Diagnostic> {
    let mut rules = Rules { topic, found: Vec::new() };
    ranges(&mut rules, transport);
    receiving(&mut rules, transport);
    if transport.kind == Kind::RabbitMq {
        queues(&mut rules, transport);
        publishing(&mut rules, transport);
    }
    rules.found
}

fn ranges(rules: &mut Rules, transport: &Transport) {
    let counts = [
        ("quorum_size", transport.quorum_size, 1..=99),
        ("delivery_limit", transport.delivery_limit, 1..=i32::MAX.unsigned_abs()),
        ("batch_size", transport.batch_size, 1..=65_535),
        ("prefetch", transport.prefetch, 0..=65_535),
        ("consumers", transport.consumers, 1..=1_000),
        ("max_retries", transport.max_retries, 1..=1_000_000),
    ];
    for (key, value, range) in counts.into_iter().filter(|(_, value, range)| !range.contains(value)) {
        let hint = format!("Choose from {} to {}.", range.start(), range.end());
        rules.error("out_of_range", key, &format!("has {key} = {value}"), &hint);
    }
    let spans = [
        ("confirm_timeout", transport.confirm_timeout, Span::seconds(1)..=Span::seconds(60)),
        ("inactivity_timeout", transport.inactivity_timeout, Span::seconds(60)..=Span::seconds(300)),
    ];
    for (key, value, range) in spans.into_iter().filter(|(_, value, range)| !range.contains(value)) {
        let hint = format!("Choose from {} to {}.", range.start(), range.end());
        rules.error("out_of_range", key, &format!("has {key} = {value}"), &hint);
    }
}

fn queues(rules: &mut Rules, transport: &Transport) {
    if transport.queue_type == QueueType::Quorum {
        if transport.overflow == Overflow::DeadLetterOldest {
            let hint = "A quorum queue keeps its failed messages safely only with reject-publish.";
            rules.error(
                "overflow_needs_classic",
                "overflow",
                "has quorum queues, which cannot dead-letter the oldest",
                hint,
            );
        }
        if let Some((problem, hint)) = quorum_size_problem(transport.quorum_size) {
            rules.warning("quorum_size", "quorum_size", problem, hint);
        }
        if transport.mirrored {
            rules.warning("no_effect", "mirrored", "is mirrored, which has no effect on quorum queues", "Turn it off.");
        }
        if transport.queue_mode == QueueMode::Lazy {
            rules.warning(
                "no_effect",
                "queue_mode",
                "is lazy, which has no effect on quorum queues",
                "Use the default mode.",
            );
        }
    }
    if !transport.is_bounded() && transport.time_to_live.0.is_none() {
        let hint = "An absent receiver would fill the broker's disk. Set a time to live or a bound.";
        rules.warning("unbounded", "time_to_live", "has neither a bound nor a time to live", hint);
    }
}

pub(super) fn quorum_size_problem(size: u32) -> Option<(&'static str, &'static str)> {
    match size {
        6.. => Some(("has more than 5 replicas", "Each replica slows every message. 3 or 5 is enough.")),
        2 | 4 => Some(("has an even number of replicas", "It survives no more failures than one fewer. Use 3 or 5.")),
        _ => None,
    }
}

fn publishing(rules: &mut Rules, transport: &Transport) {
    let pushes_back = transport.is_bounded() && transport.overflow == Overflow::RejectPublish;
    if pushes_back && transport.transaction != Transaction::Confirms {
        let problem = "refuses messages when full, and without confirms its senders would never know";
        rules.error("bound_needs_confirms", "transaction", problem, "Set the transaction mode to confirms.");
    }
    if transport.resubmit_unconfirmed && !transport.detect_duplicates {
        let problem = "resends unconfirmed messages, so receivers may get one twice";
        rules.error("resend_needs_detection", "resubmit_unconfirmed", problem, "Turn on detect_duplicates.");
    }
}

fn receiving(rules: &mut Rules, transport: &Transport) {
    /// RabbitMQ's default `consumer_timeout`.
    const ACKNOWLEDGEMENT_LIMIT: Span = Span::seconds(30 * 60);
    if transport.prefetch == 0 {
        let hint = "One consumer would take the whole backlog into its memory. Set a limit.";
        rules.warning("unlimited_prefetch", "prefetch", "has an unlimited prefetch", hint);
    }
    if transport.consumers > 5 {
        let hint = "Each takes a channel. More processes usually scale better.";
        rules.warning("many_consumers", "consumers", "has more than 5 consumers for each party", hint);
    }
    let held = match transport.prefetch {
        0 => u64::MAX,
        prefetch => prefetch.into(),
    };
    let wait = transport.retry_delay.millis().saturating_mul(transport.max_retries.into()).saturating_mul(held);
    if transport.poison == Poison::Blocking && wait > ACKNOWLEDGEMENT_LIMIT.millis() {
        let problem = "can hold a prefetched message behind blocking retries for over 30 minutes";
        let hint = "The broker then closes the channel. Lower the prefetch, the delay or the retries.";
        rules.warning("acknowledgement_limit", "poison", problem, hint);
    }
}

struct Rules<'a> {
    topic: &'a str,
    found: Vec<Diagnostic>,
}

impl Rules<'_> {
    fn error(&mut self, code: &'static str, key: &str, problem: &str, hint: &str) {
        let message = format!("{} {problem}", self.topic);
        self.found.push(Diagnostic::error(code, &Element::topic(self.topic), message).key(key).hint(hint));
    }

    fn warning(&mut self, code: &'static str, key: &str, problem: &str, hint: &str) {
        let message = format!("{} {problem}", self.topic);
        self.found.push(Diagnostic::warning(code, &Element::topic(self.topic), message).key(key).hint(hint));
    }
}
