//! The record of each resubmit: its fixed set of messages, its options, and how far it has got.

mod items;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::items::{Claimed, Item, ItemOutcome, ItemResult, Route, RouteCount, Settlement};
use crate::groups::GroupKey;
use crate::{Json, Result, Store, json, now};

/// A resubmit finishes with so many queues before it starts on the next, as each needs a route on the broker.
pub const QUEUES_AT_ONCE: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ResubmitOptions {
    /// Each message goes to every one of these, in place of the queue where it failed.
    #[ts(as = "Option<Vec<String>>")]
    pub to_queues: Vec<String>,
    /// Each goes to the exchange that it was first sent to, and so to every receiver of its topic.
    #[ts(as = "Option<bool>")]
    pub to_topic: bool,
    /// They go to the broker of this other group of the solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_group: Option<String>,
    /// Messages a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
    /// Stops once this many have failed again. It then starts slowly, to see that in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_after: Option<u32>,
}

/// All but `Running` and `Done` can be resumed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum ResubmitState {
    Running,
    Done,
    Cancelled,
    /// By itself, for its `stop_reason`.
    Stopped,
    /// By a crash.
    Interrupted,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct ResubmitJob {
    pub id: i64,
    pub author: String,
    pub started_at: i64,
    pub finished_at: Option<i64>,
    pub state: ResubmitState,
    pub stop_reason: Option<String>,
    #[sqlx(try_from = "String")]
    #[ts(as = "ResubmitOptions")]
    pub options: Json<ResubmitOptions>,
    pub total: u64,
    /// The next four count the messages by outcome, and the rest are waiting.
    pub sent: u64,
    pub refused: u64,
    pub unknown: u64,
    pub skipped: u64,
    /// As far as they have been collected again.
    pub failed_again: u64,
    #[serde(skip)]
    pub token: String,
    #[serde(skip)]
    pub run: String,
    #[serde(skip)]
    pub action: i64,
    #[serde(skip)]
    pub is_cancelled: bool,
    #[serde(skip)]
    #[sqlx(flatten)]
    pub key: GroupKey,
}

impl ResubmitJob {
    /// With those in flight.
    pub fn waiting(&self) -> u64 {
        self.total - self.sent - self.refused - self.unknown - self.skipped
    }
}

pub struct NewResubmit<'a> {
    pub key: &'a GroupKey,
    pub run: &'a str,
    pub action: i64,
    pub author: &'a str,
    pub options: &'a ResubmitOptions,
    /// Oldest first.
    pub ids: &'a [i64],
    /// Whether those of unknown outcome were chosen on purpose.
    pub takes_unknown: bool,
}

/// One process's turn at a resubmit. Its row outlives it only after a crash, and then says what to clean up.
#[derive(Debug, sqlx::FromRow)]
pub struct Run {
    pub id: String,
    /// The group whose broker it sends to.
    #[sqlx(flatten)]
    pub key: GroupKey,
    /// While that counts as running.
    pub resubmit: Option<i64>,
}

impl Store {
    pub async fn begin_resubmit(&self, new: NewResubmit<'_>) -> Result<i64> {
        let mut transaction = self.write().await?;
        let insert = "INSERT INTO resubmits (solution, group_name, token, run, action, author, started_at, state, options, total)
                      VALUES (?, ?, lower(hex(randomblob(8))), ?, ?, ?, ?, 'running', ?, ?)";
        let insert = sqlx::query(insert).bind(&new.key.solution).bind(&new.key.group).bind(new.run).bind(new.action);
        let insert = insert.bind(new.author).bind(now()).bind(json(new.options)).bind(new.ids.len() as i64);
        let id = insert.execute(&mut *transaction).await?.last_insert_rowid();
        // The high half of a position is the turn of its queue, and the low half its place in the list.
        let insert = "WITH turns AS MATERIALIZED (
                          SELECT id, (dense_rank() OVER (ORDER BY iif(?2, origin_queue, NULL)) - 1) / ?5 AS turn
                          FROM failed_kinds WHERE solution = ?6 AND group_name = ?7)
                      INSERT INTO resubmit_items (resubmit, position, message, status, last_action)
                      SELECT ?1, (coalesce(turn, 0) << 32) + j.key + 1, value,
                          iif(?3 AND m.status = 'unknown', 'unknown', 'unresolved'), m.action
                      FROM json_each(?4) AS j LEFT JOIN failed_messages AS m ON m.id = value
                      LEFT JOIN turns ON turns.id = m.kind";
        let goes_to_origins = !new.options.to_topic && new.options.to_queues.is_empty();
        let insert = sqlx::query(insert).bind(id).bind(goes_to_origins).bind(new.takes_unknown).bind(json(new.ids));
        let insert = insert.bind(QUEUES_AT_ONCE as i64).bind(&new.key.solution).bind(&new.key.group);
        insert.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(id)
    }

    /// False if it is running or done.
    pub async fn resume_resubmit(&self, id: i64, run: &str) -> Result<bool> {
        let update =
            "UPDATE resubmits SET state = 'running', run = ?, finished_at = NULL, stop_reason = NULL, is_cancelled = 0
                      WHERE id = ? AND state NOT IN ('running', 'done')";
        Ok(sqlx::query(update).bind(run).bind(id).execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn cancel_resubmit(&self, id: i64) -> Result<bool> {
        let update = sqlx::query("UPDATE resubmits SET is_cancelled = 1 WHERE id = ? AND state = 'running'");
        Ok(update.bind(id).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// Ends a run's turn, unless it is over. Whatever it has claimed and not settled is then of unknown outcome.
    pub async fn end_resubmit(&self, id: i64, run: &str, state: ResubmitState, reason: Option<&str>) -> Result<()> {
        let mut transaction = self.write().await?;
        let query = "SELECT action, sent + refused + unknown + skipped < total FROM resubmits
                     WHERE id = ? AND run = ? AND state = 'running'";
        let found: Option<(i64, bool)> =
            sqlx::query_as(query).bind(id).bind(run).fetch_optional(&mut *transaction).await?;
        let Some((action, has_more)) = found else { return Ok(()) };
        if has_more {
            items::abandon(&mut transaction, id, action).await?;
        }
        let update = "UPDATE resubmits SET finished_at = ?, stop_reason = ?,
                          state = iif(sent + refused + unknown + skipped = total, 'done', ?) WHERE id = ?";
        sqlx::query(update).bind(now()).bind(reason).bind(state).bind(id).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn resubmit(&self, id: i64) -> Result<Option<ResubmitJob>> {
        Ok(sqlx::query_as("SELECT * FROM resubmits WHERE id = ?").bind(id).fetch_optional(&self.pool).await?)
    }

    /// Newest first.
    pub async fn resubmits(&self, key: &GroupKey, before: i64, limit: u32) -> Result<Vec<ResubmitJob>> {
        let query = "SELECT * FROM resubmits WHERE solution = ? AND group_name = ? AND id < ? ORDER BY id DESC LIMIT ?";
        let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(before).bind(limit);
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn begin_run(&self, run: &str, key: &GroupKey) -> Result<()> {
        let insert = sqlx::query("INSERT INTO resubmit_jobs (id, solution, group_name) VALUES (?, ?, ?)");
        insert.bind(run).bind(&key.solution).bind(&key.group).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn runs(&self) -> Result<Vec<Run>> {
        let query = "SELECT *, (SELECT id FROM resubmits WHERE run = j.id AND state = 'running') AS resubmit
                     FROM resubmit_jobs AS j";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn end_run(&self, run: &str) -> Result<()> {
        // While its resubmit counts as running, the row is the only way to what it has claimed.
        let delete = "DELETE FROM resubmit_jobs
                      WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM resubmits WHERE run = ?1 AND state = 'running')";
        sqlx::query(delete).bind(run).execute(&self.pool).await?;
        Ok(())
    }
}
