//! Links between real brokers. Whatever happens to the centre or to the link, every confirmed id arrives or is kept.

mod servers;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures::StreamExt;
use harebell_broker::local::LocalNode;
use harebell_tests::{Amqp, Cli, ClosedPort, Cluster, PASSWORD_ENV, Vhost, eventually};
use lapin::BasicProperties;
use lapin::options::BasicConsumeOptions;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};

use crate::depot::{items, text};

const DESIGN: &str = r#"
name = "Plant"
[topics.Sensors]
subtopics = ["Heat", "Noise"]
[parties.Probe]
groups = ["Edge"]
send = ["Sensors.#"]
[parties.Archive]
groups = ["Central"]
receive = ["Sensors.Heat"]
"#;
const LINK: &str = "[links.Up]\nfrom = 'Edge'\nto = 'Central'\ntopics = ['Sensors.#']\n";
const SENSORS: &str = "Harebell.Plant.Sensors";
const LANE: &str = "Harebell.Plant._Link.Up.Sensors";
const ARCHIVE: &str = "Hub.Main.Sensors.Archive";

fn groups(edge: &Vhost, centre: &Vhost) -> String {
    let central = centre.group("Central").replace(PASSWORD_ENV, "CENTRAL_PASSWORD");
    format!("{}{central}prefix = 'Hub'\ninstance = 'Main'\n", edge.group("Edge"))
}

fn properties(id: u32) -> BasicProperties {
    let mut headers = FieldTable::default();
    headers.insert("line".into(), AMQPValue::LongInt(7));
    (BasicProperties::default().with_delivery_mode(2).with_message_id(id.to_string().into()).with_headers(headers))
        .with_app_id("Probe".into())
        .with_content_type("text/plain".into())
        .with_timestamp(1_700_000_000)
}

async fn send(edge: &Amqp, ids: Range<u32>) {
    let publish =
        async |id: u32| edge.publish(SENSORS, "Sensors.Heat", id.to_string().as_bytes(), properties(id)).await;
    futures::stream::iter(ids).map(publish).buffered(200).collect::<()>().await;
}

/// Takes messages until each of these has come, as it was sent.
async fn receive(centre: &Amqp, ids: Range<u32>) {
    let options = BasicConsumeOptions { no_ack: true, ..Default::default() };
    let consuming = centre.channel.basic_consume(ARCHIVE.into(), "".into(), options, Default::default());
    let (mut consumer, mut missing) = (consuming.await.unwrap(), BTreeSet::from_iter(ids));
    while !missing.is_empty() {
        let next = tokio::time::timeout(Duration::from_secs(60), consumer.next()).await;
        let delivery = next.unwrap_or_else(|_| panic!("these have not come: {missing:?}")).unwrap().unwrap();
        let id = String::from_utf8_lossy(&delivery.data).parse().unwrap();
        assert_eq!((delivery.routing_key.as_str(), &delivery.properties), ("Sensors.Heat", &properties(id)));
        missing.remove(&id);
    }
    centre.channel.basic_cancel(consumer.tag(), Default::default()).await.unwrap();
}

async fn finding(cli: &Cli, kind: &str, words: &str) -> Value {
    eventually(&format!("the finding {kind}: {words}"), async || {
        let health = cli.json(&["health", "-g", "Edge"]).await;
        items(&health["findings"]).iter().find(|it| it["kind"] == kind && text(&it["text"]).contains(words)).cloned()
    })
    .await
}

async fn steps(cli: &Cli) -> Vec<Value> {
    let plan = cli.json(&["plan", "-g", "Edge"]).await;
    items(&plan["steps"]).iter().filter(|step| step["kind"] != "manifest").cloned().collect()
}

/// A file under this path that has these words.
fn holder(path: &Path, words: &str) -> Option<PathBuf> {
    match std::fs::read(path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).contains(words).then(|| path.into()),
        Err(_) => std::fs::read_dir(path).ok()?.find_map(|entry| holder(&entry.unwrap().path(), words)),
    }
}

#[tokio::test]
async fn ten_thousand_messages_arrive_although_the_centre_is_stopped_and_started_midway() {
    let node = LocalNode::new(Cli::fresh().folder.join("centre"));
    let (edge, mut centre) = (Vhost::create().await, Vhost::at(node.hold().await.unwrap()).await);
    let cli = Cli::for_vhost(&edge).with_env("CENTRAL_PASSWORD", &centre.password).with_env("HAREBELL_LOG", "debug");
    // One of the centre's servers never answers.
    let (dead, port) = (ClosedPort::reserve(), centre.ports.amqp);
    let first = format!("{} }}", centre.ports.management);
    let both = format!("{first}, {{ host = '127.0.0.1', port = {0}, management_port = {0} }}", dead.port());
    let groups = groups(&edge, &centre).replace(&first, &both);
    cli.import(&format!("{DESIGN}{groups}{LINK}")).await;
    let mut shown = cli.ok(&["deploy", "-g", "Edge", "--yes", "--verbose"]).await;
    assert!(shown.contains(&format!("127.0.0.1:{port}")) && shown.contains(&format!("127.0.0.1:{}", dead.port())));
    cli.ok(&["plan", "-g", "Edge", "--check"]).await;

    let sender = edge.amqp().await;
    send(&sender, 0..1_000).await;
    let refused = finding(&cli, "link_refused", "Central has not been deployed").await;
    assert_eq!((&refused["cause"], &refused["link"]), (&json!("destination_refuses"), &json!("Up")));
    cli.ok(&["deploy", "-g", "Central", "--yes"]).await;
    cli.ok(&["plan", "-g", "Central", "--check"]).await;
    let watcher = centre.amqp().await;
    watcher.wait_for_ready(ARCHIVE, 1_000).await;

    // The sender goes on all the while that the centre is stopping.
    let (mut next, stopping) = (1_000, std::cell::Cell::new(true));
    let sending = async {
        while stopping.get() && next < 8_000 {
            send(&sender, next..next + 100).await;
            next += 100;
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    };
    tokio::join!(sending, async {
        eventually("messages to flow", async || (watcher.ready(ARCHIVE).await > 3_000).then_some(())).await;
        node.unhold().await.unwrap();
        stopping.set(false);
    });
    send(&sender, next..10_000).await;
    assert_eq!(finding(&cli, "link_down", "cannot connect to Central").await["cause"], "destination_down");
    assert!(sender.ready(LANE).await >= 2_000);
    assert_eq!(node.hold().await.unwrap().amqp, port);
    let receiver = centre.amqp().await;
    receive(&receiver, 0..10_000).await;
    let status = eventually("the link to be empty", async || {
        Some(cli.json(&["link", "status", "-g", "Edge"]).await[0].take()).filter(|it| it["waiting"] == 0)
    });
    let status = status.await;
    assert_eq!((&status["state"], &status["server"]), (&json!("running"), &json!(format!("127.0.0.1:{port}"))));

    // A password that the centre refuses does not replace the shovel's. Its new one does.
    let old = std::mem::replace(&mut centre.password, "nëw: p@ss+word%41#9f3c1e".into());
    let cli = cli.with_env("CENTRAL_PASSWORD", &centre.password);
    assert!(text(&steps(&cli).await[0]["blocked"]).contains("Central refuses the password"));
    let user = json!({ "password": centre.password, "tags": "policymaker,monitoring" });
    centre.management.put(&format!("users/{}", centre.username), user).await;
    let update = steps(&cli).await.remove(0);
    assert_eq!((&update["differences"][0]["key"], &update["drift"]), (&json!("password"), &json!(false)));
    let deployed = cli.run(&["deploy", "-g", "Edge", "--yes", "--verbose", "--json"]).await.exits(0);
    assert_eq!(steps(&cli).await, [] as [Value; 0]);
    send(&sender, 10_000..10_010).await;
    receive(&receiver, 10_000..10_010).await;

    shown += &[deployed.stdout, deployed.stderr, update.to_string(), cli.ok(&["export"]).await].concat();
    for secret in [&old[old.len() - 32..], "9f3c1e"] {
        assert!(!shown.contains(secret), "{shown}");
        assert_eq!(holder(&cli.data_dir, secret), None);
    }
    node.unhold().await.unwrap();
}

#[tokio::test]
async fn a_link_that_is_refused_changed_or_removed_loses_none_of_its_waiting_messages() {
    let (edge, centre) = (Vhost::create().await, Vhost::create().await);
    let cli = Cli::for_vhost(&edge).with_env("CENTRAL_PASSWORD", &centre.password);
    let bound = "[groups.Central.topics.Sensors]\nmax_length = 5\n";
    cli.import(&format!("{DESIGN}{}{bound}{LINK}", groups(&edge, &centre))).await;
    let deploy = async |group: &str| cli.run(&["deploy", "-g", group, "--yes"]).await;
    deploy("Central").await.exits(0);
    deploy("Edge").await.exits(0);
    let (sender, receiver) = (edge.amqp().await, centre.amqp().await);

    // What nobody receives at the centre is kept there.
    sender.publish(SENSORS, "Sensors.Noise", b"bang", properties(0)).await;
    assert_eq!(receiver.take("Hub.Main.Sensors_Undelivered").await.data, b"bang");
    send(&sender, 0..20).await;
    finding(&cli, "link_refused", "a queue there is full").await;
    receive(&receiver, 0..20).await;

    // With no shovel, messages are stuck. One that expires becomes a failed message, and can be sent on.
    edge.management.delete(&format!("parameters/shovel/{{vhost}}/{LANE}")).await;
    eventually("the shovel to end", async || (sender.consumers(LANE).await == 0).then_some(())).await;
    sender.publish(SENSORS, "Sensors.Heat", b"20", properties(20).with_expiration("1".into())).await;
    sender.wait_for_ready("Harebell.Plant.Sensors_Undelivered", 1).await;
    cli.ok(&["failed", "collect", "-g", "Edge", "--until-empty"]).await;
    cli.ok(&["failed", "resubmit", "-g", "Edge", "--all", "--yes"]).await;
    assert_eq!(finding(&cli, "stuck", "1 message of Sensors cannot go on").await["cause"], "no_route");
    let mending = steps(&cli).await.remove(0);
    assert_eq!((&mending["kind"], &mending["drift"]), (&json!("shovel"), &json!(true)));
    deploy("Edge").await.exits(0);
    let resubmitted = receiver.take(ARCHIVE).await;
    assert_eq!((resubmitted.routing_key.as_str(), &*resubmitted.data), ("Sensors.Heat", &b"20"[..]));

    // The link is taken off the centre first, so messages wait. Then it comes back with another name and queue type.
    cli.ok(&["link", "remove", "Up"]).await;
    cli.ok(&["topic", "set", "Sensors", "max_length", "-g", "Central"]).await;
    deploy("Central").await.exits(0);
    send(&sender, 100..400).await;
    cli.ok(&["link", "add", "Higher", "--from", "Edge", "--to", "Central", "--topic", "Sensors.Heat"]).await;
    cli.ok(&["topic", "set", "Sensors", "queue_type", "quorum", "-g", "Edge"]).await;
    deploy("Edge").await.exits(4);
    deploy("Central").await.exits(0);
    receive(&receiver, 100..400).await;
    deploy("Edge").await.exits(0);
    assert!(edge.management.queue(LANE).await.is_none());
    send(&sender, 400..410).await;
    receive(&receiver, 400..410).await;

    // Messages that can go nowhere are collected on request, and then nothing of the link is left.
    cli.ok(&["link", "remove", "Higher"]).await;
    deploy("Central").await.exits(0);
    send(&sender, 500..507).await;
    let kept = deploy("Edge").await.exits(4).stdout;
    assert!(kept.contains("have not reached the other group"), "{kept}");
    cli.ok(&["deploy", "-g", "Edge", "--collect", "--yes"]).await;
    assert_eq!(items(&cli.json(&["failed", "list", "-g", "Edge"]).await["messages"]).len(), 7);
    assert_eq!(edge.management.get("parameters/shovel/{vhost}").await, Some(json!([])));
    cli.ok(&["plan", "-g", "Edge", "--check"]).await;
    let astray = cli.run(&["failed", "resubmit", "-g", "Edge", "--all", "--yes"]).await;
    assert!(astray.code != 0 && format!("{astray:?}").contains("no longer has the link"), "{astray:?}");
    cli.ok(&["failed", "resubmit", "-g", "Edge", "--all", "--to-group", "Central", "--yes"]).await;
    let arrived = receiver.take_all(ARCHIVE).await;
    let ids = arrived.iter().map(|it| String::from_utf8_lossy(&it.data).parse().unwrap());
    assert!(BTreeSet::<u32>::from_iter(ids).is_superset(&(500..507).collect()));
}

#[tokio::test]
async fn messages_wait_for_a_missing_plugin_or_password_and_for_an_alarm_to_clear() {
    let cluster = Cluster::start(1).await;
    let (edge, centre) = (Vhost::at(cluster.nodes[0]).await, Vhost::create().await);
    let cli = Cli::for_vhost(&edge).with_env("CENTRAL_PASSWORD", &centre.password);
    cli.import(&format!("{DESIGN}{}{LINK}", groups(&edge, &centre))).await;
    cli.ok(&["deploy", "-g", "Central", "--yes"]).await;
    let shown = cli.run(&["deploy", "-g", "Edge", "--yes"]).await.exits(4).stdout;
    send(&edge.amqp().await, 0..3).await;
    finding(&cli, "link_down", "with 3 messages waiting. No shovel is connected").await;
    cluster.shell(shown.split('`').find(|it| it.starts_with("rabbitmq-plugins")).expect(&shown)).await;
    cli.ok(&["deploy", "-g", "Edge", "--yes"]).await;
    receive(&centre.amqp().await, 0..3).await;

    // The two brokers change places.
    let (edge, centre) = (Vhost::create().await, Vhost::at(cluster.nodes[0]).await);
    let cli = Cli::for_vhost(&edge);
    cli.import(&format!("{DESIGN}{}{LINK}", groups(&edge, &centre))).await;
    let shown = cli.run(&["deploy", "-g", "Edge", "--yes"]).await.exits(4).stdout;
    assert!(shown.contains("CENTRAL_PASSWORD, which is not set"), "{shown}");
    assert_eq!(cli.json(&["link", "status", "-g", "Edge"]).await[0]["state"], "stopped");
    let cli = cli.with_env("CENTRAL_PASSWORD", &centre.password);
    for group in ["Central", "Edge"] {
        cli.ok(&["deploy", "-g", group, "--yes"]).await;
    }
    cluster.set_alarm(0, true).await;
    send(&edge.amqp().await, 0..3).await;
    if !edge.management.is_older_than(3, 11).await {
        finding(&cli, "link_refused", "Central has a memory or disk alarm").await;
    }
    cluster.set_alarm(0, false).await;
    receive(&centre.amqp().await, 0..3).await;
}

#[tokio::test]
async fn messages_of_a_party_that_has_left_the_group_are_flagged_as_stuck() {
    let (edge, centre) = (Vhost::create().await, Vhost::create().await);
    let (cli, groups) = (Cli::for_vhost(&edge), groups(&edge, &centre));
    cli.import(&format!("{}{groups}", DESIGN.replace("groups = [\"Central\"]\n", ""))).await;
    cli.ok(&["deploy", "-g", "Edge", "--yes"]).await;
    send(&edge.amqp().await, 0..3).await;
    cli.import(&format!("{DESIGN}{groups}")).await;
    cli.run(&["deploy", "-g", "Edge", "--yes"]).await.exits(4);
    let stuck = finding(&cli, "stuck", "3 messages that nobody receives in this group").await;
    assert_eq!((&stuck["party"], &stuck["cause"]), (&json!("Archive"), &json!("no_route")));
}

#[tokio::test]
async fn the_brokers_report_of_a_failed_shovel_is_shown_without_the_password() {
    let cluster = Cluster::with_log().await;
    let (edge, centre) = (Vhost::at(cluster.nodes[0]).await, Vhost::at(cluster.nodes[0]).await);
    if edge.management.is_older_than(3, 11).await {
        return eprintln!("skipped: this RabbitMQ publishes no such report");
    }
    let everything = json!({ "configure": ".*", "write": ".*", "read": ".*" });
    edge.management.put(&format!("permissions/%2F/{}", edge.username), everything).await;
    let cli = Cli::for_vhost(&edge).with_env("CENTRAL_PASSWORD", &centre.password);
    cli.import(&format!("{DESIGN}{}{LINK}", groups(&edge, &centre))).await;
    cli.ok(&["deploy", "-g", "Edge", "--yes"]).await;
    let (amqp, address) = (edge.amqp().await, format!("amqp://{}", centre.username));
    let sending = async {
        loop {
            send(&amqp, 0..1).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    let arguments = ["log", "-g", "Edge", "--search", &address, "--count", "1"];
    let report = tokio::select! { () = sending => unreachable!(), report = cli.ok(&arguments) => report };
    assert!(report.contains(&format!("{address}@")), "{report}");
    assert!(!report.contains(&centre.password[centre.password.len() - 32..]), "{report}");
    edge.management.delete(&format!("parameters/shovel/{{vhost}}/{LANE}")).await;
}
