//! Commands and events over HTTP.

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use harebell_engine::api::{ApiError, ErrorCode};
use harebell_engine::{Caller, Engine};
use tokio::sync::broadcast::error::RecvError;

use super::BODY_LIMIT_MIB;

pub async fn call(
    State(engine): State<Engine>,
    Path(command): Path<String>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Response> {
    let body = body.map_err(|rejection| {
        let error = ApiError::new(ErrorCode::InvalidRequest, rejection.body_text());
        refuse(rejection.status(), error.hint(format!("A request may hold {BODY_LIMIT_MIB} MiB.")))
    })?;
    let request = serde_json::from_slice(&body).map_err(|error| {
        let error = ApiError::new(ErrorCode::InvalidRequest, format!("The request is not JSON: {error}"));
        failure(error.hint("Send a JSON object, `{}` at the least."))
    })?;
    let result = engine.call(&Caller::local(), &command, request).await;
    result.map(|response| Json(response).into_response()).map_err(failure)
}

pub async fn events(State(engine): State<Engine>) -> impl IntoResponse {
    let events = stream::unfold(engine.events(), async |mut events| {
        loop {
            match events.recv().await {
                Ok(event) => return Some((sse::Event::default().json_data(event), events)),
                // Events only hasten what a client also polls for.
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return None,
            }
        }
    });
    // Some clients report the connection only at its first bytes.
    let greeting = stream::iter([Ok(sse::Event::default().comment("connected"))]);
    Sse::new(greeting.chain(events)).keep_alive(KeepAlive::default())
}

pub async fn wrong_method() -> Response {
    let error = ApiError::new(ErrorCode::InvalidRequest, "This path does not take that method");
    refuse(StatusCode::METHOD_NOT_ALLOWED, error.hint("Commands take POST, and /api/events takes GET."))
}

pub fn refuse(status: StatusCode, error: ApiError) -> Response {
    (status, Json(error)).into_response()
}

/// Never 401, which is kept for this server's token: a broker that refuses a login is a bad gateway.
fn failure(error: ApiError) -> Response {
    use ErrorCode::*;
    let status = match error.code {
        InvalidRequest | Ambiguous => StatusCode::BAD_REQUEST,
        Forbidden => StatusCode::FORBIDDEN,
        UnknownCommand | NotFound => StatusCode::NOT_FOUND,
        Conflict | Locked | StalePlan | NotDeployed | Cancelled => StatusCode::CONFLICT,
        InvalidSolution | InvalidEdit | NotAllowed | Unsupported => StatusCode::UNPROCESSABLE_ENTITY,
        ConfirmationRequired | PasswordRequired => StatusCode::PRECONDITION_REQUIRED,
        BrokerUnreachable
        | LoginRefused
        | VhostMissing
        | AccessRefused
        | ManagementUnavailable
        | BrokerFailed
        | Undelivered
        | NotificationFailed
        | Tls
        | LocalNode => StatusCode::BAD_GATEWAY,
        Storage | Internal => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refuse(status, error)
}
