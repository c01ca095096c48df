//! EasyNetQ puts a failed message, with its error, inside the JSON body of another.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value as Json};

use super::trace::{self, Headline};
use super::{ERROR, Failure, Framework, Report};
use crate::message::{Message, Properties, Value, check_short, parse_time};

/// The message that failed.
pub struct Unwrapped {
    pub properties: Properties,
    pub body: Vec<u8>,
    pub stack_trace: String,
    /// Why the body may not be what was sent.
    pub caveat: Option<&'static str>,
}

pub fn unwrap(properties: &Properties, body: &[u8]) -> Option<Unwrapped> {
    let envelope = Envelope::read(properties, body)?;
    let text = envelope.text("Message")?;
    let is_json = |bytes: &[u8]| serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok();
    // Nothing says whether the application chose text or base64. Only JSON on one side settles it.
    let (body, caveat) =
        match BASE64_STANDARD.decode(text).ok().filter(|_| !text.is_empty() && !is_json(text.as_bytes())) {
            Some(decoded) if is_json(&decoded) => (decoded, None),
            Some(_) => (text.into(), Some("The body is taken as text, but EasyNetQ may have kept it in base64")),
            None if text.contains('\u{fffd}') => {
                (text.into(), Some("EasyNetQ kept the body as text, which has damaged some of its bytes"))
            }
            None => (text.into(), None),
        };
    let stack_trace = envelope.text("Exception")?.into();
    Some(Unwrapped { properties: envelope.properties(), body, stack_trace, caveat })
}

pub(super) fn read(message: &Message, failure: &mut Failure) -> Option<()> {
    let envelope = Envelope::read(&message.properties, &message.body)?;
    let Headline { error_type, error } = trace::headline(envelope.text("Exception")?);
    failure.framework = Some(Framework::EasyNetQ);
    failure.origin_queue = envelope.text("Queue").map(String::from);
    if let Some((exchange, key)) = envelope.text("Exchange").zip(envelope.text("RoutingKey")) {
        (failure.exchange, failure.routing_key, failure.knows_exchange) = (exchange.into(), key.into(), true);
    }
    failure.message_type = envelope.properties().kind.map(|kind| trace::first_type(&kind).into());
    let time = envelope.text("DateTime").and_then(parse_time);
    failure.report = Report { error_type, error, time, ..Report::new(ERROR) };
    Some(())
}

struct Envelope(Map<String, Json>);

impl Envelope {
    fn read(properties: &Properties, body: &[u8]) -> Option<Self> {
        // The first letter is in either case, and without it this is a plain, quick search.
        static MARK: std::sync::LazyLock<regex::bytes::Regex> =
            std::sync::LazyLock::new(|| regex::bytes::Regex::new("asicProperties").expect("it is fixed"));
        // A message of another type is an application's own, whatever it holds.
        let is_other = properties.kind.as_ref().is_some_and(|kind| !kind.starts_with("EasyNetQ.SystemMessages.Error"));
        if is_other || !MARK.is_match(body) {
            return None;
        }
        let envelope = Self(serde_json::from_slice(body).ok()?);
        let is_whole = ["Exception", "Message", "RoutingKey"].iter().all(|name| envelope.text(name).is_some());
        is_whole.then_some(envelope)
    }

    fn text(&self, name: &str) -> Option<&str> {
        field(&self.0, name)?.as_str()
    }

    fn properties(&self) -> Properties {
        let Some(Json::Object(fields)) = field(&self.0, "BasicProperties") else { return Properties::default() };
        let text = |name| field(fields, name)?.as_str().filter(|it| check_short(name, it).is_ok()).map(String::from);
        // What was not set is written as 0.
        let number = |name| field(fields, name)?.as_u64().filter(|number| *number > 0);
        Properties {
            content_type: text("ContentType"),
            content_encoding: text("ContentEncoding"),
            headers: match field(fields, "Headers").and_then(|headers| Value::from_plain_json(headers).ok()) {
                Some(Value::Table(headers)) => headers,
                _ => Default::default(),
            },
            delivery_mode: number("DeliveryMode").and_then(|mode| mode.try_into().ok()),
            priority: number("Priority").and_then(|priority| priority.try_into().ok()),
            correlation_id: text("CorrelationId"),
            reply_to: text("ReplyTo"),
            expiration: text("Expiration"),
            message_id: text("MessageId"),
            timestamp: number("Timestamp"),
            kind: text("Type"),
            user_id: text("UserId"),
            app_id: text("AppId"),
            cluster_id: text("ClusterId"),
        }
    }
}

/// The case of the names is up to the application's serialiser.
fn field<'a>(fields: &'a Map<String, Json>, name: &str) -> Option<&'a Json> {
    fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}
