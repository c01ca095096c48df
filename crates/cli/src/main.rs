//! Harebell's command line. It only translates: arguments into the engine's requests, and responses into text.

mod arguments;
mod commands;
mod output;
mod prompt;
mod serve;
mod session;

use std::process::ExitCode;

use harebell_engine::api::{ApiError, ErrorCode};
use harebell_engine::{Backend, default_data_dir, logging, require_database};
use tokio_util::sync::CancellationToken;
use tracing::Level;

use crate::arguments::{Arguments, Command};
use crate::output::Output;
use crate::session::Session;

/// The system's keeps the memory of a large message for each thread that has handled one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit codes that scripts rely on.
#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Changes = 3,
    Partial = 4,
}

fn main() -> ExitCode {
    let exit = match Arguments::read() {
        Ok(arguments) => {
            let output = Output { json: arguments.options.json };
            start(arguments).unwrap_or_else(|error| {
                output.error(&error);
                Exit::Failed
            })
        }
        Err(error) => explain_usage(&error),
    };
    ExitCode::from(exit as u8)
}

fn start(arguments: Arguments) -> Result<Exit, ApiError> {
    if let Command::Shell(command) = &arguments.command {
        return commands::shell::run(command).map(|()| Exit::Done);
    }
    let runtime = tokio::runtime::Runtime::new().map_err(cannot_start)?;
    let result = runtime.block_on(run(arguments));
    // An interrupted prompt still waits for its line, and dropping the runtime would wait with it.
    runtime.shutdown_background();
    result
}

async fn run(Arguments { options, server, command }: Arguments) -> Result<Exit, ApiError> {
    let stop = stop_on_signal().map_err(cannot_start)?;
    let data_dir = options.data_dir.clone().map_or_else(default_data_dir, Ok)?;
    let level = match command {
        _ if options.verbose => Level::DEBUG,
        Command::Serve(_) => Level::INFO,
        _ => Level::WARN,
    };
    let _log = logging::init(&data_dir, level)?;
    let server = server.as_deref().filter(|server| !server.is_empty());
    if let Command::RestoreBackup(file) = command {
        if server.is_some() {
            return Err(ApiError::new(ErrorCode::Unsupported, "A backup cannot be restored through a service")
                .hint("Stop the service, and run this on its machine without --server."));
        }
        return commands::backup::restore(&data_dir, &options, &stop, file).await.map(|()| Exit::Done);
    }
    if matches!(command, Command::Backup(_)) && server.is_none() {
        require_database(&data_dir)?;
    }
    let session = Session::new(Backend::open(&data_dir, server, options.server_ca.as_deref()).await?, options, stop);
    let result = commands::run(&session, command).await;
    session.backend.shutdown().await;
    result
}

/// The first signal asks for an orderly stop. The second does not wait for it.
fn stop_on_signal() -> std::io::Result<CancellationToken> {
    let stop = CancellationToken::new();
    #[cfg(unix)]
    let listeners = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let listeners = [tokio::signal::windows::ctrl_c()?];

    for mut signals in listeners {
        let stop = stop.clone();
        tokio::spawn(async move {
            while signals.recv().await.is_some() {
                if stop.is_cancelled() {
                    std::process::exit(Exit::Failed as i32);
                }
                stop.cancel();
            }
        });
    }
    Ok(stop)
}

fn explain_usage(error: &clap::Error) -> Exit {
    // `--help` and `--version` arrive here too.
    let _ = error.print();
    if !error.use_stderr() {
        return Exit::Done;
    }
    if std::env::args_os().any(|argument| argument == "--json") {
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        output::error_as_json(&ApiError::new(ErrorCode::InvalidRequest, message).hint("See `harebell --help`."));
    }
    Exit::Usage
}

fn cannot_start(error: std::io::Error) -> ApiError {
    ApiError::new(ErrorCode::Internal, format!("Harebell cannot start: {error}"))
}
