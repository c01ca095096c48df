//! Takes resubmitted messages to their destination, on a broker or in memory, and says what became of each.

use std::collections::BTreeSet;
use std::sync::Arc;

use harebell_broker::transfer::{Courier, Outcome};
use harebell_broker::{Amqp, BrokerError};
use harebell_model::message::Message;
use harebell_model::names::RESUBMIT_OF_HEADER;
use harebell_model::pattern;
use harebell_model::topology::Binding;

use super::claims;
use super::room::Room;
use super::routing::Destination;
use crate::Engine;
use crate::connections::Session;
use crate::error::Result;
use crate::parties::memory::{self, Host};
use crate::scope::Target;

pub(super) struct Carrier<'a> {
    engine: &'a Engine,
    to: &'a Target,
    host: Option<Arc<Host>>,
    /// With a connection that only publishes.
    broker: Option<(Arc<Session>, Amqp)>,
    /// The temporary exchange, and the queue that is bound to it.
    via: String,
    route: Option<Route>,
    topic: Option<(String, Courier)>,
    bindings: Option<Vec<Binding>>,
    /// The broker has left a message unanswered.
    is_silent: bool,
    pub warnings: BTreeSet<String>,
}

struct Route {
    queue: String,
    courier: Courier,
    room: Option<Room>,
}

impl<'a> Carrier<'a> {
    /// It also clears away what dead runs have left on that broker.
    pub async fn open(engine: &'a Engine, to: &'a Target, run: &str, needs_broker: bool) -> Result<Self> {
        let (host, via) = (memory::host_if_any(engine, to).await?, to.names.resubmit_exchange(run));
        let mut carrier = Self {
            engine,
            to,
            host,
            broker: None,
            via,
            route: None,
            topic: None,
            bindings: None,
            is_silent: false,
            warnings: BTreeSet::new(),
        };
        if needs_broker {
            let session = engine.session(&to.group).await?;
            let publisher = Amqp::connect(&session.login, "resubmit").await?;
            carrier.broker = Some((session, publisher));
            for dead in claims::recover(engine).await?.iter().filter(|dead| dead.key == to.key) {
                carrier.clear_away(&dead.id).await?;
            }
        }
        Ok(carrier)
    }

    pub async fn close(&self, run: &str) -> Result<()> {
        if let Some((_, publisher)) = &self.broker {
            publisher.close().await;
        }
        self.clear_away(run).await
    }

    /// A run whose temporary exchange cannot be removed now stays on record, for the next resubmit to try again.
    async fn clear_away(&self, run: &str) -> Result<()> {
        if let Some(session) = self.session()
            && let Err(error) = Courier::remove_route(&session.amqp, &self.to.names.resubmit_exchange(run)).await
        {
            tracing::warn!(%error, "a temporary exchange stays until the next resubmit");
            return Ok(());
        }
        claims::forget(self.engine, run).await
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        self.broker.as_ref().map(|(session, _)| session.clone())
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_silent || self.broker.as_ref().is_some_and(|(_, publisher)| !publisher.is_connected())
    }

    /// They are all of memory topics, or none is.
    pub async fn send(&mut self, destination: &Destination, messages: &mut [Message]) -> Vec<Outcome> {
        // The link to its history must not cost a message its place in a frame.
        for message in messages.iter_mut() {
            if self.broker.as_ref().is_some_and(|(_, publisher)| publisher.objection_to(&message.properties).is_some())
            {
                message.properties.headers.remove(RESUBMIT_OF_HEADER);
            }
        }
        let is_in_memory = messages.first().is_some_and(|first| self.to.is_in_memory(&first.routing_key));
        match destination {
            Destination::Nowhere(reason, _) => refused(messages, reason),
            Destination::Exchange(_) if is_in_memory => self.send_in_memory(None, messages),
            Destination::Exchange(exchange) => self.send_to_topic(exchange, messages).await,
            Destination::Queues { names, .. } => {
                let mut answers = Vec::new();
                for queue in names {
                    answers.push(match is_in_memory {
                        true => self.send_in_memory(Some(queue), messages),
                        false => self.send_to_queue(queue, messages).await,
                    });
                }
                (0..messages.len()).map(|index| combine(names, answers.iter().map(|it| &it[index]))).collect()
            }
        }
    }

    fn send_in_memory(&self, queue: Option<&str>, messages: &[Message]) -> Vec<Outcome> {
        let Some(host) = self.host.as_ref().filter(|_| self.engine.parties.is_lasting()) else {
            return refused(
                messages,
                "Its topic is in memory, and would end with this command. Resubmit it in the window",
            );
        };
        let sent = messages.iter().map(|message| host.hub().resubmit(queue, message.clone()));
        sent.map(|sent| sent.map_or_else(|reason| Outcome::Refused(reason.into()), |()| Outcome::Delivered)).collect()
    }

    async fn send_to_queue(&mut self, queue: &str, messages: &[Message]) -> Vec<Outcome> {
        let Some((session, publisher)) = &self.broker else { return refused(messages, NO_BROKER) };
        let opening = async {
            // The last queue must be off the exchange before the next is on it, or both would get these messages.
            Courier::remove_route(publisher, &self.via).await?;
            let courier = Courier::to_queue(publisher, queue, &self.via).await?;
            // After the binding: a deployment that starts later sees that, and takes it along to a queue's successor.
            match session.amqp.is_held(&self.to.names.deployment_lock()).await {
                Ok(true) => Err(BrokerError::Failed {
                    action: "take it".into(),
                    reason: "a deployment is under way. Resubmit it when that has ended".into(),
                }),
                _ => Ok(Route { queue: queue.into(), courier, room: Room::of(session, queue).await }),
            }
        };
        let mut route = match self.route.take().filter(|route| route.queue == queue) {
            Some(route) => route,
            None => match opening.await {
                Ok(route) => route,
                Err(error) => return refused(messages, &error.to_string()),
            },
        };
        if route.courier.replaces_keys() {
            self.warnings.insert(format!(
                "This user may not create the temporary exchange {}, so messages for {queue} went through the default \
                 exchange, with that name as their routing key",
                self.via
            ));
        }
        let (mut outcomes, mut rest) = (Vec::new(), messages);
        while !rest.is_empty() && !outcomes.iter().any(is_unknown) {
            let fitting = match &mut route.room {
                Some(room) => room.take(session, queue, rest).await,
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
        } else if let Err(error @ BrokerError::NotFound { .. }) = session.amqp.counts(queue).await {
            // The queue took its route with it, and the channel closed over all that was in flight.
            let unsent = outcomes.iter_mut().filter(|outcome| **outcome != Outcome::Delivered);
            unsent.for_each(|outcome| *outcome = Outcome::Refused(error.to_string()));
        }
        self.is_silent |= outcomes.iter().any(is_unknown);
        outcomes
    }

    async fn send_to_topic(&mut self, exchange: &str, messages: &[Message]) -> Vec<Outcome> {
        let Some((session, publisher)) = &self.broker else { return refused(messages, NO_BROKER) };
        // Our topics' alternate exchange would have the broker confirm a message that still reaches no party.
        let is_ours = self.to.names.is_derived(exchange);
        if is_ours && self.bindings.is_none() {
            match session.management.bindings().await {
                Ok(bindings) => self.bindings = Some(bindings),
                Err(error) => return refused(messages, &error.to_string()),
            }
        }
        let patterns: Vec<_> = self.bindings.iter().flatten().filter(|it| it.source == exchange).collect();
        let is_routable = |it: &Message| {
            !is_ours || patterns.iter().any(|binding| pattern::matches(&binding.routing_key, &it.routing_key))
        };
        let known = self.topic.take().filter(|(known, _)| known == exchange);
        let (_, courier) =
            self.topic.insert(known.unwrap_or_else(|| (exchange.into(), Courier::to_exchange(publisher, exchange))));
        let mut outcomes = Vec::new();
        let mut rest = messages;
        while let Some(first) = rest.first() {
            let length = rest.iter().take_while(|it| is_routable(it) == is_routable(first)).count();
            let alike = rest.split_off(..length).unwrap_or_default();
            outcomes.extend(match is_routable(first) {
                true => courier.send(alike).await,
                false => {
                    refused(alike, "Still no party receives its topic. Deploy a receiver, or choose a queue for it")
                }
            });
        }
        self.is_silent |= outcomes.iter().any(is_unknown);
        // One full queue refuses for all, though the others keep their copy.
        let qualified = |outcome| match outcome {
            Outcome::Refused(reason) if reason == Courier::NACKED => {
                Outcome::Unknown("A queue of its topic is full, or its node is down. Any others have it now".into())
            }
            other => other,
        };
        outcomes.into_iter().map(qualified).collect()
    }
}

const NO_BROKER: &str = "Its topic is not in memory, and the group has no broker";

fn is_unknown(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Unknown(_))
}

fn refused(messages: &[Message], reason: &str) -> Vec<Outcome> {
    vec![Outcome::Refused(reason.into()); messages.len()]
}

/// A message that only some of its queues have needs a decision, like one of unknown outcome.
fn combine<'o>(queues: &[String], outcomes: impl Iterator<Item = &'o Outcome> + Clone) -> Outcome {
    let mut problems = queues.iter().zip(outcomes.clone()).filter(|(_, outcome)| **outcome != Outcome::Delivered);
    let Some((_, first)) = problems.next() else { return Outcome::Delivered };
    if queues.len() == 1 {
        return first.clone();
    }
    let is_nowhere = outcomes.clone().all(|outcome| matches!(outcome, Outcome::Refused(_) | Outcome::Barred(_)));
    let account = queues.iter().zip(outcomes).map(|(queue, outcome)| {
        outcome.clone().problem().map_or_else(|| format!("{queue} has it"), |problem| format!("{queue}: {problem}"))
    });
    (if is_nowhere { Outcome::Refused } else { Outcome::Unknown })(account.collect::<Vec<_>>().join(". "))
}
