//! A broker made of lists, with numbers for messages. It panics where RabbitMQ would refuse, or would drop a message.

use std::collections::BTreeMap;

use harebell_model::compile::compile;
use harebell_model::pattern;
use harebell_model::plan::{Effect, Goal, Options, Plan, plan};
use harebell_model::solution::Solution;
use harebell_model::topology::{Observed, Policy, Topology};
use harebell_model::version::BrokerVersion;
use regex::Regex;

#[derive(Debug, Clone, Default)]
pub struct Broker {
    pub objects: Observed,
    pub messages: BTreeMap<String, Vec<u32>>,
}

pub fn topology(solution: &Solution) -> Topology {
    compile(solution, &solution.groups[0], BrokerVersion::new(4, 2))
}

impl Broker {
    pub fn observed(&self) -> Observed {
        let mut observed = self.objects.clone();
        for (queue, messages) in &self.messages {
            observed.loads.entry(queue.clone()).or_default().messages = Some(messages.len() as u64);
        }
        observed
    }

    pub fn plan(&self, solution: &Solution, options: &Options) -> Plan {
        plan(&topology(solution), &self.observed(), options)
    }

    pub fn deploy(&mut self, solution: &Solution) -> Plan {
        let plan = self.plan(solution, &Options::default());
        plan.effects().for_each(|effect| self.apply(effect));
        plan
    }

    /// False when there is no such exchange, which a sender would be told.
    pub fn publish(&mut self, exchange: &str, key: &str, id: u32) -> bool {
        let bindings =
            self.objects.bindings.iter().filter(|it| it.source == exchange && pattern::matches(&it.routing_key, key));
        for queue in bindings.map(|binding| &binding.destination).collect::<std::collections::BTreeSet<_>>() {
            self.messages.entry(queue.clone()).or_default().push(id);
        }
        self.objects.exchanges.iter().any(|it| it.name == exchange)
    }

    pub fn apply(&mut self, effect: &Effect) {
        let objects = &mut self.objects;
        let exists = |objects: &Observed, queue: &str| objects.queues.iter().any(|it| it.name == queue);
        match effect.clone() {
            Effect::DeclareExchange(exchange) => objects.exchanges.push(exchange),
            Effect::DeclareQueue(queue) => {
                assert!(!exists(objects, &queue.name), "{} exists", queue.name);
                objects.queues.push(queue);
            }
            Effect::TryQueue(trial, _) => assert!(!exists(objects, &trial.name)),
            Effect::Bind(binding) => {
                assert!(objects.exchanges.iter().any(|it| it.name == binding.source), "{binding:?}");
                let is_exchange = objects.exchanges.iter().any(|it| it.name == binding.destination);
                assert!(is_exchange || exists(objects, &binding.destination), "{binding:?}");
                objects.bindings.retain(|it| *it != binding);
                objects.bindings.push(binding);
            }
            Effect::Unbind(binding) => objects.bindings.retain(|it| *it != binding),
            Effect::DeleteExchange { name, bindings } => {
                objects.bindings.retain(|it| !bindings.contains(it));
                assert!(objects.bindings.iter().all(|it| it.source != name), "{name} is in use");
                objects.exchanges.retain(|it| it.name != name);
            }
            Effect::DeletePolicy(name) => objects.policies.retain(|it| it.name != name),
            Effect::PutPolicy(policy) => {
                objects.policies.retain(|it| it.name != policy.name);
                objects.policies.push(policy);
            }
            Effect::RequireIdle(queue) => {
                assert!(objects.loads.get(&queue).is_none_or(|load| load.consumers.is_empty()))
            }
            Effect::PutShovel { shovel, .. } => {
                assert!(exists(objects, &shovel.name), "{} would declare its own queue", shovel.name);
                objects.shovels.found.insert(shovel.name.clone(), shovel);
            }
            Effect::AwaitForwarded(queue) => assert!(objects.shovels.found.contains_key(&queue.name)),
            Effect::DeleteShovel(name) => drop(objects.shovels.found.remove(&name)),
            Effect::Collect(queue) => drop(self.messages.remove(&queue.name)),
            Effect::AppendManifest(design) => objects.manifest = Some(*design),
            Effect::DeleteManifest => {
                objects.queues.retain(|it| !it.name.ends_with("_Manifest"));
                objects.manifest = None;
            }
            Effect::Drain { from, to, goal } => {
                assert!(exists(objects, &from.name), "{from:?} is not there");
                let taken = self.messages.remove(&from.name).unwrap_or_default();
                if let Some((to, _)) = to.as_ref().filter(|_| !taken.is_empty()) {
                    let applies = |it: &&Policy| Regex::new(&it.pattern).unwrap().is_match(to);
                    let bounded =
                        objects.policies.iter().filter(applies).find(|it| it.definition.number("max-length").is_some());
                    assert_eq!(bounded, None, "{to} may refuse its backlog");
                }
                match to {
                    Some((to, _)) if exists(objects, &to) => self.messages.entry(to).or_default().extend(taken),
                    _ => assert!(taken.is_empty() && to.is_none(), "{} would lose {taken:?}", from.name),
                }
                if goal == Goal::Deleted {
                    objects.bindings.retain(|it| it.destination != from.name || it.routing_key != "_Restoring");
                    assert!(objects.bindings.iter().all(|it| it.destination != from.name), "{} is bound", from.name);
                    objects.queues.retain(|it| it.name != from.name);
                }
            }
        }
    }

    /// Its objects as sorted lines, to compare two brokers by.
    pub fn listing(&self) -> Vec<String> {
        let Observed { exchanges, queues, bindings, policies, .. } = &self.objects;
        let lists = serde_json::json!([exchanges, queues, bindings, policies]);
        let mut lines: Vec<_> =
            (0..4).flat_map(|list| lists[list].as_array().unwrap()).map(|it| it.to_string()).collect();
        lines.sort();
        lines
    }
}
