//! Where a window or a command line has its commands run.

use std::path::Path;

use futures::StreamExt;
use futures::stream::BoxStream;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::events::Event;
use crate::{Caller, Engine, Remote, Request};

#[derive(Clone)]
pub enum Backend {
    Local(Engine),
    Remote(Remote),
}

impl Backend {
    /// With a `server`, no database is opened. `ca` is the authority that signed its certificate.
    pub async fn open(data_dir: &Path, server: Option<&str>, ca: Option<&Path>) -> Result<Self> {
        match server {
            Some(server) => Remote::open(server, ca).await.map(Self::Remote),
            None => Engine::open(data_dir).await.map(Self::Local),
        }
    }

    pub async fn run<R: Request<Response: DeserializeOwned> + Serialize>(&self, request: R) -> Result<R::Response> {
        match self {
            Self::Local(engine) => engine.run(&Caller::local(), request).await,
            Self::Remote(remote) => remote.run(request).await,
        }
    }

    pub async fn call(&self, command: &str, request: Value) -> Result<Box<RawValue>> {
        match self {
            Self::Local(engine) => engine.call(&Caller::local(), command, request).await,
            Self::Remote(remote) => remote.call(command, request).await,
        }
    }

    pub fn events(&self) -> BoxStream<'static, Event> {
        match self {
            Self::Local(engine) => engine.events(&Caller::local()).boxed(),
            Self::Remote(remote) => remote.events().boxed(),
        }
    }

    pub async fn shutdown(&self) {
        if let Self::Local(engine) = self {
            engine.shutdown().await;
        }
    }
}
