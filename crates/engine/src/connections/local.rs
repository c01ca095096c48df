//! This process's share in the private node, and the commands that hold the node open.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use harebell_broker::local::{Lease, LocalNode, Ports};
use harebell_broker::management::Management;
use harebell_broker::{BrokerError, Login};
use harebell_model::group::Server;
use tokio::sync::Mutex;

use super::Session;
use super::api::{GetLocal, LocalStatus, StartLocal, StopLocal};
use crate::dispatch::Context;
use crate::error::Result;

const HOST: &str = "127.0.0.1";
const GUEST: &str = "guest";

pub(super) struct PrivateNode {
    node: LocalNode,
    lease: Mutex<Option<Lease>>,
    /// Also when a start was cut short and left no lease.
    was_wanted: AtomicBool,
}

impl PrivateNode {
    pub fn new(folder: PathBuf) -> Self {
        Self { node: LocalNode::new(folder), lease: Mutex::default(), was_wanted: AtomicBool::new(false) }
    }

    /// Starts the node if it is not running, also after it has died, and creates the vhost if it is missing.
    pub async fn session(&self, vhost: &str) -> Result<Session> {
        self.was_wanted.store(true, Ordering::Relaxed);
        let Ports { amqp, management } = self.lease.lock().await.insert(self.node.acquire().await?).ports();
        let server = Server { host: HOST.into(), port: amqp, management_port: management };
        let login = Login {
            servers: vec![server],
            vhost: vhost.into(),
            username: GUEST.into(),
            password: GUEST.into(),
            tls: None,
        };
        match Session::open(login.clone()).await {
            Err(BrokerError::VhostMissing { .. }) => {
                Management::new(&login.servers[0], &login)?.create_vhost().await?;
                Ok(Session::open(login).await?)
            }
            session => Ok(session?),
        }
    }

    pub async fn leave(&self) {
        let outcome = match self.lease.lock().await.take() {
            Some(lease) => lease.release().await,
            None if self.was_wanted.load(Ordering::Relaxed) => self.node.stop_if_unused().await,
            None => Ok(()),
        };
        if let Err(error) = outcome {
            tracing::warn!(%error, "the private node may still be running");
        }
    }
}

pub(crate) async fn start(context: &Context, _: StartLocal) -> Result<LocalStatus> {
    context.connections.node.node.hold().await?;
    status(context, GetLocal {}).await
}

pub(crate) async fn stop(context: &Context, _: StopLocal) -> Result<LocalStatus> {
    context.connections.node.node.unhold().await?;
    status(context, GetLocal {}).await
}

pub(crate) async fn status(context: &Context, _: GetLocal) -> Result<LocalStatus> {
    let state = context.connections.node.node.state().await?;
    Ok(LocalStatus {
        running: state.running.is_some(),
        held: state.held,
        url: state.running.map(|ports| format!("amqp://{GUEST}:{GUEST}@{HOST}:{}/%2F", ports.amqp)),
        management_url: state.running.map(|ports| format!("http://{HOST}:{}/", ports.management)),
    })
}
