//! Takes one reading: as few listings as it can, and what follows from them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use harebell_broker::BrokerError;
use harebell_broker::management::{Cluster, Management, QueueMetrics};
use harebell_model::diagram::{self, Edge};
use harebell_model::monitor::{
    self, Collected, ConnectionRow, Endpoint, Finding, FindingKind, HealthState, NodeRow, Picture, ShovelStatus, Totals,
};
use harebell_model::solution::Direction;
use harebell_model::topology::Binding;
use harebell_store::now;

use super::api::{BrokerStatus, Offline};
use super::events::Journal;
use super::poller::{Monitor, Pace, REST, Reading};
use super::rows;
use super::statistics::Statistics;
use crate::Engine;
use crate::error::{ErrorCode, Result};
use crate::jobs::locked;
use crate::parties::memory;
use crate::scope::Target;

/// Up to this many queues, every listing is cheap enough for each reading.
const SMALL: usize = 250;
/// In a larger vhost, the consumers and the bindings take turns, one in so many readings.
const TURN: u32 = 8;
/// Beyond the rest that the statistics earn a broker. Counting that too would ask a slow one for them every time.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub(crate) struct Snapshot {
    pub picture: Picture,
    pub(super) status: BrokerStatus,
    pub(super) states: HashMap<Endpoint, HealthState>,
    pub(super) may_see_nodes: bool,
    pub(super) logs_to_exchange: Option<bool>,
}

/// What one reading leaves to the next.
#[derive(Default)]
pub(super) struct Reader {
    readings: u32,
    is_large: bool,
    has_other_routes: bool,
    statistics: Statistics,
    /// The last reading that had them.
    statistics_took: Duration,
    consumed: HashMap<String, Vec<String>>,
    bindings: Vec<Binding>,
    journal: Journal,
}

impl Reader {
    pub async fn read(
        &mut self,
        engine: &Engine,
        monitor: &Arc<Monitor>,
        target: &Target,
        last: Option<&Reading>,
        generation: u64,
    ) -> Result<Reading> {
        let edges = edges(target);
        // After an action, an outage or a pause, the older statistics would mislead.
        let pause = (LONGEST_PAUSE + REST * self.statistics_took).as_millis() as i64;
        let is_current =
            |last: &Reading| last.outcome.is_ok() && last.generation == generation && now() - last.at < pause;
        if !last.is_some_and(is_current) {
            self.statistics = Statistics::default();
        }
        let (mut started, mut listed) = (Instant::now(), Ok(Default::default()));
        if !target.is_serverless() {
            listed = async {
                // Starting the private node, or logging in, says nothing of how busy a broker is.
                let session = engine.session(&target.group).await?;
                started = Instant::now();
                let this = &*self;
                let listings = engine
                    .inspect(&target.group, async |session| Ok(this.list(&session.management, target, &edges).await?))
                    .await?;
                let server = session.amqp.server();
                Ok((listings, server.address(server.port)))
            }
            .await;
        }
        let (took, at) = (started.elapsed(), now());
        let patience =
            |last: &Reading| (2 * last.rest(Pace::Background) + took + Duration::from_secs(10)).as_millis() as i64;
        let follows = last.is_some_and(|last| (0..patience(last)).contains(&(at - last.at)));
        let (outcome, findings) = match listed {
            Ok((listings, server)) => {
                if listings.statistics.is_some() {
                    self.statistics_took = took;
                }
                let is_continuous = follows && last.is_some_and(|last| last.outcome.is_ok());
                let mut snapshot = self.snapshot(engine, target, listings, server).await?;
                let picture = &mut snapshot.picture;
                let collected = engine.store.failures_by_queue(&target.key).await?.into_iter();
                let collected: Vec<_> = collected
                    .map(|(origin, source, unresolved, all)| Collected { origin, source, unresolved, all })
                    .collect();
                let failures = monitor::link(picture, &collected);
                locked(&monitor.trends).follow(picture, &failures, at, is_continuous);
                picture.drift = monitor.drift.known(engine, monitor, target, picture);
                let findings = monitor::findings(picture, &edges);
                snapshot.states = monitor::assess(picture, &edges, &findings);
                (Ok(snapshot), findings)
            }
            Err(error @ crate::error::ApiError { code: ErrorCode::Cancelled, .. }) => return Err(error),
            Err(error) => {
                let before = last.and_then(|last| last.outcome.as_ref().err());
                if before.is_none_or(|before| before.error.code != error.code) && engine.parties.is_lasting() {
                    tracing::warn!(solution = target.key.solution, group = target.key.group, error = ?error.message, "cannot monitor");
                }
                let finding = Finding::new(
                    FindingKind::Offline,
                    error.message.clone(),
                    error.hint.as_deref().unwrap_or_default(),
                );
                (Err(Offline { error, since: before.map_or(at, |before| before.since), retry_at: at }), vec![finding])
            }
        };
        let events = self.journal.date(&engine.store, &target.key, findings, at, outcome.is_ok()).await?;
        let failures = if outcome.is_ok() { 0 } else { last.map_or(0, |last| last.failures) + 1 };
        Ok(Reading { at, outcome, events, follows, took, failures, ended: Instant::now(), generation })
    }

    async fn list(
        &self,
        management: &Management,
        target: &Target,
        edges: &[Edge],
    ) -> std::result::Result<Listings, BrokerError> {
        let is_turn_of = |turn: u32| !self.is_large || self.readings % (2 * TURN) == turn;
        let wants_bindings = self.readings == 0 || (self.has_other_routes && is_turn_of(0));
        let mut topics: Vec<_> =
            edges.iter().filter(|edge| edge.direction == Direction::Send).map(|edge| &edge.topic).collect();
        topics.sort();
        let has_shared_topic = topics.windows(2).any(|pair| pair[0] == pair[1]);
        let wants_statistics = !self.is_large || self.statistics.are_due();
        let (cluster, queues, statistics, exchanges, connections, consumed, published, bindings) = tokio::try_join!(
            management.cluster(),
            management.queues(),
            async { if wants_statistics { management.queue_statistics().await.map(Some) } else { Ok(None) } },
            management.exchange_figures(&target.names),
            management.connections(&target.names),
            optional(is_turn_of(TURN), management.consumed_queues()),
            optional(has_shared_topic, management.publish_rates()),
            optional(wants_bindings, management.bindings()),
        )?;
        let has_lanes = queues.iter().any(|it| target.names.place_of_lane(&it.queue.name).is_some());
        let shovels = optional(has_lanes, management.shovel_states()).await?;
        Ok(Listings { cluster, queues, statistics, exchanges, connections, consumed, published, bindings, shovels })
    }

    async fn snapshot(
        &mut self,
        engine: &Engine,
        target: &Target,
        listings: Listings,
        server: String,
    ) -> Result<Snapshot> {
        let Listings {
            cluster,
            queues,
            statistics,
            exchanges,
            connections: (mut connections, by_node),
            consumed,
            published,
            bindings,
            shovels,
        } = listings;
        let Cluster { version, mut nodes, may_see_nodes, has_rates, logs_to_exchange } = cluster;
        let queues = self.statistics.complete(queues, statistics);
        (self.readings, self.is_large) = (self.readings.wrapping_add(1).max(1), queues.len() > SMALL);
        self.has_other_routes = rows::has_other_routes(&queues, &exchanges, &target.names);
        self.consumed = consumed.unwrap_or_else(|| std::mem::take(&mut self.consumed));
        self.bindings = bindings.unwrap_or_else(|| std::mem::take(&mut self.bindings));
        for ConnectionRow { name, queues, publish_rate, .. } in &mut connections {
            *queues = self.consumed.get(name).cloned().unwrap_or_default();
            *publish_rate =
                published.as_ref().filter(|_| has_rates).map(|rates| rates.get(name).copied().unwrap_or(0.0));
        }
        for node in nodes.iter_mut().filter(|node| may_see_nodes && node.running == Some(true)) {
            node.connections = Some(by_node.get(&node.name).copied().unwrap_or(0));
        }
        if !may_see_nodes {
            // Such a user is told only of the nodes that have an alarm.
            let calm: BTreeSet<_> = queues.iter().filter_map(|queue| queue.node.clone()).collect();
            let calm: Vec<_> = calm.into_iter().filter(|name| nodes.iter().all(|node| node.name != *name)).collect();
            let (memory_alarm, disk_alarm) = (Some(false), Some(false));
            nodes.extend(calm.into_iter().map(|name| NodeRow { name, memory_alarm, disk_alarm, ..NodeRow::default() }));
            nodes.sort_by(|a, b| a.name.cmp(&b.name));
        }
        let (mut queues, exchanges) = rows::of_broker(queues, exchanges, &self.bindings, &target.names, has_rates);
        if let Some(host) = memory::host_if_any(engine, target).await? {
            // A queue on the broker may still have the name of one that has just moved into memory.
            let rows = host.hub().depths().into_iter().map(|depth| rows::in_memory(depth, target));
            queues.extend(rows.filter(|row| queues.iter().all(|other| other.name != row.name)).collect::<Vec<_>>());
        }
        queues.sort_by(|a, b| a.name.cmp(&b.name));
        let in_memory = target.is_serverless();
        let status = BrokerStatus {
            in_memory,
            vhost: if in_memory { String::new() } else { target.group.settings.vhost.clone() },
            server,
            version,
            nodes_running: may_see_nodes.then(|| nodes.iter().filter(|node| node.running == Some(true)).count()),
            nodes_total: may_see_nodes.then_some(nodes.len()),
        };
        let mut picture = Picture { queues, exchanges, nodes, connections, ..Picture::default() };
        picture.totals = Totals::of(&picture, !in_memory);
        monitor::survey_network(&mut picture, &target.revision.solution, &target.group, shovels.as_ref());
        Ok(Snapshot { picture, status, states: HashMap::new(), may_see_nodes, logs_to_exchange })
    }
}

#[derive(Default)]
struct Listings {
    cluster: Cluster,
    queues: Vec<QueueMetrics>,
    statistics: Option<Vec<QueueMetrics>>,
    exchanges: Vec<rows::ListedExchange>,
    connections: (Vec<ConnectionRow>, HashMap<String, u64>),
    consumed: Option<HashMap<String, Vec<String>>>,
    published: Option<HashMap<String, f64>>,
    bindings: Option<Vec<Binding>>,
    shovels: Option<HashMap<String, ShovelStatus>>,
}

/// A broker that keeps no statistics refuses some listings, and the rest is worth having.
async fn optional<T>(
    is_wanted: bool,
    listing: impl Future<Output = std::result::Result<T, BrokerError>>,
) -> std::result::Result<Option<T>, BrokerError> {
    Ok(if is_wanted { listing.await.ok() } else { None })
}

/// The lines of the diagram that this group has.
pub(super) fn edges(target: &Target) -> Vec<Edge> {
    let solution = &target.revision.solution;
    let absent = solution.parties.iter().filter(|party| !party.exists_in(&target.group));
    let absent: std::collections::HashSet<_> = absent.map(|party| &party.name).collect();
    diagram::edges(solution).into_iter().filter(|edge| !absent.contains(&edge.party)).collect()
}
