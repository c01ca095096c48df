//! An HTTP server that keeps what is posted to it.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::eventually;

pub struct Webhook {
    pub url: String,
    state: Arc<Mutex<(StatusCode, Vec<Post>)>>,
    task: JoinHandle<std::io::Result<()>>,
}

#[derive(Debug, Clone)]
pub struct Post {
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Webhook {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let url = format!("http://{}", listener.local_addr().expect("a bound socket"));
        let state = Arc::new(Mutex::new((StatusCode::OK, Vec::new())));
        let shared = state.clone();
        let take = move |uri: Uri, headers: HeaderMap, body: String| {
            let (status, posts) = &mut *shared.lock().unwrap();
            posts.extend(status.is_success().then(|| Post { path: uri.to_string(), headers, body }));
            std::future::ready(*status)
        };
        let router = axum::Router::new().fallback(axum::routing::post(take));
        Self { url, state, task: tokio::spawn(axum::serve(listener, router).into_future()) }
    }

    /// What it refuses is not kept.
    pub fn answer_with(&self, status: u16) {
        self.state.lock().unwrap().0 = StatusCode::from_u16(status).expect("a status");
    }

    pub fn posts(&self) -> Vec<Post> {
        self.state.lock().unwrap().1.clone()
    }

    /// Waits until there are at least so many, and returns all.
    pub async fn wait_for(&self, count: usize) -> Vec<Post> {
        eventually(&format!("{count} posts"), async || Some(self.posts()).filter(|posts| posts.len() >= count)).await
    }
}

impl Post {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        self.task.abort();
    }
}
