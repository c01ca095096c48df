//! The planner's generated cases, on a real broker: it must end up as the model's simulated one does.

#[path = "../../crates/model/tests/model/designs.rs"]
mod designs;
#[path = "../../crates/model/tests/model/simulation.rs"]
mod simulation;

use futures::StreamExt;
use harebell_model::file;
use harebell_model::solution::Solution;
use harebell_model::topology::Observed;
use harebell_tests::{Cli, Vhost};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::from_value;

use self::simulation::Broker;

async fn agree(cases: usize) {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() });
    let pairs = prop_oneof![designs::kindred(), (designs::deployable(), designs::successor())];
    let pairs: Vec<_> = (0..cases).map(|_| pairs.new_tree(&mut runner).unwrap().current()).collect();
    futures::stream::iter(pairs).for_each_concurrent(8, |(old, new)| deploy_in_turn([old, new])).await;
}

async fn deploy_in_turn(solutions: [Solution; 2]) {
    let (vhost, mut simulated) = (Vhost::create().await, Broker::default());
    let (cli, amqp) = (Cli::for_vhost(&vhost), vhost.amqp().await);
    for solution in solutions {
        let dead_letters = format!("dead_letter_queue_type = '{}'", solution.groups[0].settings.dead_letter_queue_type);
        let design = file::write(&Solution { groups: Vec::new(), ..solution.clone() });
        cli.import(&format!("{design}{}{dead_letters}", vhost.group("Test"))).await;
        let is_blocked = simulated.deploy(&solution).steps.iter().any(|step| step.blocked.is_some());
        cli.run(&["deploy", "--yes"]).await.exits(if is_blocked { 4 } else { 0 });

        let mut found = vhost.management.definitions().await;
        let mut list = |kind: &str| found[kind].take();
        let objects = Observed {
            exchanges: from_value(list("exchanges")).unwrap(),
            queues: from_value(list("queues")).unwrap(),
            bindings: from_value(list("bindings")).unwrap(),
            policies: from_value(list("policies")).unwrap(),
            ..Observed::default()
        };
        assert_eq!(Broker { objects, ..Broker::default() }.listing(), simulated.listing(), "{design}");
        for (queue, messages) in &simulated.messages {
            assert_eq!(amqp.ready(queue).await as usize, messages.len(), "{queue} in {design}");
        }
        for topic in solution.topics.iter().map(|topic| &topic.name) {
            let (exchange, key) = (format!("Harebell.S.{topic}"), format!("{topic}.A"));
            if simulated.objects.bindings.iter().any(|it| it.source == exchange && it.routing_key.ends_with(['#', 'A']))
            {
                amqp.publish(&exchange, &key, b"", Default::default()).await;
                simulated.publish(&exchange, &key, 0);
            }
        }
    }
    vhost.management.delete("vhosts/{vhost}").await;
}

#[tokio::test]
async fn a_few_generated_deployments_end_as_simulated() {
    agree(6).await;
}

#[tokio::test]
#[ignore = "long: `cargo xtask test --full` runs it"]
async fn many_generated_deployments_end_as_simulated() {
    agree(40).await;
}
