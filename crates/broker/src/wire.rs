//! Converts between the model's messages and lapin's, and to and from AMQP's own encoding of properties.
//!
//! Stored messages keep their properties in that encoding: it holds every header type exactly, and will not change.

use harebell_model::message::{Message, Properties, Table, Value};
use lapin::BasicProperties;
use lapin::protocol::basic::{gen_properties, parse_properties};
use lapin::types::{AMQPValue, DecimalValue, FieldTable, ShortString};

#[derive(Debug, thiserror::Error)]
#[error("The message's properties are not valid AMQP: {0}")]
pub struct WireError(String);

pub fn encode(properties: &Properties) -> Result<Vec<u8>, WireError> {
    cookie_factory::gen_simple(gen_properties(&to_lapin(properties)), Vec::new())
        .map_err(|error| WireError(error.to_string()))
}

pub fn decode(bytes: &[u8]) -> Result<Properties, WireError> {
    let (_, properties) = parse_properties(bytes).map_err(|error| WireError(error.to_string()))?;
    Ok(from_lapin(&properties))
}

pub(crate) fn message(delivery: lapin::message::Delivery) -> Message {
    Message {
        exchange: delivery.exchange.into(),
        routing_key: delivery.routing_key.into(),
        properties: from_lapin(&delivery.properties),
        body: delivery.data,
    }
}

pub(crate) fn from_lapin(from: &BasicProperties) -> Properties {
    let text = |value: &Option<ShortString>| value.as_ref().map(ToString::to_string);
    Properties {
        content_type: text(from.content_type()),
        content_encoding: text(from.content_encoding()),
        headers: from.headers().as_ref().map(table_from_lapin).unwrap_or_default(),
        delivery_mode: *from.delivery_mode(),
        priority: *from.priority(),
        correlation_id: text(from.correlation_id()),
        reply_to: text(from.reply_to()),
        expiration: text(from.expiration()),
        message_id: text(from.message_id()),
        timestamp: *from.timestamp(),
        kind: text(from.kind()),
        user_id: text(from.user_id()),
        app_id: text(from.app_id()),
        cluster_id: text(from.cluster_id()),
    }
}

pub(crate) fn to_lapin(from: &Properties) -> BasicProperties {
    fn set<T>(
        to: BasicProperties,
        value: Option<T>,
        with: fn(BasicProperties, T) -> BasicProperties,
    ) -> BasicProperties {
        value.into_iter().fold(to, with)
    }
    let text = |value: &Option<String>| value.as_deref().map(ShortString::from);
    let mut to = BasicProperties::default();
    to = set(to, text(&from.content_type), BasicProperties::with_content_type);
    to = set(to, text(&from.content_encoding), BasicProperties::with_content_encoding);
    to = set(to, (!from.headers.is_empty()).then(|| table_to_lapin(&from.headers)), BasicProperties::with_headers);
    to = set(to, from.delivery_mode, BasicProperties::with_delivery_mode);
    to = set(to, from.priority, BasicProperties::with_priority);
    to = set(to, text(&from.correlation_id), BasicProperties::with_correlation_id);
    to = set(to, text(&from.reply_to), BasicProperties::with_reply_to);
    to = set(to, text(&from.expiration), BasicProperties::with_expiration);
    to = set(to, text(&from.message_id), BasicProperties::with_message_id);
    to = set(to, from.timestamp, BasicProperties::with_timestamp);
    to = set(to, text(&from.kind), BasicProperties::with_type);
    to = set(to, text(&from.user_id), BasicProperties::with_user_id);
    to = set(to, text(&from.app_id), BasicProperties::with_app_id);
    set(to, text(&from.cluster_id), BasicProperties::with_cluster_id)
}

fn table_from_lapin(table: &FieldTable) -> Table {
    table.inner().iter().map(|(name, value)| (name.to_string(), value_from_lapin(value))).collect()
}

fn table_to_lapin(table: &Table) -> FieldTable {
    let entries = table.iter().map(|(name, value)| (ShortString::from(name.as_str()), value_to_lapin(value)));
    entries.collect::<std::collections::BTreeMap<_, _>>().into()
}

fn value_from_lapin(value: &AMQPValue) -> Value {
    match value {
        AMQPValue::Void => Value::Void,
        AMQPValue::Boolean(value) => Value::Boolean(*value),
        AMQPValue::ShortShortInt(number) => Value::I8(*number),
        AMQPValue::ShortShortUInt(number) => Value::U8(*number),
        AMQPValue::ShortInt(number) => Value::I16(*number),
        AMQPValue::ShortUInt(number) => Value::U16(*number),
        AMQPValue::LongInt(number) => Value::I32(*number),
        AMQPValue::LongUInt(number) => Value::U32(*number),
        AMQPValue::LongLongInt(number) => Value::I64(*number),
        AMQPValue::Float(number) => Value::F32(*number),
        AMQPValue::Double(number) => Value::F64(*number),
        AMQPValue::DecimalValue(decimal) => Value::Decimal { scale: decimal.scale, digits: decimal.value },
        AMQPValue::ShortString(text) => text.as_str().into(),
        AMQPValue::LongString(text) => Value::String(text.as_bytes().into()),
        AMQPValue::ByteArray(bytes) => Value::Bytes(bytes.as_slice().into()),
        AMQPValue::Timestamp(seconds) => Value::Timestamp(*seconds),
        AMQPValue::FieldArray(items) => Value::Array(items.as_slice().iter().map(value_from_lapin).collect()),
        AMQPValue::FieldTable(table) => Value::Table(table_from_lapin(table)),
    }
}

fn value_to_lapin(value: &Value) -> AMQPValue {
    match value {
        Value::Void => AMQPValue::Void,
        Value::Boolean(value) => AMQPValue::Boolean(*value),
        Value::I8(number) => AMQPValue::ShortShortInt(*number),
        Value::U8(number) => AMQPValue::ShortShortUInt(*number),
        Value::I16(number) => AMQPValue::ShortInt(*number),
        Value::U16(number) => AMQPValue::ShortUInt(*number),
        Value::I32(number) => AMQPValue::LongInt(*number),
        Value::U32(number) => AMQPValue::LongUInt(*number),
        Value::I64(number) => AMQPValue::LongLongInt(*number),
        Value::F32(number) => AMQPValue::Float(*number),
        Value::F64(number) => AMQPValue::Double(*number),
        Value::Decimal { scale, digits } => AMQPValue::DecimalValue(DecimalValue { scale: *scale, value: *digits }),
        Value::String(bytes) => AMQPValue::LongString(bytes.clone().into()),
        Value::Bytes(bytes) => AMQPValue::ByteArray(bytes.clone().into()),
        Value::Timestamp(seconds) => AMQPValue::Timestamp(*seconds),
        Value::Array(items) => AMQPValue::FieldArray(items.iter().map(value_to_lapin).collect::<Vec<_>>().into()),
        Value::Table(table) => AMQPValue::FieldTable(table_to_lapin(table)),
    }
}

/// It undoes the management API's spelling of a void and of bytes, which as text would match other headers.
#[cfg(feature = "administration")]
pub(crate) fn arguments_table(arguments: &harebell_model::topology::Arguments) -> FieldTable {
    fn value(json: &serde_json::Value) -> Value {
        use base64::prelude::{BASE64_STANDARD, Engine};
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::Void,
            Json::Bool(switch) => Value::Boolean(*switch),
            Json::Number(number) => number.as_i64().map_or(Value::F64(number.as_f64().unwrap_or_default()), Value::I64),
            Json::String(text) if text == harebell_model::topology::VOID => Value::Void,
            Json::String(text) => {
                let encoded = text.strip_prefix("Not UTF-8, base64 is: ");
                encoded
                    .and_then(|it| BASE64_STANDARD.decode(it).ok())
                    .map_or_else(|| text.as_str().into(), Value::String)
            }
            Json::Array(items) => Value::Array(items.iter().map(value).collect()),
            Json::Object(entries) => {
                Value::Table(entries.iter().map(|(key, json)| (key.clone(), value(json))).collect())
            }
        }
    }
    table_to_lapin(&arguments.0.iter().map(|(key, json)| (key.clone(), value(json))).collect())
}
