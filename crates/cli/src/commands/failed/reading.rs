//! Showing and editing one failed message.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};
use harebell_engine::api::*;
use similar::TextDiff;

use super::{finding, tidying};
use crate::commands::unreadable;
use crate::output::{or_dash, print_raw, table, time, word};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show one message, whole
    Show {
        id: i64,
        /// Print only the body that a resubmit would send
        #[arg(long, conflicts_with = "json")]
        body: bool,
        /// Print that body decompressed
        #[arg(long, requires = "body")]
        opened: bool,
    },
    /// Change what a resubmit sends, and show the difference. The original is kept
    Edit(Edit),
    /// Show how an edited message differs from the original
    Diff { id: i64 },
    /// Write a note on a message. An empty one removes it
    Note { id: i64, text: String },
}

#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true))]
pub struct Edit {
    id: i64,
    #[arg(long, group = "change", value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "file")]
    body: Option<String>,
    /// Take the body from a file, byte for byte
    #[arg(long, group = "change")]
    file: Option<PathBuf>,
    /// Compress that body as the original is
    #[arg(long)]
    compress: bool,
    /// Set a header. It keeps its type, and a new one is a string
    #[arg(long, group = "change", value_name = "NAME=VALUE", value_parser = assignment)]
    header: Vec<(String, String)>,
    /// Set a header with its type, such as int32:retries=5
    #[arg(long, group = "change", value_name = "TYPE:NAME=VALUE", value_parser = typed_assignment)]
    typed_header: Vec<FieldChange>,
    #[arg(long, group = "change", value_name = "NAME")]
    remove_header: Vec<String>,
    /// Set a property, such as content_type=text/xml
    #[arg(long, group = "change", value_name = "NAME=VALUE", value_parser = assignment)]
    property: Vec<(String, String)>,
    #[arg(long, group = "change", value_name = "NAME")]
    remove_property: Vec<String>,
    /// Drop every earlier edit
    #[arg(long, group = "change")]
    original: bool,
    /// Only show the difference
    #[arg(long)]
    dry_run: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

fn typed_assignment(text: &str) -> Result<FieldChange, &'static str> {
    let (kind, rest) = text.split_once(':').ok_or("expected TYPE:NAME=VALUE")?;
    assignment(rest).map(|(name, value)| FieldChange { name, kind: Some(kind.into()), value: Some(value) })
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let output = session.output;
    match command {
        Command::Show { id, body: false, .. } => output.result(&session.run(ShowFailed { id }).await?, whole),
        Command::Show { id, body: true, opened } => print_body(session, id, opened).await,
        Command::Diff { id } => output.result(&session.run(ShowFailed { id }).await?, difference),
        Command::Edit(arguments) => edit(session, arguments).await,
        Command::Note { id, text } => output.result(&session.run(NoteFailed { id, note: text }).await?, |_| {
            vec![format!("Saved the note on message {id}.")]
        }),
    }
}

/// Byte for byte into a pipe or a file, and harmless on a terminal.
async fn print_body(session: &Session, id: i64, wants_opened: bool) -> Result<(), ApiError> {
    let message = session.run(ShowFailed { id }).await?;
    let (body, opened) = match message.edited_body {
        Some(edited) => (edited, message.edited_opened),
        None => (message.contents.body, message.contents.opened),
    };
    let body = match opened.filter(|_| wants_opened) {
        Some(Opened { body, problem, .. }) => {
            body.ok_or(ApiError::new(ErrorCode::Unsupported, problem.unwrap_or_default()))?
        }
        None => body,
    };
    if io::stdout().is_terminal() { session.output.lines(lines(&body.data)) } else { print_raw(&body.into_bytes()?) }
}

async fn edit(session: &Session, edit: Edit) -> Result<(), ApiError> {
    let body = match &edit.file {
        Some(file) => Some(Body::base64(&std::fs::read(file).map_err(|error| unreadable(file, &error))?)),
        None => edit.body.map(|data| Body { encoding: Encoding::Text, data }),
    };
    let changes = |set: Vec<(String, String)>, removed: Vec<String>| {
        let all = removed
            .into_iter()
            .map(|name| (name, None))
            .chain(set.into_iter().map(|(name, value)| (name, Some(value))));
        all.map(|(name, value)| FieldChange { name, kind: None, value })
    };
    let (id, dry_run) = (edit.id, edit.dry_run);
    let request = EditFailed {
        id,
        body: body.map(Some),
        compress: edit.compress,
        headers: changes(edit.header, edit.remove_header).chain(edit.typed_header).collect(),
        properties: changes(edit.property, edit.remove_property).collect(),
        reset: edit.original,
        dry_run,
    };
    session.output.result(&session.run(request).await?, |message| {
        let (will, which) =
            (if dry_run { "would" } else { "will" }, if message.row.edited { "as edited" } else { "as it was" });
        let mut lines = if message.row.edited { difference(message) } else { Vec::new() };
        lines.push(format!("Message {id} {will} be resubmitted {which}."));
        lines
    })
}

fn difference(message: &FailedMessage) -> Vec<String> {
    let mut found = Vec::new();
    for FieldDifference { is_header, name, before, after } in &message.changes {
        let part = if *is_header { "header" } else { "property" };
        let sides = [('-', before), ('+', after)].into_iter().filter_map(|(sign, field)| Some((sign, field.as_ref()?)));
        found.extend(sides.map(|(sign, field)| format!("{sign}{part} {name} ({}): {}", field.kind, field.value)));
    }
    if let Some(edited) = &message.edited_body {
        let (before, after) =
            (readable(&message.contents.body, &message.contents.opened), readable(edited, &message.edited_opened));
        let diff =
            TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(&before.data, &after.data);
        found.extend(lines(
            &diff.unified_diff().missing_newline_hint(false).header("original body", "edited body").to_string(),
        ));
    }
    if found.is_empty() { vec![format!("Message {} reads the same as the original.", message.row.id)] } else { found }
}

fn readable<'a>(body: &'a Body, opened: &'a Option<Opened>) -> &'a Body {
    opened.as_ref().and_then(|opened| opened.body.as_ref()).unwrap_or(body)
}

fn whole(message: &FailedMessage) -> Vec<String> {
    let (row, contents) = (&message.row, &message.contents);
    let listed = |names: &[String]| Some(names.join(", ")).filter(|list| !list.is_empty());
    let facts = [
        ("Status", Some(word(&row.status))),
        ("Duplicate", row.possible_duplicate.then(|| "Possibly: it came again after a crash, and has no id".into())),
        ("Reason", Some(row.reason.clone())),
        ("Framework", row.framework.clone()),
        ("Exception", row.exception_type.clone()),
        ("Error", row.error.clone()),
        ("Failed in", row.origin_queue.clone()),
        ("Origin", row.origin_note.clone()),
        ("Candidates", listed(&row.origin_candidates.0)),
        ("Party", row.party.clone()),
        ("Host", row.host.clone()),
        ("Attempts", row.attempts.map(|attempts| attempts.to_string())),
        ("Exchange", Some(row.exchange.clone())),
        ("Routing key", Some(row.routing_key.clone())),
        ("Type", row.message_type.clone()),
        ("Failed", Some(time(row.failed_at))),
        ("Collected", Some(format!("{} from {}", time(row.collected_at), row.source_queue))),
        (if row.status == FailedStatus::Discarded { "Discarded" } else { "Resolved" }, row.resolved_at.map(time)),
        ("Last resubmit", row.resubmit_error.clone()),
        ("Not resent", listed(&message.cleaned)),
        ("Caveat", contents.caveat.clone()),
        ("Compression", contents.opened.as_ref().and_then(|opened| opened.problem.clone())),
        ("Note", row.note.clone()),
    ];
    let mut all = vec![format!("Message {}", row.id)];
    for (label, value) in facts {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        all.extend(
            labels.zip(value.iter().flat_map(|it| it.lines())).map(|(label, line)| format!("{label:14} {line}")),
        );
    }

    let mut section = |section: Vec<String>| all.extend([String::new()].into_iter().chain(section));
    let titled = |title: String, lines: Vec<String>| [vec![title], lines].concat();
    if let Some(trace) = &contents.stack_trace {
        section(titled("STACK TRACE".into(), lines(trace)));
    }
    for (title, fields) in [("PROPERTY", &contents.properties), ("HEADER", &contents.headers)] {
        let value = |it: &Field| {
            if Some(&it.value) == contents.stack_trace.as_ref() { "(above)".into() } else { it.value.clone() }
        };
        if !fields.is_empty() {
            section(table(
                [title, "TYPE", "VALUE"],
                &[],
                fields.iter().map(|it| [it.name.clone(), it.kind.into(), value(it)]),
            ));
        }
    }
    if !contents.deaths.is_empty() {
        let rows = contents.deaths.iter().map(|death| {
            [death.queue.clone(), death.reason.clone(), or_dash(death.count), or_dash(death.time.map(time))]
        });
        section(table(["DEAD-LETTERED FROM", "REASON", "TIMES", "AT"], &[2], rows));
    }
    if message.chain.len() > 1 {
        section(titled("EACH TIME THAT IT FAILED".into(), finding::rows(&message.chain)));
    }
    if !message.actions.is_empty() {
        section(tidying::entries(&message.actions));
    }
    let body = readable(&contents.body, &contents.opened);
    let opened = contents
        .opened
        .as_ref()
        .filter(|it| it.body.is_some())
        .map(|it| format!(" (opened from {})", word(&it.compression)));
    let encoding = if body.encoding == Encoding::Base64 { " (base64)" } else { "" };
    section(titled(format!("BODY{}{encoding}", opened.unwrap_or_default()), lines(&body.data)));
    if row.edited {
        section(titled("EDITS".into(), difference(message)));
    }
    all
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.replace('\t', "    ")).collect()
}
