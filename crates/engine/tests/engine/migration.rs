use harebell_engine::api::ErrorCode;
use harebell_engine::{Engine, restore_backup};
use serde_json::json;
use sqlx::ConnectOptions;
use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use tempfile::TempDir;

use crate::{App, SHOP};

const FIRST_SCHEMA: &str = include_str!("../../../store/migrations/0001_initial.sql");

async fn first_schema() -> TempDir {
    let (folder, migrations) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(migrations.path().join("0001_initial.sql"), FIRST_SCHEMA).unwrap();
    let options = SqliteConnectOptions::new().filename(folder.path().join("harebell.db")).create_if_missing(true);
    let mut database = options.connect().await.unwrap();
    Migrator::new(migrations.path()).await.unwrap().run(&mut database).await.unwrap();
    let rows = "INSERT INTO solutions VALUES ('DemoShop', 'Demo Shop', 1, NULL);
        INSERT INTO revisions VALUES ('DemoShop', 1, 0, 'me', 'Imported', ?);
        INSERT INTO resubmit_jobs VALUES ('dead', 'DemoShop', 'Local');
        INSERT INTO failed_messages (solution, group_name, status, job, source_queue, origin_queue, party, exchange,
            routing_key, reason, exception_type, error, size, preview, edited, failed_at, collected_at, resolved_at)
        VALUES ('DemoShop', 'Local', 'unresolved', NULL, 'dead', 'work', 'Billing', 'in', 'Orders.Created', 'error', 'Late', 'Order 1', 3, 'one', 1, 1, 1, NULL),
               ('DemoShop', 'Local', 'sending', 'dead', 'dead', 'work', 'Billing', 'in', 'Orders.Created', 'error', 'Late', 'Order 2', 3, 'two', 0, 2, 2, NULL),
               ('DemoShop', 'Local', 'resolved', NULL, 'dead', NULL, NULL, '', 'dead', 'unknown', NULL, NULL, 5, 'three', 0, 3, 3, 4);
        INSERT INTO failed_contents VALUES (1, x'0000', CAST('one' AS BLOB), CAST('uno' AS BLOB)),
            (2, x'0000', CAST('two' AS BLOB), NULL), (3, x'0000', CAST('three' AS BLOB), NULL);";
    sqlx::query(rows).bind(SHOP).execute(&mut database).await.unwrap();
    sqlx::Connection::close(database).await.unwrap();
    folder
}

#[tokio::test]
async fn failed_messages_of_the_first_schema_open_whole() {
    let folder = first_schema().await;
    let app = App { engine: Engine::open(folder.path()).await.unwrap(), folder };
    let first = app.ok("failed.show", json!({ "id": 1 })).await;
    let fields = [
        &first["origin_queue"],
        &first["party"],
        &first["exchange"],
        &first["error"],
        &first["body"]["data"],
        &first["edited_body"]["data"],
    ];
    assert_eq!(fields, ["work", "Billing", "in", "Order 1", "one", "uno"]);
    assert_eq!(app.found(json!({ "status": "unknown" })).await, [2]);
    assert_eq!(app.found(json!({ "resolved": true, "search": "three" })).await, [3]);
    let groups = app.ok("failed.groups", json!({ "by": "cause" })).await;
    assert_eq!(groups["groups"], json!([{ "value": "Late: Order #", "count": 2, "first_at": 1, "last_at": 2 }]));
    assert_eq!(
        app.ok("failed.tidy", json!({})).await["resolved"],
        0,
        "the default retention is not imposed on old messages"
    );
    app.ok("failed.import", json!({ "format": "jsonl", "text": r#"{"source_queue":"q","body":"four"}"# })).await;
    assert_eq!(app.found(json!({})).await, [4, 2, 1]);
}

#[tokio::test]
async fn an_upgrade_leaves_a_backup_of_the_earlier_format() {
    let (folder, elsewhere) = (first_schema().await, tempfile::tempdir().unwrap());
    Engine::open(folder.path()).await.unwrap().shutdown().await;
    let backup = folder.path().join("before-upgrade/format-1.db");
    assert_eq!(format_of(&backup).await, 1);

    restore_backup(elsewhere.path(), &backup, async || Ok(())).await.unwrap();
    let app = App { engine: Engine::open(elsewhere.path()).await.unwrap(), folder: elsewhere };
    assert_eq!(app.found(json!({})).await, [2, 1]);
}

#[tokio::test]
async fn there_is_no_upgrade_without_a_backup_or_under_an_earlier_release() {
    let folder = first_schema().await;
    let refusal = async || Engine::open(folder.path()).await.err().unwrap();

    let earlier = std::fs::File::create(folder.path().join("harebell.open")).unwrap();
    earlier.lock_shared().unwrap();
    assert_eq!(refusal().await.code, ErrorCode::Locked);
    earlier.unlock().unwrap();

    std::fs::write(folder.path().join("before-upgrade"), "in the way").unwrap();
    assert!(refusal().await.message.contains("not upgraded without a backup"));
    assert_eq!(format_of(&folder.path().join("harebell.db")).await, 1);
}

async fn format_of(database: &std::path::Path) -> i64 {
    let mut database = SqliteConnectOptions::new().filename(database).read_only(true).connect().await.unwrap();
    sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut database).await.unwrap()
}
