//! Builds this platform's package. Tauri's bundler makes it, by the settings in `packaging/bundle.json`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::interface;
use crate::setup::{self, Purpose};
use crate::shell::{ask, cargo, run, target, ui, workspace};

pub fn package() -> Result<()> {
    setup::prepare(Purpose::Package)?;
    interface::build()?;
    run(&mut cargo(&[
        "build",
        "--locked",
        "--release",
        "--workspace",
        "--bin",
        "harebell",
        "--bin",
        "harebell-desktop",
    ]))?;
    stage(&target()?.join(format!("release/harebell{EXE_SUFFIX}")), &workspace().join("src-tauri/gen/package"))?;

    empty_folder(&target()?.join("release/bundle"))?;
    let mut bundle = Command::new("node");
    bundle.arg(ui().join("node_modules/@tauri-apps/cli/tauri.js")).current_dir(workspace());
    run(bundle.args(["bundle", "--ci", "--config", "packaging/bundle.json"]))
}

/// What the package holds besides the window and the files of the checkout.
fn stage(cli: &Path, folder: &Path) -> Result<()> {
    let manual = empty_folder(folder)?.join("man1");
    // The bundler takes a second program only under this name.
    let host = ask("rustc", &["--print", "host-tuple"]).context("rustc does not say what it builds for")?;
    fs::copy(cli, folder.join(format!("harebell-{host}{EXE_SUFFIX}"))).context("cannot copy the command line")?;
    if cfg!(target_os = "linux") {
        for shell in ["bash", "zsh", "fish"] {
            let script = fs::File::create(folder.join(format!("completions.{shell}")))?;
            run(Command::new(cli).args(["completions", shell]).stdout(script))?;
        }
        run(Command::new(cli).arg("man-pages").arg(&manual))?;
        fs::copy(workspace().join("packaging/harebell-desktop.1"), manual.join("harebell-desktop.1"))?;
        run(Command::new("gzip").args(["--best", "--no-name", "--recursive"]).arg(&manual))?;
    }
    Ok(())
}

/// Unpacks the .deb that [`package`] has built, and runs the main job with the programs in it.
pub fn try_out() -> Result<()> {
    let built = fs::read_dir(target()?.join("release/bundle/deb"))?.flatten().map(|entry| entry.path());
    let mut debs = built.filter(|path| path.extension().is_some_and(|extension| extension == "deb"));
    let deb = debs.next().context("no .deb was built")?;
    let root = empty_folder(&target()?.join("unpacked"))?;
    run(Command::new("dpkg-deb").arg("--extract").arg(deb).arg(&root))?;
    for file in [
        "bin/harebell",
        "bin/harebell-desktop",
        "share/applications/Harebell.desktop",
        "share/icons/hicolor/scalable/apps/harebell-desktop.svg",
        "share/bash-completion/completions/harebell",
        "share/man/man1/harebell.1.gz",
        "share/doc/harebell/examples/shop.toml",
    ] {
        ensure!(root.join("usr").join(file).metadata().is_ok_and(|file| file.len() > 0), "the package lacks {file}");
    }
    let mut test = cargo(&["test", "--locked", "--workspace", "--test", "system", "--test", "window", "main_job"]);
    run(test.env("HAREBELL_PROGRAMS", root.join("usr/bin")))
}

fn empty_folder(folder: &Path) -> Result<PathBuf> {
    let cleared = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    cleared.and_then(|()| fs::create_dir_all(folder)).with_context(|| format!("cannot empty {}", folder.display()))?;
    Ok(folder.into())
}
