//! Says who a request is from, and limits how much each may ask.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{ConnectInfo, DefaultBodyLimit, Request, State};
use axum::http::header::{AUTHORIZATION, RETRY_AFTER};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use harebell_engine::api::{ApiError, ErrorCode};
use harebell_engine::{Allowance, Caller, Engine};
use subtle::ConstantTimeEq;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::VIEWER_LIMIT_MIB;
use super::api::{failure, refuse};

const WINDOW: Duration = Duration::from_secs(10);
/// Requests in a window: of a user, and of an address without a good token.
const OF_A_USER: u32 = 2_000;
const OF_A_STRANGER: u32 = 200;
/// Of a user's requests, so many are read and run at once. The others wait.
const AT_ONCE: usize = 32;
const LASTING: [&str; 2] = ["/api/events", "/api/party"];
/// So many of those a user may have open.
const STAYS: usize = 100;

/// A connection that lasts holds this until it ends.
#[derive(Clone)]
pub struct Stay(#[expect(dead_code, reason = "it is held to be dropped")] Option<Arc<OwnedSemaphorePermit>>);

#[derive(Clone)]
struct Share {
    turns: Arc<Semaphore>,
    stays: Arc<Semaphore>,
}

pub struct Gate {
    engine: Engine,
    /// The one that was printed.
    token: Option<String>,
    is_behind_proxy: bool,
    users: Allowance,
    strangers: Allowance,
    shares: Mutex<HashMap<String, Share>>,
}

impl Gate {
    pub fn new(engine: Engine, token: Option<String>, is_behind_proxy: bool) -> Self {
        let [users, strangers] = [OF_A_USER, OF_A_STRANGER].map(|most| Allowance::new(most, WINDOW));
        Self { engine, token, is_behind_proxy, users, strangers, shares: Mutex::default() }
    }

    fn share_of(&self, caller: &Caller) -> Share {
        let new = || Share { turns: Semaphore::new(AT_ONCE).into(), stays: Semaphore::new(STAYS).into() };
        self.shares
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(caller.name.clone())
            .or_insert_with(new)
            .clone()
    }

    /// The proxy has added the last address of the list. The others are the client's own words.
    fn address(&self, peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers.get_all("x-forwarded-for").iter().next_back().filter(|_| self.is_behind_proxy);
        let last = forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()).map(str::trim);
        last.and_then(|it| it.parse().ok().or(it.parse::<SocketAddr>().ok().map(|it| it.ip()))).unwrap_or(peer.ip())
    }

    async fn caller(&self, headers: &HeaderMap, address: IpAddr) -> Result<Option<Caller>, ApiError> {
        let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        match (given, &self.token) {
            (None, _) => Ok(None),
            (Some(given), Some(token)) if given.as_bytes().ct_eq(token.as_bytes()).into() => {
                self.engine.owner_by_token().await
            }
            (Some(given), _) => self.engine.authenticate(given, address).await,
        }
    }

    async fn turn_away(&self) -> Result<Response, ApiError> {
        let error = match self.engine.has_users().await? {
            true => ApiError::sign_in_required(),
            false => ApiError::new(ErrorCode::Forbidden, "The access token is missing or wrong")
                .hint("Open the address that `harebell serve` printed. It changes at every start."),
        };
        Ok(refuse(StatusCode::UNAUTHORIZED, error))
    }
}

pub async fn require_token(
    State(gate): State<Arc<Gate>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Response> {
    let address = gate.address(peer, request.headers());
    let Some(caller) = gate.caller(request.headers(), address).await.map_err(failure)? else {
        gate.strangers.take(&Allowance::network(address)).map_err(too_many)?;
        return gate.turn_away().await.map_err(failure);
    };
    let (mut turn, mut stay) = (None, None);
    if !caller.is_owner() {
        gate.users.take(&caller.name).map_err(too_many)?;
        let share = gate.share_of(&caller);
        if LASTING.contains(&request.uri().path()) {
            let message = format!("{} has {STAYS} event streams and parties connected", caller.name);
            let full = |_| failure(ApiError::new(ErrorCode::TooManyRequests, message).hint("Close one first."));
            stay = Some(Arc::new(share.stays.try_acquire_owned().map_err(full)?));
        }
        turn = share.turns.acquire_owned().await.ok();
    }
    if !caller.may_change_anything() {
        DefaultBodyLimit::max(VIEWER_LIMIT_MIB << 20).apply(&mut request);
    }
    request.extensions_mut().insert(Stay(stay));
    request.extensions_mut().insert(caller);
    // A command goes on when its client has gone, and keeps its turn meanwhile.
    let answer = tokio::spawn(async move { (next.run(request).await, turn).0 }).await;
    answer.map_err(|error| failure(ApiError::new(ErrorCode::Internal, error.to_string())))
}

pub async fn admit_stranger(
    State(gate): State<Arc<Gate>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Response> {
    let address = gate.address(peer, request.headers());
    gate.strangers.take(&Allowance::network(address)).map_err(too_many)?;
    request.extensions_mut().insert(Caller::stranger(address));
    // Nobody unknown holds a connection by sending a body slowly.
    let late =
        |_| refuse(StatusCode::REQUEST_TIMEOUT, ApiError::new(ErrorCode::InvalidRequest, "The sign-in took too long"));
    tokio::time::timeout(3 * WINDOW, next.run(request)).await.map_err(late)
}

fn too_many(wait: Duration) -> Response {
    let error = ApiError::too_many("There have been too many requests", wait);
    ([(RETRY_AFTER, (wait.as_secs() + 1).to_string())], failure(error)).into_response()
}
