//! The HTTP face: the same UI and the same commands as the window, for a browser, a script or a whole team.

mod api;
mod guard;
mod listener;
mod operating;
mod page;
mod party;
mod site;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use clap::Args;
use harebell_engine::Engine;
use harebell_engine::api::{ApiError, ErrorCode};
use serde_json::json;
use tokio::net::TcpListener;
use url::Url;
use uuid::Uuid;

use self::guard::Gate;
use self::site::Site;
use crate::session::Session;

/// Room for the largest message that RabbitMQ 4 takes by default, 16 MiB, as base64.
pub const BODY_LIMIT_MIB: usize = 32;
/// For a user who can change nothing, and so has no file and no body to bring.
const VIEWER_LIMIT_MIB: usize = 1;
const SIGN_IN_BYTES: usize = 4_096;

#[derive(Args)]
pub struct Serve {
    /// Beyond loopback it needs users, --url, and TLS or --behind-proxy. Port 0 takes any free port
    #[arg(long, default_value = "127.0.0.1:7672", value_name = "ADDRESS:PORT")]
    listen: SocketAddr,
    /// The address that people use, such as https://harebell.example.com. It may be repeated
    #[arg(long, value_name = "URL", value_parser = site::parse_url)]
    url: Vec<Url>,
    /// A PEM file with the certificate and its chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_certificate: Option<PathBuf>,
    /// A PEM file with its key, not encrypted
    #[arg(long, value_name = "FILE", requires = "tls_certificate")]
    tls_key: Option<PathBuf>,
    /// Only a proxy can reach this port. It ends TLS, and adds its client's address to X-Forwarded-For
    #[arg(long, requires = "url")]
    behind_proxy: bool,
    /// How long a sign-in holds
    #[arg(long, default_value = "12h", value_name = "TIME", value_parser = humantime::parse_duration)]
    sign_in_lifetime: Duration,
}

impl Serve {
    pub fn check(&self) -> Result<(), String> {
        let (is_exposed, is_secure) =
            (!self.listen.ip().is_loopback(), self.tls_certificate.is_some() || self.behind_proxy);
        if !is_secure && (is_exposed || !self.url.is_empty()) {
            Err("beyond loopback, Harebell needs --tls-certificate and --tls-key, or --behind-proxy".into())
        } else if is_exposed && self.url.is_empty() {
            Err("beyond loopback, Harebell needs --url, the address that people use".into())
        } else if !(Duration::from_secs(1)..=Duration::from_secs(365 * 86_400)).contains(&self.sign_in_lifetime) {
            Err("--sign-in-lifetime is from a second to 365 days".into())
        } else {
            Ok(())
        }
    }
}

pub async fn run(session: &Session, options: Serve) -> Result<(), ApiError> {
    let (engine, listen) = (session.engine("Serving")?, options.listen);
    let has_users = engine.has_users().await?;
    if !has_users && !options.url.is_empty() {
        return Err(ApiError::new(
            ErrorCode::NotAllowed,
            "A service that others can reach needs users, and there are none",
        )
        .hint("Add the first with `harebell user add NAME --role administrator`."));
    }
    let files = options.tls_certificate.as_deref().zip(options.tls_key.as_deref());
    let tls = files.map(|(certificate, key)| listener::tls(certificate, key)).transpose()?;
    let cannot_listen = |error: std::io::Error| {
        ApiError::new(ErrorCode::Conflict, format!("Cannot listen on {listen}: {error}"))
            .hint("Choose another port with --listen ADDRESS:PORT.")
    };
    let socket = TcpListener::bind(listen).await.map_err(cannot_listen)?;
    let address = socket.local_addr().map_err(cannot_listen)?;
    let site = Site { scheme: if tls.is_some() { "https" } else { "http" }, urls: options.url };

    // With users there is none, as what a service prints goes to a log.
    let token = (!has_users).then(|| Uuid::new_v4().simple().to_string());
    // A browser never sends the fragment, so the token stays out of requests for the page.
    let fragment = token.as_ref().map(|token| format!("#token={token}")).unwrap_or_default();
    let url = site.urls.first().map_or_else(|| format!("{}://{address}/{fragment}", site.scheme), Url::to_string);
    session.output.result(&json!({ "url": url, "address": address, "token": token }), |_| vec![url.clone()])?;
    engine.set_sign_in_lifetime(options.sign_in_lifetime);
    engine.start_background();

    let router = router(engine.clone(), Gate::new(engine.clone(), token, options.behind_proxy), site);
    let connections = listener::serve(socket, tls, options.behind_proxy, router, &session.stop).await;
    tracing::info!("stopping");
    engine.stop();
    connections.await;
    Ok(())
}

fn router(engine: Engine, gate: Gate, site: Site) -> Router {
    let gate = Arc::new(gate);
    let sign_in = post(api::sign_in)
        .fallback(api::wrong_method)
        .layer(DefaultBodyLimit::max(SIGN_IN_BYTES))
        .layer(middleware::from_fn_with_state(gate.clone(), guard::admit_stranger));
    Router::new()
        .route("/api/events", get(api::events))
        .route("/api/{command}", post(api::call))
        .merge(party::routes())
        .merge(operating::routes())
        .method_not_allowed_fallback(api::wrong_method)
        .route_layer(middleware::from_fn_with_state(gate, guard::require_token))
        .route("/api/account.sign_in", sign_in)
        .merge(operating::open_routes())
        .fallback_service(get(page::file))
        .layer(DefaultBodyLimit::max(BODY_LIMIT_MIB << 20))
        .layer(middleware::from_fn_with_state(Arc::new(site), site::require_own_origin))
        .with_state(engine)
}
