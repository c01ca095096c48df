//! Counting, listing, grouping and charting failed messages.

use clap::Subcommand;
use harebell_engine::api::*;

use super::choice::Filter;
use super::{keyword, short};
use crate::output::{count, note, table, time, word};
use crate::session::Session;

/// With more than this, a search takes a noticeable time.
const MANY_UNINDEXED: u64 = 50_000;
const BAR: i64 = 40;

#[derive(Subcommand)]
pub enum Command {
    /// Count the failed messages, by party
    Summary,
    /// List unresolved messages, newest first
    List {
        /// At most this many [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        /// Skip this many
        #[arg(long, value_name = "N", default_value_t = 0)]
        offset: u32,
        #[arg(long)]
        oldest_first: bool,
        #[command(flatten)]
        filter: Filter,
    },
    /// Count unresolved messages by what they have in common
    Groups {
        /// cause, party, queue, source, topic, message-type, exception-type or reason
        #[arg(long, value_name = "FACET", default_value = "cause", value_parser = keyword::<Facet>)]
        by: Facet,
        /// At most this many groups [default: 100]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        #[command(flatten)]
        filter: Filter,
    },
    /// Count unresolved messages by when they failed
    Chart(Filter),
    /// List the saved searches
    Searches,
    /// Save the filters under a name, for --saved
    Save {
        name: String,
        /// Remove that search instead
        #[arg(long, conflicts_with = "filter")]
        remove: bool,
        #[command(flatten)]
        filter: Filter,
    },
    /// Bring the search index up to date, as the window and `serve` do by themselves
    Index,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (scope, output) = (session.scope(), session.output);
    match command {
        Command::Summary => output.result(&session.run(Summarise { scope }).await?, summary),
        Command::List { limit, offset, oldest_first, filter } => {
            let filter = filter.resolve(session).await?;
            let searches_words = filter.search.is_some() && !filter.anywhere;
            if searches_words && session.run(Summarise { scope: scope.clone() }).await?.unindexed > MANY_UNINDEXED {
                note("Many messages are not indexed yet. `harebell failed index` makes searches quick.");
            }
            let found = session
                .unless_stopped(session.run(ListFailed { scope, filter, limit, offset: Some(offset), oldest_first }))
                .await?;
            if searches_words && found.total == 0 {
                note("No word starts with that. --anywhere also looks within words.");
            }
            output.result(&found, page)
        }
        Command::Groups { by, limit, filter } => {
            let request = GroupFailed { scope, filter: filter.resolve(session).await?, by, limit };
            output.result(&session.unless_stopped(session.run(request)).await?, |found| groups(found, by))
        }
        Command::Chart(filter) => {
            let request = ChartFailed { scope, filter: filter.resolve(session).await? };
            output.result(&session.unless_stopped(session.run(request)).await?, chart)
        }
        Command::Searches => output.result(&session.run(ListSearches { scope }).await?, searches),
        Command::Save { name, remove, filter } => {
            let filter = Some(filter.resolve(session).await?).filter(|_| !remove);
            output.result(&session.run(SaveSearch { scope, name, filter }).await?, searches)
        }
        Command::Index => {
            let done = session.run_job(|| IndexFailed { job: session.job() }).await?;
            output.result(&done, |done| vec![format!("Indexed {}.", count(done.indexed, "message"))])
        }
    }
}

pub fn summary(summary: &FailedSummary) -> Vec<String> {
    let FailedSummary { unresolved, resolved, discarded, unknown, possible_duplicates, .. } = summary;
    let switch = if summary.collecting { "on" } else { "off" };
    let mut lines =
        vec![format!("{unresolved} unresolved, {resolved} resolved, {discarded} discarded. Collecting is {switch}.")];
    lines.extend(
        (*unknown > 0).then(|| format!("{unknown} of unknown outcome: see `harebell failed list --status unknown`.")),
    );
    lines.extend((*possible_duplicates > 0).then(|| {
        format!("{}: see `harebell failed list --duplicates`.", count(possible_duplicates, "possible duplicate"))
    }));
    if !summary.by_party.is_empty() {
        let rows = summary.by_party.iter().map(|row| [row.party.clone(), row.count.to_string()]);
        lines.extend(table(["PARTY", "UNRESOLVED"], &[1], rows));
    }
    lines
}

fn page(page: &FailedPage) -> Vec<String> {
    let mut lines = if page.messages.is_empty() { Vec::new() } else { rows(&page.messages) };
    lines.push(format!("{} of {}.", page.messages.len(), count(page.total, "message")));
    lines
}

pub fn rows(messages: &[FailedRow]) -> Vec<String> {
    let rows = messages.iter().map(|row| {
        let queue = match (&row.origin_queue, &row.origin_note) {
            (Some(queue), Some(_)) => format!("{queue} (inferred)"),
            (Some(queue), None) => queue.clone(),
            (None, _) => format!("? ({})", row.source_queue),
        };
        let text = short(row.error.as_ref().unwrap_or(&row.preview), 60);
        [
            row.id.to_string(),
            time(row.failed_at),
            word(&row.status),
            queue,
            row.routing_key.clone(),
            row.reason.clone(),
            text,
        ]
    });
    table(["ID", "FAILED", "STATUS", "QUEUE", "ROUTING KEY", "REASON", "ERROR OR BODY"], &[0], rows)
}

fn groups(found: &FailedGroups, by: Facet) -> Vec<String> {
    let rows = found.groups.iter().map(|group| {
        let value = if group.value.is_empty() { "(none)".into() } else { group.value.clone() };
        [group.count.to_string(), time(group.first_at), time(group.last_at), value]
    });
    let mut lines = table(["MESSAGES", "FIRST", "LAST", &word(&by).replace('_', " ").to_uppercase()], &[0], rows);
    lines.push(format!("{} in {}.", count(found.total, "message"), count(found.group_count, "group")));
    lines
}

fn chart(Timeline { start, step, counts }: &Timeline) -> Vec<String> {
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    let rows = (0..).zip(counts).map(|(bar, count): (i64, _)| {
        [time(start + bar * step), count.to_string(), "#".repeat(((count * BAR + most - 1) / most) as usize)]
    });
    table(["FROM", "MESSAGES", ""], &[1], rows)
}

fn searches(Searches { searches }: &Searches) -> Vec<String> {
    let rows = searches.iter().map(|search| {
        let filter = serde_json::to_value(&search.filter).unwrap_or_default();
        let given = filter.as_object().into_iter().flatten().filter(|(_, value)| **value != false);
        let flags = given.map(|(name, value)| {
            let value = value.as_i64().map(time).or(value.is_string().then(|| value.to_string()));
            format!("--{} {}", name.replace('_', "-"), value.unwrap_or_default())
        });
        [search.name.clone(), flags.collect::<Vec<_>>().join(" ")]
    });
    table(["NAME", "FILTERS"], &[], rows)
}
