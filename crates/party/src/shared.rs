//! The state of one party, which its handles and its tasks share.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_model::failure::Report;
use harebell_model::manifest::Manifest;
use harebell_model::message::Message;
use harebell_model::names::Names;
use harebell_model::republish;
use harebell_model::rules::Rules;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::link::Broker;
use crate::receiving::{Duplicates, Reception};
use crate::requests::ReplyQueue;
use crate::sending::Sending;
use crate::service::Service;
use crate::status::Gauges;
use crate::{Error, Failure, Memory, Options, message};

pub(crate) struct Shared {
    pub names: Names,
    pub orders: watch::Sender<Orders>,
    pub follows_manifest: bool,
    pub grace: Duration,
    pub broker: Option<Broker>,
    /// With one, the memory topics are the service's.
    pub service: Option<Service>,
    pub memory: Memory,
    pub sending: Sending,
    pub reception: Mutex<Option<Arc<Reception>>>,
    pub duplicates: Duplicates,
    pub replies: ReplyQueue,
    pub gauges: Gauges,
    /// Ends every task.
    pub ended: CancellationToken,
}

/// How a party reaches its topics.
pub(crate) struct Ways {
    pub broker: Option<Broker>,
    pub service: Option<Service>,
    pub memory: Memory,
}

/// What the newest manifest entry asks of the party.
pub(crate) struct Orders {
    pub rules: Arc<Rules>,
    pub paused: Vec<String>,
    pub revision: i64,
    /// The serial of the steering that has been heeded.
    pub steered: u64,
}

impl Shared {
    pub fn new(
        Ways { broker, service, memory }: Ways,
        names: Names,
        options: Options,
        party: &str,
        entry: &Manifest,
        follows_manifest: bool,
    ) -> Result<Arc<Self>, Error> {
        let unknown = |reason| Error::UnknownParty { instance: names.instance().into(), reason };
        let rules = Rules::new(&entry.design, party, None).map_err(unknown)?.into();
        Ok(Arc::new(Self {
            orders: watch::Sender::new(Orders { rules, paused: Vec::new(), revision: entry.revision, steered: 0 }),
            names,
            follows_manifest,
            grace: options.grace,
            broker,
            service,
            memory,
            sending: Sending::default(),
            reception: Mutex::default(),
            duplicates: Duplicates::default(),
            replies: ReplyQueue::default(),
            gauges: Gauges::default(),
            ended: CancellationToken::new(),
        }))
    }

    pub fn rules(&self) -> Arc<Rules> {
        self.orders.borrow().rules.clone()
    }

    pub fn broker(&self) -> Result<&Broker, Error> {
        self.broker.as_ref().ok_or_else(|| {
            Error::Invalid(match self.service {
                Some(_) => "The topic is on RabbitMQ, and the service carries only memory topics. Connect to the \
                            broker, and name the service in Options::service"
                    .into(),
                None => "The topic is on RabbitMQ, and this party has no broker".into(),
            })
        })
    }

    pub fn username(&self) -> &str {
        self.broker.as_ref().map_or("", |broker| &broker.username)
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<Option<()>> {
        tokio::spawn(self.ended.clone().run_until_cancelled_owned(task))
    }

    pub fn witness(&self) -> Witness<'_> {
        Witness { party: self.rules().party.clone(), host: crate::link::host(), username: self.username() }
    }

    pub fn failed_copy(&self, message: &Message, topic: &str, failure: Failure, attempts: u32) -> Message {
        self.witness().failed_copy(message, topic, failure, attempts)
    }
}

/// The party at which a message fails.
pub(crate) struct Witness<'a> {
    pub party: String,
    pub host: String,
    pub username: &'a str,
}

impl Witness<'_> {
    /// The message as it is kept among the failed, with what this party knows.
    pub fn failed_copy(self, message: &Message, topic: &str, failure: Failure, attempts: u32) -> Message {
        let report = Report {
            reason: failure.reason.into(),
            party: Some(self.party),
            host: Some(self.host),
            error_type: failure.error_type,
            error: Some(failure.chain),
            attempts: Some(attempts.into()),
            time: Some(message::since_epoch().as_millis() as i64),
        };
        let mut copy = message.clone();
        republish::for_failure(&mut copy.properties, topic, &report, self.username);
        // A restart of the broker must not take it from the queue of failures.
        copy.properties.delivery_mode = Some(2);
        copy
    }
}
