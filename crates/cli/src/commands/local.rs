//! The private node, and the demo that runs on it.

use clap::Subcommand;
use harebell_engine::Backend;
use harebell_engine::api::{ApiError, ErrorCode, GetLocal, LocalStatus, StartDemo, StartLocal, StopLocal, Traffic};

use crate::output::note;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Start the node, and keep it running until `local stop`
    Start,
    /// Let the node stop, which it does once no window or command uses it
    Stop,
    /// Print the node's AMQP URL
    Url,
    /// Show whether the node runs, and where
    Status,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let status = match command {
        Command::Start => session.run(StartLocal {}).await?,
        Command::Stop => session.run(StopLocal {}).await?,
        Command::Status => session.run(GetLocal {}).await?,
        Command::Url => {
            let status = session.run(GetLocal {}).await?;
            let url = status.url.clone().filter(|_| status.running).ok_or_else(|| {
                ApiError::new(ErrorCode::LocalNode, "The private node is not running")
                    .hint("Start it with `harebell local start`.")
            })?;
            return session.output.result(&status, |_| vec![url]);
        }
    };
    session.output.result(&status, describe)
}

pub async fn demo(session: &Session) -> Result<(), ApiError> {
    let demo = session.run_job(|| StartDemo { job: session.job() }).await?;
    if let Backend::Local(engine) = &session.backend {
        engine.start_background();
    }
    session.output.result(&demo, |demo| vec![format!("The demo runs as -s {} -g {}.", demo.solution, demo.group)])?;
    note("Watch it in the window, or with `harebell queues` and `harebell failed list`. Ctrl-C stops it.");
    session.stop.cancelled().await;
    session.run(Traffic { on: Some(false) }).await.map(drop)
}

fn describe(status: &LocalStatus) -> Vec<String> {
    let state = match (status.running, status.held) {
        (false, _) => return vec!["The private node is stopped.".into()],
        (true, true) => "The private node runs until `harebell local stop`.",
        (true, false) => "The private node runs until the last window or command that uses it ends.",
    };
    let urls = [("AMQP      ", &status.url), ("Management", &status.management_url)];
    let urls = urls.into_iter().filter_map(|(label, url)| Some(format!("{label}  {}", url.as_ref()?)));
    [state.to_owned()].into_iter().chain(urls).collect()
}
