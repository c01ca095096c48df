//! Protected groups, and passwords.

use std::fs;
use std::path::{Path, PathBuf};

use harebell_tests::{PASSWORD_ENV, segment};

use crate::depot::*;

#[tokio::test]
async fn a_protected_group_needs_its_name() {
    let depot = Depot::imported("protected = true").await;
    let Depot { vhost, cli, amqp } = &depot;
    let refuses = async |command: &[&str]| {
        for confirmation in [&["--yes"][..], &["--yes", "--confirm", "Production"]] {
            assert_eq!(cli.error(&[command, confirmation].concat()).await["code"], "confirmation_required");
        }
    };

    refuses(&["deploy"]).await;
    assert_eq!(vhost.management.queue(SORTER).await, None);
    cli.ok(&["deploy", "--yes", "--confirm", "Test"]).await;

    let ids = depot.fail(&["one", "two", "three"]).await;
    refuses(&["failed", "resubmit", "--all"]).await;
    refuses(&["failed", "resubmit", &ids[0], &ids[1]]).await;
    assert_eq!(amqp.ready(SORTER).await, 0);
    cli.ok(&["failed", "resubmit", &ids[0]]).await;
    cli.ok(&["failed", "resubmit", "--all", "--confirm", "Test"]).await;

    refuses(&["purge", SORTER]).await;
    assert_eq!(cli.json(&["purge", SORTER, "--yes", "--confirm", "Test"]).await["purged"], 3);
}

#[tokio::test]
async fn no_password_reaches_the_data_folder_an_export_or_a_log() {
    let depot = Depot::deployed("").await;
    let Depot { vhost, cli, .. } = &depot;
    depot.fail(&["message"]).await;
    let wrong = format!("not-{}", vhost.password);
    let server = format!("127.0.0.1:{}:{}", vhost.ports.amqp, vhost.ports.management);
    let connect =
        ["-v", "connect", "Typed", "--server", &server, "--vhost", &vhost.name, "--username", &vhost.username];

    let outputs = [
        cli.run(&["-v", "failed", "resubmit", "--all"]).await.exits(0),
        cli.run(&["-v", "queues"]).await.exits(0),
        cli.with_env(PASSWORD_ENV, &wrong).run(&["-v", "plan"]).await.exits(1),
        cli.run_with_input(&["-v", "password"], wrong.as_bytes()).await.exits(1),
        cli.run_with_input(&[&connect[..], &["--password-stdin"]].concat(), vhost.password.as_bytes()).await.exits(0),
        cli.run(&["-s", "Depot", "export"]).await.exits(0),
        cli.run(&["-s", "Typed", "export"]).await.exits(0),
    ];

    let files = files_below(&cli.data_dir);
    assert!(files.iter().any(|file| file.to_string_lossy().contains("log")), "{files:?}");
    let written = files.iter().map(|file| (file.display().to_string(), fs::read(file).unwrap()));
    let printed = outputs.iter().map(|output| ("an output".into(), format!("{output:?}").into_bytes()));
    // The end of the password reads the same whether or not it is escaped for a URL.
    let secret = &vhost.password[vhost.password.len() - 16..];
    assert_eq!(segment(secret), secret);
    for (place, bytes) in written.chain(printed) {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "the password is in {place}");
    }
}

#[tokio::test]
async fn a_password_that_cannot_be_kept_is_no_success() {
    let depot = Depot::imported("").await;
    depot.cli.ok(&["group", "set", "Test", "--password-env", ""]).await;
    let output = depot.cli.run_with_input(&["password"], format!("{}\n", depot.vhost.password).as_bytes()).await;
    assert!(output.stderr.contains("no keychain") && output.stderr.contains("--password-env"), "{output:?}");
    output.exits(1);
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}
