//! Finds RabbitMQ on this machine.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::error::LocalError;

/// Where `cargo xtask setup` puts conda-forge's build, below the home folder.
const USER_PREFIX: &str = ".local/lib/harebell/rabbitmq";

/// Debian, Fedora and Arch; then Homebrew on Arm and on Intel.
const SYSTEM_PREFIXES: [&str; 3] = ["/usr", "/opt/homebrew/opt/rabbitmq", "/usr/local/opt/rabbitmq"];

/// RabbitMQ's own script comes first: packages put wrappers in `bin` and `sbin` that insist on the service's account.
const SCRIPT_FOLDERS: [&str; 4] = ["lib/rabbitmq/bin", "lib/rabbitmq/sbin", "sbin", "bin"];

pub struct Installation {
    pub server: PathBuf,
    /// A `PATH` on which this installation's Erlang comes first.
    pub search_path: OsString,
}

impl Installation {
    pub fn find() -> Result<Self, LocalError> {
        if cfg!(not(unix)) {
            return Err(LocalError::Unsupported);
        }
        if let Some(prefix) = env::var_os("HAREBELL_RABBITMQ").filter(|prefix| !prefix.is_empty()) {
            return Self::under(Path::new(&prefix)).ok_or_else(|| LocalError::WrongPrefix(prefix.into()));
        }
        let user_prefix = env::home_dir().map(|home| home.join(USER_PREFIX));
        user_prefix
            .into_iter()
            .chain(SYSTEM_PREFIXES.map(PathBuf::from))
            .find_map(|prefix| Self::under(&prefix))
            .ok_or(LocalError::NotInstalled)
    }

    fn under(prefix: &Path) -> Option<Self> {
        let prefix = prefix.canonicalize().ok()?;
        let server = SCRIPT_FOLDERS
            .iter()
            .map(|folder| prefix.join(folder).join("rabbitmq-server"))
            .find(|script| script.is_file())?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [prefix.join("bin")].into_iter().chain(env::split_paths(&inherited));
        let search_path = env::join_paths(folders.chain(["/usr/bin".into(), "/bin".into()])).ok()?;
        Some(Self { server, search_path })
    }
}
