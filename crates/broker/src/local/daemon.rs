//! A program that outlives the process that started it, and that any other process can find and stop.
//!
//! The program leads a process group and inherits a lock on the file that holds its pid. While that lock is taken a
//! member of the group lives, so the number cannot have passed to a stranger, and a signal to it is safe.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tokio::process::Command;

use super::error::{At, LocalError};
use super::{POLL, open_lock_file};

/// The program records its own pid, so no moment exists at which killing its parent would orphan it unrecorded.
/// The lock arrives as standard input and moves aside, because shells replace the input of background commands.
const RECORD_AND_RUN: &str = r#"echo $$ >&0 && exec "$@" 9<&0 </dev/null"#;

const STOP_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Daemon {
    name: &'static str,
    pid_file: PathBuf,
    output_file: PathBuf,
}

#[derive(Clone, Copy)]
enum Stop {
    Ask,
    Force,
}

impl Daemon {
    pub(super) fn new(folder: &Path, name: &'static str) -> Self {
        Self { name, pid_file: folder.join(format!("{name}.lock")), output_file: folder.join(format!("{name}.out")) }
    }

    /// Runs `program` with no environment but the one given.
    pub(super) fn spawn(&self, program: &Path, environment: &[(&str, impl AsRef<OsStr>)]) -> Result<(), LocalError> {
        let pid_file = open_lock_file(&self.pid_file)?;
        pid_file.lock().and_then(|()| pid_file.set_len(0)).at(&self.pid_file)?;
        let output = File::create(&self.output_file).at(&self.output_file)?;

        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", RECORD_AND_RUN, self.name])
            .arg(program)
            .env_clear()
            .envs(environment.iter().map(|(name, value)| (name, value)))
            .current_dir(self.pid_file.parent().unwrap_or(Path::new(".")))
            .stdin(pid_file)
            .stderr(output.try_clone().at(&self.output_file)?)
            .stdout(output);
        // A group of its own also keeps it from the terminal's Ctrl-C.
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().at(program).map(drop)
    }

    pub(super) fn is_running(&self) -> Result<bool, LocalError> {
        if !self.pid_file.exists() {
            return Ok(false);
        }
        let file = File::open(&self.pid_file).at(&self.pid_file)?;
        match file.try_lock_shared() {
            Ok(()) => file.unlock().at(&self.pid_file).map(|()| false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error).at(&self.pid_file),
        }
    }

    pub(super) async fn stop(&self) -> Result<(), LocalError> {
        for how in [Stop::Ask, Stop::Force] {
            let deadline = Instant::now() + STOP_TIMEOUT;
            let mut next_signal = Instant::now();
            while Instant::now() < deadline {
                if !self.is_running()? {
                    return Ok(());
                }
                // Repeated, because Erlang overlooks a signal that arrives early in its boot.
                if Instant::now() >= next_signal
                    && let Ok(pid) = fs::read_to_string(&self.pid_file).at(&self.pid_file)?.trim().parse()
                {
                    tracing::debug!(pid, "stopping {}", self.name);
                    signal_group(pid, how).at(&self.pid_file)?;
                    next_signal = Instant::now() + Duration::from_secs(2);
                }
                tokio::time::sleep(POLL).await;
            }
        }
        Err(LocalError::WillNotStop { name: self.name, pid_file: self.pid_file.clone() })
    }

    pub(super) fn output_file(&self) -> &Path {
        &self.output_file
    }
}

#[cfg(unix)]
fn signal_group(pid: u32, how: Stop) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};

    // To `kill`, group 1 means every process.
    let group = i32::try_from(pid).ok().filter(|&pid| pid > 1).and_then(Pid::from_raw);
    let signal = match how {
        Stop::Ask => Signal::TERM,
        Stop::Force => Signal::KILL,
    };
    match kill_process_group(group.ok_or(io::ErrorKind::InvalidData)?, signal) {
        Err(rustix::io::Errno::SRCH) => Ok(()),
        result => Ok(result?),
    }
}

#[cfg(not(unix))]
fn signal_group(_pid: u32, _how: Stop) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
