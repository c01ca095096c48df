//! `/metrics` and `/healthz`.

use harebell_tests::{Cli, ClosedPort, Meter, Server, Vhost, eventually};

use super::fill;
use crate::depot::*;

async fn scrape(server: &Server) -> String {
    let response = server.get("/metrics").bearer_auth(&server.token).send().await.unwrap();
    response.error_for_status().unwrap().text().await.unwrap()
}

async fn scrape_with(server: &Server, lines: &[&str]) -> String {
    let has_all = |page: &String| lines.iter().all(|wanted| page.lines().any(|line| line == *wanted));
    eventually(&format!("{lines:#?}"), async || Some(scrape(server).await).filter(has_all)).await
}

#[tokio::test]
async fn metrics_come_from_the_latest_reading_and_ask_no_broker() {
    let vhost = Vhost::create().await;
    let (cli, amqp, meter) = (Cli::for_vhost(&vhost), vhost.amqp().await, Meter::before(vhost.ports.management).await);
    let group = vhost.group("Test").replace(&vhost.ports.management.to_string(), &meter.port.to_string());
    cli.import(&format!("{DESIGN}{group}")).await;
    cli.ok(&["deploy", "--yes"]).await;
    let odd = "say \"hi\"} 7 \\ é";
    amqp.declare(odd, &[]).await;
    fill(&amqp, odd, 3).await;

    let server = Server::start(&cli);
    assert_eq!(server.get("/metrics").send().await.unwrap().status(), 401);
    assert_eq!(server.get("/healthz").send().await.unwrap().text().await.unwrap(), "ok\n");
    let asked = meter.requests("", "");
    let page = scrape_with(&server, &[r#"harebell_group_monitored{solution="Depot",group="Test"} 0"#]).await;
    assert!(!page.contains("harebell_queue") && !page.contains("harebell_alerts"), "{page}");
    assert_eq!(meter.requests("", ""), asked);

    server.ok("monitor.switch", serde_json::json!({ "on": true })).await;
    let wanted = [
        r#"harebell_queue_ready{solution="Depot",group="Test",queue="say \"hi\"} 7 \\ é"} 3"#,
        r#"harebell_endpoint_health{solution="Depot",group="Test",kind="party",name="Sorter"} 0"#,
        r#"harebell_broker_unreachable{solution="Depot",group="Test"} 0"#,
        r#"harebell_failed_messages{solution="Depot",group="Test",status="unresolved"} 0"#,
    ];
    let page = scrape_with(&server, &wanted).await;
    // No queue has a bound.
    assert!(!page.contains("harebell_queue_fill_ratio"), "{page}");
}

#[tokio::test]
async fn a_broker_that_is_down_has_no_figures_and_leaves_the_service_healthy() {
    let (cli, closed) = (Cli::fresh().with_env("PASSWORD", "guest"), ClosedPort::reserve());
    let port = closed.port();
    cli.import(&format!(
        "{DESIGN}[groups.Test]\nservers = [{{ host = '127.0.0.1', port = {port}, management_port = {port} }}]
password_env = 'PASSWORD'
[alerts.Down]\nsource = 'broker'\nmetric = 'unreachable'\nseverity = 'critical'\n"
    ))
    .await;
    let server = Server::start(&cli);
    let wanted = [
        r#"harebell_broker_unreachable{solution="Depot",group="Test"} 1"#,
        r#"harebell_alerts_firing{solution="Depot",group="Test",severity="critical"} 1"#,
    ];
    assert!(!scrape_with(&server, &wanted).await.contains("harebell_broker_ready"));
    assert_eq!(server.get("/healthz").send().await.unwrap().status(), 200);
}
