//! The message that failed, out of the bytes that were collected.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use harebell_broker::wire;
use harebell_model::failure::{self, easynetq};
use harebell_model::message::Properties;

use super::api::{Body, Compression, Contents, Encoding, Opened};
use crate::error::{ApiError, ErrorCode, Result};

const PREVIEW_BYTES: usize = 160;

pub(super) struct Payload {
    pub properties: Properties,
    pub body: Vec<u8>,
    envelope: Option<Envelope>,
}

struct Envelope {
    body: Vec<u8>,
    stack_trace: String,
    caveat: Option<&'static str>,
}

impl Payload {
    pub fn new(properties: Properties, body: Vec<u8>) -> Self {
        match easynetq::unwrap(&properties, &body) {
            Some(easynetq::Unwrapped { properties, body: inner, stack_trace, caveat }) => {
                Self { properties, body: inner, envelope: Some(Envelope { body, stack_trace, caveat }) }
            }
            None => Self { properties, body, envelope: None },
        }
    }

    pub fn stored(properties: &[u8], body: Vec<u8>) -> Result<Self> {
        Ok(Self::new(wire::decode(properties)?, body))
    }

    pub fn edited(self, properties: Option<&[u8]>, body: Option<Vec<u8>>) -> Result<Self> {
        let properties = properties.map(wire::decode).transpose()?.unwrap_or(self.properties);
        Ok(Self { properties, body: body.unwrap_or(self.body), envelope: None })
    }

    /// The body, opened if it is compressed and can be.
    pub fn readable(&self) -> Cow<'_, [u8]> {
        let opened = Compression::of(&self.properties, &self.body).and_then(|it| it.open(&self.body).ok());
        opened.map_or(Cow::Borrowed(&self.body), Cow::Owned)
    }

    /// What a search reads besides the body.
    pub fn metadata(&self) -> String {
        use std::fmt::Write;
        let mut text = self.envelope.as_ref().map_or_else(String::new, |it| it.stack_trace.clone());
        self.properties.texts().for_each(|(_, value)| text.extend(["\n", value]));
        for (name, value) in &self.properties.headers {
            // A string takes whatever is written to it.
            let _ = write!(text, "\n{name}: {value}");
        }
        text
    }

    pub fn show(self) -> Contents {
        let (trace, caveat, envelope) = match self.envelope {
            Some(Envelope { body, stack_trace, caveat }) => (Some(stack_trace), caveat, Some(body.into())),
            None => (failure::stack_trace(&self.properties.headers), None, None),
        };
        Contents {
            properties: self.properties.fields(),
            headers: self.properties.header_fields(),
            deaths: failure::deaths(&self.properties),
            stack_trace: trace,
            opened: opened(&self.properties, &self.body),
            body: self.body.into(),
            envelope,
            caveat: caveat.map(String::from),
        }
    }
}

pub(super) fn opened(properties: &Properties, body: &[u8]) -> Option<Opened> {
    let compression = Compression::of(properties, body)?;
    let opened = compression.open(body);
    Some(Opened { compression, problem: opened.as_ref().err().cloned(), body: opened.ok().map(Body::from) })
}

/// The start of a body on one line.
pub(super) fn preview(properties: &Properties, body: &[u8]) -> String {
    let opened = Compression::of(properties, body).and_then(|it| it.start(body, PREVIEW_BYTES).ok());
    let start = String::from_utf8_lossy(opened.as_deref().unwrap_or(&body[..body.len().min(PREVIEW_BYTES)]));
    let words = start.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(data) => Self { encoding: Encoding::Text, data },
            Err(error) => Self::base64(error.as_bytes()),
        }
    }
}

impl Body {
    pub fn base64(bytes: &[u8]) -> Self {
        Self { encoding: Encoding::Base64, data: BASE64_STANDARD.encode(bytes) }
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self.encoding {
            Encoding::Text => Ok(self.data.into_bytes()),
            Encoding::Base64 => (BASE64_STANDARD.decode(self.data.split_whitespace().collect::<String>()))
                .map_err(|error| ApiError::new(ErrorCode::InvalidRequest, format!("The body is not base64: {error}"))),
        }
    }
}
