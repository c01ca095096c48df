//! The test clients: parties that the engine runs, so that people can try a design by hand.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use harebell_party::{Failure, Incoming, Party, hosting};
use harebell_store::audit::AuditAction;
use harebell_store::groups::GroupKey;
use tokio_util::sync::CancellationToken;

use super::Source;
use super::api::*;
use super::observation::Observation;
use crate::Engine;
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;
use crate::scope::Target;

const MOST_OPEN: usize = 32;
/// A closed browser tab says nothing, and its receivers must not go on taking messages.
const UNWATCHED: Duration = Duration::from_secs(300);
const DRAINING: Duration = Duration::from_secs(10);

pub(crate) struct Client {
    pub party: Party,
    key: GroupKey,
    name: String,
    seen: Arc<Mutex<Observation>>,
    closing: CancellationToken,
}

pub(crate) async fn open(context: &Context, request: OpenClient) -> Result<ClientView> {
    let target = context.target(&request.scope).await?;
    if let Ok(client) = find(context, &target.key, &request.party) {
        return Ok(client.view());
    }
    target.require_confirmation(request.confirm.as_deref(), "connect a test client")?;
    let party = super::join(&context.engine, &target, &request.party).await?;
    let mut clients = locked(&context.parties.clients);
    if let Some(twin) = clients.iter().find(|it| it.key == target.key && it.name == request.party) {
        return Ok(twin.view());
    } else if clients.len() >= MOST_OPEN {
        return Err(
            ApiError::new(ErrorCode::Conflict, format!("{MOST_OPEN} test clients are open")).hint("Close one first.")
        );
    }
    let (seen, closing) = (Mutex::new(Observation::new()).into(), context.stopping.child_token());
    let client = Arc::new(Client { party, key: target.key.clone(), name: request.party, seen, closing });
    clients.push(client.clone());
    context.tasks.spawn(attend(context.engine.clone(), client.clone(), target));
    Ok(client.view())
}

pub(crate) async fn list(context: &Context, request: ListClients) -> Result<Clients> {
    let key = context.target(&request.scope).await?.key;
    Ok(Clients {
        clients: locked(&context.parties.clients).iter().filter(|it| it.key == key).map(|it| it.view()).collect(),
    })
}

pub(crate) async fn receive(context: &Context, request: SetReceiving) -> Result<ClientView> {
    let client = find(context, &context.target(&request.scope).await?.key, &request.party)?;
    locked(&client.seen).behaviour = request.behaviour;
    if !request.on {
        client.party.stop_receiving().await;
    } else if !client.party.status().is_receiving {
        context
            .audit(&client.key, AuditAction::Receive.with(format!("As {}, in the test client", client.name)))
            .await?;
        let seen = client.seen.clone();
        client.party.receive(move |message| handle(seen.clone(), message)).await?;
    }
    Ok(client.view())
}

async fn handle(seen: Arc<Mutex<Observation>>, message: Incoming) -> std::result::Result<(), Failure> {
    let (fails, delay) = {
        let mut seen = locked(&seen);
        (seen.note(&message), seen.behaviour.delay_millis)
    };
    if delay > 0 {
        tokio::time::sleep(Duration::from_millis(delay.into())).await;
    }
    if fails {
        Err(Failure::from("The test client failed this message on purpose").of_type("TestFailure"))
    } else {
        Ok(())
    }
}

pub(crate) async fn arrivals(context: &Context, request: ListArrivals) -> Result<Arrivals> {
    let client = find(context, &context.target(&request.scope).await?.key, &request.party)?;
    let seen = locked(&client.seen);
    Ok(Arrivals { arrivals: seen.arrivals.iter().filter(|it| Some(it.number) > request.after).cloned().collect() })
}

pub(crate) async fn close(context: &Context, request: CloseClient) -> Result<Done> {
    if let Ok(client) = find(context, &context.target(&request.scope).await?.key, &request.party) {
        client.party.stop_receiving().await;
        client.end(context);
    }
    Ok(Done {})
}

pub(super) fn find(engine: &Shared, key: &GroupKey, party: &str) -> Result<Arc<Client>> {
    let found = locked(&engine.parties.clients).iter().find(|it| it.key == *key && it.name == party).cloned();
    found.ok_or_else(|| {
        ApiError::new(ErrorCode::NotFound, format!("No test client is open for {party}")).hint("Connect it again.")
    })
}

/// Measures the rates. It closes the client when nobody watches, or its group has come to mean another place.
async fn attend(engine: Engine, client: Arc<Client>, opened: Target) {
    while client.closing.run_until_cancelled(tokio::time::sleep(Duration::from_secs(1))).await.is_some() {
        locked(&client.seen).measure(&client.party.status());
        let is_same =
            |now: Target| now.group.settings == opened.group.settings && Source::of(&now) == Source::of(&opened);
        if !engine.target_of(&client.key).await.is_ok_and(is_same)
            || locked(&client.seen).watched_at.elapsed() > UNWATCHED
        {
            client.end(&engine);
        }
    }
    // The library has logged any send that failed.
    let _ = tokio::time::timeout(DRAINING, client.party.drain()).await;
}

impl Client {
    fn end(&self, engine: &Shared) {
        self.closing.cancel();
        locked(&engine.parties.clients).retain(|client| !client.closing.is_cancelled());
    }

    fn view(&self) -> ClientView {
        let (status, rules, mut seen) = (self.party.status(), hosting::rules(&self.party), locked(&self.seen));
        seen.watched_at = Instant::now();
        ClientView {
            party: self.name.clone(),
            revision: status.revision,
            sendable_topics: rules.topics.values().flat_map(|topic| topic.sendable()).map(String::from).collect(),
            received_topics: rules
                .topics
                .values()
                .filter(|topic| topic.is_received())
                .map(|it| it.name.clone())
                .collect(),
            receiving: status.is_receiving,
            behaviour: seen.behaviour,
            paused: status.is_paused,
            pressure: status.pressure.map(|pressure| pressure.to_string()),
            problems: status.problems,
            sent: status.sent,
            undelivered: status.undelivered,
            handled: status.handled,
            filtered: status.filtered,
            duplicates: status.duplicates,
            retries: status.retries,
            failed: status.failed,
            send_rate: seen.rates[0],
            receive_rate: seen.rates[1],
            latency: seen.latency(),
        }
    }
}
