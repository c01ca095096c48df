//! One window for each database or service: a second start raises the first. Each remembers its own size.

use std::path::Path;

use sha2::{Digest, Sha256};
use tauri::{AppHandle, Builder, Context, Manager, Wry};
use tauri_plugin_window_state::StateFlags;

pub fn keep_single(
    builder: Builder<Wry>,
    context: &mut Context,
    data_dir: &Path,
    server: Option<&str>,
) -> Builder<Wry> {
    let folder = data_dir.canonicalize().unwrap_or_else(|_| data_dir.into());
    let server = server.unwrap_or("").trim_end_matches('/');
    let digest = Sha256::new().chain_update(folder.as_os_str().as_encoded_bytes()).chain_update(server);
    // Both plugins tell applications apart by this.
    context.config_mut().identifier += &format!(".w{:.12x}", digest.finalize());
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    builder
        .plugin(tauri_plugin_single_instance::init(|app, _, _| raise(app)))
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(remembered).build())
}

fn raise(app: &AppHandle) {
    for window in app.webview_windows().values() {
        if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
            tracing::warn!(%error, "The window could not be raised");
        }
    }
}
