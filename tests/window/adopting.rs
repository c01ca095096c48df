use std::time::Duration;

use harebell_tests::{Cli, Sender, Vhost, Window};
use lapin::BasicProperties;

use crate::screen::{DIALOG, INSPECTOR, TOASTS, button, field, show, submit};

const ESTATE: &str = include_str!("../../examples/estate.json");
const KEY: &str = "order.eu.created";
const BACKLOG: u32 = 200;

#[tokio::test]
async fn a_live_vhost_is_adopted_and_a_queue_with_a_backlog_becomes_quorum() {
    let vhost = Vhost::create().await;
    vhost.management.post("definitions/{vhost}", serde_json::from_str(ESTATE).unwrap()).await;
    let (amqp, cli) = (vhost.amqp().await, Cli::for_vhost(&vhost));
    for id in 0..BACKLOG {
        amqp.publish("orders", KEY, id.to_string().as_bytes(), BasicProperties::default().with_delivery_mode(2)).await;
    }
    cli.import(&format!("name = 'Estate'{}", vhost.group("Live"))).await;
    let billing = |standing: &str| format!(".card[data-card='queue:billing'][data-standing='{standing}']");

    let window = Window::open(&cli).await.with_patience(Duration::from_secs(120));
    window.wait_for_text(&billing("unlisted"), "200").await;
    window.wait_for_text("main", "sensors dead-letters to the exchange sensors.dlx, and there is none").await;
    window.click(&button("", "Adopt…")).await;
    window.wait_for_text(DIALOG, "Adds ").await;
    submit(&window).await;
    window.find(&billing("listed")).await;
    cli.ok(&["plan", "--check"]).await;

    let sender = Sender::start(vhost.amqp().await, "orders", KEY, BACKLOG);
    window.click(&format!("{} .card-title", billing("listed"))).await;
    window.click(&format!("{}/option[@value='quorum']", field(INSPECTOR, "Queue type"))).await;
    window.wait_for_text(TOASTS, "Make billing a quorum queue").await;
    show(&window, "Deploy").await;
    window.wait_for_text("//*[@class='step'][span[.='replace queue']]", "Disruptive").await;
    window.click(&button("", "Deploy to Live")).await;
    submit(&window).await;
    window.wait_for_text("main", "Deployed revision 3 to Live").await;

    let confirmed = sender.stop().await;
    assert_eq!(vhost.management.queue("billing").await.expect("the queue")["type"], "quorum");
    let deliveries = amqp.take_all("billing").await;
    assert!(deliveries.iter().all(|it| it.routing_key.as_str() == KEY));
    let found: Vec<u32> = deliveries.iter().map(|it| String::from_utf8_lossy(&it.data).parse().unwrap()).collect();
    assert_eq!(found[..BACKLOG as usize], Vec::from_iter(0..BACKLOG));
    assert!(!confirmed.is_empty() && confirmed.iter().all(|id| found.contains(id)));
    cli.ok(&["plan", "--check"]).await;
}
