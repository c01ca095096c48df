//! A queue with a backlog and a live sender, and the account of their messages afterwards.

use std::collections::HashSet;

use harebell_tests::{Amqp, Cli, Sender, Vhost};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};

pub const EXCHANGE: &str = "Harebell.Mill.Logs";
pub const QUEUE: &str = "Harebell.Mill.Logs.Saw";

/// One topic and one receiver, under these names and with this transport.
pub fn mill(topic: &str, party: &str, transport: &str) -> String {
    let was = |name: &str, first: &str| if name == first { String::new() } else { format!("was = '{first}', ") };
    format!(
        "name = 'Mill'\ntopics.{topic} = {{ {}subtopics = ['Oak', 'Pine'], transport = {{ {transport} }} }}\n\
         parties.{party} = {{ {}receive = ['{topic}.*'] }}\nparties.Forest.send = ['{topic}.*']\n",
        was(topic, "Logs"),
        was(party, "Saw"),
    )
}

/// Another machine, with a database of its own.
pub async fn machine(vhost: &Vhost, design: &str) -> Cli {
    let cli = Cli::for_vhost(vhost);
    cli.import(&format!("{design}{}", vhost.group("Test"))).await;
    cli
}

pub struct Traffic {
    backlog: u32,
    sender: Sender,
}

impl Traffic {
    pub async fn start(amqp: Amqp, backlog: u32) -> Self {
        let mut confirms = Vec::new();
        for id in 0..backlog {
            let body = id.to_string();
            let sent = amqp.channel.basic_publish(
                EXCHANGE.into(),
                key(id).into(),
                Default::default(),
                body.as_bytes(),
                properties(id),
            );
            confirms.push(sent.await.unwrap());
        }
        for confirm in confirms {
            assert!(confirm.await.unwrap().is_ack());
        }
        Self { backlog, sender: Sender::start(amqp, EXCHANGE, "Logs.Pine", backlog) }
    }

    /// Empties the queue. Every confirmed message must be in it, and the backlog must come first, as it was sent.
    /// Gives the number of copies.
    pub async fn account(self, amqp: &Amqp, queue: &str) -> usize {
        let confirmed = self.sender.stop().await;
        let (deliveries, mut seen) = (amqp.take_all(queue).await, HashSet::new());
        let numbered = deliveries.iter().map(|it| (str::from_utf8(&it.data).unwrap().parse::<u32>().unwrap(), it));
        let originals: Vec<_> = numbered.filter(|(id, _)| seen.insert(*id)).collect();
        let lost: Vec<_> = (0..self.backlog).chain(confirmed).filter(|id| !seen.contains(id)).collect();
        assert_eq!(lost, [0_u32; 0], "lost from {queue}");
        for (place, (id, delivery)) in (0..self.backlog).zip(&originals) {
            assert_eq!((*id, delivery.routing_key.as_str()), (place, key(place)));
            let mut headers = delivery.properties.headers().clone().unwrap().inner().clone();
            headers.remove("x-delivery-count");
            assert_eq!(delivery.properties.clone().with_headers(headers.into()), properties(place));
        }
        deliveries.len() - originals.len()
    }
}

fn key(id: u32) -> &'static str {
    ["Logs.Oak", "Logs.Pine"][id as usize % 2]
}

fn properties(id: u32) -> BasicProperties {
    let mut headers = FieldTable::default();
    headers.insert("girth".into(), AMQPValue::ShortInt(id as i16));
    let properties =
        BasicProperties::default().with_delivery_mode(2).with_headers(headers).with_timestamp(1_700_000_000);
    properties.with_message_id(id.to_string().into()).with_expiration("3600000".into())
}
