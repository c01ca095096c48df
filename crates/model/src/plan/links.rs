//! Steps for links. Where one leaves: a queue, its bindings and its shovel. Where it arrives: an entrance.
//!
//! A lane is never replaced. What cannot change is in its name, so another lane takes over the bindings, and the old
//! shovel goes on until it has forwarded all that was waiting.

use std::collections::{BTreeSet, HashSet};

use super::planner::Planner;
use super::step::differences;
use super::{Action, Difference, Effect, ObjectKind, Password, Risk, Step, bindings, conflicts};
use crate::links::{Lane, Network, Shovel};
use crate::names::LanePlace;
use crate::topology::{Arguments, Queue};

/// Those of the design, and those that still serve senders who use a topic's old name.
fn lanes(planner: &Planner) -> Vec<Lane> {
    let lanes = &planner.desired.network.lanes;
    let former = lanes.iter().filter_map(|lane| Some(lane.under(former_name(planner, &lane.topic)?)));
    lanes.iter().cloned().chain(former).collect()
}

/// What a topic was, for as long as that exchange stays.
fn former_name<'a>(planner: &'a Planner, topic: &str) -> Option<&'a str> {
    let was = planner.desired.design.topics.iter().find(|it| it.name == topic)?.was.as_deref()?;
    planner.renames.exchanges.contains(&planner.names.exchange(was)).then_some(was)
}

/// Before RabbitMQ 4 a shovel declares its queue again when that has been deleted, and cannot give it our marker.
fn own_queue<'a>(planner: &'a Planner, name: &str) -> Option<&'a Queue> {
    let queue = planner.state.other_queues.get(name)?;
    (planner.names.lane_of(queue).is_some() || own_shovel(planner, name).is_some()).then_some(queue)
}

/// A shovel has no marker: it is ours beside our queue, or beside our exchange for its topic.
fn own_shovel<'a>(planner: &'a Planner, name: &str) -> Option<&'a Shovel> {
    let (shovel, names) = (planner.observed.shovels.found.get(name)?, planner.names);
    let (topic, state) = (names.place_of_lane(name)?.topic, &planner.state);
    let has_queue = state.other_queues.get(name).is_some_and(|queue| names.lane_of(queue).is_some());
    (has_queue || state.topic_of(&names.exchange(topic)).is_some()).then_some(shovel)
}

/// Those that have their queue.
fn open_lanes<'a>(planner: &'a Planner) -> impl Iterator<Item = Lane> + 'a {
    lanes(planner)
        .into_iter()
        .filter(|it| !planner.is_topic_frozen(&it.topic) && own_queue(planner, &it.name()).is_some())
}

fn placed(step: Step, link: &str, topic: &str) -> Step {
    Step { link: Some(link.into()), ..step.topic(topic) }
}

pub(super) fn queues(planner: &Planner) -> Vec<Step> {
    let missing = lanes(planner).into_iter().filter(|lane| own_queue(planner, &lane.name()).is_none());
    let steps = missing.filter(|lane| !planner.is_topic_frozen(&lane.topic)).map(|lane| {
        let (name, Lane { link, topic, to, .. }) = (lane.name(), &lane);
        let step = match planner.state.other_queues.contains_key(&name) {
            true => conflicts::taken(planner.names, ObjectKind::Queue, &name, &format!("the link {link}")),
            false => Step::new(Action::Create, ObjectKind::Queue, &name, format!("Holds {topic} until {to} has it"))
                .doing([Effect::DeclareQueue(lane.queue())]),
        };
        placed(step, link, topic)
    });
    steps.collect()
}

pub(super) fn ways_in(planner: &Planner) -> Vec<Step> {
    let mut steps = Vec::new();
    for lane in open_lanes(planner) {
        for binding in lane.bindings().filter(|binding| !planner.state.has(binding)) {
            let reason = format!("{} carries {} to {}", lane.link, binding.routing_key, lane.to);
            let step = bindings::step(Action::Create, &binding, reason).doing([Effect::Bind(binding)]);
            steps.push(placed(step, &lane.link, &lane.topic));
        }
    }
    steps
}

/// Right after the new ones, as in between a message may take both ways.
pub(super) fn unbindings(planner: &Planner) -> Vec<Step> {
    let wanted: HashSet<_> = lanes(planner).iter().flat_map(Lane::bindings).collect();
    let mut steps = Vec::new();
    for (name, LanePlace { link, topic }) in present(planner) {
        let is_ours = |it| planner.is_ours(it) && !wanted.contains(it);
        for binding in planner.state.bindings_to(name).filter(|it| is_ours(it)) {
            let step = bindings::removal(binding, format!("{link} no longer takes {} this way", binding.routing_key));
            steps.push(placed(step, link, topic));
        }
    }
    steps
}

/// Every lane of which the broker has the queue or the shovel. Those of a topic whose new lane cannot be made are left
/// as they are, or nothing would take its messages.
fn present<'a>(planner: &'a Planner) -> impl Iterator<Item = (&'a str, LanePlace<'a>)> {
    let unmade = lanes(planner).into_iter().filter(|lane| own_queue(planner, &lane.name()).is_none());
    let unmade: HashSet<_> = unmade.map(|lane| lane.topic).collect();
    let names = planner.state.other_queues.keys().chain(planner.observed.shovels.found.keys());
    let names: BTreeSet<_> = names.filter(|name| planner.names.place_of_lane(name).is_some()).collect();
    let own = names.into_iter().filter(|it| own_queue(planner, it).is_some() || own_shovel(planner, it).is_some());
    own.filter_map(|name| Some((&**name, planner.names.place_of_lane(name)?)))
        .filter(move |(_, place)| !planner.is_topic_frozen(place.topic) && !unmade.contains(place.topic))
}

pub(super) fn shovels(planner: &Planner) -> Vec<Step> {
    let shovels = &planner.observed.shovels;
    // A lane of the old queue type follows its link to a new address or password, or it could never be emptied.
    let is_emptying = |lane: &Lane| {
        !planner.options.collect && own_queue(planner, &lane.name()).and(own_shovel(planner, &lane.name())).is_some()
    };
    let emptying = open_lanes(planner).map(|lane| lane.of_other_type()).filter(is_emptying);
    let steps = open_lanes(planner).chain(emptying).filter_map(|lane| {
        let (name, Lane { link, topic, to, .. }) = (lane.name(), &lane);
        let (found, password) = (shovels.found.get(&name), planner.options.passwords.get(to));
        let wanted = lane.shovel(found);
        let mut changes = differences(&found.map_or_else(Arguments::default, Shovel::shown), &wanted.shown());
        if matches!(password, Some(Password::Known { stale, .. }) if stale.contains(&name)) {
            let (before, after) = (Some("another".into()), Some(format!("that of {to}")));
            changes.push(Difference { key: "password".into(), before, after });
        }
        let (action, reason) = match found {
            None => {
                (Action::Create, format!("Forwards {topic} to {to}, and lets go of a message once {to} confirms it"))
            }
            Some(_) if changes.is_empty() && !shovels.lacks_plugin => return None,
            Some(_) => (Action::Update, format!("It connects to {to} anew. What is waiting stays in its queue")),
        };
        let step = placed(Step::new(action, ObjectKind::Shovel, &name, reason), link, topic).differences(changes);
        let step = step.affecting(planner.state.load(&name).filter(|_| found.is_some()));
        const WAITING: &str = "Until then its messages wait in its queue.";
        Some(match password {
            _ if shovels.lacks_plugin => step.blocked(format!(
                "This broker lacks the shovel plugin. On each node, run \
                 `rabbitmq-plugins enable rabbitmq_shovel rabbitmq_shovel_management`, and deploy again. {WAITING}"
            )),
            _ if shovels.are_hidden => {
                step.blocked("The user may not see or write shovels. It needs the tag policymaker.")
            }
            Some(Password::Unknown(why)) => step.blocked(format!("{why} {WAITING}")),
            Some(Password::Known { is_refused: true, .. }) => step.blocked(format!(
                "{to} refuses the password that this machine has for it, so the shovel is left as it is."
            )),
            _ => step.doing([Effect::PutShovel { shovel: wanted, to: to.clone() }]),
        })
    });
    steps.collect()
}

fn retired<'a>(planner: &'a Planner) -> impl Iterator<Item = (&'a str, LanePlace<'a>)> {
    let wanted: HashSet<_> = lanes(planner).iter().map(Lane::name).collect();
    present(planner).filter(move |(name, _)| !wanted.contains(*name))
}

pub(super) fn shovel_removals(planner: &Planner) -> Vec<Step> {
    let steps = retired(planner).filter(|(name, _)| own_shovel(planner, name).is_some()).map(|(name, place)| {
        let reason = "The design no longer needs it, once it has forwarded what is waiting";
        let step = placed(Step::new(Action::Remove, ObjectKind::Shovel, name, reason), place.link, place.topic);
        let (step, load) = (step.risk(Risk::Disruptive), planner.state.load(name));
        let is_mended =
            planner.steps.iter().any(|it| it.kind == ObjectKind::Shovel && it.name == name && it.blocked.is_none());
        let is_held_up = load.is_some_and(|it| {
            it.obstacle.is_some() || (it.consumers.is_empty() && it.messages > Some(0) && !is_mended)
        });
        let deletion = Effect::DeleteShovel(name.into());
        match own_queue(planner, name).filter(|_| !planner.options.collect) {
            None => step.doing([deletion]),
            Some(_) if is_held_up => step.blocked("It stays, and goes on trying to forward what is waiting."),
            Some(queue) => step.doing([Effect::AwaitForwarded(queue.clone()), deletion]),
        }
    });
    steps.collect()
}

pub(super) fn queue_removals(planner: &Planner) -> Vec<Step> {
    let steps = retired(planner).filter_map(|(name, place)| {
        let queue = own_queue(planner, name)?;
        let step = Step::new(Action::Remove, ObjectKind::Queue, name, "The design no longer needs it");
        let step = placed(step, place.link, place.topic);
        let is_removal = |it: &&Step| (it.action, it.kind) == (Action::Remove, ObjectKind::Shovel) && it.name == name;
        let has_shovel = planner.steps.iter().find(is_removal).is_some_and(|it| it.blocked.is_some());
        Some(if has_shovel {
            Step { can_collect: true, ..step.affecting(planner.state.load(name)).risk(Risk::Disruptive) }.blocked(
                "Its messages have not reached the other group, so it is kept. Nothing new is routed to it. \
                 Deploy again when they have.",
            )
        } else {
            let hidden = planner.observed.shovels.are_hidden.then(|| "The user may not see its shovel.".to_string());
            super::queues::removal(planner, step, queue, hidden.or_else(|| planner.obstacle(name)))
        })
    });
    steps.collect()
}

/// A lane dead-letters into its topic's Undelivered queue.
pub(super) fn feeder(planner: &Planner, topic: &str) -> Option<String> {
    let is_of_topic = |queue: &Queue| planner.names.lane_of(queue).is_some_and(|place| place.topic == topic);
    planner.state.other_queues.values().find(|queue| is_of_topic(queue)).map(|queue| queue.name.clone())
}

fn inbound<'a>(planner: &'a Planner) -> BTreeSet<&'a str> {
    let topics = planner.desired.network.inbound.iter().map(String::as_str);
    topics.flat_map(|topic| [Some(topic), former_name(planner, topic)]).flatten().collect()
}

/// Once every queue of the topic is bound. Until then, messages wait at the other end.
pub(super) fn entrances(planner: &Planner) -> Vec<Step> {
    let steps = inbound(planner).into_iter().filter(|topic| !planner.is_topic_frozen(topic)).filter_map(|topic| {
        let wanted = Network::entrance(planner.names, topic);
        let step = match planner.state.exchanges.get(&wanted.name) {
            Some(found) if **found == wanted => return None,
            Some(found) if planner.names.topic_of_entrance(found).is_some() => {
                super::exchanges::unchangeable(found, &wanted)
            }
            Some(_) => conflicts::taken(planner.names, ObjectKind::Exchange, &wanted.name, "the links that lead here"),
            None => Step::new(
                Action::Create,
                ObjectKind::Exchange,
                &wanted.name,
                format!("Takes in what links bring of {topic}"),
            )
            .doing([Effect::DeclareExchange(wanted)]),
        };
        Some(step.topic(topic))
    });
    steps.collect()
}

/// Before any lane is bound, so that a link which is turned round makes no loop while only one end is deployed.
pub(super) fn entrance_removals(planner: &Planner) -> Vec<Step> {
    let wanted = inbound(planner);
    let steps = planner.state.exchanges.values().filter_map(|found| {
        let topic = planner.names.topic_of_entrance(found).filter(|topic| !wanted.contains(topic))?;
        let reason = format!("No link brings {topic} here any more. What still waits at another group stays there");
        let step =
            Step::new(Action::Remove, ObjectKind::Exchange, &found.name, reason).topic(topic).risk(Risk::Disruptive);
        Some(match planner.observed.bindings.iter().find(|it| it.source == found.name) {
            Some(binding) => {
                step.blocked(format!("It stays, because someone has bound {} to it.", binding.destination))
            }
            None => step.doing([Effect::DeleteExchange { name: found.name.clone(), bindings: Vec::new() }]),
        })
    });
    steps.collect()
}

pub(super) fn warnings(planner: &Planner) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    for lane in open_lanes(planner) {
        let (name, Lane { link, to, .. }) = (lane.name(), &lane);
        if let Some((policy, key)) = planner.rivals.endangering(&lane.queue()) {
            warnings.insert(format!("Messages could be lost: {policy} sets {key} on {name}, where they wait for {to}"));
        }
        if matches!(planner.options.passwords.get(to), Some(Password::Unknown(_)))
            && own_shovel(planner, &name).is_some()
        {
            warnings.insert(format!("The password of {to} is not at hand, so it is not compared with that of {link}"));
        }
    }
    // With a binding of its own, an entrance no longer passes everything to its topic.
    let entrances: HashSet<_> = inbound(planner).into_iter().map(|topic| planner.names.entrance(topic)).collect();
    for binding in planner.observed.bindings.iter().filter(|it| entrances.contains(&it.source)) {
        let (source, thief) = (&binding.source, &binding.destination);
        warnings.insert(format!("{thief} is bound to {source}, and so gets what links bring in place of the parties"));
    }
    warnings.into_iter().collect()
}
