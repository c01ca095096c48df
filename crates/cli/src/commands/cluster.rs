//! Scaling a cluster up and down.

use clap::Subcommand;
use harebell_engine::api::{
    ApiError, ApplyCluster, ClusterAction, ClusterChange, ClusterStep, ClusterView, NodeShare, PlanCluster, Readiness,
    Retirement, Risk, StepOutcome,
};

use crate::Exit;
use crate::output::{count, note, or_dash, table, word};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show what each node carries, and what would even that out. It changes nothing
    Plan {
        /// Show what lives on this node, what would move it away, and whether the node is safe to stop
        #[arg(long, value_name = "NODE")]
        retire: Option<String>,
        /// Exit with 3 when there are steps, or with --retire, unless the node is safe to stop
        #[arg(long)]
        check: bool,
    },
    /// Spread replicas, leaders and parties over the nodes
    Balance,
    /// Move queues, replicas and parties off a node. Exits with 4 unless it is then safe to stop
    Retire {
        /// Such as rabbit@host
        node: String,
    },
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let request = |retire| PlanCluster { scope: session.scope(), retire };
    match command {
        Command::Plan { retire, check } => {
            let view = plan(session, &request(retire)).await?;
            session.output.result(&view, describe)?;
            Ok(if check && !is_finished(&view) { Exit::Changes } else { Exit::Done })
        }
        Command::Balance => apply(session, request(None)).await,
        Command::Retire { node } => apply(session, request(Some(node))).await,
    }
}

async fn plan(session: &Session, request: &PlanCluster) -> Result<ClusterView, ApiError> {
    let view = session.run_on_broker(|| request.clone()).await?;
    view.plan.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(view)
}

async fn apply(session: &Session, request: PlanCluster) -> Result<Exit, ApiError> {
    let view = plan(session, &request).await?;
    session.output.lines(describe(&view))?;
    let change = match view.plan.steps.iter().filter(|step| step.is_automatic()).count() {
        0 => ClusterChange { left: Some(view), ..ClusterChange::default() },
        steps => {
            if session.output.json && !session.options.yes && prompt::is_possible() {
                describe(&view).into_iter().for_each(note);
            }
            session.approve(&format!("Apply {} to the cluster of {}?", count(steps, "step"), view.group)).await?;
            let (job, fingerprint) = (session.job(), view.fingerprint);
            let apply = |confirm| ApplyCluster {
                plan: request.clone(),
                job: job.clone(),
                confirm,
                fingerprint: fingerprint.clone(),
            };
            session.with_group_name(async |confirm| session.run_job(|| apply(confirm.clone())).await).await?
        }
    };
    session.output.result(&change, describe_change)?;
    if let Some(why) = &change.stopped {
        note(format!("error: {why}"));
        note("hint: Run it again to go on from here.");
    }
    Ok(match &change.left {
        _ if change.stopped.is_some() || change.steps.iter().any(|it| it.outcome == StepOutcome::Failed) => {
            Exit::Failed
        }
        Some(left) if is_finished(left) => Exit::Done,
        _ => Exit::Partial,
    })
}

fn is_finished(view: &ClusterView) -> bool {
    view.plan.retirement.as_ref().map_or(view.plan.steps.is_empty(), |it| it.readiness == Readiness::Safe)
}

fn describe_change(change: &ClusterChange) -> Vec<String> {
    if change.steps.is_empty() {
        return Vec::new();
    }
    let applied = change.steps.iter().filter(|it| it.outcome == StepOutcome::Applied).count();
    let mut lines = vec![String::new(), format!("Applied {applied} of {}.", count(change.steps.len(), "step"))];
    for result in change.steps.iter().filter(|it| it.outcome == StepOutcome::Failed) {
        lines.push(format!("failed: {}", title(&result.step)));
        lines.extend(result.error.iter().map(|why| format!("        {why}")));
        lines.extend(result.step.command.iter().map(|command| format!("        $ {command}")));
    }
    lines.extend(change.left.iter().flat_map(|left| [vec![String::new()], describe(left)].concat()));
    lines
}

fn describe(view: &ClusterView) -> Vec<String> {
    let plan = &view.plan;
    let header = [
        "NODE",
        "STATE",
        "SERVER",
        "CLASSIC",
        "REPLICAS",
        "LEADERS",
        "MANIFEST",
        "PARTIES",
        "OTHER QUEUES",
        "OTHER CLIENTS",
    ];
    let mut parts = vec![table(header, &[3, 4, 5, 7, 8, 9], plan.nodes.iter().map(row))];
    parts.extend(plan.retirement.iter().flat_map(residents));
    let steps = |heading: &str, test: fn(&&ClusterStep) -> bool| {
        let lines: Vec<_> = plan.steps.iter().filter(test).flat_map(describe_step).collect();
        (!lines.is_empty()).then(|| [vec![heading.into()], lines].concat())
    };
    parts.extend(steps("Harebell can do", |step| step.is_automatic()));
    parts.extend(steps("For you to run", |step| step.manual.is_some() && step.blocked.is_none()));
    parts.extend(steps("Not yet", |step| step.blocked.is_some()));
    parts.push(match &plan.retirement {
        Some(retirement) => verdict(retirement),
        None if plan.steps.is_empty() => vec![format!("Nothing to even out in the cluster of {}.", view.group)],
        None => {
            let cause = plan.imbalance.as_ref().map(|it| format!("{it}. ")).unwrap_or_default();
            vec![format!("{cause}{} would even out the cluster of {}.", count(plan.steps.len(), "step"), view.group)]
        }
    });
    parts.join(&String::new())
}

fn row(node: &NodeShare) -> [String; 10] {
    let states = [(!node.running, "down"), (node.drained, "drained"), (node.alarm, "alarm"), (node.leaving, "leaving")];
    [
        node.name.clone(),
        states.into_iter().find(|(holds, _)| *holds).map_or("running", |(_, state)| state).into(),
        or_dash(node.servers.first()),
        node.classic_queues.to_string(),
        node.replicas.to_string(),
        node.leaders.to_string(),
        if node.manifest { "yes" } else { "no" }.into(),
        node.parties.to_string(),
        node.other_queues.to_string(),
        node.other_connections.to_string(),
    ]
}

fn residents(retirement: &Retirement) -> Vec<Vec<String>> {
    let queues = retirement.queues.iter().map(|it| {
        let whose = if it.ours { "ours" } else { "other" };
        [
            it.name.clone(),
            it.vhost.clone(),
            it.kind.clone(),
            whose.into(),
            word(&it.stake).replace('_', " "),
            or_dash(it.messages),
        ]
    });
    let clients = retirement.clients.iter().map(|it| [it.name.clone(), it.host.clone(), it.connections.to_string()]);
    let tables = [
        table(["QUEUE ON THE NODE", "VHOST", "TYPE", "WHOSE", "AT STAKE", "MESSAGES"], &[5], queues),
        table(["CLIENT OF THE NODE", "HOST", "CONNECTIONS"], &[2], clients),
    ];
    tables.into_iter().filter(|lines| lines.len() > 1).collect()
}

fn verdict(retirement: &Retirement) -> Vec<String> {
    let Retirement { node, readiness, concerns, cautions, commands, .. } = retirement;
    let headline = match readiness {
        Readiness::Safe => format!("{node} is safe to stop."),
        Readiness::Unsafe => format!("{node} is not safe to stop."),
        Readiness::Unknown => format!("Harebell cannot tell whether {node} is safe to stop."),
    };
    let facts = concerns.iter().chain(cautions).map(|fact| format!("  {fact}"));
    [headline].into_iter().chain(facts).chain(commands.iter().map(|command| format!("  $ {command}"))).collect()
}

fn describe_step(step: &ClusterStep) -> Vec<String> {
    let risk = if step.risk == Risk::Safe { String::new() } else { format!("  [{}]", word(&step.risk)) };
    let messages =
        step.messages.filter(|it| *it > 0).map(|it| format!(" ({})", count(it, "message"))).unwrap_or_default();
    let command = step.command.as_ref().filter(|_| step.blocked.is_none() && step.manual.is_some());
    let details =
        [Some(step.reason.clone()), step.blocked.clone().or(step.manual.clone()), command.map(|it| format!("$ {it}"))];
    let details = details.into_iter().flatten().map(|line| format!("      {line}"));
    [format!("  {}{messages}{risk}", title(step))].into_iter().chain(details).collect()
}

fn title(step: &ClusterStep) -> String {
    let (subject, from, to) = (&step.subject, or_dash(step.from.as_ref()), or_dash(step.to.as_ref()));
    match step.action {
        ClusterAction::AddServer => format!("Add the server {subject}, for {to}"),
        ClusterAction::AddReplica => format!("Add a replica of {subject} on {to}"),
        ClusterAction::MoveParties => "Tell parties where to connect".into(),
        ClusterAction::CloseConnection => format!("Close the connection {subject}"),
        ClusterAction::MoveQueue if subject.is_empty() => "Finish an interrupted move".into(),
        ClusterAction::MoveQueue => format!("Move {subject} to {to}"),
        ClusterAction::RemoveReplica => format!("Remove the replica of {subject} on {from}"),
        ClusterAction::Rebalance => "Rebalance the leaders".into(),
        ClusterAction::DropServer => format!("Drop the server {subject}"),
    }
}
