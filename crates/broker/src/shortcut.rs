//! Takes the deliveries of an inbox's channel out of the frames that lapin would read.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use amq_protocol::frame::{AMQPFrame, parse_frame};
use amq_protocol::protocol::{AMQPClass, basic, channel};
use harebell_model::message::Message;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::frames::{self, BODY, END, HEARTBEAT};
use crate::wire;

/// A message with its delivery tag. The prefetch bounds how many wait.
pub(crate) type Arrival = (u64, Message);

#[derive(Default)]
pub(crate) struct Shortcuts {
    by_channel: HashMap<u16, Shortcut>,
    last_heartbeat: Option<Instant>,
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
            None => partial.as_mut()?.0.1.body.extend_from_slice(&frame[7..frame.len() - 1]),
            Some(AMQPFrame::Method(_, AMQPClass::Basic(basic::AMQPMethod::Deliver(it)))) => {
                let message =
                    Message { exchange: it.exchange.into(), routing_key: it.routing_key.into(), ..Message::default() };
                *partial = Some(((it.delivery_tag, message), None));
            }
            Some(AMQPFrame::Header(_, header)) => {
                let ((_, message), size) = partial.as_mut()?;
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
            partial.take_if(|((_, message), size)| size.is_some_and(|size| message.body.len() as u64 >= size))
        {
            // If the inbox has gone, its channel is closing, and the broker takes the message back.
            let _ = arrivals.send(arrival);
        }
        Some(())
    }
}
