//! Keeps the last lines of the broker's log in memory, for as long as someone asks for them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use harebell_broker::BrokerError;
use harebell_broker::log::{Entry, Listener};
use harebell_model::limits;
use harebell_store::groups::GroupKey;
use tokio::sync::watch;

use super::api::{BrokerLog, LogLevel, LogLine, TailLog};
use super::poller::Monitor;
use crate::Engine;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;

const LINES: usize = 5_000;
const LINE_BYTES: usize = 4 << 10;
const UNASKED: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(3);
const HOW: &str = "Add the line log.exchange = true to rabbitmq.conf on each node, and restart it. That turns \
                   the default log file off, unless log.file.level = info is there too. The user also needs \
                   rights in the vhost /, where RabbitMQ publishes its log.";

#[derive(Default)]
pub(super) struct Log {
    state: Mutex<State>,
    /// None until the first attempt to listen has ended.
    listening: watch::Sender<Option<Result<()>>>,
}

#[derive(Default)]
struct State {
    lines: VecDeque<LogLine>,
    /// None while no task listens.
    asked_at: Option<Instant>,
}

pub(crate) async fn tail(context: &Context, request: TailLog) -> Result<BrokerLog> {
    let search = request.search.unwrap_or_default().trim().to_lowercase();
    if search.len() > limits::SEARCH_BYTES {
        return Err(ApiError::invalid_request(format!("a search has at most {} bytes", limits::SEARCH_BYTES)));
    }
    let (target, reading) = context.engine.view(&request.scope).await?;
    if target.is_serverless() {
        return Err(ApiError::new(ErrorCode::Unsupported, "Every topic is in memory, so the group has no broker"));
    }
    let (monitor, enabled) =
        (context.monitors.of(&target), reading.outcome.as_ref().ok().and_then(|it| it.logs_to_exchange));
    let log = &monitor.log;
    // The lines from before the broker went away are the ones that matter most.
    let mut error = reading.snapshot().err();
    if error.is_none() && enabled != Some(false) {
        if locked(&log.state).asked_at.replace(Instant::now()).is_none() {
            log.listening.send_replace(None);
            context.tasks.spawn(listen(context.engine.clone(), target.key, monitor.clone()));
        }
        let mut listening = log.listening.subscribe();
        let outcome =
            async { listening.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone()?.err()) };
        error = context.stopping.run_until_cancelled(outcome).await.flatten();
    }
    let state = locked(&log.state);
    let matches = |line: &&LogLine| {
        Some(line.number) > request.after
            && Some(line.level) >= request.level
            && line.text.to_lowercase().contains(&search)
    };
    Ok(BrokerLog {
        enabled,
        how: (enabled != Some(true) && reading.outcome.is_ok()).then(|| HOW.into()),
        error,
        lines: state.lines.iter().filter(matches).cloned().collect(),
        last: state.lines.back().map_or(0, |line| line.number),
    })
}

async fn listen(engine: Engine, key: GroupKey, monitor: Arc<Monitor>) {
    let (log, mut listener) = (&monitor.log, None);
    let keep_listening = async {
        loop {
            let error = follow(&engine, &key, log, &mut listener).await;
            // Repeating a refused login can lock the account.
            let pause = if error.code == ErrorCode::LoginRefused { UNASKED } else { RETRY };
            log.listening.send_replace(Some(Err(error)));
            tokio::time::sleep(pause).await;
        }
    };
    let unasked = async {
        while locked(&log.state).asked_at.take_if(|at| at.elapsed() > UNASKED).is_none() {
            tokio::time::sleep(RETRY).await;
        }
    };
    tokio::select! { () = keep_listening => {}, _ = engine.stopping.run_until_cancelled(unasked) => {} }
    if let Some(listener) = listener {
        listener.close().await;
    }
}

/// Returns why it has ended.
async fn follow(engine: &Engine, key: &GroupKey, log: &Log, slot: &mut Option<Listener>) -> ApiError {
    let opening = async {
        let session = engine.session(&engine.target_of(key).await?.group).await?;
        Listener::open(&session.login).await.map_err(|error| match error {
            BrokerError::AccessRefused { .. } | BrokerError::NotFound { .. } | BrokerError::VhostMissing { .. } => {
                ApiError::from(error).hint(HOW)
            }
            other => other.into(),
        })
    };
    let listener = match opening.await {
        Ok(listener) => slot.insert(listener),
        Err(error) => return error,
    };
    log.listening.send_replace(Some(Ok(())));
    loop {
        let Entry { level, node, mut text } = match listener.next().await {
            Ok(entry) => entry,
            Err(error) => return error.into(),
        };
        text.truncate(text.floor_char_boundary(LINE_BYTES));
        text.shrink_to_fit();
        // What is worse than critical has other names.
        let level = serde_json::from_value(level.into()).unwrap_or(LogLevel::Critical);
        let lines = &mut locked(&log.state).lines;
        let number = lines.back().map_or(1, |line| line.number + 1);
        lines.drain(..lines.len().saturating_sub(LINES - 1));
        lines.push_back(LogLine { number, at: harebell_store::now(), level, node, text });
    }
}
