//! Harebell's window: the UI in a web view, joined to the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod instance;
mod menu;
mod notifications;

use std::path::{Path, PathBuf};

use clap::Parser;
use harebell_engine::api::ApiError;
use harebell_engine::{Backend, default_data_dir, logging};
use tauri::async_runtime::{block_on, spawn};
use tauri::{App, Manager, WebviewWindowBuilder};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

/// The system's keeps the memory of a large message for each thread that has handled one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Design, deploy, watch and mend messaging on RabbitMQ.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Where Harebell keeps its database, its logs and its private node [default: the platform's data folder]
    #[arg(long, env = "HAREBELL_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Work on a team service in place of the own database
    #[arg(long, env = "HAREBELL_SERVER", hide_env_values = true, value_name = "URL")]
    server: Option<String>,
    /// A PEM file with the authority that signed the service's certificate, if the system does not trust it
    #[arg(long, env = "HAREBELL_SERVER_CA", value_name = "FILE")]
    server_ca: Option<PathBuf>,
}

struct Opened {
    backend: Backend,
    data_dir: PathBuf,
    _log: logging::Guard,
}

fn main() {
    // Without the exit handlers of C libraries, which free what WebKit's drawing threads may still be using.
    signal_hook::low_level::exit(if run() { 0 } else { 1 });
}

/// Whether it ended well. By then the engine has stopped and the log is written.
fn run() -> bool {
    let mut arguments = Arguments::parse();
    arguments.server.take_if(|server| server.is_empty());
    let opened = block_on(open(&arguments)).map_err(|error| {
        let explanation = format!("{}\n\n{}", error.message, error.hint.unwrap_or_default());
        eprintln!("Harebell cannot start: {}", explanation.trim_end());
        explanation
    });
    let (mut builder, mut context) = (tauri::Builder::default(), tauri::generate_context!());
    if let Ok(opened) = &opened {
        builder = instance::keep_single(builder, &mut context, &opened.data_dir, arguments.server.as_deref());
    }
    let shown = builder
        .plugin(tauri_plugin_dialog::init())
        .menu(menu::build)
        .on_menu_event(menu::choose)
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::save_file,
            bridge::save_backup,
            bridge::service,
            menu::offer_in_menu
        ])
        .build(context)
        .and_then(|app| {
            exit_on_signal(&app)?;
            match &opened {
                Ok(opened) => show_window(&app, &opened.backend, &opened.data_dir)?,
                Err(explanation) => show_failure(&app, explanation),
            }
            Ok(app.run_return(|_, _| {}))
        });
    if let Ok(opened) = &opened {
        block_on(opened.backend.shutdown());
    }
    match shown {
        Ok(code) => code == 0 && opened.is_ok(),
        Err(error) => {
            eprintln!("Harebell cannot open its window: {error}");
            false
        }
    }
}

async fn open(arguments: &Arguments) -> Result<Opened, ApiError> {
    let data_dir = arguments.data_dir.clone().map_or_else(default_data_dir, Ok)?;
    let log = logging::init(&data_dir, tracing::Level::INFO)?;
    let backend = Backend::open(&data_dir, arguments.server.as_deref(), arguments.server_ca.as_deref()).await?;
    Ok(Opened { backend, data_dir, _log: log })
}

fn show_window(app: &App, backend: &Backend, data_dir: &Path) -> tauri::Result<()> {
    app.manage(backend.clone());
    // The main thread is outside the runtime.
    spawn(bridge::forward_events(app.handle().clone(), block_on(async { backend.events() })));
    let storage = if matches!(backend, Backend::Remote(_)) { "webview-service" } else { "webview" };
    WebviewWindowBuilder::from_config(app, &app.config().app.windows[0])?
        // What the page remembers, such as the open solution, belongs with the database that it refers to.
        .data_directory(std::path::absolute(data_dir.join(storage))?)
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
    if let Backend::Local(engine) = backend {
        engine.notify_desktop_with(notifications::show);
        block_on(async { engine.start_background() });
    }
    Ok(())
}

/// Someone who started Harebell from a launcher never sees standard error.
fn show_failure(app: &App, explanation: &str) {
    let handle = app.handle().clone();
    let dialog = app.dialog().message(explanation).title("Harebell cannot start").kind(MessageDialogKind::Error);
    dialog.show(move |_| handle.exit(1));
}

/// A signal leaves the way a closed window does, so the engine still stops the private node.
#[cfg(unix)]
fn exit_on_signal(app: &App) -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut signals = block_on(async { signal(kind) })?;
        let handle = app.handle().clone();
        spawn(async move {
            signals.recv().await;
            handle.exit(0);
        });
    }
    Ok(())
}

#[cfg(not(unix))]
fn exit_on_signal(_app: &App) -> std::io::Result<()> {
    Ok(())
}
