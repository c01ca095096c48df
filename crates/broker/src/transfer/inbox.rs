//! Receives from one queue, a message at a time. What is not accepted or rejected goes back to the queue.

use futures::StreamExt;
use harebell_model::message::Message;
use lapin::types::FieldTable;
use lapin::{Acker, Consumer};

use crate::amqp::{request, short};
use crate::{Amqp, BrokerError, wire};

pub struct Inbox {
    consumer: Consumer,
    action: String,
}

impl Inbox {
    pub async fn open(amqp: &Amqp, queue: &str, prefetch: u16) -> Result<Self, BrokerError> {
        let (channel, action) = (amqp.channel().await?, format!("read the queue {queue}"));
        request(&action, channel.basic_qos(prefetch, Default::default())).await?;
        let answer = channel.basic_consume(short(queue)?, "".into(), Default::default(), FieldTable::default());
        Ok(Self { consumer: request(&action, answer).await?, action })
    }

    pub async fn next(&mut self) -> Result<Received, BrokerError> {
        match self.consumer.next().await {
            Some(Ok(delivery)) => Ok(Received { acker: delivery.acker.clone(), message: wire::message(delivery) }),
            Some(Err(error)) => Err(BrokerError::amqp(&self.action, &error)),
            None => Err(BrokerError::NotFound { action: self.action.clone(), reason: "it was deleted".into() }),
        }
    }
}

pub struct Received {
    pub message: Message,
    acker: Acker,
}

impl Received {
    pub async fn accept(self) -> Result<(), BrokerError> {
        request("acknowledge a message", self.acker.ack(Default::default())).await.map(drop)
    }

    /// Sends the message down its queue's dead-letter route.
    pub async fn reject(self) -> Result<(), BrokerError> {
        request("reject a message", self.acker.reject(Default::default())).await.map(drop)
    }
}
