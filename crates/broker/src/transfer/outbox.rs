//! Publishes for a party, in the transaction mode of a topic, with many messages under way at once.

use std::sync::Arc;

use harebell_model::message::Message;
use harebell_model::transport::Transaction;
use lapin::{Channel, Confirmation};

use crate::amqp::request;
use crate::{Amqp, BrokerError, wire};

#[derive(Debug, Clone)]
pub enum Answer {
    /// Confirmed or committed. With no transaction, only written.
    Taken,
    /// Some queue turned it down. Others may have it.
    Refused,
    /// The broker closed the channel over this message, or over another that was under way.
    Rejected(BrokerError),
    /// The connection went first.
    Lost(BrokerError),
}

pub struct Outbox {
    amqp: Amqp,
    channel: Arc<Channel>,
    pub mode: Transaction,
}

impl Outbox {
    pub async fn open(amqp: &Amqp, mode: Transaction) -> Result<Self, BrokerError> {
        let channel = amqp.channel().await?;
        match mode {
            Transaction::None => {}
            Transaction::Confirms => request("turn on confirms", channel.confirm_select(Default::default())).await?,
            Transaction::Transactional => request("turn on transactions", channel.tx_select()).await?,
        }
        Ok(Self { amqp: amqp.clone(), channel: channel.into(), mode })
    }

    pub fn amqp(&self) -> &Amqp {
        &self.amqp
    }

    pub fn is_open(&self) -> bool {
        self.channel.status().connected()
    }

    /// Messages go out in the order in which these futures are first polled. A commit covers all that is under way, so
    /// in that mode have only one.
    pub fn publish(&self, message: Arc<Message>) -> impl Future<Output = Answer> + Send + use<> {
        let (channel, mode) = (self.channel.clone(), self.mode);
        async move {
            let publishing = async {
                // The body is let go once it is written, for its answer may never come.
                let message = { message };
                let (exchange, key) = (message.exchange.as_str().into(), message.routing_key.as_str().into());
                let properties = wire::to_lapin(&message.properties);
                channel.basic_publish(exchange, key, Default::default(), &message.body, properties).await
            };
            let answer = match mode {
                Transaction::Transactional => match futures::future::join(publishing, channel.tx_commit()).await {
                    (Ok(_), committed) => committed.map(|()| Confirmation::NotRequested),
                    (Err(error), _) => Err(error),
                },
                _ => async { publishing.await?.await }.await,
            };
            match answer {
                Ok(Confirmation::Nack(_)) => Answer::Refused,
                Ok(_) => Answer::Taken,
                Err(error) if error.to_string().contains("partial tx completion") => Answer::Refused,
                Err(error) if error.is_amqp_soft_error() => {
                    Answer::Rejected(BrokerError::amqp("take a message", &error))
                }
                Err(error) => Answer::Lost(BrokerError::amqp("send a message", &error)),
            }
        }
    }

    /// The answer to the close shows that the broker has read every message.
    pub async fn close(self) -> Result<(), BrokerError> {
        request("finish sending", self.channel.close(200, "Done".into())).await
    }
}
