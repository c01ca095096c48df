//! What a consumer needs of a transport, and RabbitMQ's way of giving it.

use std::convert::Infallible;
use std::sync::Arc;

use harebell_broker::transfer::{Inbox, Outcome};
use harebell_broker::{Amqp, BrokerError};
use harebell_model::message::Message;
use harebell_model::names::Names;
use harebell_model::transport::Transport;

use crate::Error;
use crate::link::Broker;

/// One queue, with at most one message in hand. Unless that is accepted, parked or failed, it goes back at the close.
pub(crate) trait Source: Send {
    /// Safe to cancel.
    fn next(&mut self) -> impl Future<Output = Result<Arc<Message>, Error>> + Send;
    /// To be run beside any long wait. It never returns.
    fn linger(&mut self) -> impl Future<Output = Infallible> + Send;
    /// False once the message in hand has gone back to its queue.
    fn is_open(&self) -> bool;
    fn accept(&mut self);
    /// Leaves the copy to come back after the retry delay. After an error, the message is still in hand.
    fn park(&mut self, copy: Message, transport: &Transport) -> impl Future<Output = Result<(), String>> + Send;
    /// The same, for a copy that is to stay among the failed messages.
    fn fail(&mut self, copy: Message, transport: &Transport) -> impl Future<Output = Result<(), String>> + Send;
    fn close(self, is_for_good: bool) -> impl Future<Output = ()> + Send;
}

pub(super) struct BrokerQueue<'a> {
    pub inbox: Inbox,
    pub amqp: Amqp,
    pub broker: &'a Broker,
    pub names: &'a Names,
    pub topic: &'a str,
    pub party: &'a str,
}

impl BrokerQueue<'_> {
    /// Confirm first, acknowledge second.
    async fn forward(&mut self, copy: Message, transport: &Transport) -> Outcome {
        let outcome = tokio::select! {
            outcome = self.broker.forward(copy, transport.confirm_timeout.duration()) => outcome,
            never = self.inbox.linger() => match never {},
        };
        if outcome == Outcome::Delivered {
            self.inbox.accept();
        }
        outcome
    }

    /// For when the party cannot publish a copy, and the broker could still dead-letter the original.
    async fn reject(&mut self, reason: String) -> Result<(), String> {
        match self.amqp.counts(&self.names.dead_letter_queue(self.topic, self.party)).await {
            Ok(_) | Err(BrokerError::AccessRefused { .. }) => {}
            Err(error) => return Err(error.to_string()),
        }
        tracing::warn!(reason, "rejecting the message, which then fails without its error");
        self.inbox.reject();
        Ok(())
    }
}

impl Source for BrokerQueue<'_> {
    async fn next(&mut self) -> Result<Arc<Message>, Error> {
        Ok(self.inbox.next().await?.into())
    }

    async fn linger(&mut self) -> Infallible {
        self.inbox.linger().await
    }

    fn is_open(&self) -> bool {
        self.inbox.is_open()
    }

    fn accept(&mut self) {
        self.inbox.accept();
    }

    async fn park(&mut self, copy: Message, transport: &Transport) -> Result<(), String> {
        let copy =
            Message { exchange: String::new(), routing_key: self.names.retry_queue(self.topic, self.party), ..copy };
        self.forward(copy, transport).await.problem().map_or(Ok(()), Err)
    }

    async fn fail(&mut self, copy: Message, transport: &Transport) -> Result<(), String> {
        let (exchange, routing_key) = (self.names.dead_letter_exchange(self.topic), Names::dead_letter_key(self.party));
        match self.forward(Message { exchange, routing_key, ..copy }, transport).await {
            Outcome::Delivered => Ok(()),
            Outcome::Barred(reason) => self.reject(reason).await,
            Outcome::Unknown(reason) if self.broker.sending.open().is_some_and(|it| it.blocked().is_some()) => {
                self.reject(reason).await
            }
            // The dead-letter route is in doubt, and a classic queue would drop a rejected message.
            Outcome::Refused(reason) | Outcome::Unknown(reason) => Err(reason),
        }
    }

    /// A deployment starts to move messages when the consumer has gone, so that must not be before they are back.
    async fn close(mut self, is_for_good: bool) {
        if is_for_good {
            self.inbox.cancel().await;
        }
        self.inbox.close().await;
    }
}
