//! Who deployed which revision where and when, from this database.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::groups::GroupKey;
use crate::{Result, Store, now};

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct DeploymentSummary {
    pub id: i64,
    #[sqlx(rename = "group_name")]
    pub group: String,
    pub revision: i64,
    /// What that revision changed.
    pub summary: String,
    pub author: String,
    pub started_at: i64,
    pub finished_at: Option<i64>,
    pub outcome: DeploymentOutcome,
    pub applied: i64,
    pub planned: i64,
    pub error: Option<String>,
}

/// `Partial` is everything but the blocked steps. `Unfinished` is still running, or its process died. After any but
/// `Done` and `Partial`, the next deployment does the rest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum DeploymentOutcome {
    Done,
    Partial,
    Failed,
    Cancelled,
    Unfinished,
}

/// How far a deployment has got.
pub struct Record<'a> {
    pub outcome: DeploymentOutcome,
    pub applied: i64,
    /// None keeps the number that it began with.
    pub planned: Option<i64>,
    pub error: Option<&'a str>,
    /// JSON.
    pub steps: String,
}

impl DeploymentOutcome {
    pub fn reached_the_end(self) -> bool {
        matches!(self, Self::Done | Self::Partial)
    }
}

impl Store {
    /// Called before the first step, so that a deployment which dies is on record too.
    pub async fn begin_deployment(&self, key: &GroupKey, revision: i64, author: &str, planned: i64) -> Result<i64> {
        let insert = "INSERT INTO deployments (solution, group_name, revision, author, started_at, outcome, applied, planned, steps)
                      VALUES (?, ?, ?, ?, ?, 'unfinished', 0, ?, '[]') RETURNING id";
        let query = sqlx::query_scalar(insert).bind(&key.solution).bind(&key.group).bind(revision).bind(author);
        Ok(query.bind(now()).bind(planned).fetch_one(&self.pool).await?)
    }

    pub async fn record_deployment(&self, id: i64, record: Record<'_>) -> Result<()> {
        let Record { outcome, applied, planned, error, steps } = record;
        let finished_at = (outcome != DeploymentOutcome::Unfinished).then(now);
        let update = "UPDATE deployments SET finished_at = ?, outcome = ?, applied = ?, planned = coalesce(?, planned),
                      error = ?, steps = ? WHERE id = ?";
        let query = sqlx::query(update).bind(finished_at).bind(outcome).bind(applied).bind(planned).bind(error);
        query.bind(steps).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// Newest first, of one group or of all.
    pub async fn deployments(
        &self,
        solution: &str,
        group: Option<&str>,
        before: i64,
        limit: u32,
    ) -> Result<Vec<DeploymentSummary>> {
        let query = "SELECT id, group_name, revision, summary, it.author, started_at, finished_at, outcome, applied, planned, error
                     FROM deployments AS it JOIN revisions ON revisions.solution = it.solution AND number = revision
                     WHERE it.solution = ?1 AND (?2 IS NULL OR group_name = ?2) AND id < ?3 ORDER BY id DESC LIMIT ?4";
        Ok(sqlx::query_as(query).bind(solution).bind(group).bind(before).bind(limit).fetch_all(&self.pool).await?)
    }

    pub async fn deployment_steps(&self, id: i64) -> Result<String> {
        Ok(sqlx::query_scalar("SELECT steps FROM deployments WHERE id = ?").bind(id).fetch_one(&self.pool).await?)
    }
}
