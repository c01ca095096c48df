//! The state of each topic, party and queue, with the events and the connections behind it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use harebell_model::diagnostic::Severity;
use harebell_model::diagram::Edge;
use harebell_model::monitor::*;
use harebell_model::solution::Element;

use super::api::*;
use super::poller::{Pace, Reading};
use super::reader::{self, Snapshot};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::page_size;
use crate::scope::{Scope, Target};

/// Findings, and queues of others, in one answer.
const SHOWN: usize = 200;

pub(crate) async fn get(context: &Context, request: GetHealth) -> Result<Health> {
    let (target, reading) = with_drift(context, &request.scope).await?;
    let (solution, survey) = (&target.revision.solution, Survey::new(&target, &reading));
    let topics = solution.topics.iter().map(|topic| Endpoint::new(EndpointKind::Topic, &topic.name));
    let parties = solution.parties.iter().filter(|party| party.exists_in(&target.group));
    let mut others: Vec<_> = survey
        .picture
        .queues
        .iter()
        .filter(|it| it.owner.is_none() && it.link.is_none() && it.purpose != Purpose::Other)
        .collect();
    others.sort_by_key(|queue| Reverse(queue.health));
    let endpoints = topics
        .chain(parties.map(|party| Endpoint::new(EndpointKind::Party, &party.name)))
        .chain(others.iter().take(SHOWN).map(|queue| Endpoint::new(EndpointKind::Queue, &queue.name)));
    let endpoints: Vec<_> = endpoints.map(|endpoint| survey.health(endpoint)).collect();
    let state = match reading.events.lasting.first().map(|worst| worst.finding.level) {
        Some(Severity::Error) => HealthState::Failed,
        Some(Severity::Warning) => HealthState::Degraded,
        None => endpoints.iter().map(|it| it.state).fold(HealthState::Idle, HealthState::max),
    };
    let retry_at = reading.at + reading.rest(Pace::Viewed).as_millis() as i64;
    Ok(Health {
        observed_at: reading.at,
        state,
        offline: reading.outcome.as_ref().err().map(|offline| Offline { retry_at, ..offline.clone() }),
        findings: reading.events.lasting.iter().take(SHOWN).map(|event| (**event).clone()).collect(),
        finding_count: reading.events.lasting.len(),
        edges: edge_rates(survey.picture, &survey.edges, &target.names),
        links: survey.picture.links.clone(),
        endpoints,
    })
}

pub(crate) async fn endpoint(context: &Context, request: ShowEndpoint) -> Result<EndpointDetail> {
    let (target, reading) = with_drift(context, &request.scope).await?;
    let (survey, endpoint) = (Survey::new(&target, &reading), request.endpoint);
    survey.require(&target, &endpoint)?;
    Ok(EndpointDetail {
        connections: survey.connections(&endpoint).into_iter().cloned().collect(),
        queues: survey.queues(&endpoint).into_iter().cloned().collect(),
        events: survey.events(&endpoint).iter().take(SHOWN).map(|event| (*event).clone()).collect(),
        health: survey.health(endpoint),
    })
}

pub(crate) async fn events(context: &Context, request: ListEvents) -> Result<HealthEvents> {
    let ((target, reading), limit) = (with_drift(context, &request.scope).await?, page_size(request.limit));
    let ended = context.store.ended_events(&target.key, 0, limit).await?.into_iter().map(HealthEvent::from);
    let recent = reading.events.lasting.iter().chain(&reading.events.ending);
    Ok(HealthEvents { events: recent.map(|event| (**event).clone()).chain(ended).take(limit as usize).collect() })
}

pub(crate) async fn exchanges(context: &Context, request: ListExchanges) -> Result<Exchanges> {
    let (target, reading) = context.engine.view(&request.scope).await?;
    let survey = Survey::new(&target, &reading);
    let exchanges = reading.snapshot()?.picture.exchanges.iter().map(|row| {
        let endpoint = survey.standing_for(Endpoint::new(EndpointKind::Exchange, &row.name));
        let (errors, warnings) = survey.counts(&endpoint);
        ExchangeView { row: row.clone(), health: survey.state(&endpoint), errors, warnings }
    });
    Ok(Exchanges { observed_at: reading.at, exchanges: exchanges.collect() })
}

/// A single command has no background to look for drift.
async fn with_drift(context: &Context, scope: &Scope) -> Result<(Target, std::sync::Arc<Reading>)> {
    if !context.parties.is_lasting() {
        let target = context.target(scope).await?;
        if target.is_serverless() || context.session(&target.group).await.is_ok() {
            context.monitors.of(&target).drift.look(context, &target).await;
        }
    }
    context.engine.view(scope).await
}

/// A reading, by endpoint.
pub(super) struct Survey<'a> {
    snapshot: Option<&'a Snapshot>,
    picture: &'a Picture,
    edges: Vec<Edge>,
    events: HashMap<Endpoint, Vec<&'a HealthEvent>>,
    own_queues: HashMap<Endpoint, Vec<&'a QueueRow>>,
    parties_of_topic: HashMap<String, BTreeSet<String>>,
    by_party: HashMap<&'a str, Vec<&'a ConnectionRow>>,
    by_queue: HashMap<&'a str, Vec<&'a ConnectionRow>>,
}

static NOTHING: std::sync::LazyLock<Picture> = std::sync::LazyLock::new(Picture::default);

impl<'a> Survey<'a> {
    pub fn new(target: &Target, reading: &'a Reading) -> Self {
        let snapshot = reading.outcome.as_ref().ok();
        let picture = snapshot.map_or(&*NOTHING, |snapshot| &snapshot.picture);
        let (events, own_queues, parties_of_topic, by_queue) = Default::default();
        let (edges, by_party) = (reader::edges(target), party_connections(picture));
        let mut it = Self { snapshot, picture, edges, events, own_queues, parties_of_topic, by_party, by_queue };
        for event in reading.events.lasting.iter().chain(&reading.events.ending).chain(&reading.events.past) {
            event
                .finding
                .endpoints()
                .into_iter()
                .for_each(|(endpoint, _)| it.events.entry(endpoint).or_default().push(event));
        }
        for (queue, owner) in picture.queues.iter().filter_map(|queue| Some((queue, queue.owner.as_ref()?))) {
            let party = owner.party.iter().map(|party| Endpoint::new(EndpointKind::Party, party));
            party
                .chain([Endpoint::new(EndpointKind::Topic, &owner.topic)])
                .for_each(|endpoint| it.own_queues.entry(endpoint).or_default().push(queue));
        }
        for edge in &it.edges {
            it.parties_of_topic.entry(edge.topic.clone()).or_default().insert(edge.party.clone());
        }
        for connection in &picture.connections {
            connection.queues.iter().for_each(|queue| it.by_queue.entry(queue).or_default().push(connection));
        }
        it
    }

    pub fn require(&self, target: &Target, endpoint: &Endpoint) -> Result<()> {
        let (solution, name) = (&target.revision.solution, &*endpoint.name);
        let exists = match endpoint.kind {
            EndpointKind::Topic => solution.contains(&Element::topic(name)),
            EndpointKind::Party => solution.contains(&Element::party(name)),
            EndpointKind::Queue => self.snapshot.is_none() || self.picture.queue(name).is_some(),
            EndpointKind::Exchange => self.snapshot.is_none() || self.picture.exchange(name).is_some(),
        };
        let is_known = exists || self.events.contains_key(endpoint) || self.own_queues.contains_key(endpoint);
        is_known
            .then_some(())
            .ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no {} {name:?}", endpoint.kind)))
    }

    /// A topic's exchange is in the state of its topic.
    fn standing_for(&self, endpoint: Endpoint) -> Endpoint {
        let exchange = self
            .picture
            .exchange(&endpoint.name)
            .filter(|it| endpoint.kind == EndpointKind::Exchange && !it.dead_letters);
        exchange.and_then(|it| it.topic.as_ref()).map_or(endpoint, |topic| Endpoint::new(EndpointKind::Topic, topic))
    }

    fn events(&self, endpoint: &Endpoint) -> &[&'a HealthEvent] {
        self.events.get(&self.standing_for(endpoint.clone())).map_or(&[], Vec::as_slice)
    }

    fn counts(&self, endpoint: &Endpoint) -> (u32, u32) {
        let events = self.events(endpoint);
        let errors = events.iter().filter(|event| event.finding.level == Severity::Error).count();
        (errors as u32, (events.len() - errors) as u32)
    }

    fn state(&self, endpoint: &Endpoint) -> HealthState {
        let known = match endpoint.kind {
            EndpointKind::Queue => self.picture.queue(&endpoint.name).map(|queue| queue.health),
            _ => self.snapshot.and_then(|snapshot| snapshot.states.get(&self.standing_for(endpoint.clone())).copied()),
        };
        known.unwrap_or_default()
    }

    fn queues(&self, endpoint: &Endpoint) -> Vec<&'a QueueRow> {
        let Some(queue) = self.picture.queue(&endpoint.name).filter(|_| endpoint.kind == EndpointKind::Queue) else {
            return self.own_queues.get(&self.standing_for(endpoint.clone())).cloned().unwrap_or_default();
        };
        let beside = queue.inner.retry_queue.iter().chain(&queue.inner.dead_letter_queues);
        std::iter::once(queue).chain(beside.filter_map(|name| self.picture.queue(name))).collect()
    }

    pub fn connections(&self, endpoint: &Endpoint) -> Vec<&'a ConnectionRow> {
        let Endpoint { kind, name } = self.standing_for(endpoint.clone());
        let lists = match kind {
            EndpointKind::Party => vec![self.by_party.get(&*name)],
            EndpointKind::Queue => vec![self.by_queue.get(&*name)],
            EndpointKind::Topic => {
                self.parties_of_topic.get(&name).into_iter().flatten().map(|it| self.by_party.get(&**it)).collect()
            }
            EndpointKind::Exchange => Vec::new(),
        };
        let mut connections: Vec<_> = lists.into_iter().flatten().flatten().copied().collect();
        connections.sort_by_key(|it| (&it.client, &it.name));
        connections.dedup_by_key(|it| &it.name);
        connections
    }

    fn rate(&self, endpoint: &Endpoint) -> Option<f64> {
        let queues = self.queues(endpoint);
        let work = queues.iter().filter(|queue| queue.purpose == Purpose::Work);
        match endpoint.kind {
            EndpointKind::Queue => queues.first()?.delivery_rate,
            EndpointKind::Party => work.map(|queue| queue.delivery_rate).reduce(|a, b| Some(a? + b?))?,
            EndpointKind::Exchange => self.picture.exchange(&endpoint.name)?.rate_in,
            EndpointKind::Topic => match self
                .picture
                .exchanges
                .iter()
                .find(|it| it.topic.as_ref() == Some(&endpoint.name) && !it.dead_letters)
            {
                Some(exchange) => {
                    let entrance = self.picture.exchanges.iter().find(|it| it.entrance_of == exchange.topic);
                    Some(exchange.rate_in? + entrance.and_then(|it| it.rate_in).unwrap_or(0.0))
                }
                // A memory topic has no exchange.
                None => work.filter_map(|queue| queue.incoming_rate).reduce(f64::max),
            },
        }
    }

    fn health(&self, endpoint: Endpoint) -> EndpointHealth {
        let (state, connections, (errors, warnings)) =
            (self.state(&endpoint), self.connections(&endpoint), self.counts(&endpoint));
        let subject = self.standing_for(endpoint.clone());
        let lasting = self.events(&endpoint).iter().filter(|event| event.ended_at.is_none());
        let decisive =
            lasting.map(|event| &event.finding).find(|it| it.endpoints().contains(&(subject.clone(), state)));
        let reason = match (decisive, state, endpoint.kind) {
            (Some(finding), ..) => &finding.text,
            (_, HealthState::Running, EndpointKind::Party) => "It is connected",
            (_, HealthState::Running, _) => "Messages are flowing",
            (_, HealthState::Idle, EndpointKind::Party) => "It is not connected, and nothing waits for it",
            (_, HealthState::Idle, _) => "No messages are flowing",
            _ if self.snapshot.is_none() => "The broker cannot be read",
            (.., EndpointKind::Queue) => "The broker has not measured it yet",
            _ => "Nothing of it is deployed",
        };
        EndpointHealth {
            state,
            reason: reason.into(),
            rate: self.rate(&endpoint),
            connections: connections.len(),
            hosts: Vec::from_iter(connections.iter().filter_map(|it| it.host.clone()).collect::<BTreeSet<_>>()),
            errors,
            warnings,
            endpoint,
        }
    }
}
