//! The messages of a resubmit. Each is claimed before it is sent, so that no two jobs send the same one, and a crash
//! leaves a record of what was in flight.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use ts_rs::TS;

use super::ResubmitJob;
use crate::{Json, Result, Store, json, now};

const ABANDONED: &str = "Harebell stopped while sending it, so its queue may have it";

/// What decides where a message goes.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Route {
    pub source_queue: String,
    pub origin_queue: Option<String>,
    pub is_inferred: bool,
    #[sqlx(try_from = "String")]
    pub origin_candidates: Json<Vec<String>>,
    pub exchange: String,
    pub knows_exchange: bool,
    pub routing_key: String,
    pub reason: String,
}

#[derive(Debug, sqlx::FromRow)]
pub struct RouteCount {
    #[sqlx(flatten)]
    pub route: Route,
    pub count: u64,
    pub edited: u64,
    pub duplicates: u64,
    pub unknown: u64,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Item {
    pub position: i64,
    pub id: i64,
    /// None for a message that has been removed since it was chosen.
    pub kind: Option<i64>,
    pub bytes: Option<i64>,
}

#[derive(Debug, sqlx::FromRow)]
pub struct Claimed {
    pub id: i64,
    pub properties: Vec<u8>,
    pub body: Vec<u8>,
    pub edited_properties: Option<Vec<u8>>,
    pub edited_body: Option<Vec<u8>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum ItemOutcome {
    Waiting,
    Sent,
    /// It is unresolved, as it was.
    Refused,
    Unknown,
    /// Something else has dealt with it since it was chosen.
    Skipped,
}

pub struct Settlement {
    pub item: Item,
    /// `Waiting` gives back a claim.
    pub outcome: ItemOutcome,
    pub error: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct ItemResult {
    /// Of the message.
    pub id: i64,
    pub outcome: ItemOutcome,
    pub error: Option<String>,
    /// The message that it failed again as.
    pub failed_again: Option<i64>,
}

impl Store {
    /// Those of the messages that are open and not being sent, counted by what decides where they go.
    pub async fn count_routes(&self, ids: &[i64]) -> Result<Vec<RouteCount>> {
        let query = "SELECT k.*, origin_note IS NOT NULL AS is_inferred, counts.* FROM (
                         SELECT kind, count(*) AS count, sum(edited) AS edited, sum(possible_duplicate) AS duplicates,
                             sum(status = 'unknown') AS unknown
                         FROM json_each(?) CROSS JOIN failed_messages AS m ON m.id = value
                         WHERE status IN ('unresolved', 'unknown') GROUP BY kind
                     ) AS counts CROSS JOIN failed_kinds AS k ON k.id = kind";
        Ok(sqlx::query_as(query).bind(json(ids)).fetch_all(&self.pool).await?)
    }

    pub async fn routes(&self, kinds: &[i64]) -> Result<BTreeMap<i64, Route>> {
        #[derive(sqlx::FromRow)]
        struct Row {
            id: i64,
            #[sqlx(flatten)]
            route: Route,
        }
        let query = "SELECT *, origin_note IS NOT NULL AS is_inferred FROM failed_kinds
                     WHERE id IN (SELECT value FROM json_each(?))";
        let rows: Vec<Row> = sqlx::query_as(query).bind(json(kinds)).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|row| (row.id, row.route)).collect())
    }

    /// The next that wait after a position. It reads them into the cache from which they will be claimed.
    pub async fn waiting_items(&self, resubmit: i64, after: i64, limit: usize) -> Result<Vec<Item>> {
        let query = "SELECT json_group_array(json_array(position, message, kind, bytes)) FROM (
                         SELECT position, message, kind,
                             length(properties) + length(body) + coalesce(length(edited_body), 0) AS bytes
                         FROM resubmit_items LEFT JOIN failed_messages AS m ON m.id = message
                         LEFT JOIN failed_contents AS c ON c.id = message
                         WHERE resubmit = ? AND position > ? AND outcome = 'waiting' ORDER BY position LIMIT ?)";
        let list: String =
            sqlx::query_scalar(query).bind(resubmit).bind(after).bind(limit as i64).fetch_one(&self.writer).await?;
        Ok(Json::try_from(list).map_err(|error| sqlx::Error::Decode(error.into()))?.0)
    }

    /// In one commit, records what has become of some messages and claims others, which follow each other. It gives
    /// those that are as they were when chosen.
    pub async fn settle_and_claim(
        &self,
        job: &ResubmitJob,
        settled: &[Settlement],
        next: &[Item],
    ) -> Result<Vec<Claimed>> {
        let mut transaction = self.write().await?;
        settle(&mut transaction, job, settled).await?;
        let Some((first, last)) = next.first().zip(next.last()) else {
            transaction.commit().await?;
            return Ok(Vec::new());
        };
        let update = "UPDATE failed_messages AS m SET status_before = m.status, status = 'sending', action = ?4
                      FROM resubmit_items AS i WHERE resubmit = ?1 AND position BETWEEN ?2 AND ?3
                          AND outcome = 'waiting' AND m.id = message AND m.status = i.status
                          AND (m.action IS last_action OR m.action = ?4)";
        let update = sqlx::query(update).bind(job.id).bind(first.position).bind(last.position).bind(job.action);
        update.execute(&mut *transaction).await?;
        let query = "SELECT c.* FROM resubmit_items CROSS JOIN failed_messages AS m ON m.id = message
                     CROSS JOIN failed_contents AS c ON c.id = message
                     WHERE resubmit = ?1 AND position BETWEEN ?2 AND ?3 AND m.status = 'sending' AND action = ?4
                     ORDER BY position";
        let query = sqlx::query_as(query).bind(job.id).bind(first.position).bind(last.position).bind(job.action);
        let claimed = query.fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(claimed)
    }

    pub async fn resubmit_results(
        &self,
        resubmit: i64,
        outcome: Option<ItemOutcome>,
        offset: u32,
        limit: u32,
    ) -> Result<Vec<ItemResult>> {
        let query = "SELECT message AS id, outcome, error,
                         (SELECT max(id) FROM failed_messages WHERE previous = message AND outcome != 'waiting') AS failed_again
                     FROM resubmit_items WHERE resubmit = ?1 AND outcome = coalesce(?2, outcome)
                     ORDER BY position LIMIT ?3 OFFSET ?4";
        Ok(sqlx::query_as(query).bind(resubmit).bind(outcome).bind(limit).bind(offset).fetch_all(&self.pool).await?)
    }
}

async fn settle(connection: &mut SqliteConnection, job: &ResubmitJob, settled: &[Settlement]) -> Result<()> {
    let mut alike: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for Settlement { item, outcome, error } in settled {
        alike.entry((*outcome, error.as_deref())).or_default().extend([(item.position, item.id)]);
    }
    for ((outcome, error), (positions, ids)) in alike {
        let update = match outcome {
            ItemOutcome::Sent => {
                "UPDATE failed_messages SET status = 'resolved', shelf = 1, resolved_at = ?4, resubmit_error = NULL
                 WHERE id IN (SELECT value FROM json_each(?1)) AND status = 'sending' AND action = ?2"
            }
            ItemOutcome::Unknown => {
                "UPDATE failed_messages SET status = 'unknown', resubmit_error = ?3
                 WHERE id IN (SELECT value FROM json_each(?1)) AND status = 'sending' AND action = ?2"
            }
            _ => {
                // Of one in doubt, the reason for the doubt says who may have it, and so stays.
                "UPDATE failed_messages SET status = status_before,
                     resubmit_error = coalesce(iif(status_before = 'unknown', resubmit_error, NULL), ?3, resubmit_error)
                 WHERE id IN (SELECT value FROM json_each(?1)) AND status = 'sending' AND action = ?2"
            }
        };
        if outcome != ItemOutcome::Skipped {
            sqlx::query(update)
                .bind(json(&ids))
                .bind(job.action)
                .bind(error)
                .bind(now())
                .execute(&mut *connection)
                .await?;
        }
        let update = "UPDATE resubmit_items SET outcome = ?, error = ?
                      WHERE resubmit = ? AND position IN (SELECT value FROM json_each(?))";
        sqlx::query(update)
            .bind(outcome)
            .bind(error)
            .bind(job.id)
            .bind(json(&positions))
            .execute(&mut *connection)
            .await?;
        count(connection, job.id, outcome, ids.len() as i64).await?;
    }
    Ok(())
}

/// Marks what a job was sending when it died.
pub(super) async fn abandon(connection: &mut SqliteConnection, resubmit: i64, action: i64) -> Result<()> {
    let update = "UPDATE resubmit_items SET outcome = 'unknown', error = ?3 WHERE resubmit = ?1 AND outcome = 'waiting'
                      AND EXISTS (SELECT 1 FROM failed_messages WHERE id = message AND status = 'sending' AND action = ?2)
                  RETURNING message";
    let ids: Vec<i64> =
        sqlx::query_scalar(update).bind(resubmit).bind(action).bind(ABANDONED).fetch_all(&mut *connection).await?;
    let update = "UPDATE failed_messages SET status = 'unknown', resubmit_error = ? WHERE id IN (SELECT value FROM json_each(?))";
    sqlx::query(update).bind(ABANDONED).bind(json(&ids)).execute(&mut *connection).await?;
    count(connection, resubmit, ItemOutcome::Unknown, ids.len() as i64).await
}

async fn count(connection: &mut SqliteConnection, resubmit: i64, outcome: ItemOutcome, more: i64) -> Result<()> {
    let update = "UPDATE resubmits SET sent = sent + (?1 = 'sent') * ?2, refused = refused + (?1 = 'refused') * ?2,
                      unknown = unknown + (?1 = 'unknown') * ?2, skipped = skipped + (?1 = 'skipped') * ?2 WHERE id = ?3";
    sqlx::query(update).bind(outcome).bind(more).bind(resubmit).execute(connection).await?;
    Ok(())
}
