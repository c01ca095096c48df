//! Carries out the effects of a plan, while it holds the deployment lock. Nothing else changes a solution's topology.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use harebell_model::cluster::Placed;
use harebell_model::links::Shovel;
use harebell_model::message::{Message, Properties};
use harebell_model::names::Names;
use harebell_model::plan::Goal;
use harebell_model::republish::Handling;
use harebell_model::topology::{Arguments, Binding, Destination, Exchange, Policy, Queue, argument};
use lapin::options::{ExchangeDeclareOptions, ExchangeDeleteOptions, QueueDeclareOptions};
use lapin::types::ShortString;
use lapin::{Channel, ExchangeKind};
use secrecy::SecretString;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use crate::amqp::{counts, request, short};
use crate::management::Management;
use crate::transfer::{Courier, Drain, Outcome, await_forwarded};
use crate::wire::arguments_table;
use crate::{Amqp, BrokerError, Login};

/// The broker works through each connection's requests one by one.
const CONNECTIONS: usize = 8;
/// For collectors to see the lock, and for parties to finish the message in hand.
const IDLE_PATIENCE: Duration = Duration::from_secs(30);
/// For one node to learn of what was declared on another.
const NEWS_PATIENCE: Duration = Duration::from_secs(10);
const NEWS_POLL: Duration = Duration::from_millis(50);

/// The lock is an exclusive queue, so it ends with the connection, and a deployment that dies blocks nobody.
/// Its methods may run side by side.
pub struct Deployer {
    lock: Amqp,
    /// For the lock's server only, so that all the work ends when the lock does.
    login: Login,
    names: Names,
    management: Management,
    stop: CancellationToken,
    workers: [OnceCell<Amqp>; CONNECTIONS],
    publisher: OnceCell<Amqp>,
    channels_opened: AtomicUsize,
    idle_channels: Mutex<Vec<Channel>>,
    moved: AtomicU64,
    /// Each write of a policy works out the policy of every queue anew, so two at once could undo each other.
    policy_write: tokio::sync::Mutex<()>,
}

impl Deployer {
    /// Takes the lock, and makes sure of the user's rights under our names before anything is changed.
    pub async fn lock(login: &Login, names: &Names, stop: CancellationToken) -> Result<Self, BrokerError> {
        let lock = Amqp::connect(login, "deployment").await?;
        let deployer = Self {
            management: Management::new(lock.server(), login)?,
            login: login.only_at(lock.server()),
            lock,
            names: names.clone(),
            stop,
            workers: Default::default(),
            publisher: OnceCell::new(),
            channels_opened: AtomicUsize::new(0),
            idle_channels: Mutex::default(),
            moved: AtomicU64::new(0),
            policy_write: Default::default(),
        };
        match deployer.lock.check_rights(&names.deployment_lock()).await {
            Ok(()) => Ok(deployer),
            Err(BrokerError::Locked { .. }) => Err(BrokerError::Locked { action: "take the deployment lock".into() }),
            Err(error) => {
                deployer.unlock().await;
                Err(error)
            }
        }
    }

    /// Deletes the lock outright: after a mere close, the broker may still hold it when the next deployment asks.
    pub async fn unlock(self) {
        let delete = async {
            let (channel, name) = (self.lock.channel().await?, short(&self.names.deployment_lock())?);
            request("release the deployment lock", channel.queue_delete(name, Default::default())).await
        };
        // No channel of the work may outlive the lock.
        futures::future::join_all(
            self.workers.iter().chain([&self.publisher]).filter_map(OnceCell::get).map(Amqp::close),
        )
        .await;
        if let Err(error) = delete.await {
            tracing::debug!(%error, "the lock ends with its connection instead");
        }
        self.lock.close().await;
    }

    /// A retry queue dead-letters through the default exchange, which takes a right of its own.
    pub async fn check_retry_rights(&self) -> Result<(), BrokerError> {
        let (channel, name) = (self.lock.channel().await?, short(&self.names.probe("retries"))?);
        let options = QueueDeclareOptions { exclusive: true, ..Default::default() };
        let arguments = arguments_table(&Arguments::default().with(argument::DEAD_LETTER_EXCHANGE, ""));
        let probe = async {
            channel.queue_declare(name.clone(), options, arguments).await?;
            channel.queue_delete(name.clone(), Default::default()).await
        };
        request("create retry queues", probe).await.map(drop)
    }

    pub fn is_locked(&self) -> bool {
        self.lock.is_connected()
    }

    /// Messages taken from one queue to another so far.
    pub fn moved(&self) -> u64 {
        self.moved.load(Relaxed)
    }

    /// To be asked before each step. Within one, only the moving of messages heeds a cancellation: to stop between
    /// two bindings would leave every message going to both queues.
    pub fn may_go_on(&self) -> Result<(), BrokerError> {
        if self.stop.is_cancelled() { Err(BrokerError::Stopped) } else { self.require_lock() }
    }

    /// To be asked before each effect.
    pub fn require_lock(&self) -> Result<(), BrokerError> {
        let reason = "the deployment lock went with it";
        self.is_locked()
            .then_some(())
            .ok_or_else(|| BrokerError::Disconnected { action: "deploy".into(), reason: reason.into() })
    }

    pub async fn declare_exchange(&self, exchange: &Exchange) -> Result<(), BrokerError> {
        let options = ExchangeDeclareOptions {
            durable: exchange.durable,
            auto_delete: exchange.auto_delete,
            internal: exchange.internal,
            ..Default::default()
        };
        let (name, kind) = (short(&exchange.name)?, ExchangeKind::Custom(exchange.kind.clone()));
        let channel = self.channel().await?;
        let answer = channel.exchange_declare(name, kind, options, arguments_table(&exchange.arguments));
        self.finish(&channel, &format!("create the exchange {}", exchange.name), answer).await
    }

    /// Someone may have bound to it since the plan was made, which must stop this.
    pub async fn delete_exchange(&self, name: &str, bindings: &[Binding]) -> Result<(), BrokerError> {
        if !bindings.is_empty() && self.management.bindings_from(name).await?.iter().any(|it| !bindings.contains(it)) {
            return Err(BrokerError::Changed { what: format!("{name} has a new binding") });
        }
        let options = ExchangeDeleteOptions { if_unused: bindings.is_empty(), ..Default::default() };
        let channel = self.channel().await?;
        self.finish(&channel, &format!("delete the exchange {name}"), channel.exchange_delete(short(name)?, options))
            .await
    }

    pub async fn declare_queue(&self, queue: &Queue) -> Result<(), BrokerError> {
        self.declare_queue_to(&format!("create the queue {}", queue.name), queue).await
    }

    /// Declares it through another server, on whose node a classic queue then lives, unless the broker is set to choose.
    pub async fn declare_queue_at(&self, login: &Login, queue: &Queue) -> Result<(), BrokerError> {
        let amqp = Amqp::connect(login, "deployment").await?;
        let declaring = async {
            let (channel, action) = (amqp.channel().await?, format!("create the queue {}", queue.name));
            self.require_lock()?;
            request(&action, declare(&channel, short(&queue.name)?, queue)).await
        };
        let outcome = declaring.await;
        amqp.close().await;
        outcome
    }

    /// Waits until the lock's node knows a queue that was declared through another, as it is bound and filled from there.
    pub async fn find_queue(&self, name: &str) -> Result<Placed, BrokerError> {
        let deadline = Instant::now() + NEWS_PATIENCE;
        loop {
            match self.management.placed_queue(name).await {
                Err(BrokerError::NotFound { .. }) if Instant::now() < deadline => tokio::time::sleep(NEWS_POLL).await,
                outcome => return outcome,
            }
        }
    }

    /// A refusal is in the name of the queue that it stands for.
    pub async fn try_queue(&self, trial: &Queue, real_name: &str) -> Result<(), BrokerError> {
        self.declare_queue_to(&format!("take the new form of {real_name}, which stays as it is"), trial).await?;
        let channel = self.channel().await?;
        self.finish(&channel, "delete a trial queue", channel.queue_delete(short(&trial.name)?, Default::default()))
            .await
    }

    async fn declare_queue_to(&self, action: &str, queue: &Queue) -> Result<(), BrokerError> {
        let channel = self.channel().await?;
        self.finish(&channel, action, declare(&channel, short(&queue.name)?, queue)).await
    }

    pub async fn set_binding(&self, binding: &Binding, is_wanted: bool) -> Result<(), BrokerError> {
        // AMQP finds a binding by the exact types of its arguments, which a listing does not give.
        if !is_wanted && !binding.arguments.0.is_empty() {
            return self.management.delete_binding(binding).await;
        }
        let (to, from, key) = (short(&binding.destination)?, short(&binding.source)?, short(&binding.routing_key)?);
        let (channel, arguments) = (self.channel().await?, arguments_table(&binding.arguments));
        let action = if is_wanted { format!("bind {to} to {from}") } else { format!("unbind {to} from {from}") };
        let answer = async {
            match (binding.destination_type, is_wanted) {
                (Destination::Queue, true) => channel.queue_bind(to, from, key, Default::default(), arguments).await,
                (Destination::Queue, false) => channel.queue_unbind(to, from, key, arguments).await,
                (Destination::Exchange, true) => {
                    channel.exchange_bind(to, from, key, Default::default(), arguments).await
                }
                (Destination::Exchange, false) => {
                    channel.exchange_unbind(to, from, key, Default::default(), arguments).await
                }
            }
        };
        self.finish(&channel, &action, answer).await
    }

    pub async fn put_policy(&self, policy: &Policy) -> Result<(), BrokerError> {
        let _turn = self.policy_write.lock().await;
        self.management.put_policy(policy).await
    }

    /// The broker ignores a write that changes nothing, so the pattern is first spelled another way.
    pub async fn put_policy_again(&self, policy: &Policy) -> Result<(), BrokerError> {
        self.require_lock()?;
        self.put_policy(&Policy { pattern: format!("(?:{})", policy.pattern), ..policy.clone() }).await?;
        self.put_policy(policy).await
    }

    pub async fn delete_policy(&self, name: &str) -> Result<(), BrokerError> {
        let _turn = self.policy_write.lock().await;
        self.management.delete_policy(name).await
    }

    pub async fn put_shovel(&self, shovel: &Shovel, password: Option<&SecretString>) -> Result<(), BrokerError> {
        self.management.put_shovel(shovel, password).await
    }

    pub async fn await_forwarded(&self, queue: &Queue) -> Result<(), BrokerError> {
        await_forwarded(&self.channel().await?, &self.management, queue, || self.may_go_on()).await
    }

    pub async fn delete_shovel(&self, name: &str) -> Result<(), BrokerError> {
        self.management.delete_shovel(name).await
    }

    pub async fn require_idle(&self, queue: &str) -> Result<(), BrokerError> {
        let (channel, deadline) = (self.channel().await?, Instant::now() + IDLE_PATIENCE);
        while counts(&channel, queue).await?.consumers > 0 {
            self.may_go_on()?;
            if Instant::now() > deadline {
                return Err(BrokerError::Occupied { queue: queue.into(), reason: "has a consumer attached".into() });
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    pub async fn drain(&self, from: &Queue, to: Option<&(String, Handling)>, goal: Goal) -> Result<(), BrokerError> {
        let via = self.names.move_exchange(&uuid::Uuid::new_v4().simple().to_string());
        let to = match to {
            Some((queue, handling)) => {
                Some((Courier::to_queue(self.publisher().await?, queue, &via).await?, *handling))
            }
            None => None,
        };
        if to.as_ref().is_some_and(|(courier, _)| courier.replaces_keys()) {
            let reason =
                format!("it may not create the exchange {via}, without which they would lose their routing keys");
            return Err(BrokerError::AccessRefused { action: "move messages".into(), reason });
        }
        let has_route = to.is_some();
        let drain = Drain {
            channel: self.channel().await?,
            management: &self.management,
            from,
            to,
            username: &self.login.username,
            moved: &self.moved,
            may_go_on: &|| self.may_go_on(),
        };
        let outcome = drain.run(goal).await;
        // Not on the publishing connection, which an alarm may have blocked.
        outcome.and(if has_route { Courier::remove_route(&self.lock, &via).await } else { Ok(()) })
    }

    pub async fn append_manifest(&self, entry: Vec<u8>) -> Result<(), BrokerError> {
        let properties = Properties {
            content_type: Some("application/json".into()),
            delivery_mode: Some(2),
            ..Properties::default()
        };
        let entry = Message { routing_key: self.names.manifest(), properties, body: entry, ..Message::default() };
        let via = self.names.move_exchange(&uuid::Uuid::new_v4().simple().to_string());
        let outcomes = Courier::to_queue(self.publisher().await?, &entry.routing_key, &via).await?.send(&[entry]).await;
        Courier::remove_route(&self.lock, &via).await?;
        let problem = outcomes.into_iter().find_map(Outcome::problem);
        problem.map_or(Ok(()), |reason| Err(BrokerError::Failed { action: "take the manifest".into(), reason }))
    }

    pub async fn delete_manifest(&self) -> Result<(), BrokerError> {
        let channel = self.channel().await?;
        let answer = channel.queue_delete(short(&self.names.manifest())?, Default::default());
        self.finish(&channel, "delete the manifest", answer).await
    }

    async fn publisher(&self) -> Result<&Amqp, BrokerError> {
        self.publisher.get_or_try_init(|| Amqp::connect(&self.login, "deployment")).await
    }

    /// A refusal closes a channel, so no two requests share one.
    async fn channel(&self) -> Result<Channel, BrokerError> {
        if let Some(channel) = self.idle_channels.lock().ok().and_then(|mut idle| idle.pop()) {
            return Ok(channel);
        }
        let worker = &self.workers[self.channels_opened.fetch_add(1, Relaxed) % CONNECTIONS];
        worker.get_or_try_init(|| Amqp::connect(&self.login, "deployment")).await?.channel().await
    }

    async fn finish<T>(
        &self,
        channel: &Channel,
        action: &str,
        answer: impl Future<Output = lapin::Result<T>>,
    ) -> Result<(), BrokerError> {
        request(action, answer).await?;
        if let Ok(mut idle) = self.idle_channels.lock() {
            idle.push(channel.clone());
        }
        Ok(())
    }
}

async fn declare(channel: &Channel, name: ShortString, queue: &Queue) -> lapin::Result<()> {
    let options = QueueDeclareOptions { durable: queue.durable, auto_delete: queue.auto_delete, ..Default::default() };
    channel.queue_declare(name, options, arguments_table(&queue.arguments)).await.map(drop)
}
