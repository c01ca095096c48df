//! Reads a manifest stream, from its newest entry on.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use lapin::Consumer;
use lapin::types::{AMQPValue, FieldTable};

use crate::amqp::{request, short};
use crate::{Amqp, BrokerError, Login};

/// A stream does not say that it is empty. It is so only between its creation and its first entry.
pub const PATIENCE: Duration = Duration::from_secs(3);

/// A node with no replica refuses readers, so the other servers are tried too.
pub async fn newest(amqp: &Amqp, login: &Login, stream: &str) -> Result<Option<Vec<u8>>, BrokerError> {
    let read = async |amqp: &Amqp| {
        let mut entries = Entries::open(amqp, stream).await?;
        tokio::time::timeout(PATIENCE, entries.next()).await.ok().transpose()
    };
    let mut outcome = read(amqp).await;
    for server in login.servers.iter().filter(|server| *server != amqp.server()) {
        if !matches!(outcome, Err(BrokerError::Failed { .. } | BrokerError::NotFound { .. })) {
            break;
        }
        if let Ok(other) = Amqp::connect(&login.only_at(server), "manifest").await {
            outcome = read(&other).await;
            other.close().await;
        }
    }
    outcome
}

pub struct Entries {
    consumer: Consumer,
    action: String,
}

impl Entries {
    /// Each entry is confirmed before the next is written, so the last chunk holds just one.
    pub async fn open(amqp: &Amqp, stream: &str) -> Result<Self, BrokerError> {
        let (channel, action) = (amqp.channel().await?, format!("read the manifest {stream}"));
        request(&action, channel.basic_qos(1, Default::default())).await?;
        let mut offset = FieldTable::default();
        offset.insert("x-stream-offset".into(), AMQPValue::LongString("last".into()));
        let consuming = channel.basic_consume(short(stream)?, "".into(), Default::default(), offset);
        Ok(Self { consumer: request(&action, consuming).await?, action })
    }

    /// Safe to cancel. After an error, open the stream again.
    pub async fn next(&mut self) -> Result<Vec<u8>, BrokerError> {
        let entry = crate::transfer::delivery(self.consumer.next().await, &self.action)?;
        // The first poll queues the frame.
        entry.acker.ack(Default::default()).now_or_never();
        Ok(entry.data)
    }
}
