//! Runs requests as a terminal needs them run: with progress, with Ctrl-C, and asking for what is missing.

use std::pin::pin;
use std::time::Duration;

use harebell_engine::api::{ApiError, Cancel, ErrorCode, Event, Scope, SetPassword};
use harebell_engine::{Caller, Engine, Request, Role};
use indicatif::{ProgressBar, ProgressStyle};
use tokio_util::sync::CancellationToken;

use crate::arguments::Options;
use crate::output::{Output, note, printable};
use crate::prompt;

/// A process runs one job at a time, and events do not cross processes.
const JOB: &str = "command-line";

const TICK: Duration = Duration::from_millis(150);

pub struct Session {
    pub engine: Engine,
    pub options: Options,
    pub output: Output,
    /// Cancelled by Ctrl-C or SIGTERM.
    pub stop: CancellationToken,
}

impl Session {
    pub fn new(engine: Engine, options: Options, stop: CancellationToken) -> Self {
        Self { engine, output: Output { json: options.json }, options, stop }
    }

    pub fn solution(&self) -> Option<String> {
        self.options.solution.clone()
    }

    pub fn scope(&self) -> Scope {
        Scope { solution: self.solution(), group: self.options.group.clone() }
    }

    /// The id for a request that goes to [`Self::run_job`].
    pub fn job(&self) -> Option<String> {
        Some(JOB.into())
    }

    /// Ctrl-C abandons a request that only reads. A change goes through regardless, so it is awaited and reported.
    pub async fn run<R: Request>(&self, request: R) -> Result<R::Response, ApiError> {
        let work = self.with_progress(request);
        if R::ROLE == Role::Viewer { self.unless_stopped(work).await } else { work.await }
    }

    /// Runs a request that logs in to the group's broker, a second time if it must ask for the password.
    pub async fn run_on_broker<R: Request>(&self, request: impl Fn() -> R) -> Result<R::Response, ApiError> {
        self.with_password(async || self.run(request()).await).await
    }

    /// Like [`Self::run_on_broker`], but Ctrl-C cancels the job and waits for its account of what was done.
    pub async fn run_job<R: Request>(&self, request: impl Fn() -> R) -> Result<R::Response, ApiError> {
        self.with_password(async || {
            tokio::select! {
                result = self.with_progress(request()) => result,
                never = self.cancel_job_when_stopped() => match never {},
            }
        })
        .await
    }

    /// Gives `attempt` the name from `--confirm`. If the group turns out to need one, asks for it and tries again.
    pub async fn with_group_name<T>(
        &self,
        attempt: impl AsyncFn(Option<String>) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        match attempt(self.options.confirm.clone()).await {
            Err(error) if error.code == ErrorCode::ConfirmationRequired => {
                if self.options.confirm.is_some() || !prompt::is_possible() {
                    return Err(error.hint("Give the group's name with --confirm NAME."));
                }
                note(&error.message);
                attempt(Some(self.unless_stopped(prompt::line("The group's name:")).await?)).await
            }
            result => result,
        }
    }

    /// Succeeds on `--yes`, or on a yes at the terminal.
    pub async fn approve(&self, question: &str) -> Result<(), ApiError> {
        if self.options.yes {
            return Ok(());
        }
        if !prompt::is_possible() {
            let message = format!("Nothing was changed, because there is no terminal at which to ask: {question}");
            return Err(ApiError::new(ErrorCode::ConfirmationRequired, message).hint("Add --yes to go ahead."));
        }
        match self.unless_stopped(prompt::line(&format!("{question} [y/N]"))).await?.to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(ApiError::new(ErrorCode::Cancelled, "Nothing was changed")),
        }
    }

    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T, ApiError>>) -> Result<T, ApiError> {
        let finished = self.stop.run_until_cancelled(work).await;
        finished.unwrap_or_else(|| Err(ApiError::new(ErrorCode::Cancelled, "Interrupted")))
    }

    pub async fn with_password<T>(&self, attempt: impl AsyncFn() -> Result<T, ApiError>) -> Result<T, ApiError> {
        match attempt().await {
            Err(error) if error.code == ErrorCode::PasswordRequired && prompt::is_possible() => {
                note(&error.message);
                let password = self.unless_stopped(prompt::password()).await?;
                self.run(SetPassword { scope: self.scope(), password }).await?;
                attempt().await
            }
            result => result,
        }
    }

    async fn cancel_job_when_stopped(&self) -> std::convert::Infallible {
        self.stop.cancelled().await;
        // Repeated, because the signal may come before the engine knows the job.
        loop {
            let _ = self.engine.run(&Caller::local(), Cancel { job: JOB.into() }).await;
            tokio::time::sleep(TICK).await;
        }
    }

    /// The bar shows only at a terminal, and only once the request has taken a moment.
    async fn with_progress<R: Request>(&self, request: R) -> Result<R::Response, ApiError> {
        let style = |template| ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::no_length().with_style(style("{spinner} Working"));
        let mut events = self.engine.events();
        let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + 3 * TICK, TICK);
        let caller = Caller::local();
        let mut work = pin!(self.engine.run(&caller, request));
        loop {
            tokio::select! {
                // Dropping the bar clears it.
                result = &mut work => return result,
                _ = ticks.tick() => bar.tick(),
                event = events.recv() => if let Ok(Event::Progress { label, done, total, .. }) = event {
                    bar.set_style(style(match total {
                        Some(_) => "{spinner} {bar:24} {human_pos}/{human_len} {wide_msg}",
                        None if done > 0 => "{spinner} {human_pos} {wide_msg}",
                        None => "{spinner} {wide_msg}",
                    }));
                    bar.set_length(total.unwrap_or(done));
                    bar.set_position(done);
                    bar.set_message(printable(&label));
                },
            }
        }
    }
}
