//! What it takes for a service to be reached from elsewhere. Every server here still listens on loopback.

use harebell_tests::ClosedPort;
use reqwest::header::{HOST, ORIGIN, RETRY_AFTER};

use super::*;

const PUBLIC: &str = "https://harebell.example.com";
const BEHIND_PROXY: [&str; 3] = ["--behind-proxy", "--url", PUBLIC];

#[tokio::test]
async fn a_public_address_needs_tls_or_a_proxy_and_users() {
    let (cli, closed) = (Cli::fresh(), ClosedPort::reserve());
    let listen = format!("127.0.0.1:{}", closed.port());
    let serve = async |more: &[&str]| cli.run(&[&["serve", "--listen", &listen], more].concat()).await;
    assert!(serve(&["--url", PUBLIC]).await.exits(2).stderr.contains("--behind-proxy"));
    assert!(serve(&["--behind-proxy", "--url", "http://harebell.example.com"]).await.exits(2).stderr.contains("https"));
    assert!(serve(&BEHIND_PROXY).await.exits(1).stderr.contains("harebell user add"));
}

#[tokio::test]
async fn behind_a_proxy_only_its_own_site_gets_in_and_each_client_has_its_own_attempts() {
    let team = Team::started_with(&Cli::fresh(), &BEHIND_PROXY).await;
    for (host, origin, status) in [
        ("harebell.example.com", PUBLIC, 200),
        ("harebell.example.com", "https://example.com", 403),
        ("harebell.example.com.example.org", PUBLIC, 403),
    ] {
        let request = team.ada.call("account.get", json!({})).header(HOST, host).header(ORIGIN, origin);
        assert_eq!(request.send().await.unwrap().status(), status, "{host} from {origin}");
    }

    let from = async |forwarded: &str, password: &str| {
        let request = team.server.anonymous("account.sign_in").json(&json!({ "name": "ada", "password": password }));
        request.header("x-forwarded-for", forwarded).send().await.unwrap().status()
    };
    for claimed in 1..=5 {
        assert_eq!(from(&format!("198.51.100.{claimed}, 192.0.2.1"), "a wrong guess").await, 401);
    }
    assert_eq!(from("192.0.2.1", PASSWORD).await, 429);
    assert_eq!(from("192.0.2.2", PASSWORD).await, 200);
}

#[tokio::test]
async fn strangers_are_limited_in_size_and_rate_and_do_not_hold_users_up() {
    let team = Team::on(&Cli::fresh()).await;
    refused(&team.server, "account.sign_in", json!({ "name": "ada", "password": "x".repeat(5_000) }), 413).await;
    let mut answers = std::iter::repeat_with(|| team.server.anonymous("account.get").send()).take(2_000);
    let refusal = loop {
        let response = answers.next().expect("a limit").await.unwrap();
        if response.status() != 401 {
            break response;
        }
    };
    assert!(refusal.status() == 429 && refusal.headers().contains_key(RETRY_AFTER));
    team.ada.ok("account.get", json!({})).await;
    for path in ["/metrics", "/api/backup", "/api/events", "/api/party?party=Dock"] {
        assert!([401, 429].contains(&team.server.get(path).send().await.unwrap().status().as_u16()), "{path}");
    }
}

#[tokio::test]
async fn over_tls_the_command_line_trusts_only_the_authority_that_it_is_given() {
    let cli = Cli::fresh();
    crate::tls::make_certificates(&cli.folder);
    cli.import(
        "name = 'Post'\ntopics.Letters.transport.kind = 'memory'\ngroups.Desk = {}
parties = { Writer.send = ['Letters'], Reader.receive = ['Letters'] }",
    )
    .await;
    add_administrator(&cli).await;
    let wrong_key = cli.error(&["serve", "--tls-certificate", "server.pem", "--tls-key", "client.key"]).await;
    assert_eq!(wrong_key["code"], "tls");

    let server = Server::start_with(&cli, &["--tls-certificate", "server.pem", "--tls-key", "server.key"]);
    let token = cli.ok(&["token", "create", "Tests", "--user", "ada"]).await;
    let origin = server.origin.replace("http://127.0.0.1", "https://localhost");
    let trusting = |file: &str| {
        let elsewhere = Cli::fresh().with_env("HAREBELL_SERVER", &origin).with_env("HAREBELL_TOKEN", &token);
        elsewhere.with_env("HAREBELL_SERVER_CA", cli.folder.join(file).to_str().unwrap())
    };
    let error = trusting("stranger.pem").error(&["whoami"]).await;
    assert!(text(&error["hint"]).contains("--server-ca"), "{error}");

    let elsewhere = trusting("ca.pem");
    elsewhere.ok(&["send", "--party", "Writer", "--topic", "Letters", "--body", "sealed"]).await;
    assert_eq!(elsewhere.json(&["receive", "--party", "Reader", "--count", "1"]).await["body"], "sealed");
}

#[tokio::test]
async fn a_user_has_a_share_of_the_connections_and_a_viewer_a_small_request() {
    let team = Team::on(&Cli::fresh()).await;
    let bo = team.person("bo", &["viewer"]).await;
    refused(&bo, "solution.check", json!({ "text": " ".repeat(1 << 20) }), 413).await;
    let stream = async || bo.get("/api/events").bearer_auth(&bo.token).send().await.unwrap();
    let open = futures::future::join_all((0..100).map(|_| listen(&bo))).await;
    assert_eq!(stream().await.status(), 429);
    listen(&team.ada).await;
    drop(open);
    harebell_tests::eventually("room", async || stream().await.error_for_status().ok()).await;
}
