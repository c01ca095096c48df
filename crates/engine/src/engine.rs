//! The engine's state, its start and its stop.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harebell_store::Store;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::access::Access;
use crate::alerts::outbox::{self, Outbox};
use crate::connections::Connections;
use crate::demo::Demo;
use crate::error::{ApiError, ErrorCode, Result};
pub(crate) use crate::events::Event;
use crate::failed::index::{self, Indexer};
use crate::failed::intake::collectors::{self, Collectors};
use crate::failed::retention;
use crate::failed::search::Searcher;
use crate::jobs::Jobs;
use crate::monitor::{Monitors, background};
use crate::parties::Parties;
use crate::sharing::Answers;

pub(crate) const DATABASE: &str = "harebell.db";

/// A cheap handle. End its use with [`Engine::shutdown`], or the private node keeps running.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

pub struct Shared {
    pub(crate) data_dir: PathBuf,
    pub(crate) store: Store,
    pub(crate) access: Access,
    pub(crate) answers: Answers<Box<serde_json::value::RawValue>>,
    /// Of a vhost, with its broker's version.
    pub(crate) observations: Answers<Arc<(harebell_model::topology::Observed, String)>>,
    pub(crate) runs: Answers<crate::deploy::running::Run>,
    pub(crate) connections: Connections,
    pub(crate) jobs: Jobs,
    pub(crate) collectors: Collectors,
    pub(crate) indexer: Indexer,
    pub(crate) searcher: Searcher,
    pub(crate) monitors: Monitors,
    pub(crate) outbox: Outbox,
    pub(crate) demo: Demo,
    pub(crate) parties: Parties,
    pub(crate) backing_up: tokio::sync::Mutex<()>,
    /// Unix milliseconds.
    pub(crate) started_at: i64,
    /// Owns every task, and is the parent of every cancellation token.
    pub(crate) tasks: TaskTracker,
    pub(crate) stopping: CancellationToken,
    pub(crate) events: broadcast::Sender<Event>,
}

impl Engine {
    pub async fn open(data_dir: &Path) -> Result<Self> {
        let data_dir = create_data_dir(data_dir)?;
        Ok(Self(Arc::new(Shared {
            store: Store::open(&data_dir.join(DATABASE)).await?,
            connections: Connections::new(data_dir.join("local")),
            access: Access::default(),
            answers: Answers::default(),
            runs: Answers::default(),
            observations: Answers::default(),
            jobs: Jobs::default(),
            collectors: Collectors::default(),
            indexer: Indexer::default(),
            searcher: Searcher::default(),
            monitors: Monitors::default(),
            outbox: Outbox::default(),
            demo: Demo::default(),
            parties: Parties::default(),
            backing_up: Default::default(),
            started_at: harebell_store::now(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            events: broadcast::Sender::new(256),
            data_dir,
        })))
    }

    /// Collects the sources that are switched on, indexes, applies retention, monitors and alerts. For faces that stay open.
    pub fn start_background(&self) {
        self.parties.stay_open();
        self.tasks.spawn(collectors::supervise(self.clone()));
        self.tasks.spawn(index::keep_up(self.clone()));
        self.tasks.spawn(retention::keep_tidy(self.clone()));
        self.tasks.spawn(background::supervise(self.clone()));
        self.tasks.spawn(outbox::keep_sending(self.clone()));
    }

    /// Asks all work to stop. Commands that are running still give their answers.
    pub fn stop(&self) {
        self.stopping.cancel();
    }

    /// Cancels all work, waits for it to reach a safe point, and leaves the private node.
    pub async fn shutdown(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.connections.close().await;
        self.store.close().await;
    }
}

impl std::ops::Deref for Engine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// The platform's folder for application data.
pub fn default_data_dir() -> Result<PathBuf> {
    let dirs = directories::ProjectDirs::from("", "", "Harebell").ok_or_else(|| {
        ApiError::new(ErrorCode::Storage, "This user has no home folder").hint("Name a folder with --data-dir.")
    })?;
    Ok(dirs.data_local_dir().into())
}

/// A new folder is for its owner alone, as it will hold message bodies.
pub(crate) fn create_data_dir(path: &Path) -> Result<PathBuf> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).and_then(|()| std::path::absolute(path)).map_err(ApiError::file(path))
}
