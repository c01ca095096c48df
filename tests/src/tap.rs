//! A proxy in front of the broker's AMQP port, which counts what a client asks for and can lose what it is told.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

/// An AMQP class and method.
pub type Method = (u8, u8);

/// Dropping it closes every connection.
pub struct Tap {
    pub port: u16,
    state: Arc<Mutex<State>>,
    connections: Arc<Mutex<JoinSet<std::io::Result<()>>>>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    counts: HashMap<Method, usize>,
    loses_confirms: bool,
    is_down: bool,
    is_blind: bool,
    /// The method, and its count, at which a client stops being heard.
    deaf_at: Option<(Method, usize)>,
}

impl Tap {
    pub const OPEN_CHANNEL: Method = (20, 10);
    pub const PUBLISH: Method = (60, 40);
    pub const ACK: Method = (60, 80);
    pub const CONFIRM_SELECT: Method = (85, 10);
    pub const COMMIT: Method = (90, 20);

    pub async fn before(broker_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let port = listener.local_addr().expect("a bound socket").port();
        let (state, connections) = (Arc::<Mutex<State>>::default(), Arc::<Mutex<JoinSet<_>>>::default());
        let (shared, open) = (state.clone(), connections.clone());
        let task = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                if !shared.lock().unwrap().is_down {
                    open.lock().unwrap().spawn(relay(client, broker_port, shared.clone()));
                }
            }
        });
        Self { port, state, connections, task }
    }

    /// Before a port that speaks no AMQP. It can only be set down.
    pub async fn blind_before(port: u16) -> Self {
        let tap = Self::before(port).await;
        tap.state.lock().unwrap().is_blind = true;
        tap
    }

    /// How often clients have sent this.
    pub fn count(&self, method: Method) -> usize {
        self.state.lock().unwrap().counts.get(&method).copied().unwrap_or(0)
    }

    /// Only on channels that publish without `mandatory`, so a copy can still be kept in the Undelivered queue.
    pub fn lose_confirms(&self, loses: bool) {
        self.state.lock().unwrap().loses_confirms = loses;
    }

    /// Passes on so many more of this method. Of the client that sends the next, the broker hears nothing but its end.
    pub fn go_deaf_after(&self, more: usize, method: Method) {
        let count = self.count(method) + more + 1;
        self.state.lock().unwrap().deaf_at = Some((method, count));
    }

    /// Cuts every connection, and while it is down, each new one.
    pub fn set_down(&self, is_down: bool) {
        self.state.lock().unwrap().is_down = is_down;
        self.connections.lock().unwrap().abort_all();
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.task.abort();
        self.set_down(true);
    }
}

async fn relay(mut client: TcpStream, broker_port: u16, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    let mut broker = TcpStream::connect(("127.0.0.1", broker_port)).await?;
    client.set_nodelay(true).and(broker.set_nodelay(true))?;
    if state.lock().unwrap().is_blind {
        return tokio::io::copy_bidirectional(&mut client, &mut broker).await.map(drop);
    }
    let ((from_client, mut to_client), (from_broker, mut to_broker)) = (client.split(), broker.split());
    let (mut from_client, mut from_broker) = (BufReader::new(from_client), BufReader::new(from_broker));
    let lanes = Mutex::new(HashSet::new());
    let requests = async {
        let mut frame = vec![0; 8];
        from_client.read_exact(&mut frame).await?;
        loop {
            to_broker.write_all(&frame).await?;
            read_frame(&mut from_client, &mut frame).await?;
            if let [1, high, low, _, _, _, _, 0, class, 0, method, ..] = frame[..] {
                let is_deaf = {
                    let State { counts, deaf_at, .. } = &mut *state.lock().unwrap();
                    let count = counts.entry((class, method)).and_modify(|count| *count += 1).or_insert(1);
                    *deaf_at == Some(((class, method), *count))
                };
                if is_deaf {
                    return tokio::io::copy(&mut from_client, &mut tokio::io::sink()).await.map(drop);
                }
                if (class, method) == Tap::PUBLISH && frame[frame.len() - 2] == 0 {
                    lanes.lock().unwrap().insert([high, low]);
                }
            }
        }
    };
    let answers = async {
        let mut frame = Vec::new();
        loop {
            read_frame(&mut from_broker, &mut frame).await?;
            let is_confirm = matches!(frame[..], [1, high, low, _, _, _, _, 0, 60, 0, 80, ..] if lanes.lock().unwrap().contains(&[high, low]));
            if !(is_confirm && state.lock().unwrap().loses_confirms) {
                to_client.write_all(&frame).await?;
            }
        }
    };
    tokio::select! { ended = requests => ended, ended = answers => ended }
}

pub(crate) async fn read_frame(from: &mut (impl AsyncRead + Unpin), frame: &mut Vec<u8>) -> std::io::Result<()> {
    frame.resize(7, 0);
    from.read_exact(frame).await?;
    frame.resize(8 + u32::from_be_bytes([frame[3], frame[4], frame[5], frame[6]]) as usize, 0);
    from.read_exact(&mut frame[7..]).await.map(drop)
}
