//! Describes a solution as one group runs it, with version 0.3.0 of the AMQP bindings.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{CONDITION, PARTY, PATTERN, PLAIN};
use crate::explore::BUILT_IN;
use crate::group::Group;
use crate::names::Names;
use crate::plain::catalogue::EXCHANGE_TYPES;
use crate::solution::{Direction, Solution};
use crate::topology::Destination;
use crate::transport::Kind;
use crate::{Keyword, pattern};

const BINDING_VERSION: &str = "0.3.0";

pub fn write(solution: &Solution, group: &Group, revision: i64) -> String {
    let (names, vhost) = (Names::new(&solution.id, &group.settings), &group.settings.vhost);
    let (mut channels, mut operations, mut servers) = (Entries::default(), Entries::default(), Entries::default());
    let mut topics = HashMap::new();
    for topic in &solution.topics {
        let transport = topic.transport_in(Some(group));
        let exchange = json!({ "name": names.exchange(&topic.name), "type": "topic", "durable": true, "autoDelete": false, "vhost": vhost });
        let bindings =
            (transport.kind == Kind::RabbitMq).then(|| amqp(json!({ "is": "routingKey", "exchange": exchange })));
        let declared = topic.tree().into_iter().map(|name| {
            let description = topic.description.as_ref().filter(|_| name == topic.name);
            (channels.add(&name, json!({ "address": name, "description": description, "bindings": bindings })), name)
        });
        topics.insert(&*topic.name, (declared.collect::<Vec<_>>(), transport));
    }
    for party in solution.parties.iter().filter(|party| party.exists_in(group)) {
        for (direction, subscription) in
            Direction::ALL.iter().flat_map(|&way| party.subscriptions(way).iter().map(move |it| (way, it)))
        {
            let root = pattern::root(&subscription.topic);
            let Some((declared, transport)) = topics.get(root) else { continue };
            let is_on_broker = transport.kind == Kind::RabbitMq;
            let (bindings, queue) = match direction {
                Direction::Send => {
                    (json!({ "deliveryMode": if transport.persistent { 2 } else { 1 }, "timestamp": true }), None)
                }
                Direction::Receive => (json!({ "ack": true }), Some(names.queue(root, &party.name))),
            };
            for (channel, name) in declared.iter().filter(|(_, name)| pattern::matches(&subscription.topic, name)) {
                let operation = json!({
                    "action": direction,
                    "channel": { "$ref": format!("#/channels/{channel}") },
                    "summary": format!("{} {direction}s {name}", party.name),
                    "description": subscription.when.as_ref().map(|when| format!("Only if {when}")),
                    "tags": [{ "name": party.name }],
                    "bindings": is_on_broker.then(|| amqp(bindings.clone())),
                    "x-harebell-queue": queue.as_ref().filter(|_| is_on_broker),
                    PARTY: party.name,
                    PATTERN: subscription.topic,
                    CONDITION: subscription.when.as_ref().map(ToString::to_string),
                });
                operations.add(&format!("{}.{direction}.{name}", party.name), operation);
            }
        }
    }
    plain_channels(solution, vhost, &mut channels);
    for server in &group.settings.servers {
        let protocol = if group.settings.tls.is_some() { "amqps" } else { "amqp" };
        servers.add(
            &group.name,
            json!({ "host": server.address(server.port), "protocol": protocol, "protocolVersion": "0.9.1" }),
        );
    }
    let info =
        stated(json!({ "title": solution.name, "version": revision.to_string(), "description": solution.description }));
    let servers = Some(servers.map).filter(|servers| !servers.is_empty());
    let document = json!({ "asyncapi": "3.0.0", "info": info, "servers": servers, "channels": channels.map, "operations": operations.map });
    format!("{:#}\n", stated(document))
}

/// One for each queue, and one for each key with which an exchange can be sent to.
fn plain_channels(solution: &Solution, vhost: &str, channels: &mut Entries) {
    let plain = &solution.plain;
    for it in plain.queues.iter().filter(|it| !it.remove) {
        let queue = json!({ "name": it.name, "durable": it.durable, "exclusive": false, "autoDelete": it.auto_delete, "vhost": vhost });
        let bindings = amqp(json!({ "is": "queue", "queue": queue }));
        channels.add(
            &it.name,
            json!({ "address": address(&it.name), "description": it.description, "bindings": bindings, PLAIN: true }),
        );
    }
    let own =
        plain.exchanges.iter().filter(|it| !it.internal).map(|it| (&*it.name, (&*it.kind, it.durable, it.auto_delete)));
    let exchanges: HashMap<_, _> = own.chain(BUILT_IN.map(|(name, kind)| (name, (kind, true, false)))).collect();
    let mut seen = std::collections::HashSet::new();
    for (it, _) in plain.routes().filter(|(it, stays)| *stays && seen.insert((&it.source, &it.routing_key))) {
        let Some((kind, durable, auto_delete)) = exchanges.get(&*it.source) else { continue };
        let kind = EXCHANGE_TYPES.contains(kind).then_some(kind);
        let exchange = stated(
            json!({ "name": it.source, "type": kind, "durable": durable, "autoDelete": auto_delete, "vhost": vhost }),
        );
        let bindings = amqp(json!({ "is": "routingKey", "exchange": exchange }));
        let to = if it.destination_type == Destination::Queue { "queue" } else { "exchange" };
        let summary = format!("Reaches the {to} {}, among any others that are bound", it.destination);
        let channel =
            json!({ "address": address(&it.routing_key), "summary": summary, "bindings": bindings, PLAIN: true });
        channels.add(&format!("{}.{}", it.source, it.routing_key), channel);
    }
}

/// AsyncAPI reads braces as a parameter, and refuses `?` and `#` as parts of a URL.
fn address(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.is_empty() && !name.contains(['{', '}', '?', '#']))
}

fn amqp(mut binding: Value) -> Value {
    binding["bindingVersion"] = BINDING_VERSION.into();
    json!({ "amqp": binding })
}

fn stated(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

/// A map whose keys are distinct, and need no escaping in a reference.
#[derive(Default)]
struct Entries {
    map: Map<String, Value>,
    uses: HashMap<String, usize>,
}

impl Entries {
    fn add(&mut self, name: &str, value: Value) -> String {
        let stem = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
        let uses = self.uses.entry(stem.clone()).or_default();
        let key = loop {
            *uses += 1;
            let key = if *uses == 1 { stem.clone() } else { format!("{stem}_{uses}") };
            if !self.map.contains_key(&key) {
                break key;
            }
        };
        self.map.insert(key.clone(), stated(value));
        key
    }
}
