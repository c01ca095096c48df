//! Sends requests to the first of a group's servers that answers, and turns refusals into errors.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use harebell_model::group::Server;
use reqwest::{Method, Response, StatusCode};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{BrokerError, Login, tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) struct Client {
    http: reqwest::Client,
    addresses: Vec<String>,
    /// The address that answered last, which is tried first.
    current: AtomicUsize,
    pub login: Login,
}

impl Client {
    pub fn new(first: &Server, login: &Login) -> Result<Self, BrokerError> {
        let servers = std::iter::once(first).chain(login.servers.iter().filter(|server| *server != first));
        let addresses: Vec<_> = servers.map(|server| server.address(server.management_port)).collect();
        // The password goes to the group's servers and nowhere else: no proxy, no redirect.
        let builder = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        // The broker closes an idle connection after 5 s, which would race with the next request.
        let builder = builder.pool_idle_timeout(Duration::from_secs(2));
        let builder = match &login.tls {
            Some(config) => builder.tls_backend_preconfigured(rustls::ClientConfig::clone(config)),
            None => builder.tls_certs_only([]),
        };
        let http =
            builder.connect_timeout(CONNECT_TIMEOUT).build().map_err(|error| unavailable(&addresses[0], &error))?;
        Ok(Self { http, addresses, current: AtomicUsize::new(0), login: login.clone() })
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        action: &str,
        path: &str,
        timeout: Duration,
    ) -> Result<T, BrokerError> {
        let (response, server) = self.exchange(action, Method::GET, path, None, timeout).await?;
        response.json().await.map_err(|error| BrokerError::ManagementUnavailable {
            server: server.into(),
            reason: format!("its answer cannot be read: {}", cause(&error)),
        })
    }

    /// For a change that does no harm when it is made twice.
    pub async fn change(
        &self,
        action: &str,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<(), BrokerError> {
        self.exchange(action, method, path, body, super::SLOW).await.map(drop)
    }

    async fn exchange(
        &self,
        action: &str,
        method: Method,
        path: &str,
        body: Option<Value>,
        timeout: Duration,
    ) -> Result<(Response, &str), BrokerError> {
        let (start, count) = (self.current.load(Relaxed), self.addresses.len());
        let scheme = if self.login.tls.is_some() { "https" } else { "http" };
        let mut first_failure = None;
        for index in (start..start + count).map(|index| index % count) {
            let address = &self.addresses[index];
            let request =
                self.http.request(method.clone(), format!("{scheme}://{address}/api/{path}")).timeout(timeout);
            let request = request.basic_auth(&self.login.username, Some(self.login.password.expose_secret()));
            let outcome = match body.iter().fold(request, |request, body| request.json(body)).send().await {
                // That is how a health check says no, with the reasons in its body.
                Ok(response) if response.status() == 503 && path.starts_with("health/") => Ok(response),
                Ok(response) => accepted(action, address, response).await,
                Err(error) => Err(unavailable(address, &error)),
            };
            match outcome {
                Err(error @ (BrokerError::ManagementUnavailable { .. } | BrokerError::Tls { .. })) => {
                    first_failure.get_or_insert(error);
                }
                answer => {
                    self.current.store(index, Relaxed);
                    return answer.map(|response| (response, &**address));
                }
            }
        }
        Err(first_failure.unwrap_or(BrokerError::Stopped))
    }
}

async fn accepted(action: &str, server: &str, response: Response) -> Result<Response, BrokerError> {
    #[derive(Deserialize)]
    struct Refusal {
        reason: String,
    }
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let action = action.to_string();
    Err(match (status, response.json().await.map(|Refusal { reason }| reason)) {
        // AMQP has taken the same password, so this is about rights.
        (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, Ok(reason)) => BrokerError::AccessRefused { action, reason },
        (StatusCode::NOT_FOUND, Ok(reason)) => BrokerError::NotFound { action, reason },
        (_, Ok(reason)) => BrokerError::Failed { action, reason },
        (_, Err(_)) => {
            let reason = format!("something there answers with HTTP {status}");
            BrokerError::ManagementUnavailable { server: server.into(), reason }
        }
    })
}

fn unavailable(server: &str, error: &reqwest::Error) -> BrokerError {
    tls::explain(error, server)
        .unwrap_or_else(|| BrokerError::ManagementUnavailable { server: server.into(), reason: cause(error) })
}

/// The innermost cause, such as "Connection refused". The outer ones repeat the URL.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default()
}
