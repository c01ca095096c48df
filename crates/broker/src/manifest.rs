//! Reads the newest entry of a manifest stream.

use std::time::Duration;

use futures::StreamExt;
use lapin::types::{AMQPValue, FieldTable};

use crate::amqp::{request, short};
use crate::{Amqp, BrokerError, Login};

/// A stream does not say that it is empty. It is so only between its creation and its first entry.
const PATIENCE: Duration = Duration::from_secs(3);

/// A node with no replica refuses readers, so the other servers are tried too.
pub async fn newest(amqp: &Amqp, login: &Login, stream: &str) -> Result<Option<Vec<u8>>, BrokerError> {
    let mut outcome = read(amqp, stream).await;
    for server in login.servers.iter().filter(|server| *server != amqp.server()) {
        if !matches!(outcome, Err(BrokerError::Failed { .. } | BrokerError::NotFound { .. })) {
            break;
        }
        if let Ok(other) = Amqp::connect(&login.only_at(server), "manifest").await {
            outcome = read(&other, stream).await;
            other.close().await;
        }
    }
    outcome
}

/// Each entry is confirmed before the next is written, so the last chunk holds just one.
async fn read(amqp: &Amqp, stream: &str) -> Result<Option<Vec<u8>>, BrokerError> {
    let (channel, action) = (amqp.channel().await?, format!("read the manifest {stream}"));
    request(&action, channel.basic_qos(1, Default::default())).await?;
    let mut offset = FieldTable::default();
    offset.insert("x-stream-offset".into(), AMQPValue::LongString("last".into()));
    let mut entries =
        request(&action, channel.basic_consume(short(stream)?, "".into(), Default::default(), offset)).await?;
    let entry = tokio::time::timeout(PATIENCE, entries.next()).await.ok().flatten().transpose();
    Ok(entry.map_err(|error| BrokerError::amqp(&action, &error))?.map(|delivery| delivery.data))
}
