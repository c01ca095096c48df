//! Accepts connections, with or without TLS, and bounds how many there are and how long a silent one may stay.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ConnectInfo;
use axum::serve::Listener;
use axum::{Extension, Router};
use harebell_engine::Allowance;
use harebell_engine::api::{ApiError, ErrorCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// It leaves room under the usual limit of 1,024 open files.
const CONNECTIONS: usize = 800;
/// Of those, one address may have so many. A proxy has to set its own limit.
const OF_AN_ADDRESS: usize = 400;
const HANDSHAKE: Duration = Duration::from_secs(10);
/// For the head of a request, and so also between two requests.
const SILENCE: Duration = Duration::from_secs(30);
/// For the answers that are under way at a stop.
const LAST_ANSWERS: Duration = Duration::from_secs(20);

pub fn tls(certificate: &Path, key: &Path) -> Result<TlsAcceptor, ApiError> {
    let unusable = |file: &Path, error: &dyn std::fmt::Display| {
        ApiError::new(ErrorCode::Tls, format!("Cannot use {}: {error}", file.display()))
            .hint("Give a certificate with its chain, and its key without a passphrase, each as PEM.")
    };
    let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
    let chain = chain.map_err(|error| unusable(certificate, &error))?;
    let secret = PrivateKeyDer::from_pem_file(key).map_err(|error| unusable(key, &error))?;
    let builder = rustls::ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let config = builder
        .with_safe_default_protocol_versions()
        .and_then(|it| it.with_no_client_auth().with_single_cert(chain, secret));
    Ok(Arc::new(config.map_err(|error| unusable(certificate, &error))?).into())
}

/// Until `stop`. What it returns waits for the answers that are under way.
pub async fn serve(
    mut socket: TcpListener,
    tls: Option<TlsAcceptor>,
    is_behind_proxy: bool,
    router: Router,
    stop: &CancellationToken,
) -> impl Future<Output = ()> + use<> {
    let (tasks, room) = (TaskTracker::new(), Arc::new(Semaphore::new(CONNECTIONS)));
    let mut visitors = HashMap::<String, Arc<()>>::new();
    let mut next = async || (room.clone().acquire_owned().await, Listener::accept(&mut socket).await);
    while let Some((place, (stream, peer))) = stop.run_until_cancelled(next()).await {
        visitors.retain(|_, visits| Arc::strong_count(visits) > 1);
        let visit = visitors.entry(Allowance::network(peer.ip())).or_default().clone();
        if Arc::strong_count(&visit) > OF_AN_ADDRESS + 1 && !is_behind_proxy {
            continue;
        }
        let (tls, stop, router) = (tls.clone(), stop.clone(), router.clone());
        tasks.spawn(async move {
            let (_place, _visit, _) = (place, visit, stream.set_nodelay(true));
            let stream = match tls {
                Some(tls) => Either::Left(
                    stop.run_until_cancelled(tokio::time::timeout(HANDSHAKE, tls.accept(stream))).await?.ok()?.ok()?,
                ),
                None => Either::Right(stream),
            };
            let service = TowerToHyperService::new(router.layer(Extension(ConnectInfo(peer))));
            let mut builder = hyper::server::conn::http1::Builder::new();
            builder.timer(TokioTimer::new()).header_read_timeout(SILENCE).max_buf_size(64 << 10);
            let mut connection =
                std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
            if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                connection.await.ok()?;
            }
            Some(())
        });
    }
    tasks.close();
    async move { drop(tokio::time::timeout(LAST_ANSWERS, tasks.wait()).await) }
}
