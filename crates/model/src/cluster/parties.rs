//! Steps that move parties: by the manifest, or for those that do not heed it, by closing their connections.

use std::collections::{BTreeMap, BTreeSet};

use super::{Client, ClusterAction, ClusterStep, Survey, Tally};
use crate::group::Server;
use crate::manifest::{Address, Steering};
use crate::plan::Risk;
use crate::words::{counted, listed};

/// The connections of one running party. There is at least one.
pub(super) struct Running<'a>(Vec<&'a Client>);

impl<'a> Running<'a> {
    /// Where it does its work.
    pub fn node(&self) -> &'a str {
        &self.working().max_by_key(|it| &it.label).unwrap_or(self.0[0]).node
    }

    fn working(&self) -> impl Iterator<Item = &'a Client> {
        self.0.iter().copied().filter(|it| !it.reads_manifest())
    }

    fn id(&self) -> Option<&'a String> {
        self.0[0].process.as_ref()
    }
}

/// Those without an id cannot be told apart on one host.
pub(super) fn running<'a>(survey: &Survey<'a>) -> BTreeMap<(&'a str, &'a str, Option<&'a str>), Running<'a>> {
    let mut parties = BTreeMap::new();
    for client in &survey.placement.clients {
        let Some(party) = &client.party else { continue };
        let key = (&**party, &*client.host, client.process.as_deref());
        parties.entry(key).or_insert(Running(Vec::new())).0.push(client);
    }
    parties
}

pub(super) fn plan(survey: &Survey) -> (Steering, Vec<ClusterStep>) {
    let Some(entry) = &survey.placement.manifest else { return (Steering::default(), closings(survey)) };
    let (parties, before) = (running(survey), &entry.steering);
    let readers: Vec<_> = survey.readers().map(|node| address(&node.servers[0])).collect();
    let moves = moves(survey, parties.values().collect(), !readers.is_empty());
    let server_of = |name: &str| survey.homes().find(|node| node.name == name).map(|node| address(&node.servers[0]));
    let homes = moves.iter().filter_map(|(party, to)| Some((party.id()?.clone(), server_of(to)?))).collect();
    let leaving = survey.placement.nodes.iter().filter(|node| survey.is_leaving(node)).map(|node| {
        let known = before.leaving.get(&node.name).into_iter().flatten().cloned();
        let mut addresses: Vec<_> = known.chain(node.servers.iter().chain(&node.address).map(address)).collect();
        // In containers, every node may say that it listens at the same place.
        addresses.retain(|it| survey.homes().flat_map(|home| &home.servers).all(|server| address(server) != *it));
        addresses.sort();
        addresses.dedup();
        (node.name.clone(), addresses)
    });
    let steering = Steering { serial: before.serial + 1, leaving: leaving.collect(), homes, readers };

    let mut reasons = Vec::new();
    if !moves.is_empty() {
        let mut names: Vec<_> = moves.iter().filter_map(|(party, _)| party.0[0].party.as_deref()).collect();
        names.sort_unstable();
        names.dedup();
        let (many, names) = (counted(moves.len() as u64, "running instance"), listed(&names));
        reasons.push(format!("Moves {many} of {names}. Each finishes what it has in hand first"));
    }
    for node in &survey.placement.nodes {
        match (before.leaving.contains_key(&node.name), steering.leaving.contains_key(&node.name)) {
            (false, true) => reasons.push(format!("Tells parties to stay away from {}", node.name)),
            (true, false) => reasons.push(format!("Takes {} back into use", node.name)),
            _ => {}
        }
    }
    let servers: Vec<_> = survey.group.settings.servers.iter().map(address).collect();
    if servers != entry.servers {
        reasons.push("Tells parties of the group's servers, which have changed".into());
    }
    let step = (!reasons.is_empty()).then(|| ClusterStep {
        from: survey.retiring.map(String::from),
        ..ClusterStep::new(ClusterAction::MoveParties, "", reasons.join(". "))
    });
    (steering, step.into_iter().chain(closings(survey)).collect())
}

fn moves<'a>(survey: &Survey<'a>, parties: Vec<&'a Running<'a>>, has_readers: bool) -> Vec<(&'a Running<'a>, &'a str)> {
    let at_work = || parties.iter().copied().filter(|it| it.working().next().is_some());
    let (mut tally, mut moves) = (Tally::new(survey.homes(), at_work().map(Running::node)), Vec::new());
    if let Some(node) = survey.retiring {
        let must_go = |it: &&Client| it.node == node && (has_readers || !it.reads_manifest());
        for party in parties.iter().filter(|it| it.id().is_some() && it.0.iter().any(must_go)) {
            let Some(&emptiest) = tally.ranked().first() else { break };
            let is_settled = tally.of(party.node()).is_some();
            if !is_settled {
                tally.add(emptiest);
            }
            moves.push((*party, if is_settled { party.node() } else { emptiest }));
        }
        return moves;
    }
    let mut free: Vec<_> = at_work().filter(|it| it.id().is_some()).collect();
    while let Some((from, to, index)) = tally
        .slopes()
        .into_iter()
        .find_map(|(from, to)| Some((from, to, free.iter().position(|it| it.node() == from)?)))
    {
        tally.remove(from);
        tally.add(to);
        moves.push((free.remove(index), to));
    }
    moves
}

impl Survey<'_> {
    /// The parties that are not yet where `steering` has sent them.
    pub fn stragglers(&self, steering: &Steering, clients: &[Client]) -> BTreeSet<String> {
        let is_late = |client: &&Client| {
            let Some(home) = client.process.as_ref().and_then(|id| steering.homes.get(id)) else { return false };
            let is_home = self.homes().any(|node| node.name == client.node && address(&node.servers[0]) == *home);
            match client.reads_manifest() {
                true => !steering.readers.is_empty() && Some(&*client.node) == self.retiring,
                false => !is_home,
            }
        };
        clients.iter().filter(is_late).filter_map(|it| Some(format!("{} on {}", it.party.as_ref()?, it.host))).collect()
    }
}

/// Such a party goes on to its next server when it loses a connection.
fn closings(survey: &Survey) -> Vec<ClusterStep> {
    let (placement, username) = (survey.placement, &survey.group.settings.username);
    let is_readable = survey.readers().next().is_some();
    let stuck = placement.clients.iter().filter(|it| {
        Some(&*it.node) == survey.retiring
            && it.party.is_some()
            && it.process.is_none()
            && (is_readable || !it.reads_manifest())
    });
    let steps = stuck.map(|client| {
        let (party, host) = (client.party.as_deref().unwrap_or_default(), &client.host);
        let reason = format!(
            "{party} on {host} does not move when the manifest asks. It connects again at its next server, and may handle a message twice"
        );
        let may = placement.is_administrator || client.user == *username;
        let drain = super::Commands { node: &client.node, ..survey.commands() }.line("rabbitmq-upgrade", &["drain"]);
        ClusterStep {
            from: Some(client.node.clone()),
            risk: Risk::Disruptive,
            manual: (!may).then(|| "Only an administrator may close another user's. This closes all of the node's.".into()),
            command: (!may).then_some(drain),
            ..ClusterStep::new(ClusterAction::CloseConnection, &client.connection, reason)
        }
    });
    let mut steps: Vec<_> = steps.collect();
    steps.sort_by(|a, b| a.subject.cmp(&b.subject));
    steps
}

pub(super) fn warnings(survey: &Survey) -> Vec<String> {
    let parties = running(survey);
    let mut fixed: Vec<_> = parties.keys().filter(|(_, _, id)| id.is_none()).map(|(party, ..)| *party).collect();
    fixed.dedup();
    let is_worth_saying = !fixed.is_empty() && survey.retiring.is_none() && survey.placement.nodes.len() > 1;
    let warning = || format!("{} cannot be spread: that takes a manifest, and a newer harebell-party.", listed(&fixed));
    is_worth_saying.then(warning).into_iter().collect()
}

fn address(server: &Server) -> Address {
    (server.host.clone(), server.port)
}
