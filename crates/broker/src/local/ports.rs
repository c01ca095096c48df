//! The node's ports: chosen once and remembered, so that its address can go into other programs' settings.

use std::fs;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;

use harebell_model::group::Server;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;

use super::error::{At, LocalError};
use crate::Login;
use crate::management::Management;

/// Below the ephemeral range, where any outgoing connection could take a port while the node is down.
const CANDIDATES: Range<u16> = 20000..32768;

const FILE: &str = "ports.json";
const GUEST: &str = "guest";

/// Where the node listens, on 127.0.0.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ports {
    pub amqp: u16,
    pub management: u16,
}

impl Ports {
    /// Open ports are not enough. For a moment after they open, the management API lists no queues, or all as down.
    pub(super) async fn answer(self) -> bool {
        if !is_listening(self.amqp).await {
            return false;
        }
        let server =
            Server { host: Ipv4Addr::LOCALHOST.to_string(), port: self.amqp, management_port: self.management };
        let login =
            Login { servers: Vec::new(), vhost: "/".into(), username: GUEST.into(), password: GUEST.into(), tls: None };
        let Ok(management) = Management::new(&server, &login) else { return false };
        management.nodes().await.is_ok_and(|nodes| nodes.iter().any(|node| node.running))
    }
}

pub(super) async fn is_listening(port: u16) -> bool {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_ok()
}

/// Every port of the node. Zero stands for one that is not chosen yet.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(super) struct Listeners {
    pub(super) amqp: u16,
    pub(super) management: u16,
    pub(super) distribution: u16,
    pub(super) epmd: u16,
}

impl Listeners {
    pub(super) fn recall(folder: &Path) -> Result<Self, LocalError> {
        let path = folder.join(FILE);
        fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(&path)
    }

    /// The remembered ports, with a new one in place of any that another program has taken since.
    pub(super) fn choose(folder: &Path) -> Result<Self, LocalError> {
        let mut chosen = Self::recall(folder).unwrap_or_default();
        let mut reserved = Vec::new();
        for port in [&mut chosen.amqp, &mut chosen.management, &mut chosen.distribution, &mut chosen.epmd] {
            let remembered = Some(*port).filter(|&port| port != 0);
            let random = std::iter::repeat_with(|| fastrand::u16(CANDIDATES)).take(200);
            let (free, listener) = remembered
                .into_iter()
                .chain(random)
                .find_map(|port| Some((port, TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?)))
                .ok_or(LocalError::NoFreePort)?;
            if remembered.is_some_and(|remembered| remembered != free) {
                tracing::warn!("Another program has taken port {port}, so the private node moves it to {free}");
            }
            *port = free;
            reserved.push(listener);
        }
        let path = folder.join(FILE);
        serde_json::to_vec(&chosen).map_err(io::Error::from).and_then(|json| fs::write(&path, json)).at(&path)?;
        Ok(chosen)
    }

    pub(super) fn ports(self) -> Ports {
        Ports { amqp: self.amqp, management: self.management }
    }
}
