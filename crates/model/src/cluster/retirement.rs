//! What a node still holds, and whether it can be stopped. It goes by what is there now, and not by what is planned.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Commands, Placed, Survey};
use crate::keyword::keywords;
use crate::words::{counted, listed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Retirement {
    pub node: String,
    pub readiness: Readiness,
    /// Why it is not safe to stop, or may not be.
    pub concerns: Vec<String>,
    /// What stopping it does all the same.
    pub cautions: Vec<String>,
    /// The gravest first.
    pub queues: Vec<Resident>,
    pub clients: Vec<ResidentClient>,
    /// Once it is safe, these stop it and take it out of the cluster. While that is unknown, they show what is unseen.
    pub commands: Vec<String>,
}

keywords!(Readiness { Safe = "safe", Unsafe = "unsafe", Unknown = "unknown" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Resident {
    pub vhost: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// Harebell touches no other.
    pub ours: bool,
    pub stake: Stake,
    pub messages: Option<u64>,
}

keywords!(
    /// What a queue loses with the node: all of itself, its majority, one replica, or what its connection would take.
    Stake { OnlyCopy = "only_copy", Majority = "majority", Replica = "replica", Exclusive = "exclusive" }
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ResidentClient {
    pub name: String,
    pub host: String,
    pub is_party: bool,
    pub connections: u32,
}

pub(super) fn of(survey: &Survey, node: &str) -> Retirement {
    let (placement, queues, clients) = (survey.placement, residents(survey, node), clients(survey, node));
    let (mut concerns, mut cautions) = (Vec::new(), Vec::new());
    let those = |test: &dyn Fn(&Resident) -> bool| {
        let name = |it: &Resident| match it.vhost == survey.group.settings.vhost {
            true => it.name.clone(),
            false => format!("{} (vhost {})", it.name, it.vhost),
        };
        let names: Vec<_> = queues.iter().filter(|it| test(it)).map(name).collect();
        let count = counted(names.len() as u64, "queue");
        (!names.is_empty()).then(|| (count, listed(&names.iter().map(String::as_str).collect::<Vec<_>>())))
    };
    let foreign = |stake| those(&|it| !it.ours && it.stake == stake);
    let ours = those(&|it| it.ours && (it.kind != "classic" || it.stake == Stake::OnlyCopy));
    concerns.extend(ours.map(|(count, _)| format!("It still holds {count} of this solution.")));
    // Their queue may be missing, and once the node has been forgotten there is no retiring it again.
    let held: BTreeSet<_> = survey.ours().filter_map(|it| survey.deployed.names.holds(&it.queue)).collect();
    if !held.is_empty() {
        let held = listed(&Vec::from_iter(held));
        concerns.push(format!("The messages of {held} wait in holding queues, as a move is not finished."));
    }
    concerns.extend(foreign(Stake::OnlyCopy).map(|(count, names)| {
        format!("It has the only copy of {count} that this solution does not own, and Harebell leaves alone: {names}.")
    }));
    concerns.extend(
        foreign(Stake::Majority)
            .map(|(count, names)| format!("{count} that this solution does not own would have no majority: {names}.")),
    );
    let replicas = those(&|it| it.stake == Stake::Replica && (!it.ours || it.kind == "classic"));
    cautions.extend(replicas.map(|(count, names)| format!("{count} will go on with one replica fewer: {names}.")));
    cautions.extend(
        foreign(Stake::Exclusive).map(|(count, names)| format!("{count} will end with a connection: {names}.")),
    );
    let connections = |is_party| {
        let count: u32 = clients.iter().filter(|it| it.is_party == is_party).map(|it| it.connections).sum();
        (count > 0).then(|| counted(count.into(), "connection"))
    };
    concerns.extend(connections(true).map(|count| format!("Parties still have {count} to it.")));
    cautions
        .extend(connections(false).map(|count| format!("Other clients will lose {count}, and need another server.")));

    let (total, staying) =
        (placement.nodes.len(), placement.nodes.iter().filter(|it| it.is_running && it.name != node));
    // Of two, one is no majority either, but there is no node to start: the commands make the other a cluster of one.
    let (staying, is_pair) = (staying.count(), total == 2);
    if staying == 0 || (2 * staying <= total && !is_pair) {
        concerns.push(format!("Only {staying} of the cluster's {total} nodes would be running, which is no majority."));
    } else if survey.homes().next().is_none() {
        concerns.push("The group has no server on a node that stays.".into());
    }
    if placement.nodes.iter().any(|it| it.is_partitioned) {
        concerns.push("The cluster is partitioned, so what it reports cannot be trusted.".into());
    }

    let readiness = if concerns.is_empty() { Readiness::Safe } else { Readiness::Unsafe };
    let mut retirement =
        Retirement { node: node.into(), readiness, concerns, cautions, queues, clients, commands: Vec::new() };
    add_doubts(survey, &mut retirement);
    if retirement.readiness == Readiness::Safe {
        add_farewell(survey, &mut retirement, is_pair);
    }
    retirement
}

fn add_doubts(survey: &Survey, retirement: &mut Retirement) {
    let unplaced = survey.placement.queues.iter().filter(|it| it.members.is_empty() && !it.is_exclusive);
    let unplaced: Vec<_> = unplaced.map(|it| &*it.queue.name).collect();
    let unseen: Vec<_> = survey.placement.unseen_vhosts.iter().map(String::as_str).collect();
    let doubts = [
        (!unplaced.is_empty()).then(|| format!("The broker has not said which nodes hold {}.", listed(&unplaced))),
        (!unseen.is_empty()).then(|| {
            let (user, vhosts) = (&survey.group.settings.username, counted(unseen.len() as u64, "vhost"));
            format!(
                "{user} may not see the queues of {vhosts}, which could have their only copy there: {}.",
                listed(&unseen)
            )
        }),
    ];
    if retirement.readiness == Readiness::Safe && doubts.iter().any(Option::is_some) {
        let listing = |vhost| {
            survey.commands().line("rabbitmqctl", &["list_queues", "--vhost", vhost, "name", "type", "pid", "members"])
        };
        (retirement.readiness, retirement.commands) =
            (Readiness::Unknown, unseen.iter().copied().map(listing).collect());
    }
    retirement.concerns.extend(doubts.into_iter().flatten());
}

fn add_farewell(survey: &Survey, retirement: &mut Retirement, is_pair: bool) {
    let node = &*retirement.node;
    let (there, elsewhere) = (Commands { node, ..survey.commands() }, survey.commands());
    if survey.placement.nodes.iter().any(|it| it.name == node && it.is_running) {
        // RabbitMQ's own check is of the moment, and knows of its internal replicas. One of two nodes never passes it.
        let check = (!is_pair).then(|| there.line("rabbitmq-upgrade", &["await_online_quorum_plus_one"]));
        retirement.commands.extend(check);
        // No API says where the stream coordinator has members. Lost with its only node, it would orphan every stream.
        if is_pair && survey.placement.queues.iter().any(|it| it.kind == "stream") {
            let caution = "A node takes up to 30 s to join those that coordinate streams, so the commands wait first.";
            retirement.cautions.push(caution.into());
            retirement.commands.push("sleep 40".into());
        }
        retirement
            .commands
            .extend([there.line("rabbitmq-upgrade", &["drain"]), there.line("rabbitmqctl", &["stop_app"])]);
    }
    retirement.commands.push(elsewhere.line("rabbitmqctl", &["forget_cluster_node", node]));
    if is_pair {
        let caution = "One node of two is no majority, so run all the commands before its machine goes.";
        retirement.cautions.push(caution.into());
    }
}

fn residents(survey: &Survey, node: &str) -> Vec<Resident> {
    let queues = survey.placement.queues.iter().filter(|it| it.has(node) && !it.is_plumbing());
    let resident = |it: &Placed| Resident {
        vhost: it.vhost.clone(),
        name: it.queue.name.clone(),
        kind: it.kind.clone(),
        ours: survey.is_ours(it),
        stake: stake(it, node),
        messages: it.messages,
    };
    let mut queues: Vec<_> = queues.map(resident).collect();
    queues.sort_by_key(|it| (it.stake as u8, it.ours));
    queues
}

fn stake(queue: &Placed, node: &str) -> Stake {
    match () {
        () if queue.is_exclusive => Stake::Exclusive,
        () if queue.members.len() == 1 => Stake::OnlyCopy,
        // A mirror that is in step takes over by itself.
        () if queue.kind == "classic" || 2 * queue.voters_besides(node) > queue.members.len() => Stake::Replica,
        () => Stake::Majority,
    }
}

fn clients(survey: &Survey, node: &str) -> Vec<ResidentClient> {
    let mut counts = BTreeMap::<_, u32>::new();
    for client in survey.placement.clients.iter().filter(|it| it.node == node && !it.is_harebell()) {
        *counts
            .entry((client.party.is_none(), client.party.as_ref().unwrap_or(&client.label), &client.host))
            .or_default() += 1;
    }
    let client = |((is_other, name, host), connections): ((bool, &String, &String), u32)| ResidentClient {
        name: name.clone(),
        host: host.clone(),
        is_party: !is_other,
        connections,
    };
    counts.into_iter().map(client).collect()
}
