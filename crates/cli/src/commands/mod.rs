//! One module for each family of commands: its arguments, its requests, and how its results read.

pub mod deploy;
pub mod design;
pub mod failed;
pub mod group;
pub mod local;
pub mod queues;
pub mod solution;

use std::io;
use std::path::Path;

use harebell_engine::api::{ApiError, ErrorCode};

use crate::arguments::Command;
use crate::session::Session;
use crate::{Exit, serve};

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    match command {
        Command::Solution(command) => return solution::run(session, command).await,
        Command::Plan(arguments) => return deploy::plan(session, arguments).await,
        Command::Deploy => return deploy::deploy(session).await,
        Command::Failed(command) => return failed::run(session, command).await,
        Command::Demo => local::demo(session).await?,
        Command::Connect(arguments) => group::connect(session, arguments).await?,
        Command::Design(command) => design::run(session, command).await?,
        Command::Group(command) => group::run(session, command).await?,
        Command::Password => group::password(session).await?,
        Command::Status => queues::status(session).await?,
        Command::Queues => queues::list(session).await?,
        Command::Purge(arguments) => queues::purge(session, arguments).await?,
        Command::Local(command) => local::run(session, command).await?,
        Command::Serve(arguments) => serve::run(session, arguments).await?,
    }
    Ok(Exit::Done)
}

fn unreadable(file: &Path, error: &io::Error) -> ApiError {
    let hint = match error.kind() {
        io::ErrorKind::InvalidData => "Save the file as UTF-8.",
        _ => "Check the path, and that you may read the file.",
    };
    ApiError::new(ErrorCode::InvalidRequest, format!("Cannot read {}: {error}", file.display())).hint(hint)
}
