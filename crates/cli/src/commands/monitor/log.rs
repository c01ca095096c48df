//! Follows the broker's log.

use std::time::{Duration, Instant};

use clap::Args;
use harebell_engine::api::{ApiError, ErrorCode, LogLevel, Span, TailLog};

use crate::output::{note, print_json_line, time, word};
use crate::session::Session;

#[derive(Args)]
pub struct Log {
    /// Only lines that hold this text, in any case
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only lines of this level or worse: debug, info, notice, warning, error or critical
    #[arg(long, value_parser = |text: &str| serde_json::from_value::<LogLevel>(text.to_lowercase().into()))]
    level: Option<LogLevel>,
    /// Stop after this many lines
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Stop after this long, such as 30s
    #[arg(long = "for", value_name = "TIME")]
    duration: Option<Span>,
}

pub async fn follow(session: &Session, Log { search, level, count, duration }: Log) -> Result<(), ApiError> {
    let (started, mut left, mut after, mut problem) = (Instant::now(), count.unwrap_or(usize::MAX), None, None);
    while left > 0 && duration.is_none_or(|span| started.elapsed() < span.duration()) && !session.stop.is_cancelled() {
        let ask = async || {
            let log = session.run(TailLog { scope: session.scope(), after, search: search.clone(), level }).await?;
            // Once it has worked, a broker that goes away is waited for.
            log.error.clone().filter(|_| after.is_none()).map_or(Ok(log), Err)
        };
        let log = session.with_password(ask).await?;
        if after.is_none() {
            if log.enabled == Some(false) {
                let off = ApiError::new(ErrorCode::Unsupported, "The broker does not publish its log");
                return Err(ApiError { hint: log.how, ..off });
            }
            note(
                log.how.map_or("Listening.".into(), |how| {
                    format!("Listening. If nothing comes, the log may be off. {how}")
                }),
            );
        }
        let now = log.error.map(|error| error.message);
        now.iter().filter(|_| problem.is_none()).for_each(note);
        (after, problem) = (Some(log.last), now);
        for line in log.lines.iter().take(left) {
            match session.output.json {
                true => print_json_line(line)?,
                false => {
                    let (time, level) = (time(line.at), word(&line.level));
                    session.output.lines(line.text.lines().map(|text| format!("{time} [{level}] {text}")))?;
                }
            }
        }
        left = left.saturating_sub(log.lines.len());
        session.stop.run_until_cancelled(tokio::time::sleep(Duration::from_millis(250))).await;
    }
    Ok(())
}
