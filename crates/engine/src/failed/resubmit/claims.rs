//! Tells a run of a resubmit that is under way, in any process, from one that died.
//!
//! A run holds a lock on a file of its own, which the system releases when its process ends, however it ends.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;

use harebell_store::groups::GroupKey;
use harebell_store::resubmit::{ResubmitState, Run};

use crate::engine::{Shared, create_data_dir};
use crate::error::{ApiError, Result};

pub(super) struct Claimant {
    pub id: String,
    _lock: File,
}

impl Claimant {
    /// `key` is the group whose broker it sends to.
    pub async fn register(engine: &Shared, key: &GroupKey) -> Result<Self> {
        let id = uuid::Uuid::new_v4().simple().to_string();
        let path = lock_path(engine, &id)?;
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(ApiError::file(&path))?;
        engine.store.begin_run(&id, key).await?;
        Ok(Self { id, _lock: lock })
    }
}

/// Marks what dead runs had in flight as of unknown outcome, and returns those runs.
pub(in crate::failed) async fn recover(engine: &Shared) -> Result<Vec<Run>> {
    let mut dead = Vec::new();
    for run in engine.store.runs().await? {
        // Shared, so that two who ask at once do not take each other for the run.
        let lock = File::open(lock_path(engine, &run.id)?).map(|file| file.try_lock_shared());
        if !lock.map_or_else(|error| error.kind() == ErrorKind::NotFound, |locked| locked.is_ok()) {
            continue;
        }
        if let Some(resubmit) = run.resubmit {
            engine.store.end_resubmit(resubmit, &run.id, ResubmitState::Interrupted, None).await?;
        }
        dead.push(run);
    }
    Ok(dead)
}

/// Forgets a run that has ended its resubmit, and has left nothing on the broker.
pub(super) async fn forget(engine: &Shared, run: &str) -> Result<()> {
    engine.store.end_run(run).await?;
    // A file that stays behind is empty, and nothing refers to it.
    let _ = std::fs::remove_file(lock_path(engine, run)?);
    Ok(())
}

fn lock_path(engine: &Shared, run: &str) -> Result<PathBuf> {
    Ok(create_data_dir(&engine.data_dir.join("jobs"))?.join(run).with_extension("lock"))
}
