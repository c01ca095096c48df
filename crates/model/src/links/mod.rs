//! Links forward chosen topics from one group's broker to another's.

mod lanes;
mod paths;
mod shovel;

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

pub use self::lanes::{Lane, Network};
pub(crate) use self::paths::{Hop, Paths};
pub use self::shovel::{Shovel, Shovels, with_password, without_password};
use crate::group::{Group, Server, Tls};
use crate::names::Names;
use crate::pattern;
use crate::solution::Solution;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Link {
    pub name: String,
    pub description: Option<String>,
    /// Groups.
    pub from: String,
    pub to: String,
    /// Patterns, such as `Sensors.#`.
    pub topics: Vec<String>,
    /// When left out, the paths of the `to` group.
    pub tls: Option<LinkTls>,
}

/// Paths of PEM files on the machines of the `from` group's broker, which is the one that connects.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct LinkTls {
    pub ca: Option<String>,
    pub certificate: Option<String>,
    pub key: Option<String>,
}

impl Link {
    /// The first of its patterns that takes a topic, given by its full name.
    pub fn pattern_for(&self, topic: &str) -> Option<&str> {
        self.topics.iter().map(String::as_str).find(|it| pattern::matches(it, topic))
    }

    pub fn roots(&self) -> BTreeSet<&str> {
        self.topics.iter().map(|it| pattern::root(it)).collect()
    }

    /// None where the group that it leads to has no TLS.
    pub fn tls_to(&self, to: &Group) -> Option<LinkTls> {
        let Tls { ca, certificate, key, .. } = to.settings.tls.clone().filter(|_| !to.settings.local)?;
        Some(self.tls.clone().unwrap_or(LinkTls { ca, certificate, key }))
    }
}

/// A link as the manifest of one of its two groups has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinkEnd {
    pub name: String,
    /// It leaves this group.
    pub outbound: bool,
    /// The group at its other end.
    pub peer: String,
    pub topics: Vec<String>,
    /// A digest of where an outbound link connects, as a manifest holds no address and no user name.
    pub route: Option<String>,
}

/// A password that a link hands to a broker other than its own. Whoever runs that broker can read it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SecretRoute {
    /// Whose password it is, and how the link presents it.
    pub username: String,
    pub password_env: Option<String>,
    pub servers: Vec<Server>,
    pub tls: Option<LinkTls>,
    /// Where it is kept, and how it gets there. No servers stand for the private node.
    pub holder_servers: Vec<Server>,
    pub holder_vhost: String,
    pub holder_tls: Option<Tls>,
}

impl Solution {
    pub fn link(&self, name: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.name == name)
    }

    /// A change that adds to this set sends a stored secret somewhere new. Names and topics have no part in it.
    pub fn secret_routes(&self) -> HashSet<SecretRoute> {
        self.links.iter().filter_map(|link| self.secret_route(link)).collect()
    }

    /// None for a link that logs in nowhere.
    pub fn secret_route(&self, link: &Link) -> Option<SecretRoute> {
        let (from, to) = (self.group(&link.from)?, self.group(&link.to).filter(|to| !to.settings.local)?);
        Some(SecretRoute {
            username: to.settings.username.clone(),
            password_env: to.settings.password_env.clone(),
            servers: to.settings.servers.clone(),
            tls: link.tls_to(to),
            holder_servers: if from.settings.local { Vec::new() } else { from.settings.servers.clone() },
            holder_vhost: from.settings.vhost.clone(),
            holder_tls: from.settings.tls.clone(),
        })
    }

    /// Whether a link brings anything under a root topic to a group.
    pub fn is_linked_to(&self, group: &str, root: &str) -> bool {
        self.links.iter().any(|link| link.to == group && link.topics.iter().any(|it| pattern::root(it) == root))
    }

    /// By name.
    pub(crate) fn link_ends(&self, group: &Group) -> Vec<LinkEnd> {
        let ends = self.links.iter().filter(|link| (link.from == group.name) != (link.to == group.name)).map(|link| {
            let outbound = link.from == group.name;
            LinkEnd {
                name: link.name.clone(),
                outbound,
                peer: if outbound { &link.to } else { &link.from }.clone(),
                topics: link.topics.clone(),
                route: self.route_of(link).filter(|_| outbound),
            }
        });
        let mut ends: Vec<_> = ends.collect();
        ends.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        ends
    }

    pub(crate) fn route_of(&self, link: &Link) -> Option<String> {
        let to = self.group(&link.to)?;
        let parts = (shovel::addresses(link, to), Names::new(&self.id, &to.settings).instance().to_owned());
        Some(format!("{:.16x}", Sha256::digest(serde_json::json!(parts).to_string())))
    }
}
