//! Messages as a program writes and reads them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use harebell_model::limits;
use harebell_model::message::{Message, Properties, Table, Value};
use harebell_model::names::HEADER_PREFIX;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Error, HeaderValue};

/// A body with its headers and properties. Text and bytes convert to one, so most sends never name this type.
#[derive(Debug, Clone, Default)]
pub struct Outgoing {
    pub(crate) properties: Properties,
    pub(crate) body: Vec<u8>,
}

impl Outgoing {
    pub fn new(body: impl Into<Vec<u8>>) -> Self {
        Self { properties: Properties::default(), body: body.into() }
    }

    /// With the content type `application/json`.
    pub fn json(value: &impl Serialize) -> Result<Self, Error> {
        let body =
            serde_json::to_vec(value).map_err(|error| Error::Invalid(format!("The value is not JSON: {error}")))?;
        Ok(Self::new(body).content_type("application/json"))
    }

    /// `CC`, `BCC` and names that start with `harebell-` are refused when the message is sent.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<HeaderValue>) -> Self {
        self.properties.headers.insert(name.into(), value.into());
        self
    }

    /// In place of a fresh UUID. Duplicates are told by it.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.properties.message_id = Some(id.into());
        self
    }

    pub fn correlation_id(mut self, id: impl Into<String>) -> Self {
        self.properties.correlation_id = Some(id.into());
        self
    }

    pub fn content_type(mut self, content_type: impl Into<String>) -> Self {
        self.properties.content_type = Some(content_type.into());
        self
    }

    /// AMQP's property `type`.
    pub fn kind(mut self, kind: impl Into<String>) -> Self {
        self.properties.kind = Some(kind.into());
        self
    }

    pub fn priority(mut self, priority: u8) -> Self {
        self.properties.priority = Some(priority);
        self
    }

    /// Refuses what would make the broker close the channel, and adds the sender, the time and an id.
    pub(crate) fn seal(self, sender: &str, exchange: String, routing_key: String) -> Result<Message, Error> {
        let (Self { mut properties, body }, now) = (self, since_epoch());
        properties.app_id = Some(sender.into());
        properties.timestamp = Some(now.as_secs());
        properties.message_id.get_or_insert_with(|| fresh_id(now));
        let is_reserved = |name: &&String| matches!(name.as_str(), "CC" | "BCC") || name.starts_with(HEADER_PREFIX);
        if let Some(name) = properties.headers.keys().find(is_reserved) {
            return Err(Error::Invalid(format!("The header {name} is reserved")));
        }
        properties.texts().try_for_each(|(name, text)| within(name, text.len(), limits::NAME_BYTES))?;
        check_table(&properties.headers, 0)?;
        within("header table", properties.size(), limits::HEADER_BYTES)?;
        within("body", body.len(), limits::BODY_BYTES)?;
        Ok(Message { exchange, routing_key, properties, body })
    }
}

impl<T: Into<Vec<u8>>> From<T> for Outgoing {
    fn from(body: T) -> Self {
        Self::new(body)
    }
}

fn check_table(table: &Table, depth: usize) -> Result<(), Error> {
    table.iter().try_for_each(|(name, value)| {
        within("longest header name", name.len(), limits::NAME_BYTES).and_then(|()| check_value(value, depth))
    })
}

fn check_value(value: &Value, depth: usize) -> Result<(), Error> {
    match value {
        Value::Table(_) | Value::Array(_) if depth == limits::HEADER_DEPTH => {
            Err(Error::TooLarge(format!("a header is nested more than {depth} deep")))
        }
        Value::Table(table) => check_table(table, depth + 1),
        Value::Array(items) => items.iter().try_for_each(|item| check_value(item, depth + 1)),
        _ => Ok(()),
    }
}

fn within(what: &str, size: usize, limit: usize) -> Result<(), Error> {
    (size <= limit)
        .then_some(())
        .ok_or_else(|| Error::TooLarge(format!("its {what} has {size} bytes, and the limit is {limit}")))
}

/// A UUID of version 7 with the fraction of its millisecond, so that it tells a receiver when it was sent. It ends in a
/// counter from a random start, as randomness for each would cost a system call.
pub(crate) fn fresh_id(now: Duration) -> String {
    static COUNTER: LazyLock<AtomicU64> = LazyLock::new(|| Uuid::new_v4().as_u64_pair().1.into());
    let fraction = u64::from(now.subsec_nanos() % 1_000_000) * FRACTIONS / 1_000_000;
    let time = (now.as_millis() as u64) << 16 | 0x7000 | fraction;
    Uuid::from_u64_pair(time, COUNTER.fetch_add(1, Relaxed) & (u64::MAX >> 2) | 1 << 63).to_string()
}

const FRACTIONS: u64 = 1 << 12;

pub(crate) fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// A message in a handler's hands, or a reply. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Incoming {
    pub(crate) message: Arc<Message>,
    pub(crate) topic: String,
    pub(crate) attempt: u32,
}

impl Incoming {
    /// The full name, as the design has it now. A reply has none.
    pub fn topic(&self) -> &str {
        &self.topic
    }

    pub fn body(&self) -> &[u8] {
        &self.message.body
    }

    pub fn text(&self) -> Result<&str, std::str::Utf8Error> {
        str::from_utf8(self.body())
    }

    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> Result<T, serde_json::Error> {
        serde_json::from_slice(self.body().strip_prefix("\u{feff}".as_bytes()).unwrap_or(self.body()))
    }

    /// 1, and one more for each retry.
    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    pub fn header(&self, name: &str) -> Option<&HeaderValue> {
        self.message.properties.headers.get(name)
    }

    pub fn headers(&self) -> impl Iterator<Item = (&str, &HeaderValue)> {
        self.message.properties.headers.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn id(&self) -> Option<&str> {
        self.message.properties.message_id.as_deref()
    }

    /// The sending party, by its own account.
    pub fn sender(&self) -> Option<&str> {
        self.message.properties.app_id.as_deref()
    }

    pub fn correlation_id(&self) -> Option<&str> {
        self.message.properties.correlation_id.as_deref()
    }

    pub fn content_type(&self) -> Option<&str> {
        self.message.properties.content_type.as_deref()
    }

    /// AMQP's property `type`.
    pub fn kind(&self) -> Option<&str> {
        self.message.properties.kind.as_deref()
    }

    pub fn priority(&self) -> Option<u8> {
        self.message.properties.priority
    }

    /// Whether its sender waits for [`crate::Party::reply`].
    pub fn is_request(&self) -> bool {
        self.message.properties.reply_to.is_some()
    }

    /// By the sender's clock. It is known where the id is a UUID of version 7, as a party's own ids are.
    pub fn sent_at(&self) -> Option<SystemTime> {
        let time = Uuid::try_parse(self.id()?).ok().filter(|id| id.get_version_num() == 7)?.as_u64_pair().0;
        let fraction = Duration::from_nanos(time % FRACTIONS * 1_000_000 / FRACTIONS);
        UNIX_EPOCH.checked_add(Duration::from_millis(time >> 16) + fraction)
    }
}
