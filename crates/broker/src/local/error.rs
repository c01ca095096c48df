use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    #[error("The group Local needs RabbitMQ, which is not installed")]
    NotInstalled,
    #[error("HAREBELL_RABBITMQ names {}, which holds no RabbitMQ server", .0.display())]
    WrongPrefix(PathBuf),
    #[error("The private RabbitMQ node does not run on this operating system")]
    Unsupported,
    #[error("The private RabbitMQ node found no free port on loopback")]
    NoFreePort,
    #[error("The private RabbitMQ node did not start: {cause}")]
    BootFailed { cause: String, log: PathBuf },
    #[error("The private RabbitMQ node did not answer within {seconds} seconds")]
    NoAnswer { seconds: u64, log: PathBuf },
    #[error("The private node's {name} does not stop")]
    WillNotStop { name: &'static str, pid_file: PathBuf },
    #[error("The private RabbitMQ node cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
}

impl LocalError {
    /// What to do next.
    pub fn hint(&self) -> Option<String> {
        Some(match self {
            Self::NotInstalled => "Install it with `sudo apt install rabbitmq-server` or `brew install rabbitmq`, \
                 or set HAREBELL_RABBITMQ to the prefix of an installation. A broker elsewhere needs neither."
                .into(),
            Self::WrongPrefix(_) => {
                "Set it to a folder that holds bin/rabbitmq-server or sbin/rabbitmq-server, or unset it.".into()
            }
            Self::Unsupported => "Start RabbitMQ yourself, and add a group that points at it.".into(),
            Self::NoFreePort => "Check that this user may listen on 127.0.0.1.".into(),
            Self::BootFailed { log, .. } | Self::NoAnswer { log, .. } => format!("Its log is {}.", log.display()),
            Self::WillNotStop { pid_file, .. } => format!("End the process group named in {}.", pid_file.display()),
            Self::File { .. } => "Check that the data folder is writable and that its disk has room.".into(),
        })
    }
}

/// Names the file that an I/O error is about.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T, LocalError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, LocalError> {
        self.map_err(|source| LocalError::File { path: path.to_owned(), source })
    }
}
