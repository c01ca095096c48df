use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use harebell_engine::api::ErrorCode;
use serde_json::{Value, json};

use crate::App;

#[tokio::test]
async fn a_search_finds_the_same_before_and_after_indexing() {
    let messages = [
        json!({ "body": r#"{"order":"ORD-98765","memo":"first\nsecond \u0027K\u00f6ln\u0027"}"# }),
        json!({ "body": "ORD 98765 and ORD-1", "exception_type": "Net.SocketTimeoutException" }),
        json!({ "properties": { "headers": { "tenant": { "table": { "name": "Müller" } } }, "message_id": "m-77" } }),
        json!({ "error": "在庫がありません \"OR\" *" }),
        json!({ "body": format!("{} ORD-98765", "filler ".repeat(50_000)) }),
    ];
    let app = App::with_failures(messages.clone()).await;
    assert_eq!(app.ok("failed.index", json!({})).await["indexed"], 5);
    for (search, expected) in [
        ("ord-98765", &[5, 1][..]),
        ("98765", &[5, 2, 1]),
        ("8765", &[]),
        ("timeout", &[2]),
        ("second", &[1]),
        ("köln", &[1]),
        ("MÜLL", &[3]),
        ("m-77", &[3]),
        ("がありま", &[4]),
        ("\"OR\" *", &[4]),
        ("*", &[4]),
    ] {
        let unindexed = App::with_failures(messages.clone()).await;
        assert_eq!(unindexed.ok("failed.summary", json!({})).await["unindexed"], 5);
        assert_eq!(unindexed.found(json!({ "search": search })).await, expected, "{search}");
        assert_eq!(app.found(json!({ "search": search })).await, expected, "{search}, indexed");
    }
    assert_eq!(app.found(json!({ "search": "8765", "anywhere": true })).await, [5, 2, 1]);

    app.ok("failed.note", json!({ "id": 3, "note": "Same as ORD-98765" })).await;
    app.ok("failed.edit", json!({ "id": 4, "body": { "encoding": "text", "data": "ORD-98765" } })).await;
    assert_eq!(app.found(json!({ "search": "ord-98765" })).await, [5, 4, 3, 1]);
    app.ok("failed.edit", json!({ "id": 4, "reset": true })).await;
    assert_eq!(app.found(json!({ "search": "ord-98765" })).await, [5, 3, 1]);
}

#[tokio::test]
async fn a_json_path_finds_or_tests() {
    let bodies = [r#"{"total":5,"lines":[{"sku":"A"}]}"#, "\u{feff}{\"total\":500,\"coupon\":null}", "<xml/>"];
    let app = App::with_failures(bodies.map(|body| json!({ "body": body }))).await;
    for (path, expected) in [
        ("$.coupon", &[2][..]),
        ("$.total > 100", &[2]),
        ("$.lines[?@.sku == 'A']", &[1]),
        ("$.total < 9 || $.coupon", &[2, 1]),
    ] {
        assert_eq!(app.found(json!({ "json_path": path })).await, expected, "{path}");
    }
    for refused in [
        json!({ "json_path": "total = 5" }),
        json!({ "json_path": "$.id == 9007199254740993" }),
        json!({ "search": "x".repeat(1_001) }),
    ] {
        assert_eq!(app.refused("failed.list", refused).await, ErrorCode::InvalidRequest);
    }
    assert_eq!(
        app.refused("failed.groups", json!({ "by": "cause", "filter": { "serach": "x" } })).await,
        ErrorCode::InvalidRequest
    );
}

#[tokio::test]
async fn compressed_bodies_open_up_to_a_limit() {
    fn pack<W: Write>(mut encoder: W, bytes: &[u8], finish: fn(W) -> std::io::Result<Vec<u8>>) -> Vec<u8> {
        encoder.write_all(bytes).unwrap();
        finish(encoder).unwrap()
    }
    let gzip = |bytes: &[u8]| pack(GzEncoder::new(Vec::new(), flate2::Compression::fast()), bytes, GzEncoder::finish);
    let bodies = [
        gzip(b"needle"),
        pack(ZlibEncoder::new(Vec::new(), Default::default()), b"needle", ZlibEncoder::finish),
        pack(DeflateEncoder::new(Vec::new(), Default::default()), b"needle", DeflateEncoder::finish),
        gzip(&vec![0; (16 << 20) + 1]),
        gzip(b"needle")[..14].to_vec(),
    ];
    let message = |body| json!({ "body": BASE64_STANDARD.encode(body), "body_encoding": "base64", "properties": { "content_encoding": "deflate" } });
    let app = App::with_failures(bodies.map(message)).await;
    let opened = async |id| app.ok("failed.show", json!({ "id": id })).await["opened"].take();
    for (id, compression) in [(1, "gzip"), (2, "zlib"), (3, "deflate")] {
        assert_eq!(
            opened(id).await,
            json!({ "compression": compression, "body": { "encoding": "text", "data": "needle" }, "problem": null })
        );
    }
    assert_eq!(opened(4).await["problem"], "It opens to more than 16 MiB");
    assert!(opened(5).await["problem"].as_str().unwrap().starts_with("It is damaged"));
    assert_eq!(app.found(json!({ "search": "needle" })).await, [3, 2, 1]);

    for (id, given) in [(1, gzip(b"thread")), (2, b"thread".to_vec()), (3, b"thread".to_vec())] {
        let body = json!({ "encoding": "base64", "data": BASE64_STANDARD.encode(given) });
        let edited = app.ok("failed.edit", json!({ "id": id, "body": body, "compress": true })).await;
        assert_eq!(edited["edited_opened"]["compression"], edited["opened"]["compression"]);
        assert_eq!(edited["edited_opened"]["body"]["data"], "thread");
    }
}

/// Lists, groups and charts take different ways through the database, by filter. All must agree with a plain count.
#[tokio::test]
async fn every_filter_counts_what_a_plain_look_at_the_messages_does() {
    let mut random = fastrand::Rng::with_seed(6);
    let messages: Vec<_> = (0..300)
        .map(|_| {
            json!({
                "party": random.choice([Some("Billing"), Some("Fraud"), None]).unwrap(),
                "error": format!("{} {}", random.choice(["Timeout after", "No stock of"]).unwrap(), random.u32(..)),
                "status": random.choice(["unresolved", "unresolved", "unknown", "resolved", "discarded"]).unwrap(),
                "failed_at": format!("2024-03-{:02}T10:00:00Z", random.u8(1..=28)),
                "possible_duplicate": random.u8(..5) == 0,
            })
        })
        .collect();
    let app = App::with_failures(messages.clone()).await;
    app.ok("failed.mark", json!({ "selection": { "ids": [1, 2, 3, 4] }, "mark": "unresolved" })).await;
    app.ok("failed.undo", json!({ "action": 2 })).await;

    for _ in 0..120 {
        let status = random
            .choice([None, None, Some("unresolved"), Some("unknown"), Some("resolved"), Some("discarded")])
            .unwrap();
        let party = random.choice([None, None, Some("Billing"), Some("")]).unwrap();
        let cause = random.choice([None, Some("Timeout after #")]).unwrap();
        let search = random.choice([None, None, Some("stock"), Some("timeout after")]).unwrap();
        let (is_late, duplicates) = (random.u8(..3) == 0, random.u8(..4) == 0);
        let since = is_late.then_some(1_710_496_800_000_i64);
        let filter = json!({ "status": status, "party": party, "cause": cause, "search": search, "since": since, "duplicates": duplicates });

        let field = |message: &Value, name: &str| message[name].as_str().unwrap_or_default().to_owned();
        let mut expected: Vec<_> = ((1_i64..).zip(&messages))
            .filter(|(_, it)| status.map_or(field(it, "status").starts_with("un"), |status| it["status"] == status))
            .filter(|(_, it)| party.is_none_or(|party| field(it, "party") == party))
            .filter(|(_, it)| cause.is_none() || field(it, "error").starts_with("Timeout"))
            .filter(|(_, it)| search.is_none_or(|search| field(it, "error").to_lowercase().contains(search)))
            .filter(|(_, it)| !is_late || field(it, "failed_at").as_str() >= "2024-03-15")
            .filter(|(_, it)| !duplicates || it["possible_duplicate"] == true)
            .collect();
        expected.sort_by_key(|(id, it)| (field(it, "failed_at"), *id));

        let mut list = filter.clone();
        list.as_object_mut().unwrap().extend([("oldest_first".into(), json!(true)), ("offset".into(), json!(2))]);
        assert_eq!(app.ok("failed.list", list.clone()).await["total"], expected.len(), "{filter}");
        assert_eq!(
            app.found(list).await,
            expected.iter().skip(2).take(100).map(|(id, _)| *id).collect::<Vec<_>>(),
            "{filter}"
        );

        let mut by_party = BTreeMap::<_, i64>::new();
        expected.iter().for_each(|(_, it)| *by_party.entry(field(it, "party")).or_default() += 1);
        let groups = app.ok("failed.groups", json!({ "by": "party", "filter": filter })).await;
        let groups =
            groups["groups"].as_array().unwrap().iter().map(|it| (field(it, "value"), it["count"].as_i64().unwrap()));
        assert_eq!(groups.collect::<BTreeMap<_, _>>(), by_party, "{filter}");

        let chart = app.ok("failed.chart", json!({ "filter": filter })).await;
        let bars = chart["counts"].as_array().unwrap();
        assert!(bars.len() <= 72);
        assert_eq!(bars.iter().filter_map(Value::as_u64).sum::<u64>(), expected.len() as u64, "{filter}");
    }
}

#[tokio::test]
async fn a_search_is_saved_under_a_name() {
    let app = App::with_shop().await;
    let save = async |filter: Value| app.call("search.save", json!({ "name": " Large ", "filter": filter })).await;
    assert_eq!(save(json!({ "json_path": "nonsense" })).await.unwrap_err().code, ErrorCode::InvalidRequest);
    save(json!({ "json_path": "$.total > 9" })).await.unwrap();
    let saved = &app.ok("search.list", json!({})).await["searches"][0];
    assert_eq!([&saved["name"], &saved["filter"]["json_path"]], ["Large", "$.total > 9"]);
    assert_eq!(save(Value::Null).await.unwrap()["searches"], json!([]));
}

#[tokio::test]
async fn what_is_collected_after_a_preview_stays_out_of_its_resubmit() {
    let app = App::with_failures([json!({ "failed_at": "2024-03-02T00:00:00Z" })]).await;
    let shown = app.ok("failed.preview", json!({ "selection": { "all": {} } })).await;
    let older =
        json!({ "source_queue": "dead", "origin_queue": "other", "body": "", "failed_at": "2024-03-01T00:00:00Z" });
    app.ok("failed.import", json!({ "format": "jsonl", "text": older.to_string() })).await;
    let request = json!({ "selection": { "all": {} }, "limit": 1, "last_id": shown["last_id"] });
    assert_eq!(app.ok("failed.preview", request).await, shown);
}
