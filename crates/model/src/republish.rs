//! Readies a message to be published again. It removes what would get the message lost, copied or refused, and
//! touches nothing else.

use crate::failure::{Report, remove_failure_headers};
use crate::message::{Message, Properties, Value, check_short};
use crate::names::*;
use crate::transport::Span;

/// What a deployment does to a message as it takes it from one queue to another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Handling {
    /// Into a queue that has a dead-letter route if the last one had. Its expiration starts again.
    Moved,
    /// Into a holding queue where it must not expire.
    Parked,
    /// From a retry queue towards its party, ahead of its time.
    Due,
}

pub fn for_move(message: &mut Message, handling: Handling, username: &str) {
    let properties = &mut message.properties;
    if let Some(deaths) = properties.headers.remove("x-death") {
        properties.headers.insert(DEATH_HEADER.into(), deaths);
    }
    clean(properties, username);
    match handling {
        Handling::Moved => {
            let parked = properties.headers.remove(EXPIRATION_HEADER);
            let is_number = |text: &&str| text.parse::<u32>().is_ok();
            let parked = parked.as_ref().and_then(Value::as_text).filter(is_number).map(String::from);
            properties.expiration = properties.expiration.take().or(parked);
        }
        Handling::Parked => {
            let expiration = properties.expiration.take();
            properties.headers.extend(expiration.map(|it| (EXPIRATION_HEADER.into(), it.as_str().into())));
        }
        Handling::Due => {
            properties.expiration = None;
            let topic = properties.headers.get(TOPIC_HEADER).and_then(Value::as_text);
            if let Some(topic) = topic.filter(|topic| check_short("it", topic).is_ok()) {
                message.routing_key = topic.into();
            }
        }
    }
}

pub fn for_resubmit(properties: &mut Properties, username: &str) {
    if properties.headers.contains_key(REASON_HEADER) {
        let before = properties.headers.get(RESUBMITS_HEADER).and_then(Value::as_integer).unwrap_or(0);
        properties.headers.insert(RESUBMITS_HEADER.into(), before.saturating_add(1).into());
    }
    remove_failure_headers(&mut properties.headers);
    properties.headers.remove(RESUBMIT_OF_HEADER);
    afresh(properties, username);
}

/// Marks a resubmitted copy as that of a stored message. `token` is random, and known only to the database of the job.
pub fn link(properties: &mut Properties, token: &str, id: i64) {
    properties.headers.insert(RESUBMIT_OF_HEADER.into(), format!("{token}/{id}").into());
}

pub fn linked(properties: &Properties) -> Option<(&str, i64)> {
    let (token, id) = properties.headers.get(RESUBMIT_OF_HEADER)?.as_text()?.split_once('/')?;
    Some((token, id.parse().ok()?))
}

/// A copy that waits in a retry queue, to be the attempt of this number.
pub fn for_retry(properties: &mut Properties, topic: &str, attempt: u32, delay: Span, username: &str) {
    afresh(properties, username);
    properties.headers.insert(TOPIC_HEADER.into(), topic.into());
    properties.headers.insert(ATTEMPT_HEADER.into(), i64::from(attempt).into());
    properties.expiration = Some(delay.millis().to_string());
}

/// A copy for a queue of failed messages.
pub fn for_failure(properties: &mut Properties, topic: &str, report: &Report, username: &str) {
    afresh(properties, username);
    properties.headers.insert(TOPIC_HEADER.into(), topic.into());
    report.write(&mut properties.headers);
}

fn afresh(properties: &mut Properties, username: &str) {
    clean(properties, username);
    properties.headers.retain(|name, _| name != DEATH_HEADER && !Report::HEADERS.contains(&name.as_str()));
    // With a short expiration the broker confirms the message and then drops it.
    properties.expiration = None;
}

fn clean(properties: &mut Properties, username: &str) {
    // An old death makes RabbitMQ 3 drop the message as a cycle the next time it expires. CC and BCC route again.
    properties.headers.retain(|name, _| {
        !matches!(name.as_str(), "x-death" | "x-delivery-count" | "x-acquired-count" | "CC" | "BCC")
            && !name.starts_with("x-first-death-")
            && !name.starts_with("x-last-death-")
    });
    if let Some(user) = properties.user_id.take_if(|user| user != username) {
        properties.headers.insert(USER_HEADER.into(), user.as_str().into());
    }
}
