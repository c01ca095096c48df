//! How the links that leave a group are doing, and which messages have no way on.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Cause, Finding, FindingKind, Picture, QueueRow, flow};
use crate::group::Group;
use crate::keyword::keywords;
use crate::links::Network;
use crate::names::{Names, QueueRole};
use crate::pattern;
use crate::solution::Solution;
use crate::version::BrokerVersion;
use crate::words::counted;

/// One root topic of a link.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct LinkRow {
    pub link: String,
    pub topic: String,
    /// The group that it leads to. Null for a link that the design no longer has.
    pub to: Option<String>,
    /// The name of its queue and of its shovel.
    pub queue: String,
    pub state: LinkState,
    /// Why it is in that state, in a line.
    pub reason: String,
    /// The design no longer has it, so it only forwards what is left.
    pub retired: bool,
    /// With those that are on their way.
    pub waiting: Option<u64>,
    /// Messages a second that the other group confirms.
    pub rate: Option<f64>,
    /// The server that it is connected to.
    pub server: Option<String>,
}

keywords!(
    /// In rising order of concern. `blocked`: by an alarm at the other end. `refused`: the other end turns messages down.
    /// `down`: it is not connected. `stopped`: it has no shovel.
    #[derive(PartialOrd, Ord)]
    LinkState {
        Running = "running",
        Unknown = "unknown",
        NotDeployed = "not_deployed",
        Blocked = "blocked",
        Refused = "refused",
        Down = "down",
        Stopped = "stopped",
    }
);

/// What the broker says of a shovel, in which there is no password.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShovelStatus {
    pub is_running: bool,
    pub is_blocked: bool,
    /// It was connected, and its channel was closed. With many messages on their way, that is all that it says.
    pub is_cut_off: bool,
    /// Why it last ended.
    pub reason: Option<String>,
    pub server: Option<String>,
}

/// Fills in the picture's links, and marks the queues that nobody is meant to read. `shovels` is None where the broker
/// does not tell of them, and then their consumers do.
pub fn survey_network(
    picture: &mut Picture,
    solution: &Solution,
    group: &Group,
    shovels: Option<&HashMap<String, ShovelStatus>>,
) {
    let names = Names::new(&solution.id, &group.settings);
    let network = Network::of(solution, group, BrokerVersion::CURRENT);
    let former = network.former_lanes(solution).into_iter().filter(|lane| picture.queue(&lane.name()).is_some());
    let mut lanes: BTreeMap<_, _> = former.chain(network.lanes).map(|lane| (lane.name(), false)).collect();
    for queue in picture.queues.iter().filter(|queue| queue.link.is_some()) {
        lanes.entry(queue.name.clone()).or_insert(true);
    }
    let rows = lanes.into_iter().filter_map(|(name, retired)| {
        let (place, queue) = (names.place_of_lane(&name)?, picture.queue(&name));
        let to = solution.link(place.link).filter(|link| link.from == group.name).map(|link| link.to.clone());
        let shovel = shovels.map(|shovels| shovels.get(&name));
        let (state, reason) = state(queue, shovel, to.as_deref().unwrap_or("the other group"));
        Some(LinkRow {
            link: place.link.into(),
            topic: place.topic.into(),
            to,
            state,
            reason,
            retired,
            waiting: queue.and_then(|queue| queue.total),
            rate: queue.and_then(|queue| queue.ack_rate),
            server: shovel.flatten().and_then(|it| it.server.clone()),
            queue: name.clone(),
        })
    });
    picture.links = rows.collect();

    // Under a former name too, as those messages follow when the rename is deployed.
    let mut read = HashSet::new();
    let former: HashMap<_, _> = solution.topics.iter().filter_map(|it| Some((&*it.name, it.was.as_deref()?))).collect();
    for party in solution.parties.iter().filter(|party| party.exists_in(group)) {
        for root in party.receive.iter().map(|it| pattern::root(&it.topic)) {
            for topic in std::iter::once(root).chain(former.get(root).copied()) {
                read.extend(std::iter::once(&party.name).chain(&party.was).map(|party| (topic, &**party)));
            }
        }
    }
    for queue in &mut picture.queues {
        let owner = queue.owner.as_ref().filter(|owner| owner.role == QueueRole::Party);
        queue.inner.is_abandoned =
            owner.is_some_and(|it| !read.contains(&(&*it.topic, it.party.as_deref().unwrap_or_default())));
    }
}

fn state(queue: Option<&QueueRow>, shovel: Option<Option<&ShovelStatus>>, to: &str) -> (LinkState, String) {
    use LinkState::*;
    let Some(queue) = queue else { return (NotDeployed, "It is not deployed".into()) };
    // A refused message comes round again at once, many times a second.
    let is_refused =
        (queue.delivery_rate.zip(queue.ack_rate).zip(queue.total)).is_some_and(|((sent, confirmed), total)| {
            total > 0 && sent > 10.0 * confirmed && sent > queue.unacked.unwrap_or(0).max(2) as f64
        });
    match shovel {
        _ if queue.is_down() => (Down, "Its queue is not running".into()),
        Some(None) if queue.consumers.is_none_or(|count| count == 0) => (Stopped, "It has no shovel".into()),
        Some(Some(shovel)) if !shovel.is_running => match shovel.reason.as_deref() {
            Some(reason) if reason.contains("no exchange") => (Refused, format!("{to} has not been deployed with it")),
            Some(reason) if ["ACCESS_REFUSED", "PRECONDITION_FAILED"].iter().any(|it| reason.contains(it)) => {
                (Refused, format!("{to} answers {reason}"))
            }
            _ if shovel.is_cut_off => {
                (Refused, format!("{to} has not been deployed with it, or turns a message down: its log says which"))
            }
            _ => (Down, format!("It cannot connect to {to}, or cannot log in")),
        },
        Some(Some(shovel)) if shovel.is_blocked => (Blocked, format!("{to} has a memory or disk alarm")),
        None if queue.consumers.is_none() => (Unknown, "The broker has not measured it yet".into()),
        None if queue.consumers == Some(0) => (Down, format!("No shovel is connected to {to}")),
        _ if is_refused => (Refused, format!("{to} refuses its messages, as a queue there is full or down")),
        _ => (Running, format!("It is connected to {to}")),
    }
}

pub(super) fn of_link(picture: &Picture, row: &LinkRow) -> Option<Finding> {
    let (queue, LinkRow { link, topic, reason, .. }) = (picture.queue(&row.queue)?, row);
    let (waiting, to) = (row.waiting.unwrap_or(0), row.to.as_deref().unwrap_or("the other group"));
    let (kind, cause, advice) = match row.state {
        LinkState::Stopped if waiting > 0 => {
            let text =
                format!("{} of {topic} cannot go on: the link {link} has no shovel", counted(waiting, "message"));
            let advice =
                if row.retired { COLLECT } else { "Deploy this group. Its plan says if the plugin is missing." };
            let finding = Finding { cause: Some(Cause::NoRoute), ..Finding::new(FindingKind::Stuck, text, advice) };
            return Some(placed(finding, row));
        }
        _ if queue.is_down() || (row.retired && waiting == 0) => return None,
        LinkState::Unknown | LinkState::NotDeployed => return None,
        LinkState::Running => {
            let finding = flow::in_queue(queue, &[])?;
            let advice = format!("Look at the load of {to}, and at the network between the two.");
            return Some(placed(Finding { advice, ..finding }, row));
        }
        LinkState::Stopped => {
            (FindingKind::LinkDown, Cause::NoRoute, "Deploy this group. Its plan says if the plugin is missing.".into())
        }
        LinkState::Down => {
            let advice = format!(
                "Start {to}, or mend its address or password and deploy this group. The plan says if the plugin is \
                 missing. Nothing is lost."
            );
            let advice = if row.retired { format!("It goes on when {to} is back. {COLLECT_INSTEAD}") } else { advice };
            (FindingKind::LinkDown, Cause::DestinationDown, advice)
        }
        LinkState::Refused | LinkState::Blocked => {
            let advice = format!("Look at the plan and the health of {to}. The link goes on by itself.");
            (FindingKind::LinkRefused, Cause::DestinationRefuses, if row.retired { COLLECT.into() } else { advice })
        }
    };
    let waiting = if waiting > 0 { format!(", with {} waiting", counted(waiting, "message")) } else { String::new() };
    let text = format!("The link {link} does not forward {topic}{waiting}. {reason}");
    Some(placed(Finding { cause: Some(cause), ..Finding::new(kind, text, &advice) }, row))
}

const COLLECT: &str = "Put it back in the design, or deploy with collecting to make them failed messages.";
const COLLECT_INSTEAD: &str = "If that will not be, deploy with collecting to make them failed messages.";

fn placed(finding: Finding, row: &LinkRow) -> Finding {
    Finding { link: Some(row.link.clone()), topic: Some(row.topic.clone()), queue: Some(row.queue.clone()), ..finding }
}

/// The queue of a party that has left the group, or no longer receives the topic.
pub(super) fn abandoned(queue: &QueueRow) -> Option<Finding> {
    let waiting = queue.unconsumed().filter(|waiting| *waiting > 0 && queue.inner.is_abandoned)?;
    let (title, waiting) = (flow::title(queue), counted(waiting, "message"));
    let text = format!("{title} has {waiting} that nobody receives in this group, and that no link carries on");
    Some(Finding { cause: Some(Cause::NoRoute), ..Finding::new(FindingKind::Stuck, text, COLLECT) })
}

/// A party that lists no groups has a queue where a link leaves too, which fills although the link works.
pub(super) fn at_the_edge(picture: &Picture, queue: &QueueRow, finding: Finding) -> Finding {
    let topic = queue.owner.as_ref().map(|owner| &owner.topic).filter(|_| finding.kind == FindingKind::NoConsumer);
    match picture.links.iter().filter(|row| Some(&row.topic) == topic).find_map(|row| row.to.as_ref()) {
        None => finding,
        Some(to) => {
            let advice = format!("Start the receiver. If it runs only in {to}, list that as the party's group.");
            Finding { advice, ..finding }
        }
    }
}
