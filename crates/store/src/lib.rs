//! Harebell's SQLite database: every migration and every line of SQL. Several processes may have it open.

pub mod alerts;
pub mod audit;
pub mod copies;
pub mod deployments;
mod error;
pub mod failed;
pub mod groups;
pub mod health;
pub mod history;
mod opening;
pub mod positions;
pub mod resubmit;
pub mod solutions;
pub mod tokens;
pub mod users;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqlitePool, Transaction};

pub use crate::error::StoreError;
use crate::opening::Turn;

static MIGRATOR: Migrator = sqlx::migrate!();
/// With another process that is writing.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Clone)]
pub struct Store {
    pool: SqlitePool,
    /// One connection, for transactions that write. Its cache stays warm, and they queue for it in order.
    writer: SqlitePool,
    /// The newest revision read of each solution. A revision never changes, and a large one is slow to parse.
    parsed: Arc<tokio::sync::Mutex<HashMap<String, solutions::Revision>>>,
    /// Its lock keeps a restore away.
    presence: Arc<std::fs::File>,
}

impl Store {
    /// Opens the database, creating or migrating it as needed.
    pub async fn open(path: &Path) -> Result<Self> {
        let cannot_open = |reason: String| StoreError::Open { path: path.into(), reason };
        let database = path.to_owned();
        let turn = tokio::task::spawn_blocking(move || Turn::wait(&database)).await;
        let turn = turn.unwrap_or_else(|error| Err(error.into())).map_err(|error| cannot_open(error.to_string()))?;
        turn.prepare(path).await?;

        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .page_size(8_192)
            .journal_mode(SqliteJournalMode::Wal)
            // A message is acknowledged right after its commit, so a commit must survive a power cut.
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(PATIENCE);
        let pool = SqlitePoolOptions::new().max_connections(4).connect_with(options.clone()).await;
        let pool = pool.map_err(|error| cannot_open(error.to_string()))?;
        let options = options.pragma("cache_size", "-12000").pragma("wal_autocheckpoint", "2000");
        let writer = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_lazy_with(options);
        MIGRATOR.run(&pool).await.map_err(|error| cannot_open(error.to_string()))?;
        let store = Self { pool, writer, parsed: Arc::default(), presence: turn.presence.into() };
        store.fill_in_causes().await?;
        Ok(store)
    }

    pub async fn close(&self) {
        self.writer.close().await;
        self.pool.close().await;
        let _ = self.presence.unlock();
    }

    /// Returns once the write lock has been free.
    pub async fn check_writable(&self) -> Result<()> {
        Ok(self.write().await?.rollback().await?)
    }

    /// Takes the write lock at once. A transaction that reads first cannot wait for it later, and fails instead.
    async fn write(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }
}

type Result<T> = std::result::Result<T, StoreError>;

/// For `json_each`, through which a list of any length is one parameter.
fn json(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("plain data")
}

/// Reads the result of `group_concat`. As one value, a million ids cost a fraction of what they do as rows.
fn id_list(list: Option<String>) -> Vec<i64> {
    list.iter().flat_map(|list| list.split(',')).filter_map(|id| id.parse().ok()).collect()
}

/// A column that holds JSON.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Json<T>(pub T);

impl<T: serde::de::DeserializeOwned> TryFrom<String> for Json<T> {
    type Error = serde_json::Error;

    fn try_from(text: String) -> serde_json::Result<Self> {
        serde_json::from_str(&text).map(Self)
    }
}

/// A column that holds a keyword.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Word<K>(pub K);

impl<K: harebell_model::Keyword> TryFrom<String> for Word<K> {
    type Error = std::io::Error;

    fn try_from(text: String) -> std::io::Result<Self> {
        K::from_word(&text).map(Self).map_err(std::io::Error::other)
    }
}

/// Unix milliseconds.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as i64)
}
