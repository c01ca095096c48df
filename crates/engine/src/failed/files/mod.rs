//! Exports failed messages to a file, and imports them from one.

mod record;
mod sheet;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use harebell_model::names::Names;
use harebell_store::audit::AuditAction;
use harebell_store::failed::NewFailed;
use tokio::sync::mpsc;

use self::record::Record;
use super::api::{ExportFailed, ExportFormat, ExportPart, ImportFailed, Imported};
use super::{CHUNK, announce_change, aside};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::Job;

const PART_BYTES: usize = 12 << 20;
const CHUNK_BYTES: usize = 4 << 20;
/// One message in a file.
const RECORD_BYTES: usize = 256 << 20;

pub(crate) async fn export(context: &Context, request: ExportFailed) -> Result<ExportPart> {
    let (target, mut ids) = request.selection.choose(context, &request.scope, request.limit, None).await?;
    // By id, so that a message comes after the one that it failed as before.
    ids.retain(|id| Some(*id) > request.after);
    ids.sort_unstable();
    let (format, mut text, mut rest, mut count) = (request.format, String::new(), &ids[..], 0);
    // Every part is on record, as a caller need not start with the first.
    let part = request.after.map(|id| format!(", after message {id}")).unwrap_or_default();
    context.audit(&target.key, AuditAction::Export.with(request.selection.describe() + &part).on(&ids)).await?;
    if request.after.is_none() {
        text.extend((format == ExportFormat::Csv).then(sheet::heading));
    }
    while !rest.is_empty() && text.len() < PART_BYTES {
        let contents = context.store.next_contents(&mut rest).await?;
        let ids: Vec<_> = contents.iter().map(|content| content.id).collect();
        let mut keys: HashMap<_, _> = context.store.export_keys(&ids).await?.into_iter().collect();
        let mut rows: HashMap<_, _> =
            context.store.failed_rows(&ids).await?.into_iter().map(|it| (it.id, it)).collect();
        let writing = aside(move || {
            let whole = contents.into_iter().filter_map(|it| Some((rows.remove(&it.id)?, keys.remove(&it.id)?, it)));
            let lines = whole.map(|(row, keys, content)| {
                let record = Record::new(row, keys, content, format)?;
                match format {
                    ExportFormat::Jsonl => {
                        serde_json::to_string(&record).map(|line| line + "\n").map_err(ApiError::internal)
                    }
                    ExportFormat::Csv => sheet::line(&record),
                }
            });
            lines.collect::<Result<Vec<_>>>()
        });
        let lines = writing.await??;
        count += lines.len() as u64;
        text.extend(lines);
    }
    Ok(ExportPart { text, count, remaining: rest.len() as u64, next: rest.first().map(|next| next - 1) })
}

pub(crate) async fn import(context: &Context, request: ImportFailed) -> Result<Imported> {
    let (target, job) = (context.target(&request.scope).await?, Job::begin(context, request.job)?);
    let input = Arc::new(Input { format: request.format, text: request.text, file: request.file, names: target.names });
    let (mut total, mut chunks) = (0, input.clone().read());
    while let Some(chunk) = job.unless_cancelled(async { chunks.recv().await.transpose() }).await? {
        total += chunk.len() as u64;
        job.progress("Checking", total, None);
    }
    if total == 0 {
        return Err(ApiError::invalid_request("the file has no messages".into()));
    }
    let entry = context.audit(&target.key, AuditAction::Import.with("From a file").counting(total)).await?;
    let (mut read, mut imported, mut chunks) = (0, 0, input.read());
    let importing = async {
        while let Some(chunk) = job.unless_cancelled(async { chunks.recv().await.transpose() }).await? {
            read += chunk.len() as u64;
            context.indexer.note_batch(chunk.len());
            imported += context.store.import_failed(&target.key, chunk).await? as u64;
            job.progress("Importing", read, Some(total));
            announce_change(context, &target.key);
        }
        Ok::<(), ApiError>(())
    };
    let outcome = importing.await.and(context.store.recount(entry, imported).await.map_err(ApiError::from));
    outcome.map_err(|error| ApiError {
        message: format!("{}. Imported before that: {imported}", error.message),
        ..error
    })?;
    Ok(Imported { imported, already_stored: read - imported })
}

struct Input {
    format: ExportFormat,
    text: String,
    file: Option<PathBuf>,
    names: Names,
}

impl Input {
    /// The reading ends when the receiver is dropped.
    fn read(self: Arc<Self>) -> mpsc::Receiver<Result<Vec<NewFailed>>> {
        let (sender, receiver) = mpsc::channel(1);
        tokio::task::spawn_blocking(move || {
            let (mut chunk, mut bytes) = (Vec::new(), 0);
            let outcome = self.for_each(|message| {
                bytes += message.body.len() + message.properties.len();
                chunk.push(message);
                if chunk.len() == CHUNK || bytes > CHUNK_BYTES {
                    bytes = 0;
                    sender.blocking_send(Ok(std::mem::take(&mut chunk))).map_err(|_| ApiError::cancelled())?;
                }
                Ok(())
            });
            let _ = sender.blocking_send(outcome.map(|()| chunk));
        });
        receiver
    }

    fn for_each(&self, mut take: impl FnMut(NewFailed) -> Result<()>) -> Result<()> {
        let source: Box<dyn Read> = match &self.file {
            None => Box::new(self.text.as_bytes()),
            Some(path) => {
                let unreadable =
                    |reason| ApiError::invalid_request(format!("cannot read {}: {reason}", path.display()));
                let file = std::fs::File::open(path).map_err(|error| unreadable(error.to_string()))?;
                if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
                    return Err(unreadable("it is read twice, so it must be a plain file".into()));
                }
                Box::new(file)
            }
        };
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let since_last = AtomicUsize::new(0);
        let reader = BufReader::with_capacity(64 << 10, Bounded { inner: decoded, read: &since_last });
        let records: Box<dyn Iterator<Item = (u64, std::result::Result<Record, String>)>> = match self.format {
            ExportFormat::Csv => Box::new(sheet::records(reader).map_err(|reason| self.invalid(1, &reason))?),
            ExportFormat::Jsonl => Box::new((1..).zip(reader.lines()).filter_map(|(number, line)| match line {
                Ok(line) if line.trim().is_empty() => None,
                Ok(line) => Some((number, Record::parse(&line))),
                Err(error) => Some((number, Err(error.to_string()))),
            })),
        };
        for (line, record) in records {
            since_last.store(0, Relaxed);
            take(
                record
                    .and_then(|record| record.into_message(&self.names))
                    .map_err(|reason| self.invalid(line, &reason))?,
            )?;
        }
        Ok(())
    }

    fn invalid(&self, number: u64, reason: &str) -> ApiError {
        let unit = if self.format == ExportFormat::Csv { "Row" } else { "Line" };
        ApiError::new(ErrorCode::InvalidRequest, format!("{unit} {number}: {reason}"))
            .hint("The file must be UTF-8, with the fields of an export. Nothing is imported until all of it can be.")
    }
}

/// Keeps a file with no line ends from filling the memory.
struct Bounded<'a, R> {
    inner: R,
    read: &'a AtomicUsize,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.inner.read(buffer)?;
        if self.read.fetch_add(count, Relaxed) > RECORD_BYTES {
            return Err(std::io::Error::other(format!("a message takes more than {} MiB", RECORD_BYTES >> 20)));
        }
        Ok(count)
    }
}
