//! Applies an approved plan under the deployment lock, from a server that stays.
//!
//! A step that fails holds up only those that depend on it. Every state in between is one that a fresh plan goes on from.

use std::collections::{BTreeMap, HashSet};
use std::pin::pin;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use futures::StreamExt;
use harebell_broker::{BrokerError, Deployer, Login};
use harebell_model::cluster::{ClusterAction, ClusterStep, Placement, Survey};
use harebell_model::manifest::Manifest;
use harebell_store::audit::AuditAction;

use super::api::*;
use super::planning::{self, Planned};
use super::replicas::Replicas;
use crate::deploy::api::StepOutcome;
use crate::deploy::relocating::{Moves, Places, Relocation};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::{Job, locked};
use crate::scope::Target;

/// Each new replica copies a whole queue.
const QUEUES_AT_ONCE: usize = 4;
const TICK: Duration = Duration::from_millis(250);
/// For parties and leaders to move, and for the broker's lists to show it.
const SETTLING: Duration = Duration::from_secs(20);

pub(crate) async fn apply(context: &Context, request: ApplyCluster) -> Result<ClusterChange> {
    let (target, retiring) = (&context.target(&request.plan.scope).await?, request.plan.retire.as_deref());
    target.require_confirmation(request.confirm.as_deref(), "change its cluster")?;
    let job = &Job::begin(context, request.job)?;
    job.progress("Checking the plan", 0, None);
    let deployer = job.unless_cancelled(lock(context, target, retiring, job)).await?;
    context.collectors.wake();
    let change = async {
        let planned = job.unless_cancelled(planning::make(context, target, retiring)).await?;
        if planned.plan.fingerprint() != request.fingerprint {
            return Err(ApiError::new(ErrorCode::StalePlan, "The cluster has changed since this plan was made")
                .hint("Nothing was changed. Look at the new plan, and apply that."));
        }
        let (planned, deployer, outcomes) = (&planned, &deployer, Mutex::default());
        Ok(Run { context, target, retiring, job, deployer, planned, outcomes }.complete().await)
    };
    let change = change.await;
    deployer.unlock().await;
    context.collectors.wake();
    context.monitors.outdate_topology(&target.key);
    let mut change = change?;

    let applied = change.steps.iter().filter(|it| it.outcome == StepOutcome::Applied).count();
    let done = format!("Applied {applied} of {} steps", change.steps.len());
    let deed = match retiring {
        Some(node) => AuditAction::Retire.with(format!("{done} to retire {node}")),
        None => AuditAction::Balance.with(format!("{done} to balance the cluster")),
    };
    tracing::info!(group = target.group.name, detail = ?deed.detail, "changed the cluster");
    context.audit(&target.key, deed).await?;
    if change.stopped.is_none() {
        job.progress("Reading the result back", 0, None);
        let left = async { planning::make(context, target, retiring).await?.view(target).await };
        change.left = job.unless_cancelled(left).await.ok();
    }
    Ok(change)
}

async fn lock(context: &Context, target: &Target, retiring: Option<&str>, job: &Job<'_>) -> Result<Deployer> {
    let found = planning::read(context, target, retiring).await?;
    let servers: Vec<_> = found.survey(target, retiring).homes().flat_map(|node| node.servers.clone()).collect();
    if servers.is_empty() {
        let message = format!("The group {} has no server on a running node that stays", target.group.name);
        return Err(ApiError::new(ErrorCode::Conflict, message).hint("Add one to its servers."));
    }
    let login = Login { servers, ..found.session.login.clone() };
    Ok(Deployer::lock(&login, &target.names, job.stop.clone()).await?)
}

struct Run<'a> {
    context: &'a Context,
    target: &'a Target,
    retiring: Option<&'a str>,
    job: &'a Job<'a>,
    deployer: &'a Deployer,
    planned: &'a Planned,
    /// By the index of each step that has ended: its error, if it failed.
    outcomes: Mutex<BTreeMap<usize, Option<String>>>,
}

impl Run<'_> {
    async fn complete(self) -> ClusterChange {
        let stopped = self.stages().await.err().map(|error| error.message);
        let mut outcomes = locked(&self.outcomes);
        let results = self.automatic().map(|(index, step)| {
            let (outcome, error) = match outcomes.remove(&index) {
                Some(None) => (StepOutcome::Applied, None),
                Some(error) => (StepOutcome::Failed, error),
                None => (StepOutcome::Skipped, None),
            };
            ClusterResult { step: step.clone(), outcome, error }
        });
        ClusterChange { steps: results.collect(), stopped, left: None }
    }

    async fn stages(&self) -> Result<()> {
        self.stage("Adding replicas", self.change_replicas(ClusterAction::AddReplica)).await?;
        let entry = self.stage("Moving parties", self.move_parties()).await?;
        self.stage("Closing connections", self.close_connections()).await?;
        self.stage("Moving queues", self.move_queues(entry.as_ref())).await?;
        self.stage("Removing replicas", self.change_replicas(ClusterAction::RemoveReplica)).await?;
        self.stage("Rebalancing leaders", self.rebalance()).await
    }

    async fn stage<T>(&self, label: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.deployer.may_go_on()?;
        let (mut work, total, before) = (pin!(work), self.automatic().count() as u64, self.deployer.moved());
        loop {
            if let Ok(outcome) = tokio::time::timeout(TICK, &mut work).await {
                return outcome;
            }
            let label = match self.deployer.moved() - before {
                0 => label.into(),
                moved => format!("{label}: {moved} messages moved"),
            };
            let done = locked(&self.outcomes).len() as u64;
            self.job.progress(&label, done, Some(total));
        }
    }

    async fn change_replicas(&self, action: ClusterAction) -> Result<()> {
        let found = &self.planned.found;
        let (management, version) = (&found.session.management, found.deployed.version);
        let replicas = &Replicas { management, deployer: self.deployer, version };
        // A queue keeps its old replica if it has not got the new one.
        let lacking = self
            .of(ClusterAction::AddReplica)
            .filter(|(index, _)| matches!(locked(&self.outcomes).get(index), Some(Some(_))));
        let lacking: HashSet<_> = lacking.map(|(_, step)| &step.subject).collect();
        let steps: Vec<_> = self.of(action).filter(|(_, step)| !lacking.contains(&step.subject)).collect();
        let queues = steps.chunk_by(|a, b| a.1.subject == b.1.subject).map(|steps| async move {
            for (index, ClusterStep { subject, from, to, .. }) in steps {
                let outcome = match (from, to) {
                    (_, Some(node)) => replicas.add(subject, node).await,
                    (Some(node), _) => replicas.remove(subject, node).await,
                    _ => continue,
                };
                self.note(*index, outcome);
            }
        });
        futures::stream::iter(queues.collect::<Vec<_>>()).buffer_unordered(QUEUES_AT_ONCE).count().await;
        Ok(())
    }

    /// Gives the manifest's newest entry.
    async fn move_parties(&self) -> Result<Option<Manifest>> {
        let (found, steering) = (&self.planned.found, &self.planned.plan.steering);
        let entry = found.placement.manifest.clone().map(|entry| Manifest { paused: Vec::new(), ..entry });
        let (Some((index, _)), Some(old)) = (self.of(ClusterAction::MoveParties).next(), &entry) else {
            return Ok(entry);
        };
        let servers = self.target.group.settings.servers.iter().map(|it| (it.host.clone(), it.port)).collect();
        let entry = Manifest { servers, steering: steering.clone(), ..old.clone() };
        self.deployer.append_manifest(serde_json::to_vec(&entry).map_err(ApiError::internal)?).await?;

        let deadline = Instant::now() + SETTLING;
        let error = loop {
            let clients = found.session.management.clients(&self.target.names).await?;
            let mut late = found.survey(self.target, self.retiring).stragglers(steering, &clients);
            if late.is_empty() || Instant::now() > deadline {
                break late.pop_first().map(|party| {
                    format!(
                        "{party} has not moved yet. It does once its handler has returned, if it can reach the new \
                         server, and if its URL names a server as the group does"
                    )
                });
            }
            self.deployer.may_go_on()?;
            tokio::time::sleep(2 * TICK).await;
        };
        locked(&self.outcomes).insert(index, error);
        Ok(Some(entry))
    }

    async fn close_connections(&self) -> Result<()> {
        for (index, step) in self.of(ClusterAction::CloseConnection) {
            self.deployer.may_go_on()?;
            match self.planned.found.session.management.close_connection(&step.subject).await {
                Err(BrokerError::NotFound { .. }) => self.note(index, Ok(())),
                outcome => self.note(index, outcome),
            }
        }
        Ok(())
    }

    async fn move_queues(&self, entry: Option<&Manifest>) -> Result<()> {
        let Self { context, target, deployer, job, planned: Planned { found, relocation, .. }, .. } = *self;
        let steps: Vec<_> = self.of(ClusterAction::MoveQueue).collect();
        let Some(from) = self.retiring.filter(|_| !steps.is_empty()) else { return Ok(()) };
        let servers = steps.iter().filter(|(_, step)| !step.subject.is_empty()).filter_map(|(_, step)| {
            let node = found.placement.nodes.iter().find(|node| Some(&node.name) == step.to.as_ref())?;
            Some((step.subject.clone(), node.servers.first()?.clone()))
        });
        let running = found.placement.nodes.iter().filter(|node| node.is_running);
        let witnesses = running.filter_map(|node| node.servers.first()).collect();
        let places = Places { session: &found.session, from, servers: servers.collect(), witnesses };
        let (mover, mut moves) =
            (Relocation { context, target, deployer, job, deployed: &found.deployed, entry, places }, Moves::new());
        let ending = mover.run(relocation.clone(), &mut moves).await;
        for (index, step) in steps {
            let tidied = (step.subject.is_empty() && ending.is_ok()).then_some(None);
            locked(&self.outcomes).extend(moves.remove(&step.subject).or(tidied).map(|error| (index, error)));
        }
        ending
    }

    async fn rebalance(&self) -> Result<()> {
        let Some((index, _)) = self.of(ClusterAction::Rebalance).next() else { return Ok(()) };
        let Planned { found, .. } = self.planned;
        let (outcome, deadline) = (found.session.management.rebalance().await, Instant::now() + SETTLING);
        // The broker answers at once, and does it in its own time.
        while outcome.is_ok() && Instant::now() < deadline && self.deployer.may_go_on().is_ok() {
            tokio::time::sleep(2 * TICK).await;
            let queues = found.session.management.placed_queues().await?;
            let now = Placement { queues, ..found.placement.clone() };
            if !Survey::new(&now, &self.target.group, &found.deployed, None).has_uneven_leaders() {
                break;
            }
        }
        self.note(index, outcome);
        Ok(())
    }

    fn automatic(&self) -> impl Iterator<Item = (usize, &ClusterStep)> {
        self.planned.plan.steps.iter().enumerate().filter(|(_, step)| step.is_automatic())
    }

    fn of(&self, action: ClusterAction) -> std::vec::IntoIter<(usize, &ClusterStep)> {
        self.automatic().filter(|(_, step)| step.action == action).collect::<Vec<_>>().into_iter()
    }

    fn note(&self, index: usize, outcome: std::result::Result<(), BrokerError>) {
        if !matches!(outcome, Err(BrokerError::Stopped)) {
            locked(&self.outcomes).insert(index, outcome.err().map(|error| error.to_string()));
        }
    }
}
