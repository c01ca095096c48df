//! What each release has written opens whole in this one. The folders of `tests/fixtures` are never changed.

mod writing;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use harebell_tests::Cli;
use serde_json::Value;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, SqliteConnection};

#[tokio::test]
async fn every_released_database_opens_whole() {
    for fixture in fixtures() {
        // Nothing here needs a broker, so none can be found.
        let cli = Cli::fresh().with_env("HAREBELL_RABBITMQ", "none");
        let (original, opened) = (cli.folder.join("original.db"), cli.data_dir.join("harebell.db"));
        let mut packed = GzDecoder::new(File::open(fixture.join("harebell.db.gz")).unwrap());
        std::io::copy(&mut packed, &mut File::create(&original).unwrap()).unwrap();
        fs::create_dir(&cli.data_dir).unwrap();
        fs::copy(&original, &opened).unwrap();

        let answers: Value = serde_json::from_reader(File::open(fixture.join("answers.json")).unwrap()).unwrap();
        for (line, answer) in answers.as_object().unwrap() {
            assert_holds(&cli.json(&words(line)).await, answer, line);
        }
        assert_keeps_every_row(&opened, &original).await;
    }
}

#[tokio::test]
async fn every_released_solution_file_opens_whole() {
    for fixture in fixtures() {
        let (cli, file) = (Cli::fresh(), fs::read_to_string(fixture.join("solution.toml")).unwrap());
        cli.import(&file).await;
        assert_eq!(cli.ok(&["export"]).await, file);
    }
}

#[test]
fn the_newest_format_has_a_fixture() {
    assert!(fixtures().contains(&newest_fixture()), "docs/development.md says how to write one");
}

/// A later release may add fields.
fn assert_holds(found: &Value, wanted: &Value, place: &str) {
    match (found, wanted) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, wanted)| assert_holds(&found[key], wanted, &format!("{place}: {key}")));
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            found.iter().zip(wanted).for_each(|(found, wanted)| assert_holds(found, wanted, place));
        }
        _ => assert_eq!(found, wanted, "{place}"),
    }
}

/// A migration that moves a column must say here where it has gone.
async fn assert_keeps_every_row(opened: &Path, original: &Path) {
    let mut database = connect(original).await;
    let tables = tables(&mut database).await;
    sqlx::query("ATTACH ? AS opened").bind(opened.to_str()).execute(&mut database).await.unwrap();
    for table in tables {
        let columns = sqlx::query_scalar("SELECT group_concat('t.`' || name || '`') FROM pragma_table_info(?, 'main')");
        let columns: String = columns.bind(&table).fetch_one(&mut database).await.unwrap();
        let lost = format!("SELECT {columns} FROM main.{table} AS t EXCEPT SELECT {columns} FROM opened.{table} AS t");
        let lost = sqlx::query(AssertSqlSafe(lost)).fetch_all(&mut database).await.unwrap();
        assert_eq!(lost.len(), 0, "rows of {table} are lost or changed");
    }
}

async fn connect(database: &Path) -> SqliteConnection {
    SqliteConnectOptions::new().filename(database).connect().await.unwrap()
}

async fn tables(database: &mut SqliteConnection) -> Vec<String> {
    let query = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB '*sql*_*'";
    sqlx::query_scalar(query).fetch_all(database).await.unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn fixtures() -> Vec<PathBuf> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")).unwrap();
    folders.map(|entry| entry.unwrap().path()).collect()
}

fn newest_fixture() -> PathBuf {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let format = fs::read_dir(tests.join("../crates/store/migrations")).unwrap().count();
    tests.join(format!("fixtures/format-{format}"))
}
