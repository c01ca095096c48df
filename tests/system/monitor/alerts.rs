use harebell_tests::{Server, Signal, Webhook};

use super::*;

/// Each queue of a party is watched for more than two ready messages.
async fn watched() -> (Depot, Webhook) {
    let (depot, hook) = tokio::join!(Depot::deployed(""), Webhook::start());
    depot.cli.ok(&["channel", "webhook", "Ops", "--url", &hook.url]).await;
    depot
        .cli
        .ok(&["alert", "add", "Backlog", "--source", "queue", "--metric", "ready", "--above", "2", "--notify", "Ops"])
        .await;
    (depot, hook)
}

/// Waits for so many notifications, and gives all as `state party`.
async fn told(hook: &Webhook, count: usize) -> Vec<String> {
    let line =
        |it: Value| format!("{} {}", text(&it["state"]), text(&it["alerts"][0]["entity"]).rsplit('.').next().unwrap());
    hook.wait_for(count).await.iter().map(|post| line(post.json())).collect()
}

#[tokio::test]
async fn an_alert_is_told_once_across_restarts_and_processes() {
    let (depot, hook) = watched().await;
    let (cli, amqp) = (&depot.cli, &depot.amqp);
    assert!(cli.ok(&["alert", "list"]).await.contains("nothing is doing it now"));
    let mut first = Server::start(cli);
    fill(amqp, TRACKER, 3).await;
    let notice = hook.wait_for(1).await[0].json();
    assert_has(
        &notice,
        json!({ "rule": "Backlog", "condition": "Ready above 2", "severity": "warning", "group": "Test" }),
    );
    assert_has(&notice["alerts"][0], json!({ "entity": TRACKER, "value": 3.0 }));
    first.until("delivery.list", json!({}), |it| it["deliveries"][0]["state"] == "sent").await;
    first.process.stop(Signal::KILL);

    let servers = [Server::start(cli), Server::start(cli)];
    fill(amqp, SORTER, 3).await;
    assert_eq!(told(&hook, 2).await, ["firing Tracker", "firing Sorter"]);
    assert_eq!(cli.json(&["alert", "acknowledge", &notice["alerts"][0]["id"].to_string()]).await["count"], 1);
    assert_has(&servers[1].ok("alerts.list", json!({})).await, json!({ "firing_count": 2, "unattended": 1 }));
    drop(servers);

    // It recovers while nothing is running.
    amqp.take_all(TRACKER).await;
    let _server = Server::start(cli);
    assert_eq!(told(&hook, 3).await, ["firing Tracker", "firing Sorter", "recovered Tracker"]);
    assert_has(
        &cli.json(&["alert", "history"]).await["activations"][0],
        json!({ "entity": TRACKER, "end_value": 0.0 }),
    );
    cli.ok(&["monitoring", "off"]).await;
    assert_eq!(told(&hook, 4).await[3..], ["ended Sorter"]);
}

#[tokio::test]
async fn a_snooze_holds_back_what_fires_until_it_ends() {
    let (depot, hook) = watched().await;
    let (server, cli) = (Server::start(&depot.cli), &depot.cli);
    cli.ok(&["alert", "snooze", "Backlog", "--for", "1h"]).await;
    for queue in [SORTER, TRACKER] {
        fill(&depot.amqp, queue, 3).await;
    }
    server.until("alerts.list", json!({}), |it| has(it, &json!({ "firing_count": 2, "unattended": 0 }))).await;
    depot.amqp.take_all(SORTER).await;
    server.until("alerts.list", json!({}), |it| it["firing_count"] == 1).await;
    assert_eq!(cli.json(&["channel", "deliveries"]).await["deliveries"], json!([]));

    cli.ok(&["alert", "snooze", "Backlog", "--end"]).await;
    assert_eq!(told(&hook, 1).await, ["firing Tracker"]);
}

#[tokio::test]
async fn a_refused_notification_is_shown_and_retried_in_order() {
    let (depot, hook) = watched().await;
    hook.answer_with(503);
    let mut server = Server::start(&depot.cli);
    fill(&depot.amqp, TRACKER, 3).await;
    server.until("alerts.list", json!({}), |it| it["undelivered"] == 1).await;
    depot.amqp.take_all(TRACKER).await;
    server.until("delivery.list", json!({}), |it| items(&it["deliveries"]).len() == 2).await;
    let listed = depot.cli.ok(&["channel", "deliveries"]).await;
    assert!(listed.contains("pending") && listed.contains("HTTP 503"), "{listed}");

    assert!(server.process.stop(Signal::TERM).success());
    hook.answer_with(204);
    let server = Server::start(&depot.cli);
    assert_eq!(told(&hook, 2).await, ["firing Tracker", "recovered Tracker"]);
    server.until("alerts.list", json!({}), |it| it["undelivered"] == 0).await;
}
