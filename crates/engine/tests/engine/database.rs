use std::path::Path;

use harebell_engine::Engine;
use harebell_engine::api::ErrorCode;
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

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

#[cfg(unix)]
#[tokio::test]
async fn only_its_owner_may_read_a_new_database() {
    let app = App::with_shop().await;
    for name in ["harebell.db", "harebell.db-wal"] {
        let file = app.folder.path().join(name).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600, "{name}");
    }
}

#[tokio::test]
async fn a_file_that_is_no_database_of_ours_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("harebell.db");
    execute(&path, "CREATE TABLE recipes (name)").await;
    assert_refused(&path, "not a database of Harebell's", "restore-backup").await;
    std::fs::write(&path, "something else ".repeat(100)).unwrap();
    assert_refused(&path, "not a database of Harebell's", "restore-backup").await;
}

#[tokio::test]
async fn a_newer_database_is_refused_and_left_alone() {
    let app = App::with_shop().await;
    app.engine.shutdown().await;
    let (path, crashed) = (app.folder.path().join("harebell.db"), tempfile::tempdir().unwrap());
    let mut newer = SqliteConnectOptions::new().filename(&path).connect().await.unwrap();
    let upgrade = "INSERT INTO _sqlx_migrations VALUES (9999, 'later', 0, 1, x'00', 0)";
    sqlx::query(upgrade).execute(&mut newer).await.unwrap();
    // As a kill leaves it: the upgrade is only in the write-ahead log.
    for name in ["harebell.db", "harebell.db-wal"] {
        std::fs::copy(app.folder.path().join(name), crashed.path().join(name)).unwrap();
    }
    newer.close().await.unwrap();
    for path in [path, crashed.path().join("harebell.db")] {
        assert_refused(&path, "written by a newer Harebell", "newest").await;
    }
}

#[tokio::test]
async fn a_damaged_database_is_refused_and_left_alone() {
    const PAGE: usize = 8_192;
    let app = App::with_shop().await;
    app.engine.shutdown().await;
    let path = app.folder.path().join("harebell.db");
    let whole = std::fs::read(&path).unwrap();
    let mut overwritten = whole.clone();
    overwritten[20 * PAGE..21 * PAGE].fill(0xAB);
    for damaged in [&whole[..whole.len() / 2], &whole[..whole.len() - 100], &whole[..1], &overwritten] {
        std::fs::write(&path, damaged).unwrap();
        assert_refused(&path, "it is damaged", "restore-backup").await;
    }
    std::fs::write(&path, "").unwrap();
    std::fs::write(path.with_extension("db-wal"), "all that is left").unwrap();
    assert_refused(&path, "it is damaged", "restore-backup").await;
    std::fs::remove_file(path.with_extension("db-wal")).unwrap();
    std::fs::write(&path, whole).unwrap();
    Engine::open(app.folder.path()).await.unwrap().shutdown().await;
}

#[tokio::test]
async fn a_first_start_that_was_cut_short_is_finished() {
    let folder = tempfile::tempdir().unwrap();
    execute(&folder.path().join("harebell.db"), "PRAGMA journal_mode = WAL").await;
    Engine::open(folder.path()).await.unwrap().shutdown().await;
    assert!(!folder.path().join("before-upgrade").exists());
}

async fn assert_refused(database: &Path, cause: &str, next_step: &str) {
    let contents = || ["db", "db-wal"].map(|ending| std::fs::read(database.with_extension(ending)).unwrap_or_default());
    let before = contents();
    let error = Engine::open(database.parent().unwrap()).await.err().unwrap();
    assert_eq!(error.code, ErrorCode::Storage);
    assert!(error.message.contains(cause) && error.hint.as_ref().unwrap().contains(next_step), "{error:?}");
    assert!(contents() == before, "the database has changed");
}

async fn execute(database: &Path, statement: &'static str) {
    let options = SqliteConnectOptions::new().filename(database).create_if_missing(true);
    let mut connection = options.connect().await.unwrap();
    sqlx::query(statement).execute(&mut connection).await.unwrap();
    connection.close().await.unwrap();
}
