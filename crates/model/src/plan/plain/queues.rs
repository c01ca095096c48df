//! Replaces and renames plain queues, in the way that designed ones are.
//!
//! Three things stand in for what a design would guarantee. The new queue is first tried under another name, as the
//! broker may refuse it. A policy of the highest priority keeps other policies off the holding queues. And an exchange
//! of its own carries the binding that records how far the work has got.

use std::collections::HashMap;

use super::{Planner, step};
use crate::explore::{Policies, Settings};
use crate::names::{Names, OWNER_ARGUMENT};
use crate::plain::catalogue;
use crate::plan::moves::{drain, switch};
use crate::plan::replacement::{Replacement, fixed, holding_queues};
use crate::plan::rivals::dropping_key;
use crate::plan::step::differences;
use crate::plan::{Action, Difference, Effect, Goal, ObjectKind, Risk, Step};
use crate::republish::Handling;
use crate::topology::{Arguments, Exchange, Policy, Queue, argument};
use crate::{limits, listed};

const REPLACED: &str = "A queue cannot change this, so it is made anew. Its messages wait in holding queues, and come back. \
                        Stop whatever sends to it by name, and update the clients that declare it";

pub(in crate::plan) fn replacements(planner: &Planner) -> Vec<Step> {
    let (held, rules) = (planner.held_plain_queues(), std::cell::LazyCell::new(|| Rules::new(planner)));
    let listed = planner.desired.plain.queues.iter().filter(|it| !it.remove && !held.contains(&*it.name));
    let steps = listed.filter_map(|listed| {
        let (found, wanted) = (planner.plain_queue(&listed.name)?, listed.declared());
        let typed = successor(planner, found, &wanted)?;
        let step = step(Action::Replace, ObjectKind::Queue, &found.name, REPLACED)
            .differences(differences(&fixed(found), &fixed(&typed)))
            .affecting(planner.state.load(&found.name))
            .risk(Risk::Disruptive);
        Some(match rules.obstacle(found, &typed) {
            Some(why) => step.blocked(why),
            None => step.doing([Effect::RequireIdle(found.name.clone())].into_iter().chain(rules.effects(
                found,
                Some((&wanted, &typed)),
                false,
            ))),
        })
    });
    steps.collect()
}

/// Where the queue can no longer be replaced, or need not be, its messages just go back.
pub(in crate::plan) fn resumptions(planner: &Planner) -> Vec<Step> {
    let (state, rules) = (&planner.state, std::cell::LazyCell::new(|| Rules::new(planner)));
    let steps = planner.held_plain_queues().into_iter().filter_map(|name| {
        let (found, holding) = (planner.plain_queue(name)?, [Names::hold(name), Names::backlog(name)]);
        let reason = "Its replacement was interrupted, and its messages wait in holding queues";
        let step = step(Action::Replace, ObjectKind::Queue, name, reason).risk(Risk::Disruptive);
        let step = step.affecting(holding.iter().map(String::as_str).chain([name]).filter_map(|it| state.load(it)));
        let wanted = planner.desired.plain.queue(name).filter(|it| !it.remove).map(|it| it.declared());
        let typed = wanted.as_ref().and_then(|wanted| successor(planner, found, wanted));
        let typed = typed.filter(|typed| rules.obstacle(found, typed).is_none());
        let overflow = rules.overflow(None, found, rules.messages(name));
        // One that refuses what does not fit may take as much as it can, and the rest waits for the next deployment.
        let loss = overflow.clone().filter(|_| typed.is_none() && rules.settings(found).pushes_out());
        Some(match holding.iter().find_map(|queue| planner.obstacle(queue)).or(loss) {
            Some(why) => step.blocked(why),
            None => step.doing(rules.effects(found, wanted.as_ref().zip(typed.as_ref()), overflow.is_some())),
        })
    });
    steps.collect()
}

pub(in crate::plan) fn moves(planner: &Planner) -> Vec<Step> {
    let (held, rules) = (planner.held_plain_queues(), std::cell::LazyCell::new(|| Rules::new(planner)));
    let steps = planner.plain_renames().into_iter().filter_map(|(from, to)| {
        let (old, state) = (planner.plain_queue(from)?, &planner.state);
        let reason = format!("{from} is now {to}, and its messages follow. Stop whatever sends to it by name");
        let name = Difference { key: "name".into(), before: Some(from.into()), after: Some(to.into()) };
        let step = Step { from: Some(from.into()), ..step(Action::Move, ObjectKind::Queue, to, reason) };
        let mut step = step.differences(vec![name]).affecting(state.load(from)).risk(Risk::Disruptive);
        let Some(new) = planner.plain_queue(to) else {
            return Some(step.blocked(format!("The broker has no queue {to}.")));
        };
        let unfinished =
            [from, to].into_iter().find(|it| held.contains(it)).map(|it| format!("{it} is still being replaced."));
        let overflow = || rules.overflow(Some(old), new, state.messages(from) + state.messages(to));
        if let Some(why) = unfinished.or_else(|| rules.cannot_go(old)).or_else(overflow) {
            return Some(step.blocked(why));
        }
        let [before, after] = [old, new].map(|queue| rules.settings(queue).policy.map(|it| it.name.clone()));
        if before != after {
            step.reason += ". Under its new name it does not get the same policy";
            step.differences.push(Difference { key: "policy".into(), before, after });
        }
        let (old, bindings): (_, Vec<_>) = (rules.watched(old), state.bindings_to(from).cloned().collect());
        let effects = [
            vec![Effect::RequireIdle(from.into()), drain(&old, to, Handling::Moved, Goal::CaughtUp)],
            switch(planner, &bindings, to),
            vec![drain(&old, to, Handling::Moved, Goal::Deleted)],
        ];
        Some(step.doing(effects.concat()))
    });
    steps.collect()
}

/// The wanted queue with the type that it would get, if that is another queue than the one found.
fn successor(planner: &Planner, found: &Queue, wanted: &Queue) -> Option<Queue> {
    let mut typed = wanted.clone();
    if let Some(default) = &planner.observed.abilities.default_queue_type
        && typed.arguments.text(argument::QUEUE_TYPE).is_none()
        && (found.queue_type() == default || (found.queue_type() != "classic" && typed.durable && !typed.auto_delete))
    {
        typed.arguments = typed.arguments.with(argument::QUEUE_TYPE, &**default);
    }
    planner.must_replace(found, &typed).then_some(typed)
}

/// The policies as they are by now.
pub(super) struct Rules<'a> {
    planner: &'a Planner<'a>,
    policies: Policies<'a>,
    operator: Policies<'a>,
    feeders: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Rules<'a> {
    pub fn new(planner: &'a Planner<'a>) -> Self {
        let (theirs, version) = (
            planner.state.policies.values().filter(|it| !planner.names.is_scaffold(&it.name)),
            planner.desired.version,
        );
        let operator = Policies::new(&planner.observed.operator_policies, version);
        let (policies, mut feeders) = (Policies::new(theirs.map(|it| &**it), version), HashMap::<_, Vec<_>>::new());
        for queue in planner.state.other_queues.values().filter(|it| planner.state.holding(&it.name).is_none()) {
            if let Some(("", Some(fed))) = Settings::new(queue, &policies, &operator).dead_letter_route() {
                feeders.entry(fed).or_default().push(&*queue.name);
            }
        }
        Self { planner, policies, operator, feeders }
    }

    fn settings<'q>(&self, queue: &'q Queue) -> Settings<'q>
    where
        'a: 'q,
    {
        Settings::new(queue, &self.policies, &self.operator)
    }

    /// With the dead-letter route that its policy gives it, from which a drain tells whether it may hide dead letters.
    pub fn watched(&self, queue: &Queue) -> Queue {
        let (exchange, key) = self.settings(queue).dead_letter_route().unzip();
        let arguments = queue.arguments.clone().with_some(argument::DEAD_LETTER_EXCHANGE, exchange);
        Queue { arguments: arguments.with_some(argument::DEAD_LETTER_KEY, key.flatten()), ..queue.clone() }
    }

    fn messages(&self, queue: &str) -> u64 {
        let state = &self.planner.state;
        let holding = [Names::hold(queue), Names::backlog(queue)].into_iter().filter(|it| state.holding(it).is_some());
        state.messages(queue) + holding.map(|it| state.messages(&it)).sum::<u64>()
    }

    /// For good: what would still dead-letter to it by name must be on its way out too.
    pub fn cannot_go(&self, queue: &Queue) -> Option<String> {
        let (planner, name) = (self.planner, &*queue.name);
        self.cannot_empty(queue).or_else(|| {
            let is_marked = |feeder: &str| planner.desired.plain.queue(feeder).is_some_and(|it| it.remove);
            let goes = |feeder: &&str| {
                planner.obstacle(feeder).is_none()
                    && (is_marked(feeder) || planner.plain_renames().contains_key(feeder))
            };
            let staying: Vec<_> = self.feeders(name).filter(|feeder| !goes(feeder)).collect();
            (!staying.is_empty())
                .then(|| format!("It stays for as long as {} can dead-letter to it by name.", listed(&staying)))
        })
    }

    fn cannot_empty(&self, queue: &Queue) -> Option<String> {
        let (planner, name) = (self.planner, &*queue.name);
        let reason = match () {
            () if queue.arguments.0.contains_key(OWNER_ARGUMENT) => {
                "It follows from the topics of a solution, and only that may change it."
            }
            () if planner.observed.exclusive.contains(name) => {
                "It belongs to one connection, and no other can touch it."
            }
            () if queue.queue_type() == "stream" => {
                "A stream keeps what has been read, so it cannot be emptied. Delete it yourself."
            }
            () if queue.auto_delete => {
                "It would go, with its messages, as soon as it had been read from. Delete it yourself."
            }
            () => return planner.obstacle(name).or_else(|| self.loaded_feeders(name)),
        };
        Some(reason.into())
    }

    /// The queues that dead-letter to this one by its name.
    fn feeders(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.feeders.get(name).into_iter().flatten().copied().filter(move |feeder| *feeder != name)
    }

    /// What such a queue lets go of while this one is missing would be lost.
    fn loaded_feeders(&self, name: &str) -> Option<String> {
        let feeders: Vec<_> = self.feeders(name).filter(|feeder| self.planner.state.messages(feeder) > 0).collect();
        (!feeders.is_empty()).then(|| {
            format!("Messages in {} can be dead-lettered to it by name. Wait until they have gone.", listed(&feeders))
        })
    }

    /// Why a queue may not take so many. Their size is not known, so a bound in bytes must be one that they have met.
    fn overflow(&self, old: Option<&Queue>, new: &Queue, messages: u64) -> Option<String> {
        let (name, before, after) = (&new.name, self.settings(old.unwrap_or(new)), self.settings(new));
        let tightened = |key| after.tightened(&before, key).filter(|_| messages > 0);
        let too_many = after.limit(argument::POLICY_MAX_LENGTH).filter(|limit| messages > *limit);
        let limit = match () {
            () if new.queue_type() == "stream" => return Some("Harebell does not move messages into a stream.".into()),
            () => (too_many.map(|it| format!("hold only {it} messages")))
                .or_else(|| Some(format!("hold only {} bytes", tightened(argument::POLICY_MAX_BYTES)?)))
                .or_else(|| Some(format!("be deleted after {} ms without use", tightened("expires")?)))
                .or_else(|| {
                    Some(format!(
                        "drop what has waited {} ms",
                        tightened("message-ttl").filter(|_| after.dead_letter_route().is_none())?
                    ))
                })?,
        };
        Some(format!(
            "{name} would {limit}, and {messages} messages are to go into it. Raise that limit, or let the queue drain first."
        ))
    }

    fn obstacle(&self, found: &Queue, typed: &Queue) -> Option<String> {
        let planner = self.planner;
        let unusable = |queue: Queue| {
            let name = &queue.name;
            let dropping = self.operator.of_queue(&queue).find_map(|it| Some((&it.name, dropping_key(it)?)));
            match dropping {
                _ if name.len() > limits::NAME_BYTES => {
                    Some("Its name leaves no room for that of a holding queue. Rename it instead.".into())
                }
                _ if planner.plain_queue(name).is_some() && planner.state.holding(name).is_none() => {
                    Some(format!("Name conflict: its messages would wait in {name}, which is someone else's."))
                }
                Some((policy, key)) => Some(format!(
                    "Its messages would wait in {name}, where the operator policy {policy} sets {key} and could drop them. Exclude that name from it."
                )),
                None => None,
            }
        };
        (planner.refusal(catalogue::removed_from_queue(typed, false)))
            .or_else(|| self.cannot_empty(found))
            .or_else(|| self.overflow(Some(found), typed, self.messages(&found.name)))
            .or_else(|| holding_queues(planner.names, found, typed).into_iter().find_map(unusable))
    }

    /// The successor is as it is to be declared, and with the type that it then gets.
    fn effects(&self, found: &Queue, successor: Option<(&Queue, &Queue)>, is_too_small: bool) -> Vec<Effect> {
        let (planner, scaffold) = (self.planner, self.planner.names.scaffold(&found.name));
        let holding = holding_queues(planner.names, found, &self.watched(successor.map_or(found, |it| it.1)));
        let is_exposed = holding.iter().any(|queue| self.policies.of_queue(queue).next().is_some());
        let shield = is_exposed.then(|| Policy {
            name: scaffold.clone(),
            pattern: format!("^({})$", holding.each_ref().map(|it| regex::escape(&it.name)).join("|")),
            apply_to: "queues".into(),
            priority: planner
                .state
                .policies
                .values()
                .filter(|it| !planner.names.is_scaffold(&it.name))
                .map(|it| it.priority)
                .max()
                .unwrap_or(0)
                .saturating_add(1),
            definition: Arguments::default().with(argument::POLICY_OVERFLOW, "reject-publish"),
        });
        let has_shield = is_exposed || planner.state.policies.contains_key(&scaffold);
        let trial = successor.map(|(wanted, _)| {
            Effect::TryQueue(Queue { name: scaffold.clone(), ..wanted.clone() }, found.name.clone())
        });
        let (durable, auto_delete, internal, arguments) = (true, false, true, Arguments::default());
        let exchange =
            Exchange { name: scaffold.clone(), kind: "direct".into(), durable, auto_delete, internal, arguments };
        let exchange = (!planner.state.exchanges.contains_key(&scaffold)).then_some(Effect::DeclareExchange(exchange));
        let queue = self.watched(found);
        let work = Replacement::new(planner, &queue, successor.map(|it| it.0), holding, Some(scaffold.clone()), None)
            .effects(is_too_small && successor.is_some());
        let ending = [Effect::DeleteExchange { name: scaffold.clone(), bindings: Vec::new() }];
        (trial.into_iter().chain(shield.map(Effect::PutPolicy)).chain(exchange).chain(work).chain(ending))
            .chain(has_shield.then_some(Effect::DeletePolicy(scaffold)))
            .collect()
    }
}
