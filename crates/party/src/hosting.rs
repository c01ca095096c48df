//! For Harebell's own programs, which know more than a URL. Nothing here is part of the stable API.

use std::sync::Arc;

use harebell_broker::Login;
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use tokio::sync::watch;

use crate::link::Broker;
pub use crate::memory::{Depth, Hub, Kept};
use crate::shared::Shared;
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
    let Setup { login, names, designs, memory, options } = setup;
    let broker = login.map(|login| Broker::new(login, party, &names));
    let shared = match designs {
        Designs::Stream => {
            let broker = broker.ok_or_else(|| Error::Invalid("A manifest needs a broker".into()))?;
            let (entries, entry) = following::first(&broker, &names).await?;
            let shared = Shared::new(Some(broker), names, memory, options, party, &entry, true)?;
            following::adopt(&shared, &entry).await;
            shared.spawn(following::follow_stream(shared.clone(), entries));
            shared
        }
        Designs::Given(mut designs) => {
            let entry = designs.borrow_and_update().clone();
            // A wrong address or password must show now, and not at the first message.
            if let Some(broker) = &broker {
                broker.receiving.get().await?;
            }
            let shared = Shared::new(broker, names, memory, options, party, &entry, false)?;
            following::adopt(&shared, &entry).await;
            shared.spawn(following::follow_given(shared.clone(), designs));
            shared
        }
    };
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
