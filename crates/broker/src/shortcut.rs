//! Takes the deliveries of an inbox's or a collector's channel out of the frames that lapin would read.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use amq_protocol::frame::{AMQPFrame, parse_frame};
use amq_protocol::protocol::{AMQPClass, basic, channel};
use harebell_model::limits;
use harebell_model::message::Message;
use lapin::types::ShortString;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::watch;

use crate::frames::{self, BODY, END, HEARTBEAT};
use crate::wire;

/// The prefetch bounds how many wait.
pub(crate) struct Arrival {
    pub tag: u64,
    pub consumer: ShortString,
    pub is_redelivered: bool,
    pub message: Message,
}

/// Bounds the bytes that wait, which a prefetch cannot. While it is spent, the whole connection is not read.
pub(crate) struct Budget {
    left: watch::Sender<i64>,
}

impl Budget {
    pub fn new(bytes: i64) -> Arc<Self> {
        Arc::new(Self { left: watch::Sender::new(bytes) })
    }

    pub fn cost(message: &Message) -> i64 {
        (message.body.len() + message.properties.size()) as i64
    }

    pub fn add(&self, bytes: i64) {
        self.left.send_modify(|left| *left += bytes);
    }

    pub async fn wait_for_room(&self) {
        let _ = self.left.subscribe().wait_for(|left| *left > 0).await;
    }
}

#[derive(Default)]
pub(crate) struct Shortcuts {
    by_channel: HashMap<u16, Shortcut>,
    last_heartbeat: Option<Instant>,
    /// Each arrival is charged to it, and its receiver gives that back.
    pub budget: Option<Arc<Budget>>,
}

struct Shortcut {
    arrivals: UnboundedSender<Arrival>,
    /// With the size of its body, once that is known.
    partial: Option<(Arrival, Option<u64>)>,
}

impl Shortcuts {
    /// It lasts until the channel closes.
    pub fn open(&mut self, channel: u16) -> UnboundedReceiver<Arrival> {
        let (arrivals, receiver) = mpsc::unbounded_channel();
        self.by_channel.insert(channel, Shortcut { arrivals, partial: None });
        receiver
    }

    /// Appends to `for_lapin` all that is not taken.
    pub fn sort(&mut self, mut input: &[u8], for_lapin: &mut Vec<u8>) {
        while let Some((frame, rest)) = frames::first(input).filter(|_| !self.by_channel.is_empty()) {
            if self.take(frame).is_none() {
                for_lapin.extend_from_slice(frame);
            }
            input = rest;
        }
        for_lapin.extend_from_slice(input);
        // A busy broker sends no heartbeats, so lapin would take it for dead.
        if !self.by_channel.is_empty() && self.last_heartbeat.is_none_or(|last| last.elapsed() > Duration::from_secs(1))
        {
            self.last_heartbeat = Some(Instant::now());
            for_lapin.extend([HEARTBEAT, 0, 0, 0, 0, 0, 0, END]);
        }
    }

    fn take(&mut self, frame: &[u8]) -> Option<()> {
        let id = u16::from_be_bytes([frame[1], frame[2]]);
        let Shortcut { arrivals, partial } = self.by_channel.get_mut(&id)?;
        match (frame[0] != BODY).then(|| parse_frame(frame).map(|(_, parsed)| parsed)).transpose().ok()? {
            None => partial.as_mut()?.0.message.body.extend_from_slice(&frame[7..frame.len() - 1]),
            Some(AMQPFrame::Method(_, AMQPClass::Basic(basic::AMQPMethod::Deliver(it)))) => {
                let message =
                    Message { exchange: it.exchange.into(), routing_key: it.routing_key.into(), ..Message::default() };
                let (tag, consumer, is_redelivered) = (it.delivery_tag, it.consumer_tag, it.redelivered);
                *partial = Some((Arrival { tag, consumer, is_redelivered, message }, None));
            }
            Some(AMQPFrame::Header(_, header)) => {
                let (Arrival { message, .. }, size) = partial.as_mut()?;
                message.body.reserve_exact(limits::STORED_BODY_BYTES.min(header.body_size as usize));
                (message.properties, *size) = (wire::from_lapin(&header.properties), Some(header.body_size));
            }
            Some(AMQPFrame::Method(
                _,
                AMQPClass::Channel(channel::AMQPMethod::Close(_) | channel::AMQPMethod::CloseOk(_)),
            )) => {
                self.by_channel.remove(&id);
                return None;
            }
            Some(_) => return None,
        }
        if let Some((arrival, _)) =
            partial.take_if(|(it, size)| size.is_some_and(|size| it.message.body.len() as u64 >= size))
        {
            self.budget.iter().for_each(|budget| budget.add(-Budget::cost(&arrival.message)));
            // If the inbox has gone, its channel is closing, and the broker takes the message back.
            let _ = arrivals.send(arrival);
        }
        Some(())
    }
}
