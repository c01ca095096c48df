//! All that the page can ask of the program, and all that it hears from it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures::StreamExt;
use futures::stream::BoxStream;
use harebell_engine::Backend;
use harebell_engine::api::{ApiError, ErrorCode, Event};
use serde_json::Value;
use serde_json::value::RawValue;
use tauri::{AppHandle, Emitter, State, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::oneshot;

const EVENT_CHANNEL: &str = "harebell";

#[tauri::command]
pub async fn call(backend: State<'_, Backend>, command: String, request: Value) -> Result<Box<RawValue>, ApiError> {
    backend.call(&command, request).await
}

/// Saves where the user says, never where the page says. False when the dialog was dismissed.
#[tauri::command]
pub async fn save_file(window: WebviewWindow, suggested_name: String, base64: String) -> Result<bool, ApiError> {
    let contents =
        BASE64_STANDARD.decode(base64).map_err(|error| ApiError::new(ErrorCode::InvalidRequest, error.to_string()))?;
    let Some(path) = choose_file(&window, &suggested_name).await else { return Ok(false) };
    tokio::fs::write(&path, contents).await.map_err(|error| {
        ApiError::new(ErrorCode::Storage, format!("Cannot write {}: {error}", path.display()))
            .hint("Choose another folder.")
    })?;
    Ok(true)
}

/// False when the dialog was dismissed.
#[tauri::command]
pub async fn save_backup(
    window: WebviewWindow,
    backend: State<'_, Backend>,
    suggested_name: String,
) -> Result<bool, ApiError> {
    let Some(path) = choose_file(&window, &suggested_name).await else { return Ok(false) };
    backend.back_up(&path).await.map(|_| true)
}

async fn choose_file(window: &WebviewWindow, suggested_name: &str) -> Option<std::path::PathBuf> {
    let (answer, chosen) = oneshot::channel();
    let dialog = window.dialog().file().set_parent(window).set_file_name(suggested_name.replace(['/', '\\'], "-"));
    dialog.save_file(move |path| drop(answer.send(path)));
    chosen.await.ok()??.into_path().ok()
}

/// The address of the service, if the window works on one.
#[tauri::command]
pub fn service(backend: State<'_, Backend>) -> Option<String> {
    if let Backend::Remote(remote) = &*backend { Some(remote.url.to_string()) } else { None }
}

pub async fn forward_events(app: AppHandle, mut events: BoxStream<'static, Event>) {
    while let Some(event) = events.next().await {
        if let Event::Notice { title, text, .. } = event.clone() {
            tokio::task::spawn_blocking(move || {
                crate::notifications::show(&title, &text)
                    .map_err(|error| tracing::warn!(error, "A notification was not shown"))
            });
        }
        if let Err(error) = app.emit(EVENT_CHANNEL, event) {
            tracing::warn!(%error, "An event did not reach the window");
        }
    }
}
