use harebell_tests::Server;
use lapin::options::QueueDeclareOptions;
use lapin::types::{AMQPValue, FieldTable};

use super::*;

#[tokio::test]
async fn exploring_shows_every_route_and_hazard_and_changes_nothing() {
    let vhost = vhost_with(estate()).await;
    let (cli, before) = (connected(&vhost).await, objects(&vhost).await);
    let graph = cli.json(&["explore"]).await;
    let name = |place: &Value| text(&graph["nodes"][place.as_u64().unwrap() as usize]["name"]);
    let links = items(&graph["links"]).iter().filter(|it| it["kind"] != "binding");
    let mut links: Vec<_> =
        links.map(|it| format!("{} {} {}", name(&it["from"]), text(&it["kind"]), name(&it["to"]))).collect();
    links.sort();
    assert_eq!(
        links,
        [
            "billing dead_letter orders.dlx",
            "orders alternate unrouted",
            "sensors dead_letter sensors.dlx",
            "shipping dead_letter orders.dlx"
        ]
    );
    assert_eq!(items(&graph["links"]).iter().map(|it| items(&it["bindings"]).len()).sum::<usize>(), 10);
    let mut hazards: Vec<_> = items(&graph["hazards"])
        .iter()
        .map(|it| format!("{} {}", text(&it["element"]["name"]), text(&it["kind"])))
        .collect();
    hazards.sort();
    assert_eq!(
        hazards,
        [
            "documents policy_passed_over",
            "invoices drops_at_delivery_limit",
            "sensors missing_dead_letter_exchange",
            "shipping dead_letters_go_nowhere"
        ]
    );
    assert!(cli.run(&["explore", "--hazards"]).await.exits(1).stdout.ends_with("4 hazards\n"));
    assert_eq!(objects(&vhost).await, before);
}

#[tokio::test]
async fn an_adopted_vhost_has_an_empty_plan_and_deploys_to_another() {
    let (vhost, other) = tokio::join!(vhost_with(estate()), Vhost::create());
    let amqp = vhost.amqp().await;
    let mut header = FieldTable::default();
    header.insert("present".into(), AMQPValue::Void);
    header.insert("small".into(), AMQPValue::ShortShortInt(7));
    header.insert("bytes".into(), AMQPValue::LongString(vec![0xff, 1].into()));
    amqp.channel.queue_bind("scans".into(), "documents".into(), "".into(), Default::default(), header).await.unwrap();
    let lasting = objects(&vhost).await;
    for (name, exclusive, auto_delete) in [("", true, false), ("mine", true, false), ("brief", false, true)] {
        let options = QueueDeclareOptions { exclusive, auto_delete, ..Default::default() };
        let queue = amqp.channel.queue_declare(name.into(), options, FieldTable::default()).await.unwrap();
        amqp.channel
            .queue_bind(queue.name().clone(), "orders".into(), "#".into(), Default::default(), FieldTable::default())
            .await
            .unwrap();
    }
    let cli = Cli::for_vhost(&vhost).with_env("OTHER", &other.password);
    cli.import(&format!(
        "name = 'Yard'{}{}",
        vhost.group("Test"),
        other.group("Other").replace(harebell_tests::PASSWORD_ENV, "OTHER")
    ))
    .await;

    let trial = cli.json(&["adopt", "-g", "Test", "--dry-run"]).await;
    assert_eq!(
        (&trial["added"], items(&trial["left_out"]).len(), &cli.json(&["show"]).await["revision"]),
        (&json!(26), 6, &json!(1))
    );
    cli.ok(&["adopt", "-g", "Test"]).await;
    cli.ok(&["plan", "--check", "-g", "Test"]).await;
    cli.ok(&["deploy", "--yes", "-g", "Other", "--from", "Test"]).await;
    assert_eq!(objects(&other).await, lasting);

    let mut header = FieldTable::default();
    header.insert("present".into(), AMQPValue::LongString("anything".into()));
    header.insert("small".into(), AMQPValue::LongInt(7));
    header.insert("bytes".into(), AMQPValue::LongString(vec![0xff, 1].into()));
    let copy = other.amqp().await;
    copy.publish("documents", "", b"", lapin::BasicProperties::default().with_headers(header)).await;
    assert_eq!(copy.ready("scans").await, 1, "the binding still matches what it did");
}

#[tokio::test]
async fn a_part_can_be_adopted_beside_a_design() {
    let depot = Depot::imported_in(vhost_with(estate()).await, "").await;
    let cli = &depot.cli;
    cli.ok(&["deploy", "--yes"]).await;
    assert!(text(&cli.error(&["adopt", "--queue", TRACKER]).await["message"]).contains("Harebell made it"));
    let plain =
        cli.json(&["adopt", "--queue", "billing", "--exchange", "orders"]).await["design"]["solution"]["plain"].take();
    assert_eq!(["exchanges", "queues", "bindings", "policies"].map(|kind| items(&plain[kind]).len()), [1, 1, 2, 0]);
    cli.ok(&["plan", "--check"]).await;
    let whole = cli.json(&["adopt"]).await;
    assert!(whole["added"] == 21 && text(&whole["left_out"][0]["what"]).contains("that Harebell made"), "{whole}");
    cli.ok(&["plan", "--check"]).await;
}

#[tokio::test]
async fn a_change_by_hand_is_drift_until_it_is_mended_or_adopted() {
    let (vhost, cli, _) = adopted().await;
    let before = objects(&vhost).await;
    vhost.management.delete("queues/{vhost}/shipping").await;
    vhost
        .management
        .put("policies/{vhost}/work", json!({ "pattern": "^billing", "definition": { "max-length": 5 } }))
        .await;
    cli.ok(&["plain", "queue", "returns"]).await;
    let steps = cli.run(&["plan", "--check", "--json"]).await.exits(3).json()["steps"].take();
    let drifted: Vec<_> = items(&steps).iter().filter(|it| it["drift"] == true).map(|it| text(&it["name"])).collect();
    assert_eq!((drifted, items(&steps).len()), (vec!["shipping", "orders -> shipping (order.eu.paid)", "work"], 4));
    let server = Server::start(&cli);
    server.until("health.get", json!({}), |it| items(&it["findings"]).iter().any(|it| it["kind"] == "drift")).await;

    cli.ok(&["plain", "forget", "queue", "returns"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(objects(&vhost).await, before);
    vhost.management.delete("policies/{vhost}/work").await;
    assert!(cli.ok(&["adopt"]).await.contains("Stopped managing policy work"));
    cli.ok(&["plan", "--check"]).await;
}

#[tokio::test]
async fn a_queue_with_no_type_is_content_with_the_vhosts_default() {
    let vhost = Vhost::create().await;
    vhost.management.put("vhosts/{vhost}", json!({ "default_queue_type": "quorum" })).await;
    let cli = connected(&vhost).await;
    cli.ok(&["plain", "queue", "work"]).await;
    cli.ok(&["deploy", "--yes"]).await;
    let default = if vhost.management.is_older_than(3, 11).await { "classic" } else { "quorum" };
    assert_eq!(vhost.management.queue("work").await.unwrap()["type"], default);
    cli.ok(&["plan", "--check"]).await;
}
