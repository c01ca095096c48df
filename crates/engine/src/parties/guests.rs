//! Parties in other processes, which reach this one's memory topics over a socket.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use harebell_model::message::check_short;
use harebell_model::names::Names;
use harebell_party::hosting::{Relay, Socket};
use harebell_store::groups::GroupKey;
use serde::Deserialize;

use super::memory::{self, Host};
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::{Scope, Target};
use crate::{Caller, Engine, Role};

/// How soon a party is put out once its token or its rights are gone.
const RECHECK: Duration = Duration::from_secs(2);

/// Who asks to come in, and where.
#[derive(Debug, Deserialize)]
pub struct Arrival {
    party: String,
    #[serde(default)]
    host: String,
    /// `<prefix>.<instance>`, by which a program knows its solution.
    instance: Option<String>,
    #[serde(flatten)]
    scope: Scope,
}

/// A party that may come in.
pub struct Guest {
    engine: Engine,
    caller: Caller,
    key: GroupKey,
    host: Arc<Host>,
    relay: Relay,
}

impl Engine {
    pub async fn admit(&self, caller: &Caller, arrival: Arrival) -> Result<Guest> {
        check_short("the party's name", &arrival.party).map_err(ApiError::invalid_request)?;
        check_short("the host's name", &arrival.host).map_err(ApiError::invalid_request)?;
        let target = match &arrival.instance {
            Some(instance) => self.target_of_instance(caller, instance, arrival.scope.group.as_deref()).await?,
            None => self.target(&arrival.scope).await?,
        };
        caller.require(Role::Operator, "Joining as a party")?;
        let host = memory::host(self, &target).await?;
        let designs = host.in_force().ok_or_else(|| {
            let message = format!("Nothing has been deployed to {} from this service", target.group.name);
            ApiError::new(ErrorCode::NotDeployed, message).hint("Deploy the solution through the service first.")
        })?;
        let relay = Relay { memory: host.memory.clone(), designs, party: arrival.party, host: arrival.host };
        Ok(Guest { engine: self.clone(), caller: caller.clone(), key: target.key, host, relay })
    }

    async fn target_of_instance(&self, _caller: &Caller, instance: &str, group: Option<&str>) -> Result<Target> {
        let (instance, mut found) = (Names::of_instance(instance).instance().to_string(), self.targets().await?);
        found.retain(|it| it.names.instance() == instance && group.is_none_or(|group| group == it.group.name));
        if found.len() > 1 {
            let groups = found.iter().map(|it| &*it.group.name).collect::<Vec<_>>().join(", ");
            let message = format!("{instance} has the groups {groups}. Name one as the path of the address");
            return Err(ApiError::new(ErrorCode::Ambiguous, message));
        }
        let named = group.map(|group| format!(" {group:?}")).unwrap_or_default();
        found.pop().ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no group{named} of {instance}")))
    }
}

impl Guest {
    /// Until the party leaves or may stay no longer, its group is gone, or the engine stops.
    pub async fn serve(self, socket: Socket) {
        let Self { engine, caller, key, host, relay } = self;
        let party = relay.party.clone();
        tracing::info!(party, host = relay.host, group = key.group, caller = caller.name, "a party has joined");
        let outstayed = async {
            while memory::running(&engine, &key).is_some_and(|now| Arc::ptr_eq(&now, &host)) {
                tokio::time::sleep(RECHECK).await;
            }
        };
        host.guests.fetch_add(1, Relaxed);
        let staying = async {
            tokio::select! {
                reason = relay.run(socket) => reason,
                () = outstayed => "its token, its rights or its group have gone".into(),
                () = engine.stopping.cancelled() => "the service is stopping".into(),
            }
        };
        let reason = engine.tasks.track_future(staying).await;
        host.guests.fetch_sub(1, Relaxed);
        tracing::info!(party, group = key.group, reason, "a party has left");
    }
}
