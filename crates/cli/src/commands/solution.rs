//! Whole solutions, and their files.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use harebell_engine::api::{
    ApiError, Check, CreateSolution, DesignView, Diagnostic, Export, GetDesign, Import, ListSolutions, Restore,
    Severity, Subscription, When,
};

use super::unreadable;
use crate::Exit;
use crate::output::{count, describe_diagnostic, note, print_raw, table, time};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the solutions
    Solutions,
    /// Start an empty solution, with the group Local
    New { name: String },
    /// Show the solution's topics, parties, groups and problems
    Show,
    /// Save a solution file as a new revision
    Import {
        file: PathBuf,
        /// Save it under this name in place of the file's
        #[arg(long)]
        name: Option<String>,
    },
    /// Print the solution as a file
    Export {
        #[arg(long, value_enum, default_value_t = Format::Toml)]
        format: Format,
    },
    /// Validate a solution file without saving it
    Check { file: PathBuf },
    /// Save an earlier revision again, as the newest
    Restore { revision: i64 },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Toml,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let solution = session.solution();
    match command {
        Command::Solutions => list(session).await?,
        Command::New { name } => report_saved(session, &session.run(CreateSolution { name }).await?)?,
        Command::Show => session.output.result(&session.run(GetDesign { solution }).await?, describe)?,
        Command::Import { file, name } => import(session, &file, name).await?,
        Command::Export { format: Format::Toml } => {
            let exported = session.run(Export { solution }).await?;
            if session.output.json {
                session.output.result(&exported, |_| Vec::new())?;
            } else {
                print_raw(exported.text.as_bytes())?;
            }
        }
        Command::Check { file } => return check(session, &file).await,
        Command::Restore { revision } => {
            report_saved(session, &session.run(Restore { solution, revision: None, to: revision }).await?)?;
        }
    }
    Ok(Exit::Done)
}

/// What every change to a design prints.
pub fn report_saved(session: &Session, design: &DesignView) -> Result<(), ApiError> {
    describe_all(&design.diagnostics, None).into_iter().for_each(note);
    session.output.result(design, |design| vec![heading(design)])
}

async fn list(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run(ListSolutions {}).await?, |list| {
        if list.solutions.is_empty() {
            return vec!["No solutions yet. Start with `harebell demo`, `connect`, `import` or `new`.".into()];
        }
        let rows = list.solutions.iter().map(|solution| {
            let groups: Vec<&str> = solution.groups.iter().map(|group| group.name.as_str()).collect();
            [solution.name.clone(), solution.revision.to_string(), time(solution.saved_at), groups.join(", ")]
        });
        table(["SOLUTION", "REVISION", "SAVED", "GROUPS"], &[1], rows)
    })
}

async fn import(session: &Session, file: &Path, name: Option<String>) -> Result<(), ApiError> {
    let text = fs::read_to_string(file).map_err(|error| unreadable(file, &error))?;
    let design = session
        .run(Import { text, name })
        .await
        .map_err(|error| ApiError { message: format!("{}: {}", file.display(), error.message), ..error })?;
    report_saved(session, &design)
}

async fn check(session: &Session, file: &Path) -> Result<Exit, ApiError> {
    let text = fs::read_to_string(file).map_err(|error| unreadable(file, &error))?;
    let checked = session.run(Check { text }).await?;
    let errors = checked.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    session.output.result(&checked, |checked| {
        let warnings = checked.diagnostics.len() - errors;
        let mut lines = describe_all(&checked.diagnostics, Some(file));
        lines.push(format!("{}: {}, {}", file.display(), count(errors, "error"), count(warnings, "warning")));
        lines
    })?;
    Ok(if errors == 0 { Exit::Done } else { Exit::Failed })
}

fn describe(design: &DesignView) -> Vec<String> {
    let solution = &design.solution;
    let topics = solution.topics.iter().map(|topic| [topic.name.clone(), topic.subtopics.join(", ")]);
    let parties =
        solution.parties.iter().map(|party| [party.name.clone(), patterns(&party.send), patterns(&party.receive)]);
    let groups = solution.groups.iter().map(|group| {
        let settings = &group.settings;
        let servers: Vec<String> = settings.servers.iter().map(|at| format!("{}:{}", at.host, at.port)).collect();
        let servers = if settings.local { "the private node".into() } else { servers.join(", ") };
        [group.name.clone(), servers, settings.vhost.clone(), if settings.protected { "yes" } else { "no" }.into()]
    });
    let mut sections = vec![
        vec![heading(design)],
        table(["TOPIC", "SUBTOPICS"], &[], topics),
        table(["PARTY", "SENDS", "RECEIVES"], &[], parties),
        table(["GROUP", "SERVERS", "VHOST", "PROTECTED"], &[], groups),
        describe_all(&design.diagnostics, None),
    ];
    sections.retain(|lines| !lines.is_empty());
    sections.join(&String::new())
}

fn heading(design: &DesignView) -> String {
    format!("{}, revision {}: {}", design.solution.name, design.revision, design.summary)
}

fn patterns(subscriptions: &[Subscription]) -> String {
    let described = subscriptions.iter().map(|Subscription { topic, when }| match when {
        None => topic.to_string(),
        Some(When::Named { name }) => format!("{topic} when {name}"),
        Some(When::Inline { .. }) => format!("{topic} on a condition"),
    });
    described.collect::<Vec<_>>().join(", ")
}

fn describe_all(diagnostics: &[Diagnostic], file: Option<&Path>) -> Vec<String> {
    diagnostics.iter().flat_map(|diagnostic| describe_diagnostic(diagnostic, file)).collect()
}
