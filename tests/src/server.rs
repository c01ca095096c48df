use std::time::Instant;

use reqwest::{Client, RequestBuilder};
use serde_json::Value;

use crate::poll::{DEADLINE, INTERVAL};
use crate::{Cli, Process};

/// `harebell serve`, and a client that has the token that it printed. With users, there is none.
pub struct Server {
    pub process: Process,
    api: Api,
}

#[derive(Clone)]
pub struct Api {
    pub origin: String,
    pub token: String,
    client: Client,
}

impl Server {
    pub fn start(cli: &Cli) -> Self {
        Self::start_with(cli, &[])
    }

    pub fn start_with(cli: &Cli, arguments: &[&str]) -> Self {
        let mut process = cli.spawn(&[&["serve", "--listen", "127.0.0.1:0", "--json"], arguments].concat());
        let mut printed = String::new();
        while !printed.ends_with('}') {
            printed += &process.read_line();
        }
        let printed: Value = serde_json::from_str(&printed).expect("JSON");
        let origin = format!("http://{}", printed["address"].as_str().expect("an address"));
        let client = Client::builder().no_proxy().timeout(std::time::Duration::from_secs(600)).build().unwrap();
        Self { process, api: Api { origin, token: printed["token"].as_str().unwrap_or_default().into(), client } }
    }
}

impl std::ops::Deref for Server {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Api {
    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..self.clone() }
    }

    /// The status and the body, whether or not the command succeeds.
    pub async fn attempt(&self, command: &str, request: Value) -> (u16, Value) {
        let response = self.call(command, request).send().await.expect("an answer");
        (response.status().as_u16(), response.json().await.expect("JSON"))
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
        let (status, answer) = self.attempt(command, request).await;
        assert_eq!(status, 200, "{command}: {answer}");
        answer
    }

    /// Repeats a command until it succeeds with an answer that is wanted.
    pub async fn until(&self, command: &str, request: Value, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + DEADLINE;
        loop {
            let (status, answer) = self.attempt(command, request.clone()).await;
            if status == 200 && is_wanted(&answer) {
                return answer;
            }
            assert!(Instant::now() < deadline, "gave up waiting for {command} {request}, which says {answer:#}");
            tokio::time::sleep(5 * INTERVAL).await;
        }
    }
}
