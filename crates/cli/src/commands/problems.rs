//! What is wrong with a design, and the fixes for it.

use std::path::PathBuf;

use clap::Subcommand;
use harebell_engine::api::{ApiError, Check, Checked, ErrorCode, GetDesign, Import, Severity};

use super::design::save;
use super::read_text;
use super::solution::describe_all;
use crate::Exit;
use crate::output::{count, describe_diagnostic};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Validate a file without importing it, or else the saved solution, and run its routing tests
    Check { file: Option<PathBuf> },
    /// Apply the fix that `check` gave this number
    Fix { number: usize },
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let saved = async || session.run(GetDesign { solution: session.solution() }).await;
    let (subject, diagnostics, lines) = match command {
        Command::Check { file: Some(file) } => {
            let import = Import {
                text: read_text(&file)?,
                name: None,
                vhost: None,
                file_name: Some(file.display().to_string()),
            };
            let diagnostics = session.run(Check { import }).await?.diagnostics;
            let lines = describe_all(&diagnostics, Some(&file));
            (file.display().to_string(), diagnostics, lines)
        }
        Command::Check { file: None } => {
            let design = saved().await?;
            let lines = design.diagnostics.iter().zip(1..).flat_map(|(diagnostic, number)| {
                let fix = diagnostic.fix.as_ref().map(|fix| format!("  `harebell fix {number}`: {}", fix.label));
                describe_diagnostic(diagnostic, None).into_iter().chain(fix)
            });
            let lines = lines.collect();
            (design.solution.name, design.diagnostics, lines)
        }
        Command::Fix { number } => {
            let design = saved().await?;
            let fix =
                design.diagnostics.into_iter().nth(number.wrapping_sub(1)).and_then(|it| it.fix).ok_or_else(|| {
                    ApiError::new(ErrorCode::NotFound, format!("There is no fix {number}"))
                        .hint("`harebell check` lists them.")
                })?;
            return save(session, fix.edit, Some(design.revision)).await.map(|()| Exit::Done);
        }
    };
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let total = format!("{subject}: {}, {}", count(errors, "error"), count(diagnostics.len() - errors, "warning"));
    session.output.result(&Checked { diagnostics }, |_| [lines, vec![total]].concat())?;
    Ok(if errors == 0 { Exit::Done } else { Exit::Failed })
}
