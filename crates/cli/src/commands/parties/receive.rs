//! `harebell receive`.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use clap::Args;
use harebell_engine::api::{ApiError, Body, Encoding, ErrorCode};
use harebell_engine::party::{Failure, Incoming, Party};
use serde::Serialize;

use super::exec;
use crate::output::{count, note};
use crate::session::Session;

#[derive(Args)]
pub struct Receive {
    #[arg(long, value_name = "NAME")]
    party: String,
    /// Stop when this many messages have been handled or have failed
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Stop after this much quiet, such as 5s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    idle: Option<Duration>,
    /// Print no messages. The command's output then goes to standard output, and otherwise to standard error
    #[arg(short, long)]
    quiet: bool,
    /// Run this shell command for each message, with the body on standard input and HAREBELL_TOPIC and more in its
    /// environment. An exit code other than 0 is a handler error
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
}

struct Receiver {
    arguments: Receive,
    /// Why it could not go on.
    fault: OnceLock<std::io::Error>,
}

pub async fn receive(session: &Session, arguments: Receive) -> Result<(), ApiError> {
    let scope = session.scope();
    let joining = async || session.unless_stopped(session.backend.join(&scope, &arguments.party)).await;
    let (party, warnings) = session.with_password(joining).await?;
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));

    let (most, idle) = (arguments.count.unwrap_or(u64::MAX), arguments.idle);
    let receiver = Arc::new(Receiver { arguments, fault: OnceLock::new() });
    let handler = receiver.clone();
    let outcome = tokio::select! {
        outcome = party.receive_some(most, move |message| handler.clone().handle(message)) => outcome.map_err(ApiError::from),
        outcome = quiet_for(&party, idle) => outcome,
        () = session.stop.cancelled() => Ok(()),
    };
    outcome.and(party.drain().await.map_err(ApiError::from))?;
    let status = party.status();
    let others = [
        (status.failed, "failed"),
        (status.retries, "retried"),
        (status.filtered, "filtered out"),
        (status.duplicates, "duplicate"),
    ];
    let others =
        others.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!(", {number} {what}"));
    note(format!("Handled {}{}.", count(status.handled, "message"), others.collect::<String>()));
    match receiver.fault.get().filter(|fault| fault.kind() != std::io::ErrorKind::BrokenPipe) {
        Some(fault) => Err(ApiError::new(
            ErrorCode::InvalidRequest,
            format!("Stopped, with the message back in its queue: {fault}"),
        )),
        None => Ok(()),
    }
}

impl Receiver {
    async fn handle(self: Arc<Self>, message: Incoming) -> Result<(), Failure> {
        let Receive { quiet, exec, .. } = &self.arguments;
        let handling = async {
            if !quiet {
                let line = serde_json::to_string(&Line::of(&message))? + "\n";
                // A reader that has stalled must not hold up a stop.
                tokio::task::spawn_blocking(move || std::io::stdout().write_all(line.as_bytes())).await??;
            }
            match exec {
                Some(command) => exec::run(command, &message, *quiet).await,
                None => Ok(Ok(())),
            }
        };
        handling.await.unwrap_or_else(|fault| Err(Failure::stop(self.fault.get_or_init(|| fault).to_string())))
    }
}

/// Time in which the party has stepped aside is not quiet. Nor does an outage show that its queues are empty.
async fn quiet_for(party: &Party, idle: Option<Duration>) -> Result<(), ApiError> {
    let Some(idle) = idle else { return std::future::pending().await };
    let (mut since, mut received) = (Instant::now(), 0);
    loop {
        tokio::time::sleep(Duration::from_millis(25)).await;
        let status = party.status();
        if status.received != received || status.in_hand > 0 || status.is_paused || !status.is_receiving {
            (since, received) = (Instant::now(), status.received);
        } else if since.elapsed() >= idle {
            return status.problems.first().map_or(Ok(()), |it| Err(ApiError::new(ErrorCode::BrokerUnreachable, it)));
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    topic: &'a str,
    body: String,
    encoding: Encoding,
    message_id: Option<&'a str>,
    sender: Option<&'a str>,
    correlation_id: Option<&'a str>,
    content_type: Option<&'a str>,
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    attempt: u32,
    headers: BTreeMap<&'a str, String>,
}

impl<'a> Line<'a> {
    fn of(message: &'a Incoming) -> Self {
        let Body { encoding, data } = message.body().to_vec().into();
        Self {
            topic: message.topic(),
            body: data,
            encoding,
            message_id: message.id(),
            sender: message.sender(),
            correlation_id: message.correlation_id(),
            content_type: message.content_type(),
            kind: message.kind(),
            attempt: message.attempt(),
            headers: exec::headers(message),
        }
    }
}
