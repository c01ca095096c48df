//! The private node. A boot takes seconds, so each test gets the most out of its own.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use harebell_broker::local::LocalNode;
use harebell_tests::{Amqp, Cli, Process, Signal, eventually, is_listening, scratch_folder};
use lapin::BasicProperties;

use crate::depot::*;

#[tokio::test]
async fn the_node_is_shared_and_the_last_to_leave_stops_it() {
    // The user's own RabbitMQ settings must not reach the node.
    let cli = Cli::fresh().with_env("RABBITMQ_NODENAME", "not a name").with_env("RABBITMQ_NODE_PORT", "none");
    cli.import(&format!("{DESIGN}[groups.Local]\nlocal = true")).await;
    assert_eq!(cli.error(&["local", "url"]).await["code"], "local_node");

    // Two commands that start at once get one node.
    let (held, _) = tokio::join!(cli.json(&["local", "start"]), cli.ok(&["deploy", "--yes"]));
    let url = cli.ok(&["local", "url"]).await.trim().to_owned();
    assert_eq!(held["url"], url);
    let amqp = Amqp::connect(&url).await;
    amqp.publish(PARCELS, "Parcels.Lost", b"kept", BasicProperties::default().with_delivery_mode(2)).await;

    let mut survivor = cli.spawn(&["failed", "collect"]);
    wait_for_consumers(&cli).await;
    let released = cli.json(&["local", "stop"]).await;
    assert_eq!((released["running"].as_bool(), released["held"].as_bool()), (Some(true), Some(false)));
    assert_eq!(amqp.ready(TRACKER).await, 1);
    assert!(survivor.stop(Signal::TERM).success());
    assert_stopped(&cli.data_dir);

    // A killed user leaves the node behind, and the next one adopts it, data and address included.
    let mut victim = cli.spawn(&["failed", "collect"]);
    wait_for_consumers(&cli).await;
    victim.stop(Signal::KILL);
    assert_eq!(Amqp::connect(&url).await.take(TRACKER).await.data, b"kept");
    cli.ok(&["plan", "--check"]).await;
    assert_stopped(&cli.data_dir);
}

#[tokio::test]
async fn a_port_that_another_program_took_is_replaced() {
    let node = LocalNode::new(scratch_folder());
    let before = node.acquire().await.unwrap();
    let ports = before.ports();
    assert!(ports.amqp < 32768 && ports.management < 32768);
    before.release().await.unwrap();

    let _squatter = TcpListener::bind(("127.0.0.1", ports.amqp)).unwrap();
    let after = node.acquire().await.unwrap();
    assert_ne!(after.ports().amqp, ports.amqp);
    assert_eq!(after.ports().management, ports.management);
    after.release().await.unwrap();
    assert!(!is_listening(ports.management));
}

#[tokio::test]
async fn a_stale_pid_is_never_signalled() {
    let mut bystander = Process::spawn(Command::new("sleep").arg("600").process_group(0));
    let folder = scratch_folder();
    for file in ["rabbitmq.lock", "epmd.lock"] {
        fs::write(folder.join(file), bystander.id().to_string()).unwrap();
    }
    let node = LocalNode::new(folder);
    assert_eq!(node.state().await.unwrap().running, None);
    node.unhold().await.unwrap();
    assert!(bystander.is_running());
}

#[tokio::test]
async fn a_node_that_cannot_start_says_why() {
    let cli = Cli::fresh();
    let cli = cli.with_env("HAREBELL_RABBITMQ", cli.folder.to_str().unwrap());
    let error = cli.error(&["local", "start"]).await;
    assert_eq!(error["code"], "local_node");
    assert!(text(&error["message"]).contains("HAREBELL_RABBITMQ"), "{error}");

    fs::create_dir(cli.folder.join("bin")).unwrap();
    cli.write("bin/epmd", "#!/bin/sh\necho 'the port mapper is broken' >&2\n");
    cli.write("bin/rabbitmq-server", "");
    fs::set_permissions(cli.folder.join("bin/epmd"), fs::Permissions::from_mode(0o755)).unwrap();
    let error = cli.error(&["local", "start"]).await;
    assert!(text(&error["message"]).contains("the port mapper is broken"), "{error}");
    assert!(text(&error["hint"]).contains("epmd.out"), "{error}");
    assert_eq!(cli.json(&["local", "status"]).await["held"], false);
}

#[tokio::test]
async fn an_interrupted_start_leaves_nothing_running() {
    let cli = Cli::fresh();
    cli.ok(&["new", "Depot"]).await;
    let mut starting = cli.spawn(&["queues"]);
    eventually("the boot to begin", async || (processes_in(&cli.data_dir) > 1).then_some(())).await;
    starting.stop(Signal::INT);
    assert_stopped(&cli.data_dir);
}

#[tokio::test]
async fn the_demo_has_traffic_and_failures_until_it_is_interrupted() {
    let cli = Cli::fresh();
    let mut demo = cli.spawn(&["demo"]);
    assert!(demo.read_line().contains("Local"));
    eventually("failed messages", async || (cli.json(&["failed", "list"]).await["total"] != 0).then_some(())).await;
    eventually("rates", async || {
        let queues = cli.json(&["queues"]).await;
        items(&queues["queues"]).iter().any(|queue| queue["ack_rate"].as_f64() > Some(0.0)).then_some(())
    })
    .await;
    assert!(demo.stop(Signal::INT).success());
    assert_stopped(&cli.data_dir);
}

/// Waits for a collector. Asking through `queues` alone would start a node of its own.
async fn wait_for_consumers(cli: &Cli) {
    eventually("the node", async || (cli.json(&["local", "status"]).await["running"] == true).then_some(())).await;
    eventually("the collector", async || {
        (named(&cli.json(&["queues"]).await["queues"], SORTER_DEAD)["consumers"] == 1).then_some(())
    })
    .await;
}

#[track_caller]
fn assert_stopped(data_dir: &Path) {
    assert_eq!(processes_in(data_dir), 0, "the node or its port mapper still runs");
}

/// The node's shell, its Erlang machine and its port mapper all work in the node's folder.
fn processes_in(folder: &Path) -> usize {
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    processes
        .filter(|process| fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd.starts_with(folder)))
        .filter_map(|process| fs::read_to_string(process.join("comm")).ok())
        .filter(|name| ["rabbitmq-server", "beam.smp", "epmd"].contains(&name.trim()))
        .count()
}
