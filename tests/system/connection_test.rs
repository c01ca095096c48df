//! The connection test tells its four parts apart.

use harebell_tests::{Cli, ClosedPort, PASSWORD_ENV};
use serde_json::json;

use crate::depot::*;

/// The outcomes of AMQP and management on each server, then of rights and version, with the code of each failure.
async fn outcomes(cli: &Cli, settings: &[&str]) -> Vec<String> {
    let output = cli.run(&[&["group", "test", "Test", "--json"], settings].concat()).await;
    let checks = output.json()["checks"].take();
    assert_eq!(output.code == 1, items(&checks).iter().any(|check| check["outcome"] == "failed"));
    items(&checks).iter().map(|check| check["code"].as_str().unwrap_or(text(&check["outcome"])).into()).collect()
}

#[tokio::test]
async fn each_part_is_reported_on_its_own() {
    let Depot { cli, vhost, .. } = Depot::imported("").await;
    let (ports, closed) = (vhost.ports, ClosedPort::reserve());
    assert_eq!(outcomes(&cli, &[]).await, ["passed"; 4]);
    let wrong = cli.with_env(PASSWORD_ENV, "wrong");
    assert_eq!(outcomes(&wrong, &[]).await, ["login_refused", "login_refused", "skipped", "skipped"]);
    assert_eq!(outcomes(&cli, &["--vhost", "absent"]).await, ["vhost_missing", "passed", "skipped", "passed"]);
    assert_eq!(
        outcomes(&cli, &["--password-env", "UNSET"]).await,
        ["password_required", "skipped", "skipped", "skipped"]
    );

    let no_amqp = format!("127.0.0.1:{}:{}", closed.port(), ports.management);
    let no_management = format!("127.0.0.1:{}:{}", ports.amqp, closed.port());
    assert_eq!(
        outcomes(&cli, &["--server", &no_management]).await,
        ["passed", "management_unavailable", "warning", "skipped"]
    );
    assert_eq!(
        outcomes(&cli, &["--server", &no_amqp, "--server", &no_management]).await,
        ["broker_unreachable", "passed", "passed", "management_unavailable", "passed", "passed"]
    );

    let user = format!("users/{}", vhost.username);
    vhost.management.put(&user, json!({ "password": vhost.password, "tags": "policymaker" })).await;
    assert_eq!(outcomes(&cli, &[]).await, ["passed", "passed", "warning", "passed"]);
    let read_only = json!({ "configure": ".*", "write": "", "read": ".*" });
    vhost.management.put(&format!("permissions/{{vhost}}/{}", vhost.username), read_only).await;
    assert_eq!(outcomes(&cli, &[]).await, ["passed", "passed", "access_refused", "passed"]);
    assert_eq!(cli.json(&["show"]).await["revision"], 1);
}
