//! Commands and events over HTTP.

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures::{StreamExt, stream};
use harebell_engine::api::{ApiError, ErrorCode, SignIn};
use harebell_engine::{Caller, Engine, Request};

use super::guard::Stay;
use super::{BODY_LIMIT_MIB, SIGN_IN_BYTES, VIEWER_LIMIT_MIB};

type Body = Result<Bytes, BytesRejection>;

pub async fn call(
    State(engine): State<Engine>,
    Extension(caller): Extension<Caller>,
    Path(command): Path<String>,
    body: Body,
) -> Result<Response, Response> {
    let body = body.map_err(|rejection| {
        let error = ApiError::new(ErrorCode::InvalidRequest, rejection.body_text());
        let limits = format!("A request may hold {BODY_LIMIT_MIB} MiB, a viewer's {VIEWER_LIMIT_MIB} MiB, and a sign-in {SIGN_IN_BYTES} bytes.");
        refuse(rejection.status(), error.hint(limits))
    })?;
    let request = serde_json::from_slice(&body).map_err(|error| {
        let error = ApiError::new(ErrorCode::InvalidRequest, format!("The request is not JSON: {error}"));
        failure(error.hint("Send a JSON object, `{}` at the least."))
    })?;
    let answer: Box<str> = engine.call(&caller, &command, request).await.map_err(failure)?.into();
    // `Json` would copy it, and it can be many megabytes.
    Ok(([(CONTENT_TYPE, "application/json")], answer).into_response())
}

pub async fn sign_in(engine: State<Engine>, stranger: Extension<Caller>, body: Body) -> Result<Response, Response> {
    call(engine, stranger, Path(SignIn::NAME.into()), body).await
}

pub async fn events(
    State(engine): State<Engine>,
    Extension(caller): Extension<Caller>,
    stay: Extension<Stay>,
) -> impl IntoResponse {
    let events = engine.events(&caller).map(move |event| {
        let _held = &stay;
        sse::Event::default().json_data(event)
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
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
    (status, challenge, Json(error)).into_response()
}

/// 401 is kept for this server's own sign-in: a broker that refuses a login is a bad gateway.
pub fn failure(error: ApiError) -> Response {
    use ErrorCode::*;
    let status = match error.code {
        InvalidRequest | Ambiguous => StatusCode::BAD_REQUEST,
        SignInRequired => StatusCode::UNAUTHORIZED,
        TooManyRequests => StatusCode::TOO_MANY_REQUESTS,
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
        | ServiceUnreachable
        | LocalNode => StatusCode::BAD_GATEWAY,
        Storage | Internal => StatusCode::INTERNAL_SERVER_ERROR,
    };
    refuse(status, error)
}
