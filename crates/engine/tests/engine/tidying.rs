use harebell_engine::api::ErrorCode;
use serde_json::{Value, json};

use crate::App;

async fn export(app: &App, format: &str) -> String {
    let request = json!({ "format": format, "selection": { "ids": [1, 2, 3] } });
    app.ok("failed.export", request).await["text"].as_str().unwrap().into()
}

async fn import(app: &App, format: &str, text: &str) -> Result<Value, String> {
    app.call("failed.import", json!({ "format": format, "text": text })).await.map_err(|error| error.message)
}

async fn eventful() -> App {
    let app = App::with_failures([
        json!({ "key": "a", "status": "resolved", "body": "=cmd|' /C calc'!A0", "error": "@SUM(1);=2", "party": "0042" }),
        json!({ "key": "b", "previous_key": "a", "status": "unknown", "body": "/w==", "body_encoding": "base64", "attempts": 3 }),
        json!({ "properties": { "headers": { "n": { "uint16": "7" } }, "message_id": "-1" }, "body": "'line\nline", "possible_duplicate": true }),
    ])
    .await;
    app.ok(
        "failed.edit",
        json!({ "id": 3, "body": { "encoding": "text", "data": "" }, "headers": [{ "name": "n", "value": "8" }] }),
    )
    .await;
    app.ok("failed.note", json!({ "id": 3, "note": "+1 from Zoë" })).await;
    app
}

#[tokio::test]
async fn an_export_imports_whole_and_only_once() {
    let app = eventful().await;
    let whole = export(&app, "jsonl").await;
    for format in ["jsonl", "csv"] {
        let (text, other) = (export(&app, format).await, App::with_shop().await);
        assert_eq!(import(&other, format, &text).await, Ok(json!({ "imported": 3, "already_stored": 0 })));
        assert_eq!(export(&other, "jsonl").await, whole, "{format}");
        assert_eq!(other.ok("failed.show", json!({ "id": 2 })).await["previous"], 1);
        for app in [&app, &other] {
            assert_eq!(import(app, format, &text).await, Ok(json!({ "imported": 0, "already_stored": 3 })));
        }
    }
}

#[tokio::test]
async fn no_cell_is_a_formula_or_a_number_and_a_spreadsheets_own_file_imports() {
    let app = eventful().await;
    let text = export(&app, "csv").await;
    for guarded in ["'=cmd|", "'@SUM(1);=2", "'0042", "'-1", "'+1 from", "''line"] {
        assert!(text.contains(&format!(",\"{guarded}")), "{guarded} in {text}");
    }
    let (mut reader, other) =
        (csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()), App::with_shop().await);
    let mut writer = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
    for row in reader.records() {
        writer
            .write_record(
                row.unwrap()
                    .iter()
                    .map(|cell| if ["true", "false"].contains(&cell) { cell.to_uppercase() } else { cell.into() }),
            )
            .unwrap();
    }
    let saved = String::from_utf8(writer.into_inner().unwrap()).unwrap() + ";;;\r\n\r\n";
    assert!(saved.starts_with("id;status;"));
    import(&other, "csv", &saved).await.unwrap();
    assert_eq!(export(&other, "jsonl").await, export(&app, "jsonl").await);
}

#[tokio::test]
async fn a_bad_file_names_its_line_and_adds_nothing() {
    let (app, good) = (App::with_shop().await, r#"{"source_queue":"q","body":"b"}"#);
    let deep = format!(
        r#"{{"source_queue":"q","body":"","properties":{{"headers":{{"h":{}{}}}}}}}"#,
        "[".repeat(25),
        "]".repeat(25)
    );
    let long = format!(r#"{{"source_queue":"q","body":"","routing_key":"{}"}}"#, "k".repeat(256));
    for (bad, cause) in [
        (r#"{"source_queue":"q","bo"#, "not one whole JSON object"),
        (r#"[{"source_queue":"q"}]"#, "no array around them"),
        (r#"{"source_queue":"q"}"#, "no body"),
        (r#"{"source_queue":"q","body":"","colour":1}"#, "unknown field `colour`"),
        (r#"{"source_queue":"q","body":"*","body_encoding":"base64"}"#, "not base64"),
        (r#"{"source_queue":"q","body":"","failed_at":"01/02/2024"}"#, "not a time"),
        (r#"{"source_queue":"q","body":"","format":2,"novel":1}"#, "newer Harebell"),
        (r#"{"source_queue":"q","body":"","properties":{"headers":{"n":{"int8":"300"}}}}"#, "type int8"),
        (&deep, "nested more than 24"),
        (&long, "routing_key has 256 bytes"),
    ] {
        let error =
            import(&app, "jsonl", &format!("{}\r\n{bad}", format!("{good}\r\n").repeat(2_500))).await.unwrap_err();
        assert!(error.starts_with("Line 2502: ") && error.contains(cause), "{error}");
    }
    let cut = format!("source_queue,body\nq,{}", "x".repeat(32_767));
    for (bad, cause) in [
        ("A title\nsource_queue,body\n", "must name the columns"),
        ("source_queue,body\nq,a,b", "3 cells"),
        (&cut, "cut it short"),
    ] {
        assert!(import(&app, "csv", bad).await.unwrap_err().contains(cause), "{cause}");
    }
    assert_eq!(app.ok("failed.summary", json!({})).await["unresolved"], 0);
}

#[tokio::test]
async fn a_discard_is_undone_to_what_each_message_was() {
    let app = App::with_failures(
        ["unresolved", "unknown", "resolved", "unresolved"].map(|status| json!({ "status": status })),
    )
    .await;
    let statuses = async || {
        let shown = futures::future::join_all((1..=4).map(|id| app.ok("failed.show", json!({ "id": id })))).await;
        shown.iter().map(|message| message["status"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    let marked = app.ok("failed.mark", json!({ "selection": { "ids": [1, 2, 3, 4] }, "mark": "discarded" })).await;
    assert_eq!(
        (statuses().await.as_str(), &marked["unchanged"]),
        ("discarded discarded resolved discarded", &json!(1))
    );
    assert_eq!(app.refused("failed.edit", json!({ "id": 1, "reset": true })).await, ErrorCode::Conflict);

    app.ok("failed.mark", json!({ "selection": { "ids": [4] }, "mark": "unresolved" })).await;
    app.ok("failed.mark", json!({ "selection": { "all": {} }, "mark": "resolved" })).await;
    assert_eq!(app.ok("failed.undo", json!({ "action": marked["action"] })).await["changed"], 2);
    assert_eq!(statuses().await, "unresolved unknown resolved resolved");
    assert_eq!(app.refused("failed.undo", json!({ "action": marked["action"] })).await, ErrorCode::Conflict);

    let entries = app.ok("audit.list", json!({ "limit": 4 })).await;
    let entries: Vec<_> =
        entries["entries"].as_array().unwrap().iter().map(|it| json!([it["action"], it["count"]])).collect();
    assert_eq!(json!(entries), json!([["undo", 2], ["resolve", 1], ["restore", 1], ["discard", 3]]));
}

#[tokio::test]
async fn retention_removes_only_old_resolved_messages_unless_told_otherwise() {
    let old = |status| json!({ "status": status, "body": "findable", "collected_at": "2020-01-01T00:00:00Z", "resolved_at": "2020-01-02T00:00:00Z" });
    let messages = ["resolved", "discarded", "unresolved", "unknown"]
        .map(old)
        .into_iter()
        .chain([json!({ "status": "resolved" })]);
    let app = App::with_failures(messages).await;
    app.ok("failed.index", json!({})).await;
    let tidy = async || app.ok("failed.tidy", json!({})).await;
    assert_eq!(tidy().await["resolved"], 0, "what was just imported is not due");
    let database = sqlx::SqlitePool::connect(app.folder.path().join("harebell.db").to_str().unwrap()).await.unwrap();
    sqlx::query("UPDATE failed_messages SET imported_at = NULL").execute(&database).await.unwrap();
    assert_eq!(tidy().await, json!({ "resolved": 1, "discarded": 0, "unresolved": 0 }));

    let retention = json!({ "resolved_days": null, "discarded_days": 7, "unresolved_days": 365 });
    let due = json!({ "resolved": 0, "discarded": 1, "unresolved": 1 });
    assert_eq!(app.ok("retention.set", json!({ "retention": retention })).await["due"], due);
    assert_eq!(tidy().await, due);
    assert_eq!(app.found(json!({ "search": "findable" })).await, [4]);
    let left: i64 = sqlx::query_scalar("SELECT count(*) FROM failed_contents").fetch_one(&database).await.unwrap();
    assert_eq!(left, 2);
}

#[tokio::test]
async fn a_small_sheet_imports_with_any_separator() {
    let app = App::with_shop().await;
    for separator in [",", ";", "\t"] {
        let text = "source_queue|body\nq|b\n".replace('|', separator);
        assert_eq!(import(&app, "csv", &text).await.unwrap()["imported"], 1, "{separator:?}");
    }
}
