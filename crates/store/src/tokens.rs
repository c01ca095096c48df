//! Sign-ins and API tokens, each known only by its digest.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Result, Store, now};

/// Of each user, the newest so many sign-ins hold.
const SIGN_INS: i64 = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Token {
    pub id: i64,
    pub user: String,
    pub kind: TokenKind,
    /// For a sign-in, the address that it came from.
    pub name: String,
    pub created_at: i64,
    pub expires_at: Option<i64>,
    /// To the minute.
    pub used_at: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum TokenKind {
    SignIn,
    Api,
}

macro_rules! unexpired {
    ($rest:literal) => {
        concat!(
            "SELECT t.id, u.name AS user, kind, t.name, t.created_at, expires_at, used_at FROM tokens AS t
             JOIN users AS u ON u.id = t.user WHERE coalesce(expires_at > ?1, 1) AND ",
            $rest
        )
    };
}

impl Store {
    pub async fn add_token(
        &self,
        user: i64,
        kind: TokenKind,
        name: &str,
        digest: &[u8],
        expires_at: Option<i64>,
    ) -> Result<i64> {
        let mut transaction = self.write().await?;
        let prune = "DELETE FROM tokens WHERE expires_at <= ?1 OR id IN
                         (SELECT id FROM tokens WHERE user = ?2 AND kind = 'sign_in' ORDER BY id DESC LIMIT -1 OFFSET ?3)";
        sqlx::query(prune).bind(now()).bind(user).bind(SIGN_INS - 1).execute(&mut *transaction).await?;
        let insert = "INSERT INTO tokens (user, kind, name, digest, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?)";
        let query = sqlx::query(insert).bind(user).bind(kind).bind(name).bind(digest).bind(now()).bind(expires_at);
        let id = query.execute(&mut *transaction).await?.last_insert_rowid();
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn token_with(&self, digest: &[u8]) -> Result<Option<Token>> {
        Ok(sqlx::query_as(unexpired!("digest = ?2")).bind(now()).bind(digest).fetch_optional(&self.pool).await?)
    }

    pub async fn token(&self, id: i64) -> Result<Option<Token>> {
        Ok(sqlx::query_as(unexpired!("t.id = ?2")).bind(now()).bind(id).fetch_optional(&self.pool).await?)
    }

    /// Of one user, or of all. Newest first.
    pub async fn tokens(&self, user: Option<i64>) -> Result<Vec<Token>> {
        let query = sqlx::query_as(unexpired!("coalesce(t.user = ?2, 1) ORDER BY t.id DESC"));
        Ok(query.bind(now()).bind(user).fetch_all(&self.pool).await?)
    }

    pub async fn note_token_use(&self, id: i64) -> Result<()> {
        sqlx::query("UPDATE tokens SET used_at = ? WHERE id = ?").bind(now()).bind(id).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn remove_token(&self, id: i64) -> Result<()> {
        sqlx::query("DELETE FROM tokens WHERE id = ?").bind(id).execute(&self.writer).await?;
        Ok(())
    }
}
