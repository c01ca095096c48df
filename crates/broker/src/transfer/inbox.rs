//! Receives from one queue, a message at a time. What is neither accepted nor rejected goes back to the queue.
//!
//! One acknowledgement covers several messages, which is safe because each is finished before the next is taken.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use amq_protocol::frame::{AMQPFrame, gen_frame};
use amq_protocol::protocol::AMQPClass;
use amq_protocol::protocol::basic::{AMQPMethod, Ack, Reject};
use futures::StreamExt;
use harebell_model::message::Message;
use lapin::message::Delivery;
use lapin::types::FieldTable;
use lapin::{Channel, Consumer};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, Sleep};

use crate::amqp::{request, short};
use crate::shortcut::Arrival;
use crate::socket::{Line, locked};
use crate::{Amqp, BrokerError};

/// The longest that an acknowledgement waits for company.
const LINGER: Duration = Duration::from_millis(5);
const MOST_OWED: u16 = 50;

pub struct Inbox {
    channel: Channel,
    line: Arc<Line>,
    arrivals: UnboundedReceiver<Arrival>,
    /// Only to learn of its end.
    consumer: Consumer,
    action: String,
    /// The delivery tags of the message in hand, and of the last that was accepted.
    in_hand: u64,
    accepted: u64,
    owed: u16,
    most_owed: u16,
    due: Pin<Box<Sleep>>,
}

impl Inbox {
    /// Not safe to cancel: that could leave a consumer which holds messages and is never read.
    pub async fn open(amqp: &Amqp, queue: &str, prefetch: u16, tag: &str) -> Result<Self, BrokerError> {
        let (channel, action) = (amqp.channel().await?, format!("read the queue {queue}"));
        request(&action, channel.basic_qos(prefetch, Default::default())).await?;
        let (line, arrivals) = (amqp.line().clone(), locked(&amqp.line().shortcuts).open(channel.id()));
        let answer = channel.basic_consume(short(queue)?, short(tag)?, Default::default(), FieldTable::default());
        let consumer = request(&action, answer).await?;
        let most_owed = if prefetch == 0 { MOST_OWED } else { (prefetch / 4).clamp(1, MOST_OWED) };
        let due = Box::pin(tokio::time::sleep(LINGER));
        Ok(Self { channel, line, arrivals, consumer, action, in_hand: 0, accepted: 0, owed: 0, most_owed, due })
    }

    /// Safe to cancel. The last message must have been accepted or rejected. After an error, open another inbox.
    pub async fn next(&mut self) -> Result<Message, BrokerError> {
        if self.owed >= self.most_owed || (self.owed > 0 && self.due.deadline() <= Instant::now()) {
            self.acknowledge();
        }
        // The broker has taken back what was prefetched, so to hand that out would make copies.
        if !self.is_open() {
            return Err(BrokerError::Disconnected { action: self.action.clone(), reason: "its channel closed".into() });
        }
        loop {
            tokio::select! {
                biased;
                Some(Arrival { tag, message, .. }) = self.arrivals.recv() => {
                    self.in_hand = tag;
                    return Ok(message);
                }
                end = self.consumer.next() => drop(delivery(end, &self.action)?),
                () = &mut self.due, if self.owed > 0 => self.acknowledge(),
            }
        }
    }

    pub fn is_open(&self) -> bool {
        self.channel.status().connected()
    }

    /// Acknowledges finished messages in time while the one in hand takes long. It never returns.
    pub async fn linger(&mut self) -> std::convert::Infallible {
        if self.owed > 0 {
            (&mut self.due).await;
            self.acknowledge();
        }
        std::future::pending().await
    }

    pub fn accept(&mut self) {
        if self.owed == 0 && self.most_owed > 1 {
            self.due.as_mut().reset(Instant::now() + LINGER);
        }
        (self.accepted, self.owed) = (self.in_hand, self.owed + 1);
    }

    /// Sends the message in hand down its queue's dead-letter route.
    pub fn reject(&mut self) {
        self.answer(AMQPMethod::Reject(Reject { delivery_tag: self.in_hand, requeue: false }));
    }

    /// Stops deliveries. Without this, the consumer ends only when its messages are back in the queue.
    pub async fn cancel(&mut self) {
        let _ = request("stop receiving", self.channel.basic_cancel(self.consumer.tag(), Default::default())).await;
    }

    /// The answer to the close shows that the broker has read every acknowledgement.
    pub async fn close(mut self) {
        self.acknowledge();
        if let Err(error) = request("finish receiving", self.channel.close(200, "Done".into())).await {
            tracing::debug!(%error, "the channel had closed already");
        }
    }

    fn acknowledge(&mut self) {
        if std::mem::take(&mut self.owed) > 0 {
            self.answer(AMQPMethod::Ack(Ack { delivery_tag: self.accepted, multiple: true }));
        }
    }

    /// On a closed channel, whose number another may have by now, the broker has taken the message back.
    fn answer(&self, method: AMQPMethod) {
        let frame = AMQPFrame::Method(self.channel.id(), AMQPClass::Basic(method));
        if let Ok(bytes) = cookie_factory::gen_simple(gen_frame(&frame), Vec::new()) {
            self.line.write(&bytes, || self.is_open());
        }
    }
}

pub(crate) fn delivery(next: Option<lapin::Result<Delivery>>, action: &str) -> Result<Delivery, BrokerError> {
    let ended =
        || BrokerError::NotFound { action: action.into(), reason: "it was deleted, or its node is down".into() };
    next.ok_or_else(ended)?.map_err(|error| BrokerError::amqp(action, &error))
}
