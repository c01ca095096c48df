//! Keeps a party's orders up to date with the manifest.

use std::sync::Arc;
use std::time::Duration;

use harebell_broker::BrokerError;
use harebell_broker::manifest::{Entries, PATIENCE};
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use harebell_model::rules::Rules;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Error;
use crate::link::{BackOff, Broker};
use crate::shared::{Orders, Shared};

/// How soon a paused party notices that the deployment has died.
const LOCK_POLL: Duration = Duration::from_millis(500);
const SUBJECT: &str = "the manifest";

/// A node with no replica refuses readers, so each server is tried.
pub(crate) async fn first(broker: &Broker, names: &Names) -> Result<(Entries, Manifest), Error> {
    let stream = names.manifest();
    let missing = |reason| Error::NotDeployed { instance: names.instance().into(), reason };
    let mut servers_left = broker.server_count();
    let mut entries = loop {
        servers_left -= 1;
        match Entries::open(&broker.manifest.get().await?, &stream).await {
            Ok(entries) => break entries,
            Err(BrokerError::NotFound { .. } | BrokerError::Failed { .. }) if servers_left > 0 => {}
            Err(BrokerError::NotFound { .. }) => return Err(missing(format!("the vhost has no manifest {stream}"))),
            Err(error) => return Err(error.into()),
        }
        broker.manifest.close().await;
    };
    let entry = timeout(PATIENCE, entries.next()).await.map_err(|_| missing(format!("{stream} is empty")))??;
    Ok((entries, parse(&entry).map_err(|reason| missing(format!("of the last entry of {stream}, {reason}")))?))
}

pub(crate) fn parse(entry: &[u8]) -> Result<Manifest, String> {
    let too_new = |format| format!("its format {format} needs a newer harebell-party");
    Manifest::parse(entry).map_err(too_new)?.ok_or_else(|| "it is not a manifest".into())
}

pub(crate) async fn adopt(shared: &Shared, entry: &Manifest) {
    // The party may know only the server that is leaving, which the group no longer has.
    let mut servers = entry.servers.clone();
    servers.extend(entry.steering.leaving.values().flatten().filter(|it| !entry.servers.contains(it)).cloned());
    shared.broker.iter().for_each(|broker| broker.learn(&servers));
    shared.memory.hub.follow(&entry.design);
    let before = shared.rules();
    let rules = Rules::new(&entry.design, &before.party, Some(&before)).map_or(before, Arc::new);
    let is_gone = entry.design.parties.iter().all(|party| party.name != rules.party);
    shared.gauges.problem("the design", is_gone.then(|| format!("It no longer has the party {}", rules.party)));
    let is_paused = !entry.paused.is_empty() && is_deploying(shared).await;
    let paused = if is_paused { entry.paused.clone() } else { Vec::new() };
    let steered = entry.steering.serial;
    let before = shared.orders.send_replace(Orders { rules, paused, revision: entry.revision, steered });
    if let Some(broker) = shared.broker.as_ref().filter(|_| before.steered != steered) {
        crate::steering::steer(broker, &entry.steering).await;
    }
}

pub(crate) async fn follow_given(shared: Arc<Shared>, mut designs: watch::Receiver<Arc<Manifest>>) {
    while designs.changed().await.is_ok() {
        let entry = designs.borrow_and_update().clone();
        adopt(&shared, &entry).await;
    }
}

/// While the manifest is out of reach, the party goes on by the last entry that it read.
pub(crate) async fn follow_stream(shared: Arc<Shared>, mut entries: Entries) {
    let Some(broker) = &shared.broker else { return };
    loop {
        let is_paused = !shared.orders.borrow().paused.is_empty();
        match timeout(if is_paused { LOCK_POLL } else { Duration::MAX }, entries.next()).await {
            Ok(Ok(entry)) => match parse(&entry) {
                Ok(entry) => {
                    shared.gauges.problem(SUBJECT, None);
                    adopt(&shared, &entry).await;
                }
                Err(reason) => shared.gauges.problem(SUBJECT, Some(format!("An entry is passed over, as {reason}"))),
            },
            Ok(Err(error)) => entries = reopen(&shared, broker, error).await,
            Err(_) => resume_if_unlocked(&shared).await,
        }
    }
}

async fn reopen(shared: &Shared, broker: &Broker, mut error: BrokerError) -> Entries {
    if let Some(amqp) = broker.manifest.take_move()
        && let Ok(entries) = Entries::open(&amqp, &shared.names.manifest()).await
    {
        return entries;
    }
    let mut back_off = BackOff::default();
    loop {
        shared.gauges.problem(SUBJECT, Some(error.to_string()));
        resume_if_unlocked(shared).await;
        broker.manifest.close().await;
        back_off.lengthen();
        back_off.wait().await;
        match async { Entries::open(&broker.manifest.get().await?, &shared.names.manifest()).await }.await {
            Ok(entries) => return entries,
            Err(next) => error = next,
        }
    }
}

async fn resume_if_unlocked(shared: &Shared) {
    let is_paused = !shared.orders.borrow().paused.is_empty();
    if is_paused && !is_deploying(shared).await {
        shared.orders.send_modify(|orders| orders.paused.clear());
    }
}

/// In doubt it says no. A party that comes back too early blocks a step, and loses nothing.
pub(crate) async fn is_deploying(shared: &Shared) -> bool {
    let Some(broker) = shared.broker.as_ref().filter(|_| shared.follows_manifest) else { return false };
    async { broker.manifest.get().await?.is_held(&shared.names.deployment_lock()).await }.await.unwrap_or(false)
}
