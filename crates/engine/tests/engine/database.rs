use harebell_engine::Engine;
use harebell_engine::api::ErrorCode;
use serde_json::json;

use crate::App;

#[tokio::test]
async fn a_design_survives_a_restart() {
    let mut app = App::with_shop().await;
    app.edit(json!({ "type": "add_topic", "name": "Returns" })).await;
    let before = app.export().await;
    app.engine.shutdown().await;
    app.engine = Engine::open(app.folder.path()).await.unwrap();
    assert!(before.contains("[topics.Returns]"));
    assert_eq!(app.export().await, before);
}

#[tokio::test]
async fn many_may_open_a_new_folder_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for engine in futures::future::join_all((0..6).map(|_| Engine::open(folder.path()))).await {
        engine.unwrap().shutdown().await;
    }
    // Bytes 18 and 19 of SQLite's header are 2 in WAL mode.
    assert_eq!(std::fs::read(folder.path().join("harebell.db")).unwrap()[18..20], [2, 2]);
}

#[tokio::test]
async fn a_file_that_is_no_database_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, content) = (folder.path().join("harebell.db"), "something else ".repeat(100));
    std::fs::write(&path, &content).unwrap();
    assert_eq!(Engine::open(folder.path()).await.err().unwrap().code, ErrorCode::Storage);
    assert_eq!(std::fs::read_to_string(path).unwrap(), content);
}
