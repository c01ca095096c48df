//! Backups of the whole database. They are no commands, as they take paths: those of the machine that asks.

mod restoring;
mod seal;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use harebell_store::copies;
use serde::Serialize;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

pub use self::restoring::{Restored, restore_backup};
use crate::engine::DATABASE;
use crate::error::{ApiError, ErrorCode, Result};
use crate::{Backend, Caller, Engine, Remote, Role};

/// Starts the name of what is not yet a backup, or not yet the database.
const UNFINISHED: &str = ".harebell-unfinished-";
const ABANDONED: Duration = Duration::from_secs(24 * 3_600);

#[derive(Debug, Serialize)]
pub struct BackedUp {
    pub file: PathBuf,
    pub bytes: u64,
}

/// Opening a data folder makes a database in it, so a backup of the wrong folder would succeed, and be empty.
pub fn require_database(data_dir: &Path) -> Result<()> {
    if data_dir.join(DATABASE).exists() {
        return Ok(());
    }
    Err(ApiError::new(ErrorCode::NotFound, format!("{} has no database to back up", data_dir.display()))
        .hint("Name the data folder with --data-dir, or the service with --server."))
}

impl Backend {
    /// The file appears whole and checked, or not at all.
    pub async fn back_up(&self, to: &Path) -> Result<BackedUp> {
        let draft = Draft::of(to)?;
        match self {
            Self::Local(engine) => engine.copy_into(&Caller::local(), draft.file.path()).await?,
            Self::Remote(remote) => download(remote, draft.file.path()).await?,
        }
        draft.finish()
    }
}

impl Engine {
    /// A backup to hand out, and its size. It has no name, so it is gone once it is closed.
    pub async fn open_backup(&self, caller: &Caller) -> Result<(tokio::fs::File, u64)> {
        caller.require(Role::Administrator, "A backup")?;
        // Each takes as much disk as the database.
        let _turn = self.backing_up.lock().await;
        let file = unfinished(&self.data_dir).map_err(ApiError::file(&self.data_dir))?;
        self.copy_into(caller, file.path()).await?;
        let bytes = file.as_file().metadata().map_err(ApiError::file(file.path()))?.len();
        Ok((file.into_file().into(), bytes))
    }

    async fn copy_into(&self, caller: &Caller, path: &Path) -> Result<()> {
        let name = path.to_str().ok_or_else(|| cannot_write(path)(io::Error::other("its name is not UTF-8")))?;
        self.store.copy_into(name).await.map_err(|error| cannot_write(path)(io::Error::other(error)))?;
        copies::examine(path).await.map_err(|flaw| {
            ApiError::new(ErrorCode::Storage, format!("No backup was made, as the copy is not sound: {flaw}"))
                .hint("Check the disk, and keep the backups that you have.")
        })?;
        blocking(path, seal::apply).await.map_err(cannot_write(path))?;
        Ok(self.store.log_access(&caller.name, "Made a backup").await?)
    }
}

async fn download(remote: &Remote, to: &Path) -> Result<()> {
    let mut response = remote.send(remote.request(reqwest::Method::GET, "backup")).await?;
    let mut file = tokio::fs::File::create(to).await.map_err(cannot_write(to))?;
    // One that is cut off fails the check.
    while let Ok(Some(chunk)) = response.chunk().await {
        file.write_all(&chunk).await.map_err(cannot_write(to))?;
    }
    file.flush().await.map_err(cannot_write(to))?;
    if blocking(to, seal::check).await.map_err(cannot_write(to))? != seal::State::Whole {
        let message = "Nothing was saved, as what arrived is not a whole backup";
        return Err(ApiError::new(ErrorCode::Storage, message).hint("Try again, and check any proxy in between."));
    }
    Ok(())
}

/// A file beside the one that it is to become. Only its owner can read it.
struct Draft {
    file: NamedTempFile,
    to: PathBuf,
}

impl Draft {
    fn of(to: &Path) -> Result<Self> {
        let to = std::path::absolute(to).map_err(cannot_write(to))?;
        let (folder, name) = (to.parent().unwrap_or(&to), to.file_name().unwrap_or_default().to_string_lossy());
        let is_live = name.trim_end_matches("-wal").trim_end_matches("-shm") == DATABASE
            && folder.join(DATABASE).with_extension("lock").exists();
        let objection = match to.metadata() {
            _ if is_live => Some("it is the database of a data folder"),
            Ok(found) if !found.is_file() => Some("it is not a plain file"),
            _ => None,
        };
        let file = objection.map_or_else(|| unfinished(folder), |why| Err(io::Error::other(why)));
        Ok(Self { file: file.map_err(cannot_write(&to))?, to })
    }

    fn finish(self) -> Result<BackedUp> {
        let finishing = || {
            self.file.as_file().sync_all()?;
            let bytes = self.file.persist(&self.to)?.metadata()?.len();
            sync_folder(self.to.parent().unwrap_or(&self.to)).map(|()| bytes)
        };
        Ok(BackedUp { bytes: finishing().map_err(cannot_write(&self.to))?, file: self.to })
    }
}

/// Also clears away what a process that was killed has left there.
fn unfinished(folder: &Path) -> io::Result<NamedTempFile> {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) && age().is_some_and(|age| age > ABANDONED) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    NamedTempFile::with_prefix_in(UNFINISHED, folder)
}

/// Makes a rename outlast a power cut, where a folder can be opened at all.
fn sync_folder(folder: &Path) -> io::Result<()> {
    std::fs::File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
}

async fn blocking<T: Send + 'static>(
    path: &Path,
    work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let path = path.to_owned();
    tokio::task::spawn_blocking(move || work(&path)).await?
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> ApiError {
    move |error| {
        ApiError::new(ErrorCode::Storage, format!("Cannot write the backup to {}: {error}", path.display()))
            .hint("Name a file in a folder that you can write, on a disk with room for the database.")
    }
}
