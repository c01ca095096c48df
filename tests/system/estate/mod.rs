//! Brokers that were there first. RabbitMQ's own import sets them up, and its own export is the witness.

mod adopting;
mod broker_rules;
mod changing;
mod files;

use harebell_tests::{Amqp, Cli, Vhost};
use serde_json::{Value, json};

use crate::depot::*;

const ESTATE: &str = include_str!("../../../examples/estate.json");

async fn vhost_with(definitions: Value) -> Vhost {
    let vhost = Vhost::create().await;
    vhost.management.post("definitions/{vhost}", definitions).await;
    vhost
}

fn estate() -> Value {
    serde_json::from_str(ESTATE).unwrap()
}

/// A solution with nothing but this group.
async fn connected(vhost: &Vhost) -> Cli {
    let cli = Cli::for_vhost(vhost);
    cli.import(&format!("name = 'Yard'{}", vhost.group("Test"))).await;
    cli
}

/// The example estate, adopted.
async fn adopted() -> (Vhost, Cli, Amqp) {
    let vhost = vhost_with(estate()).await;
    let (cli, amqp) = (connected(&vhost).await, vhost.amqp().await);
    cli.ok(&["adopt"]).await;
    (vhost, cli, amqp)
}

/// Without what says where an object is, and with keys in one order.
async fn objects(vhost: &Vhost) -> Vec<String> {
    let definitions = vhost.management.definitions().await;
    let mut lines = Vec::new();
    for (kind, list) in definitions.as_object().unwrap() {
        for mut object in items(list).iter().cloned() {
            object["vhost"] = Value::Null;
            object.sort_all_objects();
            lines.push(format!("{kind} {object}"));
        }
    }
    lines.sort();
    lines
}

async fn is_rabbitmq_4(vhost: &Vhost) -> bool {
    !vhost.management.is_older_than(4, 0).await
}

fn queue(name: &str, arguments: Value) -> Value {
    json!({ "name": name, "durable": true, "auto_delete": false, "arguments": arguments })
}
