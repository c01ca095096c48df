//! Solutions, with every revision that was ever saved.

use harebell_model::file;
use harebell_model::solution::Solution;

use crate::{Result, Store, StoreError, now};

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
    pub summary: String,
    pub solution: Solution,
}

pub struct Change<'a> {
    pub solution: &'a Solution,
    /// The revision that the change was made to, or None for a new solution.
    pub base: Option<i64>,
    pub author: &'a str,
    pub summary: &'a str,
    /// Groups whose failed messages and state move to a new name.
    pub renamed_groups: &'a [(String, String)],
}

impl Store {
    pub async fn solutions(&self) -> Result<Vec<SolutionHead>> {
        let query = sqlx::query_as("SELECT id, name, revision FROM solutions ORDER BY name COLLATE NOCASE");
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn revision(&self, solution: &str, number: i64) -> Result<Option<Revision>> {
        let query = sqlx::query_as("SELECT saved_at, summary, text FROM revisions WHERE solution = ? AND number = ?");
        let row: Option<(i64, String, String)> = query.bind(solution).bind(number).fetch_optional(&self.pool).await?;
        let Some((saved_at, summary, text)) = row else { return Ok(None) };
        Ok(Some(Revision { number, saved_at, summary, solution: parse(solution, number, &text)? }))
    }

    /// Adds a revision, unless someone else has added one since the change's base.
    pub async fn save(&self, change: Change<'_>) -> Result<Revision> {
        let Solution { id, name, .. } = change.solution;
        let number = change.base.unwrap_or(0) + 1;
        // What could not be read again must never be written.
        let text = file::write(change.solution);
        let solution = parse(id, number, &text)?;

        let mut transaction = self.write().await?;
        // People pick a solution by either its name or its id, so the two share one namespace.
        let query = sqlx::query_as("SELECT id, name, revision FROM solutions WHERE id IN (?1, ?2) OR name IN (?1, ?2)");
        let rivals: Vec<SolutionHead> = query.bind(id).bind(name).fetch_all(&mut *transaction).await?;
        for head in rivals {
            if head.id != *id || change.base.is_none() {
                return Err(StoreError::NameTaken { wanted: name.clone(), holder: head.name });
            } else if change.base != Some(head.revision) {
                return Err(StoreError::Moved { revision: head.revision });
            }
        }
        let upsert = "INSERT INTO solutions (id, name, revision) VALUES (?1, ?2, ?3)
                      ON CONFLICT (id) DO UPDATE SET name = ?2, revision = ?3";
        sqlx::query(upsert).bind(id).bind(name).bind(number).execute(&mut *transaction).await?;
        let saved_at = now();
        sqlx::query(
            "INSERT INTO revisions (solution, number, saved_at, author, summary, text) VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(id)
        .bind(number)
        .bind(saved_at)
        .bind(change.author)
        .bind(change.summary)
        .bind(text)
        .execute(&mut *transaction)
        .await?;
        for (from, to) in change.renamed_groups {
            for statement in [
                "UPDATE OR REPLACE group_states SET group_name = ? WHERE solution = ? AND group_name = ?",
                "UPDATE failed_messages SET group_name = ? WHERE solution = ? AND group_name = ?",
                "UPDATE resubmit_jobs SET group_name = ? WHERE solution = ? AND group_name = ?",
            ] {
                sqlx::query(statement).bind(to).bind(id).bind(from).execute(&mut *transaction).await?;
            }
        }
        transaction.commit().await?;
        Ok(Revision { number, saved_at, summary: change.summary.into(), solution })
    }
}

fn parse(solution: &str, revision: i64, text: &str) -> Result<Solution> {
    file::parse(text).map_err(|problems| StoreError::Unreadable {
        solution: solution.into(),
        revision,
        reason: problems.into_iter().next().map(|problem| problem.message).unwrap_or_default(),
    })
}
