//! One module for each family of commands: its arguments, its requests, and how its results read.

pub mod alerts;
pub mod backup;
pub mod cluster;
pub mod conditions;
pub mod deploy;
pub mod deployments;
pub mod design;
pub mod estate;
pub mod failed;
pub mod group;
pub mod history;
pub mod links;
pub mod local;
pub mod monitor;
pub mod parties;
pub mod plain;
pub mod problems;
pub mod route;
pub mod shell;
pub mod solution;
pub mod team;

use std::io;
use std::path::Path;

use harebell_engine::api::{ApiError, ErrorCode};

use crate::arguments::Command;
use crate::session::Session;
use crate::{Exit, serve};

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    match command {
        Command::Plan(arguments) => return deploy::plan(session, arguments).await,
        Command::Deploy(arguments) => return deploy::deploy(session, arguments).await,
        Command::Cluster(command) => return cluster::run(session, command).await,
        Command::Failed(command) => return failed::run(session, command).await,
        Command::Monitor(command) => return monitor::run(session, command).await,
        Command::Problems(command) => return problems::run(session, command).await,
        Command::Estate(command) => return estate::run(session, command).await,
        Command::Test(command) => return route::test(session, command).await,
        Command::Group(command) => return group::run(session, command).await,
        Command::Send(arguments) => return parties::send(session, arguments).await,
        Command::Receive(arguments) => parties::receive(session, arguments).await?,
        Command::Solution(command) => solution::run(session, command).await?,
        Command::Deployments(command) => deployments::run(session, command).await?,
        Command::Backup(file) => backup::back_up(session, file).await?,
        Command::RestoreBackup(_) | Command::Shell(_) => unreachable!("it runs before there is a session"),
        Command::Demo => local::demo(session).await?,
        Command::Connect(arguments) => group::connect(session, arguments).await?,
        Command::Design(command) => design::run(session, command).await?,
        Command::Plain(command) => plain::run(session, command).await?,
        Command::History(command) => history::run(session, command).await?,
        Command::Condition(command) => conditions::run(session, command).await?,
        Command::Route(arguments) => route::route(session, arguments).await?,
        Command::Link(command) => links::run(session, command).await?,
        Command::Password => group::password(session).await?,
        Command::Alert(command) => alerts::run(session, command).await?,
        Command::Channel(command) => alerts::channels::run(session, command).await?,
        Command::Local(command) => local::run(session, command).await?,
        Command::Serve(arguments) => serve::run(session, arguments).await?,
        Command::Account(command) => team::account::run(session, command).await?,
        Command::User(command) => team::users::run(session, command).await?,
        Command::Token(command) => team::tokens::run(session, command).await?,
    }
    Ok(Exit::Done)
}

fn read_text(file: &Path) -> Result<String, ApiError> {
    std::fs::read_to_string(file).map_err(|error| unreadable(file, &error))
}

fn unreadable(file: &Path, error: &io::Error) -> ApiError {
    let hint = match error.kind() {
        io::ErrorKind::InvalidData => "Save the file as UTF-8.",
        _ => "Check the path, and that you may read the file.",
    };
    ApiError::new(ErrorCode::InvalidRequest, format!("Cannot read {}: {error}", file.display())).hint(hint)
}
