//! Receiving from a queue in the service's memory. It asks for one message at a time, as a party in that process would.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use harebell_model::message::{Message, Properties};
use harebell_model::transport::Transport;

use super::Service;
use super::frames::{Answer, Ask, CLOSED, Step};
use super::line::Call;
use crate::Error;
use crate::receiving::Source;

/// For the service to say that it has all that the consumer has said.
const FAREWELL: Duration = Duration::from_secs(5);

pub(crate) struct ServiceQueue<'a> {
    service: &'a Service,
    call: Call,
    has_asked: bool,
    has_left: bool,
}

impl<'a> ServiceQueue<'a> {
    pub async fn attach(service: &'a Service, topic: &str, party: &str) -> Result<Self, Error> {
        let mut queue = Self { service, call: service.line()?.call(), has_asked: false, has_left: false };
        queue.call.say(Ask::Attach { id: queue.call.id, topic: topic.into(), party: party.into() }, &[]);
        queue.answer().await?;
        Ok(queue)
    }

    async fn answer(&mut self) -> Result<(Answer, Vec<u8>), Error> {
        match self.call.answer().await.ok_or_else(|| self.service.lost(CLOSED))? {
            (Answer::Error(reason), _) => {
                self.leave();
                Err(Error::Invalid(reason))
            }
            answer => Ok(answer),
        }
    }

    /// It needs no answer. If it does not arrive, the message goes back to its queue.
    fn take(&self, step: Step) {
        self.call.say(Ask::Consumer { id: self.call.id, step }, &[]);
    }

    fn leave(&mut self) {
        if !std::mem::replace(&mut self.has_left, true) {
            self.call.say(Ask::Detach { id: self.call.id }, &[]);
        }
    }
}

impl Source for ServiceQueue<'_> {
    async fn next(&mut self) -> Result<Arc<Message>, Error> {
        if !std::mem::replace(&mut self.has_asked, true) {
            self.take(Step::Next);
        }
        match self.answer().await? {
            (Answer::Message { exchange, routing_key, properties }, body) if self.is_open() => {
                self.has_asked = false;
                let properties = Properties::from_json(&properties).map_err(Error::Invalid)?;
                Ok(Arc::new(Message { exchange, routing_key, properties, body }))
            }
            _ => Err(self.service.lost(CLOSED)),
        }
    }

    async fn linger(&mut self) -> Infallible {
        std::future::pending().await
    }

    fn is_open(&self) -> bool {
        self.call.line.is_open()
    }

    fn accept(&mut self) {
        self.take(Step::Accept);
    }

    async fn park(&mut self, copy: Message, _: &Transport) -> Result<(), String> {
        self.take(Step::Park(copy.properties.to_json()));
        Ok(())
    }

    async fn fail(&mut self, copy: Message, _: &Transport) -> Result<(), String> {
        self.take(Step::Fail(copy.properties.to_json()));
        Ok(())
    }

    async fn close(mut self, _: bool) {
        if self.has_left {
            return;
        }
        self.leave();
        let farewell = async { while let Ok((Answer::Message { .. }, _)) = self.answer().await {} };
        let _ = tokio::time::timeout(FAREWELL, farewell).await;
    }
}

impl Drop for ServiceQueue<'_> {
    fn drop(&mut self) {
        self.leave();
    }
}
