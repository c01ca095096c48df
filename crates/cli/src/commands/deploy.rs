//! Plans and deployments.

use clap::Args;
use harebell_engine::api::{
    ApiError, Apply, CreateVhost, Deployment, DeploymentOutcome, Difference, ErrorCode, GetRunning, GetVhost, MakePlan,
    PlanView, Risk, Scope, Step, StepOutcome, StepResult,
};

use crate::Exit;
use crate::output::{count, explain, note, or_dash, word};
use crate::prompt;
use crate::session::Session;

#[derive(Args)]
pub struct Plan {
    /// Exit with 3 when there are changes, or drift
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    choices: Choices,
}

#[derive(Args)]
pub struct Deploy {
    /// Create the group's vhost if it is missing
    #[arg(long)]
    create_vhost: bool,
    #[command(flatten)]
    choices: Choices,
}

#[derive(Args)]
pub struct Choices {
    /// An earlier revision, to roll back to
    #[arg(long, value_name = "N")]
    revision: Option<i64>,
    /// The revision that another group runs, to promote it
    #[arg(long, value_name = "GROUP", conflicts_with = "revision")]
    from: Option<String>,
    /// Move the messages of queues that are to be removed to the failed messages, so that those can go
    #[arg(long)]
    collect: bool,
}

pub async fn plan(session: &Session, arguments: Plan) -> Result<Exit, ApiError> {
    let plan = make_plan(session, &arguments.choices.request(session).await?).await?;
    session.output.result(&plan, describe_plan)?;
    Ok(if arguments.check && !plan.steps.is_empty() { Exit::Changes } else { Exit::Done })
}

pub async fn deploy(session: &Session, arguments: Deploy) -> Result<Exit, ApiError> {
    let request = arguments.choices.request(session).await?;
    let plan = match make_plan(session, &request).await {
        Err(missing) if missing.code == ErrorCode::VhostMissing => {
            create_vhost(session, missing, arguments.create_vhost).await?;
            make_plan(session, &request).await?
        }
        plan => plan?,
    };
    session.output.lines(describe_plan(&plan))?;
    if plan.steps.is_empty() {
        let nothing = Deployment { id: None, outcome: DeploymentOutcome::Done, steps: Vec::new(), error: None };
        session.output.result(&nothing, |_| Vec::new())?;
        return Ok(Exit::Done);
    }

    if session.output.json && !session.options.yes && prompt::is_possible() {
        describe_plan(&plan).into_iter().for_each(note);
    }
    let applicable = plan.steps.iter().filter(|step| step.blocked.is_none()).count();
    session.approve(&format!("Apply {} to {}?", count(applicable, "step"), plan.group)).await?;
    let (job, fingerprint) = (session.job(), plan.fingerprint);
    let apply = |confirm| Apply { plan: request.clone(), job: job.clone(), confirm, fingerprint: fingerprint.clone() };
    let deployment = session.with_group_name(async |confirm| session.run_job(|| apply(confirm.clone())).await).await?;

    session.output.result(&deployment, |deployment| describe_results(&deployment.steps))?;
    Ok(match deployment.outcome {
        DeploymentOutcome::Done => Exit::Done,
        DeploymentOutcome::Partial => Exit::Partial,
        _ => {
            explain(&deployment.error.unwrap_or_else(|| {
                ApiError::new(ErrorCode::Cancelled, "The deployment was stopped")
                    .hint("Deploy again to finish it. Until then, messages of a queue that was being replaced wait in holding queues.")
            }));
            Exit::Failed
        }
    })
}

impl Choices {
    async fn request(self, session: &Session) -> Result<MakePlan, ApiError> {
        let mut revision = self.revision;
        if let Some(group) = self.from {
            let running = session.run(GetRunning { scope: Scope { group: Some(group), ..session.scope() } }).await?;
            let problem =
                if running.deployed_at.is_some() { "a design that is no revision here" } else { "nothing yet" };
            revision = Some(running.revision.ok_or_else(|| {
                ApiError::new(ErrorCode::NotFound, format!("{} runs {problem}", running.group))
                    .hint("Deploy to it, or import the file that it was deployed from.")
            })?);
        }
        Ok(MakePlan { scope: session.scope(), revision, collect: Some(self.collect) })
    }
}

/// A mistyped name must not become a vhost, so `--yes` alone does not make one.
async fn create_vhost(session: &Session, missing: ApiError, is_asked_for: bool) -> Result<(), ApiError> {
    if !is_asked_for {
        let offer = session.run(GetVhost { scope: session.scope() }).await.ok().filter(|offer| offer.may_create);
        let Some(offer) = offer else { return Err(missing) };
        if session.options.yes || !prompt::is_possible() {
            return Err(missing.hint("Correct the group's vhost, or create it: `harebell deploy --create-vhost`."));
        }
        session.approve(&format!("There is no vhost {:?}. Create it?", offer.vhost)).await?;
    }
    session
        .with_group_name(async |confirm| session.run(CreateVhost { scope: session.scope(), confirm }).await)
        .await
        .map(drop)
}

async fn make_plan(session: &Session, request: &MakePlan) -> Result<PlanView, ApiError> {
    let plan = session.run_on_broker(|| request.clone()).await?;
    plan.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(plan)
}

/// By topic and party, which is not the order in which the steps run.
fn describe_plan(plan: &PlanView) -> Vec<String> {
    if plan.in_memory {
        return vec![format!("Nothing to deploy: every topic of {} is in memory.", plan.group)];
    }
    let nodes = plan.nodes.map(|nodes| format!(", {}", count(nodes, "node"))).unwrap_or_default();
    let target = format!("{} (RabbitMQ {}{nodes})", plan.group, plan.broker_version);
    if plan.steps.is_empty() {
        return vec![format!("Nothing to change: {target} matches revision {}.", plan.revision)];
    }
    let mut steps: Vec<_> = plan.steps.iter().collect();
    steps.sort_by_key(|step| (step.topic.is_none(), !step.plain, &step.topic, &step.party));
    let mut lines = Vec::new();
    for steps in steps.chunk_by(|a, b| (&a.topic, &a.party, a.plain) == (&b.topic, &b.party, b.plain)) {
        lines.push(match (&steps[0].topic, &steps[0].party) {
            (Some(topic), Some(party)) => format!("{topic}, {party}"),
            _ if steps[0].plain => "Plain objects".into(),
            (topic, _) => topic.clone().unwrap_or_else(|| "The whole solution".into()),
        });
        lines.extend(steps.iter().flat_map(|step| describe_step(step)));
        lines.push(String::new());
    }
    let those = |word: &str, test: fn(&&Step) -> bool| match plan.steps.iter().filter(test).count() {
        0 => String::new(),
        number => format!(", {number} {word}"),
    };
    let (blocked, drift) = (those("blocked", |step| step.blocked.is_some()), those("to mend drift", |step| step.drift));
    lines.push(format!(
        "{} to deploy revision {} to {target}{drift}{blocked}.",
        count(plan.steps.len(), "step"),
        plan.revision
    ));
    lines.extend(plan.steps.iter().any(|step| step.can_collect).then(|| COLLECT.into()));
    lines
}

const COLLECT: &str = "With --collect, the messages of kept queues become failed messages, and the queues are removed.";

fn describe_step(step: &Step) -> Vec<String> {
    let marks = [(step.risk != Risk::Safe).then(|| word(&step.risk)), step.drift.then(|| "drift".into())];
    let marks: String = marks.into_iter().flatten().map(|mark| format!("  [{mark}]")).collect();
    let differences = step.differences.iter().map(|Difference { key, before, after }| match (before, after) {
        (None, None) => key.clone(),
        _ => format!("{key}: {} -> {}", or_dash(before.as_ref()), or_dash(after.as_ref())),
    });
    let messages = step.messages.filter(|messages| *messages > 0 || !step.consumers.is_empty());
    let affected = messages.map(|messages| {
        format!("affects {} and {}", count(messages, "message"), count(step.consumers.len(), "consumer"))
    });
    let blocked = step.blocked.iter().map(|why| format!("blocked: {why}"));
    let details = [step.reason.clone()].into_iter().chain(differences).chain(affected).chain(blocked);
    [format!("  {}{marks}", title(step))].into_iter().chain(details.map(|line| format!("          {line}"))).collect()
}

fn describe_results(results: &[StepResult]) -> Vec<String> {
    let applied = results.iter().filter(|result| result.outcome == StepOutcome::Applied).count();
    let problems = results.iter().filter(|it| matches!(it.outcome, StepOutcome::Blocked | StepOutcome::Failed));
    [format!("Applied {applied} of {}.", count(results.len(), "step"))]
        .into_iter()
        .chain(problems.flat_map(describe_result))
        .collect()
}

pub fn describe_result(result: &StepResult) -> Vec<String> {
    let why = result.error.as_ref().or(result.step.blocked.as_ref()).map(|why| format!("        {why}"));
    [format!("{}: {}", word(&result.outcome), title(&result.step))].into_iter().chain(why).collect()
}

fn title(step: &Step) -> String {
    format!("{:7} {} {}", word(&step.action), word(&step.kind), step.name)
}
