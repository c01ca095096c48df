//! What a call can fail with, and what a handler can.

use std::time::Duration;

use harebell_broker::BrokerError;
use harebell_model::failure;

/// It concerns one call. Once connected, a party outlives every error.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A URL, a file or a message that makes no sense. It never repeats a URL, which may hold a password.
    #[error("{0}")]
    Invalid(String),
    #[error("{instance} is not deployed here: {reason}")]
    #[non_exhaustive]
    NotDeployed { instance: String, reason: String },
    #[error("In {instance}, {reason}")]
    #[non_exhaustive]
    UnknownParty { instance: String, reason: String },
    #[error("{party} may not send to {topic}: {reason}")]
    #[non_exhaustive]
    NotAllowed { party: String, topic: String, reason: String },
    /// The condition on the party's `send` entry turned this message down.
    #[error("This message may not be sent to {topic}: {reason}")]
    #[non_exhaustive]
    ConditionNotMet { topic: String, reason: String },
    #[error("The message is too large: {0}")]
    TooLarge(String),
    /// `kept` is true when a copy is in the topic's Undelivered queue.
    #[error("A queue of {topic} refused the message: it is full, or its node is down. {}", aftermath(*.kept))]
    #[non_exhaustive]
    Refused { topic: String, kept: bool },
    #[error("The broker did not answer a message to {topic}: {reason}. {}", aftermath(*.kept))]
    #[non_exhaustive]
    Unanswered { topic: String, reason: String, kept: bool },
    /// No party has it, so it is safe to send again.
    #[error("The message to {topic} was not sent: {reason}")]
    #[non_exhaustive]
    NotSent { topic: String, reason: String },
    /// The request may still be handled.
    #[error("No reply came in {0:?}")]
    NoReply(Duration),
    #[error("The party is already receiving")]
    AlreadyReceiving,
    #[error("The party has been drained")]
    Drained,
    #[error(transparent)]
    Broker(BrokerFault),
    /// The team service is out of reach, or has refused the party with an HTTP `status`.
    #[error("{reason}")]
    #[non_exhaustive]
    Service { reason: String, status: Option<u16> },
}

/// The broker is out of reach, or has refused the login, a right or a request.
#[derive(Debug, Clone, thiserror::Error)]
#[error(transparent)]
pub struct BrokerFault(pub(crate) BrokerError);

impl BrokerFault {
    /// It may pass with nobody changing a setting.
    pub fn is_outage(&self) -> bool {
        matches!(self.0, BrokerError::Unreachable { .. } | BrokerError::Disconnected { .. })
    }

    /// What to do about it.
    pub fn hint(&self) -> &str {
        self.0.hint()
    }
}

#[doc(hidden)]
impl From<BrokerError> for Error {
    fn from(error: BrokerError) -> Self {
        Self::Broker(BrokerFault(error))
    }
}

fn aftermath(is_kept: bool) -> &'static str {
    match is_kept {
        true => "Some parties may have it, and a copy is kept in the Undelivered queue",
        false => "Some parties may have it, and no copy could be kept in the Undelivered queue",
    }
}

/// A handler's error. `?` makes one of any other error, or of a string, with its type and its causes.
#[derive(Debug)]
pub struct Failure {
    pub(crate) reason: &'static str,
    pub(crate) error_type: Option<String>,
    pub(crate) chain: String,
    pub(crate) next: Next,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Next {
    Retry,
    Fail,
    Stop,
}

impl Failure {
    /// Fails the message at once, where no retry could help.
    pub fn permanent(error: impl Into<Self>) -> Self {
        Self { next: Next::Fail, ..error.into() }
    }

    /// For a fault of the program and not of the message: that goes back to its queue, and the party stops receiving.
    pub fn stop(error: impl Into<Self>) -> Self {
        Self { next: Next::Stop, ..error.into() }
    }

    /// Names the kind of error, by which failed messages are grouped. It is the Rust type unless you say otherwise.
    pub fn of_type(self, name: impl Into<String>) -> Self {
        Self { error_type: Some(name.into()), ..self }
    }

    pub(crate) fn because(reason: &'static str, what: impl Into<String>) -> Self {
        Self { reason, error_type: None, chain: what.into(), next: Next::Fail }
    }
}

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error_type =
            Some(std::any::type_name::<E>()).filter(|name| !matches!(*name, "&str" | "alloc::string::String"));
        let error: Box<dyn std::error::Error> = error.into();
        let causes = std::iter::successors(Some(&*error), |&error| error.source());
        let chain = causes.map(ToString::to_string).collect::<Vec<_>>().join("\ncaused by: ");
        Self { reason: failure::ERROR, error_type: error_type.map(String::from), chain, next: Next::Retry }
    }
}
