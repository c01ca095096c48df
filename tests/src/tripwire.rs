//! A proxy in front of the broker's AMQP port that stops all traffic just before the nth change, so that a test can
//! kill the program at exactly that point.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::{JoinHandle, JoinSet};

/// Dropping it closes every connection.
pub struct Tripwire {
    pub port: u16,
    wire: Arc<Wire>,
    task: JoinHandle<()>,
}

struct Wire {
    at: usize,
    changes: AtomicUsize,
    tripped: Notify,
}

impl Tripwire {
    /// Lets `changes` changes through.
    pub async fn after(changes: usize, broker_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let port = listener.local_addr().expect("a bound socket").port();
        let wire = Arc::new(Wire { at: changes, changes: AtomicUsize::new(0), tripped: Notify::new() });
        let shared = wire.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(relay(client, broker_port, shared.clone()));
            }
        });
        Self { port, wire, task }
    }

    pub async fn tripped(&self) {
        self.wire.tripped.notified().await;
    }
}

impl Drop for Tripwire {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(mut client: TcpStream, broker_port: u16, wire: Arc<Wire>) -> std::io::Result<()> {
    let mut broker = TcpStream::connect(("127.0.0.1", broker_port)).await?;
    client.set_nodelay(true).and(broker.set_nodelay(true))?;
    let ((mut from_client, mut to_client), (mut from_broker, mut to_broker)) = (client.split(), broker.split());
    let requests = async {
        let (mut frame, mut consuming) = (vec![0; 8], HashSet::new());
        from_client.read_exact(&mut frame).await?;
        loop {
            to_broker.write_all(&frame).await?;
            crate::tap::read_frame(&mut from_client, &mut frame).await?;
            let count = usize::from(is_change(&frame, &mut consuming));
            if wire.changes.fetch_add(count, SeqCst) + count > wire.at {
                wire.tripped.notify_one();
                std::future::pending::<()>().await;
            }
        }
    };
    tokio::select! {
        ended = requests => ended,
        ended = tokio::io::copy(&mut from_broker, &mut to_client) => ended.map(drop),
    }
}

/// A declaration, binding or deletion, or a consumer's first acknowledgement.
fn is_change(frame: &[u8], consuming: &mut HashSet<[u8; 2]>) -> bool {
    let [1, high, low, _, _, _, _, 0, class, 0, method, arguments @ ..] = frame else { return false };
    match (class, method) {
        // The flags follow two reserved bytes and the name. The lowest is "passive".
        (50, 10) => arguments[3 + usize::from(arguments[2])] & 1 == 0,
        (40, 10 | 20) | (50, 20 | 40 | 50) => true,
        (60, 20) => {
            consuming.insert([*high, *low]);
            false
        }
        (60, 80) => consuming.remove(&[*high, *low]),
        _ => false,
    }
}
