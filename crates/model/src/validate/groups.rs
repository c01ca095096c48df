//! Deployment groups: their addresses, their names on the broker, and what they override.

use std::collections::HashSet;

use super::suggest;
use super::transport::quorum_size_problem;
use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::group::{Group, GroupSettings};
use crate::limits;
use crate::names::{Names, check_path};
use crate::solution::{Element, Solution};
use crate::transport::{Kind, QueueType};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let topics: HashSet<_> = solution.topics.iter().map(|topic| &*topic.name).collect();
    for (index, group) in solution.groups.iter().enumerate() {
        let (name, settings, element) = (&group.name, &group.settings, Element::group(&group.name));
        for (key, reason) in check_settings(settings) {
            found.push(Diagnostic::error("invalid_group", &element, format!("Group {name}: {reason}")).key(key));
        }
        if !settings.has_broker() && !is_all_in_memory(solution, group) {
            let error = Diagnostic::error("no_servers", &element, format!("Group {name} has no servers"));
            found.push(error.key("servers").hint("Add a server, or make the group local to use the private node."));
        }
        for entry in group.overrides.iter().filter(|entry| !topics.contains(&*entry.topic)) {
            let message = format!("Group {name} overrides {:?}, which is not a root topic", entry.topic);
            let error = Diagnostic::error("unknown_topic", &element, message).key(format!("topics.{}", entry.topic));
            found.push(suggest(error, found, &entry.topic, solution.topics.iter().map(|topic| &*topic.name)));
        }
        let warning = |code, key: &str, problem: &str, hint: &str| {
            Diagnostic::warning(code, &element, format!("Group {name} {problem}")).key(key).hint(hint)
        };
        let change = |settings| Edit::SetGroup { name: name.clone(), settings };
        if settings.username == "guest" && settings.servers.iter().any(|server| !server.is_loopback()) {
            let hint = "RabbitMQ lets guest in only from its own machine. Create a user for Harebell.";
            found.push(warning("remote_guest", "username", "logs in as guest on another machine", hint));
        }
        if settings.local && (settings.username != "guest" || settings.password_env.is_some() || settings.tls.is_some())
        {
            let problem = "is local, so its user name, password and TLS have no effect";
            let warning = warning("no_effect", "local", problem, "The private node has its own login on loopback.");
            let cleared = GroupSettings { username: "guest".into(), password_env: None, tls: None, ..settings.clone() };
            found.push(warning.fix("Clear them", change(cleared)));
        }
        if settings.dead_letter_queue_type == QueueType::Classic && settings.servers.len() > 1 {
            found.push(classic_dead_letters(group));
        }
        if settings.dead_letter_queue_type == QueueType::Quorum
            && let Some((problem, hint, better)) = quorum_size_problem(settings.dead_letter_quorum_size)
        {
            let problem = format!("{problem} for its dead letters");
            let fix = change(GroupSettings { dead_letter_quorum_size: better, ..settings.clone() });
            found.push(
                warning("quorum_size", "dead_letter_quorum_size", &problem, hint).fix(format!("Use {better}"), fix),
            );
        }
        if let Some(twin) =
            solution.groups[..index].iter().find(|other| share_objects(solution, &other.settings, settings))
        {
            let problem = format!("shares a vhost and an instance with {}", twin.name);
            let hint = "Deploying one would change the other. Give it its own instance.";
            let instance = format!("{}-{name}", solution.id);
            let fix = change(GroupSettings { instance: Some(instance.clone()), ..settings.clone() });
            found.push(warning("shared_instance", "instance", &problem, hint).fix(format!("Use {instance}"), fix));
        }
    }
}

pub(super) fn classic_dead_letters(group: &Group) -> Diagnostic {
    let message = format!("Group {} keeps failed messages on one node of its cluster", group.name);
    let settings = GroupSettings { dead_letter_queue_type: QueueType::Quorum, ..group.settings.clone() };
    Diagnostic::warning("classic_dead_letters", &Element::group(&group.name), message)
        .key("dead_letter_queue_type")
        .hint("A classic queue is lost with its node, and takes no messages while that is down. Use quorum.")
        .fix("Use quorum queues", Edit::SetGroup { name: group.name.clone(), settings })
}

/// What is wrong with settings on their own, by key. No reason repeats a value, as a password may have been pasted there.
pub(crate) fn check_settings(settings: &GroupSettings) -> Vec<(String, String)> {
    let mut found = Vec::new();
    let mut require = |holds: bool, key: &str, reason: &str| {
        if !holds {
            found.push((key.to_string(), reason.to_string()));
        }
    };
    require(!settings.local || settings.servers.is_empty(), "servers", "a local group has no servers of its own");
    for (index, server) in settings.servers.iter().enumerate() {
        let key = format!("servers.{index}");
        let reason = "a host is a name or an IP address alone, with no scheme, user, port or path";
        require(is_host(&server.host), &key, reason);
        require(server.port != 0 && server.management_port != 0, &key, "a port is from 1 to 65535");
    }
    // The management API collapses "." and ".." in its paths, and would then act on something else.
    let is_plain = |text: &str| (1..=limits::NAME_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    let reason = "a vhost has 1 to 255 bytes with no control characters, and is not \".\" or \"..\"";
    require(is_plain(&settings.vhost) && !matches!(&*settings.vhost, "." | ".."), "vhost", reason);
    let reason = "a user name has 1 to 255 bytes, with no colon or control characters";
    require(is_plain(&settings.username) && !settings.username.contains(':'), "username", reason);
    let passphrase_env = settings.tls.as_ref().and_then(|tls| tls.passphrase_env.as_ref());
    for (key, variable) in [("password_env", settings.password_env.as_ref()), ("tls.passphrase_env", passphrase_env)] {
        let reason = format!("{key} is the name of an environment variable, such as SHOP_PASSWORD, and not the secret");
        require(variable.is_none_or(|variable| is_variable(variable)), key, &reason);
    }
    for (key, value) in [("prefix", Some(&settings.prefix)), ("instance", settings.instance.as_ref())] {
        if let Some(Err(reason)) = value.map(|value| check_path(value)) {
            require(false, key, &format!("the {key} is not valid: {reason}"));
        }
    }
    require(crate::pattern::root(&settings.prefix) != "amq", "prefix", "RabbitMQ keeps the prefix amq for itself");
    let key = "dead_letter_quorum_size";
    require((1..=99).contains(&settings.dead_letter_quorum_size), key, "dead_letter_quorum_size is from 1 to 99");
    let lacks_certificate = settings.tls.as_ref().is_some_and(|tls| tls.key.is_some() && tls.certificate.is_none());
    require(!lacks_certificate, "tls.key", "a TLS key needs its certificate");
    found
}

pub(crate) fn is_host(host: &str) -> bool {
    let is_name = !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '-' | '_'));
    is_name || host.parse::<std::net::Ipv6Addr>().is_ok()
}

pub(crate) fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn is_all_in_memory(solution: &Solution, group: &Group) -> bool {
    !solution.topics.is_empty()
        && solution.topics.iter().all(|topic| topic.transport_in(Some(group)).kind == Kind::Memory)
}

pub(crate) fn share_objects(solution: &Solution, one: &GroupSettings, other: &GroupSettings) -> bool {
    let on_one_broker = (one.local && other.local) || one.servers.iter().any(|server| other.servers.contains(server));
    on_one_broker && one.vhost == other.vhost && Names::new(&solution.id, one) == Names::new(&solution.id, other)
}
