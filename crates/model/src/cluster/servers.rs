//! Steps that keep the group's servers in line with the cluster. They change the design, so they are the user's.

use super::commands::quoted;
use super::{ClusterAction, ClusterStep, Survey};
use crate::edit::Edit;
use crate::group::{GroupSettings, Server};

pub(super) fn additions(survey: &Survey) -> Vec<ClusterStep> {
    let settings = &survey.group.settings;
    let unknown = survey.takers().filter(|node| node.servers.is_empty() && !settings.local);
    let mut servers = settings.servers.clone();
    let steps = unknown.filter_map(|node| {
        let address = node.address.as_ref().filter(|it| !servers.contains(it))?;
        // Each includes those before it, so that the commands can be run one after the other.
        servers.push(address.clone());
        let reason =
            "Parties and classic queues go only to the group's servers. This is where the node says that it listens";
        Some(ClusterStep {
            to: Some(node.name.clone()),
            ..step(survey, ClusterAction::AddServer, address, &servers, reason)
        })
    });
    steps.collect()
}

pub(super) fn removal(survey: &Survey) -> Option<ClusterStep> {
    let node = survey.placement.nodes.iter().find(|it| Some(&*it.name) == survey.retiring)?;
    let mut servers = survey.group.settings.servers.clone();
    servers.retain(|server| !node.servers.contains(server));
    let reason = "Otherwise deployments go on putting new queues there, and parties go on trying it";
    let step = step(survey, ClusterAction::DropServer, node.servers.first()?, &servers, reason);
    let blocked = match () {
        () if servers.is_empty() || !additions(survey).is_empty() => {
            Some("Add the servers of the nodes that stay first.")
        }
        () if survey.manifest().is_some() && survey.readers().next().is_none() => {
            Some("The manifest can be read only there. Give it another replica first.")
        }
        () => None,
    };
    let blocked = blocked.map(String::from);
    Some(ClusterStep { from: Some(node.name.clone()), blocked, ..step })
}

fn step(survey: &Survey, action: ClusterAction, server: &Server, servers: &[Server], reason: &str) -> ClusterStep {
    let (name, settings) = (&survey.group.name, &survey.group.settings);
    let options: Vec<_> = servers.iter().map(|it| format!("{}:{}", it.address(it.port), it.management_port)).collect();
    let words = ["harebell", "--solution", &survey.deployed.design.id, "group", "set", name];
    let manual = match settings.password_env.is_some() || settings.username == "guest" {
        true => "It changes the design.",
        false => "It changes the design, and the password has to be entered again for the new list of servers.",
    };
    let settings = GroupSettings { servers: servers.into(), ..settings.clone() };
    ClusterStep {
        manual: Some(manual.into()),
        command: Some(quoted(words.into_iter().chain(options.iter().flat_map(|it| ["--server", it])))),
        edit: Some(Edit::SetGroup { name: name.clone(), settings }),
        ..ClusterStep::new(action, &server.address(server.port), reason)
    }
}
