//! What this database remembers of a group apart from its design: what it collects, keeps and redirects.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::failed::FailedFilter;
use crate::{Json, Result, Store, json};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct GroupKey {
    /// The solution's id.
    pub solution: String,
    #[sqlx(rename = "group_name")]
    pub group: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Switches {
    /// For each of the solution's own queues that has none below.
    pub own: bool,
    pub by_queue: BTreeMap<String, bool>,
}

impl Switches {
    pub fn is_on(&self, queue: &str, is_own: bool) -> bool {
        self.by_queue.get(queue).copied().unwrap_or(is_own && self.own)
    }
}

/// Days after which messages are removed. Null keeps them for good.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::FromRow)]
#[serde(deny_unknown_fields)]
pub struct Retention {
    pub resolved_days: Option<u32>,
    pub discarded_days: Option<u32>,
    /// Counted from when they were collected.
    pub unresolved_days: Option<u32>,
}

impl Default for Retention {
    fn default() -> Self {
        Self { resolved_days: Some(30), discarded_days: None, unresolved_days: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Redirect {
    pub from_queue: String,
    pub to_queue: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct SavedSearch {
    pub name: String,
    #[sqlx(try_from = "String")]
    #[ts(as = "FailedFilter")]
    pub filter: Json<FailedFilter>,
}

impl Store {
    pub async fn collecting_groups(&self) -> Result<Vec<GroupKey>> {
        let query = "SELECT solution, group_name
                     FROM (SELECT solution, group_name FROM group_states WHERE collecting
                           UNION SELECT solution, group_name FROM failed_sources WHERE collecting)
                     JOIN solutions ON id = solution WHERE deleted_at IS NULL";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn switches(&self, key: &GroupKey) -> Result<Switches> {
        let query = "SELECT NULL, collecting FROM group_states WHERE solution = ?1 AND group_name = ?2
                     UNION ALL SELECT queue, collecting FROM failed_sources WHERE solution = ?1 AND group_name = ?2";
        let rows: Vec<(Option<String>, bool)> =
            sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?;
        let own = rows.contains(&(None, true));
        Ok(Switches { own, by_queue: rows.into_iter().filter_map(|(queue, on)| Some((queue?, on))).collect() })
    }

    /// On is for all of the solution's own queues, whose names start with `own`. Off is for every queue.
    pub async fn set_collecting(&self, key: &GroupKey, own: &str, on: bool) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "INSERT INTO group_states (solution, group_name, collecting) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET collecting = ?3",
            "DELETE FROM failed_sources WHERE solution = ?1 AND group_name = ?2 AND instr(queue, ?4) = 1",
            "UPDATE failed_sources SET collecting = 0 WHERE solution = ?1 AND group_name = ?2 AND NOT ?3",
        ] {
            let query = sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(on).bind(own);
            query.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// None forgets the queue.
    pub async fn set_source(&self, key: &GroupKey, queue: &str, on: Option<bool>) -> Result<()> {
        let statement = match on {
            Some(_) => "INSERT OR REPLACE INTO failed_sources VALUES (?, ?, ?, ?)",
            None => "DELETE FROM failed_sources WHERE solution = ? AND group_name = ? AND queue = ?",
        };
        sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(queue).bind(on).execute(&self.pool).await?;
        Ok(())
    }

    /// Turns collecting on, unless someone has already chosen.
    pub async fn collect_by_default(&self, key: &GroupKey) -> Result<()> {
        let insert =
            "INSERT INTO group_states (solution, group_name, collecting) VALUES (?, ?, 1) ON CONFLICT DO NOTHING";
        sqlx::query(insert).bind(&key.solution).bind(&key.group).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn retention(&self, key: &GroupKey) -> Result<Retention> {
        let query = sqlx::query_as("SELECT * FROM retentions WHERE solution = ? AND group_name = ?");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_optional(&self.pool).await?.unwrap_or_default())
    }

    pub async fn set_retention(&self, key: &GroupKey, retention: Retention) -> Result<()> {
        let Retention { resolved_days, discarded_days, unresolved_days } = retention;
        let query = sqlx::query("INSERT OR REPLACE INTO retentions VALUES (?, ?, ?, ?, ?)");
        let query = query.bind(&key.solution).bind(&key.group).bind(resolved_days).bind(discarded_days);
        query.bind(unresolved_days).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn redirects(&self, key: &GroupKey) -> Result<Vec<Redirect>> {
        let query = sqlx::query_as("SELECT * FROM redirects WHERE solution = ? AND group_name = ? ORDER BY from_queue");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// False if there was none to remove.
    pub async fn set_redirect(&self, key: &GroupKey, from: &str, to: Option<&str>) -> Result<bool> {
        let statement = match to {
            Some(_) => "INSERT OR REPLACE INTO redirects VALUES (?, ?, ?, ?)",
            None => "DELETE FROM redirects WHERE solution = ? AND group_name = ? AND from_queue = ?",
        };
        let query = sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(from).bind(to);
        Ok(query.execute(&self.pool).await?.rows_affected() > 0)
    }

    pub async fn saved_searches(&self, key: &GroupKey) -> Result<Vec<SavedSearch>> {
        let query = "SELECT * FROM saved_searches WHERE solution = ? AND group_name = ? ORDER BY name COLLATE NOCASE";
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// False if there was none to remove.
    pub async fn save_search(&self, key: &GroupKey, name: &str, filter: Option<&FailedFilter>) -> Result<bool> {
        let statement = match filter {
            Some(_) => "INSERT OR REPLACE INTO saved_searches VALUES (?, ?, ?, ?)",
            None => "DELETE FROM saved_searches WHERE solution = ? AND group_name = ? AND name = ?",
        };
        let query = sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(name).bind(filter.map(json));
        Ok(query.execute(&self.pool).await?.rows_affected() > 0)
    }
}
