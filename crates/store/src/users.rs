//! The users of a team service, their roles, and the record of what was done to them.

use harebell_model::access::Grant;
use serde::{Deserialize, Serialize};
use sqlx::{Sqlite, SqliteConnection, Transaction};
use ts_rs::TS;

use crate::{Json, Result, Store, StoreError, json, now};

/// Entries of the access log.
const KEPT: i64 = 100_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct User {
    #[serde(skip)]
    pub id: i64,
    pub name: String,
    pub email: Option<String>,
    pub disabled: bool,
    /// Without one, the user has only API tokens.
    pub has_password: bool,
    #[sqlx(try_from = "String")]
    #[ts(as = "Vec<Grant>")]
    pub grants: Json<Vec<Grant>>,
    pub created_at: i64,
}

#[derive(Debug, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct AccessEntry {
    pub id: i64,
    pub at: i64,
    pub author: String,
    pub detail: String,
}

impl Store {
    /// By name.
    pub async fn users(&self) -> Result<Vec<User>> {
        self.select_users(None).await
    }

    /// Whatever its case.
    pub async fn user(&self, name: &str) -> Result<Option<User>> {
        Ok(self.select_users(Some(name)).await?.pop())
    }

    async fn select_users(&self, name: Option<&str>) -> Result<Vec<User>> {
        let query = "SELECT id, name, email, disabled, password IS NOT NULL AS has_password, created_at,
                         (SELECT json_group_array(json_object('role', role, 'solution', solution, 'group', group_name))
                          FROM grants WHERE user = users.id) AS grants
                     FROM users WHERE ?1 IS NULL OR name = ?1 ORDER BY name";
        Ok(sqlx::query_as(query).bind(name).fetch_all(&self.pool).await?)
    }

    pub async fn has_users(&self) -> Result<bool> {
        Ok(sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM users)").fetch_one(&self.pool).await?)
    }

    pub async fn password_hash(&self, user: i64) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT password FROM users WHERE id = ?");
        Ok(query.bind(user).fetch_optional(&self.pool).await?.flatten())
    }

    pub async fn add_user(&self, user: &User, hash: Option<&str>) -> Result<()> {
        let mut transaction = self.write().await?;
        let insert = "INSERT INTO users (name, password, email, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id";
        let query = sqlx::query_scalar(insert).bind(&user.name).bind(hash).bind(&user.email).bind(now());
        let id = query.fetch_all(&mut *transaction).await?.pop();
        let id = id.ok_or_else(|| StoreError::UserExists { name: user.name.clone() })?;
        grant(&mut transaction, id, &user.grants.0).await?;
        commit_with_administrator(transaction).await
    }

    /// Writes only what differs, so that two administrators who change one user do not undo each other's work.
    pub async fn change_user(&self, before: &User, after: &User) -> Result<()> {
        let mut transaction = self.write().await?;
        let update =
            "UPDATE users SET email = iif(?2 IS ?3, email, ?3), disabled = iif(?4 = ?5, disabled, ?5) WHERE id = ?1";
        let query = sqlx::query(update).bind(before.id).bind(&before.email).bind(&after.email);
        query.bind(before.disabled).bind(after.disabled).execute(&mut *transaction).await?;
        for Grant { role, solution, group } in before.grants.0.iter().filter(|it| !after.grants.0.contains(it)) {
            let delete = "DELETE FROM grants WHERE user = ? AND role = ? AND solution IS ? AND group_name IS ?";
            let query = sqlx::query(delete).bind(before.id).bind(role.to_string()).bind(solution).bind(group);
            query.execute(&mut *transaction).await?;
        }
        let new: Vec<_> = after.grants.0.iter().filter(|it| !before.grants.0.contains(it)).cloned().collect();
        grant(&mut transaction, before.id, &new).await?;
        commit_with_administrator(transaction).await
    }

    /// It ends every sign-in of the user but `kept`.
    pub async fn set_password_hash(&self, user: i64, hash: &str, kept: Option<i64>) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "UPDATE users SET password = ?2 WHERE id = ?1",
            "DELETE FROM tokens WHERE user = ?1 AND kind = 'sign_in' AND id IS NOT ?3",
        ] {
            sqlx::query(statement).bind(user).bind(hash).bind(kept).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// With the private alerts, which a later user of the same name must not inherit.
    pub async fn remove_user(&self, user: &User) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "DELETE FROM users WHERE name = ?1",
            "DELETE FROM activations WHERE instr(rule, '@') AND substr(rule, instr(rule, '@') + 1) = ?1",
            "DELETE FROM snoozes WHERE instr(rule, '@') AND substr(rule, instr(rule, '@') + 1) = ?1",
            "DELETE FROM deliveries WHERE instr(channel, '@') AND substr(channel, instr(channel, '@') + 1) = ?1",
        ] {
            sqlx::query(statement).bind(&user.name).execute(&mut *transaction).await?;
        }
        commit_with_administrator(transaction).await
    }

    pub async fn log_access(&self, author: &str, detail: &str) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "INSERT INTO access_log (at, author, detail) VALUES (?1, ?2, ?3)",
            "DELETE FROM access_log WHERE id <= last_insert_rowid() - ?4",
        ] {
            sqlx::query(statement).bind(now()).bind(author).bind(detail).bind(KEPT).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Newest first.
    pub async fn access_log(&self, before: i64, limit: u32) -> Result<Vec<AccessEntry>> {
        let query = sqlx::query_as("SELECT * FROM access_log WHERE id < ? ORDER BY id DESC LIMIT ?");
        Ok(query.bind(before).bind(limit).fetch_all(&self.pool).await?)
    }
}

async fn grant(connection: &mut SqliteConnection, user: i64, grants: &[Grant]) -> Result<()> {
    let insert =
        "INSERT INTO grants SELECT ?1, value ->> 'role', value ->> 'solution', value ->> 'group' FROM json_each(?2)
                  EXCEPT SELECT * FROM grants WHERE user = ?1";
    sqlx::query(insert).bind(user).bind(json(grants)).execute(connection).await?;
    Ok(())
}

async fn commit_with_administrator(mut transaction: Transaction<'_, Sqlite>) -> Result<()> {
    let query = "SELECT NOT EXISTS (SELECT 1 FROM users) OR EXISTS (SELECT 1 FROM users JOIN grants ON user = id
                     WHERE role = 'administrator' AND solution IS NULL AND NOT disabled AND password IS NOT NULL)";
    match sqlx::query_scalar(query).fetch_one(&mut *transaction).await? {
        true => Ok(transaction.commit().await?),
        false => Err(StoreError::NoAdministrator),
    }
}

/// A role in a group that has gone must not hold in a later group of that name.
pub(crate) async fn forget_other_groups(
    connection: &mut SqliteConnection,
    solution: &str,
    groups: &[&str],
) -> Result<()> {
    let delete = "DELETE FROM grants WHERE solution = ? AND group_name IS NOT NULL
                      AND group_name NOT IN (SELECT value FROM json_each(?))";
    sqlx::query(delete).bind(solution).bind(json(groups)).execute(connection).await?;
    Ok(())
}
