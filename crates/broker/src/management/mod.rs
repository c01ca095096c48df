//! The management HTTP API: what exists, how busy it is, policies and shovels.
//!
//! A listing is fetched whole, in one request. Pages shift as objects come and go, and a skipped object would be
//! taken for one that does not exist.

mod client;
mod figures;
mod placement;
mod reports;
mod shovels;

use std::time::Duration;

use harebell_model::group::Server;
use harebell_model::topology::{Abilities, Binding, Destination, Load, Observed, Policy, Queue};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use self::client::Client;
pub use self::figures::Cluster;
pub use self::reports::{Consumer, Node, QueueMetrics, Tags};
pub use self::shovels::ShovelPasswords;
use crate::{BrokerError, Login};

/// For requests whose cost does not grow with the broker. A silent server is found out by one of these.
const QUICK: Duration = Duration::from_secs(5);
const SLOW: Duration = Duration::from_secs(60);
/// Skips the statistics, which lag. The totals of classic queues are then live.
const LIVE_TOTALS: &str = "disable_stats=true&enable_queue_totals=true";

pub struct Management {
    client: Client,
    /// Percent-encoded.
    vhost: String,
}

impl Management {
    /// Starts at `server`, and goes on to the login's other servers when one does not answer.
    pub fn new(server: &Server, login: &Login) -> Result<Self, BrokerError> {
        Ok(Self { client: Client::new(server, login)?, vhost: segment(&login.vhost) })
    }

    /// RabbitMQ's version, such as `4.2.5`.
    pub async fn version(&self) -> Result<String, BrokerError> {
        #[derive(Deserialize)]
        struct Overview {
            rabbitmq_version: String,
        }
        let overview: Overview =
            self.client.get("use the management API", "overview?disable_stats=true", QUICK).await?;
        Ok(overview.rabbitmq_version)
    }

    pub async fn tags(&self) -> Result<Tags, BrokerError> {
        self.client.get("read its own tags", "whoami", QUICK).await
    }

    /// Needs the tag `monitoring`.
    pub async fn nodes(&self) -> Result<Vec<Node>, BrokerError> {
        self.client.get("list the nodes", "nodes?columns=running", QUICK).await
    }

    /// All but the manifest, the shovels, and the consumers of the queues.
    pub async fn observe(&self) -> Result<Observed, BrokerError> {
        let exchanges = format!("exchanges/{}?disable_stats=true", self.vhost);
        let [policies, operator_policies] =
            ["policies", "operator-policies"].map(|kind| format!("{kind}/{}", self.vhost));
        let (listed, bindings, exchanges, policies, operator_policies) = tokio::try_join!(
            self.queues(),
            self.bindings(),
            self.client.get("list the exchanges", &exchanges, SLOW),
            self.client.get("list the policies", &policies, SLOW),
            self.client.get("list the operator policies", &operator_policies, SLOW),
        )?;
        let mut observed = Observed { exchanges, bindings, policies, operator_policies, ..Observed::default() };
        for found in listed {
            let ordinary = found.messages_ready.zip(found.messages_unacknowledged).map(|(ready, held)| ready + held);
            let held_dead_letters =
                found.messages.zip(ordinary).map_or(0, |(all, ordinary)| all.saturating_sub(ordinary));
            let QueueMetrics {
                queue, exclusive, messages, policy, operator_policy, effective_policy_definition, ..
            } = found;
            let definition = effective_policy_definition.filter(|_| operator_policy.is_none());
            observed.effective.extend(policy.map(|policy| (queue.name.clone(), (policy, definition))));
            observed.loads.insert(queue.name.clone(), Load { messages, held_dead_letters, ..Load::default() });
            observed.exclusive.extend((exclusive == Some(true)).then(|| queue.name.clone()));
            observed.queues.push(queue);
        }
        Ok(observed)
    }

    pub async fn abilities(&self) -> Result<Abilities, BrokerError> {
        let (overview, vhosts): (serde_json::Value, Vec<serde_json::Value>) = tokio::try_join!(
            self.client.get("use the management API", "overview?disable_stats=true", QUICK),
            self.client.get("list the vhosts", "vhosts?disable_stats=true", SLOW),
        )?;
        let types = overview["exchange_types"].as_array();
        let own = vhosts.iter().find(|it| it["name"] == self.client.login.vhost);
        let default = own.and_then(|it| it["default_queue_type"].as_str()).filter(|it| *it != "undefined");
        Ok(Abilities {
            exchange_types: types
                .map(|types| types.iter().filter_map(|it| Some(it["name"].as_str()?.into())).collect()),
            default_queue_type: default.map(String::from),
        })
    }

    pub async fn bindings(&self) -> Result<Vec<Binding>, BrokerError> {
        self.client.get("list the bindings", &format!("bindings/{}", self.vhost), SLOW).await
    }

    /// Each consumer, with words that tell an operator whose it is. The list lags by some seconds.
    pub async fn consumers(&self) -> Result<Vec<(Consumer, String)>, BrokerError> {
        let consumers: Vec<Consumer> =
            self.client.get("list the consumers", &format!("consumers/{}", self.vhost), SLOW).await?;
        let path = format!("vhosts/{}/connections?columns=name,client_properties.connection_name", self.vhost);
        let connections: Vec<_> = match consumers.is_empty() {
            true => Vec::new(),
            false => self.client.get("list the connections", &path, SLOW).await?,
        };
        let descriptions: Vec<_> = consumers.iter().map(|consumer| consumer.describe(&connections)).collect();
        Ok(consumers.into_iter().zip(descriptions).collect())
    }

    /// All that is known of one queue.
    pub async fn queue(&self, name: &str) -> Result<QueueMetrics, BrokerError> {
        self.client.get(&format!("describe {name}"), &format!("queues/{}/{}", self.vhost, segment(name)), QUICK).await
    }

    /// One queue's totals: live for a classic queue, and as last measured for a quorum queue.
    pub async fn queue_totals(&self, queue: &Queue) -> Result<QueueMetrics, BrokerError> {
        let (action, name) = (format!("count the messages of {}", queue.name), segment(&queue.name));
        let totals = if queue.is_quorum() { "" } else { LIVE_TOTALS };
        let found: QueueMetrics =
            self.client.get(&action, &format!("queues/{}/{name}?{totals}", self.vhost), SLOW).await?;
        if found.messages.is_some() || queue.is_quorum() {
            return Ok(found);
        }
        // RabbitMQ 3 gives live totals only in a list.
        Ok(self.queues().await?.into_iter().find(|listed| listed.queue.name == queue.name).unwrap_or(found))
    }

    /// The queues with their totals, and no other statistics.
    pub async fn queues(&self) -> Result<Vec<QueueMetrics>, BrokerError> {
        self.list_queues(LIVE_TOTALS).await
    }

    /// In the last moments of its start, RabbitMQ 3.12 lists only the queues that are down. The bindings give it away.
    async fn list_queues(&self, query: &str) -> Result<Vec<QueueMetrics>, BrokerError> {
        let (action, path) = ("list the queues", format!("queues/{}?{query}", self.vhost));
        for _ in 0..40 {
            let queues: Vec<QueueMetrics> = self.client.get(action, &path, SLOW).await?;
            let is_listed = |it: &Binding| {
                it.destination_type != Destination::Queue
                    || queues.iter().any(|found| found.queue.name == it.destination)
            };
            let has_live_one = queues.iter().any(|queue| queue.state.as_deref() != Some("down"));
            if has_live_one || self.bindings().await?.iter().all(is_listed) {
                return Ok(queues);
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        Err(BrokerError::Failed {
            action: action.into(),
            reason: "it leaves some out, as it does while it starts".into(),
        })
    }

    /// The statistics, which lag. The broker takes as long over them as over its unfiltered listing, whichever are asked for.
    /// They lack the arguments, which the totals have, and which take more memory than all the figures.
    pub async fn queue_statistics(&self) -> Result<Vec<QueueMetrics>, BrokerError> {
        const COLUMNS: &str = "columns=name,durable,auto_delete,type,state,node,memory,consumers,\
            consumer_utilisation,messages,messages_ready,messages_unacknowledged,messages_details,message_bytes,\
            message_bytes_ready,policy,effective_policy_definition,message_stats.publish_details,\
            message_stats.deliver_get_details,message_stats.ack_details";
        self.list_queues(COLUMNS).await
    }

    /// The totals and the statistics, in two listings.
    pub async fn queue_metrics(&self) -> Result<Vec<QueueMetrics>, BrokerError> {
        let (queues, statistics) = tokio::try_join!(self.queues(), self.queue_statistics())?;
        Ok(QueueMetrics::combine(queues, &statistics))
    }

    /// Needs the tag `administrator`. The user gets every right in it.
    pub async fn create_vhost(&self) -> Result<(), BrokerError> {
        self.client.change("create the vhost", Method::PUT, &format!("vhosts/{}", self.vhost), Some(json!({}))).await?;
        let path = format!("permissions/{}/{}", self.vhost, segment(&self.client.login.username));
        let everything = json!({ "configure": ".*", "write": ".*", "read": ".*" });
        self.client.change("give itself rights in the vhost", Method::PUT, &path, Some(everything)).await
    }

    pub(crate) async fn bindings_to(&self, queue: &str) -> Result<Vec<Binding>, BrokerError> {
        let path = format!("queues/{}/{}/bindings", self.vhost, segment(queue));
        self.client.get(&format!("list the bindings of {queue}"), &path, SLOW).await
    }

    pub(crate) async fn bindings_from(&self, exchange: &str) -> Result<Vec<Binding>, BrokerError> {
        let path = format!("exchanges/{}/{}/bindings/source", self.vhost, segment(exchange));
        self.client.get(&format!("list the bindings of {exchange}"), &path, SLOW).await
    }

    pub(crate) async fn delete_binding(&self, binding: &Binding) -> Result<(), BrokerError> {
        #[derive(Deserialize)]
        struct Listed {
            #[serde(flatten)]
            binding: Binding,
            properties_key: String,
        }
        let Binding { source, destination, .. } = binding;
        let kind = if binding.destination_type == Destination::Queue { "q" } else { "e" };
        let path = format!("bindings/{}/e/{}/{kind}/{}", self.vhost, segment(source), segment(destination));
        let action = format!("unbind {destination} from {source}");
        let listed: Vec<Listed> = self.client.get(&action, &path, SLOW).await?;
        for found in listed.iter().filter(|found| found.binding == *binding) {
            self.client
                .change(&action, Method::DELETE, &format!("{path}/{}", segment(&found.properties_key)), None)
                .await?;
        }
        Ok(())
    }

    pub(crate) async fn put_policy(&self, policy: &Policy) -> Result<(), BrokerError> {
        let action = format!("write the policy {}", policy.name);
        self.client.change(&action, Method::PUT, &self.policy_path(&policy.name), Some(json!(policy))).await
    }

    pub(crate) async fn delete_policy(&self, name: &str) -> Result<(), BrokerError> {
        self.client.change(&format!("delete the policy {name}"), Method::DELETE, &self.policy_path(name), None).await
    }

    fn policy_path(&self, name: &str) -> String {
        format!("policies/{}/{}", self.vhost, segment(name))
    }
}

fn segment(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}
