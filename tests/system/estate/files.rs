use super::*;

/// Transient and odd objects, and every type of argument, with optional fields left out.
fn oddities() -> Value {
    let odd = "größe / 50% + #1?";
    let arguments = json!({ "text": "1", "whole": -9_007_199_254_740_993_i64, "real": 2.0, "on": false, "list": [1, "a", [0.5]], "table": { "in": { "most": 1 } }, "none": [], "blank": {} });
    json!({
        "exchanges": [
            { "name": odd, "type": "headers", "durable": false, "auto_delete": true, "arguments": arguments },
            { "name": "inner", "type": "direct", "durable": true, "auto_delete": false, "internal": true },
        ],
        "queues": [queue(odd, arguments.clone()), { "name": "brief", "durable": false, "auto_delete": true }, queue("typed", json!({ "x-queue-type": "classic", "x-expires": 3_600_000 }))],
        "bindings": [
            { "source": odd, "destination": odd, "destination_type": "queue", "routing_key": "", "arguments": arguments },
            { "source": odd, "destination": "inner", "destination_type": "exchange", "routing_key": "a b", "arguments": { "x-match": "any", "n": 1 } },
            { "source": odd, "destination": "inner", "destination_type": "exchange", "routing_key": "a b", "arguments": { "x-match": "any", "n": "1" } },
            { "source": "inner", "destination": "amq.fanout", "destination_type": "exchange", "routing_key": "out" },
            { "source": "amq.direct", "destination": "brief", "destination_type": "queue", "routing_key": "" },
        ],
        "policies": [{ "name": odd, "pattern": "^(?!amq\\.).*", "apply-to": "exchanges", "priority": -3, "definition": { "alternate-exchange": "amq.fanout" } }],
    })
}

async fn imported(vhost: &Vhost, definitions: &Value) -> Cli {
    let cli = connected(vhost).await;
    cli.write("file.json", definitions.to_string());
    cli.ok(&["import", "file.json", "-s", "Yard"]).await;
    cli
}

#[tokio::test]
async fn import_and_deploy_gives_what_the_brokers_own_import_does() {
    for definitions in [estate(), oddities()] {
        let (theirs, ours) = tokio::join!(vhost_with(definitions.clone()), Vhost::create());
        let cli = imported(&ours, &definitions).await;
        cli.ok(&["deploy", "--yes"]).await;
        assert_eq!(objects(&ours).await, objects(&theirs).await);
        assert!(objects(&ours).await.len() >= 11);

        for file in [definitions, theirs.management.get("definitions/{vhost}").await.unwrap()] {
            imported(&theirs, &file).await.ok(&["plan", "--check"]).await;
        }
    }
}

#[tokio::test]
async fn the_export_of_a_whole_broker_imports_one_vhost_and_no_user() {
    let vhost = vhost_with(estate()).await;
    let (cli, export) = (connected(&vhost).await, vhost.management.get("definitions").await.unwrap());
    cli.write("all.json", export.to_string());
    assert!(text(&cli.error(&["import", "all.json"]).await["hint"]).contains(&vhost.name));
    let said = cli.ok(&["import", "all.json", "--name", "Yard", "--vhost", &vhost.name]).await;
    assert!(said.contains("no users and no password hashes") && said.contains("Left out: vhost /"), "{said}");
    cli.ok(&["plan", "--check"]).await;
    let hash = text(&named(&export["users"], &vhost.username)["password_hash"]);
    for file in std::fs::read_dir(&cli.data_dir).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file()) {
        assert!(!String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(hash));
    }
}

#[tokio::test]
async fn what_the_broker_would_refuse_is_blocked_in_the_plan() {
    let vhost = Vhost::create().await;
    let definitions = json!({
        "exchanges": [{ "name": "spread", "type": "x-consistent-hash" }],
        "queues": [queue("work", json!({}))],
        "bindings": [{ "source": "spread", "destination": "work", "routing_key": "1" }],
        "policies": [{ "name": "mirror", "pattern": "", "definition": { "ha-mode": "all" } }],
    });
    let cli = imported(&vhost, &definitions).await;
    let steps = &cli.json(&["plan"]).await["steps"];
    assert!(text(&named(steps, "spread")["blocked"]).contains("Enable the plugin"));
    assert_eq!(named(steps, "spread -> work (1)")["blocked"], "The broker has no exchange spread.");
    let is_refused =
        named(steps, "mirror")["blocked"].as_str().is_some_and(|why| why.contains("removed classic queue mirroring"));
    assert_eq!(is_refused, is_rabbitmq_4(&vhost).await);

    cli.run(&["deploy", "--yes"]).await.exits(4);
    assert_eq!(
        (vhost.management.queue("work").await.is_some(), vhost.management.policy("mirror").await.is_none()),
        (true, is_refused)
    );
    assert!(
        items(&cli.json(&["plan"]).await["steps"]).iter().all(|it| it["drift"] == false && it["blocked"].is_string())
    );
}

#[tokio::test]
async fn the_broker_takes_an_export_and_then_has_what_a_deployment_makes() {
    for path in ["definitions", "definitions/{vhost}"] {
        let depot = Depot::imported(
            "manifest = false\n[groups.Test.topics.Parcels]\nqueue_type = 'quorum'\npoison = 'non-blocking'",
        )
        .await;
        let Depot { vhost, cli, .. } = &depot;
        cli.write("file.json", oddities().to_string());
        cli.ok(&["import", "file.json", "--name", "Depot"]).await;
        cli.ok(&["plain", "bind", PARCELS, "typed", "Parcels.Lost"]).await;
        let export = serde_json::from_str(&cli.ok(&["export", "--format", "definitions"]).await).unwrap();
        vhost.management.post(path, export).await;
        assert_eq!(cli.json(&["plan"]).await["steps"], json!([]));
        depot.send("Parcels.Lost", "it works").await;
        assert_eq!([depot.amqp.take(TRACKER).await.data, depot.amqp.take("typed").await.data], [b"it works"; 2]);
    }
}
