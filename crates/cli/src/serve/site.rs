//! Keeps out other sites' pages in a user's browser. One shows in `Origin`, or in `Host` when its own name has been
//! pointed at this machine.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use harebell_engine::api::{ApiError, ErrorCode};
use url::Url;

use super::api::failure;

pub struct Site {
    pub scheme: &'static str,
    /// With none, it is for this machine alone.
    pub urls: Vec<Url>,
}

pub async fn require_own_origin(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(|host| site.is_host(host));
    let is_own =
        |host| headers.get(ORIGIN).is_none_or(|it| it.to_str().is_ok_and(|origin| site.is_origin(origin, host)));
    let response = if host.is_some_and(is_own) {
        next.run(request).await
    } else {
        let error = ApiError::new(ErrorCode::Forbidden, "Harebell answers only its own page, at its own address");
        failure(error.hint("Open the address that `harebell serve` printed, or start that with this one as --url."))
    };
    ([(X_CONTENT_TYPE_OPTIONS, "nosniff"), (CACHE_CONTROL, "no-store")], response).into_response()
}

impl Site {
    /// Any port will do, since a tunnel or a proxy may have its own. Proxies and health probes ask by a number, which
    /// no other site can have as its name.
    fn is_host(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().to_lowercase();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.urls.is_empty(),
            Err(_) => name == "localhost" || self.urls.iter().any(|url| url.host_str() == Some(&name)),
        }
    }

    fn is_origin(&self, origin: &str, host: &str) -> bool {
        origin == format!("{}://{host}", self.scheme)
            || self.urls.iter().any(|url| url.origin().ascii_serialization() == origin)
    }
}

pub fn parse_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "https");
    url.filter(|url| url.as_str() == format!("{}/", url.origin().ascii_serialization()))
        .ok_or("write it like https://harebell.example.com, with a port if it has one, and no path")
}
