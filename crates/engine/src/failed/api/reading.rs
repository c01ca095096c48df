use harebell_model::failure::Death;
use harebell_model::message::{Field, FieldChange, FieldDifference};
use harebell_store::audit::AuditEntry;
use harebell_store::failed::FailedRow;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ShowFailed {
    pub id: i64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FailedMessage {
    #[serde(flatten)]
    pub row: FailedRow,
    /// As it was collected.
    #[serde(flatten)]
    pub contents: Contents,
    /// Sent in place of the original. Each is null where that part has not been edited.
    pub edited_body: Option<Body>,
    pub edited_opened: Option<Opened>,
    pub edited_properties: Option<Vec<Field>>,
    pub edited_headers: Option<Vec<Field>>,
    /// How the edited properties and headers differ.
    pub changes: Vec<FieldDifference>,
    /// The headers and properties that a resubmit leaves out.
    pub cleaned: Vec<String>,
    /// This message with those that it failed as before and since, oldest first.
    pub chain: Vec<FailedRow>,
    /// What was done to it alone, and the last action that changed its status.
    pub actions: Vec<AuditEntry>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Contents {
    pub properties: Vec<Field>,
    pub headers: Vec<Field>,
    pub deaths: Vec<Death>,
    pub stack_trace: Option<String>,
    pub body: Body,
    /// Null for a body that is not compressed.
    pub opened: Option<Opened>,
    /// The body in which EasyNetQ wrapped all of the above.
    pub envelope: Option<Body>,
    /// Why the body may not be what was sent.
    pub caveat: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Opened {
    pub compression: Compression,
    /// Null if it cannot be opened, for the reason below.
    pub body: Option<Body>,
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Compression {
    Gzip,
    /// Deflate with its wrapper, as Java writes it.
    Zlib,
    /// Without, as .NET does.
    Deflate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Body {
    pub encoding: Encoding,
    pub data: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    Text,
    Base64,
}

/// Changes what a resubmit sends, on top of any earlier edit. The original is kept.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct EditFailed {
    pub id: i64,
    /// Null goes back to the original body.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub body: Option<Option<Body>>,
    /// The body is given opened, and is compressed as the original is.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub compress: bool,
    #[serde(default)]
    #[ts(as = "Option<Vec<FieldChange>>")]
    pub headers: Vec<FieldChange>,
    #[serde(default)]
    #[ts(as = "Option<Vec<FieldChange>>")]
    pub properties: Vec<FieldChange>,
    /// Drops every earlier edit first.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub reset: bool,
    /// Only answers with the message as it would be.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub dry_run: bool,
}

fn present<'de, D: Deserializer<'de>>(body: D) -> Result<Option<Option<Body>>, D::Error> {
    Option::deserialize(body).map(Some)
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct NoteFailed {
    pub id: i64,
    /// Empty removes it.
    pub note: String,
}
