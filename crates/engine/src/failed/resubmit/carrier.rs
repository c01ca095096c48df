//! Takes resubmitted messages to their destination, on a broker or in memory, and says what became of each.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::{join_all, try_join_all};
use harebell_broker::Amqp;
use harebell_broker::transfer::{Courier, Outcome};
use harebell_model::message::Message;
use harebell_model::names::RESUBMIT_OF_HEADER;
use harebell_model::pattern;
use harebell_model::topology::Binding;
use harebell_store::resubmit::QUEUES_AT_ONCE;

use super::claims;
use super::lane::{Broker, Lane, is_unknown, refused};
use super::routing::Destination;
use crate::Engine;
use crate::connections::Session;
use crate::error::Result;
use crate::parties::memory::{self, Host};
use crate::scope::Target;

const NO_BROKER: &str = "Its topic is not in memory, and the group has no broker";

pub(super) struct Carrier<'a> {
    engine: &'a Engine,
    to: &'a Target,
    host: Option<Arc<Host>>,
    broker: Option<Broker>,
    lanes: Vec<Lane>,
    topic: Option<(String, Courier)>,
    bindings: Option<Vec<Binding>>,
    /// The broker has left a message unanswered.
    is_silent: bool,
    pub warnings: BTreeSet<String>,
}

/// Messages for one place. No two loads of a batch on the broker share a queue.
pub(super) struct Load {
    pub destination: Destination,
    pub is_in_memory: bool,
    pub messages: Vec<Message>,
}

impl<'a> Carrier<'a> {
    /// It also clears away what dead runs have left on that broker.
    pub async fn open(engine: &'a Engine, to: &'a Target, run: &str, needs_broker: bool) -> Result<Self> {
        let (host, lanes, warnings) =
            (memory::host_if_any(engine, to).await?, Lane::all(&to.names, run), BTreeSet::new());
        let mut carrier =
            Self { engine, to, host, broker: None, lanes, topic: None, bindings: None, is_silent: false, warnings };
        if needs_broker {
            let session = engine.session(&to.group).await?;
            carrier.broker = Some(Broker { publisher: Amqp::connect(&session.login, "resubmit").await?, session });
            for dead in claims::recover(engine).await?.iter().filter(|dead| dead.key == to.key) {
                carrier.clear_away(&dead.id, Lane::all(&to.names, &dead.id).iter().collect()).await?;
            }
        }
        Ok(carrier)
    }

    pub async fn close(&self, run: &str) -> Result<()> {
        if let Some(broker) = &self.broker {
            broker.publisher.close().await;
        }
        self.clear_away(run, self.lanes.iter().filter(|lane| lane.is_used).collect()).await
    }

    /// A run whose temporary exchanges cannot be removed now stays on record, for the next resubmit to try again.
    async fn clear_away(&self, run: &str, lanes: Vec<&Lane>) -> Result<()> {
        if let Some(session) = self.session()
            && let Err(error) = try_join_all(lanes.into_iter().map(|lane| lane.clear_away(&session.amqp))).await
        {
            tracing::warn!(%error, "a temporary exchange stays until the next resubmit");
            return Ok(());
        }
        claims::forget(self.engine, run).await
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        self.broker.as_ref().map(|broker| broker.session.clone())
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_silent || self.broker.as_ref().is_some_and(|broker| !broker.publisher.is_connected())
    }

    /// The outcomes of each load. One that was not tried, as the broker had stopped answering, has none.
    pub async fn send(&mut self, loads: &mut [Load]) -> Vec<Vec<Outcome>> {
        // The link to its history must not cost a message its place in a frame.
        for Message { properties, .. } in loads.iter_mut().flat_map(|load| &mut load.messages) {
            if self.broker.as_ref().is_some_and(|broker| broker.publisher.objection_to(properties).is_some()) {
                properties.headers.remove(RESUBMIT_OF_HEADER);
            }
        }
        // For each load, the outcomes at each of its queues.
        let (mut answers, mut legs) = (vec![Vec::new(); loads.len()], Vec::new());
        for (index, Load { destination, is_in_memory, messages }) in loads.iter().enumerate() {
            match destination {
                _ if self.is_cut_off() => {}
                Destination::Nowhere(reason, _) => answers[index].push(refused(messages, reason)),
                Destination::Exchange(_) if *is_in_memory => answers[index].push(self.send_in_memory(None, messages)),
                Destination::Exchange(exchange) => answers[index].push(self.send_to_topic(exchange, messages).await),
                Destination::Queues { names, .. } if *is_in_memory => {
                    answers[index].extend(names.iter().map(|queue| self.send_in_memory(Some(queue), messages)))
                }
                Destination::Queues { names, .. } => {
                    legs.extend(names.iter().map(|queue| (index, &**queue, &messages[..])))
                }
            }
        }
        for wave in legs.chunks(QUEUES_AT_ONCE) {
            if !self.is_cut_off() {
                let outcomes = self.send_to_queues(wave).await;
                wave.iter().zip(outcomes).for_each(|((index, ..), outcomes)| answers[*index].push(outcomes));
            }
        }
        let outcomes = loads.iter().zip(answers).map(|(load, mut answers)| match &load.destination {
            Destination::Queues { names, .. } if names.len() > 1 && !answers.is_empty() => {
                answers.resize(names.len(), refused(&load.messages, "Not sent, as the broker had stopped answering"));
                (0..load.messages.len()).map(|index| combine(names, answers.iter().map(|it| &it[index]))).collect()
            }
            _ => answers.pop().unwrap_or_default(),
        });
        outcomes.collect()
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

    /// Side by side, each on the lane that leads to its queue already if there is one.
    async fn send_to_queues(&mut self, wave: &[(usize, &str, &[Message])]) -> Vec<Vec<Outcome>> {
        let Some(broker) = &self.broker else {
            return wave.iter().map(|(.., messages)| refused(messages, NO_BROKER)).collect();
        };
        let mut free: Vec<_> = self.lanes.iter_mut().collect();
        // Taken from the end, so a lane that leads nowhere goes before one that a later batch may want.
        free.sort_by_key(|lane| lane.queue().is_none());
        let mut known = |queue| free.iter().position(|lane| lane.queue() == Some(queue)).map(|at| free.remove(at));
        let lanes: Vec<_> = wave.iter().map(|(_, queue, _)| known(queue)).collect();
        let lanes = lanes.into_iter().filter_map(|lane| lane.or_else(|| free.pop()));
        let sending: Vec<_> = (lanes.zip(wave))
            .map(|(lane, (_, queue, messages))| lane.send(broker, &self.to.names, queue, messages))
            .collect();
        let outcomes = join_all(sending).await;
        self.warnings.extend(self.lanes.iter_mut().filter_map(|lane| lane.warning.take()));
        self.is_silent |= outcomes.iter().flatten().any(is_unknown);
        outcomes
    }

    async fn send_to_topic(&mut self, exchange: &str, messages: &[Message]) -> Vec<Outcome> {
        let Some(Broker { session, publisher }) = &self.broker else { return refused(messages, NO_BROKER) };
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

/// A message that only some of its queues have needs a decision, like one of unknown outcome.
fn combine<'o>(queues: &[String], outcomes: impl Iterator<Item = &'o Outcome> + Clone) -> Outcome {
    if outcomes.clone().all(|outcome| *outcome == Outcome::Delivered) {
        return Outcome::Delivered;
    }
    let is_nowhere = outcomes.clone().all(|outcome| matches!(outcome, Outcome::Refused(_) | Outcome::Barred(_)));
    let account = queues.iter().zip(outcomes).map(|(queue, outcome)| {
        outcome.clone().problem().map_or_else(|| format!("{queue} has it"), |problem| format!("{queue}: {problem}"))
    });
    (if is_nowhere { Outcome::Refused } else { Outcome::Unknown })(account.collect::<Vec<_>>().join(". "))
}
