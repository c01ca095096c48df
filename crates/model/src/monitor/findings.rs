//! What is wrong in a picture, in an operator's words.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::metric::percent;
use super::{Drifted, NodeRow, Picture, Purpose, QueueRow, flow, network};
use crate::diagnostic::Severity;
use crate::diagram::Edge;
use crate::keyword::keywords;
use crate::listed;
use crate::solution::Direction;
use crate::words::counted;

/// Seconds for which consumers may hold messages and acknowledge none.
const STALLED: f64 = 60.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    pub level: Severity,
    /// It is a stage of back-pressure.
    pub flow: bool,
    pub text: String,
    /// What to do about it.
    pub advice: String,
    /// Where the pressure comes from.
    pub cause: Option<Cause>,
    /// The queue that it is about. For an alarm, the one with the largest backlog.
    pub queue: Option<String>,
    pub topic: Option<String>,
    /// Whose that queue is.
    pub party: Option<String>,
    #[serde(default)]
    pub link: Option<String>,
    pub exchange: Option<String>,
    pub node: Option<String>,
    /// The parties that are held back, or will be.
    pub senders: Vec<String>,
    /// Until the next stage, at the present pace.
    pub seconds_left: Option<f64>,
}

keywords!(
    /// The first nine are the stages of back-pressure, the worst first.
    #[derive(PartialOrd, Ord)]
    FindingKind {
        ConnectionsBlocked = "connections_blocked",
        MemoryAlarm = "memory_alarm",
        DiskAlarm = "disk_alarm",
        SendersRefused = "senders_refused",
        QueueFull = "queue_full",
        MemoryHigh = "memory_high",
        DiskLow = "disk_low",
        QueueFilling = "queue_filling",
        QueueGrowing = "queue_growing",
        Offline = "offline",
        NodeDown = "node_down",
        Partition = "partition",
        QueueDown = "queue_down",
        QueueMissing = "queue_missing",
        LinkDown = "link_down",
        LinkRefused = "link_refused",
        Stuck = "stuck",
        NoConsumer = "no_consumer",
        Stalled = "stalled",
        Failures = "failures",
        Retrying = "retrying",
        Unroutable = "unroutable",
        DescriptorsHigh = "descriptors_high",
        Drift = "drift",
    }
);

keywords!(Cause { SlowReceiver = "slow_receiver", AbsentReceiver = "absent_receiver", DeadLetters = "dead_letters", DestinationDown = "destination_down", DestinationRefuses = "destination_refuses", NoRoute = "no_route" });

impl Finding {
    pub fn new(kind: FindingKind, text: String, advice: &str) -> Self {
        use FindingKind::*;
        let is_error = kind <= QueueFull
            || matches!(kind, Offline | NodeDown | Partition | QueueDown | QueueMissing | LinkDown | LinkRefused);
        Self {
            kind,
            level: if is_error { Severity::Error } else { Severity::Warning },
            flow: kind <= QueueGrowing,
            text,
            advice: advice.into(),
            cause: None,
            queue: None,
            topic: None,
            party: None,
            link: None,
            exchange: None,
            node: None,
            senders: Vec::new(),
            seconds_left: None,
        }
    }

    pub(super) fn about(self, queue: &QueueRow) -> Self {
        let topic = queue.owner.as_ref().map(|owner| owner.topic.clone());
        Self { queue: Some(queue.name.clone()), topic, party: queue.party().map(String::from), ..self }
    }

    pub(super) fn on(self, node: &NodeRow) -> Self {
        Self { node: Some(node.name.clone()), ..self }
    }

    /// The same from one reading to the next, for as long as it lasts.
    pub fn key(&self) -> String {
        let subject = match self.kind {
            FindingKind::ConnectionsBlocked => None,
            _ => self.node.as_ref().or(self.queue.as_ref()).or(self.exchange.as_ref()),
        };
        // A full queue refuses a sender only now and then.
        let kind = if self.kind == FindingKind::SendersRefused { FindingKind::QueueFull } else { self.kind };
        format!("{kind} {}", subject.map_or("", String::as_str))
    }
}

/// Errors first.
pub fn findings(picture: &Picture, edges: &[Edge]) -> Vec<Finding> {
    let mut senders: HashMap<&str, Vec<String>> = HashMap::new();
    for edge in edges.iter().filter(|edge| edge.direction == Direction::Send) {
        senders.entry(&edge.topic).or_default().push(edge.party.clone());
    }
    let mut found: Vec<_> = picture.drift.iter().flatten().filter_map(|it| missing(picture, it)).collect();
    for queue in picture.queues.iter().filter(|queue| queue.purpose != Purpose::Other) {
        if queue.link.is_some() {
            found.extend(down(queue).map(|it| Finding { link: queue.link.clone(), ..it.about(queue) }));
            continue;
        }
        let senders = queue.owner.as_ref().and_then(|owner| senders.get(&*owner.topic));
        let pressure = flow::in_queue(queue, senders.map_or(&[], Vec::as_slice));
        let unread = network::abandoned(queue).or_else(|| unread(queue).filter(|_| pressure.is_none()));
        let others = [down(queue), unread.map(|it| network::at_the_edge(picture, queue, it)), retrying(queue)];
        let failures = failures(queue).filter(|_| !queue.inner.is_counted_elsewhere);
        found
            .extend(pressure.into_iter().chain(others.into_iter().flatten()).chain(failures).map(|it| it.about(queue)));
    }
    found.extend(picture.links.iter().filter_map(|row| network::of_link(picture, row)));
    found.extend(flow::in_nodes(picture, edges));
    found.extend(picture.nodes.iter().flat_map(|node| of_node(node).into_iter().map(|it| it.on(node))));
    for exchange in &picture.exchanges {
        let Some(rate) = exchange.rate_in.filter(|rate| *rate > 0.0 && exchange.rate_out == Some(0.0)) else {
            continue;
        };
        let name = if exchange.name.is_empty() { "the default exchange" } else { &exchange.name };
        let text = format!("Messages to {name} reach no queue, at {}", super::Unit::Rate.show(rate));
        let finding =
            Finding::new(FindingKind::Unroutable, text, "Bind a queue for them, or correct their routing key.");
        found.push(Finding { exchange: Some(exchange.name.clone()), topic: exchange.topic.clone(), ..finding });
    }
    if let Some(changed) = picture.drift.as_ref().filter(|changed| !changed.is_empty()) {
        let text =
            format!("Changed on the broker: {}", listed(&changed.iter().map(|it| &*it.name).collect::<Vec<_>>()));
        found.push(Finding::new(FindingKind::Drift, text, "Look at the plan, and deploy to put it back."));
    }
    found.sort_by_key(|finding| (finding.level != Severity::Error, finding.kind));
    found
}

fn missing(picture: &Picture, drifted: &Drifted) -> Option<Finding> {
    let owner = drifted.lost.clone().filter(|_| picture.queue(&drifted.name).is_none())?;
    let text =
        format!("{} has lost its queue for {}, and gets none of its messages", owner.party.as_ref()?, owner.topic);
    let finding = Finding::new(FindingKind::QueueMissing, text, "Deploy the solution again.");
    Some(Finding { queue: Some(drifted.name.clone()), topic: Some(owner.topic), party: owner.party, ..finding })
}

fn down(queue: &QueueRow) -> Option<Finding> {
    let state = queue.state.as_ref().filter(|_| queue.is_down())?;
    let text = format!("{} is not running: its state is {state}", flow::title(queue));
    Some(Finding::new(FindingKind::QueueDown, text, "Start its node, or for a quorum queue, most of its nodes."))
}

fn unread(queue: &QueueRow) -> Option<Finding> {
    let title = flow::title(queue);
    if let Some(waiting @ 1..) = queue.unconsumed() {
        let text = format!("{title} has {} and no consumer", counted(waiting, "message"));
        let finding = Finding::new(FindingKind::NoConsumer, text, flow::advice(Cause::AbsentReceiver));
        return Some(Finding { cause: Some(Cause::AbsentReceiver), ..finding });
    }
    (queue.inner.stalled_for >= STALLED && queue.purpose == Purpose::Work).then(|| {
        let (held, time) =
            (counted(queue.unacked.unwrap_or(0), "message"), crate::words::lasting(queue.inner.stalled_for));
        let text = format!("{title} has {held} in hand, and none has been acknowledged for {time}");
        let advice = "See what the receiver is waiting for, or restart its connections.";
        Finding { cause: Some(Cause::SlowReceiver), ..Finding::new(FindingKind::Stalled, text, advice) }
    })
}

fn retrying(queue: &QueueRow) -> Option<Finding> {
    let text = format!("{} is retrying {}", flow::title(queue), counted(queue.retrying.filter(|n| *n > 0)?, "message"));
    Some(Finding::new(FindingKind::Retrying, text, "Those that keep failing will become failed messages."))
}

fn failures(queue: &QueueRow) -> Option<Finding> {
    let failed = counted(queue.dead_lettered.filter(|count| *count > 0)?, "failed message");
    let new = queue.new_failures.filter(|count| *count > 0).map(|count| format!(", with {count} in the last minute"));
    let text = format!("{} has {failed}{}", flow::title(queue), new.unwrap_or_default());
    Some(Finding::new(FindingKind::Failures, text, flow::advice(Cause::DeadLetters)))
}

fn of_node(node: &NodeRow) -> Vec<Finding> {
    let (name, mut found) = (&node.name, Vec::new());
    if node.running == Some(false) {
        found.push(Finding::new(FindingKind::NodeDown, format!("The node {name} is not running"), "Start it."));
    }
    if !node.partitions.is_empty() {
        let text = format!("The node {name} is cut off from {}", node.partitions.join(", "));
        found.push(Finding::new(FindingKind::Partition, text, "Mend the network, then restart the smaller side."));
    }
    if let Some(share) = percent(node.descriptors_used, node.descriptors_limit).filter(|share| *share >= 80.0) {
        let text = format!("The node {name} uses {share:.0}% of its file descriptors");
        found.push(Finding::new(FindingKind::DescriptorsHigh, text, "Raise its limit, or find who leaks connections."));
    }
    found
}
