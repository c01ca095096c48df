//! Transport properties: their ranges, and the combinations that would lose messages or their order.

use crate::diagnostic::{Diagnostic, Severity};
use crate::edit::Edit;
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
        let common = findings(&own);
        for (group, settings) in variants.remove(&*topic.name).unwrap_or_default() {
            let mut transport = own.clone();
            transport.overlay(settings);
            let particular = findings(&transport).into_iter().filter(|it| !common.contains(it));
            found.extend(particular.map(|finding| finding.on(&topic.name, Some(&group.name))));
        }
        found.extend(common.into_iter().map(|finding| finding.on(&topic.name, None)));
    }
}

fn findings(transport: &Transport) -> Vec<Finding> {
    let mut found = Vec::new();
    ranges(transport, &mut found);
    receiving(transport, &mut found);
    order(transport, &mut found);
    if transport.kind == Kind::RabbitMq {
        queues(transport, &mut found);
        publishing(transport, &mut found);
    }
    found
}

fn ranges(transport: &Transport, found: &mut Vec<Finding>) {
    fn within<T: Ord + Copy + std::fmt::Display>(key: &'static str, value: T, least: T, most: T) -> Option<Finding> {
        let nearest = value.clamp(least, most);
        (nearest != value).then(|| {
            let hint = format!("Choose from {least} to {most}.");
            error("out_of_range", key, &format!("has {key} = {value}"), &hint).set(key, nearest)
        })
    }
    let findings = [
        within("quorum_size", transport.quorum_size, 1, 99),
        within("delivery_limit", transport.delivery_limit, 1, i32::MAX.unsigned_abs()),
        within("batch_size", transport.batch_size, 1, 65_535),
        within("prefetch", transport.prefetch, 0, 65_535),
        within("consumers", transport.consumers, 1, 1_000),
        within("max_retries", transport.max_retries, 1, 1_000_000),
        within("confirm_timeout", transport.confirm_timeout, Span::seconds(1), Span::seconds(60)),
        within("inactivity_timeout", transport.inactivity_timeout, Span::seconds(60), Span::seconds(300)),
    ];
    found.extend(findings.into_iter().flatten());
}

fn queues(transport: &Transport, found: &mut Vec<Finding>) {
    if transport.queue_type == QueueType::Quorum {
        if transport.overflow == Overflow::DeadLetterOldest {
            let problem = "has quorum queues, which cannot dead-letter the oldest";
            let hint = "A quorum queue keeps its failed messages safely only with reject-publish.";
            found.push(
                error("overflow_needs_classic", "overflow", problem, hint).set("overflow", Overflow::RejectPublish),
            );
        }
        if let Some((problem, hint, better)) = quorum_size_problem(transport.quorum_size) {
            found.push(warning("quorum_size", "quorum_size", problem, hint).set("quorum_size", better));
        }
        if transport.mirrored {
            let problem = "is mirrored, which has no effect on quorum queues";
            found.push(warning("no_effect", "mirrored", problem, "Turn it off.").set("mirrored", false));
        }
        if transport.queue_mode == QueueMode::Lazy {
            let problem = "is lazy, which has no effect on quorum queues";
            let finding = warning("no_effect", "queue_mode", problem, "Use the default mode.");
            found.push(finding.set("queue_mode", QueueMode::Default));
        }
    }
    if !transport.is_bounded() && transport.time_to_live.0.is_none() {
        let hint = "An absent receiver would fill the broker's disk. Set a time to live or a bound.";
        let finding = warning("unbounded", "time_to_live", "has neither a bound nor a time to live", hint);
        found.push(finding.set("time_to_live", "1d"));
    }
}

/// The problem, a hint, and a better size.
pub(super) fn quorum_size_problem(size: u32) -> Option<(&'static str, &'static str, u32)> {
    match size {
        6.. => Some(("has more than 5 replicas", "Each replica slows every message. 3 or 5 is enough.", 5)),
        2 | 4 => {
            Some(("has an even number of replicas", "It survives no more failures than one fewer. Use 3 or 5.", 3))
        }
        _ => None,
    }
}

fn publishing(transport: &Transport, found: &mut Vec<Finding>) {
    let pushes_back = transport.is_bounded() && transport.overflow == Overflow::RejectPublish;
    if pushes_back && transport.transaction != Transaction::Confirms {
        let problem = "refuses messages when full, and without confirms its senders would never know";
        let finding = error("bound_needs_confirms", "transaction", problem, "Set the transaction mode to confirms.");
        found.push(finding.set("transaction", Transaction::Confirms));
    }
    if transport.resubmit_unconfirmed && !transport.detect_duplicates {
        let problem = "resends unconfirmed messages, so receivers may get one twice";
        let finding = error("resend_needs_detection", "resubmit_unconfirmed", problem, "Turn on detect_duplicates.");
        found.push(finding.set("detect_duplicates", true));
    }
}

fn receiving(transport: &Transport, found: &mut Vec<Finding>) {
    /// RabbitMQ's default `consumer_timeout`.
    const ACKNOWLEDGEMENT_LIMIT: Span = Span::seconds(30 * 60);
    if transport.prefetch == 0 {
        let hint = "One consumer would take the whole backlog into its memory. Set a limit.";
        found.push(warning("unlimited_prefetch", "prefetch", "has an unlimited prefetch", hint).set("prefetch", 20));
    }
    if transport.consumers > 5 {
        let hint = "Each takes a channel. More processes usually scale better.";
        let finding = warning("many_consumers", "consumers", "has more than 5 consumers for each party", hint);
        found.push(finding.set("consumers", 5));
    }
    let retrying = transport.retry_delay.millis().saturating_mul(transport.max_retries.max(1).into());
    let most_held = ACKNOWLEDGEMENT_LIMIT.millis() / retrying;
    if transport.poison == Poison::Blocking && !(1..=most_held).contains(&transport.prefetch.into()) {
        let problem = "can hold a prefetched message behind blocking retries for over 30 minutes";
        let hint = "The broker then closes the channel. Lower the prefetch, the delay or the retries.";
        let finding = warning("acknowledgement_limit", "poison", problem, hint);
        found.push(match most_held {
            0 => finding.set("poison", Poison::NonBlocking),
            _ => finding.set("prefetch", most_held.min(20)),
        });
    }
}

/// A prefetch of 1 and blocking retries are each chosen to keep messages in order.
fn order(transport: &Transport, found: &mut Vec<Finding>) {
    let defeated =
        |key, cause: &str, hint| warning("order_defeated", key, &format!("loses its order to {cause}"), hint);
    if transport.prefetch != 1 && transport.poison != Poison::Blocking {
        return;
    }
    if transport.consumers > 1 {
        let hint = "They handle messages side by side. Order needs one consumer.";
        found.push(defeated("consumers", "several consumers", hint).set("consumers", 1));
    }
    if transport.poison == Poison::NonBlocking {
        let hint = "Later messages pass one that waits for its retry. Blocking retries keep the order.";
        found.push(defeated("poison", "non-blocking retries", hint).set("poison", Poison::Blocking));
    }
    if transport.resubmit_unconfirmed && transport.batch_size > 1 && transport.transaction == Transaction::Confirms {
        let hint = "A message that is sent again arrives after the rest of its batch.";
        found.push(defeated("resubmit_unconfirmed", "resent messages", hint).set("batch_size", 1));
    }
}

/// A problem of some transport, before it is known whose.
#[derive(PartialEq)]
struct Finding {
    severity: Severity,
    code: &'static str,
    key: &'static str,
    problem: String,
    hint: String,
    /// The property and the value that mend it.
    fix: Option<(&'static str, String)>,
}

fn error(code: &'static str, key: &'static str, problem: &str, hint: &str) -> Finding {
    Finding { severity: Severity::Error, code, key, problem: problem.into(), hint: hint.into(), fix: None }
}

fn warning(code: &'static str, key: &'static str, problem: &str, hint: &str) -> Finding {
    Finding { severity: Severity::Warning, ..error(code, key, problem, hint) }
}

impl Finding {
    fn set(self, key: &'static str, value: impl ToString) -> Self {
        Self { fix: Some((key, value.to_string())), ..self }
    }

    fn on(self, topic: &str, group: Option<&str>) -> Diagnostic {
        let place = group.map(|group| format!(", in group {group}")).unwrap_or_default();
        let diagnostic =
            Diagnostic::error(self.code, &Element::topic(topic), format!("{topic} {}{place}", self.problem));
        let diagnostic = Diagnostic { severity: self.severity, group: group.map(String::from), ..diagnostic };
        self.fix.into_iter().fold(diagnostic.key(self.key).hint(self.hint), |diagnostic, (key, value)| {
            let label = Transport::property(key).map_or(key, |property| property.label).to_lowercase();
            let label = match &*value {
                "true" => format!("Turn on {label}"),
                "false" => format!("Turn off {label}"),
                _ => format!("Set {label} to {value}"),
            };
            diagnostic.fix(label, Edit::settings(topic, group, &[(key, &value)]))
        })
    }
}
