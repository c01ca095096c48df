//! Discarding, retention, export and import, and the audit trail.

use std::path::PathBuf;

use clap::Subcommand;
use harebell_engine::api::*;

use super::choice::Choice;
use super::{exit, keyword};
use crate::Exit;
use crate::output::{count, note, or_dash, print_raw, table, time, word};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Put messages aside without sending them. It can be undone
    Discard(Choice),
    /// Mark messages as resolved without sending them
    Resolve(Choice),
    /// Make messages unresolved again. With --all, the discarded ones
    Restore(Choice),
    /// Take back a discard, a resolve or a restore
    Undo {
        /// Its number in the audit trail
        entry: i64,
    },
    /// Show or set after how many days messages are removed for good
    Retention {
        /// Days, or never
        #[arg(long, value_name = "DAYS", value_parser = days)]
        resolved: Option<Days>,
        #[arg(long, value_name = "DAYS", value_parser = days)]
        discarded: Option<Days>,
        /// These have not been delivered
        #[arg(long, value_name = "DAYS", value_parser = days)]
        unresolved: Option<Days>,
    },
    /// Remove what is past its retention now, as the window and `serve` do every hour
    Tidy,
    /// Print messages, whole, for `failed import` or a spreadsheet
    Export {
        /// jsonl or csv
        #[arg(long, default_value = "jsonl", value_parser = keyword::<ExportFormat>)]
        format: ExportFormat,
        #[command(flatten)]
        choice: Choice,
    },
    /// Add the messages of an export, but for those that the group has
    Import {
        file: PathBuf,
        /// jsonl or csv [default: by the file's ending]
        #[arg(long, value_parser = keyword::<ExportFormat>)]
        format: Option<ExportFormat>,
    },
    /// List who did what, newest first
    Audit {
        /// At most this many [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        /// Only entries with a lower number
        #[arg(long, value_name = "N")]
        before: Option<i64>,
    },
}

#[derive(Clone, Copy)]
pub struct Days(Option<u32>);

fn days(text: &str) -> Result<Days, &'static str> {
    let days = (text != "never").then(|| text.trim_end_matches('d').parse());
    days.transpose().map(Days).map_err(|_| "expected a number of days, or never")
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let (scope, output, job) = (|| session.scope(), session.output, || session.job());
    match command {
        Command::Discard(choice) => return mark(session, choice, Mark::Discarded).await,
        Command::Resolve(choice) => return mark(session, choice, Mark::Resolved).await,
        Command::Restore(choice) => return mark(session, choice, Mark::Unresolved).await,
        Command::Undo { entry } => {
            let undone = session.run_job(|| UndoMark { action: entry, job: job() }).await?;
            output.result(&undone, |undone| vec![format!("Undone for {}.", count(undone.changed, "message"))])?
        }
        Command::Retention { resolved, discarded, unresolved } => {
            retention(session, [resolved, discarded, unresolved]).await?
        }
        Command::Tidy => output.result(&session.run_job(|| Tidy { scope: scope(), job: job() }).await?, |it| {
            vec![format!(
                "Removed {} resolved, {} discarded and {} unresolved.",
                it.resolved, it.discarded, it.unresolved
            )]
        })?,
        Command::Export { format, choice } => export(session, choice, format).await?,
        Command::Import { file, format } => {
            let is_csv = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
            let format = format.unwrap_or(if is_csv { ExportFormat::Csv } else { ExportFormat::Jsonl });
            let (text, file) = match session.remote() {
                Some(_) => (read_for_service(&file)?, None),
                None => (String::new(), Some(file)),
            };
            let request =
                || ImportFailed { scope: scope(), job: job(), format, text: text.clone(), file: file.clone() };
            output.result(&session.run_job(request).await?, |done| {
                let had =
                    (done.already_stored > 0).then(|| format!(" The group had {} more already.", done.already_stored));
                vec![format!("Imported {}.{}", count(done.imported, "message"), had.unwrap_or_default())]
            })?
        }
        Command::Audit { limit, before } => output
            .result(&session.run(ListAudit { scope: scope(), before, limit }).await?, |trail| {
                entries(&trail.entries)
            })?,
    }
    Ok(Exit::Done)
}

async fn mark(session: &Session, choice: Choice, mark: Mark) -> Result<Exit, ApiError> {
    let limit = choice.limit;
    let selection = choice.selection(session, (mark == Mark::Unresolved).then_some(FailedStatus::Discarded)).await?;
    let request = |confirm| MarkFailed {
        scope: session.scope(),
        job: session.job(),
        confirm,
        selection: selection.clone(),
        limit,
        mark,
    };
    let marked = session.with_group_name(async |confirm| session.run_job(|| request(confirm.clone())).await).await?;
    session.output.result(&marked, |Marked { changed, unchanged, action }| {
        let verb = match mark {
            Mark::Discarded => "Discarded",
            Mark::Resolved => "Resolved",
            Mark::Unresolved => "Restored",
        };
        let left =
            (*unchanged > 0).then(|| format!("Left {unchanged} alone: closed or restored already, or being sent."));
        let undo =
            action.filter(|_| *changed > 0).map(|entry| format!("`harebell failed undo {entry}` takes that back."));
        [Some(format!("{verb} {}.", count(changed, "message"))), left, undo].into_iter().flatten().collect()
    })?;
    Ok(exit(marked.unchanged == 0))
}

async fn retention(session: &Session, given: [Option<Days>; 3]) -> Result<(), ApiError> {
    let mut view = session.run(GetRetention { scope: session.scope(), retention: None }).await?;
    if given.iter().any(Option::is_some) {
        let mut retention = view.retention;
        let slots = [&mut retention.resolved_days, &mut retention.discarded_days, &mut retention.unresolved_days];
        slots.into_iter().zip(given).for_each(|(slot, given)| *slot = given.map_or(*slot, |Days(days)| days));
        if let Some(days) = retention.unresolved_days.filter(|_| given[2].is_some()) {
            let due =
                session.run(GetRetention { scope: session.scope(), retention: Some(retention) }).await?.due.unresolved;
            session
                .approve(&format!(
                    "Remove undelivered messages for good after {}, {due} of them now?",
                    count(days, "day")
                ))
                .await?;
        }
        view = session
            .with_group_name(async |confirm| {
                session.run(SetRetention { scope: session.scope(), confirm, retention }).await
            })
            .await?;
    }
    session.output.result(&view, |RetentionView { retention, due }| {
        let rows = [
            ("resolved", retention.resolved_days, due.resolved),
            ("discarded", retention.discarded_days, due.discarded),
            ("unresolved", retention.unresolved_days, due.unresolved),
        ];
        let rows = rows.map(|(status, days, due)| {
            [status.into(), days.map_or("never".into(), |days| count(days, "day")), due.to_string()]
        });
        table(["STATUS", "REMOVED AFTER", "DUE"], &[2], rows)
    })
}

async fn export(session: &Session, choice: Choice, format: ExportFormat) -> Result<(), ApiError> {
    let limit = choice.limit;
    let (selection, mut after, mut exported) = (choice.selection(session, None).await?, None, 0);
    loop {
        let request = ExportFailed { scope: session.scope(), selection: selection.clone(), limit, format, after };
        let part = session.unless_stopped(session.run(request)).await?;
        print_raw(part.text.as_bytes())?;
        (after, exported) = (part.next, exported + part.count);
        if after.is_none() {
            note(format!("Exported {}.", count(exported, "message")));
            return Ok(());
        }
    }
}

/// It is decoded as the engine decodes a file that it reads itself.
fn read_for_service(file: &std::path::Path) -> Result<String, ApiError> {
    use std::io::Read;
    let (limit, mut text) = (crate::serve::BODY_LIMIT_MIB << 20, String::new());
    let read = std::fs::File::open(file).and_then(|file| {
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true).build(file).take(limit as u64 + 1).read_to_string(&mut text)
    });
    if read.map_err(|error| crate::commands::unreadable(file, &error))? > limit {
        let message = format!("A service takes a file of up to {} MiB", limit >> 20);
        return Err(ApiError::new(harebell_engine::api::ErrorCode::InvalidRequest, message)
            .hint("Import it on the service's own machine."));
    }
    Ok(text)
}

pub fn entries(entries: &[AuditEntry]) -> Vec<String> {
    let rows = entries.iter().map(|entry| {
        [
            entry.id.to_string(),
            time(entry.at),
            entry.author.clone(),
            word(&entry.action),
            or_dash(entry.count),
            entry.detail.clone(),
        ]
    });
    table(["ENTRY", "AT", "BY", "ACTION", "MESSAGES", "DETAIL"], &[0, 4], rows)
}
