//! `kill -9`, a lost connection and a full disk, with every message accounted for.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use harebell_tests::{Process, Signal, eventually};
use serde_json::json;

use super::*;

impl Estate {
    /// Kills a command once the broker has heard so many of a method from it, and not the next.
    async fn kill_after(&self, tap: &Tap, more: usize, method: (u8, u8), command: &[&str]) {
        let at = tap.count(method) + more;
        tap.go_deaf_after(more, method);
        let mut process = Process::spawn(self.cli.command(command).stdout(Stdio::null()).stderr(Stdio::null()));
        eventually("the point to kill at", async || (tap.count(method) > at).then_some(())).await;
        process.stop(Signal::KILL);
    }

    async fn kill_collector(&self, tap: &Tap, acknowledgements: usize) {
        self.kill_after(tap, acknowledgements, Tap::ACK, &["failed", "collect", "--queue", DEAD]).await;
        eventually("its end", async || (self.amqp.consumers(DEAD).await == 0).then_some(())).await;
    }

    async fn stored(&self, flags: &[&str]) -> Vec<u32> {
        let mut numbers: Vec<u32> =
            self.list(flags).await.iter().map(|it| text(&it["preview"]).parse().unwrap()).collect();
        numbers.sort_unstable();
        numbers
    }
}

#[tokio::test]
async fn killed_again_and_again_between_commit_and_acknowledgement_each_id_is_stored_once() {
    for queue_type in ["classic", "quorum"] {
        let estate = Estate::with_dead_letters_in(queue_type).await;
        let tap = estate.tap().await;
        estate.bury(0..6_000, true).await;
        for acknowledgements in [0, 0, 1, 2, 0] {
            estate.kill_collector(&tap, acknowledgements).await;
        }
        let last = estate.collect(DEAD).await;
        assert!(last["already_stored"].as_u64() > Some(0) && last["possible_duplicates"] == 0, "{last}");
        assert_eq!(estate.stored(&[]).await, (0..6_000).collect::<Vec<_>>(), "{queue_type}");
        assert_eq!(estate.amqp.ready(DEAD).await, 0);
    }
}

#[tokio::test]
async fn without_an_id_a_redelivery_is_kept_and_flagged() {
    let estate = Estate::new().await;
    let tap = estate.tap().await;
    estate.bury(0..1, false).await;
    estate.kill_collector(&tap, 0).await;
    estate.bury(1..3, false).await;
    assert_eq!(estate.collect(DEAD).await["possible_duplicates"], 1);
    assert_eq!((estate.stored(&[]).await, estate.stored(&["--duplicates"]).await), (vec![0, 0, 1, 2], vec![0]));
}

#[tokio::test]
async fn messages_that_merely_look_the_same_stay_apart() {
    let estate = Estate::new().await;
    let tap = estate.tap().await;
    let twin = async || estate.bury(7..8, true).await;
    twin().await;
    estate.kill_collector(&tap, 0).await;
    // One of the three that now come as redelivered is the one that was stored.
    twin().await;
    twin().await;
    estate.cli.ok(&["failed", "peek", DEAD]).await;
    assert_eq!(estate.collect(DEAD).await["already_stored"], 1);
    // And with no crash before it, none is.
    twin().await;
    estate.cli.ok(&["failed", "peek", DEAD]).await;
    estate.collect(DEAD).await;
    assert_eq!((estate.stored(&[]).await, &estate.summary().await["possible_duplicates"]), (vec![7; 4], &json!(0)));
}

#[tokio::test]
async fn killed_again_and_again_while_resubmitting_nothing_is_sent_twice_or_forgotten() {
    let estate = Estate::new().await;
    let (tap, cli) = (estate.tap().await, &estate.cli);
    estate.bury(0..8_000, true).await;
    estate.collect(DEAD).await;
    estate.kill_after(&tap, 700, Tap::PUBLISH, &["failed", "resubmit", "--all"]).await;
    for publishes in [0, 1, 499, 500] {
        assert_eq!(cli.json(&["failed", "job", "1"]).await["state"], "interrupted");
        estate.kill_after(&tap, publishes, Tap::PUBLISH, &["failed", "resume", "1"]).await;
    }
    cli.ok(&["failed", "resume", "1"]).await;
    assert_eq!(cli.json(&["failed", "resubmit", "--all"]).await["resubmitted"], 0, "the unknown wait for a decision");

    let (arrived, resolved, unknown) =
        (estate.arrived().await, estate.stored(&["--resolved"]).await, estate.stored(&["--status", "unknown"]).await);
    let distinct: BTreeSet<_> = arrived.iter().copied().collect();
    assert_eq!(distinct.len(), arrived.len(), "none came twice");
    assert!(resolved.iter().all(|number| distinct.contains(number)));
    assert!((5..=5_000).contains(&unknown.len()) && resolved.len() + unknown.len() == 8_000);
    let job = cli.json(&["failed", "job", "1"]).await;
    assert_eq!(
        [&job["state"], &job["sent"], &job["unknown"]],
        [&json!("done"), &json!(resolved.len()), &json!(unknown.len())]
    );

    cli.ok(&["failed", "resubmit", "--all", "--status", "unknown"]).await;
    assert_eq!(estate.arrived().await, unknown);
    assert_eq!(names(&estate.vhost.management.definitions().await["exchanges"]), ["dead", "orders"]);
}

#[tokio::test]
async fn a_resubmit_that_loses_its_connection_stops_and_can_go_on() {
    let estate = Estate::new().await;
    let (tap, cli) = (estate.tap().await, &estate.cli);
    estate.bury(0..3_000, true).await;
    estate.collect(DEAD).await;
    tap.go_deaf_after(600, Tap::PUBLISH);
    let cutting = async {
        eventually("the middle", async || (tap.count(Tap::PUBLISH) > 600).then_some(())).await;
        tap.set_down(true);
    };
    let (output, ()) = tokio::join!(cli.run(&["failed", "resubmit", "--all", "--json"]), cutting);
    assert!(text(&output.exits(4).json()["stopped"]).contains("stopped answering"));
    let unknown = estate.summary().await["unknown"].as_u64().unwrap();
    assert!((1..=500).contains(&unknown), "only the batch in flight, not {unknown}");

    tap.set_down(false);
    cli.ok(&["failed", "resume", "1"]).await;
    assert_eq!(estate.summary().await["resolved"], 3_000 - unknown);
}

#[tokio::test]
async fn a_full_disk_stops_the_collecting_and_leaves_the_rest_on_the_broker() {
    let estate = Estate::new().await;
    let Estate { cli, amqp, .. } = &estate;
    let message = |number: u32| {
        (format!("{number:<2000}").into_bytes(), BasicProperties::default().with_message_id(number.to_string().into()))
    };
    amqp.fill(DEAD, (0..8_000).map(message)).await;

    // No file may pass 16,000 blocks of 512 bytes, which to SQLite is a disk that fills up.
    let (collect, mut limited) =
        (cli.command(&["failed", "collect", "--queue", DEAD, "--until-empty", "--json"]), Command::new("/bin/sh"));
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 16000; exec \"$@\"", "limited"])
        .arg(collect.get_program())
        .args(collect.get_args());
    limited.envs(collect.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = tokio::process::Command::from(limited).output().await.unwrap();
    let error = serde_json::from_slice::<Value>(&output.stdout).unwrap()["error"].take();
    assert!(error["code"] == "storage" && text(&error["message"]).contains("still on the broker"), "{error}");

    let stored = estate.summary().await["unresolved"].as_u64().unwrap() as u32;
    assert!((1..8_000).contains(&stored));
    amqp.wait_for_ready(DEAD, 8_000 - stored).await;
    estate.collect(DEAD).await;
    assert_eq!(estate.stored(&[]).await, (0..8_000).collect::<Vec<_>>());
}

#[tokio::test]
async fn nothing_is_taken_off_a_queue_while_the_database_is_locked() {
    use sqlx::Connection;
    let estate = Estate::with_dead_letters_in("quorum").await;
    estate.bury(0..1, true).await;
    let mut database =
        sqlx::SqliteConnection::connect(estate.cli.data_dir.join("harebell.db").to_str().unwrap()).await.unwrap();
    let _lock = database.begin_with("BEGIN IMMEDIATE").await.unwrap();
    assert_eq!(estate.cli.error(&["failed", "collect", "--queue", DEAD, "--until-empty"]).await["code"], "locked");
    assert!(!estate.amqp.take(DEAD).await.redelivered);
}
