//! A client of a team service. Its token goes to that service alone, and never in the clear across a network.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::Stream;
use harebell_model::group::Server;
use reqwest::{Certificate, Client, Method, RequestBuilder, Response};
use secrecy::ExposeSecret;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use crate::Request;
use crate::api::{KeptIn, NewToken, Password, SignIn, SignOut};
use crate::connections::passwords::in_keychain;
use crate::error::{ApiError, ErrorCode, Result};
use crate::events::Event;
use crate::jobs::locked;

const TOKEN_VARIABLE: &str = "HAREBELL_TOKEN";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const RECONNECT: Duration = Duration::from_secs(2);
/// The service says something every 15 s.
const SILENCE: Duration = Duration::from_secs(45);

#[derive(Clone)]
pub struct Remote {
    /// With no path.
    pub url: Url,
    pub ca: Option<PathBuf>,
    http: Client,
    token: Arc<Mutex<Option<Password>>>,
}

impl Remote {
    /// The token is the one in the address, as `serve` prints it, or in `HAREBELL_TOKEN`, or in the keychain.
    pub async fn open(address: &str, ca: Option<&Path>) -> Result<Self> {
        let invalid = |message: &str| ApiError::new(ErrorCode::InvalidRequest, message);
        let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.filter(|url| url.path() == "/" && url.username().is_empty() && url.password().is_none());
        let mut url =
            url.ok_or_else(|| invalid("The address of a service is like https://harebell.example.com:7672"))?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).into();
        let is_loopback = Server { host, ..Server::default() }.is_loopback();
        if url.scheme() == "http" && !is_loopback {
            return Err(invalid("Over http, passwords and messages would cross the network in the clear")
                .hint("Use https, or an SSH tunnel to localhost."));
        }
        let given = url.fragment().and_then(|it| it.strip_prefix("token=")).map(String::from);
        let given = given
            .or_else(|| std::env::var(TOKEN_VARIABLE).ok())
            .map(|it| it.trim().to_owned())
            .filter(|it| !it.is_empty());
        url.set_fragment(None);
        url.set_query(None);

        let mut builder =
            Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        // The service closes an idle connection after 30 s, which would race with the next request.
        builder = builder.pool_idle_timeout(Duration::from_secs(15));
        if is_loopback {
            builder = builder.no_proxy();
        }
        if let Some(path) = ca {
            let unusable =
                |reason: String| ApiError::new(ErrorCode::Tls, format!("Cannot use {}: {reason}", path.display()));
            let pem = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
            let roots = Certificate::from_pem_bundle(&pem).ok().filter(|roots| !roots.is_empty());
            builder = builder.tls_certs_only(roots.ok_or_else(|| unusable("it holds no PEM certificate".into()))?);
        } else if url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
        let token = match given {
            None => in_keychain(account(&url), |entry| entry.get_password()).await,
            given => given,
        };
        let http = builder.build().map_err(|error| unreachable(&url, &error))?;
        Ok(Self { url, ca: ca.map(Into::into), http, token: Arc::new(Mutex::new(token.map(Password::from))) })
    }

    pub fn token(&self) -> Option<Password> {
        locked(&self.token).clone()
    }

    /// For this process.
    pub fn use_token(&self, token: Option<Password>) {
        *locked(&self.token) = token;
    }

    /// For later processes too, where there is a keychain.
    pub async fn keep_token(&self, token: Option<Password>) -> KeptIn {
        self.use_token(token.clone());
        let kept = in_keychain(account(&self.url), move |entry| match token {
            Some(token) => entry.set_password(token.0.expose_secret()),
            None => entry.delete_credential(),
        });
        kept.await.map_or(KeptIn::Memory, |()| KeptIn::Keychain)
    }

    pub async fn run<R: Request<Response: DeserializeOwned> + Serialize>(&self, request: R) -> Result<R::Response> {
        let body = serde_json::to_vec(&request).map_err(ApiError::internal)?;
        self.read(&self.post(R::NAME, body).await?)
    }

    /// For a window, whose sign-in it keeps.
    pub async fn call(&self, command: &str, request: Value) -> Result<Box<RawValue>> {
        let answer = self.post(command, request.to_string().into_bytes()).await;
        if command == SignOut::NAME {
            self.keep_token(None).await;
        }
        let answer = answer?;
        if command == SignIn::NAME {
            self.keep_token(Some(self.read::<NewToken>(&answer)?.token)).await;
        }
        self.read(&answer)
    }

    /// It connects again whenever it is cut off.
    pub fn events(&self) -> impl Stream<Item = Event> + Send + use<> {
        futures::stream::unfold((self.clone(), None, Vec::new()), async |(remote, mut response, mut unread)| {
            let event = remote.next_event(&mut response, &mut unread).await;
            Some((event, (remote, response, unread)))
        })
    }

    async fn next_event(&self, response: &mut Option<Response>, unread: &mut Vec<u8>) -> Event {
        loop {
            while let Some(end) = unread.iter().position(|byte| *byte == b'\n') {
                let line: Vec<_> = unread.drain(..=end).collect();
                // A later release may have events that this one does not know.
                if let Some(event) = line.strip_prefix(b"data:").and_then(|json| serde_json::from_slice(json).ok()) {
                    return event;
                }
            }
            if response.is_none() && self.token().is_some() {
                *response = self.send(self.request(Method::GET, "events")).await.ok();
            }
            let chunk = async { tokio::time::timeout(SILENCE, response.as_mut()?.chunk()).await.ok()?.ok()? };
            match chunk.await {
                Some(chunk) => unread.extend(chunk),
                None => {
                    (*response, *unread) = (None, Vec::new());
                    tokio::time::sleep(RECONNECT).await;
                }
            }
        }
    }

    /// To `/api/{name}`, with the token.
    pub fn request(&self, method: Method, name: &str) -> RequestBuilder {
        let mut url = self.url.clone();
        url.path_segments_mut().expect("an http address").clear().extend(["api", name]);
        self.token().iter().fold(self.http.request(method, url), |request, token| request.bearer_auth(token.expose()))
    }

    /// A refusal is the service's own error.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| unreachable(&self.url, &error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(response.json().await.unwrap_or_else(|_| {
            ApiError::new(ErrorCode::ServiceUnreachable, format!("{} answers with HTTP {status}", self.url))
                .hint("Check the address, and that `harebell serve` is running behind it.")
        }))
    }

    async fn post(&self, command: &str, body: Vec<u8>) -> Result<Vec<u8>> {
        let request = self.request(Method::POST, command).header(reqwest::header::CONTENT_TYPE, "application/json");
        let response = self.send(request.body(body)).await?;
        Ok(response.bytes().await.map_err(|error| unreachable(&self.url, &error))?.into())
    }

    fn read<T: DeserializeOwned>(&self, answer: &[u8]) -> Result<T> {
        serde_json::from_slice(answer).map_err(|error| {
            ApiError::new(ErrorCode::Unsupported, format!("The answer of {} cannot be read: {error}", self.url))
                .hint("Use the same release of Harebell as the service.")
        })
    }
}

fn account(url: &Url) -> String {
    format!("token for {url}")
}

fn unreachable(url: &Url, error: &reqwest::Error) -> ApiError {
    let cause = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
    let cause = cause.map(ToString::to_string).unwrap_or_default();
    let hint = match () {
        () if cause.contains("certificate") => {
            "If your own authority signed its certificate, name that with --server-ca."
        }
        () if error.is_connect() => "Check the address, and that `harebell serve` is running.",
        () => "The service may have done what was asked. Look before you ask again.",
    };
    ApiError::new(ErrorCode::ServiceUnreachable, format!("Cannot reach the service at {url}: {cause}")).hint(hint)
}
