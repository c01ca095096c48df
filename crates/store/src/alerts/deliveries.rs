//! The outbox of notifications. Any process may send from it: it claims one first, for a while.

use harebell_model::alerts::{DESKTOP, Notice};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::groups::GroupKey;
use crate::{Json, Result, Store, json, now};

/// Milliseconds after which a claim is taken for that of a process that has died.
const CLAIM: i64 = 60_000;

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Delivery {
    pub id: i64,
    pub channel: String,
    pub rule: String,
    pub summary: String,
    pub state: DeliveryState,
    pub attempts: u32,
    pub created_at: i64,
    /// The next attempt, while it is pending.
    pub due_at: i64,
    pub tried_at: Option<i64>,
    /// Why the last attempt failed.
    pub error: Option<String>,
    /// It does not leave the process that has read it.
    #[serde(skip)]
    #[sqlx(try_from = "String")]
    pub notice: Json<Option<Notice>>,
    #[serde(skip)]
    #[sqlx(flatten)]
    pub key: GroupKey,
}

/// `failed` has been given up. `dismissed` was stopped by someone, or was for a desktop with no window open.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum DeliveryState {
    Pending,
    Sent,
    Failed,
    Dismissed,
}

/// That these alerts have fired, or have ended.
pub struct Telling {
    pub alerts: Vec<i64>,
    pub is_end: bool,
    pub channels: Vec<String>,
    pub notice: Notice,
}

impl Store {
    /// Marks alerts as told and queues their notifications, in one transaction: so each is told once.
    pub async fn tell(&self, key: &GroupKey, tellings: &[Telling]) -> Result<()> {
        let mut transaction = self.write().await?;
        for Telling { alerts, is_end, channels, notice } in tellings {
            let update = "UPDATE activations SET told = ?, settled = ? WHERE id IN (SELECT value FROM json_each(?))";
            sqlx::query(update).bind(json(channels)).bind(is_end).bind(json(alerts)).execute(&mut *transaction).await?;
            let insert = "INSERT INTO deliveries (solution, group_name, channel, rule, notice, summary, state, created_at, due_at)
                          SELECT DISTINCT ?1, ?2, value, ?3, ?4, ?5, 'pending', ?6, ?6 FROM json_each(?7)";
            let query = sqlx::query(insert).bind(&key.solution).bind(&key.group).bind(&notice.rule).bind(json(notice));
            query.bind(notice.summary()).bind(now()).bind(json(channels)).execute(&mut *transaction).await?;
            // News must not wait hours behind an earlier notification that is backing off.
            let hurry = "UPDATE deliveries SET due_at = min(due_at, ?1) WHERE state = 'pending' AND solution = ?2
                             AND group_name = ?3 AND rule = ?4 AND channel IN (SELECT value FROM json_each(?5))";
            let query = sqlx::query(hurry).bind(now()).bind(&key.solution).bind(&key.group).bind(&notice.rule);
            query.bind(json(channels)).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Makes all that wait for a channel due now, as when it has been mended.
    pub async fn hurry_deliveries(&self, solution: &str, channel: &str) -> Result<()> {
        let hurry = "UPDATE deliveries SET due_at = min(due_at, ?)
                     WHERE state = 'pending' AND solution = ? AND instr(channel || '@', ? || '@') = 1";
        sqlx::query(hurry).bind(now()).bind(solution).bind(channel).execute(&self.writer).await?;
        Ok(())
    }

    /// Up to `limit` that are due. None overtakes an earlier one of its rule and channel. One for the desktop is left
    /// to a process that has a window, if it was made after `desktop_before`.
    pub async fn claim_deliveries(&self, desktop_before: i64, limit: usize) -> Result<Vec<Delivery>> {
        let due = "SELECT id FROM deliveries WHERE max(due_at, held_until) <= ?1 AND (channel != ?2 OR created_at < ?3) AND id IN
                       (SELECT min(id) FROM deliveries WHERE state = 'pending' GROUP BY solution, group_name, channel, rule)
                   ORDER BY due_at LIMIT ?4";
        let due = sqlx::query_scalar(due).bind(now()).bind(DESKTOP).bind(desktop_before).bind(limit as i64);
        let due: Vec<i64> = due.fetch_all(&self.pool).await?;
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let claim = "UPDATE deliveries SET held_until = ?1 + ?2
                     WHERE state = 'pending' AND max(due_at, held_until) <= ?1 AND id IN (SELECT value FROM json_each(?3)) RETURNING *";
        Ok(sqlx::query_as(claim).bind(now()).bind(CLAIM).bind(json(&due)).fetch_all(&self.writer).await?)
    }

    /// One that was dismissed during the attempt is not taken up again.
    pub async fn record_attempt(&self, id: i64, state: DeliveryState, error: Option<&str>, due_at: i64) -> Result<()> {
        let update = "UPDATE deliveries SET state = iif(state = 'dismissed' AND ?1 != 'sent', state, ?1), error = ?2, due_at = ?3,
                          held_until = 0, tried_at = ?4, attempts = attempts + 1 WHERE id = ?5";
        sqlx::query(update).bind(state).bind(error).bind(due_at).bind(now()).bind(id).execute(&self.writer).await?;
        Ok(())
    }

    /// Claims one that has failed at least once and is not being sent, whenever it is due.
    pub async fn reclaim_delivery(&self, key: &GroupKey, user: &str, id: i64) -> Result<Option<Delivery>> {
        let claim = concat!(
            "UPDATE deliveries SET held_until = ?1 + ?2, state = 'pending' WHERE solution = ?3 AND group_name = ?4
                 AND id = ?5 AND state != 'sent' AND attempts > 0 AND held_until <= ?1 AND ",
            not_of_others!("channel", "?6"),
            " RETURNING *"
        );
        let query = sqlx::query_as(claim).bind(now()).bind(CLAIM).bind(&key.solution).bind(&key.group).bind(id);
        Ok(query.bind(user).fetch_all(&self.writer).await?.pop())
    }

    /// False if it has been sent, or does not exist.
    pub async fn dismiss_delivery(&self, key: &GroupKey, user: &str, id: i64) -> Result<bool> {
        let update = concat!(
            "UPDATE deliveries SET state = 'dismissed' WHERE solution = ?1 AND group_name = ?2 AND id = ?3 AND state != 'sent' AND ",
            not_of_others!("channel", "?4")
        );
        let query = sqlx::query(update).bind(&key.solution).bind(&key.group).bind(id).bind(user);
        Ok(query.execute(&self.writer).await?.rows_affected() > 0)
    }

    pub async fn deliveries(&self, key: &GroupKey, user: &str, limit: u32) -> Result<Vec<Delivery>> {
        let query = concat!(
            "SELECT * FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE solution = ?1 AND group_name = ?2 AND ",
            not_of_others!("channel", "?3"),
            " ORDER BY state IN ('sent', 'dismissed'), id DESC LIMIT ?4) ORDER BY state IN ('sent', 'dismissed'), id DESC"
        );
        Ok(sqlx::query_as(query)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(user)
            .bind(limit)
            .fetch_all(&self.pool)
            .await?)
    }

    pub async fn count_undelivered(&self, key: &GroupKey, user: &str) -> Result<i64> {
        let query = concat!(
            "SELECT count(*) FROM deliveries
             WHERE solution = ?1 AND group_name = ?2 AND state IN ('pending', 'failed') AND attempts > 0 AND ",
            not_of_others!("channel", "?3")
        );
        Ok(sqlx::query_scalar(query).bind(&key.solution).bind(&key.group).bind(user).fetch_one(&self.pool).await?)
    }
}
