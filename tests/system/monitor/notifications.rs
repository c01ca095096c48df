use harebell_tests::{Cli, ClosedPort, MailServer, Server, Signal, Vhost, Webhook};

use super::*;

const QUEUE: &str = "<img src=x> \"größe\" & \\ <!channel> {{rule}}";
const TOKEN: &str = "T0-very-secret-path";

#[tokio::test]
async fn mail_and_webhooks_arrive_and_a_name_stays_text() {
    let (vhost, hook, mut mail) = (Vhost::create().await, Webhook::start().await, MailServer::start());
    let (url, port, ca) = (&hook.url, mail.starttls, mail.ca.display());
    let cli = Cli::for_vhost(&vhost)
        .with_env("SMTP_PASSWORD", MailServer::PASSWORD)
        .with_env("SLACK", &format!("{url}/slack/{TOKEN}"))
        .with_env("OWN_KEY", TOKEN)
        .with_env("SMS_LOGIN", &format!("Bearer {TOKEN}"));
    cli.import(&format!(
        r#"name = "Estate"{}
[channels.Mail]
smtp = {{ host = "127.0.0.1", port = {port}, security = "starttls", username = "alerts", password_env = "SMTP_PASSWORD", ca = "{ca}" }}
from = "Harebell <harebell@example.com>"
to = ["ops@example.com", "night@example.com"]
html = true
subject = "{{{{entity}}}} is {{{{state}}}}: {{{{details}}}}"
body = "<b>{{{{entity}}}}</b> has {{{{value}}}}"
[channels]
Slack = {{ webhook_env = "SLACK", format = "slack" }}
Teams = {{ webhook = "{url}/teams", format = "teams" }}
Own = {{ webhook = "{url}/own", secret_env = "OWN_KEY", body = '{{"queue": "{{{{entity}}}}", "key": "{{{{secret}}}}"}}' }}
Sms = {{ webhook = "{url}/sms", format = "form", authorization_env = "SMS_LOGIN", body = "To=112&Body={{{{entity}}}}" }}
[alerts.Waiting]
source = "queue"
metric = "ready"
above = 0
notify = ["Mail", "Slack", "Teams", "Own", "Sms"]"#,
        vhost.group("Test")
    ))
    .await;
    let elsewhere = Cli::fresh().with_env("OWN_KEY", TOKEN);
    let said = elsewhere.ok(&["check", cli.folder.join("solution.toml").to_str().unwrap()]).await;
    assert!(said.contains(&format!("Own sends the value of OWN_KEY to {url}/own")), "{said}");
    let amqp = vhost.amqp().await;
    amqp.declare(QUEUE, &[]).await;
    fill(&amqp, QUEUE, 1).await;
    let mut server = Server::start(&cli);

    let posts = hook.wait_for(4).await;
    let [slack, teams, own, sms] =
        ["/slack", "/teams", "/own", "/sms"].map(|path| posts.iter().find(|it| it.path.starts_with(path)).unwrap());
    assert!(text(&slack.json()["text"]).contains("&lt;!channel&gt; {{rule}}"), "{slack:?}");
    assert!(text(&teams.json()["attachments"][0]["content"]["body"][0]["inlines"][0]["text"]).contains(QUEUE));
    assert_eq!(own.json(), json!({ "queue": QUEUE, "key": TOKEN }));
    let form = reqwest::Url::parse(&format!("{url}?{}", sms.body)).unwrap();
    assert_eq!(form.query_pairs().collect::<Vec<_>>(), [("To".into(), "112".into()), ("Body".into(), QUEUE.into())]);
    assert_eq!(sms.headers["authorization"], format!("Bearer {TOKEN}"));

    let message = mail.next_message();
    assert_eq!(message["recipients"], json!(["ops@example.com", "night@example.com"]));
    assert!(text(&message["headers"]["subject"]).starts_with(&format!("{QUEUE} is firing: ")), "{message}");
    let html = "<b>&lt;img src=x&gt; &quot;größe&quot; &amp; \\ &lt;!channel&gt; {{rule}}</b> has 1";
    assert_eq!(text(&message["parts"]["text/html"]).trim(), html);
    assert!(text(&message["parts"]["text/plain"]).contains(QUEUE));

    hook.answer_with(500);
    amqp.take(QUEUE).await;
    let failed = |it: &Value| items(&it["deliveries"]).iter().filter(|it| it["error"].is_string()).count() == 4;
    let mut seen = server.until("delivery.list", json!({}), failed).await.to_string();
    assert!(text(&mail.next_message()["headers"]["subject"]).contains(" is recovered"));
    assert!(server.process.stop(Signal::TERM).success());
    seen += &cli.ok(&["export"]).await;
    for file in std::fs::read_dir(&cli.data_dir).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file()) {
        seen += &String::from_utf8_lossy(&std::fs::read(file).unwrap());
    }
    assert!(seen.contains("HTTP 500") && !seen.contains(TOKEN) && !seen.contains(MailServer::PASSWORD));
}

#[tokio::test]
async fn a_test_says_why_a_channel_does_not_work() {
    let (cli, hook, mut mail, closed) =
        (Cli::fresh(), Webhook::start().await, MailServer::start(), ClosedPort::reserve());
    cli.import("name = 'Quiet'\ngroups.Local.local = true").await;
    let set = async |port: u16, more: &[&str]| {
        let fixed =
            ["channel", "mail", "Mail", "--host", "127.0.0.1", "--from", "me@example.com", "--to", "ops@example.com"];
        cli.ok(&[&fixed, &["--port", &port.to_string()][..], more].concat()).await;
    };
    let why = async |cli: &Cli, name: &str, expected: &str| {
        let failed = cli.run(&["channel", "test", name]).await.exits(1);
        assert!(failed.stderr.contains(expected) && !failed.stderr.contains(TOKEN), "{failed:?}");
    };
    set(mail.plain, &[]).await;
    cli.ok(&["channel", "test", "Mail"]).await;
    let message = mail.next_message();
    assert!(text(&message["headers"]["subject"]).starts_with("[Test]") && message["parts"]["text/html"].is_null());

    set(mail.plain, &["--security", "starttls"]).await;
    why(&cli, "Mail", "STARTTLS").await;
    set(mail.tls, &["--security", "tls"]).await;
    why(&cli, "Mail", "certificate").await;
    set(mail.tls, &["--ca", mail.ca.to_str().unwrap()]).await;
    cli.ok(&["channel", "test", "Mail"]).await;
    assert_eq!(mail.next_message()["recipients"], json!(["ops@example.com"]));
    set(mail.starttls, &["--security", "starttls", "--username", "alerts", "--password-env", "SMTP_PASSWORD"]).await;
    why(&cli, "Mail", "needs SMTP_PASSWORD").await;
    why(&cli.with_env("SMTP_PASSWORD", TOKEN), "Mail", "535").await;

    cli.ok(&["channel", "webhook", "Hook", "--url-env", "HOOK"]).await;
    why(&cli.with_env("HOOK", &format!("http://127.0.0.1:{}/{TOKEN}", closed.port())), "Hook", "refused").await;
    why(&cli.with_env("HOOK", TOKEN), "Hook", "https://").await;
    let working = cli.with_env("HOOK", &format!("{}/{TOKEN}", hook.url));
    working.ok(&["channel", "test", "Hook"]).await;
    assert_eq!(hook.posts()[0].json()["state"], "test");
    hook.answer_with(302);
    why(&working, "Hook", "redirects").await;
    why(&cli, "Desktop", "window").await;
}
