//! One failed message as it stands in a file. Later releases read this, so add fields and never change one.

use harebell_broker::wire;
use harebell_model::failure::{self, Failure, Framework, Report};
use harebell_model::message::{Message, Properties, check_short, format_time, parse_time};
use harebell_model::names::Names;
use harebell_model::{Keyword, limits};
use harebell_store::failed::{Content, ExportKeys, FailedRow, FailedStatus, NewFailed, Past};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::error::Result;
use crate::failed::api::{Body, Encoding, ExportFormat};
use crate::failed::intake::records;

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Record {
    /// In the database that exported it. An import gives it another.
    id: Option<i64>,
    status: Option<FailedStatus>,
    failed_at: Option<String>,
    source_queue: String,
    origin_queue: Option<String>,
    party: Option<String>,
    exchange: String,
    routing_key: String,
    /// Left out, it and the rest of the failure are read from the headers.
    reason: Option<String>,
    exception_type: Option<String>,
    error: Option<String>,
    attempts: Option<u32>,
    host: Option<String>,
    framework: Option<String>,
    message_type: Option<String>,
    /// The properties have it too.
    message_id: Option<String>,
    note: Option<String>,
    body_encoding: Option<Encoding>,
    body: Option<String>,
    properties: Option<Json>,
    edited_body_encoding: Option<Encoding>,
    edited_body: Option<String>,
    edited_properties: Option<Json>,
    collected_at: Option<String>,
    resolved_at: Option<String>,
    resubmit_error: Option<String>,
    possible_duplicate: bool,
    knows_exchange: Option<bool>,
    origin_note: Option<String>,
    origin_candidates: Vec<String>,
    key: Option<String>,
    previous_key: Option<String>,
    format: Option<u32>,
}

impl Record {
    pub fn new(row: FailedRow, keys: ExportKeys, content: Content, format: ExportFormat) -> Result<Self> {
        let body = |bytes: Vec<u8>| {
            // A spreadsheet drops or changes control characters.
            let is_fragile =
                format == ExportFormat::Csv && bytes.iter().any(|it| it.is_ascii_control() && !b"\t\n".contains(it));
            let Body { encoding, data } = if is_fragile { Body::base64(&bytes) } else { bytes.into() };
            (encoding, data)
        };
        let properties = |bytes: &[u8]| wire::decode(bytes).map(|properties| properties.to_json());
        let ((body_encoding, body), (edited_body_encoding, edited_body)) =
            (body(content.body), content.edited_body.map(body).unzip());
        Ok(Self {
            id: Some(row.id),
            status: Some(row.status),
            failed_at: Some(format_time(row.failed_at)),
            source_queue: row.source_queue,
            origin_queue: row.origin_queue,
            party: row.party,
            exchange: row.exchange,
            routing_key: row.routing_key,
            reason: Some(row.reason),
            exception_type: row.exception_type,
            error: row.error,
            attempts: row.attempts.and_then(|attempts| attempts.try_into().ok()),
            host: row.host,
            framework: row.framework,
            message_type: row.message_type,
            message_id: row.message_id,
            note: row.note,
            body_encoding: Some(body_encoding),
            body: Some(body),
            properties: Some(properties(&content.properties)?),
            edited_body_encoding,
            edited_body,
            edited_properties: content.edited_properties.as_deref().map(properties).transpose()?,
            collected_at: Some(format_time(row.collected_at)),
            resolved_at: row.resolved_at.map(format_time),
            resubmit_error: row.resubmit_error,
            possible_duplicate: row.possible_duplicate,
            knows_exchange: Some(row.knows_exchange),
            origin_note: row.origin_note,
            origin_candidates: row.origin_candidates.0,
            key: Some(keys.key),
            previous_key: keys.previous,
            format: Some(FORMAT),
        })
    }

    pub fn parse(line: &str) -> std::result::Result<Self, String> {
        let json = serde_json::from_str(line).map_err(|error| {
            let reason = error.to_string();
            let reason = reason.split(" at line ").next().unwrap_or_default();
            format!("it is not one whole JSON object: {reason} at column {}", error.column())
        });
        Self::from_json(json?)
    }

    pub fn from_json(json: Json) -> std::result::Result<Self, String> {
        if !json.is_object() {
            return Err("it is not a JSON object. JSON Lines has one on each line, and no array around them".into());
        } else if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(format!("it has format {}, which needs a newer Harebell", json["format"]));
        }
        serde_json::from_value(json)
            .map_err(|error| error.to_string().split(", expected one of `id`").take(1).collect())
    }

    pub fn into_message(self, names: &Names) -> std::result::Result<NewFailed, String> {
        self.check()?;
        let time = |text: &Option<String>| {
            let invalid = |text| format!("{text:?} is not a time such as 2030-01-31T09:00:00Z");
            text.as_ref().map(|text| parse_time(text).ok_or_else(|| invalid(text))).transpose()
        };
        let body = |encoding: Option<Encoding>, data: Option<String>| {
            let body = data.map(|data| Body { encoding: encoding.unwrap_or(Encoding::Text), data });
            match body.map(Body::into_bytes).transpose().map_err(|error| error.message)? {
                Some(body) if body.len() > limits::STORED_BODY_BYTES => {
                    Err(format!("a body has at most {} MiB", limits::STORED_BODY_BYTES >> 20))
                }
                body => Ok(body),
            }
        };
        let properties = |json: &Option<Json>| json.as_ref().map(Properties::from_json).transpose();
        let mut message = Message {
            exchange: self.exchange,
            routing_key: self.routing_key,
            properties: properties(&self.properties)?.unwrap_or_default(),
            body: body(self.body_encoding, self.body)?.ok_or("it has no body")?,
        };
        let mut failure = match self.reason {
            None => failure::decode(&message, &self.source_queue, names, None),
            Some(reason) => Failure {
                exchange: message.exchange.clone(),
                routing_key: message.routing_key.clone(),
                knows_exchange: self.knows_exchange.unwrap_or(!message.exchange.is_empty()),
                framework: self.framework.as_deref().map(Framework::from_word).transpose()?,
                origin_note: self.origin_note,
                origin_candidates: self.origin_candidates,
                report: Report::new(&reason),
                ..Failure::default()
            },
        };
        if failure.framework != Some(Framework::EasyNetQ) {
            message.properties.message_id = message.properties.message_id.or(self.message_id.clone());
        }
        let Failure { origin_queue, message_type, report, .. } = &mut failure;
        let Report { party, host, error_type, error, attempts, time: failed_at, .. } = report;
        let slots = [origin_queue, message_type, party, host, error_type, error];
        let given = [self.origin_queue, self.message_type, self.party, self.host, self.exception_type, self.error];
        slots.into_iter().zip(given).for_each(|(slot, given)| *slot = given.or(slot.take()));
        (*attempts, *failed_at) = (self.attempts.map(i64::from).or(*attempts), time(&self.failed_at)?.or(*failed_at));

        // What was being sent when it was exported may have arrived.
        let status = self.status.map_or(FailedStatus::Unresolved, |it| {
            if it == FailedStatus::Sending { FailedStatus::Unknown } else { it }
        });
        let (now, edited) = (harebell_store::now(), properties(&self.edited_properties)?);
        let past = Past {
            key: self.key,
            previous_key: self.previous_key,
            status,
            collected_at: time(&self.collected_at)?.unwrap_or(now).min(now),
            resolved_at: time(&self.resolved_at)?.or(Some(now)).filter(|_| !status.is_open()),
            resubmit_error: self.resubmit_error,
            note: self.note,
            edited_properties: edited.as_ref().map(wire::encode).transpose().map_err(|error| error.to_string())?,
            edited_body: body(self.edited_body_encoding, self.edited_body)?,
        };
        let (record, _) = records::record(self.source_queue, failure, message).map_err(|error| error.message)?;
        if self.message_id.is_some() && self.message_id != record.message_id {
            return Err("its message_id is not the one in its properties".into());
        }
        Ok(NewFailed { possible_duplicate: self.possible_duplicate, past: Some(past.into()), ..record })
    }

    fn check(&self) -> std::result::Result<(), String> {
        if self.source_queue.is_empty() {
            return Err("it has no source_queue".into());
        }
        let names = [
            ("source_queue", Some(&self.source_queue)),
            ("origin_queue", self.origin_queue.as_ref()),
            ("exchange", Some(&self.exchange)),
            ("routing_key", Some(&self.routing_key)),
            ("message_id", self.message_id.as_ref()),
        ];
        names.into_iter().try_for_each(|(field, name)| name.map_or(Ok(()), |name| check_short(field, name)))?;
        let texts = [
            ("party", &self.party),
            ("reason", &self.reason),
            ("exception_type", &self.exception_type),
            ("message_type", &self.message_type),
            ("host", &self.host),
            ("key", &self.key),
            ("error", &self.error),
            ("note", &self.note),
            ("origin_note", &self.origin_note),
            ("resubmit_error", &self.resubmit_error),
        ];
        let too_long =
            texts.into_iter().find(|(_, text)| text.as_ref().is_some_and(|it| it.len() > limits::HEADER_BYTES));
        too_long.map_or(Ok(()), |(field, _)| Err(format!("its {field} has more than {} bytes", limits::HEADER_BYTES)))
    }
}
