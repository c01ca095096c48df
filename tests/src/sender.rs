use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use lapin::BasicProperties;
use tokio::task::JoinHandle;

use crate::Amqp;

/// An application that sends numbered messages all the while, and remembers which the broker confirmed.
pub struct Sender {
    stop: Arc<AtomicBool>,
    task: JoinHandle<Vec<u32>>,
}

impl Sender {
    pub fn start(amqp: Amqp, exchange: &str, routing_key: &str, first: u32) -> Self {
        let (stop, exchange, key) = (Arc::new(AtomicBool::new(false)), exchange.to_owned(), routing_key.to_owned());
        let stopped = stop.clone();
        let task = tokio::spawn(async move {
            let mut confirmed = Vec::new();
            for id in (first..).take_while(|_| !stopped.load(Relaxed)) {
                let properties = BasicProperties::default().with_delivery_mode(2);
                let body = id.to_string();
                let sent = amqp.channel.basic_publish(
                    (*exchange).into(),
                    (*key).into(),
                    Default::default(),
                    body.as_bytes(),
                    properties,
                );
                if sent.await.expect("a publish").await.expect("a confirm").is_ack() {
                    confirmed.push(id);
                }
                tokio::time::sleep(Duration::from_millis(25)).await;
            }
            confirmed
        });
        Self { stop, task }
    }

    pub async fn stop(self) -> Vec<u32> {
        self.stop.store(true, Relaxed);
        self.task.await.expect("the sender was never turned away")
    }
}
