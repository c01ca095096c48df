//! Hazards, and the picture of a vhost. Routing is checked against a real broker, in the system tests.

use std::collections::HashSet;

use harebell_model::explore::{ObjectGraph, Vhost};
use harebell_model::topology::Observed;
use harebell_model::version::BrokerVersion;
use insta::assert_snapshot;
use proptest::prelude::*;

use crate::{SHOP, seeded, solution};

fn drawn(text: &str, major: u32) -> ObjectGraph {
    let solution = solution(text);
    Vhost::new(&Observed::of_design(&solution, None), BrokerVersion::new(major, 0)).graph(&solution.plain)
}

fn hazards(objects: &str, major: u32) -> String {
    let hazards = drawn(&format!("name = 'S'\n{objects}"), major).hazards;
    hazards
        .iter()
        .map(|it| format!("{} {}: {}\n", if it.loses_messages { "!" } else { "?" }, it.kind, it.text))
        .collect()
}

#[test]
fn each_way_of_losing_a_dead_letter_is_found() {
    assert_snapshot!(hazards(
        r#"
bindings = [
  { source = "in", queue = "keeps key", key = "job" },
  { source = "in", queue = "fine", key = "dead" },
  { source = "dlx", queue = "dead", key = "dead" },
  { source = "rescued", queue = "dead", key = "other" },
  { source = "net", queue = "dead" },
]
[exchanges]
in.arguments.alternate-exchange = "gone"
dlx = {}
bare.type = "fanout"
net.type = "fanout"
rescued.arguments.alternate-exchange = "net"
[queues]
dead = {}
fine.arguments.x-dead-letter-exchange = "dlx"
"by alternate".arguments.x-dead-letter-exchange = "rescued"
missing.arguments.x-dead-letter-exchange = "gone"
unbound.arguments.x-dead-letter-exchange = "bare"
"keeps key".arguments.x-dead-letter-exchange = "dlx"
"wrong name".arguments = { x-dead-letter-exchange = "", x-dead-letter-routing-key = "daed" }
"by policy" = {}
holding = { type = "quorum", arguments = { x-dead-letter-exchange = "gone", x-dead-letter-strategy = "at-least-once", x-overflow = "reject-publish" } }
[policies.p]
pattern = "^by policy$"
definition.dead-letter-exchange = "gone"
"#,
        4
    ));
}

#[test]
fn a_cycle_loses_messages_only_when_no_consumer_has_a_part_in_it() {
    let cycle = |work: &str| {
        let queue = |name, to, more| {
            format!(
                "queues.{name}.arguments = {{ x-dead-letter-exchange = '', x-dead-letter-routing-key = '{to}'{more} }}\n"
            )
        };
        hazards(&(queue("work", "wait", work) + &queue("wait", "work", ", x-message-ttl = 5")), 4)
    };
    assert_eq!(
        cycle(""),
        "? dead_letter_cycle: Dead letters go round between wait and work, so a message that always fails never leaves\n"
    );
    assert!(cycle(", x-max-length = 9").starts_with("! dead_letter_cycle"));
    assert!(cycle(", x-max-length = 9, x-overflow = 'reject-publish'").starts_with('?'));
}

#[test]
fn limits_policies_and_features_are_judged_by_the_version() {
    let objects = r#"
exchanges.later = { type = "x-delayed-message", arguments.x-delayed-type = "direct" }
[queues]
usual.type = "quorum"
lifted = { type = "quorum", arguments.x-delivery-limit = 2147483647 }
negative = { type = "quorum", arguments.x-delivery-limit = -1 }
mirrored.type = "quorum"
transient.durable = false
lazy.arguments.x-queue-mode = "lazy"
[policies.ha]
pattern = "^mirrored"
definition = { ha-mode = "all", dead-letter-exchange = "amq.fanout" }
"#;
    assert_snapshot!([3, 4].map(|major| hazards(objects, major)).join("--\n"));
}

#[test]
fn what_harebell_designs_has_no_hazard() {
    let graph = drawn(SHOP, 4);
    assert!(graph.nodes.len() > 10);
    assert_eq!(graph.hazards, []);
}

#[test]
fn a_long_chain_is_drawn_from_left_to_right() {
    let links = (0..5_000).map(|it| format!("exchanges.e{it} = {{}}\n"));
    let bindings = (1..5_000).map(|it| format!("[[bindings]]\nsource = 'e{}'\nexchange = 'e{it}'\n", it - 1));
    let graph = drawn(&format!("name = 'S'\n{}", links.chain(bindings).collect::<String>()), 4);
    assert!(graph.nodes.iter().all(|it| it.name == format!("e{}", it.column) && it.row == 0.0));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_card_covers_another(routes in proptest::collection::vec((0..8, 0..14, 0..3), 0..30)) {
        let mut text = "name = 'S'\n".to_string();
        text.extend((0..8).map(|it| format!("exchanges.e{it} = {{}}\n")));
        for queue in 0..14 {
            let to = routes.iter().find(|it| (it.1, it.2) == (queue, 0)).map(|it| format!("x-dead-letter-exchange = 'e{}'", it.0));
            text += &format!("queues.q{queue}.arguments = {{ {} }}\n", to.unwrap_or_default());
        }
        for (from, to, kind) in HashSet::<_>::from_iter(routes).into_iter().filter(|it| it.2 > 0) {
            text += &format!("[[bindings]]\nsource = 'e{from}'\n{}\n", if kind == 1 { format!("queue = 'q{to}'") } else { format!("exchange = 'e{}'", to % 8) });
        }
        let nodes = drawn(&text, 4).nodes;
        prop_assert_eq!(nodes.len(), 22);
        for (index, a) in nodes.iter().enumerate() {
            prop_assert!(nodes[..index].iter().all(|b| a.column != b.column || (a.row - b.row).abs() >= 1.0), "{}", a.name);
        }
    }
}
