//! Plans and deployments.

use clap::Args;
use harebell_engine::api::{
    ApiError, Apply, Deployment, DeploymentOutcome, ErrorCode, MakePlan, PlanView, Risk, Step, StepOutcome,
};

use crate::Exit;
use crate::output::{count, explain, note, or_dash, word};
use crate::prompt;
use crate::session::Session;

#[derive(Args)]
pub struct Plan {
    /// Exit with 3 when there are changes
    #[arg(long)]
    check: bool,
}

pub async fn plan(session: &Session, arguments: Plan) -> Result<Exit, ApiError> {
    let plan = make_plan(session).await?;
    session.output.result(&plan, describe_plan)?;
    Ok(if arguments.check && !plan.steps.is_empty() { Exit::Changes } else { Exit::Done })
}

pub async fn deploy(session: &Session) -> Result<Exit, ApiError> {
    let plan = make_plan(session).await?;
    session.output.lines(describe_plan(&plan))?;
    if plan.steps.is_empty() {
        let nothing = Deployment { outcome: DeploymentOutcome::Done, steps: Vec::new(), error: None };
        session.output.result(&nothing, |_| Vec::new())?;
        return Ok(Exit::Done);
    }

    if session.output.json && !session.options.yes && prompt::is_possible() {
        describe_plan(&plan).into_iter().for_each(note);
    }
    let applicable = plan.steps.iter().filter(|step| step.blocked.is_none()).count();
    session.approve(&format!("Apply {} to {}?", count(applicable, "step"), plan.group)).await?;
    let apply =
        |confirm| Apply { scope: session.scope(), job: session.job(), confirm, fingerprint: plan.fingerprint.clone() };
    let deployment = session.with_group_name(async |confirm| session.run_job(|| apply(confirm.clone())).await).await?;

    session.output.result(&deployment, describe_deployment)?;
    Ok(match deployment.outcome {
        DeploymentOutcome::Done => Exit::Done,
        DeploymentOutcome::Partial => Exit::Partial,
        DeploymentOutcome::Failed | DeploymentOutcome::Cancelled => {
            explain(&deployment.error.unwrap_or_else(|| {
                ApiError::new(ErrorCode::Cancelled, "The deployment was stopped").hint("Deploy again to finish it.")
            }));
            Exit::Failed
        }
    })
}

async fn make_plan(session: &Session) -> Result<PlanView, ApiError> {
    let plan = session.run_on_broker(|| MakePlan { scope: session.scope() }).await?;
    plan.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(plan)
}

fn describe_plan(plan: &PlanView) -> Vec<String> {
    let target = format!("{} (RabbitMQ {})", plan.group, plan.broker_version);
    if plan.steps.is_empty() {
        return vec![format!("Nothing to change: {target} matches revision {}.", plan.revision)];
    }
    let mut lines = Vec::new();
    for step in &plan.steps {
        let risk = if step.risk == Risk::Safe { String::new() } else { format!("  [{}]", word(&step.risk)) };
        lines.push(format!("{}{risk}", title(step)));
        lines.push(format!("        {}", step.reason));
        lines.extend(step.differences.iter().map(|difference| {
            let (before, after) = (or_dash(difference.before.as_ref()), or_dash(difference.after.as_ref()));
            format!("        {}: {before} -> {after}", difference.key)
        }));
        lines.extend(step.blocked.iter().map(|why| format!("        blocked: {why}")));
    }
    let blocked = plan.steps.iter().filter(|step| step.blocked.is_some()).count();
    let blocked = if blocked == 0 { String::new() } else { format!(", {blocked} blocked") };
    lines.extend([String::new(), format!("{} for {target}{blocked}.", count(plan.steps.len(), "step"))]);
    lines
}

fn describe_deployment(deployment: &Deployment) -> Vec<String> {
    let applied = deployment.steps.iter().filter(|result| result.outcome == StepOutcome::Applied).count();
    let mut lines = vec![format!("Applied {applied} of {}.", count(deployment.steps.len(), "step"))];
    for result in &deployment.steps {
        if matches!(result.outcome, StepOutcome::Blocked | StepOutcome::Failed) {
            lines.push(format!("{}: {}", word(&result.outcome), title(&result.step)));
            lines.extend(result.error.as_ref().or(result.step.blocked.as_ref()).map(|why| format!("        {why}")));
        }
    }
    lines
}

fn title(step: &Step) -> String {
    format!("{:7} {} {}", word(&step.action), word(&step.kind), step.name)
}
