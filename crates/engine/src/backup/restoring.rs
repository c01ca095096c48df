//! Puts a backup in the database's place. It runs with no engine, so it also works when the database is damaged.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use harebell_model::message::format_time;
use harebell_store::copies::{self, Flaw};
use serde::Serialize;

use super::{blocking, seal, sync_folder, unfinished};
use crate::engine::{DATABASE, create_data_dir};
use crate::error::{ApiError, ErrorCode, Result};

#[derive(Debug, Serialize)]
pub struct Restored {
    /// A data folder that holds the database as it was. Null if there was none.
    pub replaced: Option<PathBuf>,
}

/// `approve` is asked once all has been checked, and only if there is a database to replace.
pub async fn restore_backup(
    data_dir: &Path,
    backup: &Path,
    approve: impl AsyncFnOnce() -> Result<()>,
) -> Result<Restored> {
    let data_dir = create_data_dir(data_dir)?;
    let (database, in_folder) = (data_dir.join(DATABASE), ApiError::file(&data_dir));
    let in_use = || {
        let message = format!("Nothing was restored, as another program has {} open", database.display());
        ApiError::new(ErrorCode::Locked, message).hint("Stop the service and close the window, then restore.")
    };
    let _alone = copies::exclude_others(&database).map_err(&in_folder)?.ok_or_else(in_use)?;

    // It is the copy that is checked, so nothing can change between the check and the use.
    let staged = unfinished(&data_dir).map_err(&in_folder)?;
    let mut copy = staged.reopen().map_err(&in_folder)?;
    let copying = blocking(backup, move |backup| io::copy(&mut open(backup)?, &mut copy));
    copying.await.map_err(|error| refusal(backup, error))?;
    match blocking(staged.path(), seal::check).await.map_err(&in_folder)? {
        seal::State::Broken => Err(Flaw::Damaged("it has been cut short or changed since it was made".into())),
        _ => copies::examine(staged.path()).await,
    }
    .map_err(|flaw| refusal(backup, flaw))?;
    seal::remove(staged.path()).and_then(|()| staged.as_file().sync_all()).map_err(&in_folder)?;
    // When root restores for a service, the database must still be the service's. Nobody else can give a file away.
    #[cfg(unix)]
    if let Ok(folder) = data_dir.metadata() {
        let _ = std::os::unix::fs::fchown(&staged, Some(std::os::unix::fs::MetadataExt::uid(&folder)), None);
    }

    let exists = database.try_exists().map_err(&in_folder)?;
    if exists {
        approve().await?;
        copies::settle(&database).await.then_some(()).ok_or_else(in_use)?;
    }
    let replaced = set_aside(&data_dir, exists)?;
    staged.persist(&database).map_err(io::Error::from).and_then(|_| sync_folder(&data_dir)).map_err(&in_folder)?;
    tracing::info!(backup = %backup.display(), "restored a backup");
    Ok(Restored { replaced })
}

fn open(backup: &Path) -> io::Result<File> {
    if beside(backup, "-wal").metadata().is_ok_and(|log| log.len() > 0) {
        return Err(io::Error::other("it is a database in use, whose newest changes are in the -wal file beside it"));
    } else if !backup.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    File::open(backup)
}

/// The database also stays where it is, so that there is no moment without one. Its logs must go: SQLite would apply
/// them to the backup.
fn set_aside(data_dir: &Path, exists: bool) -> Result<Option<PathBuf>> {
    let database = data_dir.join(DATABASE);
    let logs = ["-wal", "-shm", "-journal"].into_iter().filter(|ending| beside(&database, ending).exists());
    if !exists && logs.clone().next().is_none() {
        return Ok(None);
    }
    let (all, stamp) = (create_data_dir(&data_dir.join("replaced"))?, format_time(harebell_store::now()));
    let moving = || {
        let folder = tempfile::Builder::new().prefix(&(stamp.replace(':', "") + "-")).tempdir_in(&all)?.keep();
        let kept = folder.join(DATABASE);
        if exists && fs::hard_link(&database, &kept).is_err() {
            fs::copy(&database, &kept)?;
            File::options().write(true).open(&kept)?.sync_all()?;
        }
        for ending in logs {
            fs::rename(beside(&database, ending), beside(&kept, ending))?;
        }
        [&folder, &all, data_dir].into_iter().try_for_each(sync_folder)?;
        Ok(Some(folder))
    };
    moving().map_err(ApiError::file(&all))
}

fn beside(file: &Path, ending: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn refusal(backup: &Path, reason: impl std::fmt::Display) -> ApiError {
    ApiError::new(ErrorCode::InvalidRequest, format!("Nothing was restored from {}: {reason}", backup.display()))
        .hint("Name a file that `harebell backup` has made, with this version or an earlier one.")
}
