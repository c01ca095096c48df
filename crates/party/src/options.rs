//! The few choices that the design does not make.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use harebell_model::names::Names;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::watch;

use crate::address::ServiceAddress;
use crate::hosting::{self, Designs, Setup};
use crate::service::Service;
use crate::{Error, Memory, Party, address, following};

/// For a connection that [`Party::connect`] does not cover.
#[derive(Debug, Clone)]
pub struct Options {
    pub(crate) grace: Duration,
    manifest_file: Option<PathBuf>,
    /// It may hold the token.
    service: Option<SecretString>,
    token: Option<SecretString>,
}

impl Default for Options {
    fn default() -> Self {
        Self { grace: Duration::from_secs(5), manifest_file: None, service: None, token: None }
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

    /// For a party with topics of both kinds. It connects to the broker as ever, and its memory topics are those of
    /// the team service at this `ws://` or `wss://` address.
    pub fn service(self, url: &str) -> Self {
        Self { service: Some(url.into()), ..self }
    }

    /// The API token for a team service, in place of one in its address.
    pub fn token(self, token: &str) -> Self {
        Self { token: Some(token.trim().into()), ..self }
    }

    /// See [`Party::connect`].
    pub async fn connect(self, url: &str, instance: &str, party: &str) -> Result<Party, Error> {
        let names = Names::of_instance(instance);
        let service =
            |url| ServiceAddress::parse(url, self.token.clone()).map(|it| it.with("instance", Some(names.instance())));
        if address::is_of_service(url) {
            return hosting::join_only(service(url)?, self, party).await;
        }
        let login = address::login(url)?;
        let service = self.service.as_ref().map(|url| service(url.expose_secret())).transpose()?;
        let designs = match &self.manifest_file {
            None => Designs::Stream,
            Some(path) => {
                let unusable = |reason| Error::Invalid(format!("Cannot use {}: {reason}", path.display()));
                let text = tokio::fs::read_to_string(path).await.map_err(|error| unusable(error.to_string()))?;
                let entry = following::parse(text.trim_start_matches('\u{feff}').as_bytes()).map_err(unusable)?;
                Designs::Given(watch::channel(Arc::new(entry)).1)
            }
        };
        let memory = if service.is_some() { Memory::empty(names.clone()) } else { Memory::of_process(&login, &names) };
        let service = OptionFuture::from(service.map(|address| Service::connect(address, party))).await.transpose()?;
        // The design is the broker's, so nobody hears of the service's.
        let service = service.map(|(service, opened)| (watch::Sender::new(opened.entry.clone()), service, opened));
        hosting::join_with(Setup { login: Some(login), names, designs, memory, options: self }, service, party).await
    }
}
