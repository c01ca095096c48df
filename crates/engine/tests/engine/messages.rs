use harebell_engine::api::ErrorCode;
use harebell_model::failure::{Failure, Report};
use harebell_store::Store;
use harebell_store::failed::NewFailed;
use harebell_store::groups::GroupKey;
use harebell_store::resubmit::NewResubmit;
use serde_json::{Value, json};

use crate::App;

fn key() -> GroupKey {
    GroupKey { solution: "DemoShop".into(), group: "Local".into() }
}

/// Puts messages in the database as a collector in another process would.
async fn app_with(bodies: &[&[u8]]) -> (App, Store) {
    let app = App::with_shop().await;
    let store = Store::open(&app.folder.path().join("harebell.db")).await.unwrap();
    let messages = bodies.iter().map(|body| NewFailed {
        source_queue: "dead".into(),
        failure: Failure {
            origin_queue: Some("work".into()),
            exchange: "in".into(),
            routing_key: "Orders.Created".into(),
            report: Report { party: Some("Billing".into()), ..Report::new("rejected") },
            ..Default::default()
        },
        properties: harebell_broker::wire::encode(&Default::default()).unwrap(),
        body: body.to_vec(),
        ..Default::default()
    });
    store.insert_failed(&key(), messages.collect()).await.unwrap();
    (app, store)
}

#[tokio::test]
async fn a_search_is_plain_text() {
    let (app, _) = app_with(&[b"100% ORD-1", b"it's ord-2", b"\xff\0after a nul", b""]).await;
    assert_eq!(app.found(json!({ "search": "Ord-" })).await, [2, 1]);
    assert_eq!(app.found(json!({ "search": "%" })).await, [1]);
    assert_eq!(app.found(json!({ "search": "'s" })).await, [2]);
    assert_eq!(app.found(json!({ "search": "after a" })).await, [3]);
    assert_eq!(app.found(json!({ "oldest_first": true, "offset": 1, "limit": 2 })).await, [2, 3]);
    assert!(app.found(json!({ "party": "Fraud" })).await.is_empty());
}

#[tokio::test]
async fn an_edit_keeps_the_original() {
    let (app, _) = app_with(&[b"\xff\x00"]).await;
    let edit = async |body: Value| app.ok("failed.edit", json!({ "id": 1, "body": body })).await;
    let original = json!({ "encoding": "base64", "data": "/wA=" });
    let emptied = edit(json!({ "encoding": "text", "data": "" })).await;
    assert_eq!(
        (&emptied["body"], &emptied["edited_body"]["data"], &emptied["edited"]),
        (&original, &json!(""), &json!(true))
    );
    assert_eq!(edit(original).await["edited"], false);
    let garbled = json!({ "id": 1, "body": { "encoding": "base64", "data": "*" } });
    assert_eq!(app.refused("failed.edit", garbled).await, ErrorCode::InvalidRequest);
}

#[tokio::test]
async fn messages_follow_a_renamed_group_and_outlast_a_removed_one() {
    let (app, _) = app_with(&[b"one"]).await;
    app.edit(json!({ "type": "rename", "element": { "kind": "group", "name": "Local" }, "to": "Mine" })).await;
    assert_eq!(app.found(json!({ "group": "Mine" })).await, [1]);
    let removed = app.edit(json!({ "type": "remove", "element": { "kind": "group", "name": "Mine" } })).await;
    assert_eq!(removed["diagnostics"][0]["code"], "stranded_messages");
    app.ok("design.restore", json!({ "to": 2 })).await;
    app.ok("design.restore", json!({ "to": 1 })).await;
    assert_eq!(app.found(json!({ "group": "Local" })).await, [1]);
}

#[tokio::test]
async fn what_a_dead_job_had_claimed_waits_for_a_decision() {
    let (app, store) = app_with(&[b"in flight", b"not reached"]).await;
    let mut claims = Vec::new();
    for (action, run) in [(1, "dead"), (2, "rival")] {
        store.begin_run(run, &key()).await.unwrap();
        let (key, options) = (&key(), &Default::default());
        let new = NewResubmit { key, run, action, author: "me", options, ids: &[1, 2], takes_unknown: true };
        let job = store.resubmit(store.begin_resubmit(new).await.unwrap()).await.unwrap().unwrap();
        let first = store.waiting_items(job.id, 0, 1).await.unwrap();
        claims.push(store.settle_and_claim(&job, &[], &first).await.unwrap().len());
    }
    assert_eq!(claims, [1, 0]);

    assert_eq!(app.ok("failed.show", json!({ "id": 1 })).await["status"], "unknown");
    let job = app.ok("resubmit.show", json!({ "id": 1 })).await;
    assert_eq!(job["state"], "interrupted");
    assert_eq!([&job["results"][0]["outcome"], &job["results"][1]["outcome"]], ["unknown", "waiting"]);
    let preview = async |filter| app.ok("failed.preview", json!({ "selection": { "all": filter } })).await;
    let (certain, doubtful) = (preview(json!({})).await, preview(json!({ "status": "unknown" })).await);
    assert_eq!([&certain["total"], &certain["unknown"], &doubtful["total"], &doubtful["unknown"]], [1, 0, 1, 1]);
}
