//! Runs requests as a terminal needs them run: with progress, with Ctrl-C, and asking for what is missing.

use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use harebell_engine::api::{ApiError, Cancel, ErrorCode, Event, Scope, SetPassword};
use harebell_engine::{Backend, Engine, Remote, Role};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

use crate::arguments::Options;
use crate::output::{Output, note, printable};
use crate::prompt;

const TICK: Duration = Duration::from_millis(150);

/// One that can cross to a service.
pub trait Request: harebell_engine::Request<Response: DeserializeOwned> + Serialize {}

impl<R: harebell_engine::Request<Response: DeserializeOwned> + Serialize> Request for R {}

pub struct Session {
    pub backend: Backend,
    /// A process runs one job at a time.
    job: String,
    pub options: Options,
    pub output: Output,
    /// Cancelled by Ctrl-C or SIGTERM.
    pub stop: CancellationToken,
}

impl Session {
    pub fn new(backend: Backend, options: Options, stop: CancellationToken) -> Self {
        Self { backend, job: uuid::Uuid::new_v4().to_string(), output: Output { json: options.json }, options, stop }
    }

    pub fn remote(&self) -> Option<&Remote> {
        if let Backend::Remote(remote) = &self.backend { Some(remote) } else { None }
    }

    /// For what only works on the own database. `deed` is the subject of a sentence.
    pub fn engine(&self, deed: &str) -> Result<&Engine, ApiError> {
        let Backend::Local(engine) = &self.backend else {
            let error = ApiError::new(ErrorCode::Unsupported, format!("{deed} does not work through a service"));
            return Err(error.hint("Leave out --server, and unset HAREBELL_SERVER."));
        };
        Ok(engine)
    }

    pub fn solution(&self) -> Option<String> {
        self.options.solution.clone()
    }

    pub fn scope(&self) -> Scope {
        Scope { solution: self.solution(), group: self.options.group.clone() }
    }

    /// The id for a request that goes to [`Self::run_job`].
    pub fn job(&self) -> Option<String> {
        Some(self.job.clone())
    }

    /// Ctrl-C abandons a request that only reads. A change goes through regardless, so it is awaited and reported.
    pub async fn run<R: Request>(&self, request: R) -> Result<R::Response, ApiError> {
        let work = self.with_progress(request);
        if R::ROLES == [Role::Viewer] { self.unless_stopped(work).await } else { work.await }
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
        prompt::approve(self.options.yes, &self.stop, question).await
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
            let _ = self.backend.run(Cancel { job: self.job.clone() }).await;
            tokio::time::sleep(TICK).await;
        }
    }

    /// The bar shows only at a terminal, and only once the request has taken a moment.
    async fn with_progress<R: Request>(&self, request: R) -> Result<R::Response, ApiError> {
        let style = |template| ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::no_length().with_style(style("{spinner} Working"));
        let mut events = self.backend.events().fuse();
        let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + 3 * TICK, TICK);
        let mut work = pin!(self.backend.run(request));
        loop {
            tokio::select! {
                // Dropping the bar clears it.
                result = &mut work => return result,
                _ = ticks.tick() => bar.tick(),
                Some(event) = events.next(), if !bar.is_hidden() => if let Event::Progress { job, label, done, total, .. } = event && job == self.job {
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
