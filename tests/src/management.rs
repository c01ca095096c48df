use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Client, Method, StatusCode};
use serde_json::{Value, json};

use crate::poll::DEADLINE;

/// RabbitMQ's management API, as its administrator. Paths start after `/api/`, and `{vhost}` in one is filled in.
pub struct Management {
    client: Client,
    port: u16,
    vhost: String,
}

impl Management {
    pub fn new(port: u16, vhost: &str) -> Self {
        // The broker closes an idle connection after 5 s, which would race with the next request.
        let client = Client::builder()
            .pool_idle_timeout(std::time::Duration::from_secs(2))
            .no_proxy()
            .timeout(DEADLINE)
            .build()
            .expect("an HTTP client");
        Self { client, port, vhost: segment(vhost) }
    }

    /// `None` when there is no such object.
    pub async fn get(&self, path: &str) -> Option<Value> {
        self.send(Method::GET, path, None).await
    }

    pub async fn is_older_than(&self, major: u32, minor: u32) -> bool {
        let overview = self.get("overview").await.expect("an overview");
        let version = overview["rabbitmq_version"].as_str().expect("a version").split('.');
        version.map_while(|number| number.parse::<u32>().ok()).lt([major, minor])
    }

    /// `None` for any failure, as from a node that is still booting.
    pub(crate) async fn try_get(&self, path: &str) -> Option<Value> {
        self.request(Method::GET, path).send().await.ok()?.error_for_status().ok()?.json().await.ok()
    }

    pub async fn put(&self, path: &str, body: Value) {
        self.send(Method::PUT, path, Some(body)).await.unwrap_or_else(|| panic!("PUT {path}: not found"));
    }

    pub async fn post(&self, path: &str, body: Value) {
        self.send(Method::POST, path, Some(body)).await.unwrap_or_else(|| panic!("POST {path}: not found"));
    }

    pub async fn delete(&self, path: &str) {
        self.send(Method::DELETE, path, None).await.unwrap_or_else(|| panic!("DELETE {path}: not found"));
    }

    pub async fn queue(&self, name: &str) -> Option<Value> {
        self.get(&format!("queues/{{vhost}}/{}", segment(name))).await
    }

    pub async fn exchange(&self, name: &str) -> Option<Value> {
        self.get(&format!("exchanges/{{vhost}}/{}", segment(name))).await
    }

    pub async fn policy(&self, name: &str) -> Option<Value> {
        self.get(&format!("policies/{{vhost}}/{}", segment(name))).await
    }

    /// The vhost's `exchanges`, `queues`, `bindings` and `policies`, each in a stable order.
    pub async fn definitions(&self) -> Value {
        let exported = self.get("definitions/{vhost}").await.expect("the vhost");
        let mut definitions = json!({});
        for kind in ["exchanges", "queues", "bindings", "policies"] {
            let mut objects = exported[kind].as_array().expect("a list").clone();
            objects.sort_by_key(Value::to_string);
            definitions[kind] = objects.into();
        }
        definitions
    }

    fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        let url = format!("http://127.0.0.1:{}/api/{}", self.port, path.replace("{vhost}", &self.vhost));
        self.client.request(method, url).basic_auth("guest", Some("guest"))
    }

    async fn send(&self, method: Method, path: &str, body: Option<Value>) -> Option<Value> {
        let mut request = self.request(method.clone(), path);
        if let Some(body) = body {
            request = request.json(&body);
        }
        let response = request.send().await.unwrap_or_else(|error| panic!("{method} {path}: {error:?}"));
        let status = response.status();
        let text = response.text().await.expect("a response body");
        if status == StatusCode::NOT_FOUND {
            return None;
        }
        assert!(status.is_success(), "{method} {path}: {status} {text}");
        Some(if text.is_empty() { Value::Null } else { serde_json::from_str(&text).expect("JSON") })
    }
}

/// A name as one segment of a URL's path.
pub fn segment(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}
