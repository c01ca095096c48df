//! `harebell backup` and `harebell restore-backup`.

use std::path::{Path, PathBuf};

use clap::Args;
use harebell_engine::api::ApiError;
use harebell_engine::restore_backup;
use indicatif::HumanBytes;
use tokio_util::sync::CancellationToken;

use crate::arguments::Options;
use crate::output::Output;
use crate::prompt;
use crate::session::Session;

#[derive(Args)]
pub struct BackupFile {
    /// A file on this machine
    file: PathBuf,
}

pub async fn back_up(session: &Session, BackupFile { file }: BackupFile) -> Result<(), ApiError> {
    if file.is_file() {
        session.approve(&format!("Replace {}?", file.display())).await?;
    }
    let made = session.unless_stopped(session.backend.back_up(&file)).await?;
    session.output.result(&made, |it| vec![format!("Saved {} to {}.", HumanBytes(it.bytes), it.file.display())])
}

/// It has no session, as that would have the database open.
pub async fn restore(
    data_dir: &Path,
    options: &Options,
    stop: &CancellationToken,
    BackupFile { file }: BackupFile,
) -> Result<(), ApiError> {
    let question = format!("Replace the database in {} with {}?", data_dir.display(), file.display());
    let restored =
        restore_backup(data_dir, &file, async || prompt::approve(options.yes, stop, &question).await).await?;
    Output { json: options.json }.result(&restored, |it| {
        let kept = it.replaced.iter().map(|folder| format!("The database as it was is kept in {}.", folder.display()));
        [format!("Restored {}.", file.display())].into_iter().chain(kept).collect()
    })
}
