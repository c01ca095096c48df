//! A queue goes only when it is truly empty.

use harebell_tests::{Cli, eventually};
use serde_json::json;

use crate::depot::*;

const QUORUM: &str = "[groups.Test.topics.Parcels]\nqueue_type = 'quorum'\n";

#[tokio::test]
async fn a_queue_with_messages_is_kept_until_they_are_collected() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, amqp } = &depot;
    for body in ["rejected later", "waiting"] {
        depot.send("Parcels.Arrived", body).await;
    }
    amqp.take_all(TRACKER).await;
    cli.ok(&["topic", "remove", "Parcels"]).await;

    let deployment = cli.run(&["deploy", "--yes", "--json"]).await.exits(4).json();
    let step = named(&deployment["steps"], SORTER);
    assert_eq!((text(&step["outcome"]), &step["messages"], &step["can_collect"]), ("blocked", &json!(2), &json!(true)));
    assert_eq!(names(&vhost.management.definitions().await["queues"]), [SORTER, SORTER_DEAD]);
    assert_eq!(vhost.management.policy(CLASSIC_POLICY).await.unwrap()["definition"]["message-ttl"], 86_400_000);
    amqp.reject(SORTER).await;
    amqp.wait_for_ready(SORTER_DEAD, 1).await;

    cli.ok(&["deploy", "--yes", "--collect"]).await;
    assert_eq!(
        vhost.management.definitions().await,
        json!({ "exchanges": [], "queues": [], "bindings": [], "policies": [] })
    );
    let mut kept: Vec<_> = (depot.unresolved().await.iter())
        .map(|it| format!("{} {} {}", it["reason"], it["preview"], it["routing_key"]))
        .collect();
    kept.sort();
    assert_eq!(kept, [r#""rejected" "rejected later" "Parcels.Arrived""#, r#""removed" "waiting" "Parcels.Arrived""#]);
}

#[tokio::test]
async fn a_queue_whose_only_message_is_unacknowledged_survives_its_party() {
    let trial = async |settings| {
        let depot = Depot::deployed(settings).await;
        let Depot { vhost, cli, amqp } = &depot;
        cli.ok(&["party", "remove", "Sorter"]).await;
        depot.send("Parcels.Arrived", "in hand").await;
        amqp.next(SORTER).await;
        cli.run(&["deploy", "--yes"]).await.exits(4);
        amqp.channel.close(200, "Crashed".into()).await.unwrap();
        assert_eq!(vhost.amqp().await.take(SORTER).await.data, b"in hand");
        eventually("the removal", async || (cli.run(&["deploy", "--yes"]).await.code == 0).then_some(())).await;
        assert_eq!((vhost.management.queue(SORTER).await, vhost.management.queue(SORTER_DEAD).await), (None, None));
    };
    tokio::join!(trial(""), trial(QUORUM));
}

#[tokio::test]
async fn a_quorum_queue_with_a_dead_letter_in_transit_survives_its_party() {
    let depot = Depot::deployed(QUORUM).await;
    let Depot { vhost, cli, amqp } = &depot;
    cli.ok(&["party", "remove", "Sorter"]).await;
    vhost.management.delete(&format!("queues/{{vhost}}/{SORTER_DEAD}")).await;
    depot.send("Parcels.Arrived", "nowhere to go").await;
    amqp.reject(SORTER).await;

    cli.run(&["deploy", "--yes"]).await.exits(4);
    eventually("the dead letter", async || {
        (vhost.management.queue(SORTER).await.unwrap()["messages_dlx"] == 1).then_some(())
    })
    .await;
}

#[tokio::test]
async fn two_solutions_share_a_vhost_unharmed() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, amqp, .. } = &depot;
    depot.send("Parcels.Arrived", "the depot's").await;
    let before = vhost.management.definitions().await;

    // Its names start with those of the depot.
    let other = Cli::for_vhost(vhost);
    other
        .import(&format!("{}{}instance = 'Depot.Parcels'", DESIGN.replace("Depot", "Annex"), vhost.group("Test")))
        .await;
    for edit in [&["show"][..], &["party", "rename", "Sorter", "Picker"], &["topic", "remove", "Parcels"]] {
        other.ok(edit).await;
        other.ok(&["deploy", "--yes"]).await;
        depot.cli.ok(&["plan", "--check"]).await;
    }
    assert_eq!(vhost.management.definitions().await, before);
    assert!(!amqp.take(SORTER).await.redelivered);
}

#[tokio::test]
async fn what_others_have_bound_stays() {
    let depot = Depot::deployed("").await;
    let management = &depot.vhost.management;
    management.put("queues/{vhost}/audit", json!({ "durable": true })).await;
    management.post(&format!("bindings/{{vhost}}/e/{PARCELS}/q/audit"), json!({ "routing_key": "#" })).await;
    management.post(&format!("bindings/{{vhost}}/e/amq.fanout/q/{TRACKER}"), json!({})).await;
    depot.cli.ok(&["topic", "remove", "Parcels"]).await;
    depot.cli.run(&["deploy", "--yes"]).await.exits(4);

    depot.send("Parcels.Arrived", "still audited").await;
    assert_eq!((depot.amqp.ready("audit").await, depot.amqp.ready(TRACKER).await), (1, 0));
    assert_eq!(management.queue(SORTER).await, None);
}
