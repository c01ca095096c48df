//! Copies of the whole database: making one while it is in use, and judging one before it is trusted.

use std::fs::File;
use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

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
    const SQLITE_NOTADB: &str = "26";
    let flaw = |error: sqlx::Error| match error.as_database_error() {
        Some(error) if error.code().as_deref() == Some(SQLITE_NOTADB) => Flaw::Foreign,
        Some(error) => Flaw::Damaged(error.message().into()),
        None => Flaw::Damaged(error.to_string()),
    };
    let options = SqliteConnectOptions::new().filename(path).read_only(true).immutable(true);
    let mut connection = options.connect().await.map_err(flaw)?;
    let verdict = judge(&mut connection).await;
    connection.close().await.map_err(flaw)?;
    verdict.map_err(flaw)?.map_or(Ok(()), Err)
}

async fn judge(connection: &mut SqliteConnection) -> sqlx::Result<Option<Flaw>> {
    let ledger = sqlx::query("SELECT 1 FROM pragma_table_info('_sqlx_migrations') WHERE name = 'checksum'");
    if ledger.fetch_optional(&mut *connection).await?.is_none() {
        return Ok(Some(Flaw::Foreign));
    }
    let applied = sqlx::query_as("SELECT version, checksum FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<(i64, Vec<u8>)> = applied.fetch_all(&mut *connection).await?;
    let mut pairs = applied.iter().zip(MIGRATOR.iter());
    if applied.is_empty() || pairs.any(|((version, sum), ours)| (*version, &**sum) != (ours.version, &*ours.checksum)) {
        return Ok(Some(Flaw::Foreign));
    } else if applied.len() > MIGRATOR.iter().count() {
        return Ok(Some(Flaw::Newer));
    }
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(connection).await?;
    Ok((verdict != "ok").then(|| Flaw::Damaged(verdict.replace('\n', " "))))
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
