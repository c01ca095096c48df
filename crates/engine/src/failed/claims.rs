//! Tells a resubmit job that is running, in any process, from one that died.
//!
//! A job holds a lock on a file of its own, which the system releases when its process ends, however it ends.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use harebell_store::groups::GroupKey;
use harebell_store::resubmit::JobRecord;

use crate::engine::{Shared, create_data_dir};
use crate::error::{ApiError, Result};

pub(super) struct Claimant {
    pub id: String,
    _lock: File,
}

impl Claimant {
    pub async fn register(engine: &Shared, key: &GroupKey) -> Result<Self> {
        let id = uuid::Uuid::new_v4().simple().to_string();
        let path = lock_path(engine, &id)?;
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(ApiError::file(&path))?;
        engine.store.begin_job(&id, key).await?;
        Ok(Self { id, _lock: lock })
    }
}

/// Marks what dead jobs had in flight as of unknown outcome, and returns those jobs.
pub(super) async fn recover(engine: &Shared) -> Result<Vec<JobRecord>> {
    let mut dead = Vec::new();
    for job in engine.store.jobs().await? {
        // Shared, so that two who ask at once do not take each other for the job.
        let lock = File::open(lock_path(engine, &job.id)?).map(|file| file.try_lock_shared());
        if matches!(lock, Ok(Err(TryLockError::WouldBlock))) {
            continue;
        }
        if job.has_claims {
            tracing::warn!("a resubmit did not finish; what it was sending is marked as of unknown outcome");
            engine.store.abandon_claims(&job.id).await?;
        }
        dead.push(job);
    }
    Ok(dead)
}

/// Forgets a job that has left nothing on the broker.
pub(super) async fn forget(engine: &Shared, job: &str) -> Result<()> {
    engine.store.end_job(job).await?;
    // A file that stays behind is empty, and nothing refers to it.
    let _ = std::fs::remove_file(lock_path(engine, job)?);
    Ok(())
}

fn lock_path(engine: &Shared, job: &str) -> Result<PathBuf> {
    Ok(create_data_dir(&engine.data_dir.join("jobs"))?.join(job).with_extension("lock"))
}
