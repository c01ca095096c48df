//! Loopback keeps out other machines. These keep out other users of this one, and web pages in its browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::http::{HeaderName, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use harebell_engine::api::{ApiError, ErrorCode};
use subtle::ConstantTimeEq;

use super::api::refuse;

pub async fn require_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let given = header(&request, AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    if bool::from(given.as_bytes().ct_eq(token.as_bytes())) {
        return next.run(request).await;
    }
    let error = ApiError::new(ErrorCode::Forbidden, "The access token is missing or wrong")
        .hint("Open the address that `harebell serve` printed. It changes at every start.");
    ([(WWW_AUTHENTICATE, "Bearer")], refuse(StatusCode::UNAUTHORIZED, error)).into_response()
}

/// A foreign page shows in `Origin`, or in `Host` when its own name has been pointed at this machine.
pub async fn require_own_origin(request: Request, next: Next) -> Response {
    let allowed = header(&request, HOST).filter(|host| is_loopback(host)).is_some_and(|host| {
        request.headers().get(ORIGIN).is_none_or(|origin| origin.as_bytes() == format!("http://{host}").as_bytes())
    });
    let response = if allowed {
        next.run(request).await
    } else {
        let error = ApiError::new(ErrorCode::Forbidden, "Harebell answers only its own page, at a loopback address")
            .hint("Open the address that `harebell serve` printed.");
        refuse(StatusCode::FORBIDDEN, error)
    };
    ([(X_CONTENT_TYPE_OPTIONS, "nosniff"), (CACHE_CONTROL, "no-store")], response).into_response()
}

/// Any port will do, since a tunnel may have its own.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    })
}

fn header(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
