//! The private RabbitMQ node behind the group Local.
//!
//! Several processes share one node, and any of them may be killed. So nothing is counted: each user holds a shared
//! file lock, which the system drops with the process, and whoever can take that lock exclusively is the last.

mod daemon;
mod error;
mod installation;
mod launch;
mod ports;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::daemon::Daemon;
use self::error::At;
pub use self::error::LocalError;
pub use self::installation::Installation;
use self::ports::Listeners;
pub use self::ports::Ports;

const POLL: Duration = Duration::from_millis(50);

/// A node on loopback with the login `guest`/`guest`, which keeps everything in one folder.
#[derive(Clone, Debug)]
pub struct LocalNode {
    folder: PathBuf,
}

/// Keeps the node running. Dropping it without [`Lease::release`] leaves the node for the next user to stop.
#[derive(Debug)]
pub struct Lease {
    node: LocalNode,
    ports: Ports,
    user: Lock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// `None` also while the node boots.
    pub running: Option<Ports>,
    pub held: bool,
}

impl LocalNode {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Starts the node unless it runs, and waits until AMQP and management answer.
    ///
    /// A call that is dropped half-way may leave the node booting: follow it with [`Self::stop_if_unused`].
    pub async fn acquire(&self) -> Result<Lease, LocalError> {
        let _turn = self.take_turn().await?;
        let path = self.users_file();
        let user = Lock(open_lock_file(&path)?);
        user.0.lock_shared().at(&path)?;
        let ports = self.start().await?;
        Ok(Lease { node: self.clone(), ports, user })
    }

    /// Starts the node and keeps it running, after this process too, until [`Self::unhold`].
    pub async fn hold(&self) -> Result<Ports, LocalError> {
        let _turn = self.take_turn().await?;
        let ports = self.start().await?;
        fs::write(self.hold_file(), "").at(&self.hold_file())?;
        Ok(ports)
    }

    /// Ends the hold, and stops the node if nobody uses it.
    pub async fn unhold(&self) -> Result<(), LocalError> {
        if self.hold_file().exists() {
            let _turn = self.take_turn().await?;
            self.forget_hold()?;
        }
        self.stop_if_unused().await
    }

    /// Stops a node that is neither held nor leased, such as one whose last user was killed.
    pub async fn stop_if_unused(&self) -> Result<(), LocalError> {
        if !self.folder.exists() {
            return Ok(());
        }
        let _turn = self.take_turn().await?;
        if self.hold_file().exists() || Lock::try_exclusive(&self.users_file())?.is_none() {
            return Ok(());
        }
        self.stop().await
    }

    pub async fn state(&self) -> Result<State, LocalError> {
        if !self.server().is_running()? {
            return Ok(State { running: None, held: false });
        }
        let ports = Listeners::recall(&self.folder)?.ports();
        Ok(State { running: ports.answer().await.then_some(ports), held: self.hold_file().exists() })
    }

    async fn start(&self) -> Result<Ports, LocalError> {
        if self.server().is_running()? {
            let ports = Listeners::recall(&self.folder)?.ports();
            match launch::wait_until_ready(self, ports).await {
                Ok(()) => return Ok(ports),
                // It was on its way down, told to stop by a process that did not live to see it.
                Err(LocalError::BootFailed { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        // A hold ends with its node. Otherwise one from before a reboot would keep every later node running.
        self.forget_hold()?;
        self.port_mapper().stop().await?;
        let started = launch::boot(self).await;
        if started.is_err() {
            self.stop().await?;
        }
        started
    }

    async fn stop(&self) -> Result<(), LocalError> {
        self.server().stop().await?;
        self.port_mapper().stop().await
    }

    /// Starting, stopping, joining and holding happen one at a time, across processes.
    async fn take_turn(&self) -> Result<Lock, LocalError> {
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        loop {
            if let Some(turn) = Lock::try_exclusive(&self.folder.join("turn.lock"))? {
                return Ok(turn);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn forget_hold(&self) -> Result<(), LocalError> {
        let path = self.hold_file();
        if path.exists() { fs::remove_file(&path).at(&path) } else { Ok(()) }
    }

    fn server(&self) -> Daemon {
        Daemon::new(&self.folder, "rabbitmq")
    }

    fn port_mapper(&self) -> Daemon {
        Daemon::new(&self.folder, "epmd")
    }

    fn users_file(&self) -> PathBuf {
        self.folder.join("users.lock")
    }

    fn hold_file(&self) -> PathBuf {
        self.folder.join("held")
    }
}

impl Lease {
    pub fn ports(&self) -> Ports {
        self.ports
    }

    /// The last user to leave stops the node, unless it is held.
    pub async fn release(self) -> Result<(), LocalError> {
        drop(self.user);
        self.node.stop_if_unused().await
    }
}

#[derive(Debug)]
struct Lock(File);

impl Lock {
    fn try_exclusive(path: &Path) -> Result<Option<Self>, LocalError> {
        let file = open_lock_file(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).at(path),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread has just forked shares the lock until it executes.
        let _ = self.0.unlock();
    }
}

fn open_lock_file(path: &Path) -> Result<File, LocalError> {
    File::options().read(true).write(true).create(true).truncate(false).open(path).at(path)
}
