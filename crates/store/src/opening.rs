//! What comes before the first write to a database: one that this release must not touch is refused, and one that it
//! will migrate is copied.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::copies::{self, Flaw};
use crate::{MIGRATOR, Result, StoreError};

/// Reading every page of a larger file would delay each command. Its damage is reported when a query meets it.
const CHECKED_AT_EACH_START: u64 = 32 << 20;
const SMALLEST_PAGE: u64 = 512;
const BEFORE_UPGRADE: &str = "before-upgrade";

/// One process opens the database at a time, as sqlx takes no lock of its own to migrate SQLite.
pub(crate) struct Turn {
    _lock: File,
    pub(crate) presence: File,
    is_alone: bool,
}

impl Turn {
    pub(crate) fn wait(database: &Path) -> io::Result<Self> {
        let lock = File::create(database.with_extension("lock"))?;
        lock.lock()?;
        // By name, as a child process that is being started would hold on to the lock of a file that is only closed.
        let is_alone = copies::exclude_others(database)?.map(|file| file.unlock()).transpose()?.is_some();
        let presence = copies::presence(database)?;
        presence.lock_shared()?;
        Ok(Self { _lock: lock, presence, is_alone })
    }

    pub(crate) async fn prepare(&self, database: &Path) -> Result<()> {
        let [bytes, logged] =
            ["db", "db-wal"].map(|ending| database.with_extension(ending).metadata().map_or(0, |file| file.len()));
        // SQLite would take it for a new database, and delete its log.
        if bytes == 1 || (bytes == 0 && logged > 0) {
            return Err(refusal(database, cut_short()));
        }
        if bytes == 0 {
            return match create_private(database) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                    Err(refusal(database, Flaw::Unreadable(error.to_string())))
                }
                _ => Ok(()),
            };
        }
        // A connection that may write would fold the write-ahead log into the file.
        let options = SqliteConnectOptions::new().filename(database).read_only(true).busy_timeout(crate::PATIENCE);
        let mut connection = options.connect().await.map_err(|error| refusal(database, error.into()))?;
        let outcome = self.inspect(&mut connection, database, bytes, logged).await;
        connection.close().await?;
        outcome
    }

    async fn inspect(&self, connection: &mut SqliteConnection, database: &Path, bytes: u64, logged: u64) -> Result<()> {
        let format = copies::format(connection).await.map_err(|flaw| refusal(database, flaw))?;
        // SQLite reads the rest of a last page as zeros. While there is a log, that may still hold the page.
        if logged == 0 && self.is_alone && !bytes.is_multiple_of(SMALLEST_PAGE) {
            return Err(refusal(database, cut_short()));
        }
        let will_migrate = (1..MIGRATOR.iter().count()).contains(&format);
        if will_migrate && !self.is_alone {
            return Err(StoreError::OpenInEarlier { path: database.into() });
        }
        if will_migrate || (self.is_alone && bytes <= CHECKED_AT_EACH_START) {
            copies::check(connection, "PRAGMA quick_check(1)").await.map_err(|flaw| refusal(database, flaw))?;
        }
        if will_migrate {
            let copy = database.with_file_name(BEFORE_UPGRADE).join(format!("format-{format}.db"));
            keep_copy(connection, &copy).await.map_err(|error| StoreError::Open {
                path: database.into(),
                reason: format!("it is not upgraded without a backup, and {} failed: {error}", copy.display()),
            })?;
        }
        Ok(())
    }
}

async fn keep_copy(connection: &mut SqliteConnection, to: &Path) -> io::Result<()> {
    let (folder, draft) = (to.with_file_name(""), to.with_extension("unfinished"));
    let name = draft.to_str().ok_or_else(|| io::Error::other("its name is not UTF-8"))?;
    fs::create_dir_all(&folder)?;
    if draft.exists() {
        fs::remove_file(&draft)?;
    }
    create_private(&draft)?;
    if let Err(error) = sqlx::query("VACUUM INTO ?").bind(name).execute(connection).await {
        return fs::remove_file(&draft).and(Err(io::Error::other(error)));
    }
    File::options().write(true).open(&draft)?.sync_all()?;
    fs::rename(&draft, to)?;
    File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
}

/// For its owner alone, as it will hold message bodies. SQLite gives its log the same mode.
fn create_private(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

fn cut_short() -> Flaw {
    Flaw::Damaged("it has been cut short".into())
}

fn refusal(database: &Path, flaw: Flaw) -> StoreError {
    match flaw {
        Flaw::Unreadable(reason) => StoreError::Open { path: database.into(), reason },
        flaw => StoreError::Refused { path: database.into(), flaw },
    }
}
