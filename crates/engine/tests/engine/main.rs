//! The engine through its command table, on real SQLite. What needs a broker is in the system tests.

mod clients;
mod database;
mod designs;
mod finding;
mod history;
mod imports;
mod messages;
mod migration;
mod solutions;
mod tidying;
mod typescript;

use harebell_engine::api::{ApiError, ErrorCode};
use harebell_engine::{Caller, Engine};
use serde_json::{Value, json};

const SHOP: &str = include_str!("../../../../examples/shop.toml");

struct App {
    engine: Engine,
    folder: tempfile::TempDir,
}

impl App {
    async fn with_shop() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let app = Self { engine: Engine::open(folder.path()).await.unwrap(), folder };
        app.ok("solution.import", json!({ "text": SHOP })).await;
        app
    }

    async fn call(&self, command: &str, request: Value) -> Result<Value, ApiError> {
        Ok(serde_json::from_str(self.engine.call(&Caller::local(), command, request).await?.get()).unwrap())
    }

    async fn ok(&self, command: &str, request: Value) -> Value {
        self.call(command, request).await.unwrap()
    }

    async fn refused(&self, command: &str, request: Value) -> ErrorCode {
        self.call(command, request).await.unwrap_err().code
    }

    async fn edit(&self, edit: Value) -> Value {
        self.ok("design.edit", json!({ "edit": edit })).await
    }

    /// The shop with failed messages, each given by the fields in which it differs from a plain one.
    async fn with_failures(messages: impl IntoIterator<Item = Value>) -> Self {
        let lines = messages.into_iter().map(|given| {
            let mut message = json!({ "source_queue": "dead", "origin_queue": "work", "reason": "error", "body": "" });
            message.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
            format!("{message}\n")
        });
        let app = Self::with_shop().await;
        app.ok("failed.import", json!({ "format": "jsonl", "text": lines.collect::<String>() })).await;
        app
    }

    /// The ids of a list of failed messages.
    async fn found(&self, request: Value) -> Vec<i64> {
        let page = self.ok("failed.list", request).await;
        page["messages"].as_array().unwrap().iter().map(|message| message["id"].as_i64().unwrap()).collect()
    }

    async fn export(&self) -> String {
        self.ok("solution.export", json!({})).await["text"].as_str().unwrap().into()
    }
}
