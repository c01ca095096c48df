//! A party's connections. Each is made when it is first needed, and made again, on the next server, when it is lost.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use harebell_broker::transfer::{Courier, Outcome};
use harebell_broker::{Amqp, BrokerError, Login};
use harebell_model::group::Server;
use harebell_model::manifest::Address;
use harebell_model::message::Message;
use harebell_model::names::Names;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until, timeout};

use crate::locked;
use crate::message::{fresh_id, since_epoch};

const HANDSHAKE: Duration = Duration::from_secs(30);
/// A party that is asked to move has a connection that works, and so need not wait long for another.
const MOVE_HANDSHAKE: Duration = Duration::from_secs(5);
/// Failed messages, retries and replies that may be on their way at once, each on a channel.
const COURIERS: usize = 16;

pub(crate) struct Broker {
    pub username: String,
    pub manifest: Link,
    pub sending: Link,
    pub receiving: Link,
    /// By which the manifest names this party, if it follows one.
    pub process: Option<String>,
    login: Arc<Mutex<Login>>,
    turns: Semaphore,
    couriers: Mutex<Vec<(String, Courier)>>,
}

impl Broker {
    pub fn new(login: Login, party: &str, names: &Names, follows_manifest: bool) -> Self {
        let process = follows_manifest.then(|| fresh_id(since_epoch()));
        let (username, login) = (login.username.clone(), Arc::new(Mutex::new(login)));
        let [manifest, sending, receiving] = ["manifest", "sending", "receiving"].map(|role| Link {
            purpose: names.party_connection(party, &host(), role),
            process: process.clone(),
            login: login.clone(),
            shunned: Mutex::default(),
            has_moved: AtomicBool::new(false),
            current: Mutex::default(),
            dialling: Default::default(),
        });
        Self {
            username,
            manifest,
            sending,
            receiving,
            process,
            login,
            turns: Semaphore::new(COURIERS),
            couriers: Mutex::default(),
        }
    }

    pub fn server_count(&self) -> usize {
        locked(&self.login).servers.len()
    }

    /// Adds the group's servers, if the party knows one of them by the same address. Otherwise they may be out of its
    /// reach, or be other machines altogether.
    pub fn learn(&self, servers: &[Address]) {
        let known = &mut locked(&self.login).servers;
        let (old, new): (Vec<_>, Vec<_>) = servers.iter().partition(|it| known.iter().any(|server| is_at(server, it)));
        let new = new.into_iter().filter(|_| !old.is_empty()).cloned();
        known.extend(new.map(|(host, port)| Server { host, port, ..Server::default() }));
    }

    /// Those of the addresses that the party may use, in their order.
    pub fn known(&self, addresses: &[Address]) -> Vec<Server> {
        let known = &locked(&self.login).servers;
        addresses.iter().filter_map(|it| known.iter().find(|server| is_at(server, it))).cloned().collect()
    }

    pub fn servers(&self) -> Vec<Server> {
        locked(&self.login).servers.clone()
    }

    /// Publishes one message to its own exchange and key, and awaits the confirm. It does not wait out an alarm.
    pub async fn forward(&self, message: Message, patience: Duration) -> Outcome {
        let attempt = async {
            let _turn = self.turns.acquire().await;
            let amqp = loop {
                if let Ok(amqp) = self.sending.get().await {
                    break amqp;
                }
            };
            if let Some(cause) = amqp.blocked() {
                return Outcome::Barred(format!("The broker takes no messages: {cause}"));
            }
            let exchange = message.exchange.clone();
            let mut courier = self.idle_courier(&exchange).unwrap_or_else(|| Courier::to_exchange(&amqp, &exchange));
            let outcome = courier.send(&[message]).await.remove(0);
            locked(&self.couriers).push((exchange, courier));
            self.release_couriers();
            outcome
        };
        timeout(patience, attempt).await.unwrap_or_else(|_| Outcome::Unknown(format!("No answer in {patience:?}")))
    }

    /// An idle one would keep a connection open that the party has left.
    pub fn release_couriers(&self) {
        locked(&self.couriers).retain(|(_, courier)| courier.is_connected() && !courier.is_dismissed());
    }

    fn idle_courier(&self, exchange: &str) -> Option<Courier> {
        self.release_couriers();
        let mut couriers = locked(&self.couriers);
        let index = couriers.iter().position(|(to, _)| to == exchange)?;
        Some(couriers.swap_remove(index).1)
    }

    pub async fn close(&self) {
        tokio::join!(self.manifest.close(), self.sending.close(), self.receiving.close());
    }
}

pub(crate) struct Link {
    purpose: String,
    process: Option<String>,
    login: Arc<Mutex<Login>>,
    /// Tried last.
    shunned: Mutex<Vec<Server>>,
    has_moved: AtomicBool,
    current: Mutex<Option<Amqp>>,
    dialling: tokio::sync::Mutex<Dialling>,
}

#[derive(Default)]
struct Dialling {
    next_server: usize,
    back_off: BackOff,
}

impl Link {
    pub fn open(&self) -> Option<Amqp> {
        locked(&self.current).clone().filter(Amqp::is_connected)
    }

    /// Tries each server once, after a pause if that has just failed. So it may be called in a loop.
    pub async fn get(&self) -> Result<Amqp, BrokerError> {
        let mut dialling = self.dialling.lock().await;
        if let Some(amqp) = self.open() {
            return Ok(amqp);
        }
        dialling.back_off.wait().await;
        let mut login = locked(&self.login).clone();
        let (servers, first) = (login.servers.clone(), dialling.next_server % login.servers.len().max(1));
        login.servers.rotate_left(first);
        login.servers.sort_by_key(|server| locked(&self.shunned).contains(server));
        // Already now, in case the caller gives up on a silent server.
        dialling.next_server = after(&servers, login.servers.first());
        let amqp = Amqp::connect_within(&login, &self.purpose, self.process.as_deref(), HANDSHAKE).await;
        let amqp = amqp.inspect_err(|_| dialling.back_off.lengthen())?;
        *dialling = Dialling { next_server: after(&servers, Some(amqp.server())), back_off: BackOff::default() };
        tracing::debug!(connection = self.purpose, host = amqp.server().host, "connected");
        Ok(locked(&self.current).insert(amqp).clone())
    }

    pub fn shun(&self, servers: &[Server]) {
        *locked(&self.shunned) = servers.into();
    }

    /// Goes to the first of `wanted` that answers, and stays where it is if none does. The new connection is made
    /// first, and the old one lasts until all that is under way on it has ended.
    pub async fn move_to(&self, wanted: &[Server]) -> Result<(), BrokerError> {
        let Some(first) = wanted.first() else { return Ok(()) };
        let mut dialling = self.dialling.lock().await;
        let mut login = locked(&self.login).clone();
        let servers = std::mem::replace(&mut login.servers, wanted.into());
        let Some(old) = self.open() else {
            dialling.next_server = after(&servers, Some(first)).saturating_sub(1);
            return Ok(());
        };
        if !wanted.contains(old.server()) {
            let amqp = Amqp::connect_within(&login, &self.purpose, self.process.as_deref(), MOVE_HANDSHAKE).await?;
            tracing::info!(connection = self.purpose, host = amqp.server().host, port = amqp.server().port, "moved");
            dialling.next_server = after(&servers, Some(amqp.server()));
            *locked(&self.current) = Some(amqp);
            self.has_moved.store(true, Relaxed);
            old.dismiss();
        }
        Ok(())
    }

    /// The connection, if the link has moved to it since this was last asked.
    pub fn take_move(&self) -> Option<Amqp> {
        self.has_moved.swap(false, Relaxed).then(|| self.open())?
    }

    /// The next connection is to the next server.
    pub async fn close(&self) {
        let current = locked(&self.current).take();
        if let Some(amqp) = current {
            amqp.close().await;
        }
    }
}

fn is_at(server: &Server, (host, port): &Address) -> bool {
    server.host.eq_ignore_ascii_case(host) && server.port == *port
}

fn after(servers: &[Server], server: Option<&Server>) -> usize {
    servers.iter().position(|it| Some(it) == server).map_or(0, |index| index + 1)
}

/// A pause that doubles with each failure.
#[derive(Default)]
pub(crate) struct BackOff {
    pause: Duration,
    pub until: Option<Instant>,
}

impl BackOff {
    const SHORTEST: Duration = Duration::from_millis(50);
    const LONGEST: Duration = Duration::from_secs(3);

    /// Failures within one pause count once. The spread keeps a fleet from coming back all at once.
    pub fn lengthen(&mut self) {
        let now = Instant::now();
        if self.until.is_none_or(|until| until <= now) {
            self.pause = (self.pause * 2).clamp(Self::SHORTEST, Self::LONGEST);
            self.until = Some(now + self.pause.mul_f64(0.5 + fastrand::f64() / 2.0));
        }
    }

    pub async fn wait(&self) {
        if let Some(until) = self.until {
            sleep_until(until).await;
        }
    }
}

pub(crate) fn host() -> String {
    gethostname::gethostname().to_string_lossy().into()
}
