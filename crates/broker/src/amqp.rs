//! An AMQP connection whose every request has a deadline and a named purpose.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
use harebell_model::group::Server;
use harebell_model::message::Properties;
use harebell_model::names::PROCESS_PROPERTY;
use lapin::options::{QueueDeclareOptions, QueuePurgeOptions};
use lapin::tcp::AsyncTcpStream;
use lapin::types::{AMQPValue, FieldTable, ShortString};
use lapin::uri::{AMQPAuthority, AMQPQueryString, AMQPUri, AMQPUserInfo};
use lapin::{Channel, Connection, ConnectionProperties, ErrorKind, Event};
use secrecy::{ExposeSecret, SecretString};
use tokio_util::sync::CancellationToken;

use crate::socket::{self, Line, Socket};
use crate::{BrokerError, frames, tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const USE_POLL: Duration = Duration::from_millis(100);
const HEARTBEAT_SECONDS: u16 = 15;

#[derive(Debug, Clone)]
pub struct Login {
    /// Tried in order.
    pub servers: Vec<Server>,
    pub vhost: String,
    pub username: String,
    pub password: SecretString,
    pub tls: Option<Arc<rustls::ClientConfig>>,
}

impl Login {
    pub fn only_at(&self, server: &Server) -> Self {
        Self { servers: vec![server.clone()], ..self.clone() }
    }
}

/// What a queue says of itself, with no lag.
#[derive(Debug, Clone, Copy)]
pub struct Counts {
    /// Without those that consumers hold.
    pub ready: u32,
    pub consumers: u32,
}

/// A cheap handle. A broker with an alarm stops reading from any connection that publishes, so give publishing its own.
#[derive(Clone)]
pub struct Amqp(Arc<Open>);

struct Open {
    connection: Connection,
    server: Server,
    line: Arc<Line>,
    /// What the broker has said, and the cause of the last block in that.
    news: Mutex<(BoxStream<'static, Event>, String)>,
    dismissal: CancellationToken,
}

impl Amqp {
    /// Connects to the first server that answers soon. `purpose` names the connection for the broker's operators.
    pub async fn connect(login: &Login, purpose: &str) -> Result<Self, BrokerError> {
        Self::connect_within(login, purpose, None, CONNECT_TIMEOUT).await
    }

    /// `patience` is for each server's handshake. `process` is the id by which the manifest can steer a party.
    pub async fn connect_within(
        login: &Login,
        purpose: &str,
        process: Option<&str>,
        patience: Duration,
    ) -> Result<Self, BrokerError> {
        let (mut reasons, mut handshake) = (Vec::new(), None);
        for server in &login.servers {
            match connect_to(server, login, purpose, process, patience).await {
                Ok(amqp) => return Ok(amqp),
                Err(BrokerError::Unreachable { reason }) => reasons.push(reason),
                Err(error @ BrokerError::Tls { .. }) => drop(handshake.get_or_insert(error)),
                Err(refusal) => return Err(refusal),
            }
        }
        Err(handshake.unwrap_or(BrokerError::Unreachable { reason: reasons.join("; nor at ") }))
    }

    /// The broker's reason, while it takes nothing from this connection.
    pub fn blocked(&self) -> Option<String> {
        if !self.0.connection.status().blocked() || !self.is_connected() {
            return None;
        }
        let (events, cause) = &mut *self.0.news.lock().ok()?;
        while let Some(Some(event)) = events.next().now_or_never() {
            if let Event::ConnectionBlocked(reason) = event {
                *cause = reason;
            }
        }
        Some(cause.clone())
    }

    /// Makes a queue that lasts as long as this connection.
    pub async fn declare_private(&self, queue: &str) -> Result<(), BrokerError> {
        self.lock(queue, &[]).await
    }

    /// The same, with arguments in which others can read who has it. `Locked` if another connection does.
    pub async fn lock(&self, queue: &str, arguments: &[(&str, &str)]) -> Result<(), BrokerError> {
        let (channel, options) = (self.channel().await?, QueueDeclareOptions { exclusive: true, ..Default::default() });
        let mut table = FieldTable::default();
        for (name, text) in arguments {
            table.insert((*name).into(), AMQPValue::LongString((*text).into()));
        }
        request("create queues", channel.queue_declare(short(queue)?, options, table)).await.map(drop)
    }

    /// Whether some connection holds a lock, which is an exclusive queue.
    pub async fn is_held(&self, lock: &str) -> Result<bool, BrokerError> {
        match self.counts(lock).await {
            Ok(_) | Err(BrokerError::Locked { .. }) => Ok(true),
            Err(BrokerError::NotFound { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    pub fn server(&self) -> &Server {
        &self.0.server
    }

    pub fn is_connected(&self) -> bool {
        self.0.connection.status().connected()
    }

    /// Why the broker would close the connection on a message with these properties.
    pub fn objection_to(&self, properties: &Properties) -> Option<String> {
        // The class, the weight and the body's size share their frame.
        let room = (self.0.line.frame_max.load(Relaxed) as usize).checked_sub(frames::OVERHEAD + 12)?;
        let size = properties.size();
        (size > room).then(|| format!("headers of {size} bytes, where the broker takes {room}"))
    }

    /// Tries the rights to configure, write and read under a name. That leaves an exclusive queue of the name, which
    /// no other connection can then declare.
    pub async fn check_rights(&self, name: &str) -> Result<(), BrokerError> {
        self.declare_private(name).await?;
        let channel = self.channel().await?;
        // Rights are checked before existence, so binding to an exchange that is not there tests write and read.
        let binding =
            channel.queue_bind(short(name)?, short(name)?, "".into(), Default::default(), FieldTable::default());
        match request("bind queues", binding).await {
            Err(BrokerError::NotFound { .. }) => Ok(()),
            other => other,
        }
    }

    pub async fn counts(&self, queue: &str) -> Result<Counts, BrokerError> {
        counts(&self.channel().await?, queue).await
    }

    /// Drops a queue's ready messages, and says how many. Over HTTP, a name such as `.` would reach another queue.
    pub async fn purge(&self, queue: &str) -> Result<u32, BrokerError> {
        let channel = self.channel().await?;
        request(&format!("purge the queue {queue}"), channel.queue_purge(short(queue)?, QueuePurgeOptions::default()))
            .await
    }

    pub async fn close(&self) {
        // A connection that cannot say goodbye is gone all the same.
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.0.connection.close(200, "Done".into())).await;
    }

    /// Asks its users to finish what they have under way and to let go. It closes when the last has.
    pub fn dismiss(self) {
        self.0.dismissal.cancel();
        tokio::spawn(async move {
            while Arc::strong_count(&self.0) > 1 && self.is_connected() {
                tokio::time::sleep(USE_POLL).await;
            }
            self.close().await;
        });
    }

    pub fn dismissal(&self) -> &CancellationToken {
        &self.0.dismissal
    }

    pub(crate) fn line(&self) -> &Arc<Line> {
        &self.0.line
    }

    pub(crate) async fn channel(&self) -> Result<Channel, BrokerError> {
        request("open a channel", self.0.connection.create_channel()).await
    }
}

async fn connect_to(
    server: &Server,
    login: &Login,
    purpose: &str,
    process: Option<&str>,
    patience: Duration,
) -> Result<Amqp, BrokerError> {
    let userinfo = AMQPUserInfo { username: login.username.clone(), password: login.password.expose_secret().into() };
    let uri = AMQPUri {
        authority: AMQPAuthority { userinfo, host: server.host.clone(), port: server.port },
        vhost: login.vhost.clone(),
        query: AMQPQueryString { heartbeat: Some(HEARTBEAT_SECONDS), ..Default::default() },
        ..Default::default()
    };
    let properties = ConnectionProperties::default().with_connection_name(format!("Harebell {purpose}").into());
    let properties =
        process.into_iter().fold(properties, |all, id| all.with_client_property(PROCESS_PROPERTY.into(), id.into()));
    let address = server.address(server.port);
    let unreachable = |reason: String| BrokerError::Unreachable { reason: format!("{address}: {reason}") };
    let (config, line) = (login.tls.clone(), Arc::<Line>::default());
    let shared = line.clone();
    let connecting = Connection::connector(
        uri,
        socket::runtime(),
        async move |uri: AMQPUri, _| {
            let AMQPAuthority { host, port, .. } = uri.authority;
            Ok(AsyncTcpStream::Plain(Socket::connect(host, port, config.clone(), shared.clone()).await?))
        },
        properties,
    );
    let error = match tokio::time::timeout(patience, connecting).await {
        Ok(Ok(connection)) => {
            let news = Mutex::new((connection.events_listener().boxed(), "an alarm".into()));
            return Ok(Amqp(Arc::new(Open {
                connection,
                server: server.clone(),
                line,
                news,
                dismissal: CancellationToken::new(),
            })));
        }
        Ok(Err(error)) => error,
        Err(_) => return Err(unreachable(format!("no answer in {} s", patience.as_secs()))),
    };
    Err(match error.kind() {
        ErrorKind::ProtocolError(refusal) => match (refusal.get_id(), refusal.get_message().to_string()) {
            (403, _) => BrokerError::LoginRefused { server: address, username: login.username.clone() },
            (530, reason) if reason.ends_with("not found") => {
                BrokerError::VhostMissing { server: address, vhost: login.vhost.clone() }
            }
            (530, reason) if reason.contains("refused for user") && !reason.contains("limit") => {
                BrokerError::AccessRefused { action: format!("use the vhost {:?}", login.vhost), reason }
            }
            (_, reason) => unreachable(reason),
        },
        ErrorKind::IOError(cause) => tls::explain(&**cause, &address).unwrap_or_else(|| unreachable(cause.to_string())),
        _ => unreachable("what answers there does not speak AMQP 0-9-1".into()),
    })
}

/// Awaits the broker's answer. `action` completes "Cannot …".
pub(crate) async fn request<T>(action: &str, answer: impl Future<Output = lapin::Result<T>>) -> Result<T, BrokerError> {
    match tokio::time::timeout(REQUEST_TIMEOUT, answer).await {
        Ok(answer) => answer.map_err(|error| BrokerError::amqp(action, &error)),
        Err(_) => Err(BrokerError::Disconnected {
            action: action.into(),
            reason: format!("no answer in {} s", REQUEST_TIMEOUT.as_secs()),
        }),
    }
}

/// The channel closes if there is no such queue.
pub(crate) async fn counts(channel: &Channel, queue: &str) -> Result<Counts, BrokerError> {
    let options = QueueDeclareOptions { passive: true, ..Default::default() };
    let answer = channel.queue_declare(short(queue)?, options, FieldTable::default());
    let found = request(&format!("find the queue {queue}"), answer).await?;
    Ok(Counts { ready: found.message_count(), consumers: found.consumer_count() })
}

/// The name of an object. The broker strips line breaks from one, and would then act on another object.
pub(crate) fn short(name: &str) -> Result<ShortString, BrokerError> {
    ShortString::try_new(name).ok().filter(|_| !name.contains(['\n', '\r', '\0'])).ok_or_else(|| {
        BrokerError::NotFound {
            action: format!("use the name {name:?}"),
            reason: "a name has at most 255 bytes, and no line breaks".into(),
        }
    })
}
