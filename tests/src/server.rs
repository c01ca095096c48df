use std::time::Instant;

use reqwest::{Client, RequestBuilder};
use serde_json::Value;

use crate::poll::{DEADLINE, INTERVAL};
use crate::{Cli, Process};

/// `harebell serve`, and a client that has its token.
pub struct Server {
    pub process: Process,
    pub origin: String,
    pub token: String,
    client: Client,
}

impl Server {
    pub fn start(cli: &Cli) -> Self {
        let mut process = cli.spawn(&["serve", "--listen", "127.0.0.1:0"]);
        let url = process.read_line();
        let (origin, token) = url.split_once("/#token=").unwrap();
        assert!(origin.starts_with("http://127.0.0.1:") && token.len() >= 32, "{url}");
        let client = Client::builder().no_proxy().timeout(std::time::Duration::from_secs(600)).build().unwrap();
        Self { process, origin: origin.into(), token: token.into(), client }
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.origin))
    }

    pub fn anonymous(&self, command: &str) -> RequestBuilder {
        self.client.post(format!("{}/api/{command}", self.origin))
    }

    pub fn call(&self, command: &str, request: Value) -> RequestBuilder {
        self.anonymous(command).bearer_auth(&self.token).json(&request)
    }

    /// Runs a command that must succeed.
    pub async fn ok(&self, command: &str, request: Value) -> Value {
        let response = self.call(command, request).send().await.expect("an answer");
        let (status, answer) = (response.status(), response.json().await.expect("JSON"));
        assert!(status.is_success(), "{command}: {answer}");
        answer
    }

    /// Repeats a command until it succeeds with an answer that is wanted.
    pub async fn until(&self, command: &str, request: Value, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + DEADLINE;
        loop {
            let response = self.call(command, request.clone()).send().await.expect("an answer");
            let (status, answer) = (response.status(), response.json().await.expect("JSON"));
            if status.is_success() && is_wanted(&answer) {
                return answer;
            }
            assert!(Instant::now() < deadline, "gave up waiting for {command} {request}, which says {answer:#}");
            tokio::time::sleep(5 * INTERVAL).await;
        }
    }
}
