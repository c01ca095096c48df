//! `harebell send`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use harebell_engine::api::{ApiError, ErrorCode, SendMessages, Sent, limits};

use crate::Exit;
use crate::commands::route::parse_pair;
use crate::commands::unreadable;
use crate::output::{count, explain, note};
use crate::session::Session;

#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true))]
pub struct Send {
    #[arg(long, value_name = "NAME")]
    party: String,
    /// A full name, such as Orders.Created
    #[arg(long)]
    topic: String,
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    header: Vec<(String, String)>,
    /// One of type, content_type, message_id, correlation_id and priority
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    property: Vec<(String, String)>,
    #[arg(long, group = "source", value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Take the body from a file, byte for byte. "-" is standard input
    #[arg(long, group = "source")]
    file: Option<PathBuf>,
    /// Send this many bytes of filler
    #[arg(long, group = "source", value_name = "BYTES")]
    size: Option<u32>,
    /// Send it this many times, and stop at the first error
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// At most this many a second
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
}

pub async fn send(session: &Session, arguments: Send) -> Result<Exit, ApiError> {
    let Send { party, topic, header, property, body, file, size, count: total, rate } = arguments;
    let body = file.as_deref().map(read).transpose()?.or(body.map(String::into_bytes)).map(Into::into);
    let (headers, properties) = (header.into_iter().collect(), property.into_iter().collect());
    let (scope, job) = (session.scope(), session.job());
    let request = SendMessages { scope, job, party, topic, headers, properties, body, size, count: Some(total), rate };
    let mut report = session.run_job(|| request.clone()).await?;
    report.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    if let Some(error) = report.error.take_if(|_| report.sent == 0 && report.undelivered <= 1) {
        return Err(error);
    }
    session.output.result(&report, |report| vec![describe(report, &request.topic)])?;
    report.error.iter().for_each(explain);
    Ok(match report.error {
        None if report.sent == total => Exit::Done,
        Some(_) if report.sent == 0 => Exit::Failed,
        _ => Exit::Partial,
    })
}

fn describe(report: &Sent, topic: &str) -> String {
    let Sent { sent, undelivered, kept, seconds, .. } = *report;
    let pace = if sent >= 100 { format!(", {:.0} a second", sent as f64 / seconds) } else { String::new() };
    let rest =
        if undelivered > 0 { format!(" {undelivered} undelivered, of which {kept} kept.") } else { String::new() };
    format!("Sent {} to {topic}{pace}.{rest}", count(sent, "message"))
}

fn read(path: &Path) -> Result<Vec<u8>, ApiError> {
    let mut body = Vec::new();
    let mut take = |source: &mut dyn Read| source.take(limits::BODY_BYTES as u64 + 1).read_to_end(&mut body);
    let size = match path == Path::new("-") {
        true => take(&mut std::io::stdin()),
        false => std::fs::File::open(path).and_then(|mut file| take(&mut file)),
    };
    if size.map_err(|error| unreadable(path, &error))? > limits::BODY_BYTES {
        let message = format!("{} is too large: a body has at most {} MiB", path.display(), limits::BODY_BYTES >> 20);
        return Err(ApiError::new(ErrorCode::InvalidRequest, message));
    }
    Ok(body)
}
