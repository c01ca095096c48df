//! Deployment groups: the environments that a solution runs in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;
use crate::transport::{QueueType, TransportSettings};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Group {
    pub name: String,
    pub settings: GroupSettings,
    pub overrides: Vec<Override>,
}

impl Group {
    pub fn new(name: &str, settings: GroupSettings) -> Self {
        Self { name: name.into(), settings, overrides: Vec::new() }
    }

    pub fn override_for(&self, topic: &str) -> Option<&TransportSettings> {
        self.overrides.iter().find(|entry| entry.topic == topic).map(|entry| &entry.transport)
    }
}

/// A topic's transport properties that differ in one group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Override {
    pub topic: String,
    pub transport: TransportSettings,
}

/// Where a group's broker is and how objects are named on it. There is no field for a secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct GroupSettings {
    /// Stands for the private node, in place of `servers`.
    pub local: bool,
    pub servers: Vec<Server>,
    pub vhost: String,
    pub username: String,
    pub password_env: Option<String>,
    pub prefix: String,
    /// The solution's id when left out.
    pub instance: Option<String>,
    pub protected: bool,
    pub tls: Option<Tls>,
    pub dead_letter_queue_type: QueueType,
    pub dead_letter_quorum_size: u32,
    pub policy_priority: i32,
    pub manifest: bool,
}

impl GroupSettings {
    pub fn local() -> Self {
        Self { local: true, ..Self::default() }
    }

    /// Only a group whose topics are all in memory may have none.
    pub fn has_broker(&self) -> bool {
        self.local || !self.servers.is_empty()
    }
}

impl Default for GroupSettings {
    fn default() -> Self {
        Self {
            local: false,
            servers: Vec::new(),
            vhost: "/".into(),
            username: "guest".into(),
            password_env: None,
            prefix: "Harebell".into(),
            instance: None,
            protected: false,
            tls: None,
            dead_letter_queue_type: QueueType::Classic,
            dead_letter_quorum_size: 3,
            policy_priority: 100,
            manifest: true,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub management_port: u16,
}

impl Server {
    pub fn is_loopback(&self) -> bool {
        self.host.eq_ignore_ascii_case("localhost")
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// `host:port`, with an IPv6 address in brackets.
    pub fn address(&self, port: u16) -> String {
        if self.host.contains(':') { format!("[{}]:{port}", self.host) } else { format!("{}:{port}", self.host) }
    }
}

impl Default for Server {
    fn default() -> Self {
        Self { host: "localhost".into(), port: 5672, management_port: 15672 }
    }
}

/// Paths of certificate files, for AMQP and the management API alike.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Tls {
    pub ca: Option<String>,
    pub certificate: Option<String>,
    pub key: Option<String>,
    pub passphrase_env: Option<String>,
    pub min_version: Option<TlsVersion>,
}

keywords!(TlsVersion { V1_2 = "1.2", V1_3 = "1.3" });
