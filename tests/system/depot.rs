//! The solution that most tests start from.

use harebell_tests::{Amqp, Cli, Vhost};
use lapin::BasicProperties;
use serde_json::Value;

pub const DESIGN: &str = r#"format = 1
name = "Depot"

[topics.Parcels]
subtopics = ["Arrived", "Lost", "EU.Arrived"]

[parties.Dock]
send = ["Parcels.#"]

[parties.Sorter]
receive = ["Parcels.Arrived", "Parcels.*.Arrived"]

[parties.Tracker]
receive = ["Parcels.#"]
"#;

pub const PARCELS: &str = "Harebell.Depot.Parcels";
pub const SORTER: &str = "Harebell.Depot.Parcels.Sorter";
pub const SORTER_DEAD: &str = "Harebell.Depot.Parcels.Sorter_DeadLetters";
pub const TRACKER: &str = "Harebell.Depot.Parcels.Tracker";
pub const UNDELIVERED: &str = "Harebell.Depot.Parcels_Undelivered";
pub const MANIFEST: &str = "Harebell.Depot._Manifest";
pub const CLASSIC_POLICY: &str = "Harebell.Depot.Parcels_ClassicPolicy";

/// The design in a vhost of its own, as the group Test.
pub struct Depot {
    pub vhost: Vhost,
    pub cli: Cli,
    pub amqp: Amqp,
}

impl Depot {
    /// `more` follows the group's table: further keys for it, or further tables.
    pub async fn imported(more: &str) -> Self {
        Self::imported_in(Vhost::create().await, more).await
    }

    pub async fn imported_in(vhost: Vhost, more: &str) -> Self {
        let cli = Cli::for_vhost(&vhost);
        cli.import(&format!("{DESIGN}{}{more}", vhost.group("Test"))).await;
        Self { amqp: vhost.amqp().await, vhost, cli }
    }

    pub async fn deployed(more: &str) -> Self {
        let depot = Self::imported(more).await;
        depot.cli.ok(&["deploy", "--yes", "--confirm", "Test"]).await;
        depot
    }

    pub async fn send(&self, topic: &str, body: &str) {
        self.amqp.publish(PARCELS, topic, body.as_bytes(), BasicProperties::default()).await;
    }

    /// Sends each body, has the sorter reject it, and collects it. Returns the ids in the same order.
    pub async fn fail(&self, bodies: &[&str]) -> Vec<String> {
        for body in bodies {
            self.send("Parcels.Arrived", body).await;
            self.amqp.reject(SORTER).await;
        }
        let failed = self.collect(SORTER_DEAD, bodies.len() as u32).await;
        failed[failed.len() - bodies.len()..].iter().map(id).collect()
    }

    /// Collects once `count` messages have reached `queue`, and lists the unresolved ones, oldest first.
    pub async fn collect(&self, queue: &str, count: u32) -> Vec<Value> {
        self.amqp.wait_for_ready(queue, count).await;
        assert_eq!(self.cli.json(&["failed", "collect", "--until-empty"]).await["collected"], count);
        self.amqp.wait_for_ready(queue, 0).await;
        self.unresolved().await
    }

    pub async fn unresolved(&self) -> Vec<Value> {
        items(&self.cli.json(&["failed", "list", "--oldest-first"]).await["messages"]).to_vec()
    }
}

pub fn id(message: &Value) -> String {
    message["id"].to_string()
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

pub fn names(list: &Value) -> Vec<&str> {
    let mut names: Vec<_> = items(list).iter().map(|item| text(&item["name"])).collect();
    names.sort_unstable();
    names
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

/// The properties of a resubmitted message, without the one header that links it to its history.
#[track_caller]
pub fn unlinked(properties: &BasicProperties) -> BasicProperties {
    let mut headers = properties.headers().clone().unwrap_or_default().inner().clone();
    assert!(headers.remove("harebell-resubmit-of").is_some(), "{properties:?}");
    properties.clone().with_headers(headers.into())
}
