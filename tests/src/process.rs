use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};

use crate::poll::{DEADLINE, INTERVAL};

/// A child process, which is stopped when this is dropped.
pub struct Process {
    name: String,
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let name = command.get_program().display().to_string();
        let mut child =
            command.spawn().unwrap_or_else(|error| panic!("cannot run {name}: {error}. `cargo xtask test` sets it up"));
        let (sender, lines) = mpsc::channel();
        if let Some(stdout) = child.stdout.take() {
            std::thread::spawn(move || {
                BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
        }
        Self { name, child, lines }
    }

    /// The next line of a piped standard output.
    pub fn read_line(&mut self) -> String {
        self.lines.recv_timeout(DEADLINE).unwrap_or_else(|error| panic!("no line from {}: {error}", self.name))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Sends the signal, and waits for the process to end.
    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        self.signal_and_wait(signal, DEADLINE).unwrap_or_else(|| panic!("{} does not end on {signal:?}", self.name))
    }

    pub(crate) fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub(crate) fn wait(&mut self) {
        self.child.wait().expect("a child of ours");
    }

    pub fn stdin(&mut self) -> &mut ChildStdin {
        self.child.stdin.as_mut().expect("a piped standard input")
    }

    fn signal_and_wait(&mut self, signal: Signal, patience: Duration) -> Option<ExitStatus> {
        // The pid is ours only until the child is reaped.
        if self.is_running() {
            kill_process(Pid::from_child(&self.child), signal).ok()?;
        }
        let deadline = Instant::now() + patience;
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(INTERVAL);
        }
        self.child.try_wait().ok()?
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.signal_and_wait(Signal::TERM, Duration::from_secs(20)).is_none() {
            self.signal_and_wait(Signal::KILL, DEADLINE);
        }
    }
}

/// One of the workspace's binaries. Cargo does not build another package's binaries for a test: `xtask` does.
///
/// `HAREBELL_PROGRAMS` names a folder with the product's two, such as those of a package.
pub fn program(name: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("HAREBELL_PROGRAMS").filter(|_| !name.starts_with("harebell-test-")) {
        return PathBuf::from(folder).join(name);
    }
    let test_binary = std::env::current_exe().expect("the test's own path");
    let profile = test_binary.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
    let path = profile.expect("a program in target/PROFILE, or in its deps").join(name);
    assert!(path.is_file(), "{} is missing: run `cargo build --workspace --bins`", path.display());
    path
}
