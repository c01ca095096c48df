//! Request and reply. A reply goes to an exclusive queue of the asker's, and so ends with its connection.

use std::sync::Arc;
use std::time::Duration;

use harebell_broker::transfer::{Inbox, Outcome};
use harebell_model::message::Message;
use harebell_model::transport::Kind;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::message::{fresh_id, since_epoch};
use crate::shared::Shared;
use crate::{Error, Incoming, Outgoing, locked, sending};

const PREFETCH: u16 = 100;
const PATIENCE: Duration = Duration::from_secs(10);
/// Stands for the reply queue of a request on a memory topic.
const IN_MEMORY: &str = "memory";

/// Its name, and the task that reads it.
#[derive(Default)]
pub(crate) struct ReplyQueue(tokio::sync::Mutex<Option<(String, JoinHandle<Option<()>>)>>);

pub(crate) async fn request(shared: &Arc<Shared>, topic: &str, mut message: Outgoing) -> Result<Incoming, Error> {
    let is_on_broker = shared.rules().to_send(topic).is_ok_and(|(rules, _)| rules.transport.kind == Kind::RabbitMq);
    let reply_to = if is_on_broker { reply_queue(shared).await? } else { shared.names.replies(IN_MEMORY) };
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
    if message.routing_key == shared.names.replies(IN_MEMORY) {
        shared.memory.hub.askers.answer(message);
        return Ok(());
    }
    let topic = request.topic.clone();
    match shared.ended.run_until_cancelled(shared.broker()?.forward(message, PATIENCE)).await.ok_or(Error::Drained)? {
        Outcome::Delivered | Outcome::Refused(_) => Ok(()),
        Outcome::Barred(reason) => Err(Error::NotSent { topic, reason }),
        Outcome::Unknown(reason) => Err(Error::Unanswered { topic, reason, kept: false }),
    }
}

async fn reply_queue(shared: &Arc<Shared>) -> Result<String, Error> {
    let mut current = shared.replies.0.lock().await;
    if shared.ended.is_cancelled() {
        return Err(Error::Drained);
    } else if let Some((name, _)) = current.as_ref().filter(|(_, task)| !task.is_finished()) {
        return Ok(name.clone());
    }
    let (amqp, name) = (shared.broker()?.receiving.get().await?, shared.names.replies(&fresh_id(since_epoch())));
    amqp.declare_private(&name).await?;
    let (mut inbox, memory) = (Inbox::open(&amqp, &name, PREFETCH, "").await?, shared.memory.clone());
    let task = shared.spawn(async move {
        while let Ok(reply) = inbox.next().await {
            memory.hub.askers.answer(reply);
            inbox.accept();
        }
    });
    Ok(current.insert((name, task)).0.clone())
}

/// The requests that wait for a reply, by correlation id.
#[derive(Default)]
pub(crate) struct Askers(std::sync::Mutex<std::collections::HashMap<String, oneshot::Sender<Message>>>);

impl Askers {
    fn expect(&self, id: &str) -> Expected<'_> {
        let (sender, reply) = oneshot::channel();
        locked(&self.0).insert(id.into(), sender);
        Expected { askers: self, id: id.into(), reply }
    }

    /// A late reply, or a second one, is dropped.
    fn answer(&self, reply: Message) {
        if let Some(asker) = reply.properties.correlation_id.as_ref().and_then(|id| locked(&self.0).remove(id)) {
            let _ = asker.send(reply);
        }
    }
}

struct Expected<'a> {
    askers: &'a Askers,
    id: String,
    reply: oneshot::Receiver<Message>,
}

impl Drop for Expected<'_> {
    fn drop(&mut self) {
        locked(&self.askers.0).remove(&self.id);
    }
}
