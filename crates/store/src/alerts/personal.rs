//! What each user has asked to be told: subscriptions, and private rules.

use harebell_model::alerts::AlertRule;

use crate::groups::GroupKey;
use crate::{Json, Result, Store, json};

#[derive(Debug, sqlx::FromRow)]
pub struct Subscribed {
    pub user: i64,
    pub rule: String,
    pub channel: String,
}

#[derive(Debug, sqlx::FromRow)]
pub struct PrivateRule {
    pub user: i64,
    /// Under its personal name.
    #[sqlx(try_from = "String")]
    pub rule: Json<AlertRule>,
}

impl Store {
    pub async fn subscriptions(&self, key: &GroupKey) -> Result<Vec<Subscribed>> {
        let query =
            sqlx::query_as("SELECT * FROM subscriptions WHERE solution = ? AND group_name = ? ORDER BY rule, channel");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    pub async fn private_rules(&self, key: &GroupKey) -> Result<Vec<PrivateRule>> {
        let query = sqlx::query_as("SELECT * FROM private_rules WHERE solution = ? AND group_name = ? ORDER BY name");
        Ok(query.bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// Replaces the user's channels for a rule, and the private rule of that name, which is removed without a `private`.
    pub async fn set_personal(
        &self,
        key: &GroupKey,
        user: i64,
        rule: &str,
        channels: &[String],
        private: Option<&AlertRule>,
    ) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "DELETE FROM subscriptions WHERE user = ?1 AND solution = ?2 AND group_name = ?3 AND rule = ?4",
            "INSERT INTO subscriptions SELECT DISTINCT ?1, ?2, ?3, ?4, value FROM json_each(?5)",
            "DELETE FROM private_rules WHERE user = ?1 AND solution = ?2 AND group_name = ?3 AND name = ?4",
            "INSERT INTO private_rules SELECT ?1, ?2, ?3, ?4, ?6 WHERE ?6 IS NOT NULL",
        ] {
            let query = sqlx::query(statement).bind(user).bind(&key.solution).bind(&key.group).bind(rule);
            query.bind(json(channels)).bind(private.map(json)).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
