//! What people and retention do to stored messages: edits, notes, a change of status and its undoing, and removal.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::FailedStatus;
use crate::groups::{GroupKey, Retention};
use crate::{Result, Store, id_list, json, now};

const DAY: i64 = 86_400_000;

/// How many messages are past their retention.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Expired {
    pub resolved: u64,
    pub discarded: u64,
    pub unresolved: u64,
}

impl Store {
    /// Sets what is sent in place of the original. False when the message is being sent, or is no longer open.
    pub async fn edit_failed(&self, id: i64, properties: Option<Vec<u8>>, body: Option<Vec<u8>>) -> Result<bool> {
        let mut transaction = self.write().await?;
        let update = "UPDATE failed_messages SET edited = ? WHERE id = ? AND status IN ('unresolved', 'unknown')";
        let update = sqlx::query(update).bind(properties.is_some() || body.is_some()).bind(id);
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let update = sqlx::query("UPDATE failed_contents SET edited_properties = ?, edited_body = ? WHERE id = ?");
        update.bind(properties).bind(body).bind(id).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn note_failed(&self, id: i64, note: Option<&str>) -> Result<()> {
        sqlx::query("UPDATE failed_messages SET note = ? WHERE id = ?").bind(note).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// Changes those that have another status and are not being sent, and says how many. What is closed can only
    /// be opened, and what was discarded in doubt comes back in doubt.
    pub async fn mark_failed(&self, ids: &[i64], status: FailedStatus, action: i64) -> Result<u64> {
        let update = "UPDATE failed_messages
                      SET status_before = status, shelf = ?2, resolved_at = iif(?2 = 0, NULL, ?3), action = ?4,
                          status = iif(status = 'discarded' AND status_before = 'unknown', 'unknown', ?1)
                      WHERE id IN (SELECT value FROM json_each(?5)) AND status NOT IN (?1, 'sending')
                          AND (shelf = 0 OR ?2 = 0)";
        let update = sqlx::query(update).bind(status).bind(status.shelf()).bind(now()).bind(action).bind(json(ids));
        Ok(update.execute(&self.writer).await?.rows_affected())
    }

    /// The messages whose status is still the one that an action gave them.
    pub async fn marked_by(&self, action: i64) -> Result<Vec<i64>> {
        let query = sqlx::query_scalar("SELECT group_concat(id) FROM failed_messages WHERE action = ?");
        Ok(id_list(query.bind(action).fetch_one(&self.pool).await?))
    }

    pub async fn unmark_failed(&self, ids: &[i64], action: i64, undo: i64) -> Result<u64> {
        let update = "UPDATE failed_messages SET status = status_before, status_before = status, action = ?1,
                          shelf = CASE status_before WHEN 'resolved' THEN 1 WHEN 'discarded' THEN 2 ELSE 0 END,
                          resolved_at = iif(status_before IN ('resolved', 'discarded'), ?2, NULL)
                      WHERE id IN (SELECT value FROM json_each(?3)) AND action = ?4";
        let update = sqlx::query(update).bind(undo).bind(now()).bind(json(ids)).bind(action);
        Ok(update.execute(&self.writer).await?.rows_affected())
    }

    /// Lets messages follow a rename, so that they can still be resubmitted.
    pub async fn follow_queue(&self, key: &GroupKey, from: &str, to: &str, party: Option<&str>) -> Result<()> {
        let update = "UPDATE failed_kinds SET origin_queue = ?, party = ?, signature = NULL
                      WHERE solution = ? AND group_name = ? AND origin_queue = ?";
        let update = sqlx::query(update).bind(to).bind(party).bind(&key.solution).bind(&key.group).bind(from);
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// Those of solutions that are not deleted.
    pub async fn groups_with_failed(&self) -> Result<Vec<GroupKey>> {
        let query = "SELECT DISTINCT solution, group_name FROM failed_kinds JOIN solutions AS s ON s.id = solution
                     WHERE deleted_at IS NULL";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    /// For each of the statuses resolved, discarded and unresolved. An open message keeps its history, and an
    /// imported one counts from its import.
    pub async fn expired(&self, key: &GroupKey, retention: Retention) -> Result<[(FailedStatus, Vec<i64>); 3]> {
        let mut found = [
            (FailedStatus::Resolved, Vec::new()),
            (FailedStatus::Discarded, Vec::new()),
            (FailedStatus::Unresolved, Vec::new()),
        ];
        let days = [retention.resolved_days, retention.discarded_days, retention.unresolved_days];
        for ((status, ids), days) in found.iter_mut().zip(days).filter_map(|(it, days)| Some((it, days?))) {
            let query = "WITH RECURSIVE history (id) AS (
                             SELECT previous FROM failed_messages INDEXED BY failed_by_previous
                             WHERE previous IS NOT NULL AND shelf = 0
                             UNION SELECT previous FROM failed_messages JOIN history USING (id) WHERE previous IS NOT NULL)
                         SELECT group_concat(id) FROM failed_messages INDEXED BY failed_by_kind
                         WHERE kind IN (SELECT id FROM failed_kinds WHERE solution = ?1 AND group_name = ?2)
                             AND shelf = ?3 AND failed_at <= ?5 AND status = ?4
                             AND max(coalesce(resolved_at, collected_at), coalesce(imported_at, 0)) <= ?5
                             AND id NOT IN history";
            let query = sqlx::query_scalar(query).bind(&key.solution).bind(&key.group).bind(status.shelf());
            *ids = id_list(query.bind(*status).bind(now() - i64::from(days) * DAY).fetch_one(&self.pool).await?);
        }
        Ok(found)
    }

    /// Removes for good those that still have the status, and says how many.
    pub async fn remove_failed(&self, ids: &[i64], status: FailedStatus) -> Result<u64> {
        let delete =
            sqlx::query("DELETE FROM failed_messages WHERE id IN (SELECT value FROM json_each(?)) AND status = ?");
        Ok(delete.bind(json(ids)).bind(status).execute(&self.writer).await?.rows_affected())
    }

    /// Removes kinds that have no messages, and the records of resubmits that ended more than `days` ago.
    pub async fn remove_leftovers(&self, key: &GroupKey, days: Option<u32>) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "DELETE FROM failed_tallies WHERE count = 0",
            "DELETE FROM failed_kinds WHERE id NOT IN (SELECT kind FROM failed_tallies)",
            "DELETE FROM resubmits WHERE solution = ?1 AND group_name = ?2 AND state != 'running' AND finished_at <= ?3",
        ] {
            let before = days.map(|days| now() - i64::from(days) * DAY);
            sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(before).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
