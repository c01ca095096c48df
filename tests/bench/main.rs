//! The speed targets, each a ratio to a peer that is measured in the same run. `cargo xtask bench [NAME]...` runs them.

mod deploy;
mod design;
mod estate;
mod failed;
mod measure;
mod monitor;
mod parties;
mod peers;

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wants = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    let mut report = measure::Report::default();
    // First, while this process is still small.
    if wants("memory") {
        parties::memory(&mut report).await;
    }
    if wants("design") {
        design::scaling(&mut report);
    }
    if wants("canvas") {
        design::frames();
    }
    if wants("estate") {
        estate::scaling(&mut report);
    }
    if wants("plan") {
        deploy::scaling(&mut report);
    }
    if wants("deploy") {
        deploy::against_the_broker(&mut report).await;
    }
    if wants("parties") {
        parties::against_other_clients(&mut report).await;
    }
    if wants("moving") {
        failed::against_the_shovel(&mut report).await;
    }
    if wants("million") {
        failed::scaling(&mut report).await;
    }
    if wants("monitor") {
        monitor::against_the_full_listing(&mut report).await;
    }
    if report.misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
