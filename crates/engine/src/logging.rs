//! Logs to standard error, and to a file a day in the data folder.

use std::io::IsTerminal;
use std::path::Path;

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::layer;
use tracing_subscriber::prelude::*;

use crate::engine::create_data_dir;
use crate::error::{ApiError, Result};

const DAYS_KEPT: usize = 14;

/// Writes out the last lines when it is dropped.
pub type Guard = WorkerGuard;

/// `HAREBELL_LOG` (`error` to `trace`) sets the level of both.
pub fn init(data_dir: &Path, stderr_level: Level) -> Result<Guard> {
    let folder = create_data_dir(&data_dir.join("logs"))?;
    let file = (RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT))
        .filename_prefix("harebell")
        .filename_suffix("log")
        .build(&folder)
        .map_err(|error| ApiError::file(&folder)(std::io::Error::other(error)))?;
    let (file, guard) = NonBlockingBuilder::default().buffered_lines_limit(4_096).finish(file);

    let chosen = std::env::var("HAREBELL_LOG").ok().and_then(|level| level.parse().ok());
    // Only Harebell's own lines, at any level: a library that traces its traffic would show passwords and bodies.
    let ours = |level| Targets::new().with_target("harebell", chosen.unwrap_or(level));
    let stderr = layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal()).with_target(false);
    let file = layer().with_writer(file).with_ansi(false);
    let subscriber = tracing_subscriber::registry().with(file.with_filter(ours(Level::INFO)));
    subscriber.with(stderr.with_filter(ours(stderr_level))).try_init().map_err(ApiError::internal)?;
    Ok(guard)
}
