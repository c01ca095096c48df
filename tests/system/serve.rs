//! The HTTP face and its guards.

use harebell_tests::{Cli, ClosedPort, Server, Signal};
use reqwest::RequestBuilder;
use reqwest::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, ORIGIN};
use serde_json::{Value, json};

use crate::depot::*;

async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[track_caller]
fn assert_refused((status, error): (u16, Value), expected: u16, code: &str) {
    assert_eq!((status, text(&error["code"])), (expected, code), "{error}");
}

#[tokio::test]
async fn only_its_own_page_with_its_own_token_gets_in() {
    let cli = Cli::fresh();
    let (server, other) = (Server::start(&cli), Server::start(&cli));
    let new = json!({ "name": "Intruder" });

    let anonymous = || server.anonymous("solution.create").json(&new);
    for request in [anonymous(), anonymous().bearer_auth(""), anonymous().bearer_auth(&other.token)] {
        assert_refused(answer(request).await, 401, "forbidden");
    }
    assert_refused(answer(server.get("/api/events")).await, 401, "forbidden");
    for (header, value) in
        [(HOST, "example.com"), (HOST, "localhost.example.com"), (ORIGIN, "null"), (ORIGIN, other.origin.as_str())]
    {
        assert_refused(
            answer(server.call("solution.create", new.clone()).header(&header, value)).await,
            403,
            "forbidden",
        );
        assert_refused(answer(server.get("/").header(header, value)).await, 403, "forbidden");
    }

    let own = server.call("solution.list", json!({})).header(ORIGIN, &server.origin);
    assert_eq!(answer(own).await, (200, json!({ "solutions": [], "deleted": [] })));
}

#[tokio::test]
async fn it_listens_on_loopback_only_and_says_when_a_port_is_taken() {
    let cli = Cli::fresh();
    let closed = ClosedPort::reserve();
    // The port is reserved, so even without the guard nothing would listen beyond loopback.
    let output = cli.run(&["serve", "--listen", &format!("0.0.0.0:{}", closed.port())]).await.exits(2);
    assert!(output.stderr.contains("loopback"), "{output:?}");
    let output = cli.run(&["serve", "--listen", &format!("127.0.0.1:{}", closed.port())]).await.exits(1);
    assert!(output.stderr.contains("--listen"), "{output:?}");
}

#[tokio::test]
async fn bad_requests_get_an_error_body_and_a_fitting_status() {
    let server = Server::start(&Cli::fresh());
    let raw = |body: Vec<u8>| server.anonymous("solution.check").bearer_auth(&server.token).body(body);
    assert_refused(answer(server.call("solution.frobnicate", json!({}))).await, 404, "unknown_command");
    assert_refused(answer(server.call("solution.create", json!({ "name": 7 }))).await, 400, "invalid_request");
    assert_refused(answer(server.call("failed.show", json!({ "id": 7 }))).await, 404, "not_found");
    assert_refused(answer(server.call("solution.import", json!({ "text": "[" }))).await, 422, "invalid_solution");
    assert_refused(answer(raw(b"{".into())).await, 400, "invalid_request");
    assert_refused(answer(raw(vec![b' '; (32 << 20) + 1])).await, 413, "invalid_request");
    assert_refused(answer(server.get("/api/solution.list").bearer_auth(&server.token)).await, 405, "invalid_request");
    assert_refused(answer(server.get("/..%2fpackage.json")).await, 404, "not_found");
}

#[tokio::test]
async fn the_page_has_a_strict_policy_and_a_fresh_nonce() {
    let server = Server::start(&Cli::fresh());
    let mut nonces = Vec::new();
    for _ in 0..2 {
        let response = server.get("/").send().await.unwrap();
        let policy = response.headers()[CONTENT_SECURITY_POLICY].to_str().unwrap().to_owned();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
        let nonce = between(&policy, "'nonce-", "'").to_owned();
        let html = response.text().await.unwrap();
        assert!(html.contains(&format!(r#"<style id="csp-nonce" nonce="{nonce}">"#)), "{html}");

        let script = server.get(between(&html, " src=\"", "\"")).send().await.unwrap();
        assert!(script.headers()[CONTENT_TYPE].to_str().unwrap().contains("javascript"));
        nonces.push(nonce);
    }
    assert_ne!(nonces[0], nonces[1]);
}

#[tokio::test]
async fn it_sends_events_collects_in_the_background_and_stops_cleanly() {
    let depot = Depot::deployed("").await;
    depot.cli.ok(&["failed", "collecting", "on"]).await;
    let mut server = Server::start(&depot.cli);
    let mut events = server.get("/api/events").bearer_auth(&server.token).send().await.unwrap();

    depot.send("Parcels.Arrived", "unattended").await;
    depot.amqp.reject(SORTER).await;
    let mut received = String::new();
    while !received.contains(r#"data: {"type":"failed_changed""#) {
        received += std::str::from_utf8(&events.chunk().await.unwrap().unwrap()).unwrap();
    }
    assert_eq!(answer(server.call("failed.list", json!({}))).await.1["messages"][0]["preview"], "unattended");
    assert!(server.process.stop(Signal::TERM).success(), "an open event stream does not hold it up");
}

#[tokio::test]
async fn a_plan_that_is_out_of_date_is_refused() {
    let depot = Depot::imported("").await;
    let server = Server::start(&depot.cli);
    let (_, plan) = answer(server.call("deploy.plan", json!({}))).await;
    depot.cli.ok(&["topic", "add", "Letters"]).await;

    let apply = server.call("deploy.apply", json!({ "fingerprint": plan["fingerprint"] }));
    assert_refused(answer(apply).await, 409, "stale_plan");
    assert_eq!(depot.vhost.management.exchange(PARCELS).await, None);
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}
