//! The flags that choose failed messages.

use std::time::SystemTime;

use clap::Args;
use harebell_engine::api::{ApiError, ErrorCode, FailedFilter, FailedStatus, ListSearches, Selection, parse_time};

use super::keyword;
use crate::session::Session;

#[derive(Args)]
#[command(next_help_heading = "Filters")]
#[group(id = "filter")]
pub struct Filter {
    /// Text that starts at a word of the body, the headers, the error or the note
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
    /// Find that text within words too, by reading every message
    #[arg(long)]
    anywhere: bool,
    /// A JSONPath that finds something in the body, or a test such as '$.total > 100'
    #[arg(long, value_name = "PATH")]
    json_path: Option<String>,
    /// As `failed groups` shows it
    #[arg(long, value_name = "TEXT")]
    cause: Option<String>,
    /// The party that it failed at
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    /// The queue that it failed in
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    /// The queue that it was collected from
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Its routing key
    #[arg(long, value_name = "KEY")]
    topic: Option<String>,
    #[arg(long, value_name = "NAME")]
    message_type: Option<String>,
    #[arg(long, value_name = "NAME")]
    exception_type: Option<String>,
    /// Such as error, rejected or expired
    #[arg(long, value_name = "WORD")]
    reason: Option<String>,
    /// Failed at or after a UTC date, a time such as 2030-01-31T09:00:00Z, or a while ago such as 2h
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<i64>,
    /// Failed before this
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    until: Option<i64>,
    /// unresolved, sending, unknown, resolved or discarded
    #[arg(long, value_parser = keyword::<FailedStatus>)]
    status: Option<FailedStatus>,
    /// Short for --status resolved
    #[arg(long, conflicts_with = "status")]
    resolved: bool,
    /// Only those that may have been collected twice
    #[arg(long)]
    duplicates: bool,
    /// Start from a saved search
    #[arg(long, value_name = "NAME")]
    saved: Option<String>,
}

#[derive(Args)]
pub struct Choice {
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with_all = ["all", "filter"])]
    ids: Vec<i64>,
    /// Every unresolved message that passes the filters
    #[arg(long)]
    all: bool,
    /// At most this many, the oldest first
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    #[command(flatten)]
    filter: Filter,
}

impl Choice {
    /// `usual` is the status that `--all` means when no filter gives one.
    pub async fn selection(self, session: &Session, usual: Option<FailedStatus>) -> Result<Selection, ApiError> {
        if !self.all {
            return Ok(Selection::Ids(self.ids));
        }
        let filter = self.filter.resolve(session).await?;
        Ok(Selection::All(FailedFilter { status: filter.status().or(usual), ..filter }.into()))
    }
}

impl Filter {
    pub async fn resolve(self, session: &Session) -> Result<FailedFilter, ApiError> {
        let mut saved = FailedFilter::default();
        if let Some(name) = &self.saved {
            let searches = session.run(ListSearches { scope: session.scope() }).await?.searches;
            let missing = ApiError::new(ErrorCode::NotFound, format!("There is no saved search {name:?}"));
            let found = searches.into_iter().find(|search| search.name == *name);
            saved = found.ok_or(missing.hint("`harebell failed searches` lists them."))?.filter.0;
        }
        Ok(FailedFilter {
            status: self.status.or(self.resolved.then_some(FailedStatus::Resolved)).or(saved.status()),
            resolved: false,
            search: self.search.or(saved.search),
            anywhere: self.anywhere || saved.anywhere,
            json_path: self.json_path.or(saved.json_path),
            cause: self.cause.or(saved.cause),
            party: self.party.or(saved.party),
            queue: self.queue.or(saved.queue),
            source: self.source.or(saved.source),
            topic: self.topic.or(saved.topic),
            message_type: self.message_type.or(saved.message_type),
            exception_type: self.exception_type.or(saved.exception_type),
            reason: self.reason.or(saved.reason),
            since: self.since.or(saved.since),
            until: self.until.or(saved.until),
            duplicates: self.duplicates || saved.duplicates,
        })
    }
}

fn moment(text: &str) -> Result<i64, String> {
    let ago = || {
        let then = SystemTime::now().checked_sub(humantime::parse_duration(text).ok()?)?;
        Some(then.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64))
    };
    let found = parse_time(text).or_else(|| parse_time(&format!("{text}T00:00:00Z"))).or_else(ago);
    found.ok_or_else(|| {
        "expected a date such as 2030-01-31, a time such as 2030-01-31T09:00:00Z, or a span such as 2h".into()
    })
}
