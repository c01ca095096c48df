//! A deployment on three nodes, of which the one that it uses stops half-way.

use harebell_tests::{Amqp, Cli, Cluster, Management, eventually};
use serde_json::json;

use crate::depot::*;
use crate::traffic::*;

/// Imports the mill for all the cluster's nodes. Only the last has the manifest, so the others refuse its readers.
pub async fn mill_on(cluster: &Cluster, transport: &str) -> Cli {
    let servers = cluster
        .nodes
        .iter()
        .map(|it| format!("{{ host = '127.0.0.1', port = {}, management_port = {} }}", it.amqp, it.management));
    let group = format!(
        "[groups.Test]\ndead_letter_queue_type = 'quorum'\nservers = [{}]",
        servers.collect::<Vec<_>>().join(", ")
    );
    let stream = json!({ "x-queue-type": "stream", "x-initial-cluster-size": 1, "x-harebell-owner": "Mill/Mill" });
    let management = Management::new(cluster.nodes.last().unwrap().management, "/");
    management.put("queues/{vhost}/Harebell.Mill._Manifest", json!({ "durable": true, "arguments": stream })).await;
    let cli = Cli::fresh();
    cli.import(&format!("{}{group}", mill("Logs", "Saw", transport))).await;
    cli
}

#[tokio::test]
async fn a_deployment_outlives_its_first_server() {
    let mut cluster = Cluster::start(3).await;
    let (cli, management) =
        (mill_on(&cluster, "queue_type = 'quorum'").await, Management::new(cluster.nodes[2].management, "/"));
    let url = format!("amqp://guest:guest@127.0.0.1:{}/%2F", cluster.nodes[2].amqp);
    assert_eq!(cli.json(&["plan"]).await["nodes"], 3);
    cli.ok(&["deploy", "--yes"]).await;
    for queue in [QUEUE, &format!("{QUEUE}_DeadLetters")] {
        eventually("three replicas", async || {
            (management.queue(queue).await?["members"].as_array()?.len() == 3).then_some(())
        })
        .await;
    }
    let traffic = Traffic::start(Amqp::connect(&url).await, 3_000).await;

    cli.ok(&["party", "rename", "Saw", "Plane"]).await;
    let (new_queue, amqp) = ("Harebell.Mill.Logs.Plane", Amqp::connect(&url).await);
    let stopping = async {
        eventually("the new queue", async || management.queue(new_queue).await).await;
        eventually("the move to begin", async || (amqp.ready(new_queue).await > 0).then_some(())).await;
        cluster.stop(0).await;
    };
    let (deployed, ()) = tokio::join!(cli.run(&["deploy", "--yes", "--verbose"]), stopping);
    assert!(deployed.exits(0).stderr.contains("lost the server"));

    cli.ok(&["plan", "--check"]).await;
    let status = cli.json(&["status"]).await;
    assert!(
        status["nodes_running"] == 2 && text(&status["server"]).ends_with(&cluster.nodes[1].amqp.to_string()),
        "{status}"
    );
    assert_eq!(management.queue(QUEUE).await, None);
    traffic.account(&amqp, new_queue).await;
}

#[tokio::test]
async fn management_fails_over_on_its_own() {
    let (depot, closed) = (Depot::imported("").await, harebell_tests::ClosedPort::reserve());
    let ports = depot.vhost.ports;
    let servers = [(ports.amqp, closed.port()), (closed.port(), ports.management)]
        .map(|(amqp, management)| format!("127.0.0.1:{amqp}:{management}"));
    depot.cli.ok(&["group", "set", "Test", "--server", &servers[0], "--server", &servers[1]]).await;
    depot.cli.ok(&["deploy", "--yes"]).await;
    assert!(depot.vhost.management.policy(CLASSIC_POLICY).await.is_some());
}
