//! Links: their ends, their topics, and the paths that they make together.

use std::collections::{HashMap, HashSet};

use super::{gaps, suggest};
use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::group::Group;
use crate::links::{Link, LinkTls, Paths};
use crate::names::{Names, check_name};
use crate::solution::{Direction, Element, Solution};
use crate::transport::{Kind, Overflow, QueueType};
use crate::{limits, listed, pattern};

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    if solution.links.is_empty() {
        return;
    }
    let paths = Paths::new(solution);
    let roots: HashSet<_> = solution.links.iter().flat_map(Link::roots).collect();
    let trees = roots.into_iter().filter_map(|root| Some((root, solution.topic(root)?.tree()))).collect();
    let checker = Checker { solution, paths: &paths, trees };
    for link in &solution.links {
        let first = found.len();
        check_link(solution, link, found);
        if let Some((from, to)) = solution.group(&link.from).zip(solution.group(&link.to)).filter(|(a, b)| a != b) {
            ends(link, from, to, found);
            checker.topics(link, from, to, found);
        }
        // Only the group that it leaves is kept from being deployed.
        let group = solution.group(&link.from).map(|group| group.name.clone());
        found[first..].iter_mut().filter(|it| it.is_error()).for_each(|it| it.group.clone_from(&group));
    }
    found.extend(loops(&paths));
    checker.double_paths(found);
    gaps::check(solution, found);
}

/// What makes no sense on its own.
pub(crate) fn check_link(solution: &Solution, link: &Link, found: &mut Vec<Diagnostic>) {
    let (name, element) = (&link.name, Element::link(&link.name));
    let error = |code, key: &str, message: String| Diagnostic::error(code, &element, message).key(key);
    if let Err(reason) = check_name(name) {
        found.push(error("invalid_name", "name", format!("{name:.60} is not valid: {reason}")));
    }
    for (key, group) in [("from", &link.from), ("to", &link.to)].into_iter().filter(|it| solution.group(it.1).is_none())
    {
        let error =
            error("unknown_group", key, format!("{name} leads {key} the group {group:?}, which does not exist"));
        found.push(suggest(error, found, group, solution.groups.iter().map(|group| &*group.name)));
    }
    if link.from == link.to && solution.group(&link.to).is_some() {
        let error = error("link_loop", "to", format!("{name} leads from {} back to itself", link.from));
        found.push(error.hint("A link joins two groups."));
    }
    for (index, pattern) in link.topics.iter().enumerate() {
        let (key, root) = (format!("topics.{index}"), pattern::root(pattern));
        if let Err(reason) = pattern::check(pattern) {
            let message = format!("{name} carries {pattern:?}, which is not a valid pattern: {reason}");
            found.push(error("invalid_pattern", &key, message));
        } else if solution.topic(root).is_none() {
            let error =
                error("unknown_topic", &key, format!("{name} carries {pattern:?}, but there is no topic {root}"));
            found.push(suggest(error, found, root, solution.topics.iter().map(|topic| &*topic.name)));
        }
    }
    if link.tls.as_ref().is_some_and(|tls| tls.key.is_some() && tls.certificate.is_none()) {
        found.push(error("link_tls", "tls.key", format!("The TLS key of {name} needs its certificate")));
    }
}

pub(crate) fn loops(paths: &Paths) -> Vec<Diagnostic> {
    let errors = paths.loops().into_iter().map(|it| {
        let first = it.links[0];
        let stops: Vec<_> = it.links.iter().map(|link| format!("{} takes it to {}", link.name, link.to)).collect();
        let message = format!("{} would go round for ever: from {}, {}", it.pattern, first.from, stops.join(", and "));
        let hint = match it.links.len() {
            1 => "The two groups share a vhost and an instance. Give one its own.",
            _ => "Give each direction its own subtopics, so that no pattern on the way back matches what came.",
        };
        let error = Diagnostic::error("link_loop", &Element::link(&first.name), message).key("topics").hint(hint);
        Diagnostic { group: Some(first.from.clone()), ..error }
    });
    errors.collect()
}

/// Whether the one broker can reach the other.
fn ends(link: &Link, from: &Group, to: &Group, found: &mut Vec<Diagnostic>) {
    let (name, element) = (&link.name, Element::link(&link.name));
    let is_elsewhere = from.settings.servers.iter().any(|server| !server.is_loopback());
    if to.settings.local && !from.settings.local {
        let message = format!("{name} leads to the private node, which the broker of {} cannot reach", from.name);
        let hint = "The private node takes links only from other local groups.";
        found.push(Diagnostic::error("link_unreachable", &element, message).key("to").hint(hint));
    } else if is_elsewhere && to.settings.servers.iter().any(|server| server.is_loopback()) {
        let message = format!("{name} leads to a loopback address, which to {} is its own machine", from.name);
        let hint = format!("Give {} an address that the broker of {} can reach.", to.name, from.name);
        found.push(Diagnostic::warning("link_unreachable", &element, message).key("to").hint(hint));
    }
    let Some(LinkTls { ca, certificate, key }) = link.tls_to(to) else {
        if link.tls.is_some() {
            let message = format!("The TLS files of {name} have no effect, as {} does not use TLS", to.name);
            let fix = Edit::SetLink { link: Link { tls: None, ..link.clone() } };
            found.push(Diagnostic::warning("no_effect", &element, message).key("tls").fix("Clear them", fix));
        }
        return;
    };
    let hint = format!("In the link's tls, give the full paths of PEM files on the servers of {}.", from.name);
    let is_locked = link.tls.is_none() && to.settings.tls.as_ref().is_some_and(|tls| tls.passphrase_env.is_some());
    let is_bundle = certificate.as_ref().is_some_and(|it| [".p12", ".pfx"].iter().any(|end| it.ends_with(end)));
    let is_relative = |path: &String| !path.starts_with(['/', '\\']) && path.get(1..2) != Some(":");
    let problem = if is_locked || is_bundle {
        Diagnostic::error("link_tls", &element, format!("{name} cannot use a PKCS#12 file, or a key with a passphrase"))
    } else if let Some(path) = [&ca, &certificate, &key].into_iter().flatten().find(|path| is_relative(path)) {
        Diagnostic::warning("link_tls", &element, format!("The broker of {} may not find {path} for {name}", from.name))
    } else if ca.is_none() {
        let message = format!("{name} names no certificate authority, so the broker of {} may trust none", from.name);
        Diagnostic::warning("link_tls", &element, message)
    } else {
        return;
    };
    found.push(problem.key("tls").hint(hint));
}

struct Checker<'a> {
    solution: &'a Solution,
    paths: &'a Paths<'a>,
    /// Of the root topics that links carry.
    trees: HashMap<&'a str, Vec<String>>,
}

impl Checker<'_> {
    fn topics(&self, link: &Link, from: &Group, to: &Group, found: &mut Vec<Diagnostic>) {
        let (solution, name, element) = (self.solution, &link.name, Element::link(&link.name));
        let warning = |code, key: &str, message: String| Diagnostic::warning(code, &element, message).key(key);
        if link.topics.is_empty() {
            found.push(warning("covers_nothing", "topics", format!("{name} carries no topic")));
        }
        for (index, pattern) in link.topics.iter().enumerate().filter(|(_, it)| pattern::check(it).is_ok()) {
            let tree = self.trees.get(pattern::root(pattern));
            if tree.is_some_and(|tree| !tree.iter().any(|topic| pattern::matches(pattern, topic))) {
                let message = format!("{name} carries {pattern:?}, which covers no declared topic");
                found.push(warning("covers_nothing", &format!("topics.{index}"), message));
            }
        }
        for topic in link.roots().into_iter().filter_map(|root| solution.topic(root)) {
            let root = &topic.name;
            let error = |code, message: String| Diagnostic::error(code, &element, message).key("topics");
            if let Some(group) = [from, to].into_iter().find(|it| topic.transport_in(Some(it)).kind == Kind::Memory) {
                let message = format!("{name} carries {root}, which is a memory topic in {}", group.name);
                found.push(error("link_in_memory", message).hint("A link runs between two brokers."));
                continue;
            }
            let length = Names::new(&solution.id, &from.settings).lane(name, root, QueueType::Quorum).len();
            if length > limits::NAME_BYTES {
                let limit = limits::NAME_BYTES;
                let message = format!("A broker name of {element} would have {length} bytes, and the limit is {limit}");
                found.push(error("name_too_long", message).hint("Shorten the names of the link and the topic."));
            }
            let (sent, received) =
                (self.patterns(from, Direction::Send, root), self.patterns(to, Direction::Receive, root));
            let onward = solution.links.iter().filter(|it| it.from == to.name && it.roots().contains(&**root));
            let onward = onward.map(|it| (&*it.name, it.topics.iter().map(String::as_str).collect()));
            let takers: Vec<(&str, Vec<&str>)> = received.into_iter().chain(onward).collect();
            let covers = |those: &[(&str, Vec<&str>)], topic: &str| {
                those.iter().flat_map(|(_, patterns)| patterns).any(|it| pattern::matches(it, topic))
            };
            let declared = gaps::declared(topic);
            let is_relayed = solution.is_linked_to(&from.name, root);
            let stranded = declared.iter().map(String::as_str).filter(|it| {
                link.pattern_for(it).is_some() && !covers(&takers, it) && (is_relayed || covers(&sent, it))
            });
            let stranded: Vec<_> = stranded.collect();
            if !stranded.is_empty() {
                let (topics, to) = (listed(&stranded), &to.name);
                let message = format!("{name} carries {topics} to {to}, where no party or link takes that");
                let hint = "Such messages become failed messages there. Add a receiver, or narrow the link.";
                found.push(warning("link_dead_end", "topics", message).hint(hint));
            }
            let transport = topic.transport_in(Some(to));
            let is_bounded = transport.max_length.0.or(transport.max_bytes.0).is_some();
            if is_bounded && transport.overflow == Overflow::RejectPublish && takers.len() > 1 {
                let message = format!(
                    "While one queue of {root} is full in {}, {name} repeats its messages to the others",
                    to.name
                );
                let hint = "A link sends a refused message again at once. Lift the bound there, or detect duplicates.";
                found.extend(
                    (!transport.detect_duplicates).then(|| warning("link_repeats", "topics", message).hint(hint)),
                );
            }
        }
    }

    /// By party, for those of a group that have any under a root topic.
    fn patterns(&self, group: &Group, direction: Direction, root: &str) -> Vec<(&str, Vec<&str>)> {
        let parties = self.solution.parties.iter().filter(|party| party.exists_in(group)).map(|party| {
            let patterns = party.subscriptions(direction).iter().map(|it| &*it.topic);
            (&*party.name, patterns.filter(|it| pattern::root(it) == root).collect::<Vec<_>>())
        });
        parties.filter(|(_, patterns)| !patterns.is_empty()).collect()
    }

    /// A warning, as a second path may be meant for safety.
    fn double_paths(&self, found: &mut Vec<Diagnostic>) {
        let mut told = HashSet::new();
        for topic in &self.solution.topics {
            let Some(tree) = self.trees.get(&*topic.name) else { continue };
            for (start, name) in
                self.paths.forks(&topic.name).into_iter().flat_map(|it| tree.iter().map(move |name| (it, name)))
            {
                for hop in self.paths.hops(start, name) {
                    let Some(rival) = hop.rival.filter(|_| told.insert(&hop.link.name)) else { continue };
                    let (link, to) = (&hop.link.name, &hop.link.to);
                    let message = format!("{name} from {start} reaches {to} twice: by {}, and by {link}", rival.name);
                    let warning = Diagnostic::warning("link_double_path", &Element::link(link), message).key("topics");
                    found.push(warning.hint("Narrow one of the links, or have the topic detect duplicates."));
                }
            }
        }
    }
}
