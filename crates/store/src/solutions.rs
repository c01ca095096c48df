//! Solutions, with every revision that was ever saved.

use std::sync::Arc;

use harebell_model::solution::Solution;
use harebell_model::{file, limits};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, SqliteConnection};
use ts_rs::TS;

use crate::{Result, Store, StoreError, now};

/// Those with a `group_name`.
const GROUP_TABLES: [&str; 21] = [
    "activations",
    "audit",
    "dashboards",
    "deliveries",
    "deployments",
    "failed_kinds",
    "failed_sources",
    "grants",
    "group_states",
    "health_events",
    "monitored_groups",
    "private_rules",
    "redirects",
    "resubmit_jobs",
    "resubmits",
    "retentions",
    "saved_searches",
    "series",
    "snoozes",
    "subscriptions",
    "unsettled_batches",
];

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct SolutionHead {
    pub id: String,
    pub name: String,
    pub revision: i64,
}

#[derive(Debug, Clone)]
pub struct Revision {
    pub number: i64,
    pub saved_at: i64,
    pub author: String,
    pub summary: String,
    pub solution: Arc<Solution>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct RevisionSummary {
    pub number: i64,
    pub saved_at: i64,
    pub author: String,
    pub summary: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct DeletedSolution {
    pub id: String,
    pub name: String,
    pub deleted_at: i64,
    /// Its failed messages, which are kept.
    pub unresolved: i64,
}

pub struct Change<'a> {
    pub solution: &'a Solution,
    /// The revision that the change was made to, or None for a new solution.
    pub base: Option<i64>,
    pub author: &'a str,
    pub summary: &'a str,
    /// Groups whose failed messages and state move to a new name.
    pub renamed_groups: &'a [(String, String)],
    pub renamed_alerts: &'a [(String, String)],
    pub renamed_channels: &'a [(String, String)],
}

impl Store {
    pub async fn solutions(&self) -> Result<Vec<SolutionHead>> {
        let query = "SELECT id, name, revision FROM solutions WHERE deleted_at IS NULL ORDER BY name COLLATE NOCASE";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    /// The last to be deleted comes first.
    pub async fn deleted_solutions(&self) -> Result<Vec<DeletedSolution>> {
        let query = "SELECT id, name, deleted_at,
                         (SELECT coalesce(sum(count), 0) FROM failed_kinds JOIN failed_tallies ON kind = id
                          WHERE solution = it.id AND status NOT IN ('resolved', 'discarded')) AS unresolved
                     FROM solutions AS it WHERE deleted_at IS NOT NULL ORDER BY deleted_at DESC";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn delete_solution(&self, id: &str) -> Result<()> {
        sqlx::query("UPDATE solutions SET deleted_at = ? WHERE id = ?")
            .bind(now())
            .bind(id)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn undelete_solution(&self, deleted: &DeletedSolution) -> Result<()> {
        let mut transaction = self.write().await?;
        require_free(&mut transaction, &deleted.id, &deleted.name).await?;
        sqlx::query("UPDATE solutions SET deleted_at = NULL WHERE id = ?")
            .bind(&deleted.id)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Newest first.
    pub async fn history(&self, solution: &str, before: i64, limit: u32) -> Result<Vec<RevisionSummary>> {
        let query = "SELECT number, saved_at, author, summary FROM revisions
                     WHERE solution = ? AND number < ? ORDER BY number DESC LIMIT ?";
        Ok(sqlx::query_as(query).bind(solution).bind(before).bind(limit).fetch_all(&self.pool).await?)
    }

    pub async fn revision(&self, solution: &str, number: i64) -> Result<Option<Revision>> {
        if let Some(revision) = self.parsed.lock().await.get(solution).filter(|it| it.number == number) {
            return Ok(Some(revision.clone()));
        }
        let query = "SELECT saved_at, author, summary, text FROM revisions WHERE solution = ? AND number = ?";
        let row: Option<(i64, String, String, String)> =
            sqlx::query_as(query).bind(solution).bind(number).fetch_optional(&self.pool).await?;
        let Some((saved_at, author, summary, text)) = row else { return Ok(None) };
        let solution = parse(solution, number, &text)?.into();
        Ok(Some(self.remember(Revision { number, saved_at, author, summary, solution }).await))
    }

    async fn remember(&self, revision: Revision) -> Revision {
        let mut parsed = self.parsed.lock().await;
        if parsed.get(&revision.solution.id).is_none_or(|known| known.number < revision.number) {
            parsed.insert(revision.solution.id.clone(), revision.clone());
        }
        revision
    }

    /// Adds a revision, unless someone else has added one since the change's base.
    ///
    /// A new solution with the id of a deleted one carries on from it, because the two own the same broker objects.
    pub async fn save(&self, change: Change<'_>) -> Result<Revision> {
        let Solution { id, name, .. } = change.solution;
        // What could not be read or imported again must never be written.
        let text = file::write(change.solution);
        if text.len() > limits::FILE_BYTES {
            return Err(StoreError::TooLarge { bytes: text.len(), limit: limits::FILE_BYTES });
        }
        let solution = parse(id, change.base.unwrap_or(0) + 1, &text)?.into();

        let mut transaction = self.write().await?;
        require_free(&mut transaction, id, name).await?;
        let query = sqlx::query_as("SELECT name, revision, deleted_at IS NOT NULL FROM solutions WHERE id = ?");
        let head: Option<(String, i64, bool)> = query.bind(id).fetch_optional(&mut *transaction).await?;
        if head.as_ref().is_some_and(|head| head.2) {
            // Nobody was given a role in this design.
            sqlx::query("DELETE FROM grants WHERE solution = ?").bind(id).execute(&mut *transaction).await?;
        }
        let number = match (head, change.base) {
            (None, _) => 1,
            (Some((holder, _, false)), None) => return Err(StoreError::NameTaken { wanted: name.clone(), holder }),
            (Some((_, revision, _)), Some(base)) if base != revision => return Err(StoreError::Moved { revision }),
            (Some((_, revision, _)), _) => revision + 1,
        };
        let upsert = "INSERT INTO solutions (id, name, revision) VALUES (?1, ?2, ?3)
                      ON CONFLICT (id) DO UPDATE SET name = ?2, revision = ?3, deleted_at = NULL";
        sqlx::query(upsert).bind(id).bind(name).bind(number).execute(&mut *transaction).await?;
        let (saved_at, author, summary) = (now(), change.author, change.summary);
        let insert =
            "INSERT INTO revisions (solution, number, saved_at, author, summary, text) VALUES (?, ?, ?, ?, ?, ?)";
        let query = sqlx::query(insert).bind(id).bind(number).bind(saved_at).bind(author).bind(summary).bind(text);
        query.execute(&mut *transaction).await?;
        for (from, to) in change.renamed_groups {
            for table in GROUP_TABLES {
                let update =
                    format!("UPDATE OR REPLACE {table} SET group_name = ? WHERE solution = ? AND group_name = ?");
                sqlx::query(AssertSqlSafe(update)).bind(to).bind(id).bind(from).execute(&mut *transaction).await?;
            }
        }
        let groups: Vec<_> = change.solution.groups.iter().map(|group| &*group.name).collect();
        crate::users::forget_other_groups(&mut transaction, id, &groups).await?;
        crate::alerts::follow_renames(&mut transaction, id, change.renamed_alerts, change.renamed_channels).await?;
        transaction.commit().await?;
        Ok(self.remember(Revision { number, saved_at, author: author.into(), summary: summary.into(), solution }).await)
    }
}

/// People pick a solution by either its name or its id, so the two share one namespace.
async fn require_free(connection: &mut SqliteConnection, id: &str, name: &str) -> Result<()> {
    let query = "SELECT name FROM solutions WHERE id != ?1 AND deleted_at IS NULL AND (id = ?2 OR name IN (?1, ?2))";
    match sqlx::query_scalar(query).bind(id).bind(name).fetch_optional(connection).await? {
        Some(holder) => Err(StoreError::NameTaken { wanted: name.into(), holder }),
        None => Ok(()),
    }
}

fn parse(solution: &str, revision: i64, text: &str) -> Result<Solution> {
    file::parse(text).map_err(|problems| StoreError::Unreadable {
        solution: solution.into(),
        revision,
        reason: problems.into_iter().next().map(|problem| problem.message).unwrap_or_default(),
    })
}
