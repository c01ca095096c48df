//! A resubmit as a job: its set, its pace, its end and its results.

use std::time::{Duration, Instant};

use futures::StreamExt;
use harebell_tests::eventually;
use lapin::options::BasicRejectOptions;
use serde_json::json;

use super::*;

async fn with_failures(count: u32) -> Estate {
    let estate = Estate::new().await;
    estate.bury(0..count, true).await;
    estate.collect(DEAD).await;
    estate
}

#[tokio::test]
async fn processes_that_start_together_send_each_message_once() {
    let estate = with_failures(3_000).await;
    let runs =
        futures::future::join_all((0..3).map(|_| estate.cli.run(&["failed", "resubmit", "--all", "--json"]))).await;
    assert_eq!(runs.iter().filter_map(|run| run.json()["resubmitted"].as_u64()).sum::<u64>(), 3_000);
    let mut arrived = estate.arrived().await;
    arrived.sort_unstable();
    assert_eq!(arrived, (0..3_000).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_job_keeps_its_rate_and_its_set_and_is_cancelled_and_resumed_from_elsewhere() {
    let estate = with_failures(41).await;
    let Estate { cli, amqp, .. } = &estate;
    let started = Instant::now();
    cli.ok(&["failed", "resubmit", "--all", "--limit", "11", "--rate", "10"]).await;
    assert!(started.elapsed() >= Duration::from_secs(1), "a rate is a ceiling, however fast the machine");

    let cancelling = async {
        amqp.wait_for_ready(WORK, 12).await;
        estate.bury(41..50, true).await;
        estate.collect(DEAD).await;
        cli.ok(&["failed", "discard", "20"]).await;
        assert_eq!(cli.error(&["failed", "resume", "2"]).await["code"], "conflict");
        cli.ok(&["failed", "cancel", "2"]).await;
    };
    let (slow, ()) =
        tokio::join!(cli.run(&["failed", "resubmit", "--all", "--limit", "2", "--rate", "0.01", "--json"]), cancelling);
    let slow = slow.exits(4).json();
    assert_eq!([&slow["cancelled"], &slow["resubmitted"], &slow["not_sent"]], [&json!(true), &json!(1), &json!(1)]);
    assert_eq!(cli.json(&["failed", "resume", "2"]).await["resubmitted"], 1);
    assert_eq!(estate.arrived().await, (0..13).collect::<Vec<_>>());

    let trail = cli.json(&["failed", "audit"]).await;
    let actions: Vec<_> = items(&trail["entries"]).iter().map(|entry| text(&entry["action"])).collect();
    assert_eq!(actions, ["resume", "cancel", "discard", "collect", "resubmit", "resubmit", "collect"]);
}

#[tokio::test]
async fn a_missing_or_full_queue_does_not_hold_up_the_rest_and_a_redirect_mends_it() {
    let estate = with_failures(2).await;
    let Estate { vhost, cli, amqp } = &estate;
    let bound = json!({ "durable": true, "arguments": { "x-max-length": 1, "x-overflow": "reject-publish" } });
    vhost.management.put("queues/{vhost}/full", bound).await;
    for (body, queue) in [("2", "absent"), ("3", "full"), ("4", "full")] {
        amqp.publish("", DEAD, body.as_bytes(), headers(&[("NServiceBus.FailedQ", queue)])).await;
    }
    estate.collect(DEAD).await;

    cli.run(&["failed", "resubmit", "--all"]).await.exits(4);
    let job = cli.json(&["failed", "job", "1"]).await;
    let results: Vec<_> = items(&job["results"]).iter().map(|it| json!([it["id"], it["outcome"]])).collect();
    assert_eq!(json!(results), json!([[1, "sent"], [2, "sent"], [3, "refused"], [4, "sent"], [5, "refused"]]));
    let left = estate.list(&["--status", "unresolved"]).await;
    assert!(
        text(&left[0]["resubmit_error"]).contains("absent") && text(&left[1]["resubmit_error"]).contains("full"),
        "{left:?}"
    );

    cli.ok(&["failed", "redirect", "absent", "full"]).await;
    cli.ok(&["failed", "redirect", "full", WORK]).await;
    assert!(text(&cli.error(&["failed", "redirect", WORK, "absent"]).await["message"]).contains("back to itself"));
    assert!(cli.ok(&["failed", "resubmit", "--all", "--dry-run"]).await.contains("redirected from absent"));
    cli.ok(&["failed", "resubmit", "--all"]).await;
    assert_eq!(estate.arrived().await, [0, 1, 2, 4]);
}

#[tokio::test]
async fn a_job_stops_by_itself_when_its_messages_fail_again() {
    for is_collecting in [false, true] {
        let estate = Estate::new().await;
        let Estate { vhost, cli, amqp } = &estate;
        estate.bind("dead", WORK, DEAD).await;
        estate.bury(0..5_000, true).await;
        estate.collect(DEAD).await;
        let _collector = is_collecting.then(|| cli.spawn(&["failed", "collect", "--queue", DEAD]));
        eventually("the collector", async || (amqp.consumers(DEAD).await == u32::from(is_collecting)).then_some(()))
            .await;

        let broken = vhost.amqp().await;
        let consumer =
            broken.channel.basic_consume(WORK.into(), "".into(), Default::default(), Default::default()).await.unwrap();
        let rejecting =
            consumer.for_each(async |it| drop(it.unwrap().reject(BasicRejectOptions { requeue: false }).await));
        let result = tokio::select! {
            output = cli.run(&["failed", "resubmit", "--all", "--stop-after", "5", "--json"]) => output.exits(4).json(),
            () = rejecting => panic!("the consumer has ended"),
        };
        assert!(text(&result["stopped"]).ends_with("failed again"), "{result}");
        assert!((5..2_000).contains(&result["resubmitted"].as_u64().unwrap()), "{result}");
        assert_eq!(cli.json(&["failed", "jobs"]).await["jobs"][0]["state"], "stopped");
    }
}

#[tokio::test]
async fn a_queue_that_would_drop_its_oldest_is_not_overfilled() {
    for (queue_type, bound) in
        [("classic", "x-max-length"), ("quorum", "x-max-length"), ("classic", "x-max-length-bytes")]
    {
        let estate = with_failures(9).await;
        let Estate { vhost, cli, amqp } = &estate;
        let settings = json!({ "durable": true, "arguments": { "x-queue-type": queue_type, bound: 5 } });
        vhost.management.put("queues/{vhost}/small", settings).await;
        amqp.publish("", "small", b"x", BasicProperties::default()).await;
        eventually("its figures", async || {
            (vhost.management.queue("small").await?["message_bytes_ready"] == 1).then_some(())
        })
        .await;

        let result = cli.run(&["failed", "resubmit", "--all", "--to-queue", "small", "--json"]).await.exits(4).json();
        assert!(result["resubmitted"] == 4 && text(&result["problems"][0]["error"]).contains("is full"), "{result}");
        assert_eq!((&amqp.take("small").await.data[..], &estate.summary().await["unresolved"]), (&b"x"[..], &json!(5)));
    }
}

#[tokio::test]
async fn what_only_some_queues_took_is_not_sent_again_unasked() {
    let estate = with_failures(3).await;
    let Estate { vhost, cli, amqp } = &estate;
    let bound = json!({ "durable": true, "arguments": { "x-max-length": 0, "x-overflow": "reject-publish" } });
    vhost.management.put("queues/{vhost}/full", bound).await;
    let command = ["failed", "resubmit", "--all", "--to-queue", "full", "--to-queue", WORK];
    assert!(cli.run(&command).await.exits(4).stdout.contains("Message 3 may have arrived"));
    cli.ok(&command).await;
    assert_eq!((amqp.ready(WORK).await, &estate.summary().await["unknown"]), (3, &json!(3)));
}

#[tokio::test]
async fn a_queue_that_goes_midway_refuses_the_rest_and_the_job_goes_on() {
    let estate = with_failures(1).await;
    let Estate { vhost, cli, amqp } = &estate;
    amqp.declare("brief", &[]).await;
    amqp.fill(DEAD, (0..600).map(|_| (b"1".to_vec(), headers(&[("NServiceBus.FailedQ", "brief")])))).await;
    estate.collect(DEAD).await;
    let deleting = async {
        amqp.take("brief").await;
        vhost.management.delete("queues/{vhost}/brief").await;
    };
    let (output, ()) = tokio::join!(cli.run(&["failed", "resubmit", "--all", "--rate", "100"]), deleting);
    output.exits(4);
    let job = cli.json(&["failed", "job", "1"]).await;
    assert_eq!((&job["state"], &job["unknown"], estate.arrived().await), (&json!("done"), &json!(0), vec![0]));
}

#[tokio::test]
async fn messages_for_many_queues_each_reach_their_own_in_order() {
    let estate = Estate::new().await;
    let Estate { vhost, cli, amqp } = &estate;
    let queues: Vec<_> = (0..19).map(|number| format!("queue {number}")).collect();
    for queue in &queues {
        amqp.declare(queue, &[]).await;
    }
    let message =
        |number: usize| (number.to_string().into_bytes(), headers(&[("NServiceBus.FailedQ", &queues[number % 19])]));
    amqp.fill(DEAD, (0..1_900).map(message)).await;
    estate.collect(DEAD).await;
    // Two that fail in different queues now go to the same one.
    cli.ok(&["failed", "redirect", "queue 1", "queue 0"]).await;
    cli.ok(&["failed", "resubmit", "--all"]).await;
    for (index, queue) in queues.iter().enumerate() {
        let arrived: Vec<usize> =
            amqp.take_all(queue).await.iter().map(|it| str::from_utf8(&it.data).unwrap().parse().unwrap()).collect();
        let expected = (0..1_900).filter(|number| index == if number % 19 == 1 { 0 } else { number % 19 });
        assert_eq!(expected.collect::<Vec<usize>>(), arrived, "{queue}");
    }
    assert_eq!(names(&vhost.management.definitions().await["exchanges"]), ["dead", "orders"]);
}
