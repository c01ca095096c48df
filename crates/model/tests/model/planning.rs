//! What must hold of every plan.

use harebell_model::manifest::Design;
use harebell_model::names::Names;
use harebell_model::pattern;
use harebell_model::plan::{Effect, Options};
use harebell_model::solution::{Party, Solution};
use harebell_model::topology::*;
use proptest::prelude::*;
use regex::Regex;

use crate::simulation::Broker;
use crate::{designs, seeded};

fn deployed(solution: &Solution) -> Broker {
    let mut broker = Broker::default();
    broker.deploy(solution);
    broker
}

/// Takes the marker off some objects, as if someone else had made them.
fn disown(broker: &mut Observed, picks: &[bool]) -> Vec<String> {
    let exchanges = broker.exchanges.iter_mut().map(|it| (&it.name, &mut it.arguments));
    let objects = exchanges.chain(broker.queues.iter_mut().map(|it| (&it.name, &mut it.arguments)));
    let picked = objects.zip(picks).filter(|(_, picked)| **picked);
    picked.map(|((name, arguments), _)| arguments.0.remove("x-harebell-owner").map(|_| name.clone()).unwrap()).collect()
}

/// Senders that go on using the names of the first design, whatever is deployed.
struct Senders {
    topics: Vec<String>,
    /// The topic of each message that the broker took.
    taken: Vec<String>,
}

impl Senders {
    fn send(&mut self, broker: &mut Broker) {
        for topic in &self.topics {
            if broker.publish(&format!("Harebell.S.{topic}"), &format!("{topic}.A"), self.taken.len() as u32) {
                self.taken.push(topic.clone());
            }
        }
    }

    fn during<'a>(&mut self, broker: &mut Broker, effects: impl Iterator<Item = &'a Effect>) {
        for effect in effects {
            broker.apply(effect);
            self.send(broker);
        }
    }
}

/// The queue in which a party of the first design gets a topic's subtopic A, under the names of this design.
fn queue_in(solution: &Solution, topic: &str, party: &str) -> Option<String> {
    let is = |name: &str, was: &Option<String>, first: &str| was.as_deref().unwrap_or(name) == first;
    let topic = &solution.topics.iter().find(|it| is(&it.name, &it.was, topic))?.name;
    let Party { name, receive, .. } = solution.parties.iter().find(|it| is(&it.name, &it.was, party))?;
    let gets_it = receive.iter().any(|it| pattern::matches(&it.topic, &format!("{topic}.A")));
    gets_it.then(|| Names::new("S", &solution.groups[0].settings).queue(topic, name))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn planning_after_a_plan_finds_nothing(old in designs::deployable(), new in designs::successor(), last in designs::deployable()) {
        let mut broker = Broker::default();
        for solution in [old, new, last] {
            prop_assert!(broker.deploy(&solution).steps.iter().all(|step| step.blocked.is_none()));
            prop_assert_eq!(broker.deploy(&solution).steps, []);
        }
    }

    #[test]
    fn any_prefix_of_a_plan_is_safe_and_converges(old in designs::deployable(), new in designs::successor(), cut in any::<prop::sample::Index>()) {
        let (mut whole, mut cut_short) = (deployed(&old), deployed(&old));
        let plan = whole.deploy(&new);
        plan.effects().take(cut.index(plan.effects().count() + 1)).for_each(|effect| cut_short.apply(effect));

        let objects = &cut_short.objects;
        for queue in &objects.queues {
            let (Some(exchange), Some(key)) = (queue.arguments.text("x-dead-letter-exchange"), queue.arguments.text("x-dead-letter-routing-key")) else { continue };
            if !exchange.is_empty() && objects.bindings.iter().any(|it| it.destination == queue.name) {
                prop_assert!(objects.bindings.iter().any(|it| it.source == exchange && it.routing_key == key), "{} has no way out", queue.name);
            }
        }
        cut_short.deploy(&new);
        prop_assert_eq!(cut_short.listing(), whole.listing());
        prop_assert_eq!(cut_short.deploy(&new).steps, []);
    }

    #[test]
    fn each_party_queue_has_one_policy_and_other_queues_none(old in designs::deployable(), new in designs::successor(), is_busy in any::<bool>()) {
        let mut broker = deployed(&old);
        for queue in broker.objects.queues.iter().filter(|queue| is_busy && queue.name.ends_with("ing")) {
            broker.objects.loads.entry(queue.name.clone()).or_default().consumers.push("someone".into());
        }
        broker.deploy(&new);
        prop_assert_eq!(broker.deploy(&new).effects().count(), 0);
        let patterns: Vec<_> = broker.objects.policies.iter().map(|it| (Regex::new(&it.pattern).unwrap(), it.name.to_lowercase())).collect();
        for queue in &broker.objects.queues {
            let matching: Vec<_> = patterns.iter().filter(|(pattern, _)| pattern.is_match(&queue.name)).collect();
            let is_party = queue.arguments.text("x-dead-letter-exchange").is_some_and(|exchange| !exchange.is_empty());
            prop_assert_eq!(matching.len(), usize::from(is_party), "{}", queue.name);
            prop_assert!(matching.iter().all(|(_, name)| name.contains(queue.queue_type())));
        }
    }

    #[test]
    fn objects_that_are_not_ours_are_never_touched(
        old in designs::deployable(),
        new in designs::successor(),
        picks in proptest::collection::vec(proptest::bool::weighted(0.2), 30),
    ) {
        let mut broker = deployed(&old);
        let foreign = disown(&mut broker.objects, &picks);
        let theirs = |broker: &Broker| broker.objects.bindings.iter().filter(|it| foreign.contains(&it.source) || foreign.contains(&it.destination)).count();
        let before = theirs(&broker);
        for effect in broker.deploy(&new).effects() {
            let touched = match effect {
                Effect::DeclareExchange(Exchange { name, .. }) | Effect::DeleteExchange { name, .. } | Effect::DeclareQueue(Queue { name, .. }) => foreign.contains(name),
                Effect::Drain { from, to, .. } => foreign.contains(&from.name) || to.as_ref().is_some_and(|(to, _)| foreign.contains(to)),
                // Their bindings to a queue of ours go along when that is replaced.
                Effect::Bind(binding) | Effect::Unbind(binding) => foreign.contains(&binding.destination),
                Effect::PutPolicy(policy) => {
                    let pattern = Regex::new(&policy.pattern).unwrap();
                    foreign.iter().any(|name| pattern.is_match(name))
                }
                _ => false,
            };
            prop_assert!(!touched, "{:?}", effect);
        }
        prop_assert_eq!(theirs(&broker), before);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn an_interrupted_replacement_survives_another_design(
        (old, new) in designs::retyped(),
        cut in any::<prop::sample::Index>(),
        last in designs::successor(),
    ) {
        let mut broker = deployed(&old);
        Senders { topics: old.topics.iter().map(|it| it.name.clone()).collect(), taken: Vec::new() }.send(&mut broker);
        let count = |broker: &Broker| broker.messages.values().map(Vec::len).sum::<usize>();
        let (before, first) = (count(&broker), broker.plan(&new, &Options::default()));
        first.effects().take(cut.index(first.effects().count() + 1)).for_each(|effect| broker.apply(effect));
        broker.deploy(&last);
        prop_assert_eq!(broker.deploy(&last).effects().next().cloned(), None);
        prop_assert!(broker.objects.queues.iter().all(|queue| !queue.name.ends_with("_Hold") && !queue.name.ends_with("_Backlog")));
        prop_assert_eq!(count(&broker), before);
    }

    /// The deployment stops anywhere, and the next one either finishes it or rolls it back.
    #[test]
    fn no_message_is_lost_and_a_backlog_keeps_its_order(
        (old, new) in designs::kindred(),
        cut in any::<prop::sample::Index>(),
        rolls_back in any::<bool>(),
    ) {
        let mut broker = deployed(&old);
        let mut senders = Senders { topics: old.topics.iter().map(|it| it.name.clone()).collect(), taken: Vec::new() };
        (0..3).for_each(|_| senders.send(&mut broker));
        let backlog = senders.taken.len() as u32;

        let first = broker.plan(&new, &Options::default());
        senders.during(&mut broker, first.effects().take(cut.index(first.effects().count() + 1)));
        let last = if rolls_back { &old } else { &new };
        let options = Options { tried: vec![Design::resolve(&new, &new.groups[0])], ..Options::default() };
        let second = broker.plan(last, &options);
        senders.during(&mut broker, second.effects());
        prop_assert_eq!(broker.plan(last, &options).effects().next().cloned(), None);

        for (topic, party) in old.topics.iter().flat_map(|topic| old.parties.iter().map(move |party| (&topic.name, &party.name))) {
            let [Some(_), Some(_), Some(queue)] = [&old, &new, last].map(|design| queue_in(design, topic, party)) else { continue };
            let found = &broker.messages[&queue];
            let sent = (0..).zip(&senders.taken).filter(|(_, taken)| *taken == topic).map(|(id, _)| id);
            prop_assert_eq!(sent.filter(|id| !found.contains(id)).collect::<Vec<u32>>(), [0_u32; 0], "lost from {}", queue);
            prop_assert!(found.iter().filter(|id| **id < backlog).is_sorted(), "{}: {:?}", queue, found);
        }
    }
}
