//! `harebell send` and `harebell receive`.

use harebell_tests::{Cli, Signal, eventually};
use serde_json::{Value, json};

use super::world::*;
use crate::depot::*;

const SEND: [&str; 5] = ["send", "--party", "Writer", "--topic", "Letters.Local"];
const RECEIVE: [&str; 3] = ["receive", "--party", "Reader"];

fn with<'a>(command: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
    [command, more].concat()
}

#[tokio::test]
async fn what_is_sent_is_received_as_a_line_of_json() {
    let Post { cli, amqp, .. } = &Post::deployed("").await;
    cli.write("odd.bin", b"\xef\xbb\xbf\xff\r\n");
    cli.ok(&with(&SEND, &["--body", "two\nlines", "--header", "to=a=b", "--property", "type=Card"])).await;
    cli.ok(&with(&SEND, &["--file", "odd.bin"])).await;
    assert_eq!(cli.json(&with(&SEND, &["--size", "3", "--count", "500"])).await["sent"], 500);

    let output = cli.ok(&with(&RECEIVE, &["--count", "3"])).await;
    let lines = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let lines: Vec<_> =
        lines.map(|it| json!([it["topic"], it["body"], it["encoding"], it["headers"], it["type"]])).collect();
    assert_eq!(
        lines,
        [
            json!(["Letters.Local", "two\nlines", "text", { "to": "a=b" }, "Card"]),
            json!(["Letters.Local", "77u//w0K", "base64", {}, null]),
            json!(["Letters.Local", "xxx", "text", {}, null]),
        ]
    );
    amqp.wait_for_ready(QUEUE, 499).await;
    let rest = cli.run(&with(&RECEIVE, &["--idle", "1 s", "--quiet"])).await.exits(0);
    assert_eq!((&*rest.stdout, rest.stderr.trim()), ("", "Handled 499 messages."));

    assert_eq!(
        cli.error(&["send", "--party", "Reader", "--topic", "Parcels", "--body", ""]).await["code"],
        "not_allowed"
    );
    assert_eq!(cli.error(&["receive", "--party", "Nobody"]).await["code"], "not_found");
}

#[tokio::test]
async fn a_command_is_a_handler_and_a_message_is_never_part_of_it() {
    let post = Post::deployed("poison = 'blocking', retry_delay = '50ms', max_retries = 1").await;
    let Post { cli, amqp, .. } = &post;
    for body in ["$(touch planted)", "bad"] {
        cli.ok(&with(&SEND, &["--body", body, "--property", "correlation_id=`touch planted`"])).await;
    }
    assert!(
        cli.run(&with(&RECEIVE, &["--exec", "./no-such-program"]))
            .await
            .exits(1)
            .stderr
            .contains("cannot run the command")
    );
    amqp.wait_for_ready(QUEUE, 2).await;

    let script = r#"body=$(cat); echo "$HAREBELL_TOPIC $HAREBELL_ATTEMPT $HAREBELL_CORRELATION_ID $body"; [ "$body" != bad ] || { echo no good >&2; exit 3; }"#;
    let output = cli.ok(&with(&RECEIVE, &["--count", "2", "--quiet", "--exec", script])).await;
    let expected = ["1 `touch planted` $(touch planted)", "1 `touch planted` bad", "2 `touch planted` bad"];
    assert_eq!(output.lines().collect::<Vec<_>>(), expected.map(|rest| format!("Letters.Local {rest}")));
    assert!(!cli.folder.join("planted").exists());
    let failed = post.failed(1).await;
    assert_eq!((&*failed[0].error, failed[0].attempts), ("The command ended with exit status: 3\nno good", 2));
}

#[tokio::test]
async fn a_reader_that_goes_away_fails_no_message() {
    let post = Post::deployed("").await;
    post.cli.ok(&with(&SEND, &["--body", "x", "--count", "3"])).await;
    for mode in [&[][..], &["--quiet", "--exec", "echo x"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = tokio::process::Command::from(post.cli.command(&with(&RECEIVE, mode)));
        assert!(command.stdout(writer).status().await.unwrap().success());
        post.amqp.wait_for_ready(QUEUE, 3).await;
    }
}

#[tokio::test]
async fn an_outage_is_not_taken_for_an_empty_queue() {
    let Post { cli, amqp, vhost, .. } = &Post::deployed("").await;
    let deleting = async {
        eventually("the consumer", async || (amqp.consumers(QUEUE).await == 1).then_some(())).await;
        vhost.management.delete(&format!("queues/{{vhost}}/{QUEUE}")).await;
    };
    let command = with(&RECEIVE, &["--idle", "5s"]);
    let (output, ()) = tokio::join!(cli.run(&command), deleting);
    assert!(output.exits(1).stderr.contains("no queue"));
}

#[tokio::test]
async fn a_stop_ends_a_slow_command_and_its_message_goes_back() {
    let Post { cli, amqp, .. } = &Post::deployed("").await;
    cli.ok(&with(&SEND, &["--size", "1000000"])).await;
    let mut receiving = cli.spawn(&with(&RECEIVE, &["--quiet", "--exec", "sleep 600 & echo $!; wait"]));
    let sleeper = format!("/proc/{}/cmdline", receiving.read_line());
    assert!(receiving.stop(Signal::TERM).success());
    amqp.wait_for_ready(QUEUE, 1).await;
    eventually("the command's end", async || std::fs::read(&sleeper).unwrap_or_default().is_empty().then_some(()))
        .await;
}

#[tokio::test]
async fn a_full_queue_stops_a_run_of_sends_part_way() {
    let Post { cli, .. } = &Post::deployed("max_length = 5").await;
    let report =
        cli.run(&with(&SEND, &["--body", "x", "--count", "100", "--rate", "50", "--json"])).await.exits(4).json();
    assert_eq!(json!([report["sent"], report["kept"], report["error"]["code"]]), json!([5, 1, "undelivered"]));
    assert!(
        text(&cli.error(&with(&SEND, &["--body", "x"])).await["message"]).contains("is kept in the Undelivered queue")
    );
}

#[tokio::test]
async fn a_group_without_a_manifest_goes_by_what_was_deployed_from_here() {
    let depot = Depot::imported("manifest = false\n").await;
    let send = ["send", "--party", "Dock", "--topic", "Parcels.Lost", "--body", "x"];
    assert_eq!(depot.cli.error(&send).await["code"], "not_deployed");
    depot.cli.ok(&["deploy", "--yes"]).await;
    depot.cli.ok(&["party", "remove", "Dock"]).await;
    depot.cli.ok(&send).await;
    assert_eq!(depot.amqp.ready(TRACKER).await, 1);
}

#[tokio::test]
async fn a_group_in_memory_needs_no_server() {
    let cli = Cli::fresh();
    cli.import(&format!("{}[groups.Bench]\n", design("kind = 'memory'").replace("topics.Parcels", "#"))).await;
    assert!(cli.ok(&["deploy", "--yes"]).await.contains("every topic of Bench is in memory"));
    assert_eq!(named(&cli.json(&["queues"]).await["queues"], QUEUE)["queue_type"], "memory");
    assert!(cli.run(&with(&SEND, &["--body", "x"])).await.exits(0).stderr.contains("reaches no other process"));
}
