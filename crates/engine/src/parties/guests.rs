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
use crate::access::place::Place;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Scope;
use crate::{Caller, Engine};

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
    pub async fn receive_guest(&self, caller: &Caller, mut arrival: Arrival) -> Result<Guest> {
        if let Some(instance) = &arrival.instance {
            let GroupKey { solution, group } = self.group_of(caller, instance, arrival.scope.group.as_deref()).await?;
            arrival.scope = Scope { solution: Some(solution), group: Some(group) };
        }
        self.admit(caller, "Joining as a party", super::ROLES, Place::Group(&mut arrival.scope)).await?;
        check_short("the party's name", &arrival.party).map_err(ApiError::invalid_request)?;
        check_short("the host's name", &arrival.host).map_err(ApiError::invalid_request)?;
        let target = self.target(&arrival.scope).await?;
        let host = memory::host(self, &target).await?;
        let designs = host.in_force().ok_or_else(|| {
            let message = format!("Nothing has been deployed to {} from this service", target.group.name);
            ApiError::new(ErrorCode::NotDeployed, message).hint("Deploy the solution through the service first.")
        })?;
        let relay = Relay { memory: host.memory.clone(), designs, party: arrival.party, host: arrival.host };
        Ok(Guest { engine: self.clone(), caller: caller.clone(), key: target.key, host, relay })
    }

    async fn group_of(&self, caller: &Caller, instance: &str, group: Option<&str>) -> Result<GroupKey> {
        let (instance, mut found) = (Names::of_instance(instance).instance().to_string(), self.targets().await?);
        found.retain(|it| it.names.instance() == instance && group.is_none_or(|group| group == it.group.name));
        found.retain(|it| caller.may_view(&it.key));
        if found.len() > 1 {
            let groups = found.iter().map(|it| &*it.group.name).collect::<Vec<_>>().join(", ");
            let message = format!("{instance} has the groups {groups}. Name one as the path of the address");
            return Err(ApiError::new(ErrorCode::Ambiguous, message));
        }
        let named = group.map(|group| format!(" {group:?}")).unwrap_or_default();
        found
            .pop()
            .map(|it| it.key)
            .ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no group{named} of {instance}")))
    }
}

impl Guest {
    /// Until the party leaves or may stay no longer, its group is gone, or the engine stops.
    pub async fn serve(self, socket: Socket) {
        let Self { engine, caller, key, host, relay } = self;
        let party = relay.party.clone();
        tracing::info!(party, host = relay.host, group = key.group, caller = caller.name, "a party has joined");
        let outstayed = async {
            let is_hosted = || memory::running(&engine, &key).is_some_and(|now| Arc::ptr_eq(&now, &host));
            while is_hosted() && engine.is_still(&caller).await {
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
