use std::collections::HashSet;
use std::time::Duration;

use harebell_tests::{Cli, Cluster, Meter, Server, Signal, Vhost, eventually};

use super::*;

#[tokio::test]
async fn figures_match_known_traffic() {
    let depot = Depot::deployed("").await;
    let (server, cli) = (Server::start(&depot.cli), &depot.cli);
    for topic in [&["Parcels.Arrived"; 30][..], &["Parcels.Lost"; 5]].concat() {
        depot.send(topic, "0123456789").await;
    }
    for _ in 0..2 {
        depot.amqp.reject(SORTER).await;
    }
    let sorter = depot.vhost.amqp().await;
    let _held = hold(&sorter, SORTER, 4).await;

    let expected = json!({
        "ready": 24, "unacked": 4, "total": 28, "bytes": 280, "consumers": 1, "dead_lettered": 2, "durable": true,
        "state": "running", "retrying": null, "fill": null,
    });
    let queues = server.until("queues.list", json!({}), |it| has(named(&it["queues"], SORTER), &expected)).await;
    assert!(named(&queues["queues"], SORTER)["memory"].as_u64() > Some(0));
    assert_has(named(&queues["queues"], TRACKER), json!({ "ready": 35, "consumers": 0, "utilisation": null }));
    let routed = json!({ "messages_in": 35, "messages_out": 65, "topic": "Parcels" });
    server.until("exchanges.list", json!({}), |it| has(named(&it["exchanges"], PARCELS), &routed)).await;
    let totals = json!({ "ready": 24 + 35 + 2, "unacked": 4, "queues": 6, "consumers": 1, "blocked": 0 });
    let overview = server.until("monitor.overview", json!({}), |it| has(&it["totals"], &totals)).await;

    let (node, own) = (&overview["nodes"][0], &depot.vhost.management.get("nodes").await.unwrap()[0]);
    let broker = depot.vhost.management.get("overview").await.unwrap();
    let sockets = Some(&own["sockets_total"]).filter(|total| **total != 0);
    assert_has(
        node,
        json!({
            "name": own["name"], "running": true, "memory_limit": own["mem_limit"], "memory_alarm": false,
            "disk_limit": own["disk_free_limit"], "descriptors_limit": own["fd_total"], "sockets_limit": sockets,
            "rabbitmq_version": broker["rabbitmq_version"], "erlang_version": broker["erlang_version"],
            "address": format!("127.0.0.1:{}", depot.vhost.ports.amqp),
        }),
    );
    assert_eq!(cli.ok(&["overview"]).await.contains("unavailable"), sockets.is_none());
    assert_has(&cli.json(&["queue", SORTER]).await["queue"], expected);
    assert_has(named(&cli.json(&["exchanges"]).await["exchanges"], PARCELS), routed);

    // Collecting moves the failures, and does not change how many there are.
    depot.collect(SORTER_DEAD, 2).await;
    assert_eq!(cli.json(&["queue", SORTER]).await["queue"]["dead_lettered"], 2);

    let steady = async {
        let mut ticks = tokio::time::interval(Duration::from_millis(25));
        loop {
            ticks.tick().await;
            depot.send("Parcels.Lost", "").await;
        }
    };
    let is_forty = |rate: &Value| rate.as_f64().is_some_and(|rate| (36.0..44.0).contains(&rate));
    let measured = async {
        let rate = |health: &Value, party: &str| {
            items(&health["edges"]).iter().find(|edge| edge["party"] == party).unwrap()["rate"].clone()
        };
        let are_right =
            |it: &Value| is_forty(&rate(it, "Dock")) && is_forty(&rate(it, "Tracker")) && rate(it, "Sorter") == 0.0;
        server.until("health.get", json!({}), are_right).await;
        server.until("queues.show", json!({ "queue": TRACKER }), |it| is_forty(&it["queue"]["growth"])).await;
    };
    tokio::select! { () = steady => {}, () = measured => {} }
}

#[tokio::test]
async fn history_has_a_gap_where_nothing_was_read() {
    let depot = Depot::deployed("").await;
    let chart = json!({ "source": "queue", "entity": TRACKER, "metrics": ["ready"], "seconds": 300 });
    let values = |series: &Value| items(&series["lines"][0]["values"]).iter().map(Value::as_f64).collect::<Vec<_>>();
    let record = async |ready: f64| {
        let mut server = Server::start(&depot.cli);
        server.ok("health.get", json!({})).await;
        server.until("monitor.series", chart.clone(), |it| values(it).contains(&Some(ready))).await;
        assert!(server.process.stop(Signal::TERM).success());
    };
    let stored = async || depot.cli.json(&["chart", "queue", TRACKER, "--metric", "ready", "--last", "5m"]).await;
    fill(&depot.amqp, TRACKER, 7).await;
    record(7.0).await;
    eventually("two slots to pass", async || values(&stored().await).ends_with(&[None, None]).then_some(())).await;
    fill(&depot.amqp, TRACKER, 2).await;
    record(9.0).await;

    let mut values = values(&stored().await);
    values.dedup();
    assert_eq!(values[..4], [None, Some(7.0), None, Some(9.0)]);
    depot.cli.ok(&["dashboard", "pin", "queue", TRACKER, "--metric", "ready"]).await;
    let drawn = depot.cli.ok(&["dashboard", "--last", "2m"]).await;
    assert!(drawn.contains(TRACKER) && drawn.contains("·█"), "{drawn}");
}

#[tokio::test]
async fn a_large_vhost_has_live_counts_in_each_reading_and_statistics_in_every_third() {
    let mut vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    for number in 0..251 {
        amqp.declare(&format!("work.{number}"), &[]).await;
    }
    let meter = Meter::before(vhost.ports.management).await;
    vhost.ports.management = meter.port;
    let cli = Cli::for_vhost(&vhost);
    cli.import(&format!("name = 'Estate'{}", vhost.group("Test"))).await;
    cli.ok(&["monitoring", "off"]).await;
    let server = Server::start(&cli);
    let row = |list: &Value, name: &str| items(&list["queues"]).iter().find(|it| it["name"] == name).cloned();
    server.until("queues.list", json!({}), |it| row(it, "work.0").is_some_and(|it| it["memory"].is_u64())).await;
    server.ok("monitor.refresh", json!({})).await;
    let (mut last, listed) = (server.ok("queues.list", json!({})).await, meter.requests("/queues/", "columns="));

    for (round, listings) in [(1, 0), (2, 0), (3, 1)] {
        let (new, at) = (format!("new.{round}"), last["observed_at"].clone());
        amqp.declare(&new, &[]).await;
        fill(&amqp, "work.0", 1).await;
        last = server.until("queues.list", json!({}), |it| it["observed_at"] != at).await;
        let work = row(&last, "work.0").unwrap();
        assert!(work["ready"] == round && work["memory"].is_u64() && row(&last, &new).is_some(), "{work}");
        assert_eq!(meter.requests("/queues/", "columns=") - listed, listings);
    }
}

#[tokio::test]
async fn one_poller_serves_every_view_and_rests_longer_when_the_broker_is_slow() {
    let mut vhost = Vhost::create().await;
    vhost.amqp().await.declare("work", &[]).await;
    let meter = Meter::before(vhost.ports.management).await;
    vhost.ports.management = meter.port;
    let cli = Cli::for_vhost(&vhost);
    cli.import(&format!("name = 'Estate'{}", vhost.group("Test"))).await;
    let server = Server::start(&cli);
    server.ok("monitor.switch", json!({ "on": false })).await;

    let mut readings = HashSet::new();
    while readings.len() < 3 {
        let views = ["queues.list", "exchanges.list", "health.get", "monitor.overview"].repeat(5);
        let answers = futures::future::join_all(views.iter().map(|view| server.ok(view, json!({})))).await;
        readings.extend(answers.iter().map(|answer| answer["observed_at"].as_i64().unwrap()));
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    assert_eq!(meter.requests("/queues/", "columns="), readings.len());

    meter.set_delay(Duration::from_secs(1));
    let slow = server.until("monitor.overview", json!({}), |it| it["took"].as_u64() >= Some(1_000)).await;
    assert!(slow["interval"].as_u64() >= slow["took"].as_u64().map(|took| 5 * took), "{slow}");
}

#[tokio::test]
async fn what_a_user_may_not_see_is_unknown_and_fires_nothing() {
    let rules = "[alerts.Disk]\nsource = 'node'\nmetric = 'disk'\nbelow = '1GB'";
    let Depot { vhost, cli, .. } = Depot::deployed(rules).await;
    let user = json!({ "password": vhost.password, "tags": "management" });
    vhost.management.put(&format!("users/{}", vhost.username), user).await;

    let has_node = async || Some(cli.json(&["overview"]).await).filter(|it| it["nodes"] != json!([]));
    let overview = eventually("a queue to name its node", has_node).await;
    assert_has(&overview["nodes"][0], json!({ "memory_used": null, "disk_free": null, "memory_alarm": false }));
    assert!(text(&overview["nodes_note"]).contains("monitoring"));
    assert_has(
        &cli.json(&["alert", "try", "Disk"]).await["coverage"],
        json!({ "entities": 1, "breached": 0, "unknown": 1 }),
    );
}

#[tokio::test]
async fn the_brokers_log_is_followed_and_searched() {
    let cluster = Cluster::with_log().await;
    let vhost = Vhost::at(cluster.nodes[0]).await;
    let cli = Cli::fresh();
    let server =
        format!("{{ host = '127.0.0.1', port = {}, management_port = {} }}", vhost.ports.amqp, vhost.ports.management);
    cli.import(&format!("name = 'Logs'\n[groups.Test]\nservers = [{server}]\nvhost = '{}'", vhost.name)).await;
    let (server, needle) = (Server::start(&cli), format!("missing-{}", vhost.username));
    let search = json!({ "search": needle.to_uppercase(), "level": "warning" });
    let before = server.until("monitor.log", search.clone(), |log| !log["enabled"].is_null()).await;
    assert_has(&before, json!({ "enabled": true, "how": null, "lines": [] }));

    let provoke = async || {
        let amqp = vhost.amqp().await;
        amqp.channel.basic_get((*needle).into(), Default::default()).await.unwrap_err();
    };
    provoke().await;
    let log = server.until("monitor.log", search, |log| log["lines"] != json!([])).await;
    let line = &log["lines"][0];
    assert!(line["level"] == "error" && text(&line["text"]).starts_with("Channel error"), "{line}");

    let provoking = async {
        loop {
            provoke().await;
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    };
    let arguments = ["log", "--search", &needle, "--count", "1"];
    let printed = tokio::select! { () = provoking => unreachable!(), printed = cli.ok(&arguments) => printed };
    assert!(printed.contains("[error] Channel error") && printed.contains(&needle), "{printed}");

    // This user has no rights in the vhost of the log.
    let stranger = Depot::imported_in(Vhost::at(cluster.nodes[0]).await, "").await;
    assert!(text(&stranger.cli.error(&["log"]).await["hint"]).contains("rights in the vhost /"));
}
