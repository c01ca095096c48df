//! Confirmed publishing. A message counts as delivered only when the broker confirms it and does not return it.

use std::time::Duration;

use harebell_model::message::Message;
use lapin::options::{BasicPublishOptions, ExchangeDeclareOptions};
use lapin::types::FieldTable;
use lapin::{Channel, Confirmation, ErrorKind, ExchangeKind};

use crate::amqp::{counts, request, short};
use crate::{Amqp, BrokerError, wire};

const CONFIRM_TIMEOUT: Duration = Duration::from_secs(15);
/// The broker closes the channel on a message over its size limit, which leaves the others in flight unanswered.
pub const TRAVELS_ALONE_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Delivered,
    /// No queue has it.
    Refused(String),
    /// The same, and no other try will do better: the user lacks a right, or the broker does not take such a message.
    Barred(String),
    /// The broker did not answer, so a queue may have it.
    Unknown(String),
}

impl Outcome {
    /// Why it was not delivered for certain.
    pub fn problem(self) -> Option<String> {
        match self {
            Self::Delivered => None,
            Self::Refused(reason) | Self::Barred(reason) | Self::Unknown(reason) => Some(reason),
        }
    }
}

/// Publishes to one place, on a connection that does nothing else.
pub struct Courier {
    amqp: Amqp,
    exchange: String,
    /// Replaces every message's routing key.
    key: Option<String>,
    /// A channel that has carried a message. The first goes alone, so that a refusal of all is known as such.
    proven: Option<Channel>,
}

impl Courier {
    /// The reason for a negative confirm.
    pub const NACKED: &str = "The queue refused it: it is full, or its node is down";

    pub fn to_exchange(amqp: &Amqp, exchange: &str) -> Self {
        Self { amqp: amqp.clone(), exchange: exchange.into(), key: None, proven: None }
    }

    /// Reaches one queue and no other, with routing keys intact, through a fanout exchange named `via`.
    /// [`Self::remove_route`] takes that away again.
    ///
    /// A user who may not create it goes through the default exchange: see [`Self::replaces_keys`].
    pub async fn to_queue(amqp: &Amqp, queue: &str, via: &str) -> Result<Self, BrokerError> {
        let channel = amqp.channel().await?;
        counts(&channel, queue).await?;
        let (name, exchange) = (short(queue)?, short(via)?);
        let route = async {
            let options = ExchangeDeclareOptions { auto_delete: true, ..Default::default() };
            channel.exchange_declare(exchange.clone(), ExchangeKind::Fanout, options, FieldTable::default()).await?;
            channel.queue_bind(name, exchange, "".into(), Default::default(), FieldTable::default()).await
        };
        match request(&format!("open a route to the queue {queue}"), route).await {
            Ok(()) => Ok(Self::to_exchange(amqp, via)),
            Err(BrokerError::AccessRefused { .. }) => {
                Ok(Self { key: Some(queue.into()), ..Self::to_exchange(amqp, "") })
            }
            Err(error) => Err(error),
        }
    }

    /// Deletes the exchange of [`Self::to_queue`], if there is one.
    pub async fn remove_route(amqp: &Amqp, via: &str) -> Result<(), BrokerError> {
        let channel = amqp.channel().await?;
        match request("remove a temporary exchange", channel.exchange_delete(short(via)?, Default::default())).await {
            // Who may not delete it could not create it.
            Err(BrokerError::AccessRefused { .. }) => Ok(()),
            outcome => outcome,
        }
    }

    /// Whether receivers see the queue's name in place of each message's routing key.
    pub fn replaces_keys(&self) -> bool {
        self.key.is_some()
    }

    pub fn is_connected(&self) -> bool {
        self.amqp.is_connected()
    }

    pub fn is_dismissed(&self) -> bool {
        self.amqp.dismissal().is_cancelled()
    }

    /// Why a message cannot be sent at all.
    pub fn objection_to(&self, message: &Message) -> Option<String> {
        self.amqp.objection_to(&message.properties)
    }

    /// Sends in order, and gives an outcome for each. After one that is unknown, the rest are not tried.
    pub async fn send(&mut self, messages: &[Message]) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(messages.len());
        while outcomes.len() < messages.len() {
            let rest = &messages[outcomes.len()..];
            if outcomes.iter().any(|outcome| matches!(outcome, Outcome::Unknown(_))) {
                outcomes.resize(messages.len(), Outcome::Refused("Not sent, as an earlier one got no answer".into()));
                break;
            }
            if let Some(objection) = self.objection_to(&rest[0]) {
                outcomes.push(Outcome::Barred(format!("It has {objection}")));
                continue;
            }
            let is_small = |it: &&Message| it.body.len() < TRAVELS_ALONE_BYTES && self.objection_to(it).is_none();
            let small = rest.iter().take_while(is_small).count();
            let flight = &rest[..if self.proven.is_some() { small.max(1) } else { 1 }];
            match self.channel().await {
                Ok(channel) => {
                    outcomes.extend(self.fly(&channel, flight).await);
                    self.proven = channel.status().connected().then_some(channel);
                }
                Err(error) => outcomes.resize(messages.len(), Outcome::Refused(error.to_string())),
            }
        }
        outcomes
    }

    async fn channel(&mut self) -> Result<Channel, BrokerError> {
        if let Some(channel) = self.proven.take().filter(|channel| channel.status().connected()) {
            return Ok(channel);
        }
        let channel = self.amqp.channel().await?;
        request("turn on confirms", channel.confirm_select(Default::default())).await?;
        Ok(channel)
    }

    async fn fly(&self, channel: &Channel, flight: &[Message]) -> Vec<Outcome> {
        let mut answers = Vec::new();
        let exchange = async {
            // Together, as each waits for its write. They go out in the order in which they are first polled.
            let confirms = futures::future::join_all(flight.iter().map(|message| {
                let options = BasicPublishOptions { mandatory: true, ..Default::default() };
                let (exchange, key) = (self.exchange.as_str().into(), self.key_of(message).into());
                channel.basic_publish(exchange, key, options, &message.body, wire::to_lapin(&message.properties))
            }));
            let confirms = confirms.await;
            for confirm in confirms {
                answers.push(async { confirm?.await }.await);
            }
        };
        let _ = tokio::time::timeout(CONFIRM_TIMEOUT, exchange).await;

        let mut returned = Vec::new();
        let mut outcomes: Vec<_> = (answers.into_iter())
            .map(|answer| match answer {
                Ok(Confirmation::Ack(back)) => {
                    returned.extend(back);
                    Outcome::Delivered
                }
                Ok(Confirmation::Nack(back)) => {
                    returned.extend(back);
                    Outcome::Refused(Self::NACKED.into())
                }
                Ok(Confirmation::NotRequested) => Outcome::Unknown("The broker does not confirm messages".into()),
                Err(error) => match error.kind() {
                    ErrorKind::ProtocolError(refusal) if flight.len() == 1 && error.is_amqp_soft_error() => {
                        let outcome = if refusal.get_id() == 404 { Outcome::Refused } else { Outcome::Barred };
                        outcome(format!("The broker refused it: {}", refusal.get_message()))
                    }
                    _ => Outcome::Unknown(format!("The broker did not confirm it: {error}")),
                },
            })
            .collect();
        let silence =
            format!("No confirm in {} s: the broker may have a memory or disk alarm", CONFIRM_TIMEOUT.as_secs());
        outcomes.resize(flight.len(), Outcome::Unknown(silence));
        self.account_for(returned.into_iter().map(|back| wire::message(back.delivery)), flight, &mut outcomes);
        outcomes
    }

    /// lapin hands a returned message to whichever confirm comes next, so its true sender is found by content.
    fn account_for(&self, returned: impl Iterator<Item = Message>, flight: &[Message], outcomes: &mut [Outcome]) {
        let mut is_in_doubt = false;
        for back in returned {
            let sender = flight.iter().zip(outcomes.iter_mut()).rev().find(|(sent, outcome)| {
                **outcome == Outcome::Delivered
                    && (self.key_of(sent), &sent.body, &sent.properties)
                        == (&back.routing_key, &back.body, &back.properties)
            });
            match sender {
                Some((_, outcome)) => {
                    *outcome = Outcome::Refused("The broker returned it: no queue is there to take it".into())
                }
                None => is_in_doubt = true,
            }
        }
        for outcome in outcomes.iter_mut().filter(|outcome| is_in_doubt && **outcome == Outcome::Delivered) {
            *outcome = Outcome::Unknown("The broker returned one of the messages sent with it".into());
        }
    }

    fn key_of<'m>(&'m self, message: &'m Message) -> &'m str {
        self.key.as_deref().unwrap_or(&message.routing_key)
    }
}
