//! A solution's revisions.

use clap::Subcommand;
use harebell_engine::api::{ApiError, Change, ChangeKind, Compare, GetHistory, Restore};

use super::solution::report_saved;
use crate::output::{or_dash, table, time};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the revisions, newest first
    History {
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
        /// Only those older than this revision
        #[arg(long, value_name = "REVISION")]
        before: Option<i64>,
    },
    /// Say what changed from one revision to another, or to the newest
    Compare { from: i64, to: Option<i64> },
    /// Save an earlier revision again, as the newest
    Restore { revision: i64 },
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let solution = session.solution();
    match command {
        Command::History { limit, before } => {
            session.output.result(&session.run(GetHistory { solution, before, limit: Some(limit) }).await?, |history| {
                let rows = (history.revisions.iter())
                    .map(|it| [it.number.to_string(), time(it.saved_at), it.author.clone(), it.summary.clone()]);
                table(["REVISION", "SAVED", "BY", "CHANGE"], &[0], rows)
            })
        }
        Command::Compare { from, to } => session
            .output
            .result(&session.run(Compare { solution, from, to }).await?, |it| describe_changes(&it.changes)),
        Command::Restore { revision } => {
            report_saved(session, &session.run(Restore { solution, revision: None, to: revision }).await?)
        }
    }
}

pub fn describe_changes(changes: &[Change]) -> Vec<String> {
    if changes.is_empty() {
        return vec!["No differences.".into()];
    }
    let lines = changes.iter().map(|Change { kind, text, before, after, .. }| match kind {
        ChangeKind::Added => format!("+ {text}"),
        ChangeKind::Removed => format!("- {text}"),
        ChangeKind::Renamed => format!("~ {text}"),
        ChangeKind::Changed => format!("~ {text}: {} -> {}", or_dash(before.as_ref()), or_dash(after.as_ref())),
    });
    lines.collect()
}
