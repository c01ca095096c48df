//! This process's end of `bin/keeper.rs`.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use harebell_broker::local::Ports;

use crate::process::{Process, program};

struct Keeper {
    root: PathBuf,
    process: Mutex<Process>,
}

static KEEPER: LazyLock<Keeper> = LazyLock::new(|| {
    let root = tempfile::Builder::new().prefix("harebell-test-").tempdir().expect("a temporary folder").keep();
    let mut command = Command::new(program("harebell-test-keeper"));
    // In a group of its own it survives the Ctrl-C that ends the tests.
    command.arg(&root).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
    Keeper { root, process: Mutex::new(Process::spawn(&mut command)) }
});

static BROKER: LazyLock<Result<Ports, String>> = LazyLock::new(|| {
    let mut process = KEEPER.process.lock().expect("the keeper");
    writeln!(process.stdin(), "broker").expect("the keeper listens");
    let answer = process.read_line();
    let ports = answer.split_once(' ').and_then(|(amqp, management)| amqp.parse().ok().zip(management.parse().ok()));
    ports.map(|(amqp, management)| Ports { amqp, management }).ok_or(answer)
});

/// The broker that all tests of this binary share. The first call starts it.
pub(crate) fn broker() -> Ports {
    BROKER.clone().unwrap_or_else(|reason| panic!("the tests need a broker: {reason}"))
}

/// A new, empty folder. When the tests end it is removed, and any private node below it is stopped.
pub fn scratch_folder() -> PathBuf {
    // The space is on purpose: users' paths have them.
    tempfile::Builder::new().prefix("case ").tempdir_in(&KEEPER.root).expect("a scratch folder").keep()
}

/// The same with no space, as with one RabbitMQ 3.10 cannot measure its disk.
pub(crate) fn node_folder() -> PathBuf {
    tempfile::Builder::new().prefix("nodes-").tempdir_in(&KEEPER.root).expect("a scratch folder").keep()
}
