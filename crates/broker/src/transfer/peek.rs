//! Looks at the first messages of a queue and gives them back.

use harebell_model::message::Message;

use crate::amqp::{counts, request, short};
use crate::{Amqp, BrokerError, wire};

const BYTES: usize = 8 << 20;

/// The messages, and how many were ready. For classic queues only: a quorum queue counts this as a delivery, and drops
/// a message at its limit.
pub async fn peek(amqp: &Amqp, queue: &str, limit: usize) -> Result<(Vec<Message>, u32), BrokerError> {
    let (channel, action) = (amqp.channel().await?, format!("read the queue {queue}"));
    let ready = counts(&channel, queue).await?.ready;
    let (mut messages, mut bytes) = (Vec::new(), 0);
    while messages.len() < limit && bytes < BYTES {
        let Some(found) = request(&action, channel.basic_get(short(queue)?, Default::default())).await? else { break };
        bytes += found.delivery.data.len();
        messages.push(wire::message(found.delivery));
    }
    // They go back together, in their order.
    request(&action, channel.close(200, "Done".into())).await?;
    Ok((messages, ready))
}
