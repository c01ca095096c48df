//! Installs what is missing, and says so first.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{ask, is_on_path, npm, run, ui};
use crate::system::{self, Package};

const CONDA_RABBITMQ: &str = "rabbitmq-server=4.2.5";
const OLDER_RABBITMQ: &str = "rabbitmq-server=3.12.13";

/// Where the private node looks for RabbitMQ, below the home folder. See `crates/broker/src/local/installation.rs`.
const USER_PREFIX: &str = ".local/lib/harebell/rabbitmq";

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    Test,
    Bench,
    Package,
}

pub fn prepare(purpose: Purpose) -> Result<()> {
    check_node()?;
    let mut packages: Vec<&Package> = system::TO_BUILD.iter().collect();
    if purpose == Purpose::Bench {
        packages.extend(&system::TO_BENCH);
    }
    if matches!(purpose, Purpose::Test | Purpose::Bench) {
        packages.extend(&system::TO_TEST);
        add_rust_components()?;
    }
    if cfg!(unix) && purpose != Purpose::Package && !has_own_rabbitmq() && !install_conda_rabbitmq() {
        packages.push(&system::RABBITMQ);
    }
    system::install_missing(&packages)?;
    install_npm_packages()
}

fn check_node() -> Result<()> {
    let version = ask("node", &["--version"]).context("Node is not installed. Harebell needs Node 20.19 or later")?;
    let numbers: Vec<u32> = version.trim_start_matches('v').split('.').map_while(|part| part.parse().ok()).collect();
    ensure!(numbers >= vec![20, 19], "Node {version} is too old. Harebell needs Node 20.19 or later");
    Ok(())
}

fn add_rust_components() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if ask("cargo", &[subcommand, "--version"]).is_none() {
            eprintln!("Installing Rust's {component}");
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}

fn has_own_rabbitmq() -> bool {
    env::var_os("HAREBELL_RABBITMQ").is_some_and(|prefix| !prefix.is_empty())
        || user_prefix().is_some_and(|prefix| prefix.join("bin/rabbitmq-server").is_file())
}

/// False leaves RabbitMQ to the system's packages. conda-forge does not build it for every processor.
fn install_conda_rabbitmq() -> bool {
    let Some(prefix) = user_prefix().filter(|_| is_on_path("micromamba")) else { return false };
    install_from_conda(CONDA_RABBITMQ, &prefix)
        .inspect_err(|error| eprintln!("{error:#}. Using the system's RabbitMQ package instead"))
        .is_ok()
}

/// The prefix of a RabbitMQ 3, for the tests alone.
pub fn older_rabbitmq() -> Result<PathBuf> {
    let prefix = user_prefix().context("this user has no home folder")?.with_file_name("rabbitmq-3.12");
    if !prefix.join("bin/rabbitmq-server").is_file() {
        ensure!(is_on_path("micromamba"), "the full tests need micromamba, to install {OLDER_RABBITMQ}");
        install_from_conda(OLDER_RABBITMQ, &prefix)?;
    }
    Ok(prefix)
}

fn install_from_conda(package: &str, prefix: &Path) -> Result<()> {
    eprintln!("Installing {package} from conda-forge into {}", prefix.display());
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
    run(create.arg(prefix).arg(package))
}

fn user_prefix() -> Option<PathBuf> {
    env::home_dir().map(|home| home.join(USER_PREFIX))
}

fn install_npm_packages() -> Result<()> {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    // npm writes this file last.
    if modified(&ui().join("node_modules/.package-lock.json")) > modified(&ui().join("package-lock.json")) {
        return Ok(());
    }
    eprintln!("Installing the npm packages of ui/package-lock.json into ui/node_modules");
    run(&mut npm(&["ci", "--no-audit", "--no-fund"]))
}
