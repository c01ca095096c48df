//! Plans how a cluster takes a new node into use, and how it gives an old one up.
//!
//! RabbitMQ does the distributing, and a plan only tells it where. Nothing is remembered between plans: what is left
//! to do is read from the broker, so one that was interrupted is simply made again.

mod commands;
mod imbalance;
mod leaders;
mod parties;
mod placement;
mod queues;
mod replicas;
mod retirement;
mod servers;
mod step;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use self::commands::Commands;
pub use self::placement::{Client, ClusterNode, Placed, Placement};
pub use self::retirement::{Readiness, Resident, ResidentClient, Retirement, Stake};
pub use self::step::{ClusterAction, ClusterStep};
use crate::group::Group;
use crate::manifest::Steering;
use crate::plan::Step;
use crate::topology::{Queue, Topology};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ClusterPlan {
    pub nodes: Vec<NodeShare>,
    /// In the order in which they are to be done.
    pub steps: Vec<ClusterStep>,
    /// What is uneven, in a sentence. Null when nothing is, and while a node is being retired.
    pub imbalance: Option<String>,
    /// Null unless a node is to be retired.
    pub retirement: Option<Retirement>,
    pub warnings: Vec<String>,
    /// What the step `move_parties` puts in the manifest.
    #[serde(skip)]
    pub steering: Steering,
}

/// What one node carries.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct NodeShare {
    pub name: String,
    pub running: bool,
    /// In RabbitMQ's maintenance mode.
    pub drained: bool,
    pub alarm: bool,
    /// Parties have been told to stay away from it.
    pub leaving: bool,
    /// Those of the group that lead to it.
    pub servers: Vec<String>,
    /// These five are about the solution's own.
    pub classic_queues: u32,
    pub replicas: u32,
    pub leaders: u32,
    pub manifest: bool,
    pub parties: u32,
    /// These two are about all else, in any vhost.
    pub other_queues: u32,
    pub other_connections: u32,
}

impl ClusterPlan {
    /// Tells whether a plan that someone approved is still the plan. Counts of messages and parties do not enter into it.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new_with_prefix(format!("{:?}\n", self.retirement.as_ref().map(|it| &it.node)));
        for step in self.steps.iter().filter(|step| step.is_automatic()) {
            hash.update(format!("{:?}\n", (step.action, &step.subject, &step.from, &step.to)));
        }
        format!("{:x}", hash.finalize())
    }
}

/// A cluster, seen by one group.
pub struct Survey<'a> {
    placement: &'a Placement,
    group: &'a Group,
    deployed: &'a Topology,
    retiring: Option<&'a str>,
    plain_queues: HashSet<&'a str>,
}

impl<'a> Survey<'a> {
    /// `deployed` is what the group runs, with the plain objects that the solution lists. With no node to retire, the
    /// aim is to even the load out.
    pub fn new(placement: &'a Placement, group: &'a Group, deployed: &'a Topology, retiring: Option<&'a str>) -> Self {
        let plain_queues = deployed.plain.queues.iter().map(|it| &*it.name).collect();
        Self { placement, group, deployed, retiring, plain_queues }
    }

    /// The queues that [`crate::plan::relocation`] is to be asked about. Those of a node that is down cannot be read.
    pub fn queues_to_move(&self) -> BTreeSet<String> {
        if self.is_retiring_down() { BTreeSet::new() } else { self.stranded() }
    }

    fn is_retiring_down(&self) -> bool {
        self.placement.nodes.iter().any(|it| Some(&*it.name) == self.retiring && !it.is_running)
    }

    /// The solution's classic queues that live only on the retiring node.
    fn stranded(&self) -> BTreeSet<String> {
        let is_stranded = |it: &&Placed| it.kind == "classic" && self.retiring.is_some_and(|node| it.members == [node]);
        let queues = self.ours().filter(is_stranded).filter(|it| self.deployed.names.holds(&it.queue).is_none());
        queues.map(|it| it.queue.name.clone()).collect()
    }

    /// `relocation` holds the steps that move those queues.
    pub fn plan(&self, relocation: &[Step]) -> ClusterPlan {
        let (replicas, manifest) = (replicas::plan(self), replicas::manifest(self));
        let (steering, parties) = parties::plan(self);
        let rebalancing = leaders::step(self, &replicas);
        let mut steps: Vec<_> = (servers::additions(self).into_iter())
            .chain(replicas.additions)
            .chain(manifest.additions)
            .chain(parties)
            .chain(queues::moves(self, relocation))
            .chain(replicas.removals)
            .chain(manifest.removals)
            .chain(rebalancing)
            .chain(servers::removal(self))
            .collect();
        for step in &mut steps {
            step.blocked = self.obstacle(step).or(step.blocked.take());
        }
        let nodes: Vec<_> = self.placement.nodes.iter().map(|node| self.share(node)).collect();
        ClusterPlan {
            imbalance: self.retiring.is_none().then(|| imbalance::of(&nodes, &steps, &steering)).flatten(),
            retirement: self.retiring.map(|node| retirement::of(self, node)),
            warnings: [replicas.warnings, manifest.warnings, parties::warnings(self)].concat(),
            nodes,
            steps,
            steering,
        }
    }

    /// What stands in the way of a whole kind of step.
    fn obstacle(&self, step: &ClusterStep) -> Option<String> {
        let find = |test: fn(&ClusterNode) -> bool| self.placement.nodes.iter().find(|it| test(it)).map(|it| &it.name);
        let publishes = matches!(step.action, ClusterAction::MoveQueue | ClusterAction::MoveParties);
        if matches!(step.action, ClusterAction::AddServer | ClusterAction::DropServer) {
            None
        } else if let Some(node) = find(|it| it.is_partitioned) {
            Some(format!("{node} cannot reach the whole cluster. Mend that first."))
        } else if let Some(node) = find(|it| it.has_alarm).filter(|_| publishes) {
            Some(format!("The cluster takes no messages while {node} has an alarm."))
        } else {
            let is_cut_off = self.homes().next().is_none();
            (is_cut_off && step.is_automatic())
                .then(|| "The group has no server on a node that stays. Add one first.".into())
        }
    }

    fn share(&self, node: &ClusterNode) -> NodeShare {
        let (name, placement) = (&node.name, self.placement);
        let ours = |kind: &'a str| self.ours().filter(move |it| it.kind == kind && it.members.contains(name));
        let others = placement.queues.iter().filter(|it| !self.is_ours(it) && !it.is_plumbing());
        let strangers = placement.clients.iter().filter(|it| it.party.is_none() && !it.is_harebell());
        NodeShare {
            name: name.clone(),
            running: node.is_running,
            drained: node.is_drained,
            alarm: node.has_alarm,
            leaving: self.steered().is_some_and(|it| it.leaving.contains_key(name)),
            servers: node.servers.iter().map(|server| server.address(server.port)).collect(),
            classic_queues: ours("classic").count() as u32,
            replicas: ours("quorum").count() as u32,
            leaders: ours("quorum").filter(|it| it.leader.as_ref() == Some(name)).count() as u32,
            manifest: self.manifest().is_some_and(|it| it.members.contains(name)),
            parties: parties::running(self).values().filter(|it| it.node() == name).count() as u32,
            other_queues: others.filter(|it| it.members.contains(name)).count() as u32,
            other_connections: strangers.filter(|it| it.node == *name).count() as u32,
        }
    }

    /// It follows from the solution's topics or links, or the solution lists it as a plain queue.
    fn is_ours(&self, placed: &Placed) -> bool {
        let (names, queue) = (&self.deployed.names, &placed.queue);
        let is_marked = || {
            names.owner_of(queue).is_some()
                || names.holds(queue).is_some()
                || names.lane_of(queue).is_some()
                || names.is_manifest(queue)
        };
        placed.vhost == self.group.settings.vhost
            && !placed.is_exclusive
            && (is_marked() || self.plain_queues.contains(&*queue.name))
    }

    fn ours(&self) -> impl Iterator<Item = &'a Placed> {
        self.placement.queues.iter().filter(|it| self.is_ours(it))
    }

    fn manifest(&self) -> Option<&'a Placed> {
        let is_manifest = |queue: &Queue| self.deployed.names.is_manifest(queue);
        self.placement.queues.iter().find(|it| it.vhost == self.group.settings.vhost && is_manifest(&it.queue))
    }

    fn steered(&self) -> Option<&'a Steering> {
        self.placement.manifest.as_ref().map(|entry| &entry.steering)
    }

    /// A node that was retired earlier stays so, until a balance finds it among the group's servers.
    fn is_leaving(&self, node: &ClusterNode) -> bool {
        let was_retired = self.steered().is_some_and(|it| it.leaving.contains_key(&node.name));
        self.retiring == Some(&node.name) || (was_retired && (self.retiring.is_some() || node.servers.is_empty()))
    }

    /// The nodes that can be given more to do.
    fn takers(&self) -> impl Iterator<Item = &'a ClusterNode> {
        self.placement.nodes.iter().filter(|it| it.is_running && !it.is_drained && !self.is_leaving(it))
    }

    /// Those of them that the group has a server for.
    pub fn homes(&self) -> impl Iterator<Item = &'a ClusterNode> {
        self.takers().filter(|it| !it.servers.is_empty())
    }

    /// Those at which the manifest can be read.
    fn readers(&self) -> impl Iterator<Item = &'a ClusterNode> {
        let stream = self.manifest();
        self.homes().filter(move |node| stream.is_some_and(|it| it.online.contains(&node.name)))
    }

    fn commands(&self) -> Commands<'a> {
        let node = self.takers().next().or(self.placement.nodes.first()).map_or("", |it| &it.name);
        Commands { node, vhost: &self.group.settings.vhost }
    }
}

/// How many of something each node has.
struct Tally<'a>(BTreeMap<&'a str, usize>);

impl<'a> Tally<'a> {
    /// What is on any other node than these is not counted.
    fn new<'b>(nodes: impl Iterator<Item = &'a ClusterNode>, places: impl Iterator<Item = &'b str>) -> Self {
        let mut tally = Self(nodes.map(|node| (&*node.name, 0)).collect());
        places.for_each(|node| tally.add(node));
        tally
    }

    fn of(&self, node: &str) -> Option<usize> {
        self.0.get(node).copied()
    }

    fn add(&mut self, node: &str) {
        self.0.get_mut(node).into_iter().for_each(|count| *count += 1);
    }

    fn remove(&mut self, node: &str) {
        self.0.get_mut(node).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }

    /// The emptiest first.
    fn ranked(&self) -> Vec<&'a str> {
        let mut nodes: Vec<_> = self.0.keys().copied().collect();
        nodes.sort_by_key(|node| self.0[node]);
        nodes
    }

    /// Each way, from a node to another, by which moving one would even things out. The best comes first.
    fn slopes(&self) -> Vec<(&'a str, &'a str)> {
        let ranked = self.ranked();
        let pairs = ranked.iter().rev().flat_map(|from| ranked.iter().map(move |to| (*from, *to)));
        pairs.filter(|(from, to)| self.0[from] > self.0[to] + 1).collect()
    }
}
