//! The bookkeeping of a resubmit. A job claims each message before it sends it, so no two jobs send the same one,
//! and a crash leaves a record of what was in flight.

use crate::failed::{FailedFilter, FailedRow, FailedStatus, select};
use crate::groups::GroupKey;
use crate::{Result, Store, now};

/// A message chosen for a job, without its content.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Candidate {
    pub id: i64,
    pub status: FailedStatus,
    pub origin_queue: Option<String>,
    pub exchange: String,
    pub routing_key: String,
    pub reason: String,
    pub size: i64,
}

impl From<FailedRow> for Candidate {
    fn from(FailedRow { id, status, origin_queue, exchange, routing_key, reason, size, .. }: FailedRow) -> Self {
        Self { id, status, origin_queue, exchange, routing_key, reason, size }
    }
}

#[derive(Debug, sqlx::FromRow)]
pub struct Claimed {
    pub properties: Vec<u8>,
    /// The edited one, where there is one.
    pub body: Vec<u8>,
}

pub struct Settlement {
    pub id: i64,
    pub status: FailedStatus,
    pub error: Option<String>,
}

#[derive(Debug, sqlx::FromRow)]
pub struct JobRecord {
    pub id: String,
    #[sqlx(flatten)]
    pub key: GroupKey,
    pub has_claims: bool,
}

impl Store {
    /// The unresolved messages that match, oldest first. One whose outcome is unknown needs a decision of its own.
    pub async fn candidates(
        &self,
        key: &GroupKey,
        filter: &FailedFilter,
        limit: Option<u32>,
    ) -> Result<Vec<Candidate>> {
        let mut query = select("id, status, origin_queue, exchange, routing_key, reason, size", key, filter);
        query.push(" AND status = 'unresolved' ORDER BY failed_at, id LIMIT ").push_bind(limit.map_or(-1, i64::from));
        Ok(query.build_query_as().fetch_all(&self.pool).await?)
    }

    pub async fn begin_job(&self, job: &str, key: &GroupKey) -> Result<()> {
        let insert = sqlx::query("INSERT INTO resubmit_jobs (id, solution, group_name) VALUES (?, ?, ?)");
        insert.bind(job).bind(&key.solution).bind(&key.group).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn jobs(&self) -> Result<Vec<JobRecord>> {
        let query = "SELECT *, EXISTS (SELECT 1 FROM failed_messages WHERE job = resubmit_jobs.id) AS has_claims
                     FROM resubmit_jobs";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn end_job(&self, job: &str) -> Result<()> {
        self.abandon_claims(job).await?;
        sqlx::query("DELETE FROM resubmit_jobs WHERE id = ?").bind(job).execute(&self.pool).await?;
        Ok(())
    }

    /// Marks what a job was sending when it died.
    pub async fn abandon_claims(&self, job: &str) -> Result<()> {
        let update = "UPDATE failed_messages SET status = 'unknown', job = NULL,
                          resubmit_error = 'Harebell stopped while sending it, so its queue may have it'
                      WHERE job = ?";
        sqlx::query(update).bind(job).execute(&self.pool).await?;
        Ok(())
    }

    /// Claims each candidate that is as it was when chosen. None for one that another job has taken since.
    pub async fn claim(&self, job: &str, candidates: &[Candidate]) -> Result<Vec<Option<Claimed>>> {
        let mut transaction = self.write().await?;
        let mut claimed = Vec::new();
        for candidate in candidates {
            let update = "UPDATE failed_messages SET status = 'sending', job = ?
                          WHERE id = ? AND status = ? AND status IN ('unresolved', 'unknown')";
            let update = sqlx::query(update).bind(job).bind(candidate.id).bind(candidate.status);
            let is_ours = update.execute(&mut *transaction).await?.rows_affected() == 1;
            let content =
                "SELECT properties, coalesce(edited_body, body) AS body FROM failed_contents WHERE id = ? AND ?";
            claimed.push(
                sqlx::query_as(content).bind(candidate.id).bind(is_ours).fetch_optional(&mut *transaction).await?,
            );
        }
        transaction.commit().await?;
        Ok(claimed)
    }

    pub async fn settle(&self, job: &str, settlements: &[Settlement]) -> Result<()> {
        let mut transaction = self.write().await?;
        for Settlement { id, status, error } in settlements {
            let update = "UPDATE failed_messages SET status = ?, resubmit_error = ?, resolved_at = ?, job = NULL
                          WHERE id = ? AND job = ?";
            let resolved_at = (*status == FailedStatus::Resolved).then(now);
            sqlx::query(update)
                .bind(status)
                .bind(error)
                .bind(resolved_at)
                .bind(id)
                .bind(job)
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }
}
