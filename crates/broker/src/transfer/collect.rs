//! Takes messages off queues, acknowledging each batch only after the caller has made it durable.

use std::time::Duration;

use futures::stream::{BoxStream, SelectAll};
use futures::{FutureExt, StreamExt};
use harebell_model::message::Message;
use harebell_model::names::COLLECTOR_TAG;
use lapin::Channel;
use lapin::message::Delivery;
use lapin::types::FieldTable;
use tokio_util::sync::CancellationToken;

use crate::amqp::{counts, request, short};
use crate::{Amqp, BrokerError, wire};

/// For each queue. It bounds what is in memory, and what a crash can deliver twice.
const PREFETCH: u16 = 250;
const BATCH_BYTES: usize = 16 << 20;
const QUIET: Duration = Duration::from_millis(250);
/// Quiet spells after which a queue that reports messages is taken to be withholding them.
const PATIENCE: u32 = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Until {
    Empty,
    Stopped,
}

pub struct Taken {
    /// An index into the queues being collected.
    pub source: usize,
    pub message: Message,
}

/// `commit` must return only once the batch would survive a power cut. If it fails, the batch stays on the broker.
pub async fn collect<E: From<BrokerError>, Commit: Future<Output = Result<(), E>>>(
    amqp: &Amqp,
    queues: &[String],
    until: Until,
    stop: &CancellationToken,
    mut commit: impl FnMut(Vec<Taken>) -> Commit,
) -> Result<(), E> {
    if queues.is_empty() {
        return Ok(());
    }
    let mut collector = Collector::open(amqp, queues).await?;
    let mut quiet_spells = 0;
    while !stop.is_cancelled() {
        if let Ok(Some(first)) = tokio::time::timeout(QUIET, collector.deliveries.next()).await {
            collector.settle(first, &mut commit).await?;
            quiet_spells = 0;
        } else if until == Until::Empty {
            quiet_spells += 1;
            match collector.first_with_messages().await? {
                None => break,
                Some(_) if quiet_spells < PATIENCE => {}
                Some(queue) => {
                    let reason = "it is a stream, or it delivers only to another consumer".into();
                    return Err(
                        BrokerError::Failed { action: format!("hand over the messages of {queue}"), reason }.into()
                    );
                }
            }
        }
    }
    // Whatever is already on its way is kept too: handing it back would count towards a quorum queue's delivery limit.
    collector.cancel().await?;
    while let Some(first) = collector.deliveries.next().await {
        collector.settle(first, &mut commit).await?;
    }
    // The answer to the close shows that the broker has read every acknowledgement.
    Ok(request("finish collecting", collector.channel.close(200, "Done".into())).await?)
}

/// A delivery from the queue at an index, or None when that queue's consumer has ended.
type Arrival = (usize, Option<lapin::Result<Delivery>>);

struct Collector<'a> {
    channel: Channel,
    queues: &'a [String],
    deliveries: SelectAll<BoxStream<'static, Arrival>>,
    is_cancelled: bool,
}

impl<'a> Collector<'a> {
    async fn open(amqp: &Amqp, queues: &'a [String]) -> Result<Self, BrokerError> {
        let channel = amqp.channel().await?;
        // A mistyped name must fail before any other queue starts to deliver.
        for queue in queues {
            counts(&channel, queue).await?;
        }
        request("set the prefetch", channel.basic_qos(PREFETCH, Default::default())).await?;
        let mut deliveries = SelectAll::new();
        for (index, queue) in queues.iter().enumerate() {
            let answer = channel.basic_consume(short(queue)?, tag(index), Default::default(), FieldTable::default());
            let consumer = request(&format!("read the queue {queue}"), answer).await?;
            deliveries.push(consumer.map(Some).chain(futures::stream::iter([None])).map(move |it| (index, it)).boxed());
        }
        Ok(Self { channel, queues, deliveries, is_cancelled: false })
    }

    /// Commits and acknowledges an arrival, along with those that have come since.
    async fn settle<E: From<BrokerError>, Commit: Future<Output = Result<(), E>>>(
        &mut self,
        first: Arrival,
        commit: &mut impl FnMut(Vec<Taken>) -> Commit,
    ) -> Result<(), E> {
        let (mut batch, mut tags, mut bytes, mut ended) = (Vec::new(), Vec::new(), 0, None);
        let mut next = Some(first);
        while let Some((source, arrival)) = next {
            match arrival {
                Some(Ok(delivery)) => {
                    bytes += delivery.data.len();
                    tags.push(delivery.delivery_tag);
                    batch.push(Taken { source, message: wire::message(delivery) });
                }
                // The broker has taken the batch back, so to keep it would make copies.
                Some(Err(error)) => return Err(BrokerError::amqp("collect failed messages", &error).into()),
                None => ended = Some(source).filter(|_| !self.is_cancelled),
            }
            next = if bytes < BATCH_BYTES { self.deliveries.next().now_or_never().flatten() } else { None };
        }
        if !batch.is_empty() {
            commit(batch).await?;
        }
        // One by one: the queues' deliveries interleave, so a multiple acknowledgement could cover one not yet read.
        let acknowledgements = tags.into_iter().map(|tag| self.channel.basic_ack(tag, Default::default()));
        request("acknowledge collected messages", futures::future::try_join_all(acknowledgements)).await?;
        let Some(source) = ended else { return Ok(()) };
        let action = format!("go on reading the queue {}", self.queues[source]);
        Err(BrokerError::NotFound { action, reason: "it was deleted, or its node is down".into() }.into())
    }

    async fn first_with_messages(&mut self) -> Result<Option<&'a str>, BrokerError> {
        for queue in self.queues {
            if counts(&self.channel, queue).await?.ready > 0 {
                return Ok(Some(queue));
            }
        }
        Ok(None)
    }

    async fn cancel(&mut self) -> Result<(), BrokerError> {
        self.is_cancelled = true;
        for index in 0..self.queues.len() {
            request("stop collecting", self.channel.basic_cancel(tag(index), Default::default())).await?;
        }
        Ok(())
    }
}

fn tag(index: usize) -> lapin::types::ShortString {
    format!("{COLLECTOR_TAG}{index}").into()
}
