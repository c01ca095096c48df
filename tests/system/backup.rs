//! `harebell backup` and `harebell restore-backup`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use harebell_tests::{Cli, Signal, eventually};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::depot::{DESIGN, text};
use crate::parties::world::{Desk, Office};

async fn open(cli: &Cli, name: &str) -> SqliteConnection {
    SqliteConnectOptions::new().filename(cli.folder.join(name)).create_if_missing(true).connect().await.unwrap()
}

async fn alter(cli: &Cli, name: &str, statement: &'static str) {
    let mut database = open(cli, name).await;
    sqlx::raw_sql(statement).execute(&mut database).await.unwrap();
    database.close().await.unwrap();
}

async fn failed(cli: &Cli, more: &[&str]) -> u64 {
    cli.json(&[&["failed", "list", "--search", "hopeless"], more].concat()).await["total"].as_u64().unwrap()
}

#[tokio::test]
async fn a_backup_of_a_busy_service_restores_once_that_has_stopped() {
    let mut office = Office::open("").await;
    let (cli, writer, reader) = (office.cli.clone(), office.party("Writer").await, office.party("Reader").await);
    let (_desk, before) = (Desk::of(&reader).await, AtomicU64::new(0));
    let failing = async {
        loop {
            writer.send("Letters.Local", "hopeless").await.unwrap();
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    };
    let backing_up = async {
        let exceeding = async |least| Some(failed(&cli, &[]).await).filter(|count| *count > least);
        before.store(eventually("failures", async || exceeding(0).await).await, Relaxed);
        cli.ok(&["backup", "backup.db"]).await;
        let then = failed(&cli, &[]).await;
        eventually("later failures", async || exceeding(then).await).await;
    };
    tokio::select! { () = failing => {}, () = backing_up => {} }
    assert_eq!(fs::metadata(cli.folder.join("backup.db")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(cli.error(&["restore-backup", "backup.db", "--yes"]).await["code"], "locked");

    // Killed, it leaves its newest changes in the write-ahead log.
    let last = failed(&cli, &[]).await;
    office.server.process.stop(Signal::KILL);
    assert_eq!(cli.error(&["restore-backup", "backup.db"]).await["code"], "confirmation_required");
    let restored = cli.json(&["restore-backup", "backup.db", "--yes"]).await;
    assert!((before.into_inner()..last).contains(&failed(&cli, &[]).await));
    assert!(failed(&cli, &["--data-dir", text(&restored["replaced"])]).await >= last);
}

#[tokio::test]
async fn a_bad_file_changes_nothing_and_a_good_one_replaces_a_damaged_database() {
    let cli = Cli::fresh();
    cli.import(DESIGN).await;
    let design = cli.ok(&["export"]).await;
    cli.ok(&["backup", "good.db"]).await;
    let good = fs::read(cli.folder.join("good.db")).unwrap();
    let database = cli.data_dir.join("harebell.db");

    let mut changed = good.clone();
    changed[good.windows(7).position(|word| word == b"Tracker").unwrap()] = b'C';
    cli.write("changed.db", changed);
    cli.write("short.db", &good[..good.len() - 8_192]);
    cli.write("empty.db", "");
    cli.write("text.db", DESIGN);
    alter(&cli, "foreign.db", "CREATE TABLE recipes (name TEXT)").await;
    let plain = fs::read(&database).unwrap();
    cli.write("torn.db", &plain[..plain.len() / 2]);
    cli.write("newer.db", &plain);
    alter(&cli, "newer.db", "INSERT INTO _sqlx_migrations VALUES (9999, 'later', 0, 1, x'00', 0)").await;
    for (file, reason) in [
        ("changed.db", "damaged"),
        ("short.db", "damaged"),
        ("torn.db", "damaged"),
        ("empty.db", "not a database of Harebell's"),
        ("text.db", "not a database of Harebell's"),
        ("foreign.db", "not a database of Harebell's"),
        ("newer.db", "newer Harebell"),
        ("missing.db", "No such file"),
        ("data", "not a plain file"),
    ] {
        let error = cli.error(&["restore-backup", file, "--yes"]).await;
        assert!(text(&error["message"]).contains(reason), "{file}: {error}");
    }
    let mut other_program = open(&cli, "data/harebell.db").await;
    sqlx::query("SELECT * FROM solutions").fetch_all(&mut other_program).await.unwrap();
    assert_eq!(cli.error(&["restore-backup", "good.db", "--yes"]).await["code"], "locked");
    other_program.close().await.unwrap();
    assert!(fs::read(&database).unwrap() == plain && !cli.data_dir.join("replaced").exists());

    assert_eq!(Cli::fresh().error(&["backup", "empty.db"]).await["code"], "not_found");
    assert_eq!(cli.error(&["backup", "good.db"]).await["code"], "confirmation_required");
    for place in ["data/harebell.db", "data", "nowhere/backup.db"] {
        assert_eq!(cli.error(&["backup", place, "--yes"]).await["code"], "storage", "{place}");
    }
    let names = [&cli.folder, &cli.data_dir].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    assert!(names.flatten().all(|entry| !entry.file_name().to_string_lossy().starts_with('.')));

    fs::write(&database, "This is no database any more, but it is long enough to be read as one.".repeat(99)).unwrap();
    assert_eq!(cli.error(&["export"]).await["code"], "storage");
    cli.ok(&["restore-backup", "good.db", "--yes"]).await;
    assert_eq!(cli.ok(&["export"]).await, design);
}
