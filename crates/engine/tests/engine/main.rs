//! The engine through its command table, on real SQLite. What needs a broker is in the system tests.

mod clients;
mod database;
mod designs;
mod messages;
mod solutions;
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
        self.engine.call(&Caller::local(), command, request).await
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

    async fn export(&self) -> String {
        self.ok("solution.export", json!({})).await["text"].as_str().unwrap().into()
    }
}
