//! A vhost as cards and arrows.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Hazard, Vhost, layout};
use crate::keyword::keywords;
use crate::names::OWNER_ARGUMENT;
use crate::plain::{Plain, PlainBinding, PlainPolicy, TypedArguments, is_reserved};
use crate::topology::{Arguments, Binding, Destination, Policy};

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ObjectGraph {
    /// A built-in exchange is left out while nothing uses it.
    pub nodes: Vec<ObjectNode>,
    pub links: Vec<ObjectLink>,
    pub policies: Vec<PolicyUse>,
    pub hazards: Vec<Hazard>,
    /// Those that the solution marks for deletion themselves, and not through one of their ends.
    pub marked_bindings: Vec<TitledBinding>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ObjectNode {
    pub kind: Destination,
    pub name: String,
    pub standing: Standing,
    /// Empty for one that is missing.
    #[serde(rename = "type")]
    pub object_type: String,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub exclusive: bool,
    pub arguments: TypedArguments,
    /// The one that applies.
    pub policy: Option<String>,
    /// Its place in a grid whose cells each hold a card and the gap after it. A row may be a half.
    pub column: u32,
    pub row: f32,
}

keywords!(
    /// `listed` is a plain object of the solution, `designed` follows from the topics of this or another, and `missing` is
    /// named as a dead-letter or alternate exchange but does not exist.
    Standing { Listed = "listed", Unlisted = "unlisted", Designed = "designed", BuiltIn = "built_in", Missing = "missing" }
);

/// All that leads from one card to another in one way.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ObjectLink {
    /// Places in `nodes`.
    pub from: usize,
    pub to: usize,
    pub kind: LinkKind,
    /// The keys or the headers, in short.
    pub label: String,
    pub bindings: Vec<TitledBinding>,
}

keywords!(LinkKind { Binding = "binding", DeadLetter = "dead_letter", Alternate = "alternate" });

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct TitledBinding {
    /// Its name as an element.
    pub title: String,
    pub binding: PlainBinding,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PolicyUse {
    pub policy: PlainPolicy,
    pub standing: Standing,
    pub is_operators: bool,
    /// How many exchanges and queues it applies to. Null for an operator's.
    pub applies_to: Option<usize>,
}

impl<'a> Vhost<'a> {
    pub fn graph(&self, listed: &Plain) -> ObjectGraph {
        let mut nodes = self.nodes(listed);
        let mut places: HashMap<_, _> = nodes.iter().map(|it| (it.kind, it.name.clone())).zip(0..).collect();
        let mut place = |kind, name: &str| {
            *places.entry((kind, name.to_string())).or_insert_with(|| {
                nodes.push(node(kind, name, Standing::Missing, &Arguments::default()));
                nodes.len() - 1
            })
        };
        let mut links: Vec<ObjectLink> = Vec::new();
        let mut joined = HashMap::new();
        let link =
            |from, to, kind, label: &str| ObjectLink { from, to, kind, label: label.into(), bindings: Vec::new() };
        for it in self.objects.bindings.iter().filter(|it| !it.source.is_empty()) {
            let (from, to) = (place(Destination::Exchange, &it.source), place(it.destination_type, &it.destination));
            let index = *joined.entry((from, to)).or_insert_with(|| {
                links.push(link(from, to, LinkKind::Binding, &self.label(it)));
                links.len() - 1
            });
            links[index].bindings.push(TitledBinding { title: it.title(), binding: PlainBinding::of(it.clone()) });
        }
        for link in links.iter_mut().filter(|link| link.bindings.len() > 1 && !link.label.is_empty()) {
            link.label = format!("{} +{}", link.label, link.bindings.len() - 1);
        }
        for it in &self.objects.exchanges {
            if let Some(alternate) = self.exchanges[&*it.name].1.filter(|name| !name.is_empty() && !it.name.is_empty())
            {
                links.push(link(
                    place(Destination::Exchange, &it.name),
                    place(Destination::Exchange, alternate),
                    LinkKind::Alternate,
                    "",
                ));
            }
        }
        for it in &self.settings {
            let (to, label) = match it.dead_letter_route() {
                None | Some(("", None)) => continue,
                Some(("", Some(queue))) => (place(Destination::Queue, queue), ""),
                Some((exchange, key)) => (place(Destination::Exchange, exchange), key.unwrap_or_default()),
            };
            links.push(link(place(Destination::Queue, &it.queue.name), to, LinkKind::DeadLetter, label));
        }
        drop_unused_built_ins(&mut nodes, &mut links);
        layout::arrange(&mut nodes, &links);
        let marked = listed.bindings.iter().filter(|it| it.remove);
        let marked_bindings =
            marked.map(|it| TitledBinding { title: it.declared().title(), binding: it.clone() }).collect();
        ObjectGraph {
            policies: self.policy_uses(&nodes, listed),
            nodes,
            links,
            hazards: self.hazards(),
            marked_bindings,
        }
    }

    /// By name, so that the picture does not depend on how the broker lists them.
    fn nodes(&self, listed: &Plain) -> Vec<ObjectNode> {
        let listed: HashSet<_> = (listed.exchanges.iter().map(|it| (Destination::Exchange, &*it.name)))
            .chain(listed.queues.iter().map(|it| (Destination::Queue, &*it.name)))
            .collect();
        let start = |kind, name: &str, arguments: &Arguments| {
            let standing = match () {
                () if listed.contains(&(kind, name)) => Standing::Listed,
                () if arguments.0.contains_key(OWNER_ARGUMENT) => Standing::Designed,
                () if kind == Destination::Exchange && is_reserved(name) => Standing::BuiltIn,
                () => Standing::Unlisted,
            };
            node(kind, name, standing, arguments)
        };
        let exchanges = self.objects.exchanges.iter().map(|it| ObjectNode {
            object_type: it.kind.clone(),
            durable: it.durable,
            auto_delete: it.auto_delete,
            internal: it.internal,
            policy: self.policies.of_exchange(it).map(|policy| policy.name.clone()),
            ..start(Destination::Exchange, &it.name, &it.arguments)
        });
        let queues = self.settings.iter().map(|it| (it.queue, it.policy)).map(|(it, policy)| ObjectNode {
            object_type: it.queue_type().into(),
            durable: it.durable,
            auto_delete: it.auto_delete,
            exclusive: self.objects.exclusive.contains(&it.name),
            policy: policy.map(|policy| policy.name.clone()),
            ..start(Destination::Queue, &it.name, &it.arguments)
        });
        let mut nodes: Vec<_> = exchanges.chain(queues).collect();
        nodes.sort_by(|a, b| (a.kind == Destination::Queue, &a.name).cmp(&(b.kind == Destination::Queue, &b.name)));
        nodes
    }

    fn label(&self, binding: &Binding) -> String {
        match self.routes.kind_of(&binding.source) {
            Some("fanout") => String::new(),
            Some("headers") => binding.arguments.to_string(),
            _ => binding.routing_key.clone(),
        }
    }

    fn policy_uses(&self, nodes: &[ObjectNode], listed: &Plain) -> Vec<PolicyUse> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        nodes.iter().filter_map(|it| it.policy.as_deref()).for_each(|policy| *counts.entry(policy).or_default() += 1);
        let designed: HashSet<_> =
            nodes.iter().filter(|it| it.standing == Standing::Designed).map(|it| &*it.name).collect();
        let describe = |it: &Policy, is_operators: bool| PolicyUse {
            standing: match crate::names::Names::exchange_of_policy(&it.name) {
                _ if is_operators => Standing::Unlisted,
                Some(exchange) if designed.contains(exchange) => Standing::Designed,
                _ if listed.policy(&it.name).is_some() => Standing::Listed,
                _ => Standing::Unlisted,
            },
            applies_to: (!is_operators).then(|| counts.get(&*it.name).copied().unwrap_or(0)),
            policy: PlainPolicy::of(it.clone()),
            is_operators,
        };
        let operators = self.objects.operator_policies.iter().map(|it| describe(it, true));
        self.objects.policies.iter().map(|it| describe(it, false)).chain(operators).collect()
    }
}

fn node(kind: Destination, name: &str, standing: Standing, arguments: &Arguments) -> ObjectNode {
    let (object_type, durable, auto_delete, internal, exclusive, policy, column, row) = Default::default();
    let (name, arguments) = (name.into(), TypedArguments(arguments.clone()));
    ObjectNode {
        kind,
        name,
        standing,
        object_type,
        durable,
        auto_delete,
        internal,
        exclusive,
        arguments,
        policy,
        column,
        row,
    }
}

/// A policy may give every one of them an alternate exchange, which is no use of them.
fn drop_unused_built_ins(nodes: &mut Vec<ObjectNode>, links: &mut Vec<ObjectLink>) {
    let mut is_kept: Vec<_> = nodes.iter().map(|it| it.standing != Standing::BuiltIn).collect();
    for link in links.iter() {
        is_kept[link.from] |= link.kind != LinkKind::Alternate;
        is_kept[link.to] = true;
    }
    links.retain(|link| is_kept[link.from]);
    let places: Vec<_> =
        is_kept.iter().scan(0, |next, is_kept| Some(std::mem::replace(next, *next + usize::from(*is_kept)))).collect();
    links.iter_mut().for_each(|link| (link.from, link.to) = (places[link.from], places[link.to]));
    let mut is_kept = is_kept.into_iter();
    nodes.retain(|_| is_kept.next() == Some(true));
}
