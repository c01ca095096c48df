//! The clients that parties are measured against. Each sends the properties that a party does.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};

use futures::StreamExt;
use harebell_tests::{Process, Vhost};
use lapin::options::BasicAckOptions;
use lapin::{BasicProperties, Connection};

use crate::parties::{Mode, Row};

const EXCHANGE: &str = "Harebell.Bench.Load";
const QUEUE: &str = "Harebell.Bench.Load.Sink";
const JARS: &str = "/usr/share/java/amqp-client.jar:/usr/share/java/slf4j-api.jar:/usr/share/java/slf4j-nop.jar";

/// One JVM for the whole run, so that its code stays compiled.
pub struct Java(Process);

impl Java {
    pub fn start() -> Self {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/bench/Peer.java");
        let mut java = Command::new("java");
        Self(Process::spawn(
            java.args(["-cp", JARS, source, EXCHANGE, QUEUE]).stdin(Stdio::piped()).stdout(Stdio::piped()),
        ))
    }

    pub fn run(&mut self, vhost: &Vhost, Row { bytes, mode, prefetch, count }: Row) -> Duration {
        let (mode, batch) =
            if let Mode::Confirms(batch) = mode { ("Confirms".into(), batch) } else { (format!("{mode:?}"), 0) };
        writeln!(self.0.stdin(), "{} {} {bytes} {mode} {batch} {prefetch} {count}", vhost.ports.amqp, vhost.name)
            .expect("the JVM");
        Duration::from_nanos(self.0.read_line().parse().expect("nanoseconds"))
    }
}

/// It acknowledges a quarter of the prefetch at once, and awaits the confirms of each batch.
pub async fn lapin(url: &str, row: Row) -> Duration {
    let connect = async || Connection::connect(url, Default::default()).await.expect("a connection");
    let connections = [connect().await, connect().await];
    let (sending, receiving) =
        tokio::try_join!(connections[0].create_channel(), connections[1].create_channel()).expect("channels");
    receiving.basic_qos(row.prefetch, Default::default()).await.expect("a prefetch");
    let mut deliveries = receiving
        .basic_consume(QUEUE.into(), "".into(), Default::default(), Default::default())
        .await
        .expect("a consumer");
    match row.mode {
        Mode::Confirms(_) => sending.confirm_select(Default::default()).await.expect("confirms"),
        Mode::Transactional => sending.tx_select().await.expect("transactions"),
        _ => {}
    }
    let start = Instant::now();
    let receiver = tokio::spawn(async move {
        let every = if row.prefetch == 0 { 50 } else { u64::from(row.prefetch / 4).max(1) };
        for number in 1..=row.count {
            let delivery = deliveries.next().await.expect("a delivery")?;
            if number % every == 0 || number == row.count {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
        }
        lapin::Result::Ok(start.elapsed())
    });
    let sender = tokio::spawn(async move {
        let (body, mut confirms) = (vec![b'x'; row.bytes], Vec::new());
        for number in 1..=row.count {
            let properties = (BasicProperties::default().with_app_id("Source".into()))
                .with_message_id(uuid::Uuid::from_u128(number.into()).to_string().into())
                .with_timestamp(UNIX_EPOCH.elapsed().expect("a clock").as_secs())
                .with_delivery_mode(if row.mode == Mode::Transient { 1 } else { 2 });
            let confirm =
                sending.basic_publish(EXCHANGE.into(), "Load".into(), Default::default(), &body, properties).await?;
            match row.mode {
                Mode::Confirms(batch) => {
                    confirms.push(confirm);
                    if number % batch == 0 || number == row.count {
                        futures::future::try_join_all(confirms.drain(..)).await?;
                    }
                }
                Mode::Transactional => sending.tx_commit().await?,
                _ => {}
            }
        }
        lapin::Result::Ok(())
    });
    sender.await.expect("the sender").expect("every send");
    let elapsed = receiver.await.expect("the receiver").expect("every message");
    for connection in connections {
        connection.close(200, "Done".into()).await.expect("a close");
    }
    elapsed
}
