//! Recognises messages that a collector stored, and died before it could acknowledge.

use std::collections::HashMap;

use harebell_broker::wire;
use harebell_model::message::Properties;
use harebell_store::groups::GroupKey;
use sha2::{Digest, Sha256};

use crate::engine::Shared;
use crate::error::Result;

/// Each stored message accounts for one redelivery, so two that look the same stay two.
#[derive(Default)]
pub(super) struct Suspects(HashMap<[u8; 32], usize>);

impl Suspects {
    pub async fn load(engine: &Shared, key: &GroupKey, queues: &[String]) -> Result<Self> {
        let (ids, mut suspects) = (engine.store.unsettled(key, queues).await?, Self::default());
        let keys: HashMap<_, _> =
            engine.store.failed_rows(&ids).await?.into_iter().map(|it| (it.id, it.routing_key)).collect();
        let mut rest = &ids[..];
        while !rest.is_empty() {
            for content in engine.store.next_contents(&mut rest).await? {
                let key = keys.get(&content.id).map_or("", String::as_str);
                let print = fingerprint(&content.source_queue, key, wire::decode(&content.properties)?, &content.body)?;
                *suspects.0.entry(print).or_default() += 1;
            }
        }
        Ok(suspects)
    }

    /// Whether a redelivered message is one of them, which is then accounted for.
    pub fn take(&mut self, queue: &str, routing_key: &str, properties: &Properties, body: &[u8]) -> Result<bool> {
        if self.0.is_empty() {
            return Ok(false);
        }
        let left = self.0.get_mut(&fingerprint(queue, routing_key, properties.clone(), body)?);
        Ok(left.filter(|left| **left > 0).map(|left| *left -= 1).is_some())
    }
}

fn fingerprint(queue: &str, routing_key: &str, mut properties: Properties, body: &[u8]) -> Result<[u8; 32]> {
    // A quorum queue counts each delivery in these.
    properties.headers.retain(|name, _| name != "x-delivery-count" && name != "x-acquired-count");
    let mut digest = Sha256::new();
    for part in [queue.as_bytes(), routing_key.as_bytes(), &wire::encode(&properties)?, body] {
        digest.update(part.len().to_be_bytes());
        digest.update(part);
    }
    Ok(digest.finalize().into())
}
