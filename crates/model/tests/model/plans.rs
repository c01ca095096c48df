//! Plans for particular changes.

use harebell_model::compile::compile;
use harebell_model::manifest::{Design, Manifest};
use harebell_model::plan::{Action, Effect, Options, Plan};
use harebell_model::topology::*;
use harebell_model::version::BrokerVersion;
use insta::assert_snapshot;
use serde_json::json;

use crate::simulation::{Broker, topology};
use crate::solution;

const ONE: &str = r#"name = "S"
groups.Local.local = true
topics.T.transport = { must_be_routable = true }
parties.A.receive = ["T.#"]
parties.B.receive = ["T.x", "T.*.y"]
"#;
const NOTHING: &str = "name = \"S\"\ngroups.Local.local = true";

fn deployed(text: &str) -> Broker {
    let mut broker = Broker::default();
    broker.deploy(&solution(text));
    broker
}

/// With one message for A, and one for both.
fn in_use(text: &str) -> Broker {
    let mut broker = deployed(text);
    broker.publish("Harebell.S.T", "T", 1);
    broker.publish("Harebell.S.T", "T.x", 2);
    broker
}

fn with(setting: &str) -> String {
    ONE.replace("must_be", &format!("{setting}, must_be"))
}

fn design(text: &str) -> Design {
    topology(&solution(text)).design
}

/// The steps from a broker to a design, a line each.
fn steps(mut broker: Broker, text: &str) -> String {
    lines(broker.deploy(&solution(text)))
}

fn lines(plan: Plan) -> String {
    let lines = plan.steps.into_iter().map(|step| {
        let changes = step.differences.iter().map(|it| format!("\n    {}: {:?} to {:?}", it.key, it.before, it.after));
        let blocked = step.blocked.map(|why| format!("\n    BLOCKED {why}")).unwrap_or_default();
        let messages = step.messages.filter(|it| *it > 0).map(|it| format!(" {it} messages")).unwrap_or_default();
        let drift = if step.drift { " DRIFT" } else { "" };
        format!(
            "{} {} {} [{}]{messages}{drift}{blocked}{}\n",
            step.action,
            step.kind,
            step.name,
            step.risk,
            changes.collect::<String>()
        )
    });
    lines
        .chain(plan.warnings.into_iter().map(|warning| format!("WARNING {warning}\n")))
        .collect::<String>()
        .replace("Harebell.S.", "")
}

fn foreign_queue(name: &str) -> Queue {
    Queue { name: name.into(), durable: true, auto_delete: false, arguments: Arguments::default() }
}

fn policy(name: &str, pattern: &str, priority: i64, definition: serde_json::Value) -> Policy {
    Policy {
        name: name.into(),
        pattern: pattern.into(),
        apply_to: "all".into(),
        priority,
        definition: definition.into(),
    }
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
    assert_snapshot!(broker.listing().join("\n"));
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
    assert_snapshot!(steps(Broker::default(), ONE));
}

#[test]
fn a_topic_is_removed_as_far_as_its_queues_are_empty() {
    let mut broker = deployed(ONE);
    broker.publish("Harebell.S.T", "T", 1);
    assert_snapshot!(steps(broker.clone(), NOTHING));

    let collecting = broker.plan(&solution(NOTHING), &Options { collect: true, ..Options::default() });
    collecting.effects().for_each(|effect| broker.apply(effect));
    assert!(lines(collecting).contains("remove queue T.A [destructive] 1 messages\n"));
    assert_eq!(broker.listing(), [""; 0]);
}

#[test]
fn a_bounded_queue_changes_its_type_unless_it_has_a_consumer() {
    let mut broker = in_use(&with("max_length = 5"));
    broker.objects.loads.entry("Harebell.S.T.B".into()).or_default().consumers.push("worker-1".into());
    assert_snapshot!(steps(broker, &with("max_length = 5, queue_type = 'quorum'")));
}

#[test]
fn a_replacement_that_finds_a_consumer_half_way_gives_the_messages_back() {
    let (mut broker, quorum) = (in_use(ONE), solution(&with("queue_type = 'quorum'")));
    let plan = broker.plan(&quorum, &Options::default());
    plan.effects().take_while(|effect| !matches!(effect, Effect::Drain { .. })).for_each(|effect| broker.apply(effect));
    broker.publish("Harebell.S.T", "T", 3);
    broker.objects.loads.entry("Harebell.S.T.A".into()).or_default().consumers.push("late".into());

    broker.deploy(&quorum);
    assert_eq!(broker.messages["Harebell.S.T.A"], [1, 2, 3]);
    assert!(
        lines(broker.deploy(&quorum))
            .starts_with("replace queue T.A [disruptive] 3 messages\n    BLOCKED T.A has consumers attached: late.")
    );
}

#[test]
fn a_renamed_topic_keeps_its_old_exchange_until_the_rename_is_forgotten() {
    let mut broker = in_use(&ONE.replace("parties.B", "#"));
    let forgotten = ONE.replace("parties.B", "#").replace("T.", "U.");
    let renaming = lines(broker.deploy(&solution(&format!("{forgotten}topics.U.was = 'T'"))));
    assert_snapshot!(format!("{renaming}\n{}", steps(broker, &forgotten)));
}

#[test]
fn a_rename_is_followed_back_by_the_manifest_and_across_several_by_the_history() {
    let named = |name: &str, was: &str| {
        format!("{}parties.{name}.was = '{was}'", ONE.replace("parties.A", &format!("parties.{name}")))
    };
    let (second, third) = (named("A2", "A"), named("A3", "A2"));
    let history = Options { earlier: vec![design(&third), design(&second), design(ONE)], ..Options::default() };
    let mut broker = in_use(ONE);
    let mut deploy = |text: &str, options: &Options, party: &str| {
        broker.plan(&solution(text), options).effects().for_each(|effect| broker.apply(effect));
        assert_eq!(broker.messages[&format!("Harebell.S.T.{party}")], [1, 2], "{party}");
    };
    deploy(&second, &Options::default(), "A2");
    deploy(ONE, &Options::default(), "A");
    deploy(&third, &history, "A3");
    deploy(ONE, &history, "A");
}

#[test]
fn a_bound_below_the_backlog_is_destructive() {
    let bounded = |length| steps(in_use(ONE), &with(&format!("max_length = {length}")));
    assert!(bounded(1).contains("[destructive] 3 messages") && !bounded(2).contains("[destructive]"));
}

#[test]
fn starting_to_drop_the_oldest_of_an_overfull_queue_is_destructive() {
    let dropping = with("max_length = 1, overflow = 'dead-letter-oldest'");
    assert!(steps(in_use(&with("max_length = 1")), &dropping).contains("[destructive]"));
}

#[test]
fn a_queue_that_is_given_up_gets_its_bound_back() {
    let (mut broker, quorum) =
        (in_use(&with("max_length = 5")), solution(&with("max_length = 5, queue_type = 'quorum'")));
    let plan = broker.plan(&quorum, &Options::default());
    plan.effects().take_while(|effect| !matches!(effect, Effect::Drain { .. })).for_each(|effect| broker.apply(effect));
    broker.objects.loads.entry("Harebell.S.T.A".into()).or_default().obstacle = Some("stuck".into());
    broker.deploy(&quorum);
    let bounds: Vec<_> = broker.objects.policies.iter().map(|it| it.definition.number("max-length")).collect();
    assert_eq!(bounds, [Some(5); 2]);
}

#[test]
fn dead_letters_are_not_moved_to_where_a_policy_could_drop_them() {
    let mut broker = deployed(ONE);
    broker.publish("Harebell.S.T_DeadLetterExchange", "_DeadLetters.A", 1);
    broker.objects.policies.push(policy("harmless", "_DeadLetters$", 9, json!({ "queue-version": 2 })));
    broker.objects.policies.push(policy("tidy", "_DeadLetters$", 1, json!({ "max-length": 10 })));
    let renamed = format!("{}parties.C.was = 'A'", ONE.replace("parties.A", "parties.C"));
    for design in [renamed, format!("{ONE}groups.Local.dead_letter_queue_type = 'quorum'")] {
        let mut broker = broker.clone();
        assert!(lines(broker.deploy(&solution(&design))).contains("where the policy tidy sets max-length"));
        assert_eq!(broker.messages["Harebell.S.T.A_DeadLetters"], [1]);
    }
}

#[test]
fn a_forgotten_rename_is_followed_by_a_group_that_missed_it() {
    let forgotten = ONE.replace("parties.A", "parties.C");
    let earlier = vec![design(&format!("{forgotten}parties.C.was = 'A'")), design(ONE)];
    let options = Options { earlier, ..Options::default() };
    let moves = |broker: Broker| lines(broker.plan(&solution(&forgotten), &options)).contains("move queue T.C ");
    assert!(moves(in_use(ONE)));
    assert!(!moves(in_use(&format!("{ONE}parties.C.receive = ['T.#']"))), "a later A is another party");
}

#[test]
fn a_deployment_that_only_removes_is_recorded_and_clears_an_old_resubmit_away() {
    let (mut broker, smaller) = (in_use(ONE), ONE.replace("parties.B", "#"));
    broker.deploy(&solution(&smaller));
    broker.messages.clear();
    let route = Binding {
        source: "Harebell.S._Resubmit.1".into(),
        destination: "Harebell.S.T.B".into(),
        ..broker.objects.bindings[0].clone()
    };
    broker.objects.bindings.push(route);
    let steps = steps(broker, &smaller);
    assert!(steps.ends_with("update manifest _Manifest [safe]\n") && !steps.contains("BLOCKED"), "{steps}");
}

#[test]
fn a_taken_name_stops_only_what_depends_on_it() {
    let mut broker = Broker::default();
    broker.objects.queues.push(foreign_queue("Harebell.S.T.B_DeadLetters"));
    assert_snapshot!(steps(broker, ONE));
}

#[test]
fn other_policies_are_reported_where_they_reach_our_queues() {
    let mut broker = deployed(ONE);
    broker.objects.policies.extend([
        policy("urgent", r"\.A$", 100, json!({ "max-length": 1 })),
        policy("usual", r"^(?!amq\.).*", 0, json!({ "message-ttl": 60000 })),
        policy("quorum only", ".*", 500, json!({ "delivery-limit": 3 })),
    ]);
    broker.objects.operator_policies.push(policy(
        "cap",
        r"\.B$",
        0,
        json!({ "message-ttl": 1000, "overflow": "reject-publish" }),
    ));
    assert_snapshot!(format!("{}\n{}", steps(broker.clone(), ONE), steps(broker, &with("queue_type = 'quorum'"))));
}

#[test]
fn an_exchange_that_others_use_stays() {
    let mut broker = deployed(ONE);
    let objects = &mut broker.objects;
    objects.queues.push(foreign_queue("theirs"));
    objects.bindings.push(Binding { destination: "theirs".into(), ..objects.bindings.last().unwrap().clone() });
    let steps = steps(broker, NOTHING);
    assert!(steps.contains("because the queue theirs still depends on it") && !steps.contains("-> theirs"), "{steps}");
}

#[test]
fn another_prefix_or_solution_is_not_ours() {
    for other in ["groups.Local.prefix = \"Test\"", "id = \"Other\""] {
        let mut broker = deployed(ONE);
        broker.objects.manifest = None;
        let steps = broker.deploy(&solution(&format!("{ONE}{other}"))).steps;
        assert!(!steps.is_empty() && steps.iter().all(|step| step.action == Action::Create), "{steps:?}");
    }
}

#[test]
fn drift_is_told_from_a_change_of_the_design() {
    let mut broker = deployed(ONE);
    broker.objects.bindings.retain(|binding| binding.routing_key != "T.x");
    broker.objects.policies[0].priority = 7;
    let mut plan = broker.plan(&solution(&ONE.replace("T.*.y", "T.z")), &Options::default());
    plan.mark_drift(&topology(&solution(ONE)), &broker.objects);
    assert_snapshot!(lines(plan));
}

#[test]
fn the_manifest_holds_what_has_an_effect_and_no_login() {
    let conditional = format!(
        "{}conditions.C = {{ body = true, op = 'empty' }}",
        ONE.replace("[\"T.#\"]", "[{ topic = 'T.#', when = 'C' }]")
    );
    assert!(steps(deployed(ONE), &conditional).starts_with("update manifest _Manifest [safe]\n    Added condition C"));
    assert_eq!(
        steps(deployed(ONE), &format!("{ONE}description = 'x'\nconditions.Idle = {{ body = true, op = 'empty' }}")),
        ""
    );

    let every_key = solution(include_str!("every-key.toml"));
    let entry = Manifest { author: "someone".into(), ..Manifest::new(&every_key, &every_key.groups[1], 7) };
    let text = serde_json::to_string(&entry).unwrap();
    assert!(["PASS", "harebell", ".pem"].iter().all(|private| !text.contains(private)));
    assert_eq!(
        Manifest::parse(text.replace("\"prefetch\"", "\"later\":\"1\",\"prefetch\"").as_bytes()),
        Ok(Some(entry))
    );
    assert_eq!(Manifest::parse(br#"{"format": 2}"#), Err(2));
    assert_snapshot!(text);
}
