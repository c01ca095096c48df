//! Where failed messages come from, and collecting them.

use clap::{Subcommand, ValueEnum};
use harebell_engine::api::{
    ApiError, Collect, Collected, ListSources, Peek, Peeked, SetCollecting, Sources, Summarise,
};

use super::{exit, finding, short};
use crate::Exit;
use crate::output::{count, note, or_dash, table, time, word};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the queues that hold failed messages, or look as if they do, and who collects each
    Sources,
    /// Show the first messages of a classic queue, and leave them there
    Peek {
        queue: String,
        /// At most this many [default: 20]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Move failed messages from the broker into the database, until Ctrl-C
    Collect {
        /// Read this queue in place of the solution's own and those switched on. Repeat it for more
        #[arg(long = "queue", value_name = "NAME")]
        queues: Vec<String>,
        /// Stop once the queues are empty
        #[arg(long)]
        until_empty: bool,
    },
    /// Whether the window, `serve` and `demo` move failed messages into the database all the time
    Collecting {
        switch: Switch,
        /// For this queue. Otherwise on is for the solution's own queues, and off is for all
        #[arg(long, value_name = "NAME")]
        queue: Option<String>,
        /// With off, also take the queue off the list of sources
        #[arg(long, requires = "queue")]
        forget: bool,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let (scope, output) = (|| session.scope(), session.output);
    match command {
        Command::Sources => output.result(&session.run_on_broker(|| ListSources { scope: scope() }).await?, sources)?,
        Command::Peek { queue, limit } => output
            .result(&session.run_on_broker(|| Peek { scope: scope(), queue: queue.clone(), limit }).await?, peeked)?,
        Command::Collect { queues, until_empty } => {
            if !until_empty {
                note("Collecting until Ctrl-C.");
            }
            let collect = || Collect { scope: scope(), job: session.job(), queues: queues.clone(), until_empty };
            let collected = session.run_job(collect).await?;
            collected.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
            output.result(&collected, collection)?;
            return Ok(exit(collected.held.is_empty()));
        }
        Command::Collecting { switch, queue, forget } => {
            let on = switch == Switch::On;
            session.run_on_broker(|| SetCollecting { scope: scope(), queue: queue.clone(), on, forget }).await?;
            if on {
                note("While the window or `serve` runs, it moves those messages off the broker into this database.");
            }
            output.result(&session.run(Summarise { scope: scope() }).await?, finding::summary)?;
        }
    }
    Ok(Exit::Done)
}

fn sources(Sources { sources }: &Sources) -> Vec<String> {
    if sources.is_empty() {
        return vec!["No queue looks like one of failed messages. `failed collect --queue NAME` takes any.".into()];
    }
    let rows = sources.iter().map(|source| {
        let holder = source.holder.as_ref().map(|holder| format!("Collected by {}", holder.holder));
        let gone = source.queue_type.is_none().then(|| "The queue is gone".into());
        [
            source.queue.clone(),
            word(&source.kind),
            or_dash(source.queue_type.as_ref()),
            or_dash(source.messages),
            or_dash(source.consumers),
            if source.collecting { "on" } else { "off" }.into(),
            holder.or(gone).or(source.why.clone()).unwrap_or_default(),
        ]
    });
    table(["QUEUE", "SOURCE", "TYPE", "MESSAGES", "CONSUMERS", "COLLECTING", "NOTE"], &[3, 4], rows)
}

fn peeked(Peeked { ready, messages }: &Peeked) -> Vec<String> {
    let rows = messages.iter().map(|message| {
        [
            or_dash(message.failed_at.map(time)),
            or_dash(message.origin_queue.as_ref()),
            message.routing_key.clone(),
            message.reason.clone(),
            short(message.error.as_ref().unwrap_or(&message.preview), 60),
        ]
    });
    let mut lines = table(["FAILED", "QUEUE", "ROUTING KEY", "REASON", "ERROR OR BODY"], &[], rows);
    lines.push(format!("{} of {}, all still on the broker.", messages.len(), count(ready, "message")));
    lines
}

fn collection(collected: &Collected) -> Vec<String> {
    let (messages, queues) = (count(collected.collected, "message"), count(collected.queues.len(), "queue"));
    let mut lines = vec![format!("Collected {messages} from {queues}.")];
    if collected.discarded > 0 {
        lines.push(format!("Discarded {}, as the design says.", count(collected.discarded, "expired message")));
    }
    if collected.already_stored > 0 {
        lines.push(format!(
            "Left out {} that a stopped collector had stored.",
            count(collected.already_stored, "message")
        ));
    }
    if collected.possible_duplicates > 0 {
        let flagged = count(collected.possible_duplicates, "possible duplicate");
        lines.push(format!("Flagged {flagged}: see `harebell failed list --duplicates`."));
    }
    lines.extend(collected.held.iter().map(|held| format!("Left {} to {}.", held.queue, held.holder.holder)));
    lines
}
