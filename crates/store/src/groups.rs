//! What this database remembers of a group: whether it collects.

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

    /// Turns collecting on, unless someone has already chosen.
    pub async fn collect_by_default(&self, key: &GroupKey) -> Result<()> {
        let insert =
            "INSERT INTO group_states (solution, group_name, collecting) VALUES (?, ?, 1) ON CONFLICT DO NOTHING";
        sqlx::query(insert).bind(&key.solution).bind(&key.group).execute(&self.pool).await?;
        Ok(())
    }
}
