//! Every name that Harebell puts on a broker. Other programs rely on these: add, never rename.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::group::GroupSettings;
use crate::keyword::keywords;
use crate::limits;
use crate::topology::{Arguments, Exchange, Queue, argument};
use crate::transport::QueueType;

/// The names of one solution's objects in one group.
#[derive(Debug, Clone, PartialEq)]
pub struct Names {
    /// `<prefix>.<instance>.`
    base: String,
    owner: String,
}

/// The argument that marks an exchange or a queue as ours.
pub const OWNER_ARGUMENT: &str = "x-harebell-owner";
/// Keeps a message's topic on a hop that overwrites its routing key.
pub const TOPIC_HEADER: &str = "harebell-topic";
/// Keeps the `user_id` of a resubmitted message, which the broker refuses from any other user.
pub const USER_HEADER: &str = "harebell-user-id";
/// Keeps the `x-death` of a dead letter that has been moved.
pub const DEATH_HEADER: &str = "harebell-death";
/// Keeps a message's `expiration` while it waits in a queue where it must not expire.
pub const EXPIRATION_HEADER: &str = "harebell-expiration";
/// The number of the attempt that a retry is, or of the one on which a message failed. The first is 1.
pub const ATTEMPT_HEADER: &str = "harebell-attempt";
/// These six say why, how, where and when a party failed a message.
pub const REASON_HEADER: &str = "harebell-reason";
pub const ERROR_HEADER: &str = "harebell-error";
pub const ERROR_TYPE_HEADER: &str = "harebell-error-type";
pub const PARTY_HEADER: &str = "harebell-party";
pub const HOST_HEADER: &str = "harebell-host";
pub const FAILED_AT_HEADER: &str = "harebell-failed-at";
/// Counts how often a message that a party failed has been resubmitted, so that it is not taken for a duplicate.
pub const RESUBMITS_HEADER: &str = "harebell-resubmits";
/// Names the resubmit and the failed message that this is a copy of, so that another failure is linked to it.
pub const RESUBMIT_OF_HEADER: &str = "harebell-resubmit-of";
/// The arguments of a collector's lock: who holds it, and a digest of the place of their database.
pub const HOLDER_ARGUMENT: &str = "x-harebell-holder";
pub const DATABASE_ARGUMENT: &str = "x-harebell-database";
/// Starts the name of every header of ours.
pub const HEADER_PREFIX: &str = "harebell-";
/// Starts the tag of each consumer that follows the manifest, and so steps aside when it is asked to.
pub const PARTY_TAG: &str = "harebell-party-";
/// The client property of a party that moves when the manifest asks it to: an id that its connections share.
pub const PROCESS_PROPERTY: &str = "harebell_process";
/// The argument of a holding queue that names the queue whose messages it holds.
pub const HOLDS_ARGUMENT: &str = "x-harebell-holds";
/// Nothing is sent with this key. A binding with it records that a backlog has started to go back to its queue.
pub const RESTORING_KEY: &str = "_Restoring";
/// Starts the tag of each consumer that collects failed messages.
pub const COLLECTOR_TAG: &str = "harebell-collector-";
/// The tag of the consumers through which a deployment empties queues.
pub const DEPLOYMENT_TAG: &str = "harebell-deployment";
/// Routes a refused or unanswered send to the Undelivered queue.
pub const UNDELIVERED_KEY: &str = "_Undelivered";

const DEAD_LETTER_KEY: &str = "_DeadLetters.";
const DEAD_LETTER_EXCHANGE: &str = "_DeadLetterExchange";
const DEAD_LETTERS: &str = "_DeadLetters";
const RETRY: &str = "_Retry";
const UNDELIVERED: &str = "_Undelivered";
const CLASSIC_POLICY: &str = "_ClassicPolicy";
const QUORUM_POLICY: &str = "_QuorumPolicy";
const BACKLOG: &str = "_Backlog";
const HOLD: &str = "_Hold";
const MOVE_EXCHANGE: &str = "_Move.";
const RESUBMIT_EXCHANGE: &str = "_Resubmit.";
const SCAFFOLD: &str = "_Replacing.";
const LANE: &str = "_Link.";
const QUORUM_LANE: &str = ".Quorum";
const ENTRANCE: &str = "_Inbound.";
const COLLECTOR_LOCK: &str = "._CollectorLock";
/// What may follow the name of a party's queue, now or while one of its queues is replaced.
pub(crate) const PARTY_SUFFIXES: [&str; 8] =
    [DEAD_LETTERS, RETRY, BACKLOG, HOLD, "_DeadLetters_Backlog", "_DeadLetters_Hold", "_Retry_Backlog", "_Retry_Hold"];
pub(crate) const TOPIC_SUFFIXES: [&str; 1] = [DEAD_LETTER_EXCHANGE];

impl Names {
    pub fn new(solution_id: &str, group: &GroupSettings) -> Self {
        let instance = group.instance.as_deref().unwrap_or(solution_id);
        Self { base: format!("{}.{instance}.", group.prefix), owner: format!("{solution_id}/{instance}") }
    }

    /// For a party, which needs no owner marker. `instance` is `<prefix>.<instance>`, or has the default prefix.
    pub fn of_instance(instance: &str) -> Self {
        let prefix = if instance.contains('.') { String::new() } else { GroupSettings::default().prefix + "." };
        Self { base: format!("{prefix}{instance}."), owner: String::new() }
    }

    /// `<prefix>.<instance>`
    pub fn instance(&self) -> &str {
        &self.base[..self.base.len() - 1]
    }

    pub fn is_derived(&self, name: &str) -> bool {
        name.starts_with(&self.base)
    }

    pub fn owner(&self) -> &str {
        &self.owner
    }

    pub fn exchange(&self, topic: &str) -> String {
        format!("{}{topic}", self.base)
    }

    pub fn dead_letter_exchange(&self, topic: &str) -> String {
        self.exchange(topic) + DEAD_LETTER_EXCHANGE
    }

    pub fn undelivered_queue(&self, topic: &str) -> String {
        self.exchange(topic) + UNDELIVERED
    }

    pub fn queue(&self, topic: &str, party: &str) -> String {
        format!("{}{topic}.{party}", self.base)
    }

    pub fn dead_letter_queue(&self, topic: &str, party: &str) -> String {
        self.queue(topic, party) + DEAD_LETTERS
    }

    pub fn retry_queue(&self, topic: &str, party: &str) -> String {
        self.queue(topic, party) + RETRY
    }

    /// The queue that has a place in the design.
    pub fn of(&self, owner: &QueueOwner) -> String {
        let (topic, party) = (&owner.topic, owner.party.as_deref().unwrap_or_default());
        match owner.role {
            QueueRole::Party | QueueRole::Holding => self.queue(topic, party),
            QueueRole::Retry => self.retry_queue(topic, party),
            QueueRole::DeadLetters => self.dead_letter_queue(topic, party),
            QueueRole::Undelivered => self.undelivered_queue(topic),
        }
    }

    /// Holds a queue's old messages while it is replaced.
    pub fn backlog(queue: &str) -> String {
        format!("{queue}{BACKLOG}")
    }

    /// Holds a queue's new arrivals while it is replaced.
    pub fn hold(queue: &str) -> String {
        format!("{queue}{HOLD}")
    }

    /// For a holding queue of ours, the queue whose messages it holds.
    pub fn held_by<'a>(&self, queue: &'a Queue) -> Option<&'a str> {
        queue.arguments.text(HOLDS_ARGUMENT).filter(|_| self.local_name(&queue.name, &queue.arguments).is_some())
    }

    /// The same for any holding queue of ours, also that of a plain queue.
    pub fn holds<'a>(&self, queue: &'a Queue) -> Option<&'a str> {
        queue.arguments.text(HOLDS_ARGUMENT).filter(|_| queue.arguments.text(OWNER_ARGUMENT) == Some(&self.owner))
    }

    /// The name of the trial queue, the policy and the exchange that the replacement of a plain queue needs for a while.
    pub fn scaffold(&self, queue: &str) -> String {
        format!("{}{SCAFFOLD}{:.32x}", self.base, Sha256::digest(queue))
    }

    pub fn is_scaffold(&self, name: &str) -> bool {
        name.strip_prefix(&self.base).is_some_and(|name| name.starts_with(SCAFFOLD))
    }

    /// The queue in which one root topic waits for a link, and the shovel that reads it.
    pub fn lane(&self, link: &str, topic: &str, queue_type: QueueType) -> String {
        format!("{}{LANE}{link}.{topic}{}", self.base, if queue_type == QueueType::Quorum { QUORUM_LANE } else { "" })
    }

    /// What such a name says. That alone does not make its object ours.
    pub fn place_of_lane<'a>(&self, name: &'a str) -> Option<LanePlace<'a>> {
        let (link, rest) = name.strip_prefix(&self.base)?.strip_prefix(LANE)?.split_once('.')?;
        Some(LanePlace { link, topic: rest.strip_suffix(QUORUM_LANE).unwrap_or(rest) })
    }

    /// For a link's queue of ours.
    pub fn lane_of<'a>(&self, queue: &'a Queue) -> Option<LanePlace<'a>> {
        self.local_name(&queue.name, &queue.arguments).and(self.place_of_lane(&queue.name))
    }

    /// The exchange to which links bring a root topic.
    pub fn entrance(&self, topic: &str) -> String {
        format!("{}{ENTRANCE}{topic}", self.base)
    }

    /// If it is such an exchange, and ours.
    pub fn topic_of_entrance<'a>(&self, exchange: &'a Exchange) -> Option<&'a str> {
        self.local_name(&exchange.name, &exchange.arguments)?.strip_prefix(ENTRANCE)
    }

    /// Whichever solution's it is.
    pub fn is_entrance(exchange: &Exchange) -> bool {
        exchange.arguments.text(OWNER_ARGUMENT).is_some() && exchange.name.contains(&format!(".{ENTRANCE}"))
    }

    pub fn manifest(&self) -> String {
        format!("{}_Manifest", self.base)
    }

    pub fn is_manifest(&self, queue: &Queue) -> bool {
        self.local_name(&queue.name, &queue.arguments) == Some("_Manifest") && queue.queue_type() == "stream"
    }

    /// The temporary exchange through which a deployment moves messages to one queue.
    pub fn move_exchange(&self, id: &str) -> String {
        format!("{}{MOVE_EXCHANGE}{id}", self.base)
    }

    pub fn is_move_exchange(&self, name: &str) -> bool {
        name.strip_prefix(&self.base).is_some_and(|name| name.starts_with(MOVE_EXCHANGE))
    }

    pub fn dead_letter_key(party: &str) -> String {
        format!("{DEAD_LETTER_KEY}{party}")
    }

    pub fn policy(&self, topic: &str, queue_type: QueueType) -> String {
        self.exchange(topic)
            + match queue_type {
                QueueType::Classic => CLASSIC_POLICY,
                QueueType::Quorum => QUORUM_POLICY,
            }
    }

    /// The exclusive queue that one deployment holds.
    pub fn deployment_lock(&self) -> String {
        format!("{}_DeploymentLock", self.base)
    }

    /// The exclusive queue that the one collector of a queue holds. It depends on no solution, as any may collect it.
    pub fn collector_lock(queue: &str) -> String {
        if queue.len() + COLLECTOR_LOCK.len() <= limits::NAME_BYTES && !queue.starts_with("amq.") {
            return format!("{queue}{COLLECTOR_LOCK}");
        }
        format!("{}.{:x}{COLLECTOR_LOCK}", GroupSettings::default().prefix, Sha256::digest(queue))
    }

    pub fn is_collector_lock(queue: &Queue) -> bool {
        queue.name.ends_with(COLLECTOR_LOCK) && queue.arguments.text(HOLDER_ARGUMENT).is_some()
    }

    /// What one of these names is in another group. Any other name is the same there.
    pub fn in_group(&self, name: &str, other: &Self) -> String {
        name.strip_prefix(&self.base).map_or_else(|| name.into(), |rest| format!("{}{rest}", other.base))
    }

    /// What a party calls one of its connections, after "Harebell ".
    pub fn party_connection(&self, party: &str, host: &str, role: &str) -> String {
        format!("party {party} of {} on {host}, {role}", self.instance())
    }

    /// The party and the host that such a name gives.
    pub fn party_of_connection<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        let (party, rest) =
            name.strip_prefix("Harebell party ")?.split_once(&format!(" of {} on ", self.instance()))?;
        Some((party, rest.rsplit_once(", ")?.0))
    }

    /// The exclusive queue through which the broker's log is read.
    pub fn log_reader(id: &str) -> String {
        format!("{}._Log.{id}", GroupSettings::default().prefix)
    }

    /// A manifest, a lock or a reply queue, of any solution: nothing in it is a backlog.
    pub fn is_plumbing(name: &str) -> bool {
        ["._Manifest", "._DeploymentLock"].iter().any(|end| name.ends_with(end))
            || ["._Replies.", "._Probe.", "._Log."].iter().any(|part| name.contains(part))
    }

    /// The exclusive queue on which one connection test tries its rights.
    pub fn probe(&self, id: &str) -> String {
        format!("{}_Probe.{id}", self.base)
    }

    /// The exclusive queue in which one running party gets its replies.
    pub fn replies(&self, id: &str) -> String {
        format!("{}_Replies.{id}", self.base)
    }

    /// The temporary exchange through which one job resubmits.
    pub fn resubmit_exchange(&self, job: &str) -> String {
        format!("{}{RESUBMIT_EXCHANGE}{job}", self.base)
    }

    pub fn is_resubmit_exchange(&self, name: &str) -> bool {
        name.strip_prefix(&self.base).is_some_and(|name| name.starts_with(RESUBMIT_EXCHANGE))
    }

    /// Whichever solution's it is.
    pub(crate) fn is_temporary_exchange(name: &str) -> bool {
        name.split('.').rev().nth(1).is_some_and(|part| {
            [RESUBMIT_EXCHANGE, MOVE_EXCHANGE, SCAFFOLD].iter().any(|known| known.strip_suffix('.') == Some(part))
        })
    }

    /// The part of an object's name after the instance, if the object is ours.
    ///
    /// The marker leaves the prefix out, so the name counts too: groups that differ only in their prefix
    /// must not take each other's objects.
    fn local_name<'a>(&self, name: &'a str, arguments: &Arguments) -> Option<&'a str> {
        name.strip_prefix(&self.base).filter(|_| arguments.text(OWNER_ARGUMENT) == Some(&self.owner))
    }

    /// The topic that an exchange serves, if it is ours.
    pub fn topic_of_exchange<'a>(&self, exchange: &'a Exchange) -> Option<&'a str> {
        let name = self.local_name(&exchange.name, &exchange.arguments).filter(|name| !name.starts_with(ENTRANCE))?;
        Some(if exchange.alternate().is_some() {
            name
        } else {
            name.strip_suffix(DEAD_LETTER_EXCHANGE).unwrap_or(name)
        })
    }

    /// The topic that a policy is named after. A policy has no marker, so this alone does not make it ours.
    pub fn topic_of_policy<'a>(&self, name: &'a str) -> Option<&'a str> {
        Self::exchange_of_policy(name)?.strip_prefix(&self.base)
    }

    /// Whichever solution's it is.
    pub(crate) fn exchange_of_policy(name: &str) -> Option<&str> {
        name.strip_suffix(CLASSIC_POLICY).or_else(|| name.strip_suffix(QUORUM_POLICY))
    }

    /// What a queue is for, if it is ours. It needs no design, so it also knows the queues of a removed party.
    pub fn owner_of(&self, queue: &Queue) -> Option<QueueOwner> {
        if let Some(held) = self.held_by(queue) {
            return Some(QueueOwner { role: QueueRole::Holding, ..self.place(held, &queue.arguments)? });
        }
        self.place(&queue.name, &queue.arguments)
    }

    fn place(&self, name: &str, arguments: &Arguments) -> Option<QueueOwner> {
        let name =
            self.local_name(name, arguments).filter(|name| !name.starts_with(SCAFFOLD) && !name.starts_with(LANE))?;
        let Some((topic, rest)) = name.split_once('.') else {
            let topic = name.strip_suffix(UNDELIVERED)?.into();
            return Some(QueueOwner { topic, party: None, role: QueueRole::Undelivered });
        };
        // A party's own name may end in a suffix, so its dead-letter key decides first.
        let key = arguments.text(argument::DEAD_LETTER_KEY);
        let (party, role) = match (rest.strip_suffix(DEAD_LETTERS), rest.strip_suffix(RETRY)) {
            _ if key.is_some_and(|key| key.starts_with(DEAD_LETTER_KEY)) => (rest, QueueRole::Party),
            (Some(party), _) => (party, QueueRole::DeadLetters),
            (_, Some(party)) => (party, QueueRole::Retry),
            _ => (rest, QueueRole::Party),
        };
        Some(QueueOwner { topic: topic.into(), party: Some(party.into()), role })
    }
}

/// The link and the root topic that a queue or a shovel serves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LanePlace<'a> {
    pub link: &'a str,
    pub topic: &'a str,
}

/// The place of a queue in a design.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct QueueOwner {
    pub topic: String,
    pub party: Option<String>,
    pub role: QueueRole,
}

keywords!(QueueRole {
    Party = "party",
    Retry = "retry",
    DeadLetters = "dead_letters",
    Undelivered = "undelivered",
    Holding = "holding",
});

/// Checks the name of a solution, an element or one level of a topic. The reason completes "… is not valid: ".
pub fn check_name(name: &str) -> Result<(), String> {
    static FORBIDDEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^\p{L}\p{M}\p{N}_\- ]").expect("the expression is fixed"));
    if name.is_empty() {
        Err("a name cannot be empty".into())
    } else if name.len() > limits::NAME_BYTES {
        Err(format!("a name cannot be longer than {} bytes", limits::NAME_BYTES))
    } else if let Some(found) = FORBIDDEN.find(name) {
        Err(format!("a name takes letters, digits, \"-\", \"_\" and spaces, but not {:?}", found.as_str()))
    } else if name.starts_with('_') {
        Err("a name cannot start with \"_\"".into())
    } else if name.trim() != name {
        Err("a name cannot start or end with a space".into())
    } else {
        Ok(())
    }
}

/// Checks names joined by dots, such as the subtopic `EU.Created`.
pub fn check_path(path: &str) -> Result<(), String> {
    if path.len() > limits::NAME_BYTES {
        return Err(format!("it is longer than {} bytes", limits::NAME_BYTES));
    }
    path.split('.').try_for_each(check_name)
}
