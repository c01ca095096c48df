//! For Harebell's own programs, which know more than a URL. Nothing here is part of the stable API.

use std::sync::Arc;

use harebell_broker::Login;
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use secrecy::SecretString;
use tokio::sync::watch;

use crate::address::ServiceAddress;
use crate::link::Broker;
pub use crate::memory::{Depth, Hub, Kept};
use crate::service::{self, Opened, Service};
pub use crate::service::{FRAME_BYTES, Relay, Socket};
use crate::shared::{Shared, Ways};
use crate::{Error, Memory, Options, Party, following};

pub struct Setup {
    /// None where every topic is in memory.
    pub login: Option<Login>,
    pub names: Names,
    pub designs: Designs,
    pub memory: Memory,
    pub options: Options,
}

pub enum Designs {
    /// The manifest on the broker.
    Stream,
    Given(watch::Receiver<Arc<Manifest>>),
}

pub async fn join(setup: Setup, party: &str) -> Result<Party, Error> {
    join_with(setup, None, party).await
}

/// A group of a team service, named as a command names it.
pub struct ServiceGroup<'a> {
    /// With `ws` or `wss`.
    pub url: &'a str,
    pub token: SecretString,
    pub solution: Option<&'a str>,
    pub group: Option<&'a str>,
}

pub async fn join_service(at: ServiceGroup<'_>, party: &str) -> Result<Party, Error> {
    let address = ServiceAddress::parse(at.url, Some(at.token))?.with("solution", at.solution).with("group", at.group);
    join_only(address, Options::default(), party).await
}

/// With no broker, and by the service's design.
pub(crate) async fn join_only(address: ServiceAddress, options: Options, party: &str) -> Result<Party, Error> {
    let (service, opened) = Service::connect(address, party).await?;
    let (names, (announcer, designs)) = (opened.names.clone(), watch::channel(opened.entry.clone()));
    let (designs, memory) = (Designs::Given(designs), Memory::empty(names.clone()));
    join_with(Setup { login: None, names, designs, memory, options }, Some((announcer, service, opened)), party).await
}

pub(crate) async fn join_with(
    setup: Setup,
    service: Option<(watch::Sender<Arc<Manifest>>, Service, Opened)>,
    party: &str,
) -> Result<Party, Error> {
    let Setup { login, names, designs, memory, options } = setup;
    let (service, connection) = service.map(|(announcer, service, opened)| (service, (opened, announcer))).unzip();
    let broker = login.map(|login| Broker::new(login, party, &names, matches!(designs, Designs::Stream)));
    let ways = Ways { broker, service, memory };
    let shared = match designs {
        Designs::Stream => {
            let broker = ways.broker.as_ref().ok_or_else(|| Error::Invalid("A manifest needs a broker".into()))?;
            let (entries, entry) = following::first(broker, &names).await?;
            let shared = Shared::new(ways, names, options, party, &entry, true)?;
            following::adopt(&shared, &entry).await;
            shared.spawn(following::follow_stream(shared.clone(), entries));
            shared
        }
        Designs::Given(mut designs) => {
            let entry = designs.borrow_and_update().clone();
            // A wrong address or password must show now, and not at the first message.
            if let Some(broker) = &ways.broker {
                broker.receiving.get().await?;
            }
            let shared = Shared::new(ways, names, options, party, &entry, false)?;
            following::adopt(&shared, &entry).await;
            shared.spawn(following::follow_given(shared.clone(), designs));
            shared
        }
    };
    if let Some((opened, announcer)) = connection {
        shared.spawn(service::keep_connected(shared.clone(), opened, announcer));
    }
    Ok(Party::new(shared))
}

pub fn memory(names: Names) -> Memory {
    Memory::empty(names)
}

pub fn hub(memory: &Memory) -> &Hub {
    &memory.hub
}

pub fn outgoing(properties: harebell_model::message::Properties, body: Vec<u8>) -> crate::Outgoing {
    crate::Outgoing { properties, body }
}

pub fn properties(message: &crate::Incoming) -> &harebell_model::message::Properties {
    &message.message.properties
}

pub fn rules(party: &Party) -> Arc<harebell_model::rules::Rules> {
    party.shared.rules()
}

pub fn cause(fault: &crate::BrokerFault) -> harebell_broker::BrokerError {
    fault.0.clone()
}
