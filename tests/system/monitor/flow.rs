use harebell_tests::{Cli, Cluster, Sender, Server, Vhost, Webhook};

use super::*;

#[tokio::test]
async fn a_queue_warns_then_fills_and_names_its_receiver() {
    let depot = Depot::deployed("[topics.Parcels.transport]\nmax_length = 100").await;
    let server = Server::start(&depot.cli);
    fill(&depot.amqp, TRACKER, 85).await;
    let (filling, health) = finding(&server, json!({ "kind": "queue_filling", "cause": "absent_receiver" })).await;
    assert_has(&filling, json!({ "level": "warning", "flow": true, "party": "Tracker", "senders": ["Dock"] }));
    assert_eq!(filling["text"], "The Parcels queue of Tracker is 85% full: Tracker is not connected");
    assert_eq!(states(&health, ["Parcels", "Tracker", "Sorter"]), ["degraded", "degraded", "idle"]);

    let sender = Sender::start(depot.vhost.amqp().await, PARCELS, "Parcels.Lost", 0);
    let (refused, health) = finding(&server, json!({ "kind": "senders_refused" })).await;
    assert_has(
        &refused,
        json!({ "level": "error", "cause": "absent_receiver", "queue": TRACKER, "senders": ["Dock"] }),
    );
    assert_eq!(states(&health, ["Parcels", "Tracker", "Dock"]), ["failed", "failed", "degraded"]);
    let printed = depot.cli.ok(&["health"]).await;
    assert!(printed.contains("error, flow control: The Parcels queue of Tracker is full"), "{printed}");

    let tracker = depot.vhost.amqp().await;
    let _held = hold(&tracker, TRACKER, 1).await;
    finding(&server, json!({ "kind": "senders_refused", "cause": "slow_receiver" })).await;
    sender.stop().await;
    let (full, _) = finding(&server, json!({ "kind": "queue_full" })).await;
    assert!(full["started_at"].as_i64() <= refused["started_at"].as_i64(), "it is one event");

    depot.cli.ok(&["purge", TRACKER, "--yes"]).await;
    let health = server.until("health.get", json!({}), |health| health["findings"] == json!([])).await;
    assert_has(named(&health["endpoints"], "Tracker"), json!({ "state": "running", "errors": 1 }));
    let events = server.ok("health.events", json!({})).await;
    assert!(items(&events["events"]).iter().any(|it| it["level"] == "error" && it["ended_at"].is_i64()), "{events}");
}

#[tokio::test]
async fn queues_of_others_are_understood_too() {
    let vhost = Vhost::create().await;
    let (amqp, cli) = (vhost.amqp().await, Cli::for_vhost(&vhost));
    let route = json!({ "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "graveyard" });
    vhost.management.put("queues/{vhost}/work", json!({ "durable": true, "arguments": route })).await;
    vhost
        .management
        .put("queues/{vhost}/graveyard", json!({ "durable": true, "arguments": { "x-max-length": 10 } }))
        .await;
    cli.import(&format!("name = 'Estate'{}", vhost.group("Test"))).await;
    let server = Server::start(&cli);
    server.until("queues.show", json!({ "queue": "work" }), |it| it["queue"]["dead_lettered"] == 0).await;
    fill(&amqp, "work", 12).await;
    for _ in 0..9 {
        amqp.reject("work").await;
    }

    let (piling, _) = finding(&server, json!({ "kind": "queue_filling", "queue": "graveyard" })).await;
    assert_eq!(piling["cause"], "dead_letters");
    let failed = json!({ "dead_lettered": 9, "new_failures": 9, "health": "degraded" });
    server.until("queues.show", json!({ "queue": "work" }), |it| has(&it["queue"], &failed)).await;
    finding(&server, json!({ "text": "The queue work has 3 messages and no consumer" })).await;
}

/// One node for both alarms and an outage, as a node takes long to start.
#[tokio::test]
async fn alarms_and_an_outage_are_shown_and_notified_once_each() {
    let (cluster, hook) = tokio::join!(Cluster::start(1), Webhook::start());
    let more = format!(
        "[channels.Ops]\nwebhook = '{}'\n\
         [alerts.Backlog]\nsource = 'queue'\nparty = 'Tracker'\nmetric = 'ready'\nabove = 10\nnotify = ['Ops']",
        hook.url
    );
    let depot = Depot::imported_in(Vhost::at(cluster.nodes[0]).await, &more).await;
    let cli = &depot.cli;
    cli.ok(&["deploy", "--yes"]).await;
    cli.ok(&["alert", "ready-made", "--notify", "Ops"]).await;
    cli.ok(&["alert", "set", "Broker unreachable", "--for", "2s"]).await;
    cli.ok(&["alert", "set", "Messages with no consumer", "--enabled", "false"]).await;
    let server = Server::start(cli);
    assert!(text(&cli.error(&["log"]).await["hint"]).contains("log.exchange = true"));
    let kept = BasicProperties::default().with_delivery_mode(2);
    depot.amqp.fill(TRACKER, vec![(vec![0; 1_000], kept); 1_000]).await;
    hook.wait_for(1).await;

    cluster.set_alarm(0, true).await;
    let mut dock = cli.spawn(&["send", "--party", "Dock", "--topic", "Parcels.Lost", "--body", "held up"]);
    let (blocked, health) = finding(&server, json!({ "kind": "connections_blocked", "senders": ["Dock"] })).await;
    assert_has(&blocked, json!({ "flow": true, "cause": "absent_receiver", "queue": TRACKER }));
    assert!(text(&blocked["text"]).contains("because of a memory alarm: Dock"), "{blocked}");
    assert_eq!(states(&health, ["Dock", "Tracker"]), ["failed", "degraded"]);
    assert_eq!(cli.json(&["overview"]).await["nodes"][0]["memory_alarm"], true);
    assert!(text(&hook.wait_for(2).await[1].json()["alerts"][0]["cause"]).contains("has a memory alarm"));
    cluster.set_alarm(0, false).await;
    hook.wait_for(3).await;
    harebell_tests::eventually("the sender to get through", async || (!dock.is_running()).then_some(())).await;

    cluster.control(0, &["set_disk_free_limit", "900000GB"]).await;
    finding(&server, json!({ "kind": "disk_alarm", "flow": true })).await;
    hook.wait_for(4).await;
    cluster.control(0, &["set_disk_free_limit", "50MB"]).await;
    hook.wait_for(5).await;

    cluster.control(0, &["stop_app"]).await;
    hook.wait_for(6).await;
    let health = server.ok("health.get", json!({})).await;
    assert!(health["offline"]["retry_at"].is_i64() && states(&health, ["Tracker"]) == ["unknown"], "{health}");
    assert!(cli.ok(&["health"]).await.starts_with("Health: offline"));
    cluster.control(0, &["start_app"]).await;
    hook.wait_for(7).await;
    server.until("queues.show", json!({ "queue": TRACKER }), |it| it["queue"]["ready"] == 1_001).await;

    // The backlog was unknown during the outage, and so neither ended nor started again.
    let told: Vec<_> = hook.posts().iter().map(|post| post.json()).collect();
    let told: Vec<_> = told.iter().map(|it| format!("{} {}", text(&it["rule"]), text(&it["state"]))).collect();
    let pairs = ["Memory alarm", "Disk alarm", "Broker unreachable"].map(|it| format!("{it} firing, {it} recovered"));
    assert_eq!(told.join(", "), format!("Backlog firing, {}", pairs.join(", ")));
    let report = cli.json(&["alert", "report", "--last", "1h"]).await;
    let counts = ["node", "broker", "queue"].map(|source| &named(&report["by_source"], source)["count"]);
    assert_eq!(
        (counts, &named(&report["by_severity"], "critical")["count"]),
        ([&json!(2), &json!(1), &json!(1)], &json!(3))
    );
}
