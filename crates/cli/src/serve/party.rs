//! The WebSocket by which parties in other processes reach the memory topics.

use axum::extract::rejection::QueryRejection;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use futures::{SinkExt, StreamExt, TryStreamExt, future};
use harebell_engine::api::{ApiError, ErrorCode};
use harebell_engine::party::hosting::{FRAME_BYTES, Socket};
use harebell_engine::{Arrival, Caller, Engine};

use super::api::failure;
use super::guard::Stay;

pub fn routes() -> Router<Engine> {
    Router::new().route("/api/party", get(join))
}

async fn join(
    State(engine): State<Engine>,
    Extension(caller): Extension<Caller>,
    stay: Extension<Stay>,
    arrival: Result<Query<Arrival>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Response> {
    let invalid = |reason: String| {
        let hint = "This is a WebSocket for harebell-party. A proxy must pass the header Upgrade on.";
        failure(ApiError::new(ErrorCode::InvalidRequest, reason).hint(hint))
    };
    let Query(arrival) = arrival.map_err(|rejection| invalid(rejection.body_text()))?;
    let guest = engine.receive_guest(&caller, arrival).await.map_err(failure)?;
    let upgrade = upgrade.map_err(|rejection| invalid(rejection.body_text()))?;
    let serve = async move |socket| {
        guest.serve(frames(socket)).await;
        drop(stay);
    };
    Ok(upgrade.max_message_size(FRAME_BYTES).max_frame_size(FRAME_BYTES).on_upgrade(serve))
}

fn frames(socket: WebSocket) -> Socket {
    let (sink, stream) = socket.split();
    let sink = sink.sink_map_err(|error| error.to_string()).with(|frame: Vec<u8>| future::ok(Message::binary(frame)));
    let stream = stream.map_err(|error| error.to_string()).try_filter_map(|message| match message {
        Message::Binary(frame) => future::ok(Some(frame.into())),
        _ => future::ok(None),
    });
    Socket { sink: Box::pin(sink), stream: stream.boxed() }
}
