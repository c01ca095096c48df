//! Resubmitting, its jobs and its redirects.

use clap::{Args, Subcommand};
use harebell_engine::api::{self, *};

use super::choice::Choice;
use super::{exit, keyword};
use crate::Exit;
use crate::output::{count, note, or_dash, table, time, word};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Send messages back, each to the queue where it failed
    Resubmit(Box<Resubmit>),
    /// List the resubmits, newest first
    Jobs {
        /// At most this many [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Show what became of each message of a resubmit
    Job {
        id: i64,
        /// Only waiting, sent, refused, unknown or skipped ones
        #[arg(long, value_parser = keyword::<ItemOutcome>)]
        outcome: Option<ItemOutcome>,
        /// At most this many [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        /// Skip this many
        #[arg(long, value_name = "N")]
        offset: Option<u32>,
    },
    /// Send what a cancelled, stopped or interrupted resubmit has not reached
    Resume { id: i64 },
    /// Stop a resubmit, whichever process runs it
    Cancel { id: i64 },
    /// List the redirects
    Redirects,
    /// Resubmit what failed in one queue to another from now on
    Redirect {
        from: String,
        #[arg(required_unless_present = "remove")]
        to: Option<String>,
        #[arg(long, conflicts_with = "to")]
        remove: bool,
    },
}

#[derive(Args)]
pub struct Resubmit {
    /// At most this many a second
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Send them to this queue instead. Repeat it for more
    #[arg(long, value_name = "NAME")]
    to_queue: Vec<String>,
    /// Send each to the exchange that it was first sent to, and so to every receiver of its topic
    #[arg(long, conflicts_with = "to_queue")]
    to_topic: bool,
    /// Send them to the broker of another group
    #[arg(long, value_name = "NAME")]
    to_group: Option<String>,
    /// Start slowly, and stop once this many have failed again
    #[arg(long, value_name = "N")]
    stop_after: Option<u32>,
    /// Only say where they would go
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    choice: Choice,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let (scope, output) = (session.scope(), session.output);
    match command {
        Command::Resubmit(arguments) => return resubmit(session, *arguments).await,
        Command::Resume { id } => {
            let request = |confirm| ResumeResubmit { id, job: session.job(), confirm };
            let result = session.with_group_name(async |confirm| session.run_job(|| request(confirm.clone())).await);
            return report(session, &result.await?);
        }
        Command::Jobs { limit } => {
            output.result(&session.run(ListResubmits { scope, before: None, limit }).await?, |list| jobs(&list.jobs))?
        }
        Command::Job { id, outcome, limit, offset } => {
            output.result(&session.run(ShowResubmit { id, outcome, limit, offset }).await?, results)?
        }
        Command::Cancel { id } => output.result(&session.run(CancelResubmit { id }).await?, |_| {
            vec![format!("Resubmit {id} stops, if it is running.")]
        })?,
        Command::Redirects => output.result(&session.run(ListRedirects { scope }).await?, redirects)?,
        Command::Redirect { from, to, .. } => {
            output.result(&session.run(SetRedirect { scope, from_queue: from, to_queue: to }).await?, redirects)?
        }
    }
    Ok(Exit::Done)
}

async fn resubmit(session: &Session, arguments: Resubmit) -> Result<Exit, ApiError> {
    let Resubmit { rate, to_queue: to_queues, to_topic, to_group, stop_after, dry_run, choice } = arguments;
    let (limit, options) = (choice.limit, ResubmitOptions { to_queues, to_topic, to_group, rate, stop_after });
    let selection = choice.selection(session, None).await?;
    let request = |confirm| api::Resubmit {
        scope: session.scope(),
        job: session.job(),
        confirm,
        selection: selection.clone(),
        limit,
        last_id: None,
        to_queue: None,
        options: options.clone(),
    };
    if dry_run {
        return session
            .output
            .result(&session.run(PreviewResubmit(request(None))).await?, preview)
            .map(|()| Exit::Done);
    }
    report(session, &session.with_group_name(async |confirm| session.run_job(|| request(confirm.clone())).await).await?)
}

fn report(session: &Session, result: &Resubmission) -> Result<Exit, ApiError> {
    result.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    session.output.result(result, |result| {
        let problems = result.problems.iter().map(|Problem { id, error, may_have_arrived }| {
            format!("Message {id} {}: {error}", if *may_have_arrived { "may have arrived" } else { "was not sent" })
        });
        let not_sent = if result.not_sent == 0 { String::new() } else { format!(", {} not sent", result.not_sent) };
        let total = format!("Resubmitted {}{not_sent}.", count(result.resubmitted, "message"));
        let reason = result.stopped.clone().or(result.cancelled.then(|| "Stopped before the end".into()));
        let resume = reason.zip(result.id.filter(|_| result.not_sent > 0));
        problems
            .chain([total])
            .chain(resume.map(|(reason, id)| format!("{reason}. `harebell failed resume {id}` goes on.")))
            .collect()
    })?;
    Ok(exit(result.not_sent == 0))
}

fn preview(preview: &ResubmitPreview) -> Vec<String> {
    let rows = preview.destinations.iter().map(|destination| {
        let ResubmitDestination { count, queues, exchange, problem, candidates, is_inferred, redirected_from } =
            destination;
        let place = exchange.as_ref().map(|exchange| format!("the exchange {exchange:?}")).or(problem.clone());
        let remarks = [
            is_inferred.then(|| "inferred".into()),
            redirected_from.as_ref().map(|queue| format!("redirected from {queue}")),
            (!candidates.is_empty()).then(|| format!("perhaps {}", candidates.join(" or "))),
        ];
        [
            count.to_string(),
            place.unwrap_or_else(|| queues.join(", ")),
            remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]
    });
    let mut lines = table(["MESSAGES", "WOULD GO TO", ""], &[0], rows);
    let ResubmitPreview { total, edited, possible_duplicates, unknown, .. } = preview;
    let duplicates = count(possible_duplicates, "possible duplicate");
    lines.push(format!("{}: {edited} edited, {duplicates}, {unknown} of unknown outcome.", count(total, "message")));
    lines
}

fn jobs(jobs: &[ResubmitJob]) -> Vec<String> {
    let rows = jobs.iter().map(|job| {
        let [total, sent, refused, unknown, skipped, again] =
            [job.total, job.sent, job.refused, job.unknown, job.skipped, job.failed_again]
                .map(|count| count.to_string());
        [
            job.id.to_string(),
            time(job.started_at),
            job.author.clone(),
            word(&job.state),
            total,
            sent,
            refused,
            unknown,
            skipped,
            again,
        ]
    });
    let header = ["ID", "STARTED", "BY", "STATE", "MESSAGES", "SENT", "REFUSED", "UNKNOWN", "SKIPPED", "FAILED AGAIN"];
    table(header, &[0, 4, 5, 6, 7, 8, 9], rows)
}

fn results(ResubmitResults { job, results }: &ResubmitResults) -> Vec<String> {
    let rows = results.iter().map(|result| {
        [
            result.id.to_string(),
            word(&result.outcome),
            or_dash(result.failed_again),
            result.error.clone().unwrap_or_default(),
        ]
    });
    let between = job.stop_reason.iter().cloned().chain([String::new()]).collect();
    [
        jobs(std::slice::from_ref(job)),
        between,
        table(["MESSAGE", "OUTCOME", "FAILED AGAIN AS", "REASON"], &[0, 2], rows),
    ]
    .concat()
}

fn redirects(Redirects { redirects }: &Redirects) -> Vec<String> {
    table(["FROM", "TO"], &[], redirects.iter().map(|it| [it.from_queue.clone(), it.to_queue.clone()]))
}
