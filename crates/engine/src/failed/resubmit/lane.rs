//! A way to one queue at a time, through a temporary exchange.

use harebell_broker::transfer::{Courier, Outcome};
use harebell_broker::{Amqp, BrokerError};
use harebell_model::message::Message;
use harebell_model::names::Names;
use harebell_store::resubmit::QUEUES_AT_ONCE;

use super::room::Room;
use crate::connections::Session;

pub(super) struct Lane {
    via: String,
    route: Option<Route>,
    /// Its exchange may exist.
    pub is_used: bool,
    pub warning: Option<String>,
}

struct Route {
    queue: String,
    courier: Courier,
    room: Option<Room>,
}

impl Lane {
    /// Their names follow from the run's, so that whoever finds it dead can clear them away.
    pub fn all(names: &Names, run: &str) -> Vec<Self> {
        let via = |index| names.resubmit_exchange(&if index == 0 { run.into() } else { format!("{run}-{index}") });
        (0..QUEUES_AT_ONCE).map(|index| Self { via: via(index), route: None, is_used: false, warning: None }).collect()
    }

    pub fn queue(&self) -> Option<&str> {
        self.route.as_ref().map(|route| &*route.queue)
    }

    pub async fn clear_away(&self, amqp: &Amqp) -> Result<(), BrokerError> {
        Courier::remove_route(amqp, &self.via).await
    }

    pub async fn send(&mut self, broker: &Broker, names: &Names, queue: &str, messages: &[Message]) -> Vec<Outcome> {
        let mut route = match self.route.take().filter(|route| route.queue == queue) {
            Some(route) => route,
            None => match self.open(broker, names, queue).await {
                Ok(route) => route,
                Err(error) => return refused(messages, &error.to_string()),
            },
        };
        let (mut outcomes, mut rest) = (Vec::new(), messages);
        while !rest.is_empty() && !outcomes.iter().any(is_unknown) {
            let fitting = match &mut route.room {
                Some(room) => room.take(&broker.session, queue, rest).await,
                None => Ok(rest.len()),
            };
            match fitting {
                Ok(length) => outcomes.extend(route.courier.send(rest.split_off(..length).unwrap_or_default()).await),
                Err(reason) => outcomes.extend(refused(std::mem::take(&mut rest), &reason)),
            }
        }
        outcomes.extend(refused(rest, "Not sent, as an earlier one got no answer"));
        if outcomes.iter().all(|outcome| *outcome == Outcome::Delivered) {
            self.route = Some(route);
        } else if let Err(error @ BrokerError::NotFound { .. }) = broker.session.amqp.counts(queue).await {
            // The queue took the exchange with it, and the channel closed over all that was in flight.
            let unsent = outcomes.iter_mut().filter(|outcome| **outcome != Outcome::Delivered);
            unsent.for_each(|outcome| *outcome = Outcome::Refused(error.to_string()));
        }
        outcomes
    }

    async fn open(
        &mut self,
        Broker { session, publisher }: &Broker,
        names: &Names,
        queue: &str,
    ) -> Result<Route, BrokerError> {
        // The last queue must be off the exchange before the next is on it, or both would get these messages.
        if std::mem::replace(&mut self.is_used, true) {
            self.clear_away(publisher).await?;
        }
        let courier = Courier::to_queue(publisher, queue, &self.via).await?;
        if courier.replaces_keys() && names.place_of_lane(queue).is_some() {
            let reason = format!(
                "this user may not create the temporary exchange {}. Without it the message would lose its topic, and \
                 the broker at the other end of the link would drop it",
                self.via
            );
            return Err(BrokerError::Failed { action: "take it".into(), reason });
        }
        // After the binding: a deployment that starts later sees that, and takes it along to a queue's successor.
        if session.amqp.is_held(&names.deployment_lock()).await.unwrap_or(false) {
            let reason = "a deployment is under way. Resubmit it when that has ended".into();
            return Err(BrokerError::Failed { action: "take it".into(), reason });
        }
        self.warning = courier.replaces_keys().then(|| {
            format!(
                "This user may not create the temporary exchange {}, so messages for {queue} went through the default \
                 exchange, with that name as their routing key",
                self.via
            )
        });
        Ok(Route { queue: queue.into(), courier, room: Room::of(session, queue).await })
    }
}

pub(super) struct Broker {
    pub session: std::sync::Arc<Session>,
    /// A connection that only publishes.
    pub publisher: Amqp,
}

pub(super) fn is_unknown(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Unknown(_))
}

pub(super) fn refused(messages: &[Message], reason: &str) -> Vec<Outcome> {
    vec![Outcome::Refused(reason.into()); messages.len()]
}
