//! Failed messages. What many share is a kind, a list reads rows, and only a search or a send reads contents.

mod changes;
mod filter;
mod index;
mod intake;
mod query;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::changes::Expired;
pub use self::filter::{Facet, FailedFilter, Query};
pub use self::index::Candidates;
pub use self::intake::{Batch, NewFailed, Past, Predecessor};
pub use self::query::{FailedCount, FailedGroup, Page, Timeline};
use crate::groups::GroupKey;
use crate::{Json, Result, Store, json};

/// What is read at once, unless one message is larger.
const CHUNK_BYTES: i64 = 4 << 20;
const CHUNK: usize = 1_000;

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct FailedRow {
    pub id: i64,
    pub status: FailedStatus,
    /// The queue that it was collected from.
    pub source_queue: String,
    /// The queue where it failed.
    pub origin_queue: Option<String>,
    /// How that was inferred, or why it is not known. Null where the message states it.
    pub origin_note: Option<String>,
    /// The queues that it may have failed in, when there are several.
    #[sqlx(try_from = "String")]
    #[ts(as = "Vec<String>")]
    pub origin_candidates: Json<Vec<String>>,
    /// Or another framework's endpoint or consumer.
    pub party: Option<String>,
    pub exchange: String,
    /// Whether it was first sent to that exchange, and so can go to its topic again.
    pub knows_exchange: bool,
    pub routing_key: String,
    pub framework: Option<String>,
    pub message_type: Option<String>,
    pub reason: String,
    pub exception_type: Option<String>,
    /// The error and then its causes, a line each.
    pub error: Option<String>,
    /// The exception and the error without their ids and numbers, or else the reason.
    pub cause: String,
    pub attempts: Option<i64>,
    pub host: Option<String>,
    pub failed_at: i64,
    pub collected_at: i64,
    /// Or discarded.
    pub resolved_at: Option<i64>,
    pub message_id: Option<String>,
    pub size: i64,
    pub preview: String,
    pub edited: bool,
    pub note: Option<String>,
    /// It has no id, and came again after a crash looking just like one that was stored.
    pub possible_duplicate: bool,
    /// The message whose resubmit failed as this one.
    pub previous: Option<i64>,
    pub resubmit_error: Option<String>,
    #[serde(skip)]
    #[sqlx(flatten)]
    pub key: GroupKey,
}

/// `Unknown` was in flight at a crash or a time-out, so its queue may have it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum FailedStatus {
    Unresolved,
    Sending,
    Unknown,
    Resolved,
    Discarded,
}

impl FailedStatus {
    fn shelf(self) -> i64 {
        match self {
            Self::Unresolved | Self::Sending | Self::Unknown => 0,
            Self::Resolved => 1,
            Self::Discarded => 2,
        }
    }

    pub fn is_open(self) -> bool {
        self.shelf() == 0
    }
}

#[derive(Debug, sqlx::FromRow)]
pub struct Content {
    pub id: i64,
    pub properties: Vec<u8>,
    pub body: Vec<u8>,
    pub edited_properties: Option<Vec<u8>>,
    pub edited_body: Option<Vec<u8>>,
    pub source_queue: String,
    /// What a search reads of its row, a line each. Its origin can follow a rename, and so is left to the headers.
    pub facts: String,
    pub note: Option<String>,
}

/// What tells a message from all others, in any database.
#[derive(Debug, sqlx::FromRow)]
pub struct ExportKeys {
    pub key: String,
    pub previous: Option<String>,
}

impl Store {
    pub async fn failed_row(&self, id: i64) -> Result<Option<FailedRow>> {
        Ok(self.failed_rows(&[id]).await?.pop())
    }

    /// In the order given, without those that are gone.
    pub async fn failed_rows(&self, ids: &[i64]) -> Result<Vec<FailedRow>> {
        rows(&mut *self.pool.acquire().await?, ids).await
    }

    /// The message with those that it failed as before and since, oldest first.
    pub async fn failed_chain(&self, id: i64) -> Result<Vec<FailedRow>> {
        let query = "WITH RECURSIVE
                         earlier (id) AS (SELECT ?1 UNION SELECT previous FROM failed_messages JOIN earlier USING (id)
                                          WHERE previous IS NOT NULL LIMIT 100),
                         later (id) AS (SELECT ?1 UNION SELECT m.id FROM failed_messages AS m
                                        JOIN later ON m.previous = later.id LIMIT 100)
                     SELECT id FROM earlier UNION SELECT id FROM later ORDER BY id";
        self.failed_rows(&sqlx::query_scalar(query).bind(id).fetch_all(&self.pool).await?).await
    }

    /// Takes as many ids off the front as fit in memory, and gives the contents of those that are still there.
    pub async fn next_contents(&self, rest: &mut &[i64]) -> Result<Vec<Content>> {
        let mut length = rest.len().min(CHUNK);
        if length == 0 {
            return Ok(Vec::new());
        }
        let is_large = loop {
            let query =
                "SELECT CAST(total(length(properties) + length(body) + coalesce(length(edited_body), 0)) AS INT)
                         FROM json_each(?) CROSS JOIN failed_contents AS c ON c.id = value";
            let bytes: i64 = sqlx::query_scalar(query).bind(json(&rest[..length])).fetch_one(&self.pool).await?;
            if bytes <= CHUNK_BYTES || length == 1 {
                break bytes > CHUNK_BYTES;
            }
            length = (length as i64 * CHUNK_BYTES / bytes * 3 / 4).max(1) as usize;
        };
        let query = "SELECT c.*, source_queue, note,
                         concat_ws(char(10), error, exception_type, reason, routing_key, source_queue) AS facts
                     FROM json_each(?) CROSS JOIN failed_messages AS m ON m.id = value
                     CROSS JOIN failed_kinds AS k ON k.id = m.kind CROSS JOIN failed_contents AS c ON c.id = m.id";
        let ids = rest.split_off(..length).unwrap_or_default();
        // Each connection has a thread, and the system's allocator keeps a thread's large buffers for it.
        Ok(sqlx::query_as(query).bind(json(ids)).fetch_all(if is_large { &self.writer } else { &self.pool }).await?)
    }

    /// The time is part of a key because a database that is restored from a backup gives out its ids again.
    pub async fn export_keys(&self, ids: &[i64]) -> Result<Vec<(i64, ExportKeys)>> {
        let query = "SELECT m.id, coalesce(m.imported_key, concat_ws('-', d.id, m.id, m.collected_at)),
                         coalesce(p.imported_key, d.id || '-' || p.id || '-' || p.collected_at)
                     FROM database_state AS d, json_each(?) CROSS JOIN failed_messages AS m ON m.id = value
                     LEFT JOIN failed_messages AS p ON p.id = m.previous";
        let rows: Vec<(_, _, _)> = sqlx::query_as(query).bind(json(ids)).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(id, key, previous)| (id, ExportKeys { key, previous })).collect())
    }
}

async fn rows(connection: &mut sqlx::SqliteConnection, ids: &[i64]) -> Result<Vec<FailedRow>> {
    let query = "SELECT m.*, solution, group_name, source_queue, origin_queue, origin_note, origin_candidates, party,
                     exchange, knows_exchange, routing_key, framework, message_type, reason, exception_type, cause
                 FROM json_each(?) CROSS JOIN failed_messages AS m ON m.id = value
                 CROSS JOIN failed_kinds AS k ON k.id = m.kind";
    Ok(sqlx::query_as(query).bind(json(ids)).fetch_all(connection).await?)
}
