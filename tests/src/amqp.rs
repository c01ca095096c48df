use lapin::message::Delivery;
use lapin::options::{
    BasicAckOptions, BasicGetOptions, BasicPublishOptions, BasicRejectOptions, ConfirmSelectOptions,
    QueueDeclareOptions,
};
use lapin::types::FieldTable;
use lapin::{BasicProperties, Channel, Connection, ConnectionProperties};

use crate::poll::eventually;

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

    /// How many messages are ready. Unlike the management API's figure, this one does not lag.
    pub async fn ready(&self, queue: &str) -> u32 {
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let declared = self.channel.queue_declare(queue.into(), passive, FieldTable::default()).await;
        declared.unwrap_or_else(|error| panic!("{queue}: {error}")).message_count()
    }

    pub async fn wait_for_ready(&self, queue: &str, count: u32) {
        eventually(&format!("{count} messages in {queue}"), async || (self.ready(queue).await == count).then_some(()))
            .await;
    }

    async fn next(&self, queue: &str) -> Delivery {
        eventually(&format!("a message in {queue}"), async || {
            let message = self.channel.basic_get(queue.into(), BasicGetOptions::default()).await;
            message.unwrap_or_else(|error| panic!("{queue}: {error}")).map(|message| message.delivery)
        })
        .await
    }
}
