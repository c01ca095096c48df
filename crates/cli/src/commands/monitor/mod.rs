//! The broker as it is now, and as it has been.

mod charts;
mod figures;
mod health;
mod log;
mod queues;

use clap::{Subcommand, ValueEnum};
use harebell_engine::api::{ApiError, SetMonitoring, Unit};

pub use self::health::read as read_health;
use crate::Exit;
use crate::output::or_dash;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show the group's broker
    Status,
    /// Say whether the solution is healthy, and if not, why. With an endpoint, show its connections and events
    Health(health::Health),
    /// List what is wrong now and what has been, newest first
    Events {
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
    },
    /// Show the vhost's totals and the broker's nodes
    Overview,
    /// Show the live figures of every queue in the group's vhost
    Queues,
    /// Show all figures of one queue, and when it will be empty or full
    Queue { name: String },
    /// Show the live figures of every exchange
    Exchanges,
    /// Delete a queue's ready messages
    Purge(queues::Purge),
    /// Close the connections of a party or of a queue's consumers, so that they connect again
    Restart(health::Restart),
    /// List the metrics that can be charted and alerted on
    Metrics,
    /// Print recorded figures. They are recorded while the window or `harebell serve` runs
    Chart(charts::Show),
    /// Show the pinned charts, pin one or take one off
    Dashboard(charts::Dashboard),
    /// Follow the broker's log, until Ctrl-C
    Log(log::Log),
    /// Say or set whether the group is monitored with nobody looking
    Monitoring { switch: Option<Switch> },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    match command {
        Command::Restart(arguments) => return health::restart(session, arguments).await,
        Command::Status => queues::status(session).await?,
        Command::Health(arguments) => health::show(session, arguments).await?,
        Command::Events { limit } => health::events(session, limit).await?,
        Command::Overview => figures::overview(session).await?,
        Command::Queues => queues::list(session).await?,
        Command::Queue { name } => figures::queue(session, name).await?,
        Command::Exchanges => figures::exchanges(session).await?,
        Command::Purge(arguments) => queues::purge(session, arguments).await?,
        Command::Metrics => charts::metrics(session).await?,
        Command::Chart(arguments) => charts::show(session, arguments).await?,
        Command::Dashboard(arguments) => charts::dashboard(session, arguments).await?,
        Command::Log(arguments) => log::follow(session, arguments).await?,
        Command::Monitoring { switch } => {
            let state =
                session.run(SetMonitoring { scope: session.scope(), on: switch.map(|it| it == Switch::On) }).await?;
            session.output.result(&state, |state| vec![describe_monitoring(state).into()])?;
        }
    }
    Ok(Exit::Done)
}

pub fn describe_monitoring(state: &harebell_engine::api::Monitoring) -> &'static str {
    match (state.on, state.running) {
        (true, true) => "The group is being monitored.",
        (true, false) => {
            "Monitoring is on, but nothing is doing it now. Open the window or run `harebell serve`, with the group's password."
        }
        (false, _) => "The group is not monitored. Turn that on with `harebell monitoring on`.",
    }
}

pub fn figure(unit: Unit, value: Option<f64>) -> String {
    or_dash(value.map(|value| unit.show(value)))
}

/// A range such as `15m` or `7d`, in seconds.
pub fn parse_range(text: &str) -> Result<u32, String> {
    let span: harebell_engine::api::Span = text.parse()?;
    Ok(span.duration().as_secs() as u32)
}
