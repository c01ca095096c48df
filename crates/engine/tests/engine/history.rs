use harebell_engine::api::{ErrorCode, Source};
use harebell_store::groups::GroupKey;
use harebell_store::history::{Sample, TIERS};
use harebell_store::{Store, now};
use serde_json::{Value, json};

use crate::App;

/// The group was read from `from` to `to` seconds ago, and the queue `q` had so many ready messages.
async fn record(store: &Store, from: i64, to: i64, ready: f32) {
    let key = GroupKey { solution: "DemoShop".into(), group: "Local".into() };
    let ids = store.series_ids(&key, &[(Source::Broker, ""), (Source::Queue, "q")]).await.unwrap();
    let slots = TIERS.iter().flat_map(|&(step, _)| {
        ((now() / 1_000 - from) / step..=(now() / 1_000 - to) / step).map(move |slot| (step, slot))
    });
    let samples = slots.flat_map(|(step, slot)| {
        ids.iter().map(move |&series| Sample { step, slot, series, figures: vec![ready, f32::NAN] })
    });
    store.record(&samples.collect::<Vec<_>>()).await.unwrap();
}

/// The seconds of a point, and the values of ready messages without their repeats.
async fn chart(app: &App, seconds: i64) -> (i64, Value) {
    let request = json!({ "group": "Local", "source": "queue", "entity": "q", "metrics": ["ready", "unacked"], "seconds": seconds });
    let series = app.ok("monitor.series", request).await;
    let [mut ready, unacked] = [0, 1].map(|line| series["lines"][line]["values"].as_array().unwrap().clone());
    assert!(ready.len() <= 1_500 && unacked.iter().all(Value::is_null));
    ready.dedup();
    (series["step"].as_i64().unwrap() / 1_000, ready.into())
}

#[tokio::test]
async fn a_longer_range_is_coarser_and_the_history_is_bounded() {
    let app = App::with_shop().await;
    let store = Store::open(&app.folder.path().join("harebell.db")).await.unwrap();
    record(&store, 100 * 86_400, 100 * 86_400 - 600, 1.0).await;
    record(&store, 10 * 86_400, 10 * 86_400 - 600, 2.0).await;
    record(&store, 86_000, 85_000, 3.0).await;
    record(&store, 3_000, 600, 4.0).await;
    store.prune_history(now(), 10_000).await.unwrap();

    assert_eq!(chart(&app, 3_600).await, (5, json!([null, 4.0, null])));
    assert_eq!(chart(&app, 86_400).await, (60, json!([null, 3.0, null, 4.0, null])));
    assert_eq!(
        chart(&app, 30 * 86_400).await.1.as_array().unwrap()[..6],
        json!([null, 2.0, null, 3.0, null, 4.0]).as_array().unwrap()[..]
    );
    let age = async |step: i64| now() / 1_000 - store.oldest_slot(step).await.unwrap().unwrap() * step;
    assert!(age(5).await < 3_100 && age(60).await < 86_400 && age(1_800).await < 11 * 86_400);

    // The finest tier has to drop its oldest samples, and the next stands in.
    store.prune_history(now(), 200).await.unwrap();
    assert!(age(5).await < 1_200);
    assert_eq!(chart(&app, 3_600).await, (60, json!([null, 4.0, null])));
}

#[tokio::test]
async fn a_dashboard_keeps_its_order_and_has_a_limit() {
    let app = App::with_shop().await;
    let pin = |entity: &str, metric: &str, pinned: bool, position: Option<u32>| {
        let chart = json!({ "source": "queue", "entity": entity, "metrics": [metric] });
        json!({ "group": "Local", "chart": chart, "pinned": pinned, "position": position })
    };
    for number in 0..50 {
        app.ok("dashboard.pin", pin(&number.to_string(), "ready", true, None)).await;
    }
    assert_eq!(app.refused("dashboard.pin", pin("more", "ready", true, None)).await, ErrorCode::InvalidRequest);
    app.ok("dashboard.pin", pin("7", "ready", true, Some(0))).await;
    app.ok("dashboard.pin", pin("0", "ready", false, None)).await;
    assert_eq!(app.refused("dashboard.pin", pin("0", "disk", true, None)).await, ErrorCode::InvalidRequest);
    let charts = &app.ok("dashboard.get", json!({ "group": "Local" })).await["charts"];
    assert_eq!([0, 1, 48].map(|index| &charts[index]["entity"]), ["7", "1", "49"]);
}
