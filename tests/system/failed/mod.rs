//! Failed messages. All but `designed` work on a broker where Harebell has designed nothing.

mod crashes;
mod designed;
mod fidelity;
mod frameworks;
mod resubmitting;
mod sources;

use harebell_tests::{Amqp, Cli, Tap, Vhost};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, ExchangeKind};
use serde_json::Value;

use crate::depot::*;

const WORK: &str = "work";
const DEAD: &str = "graveyard";

/// The exchange `orders` feeds the queue `work`, whose dead letters keep their key and reach `graveyard`.
struct Estate {
    vhost: Vhost,
    cli: Cli,
    amqp: Amqp,
}

impl Estate {
    async fn new() -> Self {
        Self::with_dead_letters_in("classic").await
    }

    async fn with_dead_letters_in(queue_type: &str) -> Self {
        let vhost = Vhost::create().await;
        let estate = Self { cli: machine(&vhost).await, amqp: vhost.amqp().await, vhost };
        estate.amqp.declare(WORK, &[("x-dead-letter-exchange", "dead")]).await;
        estate.amqp.declare(DEAD, &[("x-queue-type", queue_type)]).await;
        estate.bind("orders", "order.#", WORK).await;
        estate.bind("dead", "order.#", DEAD).await;
        estate
    }

    async fn bind(&self, exchange: &str, pattern: &str, queue: &str) {
        let channel = &self.amqp.channel;
        channel
            .exchange_declare(exchange.into(), ExchangeKind::Topic, Default::default(), Default::default())
            .await
            .unwrap();
        channel
            .queue_bind(queue.into(), exchange.into(), pattern.into(), Default::default(), Default::default())
            .await
            .unwrap();
    }

    /// Sends Harebell's AMQP through a tap.
    async fn tap(&self) -> Tap {
        let tap = Tap::before(self.vhost.ports.amqp).await;
        let server = format!("127.0.0.1:{}:{}", tap.port, self.vhost.ports.management);
        self.cli.ok(&["group", "set", "Test", "--server", &server]).await;
        tap
    }

    /// Numbered messages that say they failed in `work`. Each has its number as its body, and perhaps as its id.
    async fn bury(&self, numbers: std::ops::Range<u32>, have_ids: bool) {
        let message = |number: u32| {
            let properties = headers(&[("NServiceBus.FailedQ", WORK)]).with_delivery_mode(2);
            let id = number.to_string();
            (id.clone().into_bytes(), if have_ids { properties.with_message_id(id.into()) } else { properties })
        };
        self.amqp.fill(DEAD, numbers.map(message)).await;
    }

    async fn collect(&self, queue: &str) -> Value {
        self.cli.json(&["failed", "collect", "--queue", queue, "--until-empty"]).await
    }

    /// Oldest first.
    async fn list(&self, flags: &[&str]) -> Vec<Value> {
        let command = [&["failed", "list", "--oldest-first", "--limit", "10000"], flags].concat();
        items(&self.cli.json(&command).await["messages"]).to_vec()
    }

    async fn summary(&self) -> Value {
        self.cli.json(&["failed", "summary"]).await
    }

    /// Takes all that `work` has, as numbers.
    async fn arrived(&self) -> Vec<u32> {
        self.amqp.take_all(WORK).await.iter().map(|it| str::from_utf8(&it.data).unwrap().parse().unwrap()).collect()
    }
}

async fn machine(vhost: &Vhost) -> Cli {
    let cli = Cli::for_vhost(vhost);
    cli.import(&format!("name = 'Estate'\n{}", vhost.group("Test"))).await;
    cli
}

fn table<'a>(entries: impl IntoIterator<Item = (&'a str, AMQPValue)>) -> FieldTable {
    entries.into_iter().map(|(name, value)| (name.into(), value)).collect::<std::collections::BTreeMap<_, _>>().into()
}

fn string(text: &str) -> AMQPValue {
    AMQPValue::LongString(text.into())
}

fn headers(texts: &[(&str, &str)]) -> BasicProperties {
    BasicProperties::default().with_headers(table(texts.iter().map(|(name, text)| (*name, string(text)))))
}
