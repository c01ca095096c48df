//! Opens gzip and deflate bodies, up to a limit, and closes them again after an edit.

use std::io::Read;

use flate2::read::{DeflateDecoder, DeflateEncoder, GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use harebell_model::limits::OPENED_BYTES;
use harebell_model::message::Properties;

use super::api::Compression;

impl Compression {
    /// Frameworks each have a header of their own for gzip, so its first bytes decide. "deflate" names two formats.
    pub(super) fn of(properties: &Properties, body: &[u8]) -> Option<Self> {
        let says_deflate =
            |encoding: &String| ["deflate", "zlib"].iter().any(|it| encoding.to_lowercase().starts_with(it));
        match *body {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            _ if !properties.content_encoding.as_ref().is_some_and(says_deflate) => None,
            [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 => {
                Some(Self::Zlib)
            }
            _ => Some(Self::Deflate),
        }
    }

    pub(super) fn open(self, body: &[u8]) -> Result<Vec<u8>, String> {
        match self.start(body, OPENED_BYTES + 1) {
            Ok(opened) if opened.len() > OPENED_BYTES => {
                Err(format!("It opens to more than {} MiB", OPENED_BYTES >> 20))
            }
            opened => opened.map_err(|error| format!("It is damaged: {error}")),
        }
    }

    pub(super) fn start(self, body: &[u8], bytes: usize) -> std::io::Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(body)),
            Self::Zlib => Box::new(ZlibDecoder::new(body)),
            Self::Deflate => Box::new(DeflateDecoder::new(body)),
        };
        all(reader.take(bytes as u64))
    }

    pub(super) fn close(self, opened: &[u8]) -> std::io::Result<Vec<u8>> {
        match self {
            Self::Gzip => all(GzEncoder::new(opened, Default::default())),
            Self::Zlib => all(ZlibEncoder::new(opened, Default::default())),
            Self::Deflate => all(DeflateEncoder::new(opened, Default::default())),
        }
    }
}

fn all(mut reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map(|_| bytes)
}
