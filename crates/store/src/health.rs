//! Which groups are monitored, and what has been wrong in them.

use harebell_model::monitor::Finding;

use crate::groups::GroupKey;
use crate::{Json, Result, Store, json, now};

/// Of each group, events are kept up to this number, and for 30 days.
pub const EVENTS: u32 = 2_000;
const KEPT_FOR: i64 = 30 * 86_400_000;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct StoredEvent {
    pub id: i64,
    #[sqlx(try_from = "String")]
    pub finding: Json<Finding>,
    pub started_at: i64,
    pub ended_at: Option<i64>,
}

impl Store {
    /// None when nobody has chosen.
    pub async fn is_monitored(&self, key: &GroupKey) -> Result<Option<bool>> {
        let query = sqlx::query_scalar("SELECT monitored FROM monitored_groups WHERE solution = ? AND group_name = ?");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_optional(&self.pool).await?)
    }

    /// With None, turns it on unless someone has already chosen.
    pub async fn set_monitored(&self, key: &GroupKey, on: Option<bool>) -> Result<()> {
        let upsert = "INSERT INTO monitored_groups VALUES (?1, ?2, coalesce(?3, 1))
                      ON CONFLICT DO UPDATE SET monitored = coalesce(?3, monitored)";
        sqlx::query(upsert).bind(&key.solution).bind(&key.group).bind(on).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn open_events(&self, key: &GroupKey) -> Result<Vec<StoredEvent>> {
        let query =
            sqlx::query_as("SELECT * FROM health_events WHERE solution = ? AND group_name = ? AND ended_at IS NULL");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// The last to end first.
    pub async fn ended_events(&self, key: &GroupKey, since: i64, limit: u32) -> Result<Vec<StoredEvent>> {
        let query = "SELECT * FROM health_events WHERE solution = ? AND group_name = ? AND ended_at >= ?
                     ORDER BY ended_at DESC, id DESC LIMIT ?";
        Ok(sqlx::query_as(query)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(since)
            .bind(limit)
            .fetch_all(&self.pool)
            .await?)
    }

    /// Starts these findings, each at its own time, and ends those ids.
    pub async fn change_events(
        &self,
        key: &GroupKey,
        started: &[(&Finding, i64)],
        ended: &[i64],
        at: i64,
    ) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "INSERT INTO health_events (solution, group_name, finding, started_at)
             SELECT ?1, ?2, value -> 0, value ->> 1 FROM json_each(?3)",
            "UPDATE health_events SET ended_at = max(?5, started_at) WHERE id IN (SELECT value FROM json_each(?4))",
            "DELETE FROM health_events WHERE solution = ?1 AND group_name = ?2 AND (ended_at < ?6 OR id IN
                 (SELECT id FROM health_events WHERE solution = ?1 AND group_name = ?2 AND ended_at IS NOT NULL
                  ORDER BY ended_at DESC LIMIT -1 OFFSET ?7))",
        ] {
            let query =
                sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(json(started)).bind(json(ended));
            query.bind(at).bind(now() - KEPT_FOR).bind(EVENTS).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// By the queue where they failed, and that from which they were collected: how many are unresolved, and stored in all.
    pub async fn failures_by_queue(&self, key: &GroupKey) -> Result<Vec<(Option<String>, String, u64, u64)>> {
        let query = "SELECT origin_queue, source_queue, sum(iif(status IN ('resolved', 'discarded'), 0, count)), sum(count)
                     FROM failed_kinds JOIN failed_tallies ON kind = id WHERE solution = ? AND group_name = ? GROUP BY 1, 2";
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }
}
