//! Failed messages: keeping, finding and editing them.

use harebell_model::failure::Failure;
use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, Sqlite};
use ts_rs::TS;

use crate::groups::GroupKey;
use crate::{Result, Store, now};

const PREVIEW_BYTES: usize = 240;

pub struct NewFailed {
    pub source_queue: String,
    pub failure: Failure,
    pub message_id: Option<String>,
    pub properties: Vec<u8>,
    pub body: Vec<u8>,
}

#[derive(Debug, Clone, Serialize, TS, sqlx::FromRow)]
pub struct FailedRow {
    pub id: i64,
    pub status: FailedStatus,
    /// The queue that it was collected from.
    pub source_queue: String,
    /// The queue where it failed.
    pub origin_queue: Option<String>,
    pub party: Option<String>,
    pub exchange: String,
    pub routing_key: String,
    pub reason: String,
    pub exception_type: Option<String>,
    /// The error and then its causes, a line each.
    pub error: Option<String>,
    pub attempts: Option<i64>,
    pub host: Option<String>,
    pub failed_at: i64,
    pub collected_at: i64,
    pub resolved_at: Option<i64>,
    pub message_id: Option<String>,
    pub size: i64,
    pub preview: String,
    pub edited: bool,
    pub resubmit_error: Option<String>,
    #[serde(skip)]
    #[sqlx(flatten)]
    pub key: GroupKey,
}

/// `Unknown` was in flight at a crash or a time-out, so its queue may have it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum FailedStatus {
    Unresolved,
    Sending,
    Unknown,
    Resolved,
}

#[derive(Debug, sqlx::FromRow)]
pub struct Content {
    pub properties: Vec<u8>,
    pub body: Vec<u8>,
    pub edited_body: Option<Vec<u8>>,
}

// A mistyped key must not widen a resubmit to every message.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FailedFilter {
    /// Text to find in the body, the headers, the routing key, the queue or the reason.
    pub search: Option<String>,
    pub party: Option<String>,
    /// Resolved messages, in place of all the others.
    #[ts(as = "Option<bool>")]
    pub resolved: bool,
}

#[derive(Debug, sqlx::FromRow)]
pub struct FailedCount {
    pub party: Option<String>,
    pub resolved: bool,
    pub count: i64,
}

impl Store {
    /// Keeps all of them or none, and returns once they are on disk.
    pub async fn insert_failed(&self, key: &GroupKey, messages: Vec<NewFailed>) -> Result<()> {
        let collected_at = now();
        let mut transaction = self.write().await?;
        for NewFailed { source_queue, failure, message_id, properties, body } in messages {
            let insert =
                "INSERT INTO failed_messages (solution, group_name, source_queue, origin_queue, party, exchange,
                              routing_key, reason, exception_type, error, attempts, host, message_id, size, preview,
                              failed_at, collected_at)
                          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
            let inserted = (sqlx::query(insert).bind(&key.solution).bind(&key.group).bind(source_queue))
                .bind(failure.origin_queue)
                .bind(failure.report.party)
                .bind(failure.exchange)
                .bind(failure.routing_key)
                .bind(failure.report.reason)
                .bind(failure.report.error_type)
                .bind(failure.report.error)
                .bind(failure.report.attempts)
                .bind(failure.report.host)
                .bind(message_id)
                .bind(body.len() as i64)
                .bind(preview(&body))
                .bind(failure.report.time.unwrap_or(collected_at))
                .bind(collected_at)
                .execute(&mut *transaction)
                .await?;
            let insert = sqlx::query("INSERT INTO failed_contents (id, properties, body) VALUES (?, ?, ?)");
            insert.bind(inserted.last_insert_rowid()).bind(properties).bind(body).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// One page, and how many match in all.
    pub async fn list_failed(
        &self,
        key: &GroupKey,
        filter: &FailedFilter,
        page: Page,
    ) -> Result<(i64, Vec<FailedRow>)> {
        // One transaction, so that the total agrees with the page while a collector writes.
        let mut transaction = self.pool.begin().await?;
        let total = select("count(*)", key, filter).build_query_scalar().fetch_one(&mut *transaction).await?;
        let mut query = select("*", key, filter);
        query.push(if page.oldest_first { " ORDER BY failed_at, id" } else { " ORDER BY failed_at DESC, id DESC" });
        query.push(" LIMIT ").push_bind(page.limit).push(" OFFSET ").push_bind(page.offset);
        Ok((total, query.build_query_as().fetch_all(&mut *transaction).await?))
    }

    pub async fn count_failed(&self, key: &GroupKey) -> Result<Vec<FailedCount>> {
        let query = "SELECT party, resolved_at IS NOT NULL AS resolved, count(*) AS count FROM failed_messages
                     WHERE solution = ? AND group_name = ? GROUP BY 1, 2 ORDER BY 1";
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// Unresolved messages for each group name, whether or not the design still has that group.
    pub async fn unresolved_by_group(&self, solution: &str) -> Result<Vec<(String, i64)>> {
        let query = "SELECT group_name, count(*) FROM failed_messages
                     WHERE solution = ? AND (resolved_at IS NOT NULL) = 0 GROUP BY group_name";
        Ok(sqlx::query_as(query).bind(solution).fetch_all(&self.pool).await?)
    }

    /// Lets unresolved messages follow a rename, so that they can still be resubmitted.
    pub async fn follow_queue(&self, key: &GroupKey, from: &str, to: &str, party: Option<&str>) -> Result<()> {
        let update = "UPDATE failed_messages SET origin_queue = ?, party = ?
                      WHERE solution = ? AND group_name = ? AND (resolved_at IS NOT NULL) = 0 AND origin_queue = ?";
        sqlx::query(update)
            .bind(to)
            .bind(party)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(from)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn failed_row(&self, id: i64) -> Result<Option<FailedRow>> {
        Ok(sqlx::query_as("SELECT * FROM failed_messages WHERE id = ?").bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn failed_content(&self, id: i64) -> Result<Content> {
        Ok(sqlx::query_as("SELECT * FROM failed_contents WHERE id = ?").bind(id).fetch_one(&self.pool).await?)
    }

    /// Sets or clears the body to send in place of the original. False when the message is being sent, or has been.
    pub async fn edit_failed(&self, id: i64, body: Option<Vec<u8>>) -> Result<bool> {
        let mut transaction = self.write().await?;
        let update = "UPDATE failed_contents SET edited_body = nullif(?2, body) WHERE id = ?1
                      AND (SELECT status FROM failed_messages WHERE id = ?1) IN ('unresolved', 'unknown')
                      RETURNING edited_body IS NOT NULL";
        let edited: Option<bool> =
            sqlx::query_scalar(update).bind(id).bind(body).fetch_optional(&mut *transaction).await?;
        let Some(edited) = edited else { return Ok(false) };
        sqlx::query("UPDATE failed_messages SET edited = ? WHERE id = ?")
            .bind(edited)
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(true)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub limit: u32,
    pub offset: u32,
    pub oldest_first: bool,
}

pub(crate) fn select(columns: &'static str, key: &GroupKey, filter: &FailedFilter) -> QueryBuilder<Sqlite> {
    let mut query = QueryBuilder::new(format!("SELECT {columns} FROM failed_messages AS message"));
    query.push(" WHERE solution = ").push_bind(&key.solution).push(" AND group_name = ").push_bind(&key.group);
    query.push(" AND (resolved_at IS NOT NULL) = ").push_bind(filter.resolved);
    if let Some(party) = &filter.party {
        query.push(" AND party = ").push_bind(party);
    }
    if let Some(search) = filter.search.as_deref().map(str::trim).filter(|search| !search.is_empty()) {
        // `instr`, since LIKE would read % and _ in the user's text as wildcards.
        query.push(" AND EXISTS (SELECT 1 FROM failed_contents AS content WHERE content.id = message.id AND (0");
        for column in ["routing_key", "origin_queue", "reason", "error", "properties", "body", "edited_body"] {
            query.push(format!(" OR instr(lower(CAST({column} AS TEXT)), lower(")).push_bind(search).push("))");
        }
        query.push("))");
    }
    query
}

/// The start of a body on one line.
fn preview(body: &[u8]) -> String {
    let start = String::from_utf8_lossy(&body[..body.len().min(PREVIEW_BYTES)]);
    let words = start.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
