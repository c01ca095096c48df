//! Reads where and why a message failed.

mod cause;
mod deaths;
pub mod easynetq;
mod estate;
mod frameworks;
mod trace;

pub use self::cause::cause;
pub use self::deaths::{Death, deaths};
pub use self::estate::{Estate, Suggestion};
pub(crate) use self::frameworks::remove_failure_headers;
pub use self::frameworks::{Framework, stack_trace};
use crate::limits;
use crate::message::{Message, Table, Value, check_short};
use crate::names::*;

pub const EXPIRED: &str = "expired";
pub const UNROUTABLE: &str = "unroutable";
/// Pushed out of a full queue.
pub const MAXLEN: &str = "maxlen";
/// It had not failed, but its queue was removed.
pub const REMOVED: &str = "removed";
/// A handler returned an error on the last attempt.
pub const ERROR: &str = "error";
pub const PANIC: &str = "panic";
/// A condition or the party library could not read it.
pub const MALFORMED: &str = "malformed";
/// It was in hand when its party stopped.
pub const SHUTDOWN: &str = "shutdown";
/// A queue turned a send down, or the broker did not answer it.
pub const REFUSED: &str = "refused";
pub const UNANSWERED: &str = "unanswered";
/// MassTransit had no consumer for its type.
pub const SKIPPED: &str = "skipped";
const UNKNOWN: &str = "unknown";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Failure {
    /// None for a message that reached no queue, or that does not say.
    pub origin_queue: Option<String>,
    /// How the origin was inferred, or why it could not be. None where the message states it.
    pub origin_note: Option<String>,
    /// The queues that it may have failed in, when there are several.
    pub origin_candidates: Vec<String>,
    /// The exchange and the key that the message was sent with, before dead-lettering changed them.
    pub exchange: String,
    pub routing_key: String,
    /// Otherwise the exchange is only the one that brought it to the queue of failures.
    pub knows_exchange: bool,
    pub framework: Option<Framework>,
    pub message_type: Option<String>,
    pub report: Report,
}

/// What a party writes into the headers of a message that it fails. Of other failures, less is known.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// One of the words above, or the broker's: `rejected` or `delivery_limit`.
    pub reason: String,
    pub party: Option<String>,
    pub host: Option<String>,
    pub error_type: Option<String>,
    /// The error and then its causes, a line each.
    pub error: Option<String>,
    pub attempts: Option<i64>,
    /// Unix milliseconds.
    pub time: Option<i64>,
}

impl Report {
    pub(crate) const HEADERS: [&str; 7] =
        [REASON_HEADER, PARTY_HEADER, HOST_HEADER, ERROR_TYPE_HEADER, ERROR_HEADER, ATTEMPT_HEADER, FAILED_AT_HEADER];

    pub fn new(reason: &str) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    pub(crate) fn write(&self, headers: &mut Table) {
        let text = |text: &String| Value::from(&text[..text.floor_char_boundary(limits::ERROR_BYTES)]);
        let texts = [
            Some(&self.reason),
            self.party.as_ref(),
            self.host.as_ref(),
            self.error_type.as_ref(),
            self.error.as_ref(),
        ];
        let values =
            texts.map(|it| it.map(text)).into_iter().chain([self.attempts, self.time].map(|it| it.map(Value::I64)));
        headers.extend(Self::HEADERS.into_iter().zip(values).filter_map(|(name, value)| Some((name.into(), value?))));
    }

    pub fn read(headers: &Table) -> Option<Self> {
        let text = |name: &str| headers.get(name).and_then(Value::as_text).map(String::from);
        let number = |name: &str| headers.get(name).and_then(Value::as_integer).filter(|number| *number >= 0);
        Some(Self {
            reason: text(REASON_HEADER)?,
            party: text(PARTY_HEADER),
            host: text(HOST_HEADER),
            error_type: text(ERROR_TYPE_HEADER),
            error: text(ERROR_HEADER),
            attempts: number(ATTEMPT_HEADER),
            time: number(FAILED_AT_HEADER),
        })
    }
}

/// Decodes a message taken from the queue `source`, which has an `owner` if it is ours. Any sender can forge the
/// headers, so what our own queue implies comes first, and a header of the wrong shape is passed over.
pub fn decode(message: &Message, source: &str, names: &Names, owner: Option<&QueueOwner>) -> Failure {
    let mut failure = Failure {
        exchange: message.exchange.clone(),
        routing_key: message.routing_key.clone(),
        message_type: message.properties.kind.clone(),
        report: Report::new(UNKNOWN),
        ..Failure::default()
    };
    let role = owner.map(|owner| owner.role);
    // Only the queue of a link dead-letters into an Undelivered queue.
    let is_of_link =
        |death: &Death| message.routing_key == UNDELIVERED_KEY && names.place_of_lane(&death.queue).is_some();
    let death = deaths(&message.properties).into_iter().next();
    let death = death.filter(|death| role != Some(QueueRole::Undelivered) || is_of_link(death));
    // A party drops the deaths of what it fails, so with one, the report is of an earlier failure.
    let stated = Report::read(&message.properties.headers).filter(|_| death.is_none());
    if role == Some(QueueRole::Undelivered) && failure.routing_key != UNDELIVERED_KEY {
        failure.report.reason = UNROUTABLE.into();
    } else if let Some(stated) = stated {
        (failure.report, failure.framework) = (stated, Some(Framework::Harebell));
    } else if let Some(marked) =
        marked(message, &failure, death.as_ref()).filter(|_| owner.is_none() || death.is_none())
    {
        failure = marked;
        if let Some(origin) = failure.origin_queue.as_ref().filter(|_| failure.routing_key == source) {
            failure.routing_key.clone_from(origin);
        }
    } else if let Some(death) = death {
        failure.knows_exchange = death.exchange.is_some();
        failure.exchange = death.exchange.unwrap_or(failure.exchange);
        failure.routing_key = death.routing_keys.into_iter().next().unwrap_or(failure.routing_key);
        failure.origin_queue = Some(death.queue);
        let attempts = death.count.filter(|count| *count > 0 && death.reason == "rejected");
        failure.report = Report { time: death.time, attempts, ..Report::new(&death.reason) };
    }
    failure.knows_exchange &= !Names::is_temporary_exchange(&failure.exchange);

    // No topic starts with "_", as the keys of the dead-letter exchange do.
    let is_overwritten = names.is_derived(&failure.routing_key) || failure.routing_key.starts_with('_');
    if let Some(topic) = kept_topic(message).filter(|_| is_overwritten) {
        failure.routing_key = topic.into();
    }
    if let Some(owner) = owner {
        (failure.exchange, failure.knows_exchange) = (names.exchange(&owner.topic), true);
        if let (Some(party), QueueRole::DeadLetters) = (&owner.party, owner.role) {
            failure.origin_queue = Some(names.queue(&owner.topic, party));
        }
        failure.report.party = owner.party.clone().or(failure.report.party.take());
    }
    failure.bounded(message)
}

/// What a framework says, unless the message has failed somewhere else since. A framework keeps the deaths of its
/// retries, and the broker keeps a framework's headers, so either may be the older.
fn marked(message: &Message, blank: &Failure, death: Option<&Death>) -> Option<Failure> {
    let mut failure = blank.clone();
    frameworks::read(message, &mut failure)?;
    let is_older =
        |death: &&Death| death.time.zip(failure.report.time).is_some_and(|(died, failed)| died + 1_000 <= failed);
    let is_wrapped = failure.framework == Some(Framework::EasyNetQ);
    let Some(death) = death.filter(|death| !is_older(death) && !is_wrapped) else { return Some(failure) };
    let was_turned_down = matches!(&*death.reason, "rejected" | "delivery_limit");
    match &failure.origin_queue {
        None if was_turned_down => failure.origin_queue = Some(death.queue.clone()),
        // Its own retry or error queue.
        Some(origin) if death.queue == *origin || (!was_turned_down && death.queue.starts_with(origin)) => {}
        Some(_) if was_turned_down => return None,
        Some(origin) => {
            let queue = &death.queue[..death.queue.floor_char_boundary(limits::NAME_BYTES)];
            let origin = &origin[..origin.floor_char_boundary(limits::NAME_BYTES)];
            failure.origin_note =
                Some(format!("Inferred: its headers name {origin}, and it was also dead-lettered from {queue}"));
        }
        None => {}
    }
    Some(failure)
}

impl Failure {
    /// A header can hold far more than a name may, or than a list should carry.
    fn bounded(mut self, message: &Message) -> Self {
        let is_name = |name: &String| check_short("it", name).is_ok();
        self.origin_queue = self.origin_queue.filter(|queue| is_name(queue) && !queue.is_empty());
        if !is_name(&self.exchange) || !is_name(&self.routing_key) {
            (self.exchange, self.routing_key) = (message.exchange.clone(), message.routing_key.clone());
            self.knows_exchange = false;
        }
        let cut = |text: &mut String, bytes| text.truncate(text.floor_char_boundary(bytes));
        let Report { reason, party, host, error_type, error, .. } = &mut self.report;
        let names = [party, host, error_type, &mut self.message_type].into_iter().flatten().chain([reason]);
        names.for_each(|name| cut(name, limits::NAME_BYTES));
        error.iter_mut().for_each(|error| cut(error, limits::ERROR_BYTES));
        self
    }

    /// Whether it failed in some queue that it does not name. A send that no queue took has none to name.
    pub fn lacks_origin(&self) -> bool {
        self.origin_queue.is_none() && !matches!(&*self.report.reason, UNROUTABLE | REFUSED | UNANSWERED)
    }
}

/// For a message that was waiting in a party's queue, or its retry queue, when that was removed.
pub fn of_removal(message: &Message, names: &Names, owner: &QueueOwner) -> Failure {
    Failure {
        origin_queue: owner.party.as_ref().map(|party| names.queue(&owner.topic, party)),
        exchange: names.exchange(&owner.topic),
        routing_key: kept_topic(message).unwrap_or(&message.routing_key).into(),
        knows_exchange: true,
        message_type: message.properties.kind.clone(),
        report: Report { party: owner.party.clone(), ..Report::new(REMOVED) },
        ..Failure::default()
    }
}

/// The same for a plain queue, which may as well have held failed messages.
pub fn of_plain_removal(message: &Message, queue: &str, names: &Names) -> Failure {
    let failure = decode(message, queue, names, None);
    if failure.report.reason != UNKNOWN || failure.framework.is_some() {
        return failure;
    }
    Failure { origin_queue: Some(queue.into()), report: Report::new(REMOVED), ..failure }
}

fn kept_topic(message: &Message) -> Option<&str> {
    let topic = message.properties.headers.get(TOPIC_HEADER)?.as_text()?;
    check_short("it", topic).ok().map(|()| topic)
}
