use harebell_tests::{Server, segment};

use super::*;

#[tokio::test]
async fn a_party_shows_its_connections_and_comes_back_from_a_restart() {
    let depot = Depot::deployed("").await;
    let (server, cli) = (Server::start(&depot.cli), &depot.cli);
    let mut sorter = cli.spawn(&["receive", "--party", "Sorter"]);
    let party = json!({ "endpoint": { "kind": "party", "name": "Sorter" } });
    let consuming = |detail: &Value| {
        items(&detail["connections"]).iter().find(|it| it["queues"] == json!([SORTER])).map(|it| it["name"].clone())
    };
    let before = server.until("health.endpoint", party.clone(), |it| consuming(it).is_some()).await;
    assert_eq!((&before["health"]["state"], items(&before["health"]["hosts"]).len()), (&json!("running"), 1));
    assert_eq!(states(&cli.json(&["health"]).await, ["Sorter", "Tracker", "Dock"]), ["running", "idle", "idle"]);

    assert_eq!(cli.error(&["restart", "--party", "Sortre", "--yes"]).await["code"], "not_found");
    assert!(cli.ok(&["restart", "--party", "Sorter", "--yes"]).await.starts_with("Closed "));
    server.until("health.endpoint", party, |it| consuming(it).is_some_and(|now| Some(now) != consuming(&before))).await;
    depot.send("Parcels.Arrived", "after the restart").await;
    assert!(sorter.read_line().contains("after the restart"));

    // This connection is another user's.
    let _held = hold(&depot.amqp, TRACKER, 1).await;
    let queue = json!({ "endpoint": { "kind": "queue", "name": TRACKER } });
    server.until("health.endpoint", queue, |it| it["connections"] != json!([])).await;
    let refused = cli.run(&["restart", "--queue", TRACKER, "--yes"]).await.exits(4);
    assert!(refused.stdout.contains("administrator"), "{refused:?}");
    assert_eq!(depot.amqp.consumers(TRACKER).await, 1);
}

#[tokio::test]
async fn a_queue_that_is_deleted_by_hand_is_drift_until_the_next_deployment() {
    let depot = Depot::deployed("[alerts.Drift]\nsource = 'broker'\nmetric = 'drift'").await;
    let server = Server::start(&depot.cli);
    server.until("monitor.switch", json!({}), |it| it["running"] == true).await;
    server.ok("health.get", json!({})).await;
    depot.vhost.management.delete(&format!("queues/{{vhost}}/{}", segment(SORTER))).await;

    let (_, health) = finding(&server, json!({ "kind": "queue_missing", "party": "Sorter" })).await;
    assert_eq!(states(&health, ["Sorter"]), ["failed"]);
    let alerts = server.until("alerts.list", json!({}), |it| it["firing_count"] == 1).await;
    assert!(text(&alerts["firing"][0]["cause"]).contains(SORTER), "{alerts}");
    assert_eq!(states(&depot.cli.json(&["health"]).await, ["Sorter"]), ["failed"]);

    let plan = server.ok("deploy.plan", json!({})).await;
    server.ok("deploy.apply", json!({ "fingerprint": plan["fingerprint"] })).await;
    server.until("alerts.list", json!({}), |it| it["firing_count"] == 0).await;
}
