//! The service's end of one party's socket. What the party has in hand goes back when this ends.

use std::collections::HashMap;
use std::sync::Arc;

use futures::stream;
use harebell_model::manifest::Manifest;
use harebell_model::message::{Message, Properties};
use harebell_model::rules::Rules;
use harebell_model::transport::Kind;
use serde_json::Value as Json;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::frames::{self, Answer, Ask, CLOSED, SILENCE, SILENT, Socket, Step, Tell};
use crate::memory::Hub;
use crate::receiving::Source;
use crate::requests::{IN_MEMORY, Mailbox};
use crate::shared::Witness;
use crate::{Memory, Outgoing};

/// Of one socket, over all its topics.
const CONSUMERS: usize = 4_096;
/// Answers that wait for the socket. A party that does not read them is not read either.
const BACKLOG: usize = 256;

pub struct Relay {
    pub memory: Memory,
    pub designs: watch::Receiver<Arc<Manifest>>,
    pub party: String,
    /// The party's machine, by its own account.
    pub host: String,
}

/// A message's body is copied only as it is written.
type Answered = (u64, Answer, Option<Arc<Message>>);

struct Session {
    relay: Relay,
    /// None while the design has no such party.
    rules: Option<Rules>,
    reply_address: String,
    answers: mpsc::Sender<Answered>,
    consumers: HashMap<u64, mpsc::Sender<Step>>,
    tasks: JoinSet<()>,
}

impl Relay {
    /// Says why it has ended.
    pub async fn run(mut self, Socket { sink, mut stream }: Socket) -> String {
        self.designs.mark_changed();
        let ((answers, answered), mailbox) = (mpsc::channel(BACKLOG), Mailbox::open(self.memory.hub.clone()));
        let (reply_address, instance) = (mailbox.address.clone(), self.memory.hub.names.instance().into());
        let outbound = Outbound { instance, designs: self.designs.clone(), mailbox, answered };
        let outbound = stream::unfold(outbound, Outbound::next);
        let (consumers, tasks) = Default::default();
        let mut session = Session { relay: self, rules: None, reply_address, answers, consumers, tasks };
        let reading = async {
            loop {
                let (ask, body) = frames::read(&mut stream).await?;
                timeout(SILENCE, session.hear(ask, body)).await.map_err(|_| SILENT)??;
            }
        };
        let ending: Result<(), String> =
            tokio::select! { ending = reading => ending, reason = frames::write(sink, outbound) => Err(reason) };
        // Each consumer first takes the steps that have arrived.
        session.consumers.clear();
        while session.tasks.join_next().await.is_some() {}
        ending.err().unwrap_or_default()
    }
}

/// All that there is to tell the party.
struct Outbound {
    instance: String,
    designs: watch::Receiver<Arc<Manifest>>,
    mailbox: Mailbox,
    answered: mpsc::Receiver<Answered>,
}

impl Outbound {
    async fn next(mut self) -> Option<(Vec<u8>, Self)> {
        let frame = tokio::select! {
            biased;
            Ok(()) = self.designs.changed() => {
                let entry = self.designs.borrow_and_update().clone();
                let entry = serde_json::to_vec(&*entry).expect("plain data");
                frames::encode(&Tell::Design { instance: self.instance.clone() }, &entry)
            }
            Some(reply) = self.mailbox.next() => {
                frames::encode(&Tell::Reply { properties: reply.properties.to_json() }, &reply.body)
            }
            next = self.answered.recv() => {
                let (id, answer, message) = next?;
                frames::encode(&Tell::Answer { id, answer }, message.as_ref().map_or(&[], |it| &it.body))
            }
        };
        Some((frame, self))
    }
}

impl Session {
    async fn hear(&mut self, ask: Ask, body: Vec<u8>) -> Result<(), String> {
        let (id, answer) = match ask {
            Ask::Beat => return Ok(()),
            Ask::Publish { id, topic, properties } => (id, self.publish(&topic, &properties, body)),
            Ask::Reply { id, to, properties } => (id, self.reply(to, &properties, body)),
            Ask::Attach { id, .. } if self.tasks.len() >= CONSUMERS => {
                (id, Err(format!("A party may have at most {CONSUMERS} consumers at the service")))
            }
            Ask::Attach { id, topic, party } => {
                let (steps, taken) = mpsc::channel(4);
                self.consumers.insert(id, steps);
                let consumer = Consumer { id, topic, party, answers: self.answers.clone() };
                self.tasks.spawn(consumer.run(self.relay.memory.hub.clone(), taken));
                return Ok(());
            }
            Ask::Consumer { id, step } => {
                let _ = self.consumers.get(&id).ok_or("a frame names no consumer")?.send(step).await;
                return Ok(());
            }
            Ask::Detach { id } => {
                self.consumers.remove(&id);
                while self.tasks.try_join_next().is_some() {}
                return Ok(());
            }
        };
        self.answers.send((id, answer.unwrap_or_else(Answer::Error), None)).await.map_err(|_| CLOSED.into())
    }

    /// The party has checked all this, but by a design that may since have changed.
    fn publish(&mut self, topic: &str, properties: &Json, body: Vec<u8>) -> Result<Answer, String> {
        let Relay { memory: Memory { hub, .. }, designs, party, host } = &mut self.relay;
        let entry = designs.borrow_and_update();
        if entry.has_changed() {
            self.rules = Rules::new(&entry.design, party, self.rules.as_ref()).ok();
        }
        drop(entry);
        let all = self.rules.as_ref().ok_or_else(|| format!("the service's design has no party {party}"))?;
        let (rules, topic) = all.to_send(topic)?;
        if rules.transport.kind != Kind::Memory {
            return Err("it is no memory topic in the service's design".into());
        }
        let mut properties = Properties::from_json(properties)?;
        if properties.reply_to == Some(hub.names.replies(IN_MEMORY)) {
            properties.reply_to = Some(self.reply_address.clone());
        }
        let message = Outgoing { properties, body }.seal(&all.party, hub.names.exchange(&rules.name), topic);
        let message = Arc::new(message.map_err(|error| error.to_string())?);
        let witness = || Witness { party: all.party.clone(), host: host.clone(), username: "" };
        Ok(if hub.send(&message, witness) { Answer::Done } else { Answer::Refused })
    }

    fn reply(&self, to: String, properties: &Json, body: Vec<u8>) -> Result<Answer, String> {
        let properties = Properties::from_json(properties)?;
        let sender = properties.app_id.clone().unwrap_or_default();
        let reply =
            Outgoing { properties, body }.seal(&sender, String::new(), to).map_err(|error| error.to_string())?;
        self.relay.memory.hub.askers.route(reply);
        Ok(Answer::Done)
    }
}

struct Consumer {
    id: u64,
    topic: String,
    party: String,
    answers: mpsc::Sender<Answered>,
}

impl Consumer {
    /// It answers once it is attached, to each `Next`, and once it has left.
    async fn run(self, hub: Arc<Hub>, steps: mpsc::Receiver<Step>) {
        let outcome = self.consume(&hub, steps).await;
        self.answer(outcome.map_or_else(Answer::Error, |()| Answer::Done), None).await;
    }

    async fn consume(&self, hub: &Hub, mut steps: mpsc::Receiver<Step>) -> Result<(), String> {
        let (mut queue, mut in_hand) = (hub.attach(&self.topic, &self.party), None::<Arc<Message>>);
        self.answer(Answer::Done, None).await;
        let copy = |message: Arc<Message>, properties: &Json| -> Result<Message, String> {
            Ok(Message { properties: Properties::from_json(properties)?, ..Arc::unwrap_or_clone(message) })
        };
        while let Some(step) = steps.recv().await {
            match (step, in_hand.take()) {
                (Step::Next, None) => {
                    let message = tokio::select! {
                        biased;
                        _ = steps.recv() => break,
                        message = queue.next() => message.map_err(|error| error.to_string())?,
                    };
                    let Message { exchange, routing_key, properties, .. } = &*message;
                    let (exchange, routing_key) = (exchange.clone(), routing_key.clone());
                    let answer = Answer::Message { exchange, routing_key, properties: properties.to_json() };
                    self.answer(answer, Some(in_hand.insert(message).clone())).await;
                }
                (Step::Accept, Some(_)) => queue.accept(),
                (Step::Park(properties), Some(message)) => queue.retry_later(copy(message, &properties)?),
                (Step::Fail(properties), Some(message)) => queue.keep(copy(message, &properties)?),
                _ => return Err("A consumer has one message in hand at a time".into()),
            }
        }
        Ok(())
    }

    async fn answer(&self, answer: Answer, message: Option<Arc<Message>>) {
        let _ = self.answers.send((self.id, answer, message)).await;
    }
}
