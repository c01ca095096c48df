//! Applies an approved plan under the deployment lock, and reads the result back.
//!
//! It works in rounds, and ends when a fresh plan has nothing left that it could do. A further round is needed when a
//! queue turns out not to be empty, or when the server goes and the lock with it. Such a round may only touch what the
//! approved plan named.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use futures::StreamExt;
use harebell_broker::{BrokerError, Deployer};
use harebell_model::manifest::Manifest;
use harebell_model::plan::{Effect, ObjectKind, Plan, Step};
use harebell_model::topology::argument;
use harebell_store::deployments::{DeploymentOutcome, Record};

use super::api::*;
use super::planning::{self, Intent, Planned};
use super::steps::{Setback, Worker};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;

const ROUNDS: usize = 12;
/// For a cluster to notice that a node has gone, or a lone node to restart.
const FAILOVER_PATIENCE: Duration = Duration::from_secs(45);
const TICK: Duration = Duration::from_millis(250);
/// How much of its record a deployment that dies may lose.
const RECORD_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) async fn apply(context: &Context, request: Apply) -> Result<Deployment> {
    let target = context.target_at(&request.plan.scope, request.plan.revision).await?;
    target.require_confirmation(request.confirm.as_deref(), "deploy")?;
    if target.is_serverless() {
        planning::require_valid(&target)?;
        return Ok(Deployment { id: None, outcome: DeploymentOutcome::Done, steps: Vec::new(), error: None });
    }
    let intent = Intent::new(&target, request.plan.collect == Some(true));
    deploy(context, intent, Some(&request.fingerprint), &Job::begin(context, request.job)?).await
}

/// An error means that nothing was changed. Once a step has been tried, the answer is a `Deployment`.
pub(crate) async fn deploy(
    context: &Context,
    intent: Intent<'_>,
    approved: Option<&str>,
    job: &Job<'_>,
) -> Result<Deployment> {
    job.progress("Checking the plan", 0, None);
    let (deployer, planned) = job.unless_cancelled(lock_and_plan(context, &intent, job)).await?;
    let (mut deployer, key) = (Some(deployer), &intent.target.key);
    let deployment = async {
        if approved.is_some_and(|approved| approved != planned.plan.fingerprint()) {
            return Err(ApiError::new(
                ErrorCode::StalePlan,
                "The design or the broker has changed since this plan was made",
            )
            .hint("Nothing was changed. Look at the new plan, and deploy that."));
        }
        if let Some(error) = planned.missing_right().await? {
            return Err(error.into());
        }
        let is_retry_queue = |effect: &Effect| matches!(effect, Effect::DeclareQueue(it) if it.arguments.text(argument::DEAD_LETTER_EXCHANGE) == Some(""));
        if let Some(deployer) = deployer.as_ref().filter(|_| planned.plan.effects().any(is_retry_queue)) {
            deployer.check_retry_rights().await?;
        }
        Run::begin(context, intent, job, planned).await?.complete(&mut deployer).await
    };
    let deployment = deployment.await;
    if let Some(deployer) = deployer {
        deployer.unlock().await;
    }
    context.collectors.wake();
    context.monitors.outdate_topology(key);
    deployment
}

async fn lock_and_plan(context: &Context, intent: &Intent<'_>, job: &Job<'_>) -> Result<(Deployer, Planned)> {
    let session = context.session(&intent.target.group).await?;
    let deployer = Deployer::lock(&session.login, &intent.target.names, job.stop.clone()).await?;
    context.collectors.wake();
    match planning::make(context, intent).await {
        Ok(planned) => Ok((deployer, planned)),
        Err(error) => {
            deployer.unlock().await;
            Err(error)
        }
    }
}

struct Run<'a> {
    context: &'a Context,
    intent: Intent<'a>,
    job: &'a Job<'a>,
    id: i64,
    approved: HashSet<(ObjectKind, String)>,
    /// The steps that have been applied, in all rounds.
    applied: Vec<Step>,
    /// The steps of this round that have not, each with its error if it failed.
    left: Vec<(Step, Option<String>)>,
    plan: Plan,
    /// The manifest's newest entry when the plan was made.
    deployed: Option<Manifest>,
}

impl<'a> Run<'a> {
    async fn begin(context: &'a Context, intent: Intent<'a>, job: &'a Job<'a>, planned: Planned) -> Result<Self> {
        let Planned { plan, deployed, .. } = planned;
        let (key, revision) = (&intent.target.key, intent.target.revision.number);
        let id = context.store.begin_deployment(key, revision, &context.caller.name, plan.steps.len() as i64).await?;
        let applicable = plan.steps.iter().filter(|step| step.blocked.is_none());
        let approved = applicable.map(|step| (step.kind, step.name.clone())).collect();
        Ok(Self { context, intent, job, id, approved, applied: Vec::new(), left: Vec::new(), plan, deployed })
    }

    async fn complete(mut self, deployer: &mut Option<Deployer>) -> Result<Deployment> {
        let (outcome, error) = match self.rounds(deployer).await {
            Ok(()) if self.left.is_empty() => (DeploymentOutcome::Done, None),
            Ok(()) => (DeploymentOutcome::Partial, None),
            Err(error) if error.code == ErrorCode::Cancelled => (DeploymentOutcome::Cancelled, None),
            Err(error) => (DeploymentOutcome::Failed, Some(error)),
        };
        let steps = self.record(outcome, error.as_ref()).await?;
        let target = self.intent.target;
        let (solution, group, revision) = (&target.key.solution, &target.key.group, target.revision.number);
        tracing::info!(solution, group, revision, steps = steps.len(), ?outcome, "deployed");
        // Moving messages off a shared broker is the user's decision. The private node is in this folder anyway.
        if outcome.reached_the_end() && target.group.settings.local {
            self.context.store.collect_by_default(&target.key).await?;
        }
        Ok(Deployment { id: Some(self.id), outcome, steps, error })
    }

    async fn rounds(&mut self, slot: &mut Option<Deployer>) -> Result<()> {
        let (mut clean_rounds, mut last_setback) = (0, None);
        for _ in 0..ROUNDS {
            let Some(deployer) = slot.as_ref() else { break };
            let setback = self.round(deployer).await?;
            clean_rounds += usize::from(setback.is_none());
            last_setback.clone_from(&setback);
            self.job.progress("Reading the result back", 0, None);
            let planned = match setback {
                Some(Setback::Broker(BrokerError::Stopped)) => return Err(ApiError::cancelled()),
                None | Some(Setback::Broker(BrokerError::Occupied { .. } | BrokerError::Changed { .. })) => {
                    planning::make(self.context, &self.intent).await
                }
                Some(setback) => Err(setback.into()),
            };
            let planned = match planned {
                Err(error) if self.has_lost_the_server(deployer, &error).await => self.fail_over(slot).await?,
                planned => planned?,
            };
            self.deployed.clone_from(&planned.deployed);
            self.adopt(planned.plan.clone())?;
            if self.plan.effects().next().is_none() {
                let Some((name, problem)) = planned.plan.unapplied_policy(&planned.desired, &planned.observed) else {
                    return Ok(());
                };
                if clean_rounds > 3 {
                    return Err(not_as_designed(&problem));
                }
                // Another node may take a moment to apply a policy. A queue that has missed it gets it with the next write.
                let missed = planned.observed.policies.iter().find(|it| it.name == name && clean_rounds == 2);
                if let Some((deployer, policy)) = slot.as_ref().zip(missed) {
                    deployer.put_policy_again(policy).await?;
                }
                tokio::time::sleep(2 * TICK).await;
            } else if clean_rounds > 1 {
                break;
            }
        }
        if let Some(setback) = last_setback {
            return Err(setback.into());
        }
        // A declaration also succeeds on someone else's object of the same name, so only a fresh plan shows what was done.
        let step = self.plan.steps.iter().find(|step| step.blocked.is_none());
        Err(not_as_designed(&step.map_or_else(
            || "a policy does not apply".into(),
            |it| format!("the {} {} is not as designed", it.kind, it.name),
        )))
    }

    /// Applies the plan up to the first phase in which something fails, and gives the gravest failure.
    async fn round(&mut self, deployer: &Deployer) -> Result<Option<Setback>> {
        let plan = std::mem::replace(&mut self.plan, Plan { steps: Vec::new(), warnings: Vec::new() });
        let steering = self.deployed.as_ref().map(|entry| entry.steering.clone()).unwrap_or_default();
        let (context, target, job) = (self.context, self.intent.target, self.job);
        let worker = Worker { context, target, deployer, job, steering, places: None };
        let total = self.applied.len() + plan.steps.iter().filter(|step| step.blocked.is_none()).count();
        let (mut gravest, mut recorded) = (None, Instant::now());
        self.left.clear();
        let paused = plan.paused_queues(&self.intent.target.names);
        let mut pause = self.deployed.take().filter(|_| !paused.is_empty()).map(|entry| Manifest { paused, ..entry });
        for phase in plan.phases() {
            // The plan's own entry ends the pause, or else the end of the lock does.
            let moves =
                phase.iter().flat_map(|step| &step.effects).any(|it| matches!(it, Effect::Drain { to: Some(_), .. }));
            if let Some(entry) = pause.take_if(|_| moves && gravest.is_none()) {
                gravest = worker.announce(&entry).await.err();
            }
            let has_failed = AtomicBool::new(gravest.is_some());
            let (mut outcomes, mut ended) = (worker.run(phase, &has_failed), HashSet::new());
            loop {
                let label = match deployer.moved() {
                    0 => "Applying the plan".into(),
                    moved => format!("Applying the plan: {moved} messages moved"),
                };
                self.job.progress(&label, self.applied.len() as u64, Some(total as u64));
                let Ok(next) = tokio::time::timeout(TICK, outcomes.next()).await else { continue };
                let Some((step, outcome)) = next else { break };
                ended.insert(std::ptr::from_ref(step).addr());
                match outcome {
                    Ok(()) => self.applied.push(step.clone()),
                    Err(setback) => self.note(step, setback, &mut gravest),
                }
            }
            let untried = phase.iter().filter(|step| !ended.contains(&std::ptr::from_ref(*step).addr()));
            self.left.extend(untried.map(|step| (step.clone(), None)));
            if gravest.is_none() && recorded.elapsed() > RECORD_INTERVAL {
                self.record(DeploymentOutcome::Unfinished, None).await?;
                recorded = Instant::now();
            }
        }
        Ok(gravest)
    }

    fn note(&mut self, step: &Step, setback: Setback, gravest: &mut Option<Setback>) {
        let is_stop = matches!(setback, Setback::Broker(BrokerError::Stopped));
        self.left.push((step.clone(), (!is_stop).then(|| ApiError::from(setback.clone()).message)));
        if let Setback::Broker(error @ BrokerError::Occupied { queue, .. }) = &setback {
            self.intent.obstacles.insert(queue.clone(), format!("{error}, so it is kept. {}", error.hint()));
        }
        if matches!(gravest, None | Some(Setback::Broker(BrokerError::Occupied { .. } | BrokerError::Changed { .. }))) {
            *gravest = Some(setback);
        }
    }

    /// Takes the next round's plan, unless it goes beyond what was approved.
    fn adopt(&mut self, mut plan: Plan) -> Result<()> {
        if self.applied.iter().any(|step| step.kind == ObjectKind::Manifest) {
            plan.steps.retain(|step| step.kind != ObjectKind::Manifest);
        }
        self.left = plan.steps.iter().map(|step| (step.clone(), None)).collect();
        // The other steps only keep the manifest, and clear away what was temporary.
        let is_new = |step: &&Step| {
            step.blocked.is_none()
                && (step.topic.is_some() || step.plain)
                && !self.approved.contains(&(step.kind, step.name.clone()))
        };
        if let Some(step) = plan.steps.iter().find(is_new) {
            let what = format!("the {} {} now needs a step that was not in it", step.kind, step.name);
            return Err(BrokerError::Changed { what }.into());
        }
        self.plan = plan;
        Ok(())
    }

    async fn has_lost_the_server(&self, deployer: &Deployer, error: &ApiError) -> bool {
        if matches!(error.code, ErrorCode::Cancelled | ErrorCode::AccessRefused | ErrorCode::Storage) {
            return false;
        }
        // A node that is stopping fails requests a moment before it closes connections.
        tokio::time::sleep(4 * TICK).await;
        error.code == ErrorCode::BrokerUnreachable || !deployer.is_locked()
    }

    async fn fail_over(&self, slot: &mut Option<Deployer>) -> Result<Planned> {
        if let Some(deployer) = slot.take() {
            deployer.unlock().await;
        }
        tracing::info!(group = self.intent.target.group.name, "lost the server, and will lock and plan again");
        let deadline = Instant::now() + FAILOVER_PATIENCE;
        loop {
            self.job.progress("Lost the server, and trying the group's servers again", 0, None);
            match self.job.unless_cancelled(lock_and_plan(self.context, &self.intent, self.job)).await {
                Ok((deployer, planned)) => {
                    *slot = Some(deployer);
                    return Ok(planned);
                }
                Err(error) if error.code == ErrorCode::Cancelled || Instant::now() > deadline => return Err(error),
                Err(error) => tracing::debug!(%error, "cannot go on yet"),
            }
            tokio::time::sleep(4 * TICK).await;
        }
    }

    async fn record(&self, outcome: DeploymentOutcome, error: Option<&ApiError>) -> Result<Vec<StepResult>> {
        let applied = self.applied.iter().map(|step| StepResult {
            step: step.clone(),
            outcome: StepOutcome::Applied,
            error: None,
        });
        let left = self.left.iter().cloned().map(|(step, error)| {
            let outcome = match (&step.blocked, &error) {
                (Some(_), _) => StepOutcome::Blocked,
                (_, Some(_)) => StepOutcome::Failed,
                _ => StepOutcome::Skipped,
            };
            StepResult { step, outcome, error }
        });
        let results: Vec<_> = applied.chain(left).collect();
        let record = Record {
            outcome,
            applied: self.applied.len() as i64,
            planned: (outcome != DeploymentOutcome::Unfinished).then_some(results.len() as i64),
            error: error.map(|error| &*error.message),
            steps: serde_json::to_string(&results).map_err(ApiError::internal)?,
        };
        self.context.store.record_deployment(self.id, record).await?;
        Ok(results)
    }
}

fn not_as_designed(problem: &str) -> ApiError {
    ApiError::new(ErrorCode::BrokerFailed, format!("Every step was accepted, but {problem}"))
        .hint("Someone may have changed the broker meanwhile. Look at the new plan.")
}
