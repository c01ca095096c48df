//! Part of the build scripts of both binaries, which embed the UI. With it, a plain `cargo build` or `cargo install`
//! works from a fresh checkout.

use std::fs::File;
use std::path::Path;
use std::process::Command;

/// Builds `ui/dist` if it is missing, and has Cargo compile this package again whenever it changes.
pub fn prepare(ui: &Path) {
    println!("cargo::rerun-if-changed={}", ui.join("dist").display());

    // Cargo runs the two build scripts at the same time.
    let turn = File::open(ui.join("vite.config.ts")).expect("the UI's source");
    #[cfg(unix)]
    turn.lock().expect("a lock on the UI's source");

    if !ui.join("dist/index.html").exists() {
        if !ui.join("node_modules").exists() {
            npm(ui, &["ci", "--no-audit", "--no-fund"]);
        }
        npm(ui, &["run", "build"]);
    }
    drop(turn);
}

fn npm(ui: &Path, arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir(ui).stdout(std::io::stderr()).status();
    let status = status.unwrap_or_else(|error| panic!("building the UI needs Node and npm: {error}"));
    assert!(status.success(), "`npm {}` failed in {}", arguments.join(" "), ui.display());
}
