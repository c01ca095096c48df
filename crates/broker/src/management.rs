//! The management HTTP API: what exists, how busy it is, and policies.
//!
//! A listing is fetched whole, in one request. Pages shift as objects come and go, and a skipped object would be
//! taken for one that does not exist.

use std::collections::HashMap;
use std::time::Duration;

use harebell_model::group::Server;
use harebell_model::topology::{Binding, Observed, Policy, Queue};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, StatusCode};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{BrokerError, Login};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// For requests whose cost does not grow with the broker. A silent server is found out by one of these.
const QUICK: Duration = Duration::from_secs(5);
const SLOW: Duration = Duration::from_secs(60);
/// Skips the statistics, which lag. The totals of classic queues are then live.
const LIVE_TOTALS: &str = "disable_stats=true&enable_queue_totals=true";

pub struct Management {
    client: reqwest::Client,
    address: String,
    login: Login,
    /// Percent-encoded.
    vhost: String,
}

impl Management {
    pub fn new(server: &Server, login: &Login) -> Result<Self, BrokerError> {
        let address = server.address(server.management_port);
        // The password goes to the group's server and nowhere else: no proxy, no redirect.
        let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let client = (builder.tls_certs_only([]).connect_timeout(CONNECT_TIMEOUT).build())
            .map_err(|error| BrokerError::ManagementUnavailable { server: address.clone(), reason: cause(&error) })?;
        Ok(Self { client, address, login: login.clone(), vhost: segment(&login.vhost) })
    }

    /// RabbitMQ's version, such as `4.2.5`.
    pub async fn version(&self) -> Result<String, BrokerError> {
        #[derive(Deserialize)]
        struct Overview {
            rabbitmq_version: String,
        }
        let overview: Overview = self.get("use the management API", "overview?disable_stats=true", QUICK).await?;
        Ok(overview.rabbitmq_version)
    }

    pub async fn tags(&self) -> Result<Tags, BrokerError> {
        self.get("read its own tags", "whoami", QUICK).await
    }

    /// Needs the tag `monitoring`.
    pub async fn nodes(&self) -> Result<Vec<Node>, BrokerError> {
        self.get("list the nodes", "nodes?columns=running", QUICK).await
    }

    pub async fn observe(&self) -> Result<Observed, BrokerError> {
        let exchanges = format!("exchanges/{}?disable_stats=true", self.vhost);
        let policies = format!("policies/{}", self.vhost);
        let (exchanges, queues, bindings, policies) = tokio::try_join!(
            self.get("list the exchanges", &exchanges, SLOW),
            self.queues(),
            self.bindings(),
            self.get("list the policies", &policies, SLOW),
        )?;
        let depths = queues.iter().filter_map(|it| Some((it.queue.name.clone(), it.messages?))).collect();
        Ok(Observed { exchanges, queues: queues.into_iter().map(|it| it.queue).collect(), bindings, policies, depths })
    }

    pub async fn bindings(&self) -> Result<Vec<Binding>, BrokerError> {
        self.get("list the bindings", &format!("bindings/{}", self.vhost), SLOW).await
    }

    /// The queues with their totals, and no other statistics.
    pub async fn queues(&self) -> Result<Vec<QueueMetrics>, BrokerError> {
        self.get("list the queues", &format!("queues/{}?{LIVE_TOTALS}", self.vhost), SLOW).await
    }

    pub async fn queue_metrics(&self) -> Result<Vec<QueueMetrics>, BrokerError> {
        let columns = "name,durable,auto_delete,arguments,type,state,memory,consumers,messages,messages_ready,\
                       messages_unacknowledged,message_stats";
        let path = format!("queues/{}?columns={columns}", self.vhost);
        let (mut queues, live) =
            tokio::try_join!(self.get::<Vec<QueueMetrics>>("list the queues", &path, SLOW), self.queues())?;
        let live: HashMap<_, _> =
            live.iter().filter(|it| it.messages.is_some()).map(|it| (&it.queue.name, it)).collect();
        for metrics in &mut queues {
            if let Some(live) = live.get(&metrics.queue.name) {
                metrics.messages = live.messages;
                metrics.messages_ready = live.messages_ready;
                metrics.messages_unacknowledged = live.messages_unacknowledged;
            }
        }
        Ok(queues)
    }

    pub async fn create_vhost(&self) -> Result<(), BrokerError> {
        let path = format!("vhosts/{}", self.vhost);
        self.send("create the vhost", self.request(Method::PUT, &path, SLOW).json(&serde_json::json!({})))
            .await
            .map(drop)
    }

    pub(crate) async fn put_policy(&self, policy: &Policy) -> Result<(), BrokerError> {
        let request = self.request(Method::PUT, &self.policy_path(&policy.name), SLOW).json(policy);
        self.send(&format!("write the policy {}", policy.name), request).await.map(drop)
    }

    pub(crate) async fn delete_policy(&self, name: &str) -> Result<(), BrokerError> {
        let request = self.request(Method::DELETE, &self.policy_path(name), SLOW);
        self.send(&format!("delete the policy {name}"), request).await.map(drop)
    }

    fn policy_path(&self, name: &str) -> String {
        format!("policies/{}/{}", self.vhost, segment(name))
    }

    fn request(&self, method: Method, path: &str, timeout: Duration) -> reqwest::RequestBuilder {
        let request = self.client.request(method, format!("http://{}/api/{path}", self.address));
        request.basic_auth(&self.login.username, Some(self.login.password.expose_secret())).timeout(timeout)
    }

    async fn get<T: DeserializeOwned>(&self, action: &str, path: &str, timeout: Duration) -> Result<T, BrokerError> {
        let response = self.send(action, self.request(Method::GET, path, timeout)).await?;
        response.json().await.map_err(|error| self.unavailable(format!("its answer cannot be read: {}", cause(&error))))
    }

    async fn send(&self, action: &str, request: reqwest::RequestBuilder) -> Result<reqwest::Response, BrokerError> {
        #[derive(Deserialize)]
        struct Refusal {
            reason: String,
        }
        let response = request.send().await.map_err(|error| self.unavailable(cause(&error)))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let action = action.to_string();
        Err(match (status, response.json().await.map(|Refusal { reason }| reason)) {
            // AMQP has taken the same password, so this is about rights.
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, Ok(reason)) => {
                BrokerError::AccessRefused { action, reason }
            }
            (StatusCode::NOT_FOUND, Ok(reason)) => BrokerError::NotFound { action, reason },
            (_, Ok(reason)) => BrokerError::Failed { action, reason },
            (_, Err(_)) => self.unavailable(format!("something there answers with HTTP {status}")),
        })
    }

    fn unavailable(&self, reason: String) -> BrokerError {
        BrokerError::ManagementUnavailable { server: self.address.clone(), reason }
    }
}

/// What the user may do in the management API.
#[derive(Debug, Deserialize)]
pub struct Tags {
    tags: Vec<String>,
}

impl Tags {
    pub fn may_write_policies(&self) -> bool {
        self.has("policymaker")
    }

    pub fn may_monitor(&self) -> bool {
        self.has("monitoring")
    }

    fn has(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tag == wanted || tag == "administrator")
    }
}

#[derive(Debug, Deserialize)]
pub struct Node {
    #[serde(default)]
    pub running: bool,
}

/// A figure is missing until the broker has first measured it.
#[derive(Debug, Deserialize)]
pub struct QueueMetrics {
    #[serde(flatten)]
    pub queue: Queue,
    #[serde(rename = "type")]
    pub queue_type: Option<String>,
    pub state: Option<String>,
    pub memory: Option<u64>,
    pub consumers: Option<u64>,
    pub messages: Option<u64>,
    pub messages_ready: Option<u64>,
    pub messages_unacknowledged: Option<u64>,
    #[serde(default)]
    message_stats: serde_json::Value,
}

impl QueueMetrics {
    /// Messages a second for `publish`, `deliver_get` or `ack`. A queue that is measured has no entry for
    /// what has never happened to it, and that is a rate of 0.
    pub fn rate(&self, event: &str) -> Option<f64> {
        match self.message_stats.get(format!("{event}_details")) {
            Some(details) => details["rate"].as_f64(),
            None => self.memory.filter(|_| self.message_stats.get(event).is_none()).map(|_| 0.0),
        }
    }
}

fn segment(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

/// The innermost cause, such as "Connection refused". The outer ones repeat the URL.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}
