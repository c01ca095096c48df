//! Listens to the broker's own log, which a node with `log.exchange = true` publishes in the vhost `/`.

use futures::StreamExt;
use harebell_model::links::without_password;
use harebell_model::names::Names;
use lapin::Consumer;
use lapin::options::{BasicConsumeOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};

use crate::amqp::{request, short};
use crate::{Amqp, BrokerError, Login};

const EXCHANGE: &str = "amq.rabbitmq.log";
const ACTION: &str = "read the broker's log";

pub struct Listener {
    amqp: Amqp,
    consumer: Consumer,
}

pub struct Entry {
    /// Such as `warning`.
    pub level: String,
    pub node: Option<String>,
    pub text: String,
}

impl Listener {
    pub async fn open(login: &Login) -> Result<Self, BrokerError> {
        let amqp = Amqp::connect(&Login { vhost: "/".into(), ..login.clone() }, "log").await?;
        let (channel, queue) =
            (amqp.channel().await?, short(&Names::log_reader(&uuid::Uuid::new_v4().simple().to_string()))?);
        // A flood of lines must not become the broker's next problem.
        let mut bound = FieldTable::default();
        bound.insert("x-max-length".into(), AMQPValue::LongInt(5_000));
        let private = QueueDeclareOptions { exclusive: true, ..Default::default() };
        request(ACTION, channel.queue_declare(queue.clone(), private, bound)).await?;
        request(
            ACTION,
            channel.queue_bind(queue.clone(), EXCHANGE.into(), "#".into(), Default::default(), FieldTable::default()),
        )
        .await?;
        request(ACTION, channel.basic_qos(200, Default::default())).await?;
        let consuming = channel.basic_consume(queue, "".into(), BasicConsumeOptions::default(), FieldTable::default());
        Ok(Self { consumer: request(ACTION, consuming).await?, amqp })
    }

    pub async fn next(&mut self) -> Result<Entry, BrokerError> {
        let delivery = crate::transfer::delivery(self.consumer.next().await, ACTION)?;
        request(ACTION, delivery.acker.ack(Default::default())).await?;
        let node =
            delivery.properties.headers().as_ref().and_then(|headers| headers.inner().get("node")?.as_long_string());
        Ok(Entry {
            level: delivery.routing_key.to_string(),
            node: node.map(ToString::to_string),
            text: without_secrets(&without_prefix(&String::from_utf8_lossy(&delivery.data))),
        })
    }

    pub async fn close(self) {
        self.amqp.close().await;
    }
}

/// In the usual format, each line of an entry starts with its time, its level and a process: `2026-… [info] <0.8.0> `.
fn without_prefix(entry: &str) -> String {
    let has_prefix = entry.starts_with(|it: char| it.is_ascii_digit());
    let prefix = entry.split_inclusive("> ").next().filter(|it| has_prefix && it.contains("] <")).unwrap_or_default();
    entry.trim_end().lines().map(|line| line.strip_prefix(prefix).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// When a shovel ends, the broker logs its whole state: the addresses with their passwords, and any message in hand.
fn without_secrets(entry: &str) -> String {
    let message = ["{amqp_msg,", "{mc,", "{content,"].iter().filter_map(|start| entry.find(start)).min();
    let (entry, end) = match message {
        Some(start) => (&entry[..start], "… (the rest holds a message, and is left out)"),
        None => (entry, ""),
    };
    let words = entry.split_inclusive(|it: char| it == '"' || it.is_whitespace());
    let words = words.map(|word| if word.contains("://") { without_password(word).0 } else { word.into() });
    words.chain([end.into()]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_report_of_a_shovel_keeps_no_password_and_no_message() {
        let report = r#"uris => ["amqp://hub:p%40ss@c1:5672/%2F", "amqps://c2:5671/a"], {amqp_msg,<<"body">>}"#;
        let shown =
            r#"uris => ["amqp://hub@c1:5672/%2F", "amqps://c2:5671/a"], … (the rest holds a message, and is left out)"#;
        assert_eq!(super::without_secrets(report), shown);
        assert!(
            !super::without_secrets(r#"pending => [{1,{mc,mc_amqpl,{content,60,[<<"body">>]}}}]"#).contains("body")
        );
    }
}
