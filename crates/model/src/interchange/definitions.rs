//! RabbitMQ's definitions: of a whole broker or of one vhost, from 3.6 on, or written by hand.
//!
//! Such a file holds password hashes, and addresses with passwords. So no message repeats a value, other than a name.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::error;
use crate::Keyword;
use crate::diagnostic::Diagnostic;
use crate::group::Group;
use crate::plain::{Adoption, LeftOut, is_reserved};
use crate::solution::Solution;
use crate::topology::{Arguments, Binding, Destination, Exchange, Observed, Policy, Queue, VOID, argument};
use crate::words::counted;

const LISTS: [&str; 4] = ["exchanges", "queues", "bindings", "policies"];
const ERRORS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct VhostChoice {
    pub name: String,
    pub objects: usize,
}

/// By name. There is always one.
pub fn vhosts(document: &Value) -> Vec<VhostChoice> {
    let (mut counts, implied) = (BTreeMap::new(), implied_vhost(document));
    counts.extend(items(document, "vhosts").iter().filter_map(|it| Some((it["name"].as_str()?, 0))));
    for item in LISTS.iter().flat_map(|list| items(document, list)) {
        *counts.entry(item["vhost"].as_str().unwrap_or(implied)).or_default() += 1;
    }
    counts.extend(counts.is_empty().then_some((implied, 0)));
    counts.into_iter().map(|(name, objects)| VhostChoice { name: name.into(), objects }).collect()
}

pub fn names_vhosts(document: &Value) -> bool {
    !items(document, "vhosts").is_empty()
        || LISTS.iter().flat_map(|list| items(document, list)).any(|it| it["vhost"].is_string())
}

/// That of the items which name none.
fn implied_vhost(document: &Value) -> &str {
    let only = if let [only] = items(document, "vhosts") { only["name"].as_str() } else { None };
    // RabbitMQ 3.10 exports one vhost with its name on the policies, and nowhere else.
    let of_policies = || {
        let named = |list| items(document, list).iter().filter_map(|it| it["vhost"].as_str());
        let first = named("policies").next()?;
        let is_alone = named("policies").all(|vhost| vhost == first)
            && ["exchanges", "queues", "bindings"].into_iter().flat_map(named).next().is_none();
        (is_alone && items(document, "vhosts").is_empty()).then_some(first)
    };
    only.or(document["original_vhost_name"].as_str()).or_else(of_policies).unwrap_or("/")
}

fn items<'a>(document: &'a Value, list: &str) -> &'a [Value] {
    document[list].as_array().map_or(&[], Vec::as_slice)
}

/// The objects of each vhost, as a document of their own.
pub fn by_vhost(document: &Value) -> BTreeMap<&str, Value> {
    let (mut parts, implied) = (BTreeMap::<_, BTreeMap<_, Vec<_>>>::new(), implied_vhost(document));
    for (list, item) in LISTS.iter().flat_map(|list| items(document, list).iter().map(move |item| (list, item))) {
        parts.entry(item["vhost"].as_str().unwrap_or(implied)).or_default().entry(list).or_default().push(item);
    }
    let named = parts.into_iter().map(|(vhost, lists)| {
        let mut part = json!(lists);
        part["vhosts"] = json!([{ "name": vhost }]);
        (vhost, part)
    });
    named.collect()
}

pub fn read(document: &Value, vhost: &str) -> Result<Adoption, Vec<Diagnostic>> {
    let mut reader = Reader { document, vhost, implied: implied_vhost(document), errors: Vec::new() };
    let (exchanges, queues, policies) =
        (reader.list("exchanges", exchange), reader.list("queues", queue), reader.list("policies", policy));
    let mut found = Observed {
        exchanges: reader.distinct("exchange", exchanges, |it| &it.name),
        queues: reader.distinct("queue", queues, |it| &it.name),
        policies: reader.distinct("policy", policies, |it| &it.name),
        ..Observed::default()
    };
    let [exchanges, queues]: [HashSet<_>; 2] =
        [found.exchanges.iter().map(|it| &*it.name).collect(), found.queues.iter().map(|it| &*it.name).collect()];
    found.bindings =
        reader.list("bindings", |item| binding(item, |name| exchanges.contains(name) && !queues.contains(name)));
    if !reader.errors.is_empty() {
        return Err(reader.errors);
    }
    // An export leaves exclusive queues out, and some versions keep their bindings.
    let (to_clients, bindings): (Vec<_>, _) = (found.bindings.into_iter()).partition(|it| {
        it.destination_type == Destination::Queue && is_reserved(&it.destination) && !it.destination.is_empty()
    });
    let mut adoption = Adoption::of(&Observed { bindings, ..found }, false);
    let to_clients = to_clients
        .iter()
        .map(|it| LeftOut::new(format!("binding {}", it.title()), "The broker named its queue, for one client"));
    adoption.left_out.extend(to_clients.chain(reader.others()));
    Ok(adoption)
}

struct Reader<'a> {
    document: &'a Value,
    vhost: &'a str,
    implied: &'a str,
    errors: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn own(&self, list: &str) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
        let (vhost, implied) = (self.vhost, self.implied);
        (1..)
            .zip(items(self.document, list))
            .filter(move |(_, item)| item["vhost"].as_str().unwrap_or(implied) == vhost)
    }

    fn report(&mut self, message: String) {
        self.errors.extend((self.errors.len() < ERRORS).then(|| error("invalid_value", message)));
    }

    fn list<T>(&mut self, list: &str, read: impl Fn(Item) -> Result<T, String>) -> Vec<T> {
        if !matches!(self.document[list], Value::Null | Value::Array(_)) {
            self.report(format!("{list} must be a list in square brackets"));
        }
        let read = self.own(list).filter_map(|(number, item)| {
            let name = || item["name"].as_str().map(|name| format!(" ({name:.100})")).unwrap_or_default();
            read(Item(item)).map_err(|reason| self.report(format!("Item {number} of {list}{}: {reason}", name()))).ok()
        });
        read.collect()
    }

    fn distinct<T: PartialEq>(&mut self, kind: &str, objects: Vec<T>, name: fn(&T) -> &String) -> Vec<T> {
        let (mut kept, mut places) = (Vec::new(), HashMap::new());
        for object in objects {
            match kept.get(*places.entry(name(&object).clone()).or_insert(kept.len())) {
                None => kept.push(object),
                Some(first) if *first == object => {}
                Some(_) => self.report(format!("The {kind} {:.100} is there twice, and the two differ", name(&object))),
            }
        }
        kept
    }

    /// All that is no exchange, queue, binding or policy of this vhost.
    fn others(&self) -> Vec<LeftOut> {
        let document = self.document;
        let lists = [
            ("users", "user", "A solution holds no users and no password hashes"),
            ("permissions", "permission", "They belong to the users"),
            ("topic_permissions", "topic permission", "They belong to the users"),
            ("global_parameters", "global parameter", "They belong to the whole broker"),
        ];
        let counts =
            lists.into_iter().map(|(list, noun, why)| (items(document, list).len(), noun, why)).filter(|it| it.0 > 0);
        let parameters = self.own("parameters").map(|(_, it)| {
            let [component, name] = ["component", "name"].map(|key| it[key].as_str().unwrap_or_default());
            LeftOut::new(
                format!("{} {name}", component.replace('_', " ")),
                "A solution holds no parameters, which may hold passwords",
            )
        });
        let entry = items(document, "vhosts").iter().find(|it| it["name"] == self.vhost).unwrap_or(document);
        let default = entry["default_queue_type"].as_str().or(entry["metadata"]["default_queue_type"].as_str());
        let settings = [
            default
                .filter(|it| !matches!(*it, "classic" | "undefined"))
                .map(|it| format!("the default queue type {it}")),
            (Arguments::from(entry["limits"].clone()) != Arguments::default() || !items(entry, "limits").is_empty())
                .then(|| "the limits".into()),
        ];
        let others = vhosts(document).into_iter().filter(|it| it.name != self.vhost);
        (counts.map(|(count, noun, why)| LeftOut::new(counted(count as u64, noun), why)).chain(parameters))
            .chain(
                settings
                    .into_iter()
                    .flatten()
                    .map(|what: String| LeftOut::new(what, "It is a setting of the vhost itself")),
            )
            .chain(others.map(|it| {
                LeftOut::new(
                    format!("vhost {}, with {}", it.name, counted(it.objects as u64, "object")),
                    "One import takes one vhost",
                )
            }))
            .collect()
    }
}

#[derive(Clone, Copy)]
struct Item<'a>(&'a Value);

impl Item<'_> {
    /// With no default, it is required.
    fn text(self, key: &str, default: Option<&str>) -> Result<String, String> {
        match &self.0[key] {
            Value::Null => default.map(String::from).ok_or_else(|| format!("it has no {key}")),
            Value::Array(_) | Value::Object(_) => Err(format!("{key} must be text")),
            value => Ok(crate::topology::text(value)),
        }
    }

    /// RabbitMQ takes `"true"` and `"1"` too.
    fn parsed<T: std::str::FromStr>(self, key: &str, default: &str, expected: &str) -> Result<T, String> {
        let text = self.text(key, Some(default)).unwrap_or_default();
        text.trim().to_lowercase().parse().map_err(|_| format!("{key} must be {expected}"))
    }

    fn switch(self, key: &str, default: bool) -> Result<bool, String> {
        self.parsed(key, &default.to_string(), "true or false")
    }

    fn table(self, key: &str) -> Result<Arguments, String> {
        match &self.0[key] {
            value if value.is_null() || value.is_object() || *value == json!([]) => {
                let mut arguments = Arguments::from(value.clone());
                arguments.0.values_mut().filter(|it| it.is_null()).for_each(|it| *it = VOID.into());
                Ok(arguments)
            }
            _ => Err(format!("{key} must be an object in braces")),
        }
    }
}

fn exchange(item: Item) -> Result<Exchange, String> {
    Ok(Exchange {
        name: item.text("name", None)?,
        kind: item.text("type", Some("direct"))?,
        durable: item.switch("durable", true)?,
        auto_delete: item.switch("auto_delete", false)?,
        internal: item.switch("internal", false)?,
        arguments: item.table("arguments")?,
    })
}

fn queue(item: Item) -> Result<Queue, String> {
    let mut arguments = item.table("arguments")?;
    if let Some(kind) = item.0["type"].as_str().filter(|kind| *kind != "classic") {
        arguments.0.entry(argument::QUEUE_TYPE.into()).or_insert(kind.into());
    }
    Ok(Queue {
        name: item.text("name", None)?,
        durable: item.switch("durable", true)?,
        auto_delete: item.switch("auto_delete", false)?,
        arguments,
    })
}

fn policy(item: Item) -> Result<Policy, String> {
    Ok(Policy {
        name: item.text("name", None)?,
        pattern: item.text("pattern", None)?,
        apply_to: item.text("apply-to", Some("all"))?,
        priority: item.parsed("priority", "0", "a whole number")?,
        definition: item.table("definition")?,
    })
}

fn binding(item: Item, is_only_an_exchange: impl Fn(&str) -> bool) -> Result<Binding, String> {
    let destination = item.text("destination", None)?;
    let usual = if is_only_an_exchange(&destination) { "exchange" } else { "queue" };
    Ok(Binding {
        source: item.text("source", None)?,
        destination_type: Destination::from_word(&item.text("destination_type", Some(usual))?)
            .map_err(|reason| format!("destination_type {reason}"))?,
        destination,
        routing_key: item.text("routing_key", Some(""))?,
        arguments: item.table("arguments")?,
    })
}

/// For the import of a whole broker, and for that of one vhost. It has no manifest, which only a deployment can fill.
pub fn write(solution: &Solution, group: &Group) -> String {
    let Observed { mut exchanges, queues, bindings, policies, .. } = Observed::of_design(solution, Some(group));
    exchanges.retain(|it| !is_reserved(&it.name));
    let vhost = &group.settings.vhost;
    let mut document = json!({ "vhosts": [{ "name": vhost }], "policies": policies, "exchanges": exchanges, "queues": queues, "bindings": bindings });
    for list in LISTS {
        document[list].as_array_mut().into_iter().flatten().for_each(|item| item["vhost"] = vhost.as_str().into());
    }
    format!("{document:#}\n")
}
