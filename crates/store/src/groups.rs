//! What this database remembers of a group: whether it collects, and what was last deployed from here.

use crate::{Result, Store};

#[derive(Debug, Clone, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct GroupKey {
    /// The solution's id.
    pub solution: String,
    #[sqlx(rename = "group_name")]
    pub group: String,
}

impl Store {
    pub async fn collecting_groups(&self) -> Result<Vec<GroupKey>> {
        let query = "SELECT solution, group_name FROM group_states JOIN solutions ON id = solution
                     WHERE collecting AND deleted_at IS NULL";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn set_collecting(&self, key: &GroupKey, on: bool) -> Result<()> {
        let upsert = "INSERT INTO group_states (solution, group_name, collecting) VALUES (?1, ?2, ?3)
                      ON CONFLICT DO UPDATE SET collecting = ?3";
        sqlx::query(upsert).bind(&key.solution).bind(&key.group).bind(on).execute(&self.pool).await?;
        Ok(())
    }

    /// `collect` turns collecting on, unless someone has already chosen.
    pub async fn record_deployment(&self, key: &GroupKey, revision: i64, collect: bool) -> Result<()> {
        let upsert =
            "INSERT INTO group_states (solution, group_name, deployed_revision, collecting) VALUES (?1, ?2, ?3, ?4)
                      ON CONFLICT DO UPDATE SET deployed_revision = ?3, collecting = coalesce(collecting, ?4)";
        let query =
            sqlx::query(upsert).bind(&key.solution).bind(&key.group).bind(revision).bind(collect.then_some(true));
        query.execute(&self.pool).await?;
        Ok(())
    }

    /// The newest revision that was deployed to any group.
    pub async fn deployed_revision(&self, solution: &str) -> Result<Option<i64>> {
        let query = sqlx::query_scalar("SELECT max(deployed_revision) FROM group_states WHERE solution = ?");
        Ok(query.bind(solution).fetch_one(&self.pool).await?)
    }
}
