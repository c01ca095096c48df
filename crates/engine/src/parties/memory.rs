//! A group's memory topics, which live in this process. What fails in them goes straight to the failed messages.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use harebell_model::failure;
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use harebell_model::rules::TopicRules;
use harebell_model::transport::Kind;
use harebell_party::Memory;
use harebell_party::hosting::{self, Designs, Hub};
use harebell_store::groups::GroupKey;
use tokio::sync::watch;

use super::Source;
use crate::Engine;
use crate::deploy::history;
use crate::engine::Shared;
use crate::error::{ErrorCode, Result};
use crate::failed::announce_change;
use crate::failed::intake::records;
use crate::jobs::locked;
use crate::scope::Target;

const RECHECK: Duration = Duration::from_millis(400);

pub(crate) struct Host {
    pub memory: Memory,
    /// Parties in other processes.
    pub guests: AtomicUsize,
    names: Names,
    /// The design that this database says is in force, once there is one.
    designs: std::sync::OnceLock<watch::Sender<Arc<Manifest>>>,
    /// Held while the database is read or written on the host's behalf.
    busy: tokio::sync::Mutex<()>,
}

impl Host {
    pub fn hub(&self) -> &Hub {
        hosting::hub(&self.memory)
    }

    pub(super) fn designs(&self) -> Option<Designs> {
        self.in_force().map(Designs::Given)
    }

    pub(super) fn in_force(&self) -> Option<watch::Receiver<Arc<Manifest>>> {
        self.designs.get().map(watch::Sender::subscribe)
    }

    async fn refresh(&self, engine: &Shared, target: &Target) -> Result<()> {
        let _busy = self.busy.lock().await;
        let number = match Source::of(target) {
            Source::Newest => Some(target.revision.number),
            _ => history::last_complete_summary(engine, target).await?.map(|last| last.revision),
        };
        if let Some(number) =
            number.filter(|number| self.designs.get().is_none_or(|it| it.borrow().revision != *number))
        {
            let then = target.at(engine.revision(&target.key.solution, number).await?);
            let entry = Arc::new(Manifest::new(&then.revision.solution, &then.group, number));
            self.hub().follow(&entry.design);
            self.designs.get_or_init(|| watch::Sender::new(entry.clone())).send_replace(entry);
        }
        Ok(())
    }

    /// Commit first, forget second.
    pub async fn collect(&self, engine: &Shared, key: &GroupKey) -> Result<u64> {
        let (_busy, mut failed) = (self.busy.lock().await, Vec::new());
        for kept in self.hub().kept() {
            let source = self.names.of(&kept.owner);
            let failure = failure::decode(&kept.message, &source, &self.names, Some(&kept.owner));
            failed.push((source, failure, Arc::unwrap_or_clone(kept.message)));
        }
        let count = failed.len();
        if count > 0 {
            engine.store.insert_failed(key, records::linked(engine, failed).await?).await?;
            self.hub().forget(count);
            announce_change(engine, key);
        }
        Ok(count as u64)
    }
}

pub(crate) async fn host(engine: &Engine, target: &Target) -> Result<Arc<Host>> {
    let host = {
        let mut hosts = locked(&engine.parties.hosts);
        hosts.get(&target.key).filter(|host| host.names == target.names).cloned().unwrap_or_else(|| {
            let (memory, names) = (hosting::memory(target.names.clone()), target.names.clone());
            let (guests, designs, busy) = Default::default();
            let host = Arc::new(Host { memory, guests, names, designs, busy });
            hosts.insert(target.key.clone(), host.clone());
            engine.tasks.spawn(tend(engine.clone(), target.key.clone(), host.clone()));
            host
        })
    };
    host.refresh(engine, target).await?;
    Ok(host)
}

/// The host that the group has now, without making one.
pub(crate) fn running(engine: &Shared, key: &GroupKey) -> Option<Arc<Host>> {
    locked(&engine.parties.hosts).get(key).cloned()
}

/// None for a group that has no memory topics, and has had none.
pub(crate) async fn host_if_any(engine: &Engine, target: &Target) -> Result<Option<Arc<Host>>> {
    let is_needed = locked(&engine.parties.hosts).contains_key(&target.key)
        || target.revision.solution.topics.iter().any(|topic| target.is_in_memory(&topic.name));
    Ok(if is_needed { Some(host(engine, target).await?) } else { None })
}

/// Until the engine stops, or the group is gone or has other names.
async fn tend(engine: Engine, key: GroupKey, host: Arc<Host>) {
    loop {
        let is_running = engine.stopping.run_until_cancelled(tokio::time::sleep(RECHECK)).await.is_some();
        let target = match engine.target_of(&key).await {
            // A database that is busy is no reason to drop what waits.
            Err(error) if error.code != ErrorCode::NotFound && is_running => continue,
            found => found.ok().filter(|target| is_running && target.names == host.names),
        };
        let tending = async {
            host.collect(&engine, &key).await?;
            if let Some(target) = &target { host.refresh(&engine, target).await } else { Ok(()) }
        };
        if let Err(error) = tending.await {
            tracing::warn!(group = key.group, %error, "cannot tend the memory topics");
        }
        if target.is_none() {
            return locked(&engine.parties.hosts).retain(|_, other| !Arc::ptr_eq(other, &host));
        }
    }
}

pub(super) fn warning(engine: &Shared, topic: &TopicRules) -> Option<String> {
    (topic.transport.kind == Kind::Memory && !engine.parties.is_lasting()).then(|| {
        format!("{} is a memory topic, which reaches no other process. Try it in the window's test client", topic.name)
    })
}
