//! Copies of the whole database: making one while it is in use, and judging one before it is trusted.

use std::fs::File;
use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::error::{SQLITE_CORRUPT, SQLITE_NOTADB, primary_code};
use crate::{MIGRATOR, Result, Store};

/// Why a file cannot stand for the database.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is not a database of Harebell's")]
    Foreign,
    #[error("it was written by a newer Harebell")]
    Newer,
    #[error("it cannot be read: {0}")]
    Unreadable(String),
}

impl From<sqlx::Error> for Flaw {
    fn from(error: sqlx::Error) -> Self {
        let reason = error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().into());
        match primary_code(&error) {
            Some(SQLITE_NOTADB) => Self::Foreign,
            Some(SQLITE_CORRUPT) => Self::Damaged(reason),
            _ => Self::Unreadable(reason),
        }
    }
}

impl Store {
    /// Writes the database as of one moment into an empty file, at an absolute path. Writers go on meanwhile.
    pub async fn copy_into(&self, path: &str) -> Result<()> {
        // It takes long, so it has a connection of its own.
        let mut connection = self.pool.connect_options().connect().await?;
        sqlx::query("VACUUM INTO ?").bind(path).execute(&mut connection).await?;
        Ok(connection.close().await?)
    }

    pub async fn bytes(&self) -> Result<i64> {
        let query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        Ok(sqlx::query_scalar(query).fetch_one(&self.pool).await?)
    }

    pub async fn check_readable(&self) -> Result<()> {
        Ok(sqlx::query("SELECT max(version) FROM _sqlx_migrations").fetch_one(&self.pool).await.map(drop)?)
    }
}

/// Reads all of a file that nobody is writing, and changes nothing.
pub async fn examine(path: &Path) -> std::result::Result<(), Flaw> {
    let options = SqliteConnectOptions::new().filename(path).read_only(true).immutable(true);
    let mut connection = options.connect().await?;
    let verdict = match format(&mut connection).await {
        Ok(0) => Err(Flaw::Foreign),
        Ok(_) => check(&mut connection, "PRAGMA integrity_check(1)").await,
        Err(flaw) => Err(flaw),
    };
    connection.close().await?;
    verdict
}

/// How many of this release's migrations a database has had. One that has had none must be empty.
pub(crate) async fn format(connection: &mut SqliteConnection) -> std::result::Result<usize, Flaw> {
    const LEDGER: &str = "_sqlx_migrations";
    let tables = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'");
    let tables: Vec<String> = tables.fetch_all(&mut *connection).await?;
    let mut applied: Vec<(i64, Vec<u8>)> = Vec::new();
    if tables.iter().any(|table| table == LEDGER) {
        let ledger = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version");
        applied = ledger.fetch_all(connection).await?;
    }
    let mut pairs = applied.iter().zip(MIGRATOR.iter());
    if (applied.is_empty() && tables.iter().any(|table| table != LEDGER))
        || pairs.any(|((version, sum), ours)| (*version, &**sum) != (ours.version, &*ours.checksum))
    {
        return Err(Flaw::Foreign);
    }
    if applied.len() > MIGRATOR.iter().count() { Err(Flaw::Newer) } else { Ok(applied.len()) }
}

pub(crate) async fn check(connection: &mut SqliteConnection, pragma: &'static str) -> std::result::Result<(), Flaw> {
    let verdict: String = sqlx::query_scalar(pragma).fetch_one(connection).await?;
    if verdict == "ok" { Ok(()) } else { Err(Flaw::Damaged(verdict.replace('\n', " "))) }
}

/// Every process that has the database open holds this file's lock, shared.
pub(crate) fn presence(database: &Path) -> std::io::Result<File> {
    File::create(database.with_extension("open"))
}

/// Keeps every other process from opening the database, until it is dropped. None while any has it open.
pub fn exclude_others(database: &Path) -> std::io::Result<Option<File>> {
    let file = presence(database)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}

/// Folds the write-ahead log into the database, if that can still be read. False if SQLite finds it open in a program
/// that takes no lock of ours, such as an earlier Harebell.
pub async fn settle(database: &Path) -> bool {
    let settling = async {
        let options = SqliteConnectOptions::new().filename(database).busy_timeout(std::time::Duration::ZERO);
        let mut connection = options.connect().await?;
        let outcome = sqlx::query("PRAGMA journal_mode = DELETE").execute(&mut connection).await;
        connection.close().await.and(outcome)
    };
    !matches!(settling.await.map_err(crate::StoreError::from), Err(crate::StoreError::Busy))
}
