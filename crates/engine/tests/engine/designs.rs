use harebell_engine::api::ErrorCode;
use serde_json::json;

use crate::{App, SHOP};

#[tokio::test]
async fn each_change_is_a_revision_that_can_be_restored() {
    let app = App::with_shop().await;
    assert_eq!(app.ok("solution.import", json!({ "text": SHOP })).await["revision"], 1);
    let edited = app.edit(json!({ "type": "remove", "element": { "kind": "topic", "name": "Orders" } })).await;
    assert_eq!((&edited["revision"], &edited["summary"]), (&json!(2), &json!("Remove topic Orders")));
    assert_eq!(app.ok("design.restore", json!({ "to": 1 })).await["revision"], 3);
    assert_eq!(app.export().await, SHOP);
    assert_eq!(app.refused("design.restore", json!({ "to": 9 })).await, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_dry_run_and_a_refusal_save_nothing() {
    let app = App::with_shop().await;
    let tried = app.ok("design.edit", json!({ "edit": { "type": "add_topic", "name": "New" }, "dry_run": true })).await;
    assert!(tried["diagnostics"].to_string().contains("New has no sender"));
    assert_eq!(
        app.refused("design.edit", json!({ "edit": { "type": "add_topic", "name": "" } })).await,
        ErrorCode::InvalidEdit
    );
    let error =
        app.call("solution.import", json!({ "text": SHOP.replace("Stock.Low", "Stok.Low") })).await.unwrap_err();
    assert_eq!(
        (error.code, error.diagnostics.iter().filter(|it| it.is_error()).count()),
        (ErrorCode::InvalidSolution, 1)
    );
    assert_eq!(app.export().await, SHOP);
}

#[tokio::test(flavor = "multi_thread")]
async fn of_edits_to_one_revision_only_one_is_saved() {
    let app = App::with_shop().await;
    let add = |index| {
        app.call("design.edit", json!({ "revision": 1, "edit": { "type": "add_party", "name": format!("P{index}") } }))
    };
    let outcomes = futures::future::join_all((0..8).map(add)).await;
    let conflicts = outcomes.iter().filter(|it| it.as_ref().is_err_and(|error| error.code == ErrorCode::Conflict));
    assert_eq!(conflicts.count(), 7);
    assert_eq!(app.ok("design.get", json!({})).await["revision"], 2);
}

#[tokio::test]
async fn a_copy_gets_its_own_id_and_must_then_be_chosen() {
    let app = App::with_shop().await;
    assert_eq!(app.ok("solution.import", json!({ "text": SHOP, "name": "Copy" })).await["solution"]["id"], "Copy");
    assert_eq!(app.refused("design.get", json!({})).await, ErrorCode::Ambiguous);
    for name in ["Demo Shop", "DemoShop"] {
        assert_eq!(app.ok("design.get", json!({ "solution": name })).await["solution"]["id"], "DemoShop");
        assert_eq!(app.refused("solution.create", json!({ "name": name })).await, ErrorCode::Conflict);
    }
}

#[tokio::test]
async fn the_transport_form_hides_what_does_not_apply() {
    let app = App::with_shop().await;
    let shown = async |topic: &str, key: &str| {
        let form = app.ok("design.transport", json!({ "topic": topic })).await;
        form["rows"].as_array().unwrap().iter().any(|row| row["key"] == key && row["applies"] == true)
    };
    assert!(shown("Payments", "quorum_size").await && !shown("Orders", "quorum_size").await);
    app.edit(
        json!({ "type": "set_transport", "topic": "Orders", "group": "Local", "key": "queue_type", "value": "quorum" }),
    )
    .await;
    assert!(shown("Orders", "quorum_size").await);
}

#[tokio::test]
async fn an_invalid_design_is_not_planned() {
    let app = App::with_shop().await;
    app.edit(json!({ "type": "set_transport", "topic": "Stock", "key": "transaction", "value": "none" })).await;
    let error = app.call("deploy.plan", json!({})).await.unwrap_err();
    assert_eq!((error.code, error.diagnostics[0].code), (ErrorCode::InvalidSolution, "bound_needs_confirms"));
}

#[tokio::test]
async fn the_dispatcher_checks_the_name_and_the_request() {
    let app = App::with_shop().await;
    assert_eq!(app.refused("design.guess", json!({})).await, ErrorCode::UnknownCommand);
    let mistyped = json!({ "selection": { "all": { "serach": "one order" } } });
    assert_eq!(app.refused("failed.resubmit", mistyped).await, ErrorCode::InvalidRequest);
}
