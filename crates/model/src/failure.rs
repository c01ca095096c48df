//! Reads where and why a message failed.

use serde::Serialize;
use ts_rs::TS;

use crate::message::{Message, Properties, Table, Value};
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
const UNKNOWN: &str = "unknown";

#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// None for a message that reached no queue, or that does not say.
    pub origin_queue: Option<String>,
    /// The exchange and the key that the message was sent with, before dead-lettering changed them.
    pub exchange: String,
    pub routing_key: String,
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
        let text = |text: &String| Value::from(&text[..text.floor_char_boundary(crate::limits::ERROR_BYTES)]);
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

/// Decodes a message taken from a queue, which has an `owner` if it is ours. Any sender can forge the headers,
/// so what our own queue implies comes first, and a header of the wrong shape is passed over.
pub fn decode(message: &Message, names: &Names, owner: Option<&QueueOwner>) -> Failure {
    let headers = &message.properties.headers;
    let (mut exchange, mut routing_key) = (message.exchange.clone(), message.routing_key.clone());
    let (mut origin_queue, mut report) = (None, Report::new(UNKNOWN));
    let role = owner.map(|owner| owner.role);
    let death = deaths(&message.properties).into_iter().next().filter(|_| role != Some(QueueRole::Undelivered));
    // A party drops the deaths of what it fails, so with one, the report is of an earlier failure.
    let stated = Report::read(headers).filter(|_| death.is_none());
    let is_unroutable = role == Some(QueueRole::Undelivered) && routing_key != UNDELIVERED_KEY;
    if is_unroutable {
        report.reason = UNROUTABLE.into();
    } else if let Some(death) = death {
        exchange = death.exchange.unwrap_or(exchange);
        routing_key = death.routing_keys.into_iter().next().unwrap_or(routing_key);
        origin_queue = Some(death.queue);
        report = Report { time: death.time, ..Report::new(&death.reason) };
    } else if let Some(stated) = stated {
        report = stated;
    }
    let Some(owner) = owner else { return Failure { origin_queue, exchange, routing_key, report } };
    if origin_queue.is_none() {
        exchange = names.exchange(&owner.topic);
    }
    // No topic starts with "_", as the keys of the dead-letter exchange do.
    if let Some(topic) = kept_topic(message).filter(|_| names.is_derived(&routing_key) || routing_key.starts_with('_'))
    {
        routing_key = topic.into();
    }
    if let (Some(party), QueueRole::DeadLetters) = (&owner.party, owner.role) {
        origin_queue = Some(names.queue(&owner.topic, party));
    }
    report.party = owner.party.clone().or(report.party);
    Failure { origin_queue, exchange, routing_key, report }
}

/// For a message that was waiting in a party's queue, or its retry queue, when that was removed.
pub fn of_removal(message: &Message, names: &Names, owner: &QueueOwner) -> Failure {
    Failure {
        origin_queue: owner.party.as_ref().map(|party| names.queue(&owner.topic, party)),
        exchange: names.exchange(&owner.topic),
        routing_key: kept_topic(message).unwrap_or(&message.routing_key).into(),
        report: Report { party: owner.party.clone(), ..Report::new(REMOVED) },
    }
}

fn kept_topic(message: &Message) -> Option<&str> {
    let topic = message.properties.headers.get(TOPIC_HEADER)?.as_text()?;
    (topic.len() <= crate::limits::NAME_BYTES).then_some(topic)
}

/// One entry of RabbitMQ's `x-death` header.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Death {
    pub queue: String,
    pub reason: String,
    pub count: Option<i64>,
    /// Unix milliseconds.
    pub time: Option<i64>,
    pub exchange: Option<String>,
    pub routing_keys: Vec<String>,
}

/// Newest first.
pub fn deaths(properties: &Properties) -> Vec<Death> {
    let header = properties.headers.get("x-death").or(properties.headers.get(DEATH_HEADER));
    let Some(Value::Array(entries)) = header else { return Vec::new() };
    entries.iter().filter_map(|entry| if let Value::Table(entry) = entry { death(entry) } else { None }).collect()
}

fn death(entry: &Table) -> Option<Death> {
    let text = |key: &str| entry.get(key).and_then(Value::as_text).map(String::from);
    Some(Death {
        queue: text("queue")?,
        reason: text("reason").unwrap_or_else(|| UNKNOWN.into()),
        count: entry.get("count").and_then(Value::as_integer),
        time: match entry.get("time") {
            Some(Value::Timestamp(seconds)) => u32::try_from(*seconds).ok().map(|seconds| i64::from(seconds) * 1_000),
            _ => None,
        },
        exchange: text("exchange"),
        routing_keys: match entry.get("routing-keys") {
            Some(Value::Array(keys)) => keys.iter().filter_map(Value::as_text).map(String::from).collect(),
            _ => Vec::new(),
        },
    })
}
