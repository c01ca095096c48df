//! The test clients, on a group that is all in memory.

use std::time::Duration;

use harebell_engine::api::ErrorCode;
use serde_json::{Value, json};

use crate::App;

const DESIGN: &str = "name = 'Demo Shop'
id = 'DemoShop'
topics.Orders = { subtopics = ['Created'], transport = { kind = 'memory' } }
parties.Till.send = ['Orders.*']
parties.Billing.receive = ['Orders.#']
groups.Bench.protected = true
";

async fn app() -> App {
    let app = App::with_shop().await;
    app.ok("solution.import", json!({ "text": DESIGN })).await;
    app
}

async fn until(app: &App, command: &str, request: Value, holds: impl Fn(&Value) -> bool) -> Value {
    let polling = async {
        loop {
            match app.ok(command, request.clone()).await {
                response if holds(&response) => return response,
                _ => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(60), polling).await.unwrap_or_else(|_| panic!("{command} never got there"))
}

async fn send(app: &App, count: u32) {
    let request = json!({ "party": "Till", "topic": "Orders.Created", "size": 5, "count": count });
    assert_eq!(app.ok("party.send", request).await["sent"], count);
}

#[tokio::test]
async fn a_client_receives_and_fails_and_the_failures_can_be_resubmitted() {
    let (app, billing) = (app().await, json!({ "party": "Billing" }));
    assert_eq!(app.refused("client.open", billing.clone()).await, ErrorCode::ConfirmationRequired);
    app.ok("client.open", json!({ "party": "Billing", "confirm": "Bench" })).await;
    send(&app, 6).await;
    assert_eq!(app.ok("queues.list", json!({})).await["queues"][0]["ready"], 6);

    app.ok("client.receive", json!({ "party": "Billing", "on": true, "behaviour": { "fail_every": 6 } })).await;
    let failed = until(&app, "failed.list", json!({}), |page| page["total"] == 1).await["messages"][0].take();
    assert_eq!(
        json!([failed["party"], failed["exception_type"], failed["routing_key"]]),
        json!(["Billing", "TestFailure", "Orders.Created"])
    );
    let client = app.ok("client.list", json!({})).await["clients"][0].take();
    assert!(client["handled"] == 5 && client["latency"]["median"].is_f64(), "{client}");

    let resubmit = json!({ "selection": { "ids": [failed["id"]] } });
    assert_eq!(app.ok("failed.resubmit", resubmit.clone()).await["resubmitted"], 0, "a single command would lose it");
    app.engine.start_background();
    assert_eq!(app.ok("failed.resubmit", resubmit).await["resubmitted"], 1);
    until(&app, "client.arrivals", json!({ "party": "Billing", "after": 6 }), |seen| {
        seen["arrivals"][0]["failed"] == false
    })
    .await;
    app.ok("client.close", billing.clone()).await;
    assert_eq!(app.refused("client.arrivals", billing).await, ErrorCode::NotFound);
    app.engine.shutdown().await;
}

#[tokio::test]
async fn messages_in_memory_follow_a_rename_and_fail_with_a_removal() {
    let app = app().await;
    send(&app, 3).await;
    app.edit(json!({ "type": "rename", "element": { "kind": "party", "name": "Billing" }, "to": "Invoicing" })).await;
    let queue = app.ok("queues.list", json!({})).await["queues"][0].take();
    assert_eq!(json!([queue["name"], queue["ready"]]), json!(["Harebell.DemoShop.Orders.Invoicing", 3]));
    app.ok("solution.import", json!({ "text": DESIGN.replace("parties.Billing", "#") })).await;
    assert_eq!(
        until(&app, "failed.list", json!({}), |page| page["total"] == 3).await["messages"][0]["reason"],
        "removed"
    );
    app.engine.shutdown().await;
}
