use futures::StreamExt;
use lapin::message::Delivery;
use lapin::options::{
    BasicAckOptions, BasicConsumeOptions, BasicGetOptions, BasicPublishOptions, BasicRejectOptions,
    ConfirmSelectOptions, QueueDeclareOptions,
};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Connection, ConnectionProperties};

use crate::poll::{DEADLINE, eventually};

/// An application that knows nothing of Harebell.
pub struct Amqp {
    pub channel: Channel,
    _connection: Connection,
}

impl Amqp {
    pub async fn connect(url: &str) -> Self {
        let connection = Connection::connect(url, ConnectionProperties::default()).await.expect("an AMQP connection");
        let channel = connection.create_channel().await.expect("a channel");
        channel.confirm_select(ConfirmSelectOptions::default()).await.expect("confirms");
        Self { channel, _connection: connection }
    }

    /// Returns once the broker has confirmed the message.
    pub async fn publish(&self, exchange: &str, routing_key: &str, body: &[u8], properties: BasicProperties) {
        let options = BasicPublishOptions::default();
        let sent = self.channel.basic_publish(exchange.into(), routing_key.into(), options, body, properties).await;
        let confirmation = sent.expect("a publish").await.expect("a confirm");
        assert!(confirmation.is_ack(), "{exchange} refused {routing_key}");
    }

    /// Returns once the broker has confirmed them all.
    pub async fn fill(&self, queue: &str, messages: impl IntoIterator<Item = (Vec<u8>, BasicProperties)>) {
        let sending = futures::stream::iter(messages)
            .map(async |(body, properties)| self.publish("", queue, &body, properties).await);
        sending.buffered(1_000).collect::<()>().await;
    }

    /// A durable queue, with arguments that are text.
    pub async fn declare(&self, queue: &str, arguments: &[(&str, &str)]) {
        let mut table = FieldTable::default();
        for (name, text) in arguments {
            table.insert((*name).into(), AMQPValue::LongString((*text).into()));
        }
        let durable = QueueDeclareOptions { durable: true, ..Default::default() };
        self.channel.queue_declare(queue.into(), durable, table).await.expect("a queue");
    }

    /// Waits for the next message and acknowledges it.
    pub async fn take(&self, queue: &str) -> Delivery {
        let delivery = self.next(queue).await;
        delivery.ack(BasicAckOptions::default()).await.expect("an acknowledgement");
        delivery
    }

    /// Waits for the next message and rejects it, so that the broker dead-letters it.
    pub async fn reject(&self, queue: &str) -> Delivery {
        let delivery = self.next(queue).await;
        delivery.reject(BasicRejectOptions { requeue: false }).await.expect("a rejection");
        delivery
    }

    /// Takes every message that is ready.
    pub async fn take_all(&self, queue: &str) -> Vec<Delivery> {
        let (count, options) =
            (self.ready(queue).await as usize, BasicConsumeOptions { no_ack: true, ..Default::default() });
        let consumer = self
            .channel
            .basic_consume(queue.into(), "".into(), options, FieldTable::default())
            .await
            .expect("a consumer");
        let tag = consumer.tag();
        let deliveries = consumer.take(count).map(|delivery| delivery.expect("a delivery")).collect();
        let deliveries = tokio::time::timeout(DEADLINE, deliveries).await.expect("every message");
        self.channel.basic_cancel(tag, Default::default()).await.expect("a cancellation");
        deliveries
    }

    /// How many messages are ready. Unlike the management API's figure, this one does not lag.
    pub async fn ready(&self, queue: &str) -> u32 {
        self.look_at(queue).await.message_count()
    }

    pub async fn consumers(&self, queue: &str) -> u32 {
        self.look_at(queue).await.consumer_count()
    }

    async fn look_at(&self, queue: &str) -> lapin::Queue {
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let declared = self.channel.queue_declare(queue.into(), passive, FieldTable::default()).await;
        declared.unwrap_or_else(|error| panic!("{queue}: {error}"))
    }

    pub async fn wait_for_ready(&self, queue: &str, count: u32) {
        eventually(&format!("{count} messages in {queue}"), async || (self.ready(queue).await == count).then_some(()))
            .await;
    }

    /// Waits for the next message, and leaves it unacknowledged.
    pub async fn next(&self, queue: &str) -> Delivery {
        eventually(&format!("a message in {queue}"), async || {
            let message = self.channel.basic_get(queue.into(), BasicGetOptions::default()).await;
            message.unwrap_or_else(|error| panic!("{queue}: {error}")).map(|message| message.delivery)
        })
        .await
    }
}
