//! How a link gets to the centre's servers: spread over them, past one that fails, and over TLS.

use harebell_tests::{Cli, PASSWORD_ENV, Ports, Tap, Vhost, eventually};

use super::*;
use crate::tls;

#[tokio::test]
async fn lanes_spread_over_the_centres_servers_and_leave_one_that_fails_with_nothing_lost() {
    let (edge, centre) = (Vhost::create().await, Vhost::create().await);
    let Ports { amqp, management } = centre.ports;
    let taps = [Tap::before(amqp).await, Tap::before(amqp).await];
    let server = |port: u16| format!("{{ host = \"127.0.0.1\", port = {port}, management_port = {management} }}");
    let central = centre.group("Central").replace(PASSWORD_ENV, "CENTRAL_PASSWORD");
    let central = central.replace(&server(amqp), &taps.each_ref().map(|tap| server(tap.port)).join(", "));
    // Each lane tosses a coin, so all take the same server once in half a million runs.
    let topics: Vec<_> = (0..20).map(|n| format!("T{n}")).collect();
    let tables: String = topics.iter().map(|topic| format!("[topics.{topic}]\n")).collect();
    let cli = Cli::for_vhost(&edge).with_env("CENTRAL_PASSWORD", &centre.password);
    cli.import(&format!(
        "name = 'Plant'\n{tables}[parties.Archive]\ngroups = ['Central']\nreceive = {topics:?}\n{}{central}\
         [links.Up]\nfrom = 'Edge'\nto = 'Central'\ntopics = {topics:?}\n",
        edge.group("Edge")
    ))
    .await;
    for group in ["Central", "Edge"] {
        cli.ok(&["deploy", "-g", group, "--yes"]).await;
    }
    let [first, second] = taps.each_ref().map(|tap| format!("127.0.0.1:{}", tap.port));
    let servers = async || {
        let lanes = cli.json(&["link", "status", "-g", "Edge"]).await;
        let server = |lane: &Value| (lane["state"] == "running").then(|| text(&lane["server"]).to_owned());
        items(&lanes).iter().map(server).collect::<Option<BTreeSet<_>>>()
    };
    assert_eq!(eventually("every lane to run", servers).await, [first, second.clone()].into());

    // The first server swallows a message and never answers. Then it goes away.
    let (sender, receiver) = (edge.amqp().await, centre.amqp().await);
    let published = || taps.iter().map(|tap| tap.count(Tap::PUBLISH)).sum::<usize>();
    let all = published() + topics.len();
    taps[0].go_deaf_after(0, Tap::PUBLISH);
    for topic in &topics {
        sender.publish(&format!("Harebell.Plant.{topic}"), topic, topic.as_bytes(), properties(0)).await;
    }
    eventually("each lane to forward", async || (published() >= all).then_some(())).await;
    taps[0].set_down(true);
    for topic in &topics {
        assert_eq!(receiver.take(&format!("Harebell.Plant.{topic}.Archive")).await.data, topic.as_bytes());
    }
    eventually("every lane to move", async || servers().await.filter(|it| *it == [second.clone()].into())).await;
}

#[tokio::test]
async fn a_link_over_tls_forwards_only_to_a_server_with_the_right_authority_and_name() {
    let edge = Vhost::create().await;
    let cli = Cli::for_vhost(&edge);
    tls::make_certificates(&cli.folder);
    let (node, ports, _) = tls::broker(&cli.folder, "server").await;
    let ((port, management), folder) = (ports.split_once(':').unwrap(), cli.folder.display());
    // Harebell opens the group's files, and the edge's broker those of the link.
    let deploy = async |group: &str, host: &str, ca: &str| {
        cli.import(&format!(
            "{DESIGN}{}[groups.Central]\nprefix = 'Hub'\ninstance = 'Main'\n\
             servers = [{{ host = '{host}', port = {port}, management_port = {management} }}]\n\
             tls = {{ ca = 'ca.pem', certificate = 'client.pem', key = 'client.key' }}\n\
             {LINK}tls = {{ ca = '{folder}/{ca}.pem', certificate = '{folder}/both.pem' }}\n",
            edge.group("Edge")
        ))
        .await;
        cli.ok(&["deploy", "-g", group, "--yes"]).await;
    };
    deploy("Central", "localhost", "ca").await;

    let sender = edge.amqp().await;
    for (id, host, ca, alert) in
        [(0, "localhost", "stranger", "Unknown CA"), (1, "127.0.0.1", "ca", "Handshake Failure")]
    {
        deploy("Edge", host, ca).await;
        send(&sender, id..id + 1).await;
        let has_hung_up = async || holder(&cli.folder.join("server/log"), alert);
        eventually(&format!("the edge to hang up with {alert}"), has_hung_up).await;
        assert_eq!(sender.ready(LANE).await, id + 1);
    }
    deploy("Edge", "localhost", "ca").await;
    let received = cli.ok(&["receive", "-g", "Central", "--party", "Archive", "--count", "2"]).await;
    assert_eq!(received.matches("Sensors.Heat").count(), 2, "{received}");
    node.unhold().await.unwrap();
}
