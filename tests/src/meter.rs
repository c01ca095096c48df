//! A proxy in front of the broker's management port, which counts requests and bytes and can answer late.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

pub struct Meter {
    pub port: u16,
    state: Arc<Mutex<State>>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    paths: Vec<String>,
    bytes: usize,
    delay: Duration,
}

impl Meter {
    pub async fn before(management_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let (port, state) = (listener.local_addr().expect("a bound socket").port(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(relay(client, management_port, shared.clone()));
            }
        });
        Self { port, state, task }
    }

    /// How many requests have had both texts in their address.
    pub fn requests(&self, path: &str, query: &str) -> usize {
        self.state.lock().unwrap().paths.iter().filter(|it| it.contains(path) && it.contains(query)).count()
    }

    /// In both directions, with headers.
    pub fn bytes(&self) -> usize {
        self.state.lock().unwrap().bytes
    }

    /// Holds each request for this long.
    pub fn set_delay(&self, delay: Duration) {
        self.state.lock().unwrap().delay = delay;
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(mut client: TcpStream, port: u16, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    let mut broker = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true).and(broker.set_nodelay(true))?;
    let ((mut from_client, mut to_client), (mut from_broker, mut to_broker)) = (client.split(), broker.split());
    let requests = async {
        let mut buffer = vec![0; 1 << 16];
        while let count @ 1.. = from_client.read(&mut buffer).await? {
            let delay = {
                let (state, text) = (&mut *state.lock().unwrap(), String::from_utf8_lossy(&buffer[..count]));
                state.paths.extend(text.strip_prefix("GET ").and_then(|rest| rest.split(' ').next()).map(String::from));
                state.bytes += count;
                state.delay
            };
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            to_broker.write_all(&buffer[..count]).await?;
        }
        Ok(())
    };
    let answers = async {
        let mut buffer = vec![0; 1 << 18];
        while let count @ 1.. = from_broker.read(&mut buffer).await? {
            state.lock().unwrap().bytes += count;
            to_client.write_all(&buffer[..count]).await?;
        }
        Ok(())
    };
    tokio::select! { ended = requests => ended, ended = answers => ended }
}
