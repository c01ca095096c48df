//! Which failed messages a request means, and that as SQL.

use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, Sqlite};
use ts_rs::TS;

use super::FailedStatus;
use crate::groups::GroupKey;
use crate::json;

pub(super) type Sql = QueryBuilder<Sqlite>;

/// A message must pass all that is given. For a facet, the empty text means those that have none.
// A mistyped key must not widen a resubmit to every message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FailedFilter {
    /// Text that starts at a word of the body, the headers, the error, the note, the routing key or a queue's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    /// Also finds the text within words, by reading every message.
    #[ts(as = "Option<bool>")]
    pub anywhere: bool,
    /// A JSONPath that must find something in the body, or a test such as `$.total > 100`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<String>,
    /// Where it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    /// Where it was collected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The routing key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exception_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Failed at or after this, in Unix milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<i64>,
    /// Failed before this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<i64>,
    /// Left out, it is all that are neither resolved nor discarded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<FailedStatus>,
    /// Short for the status `resolved`.
    #[ts(as = "Option<bool>")]
    pub resolved: bool,
    /// Only possible duplicates.
    #[ts(as = "Option<bool>")]
    pub duplicates: bool,
}

impl FailedFilter {
    /// What it finds tells what a body or a header holds.
    pub fn reads_messages(&self) -> bool {
        [&self.search, &self.json_path].into_iter().flatten().any(|text| !text.is_empty())
    }
}

/// Each is also the filter's key for it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    Cause,
    Party,
    Queue,
    Source,
    Topic,
    MessageType,
    ExceptionType,
    Reason,
}

impl Facet {
    pub(super) fn column(self) -> &'static str {
        match self {
            Self::Cause => "cause",
            Self::Party => "party",
            Self::Queue => "origin_queue",
            Self::Source => "source_queue",
            Self::Topic => "routing_key",
            Self::MessageType => "message_type",
            Self::ExceptionType => "exception_type",
            Self::Reason => "reason",
        }
    }
}

impl FailedFilter {
    pub fn status(&self) -> Option<FailedStatus> {
        self.status.or(self.resolved.then_some(FailedStatus::Resolved))
    }

    fn facets(&self) -> impl Iterator<Item = (Facet, &str)> {
        let all = [
            (Facet::Cause, &self.cause),
            (Facet::Party, &self.party),
            (Facet::Queue, &self.queue),
            (Facet::Source, &self.source),
            (Facet::Topic, &self.topic),
            (Facet::MessageType, &self.message_type),
            (Facet::ExceptionType, &self.exception_type),
            (Facet::Reason, &self.reason),
        ];
        all.into_iter().filter_map(|(facet, value)| Some((facet, value.as_deref()?)))
    }
}

/// SQL does not read contents. The caller applies the filter's search and JSONPath, and gives what passes as `among`.
pub struct Query<'a> {
    key: &'a GroupKey,
    pub(super) filter: &'a FailedFilter,
    among: Option<String>,
}

impl<'a> Query<'a> {
    pub fn new(key: &'a GroupKey, filter: &'a FailedFilter, among: Option<&[i64]>) -> Self {
        Self { key, filter, among: among.map(json) }
    }

    pub(super) fn shelf(&self) -> i64 {
        self.filter.status().map_or(0, FailedStatus::shelf)
    }

    /// Whether a short list holds the messages, which is then the way to them.
    pub(super) fn is_listed(&self) -> bool {
        self.among.is_some() || self.filter.duplicates || self.filter.status == Some(FailedStatus::Unknown)
    }

    /// Whether the tallies of the kinds count the messages.
    fn is_tallied(&self) -> bool {
        !self.is_listed() && self.filter.since.is_none() && self.filter.until.is_none()
    }

    /// `FROM … WHERE …`, with the messages as `m`. The index is named because SQLite has no statistics to choose by.
    pub(super) fn push_messages(&self, sql: &mut Sql, by_time: bool) {
        match &self.among {
            Some(ids) => {
                sql.push(" FROM json_each(").push_bind(ids).push(") CROSS JOIN failed_messages AS m ON m.id = value")
            }
            None => sql.push(" FROM failed_messages AS m INDEXED BY ").push(match self.filter.status {
                _ if self.filter.duplicates => "failed_duplicates",
                Some(FailedStatus::Unknown) => "failed_unknown",
                _ if by_time => "failed_by_time",
                _ => "failed_by_kind",
            }),
        };
        self.push_conditions(sql.push(" WHERE "));
    }

    pub(super) fn push_conditions(&self, sql: &mut Sql) {
        self.push_kinds(sql.push("m.shelf = ").push_bind(self.shelf()).push(" AND m.kind IN (SELECT id"));
        sql.push(")").push(match self.filter.status {
            Some(FailedStatus::Unresolved) => " AND m.status = 'unresolved'",
            Some(FailedStatus::Sending) => " AND m.status = 'sending'",
            Some(FailedStatus::Unknown) => " AND m.status = 'unknown'",
            _ => "",
        });
        if self.filter.duplicates {
            sql.push(" AND m.possible_duplicate");
        }
        if let Some(since) = self.filter.since {
            sql.push(" AND m.failed_at >= ").push_bind(since);
        }
        if let Some(until) = self.filter.until {
            sql.push(" AND m.failed_at < ").push_bind(until);
        }
    }

    fn push_kinds(&self, sql: &mut Sql) {
        sql.push(" FROM failed_kinds AS k WHERE solution = ").push_bind(&self.key.solution);
        sql.push(" AND group_name = ").push_bind(&self.key.group);
        for (facet, value) in self.filter.facets() {
            sql.push(format!(" AND coalesce({}, '') = ", facet.column())).push_bind(value);
        }
    }

    /// A subquery with `kind`, `count`, `first_at` and `last_at`, for each kind that has messages.
    pub(super) fn push_counts(&self, sql: &mut Sql) {
        if !self.is_tallied() {
            sql.push("(SELECT m.kind, count(*) AS count, min(failed_at) AS first_at, max(failed_at) AS last_at");
            self.push_messages(sql, false);
            sql.push(" GROUP BY m.kind)");
            return;
        }
        sql.push(
            "(SELECT * FROM (SELECT k.id AS kind, (SELECT sum(count) FROM failed_tallies WHERE kind = k.id AND status",
        );
        match self.filter.status() {
            Some(status) => sql.push(" = ").push_bind(status),
            None => sql.push(" NOT IN ('resolved', 'discarded')"),
        };
        sql.push(") AS count");
        for (end, name) in [("min", "first_at"), ("max", "last_at")] {
            let shelf = self.shelf();
            sql.push(format!(
                ", (SELECT {end}(failed_at) FROM failed_messages WHERE kind = k.id AND shelf = {shelf}) AS {name}"
            ));
        }
        self.push_kinds(sql);
        sql.push(") WHERE count > 0)");
    }
}
