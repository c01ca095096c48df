use harebell_engine::api::ErrorCode;
use serde_json::json;

use crate::{App, SHOP};

#[tokio::test]
async fn a_duplicate_has_its_own_id_and_the_same_layout() {
    let app = App::with_shop().await;
    let positions = json!({ "topic:Orders": { "x": 1.5, "y": -2.0 }, "topic:Stock": { "x": 0.0, "y": 0.0 } });
    app.ok("layout.set", json!({ "positions": positions })).await;
    app.ok("layout.set", json!({ "positions": { "topic:Stock": null } })).await;
    assert_eq!(app.ok("design.get", json!({})).await["revision"], 1);

    assert_eq!(app.ok("solution.duplicate", json!({ "name": "Twin" })).await["solution"]["id"], "Twin");
    let layout = app.ok("layout.get", json!({ "solution": "Twin" })).await;
    assert_eq!(layout["positions"], json!({ "topic:Orders": { "x": 1.5, "y": -2.0 } }));
    assert_eq!(
        app.refused("solution.duplicate", json!({ "solution": "Twin", "name": "DemoShop" })).await,
        ErrorCode::Conflict
    );
}

#[tokio::test]
async fn a_deleted_solution_comes_back_whole() {
    let app = App::with_shop().await;
    app.edit(json!({ "type": "add_party", "name": "Late" })).await;
    let before = app.export().await;
    app.ok("solution.delete", json!({})).await;
    let list = app.ok("solution.list", json!({})).await;
    assert_eq!((&list["solutions"], &list["deleted"][0]["name"]), (&json!([]), &json!("Demo Shop")));
    assert_eq!(app.refused("design.get", json!({ "solution": "DemoShop" })).await, ErrorCode::NotFound);

    app.ok("solution.create", json!({ "name": "Demo Shop" })).await;
    assert_eq!(app.refused("solution.undelete", json!({ "solution": "DemoShop" })).await, ErrorCode::Conflict);
    app.ok("solution.delete", json!({})).await;
    assert_eq!(app.ok("solution.undelete", json!({ "solution": "DemoShop" })).await["revision"], 2);
    assert_eq!(app.export().await, before);
}

#[tokio::test]
async fn importing_a_deleted_solution_carries_on_its_history() {
    let app = App::with_shop().await;
    app.edit(json!({ "type": "add_party", "name": "Late" })).await;
    app.ok("solution.delete", json!({})).await;
    assert_eq!(app.ok("solution.import", json!({ "text": SHOP })).await["revision"], 3);

    let page = app.ok("design.history", json!({ "limit": 2 })).await;
    assert_eq!((&page["revisions"][1]["summary"], &page["more"]), (&json!("Add party Late"), &json!(true)));
    assert_eq!(app.ok("design.history", json!({ "before": 2 })).await["more"], false);
    assert_eq!(app.ok("design.compare", json!({ "from": 2 })).await["changes"][0]["text"], "Removed party Late");
}

#[tokio::test]
async fn a_design_that_could_not_be_imported_again_is_not_saved() {
    let app = App::with_shop().await;
    let edit = json!({ "type": "describe", "element": { "kind": "solution" }, "description": "x".repeat(16 << 20) });
    assert_eq!(app.refused("design.edit", json!({ "edit": edit })).await, ErrorCode::InvalidEdit);
    assert_eq!(app.export().await, SHOP);
}
