//! The few choices that the design does not make.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use harebell_model::names::Names;
use tokio::sync::watch;

use crate::hosting::{self, Designs, Setup};
use crate::{Error, Memory, Party, address, following};

/// For a connection that [`Party::connect`] does not cover.
#[derive(Debug, Clone)]
pub struct Options {
    pub(crate) grace: Duration,
    manifest_file: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { grace: Duration::from_secs(5), manifest_file: None }
    }
}

impl Options {
    /// How long a running handler may go on once the party stops receiving. 5 s unless you say otherwise.
    pub fn grace(self, grace: Duration) -> Self {
        Self { grace, ..self }
    }

    /// Reads the design once from the output of `harebell export --format manifest`, for a group with
    /// `manifest = false`. Such a party neither follows deployments nor steps aside for them.
    pub fn manifest_file(self, path: impl Into<PathBuf>) -> Self {
        Self { manifest_file: Some(path.into()), ..self }
    }

    /// See [`Party::connect`].
    pub async fn connect(self, url: &str, instance: &str, party: &str) -> Result<Party, Error> {
        let (login, names) = (address::login(url)?, Names::of_instance(instance));
        let designs = match &self.manifest_file {
            None => Designs::Stream,
            Some(path) => {
                let unusable = |reason| Error::Invalid(format!("Cannot use {}: {reason}", path.display()));
                let text = tokio::fs::read_to_string(path).await.map_err(|error| unusable(error.to_string()))?;
                let entry = following::parse(text.trim_start_matches('\u{feff}').as_bytes()).map_err(unusable)?;
                Designs::Given(watch::channel(Arc::new(entry)).1)
            }
        };
        let memory = Memory::of_process(&login, &names);
        hosting::join(Setup { login: Some(login), names, designs, memory, options: self }, party).await
    }
}
