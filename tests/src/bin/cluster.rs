//! Lends a cluster to a browser test, until its input ends. It starts with one node, and answers each line.
//!
//! The line `grow` adds a node. Any other is run by a shell that has RabbitMQ's tools. The answer is the nodes' ports.

use harebell_tests::Cluster;
use serde_json::{Value, json};

#[tokio::main]
async fn main() {
    let mut cluster = Cluster::start(1).await;
    answer(&cluster);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        match &*line {
            "grow" => cluster.grow(1).await,
            command => cluster.shell(command).await,
        }
        answer(&cluster);
    }
}

fn answer(cluster: &Cluster) {
    let nodes =
        cluster.nodes.iter().map(|it| json!({ "amqp": it.amqp.to_string(), "management": it.management.to_string() }));
    println!("{}", nodes.collect::<Value>());
}
