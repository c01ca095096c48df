//! What a party and the service say to each other. A frame is a line of JSON, and then the body of a message, if any.
//!
//! Released parties speak this, so frames and fields may be added to, and are never renamed.

use std::pin::Pin;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{Sink, Stream, StreamExt};
use harebell_model::limits;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Room for the largest header table, as JSON.
const HEAD_BYTES: usize = 1 << 20;
/// The largest frame from a party.
pub const FRAME_BYTES: usize = limits::BODY_BYTES + HEAD_BYTES;
const BEAT: Duration = Duration::from_secs(10);
/// After this long with no frame, the other end counts as gone.
pub(super) const SILENCE: Duration = Duration::from_secs(45);

/// From a party. It numbers its calls and its consumers, and an answer bears the same number.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Ask {
    Beat,
    Publish { id: u64, topic: String, properties: Json },
    Reply { id: u64, to: String, properties: Json },
    Attach { id: u64, topic: String, party: String },
    Consumer { id: u64, step: Step },
    Detach { id: u64 },
}

/// A consumer has at most one message in hand. The service has its body, so a copy is only its new properties.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Next,
    Accept,
    Park(Json),
    Fail(Json),
}

/// From the service.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Tell {
    /// Its body is a manifest entry. It comes first, and again at each change.
    Design {
        instance: String,
    },
    Answer {
        id: u64,
        answer: Answer,
    },
    Reply {
        properties: Json,
    },
    /// Also stands for any frame that only a newer party knows.
    #[serde(other)]
    Beat,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    Done,
    /// By a full queue. A copy is among the failed messages.
    Refused,
    Error(String),
    Message {
        exchange: String,
        routing_key: String,
        properties: Json,
    },
}

pub(super) fn encode(head: &impl Serialize, body: &[u8]) -> Vec<u8> {
    [&serde_json::to_vec(head).expect("plain data")[..], b"\n", body].concat()
}

pub(super) fn decode<Head: DeserializeOwned>(mut frame: Vec<u8>) -> Result<(Head, Vec<u8>), String> {
    let end = frame.iter().take(HEAD_BYTES).position(|byte| *byte == b'\n').ok_or("a frame has no head")?;
    // The parser's own words could quote a header.
    let head = serde_json::from_slice(&frame[..end]).map_err(|_| "a frame is not understood")?;
    frame.drain(..=end);
    Ok((head, frame))
}

/// The binary messages of a WebSocket.
pub struct Socket {
    pub sink: Pin<Box<dyn Sink<Vec<u8>, Error = String> + Send>>,
    pub stream: BoxStream<'static, Result<Vec<u8>, String>>,
}

pub(super) const CLOSED: &str = "the connection was closed";
pub(super) const SILENT: &str = "the connection has gone silent";

pub(super) async fn read<Head: DeserializeOwned>(
    stream: &mut BoxStream<'static, Result<Vec<u8>, String>>,
) -> Result<(Head, Vec<u8>), String> {
    let frame = tokio::time::timeout(SILENCE, stream.next()).await.map_err(|_| SILENT)?;
    decode(frame.ok_or(CLOSED)??)
}

/// Writes frames, with heartbeats between them, and says why it can do so no longer.
pub(super) async fn write(
    sink: Pin<Box<dyn Sink<Vec<u8>, Error = String> + Send>>,
    frames: impl Stream<Item = Vec<u8>>,
) -> String {
    let beats = stream::repeat(encode(&Ask::Beat, &[])).then(|beat| async {
        tokio::time::sleep(BEAT).await;
        beat
    });
    stream::select(frames, beats).map(Ok).forward(sink).await.err().unwrap_or_else(|| CLOSED.into())
}
