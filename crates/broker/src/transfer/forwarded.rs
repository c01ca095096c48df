//! Waits while a shovel empties a queue to which nothing is routed any more.

use std::time::{Duration, Instant};

use harebell_model::topology::Queue;
use lapin::Channel;

use crate::BrokerError;
use crate::amqp::counts;
use crate::management::Management;

const POLL: Duration = Duration::from_millis(250);
/// For a message that was routed just before the last binding went. A quorum queue's totals also lag.
const SETTLING: Duration = Duration::from_millis(500);
const QUORUM_SETTLING: Duration = Duration::from_secs(6);
/// How long it may fail to shrink. That gives a shovel two tries to connect.
const PATIENCE: Duration = Duration::from_secs(15);

pub(crate) async fn await_forwarded(
    channel: &Channel,
    management: &Management,
    queue: &Queue,
    may_go_on: impl Fn() -> Result<(), BrokerError>,
) -> Result<(), BrokerError> {
    let needed = if queue.is_quorum() { QUORUM_SETTLING } else { SETTLING };
    let (mut fewest, mut shrunk, mut empty_since) = (u64::MAX, Instant::now(), None);
    loop {
        may_go_on()?;
        let ready = u64::from(counts(channel, &queue.name).await?.ready);
        let left = management.queue_totals(queue).await?.messages.unwrap_or(0).max(ready);
        if left < fewest {
            (fewest, shrunk) = (left, Instant::now());
        }
        if left > 0 {
            empty_since = None;
        } else if empty_since.get_or_insert_with(Instant::now).elapsed() >= needed {
            return Ok(());
        }
        if left > 0 && shrunk.elapsed() > PATIENCE {
            let reason = "has messages that its shovel does not forward".into();
            return Err(BrokerError::Occupied { queue: queue.name.clone(), reason });
        }
        tokio::time::sleep(POLL).await;
    }
}
