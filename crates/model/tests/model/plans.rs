use harebell_model::compile::compile;
use harebell_model::plan::{Effect, Plan, plan};
use harebell_model::solution::Solution;
use harebell_model::topology::*;
use harebell_model::version::BrokerVersion;
use insta::assert_snapshot;
use proptest::prelude::*;
use regex::Regex;

use crate::{generate, seeded, solution};

const ONE: &str = r#"name = "S"
groups.Local.local = true
topics.T.transport = { must_be_routable = true }
parties.A.receive = ["T.#"]
parties.B.receive = ["T.x", "T.*.y"]
"#;

fn topology(solution: &Solution) -> Topology {
    compile(solution, &solution.groups[0], BrokerVersion::new(4, 2))
}

/// Does to a list of objects what the broker would. It panics where the broker would refuse.
fn apply(broker: &mut Observed, effect: &Effect) {
    match effect.clone() {
        Effect::DeclareExchange(exchange) => broker.exchanges.push(exchange),
        Effect::DeclareQueue(queue) => broker.queues.push(queue),
        Effect::Bind(binding) => {
            assert!(broker.exchanges.iter().any(|it| it.name == binding.source));
            assert!(broker.queues.iter().any(|it| it.name == binding.destination));
            broker.bindings.push(binding);
        }
        Effect::Unbind(binding) => broker.bindings.retain(|it| *it != binding),
        Effect::DeleteExchange(name) => {
            assert!(broker.bindings.iter().all(|it| it.source != name));
            broker.exchanges.retain(|it| it.name != name);
        }
        Effect::DeletePolicy(name) => broker.policies.retain(|it| it.name != name),
        Effect::PutPolicy(policy) => {
            broker.policies.retain(|it| it.name != policy.name);
            broker.policies.push(policy);
        }
    }
}

fn deploy(solution: &Solution, broker: &mut Observed) -> Plan {
    let plan = plan(&topology(solution), broker);
    plan.effects().for_each(|effect| apply(broker, effect));
    plan
}

fn deployed(text: &str) -> Observed {
    let mut broker = Observed::default();
    deploy(&solution(text), &mut broker);
    broker
}

/// The steps from a broker to a design, a line each.
fn steps(mut broker: Observed, text: &str) -> String {
    let lines = deploy(&solution(text), &mut broker).steps.into_iter().map(|step| {
        let changes = step.differences.iter().map(|it| format!("\n    {}: {:?} to {:?}", it.key, it.before, it.after));
        let blocked = step.blocked.map(|why| format!("\n    BLOCKED {why}")).unwrap_or_default();
        format!("{} {} {} [{}]{blocked}{}\n", step.action, step.kind, step.name, step.risk, changes.collect::<String>())
    });
    lines.collect()
}

fn foreign_queue(name: &str) -> Queue {
    Queue { name: name.into(), durable: true, auto_delete: false, arguments: Arguments::default() }
}

#[test]
fn a_quorum_topic_with_retries_becomes_these_objects() {
    let broker = deployed(
        r#"name = "S"
groups.Live = { local = true, instance = "I", dead_letter_queue_type = "quorum", topics.T.queue_type = "quorum" }
groups.Other.local = true
topics.T.transport = { poison = "non-blocking", max_length = 9 }
topics.M.transport.kind = "memory"
parties."A-1".receive = ["T.#", "T.#", "M"]
parties.Elsewhere = { receive = ["T.#"], groups = ["Other"] }
"#,
    );
    let objects = serde_json::json!([broker.exchanges, broker.queues, broker.bindings, broker.policies]);
    let lines =
        objects.as_array().unwrap().iter().flat_map(|list| list.as_array().unwrap()).map(|it| format!("{it}\n"));
    assert_snapshot!(lines.collect::<String>());
}

#[test]
fn classic_features_follow_the_version() {
    let solution = solution(&ONE.replace("must_be_routable = true", "queue_mode = \"lazy\", mirrored = true"));
    let keys = |minor| {
        let topology = compile(&solution, &solution.groups[0], BrokerVersion::new(3, minor));
        topology.policies[0].definition.0.keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keys(10), "ha-mode ha-sync-mode message-ttl overflow queue-mode");
    assert_eq!(keys(12), "ha-mode ha-sync-mode message-ttl overflow");
}

#[test]
fn a_first_deployment() {
    assert_snapshot!(steps(Observed::default(), ONE));
}

#[test]
fn a_removed_party_is_unbound_and_keeps_the_rest() {
    assert_snapshot!(steps(deployed(ONE), &ONE.replace("parties.B", "#")));
}

#[test]
fn a_removed_topic_keeps_its_dead_letter_route() {
    assert_snapshot!(steps(deployed(ONE), "name = \"S\"\ngroups.Local.local = true"));
}

#[test]
fn a_queue_of_another_type_keeps_its_own_policy() {
    let changed = ONE.replace("must_be_routable", "queue_type = \"quorum\", must_be_routable");
    assert_snapshot!(steps(deployed(ONE), &format!("{changed}parties.C.receive = [\"T\"]")));
}

#[test]
fn a_bound_below_the_backlog_is_destructive() {
    let mut broker = deployed(ONE);
    broker.depths.insert("Harebell.S.T.A".into(), 6);
    let bounded = |length| steps(broker.clone(), &ONE.replace("must_be", &format!("max_length = {length}, must_be")));
    assert!(bounded(5).contains("[destructive]") && bounded(6).contains("[safe]"));
}

#[test]
fn a_taken_name_stops_only_what_depends_on_it() {
    assert_snapshot!(steps(
        Observed { queues: vec![foreign_queue("Harebell.S.T.B_DeadLetters")], ..Default::default() },
        ONE
    ));
}

#[test]
fn an_exchange_that_others_use_stays() {
    let mut broker = deployed(ONE);
    broker.queues.push(foreign_queue("theirs"));
    broker.bindings.push(Binding { destination: "theirs".into(), ..broker.bindings.last().unwrap().clone() });
    let steps = steps(broker, "name = \"S\"\ngroups.Local.local = true");
    assert!(steps.contains("because the queue theirs still depends on it") && !steps.contains("-> theirs"), "{steps}");
}

#[test]
fn another_prefix_or_solution_is_not_ours() {
    for other in ["groups.Local.prefix = \"Test\"", "id = \"Other\""] {
        let steps = steps(deployed(ONE), &format!("{ONE}{other}"));
        assert!(
            !steps.is_empty() && steps.lines().all(|line| line.starts_with("create") || line.starts_with(' ')),
            "{steps}"
        );
    }
}

/// Takes the marker off some objects, as if someone else had made them.
fn disown(broker: &mut Observed, picks: &[bool]) -> Vec<String> {
    let exchanges = broker.exchanges.iter_mut().map(|it| (&it.name, &mut it.arguments));
    let objects = exchanges.chain(broker.queues.iter_mut().map(|it| (&it.name, &mut it.arguments)));
    let picked = objects.zip(picks).filter(|(_, picked)| **picked);
    picked.map(|((name, arguments), _)| arguments.0.remove("x-harebell-owner").map(|_| name.clone()).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn planning_after_a_plan_finds_only_what_was_blocked(solutions in proptest::collection::vec(generate::deployable(), 1..4)) {
        let mut broker = Observed::default();
        for (index, solution) in solutions.iter().enumerate() {
            let mut first = deploy(solution, &mut broker);
            first.steps.retain(|step| step.blocked.is_some());
            prop_assert!(index > 0 || first.steps.is_empty());
            prop_assert_eq!(plan(&topology(solution), &broker).fingerprint(), first.fingerprint());
        }
    }

    #[test]
    fn any_prefix_of_a_plan_is_safe_and_converges(old in generate::deployable(), new in generate::deployable(), cut in 0..40_usize) {
        let mut whole = Observed::default();
        deploy(&old, &mut whole);
        let mut cut_short = whole.clone();
        deploy(&new, &mut whole).effects().take(cut).for_each(|effect| apply(&mut cut_short, effect));

        for queue in &cut_short.queues {
            let (Some(exchange), Some(key)) = (queue.arguments.text("x-dead-letter-exchange"), queue.arguments.text("x-dead-letter-routing-key")) else { continue };
            if !exchange.is_empty() && cut_short.bindings.iter().any(|it| it.destination == queue.name) {
                prop_assert!(cut_short.bindings.iter().any(|it| it.source == exchange && it.routing_key == key), "{} has no way out", queue.name);
            }
        }
        deploy(&new, &mut cut_short);
        prop_assert_eq!(cut_short, whole);
    }

    #[test]
    fn each_party_queue_has_one_policy_and_other_queues_none(old in generate::deployable(), new in generate::deployable()) {
        let mut broker = Observed::default();
        deploy(&old, &mut broker);
        deploy(&new, &mut broker);
        let patterns: Vec<_> = broker.policies.iter().map(|it| (Regex::new(&it.pattern).unwrap(), it.name.to_lowercase())).collect();
        for queue in &broker.queues {
            let matching: Vec<_> = patterns.iter().filter(|(pattern, _)| pattern.is_match(&queue.name)).collect();
            let is_party = queue.arguments.text("x-dead-letter-exchange").is_some_and(|exchange| !exchange.is_empty());
            prop_assert_eq!(matching.len(), usize::from(is_party), "{}", queue.name);
            prop_assert!(matching.iter().all(|(_, name)| name.contains(queue.queue_type())));
        }
    }

    #[test]
    fn objects_that_are_not_ours_are_never_touched(
        old in generate::deployable(),
        new in generate::deployable(),
        picks in proptest::collection::vec(proptest::bool::weighted(0.2), 30),
    ) {
        let mut broker = Observed::default();
        deploy(&old, &mut broker);
        let foreign = disown(&mut broker, &picks);
        for effect in deploy(&new, &mut broker).effects() {
            let touched = match effect {
                Effect::DeclareExchange(Exchange { name, .. }) | Effect::DeleteExchange(name) | Effect::DeclareQueue(Queue { name, .. }) => foreign.contains(name),
                Effect::Bind(binding) | Effect::Unbind(binding) => foreign.contains(&binding.source) || foreign.contains(&binding.destination),
                Effect::PutPolicy(policy) => {
                    let pattern = Regex::new(&policy.pattern).unwrap();
                    foreign.iter().any(|name| pattern.is_match(name))
                }
                Effect::DeletePolicy(_) => false,
            };
            prop_assert!(!touched, "{:?}", effect);
        }
    }
}
