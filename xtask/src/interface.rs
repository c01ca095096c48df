//! Builds the UI that both binaries embed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::shell::{npm, run, ui};

/// Replaces `ui/dist` only if it would differ. Cargo goes by the files' dates, and a release takes minutes to link.
pub fn build() -> Result<()> {
    const ASIDE: &str = "node_modules/.cache/dist";
    run(&mut npm(&["run", "build", "--", "--outDir", ASIDE]))?;
    let (built, embedded) = (ui().join(ASIDE), ui().join("dist"));
    if embedded.exists() {
        if read(&built)? == read(&embedded)? {
            return Ok(());
        }
        fs::remove_dir_all(&embedded).context("cannot remove ui/dist")?;
    }
    fs::rename(built, embedded).context("cannot put the UI in ui/dist")
}

#[derive(PartialEq)]
enum Entry {
    File(Vec<u8>),
    Folder(BTreeMap<OsString, Entry>),
}

fn read(path: &Path) -> io::Result<Entry> {
    if !path.is_dir() {
        return fs::read(path).map(Entry::File);
    }
    let entries = fs::read_dir(path)?.map(|entry| entry.and_then(|it| Ok((it.file_name(), read(&it.path())?))));
    entries.collect::<io::Result<_>>().map(Entry::Folder)
}
