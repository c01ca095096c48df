//! Applies an approved plan under the deployment lock, and reads the result back.

use std::collections::HashSet;

use harebell_broker::Deployer;
use harebell_model::plan::Plan;

use super::api::*;
use super::planning;
use crate::connections::Session;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;
use crate::scope::Target;

pub(crate) async fn apply(context: &Context, request: Apply) -> Result<Deployment> {
    let target = context.target(&request.scope).await?;
    target.require_confirmation(request.confirm.as_deref(), "deploy")?;
    deploy(context, &target, &request.fingerprint, &Job::begin(context, request.job)?).await
}

/// An error means that nothing was changed. Once a step has been tried, the answer is a `Deployment`.
pub(crate) async fn deploy(engine: &Shared, target: &Target, approved: &str, job: &Job<'_>) -> Result<Deployment> {
    job.progress("Checking the plan", 0, None);
    let session = job.unless_cancelled(engine.session(&target.group)).await?;
    let deployer = Deployer::lock(&session.login, &target.names).await?;
    let outcome = deploy_locked(engine, target, approved, job, &session, &deployer).await;
    deployer.unlock().await;
    let deployment = outcome?;

    let (solution, group, revision) = (&target.key.solution, &target.key.group, target.revision.number);
    tracing::info!(solution, group, revision, steps = deployment.steps.len(), outcome = ?deployment.outcome, "deployed");
    if matches!(deployment.outcome, DeploymentOutcome::Done | DeploymentOutcome::Partial) {
        // Moving messages off a shared broker is the user's decision. The private node is in this folder anyway.
        engine.store.record_deployment(&target.key, revision, target.group.settings.local).await?;
        engine.collectors.wake();
    }
    Ok(deployment)
}

async fn deploy_locked(
    engine: &Shared,
    target: &Target,
    approved: &str,
    job: &Job<'_>,
    session: &Session,
    deployer: &Deployer,
) -> Result<Deployment> {
    let planned = planning::make(engine, target).await?;
    if planned.plan.fingerprint() != approved {
        return Err(ApiError::new(
            ErrorCode::StalePlan,
            "The design or the broker has changed since this plan was made",
        )
        .hint("Nothing was changed. Look at the new plan, and deploy that."));
    }
    if let Some(error) = planned.missing_right {
        return Err(error.into());
    }
    let plan = planned.plan;
    let (mut done, total) = (0, plan.effects().count() as u64);
    let mut deployment = Deployment { outcome: DeploymentOutcome::Done, steps: Vec::new(), error: None };
    for step in &plan.steps {
        let mut result = StepResult { step: step.clone(), outcome: StepOutcome::Skipped, error: None };
        match &step.effect {
            None => result.outcome = StepOutcome::Blocked,
            // The order is what keeps messages safe, so no step may pass one that failed.
            Some(_) if deployment.outcome != DeploymentOutcome::Done => {}
            Some(_) if job.stop.is_cancelled() => deployment.outcome = DeploymentOutcome::Cancelled,
            Some(effect) => {
                job.progress("Applying the plan", done, Some(total));
                match deployer.apply(effect, &session.management).await {
                    Ok(()) => (result.outcome, done) = (StepOutcome::Applied, done + 1),
                    Err(error) => {
                        (result.outcome, result.error) = (StepOutcome::Failed, Some(error.to_string()));
                        (deployment.outcome, deployment.error) = (DeploymentOutcome::Failed, Some(error.into()));
                    }
                }
            }
        }
        deployment.steps.push(result);
    }
    if deployment.outcome == DeploymentOutcome::Done {
        job.progress("Reading the result back", done, Some(total));
        deployment.error = verify(engine, target, &plan).await.err();
        if deployment.error.is_some() {
            deployment.outcome = DeploymentOutcome::Failed;
        } else if total < plan.steps.len() as u64 {
            deployment.outcome = DeploymentOutcome::Partial;
        }
    }
    Ok(deployment)
}

/// A declaration also succeeds on someone else's object of the same name, so only a fresh plan shows what was done.
async fn verify(engine: &Shared, target: &Target, applied: &Plan) -> Result<()> {
    let blocked: HashSet<_> =
        applied.steps.iter().filter(|step| step.blocked.is_some()).map(|it| (it.kind, &it.name)).collect();
    let left = planning::make(engine, target).await?.plan.steps;
    match left.iter().find(|step| !blocked.contains(&(step.kind, &step.name))) {
        None => Ok(()),
        Some(step) => Err(ApiError::new(
            ErrorCode::BrokerFailed,
            format!("Every step was accepted, but the {} {} is not as designed", step.kind, step.name),
        )
        .hint("Someone may have changed the broker meanwhile. Look at the new plan.")),
    }
}
