//! The HTTP face: the same UI and the same commands as the window, for a browser or a script on this machine.

mod api;
mod guard;
mod page;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use clap::Args;
use harebell_engine::Engine;
use harebell_engine::api::{ApiError, ErrorCode};
use serde_json::json;
use tokio::net::TcpListener;
use uuid::Uuid;

use crate::session::Session;

/// Room for the largest message that RabbitMQ 4 takes by default, 16 MiB, as base64.
const BODY_LIMIT_MIB: usize = 32;

#[derive(Args)]
pub struct Serve {
    /// A loopback address. Port 0 takes any free port
    #[arg(long, default_value = "127.0.0.1:7672", value_name = "ADDRESS:PORT", value_parser = parse_loopback)]
    listen: SocketAddr,
}

pub async fn run(session: &Session, Serve { listen }: Serve) -> Result<(), ApiError> {
    let cannot_listen = |error: std::io::Error| {
        ApiError::new(ErrorCode::Conflict, format!("Cannot listen on {listen}: {error}"))
            .hint("Choose another port with --listen 127.0.0.1:PORT.")
    };
    let listener = TcpListener::bind(listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let token = Uuid::new_v4().simple().to_string();

    // A browser never sends the fragment, so the token stays out of requests for the page.
    let url = format!("http://{address}/#token={token}");
    session.output.result(&json!({ "url": url, "address": address, "token": token }), |_| vec![url.clone()])?;
    session.engine.start_background();

    let server = axum::serve(listener, router(session.engine.clone(), token.into()));
    session.stop.run_until_cancelled(server.into_future()).await.unwrap_or(Ok(())).map_err(cannot_listen)
}

fn router(engine: Engine, token: Arc<str>) -> Router {
    Router::new()
        .route("/api/events", get(api::events))
        .route("/api/{command}", post(api::call))
        .method_not_allowed_fallback(api::wrong_method)
        .route_layer(middleware::from_fn_with_state(token, guard::require_token))
        .fallback_service(get(page::file))
        .layer(DefaultBodyLimit::max(BODY_LIMIT_MIB << 20))
        .layer(middleware::from_fn(guard::require_own_origin))
        .with_state(engine)
}

fn parse_loopback(text: &str) -> Result<SocketAddr, &'static str> {
    let address: SocketAddr = text.parse().map_err(|_| "write it like 127.0.0.1:7672")?;
    if address.ip().is_loopback() {
        Ok(address)
    } else {
        Err("Harebell serves on loopback only. To reach it from another machine, use an SSH tunnel")
    }
}
