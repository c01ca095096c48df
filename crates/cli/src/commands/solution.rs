//! Whole solutions, and their files.

use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use harebell_engine::api::*;

use super::read_text;
use crate::output::{count, describe_diagnostic, note, print_raw, table, time};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the solutions
    Solutions,
    /// Start an empty solution, with the group Local
    New { name: String },
    /// Show the solution's topics, parties, groups and problems
    Show,
    /// Save a solution file, RabbitMQ definitions or AsyncAPI as a new revision
    Import {
        file: PathBuf,
        /// Save it under this name in place of the file's
        #[arg(long)]
        name: Option<String>,
        /// Which to take, of definitions that have several
        #[arg(long)]
        vhost: Option<String>,
    },
    /// Print the solution as a file
    Export {
        #[arg(long, value_enum, default_value_t = Format::Toml)]
        format: Format,
    },
    /// Save a copy of the solution, with an id of its own
    Duplicate { name: String },
    /// Hide the solution. Its history and failed messages are kept, and its brokers are not touched
    Delete,
    /// Bring a deleted solution back
    Undelete { name: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Toml,
    /// One group's topology, for RabbitMQ's own import
    Definitions,
    /// AsyncAPI 3 as JSON, with the names of one group
    Asyncapi,
    /// One group's design as JSON, for its parties to read where it has `manifest = false`
    Manifest,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let solution = session.solution();
    match command {
        Command::Solutions => list(session).await?,
        Command::New { name } => report_saved(session, &session.run(CreateSolution { name }).await?)?,
        Command::Show => session.output.result(&session.run(GetDesign { solution }).await?, describe)?,
        Command::Import { file, name, vhost } => import(session, &file, name, vhost).await?,
        Command::Export { format } => {
            let export =
                |format| session.run(Export { solution, format: Some(format), group: session.options.group.clone() });
            let exported = match format {
                Format::Toml => export(FileFormat::Toml).await?,
                Format::Definitions => export(FileFormat::Definitions).await?,
                Format::Asyncapi => export(FileFormat::AsyncApi).await?,
                Format::Manifest => session.run(ExportManifest { scope: session.scope() }).await?,
            };
            if session.output.json {
                session.output.result(&exported, |_| Vec::new())?;
            } else {
                print_raw(exported.text.as_bytes())?;
            }
        }
        Command::Duplicate { name } => {
            report_saved(session, &session.run(DuplicateSolution { solution, name }).await?)?
        }
        Command::Delete => {
            let solution = session.run(GetDesign { solution }).await?.solution;
            let done = session.run(DeleteSolution { solution: Some(solution.id) }).await?;
            session
                .output
                .result(&done, |_| vec![format!("Deleted {}. `harebell undelete` brings it back.", solution.name)])?;
        }
        Command::Undelete { name } => report_saved(session, &session.run(UndeleteSolution { solution: name }).await?)?,
    }
    Ok(())
}

/// What every change to a design prints.
pub fn report_saved(session: &Session, design: &DesignView) -> Result<(), ApiError> {
    describe_all(&design.diagnostics, None).into_iter().for_each(note);
    session.output.result(design, |design| vec![heading(design)])
}

async fn list(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run(ListSolutions {}).await?, |list| {
        let rows = list.solutions.iter().map(|solution| {
            let groups: Vec<&str> = solution.groups.iter().map(|group| group.name.as_str()).collect();
            [solution.name.clone(), solution.revision.to_string(), time(solution.saved_at), groups.join(", ")]
        });
        let mut lines = match list.solutions.is_empty() {
            true => vec!["No solutions yet. Start with `harebell demo`, `connect`, `import` or `new`.".into()],
            false => table(["SOLUTION", "REVISION", "SAVED", "GROUPS"], &[1], rows),
        };
        lines.extend(list.deleted.iter().map(|it| {
            format!("Deleted: {}, at {}, with {}", it.name, time(it.deleted_at), count(it.unresolved, "failed message"))
        }));
        lines
    })
}

async fn import(
    session: &Session,
    file: &Path,
    name: Option<String>,
    mut vhost: Option<String>,
) -> Result<(), ApiError> {
    let (text, file_name) = (read_text(file)?, Some(file.display().to_string()));
    let request = |name, vhost| Import { text: text.clone(), name, vhost, file_name: file_name.clone() };
    // A solution file names its own solution. Any other goes to the one that is chosen.
    let is_foreign = async || {
        Ok::<_, ApiError>(session.run(Check { import: request(None, None) }).await?.format != FileFormat::Toml)
    };
    let name =
        if name.is_none() && session.solution().is_some() && is_foreign().await? { session.solution() } else { name };
    let report = loop {
        match session.run(request(name.clone(), vhost.clone())).await {
            Err(error) if error.code == ErrorCode::Ambiguous && vhost.is_none() && prompt::is_possible() => {
                let vhosts = session.run(Check { import: request(None, None) }).await?.vhosts;
                table(["VHOST", "OBJECTS"], &[1], vhosts.into_iter().map(|it| [it.name, it.objects.to_string()]))
                    .into_iter()
                    .for_each(note);
                vhost = Some(session.unless_stopped(prompt::line("Which vhost?")).await?);
            }
            outcome => {
                break outcome.map_err(|error| ApiError {
                    message: format!("{}: {}", file.display(), error.message),
                    ..error
                })?;
            }
        }
    };
    describe_all(&report.design.diagnostics, None).into_iter().for_each(note);
    report_left_out(session, &report.left_out)?;
    session.output.result(&report, |report| vec![heading(&report.design)])
}

pub fn report_left_out(session: &Session, left_out: &[LeftOut]) -> Result<(), ApiError> {
    session.output.lines(left_out.iter().map(|it| format!("Left out: {}. {}.", it.what, it.why)))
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
        super::links::list(&solution.links),
        Vec::from_iter(
            (!solution.plain.is_empty())
                .then(|| format!("{}, which `harebell plain list` shows", count(solution.plain.len(), "plain object"))),
        ),
        if solution.alerts.is_empty() { Vec::new() } else { super::alerts::rules::list(&solution.alerts) },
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
        Some(when) => format!("{topic} when {when}"),
    });
    described.collect::<Vec<_>>().join(", ")
}

pub fn describe_all(diagnostics: &[Diagnostic], file: Option<&Path>) -> Vec<String> {
    diagnostics.iter().flat_map(|diagnostic| describe_diagnostic(diagnostic, file)).collect()
}
