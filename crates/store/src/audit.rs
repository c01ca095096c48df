//! Who did what to a group's messages. An entry holds names and counts, and nothing of a body or a header's value.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::groups::GroupKey;
use crate::{Result, Store, now};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum AuditAction {
    Collect,
    Switch,
    Peek,
    Edit,
    Note,
    Resubmit,
    Resume,
    Cancel,
    Discard,
    Resolve,
    Restore,
    Undo,
    Export,
    Import,
    Redirect,
    Retention,
    Remove,
    Purge,
    Restart,
    Send,
    Receive,
    Balance,
    Retire,
}

pub struct Deed {
    pub action: AuditAction,
    pub detail: String,
    pub count: Option<i64>,
    pub message: Option<i64>,
}

impl AuditAction {
    pub fn with(self, detail: impl Into<String>) -> Deed {
        Deed { action: self, detail: detail.into(), count: None, message: None }
    }
}

impl Deed {
    pub fn counting(self, count: u64) -> Self {
        Self { count: Some(count as i64), ..self }
    }

    pub fn on(self, messages: &[i64]) -> Self {
        Self {
            message: messages.first().copied().filter(|_| messages.len() == 1),
            ..self.counting(messages.len() as u64)
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct AuditEntry {
    pub id: i64,
    pub at: i64,
    pub author: String,
    pub action: AuditAction,
    pub detail: String,
    /// Of messages.
    pub count: Option<i64>,
    /// When it is about one.
    pub message: Option<i64>,
    #[serde(skip)]
    #[sqlx(flatten)]
    pub key: GroupKey,
}

impl Store {
    pub async fn audit(&self, key: &GroupKey, author: &str, deed: Deed) -> Result<i64> {
        let insert = "INSERT INTO audit (solution, group_name, at, author, action, detail, count, message)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let query = sqlx::query(insert).bind(&key.solution).bind(&key.group).bind(now()).bind(author);
        let query = query.bind(deed.action).bind(deed.detail).bind(deed.count).bind(deed.message);
        Ok(query.execute(&self.pool).await?.last_insert_rowid())
    }

    /// For work that is recorded before it starts, and then does less.
    pub async fn recount(&self, entry: i64, count: u64) -> Result<()> {
        sqlx::query("UPDATE audit SET count = ? WHERE id = ?")
            .bind(count as i64)
            .bind(entry)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn audit_entry(&self, id: i64) -> Result<Option<AuditEntry>> {
        Ok(sqlx::query_as("SELECT * FROM audit WHERE id = ?").bind(id).fetch_optional(&self.pool).await?)
    }

    /// Newest first.
    pub async fn audit_trail(&self, key: &GroupKey, before: i64, limit: u32) -> Result<Vec<AuditEntry>> {
        let query = "SELECT * FROM audit WHERE solution = ? AND group_name = ? AND id < ? ORDER BY id DESC LIMIT ?";
        let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(before).bind(limit);
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// What was done to this message alone, and the last action that changed its status. Oldest first.
    pub async fn audit_of_message(&self, id: i64) -> Result<Vec<AuditEntry>> {
        let query = "SELECT * FROM audit WHERE message = ?1
                     UNION SELECT * FROM audit WHERE id = (SELECT action FROM failed_messages WHERE id = ?1) ORDER BY id";
        Ok(sqlx::query_as(query).bind(id).fetch_all(&self.pool).await?)
    }
}
