//! Moves classic queues to other nodes, by the replacement that a deployment uses for a queue that must change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use futures::StreamExt;
use harebell_broker::management::Management;
use harebell_broker::{BrokerError, Deployer};
use harebell_model::compile::compile;
use harebell_model::group::Server;
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use harebell_model::plan::{Action, Plan, relocation};
use harebell_model::solution::Solution;
use harebell_model::topology::{Queue, Topology};

use super::steps::{Setback, Worker};
use super::{history, observing, planning};
use crate::connections::Session;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, Result};
use crate::jobs::Job;
use crate::scope::Target;

/// One to move, one to back out of what would not move, and two to spare.
const ROUNDS: usize = 4;
const NEWS_PATIENCE: Duration = Duration::from_secs(10);
const NEWS_POLL: Duration = Duration::from_millis(100);
const HALF_WAY: &str = "It was stopped. Any messages in its holding queues wait there until the node is retired again, or the group is deployed";

/// What the group runs, and not what the design has since become. No manifest holds the plain objects.
pub(crate) async fn deployed(
    engine: &Shared,
    target: &Target,
    session: &Session,
    entry: Option<&Manifest>,
) -> Result<Topology> {
    let design = match entry {
        Some(entry) => Some(entry.design.clone()),
        None => history::last_complete(engine, target).await?.map(|(_, design)| design),
    };
    let nothing = || Solution::new(&target.key.solution, &target.group.name, target.group.settings.clone());
    let solution = design.map_or_else(nothing, |design| design.in_group(&target.group));
    let solution = Solution { plain: target.revision.solution.plain.clone(), ..solution };
    Ok(compile(&solution, &solution.groups[0], planning::supported(session.version().await?)?))
}

/// `obstacles` says why each of some queues could not be emptied.
pub(crate) async fn plan(
    session: &Session,
    deployed: &Topology,
    queues: &BTreeSet<String>,
    obstacles: &BTreeMap<String, String>,
) -> Result<Plan> {
    let mut observed = session.management.observe().await?;
    observed.manifest = Some(deployed.design.clone());
    if !deployed.plain.is_empty() {
        observed.abilities = session.management.abilities().await?;
    }
    let first = relocation(deployed, &observed, queues);
    if first.effects().next().is_none() {
        return Ok(first);
    }
    observing::look_closer(session, &deployed.names, &first, &mut observed).await?;
    for (queue, obstacle) in obstacles {
        observed.loads.entry(queue.clone()).or_default().obstacle = Some(obstacle.clone());
    }
    Ok(relocation(deployed, &observed, queues))
}

/// Where queues are to go.
pub(crate) struct Places<'a> {
    pub session: &'a Session,
    /// The node that they leave.
    pub from: &'a str,
    pub servers: BTreeMap<String, Server>,
    /// One of each running node.
    pub witnesses: Vec<&'a Server>,
}

impl Places<'_> {
    /// A busy node hears late that a binding has gone, and would confirm what it then routes to the deleted queue.
    pub(super) async fn await_unbound(&self, queue: &str) -> std::result::Result<(), BrokerError> {
        let deadline = Instant::now() + NEWS_PATIENCE;
        for server in &self.witnesses {
            let management = Management::new(server, &self.session.login.only_at(server))?;
            loop {
                let error = match management.live_binding(queue).await {
                    Ok(None) => break,
                    Ok(Some(it)) => BrokerError::Changed { what: format!("{queue} is still bound to {}", it.source) },
                    Err(error @ BrokerError::NotFound { .. }) => error,
                    Err(error) => return Err(error),
                };
                if Instant::now() > deadline {
                    return Err(error);
                }
                tokio::time::sleep(NEWS_POLL).await;
            }
        }
        Ok(())
    }

    /// A broker may be set to choose the node itself. That shows with the first holding queue, before a message has moved.
    pub(super) async fn declare(
        &self,
        deployer: &Deployer,
        names: &Names,
        queue: &Queue,
    ) -> std::result::Result<(), BrokerError> {
        let held = names.holds(queue);
        match self.servers.get(held.unwrap_or(&queue.name)) {
            Some(server) => deployer.declare_queue_at(&self.session.login.only_at(server), queue).await?,
            None => deployer.declare_queue(queue).await?,
        }
        let found = deployer.find_queue(&queue.name).await?;
        match held {
            Some(held) if found.members == [self.from] => {
                let reason = format!(
                    "stays, as the broker's queue leader locator puts new queues on {} too. Stop that with \
                     `rabbitmq-upgrade drain` on that node, and retire it again",
                    self.from
                );
                Err(BrokerError::Occupied { queue: held.into(), reason })
            }
            _ => Ok(()),
        }
    }
}

pub(crate) struct Relocation<'a> {
    pub context: &'a Context,
    pub target: &'a Target,
    pub deployer: &'a Deployer,
    pub job: &'a Job<'a>,
    pub deployed: &'a Topology,
    /// The manifest's newest entry.
    pub entry: Option<&'a Manifest>,
    pub places: Places<'a>,
}

/// By queue: None if it has moved, or else why it has not.
pub(crate) type Moves = BTreeMap<String, Option<String>>;

impl Relocation<'_> {
    /// `moves` is filled in also when there is an error.
    pub async fn run(&self, mut plan: Plan, moves: &mut Moves) -> Result<()> {
        let Self { context, target, deployer, job, .. } = *self;
        let worker =
            Worker { context, target, deployer, job, steering: Default::default(), places: Some(&self.places) };
        let (paused, mut obstacles) = (plan.paused_queues(&target.names), BTreeMap::new());
        let entry = self.entry.filter(|_| !paused.is_empty());
        if let Some(entry) = entry {
            worker.announce(&Manifest { paused, ..entry.clone() }).await?;
        }
        for round in 1.. {
            let Some(setback) = self.round(&worker, &plan, moves, &mut obstacles).await? else { break };
            if round == ROUNDS {
                return Err(setback.into());
            }
            let left = self.places.servers.keys().filter(|queue| !matches!(moves.get(*queue), Some(None)));
            let approved = |name: &String| self.places.servers.contains_key(name);
            plan = self::plan(self.places.session, self.deployed, &left.cloned().collect(), &obstacles).await?;
            if let Some(new) = plan
                .steps
                .iter()
                .find(|it| it.action == Action::Replace && !it.effects.is_empty() && !approved(&it.name))
            {
                return Err(
                    BrokerError::Changed { what: format!("{} now needs a step that was not in it", new.name) }.into()
                );
            }
        }
        // After an error, the end of the lock ends the pause.
        match entry {
            Some(entry) => Ok(worker.announce(entry).await?),
            None => Ok(()),
        }
    }

    /// Goes up to the first phase in which something fails. Gives the setback, if another round can get past it.
    async fn round(
        &self,
        worker: &Worker<'_>,
        plan: &Plan,
        moves: &mut Moves,
        obstacles: &mut BTreeMap<String, String>,
    ) -> Result<Option<BrokerError>> {
        for phase in plan.phases() {
            let (has_failed, mut passing, mut lasting) = (AtomicBool::new(false), None, None);
            let mut outcomes = worker.run(phase, &has_failed);
            while let Some((step, outcome)) = outcomes.next().await {
                let error = match &outcome {
                    Err(Setback::Broker(BrokerError::Stopped)) => Some(HALF_WAY.into()),
                    Err(setback) => Some(ApiError::from(setback.clone()).message),
                    // Its messages have only been put back.
                    Ok(()) => moves.get(&step.name).filter(|_| obstacles.contains_key(&step.name)).cloned().flatten(),
                };
                if step.action == Action::Replace {
                    moves.insert(step.name.clone(), error);
                }
                match outcome {
                    Ok(()) => {}
                    Err(Setback::Broker(error @ (BrokerError::Occupied { .. } | BrokerError::Changed { .. }))) => {
                        if let BrokerError::Occupied { queue, .. } = &error {
                            obstacles.extend([queue, &step.name].map(|name| (name.clone(), error.to_string())));
                        }
                        passing = Some(error);
                    }
                    Err(setback) => drop(lasting.get_or_insert(ApiError::from(setback))),
                }
            }
            if let Some(error) = lasting {
                return Err(error);
            } else if passing.is_some() {
                return Ok(passing);
            }
        }
        Ok(None)
    }
}
