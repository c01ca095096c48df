//! What is wrong and why, and restarting connections.

use clap::Args;
use harebell_engine::api::{
    self, ApiError, ConnectionRow, Endpoint, EndpointHealth, EndpointKind, ErrorCode, GetHealth, HealthEvent,
    ListEvents, ShowEndpoint, Unit,
};

use super::figure;
use crate::Exit;
use crate::output::{count, or_dash, table, time};
use crate::session::Session;

#[derive(Args)]
#[group(multiple = false)]
pub struct Health {
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    #[arg(long, value_name = "NAME")]
    exchange: Option<String>,
}

#[derive(Args)]
#[group(multiple = false, required = true)]
pub struct Restart {
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
}

impl Health {
    fn endpoint(self) -> Option<Endpoint> {
        use EndpointKind::*;
        let given = [(Topic, self.topic), (Party, self.party), (Queue, self.queue), (Exchange, self.exchange)];
        given.into_iter().find_map(|(kind, name)| Some(Endpoint { kind, name: name? }))
    }
}

/// To the engine an unreadable broker is a state, but a missing password is for the terminal to ask.
pub async fn read(session: &Session) -> Result<api::Health, ApiError> {
    let attempt = async || match session.run(GetHealth { scope: session.scope() }).await? {
        api::Health { offline: Some(offline), .. } if offline.error.code == ErrorCode::PasswordRequired => {
            Err(offline.error)
        }
        health => Ok(health),
    };
    session.with_password(attempt).await
}

pub async fn show(session: &Session, arguments: Health) -> Result<(), ApiError> {
    let health = read(session).await?;
    if let Some(endpoint) = arguments.endpoint() {
        return session.output.result(
            &session.run(ShowEndpoint { scope: session.scope(), endpoint }).await?,
            |detail| {
                let EndpointHealth { endpoint, state, reason, .. } = &detail.health;
                let verdict = vec![format!("The {} {} is {state}. {reason}.", endpoint.kind, endpoint.name)];
                paragraphs([verdict, connections(&detail.connections), event_table(&detail.events)])
            },
        );
    }
    session.output.result(&health, |health| {
        let findings = health.findings.iter().flat_map(|HealthEvent { finding, .. }| {
            let kind = if finding.flow { ", flow control" } else { "" };
            [format!("{}{kind}: {}", finding.level, finding.text), format!("  {}", finding.advice)]
        });
        let more = health.finding_count - health.findings.len();
        let findings = findings.chain((more > 0).then(|| format!("And {more} more.")));
        let rows = health.endpoints.iter().map(|it| {
            let [errors, warnings] = [it.errors, it.warnings].map(|count| count.to_string());
            let (Endpoint { kind, name }, rate) = (it.endpoint.clone(), figure(Unit::Rate, it.rate));
            [
                kind.to_string(),
                name,
                it.state.to_string(),
                rate,
                it.connections.to_string(),
                errors,
                warnings,
                it.hosts.join(", "),
            ]
        });
        let header = ["KIND", "NAME", "STATE", "RATE", "CONNECTIONS", "ERRORS", "WARNINGS", "HOSTS"];
        let endpoints = if health.endpoints.is_empty() { Vec::new() } else { table(header, &[3, 4, 5, 6], rows) };
        let state = if health.offline.is_some() { "offline".into() } else { health.state.to_string() };
        paragraphs([
            vec![format!("Health: {state}")],
            findings.collect(),
            endpoints,
            crate::commands::links::states(&health.links),
        ])
    })
}

pub async fn events(session: &Session, limit: u32) -> Result<(), ApiError> {
    read(session).await?;
    session.output.result(&session.run(ListEvents { scope: session.scope(), limit: Some(limit) }).await?, |list| {
        if list.events.is_empty() {
            vec!["Nothing is wrong, and nothing has been recorded.".into()]
        } else {
            event_table(&list.events)
        }
    })
}

pub async fn restart(session: &Session, Restart { party, queue }: Restart) -> Result<Exit, ApiError> {
    let kind = if party.is_some() { EndpointKind::Party } else { EndpointKind::Queue };
    let endpoint = Endpoint { kind, name: party.or(queue).unwrap_or_default() };
    let name = &endpoint.name;
    if !session.options.yes {
        read(session).await?;
        let open = session.run(ShowEndpoint { scope: session.scope(), endpoint: endpoint.clone() }).await?.connections;
        connections(&open).iter().for_each(crate::output::note);
        let open = count(open.len(), "connection");
        session.approve(&format!("Close {open} of {name}? Messages in hand go back to their queue.")).await?;
    }
    let restart = |confirm| api::Restart { scope: session.scope(), confirm, endpoint: endpoint.clone() };
    let done =
        session.with_group_name(async |confirm| session.run_on_broker(|| restart(confirm.clone())).await).await?;
    let refused: Vec<_> = done.connections.iter().filter_map(|it| Some((&it.connection, it.error.as_ref()?))).collect();
    session.output.result(&done, |done| {
        let lines = refused.iter().map(|(connection, error)| format!("{} is still open. {error}", connection.name));
        let hint = refused.first().and_then(|(_, error)| error.hint.clone());
        let closed = format!("Closed {} of {name}.", count(done.connections.len() - refused.len(), "connection"));
        [closed].into_iter().chain(lines).chain(hint).collect()
    })?;
    Ok(if refused.is_empty() { Exit::Done } else { Exit::Partial })
}

fn connections(connections: &[ConnectionRow]) -> Vec<String> {
    let rows = connections
        .iter()
        .map(|it| [&it.client, &it.host, &it.user, &it.node, &it.state].map(|text| or_dash(text.as_ref())));
    if connections.is_empty() { Vec::new() } else { table(["CONNECTION", "HOST", "USER", "NODE", "STATE"], &[], rows) }
}

fn event_table(events: &[HealthEvent]) -> Vec<String> {
    let rows = events.iter().map(|it| {
        [time(it.started_at), or_dash(it.ended_at.map(time)), it.finding.level.to_string(), it.finding.text.clone()]
    });
    if events.is_empty() { Vec::new() } else { table(["STARTED", "ENDED", "LEVEL", "EVENT"], &[], rows) }
}

fn paragraphs<const N: usize>(paragraphs: [Vec<String>; N]) -> Vec<String> {
    paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&String::new())
}
