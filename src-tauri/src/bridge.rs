//! All that the page can ask of the program, and all that it hears from it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use harebell_engine::api::{ApiError, ErrorCode, Event};
use harebell_engine::{Caller, Engine};
use serde_json::Value;
use serde_json::value::RawValue;
use tauri::{AppHandle, Emitter, State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::broadcast::{Receiver, error::RecvError};
use tokio::sync::oneshot;

const EVENT_CHANNEL: &str = "harebell";

#[tauri::command]
pub async fn call(engine: State<'_, Engine>, command: String, request: Value) -> Result<Box<RawValue>, ApiError> {
    engine.call(&Caller::local(), &command, request).await
}

/// Saves where the user says, never where the page says. False when the dialog was dismissed.
#[tauri::command]
pub async fn save_file(window: WebviewWindow, suggested_name: String, base64: String) -> Result<bool, ApiError> {
    let contents =
        BASE64_STANDARD.decode(base64).map_err(|error| ApiError::new(ErrorCode::InvalidRequest, error.to_string()))?;
    let (answer, chosen) = oneshot::channel();
    let dialog = window.dialog().file().set_parent(&window).set_file_name(suggested_name.replace(['/', '\\'], "-"));
    dialog.save_file(move |path| drop(answer.send(path)));
    let Some(path) = chosen.await.ok().flatten().and_then(|path| path.into_path().ok()) else { return Ok(false) };

    tokio::fs::write(&path, contents).await.map_err(|error| {
        ApiError::new(ErrorCode::Storage, format!("Cannot write {}: {error}", path.display()))
            .hint("Choose another folder.")
    })?;
    Ok(true)
}

pub async fn forward_events(app: AppHandle, mut events: Receiver<Event>) {
    loop {
        match events.recv().await {
            Ok(event) => {
                if let Err(error) = app.emit(EVENT_CHANNEL, event) {
                    tracing::warn!(%error, "An event did not reach the window");
                }
            }
            // Events only hasten what the page also polls for.
            Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return,
        }
    }
}
