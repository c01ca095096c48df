//! What has been deployed, and what groups run.

use clap::Subcommand;
use harebell_engine::api::{
    ApiError, CompareGroups, DeploymentSummary, GetRunning, ListDeployments, Running, ShowDeployment,
};

use super::deploy::describe_result;
use super::history::describe_changes;
use crate::output::{or_dash, table, time, word};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the deployments made from here, or show the steps of one
    Deployments {
        id: Option<i64>,
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
    },
    /// Say which revision the group runs, or how that differs from what another runs
    Running {
        /// List what this group has that the other does not
        #[arg(long, value_name = "GROUP")]
        against: Option<String>,
    },
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (solution, group) = (session.solution(), session.options.group.clone());
    match command {
        Command::Deployments { id: None, limit } => {
            let list = session.run(ListDeployments { solution, group, before: None, limit: Some(limit) }).await?;
            session.output.result(&list, |list| describe(&list.deployments))
        }
        Command::Deployments { id: Some(id), .. } => {
            session.output.result(&session.run(ShowDeployment { solution, id }).await?, |past| {
                let steps = past.summary.error.iter().cloned().chain(past.steps.iter().flat_map(describe_result));
                [describe(std::slice::from_ref(&past.summary)), vec![String::new()], steps.collect()].concat()
            })
        }
        Command::Running { against } => {
            let running = session.run_on_broker(|| GetRunning { scope: session.scope() }).await?;
            let Some(from) = against else { return session.output.result(&running, |it| vec![describe_running(it)]) };
            session.output.result(&session.run(CompareGroups { solution, from, to: running.group }).await?, |it| {
                [
                    vec![describe_running(&it.from), describe_running(&it.to), String::new()],
                    describe_changes(&it.changes),
                ]
                .concat()
            })
        }
    }
}

fn describe(deployments: &[DeploymentSummary]) -> Vec<String> {
    let rows = deployments.iter().map(|it| {
        let steps = format!("{}/{}", it.applied, it.planned);
        [
            it.id.to_string(),
            time(it.started_at),
            it.group.clone(),
            it.revision.to_string(),
            it.author.clone(),
            word(&it.outcome),
            steps,
        ]
    });
    table(["ID", "STARTED", "GROUP", "REVISION", "BY", "OUTCOME", "STEPS"], &[0, 3, 6], rows)
}

fn describe_running(running: &Running) -> String {
    let Some(deployed_at) = running.deployed_at else { return format!("{} runs nothing yet.", running.group) };
    let design = running.revision.map_or("a design that is no revision here".into(), |it| format!("revision {it}"));
    format!(
        "{} runs {design}, deployed by {} at {}.",
        running.group,
        or_dash(running.author.as_ref()),
        time(deployed_at)
    )
}
