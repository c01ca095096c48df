//! A desktop's session bus. It starts no service, so a test finds no keychain there.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::process::Process;

pub struct Bus {
    /// For `DBUS_SESSION_BUS_ADDRESS`.
    pub address: String,
    _daemon: Process,
    _folder: TempDir,
}

impl Bus {
    pub fn start() -> Self {
        // zbus does not decode an address, so the socket cannot lie in a test's folder, whose name has a space.
        let folder = tempfile::tempdir().expect("a folder");
        let settings = format!(
            "<busconfig><listen>unix:path={}/bus</listen><policy context='default'>\
             <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>",
            folder.path().display()
        );
        std::fs::write(folder.path().join("bus.conf"), settings).expect("the bus's settings");
        let mut command = Command::new("dbus-daemon");
        command.args(["--config-file=bus.conf", "--print-address"]).current_dir(&folder).stdout(Stdio::piped());
        let mut daemon = Process::spawn(&mut command);
        Self { address: daemon.read_line(), _daemon: daemon, _folder: folder }
    }
}
