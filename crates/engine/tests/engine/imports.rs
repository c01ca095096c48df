//! Where a file of another tool goes, and that it goes there whole or not at all.

use harebell_engine::api::ErrorCode;
use serde_json::json;

use crate::{App, SHOP};

const TWO_VHOSTS: &str = r#"{ "users": [{ "name": "app", "password_hash": "hunter2" }],
    "queues": [{ "vhost": "/", "name": "a" }, { "vhost": "eu", "name": "b" }, { "vhost": "eu", "name": "c" }] }"#;

#[tokio::test]
async fn of_several_vhosts_one_must_be_chosen() {
    let app = App::with_shop().await;
    let request =
        |vhost: Option<&str>| json!({ "text": TWO_VHOSTS, "file_name": "exports/rabbit.2026.json", "vhost": vhost });
    let asked = app.call("solution.import", request(None)).await.unwrap_err();
    assert_eq!((asked.code, asked.hint.unwrap().as_str()), (ErrorCode::Ambiguous, "Choose one with --vhost: /, eu."));
    assert_eq!(app.refused("solution.import", request(Some("us"))).await, ErrorCode::NotFound);
    assert_eq!(app.ok("solution.check", request(None)).await["vhosts"][1], json!({ "name": "eu", "objects": 2 }));
    assert_eq!(app.ok("solution.check", request(Some("eu"))).await["outcome"]["queues"], 2);
    assert_eq!(app.export().await, SHOP, "it is still the only solution");

    let solution = &app.ok("solution.import", request(Some("eu"))).await["solution"];
    assert_eq!([&solution["name"], &solution["groups"][0]["name"]], ["rabbit-2026 eu", "Local"]);
    app.engine.shutdown().await;
    let stored = std::fs::read(app.folder.path().join("harebell.db")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("hunter2"));
}

#[tokio::test]
async fn definitions_replace_the_plain_objects_and_leave_the_rest() {
    let app = App::with_shop().await;
    let import = |vhost| app.ok("solution.import", json!({ "text": TWO_VHOSTS, "name": "Demo Shop", "vhost": vhost }));
    import("eu").await;
    app.edit(json!({ "type": "describe", "element": { "kind": "queue", "name": "b" }, "description": "Kept" })).await;
    assert_eq!(import("eu").await["revision"], 3);
    import("/").await;
    assert_eq!(app.export().await, format!("{SHOP}\n[queues.a]\n"));

    let dangling = r#"{ "queues": [{ "name": "new" }], "bindings": [{ "source": "gone", "destination": "new" }] }"#;
    let refusal = app.call("solution.import", json!({ "text": dangling, "name": "Demo Shop" })).await.unwrap_err();
    assert!(refusal.diagnostics[0].message.contains("names the exchange \"gone\""), "{refusal:?}");
    assert_eq!(app.ok("design.get", json!({})).await["revision"], 4);
}

#[tokio::test]
async fn the_documents_of_two_applications_make_one_solution() {
    let app = App::with_shop().await;
    for (title, action) in [("Till", "send"), ("Ledger", "receive")] {
        let operation = json!({ "action": action, "channel": { "$ref": "#/channels/sold" } });
        let document = json!({ "asyncapi": "3.0.0", "info": { "title": title }, "channels": { "sold": { "address": "sales.made" } }, "operations": { "it": operation } });
        app.ok("solution.import", json!({ "text": document.to_string(), "name": "Store" })).await;
    }
    let routing = app
        .ok("route.simulate", json!({ "solution": "Store", "sample": { "topic": "sales.made", "sender": "Till" } }))
        .await;
    assert_eq!(routing["receivers"], json!(["Ledger"]));
}
