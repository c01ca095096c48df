//! Turns what a vhost or a definitions file holds into plain objects, and says what it leaves out.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::*;
use crate::names::{Names, OWNER_ARGUMENT};
use crate::topology::{Arguments, Observed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct LeftOut {
    pub what: String,
    pub why: String,
}

impl LeftOut {
    pub(crate) fn new(what: impl Into<String>, why: impl Into<String>) -> Self {
        Self { what: what.into(), why: why.into() }
    }
}

#[derive(Debug, Default)]
pub struct Adoption {
    pub plain: Plain,
    pub left_out: Vec<LeftOut>,
}

impl Adoption {
    /// A live vhost also has the queues of the clients that happen to be connected.
    pub fn of(found: &Observed, is_live: bool) -> Self {
        let mut sieve = Sieve::default();
        let mut plain = Plain::default();
        for it in found.exchanges.iter().filter(|it| !is_reserved(&it.name)) {
            if sieve.passes(Element::exchange(&it.name), &it.arguments, None) {
                let Exchange { name, kind, durable, auto_delete, internal, arguments } = it.clone();
                let arguments = TypedArguments(arguments);
                plain.exchanges.push(PlainExchange {
                    name,
                    kind,
                    durable,
                    auto_delete,
                    internal,
                    arguments,
                    ..Default::default()
                });
            }
        }
        for it in &found.queues {
            let Queue { name, durable, auto_delete, arguments } = it.clone();
            let mut queue =
                PlainQueue { name, durable, auto_delete, arguments: TypedArguments(arguments), ..Default::default() };
            let objection = match () {
                () if is_reserved(&it.name) => Some("The broker named it, for one client".into()),
                () if found.exclusive.contains(&it.name) => {
                    Some("It belongs to one connection, and goes with that".into())
                }
                () if is_live && it.auto_delete => {
                    Some("It goes with its last consumer, whose client declares it".into())
                }
                () => queue.lift_type().err().map(|reason| format!("It is a plugin's own: {reason}")),
            };
            if sieve.passes(Element::queue(&it.name), &it.arguments, objection) {
                plain.queues.push(queue);
            }
        }
        for it in &found.policies {
            let stem = Names::exchange_of_policy(&it.name).map(Element::exchange);
            if stem.is_some_and(|exchange| sieve.designed.contains(&exchange)) {
                sieve.designed.insert(Element::policy(&it.name));
            } else if sieve.passes(Element::policy(&it.name), &it.definition, None) {
                plain.policies.push(PlainPolicy::of(it.clone()));
            }
        }
        let mut seen = HashSet::new();
        for it in found.bindings.iter().filter(|it| !it.source.is_empty() && seen.insert(*it)) {
            let ends = [Element::exchange(&it.source), Element::of(it.destination_type, &it.destination)];
            let objection = match ends.iter().find(|end| sieve.designed.contains(end) || sieve.refused.contains(end)) {
                _ if ends.iter().all(|end| sieve.designed.contains(end)) => continue,
                Some(end) => Some(format!("The {end} is left out")),
                None => TypedArguments(it.arguments.clone()).check().err(),
            };
            match objection {
                Some(why) => sieve.left_out.push(LeftOut::new(format!("binding {}", it.title()), why)),
                None => plain.bindings.push(PlainBinding::of(it.clone())),
            }
        }
        let mut left_out = sieve.left_out;
        let operator = |it: &Policy| {
            LeftOut::new(format!("operator policy {}", it.name), "It is for the broker's operator to set")
        };
        left_out.extend(found.operator_policies.iter().map(operator));
        if !sieve.designed.is_empty() {
            let what = crate::words::counted(sieve.designed.len() as u64, "object")
                + " that Harebell made, with their bindings";
            left_out.push(LeftOut::new(what, "They follow from the topics and parties of a solution"));
        }
        plain.sort();
        Self { plain, left_out }
    }
}

#[derive(Default)]
struct Sieve {
    designed: HashSet<Element>,
    refused: HashSet<Element>,
    left_out: Vec<LeftOut>,
}

impl Sieve {
    fn passes(&mut self, element: Element, arguments: &Arguments, objection: Option<String>) -> bool {
        let name = element.name().unwrap_or_default();
        if arguments.0.contains_key(OWNER_ARGUMENT) || Names::is_temporary_exchange(name) {
            self.designed.insert(element);
            return false;
        }
        let plugin = || arguments.text("x-internal-purpose").map(|purpose| format!("The {purpose} plugin makes it"));
        let invalid = || check_name(name).and(TypedArguments(arguments.clone()).check()).err();
        let Some(why) = objection.or_else(plugin).or_else(|| Some(format!("It is not valid here: {}", invalid()?)))
        else {
            return true;
        };
        self.left_out.push(LeftOut::new(element.to_string(), why));
        self.refused.insert(element);
        false
    }
}

impl Plain {
    /// Takes on what was found, and keeps its descriptions. With `only`, just those objects and the bindings that join
    /// them to listed ones; without, what was not found is forgotten.
    pub fn adopt(&mut self, mut found: Self, only: Option<&[Element]>) {
        let described = (self.exchanges.iter().map(|it| (Element::exchange(&it.name), &it.description)))
            .chain(self.queues.iter().map(|it| (Element::queue(&it.name), &it.description)));
        let mut described: std::collections::HashMap<_, _> =
            described.filter_map(|(it, text)| Some((it, text.clone()?))).collect();
        found.exchanges.iter_mut().for_each(|it| it.description = described.remove(&Element::exchange(&it.name)));
        found.queues.iter_mut().for_each(|it| it.description = described.remove(&Element::queue(&it.name)));
        let Some(only) = only else { return *self = found };

        let chosen: HashSet<_> = only.iter().collect();
        fn merge<T>(own: &mut Vec<T>, found: Vec<T>, is_chosen: impl Fn(&T) -> bool) {
            own.retain(|it| !is_chosen(it));
            own.extend(found.into_iter().filter(is_chosen));
        }
        merge(&mut self.exchanges, found.exchanges, |it| chosen.contains(&Element::exchange(&it.name)));
        merge(&mut self.queues, found.queues, |it| chosen.contains(&Element::queue(&it.name)));
        merge(&mut self.policies, found.policies, |it| chosen.contains(&Element::policy(&it.name)));
        let listed: HashSet<_> = (self.exchanges.iter().map(|it| (Destination::Exchange, &*it.name)))
            .chain(self.queues.iter().map(|it| (Destination::Queue, &*it.name)))
            .collect();
        merge(&mut self.bindings, found.bindings, |it| {
            it.ends().iter().all(|end| listed.contains(end) || is_reserved(end.1))
                && it.ends().iter().any(|(kind, name)| chosen.contains(&Element::of(*kind, name)))
        });
        self.sort();
    }

    /// Brokers list in no fixed order, and the same vhost should give the same file.
    fn sort(&mut self) {
        self.exchanges.sort_by(|a, b| a.name.cmp(&b.name));
        self.queues.sort_by(|a, b| a.name.cmp(&b.name));
        self.policies.sort_by(|a, b| a.name.cmp(&b.name));
        self.bindings.sort_by_cached_key(|it| it.declared().title());
    }
}
