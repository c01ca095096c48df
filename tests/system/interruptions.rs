//! A deployment that is killed, cancelled or not alone.

use std::process::Stdio;

use futures::StreamExt;
use harebell_tests::{Cli, Cluster, Process, Signal, Tripwire, Vhost, eventually};

use crate::depot::*;
use crate::traffic::*;

/// Two designs, the queue that has the messages in the end, and how many queues there are then.
struct Change([String; 2], &'static str, usize);

const QUORUM: &str = "queue_type = 'quorum', max_length = 100000";
const CLASSIC: &str = "max_length = 100000";

/// To quorum, to classic, a rename, and a plain queue to quorum.
fn changes() -> [Change; 4] {
    let plain = |kind: &str| {
        format!(
            "name = 'Yard'\nexchanges.'{EXCHANGE}'.type = 'topic'\nqueues.saw.type = '{kind}'\n\
             bindings = [{{ source = '{EXCHANGE}', queue = 'saw', key = 'Logs.*' }}]\n\
             policies.cap = {{ pattern = '_', apply_to = 'queues', definition.max-length = 1 }}\n"
        )
    };
    [
        Change([CLASSIC, QUORUM].map(|it| mill("Logs", "Saw", it)), QUEUE, 4),
        Change([QUORUM, CLASSIC].map(|it| mill("Logs", "Saw", it)), QUEUE, 4),
        Change([mill("Logs", "Saw", CLASSIC), mill("Timber", "Plane", CLASSIC)], "Harebell.Mill.Timber.Plane", 4),
        Change(["classic", "quorum"].map(plain), "saw", 1),
    ]
}

/// Starts a deployment of the design that goes no further than `changes`. None if it ends before that.
async fn halted(vhost: &Vhost, design: &str, changes: usize) -> Option<(Cli, Process, Tripwire)> {
    let tripwire = Tripwire::after(changes, vhost.ports.amqp).await;
    let cli = machine(vhost, design).await;
    cli.ok(&["group", "set", "Test", "--server", &format!("127.0.0.1:{}:{}", tripwire.port, vhost.ports.management)])
        .await;
    let mut process = Process::spawn(cli.command(&["deploy", "--yes"]).stdout(Stdio::null()).stderr(Stdio::null()));
    let ended = eventually("the deployment to end", async || (!process.is_running()).then_some(()));
    tokio::select! {
        () = tripwire.tripped() => {}
        () = ended => return None,
    }
    Some((cli, process, tripwire))
}

/// By the list, for the broker may fail a request for a queue that is just going.
async fn wait_for_the_lock(vhost: &Vhost) {
    eventually("the lock to go", async || {
        let queues = vhost.management.get("queues/{vhost}?disable_stats=true").await?;
        (!names(&queues).iter().any(|name| name.ends_with("._DeploymentLock"))).then_some(())
    })
    .await;
}

/// False if the deployment has fewer changes than that.
async fn kill_and_finish(Change([before, after], queue, queues): &Change, changes: usize) -> bool {
    let vhost = Vhost::create().await;
    machine(&vhost, before).await.ok(&["deploy", "--yes"]).await;
    let traffic = Traffic::start(vhost.amqp().await, 250).await;
    let killed = halted(&vhost, after, changes).await.map(|(_, mut process, _tripwire)| process.stop(Signal::KILL));
    wait_for_the_lock(&vhost).await;

    let other = machine(&vhost, after).await;
    let output = other.run(&["deploy", "--yes"]).await;
    assert_eq!(output.code, 0, "after {changes} changes:\n{}{}", output.stdout, output.stderr);
    other.ok(&["plan", "--check"]).await;
    traffic.account(&vhost.amqp().await, queue).await;
    assert_eq!(names(&vhost.management.definitions().await["queues"]).len(), *queues);
    vhost.management.delete("vhosts/{vhost}").await;
    killed.is_some()
}

async fn kill_at_every(stride: usize, change: &Change) {
    let points = futures::stream::iter((stride - 1..).step_by(stride));
    let trials = points.map(|changes| kill_and_finish(change, changes)).buffered(6);
    let kills = trials.take_while(|was_killed| std::future::ready(*was_killed)).count().await;
    println!("killed at {kills} points");
    assert!(kills * stride >= 24, "only {kills} points were tried");
}

#[tokio::test]
async fn killed_here_and_there_another_machine_finishes() {
    for (stride, change) in [6, 7, 8, 6].into_iter().zip(changes()) {
        kill_at_every(stride, &change).await;
    }
}

#[tokio::test]
#[ignore = "long: `cargo xtask test --full` runs it"]
async fn killed_after_each_change_in_turn_another_machine_finishes() {
    for change in changes() {
        kill_at_every(1, &change).await;
    }
}

#[tokio::test]
async fn a_second_deployment_and_a_resubmit_wait_for_the_first() {
    let (vhost, design) = (Vhost::create().await, mill("Logs", "Saw", ""));
    let (other, amqp) = (machine(&vhost, &design).await, vhost.amqp().await);
    other.ok(&["deploy", "--yes"]).await;
    amqp.publish(EXCHANGE, "Logs.Oak", b"knotty", Default::default()).await;
    amqp.reject(QUEUE).await;
    amqp.wait_for_ready(&format!("{QUEUE}_DeadLetters"), 1).await;
    other.ok(&["failed", "collect", "--until-empty"]).await;

    let (first, mut process, tripwire) = halted(&vhost, &mill("Logs", "Saw", QUORUM), 4).await.unwrap();
    let before = vhost.management.definitions().await;
    assert_eq!(other.error(&["deploy", "--yes"]).await["code"], "locked");
    assert!(
        other.run(&["failed", "resubmit", "--all", "--json"]).await.exits(4).stdout.contains("deployment is under way")
    );
    assert_eq!(vhost.management.definitions().await, before);

    process.stop(Signal::KILL);
    drop(tripwire);
    assert_eq!(first.json(&["deployments"]).await["deployments"][0]["outcome"], "unfinished");
    wait_for_the_lock(&vhost).await;
    other.ok(&["deploy", "--yes"]).await;
    other.ok(&["failed", "resubmit", "--all"]).await;
}

#[tokio::test]
async fn of_deployments_started_together_one_applies_the_plan() {
    let vhost = Vhost::create().await;
    let machines =
        futures::future::join_all((0..3).map(async |_| machine(&vhost, &mill("Logs", "Saw", "")).await)).await;
    let outputs = futures::future::join_all(machines.iter().map(|cli| cli.run(&["deploy", "--yes", "--json"]))).await;
    let (applied, others): (Vec<_>, Vec<_>) = outputs.iter().map(|it| it.json()).partition(|it| it["id"].is_number());
    assert_eq!(applied.iter().map(|it| &it["outcome"]).collect::<Vec<_>>(), ["done"]);
    for other in others {
        assert!(
            other["outcome"] == "done" || ["locked", "stale_plan"].contains(&text(&other["error"]["code"])),
            "{other}"
        );
    }
    machines[0].ok(&["plan", "--check"]).await;
}

#[tokio::test]
async fn a_cancelled_replacement_is_finished_later() {
    let vhost = Vhost::create().await;
    let (cli, amqp) = (machine(&vhost, &mill("Logs", "Saw", QUORUM)).await, vhost.amqp().await);
    cli.ok(&["deploy", "--yes"]).await;
    let traffic = Traffic::start(vhost.amqp().await, 100).await;
    cli.ok(&["topic", "set", "Logs", "queue_type", "classic"]).await;
    let mut deploying = cli.spawn(&["deploy", "--yes"]);
    eventually("the holding queue", async || vhost.management.queue(&format!("{QUEUE}_Hold")).await).await;
    assert_eq!(deploying.stop(Signal::INT).code(), Some(1));
    assert_eq!(cli.json(&["deployments"]).await["deployments"][0]["outcome"], "cancelled");

    assert!(cli.ok(&["deploy", "--yes", "--revision", "1"]).await.contains("was interrupted"));
    traffic.account(&amqp, QUEUE).await;
}

#[tokio::test]
async fn a_queue_that_has_missed_its_policy_gets_it_with_the_next_deployment() {
    let cluster = Cluster::start(1).await;
    let vhost = Vhost::at(cluster.nodes[0]).await;
    let cli = machine(&vhost, &mill("Logs", "Saw", QUORUM)).await;
    cli.ok(&["deploy", "--yes"]).await;
    let policy = async || {
        let queues = vhost.management.get("queues/{vhost}?disable_stats=true").await.unwrap();
        queues.as_array().unwrap().iter().find(|it| it["name"] == QUEUE).unwrap()["policy"].as_str().map(String::from)
    };
    let mut forget = format!(
        "[rabbit_amqqueue:update(N, fun(Q) -> amqqueue:set_policy(Q, undefined) end) \
         || {{resource, _, _, <<\"{QUEUE}\">>}} = N <- rabbit_amqqueue:list_names()]"
    );
    if vhost.management.is_older_than(3, 12).await {
        forget = format!("mnesia:transaction(fun() -> {forget} end)");
    }
    cluster.control(0, &["eval", &(forget + ".")]).await;
    assert_eq!(policy().await.unwrap_or_default(), "");

    // A change that writes no policy.
    cli.ok(&["topic", "add", "Bark"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(policy().await.unwrap(), "Harebell.Mill.Logs_QuorumPolicy");
}
