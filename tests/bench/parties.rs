//! A sending and a receiving party in one process, against other clients that do the same on the same queue.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use harebell_party::Party;
use harebell_tests::{Cli, Vhost};
use tokio::sync::Notify;

use crate::measure::{Report, median, peak_memory};
use crate::peers::{self, Java};

const ROUNDS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Transient,
    Persistent,
    /// With the size of a batch.
    Confirms(u64),
    Transactional,
}

#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub bytes: usize,
    pub mode: Mode,
    pub prefetch: u16,
    pub count: u64,
}

const ROWS: [(usize, Mode, u16, u64); 11] = [
    (100, Mode::Transient, 100, 15_000),
    (1_024, Mode::Transient, 0, 15_000),
    (1_024, Mode::Transient, 1, 3_000),
    (10_240, Mode::Transient, 50, 6_000),
    (1_024, Mode::Persistent, 50, 10_000),
    (100, Mode::Confirms(20), 50, 8_000),
    (1_024, Mode::Confirms(20), 1, 3_000),
    (1_024, Mode::Confirms(50), 100, 10_000),
    (1_024, Mode::Confirms(100), 50, 10_000),
    (10_240, Mode::Confirms(100), 100, 5_000),
    (1_024, Mode::Transactional, 50, 1_000),
];

pub async fn against_other_clients(report: &mut Report) {
    let (mut java, mut ratios) = (Java::start(), Vec::new());
    println!("Messages a second, the median of {ROUNDS} rounds:\n| Body | Mode | Prefetch | Party | Java | lapin |");
    for (bytes, mode, prefetch, count) in ROWS {
        let row = Row { bytes, mode, prefetch, count };
        let (vhost, url) = deploy(row).await;
        let mut rounds = Vec::new();
        for _ in 0..=ROUNDS {
            rounds.push([parties(&url, row, |_| {}).await, java.run(&vhost, row), peers::lapin(&url, row).await]);
        }
        // The first round warms the JVM and the queue up.
        let [ours, java, lapin] =
            [0, 1, 2].map(|side| count as f64 / median(rounds[1..].iter().map(|it| it[side])).as_secs_f64());
        println!("| {bytes} B | {mode:?} | {prefetch} | {ours:.0} | {java:.0} | {lapin:.0} |");
        ratios.push([ours / java, ours / lapin]);
        vhost.management.delete("vhosts/{vhost}").await;
    }
    let mean = |side: usize| (ratios.iter().map(|it| it[side].ln()).sum::<f64>() / ratios.len() as f64).exp();
    report.judge("Against the Java client, the geometric mean", mean(0), 1.0..);
    report.judge(
        "Against the Java client, the worst row",
        ratios.iter().map(|it| it[0]).fold(f64::MAX, f64::min),
        0.9..,
    );
    report.judge("Against bare lapin, the geometric mean", mean(1), 0.9..);
}

pub async fn memory(report: &mut Report) {
    let row = Row { bytes: 1_024, mode: Mode::Confirms(100), prefetch: 100, count: 1_000_000 };
    let early = Arc::new(AtomicU64::new(0));
    let noted = early.clone();
    let note = move |handled| {
        if handled == 100_000 {
            noted.store(peak_memory(std::process::id()), Relaxed);
        }
    };
    parties(&deploy(row).await.1, row, note).await;
    let (early, late) = (early.load(Relaxed), peak_memory(std::process::id()));
    report.judge(
        &format!("Peak memory after 1,000,000 messages: {late} KiB; after 100,000: {early} KiB"),
        late as f64 / early as f64,
        ..=1.1,
    );
}

async fn deploy(row: Row) -> (Vhost, String) {
    let mode = match row.mode {
        Mode::Transient => "transaction = 'none', persistent = false".into(),
        Mode::Persistent => "transaction = 'none'".into(),
        Mode::Confirms(batch) => format!("batch_size = {batch}"),
        Mode::Transactional => "transaction = 'transactional'".into(),
    };
    let vhost = Vhost::create().await;
    let (cli, url) = (Cli::for_vhost(&vhost), vhost.url(&[vhost.ports.amqp]));
    let parties = "parties.Source.send = ['Load']\nparties.Sink.receive = ['Load']";
    let transport = format!("topics.Load.transport = {{ {mode}, prefetch = {} }}", row.prefetch);
    cli.import(&format!("name = 'Bench'\n{transport}\n{parties}\n{}", vhost.group("Test"))).await;
    cli.ok(&["deploy", "--yes"]).await;
    (vhost, url)
}

/// From the first send until the last message is at the handler. One message before that opens the channels.
async fn parties(url: &str, row: Row, watch: impl Fn(u64) + Send + Sync + 'static) -> Duration {
    let connect = async |name| Party::connect(url, "Harebell.Bench", name).await.expect("a party");
    let (source, sink, reached) = (connect("Source").await, connect("Sink").await, Arc::new(Notify::new()));
    let (signal, seen) = (reached.clone(), AtomicU64::new(0));
    let handler = move |_| {
        let handled = seen.fetch_add(1, Relaxed);
        watch(handled);
        if handled == 0 || handled == row.count {
            signal.notify_one();
        }
        async { Ok(()) }
    };
    sink.receive(handler).await.expect("a receiver");
    let timing = tokio::spawn(async move {
        let body = vec![b'x'; row.bytes];
        source.send("Load", "").await.expect("a first message");
        reached.notified().await;
        let start = Instant::now();
        for _ in 0..row.count {
            source.submit("Load", body.as_slice()).await.expect("room for a message");
        }
        reached.notified().await;
        let elapsed = start.elapsed();
        source.drain().await.expect("every answer");
        sink.drain().await.expect("an orderly end");
        elapsed
    });
    timing.await.expect("a round")
}
