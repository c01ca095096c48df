//! Back-pressure as it spreads: from a queue that grows, to senders that are refused or blocked.

use std::collections::BTreeSet;

use super::metric::percent;
use super::{Cause, Finding, FindingKind, NodeRow, Picture, Purpose, QueueRow, Unit};
use crate::diagram::Edge;
use crate::listed;
use crate::names::QueueRole;
use crate::solution::Direction;
use crate::words::{counted, lasting};

/// Percent of a bound or of the watermark, from which there is a warning.
const NEAR: f64 = 80.0;
/// Or seconds until it will be reached.
const SOON: f64 = 600.0;
/// Seconds for which a queue must have grown, and by then its least depth, before that is taken for a trend.
const SUSTAINED: f64 = 20.0;
const BACKLOG: u64 = 100;

pub(super) fn in_queue(queue: &QueueRow, senders: &[String]) -> Option<Finding> {
    let (title, inner) = (title(queue), &queue.inner);
    let is_growing = inner.growing_for >= SUSTAINED;
    let seconds_left = queue.fills_in().filter(|_| is_growing);
    let names = listed(&senders.iter().map(String::as_str).collect::<Vec<_>>());
    let (kind, what) = if queue.is_full() {
        match (inner.rejects, queue.incoming_rate.is_some_and(|rate| rate > 0.0)) {
            (true, true) if senders.is_empty() => {
                (FindingKind::SendersRefused, "is full, and refuses its senders".into())
            }
            (true, true) => (FindingKind::SendersRefused, format!("is full, and refuses messages from {names}")),
            (true, false) => (FindingKind::QueueFull, "is full, and will refuse the next message".into()),
            (false, _) => (FindingKind::QueueFull, "is full, and pushes out its oldest messages".into()),
        }
    } else if let Some(fill) = queue.fill.filter(|fill| *fill >= NEAR || seconds_left.is_some_and(|left| left < SOON)) {
        let soon = seconds_left.map(|left| format!(", and will be full in about {}", lasting(left)));
        (FindingKind::QueueFilling, format!("is {fill:.0}% full{}", soon.unwrap_or_default()))
    } else if is_growing && queue.total? >= BACKLOG && queue.purpose != Purpose::Waiting {
        let growth = Unit::Rate.show(queue.growth.filter(|growth| *growth > 0.0)?);
        (FindingKind::QueueGrowing, format!("has {} and grows by {growth}", counted(queue.total?, "message")))
    } else {
        return None;
    };
    let (cause, text) = match cause(queue) {
        Some((cause, why)) => (Some(cause), format!("{title} {what}: {why}")),
        None => (None, format!("{title} {what}")),
    };
    let senders = if inner.rejects && kind != FindingKind::QueueGrowing { senders.to_vec() } else { Vec::new() };
    Some(Finding {
        cause,
        senders,
        seconds_left,
        ..Finding::new(kind, text, cause.map_or("Look at its figures.", advice))
    })
}

/// Why a queue holds a backlog.
fn cause(queue: &QueueRow) -> Option<(Cause, String)> {
    let receiver = queue.party().unwrap_or(if queue.link.is_some() { "the link" } else { "its receiver" });
    match queue.purpose {
        Purpose::Failures => Some((Cause::DeadLetters, "failed messages are piling up".into())),
        Purpose::Waiting | Purpose::Other => None,
        Purpose::Work if queue.held_dead_letters() > queue.ready? => {
            Some((Cause::DeadLetters, "it cannot hand over its dead letters".into()))
        }
        Purpose::Work if queue.consumers? == 0 && !queue.is_delivering() => {
            Some((Cause::AbsentReceiver, format!("{receiver} is not connected")))
        }
        Purpose::Work => {
            let rates = queue.delivery_rate.zip(queue.incoming_rate).filter(|(taken, arriving)| taken < arriving);
            let rates = rates.map(|(taken, arriving)| [taken, arriving].map(|rate| Unit::Rate.show(rate)));
            let rates = rates.map(|[taken, arriving]| format!(", taking {taken} of {arriving}"));
            Some((Cause::SlowReceiver, format!("{receiver} is too slow{}", rates.unwrap_or_default())))
        }
    }
}

pub(super) fn advice(cause: Cause) -> &'static str {
    match cause {
        Cause::AbsentReceiver => "Start the receiver, or purge the queue.",
        Cause::SlowReceiver => "Add consumers, or find what slows the receiver.",
        Cause::DeadLetters => "Collect the failed messages, mend the cause and resubmit them.",
        Cause::DestinationDown | Cause::DestinationRefuses | Cause::NoRoute => "Look at the links of this group.",
    }
}

pub(super) fn title(queue: &QueueRow) -> String {
    if let Some(link) = &queue.link {
        return format!("The queue of the link {link}");
    }
    let Some(owner) = &queue.owner else { return format!("The queue {}", queue.name) };
    let kind = match owner.role {
        QueueRole::Party => "queue",
        QueueRole::Retry => "retry queue",
        QueueRole::DeadLetters => "dead-letter queue",
        QueueRole::Holding => "holding queue",
        QueueRole::Undelivered => return format!("The Undelivered queue of {}", owner.topic),
    };
    format!("The {} {kind} of {}", owner.topic, owner.party.as_deref().unwrap_or_default())
}

/// Alarms, the warnings before them, and the connections that they block.
pub(super) fn in_nodes(picture: &Picture, edges: &[Edge]) -> Vec<Finding> {
    let mut found: Vec<_> = picture.nodes.iter().flat_map(|node| [memory(node), disk(node)]).flatten().collect();
    let alarms: BTreeSet<_> = (found.iter())
        .filter_map(|it| match it.kind {
            FindingKind::MemoryAlarm => Some("a memory alarm"),
            FindingKind::DiskAlarm => Some("a disk alarm"),
            _ => None,
        })
        .collect();
    let senders: BTreeSet<_> = edges.iter().filter(|it| it.direction == Direction::Send).map(|it| &it.party).collect();
    found.iter_mut().for_each(|finding| finding.senders = senders.iter().copied().cloned().collect());

    let blocked: Vec<_> = picture.connections.iter().filter(|connection| connection.is_blocked()).collect();
    if !blocked.is_empty() && !alarms.is_empty() {
        let who = blocked.iter().filter_map(|it| it.party.as_deref().or(it.client.as_deref()).or(it.host.as_deref()));
        let who = listed(&Vec::from_iter(who.collect::<BTreeSet<_>>()));
        let (count, alarms) = (counted(blocked.len() as u64, "connection"), listed(&Vec::from_iter(alarms)));
        let text = format!("The broker has blocked {count} because of {alarms}: {who}");
        let finding =
            Finding::new(FindingKind::ConnectionsBlocked, text, "They go on by themselves when the alarm ends.");
        let parties: BTreeSet<_> = blocked.iter().filter_map(|it| it.party.clone()).collect();
        found.push(Finding { senders: parties.into_iter().collect(), ..finding });
    }
    found.into_iter().map(|finding| with_backlog(finding, picture)).collect()
}

fn memory(node: &NodeRow) -> Option<Finding> {
    const ADVICE: &str = "Drain the queues, or raise the node's watermark.";
    let name = &node.name;
    if node.memory_alarm? {
        let text = format!("The node {name} has a memory alarm, so the broker takes no messages");
        return Some(Finding::new(FindingKind::MemoryAlarm, text, ADVICE).on(node));
    }
    let share = percent(node.memory_used, node.memory_limit)?;
    // Memory comes and goes in bursts, so its pace says little until much of it is used.
    let room = node.memory_limit?.saturating_sub(node.memory_used?);
    let seconds_left = time_left(room, node.memory_growth).filter(|_| share >= 50.0);
    (share >= NEAR || seconds_left.is_some()).then(|| {
        let text = format!("The node {name} uses {share:.0}% of its memory watermark{}", alarm_in(seconds_left));
        Finding { seconds_left, ..Finding::new(FindingKind::MemoryHigh, text, ADVICE).on(node) }
    })
}

fn disk(node: &NodeRow) -> Option<Finding> {
    const ADVICE: &str = "Make room on the node's disk, or drain the queues.";
    let name = &node.name;
    if node.disk_alarm? {
        let text = format!("The node {name} has a disk alarm, so the broker takes no messages");
        return Some(Finding::new(FindingKind::DiskAlarm, text, ADVICE).on(node));
    }
    let (free, limit) = (node.disk_free?, node.disk_limit?);
    let seconds_left = time_left(free.saturating_sub(limit), node.disk_growth.map(|growth| -growth));
    (free / 2 < limit || seconds_left.is_some()).then(|| {
        let [free, limit] = [free, limit].map(|bytes| Unit::Bytes.show(bytes as f64));
        let text =
            format!("The node {name} has {free} of disk free, and its limit is {limit}{}", alarm_in(seconds_left));
        Finding { seconds_left, ..Finding::new(FindingKind::DiskLow, text, ADVICE).on(node) }
    })
}

fn time_left(room: u64, growth: Option<f64>) -> Option<f64> {
    Some(room as f64 / growth.filter(|growth| *growth > 0.0)?).filter(|seconds| *seconds < SOON)
}

fn alarm_in(seconds: Option<f64>) -> String {
    seconds.map(|seconds| format!(". At this pace its alarm comes in about {}", lasting(seconds))).unwrap_or_default()
}

/// Names the likeliest cause that this vhost shows. The real one may lie in another vhost, or outside the broker.
fn with_backlog(finding: Finding, picture: &Picture) -> Finding {
    let is_large = |it: &QueueRow| it.ready >= Some(1_000) || (it.ready > Some(0) && it.bytes >= Some(1 << 20));
    let backlogs = picture.queues.iter().filter(|it| it.purpose != Purpose::Other && is_large(it));
    let Some(queue) = backlogs.max_by_key(|it| (it.bytes, it.total)) else { return finding };
    let size = queue.bytes.map(|bytes| format!(" ({})", Unit::Bytes.show(bytes as f64))).unwrap_or_default();
    let (title, count) = (title(queue), counted(queue.total.unwrap_or(0), "message"));
    let (cause, why) = cause(queue).map(|(cause, why)| (cause, format!(": {why}"))).unzip();
    let text = format!("{}. {title} has the largest backlog, {count}{size}{}", finding.text, why.unwrap_or_default());
    Finding { text, cause, ..finding }.about(queue)
}
