//! Each kind of bad input gets its own error with a next step, and changes nothing.

use harebell_tests::{Cli, ClosedPort, PASSWORD_ENV};
use serde_json::json;

use crate::depot::*;

const BROKER_COMMANDS: [&[&str]; 3] = [&["plan"], &["deploy", "--yes"], &["queues"]];

/// Expects the code from each command, and returns the last one's message.
async fn refused(depot: &Depot, cli: &Cli, commands: &[&[&str]], code: &str) -> String {
    let before = (depot.vhost.management.definitions().await, cli.ok(&["export"]).await);
    let mut message = String::new();
    for command in commands {
        let error = cli.error(command).await;
        assert_eq!(error["code"], code, "{command:?}: {error}");
        assert!(error["hint"].is_string(), "{command:?}: {error}");
        message = text(&error["message"]).into();
    }
    assert_eq!((depot.vhost.management.definitions().await, cli.ok(&["export"]).await), before);
    message
}

async fn point_at(depot: &Depot, amqp: u16, management: u16) {
    depot.cli.ok(&["group", "set", "Test", "--server", &format!("127.0.0.1:{amqp}:{management}")]).await;
}

#[tokio::test]
async fn a_broker_that_is_down() {
    let depot = Depot::deployed("").await;
    depot.fail(&["waiting"]).await;
    let (amqp, management) = (ClosedPort::reserve(), ClosedPort::reserve());
    point_at(&depot, amqp.port(), management.port()).await;

    let mending: [&[&str]; 2] = [&["failed", "collect", "--until-empty"], &["failed", "resubmit", "--all"]];
    let message = refused(&depot, &depot.cli, &[&BROKER_COMMANDS[..], &mending].concat(), "broker_unreachable").await;
    assert!(message.contains(&format!("127.0.0.1:{}", amqp.port())), "{message}");
    assert_eq!(depot.unresolved().await[0]["status"], "unresolved");
}

#[tokio::test]
async fn a_first_server_that_is_down_is_passed_over() {
    let depot = Depot::imported("").await;
    let (closed, ports) = (ClosedPort::reserve(), depot.vhost.ports);
    let down = format!("127.0.0.1:{0}:{0}", closed.port());
    let up = format!("127.0.0.1:{}:{}", ports.amqp, ports.management);
    depot.cli.ok(&["group", "set", "Test", "--server", &down, "--server", &up]).await;
    depot.cli.ok(&["deploy", "--yes"]).await;
    assert_eq!(depot.amqp.ready(SORTER).await, 0);
}

#[tokio::test]
async fn a_wrong_password() {
    let depot = Depot::imported("").await;
    let message =
        refused(&depot, &depot.cli.with_env(PASSWORD_ENV, "a guess"), &BROKER_COMMANDS, "login_refused").await;
    assert!(message.contains(&depot.vhost.username) && !message.contains("a guess"), "{message}");
}

#[tokio::test]
async fn a_password_variable_that_is_not_set() {
    let depot = Depot::imported("").await;
    depot.cli.ok(&["group", "set", "Test", "--password-env", "TEST_NEVER_SET"]).await;
    refused(&depot, &depot.cli, &BROKER_COMMANDS, "password_required").await;
    assert!(depot.cli.run(&["plan"]).await.stderr.contains("TEST_NEVER_SET"));
}

#[tokio::test]
async fn a_missing_vhost() {
    let depot = Depot::imported("").await;
    depot.cli.ok(&["group", "set", "Test", "--vhost", "nowhere"]).await;
    let message = refused(&depot, &depot.cli, &BROKER_COMMANDS, "vhost_missing").await;
    assert!(message.contains("nowhere"), "{message}");
    assert_eq!(depot.vhost.management.get("vhosts/nowhere").await, None);
}

#[tokio::test]
async fn a_broker_without_the_management_plugin() {
    let depot = Depot::imported("").await;
    let closed = ClosedPort::reserve();
    point_at(&depot, depot.vhost.ports.amqp, closed.port()).await;
    refused(&depot, &depot.cli, &BROKER_COMMANDS, "management_unavailable").await;
    assert!(depot.cli.run(&["plan"]).await.stderr.contains("rabbitmq_management"));
}

#[tokio::test]
async fn a_user_without_the_vhost() {
    let depot = Depot::imported("").await;
    depot.vhost.management.delete(&format!("permissions/{{vhost}}/{}", depot.vhost.username)).await;
    refused(&depot, &depot.cli, &BROKER_COMMANDS, "access_refused").await;
}

#[tokio::test]
async fn a_user_without_management_rights() {
    let depot = Depot::imported("").await;
    set_tags(&depot, "").await;
    refused(&depot, &depot.cli, &BROKER_COMMANDS, "access_refused").await;
}

#[tokio::test]
async fn a_user_who_may_not_write_policies() {
    let depot = Depot::imported("").await;
    set_tags(&depot, "monitoring").await;
    refused(&depot, &depot.cli, &[&["deploy", "--yes"]], "access_refused").await;
    depot.cli.ok(&["queues"]).await;
}

#[tokio::test]
async fn a_user_who_may_not_declare() {
    let depot = Depot::imported("").await;
    let read_only = json!({ "configure": "^$", "write": "^$", "read": ".*" });
    depot.vhost.management.put(&format!("permissions/{{vhost}}/{}", depot.vhost.username), read_only).await;
    refused(&depot, &depot.cli, &[&["deploy", "--yes"]], "access_refused").await;
}

async fn set_tags(depot: &Depot, tags: &str) {
    let user = json!({ "password": depot.vhost.password, "tags": tags });
    depot.vhost.management.put(&format!("users/{}", depot.vhost.username), user).await;
}

#[tokio::test]
async fn a_connection_that_fails_saves_no_solution() {
    let (cli, closed) = (Cli::fresh(), ClosedPort::reserve());
    let error = cli.error(&["connect", "Down", "--server", &format!("127.0.0.1:{0}:{0}", closed.port())]).await;
    assert_eq!(error["code"], "broker_unreachable");
    assert_eq!(cli.json(&["solutions"]).await["solutions"], json!([]));
}

#[tokio::test]
async fn a_malformed_file() {
    let cli = Cli::fresh();
    cli.import(&format!("{DESIGN}[groups.Local]\nlocal = true")).await;
    let before = cli.json(&["show"]).await;

    cli.write("syntax.toml", DESIGN.replace("[parties.Dock]", "[parties.Dock"));
    cli.write("typo.toml", DESIGN.replace("subtopics =", "subtopcs ="));
    cli.write("dangling.toml", DESIGN.replace("\"Parcels.Arrived\"", "\"Letters.#\""));
    for (file, line, mention) in
        [("syntax.toml", 7, "error"), ("typo.toml", 5, "subtopics"), ("dangling.toml", 11, "Letters")]
    {
        let checked = cli.run(&["check", file]).await.exits(1).stdout;
        assert!(checked.contains(&format!("{file}:{line}: error: ")) && checked.contains(mention), "{checked}");
        let error = cli.error(&["import", file]).await;
        assert_eq!(error["code"], "invalid_solution");
        assert!(items(&error["diagnostics"]).iter().any(|diagnostic| diagnostic["line"] == line), "{error}");
    }

    cli.write("latin1.toml", b"name = \"D\xe9p\xf4t\"");
    for (file, mention) in [("latin1.toml", "UTF-8"), ("absent.toml", "No such file")] {
        let stderr = cli.run(&["import", file]).await.exits(1).stderr;
        assert!(stderr.contains(file) && stderr.contains(mention), "{stderr}");
    }
    assert_eq!(cli.json(&["show"]).await, before);
}
