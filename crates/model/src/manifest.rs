//! The manifest: the design as one group runs it, kept on that group's broker. Other programs read this JSON, so
//! its fields may be added to and never renamed.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::condition::{NamedCondition, When};
use crate::group::{Group, GroupSettings};
use crate::links::{Link, LinkEnd};
use crate::solution::{Party, Solution, Topic};
use crate::transport::QueueType;

/// One entry of the stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub solution: String,
    pub group: String,
    /// As numbered in the database that deployed it.
    pub revision: i64,
    pub author: String,
    /// Unix milliseconds.
    pub deployed_at: i64,
    /// The group's AMQP servers, each a host and a port, for parties to fail over through.
    #[serde(default)]
    pub servers: Vec<(String, u16)>,
    /// The queues whose parties are to stay away, until the next entry or the end of the deployment lock.
    #[serde(default)]
    pub paused: Vec<String>,
    #[serde(default, skip_serializing_if = "Steering::is_unused")]
    pub steering: Steering,
    pub design: Design,
}

/// A host and an AMQP port.
pub type Address = (String, u16);

/// Where in a cluster parties are to connect. A party that does not know of it stays where it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Steering {
    /// Parties move when it changes, and not each time that they read it.
    pub serial: u64,
    /// The addresses of each node that is being retired. Parties use them only when no other answers.
    pub leaving: BTreeMap<String, Vec<Address>>,
    /// Where each of some running parties is to go, by the id in its connections' client properties.
    pub homes: BTreeMap<String, Address>,
    /// The servers that stay, and at which the manifest can be read.
    pub readers: Vec<Address>,
}

impl Steering {
    fn is_unused(&self) -> bool {
        self.serial == 0
    }
}

impl Manifest {
    pub const FORMAT: u32 = 1;

    /// With no author and no time.
    pub fn new(solution: &Solution, group: &Group, revision: i64) -> Self {
        Self {
            format: Self::FORMAT,
            solution: solution.name.clone(),
            group: group.name.clone(),
            revision,
            author: String::new(),
            deployed_at: 0,
            servers: group.settings.servers.iter().map(|server| (server.host.clone(), server.port)).collect(),
            paused: Vec::new(),
            steering: Steering::default(),
            design: Design::resolve(solution, group),
        }
    }

    /// None for anything that is no manifest. The error is the format of one that is too new to read.
    pub fn parse(body: &[u8]) -> Result<Option<Self>, u32> {
        #[derive(Deserialize)]
        struct Envelope {
            format: u32,
        }
        match serde_json::from_slice(body) {
            Ok(Envelope { format }) if format > Self::FORMAT => Err(format),
            _ => Ok(serde_json::from_slice(body).ok()),
        }
    }
}

/// What has an effect in one group, and nothing else: no description, no test, no address and no user name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Design {
    pub id: String,
    /// Each states every transport property, so that a reader needs no defaults.
    pub topics: Vec<Topic>,
    pub conditions: Vec<NamedCondition>,
    pub parties: Vec<Party>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkEnd>,
    pub dead_letter_queue_type: QueueType,
    pub dead_letter_quorum_size: u32,
    pub policy_priority: i32,
}

impl Design {
    pub fn resolve(solution: &Solution, group: &Group) -> Self {
        let topics = solution.topics.iter();
        let mut topics: Vec<_> = topics
            .map(|it| Topic { description: None, transport: it.transport_in(Some(group)).stated(), ..it.clone() })
            .collect();
        let parties = solution.parties.iter().filter(|party| party.exists_in(group));
        let mut parties: Vec<_> =
            parties.map(|it| Party { description: None, groups: Vec::new(), ..it.clone() }).collect();
        let used: HashSet<_> = (parties.iter().flat_map(|party| party.send.iter().chain(&party.receive)))
            .filter_map(|it| if let Some(When::Named { name }) = &it.when { Some(name) } else { None })
            .collect();
        let mut conditions: Vec<_> = solution.conditions.iter().filter(|it| used.contains(&it.name)).cloned().collect();
        topics.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        parties.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        conditions.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let GroupSettings { dead_letter_queue_type, dead_letter_quorum_size, policy_priority, .. } = group.settings;
        let (id, links) = (solution.id.clone(), solution.link_ends(group));
        Self {
            id,
            topics,
            conditions,
            parties,
            links,
            dead_letter_queue_type,
            dead_letter_quorum_size,
            policy_priority,
        }
    }

    /// As a solution whose one group has the name and the address of `group`.
    pub fn in_group(&self, group: &Group) -> Solution {
        let Self {
            id,
            topics,
            conditions,
            parties,
            links,
            dead_letter_queue_type,
            dead_letter_quorum_size,
            policy_priority,
        } = self.clone();
        let settings = GroupSettings {
            dead_letter_queue_type,
            dead_letter_quorum_size,
            policy_priority,
            ..group.settings.clone()
        };
        let links = links.into_iter().map(|LinkEnd { name, outbound, peer, topics, .. }| {
            // A comparison sets one group's design in another, which may be the very peer.
            let peer = if peer == group.name { "the other group".into() } else { peer };
            let (from, to) = if outbound { (group.name.clone(), peer) } else { (peer, group.name.clone()) };
            Link { name, from, to, topics, ..Link::default() }
        });
        Solution { topics, conditions, parties, links: links.collect(), ..Solution::new(&id, &group.name, settings) }
    }

    /// The same, followed by the groups that its links lead to, where those are in `today` what they were.
    pub fn among(&self, today: &Solution, group: &Group) -> Solution {
        let mut solution = self.in_group(group);
        for (link, end) in solution.links.iter_mut().zip(&self.links).filter(|(_, end)| end.outbound) {
            let same = today.link(&link.name).filter(|it| today.route_of(it) == end.route);
            match same.and_then(|same| Some((same, today.group(&same.to)?))) {
                Some((same, to)) => {
                    (link.to, link.tls) = (same.to.clone(), same.tls.clone());
                    solution.groups.push(to.clone());
                }
                // No group has this name, so it is not taken for that of another link.
                None => link.to.push('.'),
            }
        }
        solution
    }
}
