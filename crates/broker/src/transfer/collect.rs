//! Takes messages off queues, acknowledging each batch only after the caller has made it durable.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use harebell_model::message::Message;
use harebell_model::names::COLLECTOR_TAG;
use lapin::Channel;
use lapin::options::BasicAckOptions;
use lapin::types::FieldTable;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::delivery;
use crate::amqp::{counts, request, short};
use crate::shortcut::{Arrival, Budget};
use crate::socket::locked;
use crate::{Amqp, BrokerError};

/// For each queue. It is two batches, so that one arrives while the other is committed.
const PREFETCH: u16 = 2_000;
/// Also the most that one crash can have stored and not acknowledged.
const BATCH: usize = 1_000;
const BATCH_BYTES: i64 = 4 << 20;
const WAITING_BYTES: i64 = 12 << 20;
/// How long a message waits for others to share its commit.
const LINGER: Duration = Duration::from_millis(25);
const QUIET: Duration = Duration::from_millis(100);
/// After this much quiet, a queue that reports messages is taken to be withholding them.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Until {
    Empty,
    Stopped,
}

pub struct Taken {
    /// An index into the queues being collected.
    pub source: usize,
    pub is_redelivered: bool,
    pub message: Message,
}

pub struct Handover {
    /// Empty when there is only news.
    pub taken: Vec<Taken>,
    /// Of the earlier handovers that had messages, the broker has now read the acknowledgements of this many more.
    pub settled: usize,
    /// Every queue has been seen empty, so nothing from before this collector can still come.
    pub is_caught_up: bool,
}

/// `commit` must return only once the batch would survive a power cut. If it fails, the batch stays on the broker.
/// The connection must be this collector's alone, for it is not read while much is waiting.
pub async fn collect<E: From<BrokerError>, Commit: Future<Output = Result<(), E>>>(
    amqp: &Amqp,
    queues: &[String],
    until: Until,
    stop: &CancellationToken,
    commit: impl FnMut(Handover) -> Commit,
) -> Result<(), E> {
    if queues.is_empty() {
        return Ok(());
    }
    let channel = amqp.channel().await?;
    // A mistyped name must fail before any other queue starts to deliver.
    for queue in queues {
        counts(&channel, queue).await?;
    }
    request("set the prefetch", channel.basic_qos(PREFETCH, Default::default())).await?;
    let mut collector = Collector::new(amqp, &channel, commit);

    let mut ends = FuturesUnordered::new();
    for (index, queue) in queues.iter().enumerate() {
        let action = format!("read the queue {queue}");
        let answer = channel.basic_consume(short(queue)?, tag(index), Default::default(), FieldTable::default());
        let mut consumer = collector.meanwhile(request(&action, answer)).await?;
        // Deliveries take the shortcut, so all that lapin's consumer can tell is its end.
        ends.push(async move { delivery(consumer.next().await, &action).map(drop) });
    }

    let (mut ended, mut is_empty, mut is_caught_up, mut active) = (Ok(()), false, false, Instant::now());
    while !stop.is_cancelled() && ended.is_ok() {
        if let Ok(Some(first)) = timeout(QUIET, collector.arrivals.recv()).await {
            collector.settle(first).await?;
            (is_empty, active) = (false, Instant::now());
        } else {
            // What was on its way when the queues were seen empty has had a quiet spell to arrive.
            collector.report(is_empty && !is_caught_up).await?;
            is_caught_up |= is_empty;
            if until == Until::Empty || !is_caught_up {
                let waiting = collector.meanwhile(first_with_messages(&channel, queues)).await?;
                is_empty = waiting.is_none();
                match waiting.filter(|_| active.elapsed() > PATIENCE) {
                    None if is_empty && until == Until::Empty => break,
                    None => {}
                    Some(_) if until == Until::Stopped => is_caught_up = true,
                    Some(queue) => {
                        let action = format!("hand over the messages of {queue}");
                        ended =
                            Err(BrokerError::Failed { action, reason: "it delivers only to another consumer".into() });
                    }
                }
            }
        }
        ended = ended.and(ends.next().now_or_never().flatten().unwrap_or(Ok(())));
    }
    if !channel.status().connected() {
        return Ok(ended?);
    }
    // Whatever is already on its way is kept too: handing it back would count towards a quorum queue's delivery limit.
    for index in 0..queues.len() {
        collector.meanwhile(request("stop collecting", channel.basic_cancel(tag(index), Default::default()))).await?;
    }
    while let Ok(first) = collector.arrivals.try_recv() {
        collector.settle(first).await?;
    }
    // The answer to the close shows that the broker has read every acknowledgement.
    collector.meanwhile(request("finish collecting", channel.close(200, "Done".into()))).await?;
    (collector.receipt, collector.read) = (None, collector.acknowledged);
    collector.report(is_empty).await?;
    Ok(ended?)
}

struct Collector<'a, Commit> {
    channel: &'a Channel,
    commit: Commit,
    arrivals: UnboundedReceiver<Arrival>,
    budget: Arc<Budget>,
    /// Batches that have been acknowledged, that the broker is known to have read of, and that `commit` was told of.
    acknowledged: usize,
    read: usize,
    reported: usize,
    /// A request whose answer shows that the broker has read the acknowledgements of so many batches.
    receipt: Option<BoxFuture<'a, Option<usize>>>,
}

impl<'a, E: From<BrokerError>, Committing: Future<Output = Result<(), E>>, Commit: FnMut(Handover) -> Committing>
    Collector<'a, Commit>
{
    fn new(amqp: &Amqp, channel: &'a Channel, commit: Commit) -> Self {
        let (budget, mut shortcuts) = (Budget::new(WAITING_BYTES), locked(&amqp.line().shortcuts));
        shortcuts.budget = Some(budget.clone());
        let arrivals = shortcuts.open(channel.id());
        Self { channel, commit, arrivals, budget, acknowledged: 0, read: 0, reported: 0, receipt: None }
    }

    /// The answer to a request may lie behind more deliveries than there is room for.
    async fn meanwhile<T>(&mut self, answer: impl Future<Output = Result<T, BrokerError>>) -> Result<T, E> {
        let mut answer = pin!(answer);
        loop {
            tokio::select! {
                biased;
                answer = &mut answer => return Ok(answer?),
                Some(first) = self.arrivals.recv(), if self.channel.status().connected() => self.settle(first).await?,
            }
        }
    }

    /// Commits and acknowledges an arrival, along with those that soon follow.
    async fn settle(&mut self, first: Arrival) -> Result<(), E> {
        let (mut taken, mut last, mut bytes, due) = (Vec::new(), 0, 0, Instant::now() + LINGER);
        let mut next = Some(first);
        while let Some(Arrival { tag, consumer, is_redelivered, message }) = next {
            let source = consumer.as_str().strip_prefix(COLLECTOR_TAG).and_then(|index| index.parse().ok());
            (last, bytes) = (tag, bytes + Budget::cost(&message));
            taken.push(Taken { source: source.unwrap_or_default(), is_redelivered, message });
            next = match taken.len() < BATCH && bytes < BATCH_BYTES {
                true => timeout_at(due, self.arrivals.recv()).await.ok().flatten(),
                false => None,
            };
        }
        // The broker has taken the batch back, so to keep it would make copies.
        if !self.channel.status().connected() {
            let (action, reason) = ("collect failed messages".into(), "its channel closed".into());
            return Err(BrokerError::Disconnected { action, reason }.into());
        }
        let settled = self.newly_settled();
        (self.commit)(Handover { taken, settled, is_caught_up: false }).await?;
        self.budget.add(bytes);
        // Deliveries come in the order of their tags, whichever queue they are from.
        request("acknowledge collected messages", self.channel.basic_ack(last, BasicAckOptions { multiple: true }))
            .await?;
        self.acknowledged += 1;
        self.await_receipt();
        Ok(())
    }

    async fn report(&mut self, is_caught_up: bool) -> Result<(), E> {
        match self.newly_settled() {
            0 if !is_caught_up => Ok(()),
            settled => (self.commit)(Handover { taken: Vec::new(), settled, is_caught_up }).await,
        }
    }

    fn newly_settled(&mut self) -> usize {
        self.await_receipt();
        self.read - std::mem::replace(&mut self.reported, self.read)
    }

    /// Takes the receipt if it has come, and asks for the next. It does not wait.
    fn await_receipt(&mut self) {
        if let Some(read) = self.receipt.as_mut().and_then(FutureExt::now_or_never) {
            (self.receipt, self.read) = (None, read.unwrap_or(self.read));
        }
        if self.receipt.is_none() && self.read < self.acknowledged {
            let (channel, batches) = (self.channel, self.acknowledged);
            let mut receipt =
                async move { channel.basic_qos(PREFETCH, Default::default()).await.ok().map(|()| batches) }.boxed();
            match (&mut receipt).now_or_never() {
                None => self.receipt = Some(receipt),
                Some(read) => self.read = read.unwrap_or(self.read),
            }
        }
    }
}

impl<Commit> Drop for Collector<'_, Commit> {
    /// The connection must be read again, if only to close it.
    fn drop(&mut self) {
        self.budget.add(i64::MAX / 2);
    }
}

async fn first_with_messages<'q>(channel: &Channel, queues: &'q [String]) -> Result<Option<&'q str>, BrokerError> {
    for queue in queues {
        if counts(channel, queue).await?.ready > 0 {
            return Ok(Some(queue));
        }
    }
    Ok(None)
}

fn tag(index: usize) -> lapin::types::ShortString {
    format!("{COLLECTOR_TAG}{index}").into()
}
