//! What those who run the service ask of it: whether it works, its figures, a backup, and what its API is.

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use harebell_engine::{Caller, Engine};
use tokio_util::io::ReaderStream;

use super::api::failure;
use super::page;

/// These say nothing of what the service holds, and so need no token.
pub fn open_routes() -> Router<Engine> {
    Router::new().route("/healthz", get(health)).route("/api/openapi.json", get(page::file))
}

pub fn routes() -> Router<Engine> {
    Router::new().route("/metrics", get(metrics)).route("/api/backup", get(backup))
}

async fn health(State(engine): State<Engine>) -> (StatusCode, &'static str) {
    match engine.is_working().await {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "unavailable\n"),
    }
}

async fn metrics(
    State(engine): State<Engine>,
    Extension(caller): Extension<Caller>,
) -> Result<impl IntoResponse, Response> {
    let text = engine.metrics(&caller).await.map_err(failure)?;
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}

async fn backup(
    State(engine): State<Engine>,
    Extension(caller): Extension<Caller>,
) -> Result<impl IntoResponse, Response> {
    let (file, bytes) = engine.open_backup(&caller).await.map_err(failure)?;
    let headers = [
        (CONTENT_TYPE, "application/vnd.sqlite3".into()),
        (CONTENT_DISPOSITION, r#"attachment; filename="harebell-backup.db""#.into()),
        (CONTENT_LENGTH, bytes.to_string()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, 256 << 10))))
}
