//! Carries out the effects of a plan, while it holds the deployment lock. Nothing else changes a solution's topology.

use harebell_model::names::Names;
use harebell_model::plan::Effect;
use harebell_model::topology::{Binding, Destination};
use lapin::options::{ExchangeDeclareOptions, ExchangeDeleteOptions, QueueDeclareOptions};
use lapin::{Channel, ExchangeKind};

use crate::amqp::{request, short};
use crate::management::Management;
use crate::wire::arguments_table;
use crate::{Amqp, BrokerError, Login};

/// The lock is an exclusive queue, so it ends with the connection, and a deployment that dies blocks nobody.
pub struct Deployer {
    amqp: Amqp,
    channel: Channel,
    lock: String,
}

impl Deployer {
    /// Takes the lock, and makes sure of the user's rights under our names before anything is changed.
    pub async fn lock(login: &Login, names: &Names) -> Result<Self, BrokerError> {
        let amqp = Amqp::connect(login, "deployment").await?;
        let deployer = Self { channel: amqp.channel().await?, amqp, lock: names.deployment_lock() };
        match deployer.amqp.check_rights(&deployer.lock).await {
            Ok(()) => Ok(deployer),
            Err(BrokerError::Locked { .. }) => Err(BrokerError::Locked { action: "take the deployment lock".into() }),
            Err(error) => {
                deployer.unlock().await;
                Err(error)
            }
        }
    }

    pub async fn apply(&self, effect: &Effect, management: &Management) -> Result<(), BrokerError> {
        if !self.amqp.is_connected() {
            let reason = "the deployment lock went with it".into();
            return Err(BrokerError::Disconnected { action: "deploy".into(), reason });
        }
        let channel = &self.channel;
        match effect {
            Effect::DeclareExchange(exchange) => {
                let (durable, auto_delete) = (exchange.durable, exchange.auto_delete);
                let options = ExchangeDeclareOptions { durable, auto_delete, ..Default::default() };
                let (kind, arguments) =
                    (ExchangeKind::Custom(exchange.kind.clone()), arguments_table(&exchange.arguments));
                let answer = channel.exchange_declare(short(&exchange.name)?, kind, options, arguments);
                request(&format!("create the exchange {}", exchange.name), answer).await
            }
            Effect::DeleteExchange(name) => {
                // Someone may have bound to it since the plan was made.
                let options = ExchangeDeleteOptions { if_unused: true, ..Default::default() };
                request(&format!("delete the exchange {name}"), channel.exchange_delete(short(name)?, options)).await
            }
            Effect::DeclareQueue(queue) => {
                let options = QueueDeclareOptions {
                    durable: queue.durable,
                    auto_delete: queue.auto_delete,
                    ..Default::default()
                };
                let answer = channel.queue_declare(short(&queue.name)?, options, arguments_table(&queue.arguments));
                request(&format!("create the queue {}", queue.name), answer).await.map(drop)
            }
            Effect::Bind(binding) => self.set_binding(binding, true).await,
            Effect::Unbind(binding) => self.set_binding(binding, false).await,
            Effect::PutPolicy(policy) => management.put_policy(policy).await,
            Effect::DeletePolicy(name) => management.delete_policy(name).await,
        }
    }

    /// Deletes the lock outright: after a mere close, the broker may still hold it when the next deployment asks.
    pub async fn unlock(self) {
        let delete = async {
            let channel = self.amqp.channel().await?;
            request("release the deployment lock", channel.queue_delete(short(&self.lock)?, Default::default())).await
        };
        if let Err(error) = delete.await {
            tracing::debug!(%error, "the lock ends with its connection instead");
        }
        self.amqp.close().await;
    }

    async fn set_binding(&self, binding: &Binding, is_wanted: bool) -> Result<(), BrokerError> {
        let (to, from, key) = (short(&binding.destination)?, short(&binding.source)?, short(&binding.routing_key)?);
        let (channel, arguments) = (&self.channel, arguments_table(&binding.arguments));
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
        request(&action, answer).await
    }
}
