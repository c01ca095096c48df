//! Failed messages of 1 KiB: moving them against the shovel plugin, and finding them among a million.
//!
//! Our side is `harebell serve`, timed from the request to its answer.

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use harebell_tests::{Amqp, Cli, Cluster, Server, Signal, Vhost, program, segment};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};
use sqlx::{ConnectOptions, sqlite::SqliteConnectOptions};

use crate::measure::{Report, median, peak_memory, timed};

const MOVED: u32 = 50_000;
const ROUNDS: u32 = 10;
const ENDPOINTS: [&str; 4] = ["billing", "shipping", "fraud", "mail"];
const MEMORY_KIB: f64 = 200e6 / 1024.0;

struct Inbox {
    vhost: Vhost,
    amqp: Amqp,
    cli: Cli,
    server: Server,
}

impl Inbox {
    async fn on(cluster: &Cluster) -> Self {
        let vhost = Vhost::at(cluster.nodes[0]).await;
        let (amqp, cli) = (vhost.amqp().await, Cli::for_vhost(&vhost));
        for queue in ENDPOINTS.into_iter().chain(["inlet", "error"]) {
            amqp.declare(queue, &[]).await;
        }
        cli.import(&format!("name = 'Estate'\n{}", vhost.group("Test"))).await;
        Self { server: Server::start(&cli), vhost, amqp, cli }
    }

    async fn collect(&self, count: u32) {
        let collected = self.server.ok("failed.collect", json!({ "queues": ["error"], "until_empty": true })).await;
        assert_eq!(collected["collected"], count);
    }

    async fn resubmit(&self, count: u32, to_queue: Option<&str>) {
        let request = json!({ "selection": { "all": {} }, "to_queue": to_queue });
        assert_eq!(self.server.ok("failed.resubmit", request).await["resubmitted"], count);
    }

    async fn find(&self, order: u32) {
        assert_eq!(self.server.ok("failed.list", json!({ "search": format!("ORD-{order:07}") })).await["total"], 1);
    }

    async fn wait_for_the_index(&self) {
        while self.server.ok("failed.summary", json!({})).await["unindexed"] != 0 {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }

    async fn purge(&self) {
        for queue in ENDPOINTS {
            self.amqp.channel.queue_purge(queue.into(), Default::default()).await.expect("a purge");
        }
    }

    /// From its first message to its last, so its start does not count against it.
    async fn shovel(&self, count: u32) -> Duration {
        let (uri, path) = (format!("amqp:///{}", segment(&self.vhost.name)), "parameters/shovel/{vhost}/peer");
        let settings = json!({ "src-uri": uri, "src-queue": "inlet", "dest-uri": uri, "dest-queue": "error", "ack-mode": "on-confirm" });
        self.vhost.management.put(path, json!({ "value": settings })).await;
        let mut first = None;
        let (start, before) = loop {
            match (self.amqp.ready("error").await, first) {
                (0, _) => {}
                (ready, None) => first = Some((Instant::now(), ready)),
                (ready, Some(first)) if ready == count => break first,
                _ => {}
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        };
        let time = start.elapsed().mul_f64(f64::from(count) / f64::from(count - before));
        // The last acknowledgements are still on their way.
        tokio::time::sleep(Duration::from_millis(500)).await;
        self.vhost.management.delete(path).await;
        time
    }

    fn judge_memory(&self, report: &mut Report, when: &str) {
        let peak = peak_memory(self.server.process.id());
        report.judge(&format!("Peak memory {when}: {peak} KiB, against 200 MB"), peak as f64 / MEMORY_KIB, ..1.0);
    }
}

pub async fn against_the_shovel(report: &mut Report) {
    let cluster = Cluster::with_plugins(1, "[rabbitmq_management, rabbitmq_shovel].").await;
    let inbox = Inbox::on(&cluster).await;
    let (mut collecting, mut resubmitting) = (Vec::new(), [Vec::new(), Vec::new()]);
    for round in 0..ROUNDS {
        inbox.amqp.fill("inlet", failures(round * MOVED..(round + 1) * MOVED)).await;
        // The shovel must not share the processor with the indexing of the round before.
        inbox.wait_for_the_index().await;
        let shovel = inbox.shovel(MOVED).await;
        collecting.push((timed(inbox.collect(MOVED)).await, shovel));
        let (way, to_queue) = [(0, None), (1, Some(ENDPOINTS[0]))][round as usize % 2];
        resubmitting[way].push((timed(inbox.resubmit(MOVED, to_queue)).await, shovel));
        inbox.purge().await;
    }
    report.ratio("Collect 50,000", "the shovel", 1.0, &collecting);
    report.ratio("Resubmit 50,000 to four queues", "the shovel", 1.0, &resubmitting[0]);
    report.ratio("Resubmit 50,000 to one queue", "the shovel", 1.0, &resubmitting[1]);

    for _ in 0..40 {
        let (_, properties) = failure(0);
        inbox.amqp.publish("", "error", &vec![b'x'; 15 << 20], properties).await;
    }
    inbox.collect(40).await;
    inbox.wait_for_the_index().await;
    inbox.resubmit(40, None).await;
    inbox.judge_memory(report, "after those, and 40 messages of 15 MiB");
}

pub async fn scaling(report: &mut Report) {
    let cluster = Cluster::start(1).await;
    let (mut large, small) = (Inbox::on(&cluster).await, Inbox::on(&cluster).await);
    for (inbox, count) in [(&small, 100_000), (&large, 1_000_000)] {
        inbox.amqp.fill("error", failures(0..count)).await;
        let collecting = timed(inbox.collect(count)).await;
        let (early, indexing) = tokio::join!(timed(inbox.find(count - 1)), timed(inbox.wait_for_the_index()));
        println!("Collect {count}: {collecting:.1?}; a search at once: {early:.1?}; the index after {indexing:.1?}");
    }

    let mut searches = Vec::new();
    for (what, command) in [("The first page", "failed.list"), ("Groups by cause", "failed.groups"), ("A search", "")] {
        let mut rounds = Vec::new();
        for round in 0..41 {
            // Each search is new, so that no verdict is remembered.
            let work = async |inbox: &Inbox| match command {
                "" => inbox.find(1_234 + round * 2_345).await,
                command => drop(inbox.server.ok(command, json!({ "by": "cause" })).await),
            };
            rounds.push((timed(work(&large)).await, timed(work(&small)).await));
        }
        report.ratio(&format!("{what} of 1,000,000"), "of 100,000", 3.0, &rounds);
        searches = rounds;
    }
    let (search, scan) = (median(searches.into_iter().map(|round| round.0)), table_scan(&large.cli).await);
    report.judge(
        &format!("A table scan: {scan:.2?}; that search: {search:.2?}"),
        scan.div_duration_f64(search),
        50.0..,
    );

    let cause = large.server.ok("failed.groups", json!({ "by": "cause" })).await["groups"][0]["value"].take();
    for (what, command, request) in [
        ("The first page of one cause", "failed.list", json!({ "cause": cause })),
        ("The last page", "failed.list", json!({ "offset": 999_900 })),
        ("The chart", "failed.chart", json!({})),
        ("A word that a fifth of them have", "failed.list", json!({ "search": "declined" })),
        ("A JSONPath, the first time", "failed.list", json!({ "json_path": "$.total == 4999" })),
        ("That JSONPath again", "failed.list", json!({ "json_path": "$.total == 4999" })),
        ("Resubmit them all", "failed.resubmit", json!({ "selection": { "all": {} } })),
    ] {
        if command == "failed.resubmit" {
            scroll(&large.cli);
        }
        let time = timed(async { assert_ne!(large.server.ok(command, request).await, Value::Null) }).await;
        println!("{what}: {time:.2?}");
    }
    large.judge_memory(report, "with 1,000,000");
    assert!(large.server.process.stop(Signal::TERM).success());
    let bytes = std::fs::metadata(large.cli.data_dir.join("harebell.db")).expect("the database").len();
    println!("The database: {} MB", bytes / 1_000_000);
}

/// SQLite's own search of the bodies alone, warm.
async fn table_scan(cli: &Cli) -> Duration {
    let options = SqliteConnectOptions::new().filename(cli.data_dir.join("harebell.db")).read_only(true);
    let (mut connection, mut times) = (options.connect().await.expect("the database"), Vec::new());
    for _ in 0..3 {
        let query =
            sqlx::query_scalar("SELECT count(*) FROM failed_contents WHERE instr(body, CAST('ORD-0098765' AS BLOB))");
        times.push(timed(async { assert_eq!(query.fetch_one(&mut connection).await.ok(), Some(1_i64)) }).await);
    }
    median(times.into_iter())
}

fn scroll(cli: &Cli) {
    let mut node = Command::new("node");
    node.arg("bench/scroll.mjs").env("HAREBELL_BIN", program("harebell"));
    node.envs(cli.command(&[]).get_envs().filter_map(|(name, value)| Some((name, value?))));
    let status = node.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ui")).status();
    assert!(status.expect("node").success(), "the list could not be measured");
}

fn failures(orders: Range<u32>) -> impl Iterator<Item = (Vec<u8>, BasicProperties)> {
    orders.map(failure)
}

/// An order with ids of its own, that one of four NServiceBus endpoints failed for one of five causes.
fn failure(order: u32) -> (Vec<u8>, BasicProperties) {
    let mut random = fastrand::Rng::with_seed(order.into());
    let (id, endpoint) = (uuid::Uuid::from_u128(random.u128(..)).to_string(), ENDPOINTS[random.usize(..4)]);
    let lines: Vec<_> = (0..9)
        .map(|_| json!({ "sku": format!("SKU-{}", random.u32(..5_000)), "quantity": random.u8(1..9), "price": random.u32(..900), "name": "Garden trowel, stainless" }))
        .collect();
    let body =
        json!({ "order": format!("ORD-{order:07}"), "customer": id, "total": random.u32(..5_000), "lines": lines });
    let (kind, error) = [
        ("System.TimeoutException", format!("The gateway did not answer in {} ms", random.u32(1_000..9_000))),
        ("Shop.PaymentException", format!("The card of customer {id} was declined")),
        ("System.NullReferenceException", "Object reference not set to an instance of an object".into()),
        ("Shop.StockException", format!("SKU-{} is out of stock", random.u32(..5_000))),
        ("Npgsql.NpgsqlException", "The connection pool has been exhausted".into()),
    ][random.usize(..5)]
    .clone();
    let mut headers = FieldTable::default();
    for (name, text) in [
        ("FailedQ", endpoint),
        ("ProcessingEndpoint", endpoint),
        ("ExceptionInfo.ExceptionType", kind),
        ("ExceptionInfo.Message", &error),
    ] {
        headers.insert(format!("NServiceBus.{name}").into(), AMQPValue::LongString(text.into()));
    }
    let properties = BasicProperties::default().with_delivery_mode(2).with_message_id(id.into()).with_headers(headers);
    (format!("{:1024}", body.to_string()).into_bytes(), properties)
}
