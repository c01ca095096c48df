//! Turns a solution into the RabbitMQ objects that one group needs.

use std::collections::HashMap;

use crate::group::Group;
use crate::links::Network;
use crate::manifest::Design;
use crate::names::{Names, OWNER_ARGUMENT, UNDELIVERED_KEY};
use crate::solution::Solution;
use crate::topology::{Arguments, Binding, Destination, Exchange, Queue, TopicPolicy, Topology, argument};
use crate::transport::{Kind, Overflow, Poison, QueueMode, QueueType, Transport};
use crate::version::BrokerVersion;
use crate::{Keyword, pattern};

/// A property that this version of RabbitMQ does not have is left out: [`crate::validate::against_broker`] reports it.
pub fn compile(solution: &Solution, group: &Group, version: BrokerVersion) -> Topology {
    let names = Names::new(&solution.id, &group.settings);
    let (exchanges, queues, bindings, policies, manifest) = Default::default();
    let design = Design::resolve(solution, group);
    let (network, plain) = (Network::of(solution, group, version), solution.plain.clone());
    let topology = Topology { names, exchanges, queues, bindings, policies, design, manifest, network, plain, version };
    let mut compiler = Compiler { topology, group, version };
    let mut receivers = receivers_by_topic(solution, group);
    for topic in &solution.topics {
        let transport = topic.transport_in(Some(group));
        if transport.kind == Kind::RabbitMq {
            compiler.topic(&topic.name, &transport, &receivers.remove(topic.name.as_str()).unwrap_or_default());
        }
    }
    if group.settings.manifest && !compiler.topology.exchanges.is_empty() {
        compiler.manifest();
    }
    compiler.topology
}

/// The one spelling of "no delivery limit" that every version honours: on 3.12, -1 drops at the first requeue.
pub(crate) const NO_DELIVERY_LIMIT: i32 = i32::MAX;

struct Receiver<'a> {
    party: &'a str,
    patterns: Vec<&'a str>,
}

fn receivers_by_topic<'a>(solution: &'a Solution, group: &Group) -> HashMap<&'a str, Vec<Receiver<'a>>> {
    let mut by_topic: HashMap<_, Vec<Receiver>> = HashMap::new();
    for party in solution.parties.iter().filter(|party| party.exists_in(group)) {
        for pattern in party.receive.iter().map(|subscription| subscription.topic.as_str()) {
            let receivers = by_topic.entry(pattern::root(pattern)).or_default();
            match receivers.last_mut().filter(|receiver| receiver.party == party.name) {
                Some(receiver) if receiver.patterns.contains(&pattern) => {}
                Some(receiver) => receiver.patterns.push(pattern),
                None => receivers.push(Receiver { party: &party.name, patterns: vec![pattern] }),
            }
        }
    }
    by_topic
}

struct Compiler<'a> {
    topology: Topology,
    group: &'a Group,
    version: BrokerVersion,
}

impl Compiler<'_> {
    fn topic(&mut self, topic: &str, transport: &Transport, receivers: &[Receiver]) {
        let names = self.topology.names.clone();
        let dead_letters = names.dead_letter_exchange(topic);
        self.exchange(&dead_letters, Arguments::default());
        self.exchange(&names.exchange(topic), Arguments::default().with(argument::ALTERNATE_EXCHANGE, &*dead_letters));

        let undelivered = names.undelivered_queue(topic);
        self.queue(&undelivered, self.failure_queue_arguments());
        self.bind(&dead_letters, &undelivered, UNDELIVERED_KEY);
        // A shovel does not learn that a message reached no queue, as when this end is deployed later than the other.
        if transport.must_be_routable || self.topology.network.inbound.contains(topic) {
            self.bind(&dead_letters, &undelivered, &format!("{topic}.#"));
        }

        for receiver in receivers {
            self.receiver(&names, topic, transport, receiver);
        }
        if !receivers.is_empty() {
            self.topology.policies.push(TopicPolicy {
                topic: topic.into(),
                queue_type: transport.queue_type,
                parties: receivers.iter().map(|receiver| receiver.party.into()).collect(),
                priority: self.group.settings.policy_priority.into(),
                definition: self.policy_definition(transport),
            });
        }
    }

    fn receiver(&mut self, names: &Names, topic: &str, transport: &Transport, receiver: &Receiver) {
        let (queue, failed) = (names.queue(topic, receiver.party), names.dead_letter_queue(topic, receiver.party));
        let (dead_letters, key) = (names.dead_letter_exchange(topic), Names::dead_letter_key(receiver.party));
        self.queue(&failed, self.failure_queue_arguments());
        self.bind(&dead_letters, &failed, &key);

        self.queue(&queue, dead_lettering(transport.queue_type, transport.quorum_size, &dead_letters, Some(&key)));
        for pattern in &receiver.patterns {
            self.bind(&names.exchange(topic), &queue, pattern);
        }
        if transport.poison == Poison::NonBlocking {
            // Always quorum: a classic queue would drop a retry that comes due while the party's queue is full.
            let arguments = dead_lettering(QueueType::Quorum, transport.quorum_size, "", Some(&queue));
            self.queue(&names.retry_queue(topic, receiver.party), arguments);
        }
    }

    /// A stream drops whole segments, and never the newest, so the last entry always stays.
    fn manifest(&mut self) {
        let arguments = (Arguments::default().with(argument::QUEUE_TYPE, "stream"))
            .with("x-max-length-bytes", 32 << 20)
            .with("x-stream-max-segment-size-bytes", 8 << 20);
        let (name, arguments) = (self.topology.names.manifest(), self.marked(arguments));
        self.topology.manifest = Some(Queue { name, durable: true, auto_delete: false, arguments });
    }

    fn failure_queue_arguments(&self) -> Arguments {
        let settings = &self.group.settings;
        let is_quorum = settings.dead_letter_queue_type == QueueType::Quorum;
        typed(settings.dead_letter_queue_type, settings.dead_letter_quorum_size)
            .with_some(argument::DELIVERY_LIMIT, is_quorum.then_some(NO_DELIVERY_LIMIT))
    }

    /// Holds only keys that the queue type supports, for one other key makes the broker skip the whole policy.
    fn policy_definition(&self, transport: &Transport) -> Arguments {
        let overflow = match transport.overflow {
            Overflow::DeadLetterOldest if transport.queue_type == QueueType::Classic => "drop-head",
            _ => "reject-publish",
        };
        let mut definition = Arguments::default()
            .with(argument::POLICY_OVERFLOW, overflow)
            .with_some("message-ttl", transport.time_to_live.0.map(|span| span.millis()))
            .with_some(argument::POLICY_MAX_LENGTH, transport.max_length.0)
            .with_some(argument::POLICY_MAX_BYTES, transport.max_bytes.0);
        if transport.queue_type == QueueType::Quorum {
            return definition.with("delivery-limit", transport.delivery_limit);
        }
        if transport.queue_mode == QueueMode::Lazy && self.version.has_lazy_queues() {
            definition = definition.with("queue-mode", "lazy");
        }
        if transport.mirrored && self.version.has_mirroring() {
            definition = definition.with("ha-mode", "all").with("ha-sync-mode", "automatic");
        }
        definition
    }

    fn exchange(&mut self, name: &str, arguments: Arguments) {
        let (name, arguments) = (name.into(), self.marked(arguments));
        self.topology.exchanges.push(Exchange {
            name,
            kind: "topic".into(),
            durable: true,
            auto_delete: false,
            internal: false,
            arguments,
        });
    }

    fn queue(&mut self, name: &str, arguments: Arguments) {
        let (name, arguments) = (name.into(), self.marked(arguments));
        self.topology.queues.push(Queue { name, durable: true, auto_delete: false, arguments });
    }

    fn bind(&mut self, exchange: &str, queue: &str, key: &str) {
        self.topology.bindings.push(Binding {
            source: exchange.into(),
            destination: queue.into(),
            destination_type: Destination::Queue,
            routing_key: key.into(),
            arguments: Arguments::default(),
        });
    }

    fn marked(&self, arguments: Arguments) -> Arguments {
        arguments.with(OWNER_ARGUMENT, self.topology.names.owner())
    }
}

pub(crate) fn typed(queue_type: QueueType, quorum_size: u32) -> Arguments {
    Arguments::default()
        .with(argument::QUEUE_TYPE, queue_type.word())
        .with_some(argument::QUORUM_SIZE, (queue_type == QueueType::Quorum).then_some(quorum_size))
}

/// The route goes in the arguments, where no policy of someone else's can displace it.
pub(crate) fn dead_lettering(queue_type: QueueType, quorum_size: u32, exchange: &str, key: Option<&str>) -> Arguments {
    let is_quorum = queue_type == QueueType::Quorum;
    typed(queue_type, quorum_size)
        .with(argument::DEAD_LETTER_EXCHANGE, exchange)
        .with_some(argument::DEAD_LETTER_KEY, key)
        // Without reject-publish the broker silently falls back to at-most-once.
        .with_some(argument::DEAD_LETTER_STRATEGY, is_quorum.then_some("at-least-once"))
        .with_some(argument::OVERFLOW, is_quorum.then_some("reject-publish"))
}
