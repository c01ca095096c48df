//! Definitions and AsyncAPI as people have them. The broker and the official parser judge the exports elsewhere.

use harebell_model::diagnostic::Diagnostic;
use harebell_model::file;
use harebell_model::interchange::{FileFormat, asyncapi, definitions, parse};
use harebell_model::plain::LeftOut;
use harebell_model::solution::Solution;
use harebell_model::validate::validate;
use insta::assert_snapshot;

use crate::{SHOP, solution};

const ESTATE: &str = include_str!("../../../../examples/estate.json");
const FLEET: &str = include_str!("fleet.yaml");

fn imported(text: &str, vhost: &str) -> Result<(Solution, Vec<LeftOut>), Vec<Diagnostic>> {
    let mut solution = solution("name = 'S'");
    let left_out = match parse(text, None)? {
        (FileFormat::AsyncApi, document) => asyncapi::merge(&document, &mut solution)?,
        (_, document) => definitions::read(&document, vhost).map(|found| {
            solution.plain = found.plain;
            found.left_out
        })?,
    };
    let errors: Vec<_> = validate(&solution).into_iter().filter(Diagnostic::is_error).collect();
    if errors.is_empty() { Ok((solution, left_out)) } else { Err(errors) }
}

fn report(text: &str, vhost: &str) -> String {
    match imported(text, vhost) {
        Ok((solution, left_out)) => {
            file::write(&solution)
                + &left_out.iter().map(|it| format!("# {}: {}\n", it.what, it.why)).collect::<String>()
        }
        Err(errors) => errors.iter().map(|it| format!("{}: {}\n", it.code, it.message)).collect(),
    }
}

#[test]
fn one_vhost_of_rabbitmq_3_10_is_named_only_by_its_policies() {
    let text = r#"{ "rabbit_version": "3.10.8", "queues": [{ "name": "q", "durable": true }],
      "policies": [{ "vhost": "v", "name": "p", "pattern": "q", "definition": { "max-length": 1 } }] }"#;
    let found = definitions::vhosts(&parse(text, None).unwrap().1);
    assert_eq!(found, [definitions::VhostChoice { name: "v".into(), objects: 2 }]);
}

#[test]
fn a_whole_broker_gives_one_vhost_and_no_secret() {
    let text = r#"{ "rabbit_version": "3.7.4",
      "users": [{ "name": "app", "password_hash": "hunter2", "tags": "" }],
      "vhosts": [{ "name": "a", "metadata": { "default_queue_type": "quorum" }, "limits": [] }, { "name": "b" }, { "name": "idle" }],
      "permissions": [{ "user": "app", "vhost": "a", "configure": ".*", "write": ".*", "read": ".*" }],
      "parameters": [{ "vhost": "a", "component": "shovel", "name": "out", "value": { "src-uri": "amqp://app:hunter2@x" } }],
      "global_parameters": [{ "name": "cluster_name", "value": "rabbit@x" }],
      "policies": [{ "vhost": "a", "name": "p", "pattern": "^q", "apply-to": "queues", "priority": 2, "definition": { "expires": 60000 } }],
      "exchanges": [{ "vhost": "a", "name": "amq.topic", "type": "topic" }, { "vhost": "a", "name": "federation: x", "type": "x-federation-upstream", "arguments": { "x-internal-purpose": "federation" } }],
      "queues": [{ "vhost": "a", "name": "q", "durable": false, "auto_delete": true, "arguments": [] }, { "vhost": "a", "name": "amq.gen-1" }, { "vhost": "b", "name": "q" },
                 { "vhost": "a", "name": "u", "arguments": { "x-queue-type": "undefined" } }],
      "bindings": [{ "vhost": "a", "source": "amq.topic", "destination": "amq.gen-2", "destination_type": "queue", "routing_key": "" },
                   { "vhost": "a", "source": "amq.topic", "destination": "federation: x", "destination_type": "exchange", "routing_key": "" },
                   { "vhost": "a", "source": "", "destination": "q", "destination_type": "queue", "routing_key": "q" }] }"#;
    let choices = definitions::vhosts(&parse(text, None).unwrap().1);
    assert_eq!(choices.iter().map(|it| (&*it.name, it.objects)).collect::<Vec<_>>(), [("a", 9), ("b", 1), ("idle", 0)]);
    assert!(!report(text, "a").contains("hunter2"));
    assert_snapshot!(report(text, "a"));
}

#[test]
fn definitions_as_people_write_them_give_the_same_objects() {
    let clean = imported(ESTATE, "/").unwrap().0;
    let typed = [
        format!("\u{feff}{}", ESTATE.replace('\n', "\r\n")),
        ESTATE.replace(r#""vhost": "/", "#, "").replace(r#""vhosts": [{ "name": "/" }],"#, ""),
        (ESTATE.replace(r#", "durable": true, "auto_delete": false"#, "").replace(r#", "arguments": {}"#, ""))
            .replace(r#", "routing_key": """#, "")
            .replace(r#", "destination_type": "exchange""#, "")
            .replace(r#", "destination_type": "queue""#, ""),
        ESTATE
            .replace(r#""durable": true"#, r#""durable": "True""#)
            .replace(r#""priority": 1"#, r#""priority": "1""#)
            .replace("{}", "[]"),
        ESTATE.replace(r#""arguments": { "x-queue-type": "quorum", "#, r#""type": "quorum", "arguments": { "#),
        definitions::write(&clean, &solution("name = 'S'\ngroups.G.local = true").groups[0]),
    ];
    for text in typed {
        assert_eq!(imported(&text, "/").unwrap().0, clean, "{text}");
    }
}

#[test]
fn bad_definitions_say_where_and_why() {
    let texts = [
        "{\n  \"queues\": [\n    { \"name\": \"a\", },\n  ]\n}".into(),
        "{ \"users\": [{ \"password\": hunter2 }] }".into(),
        format!("{{ \"queues\": {} }}", "[".repeat(100_000)),
        r#"{ "openapi": "3.0.0" }"#.into(),
        r#"{ "queues": { "name": "a" }, "exchanges": [{ "type": "topic" }, { "name": "e", "durable": "sure" }, 5] }"#.into(),
        r#"{ "queues": [{ "name": "a" }, { "name": "a" }, { "name": "a", "durable": false }] }"#.into(),
        r#"{ "queues": [{ "name": "a" }], "bindings": [{ "source": "gone", "destination": "a" }, { "source": "amq.direct", "destination": "b" }] }"#.into(),
        format!("{{ \"queues\": [{}] }}", (0..50_001).map(|it| format!("{{\"name\":\"{it}\"}}")).collect::<Vec<_>>().join(",")),
        format!("{{ \"queues\": [] }}{}", " ".repeat(16 << 20)),
    ];
    assert_snapshot!(texts.map(|text: String| report(&text, "/")).join("--\n"));
}

#[test]
fn channels_become_topics_and_operations_subscriptions() {
    assert_snapshot!(report(FLEET, ""));
    assert_eq!(report(&format!("\u{feff}---\r\n{}", FLEET.replace('\n', "\r\n")), ""), report(FLEET, ""));

    let (mut solution, _) = imported(FLEET, "").unwrap();
    let once = solution.clone();
    asyncapi::merge(&parse(FLEET, None).unwrap().1, &mut solution).unwrap();
    assert_eq!(solution, once, "a second import adds nothing");
}

#[test]
fn an_export_gives_back_who_sends_and_receives_what() {
    let shop = solution(SHOP);
    let (back, left_out) = imported(&asyncapi::write(&shop, &shop.groups[0], 1), "").unwrap();
    let outline = |it: &Solution| {
        let patterns = it.parties.iter().flat_map(|party| {
            [&party.send, &party.receive]
                .map(|all| (party.name.clone(), all.iter().map(|it| it.topic.clone()).collect::<Vec<_>>()))
        });
        (it.topics.iter().map(|topic| topic.tree()).collect::<Vec<_>>(), patterns.collect::<Vec<_>>())
    };
    assert_eq!(outline(&back), outline(&shop));
    assert!(left_out.iter().any(|it| it.what.starts_with("the condition of")));
}

#[test]
fn bad_asyncapi_says_where_and_why() {
    let with = |rest: &str| format!("asyncapi: 3.0.0\ninfo: {{ title: App }}\n{rest}");
    let bomb: String =
        (1..12).map(|it| format!("x-{it}: &a{it} [{}]\n", vec![format!("*a{}", it - 1); 9].join(", "))).collect();
    let texts = [
        with("channels:\n  a:\n    address: b\n   title: hunter2\n"),
        with("channels:\n  a: {}\n  a: {}\n"),
        "asyncapi: 2.6.0\n".into(),
        with("operations:\n  o: { action: send, channel: { $ref: '#/channels/gone' } }\n"),
        with("channels:\n  a: { $ref: '#/channels/b' }\n  b: { $ref: '#/channels/a' }\n"),
        with(
            "channels:\n  a: { $ref: 'https://me:hunter2@specs.invalid/a.yaml?token=hunter2' }\n  b: { $ref: '../b.yaml?token=hunter2' }\n",
        ),
        with(
            "channels:\n  a: {}\noperations:\n  o: { action: publish, channel: { $ref: '#/channels/a' } }\n  p: { action: send, channel: a }\n",
        ),
        with(&format!("x-deep: {}{}\n", "[".repeat(70), "]".repeat(70))),
        with(&format!("x-0: &a0 lol\n{bomb}")),
    ];
    let report = texts.map(|text| report(&text, "")).join("--\n");
    assert!(!report.contains("hunter2"), "{report}");
    assert_snapshot!(report);
}
