//! Request and reply. A reply goes to an exclusive queue of the asker's, and so ends with its connection.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_broker::Amqp;
use harebell_broker::transfer::{Inbox, Outcome};
use harebell_model::message::Message;
use harebell_model::transport::Kind;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::memory::Hub;
use crate::message::{fresh_id, since_epoch};
use crate::shared::Shared;
use crate::{Error, Incoming, Outgoing, locked, sending, service};

const PREFETCH: u16 = 100;
const PATIENCE: Duration = Duration::from_secs(10);
/// Stands for the reply queue of a request on a memory topic.
pub(crate) const IN_MEMORY: &str = "memory";
/// The bytes of replies that may wait for one party's socket. Each counts for `OVERHEAD` more than it holds.
const MAILBOX: usize = 64 << 20;
const OVERHEAD: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct ReplyQueue(tokio::sync::Mutex<Option<Replies>>);

struct Replies {
    queue: String,
    reading: JoinHandle<Option<()>>,
    /// That of its connection.
    dismissal: CancellationToken,
}

pub(crate) async fn request(shared: &Arc<Shared>, topic: &str, mut message: Outgoing) -> Result<Incoming, Error> {
    let is_on_broker = shared.rules().to_send(topic).is_ok_and(|(rules, _)| rules.transport.kind == Kind::RabbitMq);
    // Held until the reply is there, so that a move to another server leaves the connection open for it.
    let (reply_to, _connection) = match is_on_broker {
        true => reply_queue(shared).await.map(|(queue, amqp)| (queue, Some(amqp)))?,
        false => (shared.names.replies(IN_MEMORY), None),
    };
    let id = fresh_id(since_epoch());
    message.properties.reply_to = Some(reply_to);
    let mut expected = shared.memory.hub.askers.expect(&id);
    sending::submit(shared, topic, message.correlation_id(id)).await?.await?;
    let message = shared.ended.run_until_cancelled(&mut expected.reply).await.and_then(Result::ok);
    Ok(Incoming { message: message.ok_or(Error::Drained)?.into(), topic: String::new(), attempt: 1 })
}

pub(crate) async fn reply(shared: &Shared, request: &Incoming, mut message: Outgoing) -> Result<(), Error> {
    let asked = &request.message.properties;
    let to =
        asked.reply_to.clone().ok_or_else(|| Error::Invalid("The message is no request: it has no reply_to".into()))?;
    message.properties.correlation_id = asked.correlation_id.clone().or(asked.message_id.clone());
    let message = message.seal(&shared.rules().party, String::new(), to)?;
    let topic = request.topic.clone();
    if message.routing_key.starts_with(&shared.names.replies(IN_MEMORY)) {
        let Some(service) = &shared.service else {
            shared.memory.hub.askers.route(message);
            return Ok(());
        };
        let line = shared.ended.run_until_cancelled(tokio::time::timeout(PATIENCE, service.connected())).await;
        let away = |_| Error::NotSent { topic: topic.clone(), reason: "the service is out of reach".into() };
        return match line.ok_or(Error::Drained)?.map_err(away)?.reply(message).await {
            service::Outcome::Taken | service::Outcome::Refused => Ok(()),
            service::Outcome::NotSent(reason) => Err(Error::NotSent { topic, reason }),
            service::Outcome::Unknown => {
                Err(Error::Unanswered { topic, reason: "the connection to the service was lost".into(), kept: false })
            }
        };
    }
    match shared.ended.run_until_cancelled(shared.broker()?.forward(message, PATIENCE)).await.ok_or(Error::Drained)? {
        Outcome::Delivered | Outcome::Refused(_) => Ok(()),
        Outcome::Barred(reason) => Err(Error::NotSent { topic, reason }),
        Outcome::Unknown(reason) => Err(Error::Unanswered { topic, reason, kept: false }),
    }
}

async fn reply_queue(shared: &Arc<Shared>) -> Result<(String, Amqp), Error> {
    let mut current = shared.replies.0.lock().await;
    if shared.ended.is_cancelled() {
        return Err(Error::Drained);
    }
    let amqp = shared.broker()?.receiving.get().await?;
    if let Some(replies) = current.as_ref().filter(|it| !it.reading.is_finished() && !it.dismissal.is_cancelled()) {
        return Ok((replies.queue.clone(), amqp));
    }
    let name = shared.names.replies(&fresh_id(since_epoch()));
    amqp.declare_private(&name).await?;
    let (mut inbox, memory) = (Inbox::open(&amqp, &name, PREFETCH, "").await?, shared.memory.clone());
    let reading = shared.spawn(async move {
        while let Ok(reply) = inbox.next().await {
            memory.hub.askers.answer(reply);
            inbox.accept();
        }
    });
    *current = Some(Replies { queue: name.clone(), reading, dismissal: amqp.dismissal().clone() });
    Ok((name, amqp))
}

#[derive(Default)]
pub(crate) struct Askers {
    /// The requests of this process that wait for a reply, by correlation id.
    waiting: Mutex<HashMap<String, oneshot::Sender<Message>>>,
    /// Those of the parties in other processes, by reply address.
    mailboxes: Mutex<HashMap<String, Slot>>,
}

type Slot = (mpsc::UnboundedSender<Letter>, Arc<Semaphore>);
type Letter = (Message, OwnedSemaphorePermit);

impl Askers {
    fn expect(&self, id: &str) -> Expected<'_> {
        let (sender, reply) = oneshot::channel();
        locked(&self.waiting).insert(id.into(), sender);
        Expected { askers: self, id: id.into(), reply }
    }

    /// A late reply, or a second one, is dropped.
    pub fn answer(&self, reply: Message) {
        if let Some(asker) = reply.properties.correlation_id.as_ref().and_then(|id| locked(&self.waiting).remove(id)) {
            let _ = asker.send(reply);
        }
    }

    /// To its asker, in whichever process that is. One that has left so many replies unread gets no more.
    pub fn route(&self, reply: Message) {
        let mailbox = locked(&self.mailboxes).get(&reply.routing_key).cloned();
        let Some((letters, room)) = mailbox else { return self.answer(reply) };
        if let Ok(room) = room.try_acquire_many_owned((reply.body.len() + reply.properties.size() + OVERHEAD) as u32) {
            let _ = letters.send((reply, room));
        }
    }
}

/// Takes the replies for a party in another process, for as long as its connection lasts.
pub(crate) struct Mailbox {
    hub: Arc<Hub>,
    pub address: String,
    letters: mpsc::UnboundedReceiver<Letter>,
}

impl Mailbox {
    pub fn open(hub: Arc<Hub>) -> Self {
        let address = hub.names.replies(&format!("{IN_MEMORY}.{}", fresh_id(since_epoch())));
        let (sender, letters) = mpsc::unbounded_channel();
        locked(&hub.askers.mailboxes).insert(address.clone(), (sender, Semaphore::new(MAILBOX).into()));
        Self { hub, address, letters }
    }

    pub async fn next(&mut self) -> Option<Message> {
        self.letters.recv().await.map(|(reply, _)| reply)
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        locked(&self.hub.askers.mailboxes).remove(&self.address);
    }
}

struct Expected<'a> {
    askers: &'a Askers,
    id: String,
    reply: oneshot::Receiver<Message>,
}

impl Drop for Expected<'_> {
    fn drop(&mut self) {
        locked(&self.askers.waiting).remove(&self.id);
    }
}
