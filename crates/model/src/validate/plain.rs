//! Plain objects: that a broker could take each, that what a binding joins is there, and their hazards.

use std::collections::{HashMap, HashSet};

use crate::Keyword;
use crate::compile::NO_DELIVERY_LIMIT;
use crate::diagnostic::Diagnostic;
use crate::edit::Edit;
use crate::explore::{BUILT_IN, Hazard, HazardKind, Vhost};
use crate::limits;
use crate::names::{Names, OWNER_ARGUMENT};
use crate::plain::catalogue::{self, KnownKey};
use crate::plain::*;
use crate::solution::{Element, Solution};
use crate::topology::{Destination, Observed, argument};
use crate::version::BrokerVersion;

/// Of each kind. An estate has its faults by the thousand, and the diagram shows them all.
const HAZARDS_LISTED: usize = 20;

/// What is wrong with one object on its own: a key, and a reason that completes "… is not valid: ".
pub(crate) type Fault = Result<(), (&'static str, String)>;

pub(super) fn check(solution: &Solution, found: &mut Vec<Diagnostic>) {
    let plain = &solution.plain;
    if plain.is_empty() {
        return;
    }
    let names: Vec<_> = solution.groups.iter().map(|group| Names::new(&solution.id, &group.settings)).collect();
    let mut seen = HashSet::new();
    let faults = (plain.exchanges.iter().map(|it| (Element::exchange(&it.name), check_exchange(it))))
        .chain(plain.queues.iter().map(|it| (Element::queue(&it.name), check_queue(it))))
        .chain(plain.policies.iter().map(|it| (Element::policy(&it.name), check_policy(it))))
        .chain(plain.bindings.iter().map(|it| (it.element(), check_binding(it))));
    for (element, fault) in faults {
        let is_derived =
            |name| !matches!(element, Element::Binding { .. }) && names.iter().any(|it| it.is_derived(name));
        let fault = fault
            .and(require(
                !element.name().is_some_and(is_derived),
                "name",
                "its name starts like those of the solution's topics",
            ))
            .and(require(seen.insert(element.clone()), "name", "it is listed twice"));
        found.extend(fault.err().map(|(key, reason)| {
            Diagnostic::error("invalid_object", &element, format!("The {element} is not valid: {reason}")).key(key)
        }));
    }
    ends(solution, &names, found);
    let queues = plain.queues.iter();
    super::names::renames(queues.map(|it| (&it.name, &it.was)), Element::queue, check_name, found);
    plain.queues.iter().filter(|it| !it.remove).for_each(|queue| found.extend(foreign_arguments(queue)));
    for policy in plain.policies.iter().filter(|it| !it.remove) {
        found.extend(fancy_regex::Regex::new(&policy.pattern).err().map(|error| {
            let message = format!(
                "The pattern of the policy {} cannot be read, so what it applies to is not known: {error}",
                policy.name
            );
            Diagnostic::warning("unreadable_pattern", &Element::policy(&policy.name), message).key("pattern")
        }));
    }
    if !found.iter().any(Diagnostic::is_error) {
        hazards(solution, &seen, found);
    }
}

fn require(holds: bool, key: &'static str, reason: &str) -> Fault {
    holds.then_some(()).ok_or_else(|| (key, reason.into()))
}

fn check_object(name: &str, arguments: &TypedArguments, known: impl Iterator<Item = KnownKey>) -> Fault {
    check_name(name).map_err(|reason| ("name", reason))?;
    require(!is_reserved(name), "name", "names that start with amq. are the broker's own")?;
    require(
        !arguments.0.0.contains_key(OWNER_ARGUMENT),
        "arguments",
        "only what follows from a topic has an owner marker",
    )?;
    check_arguments(arguments, known).map_err(|reason| ("arguments", reason))
}

fn check_arguments(arguments: &TypedArguments, mut known: impl Iterator<Item = KnownKey>) -> Result<(), String> {
    arguments.check()?;
    match known.find(|it| {
        arguments.0.0.get(it.key).is_some_and(|value| ![it.kind, ArgumentType::Void].contains(&ArgumentType::of(value)))
    }) {
        Some(KnownKey { key, kind: ArgumentType::Integer, .. }) => {
            Err(format!("{key} must be a whole number, with no quotes"))
        }
        Some(KnownKey { key, kind: ArgumentType::Boolean, .. }) => {
            Err(format!("{key} must be true or false, with no quotes"))
        }
        Some(KnownKey { key, .. }) => Err(format!("{key} must be text")),
        None => Ok(()),
    }
}

pub(crate) fn check_exchange(it: &PlainExchange) -> Fault {
    check_object(&it.name, &it.arguments, catalogue::EXCHANGE_KEYS.iter().copied())?;
    let is_type =
        catalogue::EXCHANGE_TYPES.contains(&&*it.kind) || (it.kind.starts_with("x-") && check_name(&it.kind).is_ok());
    require(is_type, "type", "its type is direct, topic, fanout, headers, or a plugin's that starts with x-")
}

pub(crate) fn check_queue(it: &PlainQueue) -> Fault {
    check_object(&it.name, &it.arguments, catalogue::queue_keys())?;
    let is_classic = it.kind.is_none_or(|kind| kind == QueueKind::Classic);
    require(is_classic || it.durable, "durable", "a quorum queue or a stream is always durable")?;
    require(is_classic || !it.auto_delete, "auto_delete", "a quorum queue or a stream is never deleted automatically")?;
    let has = |key| it.arguments.0.0.contains_key(key);
    let has_route = has(argument::DEAD_LETTER_EXCHANGE) || !has(argument::DEAD_LETTER_KEY);
    require(has_route, "arguments", "x-dead-letter-routing-key needs x-dead-letter-exchange")
}

pub(crate) fn check_policy(it: &PlainPolicy) -> Fault {
    check_name(&it.name).map_err(|reason| ("name", reason))?;
    check_arguments(&it.definition, catalogue::policy_keys()).map_err(|reason| ("definition", reason))?;
    require(it.remove || !it.definition.0.0.is_empty(), "definition", "its definition is empty")?;
    require(it.pattern.len() <= limits::HEADER_BYTES, "pattern", "its pattern is too long")?;
    require(
        catalogue::APPLY_TO.contains(&&*it.apply_to),
        "apply_to",
        &format!("it applies to one of: {}", catalogue::APPLY_TO.join(", ")),
    )
}

pub(crate) fn check_binding(it: &PlainBinding) -> Fault {
    require(!it.source.is_empty() && !it.destination.is_empty(), "source", "the default exchange takes no bindings")?;
    require(it.routing_key.len() <= limits::NAME_BYTES, "key", "a routing key has at most 255 bytes")?;
    require(!it.routing_key.contains(['\n', '\r']), "key", "a routing key cannot hold a line break")?;
    it.arguments.check().map_err(|reason| ("arguments", reason))
}

/// One that is to be removed may outlive the listing of its ends.
fn ends(solution: &Solution, names: &[Names], found: &mut Vec<Diagnostic>) {
    let plain = &solution.plain;
    let exchanges = plain.exchanges.iter().map(|it| &*it.name).chain(BUILT_IN.map(|(name, _)| name));
    let listed: Vec<_> = (exchanges.map(|name| (Destination::Exchange, name)))
        .chain(plain.queues.iter().map(|it| (Destination::Queue, &*it.name)))
        .collect();
    let known: HashSet<_> = listed.iter().copied().collect();
    let is_topic =
        |name: &str| names.iter().any(|names| solution.topics.iter().any(|it| names.exchange(&it.name) == name));
    for binding in plain.bindings.iter().filter(|it| !it.remove) {
        let [source, destination] = binding.ends();
        let ends = [Some(source).filter(|it| known.contains(it) || !is_topic(it.1)), Some(destination)];
        for (kind, name) in ends.into_iter().flatten().filter(|end| !known.contains(end) && !end.1.is_empty()) {
            let element = binding.element();
            let error = Diagnostic::error(
                "dangling_binding",
                &element,
                format!("The {element} names the {kind} {name:?}, and there is none"),
            );
            let error = super::suggest(error, found, name, listed.iter().filter(|it| it.0 == kind).map(|it| it.1));
            found.push(error.fix("Forget the binding", Edit::Remove { element }));
        }
    }
}

/// Which arguments a broker refuses varies with its version, so this is no error.
fn foreign_arguments(queue: &PlainQueue) -> Option<Diagnostic> {
    let kind = queue.kind?;
    let keys: Vec<_> = catalogue::foreign_arguments(kind, &queue.arguments.0).collect();
    (!keys.is_empty()).then(|| {
        let message = format!(
            "{} is a {kind} queue, which does not have {}. The broker may refuse it",
            queue.name,
            crate::listed(&keys)
        );
        let fix = Edit::SetQueueType { name: queue.name.clone(), to: kind };
        Diagnostic::warning("foreign_argument", &Element::queue(&queue.name), message)
            .key("arguments")
            .fix("Take that out", fix)
    })
}

fn hazards(solution: &Solution, listed: &HashSet<Element>, found: &mut Vec<Diagnostic>) {
    let objects = Observed::of_design(solution, solution.groups.first());
    let mut counts: HashMap<HazardKind, usize> = HashMap::new();
    for Hazard { kind, element, text, advice, .. } in Vhost::new(&objects, BrokerVersion::CURRENT).hazards() {
        let count = counts.entry(kind).or_default();
        *count += usize::from(listed.contains(&element));
        if listed.contains(&element) && *count <= HAZARDS_LISTED {
            let warning = Diagnostic::warning(kind.word(), &element, text).hint(advice);
            let queue = element
                .name()
                .and_then(|name| solution.plain.queue(name))
                .filter(|_| kind == HazardKind::DropsAtDeliveryLimit);
            found.push(queue.into_iter().cloned().fold(warning, |warning, mut queue| {
                queue.arguments.0.0.insert(argument::DELIVERY_LIMIT.into(), NO_DELIVERY_LIMIT.into());
                warning.fix("Lift the delivery limit", Edit::SetQueue { queue })
            }));
        }
    }
    for kind in HazardKind::ALL {
        let Some(more) = counts.get(kind).and_then(|count| count.checked_sub(HAZARDS_LISTED)).filter(|more| *more > 0)
        else {
            continue;
        };
        let message = format!("There are {more} more hazards of the kind {kind}");
        found.push(
            Diagnostic::warning(kind.word(), &Element::Solution, message)
                .hint("The diagram of the objects shows them all."),
        );
    }
}
