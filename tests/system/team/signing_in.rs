//! Passwords, sign-ins and tokens.

use harebell_tests::{Signal, eventually};

use super::*;

fn attempt(name: &str, password: &str) -> Value {
    json!({ "name": name, "password": password })
}

#[tokio::test]
async fn the_printed_token_ends_with_the_first_user_who_must_be_an_administrator() {
    let server = Server::start(&Cli::fresh());
    let user = |role| json!({ "name": "ada", "password": PASSWORD, "grants": parse(&[role]) });
    assert_ne!(server.attempt("user.add", user("viewer")).await.0, 200);
    server.ok("user.add", user("administrator")).await;
    refused(&server, "solution.list", json!({}), 401).await;

    let ada = sign_in(&server, "ADA").await;
    assert_eq!(ada.ok("account.get", json!({})).await["name"], "ada");
    for change in
        [json!({ "name": "ada", "disabled": true }), json!({ "name": "ada", "revoke": parse(&["administrator"]) })]
    {
        let (status, error) = ada.attempt("user.change", change).await;
        assert!(status != 200 && text(&error["message"]).contains("administrator"), "{error}");
    }
}

#[tokio::test]
async fn five_wrong_passwords_shut_the_door_and_tell_nothing_of_who_exists() {
    let team = Team::on(&Cli::fresh()).await;
    team.person("bo", &[]).await;
    let unknown = refused(&team.server, "account.sign_in", attempt("nobody", PASSWORD), 401).await;
    for _ in 0..5 {
        assert_eq!(refused(&team.server, "account.sign_in", attempt("bo", "a wrong guess"), 401).await, unknown);
    }
    refused(&team.server, "account.sign_in", attempt("Bo", PASSWORD), 429).await;
    sign_in(&team.server, "ada").await;

    let log = team.ada.ok("user.log", json!({})).await.to_string();
    assert!(log.matches("Gave a wrong password from 127.0.0.1").count() == 5 && !log.contains("nobody"), "{log}");
    refused(&team.ada, "user.change", attempt("bo", "short"), 400).await;
    team.ada.ok("user.change", attempt("bo", PASSWORD)).await;
    sign_in(&team.server, "bo").await;
}

#[tokio::test]
async fn a_sign_in_expires_and_so_does_a_token_with_a_lifetime() {
    let cli = Cli::fresh();
    add_administrator(&cli).await;
    let server = Server::start_with(&cli, &["--sign-in-lifetime", "1s"]);
    let token = async |more: &[&str]| {
        server.with_token(cli.ok(&[&["token", "create", "Tests", "--user", "ada"], more].concat()).await.trim())
    };
    let lasting = token(&[]).await;
    for api in [sign_in(&server, "ada").await, token(&["--lifetime", "1s"]).await] {
        eventually("its end", async || (api.attempt("account.get", json!({})).await.0 == 401).then_some(())).await;
    }
    assert_eq!(items(&lasting.ok("token.list", json!({})).await["tokens"]).len(), 1);
}

#[tokio::test]
async fn what_is_revoked_ends_at_once_with_its_event_stream() {
    let team = Team::on(&Cli::fresh()).await;
    let (bo, cy) = (team.person("bo", &["viewer"]).await, team.person("cy", &["viewer"]).await);
    let made = bo.ok("token.create", json!({ "name": "Pipeline" })).await;
    let (script, id) = (bo.with_token(text(&made["token"])), json!({ "id": made["id"] }));
    refused(&script, "token.create", json!({ "name": "Another" }), 428).await;
    refused(&cy, "token.revoke", id.clone(), 404).await;
    refused(&cy, "token.list", json!({ "user": "bo" }), 403).await;
    refused(&cy, "token.create", json!({ "name": "Mine", "user": "ada" }), 403).await;

    let events = listen(&script).await;
    bo.ok("token.revoke", id).await;
    refused(&script, "account.get", json!({}), 401).await;
    events.text().await.unwrap();

    let elsewhere = sign_in(&bo, "bo").await;
    refused(&bo, "account.password", json!({ "current": "a wrong guess", "new": "a new password" }), 400).await;
    bo.ok("account.password", json!({ "current": PASSWORD, "new": "a new password" })).await;
    refused(&elsewhere, "account.get", json!({}), 401).await;
    bo.ok("account.sign_out", json!({})).await;
    refused(&bo, "account.get", json!({}), 401).await;

    team.ada.ok("user.change", json!({ "name": "cy", "revoke": parse(&["viewer"]) })).await;
    refused(&cy, "monitor.metrics", json!({}), 403).await;
    team.ada.ok("user.change", json!({ "name": "cy", "disabled": true })).await;
    refused(&cy, "account.get", json!({}), 401).await;
    refused(&cy, "account.sign_in", attempt("cy", PASSWORD), 401).await;
}

#[tokio::test]
async fn no_password_or_token_reaches_the_database_or_a_log() {
    let cli = Cli::fresh().with_env("HAREBELL_LOG", "trace");
    let mut team = Team::on(&cli).await;
    let program = team.program("pipeline", &["deployer"]).await;
    program.ok("account.get", json!({})).await;
    // In the wrong field.
    refused(&team.server, "account.sign_in", attempt("a-password-typed-early", ""), 401).await;
    assert!(team.server.process.stop(Signal::TERM).success());

    let (mut folders, mut kept) = (vec![cli.data_dir.clone()], String::new());
    while let Some(path) = folders.pop() {
        match path.read_dir() {
            Ok(entries) => folders.extend(entries.map(|it| it.unwrap().path())),
            Err(_) => kept += &String::from_utf8_lossy(&std::fs::read(path).unwrap()),
        }
    }
    assert!(kept.contains("$argon2id$") && kept.contains("account.sign_in"));
    for secret in [PASSWORD, "a-password-typed-early", &team.ada.token, &program.token] {
        assert!(!kept.contains(secret), "{secret}");
    }
}
