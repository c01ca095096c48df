//! Plain objects in a file, under edits, and in single plans.

use harebell_model::edit::apply;
use harebell_model::file;
use harebell_model::plan::{Options, Plan};
use harebell_model::solution::Solution;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::simulation::Broker;
use crate::{problems, solution};

const YARD: &str = r#"name = "Yard"
groups.G.local = true
bindings = [{ source = "in", queue = "work", key = "a" }, { source = "dlx", queue = "dead" }]
exchanges = { in.type = "topic", dlx.type = "fanout" }
queues = { work.arguments = { x-dead-letter-exchange = "dlx", x-max-priority = 5 }, dead = {} }
"#;

fn edited(start: &Solution, edits: impl IntoIterator<Item = Value>) -> Solution {
    edits
        .into_iter()
        .fold(start.clone(), |it, edit| apply(&it, serde_json::from_value(edit).unwrap(), Some(start)).unwrap().0)
}

fn element(kind: &str, name: &str) -> Value {
    json!({ "kind": kind, "name": name })
}

fn to_quorum() -> Value {
    json!({ "type": "set_queue_type", "name": "work", "to": "quorum" })
}

fn delete(kind: &str, name: &str) -> Value {
    json!({ "type": "set_removal", "element": element(kind, name), "remove": true })
}

/// The yard as deployed, with three messages in `work`.
fn busy_yard(more: &str) -> (Solution, Broker) {
    let (yard, mut broker) = (solution(&format!("{YARD}{more}")), Broker::default());
    broker.deploy(&yard);
    broker.messages.insert("work".into(), vec![1, 2, 3]);
    (yard, broker)
}

fn lines(plan: &Plan) -> String {
    let steps = plan.steps.iter().map(|it| {
        let blocked = it.blocked.as_ref().map(|why| format!(" | {why}")).unwrap_or_default();
        format!("{} {} {} ({}){blocked}\n", it.action, it.kind, it.name, it.risk)
    });
    steps.chain(plan.warnings.iter().map(|it| format!("warning: {it}\n"))).collect()
}

#[test]
fn mistakes_are_named_with_their_lines() {
    let unreadable = r#"name = "S"
bindings = [{ source = "a" }, { source = "a", queue = "b", routing_key = "c" }]
queues.orders.eu = {}
queues.both = { type = "classic", arguments.x-queue-type = "quorum" }
policies.p = { definition = { expires = 1979-05-27 } }
"#;
    let invalid = r#"name = "S"
groups.G.local = true
exchanges."amq.mine" = {}
exchanges.orders.type = "topik"
queues."Harebell.S.Q" = {}
queues.ttl.arguments.x-message-ttl = "60000"
queues.brief = { type = "quorum", durable = false }
queues.prior = { type = "quorum", arguments.x-max-priority = 3 }
queues."..".was = "ttl"
policies.p = { pattern = "(", apply_to = "queue", definition = { expires = 1 } }
[[bindings]]
source = "order"
queue = "ttl"
[[bindings]]
source = "amq.topic"
queue = "orders"
"#;
    assert_snapshot!([unreadable, invalid].map(problems).join("--\n"));
}

#[test]
fn arguments_keep_their_types_through_a_form() {
    let arguments =
        "{ a = 1, b = 1.0, c = '1', d = 9007199254740993, e = [1, 'x'], f = { g = false }, h = 'undefined' }";
    let start = solution(&format!("name = 'S'\nqueues.q.arguments = {arguments}"));
    let queue = json!(start.plain.queues[0]);
    assert_eq!(queue["arguments"][3], json!({ "key": "d", "type": "integer", "value": "9007199254740993" }));
    assert_eq!(edited(&start, [json!({ "type": "set_queue", "queue": queue })]), start);

    let typed = json!({ "type": "add_queue", "queue": { "name": "r", "arguments": [{ "key": "n", "type": "integer", "value": "1,5" }] } });
    assert_eq!(
        serde_json::from_value::<harebell_model::edit::Edit>(typed).unwrap_err().to_string(),
        "n must be a whole number"
    );
}

#[test]
fn references_follow_a_rename() {
    let start = solution(&format!("{YARD}policies.p = {{ pattern = 'x', definition.dead-letter-exchange = 'dlx' }}"));
    let renames = [("exchange", "dlx"), ("queue", "work"), ("policy", "p")];
    let renames = renames
        .map(|(kind, name)| json!({ "type": "rename", "element": element(kind, name), "to": format!("{name}.2") }));
    assert_snapshot!(file::write(&edited(
        &start,
        renames.into_iter().chain([json!({ "type": "set_queue_type", "name": "work.2", "to": "quorum" })])
    )));
}

#[test]
fn only_what_is_marked_is_deleted_and_a_queue_only_when_it_is_empty() {
    let (yard, mut broker) = busy_yard("");
    let forgotten = edited(&yard, [json!({ "type": "remove", "element": element("queue", "work") })]);
    assert_eq!((forgotten.plain.len(), broker.deploy(&forgotten).steps), (4, vec![]));

    let marked = edited(&yard, [delete("queue", "work"), delete("exchange", "dlx"), delete("exchange", "in")]);
    let first = lines(&broker.deploy(&marked));
    assert_snapshot!(
        [first, lines(&broker.plan(&marked, &Options { collect: true, ..Options::default() }))].join("--\n")
    );
    assert_eq!(edited(&marked, [json!({ "type": "forget_deleted" })]).plain.len(), 1);
}

#[test]
fn a_replacement_is_blocked_where_it_could_lose_a_message() {
    let set = |key: &str, value: i64| {
        let arguments = json!([{ "key": key, "type": "integer", "value": value.to_string() }]);
        json!({ "type": "set_queue", "queue": { "name": "work", "arguments": arguments } })
    };
    let plan = |more: &str, edit: Value, prepare: fn(&mut Broker)| {
        let (yard, mut broker) = busy_yard(more);
        prepare(&mut broker);
        lines(&broker.plan(&edited(&yard, [edit]), &Options::default()))
    };
    fn work(broker: &mut Broker) -> &mut harebell_model::topology::Queue {
        broker.objects.queues.iter_mut().find(|it| it.name == "work").unwrap()
    }
    let plans = [
        plan("", set("x-max-length", 3), |_| {}),
        plan("", set("x-max-length", 2), |_| {}),
        plan("", set("x-max-length-bytes", 1 << 30), |_| {}),
        plan("", set("x-expires", 5_000), |_| {}),
        plan("", set("x-message-ttl", 1_000), |_| {}),
        plan("", json!({ "type": "set_queue_type", "name": "work", "to": "stream" }), |_| {}),
        plan("", to_quorum(), |it| work(it).auto_delete = true),
        plan("", to_quorum(), |it| {
            it.objects.loads.entry("work".into()).or_default().consumers.push("worker-1".into())
        }),
        plan("", to_quorum(), |it| {
            let (mut retries, name) = (work(it).clone(), "work_Hold".into());
            retries.name = name;
            it.objects.queues.push(retries);
        }),
        plan("", to_quorum(), |it| {
            let arguments = json!({ "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "work" });
            it.objects.queues.push(
                serde_json::from_value(
                    json!({ "name": "retry", "durable": true, "auto_delete": false, "arguments": arguments }),
                )
                .unwrap(),
            );
            it.messages.insert("retry".into(), vec![4]);
        }),
        plan("", to_quorum(), |it| {
            let policy = json!({ "name": "cap", "pattern": "", "apply-to": "queues", "priority": 0, "definition": { "message-ttl": 5 } });
            it.objects.operator_policies.push(serde_json::from_value(policy).unwrap());
        }),
        plan(
            "policies.lazy = { pattern = 'work', definition = { queue-mode = 'lazy', max-length = 50 } }",
            to_quorum(),
            |_| {},
        ),
    ];
    assert_snapshot!(plans.join("--\n"));
}

#[test]
fn a_policy_is_held_back_while_it_would_drop_messages() {
    let plan = |pattern: &str, definition: &str| {
        let (_, mut broker) = busy_yard("");
        broker.messages.insert("dead".into(), vec![4, 5, 6]);
        let changed =
            solution(&format!("{YARD}policies.p = {{ pattern = '{pattern}', definition = {{ {definition} }} }}"));
        lines(&broker.plan(&changed, &Options::default()))
    };
    assert_snapshot!(
        [
            plan("dead", "max-length = 3"),
            plan("dead", "max-length = 2, overflow = 'reject-publish'"),
            plan("work", "max-length = 2"),
            plan("", "max-length = 2"),
            plan("work", "expires = 1000"),
            plan("work", "ha-mode = 'all'"),
            plan("dead", "max-length = 2, dead-letter-exchange = 'nope'"),
        ]
        .concat()
    );
}

#[test]
fn drift_is_what_the_last_deployment_would_mend() {
    let (yard, mut broker) = busy_yard("");
    broker.objects.bindings.retain(|it| it.destination != "dead");
    broker.objects.bindings[0].routing_key = "by hand".into();
    let mut plan = broker.plan(&edited(&yard, [to_quorum()]), &Options::default());
    plan.mark_drift(&crate::simulation::topology(&yard), &broker.objects);
    let marks: Vec<_> = plan.steps.iter().map(|it| (&*it.name, it.drift)).collect();
    assert_eq!(marks, [("dlx -> dead ()", true), ("in -> work (a)", true), ("work", false)]);
    assert_eq!(plan.warnings, ["The binding in -> work (by hand) is not in the solution, and is left as it is"]);
}

fn effect_names(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().filter(|it| it.blocked.is_none()).map(|it| &*it.name).collect()
}

#[test]
fn a_policy_is_written_after_the_route_that_it_dead_letters_through() {
    let mut broker = Broker::default();
    let start = "name = 'Yard'\ngroups.G.local = true\nqueues.work = {}\n";
    broker.deploy(&solution(start));
    broker.messages.insert("work".into(), vec![1, 2, 3]);
    let route = "queues.dead = {}\nexchanges = { dlx.type = 'fanout', on.type = 'fanout' }
        bindings = [{ source = 'dlx', exchange = 'on' }, { source = 'on', queue = 'dead' }]
        policies.p = { pattern = '^work$', definition = { max-length = 1, dead-letter-exchange = 'dlx' } }";
    let plan = broker.plan(&solution(&format!("{start}{route}")), &Options::default());
    assert_eq!(effect_names(&plan), ["dlx", "on", "dead", "dlx -> exchange on ()", "on -> dead ()", "p"]);
}

#[test]
fn a_quorum_queue_is_not_made_to_drop_what_it_holds() {
    let yard = |policy: &str| {
        solution(&format!(
            "name = 'Yard'\ngroups.G.local = true\nqueues.q.type = 'quorum'\n[policies.p]\npattern = 'q'\n{policy}"
        ))
    };
    let mut broker = Broker::default();
    broker.deploy(&yard("definition = { dead-letter-exchange = 'gone', dead-letter-strategy = 'at-least-once', overflow = 'reject-publish' }"));
    broker.messages.insert("q".into(), vec![1, 2, 3]);
    let blocked = |broker: &Broker, policy| {
        broker.plan(&yard(policy), &Options::default()).steps[0].blocked.clone().unwrap_or_default()
    };
    assert!(
        blocked(&broker, "definition = { max-length = 1, overflow = 'reject-publish-dlx' }")
            .contains("would drop those over")
    );
    assert_eq!(blocked(&broker, "remove = true"), "");
    broker.objects.loads.entry("q".into()).or_default().held_dead_letters = 2;
    assert!(blocked(&broker, "remove = true").contains("the 2 dead letters"));
}

#[test]
fn a_queue_keeps_its_name_while_another_dead_letters_to_it_by_that() {
    let start = solution(
        "name = 'Yard'\ngroups.G.local = true\nqueues.dead = {}
        queues.work.arguments = { x-dead-letter-exchange = '', x-dead-letter-routing-key = 'dead' }
        policies.p = { pattern = '^dead$', definition.max-length = 9 }",
    );
    let (mut broker, renamed) = (
        Broker::default(),
        edited(&start, [json!({ "type": "rename", "element": element("queue", "dead"), "to": "failed" })]),
    );
    broker.deploy(&start);
    let plan = broker.plan(&renamed, &Options::default());
    assert_eq!(effect_names(&plan), ["failed", "work", "failed"]);
    assert!(plan.steps[2].reason.contains("not get the same policy"));
    broker.objects.loads.entry("work".into()).or_default().consumers.push("worker".into());
    assert_eq!(effect_names(&broker.plan(&renamed, &Options::default())), ["failed"]);
}
