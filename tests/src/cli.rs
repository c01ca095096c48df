use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tokio::io::AsyncWriteExt;

use crate::keeper::scratch_folder;
use crate::management::segment;
use crate::poll::DEADLINE;
use crate::process::{Process, program};
use crate::vhost::{PASSWORD_ENV, Vhost};

/// Runs `harebell` on a data folder of its own, with no terminal and no keychain.
#[derive(Clone)]
pub struct Cli {
    /// The working folder, for input files.
    pub folder: PathBuf,
    pub data_dir: PathBuf,
    environment: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Cli {
    pub fn fresh() -> Self {
        let folder = scratch_folder();
        Self { data_dir: folder.join("data"), folder, environment: BTreeMap::new() }
    }

    /// A fresh one that knows the vhost's password.
    pub fn for_vhost(vhost: &Vhost) -> Self {
        Self::fresh().with_env(PASSWORD_ENV, &vhost.password)
    }

    /// The same data folder, with one more variable.
    pub fn with_env(&self, name: &str, value: &str) -> Self {
        let mut changed = self.clone();
        changed.environment.insert(name.into(), value.into());
        changed
    }

    pub async fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, b"").await
    }

    pub async fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut command = tokio::process::Command::from(self.command(arguments));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().expect("harebell starts");
        child.stdin.take().expect("a pipe").write_all(input).await.expect("harebell reads its input");
        let finished = tokio::time::timeout(DEADLINE, child.wait_with_output()).await;
        let output = finished.unwrap_or_else(|_| panic!("harebell {arguments:?} hangs")).expect("harebell's output");
        Output {
            code: output.status.code().unwrap_or_else(|| panic!("harebell {arguments:?}: {}", output.status)),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub async fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).await.exits(0).stdout
    }

    /// Runs a command that must succeed, with `--json`.
    pub async fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).await.exits(0).json()
    }

    /// Runs a command that must fail, with `--json`, and returns its error.
    pub async fn error(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).await.exits(1).json()["error"].take()
    }

    pub async fn import(&self, solution: &str) {
        self.write("solution.toml", solution);
        self.ok(&["import", "solution.toml"]).await;
    }

    /// Starts a command that runs until it is stopped. Its standard error joins the test's.
    pub fn spawn(&self, arguments: &[&str]) -> Process {
        Process::spawn(self.command(arguments).stdout(Stdio::piped()))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.join(name), contents).expect("a file in the scratch folder");
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.isolated(program("harebell"));
        command.args(arguments);
        command
    }

    /// A command that sees this data folder, and nothing of the desktop on which the tests run.
    pub(crate) fn isolated(&self, program: impl Into<PathBuf>) -> Command {
        let no_bus = format!("unix:path={}", segment(&self.folder.join("no-bus").to_string_lossy()));
        let mut command = Command::new(program.into());
        command
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .env("HAREBELL_DATA_DIR", &self.data_dir)
            .env("DBUS_SESSION_BUS_ADDRESS", &no_bus)
            .env("DBUS_SYSTEM_BUS_ADDRESS", &no_bus)
            .env("LANG", "C.UTF-8")
            .env_remove("LC_ALL")
            .env_remove("WAYLAND_DISPLAY")
            .envs(
                ["DATA", "CONFIG", "CACHE"]
                    .map(|kind| (format!("XDG_{kind}_HOME"), self.folder.join("xdg").join(kind))),
            )
            .envs(&self.environment);
        command
    }
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "exit code\nstdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}
