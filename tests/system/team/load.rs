//! What viewers cost the broker.

use std::time::{Duration, Instant};

use futures::future::join_all;
use harebell_tests::{Meter, Tap, Vhost};

use super::*;

/// All that an open window asks which is about the broker.
const VIEWS: [&str; 11] = [
    "group.status",
    "queues.list",
    "health.get",
    "monitor.overview",
    "exchanges.list",
    "deploy.plan",
    "deploy.running",
    "group.problems",
    "estate.explore",
    "failed.sources",
    "cluster.plan",
];

/// The two groups are watched at the same time, so that a slow machine slows both alike.
#[tokio::test]
async fn fifty_viewers_ask_no_more_of_the_broker_than_one() {
    let (mut cli, mut design, mut taps) = (Cli::fresh(), DESIGN.to_string(), Vec::new());
    for group in ["One", "Fifty"] {
        let vhost = Vhost::create().await;
        let (meter, tap) = (Meter::before(vhost.ports.management).await, Tap::before(vhost.ports.amqp).await);
        let ports = |amqp, management| format!("port = {amqp}, management_port = {management}");
        let table = vhost.group(group).replace(harebell_tests::PASSWORD_ENV, group);
        design += &table.replace(&ports(vhost.ports.amqp, vhost.ports.management), &ports(tap.port, meter.port));
        cli = cli.with_env(group, &vhost.password);
        taps.push((meter, tap));
    }
    cli.import(&design).await;
    for group in ["One", "Fifty"] {
        cli.ok(&["deploy", "-g", group, "--yes"]).await;
    }
    let team = Team::on(&cli).await;
    let viewer = async |number| {
        team.person(&format!("viewer{number}"), &[if number == 0 { "viewer Depot One" } else { "viewer Depot Fifty" }])
            .await
    };
    let viewers = join_all((0..=50).map(viewer)).await;

    let asked =
        || taps.iter().map(|(meter, tap)| meter.requests("", "") + tap.count(Tap::OPEN_CHANNEL)).collect::<Vec<_>>();
    let (before, end) = (asked(), Instant::now() + Duration::from_secs(15));
    let watching = viewers.iter().enumerate().map(async |(number, viewer)| {
        let group = if number == 0 { "One" } else { "Fifty" };
        let _events = listen(viewer).await;
        let mut polls = tokio::time::interval(Duration::from_secs(2));
        polls.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        while polls.tick().await.into_std().max(Instant::now()) < end {
            for view in VIEWS {
                viewer.ok(view, json!({})).await;
            }
            viewer.ok("deploy.compare", json!({ "from": group, "to": group })).await;
            let message = json!({ "exchange": PARCELS, "routing_key": &viewer.token[..10], "headers": [] });
            viewer.ok("plain.trace", json!({ "live": true, "message": message })).await;
        }
    });
    join_all(watching).await;

    let [one, fifty] = [0, 1].map(|index| asked()[index] - before[index]);
    println!("One viewer caused {one} requests, and fifty {fifty}");
    // Fifty catch each reading as soon as it is due, where one may miss it by a poll.
    assert!(one > 0 && fifty <= 2 * one, "{fifty} against {one}");
}
