//! Reads the broker and plans.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use harebell_broker::BrokerError;
use harebell_model::compile::compile;
use harebell_model::diagnostic::Diagnostic;
use harebell_model::manifest::Manifest;
use harebell_model::monitor::Drifted;
use harebell_model::names::QueueRole;
use harebell_model::plan::{self, Action, Effect, ObjectKind, Options, Plan, Step};
use harebell_model::solution::Solution;
use harebell_model::topology::{Observed, Topology};
use harebell_model::validate::{BrokerFacts, against_broker, validate};
use harebell_model::version::BrokerVersion;
use harebell_store::deployments::{DeploymentOutcome, Record};

use super::api::{GetProblems, MakePlan, PlanView};
use super::history::LastPlain;
use super::{history, links, observing};
use crate::connections::Session;
use crate::design::api::Checked;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

pub(crate) async fn plan(context: &Context, request: MakePlan) -> Result<PlanView> {
    let target = context.target_at(&request.scope, request.revision).await?;
    let mut view = PlanView {
        solution: target.revision.solution.name.clone(),
        group: target.group.name.clone(),
        revision: target.revision.number,
        in_memory: target.is_serverless(),
        protected: target.group.settings.protected,
        ..PlanView::default()
    };
    if view.in_memory {
        return require_valid(&target).map(|()| view);
    }
    let planned = make(context, &Intent::new(&target, request.collect == Some(true))).await?;
    let missing_right = planned.missing_right().await?.map(|error| format!("This plan cannot be applied. {error}"));
    (view.broker_version, view.nodes) = (planned.session.version().await?.into(), planned.facts.nodes);
    view.fingerprint = planned.plan.fingerprint();
    (view.steps, view.warnings) =
        (planned.plan.steps, planned.plan.warnings.into_iter().chain(missing_right).collect());
    Ok(view)
}

/// Puts on record that the group runs this revision, if nothing is left to do. Drift is measured from there.
pub(crate) async fn record_if_deployed(context: &Context, target: &Target) -> Result<()> {
    if require_valid(target).is_ok() && make(context, &Intent::new(target, false)).await?.plan.steps.is_empty() {
        let id = context.store.begin_deployment(&target.key, target.revision.number, &context.caller.name, 0).await?;
        let record =
            Record { outcome: DeploymentOutcome::Done, applied: 0, planned: None, error: None, steps: "[]".into() };
        context.store.record_deployment(id, record).await?;
        context.monitors.outdate_topology(&target.key);
    }
    Ok(())
}

pub(crate) async fn problems(context: &Context, request: GetProblems) -> Result<Checked> {
    let target = context.target(&request.scope).await?;
    if target.is_serverless() {
        return Ok(Checked { diagnostics: Vec::new() });
    }
    let Target { revision, group, .. } = target;
    let facts = context.inspect(&group, async |session| facts(&session).await).await?;
    Ok(Checked { diagnostics: against_broker(&revision.solution, &group, facts) })
}

/// What is to be deployed, and what a deployment has learned on its way.
pub(crate) struct Intent<'a> {
    pub target: &'a Target,
    collect: bool,
    /// Why each of some queues could not be emptied.
    pub obstacles: BTreeMap<String, String>,
    /// As it was before this deployment, which is on record from its start.
    last_plain: tokio::sync::OnceCell<LastPlain>,
}

impl<'a> Intent<'a> {
    pub fn new(target: &'a Target, collect: bool) -> Self {
        Self { target, collect, obstacles: BTreeMap::new(), last_plain: Default::default() }
    }
}

pub(super) struct Planned {
    pub plan: Plan,
    pub desired: Topology,
    pub observed: Observed,
    pub deployed: Option<Manifest>,
    session: Arc<Session>,
    facts: BrokerFacts,
}

impl Planned {
    /// Why the user could not apply the whole plan.
    pub async fn missing_right(&self) -> Result<Option<BrokerError>> {
        let session = &self.session;
        let touches_policies =
            self.plan.effects().any(|it| matches!(it, Effect::PutPolicy(_) | Effect::DeletePolicy(_)));
        Ok((touches_policies && !session.management.tags().await?.may_write_policies()).then(|| {
            let reason = format!("{} does not have the tag policymaker", session.login.username);
            BrokerError::AccessRefused { action: "write policies".into(), reason }
        }))
    }
}

pub(super) async fn make(engine: &Shared, intent: &Intent<'_>) -> Result<Planned> {
    let Target { revision, group, names, .. } = intent.target;
    let solution = &*revision.solution;
    require_valid(intent.target)?;
    let reading = engine.inspect(group, async |session| {
        let (mut observed, facts) =
            tokio::try_join!(async { Ok(session.management.observe().await?) }, facts(&session))?;
        if !solution.plain.is_empty() {
            observed.abilities = session.management.abilities().await?;
        }
        let entry = observing::manifest(&session, names, &observed.queues).await?;
        observed.manifest = entry.as_ref().map(|entry| entry.design.clone());
        let passwords = links::observe(&session, intent.target, &mut observed).await?;
        Ok((session, observed, facts, entry, passwords))
    });
    let (session, mut observed, facts, manifest, passwords) = reading.await?;
    let problems = against_broker(solution, group, facts);
    if problems.iter().any(|problem| problem.is_error()) {
        return Err(refusal(intent.target, problems));
    }
    let desired = compile(solution, group, facts.version);
    let last = intent.last_plain.get_or_try_init(|| history::last_plain(engine, intent.target)).await?;
    let mut options = Options { collect: intent.collect, tried_renames: last.renames.clone(), ..Options::default() };
    options.passwords = links::passwords(engine, intent.target, &desired, &passwords).await;
    let mut plan = plan::plan(&desired, &observed, &options);
    // Most plans are empty or only add, and need no more than the listings.
    if plan.steps.iter().any(|step| step.action != Action::Create && step.kind != ObjectKind::Manifest) {
        if !solution.topics.is_empty() {
            (options.tried, options.earlier) = history::designs(engine, intent.target).await?;
        }
        observing::look_closer(&session, names, &plan, &mut observed).await?;
        for (queue, obstacle) in &intent.obstacles {
            observed.loads.entry(queue.clone()).or_default().obstacle = Some(obstacle.clone());
        }
        plan = plan::plan(&desired, &observed, &options);
    }
    if !plan.steps.is_empty()
        && let Some(deployed) = deployed(engine, intent.target, &observed, last, facts.version).await?
    {
        plan.mark_drift(&deployed, &observed);
        plan.steps.iter_mut().for_each(|step| step.drift &= !last.has_left(step));
    }
    plan.warnings.extend(problems.into_iter().map(|warning| warning.message));
    Ok(Planned { plan, desired, observed, deployed: manifest, session, facts })
}

/// What has been changed by hand since the last deployment. None while one is under way.
pub(crate) async fn drift(engine: &Shared, target: &Target) -> Result<Option<Vec<Drifted>>> {
    let Target { revision, group, names, .. } = target;
    let solution = &*revision.solution;
    if (solution.topics.is_empty() && solution.plain.is_empty()) || target.is_serverless() {
        return Ok(Some(Vec::new()));
    }
    let reading = engine.inspect(group, async |session| {
        let mut observed = session.management.observe().await?;
        observed.manifest = observing::manifest(&session, names, &observed.queues).await?.map(|entry| entry.design);
        if !solution.plain.is_empty() {
            observed.abilities = session.management.abilities().await?;
        }
        links::observe(&session, target, &mut observed).await?;
        Ok((observed, supported(session.version().await?)?))
    });
    let (observed, version) = reading.await?;
    if observed.queues.iter().any(|queue| queue.name == names.deployment_lock()) {
        return Ok(None);
    }
    let last = history::last_plain(engine, target).await?;
    let Some(deployed) = deployed(engine, target, &observed, &last, version).await? else {
        return Ok(Some(Vec::new()));
    };
    let mut mending = plan::plan(&deployed, &observed, &Options::default());
    mending.mark_drift(&deployed, &observed);
    // Another machine may have deployed the newest revision.
    let pending = std::cell::LazyCell::new(|| {
        let steps = plan::plan(&compile(solution, group, version), &observed, &Options::default()).steps;
        HashSet::<_>::from_iter(steps.into_iter().map(|step| (step.kind, step.name)))
    });
    let is_drift = |step: &Step| {
        step.drift && !last.has_left(step) && (!step.plain || pending.contains(&(step.kind, step.name.clone())))
    };
    let drifted = mending.steps.into_iter().filter(is_drift).map(|step| {
        let lost = deployed.queues.iter().find(|it| step.kind == ObjectKind::Queue && it.name == step.name);
        let lost = lost.and_then(|queue| names.owner_of(queue)).filter(|owner| owner.role == QueueRole::Party);
        Drifted { name: step.name, lost }
    });
    let mut drifted: Vec<_> = drifted.collect();
    drifted.sort_by(|a, b| (&a.name, a.lost.is_none()).cmp(&(&b.name, b.lost.is_none())));
    drifted.dedup_by(|a, b| a.name == b.name);
    Ok(Some(drifted))
}

/// What the last deployment wanted, as the broker says, or else as this database does.
async fn deployed(
    engine: &Shared,
    target: &Target,
    observed: &Observed,
    last: &LastPlain,
    version: BrokerVersion,
) -> Result<Option<Topology>> {
    let design = match observed.manifest.clone() {
        None => history::last_complete(engine, target).await?.map(|(_, design)| design),
        design => design,
    };
    let solution = design
        .map(|design| Solution { plain: last.plain.clone(), ..design.among(&target.revision.solution, &target.group) });
    Ok(solution.map(|it| compile(&it, &it.groups[0], version)))
}

pub(crate) fn require_valid(target: &Target) -> Result<()> {
    let mut errors = validate(&target.revision.solution);
    errors.retain(|it| it.is_error() && it.concerns(&target.group.name));
    if errors.is_empty() { Ok(()) } else { Err(refusal(target, errors)) }
}

fn refusal(target: &Target, problems: Vec<Diagnostic>) -> ApiError {
    ApiError::invalid_solution(problems, &format!("it cannot be deployed to {}", target.group.name))
}

async fn facts(session: &Session) -> Result<BrokerFacts> {
    let nodes = session.nodes().await?.map(|nodes| nodes.len() as u32);
    Ok(BrokerFacts { version: supported(session.version().await?)?, nodes })
}

pub(crate) fn supported(version: &str) -> Result<BrokerVersion> {
    let oldest = BrokerVersion::OLDEST_SUPPORTED;
    BrokerVersion::parse(version).filter(|version| *version >= oldest).ok_or_else(|| {
        ApiError::new(ErrorCode::Unsupported, format!("Harebell cannot deploy to RabbitMQ {version}"))
            .hint(format!("It needs {oldest} or later, which can dead-letter without losing messages."))
    })
}
