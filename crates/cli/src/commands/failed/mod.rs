//! Failed messages.

mod describe;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use harebell_engine::api::{
    self, ApiError, Body, Collect, EditFailed, Encoding, ErrorCode, FailedFilter, ListFailed, Selection, SetCollecting,
    ShowFailed, Summarise,
};

use super::unreadable;
use crate::Exit;
use crate::output::{note, print_raw};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Move failed messages from the broker into the database, until Ctrl-C
    Collect {
        /// Read this queue in place of the solution's own. Repeat it for more
        #[arg(long = "queue", value_name = "NAME")]
        queues: Vec<String>,
        /// Stop once the queues are empty
        #[arg(long)]
        until_empty: bool,
    },
    /// Whether the window, `serve` and `demo` collect this group's failed messages all the time
    Collecting { switch: Switch },
    /// Count the failed messages, by party
    Summary,
    /// List unresolved messages, newest first
    List(List),
    /// Show one message, whole
    Show {
        id: i64,
        /// Print only the body that a resubmit would send
        #[arg(long, conflicts_with = "json")]
        body: bool,
    },
    /// Change the body that a resubmit sends. The original is kept
    Edit(Edit),
    /// Send messages back, each to the queue where it failed
    Resubmit(Resubmit),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Args)]
pub struct Filter {
    /// Only messages that hold this text
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only messages that failed at this party
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    filter: Filter,
    /// List the resolved ones instead
    #[arg(long)]
    resolved: bool,
    /// At most this many [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Skip this many
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: u32,
    #[arg(long)]
    oldest_first: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("source").required(true))]
pub struct Edit {
    id: i64,
    #[arg(long, group = "source", value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Take the body from a file, byte for byte
    #[arg(long, group = "source")]
    file: Option<PathBuf>,
    /// Go back to the original body
    #[arg(long, group = "source")]
    original: bool,
}

#[derive(Args)]
pub struct Resubmit {
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with_all = ["all", "search", "party"])]
    ids: Vec<i64>,
    /// Every unresolved message that passes the filters
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: Filter,
    /// At most this many
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// At most this many a second
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Send them to this queue instead
    #[arg(long, value_name = "NAME")]
    to_queue: Option<String>,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let (scope, output) = (session.scope(), session.output);
    match command {
        Command::Collect { queues, until_empty } => {
            if !until_empty {
                note("Collecting until Ctrl-C.");
            }
            let collect = || Collect { scope: scope.clone(), job: session.job(), queues: queues.clone(), until_empty };
            output.result(&session.run_job(collect).await?, describe::collection)?;
        }
        Command::Collecting { switch } => {
            session.run(SetCollecting { scope: scope.clone(), on: switch == Switch::On }).await?;
            output.result(&session.run(Summarise { scope }).await?, describe::summary)?;
        }
        Command::Summary => output.result(&session.run(Summarise { scope }).await?, describe::summary)?,
        Command::List(List { filter, resolved, limit, offset, oldest_first }) => {
            let request = ListFailed { scope, filter: filter.of(resolved), limit, offset: Some(offset), oldest_first };
            output.result(&session.run(request).await?, describe::page)?;
        }
        Command::Show { id, body: false } => {
            output.result(&session.run(ShowFailed { id }).await?, describe::message)?
        }
        Command::Show { id, body: true } => print_body(session, id).await?,
        Command::Edit(arguments) => edit(session, arguments).await?,
        Command::Resubmit(arguments) => return resubmit(session, arguments).await,
    }
    Ok(Exit::Done)
}

/// Byte for byte into a pipe or a file, and harmless on a terminal.
async fn print_body(session: &Session, id: i64) -> Result<(), ApiError> {
    let message = session.run(ShowFailed { id }).await?;
    let body = message.edited_body.unwrap_or(message.body);
    if io::stdout().is_terminal() {
        return session.output.lines(describe::body(&body));
    }
    match body.encoding {
        Encoding::Text => print_raw(body.data.as_bytes()),
        Encoding::Base64 => print_raw(
            &BASE64_STANDARD
                .decode(body.data)
                .map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))?,
        ),
    }
}

async fn edit(session: &Session, Edit { id, body, file, .. }: Edit) -> Result<(), ApiError> {
    let body = match file {
        Some(file) => {
            let bytes = std::fs::read(&file).map_err(|error| unreadable(&file, &error))?;
            Some(Body { encoding: Encoding::Base64, data: BASE64_STANDARD.encode(bytes) })
        }
        None => body.map(|data| Body { encoding: Encoding::Text, data }),
    };
    session.output.result(&session.run(EditFailed { id, body }).await?, |message| {
        let which = if message.edited_body.is_some() { "the edited" } else { "its original" };
        vec![format!("Message {id} will be resubmitted with {which} body.")]
    })
}

async fn resubmit(session: &Session, arguments: Resubmit) -> Result<Exit, ApiError> {
    let Resubmit { ids, all, filter, limit, rate, to_queue } = arguments;
    let request = |confirm| api::Resubmit {
        scope: session.scope(),
        job: session.job(),
        confirm,
        selection: if all { Selection::All(filter.of(false)) } else { Selection::Ids(ids.clone()) },
        limit,
        rate,
        to_queue: to_queue.clone(),
    };
    let result = session.with_group_name(async |confirm| session.run_job(|| request(confirm.clone())).await).await?;
    result.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    session.output.result(&result, describe::resubmission)?;
    Ok(if result.not_sent == 0 && !result.cancelled { Exit::Done } else { Exit::Partial })
}

impl Filter {
    fn of(&self, resolved: bool) -> FailedFilter {
        FailedFilter { search: self.search.clone(), party: self.party.clone(), resolved }
    }
}
