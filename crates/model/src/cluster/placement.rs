//! What is on which node, as the broker reports it.

use crate::group::Server;
use crate::manifest::Manifest;
use crate::names::Names;
use crate::topology::Queue;

#[derive(Debug, Clone, Default)]
pub struct Placement {
    pub nodes: Vec<ClusterNode>,
    /// Of every vhost that the user may see.
    pub queues: Vec<Placed>,
    pub unseen_vhosts: Vec<String>,
    pub clients: Vec<Client>,
    /// The newest entry.
    pub manifest: Option<Manifest>,
    /// Only such a user may change replicas and leaders through the API, or close another's connection.
    pub is_administrator: bool,
}

#[derive(Debug, Clone, Default)]
pub struct ClusterNode {
    pub name: String,
    pub is_running: bool,
    pub is_drained: bool,
    pub has_alarm: bool,
    pub is_partitioned: bool,
    /// Those of the group that lead to it.
    pub servers: Vec<Server>,
    /// Where it says that it listens, which may not be how others reach it.
    pub address: Option<Server>,
}

#[derive(Debug, Clone)]
pub struct Placed {
    pub vhost: String,
    pub queue: Queue,
    /// `classic`, `quorum` or `stream`.
    pub kind: String,
    pub leader: Option<String>,
    /// The nodes that have a copy. None while the broker has not said.
    pub members: Vec<String>,
    pub online: Vec<String>,
    /// The members that are still catching up.
    pub learners: Vec<String>,
    pub messages: Option<u64>,
    pub is_exclusive: bool,
}

impl Placed {
    pub fn has(&self, node: &str) -> bool {
        self.members.iter().any(|member| member == node)
    }

    /// The members that could confirm a message now, other than one.
    pub fn voters_besides(&self, node: &str) -> usize {
        self.online.iter().filter(|it| *it != node && !self.learners.contains(it)).count()
    }

    /// Whether a majority of what is left would be up and have caught up, were this replica removed.
    pub fn can_spare(&self, node: &str) -> bool {
        2 * self.voters_besides(node) > self.members.iter().filter(|it| *it != node).count()
    }

    /// A lock or a reply queue of Harebell's, which goes wherever its connection does.
    pub(super) fn is_plumbing(&self) -> bool {
        self.is_exclusive && (Names::is_plumbing(&self.queue.name) || Names::is_collector_lock(&self.queue))
    }
}

/// One connection.
#[derive(Debug, Clone, Default)]
pub struct Client {
    /// The broker's name for it.
    pub connection: String,
    /// Its own name, or that of its library.
    pub label: String,
    pub node: String,
    pub user: String,
    pub host: String,
    /// If it is one of this group's.
    pub party: Option<String>,
    /// The id of a party that moves when the manifest asks it to.
    pub process: Option<String>,
}

impl Client {
    /// The program's own, which go on to the group's next server by themselves.
    pub(super) fn is_harebell(&self) -> bool {
        self.label.starts_with("Harebell ") && !self.label.starts_with("Harebell party ")
    }

    pub(super) fn reads_manifest(&self) -> bool {
        self.label.ends_with(", manifest")
    }
}
