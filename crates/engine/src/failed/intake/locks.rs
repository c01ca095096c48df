//! One collector to a queue, so that its messages do not end up spread over several databases.
//!
//! The lock is an exclusive queue on the collector's own connection. Its arguments say who holds it.

use std::collections::HashMap;

use harebell_broker::management::QueueMetrics;
use harebell_broker::{Amqp, BrokerError};
use harebell_model::names::{DATABASE_ARGUMENT, HOLDER_ARGUMENT, Names};
use harebell_model::topology::argument::QUEUE_TYPE;
use sha2::{Digest, Sha256};

use crate::Caller;
use crate::engine::Shared;
use crate::error::Result;
use crate::failed::api::Holder;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lock {
    Taken,
    Held,
    /// The user may read the queue, but not create its lock.
    Forbidden,
}

pub(super) async fn take(engine: &Shared, amqp: &Amqp, queue: &str) -> Result<Lock> {
    let holder = format!("{} on {} (process {})", Caller::local().name, host(), std::process::id());
    let arguments = [(HOLDER_ARGUMENT, &*holder), (DATABASE_ARGUMENT, &database(engine)), (QUEUE_TYPE, "classic")];
    match amqp.lock(&Names::collector_lock(queue), &arguments).await {
        Ok(()) => Ok(Lock::Taken),
        Err(BrokerError::Locked { .. }) => Ok(Lock::Held),
        Err(BrokerError::AccessRefused { .. }) => Ok(Lock::Forbidden),
        Err(error) => Err(error.into()),
    }
}

pub(super) struct Holders(HashMap<String, Holder>);

impl Holders {
    pub fn of(engine: &Shared, queues: &[QueueMetrics]) -> Self {
        let ours = database(engine);
        let holders = queues.iter().filter_map(|QueueMetrics { queue, .. }| {
            let is_here = queue.arguments.text(DATABASE_ARGUMENT) == Some(&ours);
            Some((queue.name.clone(), Holder { holder: queue.arguments.text(HOLDER_ARGUMENT)?.into(), is_here }))
        });
        Self(holders.collect())
    }

    pub fn get(&self, queue: &str) -> Option<&Holder> {
        self.0.get(&Names::collector_lock(queue))
    }
}

fn host() -> String {
    gethostname::gethostname().to_string_lossy().into()
}

fn database(engine: &Shared) -> String {
    format!("{:.16x}", Sha256::digest(format!("{}:{}", host(), engine.data_dir.display())))
}
