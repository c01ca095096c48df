//! A cluster under traffic takes a node into use, and gives another up.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_party::{Incoming, Party};
use harebell_tests::{Amqp, Cli, Cluster, Management, Signal, eventually, within};
use lapin::BasicProperties;
use serde_json::{Value, json};

use crate::depot::{items, named, text};
use crate::traffic::{QUEUE, Traffic};

const OLD: &str = "n0@localhost";
const NEW: &str = "n3@localhost";
const PLAIN: &str = "it's $HOME";
/// RabbitMQ 3.12 drops a stream's old members in a clean-up that runs every two minutes.
const STREAM_LAG: Duration = Duration::from_secs(300);

/// Nobody runs Saw, so its queue has a backlog. Kiln's is classic too, and those of Planks are quorum queues.
const DESIGN: &str = r#"name = "Mill"
topics.Logs = { subtopics = ["Oak", "Pine"], transport = { max_length = 100000 } }
topics.Planks.transport = { queue_type = "quorum", poison = "non-blocking" }
parties.Forest.send = ["Logs.*", "Planks"]
parties.Saw.receive = ["Logs.*"]
parties.Kiln.receive = ["Planks", "Chips"]
parties.Yard.receive = ["Planks"]
parties.Chipper.send = ["Chips"]
topics.Chips = {}
"#;

async fn plan(cli: &Cli, retire: Option<&str>) -> Value {
    let words: Vec<_> =
        ["cluster", "plan"].into_iter().chain(retire.into_iter().flat_map(|node| ["--retire", node])).collect();
    cli.json(&words).await
}

fn by_hand(plan: &Value) -> impl Iterator<Item = &Value> {
    items(&plan["steps"]).iter().filter(|it| it["manual"].is_string() && it["blocked"].is_null())
}

fn offers(plan: &Value, action: &str) -> bool {
    by_hand(plan).any(|step| step["action"] == action)
}

/// A plan is refused, with nothing changed, when a listing catches up between making and applying it.
async fn apply(cli: &Cli, words: &[&str], exit: i32) -> Value {
    let words = [&["cluster"], words, &["--yes", "--json"]].concat();
    let fresh = async || Some(cli.run(&words).await).filter(|it| it.json()["error"]["code"] != "stale_plan");
    eventually("a plan that holds still", fresh).await.exits(exit).json()
}

/// Runs the commands that a plan leaves to its reader, through a shell, and gives their actions.
async fn do_by_hand(cluster: &Cluster, cli: &Cli, plan: &Value) -> Vec<String> {
    let mut done = Vec::new();
    for step in by_hand(plan) {
        match text(&step["command"]).strip_prefix("harebell ") {
            Some(words) => drop(cli.ok(&words.split(' ').collect::<Vec<_>>()).await),
            None => cluster.shell(text(&step["command"])).await,
        }
        done.push(text(&step["action"]).into());
    }
    done
}

/// Before 3.12 RabbitMQ has no API for the members of a quorum queue, so a plan gives commands for those too.
async fn move_members_by_hand(cluster: &Cluster, cli: &Cli, retire: Option<&str>) {
    eventually("the members to be moved", async || {
        let plan = plan(cli, retire).await;
        let is_member = |step: &&Value| step["manual"].is_string() && text(&step["command"]).contains("_member ");
        let steps: Vec<_> = items(&plan["steps"]).iter().filter(is_member).collect();
        for step in steps.iter().filter(|it| it["blocked"].is_null()) {
            cluster.shell(text(&step["command"])).await;
        }
        steps.is_empty().then_some(())
    })
    .await;
}

/// Prints each verdict on the way, so that a failure says what kept the node.
async fn safe_to_stop(cli: &Cli) -> Value {
    let mut last = Value::Null;
    within(STREAM_LAG, "the node to be safe to stop", async || {
        let plan = plan(cli, Some(OLD)).await;
        if plan["retirement"] != last {
            last = plan["retirement"].clone();
            println!("{last}\nwith the steps {}", plan["steps"]);
        }
        (last["readiness"] == "safe").then_some(plan)
    })
    .await
}

type Ids = Arc<Mutex<HashSet<String>>>;

async fn receiver(party: Party) -> (Party, Ids) {
    let seen = Ids::default();
    let ids = seen.clone();
    let noting = move |message: Incoming| {
        ids.lock().unwrap().insert(String::from_utf8_lossy(message.body()).into());
        async { Ok(()) }
    };
    party.receive(noting).await.unwrap();
    (party, seen)
}

/// No send may fail: a party that moves waits for its answers first.
async fn sender(party: Party, topic: &str, stop: Arc<AtomicBool>) -> Vec<String> {
    let mut confirmed = Vec::new();
    while !stop.load(Relaxed) {
        let id = format!("{topic} {}", confirmed.len());
        party.send(topic, id.clone()).await.unwrap();
        confirmed.push(id);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    party.drain().await.unwrap();
    confirmed
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_is_added_and_another_retired_under_traffic() {
    let mut cluster = Cluster::start(3).await;
    let (cli, management) = (Cli::fresh(), Management::new(cluster.nodes[1].management, "/"));
    let servers = cluster.nodes.iter();
    let servers: Vec<_> = servers
        .map(|it| format!("{{ host = '127.0.0.1', port = {}, management_port = {} }}", it.amqp, it.management))
        .collect();
    let plain = format!("[queues.{PLAIN:?}]\n");
    cli.import(&format!("{DESIGN}groups.Test.servers = [{}]\n{plain}", servers.join(", "))).await;
    cli.ok(&["deploy", "--yes"]).await;

    // Each party knows only the node that is to go.
    let [old_url, url] = [0, 1].map(|index| format!("amqp://guest:guest@127.0.0.1:{}/%2F", cluster.nodes[index].amqp));
    let connect = async |name| Party::connect(&old_url, "Harebell.Mill", name).await.unwrap();
    let (kiln, yard) = (receiver(connect("Kiln").await).await, receiver(connect("Yard").await).await);
    let stop = Arc::new(AtomicBool::new(false));
    let planks = tokio::spawn(sender(connect("Forest").await, "Planks", stop.clone()));
    let chips = tokio::spawn(sender(connect("Chipper").await, "Chips", stop.clone()));
    let (amqp, traffic) = (Amqp::connect(&url).await, Traffic::start(Amqp::connect(&url).await, 1_000).await);
    let waiting = [PLAIN, "Harebell.Mill.Logs.Saw_DeadLetters", "Harebell.Mill.Logs_Undelivered"];
    for queue in waiting {
        amqp.publish("", queue, queue.as_bytes(), BasicProperties::default().with_delivery_mode(2)).await;
    }

    cluster.grow(1).await;
    let before = eventually("the parties, the manifest and the new node's ports to be listed", async || {
        let plan = plan(&cli, None).await;
        let old = named(&plan["nodes"], OLD);
        (old["parties"] == 4 && old["manifest"] == true && offers(&plan, "add_server")).then_some(plan)
    })
    .await;
    assert_eq!(named(&before["nodes"], NEW)["replicas"], 0);
    assert_eq!(before["imbalance"], format!("{NEW} carries nothing of this solution yet"));
    let is_old = management.is_older_than(3, 12).await;
    if is_old {
        move_members_by_hand(&cluster, &cli, None).await;
    }
    assert_eq!(do_by_hand(&cluster, &cli, &plan(&cli, None).await).await, ["add_server", "add_replica"]);
    within(STREAM_LAG, "the manifest's new replica", async || {
        (named(&plan(&cli, None).await["nodes"], NEW)["manifest"] == true).then_some(())
    })
    .await;
    let balanced = apply(&cli, &["balance"], 0).await;
    for node in items(&balanced["left"]["nodes"]) {
        assert!(node["replicas"] == 3 && node["leaders"].as_u64() <= Some(2), "{balanced:#}");
    }
    // The broker lists a new connection some seconds late.
    eventually("a party on each node", async || {
        items(&plan(&cli, None).await["nodes"]).iter().all(|node| node["parties"] == 1).then_some(())
    })
    .await;

    if is_old {
        move_members_by_hand(&cluster, &cli, Some(OLD)).await;
    }

    // The first try dies with messages on their way, which must keep the node from being called safe.
    let mut doomed = cli.spawn(&["cluster", "retire", OLD, "--yes"]);
    eventually("a move to begin", async || management.queue(&format!("{QUEUE}_Hold")).await).await;
    doomed.stop(Signal::KILL);
    let halfway = cli.run(&["cluster", "plan", "--retire", OLD, "--check"]).await.exits(3).stdout;
    assert!(halfway.contains("is not safe to stop") && halfway.contains("wait in holding queues"), "{halfway}");

    // Another's queue is shown and left alone, and the node is not called safe while it is there.
    let theirs = Management::new(cluster.nodes[0].management, "theirs");
    theirs.put("vhosts/theirs", json!({})).await;
    theirs.put("queues/{vhost}/ledger", json!({ "durable": true })).await;
    let retired = apply(&cli, &["retire", OLD], 4).await;
    assert_eq!(retired["left"]["retirement"]["readiness"], "unsafe");
    let last_steps = async || Some(plan(&cli, Some(OLD)).await).filter(|it| offers(it, "remove_replica"));
    let left = &within(STREAM_LAG, "the manifest's other replicas to be listed", last_steps).await;
    assert_eq!(
        crate::depot::names(&left["retirement"]["queues"]),
        ["Harebell.Mill._Manifest", "ledger"],
        "{retired:#}"
    );
    assert_eq!(do_by_hand(&cluster, &cli, left).await, ["remove_replica", "drop_server"]);
    assert_eq!(theirs.queue("ledger").await.unwrap()["node"], OLD);
    theirs.delete("queues/{vhost}/ledger").await;
    let safe = safe_to_stop(&cli).await;

    // Replicas that have not caught up are no copies. RabbitMQ 3 has no such state.
    if !text(&safe["broker_version"]).starts_with("3.") {
        let arguments = json!({ "x-queue-type": "quorum", "x-quorum-initial-group-size": 1 });
        theirs.put("queues/{vhost}/journal", json!({ "durable": true, "arguments": arguments })).await;
        let add = |node| format!("rabbitmq-queues add_member --vhost theirs journal {node} --membership non_voter");
        cluster.shell(&["n1@localhost", NEW].map(add).join(" && ")).await;
        let verdict = plan(&cli, Some(OLD)).await["retirement"].clone();
        assert!(verdict["readiness"] == "unsafe" && verdict["queues"][0]["stake"] == "majority", "{verdict:#}");
        theirs.delete("queues/{vhost}/journal").await;
        safe_to_stop(&cli).await;
    }
    for command in items(&safe["retirement"]["commands"]) {
        cluster.shell(text(command)).await;
    }
    cluster.stop(0).await;
    assert_eq!(items(&management.get("nodes").await.unwrap()).len(), 3);
    cli.ok(&["plan", "--check"]).await;
    let trail = cli.json(&["failed", "audit"]).await;
    assert_eq!(
        items(&trail["entries"]).iter().map(|it| text(&it["action"])).collect::<Vec<_>>(),
        ["retire", "balance"]
    );
    assert_eq!(cli.error(&["cluster", "retire", OLD, "--yes"]).await["code"], "not_found");

    // The parties still follow the manifest, wherever they now read it.
    cli.ok(&["party", "add", "Office"]).await;
    let revision = cli.json(&["plan"]).await["revision"].as_i64().unwrap();
    cli.ok(&["deploy", "--yes"]).await;
    eventually("the new design", async || {
        [&kiln.0, &yard.0].iter().all(|it| it.status().revision == revision).then_some(())
    })
    .await;

    stop.store(true, Relaxed);
    let (planks, chips) = (planks.await.unwrap(), chips.await.unwrap());
    for (seen, confirmed) in [(&kiln.1, &planks), (&kiln.1, &chips), (&yard.1, &planks)] {
        eventually("every confirmed id", async || {
            confirmed.iter().all(|id| seen.lock().unwrap().contains(id)).then_some(())
        })
        .await;
    }
    let copies = traffic.account(&amqp, QUEUE).await;
    for queue in waiting {
        assert_eq!(amqp.take_all(queue).await.into_iter().map(|it| it.data).collect::<Vec<_>>(), [queue.as_bytes()]);
    }
    println!("{} planks and {} chips arrived, and {copies} logs came twice", planks.len(), chips.len());
}
