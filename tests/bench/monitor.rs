//! Refreshing the figures of many queues, against the listing that a simple tool would poll.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use futures::StreamExt;
use harebell_tests::{Cli, Cluster, Meter, Server, Vhost, eventually, segment};
use lapin::BasicProperties;
use lapin::options::QueueDeclareOptions;
use serde_json::{Value, json};

use crate::measure::{Report, median, peak_memory, timed};

/// Some listings are in one of three readings, and some in one of sixteen.
const ROUNDS: usize = 18;
const VIEWS: [&str; 4] = ["queues.list", "exchanges.list", "health.get", "monitor.overview"];

struct Rig {
    vhost: Vhost,
    meter: Meter,
    server: Server,
}

/// On a node with RabbitMQ's own statistics interval, which holds no other queues.
pub async fn against_the_full_listing(report: &mut Report) {
    let cluster = Cluster::start(1).await;
    let mut vhost = Vhost::at(cluster.nodes[0]).await;
    let meter = Meter::before(vhost.ports.management).await;
    vhost.ports.management = meter.port;
    let (cli, amqp) = (Cli::for_vhost(&vhost), vhost.amqp().await);
    cli.import(&format!("name = 'Estate'{}", vhost.group("Test"))).await;
    cli.ok(&["alert", "ready-made"]).await;
    cli.ok(&["alert", "add", "Backlog", "--source", "queue", "--metric", "ready", "--above", "1"]).await;
    cli.ok(&["monitoring", "off"]).await;
    let rig = Rig { server: Server::start(&cli), vhost, meter };

    for (from, to) in [(0, 1_000), (1_000, 10_000)] {
        let names =
            || futures::stream::iter(from..to).map(|number| format!("estate.service-{}.queue-{number}", number % 40));
        let use_once = async |name: String| {
            let durable = QueueDeclareOptions { durable: true, ..Default::default() };
            let channel = &amqp.channel;
            channel.queue_declare(name.as_str().into(), durable, Default::default()).await?;
            for _ in 0..3 {
                let (key, properties) = (name.as_str().into(), BasicProperties::default());
                channel.basic_publish("".into(), key, Default::default(), &[b'x'; 100], properties).await?;
            }
            let message = channel.basic_get(name.into(), Default::default()).await?.expect("a message");
            message.ack(Default::default()).await
        };
        names().for_each(async |name| assert!(use_once(name).await.expect("a queue in use"))).await;
        rig.wait_for_statistics(to).await;
        rig.compare(report, if from == 0 { "1,000 queues" } else { "10,000 queues" }).await;
        if from == 0 {
            rig.share_and_slow_down(report).await;
        }
    }

    // With the history, 10,000 firing alerts and a window that polls.
    rig.server.ok("monitor.switch", json!({ "on": true })).await;
    rig.server.until("alerts.list", json!({}), |it| it["firing_count"].as_u64() >= Some(10_000)).await;
    rig.watch(1, Duration::from_secs(90)).await;
    let mut node = Command::new("node");
    node.arg("bench/queues.mjs").arg(format!("{}/#token={}", rig.server.origin, rig.server.token));
    node.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ui"));
    assert!(
        tokio::process::Command::from(node).status().await.expect("node").success(),
        "the grid could not be measured"
    );
    let megabytes = peak_memory(rig.server.process.id()) as f64 * 1_024.0 / 1e6;
    report.judge(&format!("Peak memory with 10,000 queues: {megabytes:.0} MB, of 200"), megabytes / 200.0, ..1.0);
}

impl Rig {
    async fn wait_for_statistics(&self, queues: usize) {
        eventually("the broker to measure each queue", async || {
            tokio::time::sleep(Duration::from_secs(6)).await;
            let listed = self.vhost.management.get("queues/{vhost}").await?;
            (listed.as_array()?.iter().filter(|queue| !queue["message_stats"].is_null()).count() == queues)
                .then_some(())
        })
        .await;
    }

    /// Both sides go through the meter. Ours is every request of one refresh, until the last is parsed.
    async fn compare(&self, report: &mut Report, what: &str) {
        let client = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().expect("a client");
        let url = format!("http://127.0.0.1:{}/api/queues/{}", self.meter.port, segment(&self.vhost.name));
        let (mut rounds, mut bytes) = (Vec::new(), Vec::new());
        let mut last = Value::Null;
        for _ in 0..=ROUNDS {
            let start = self.meter.bytes();
            let overview = self.server.until("monitor.overview", json!({}), |it| it["observed_at"] != last).await;
            let took = overview["took"].as_u64().expect("a time");
            last = overview["observed_at"].clone();
            let middle = self.meter.bytes();
            let listing = async {
                client.get(&url).basic_auth("guest", Some("guest")).send().await?.error_for_status()?.bytes().await
            };
            rounds.push((Duration::from_millis(took), timed(async { listing.await.expect("the queues") }).await));
            bytes.push((middle - start, self.meter.bytes() - middle));
            // The broker keeps an answer for five times as long as it took.
            tokio::time::sleep(5 * rounds[rounds.len() - 1].1).await;
        }
        // The first reading of a vhost takes every listing.
        let (rounds, (ours, theirs)) =
            (&rounds[1..], bytes[1..].iter().fold((0, 0), |all, it| (all.0 + it.0, all.1 + it.1)));
        let moved = format!(
            "A refresh of {what}: {} kB; the full listing: {} kB",
            ours / ROUNDS / 1_000,
            theirs / ROUNDS / 1_000
        );
        report.judge(&moved, ours as f64 / theirs as f64, ..=0.5);
        // Means, because a median would hide the readings that list the statistics.
        let ours = rounds.iter().map(|round| round.0).sum::<Duration>() / ROUNDS as u32;
        let theirs = rounds.iter().map(|round| round.1).sum::<Duration>() / ROUNDS as u32;
        let took = format!("A refresh of {what}, on average: {ours:.2?}; the full listing: {theirs:.2?}");
        report.judge(&took, ours.as_secs_f64() / theirs.as_secs_f64(), ..=1.0);
        println!("The slowest refresh: {:.2?}", rounds.iter().map(|round| round.0).max().unwrap_or_default());
    }

    async fn share_and_slow_down(&self, report: &mut Report) {
        let time = Duration::from_secs(30);
        let (one, many) = (self.watch(1, time).await, self.watch(20, time).await);
        let listings = format!("Listings in 30 s for 20 windows: {}; for one: {}", many.0, one.0);
        report.judge(&listings, many.0 as f64 / one.0 as f64, ..=1.2);
        self.meter.set_delay(Duration::from_secs(1));
        let slow = self.watch(1, time).await;
        self.meter.set_delay(Duration::ZERO);
        let rests =
            format!("Between refreshes, with each answer a second late: {:.1?}; without: {:.1?}", slow.1, one.1);
        report.judge(&rests, slow.1.as_secs_f64() / one.1.as_secs_f64(), 2.0..);
    }

    /// Windows that ask for every view each two seconds. Gives how often the queues were listed, and the time between.
    async fn watch(&self, windows: usize, time: Duration) -> (usize, Duration) {
        let (start, before, mut readings) =
            (Instant::now(), self.meter.requests("/queues/", "enable_queue_totals"), HashSet::new());
        let mut ticks = tokio::time::interval(Duration::from_secs(2));
        while ticks.tick().await.into_std() < start + time {
            let views = VIEWS.repeat(windows);
            let ask = |view| self.server.ok(view, json!({ "known": readings.iter().max() }));
            let answers: Vec<Value> = futures::future::join_all(views.into_iter().map(ask)).await;
            readings.extend(answers.iter().filter_map(|answer| answer["observed_at"].as_u64()));
        }
        let mut readings = Vec::from_iter(readings);
        readings.sort_unstable();
        let between = median(readings.windows(2).map(|pair| Duration::from_millis(pair[1] - pair[0])));
        (self.meter.requests("/queues/", "enable_queue_totals") - before, between)
    }
}
