//! The UI's files. They hold no data, so they need no token.

use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use harebell_engine::api::{ApiError, ErrorCode};
use rust_embed::Embed;
use uuid::Uuid;

use super::api::refuse;

#[derive(Embed)]
#[folder = "../../ui/dist"]
struct Files;

const INDEX: &str = "index.html";
const NONCE_CARRIER: &str = r#"<style id="csp-nonce""#;

pub async fn file(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or(INDEX);
    match Files::get(name) {
        Some(file) if name == INDEX => index(&String::from_utf8_lossy(&file.data)),
        Some(file) => ([(CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response(),
        None => refuse(StatusCode::NOT_FOUND, ApiError::new(ErrorCode::NotFound, "There is no such page")),
    }
}

/// The editor injects styles, which the policy lets through only with the nonce that it finds on the carrier.
fn index(html: &str) -> Response {
    let nonce = Uuid::new_v4().simple();
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' blob:; \
         font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    let html = html.replacen(NONCE_CARRIER, &format!(r#"{NONCE_CARRIER} nonce="{nonce}""#), 1);
    ([(CONTENT_SECURITY_POLICY, policy), (REFERRER_POLICY, "no-referrer".into())], Html(html)).into_response()
}
