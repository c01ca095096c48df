//! Failed messages.

mod choice;
mod finding;
mod reading;
mod resubmitting;
mod sources;
mod tidying;

use clap::Subcommand;
use harebell_engine::api::ApiError;

use crate::Exit;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Sources(sources::Command),
    #[command(flatten)]
    Finding(finding::Command),
    #[command(flatten)]
    Reading(reading::Command),
    #[command(flatten)]
    Resubmitting(resubmitting::Command),
    #[command(flatten)]
    Tidying(tidying::Command),
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    match command {
        Command::Sources(command) => sources::run(session, command).await,
        Command::Finding(command) => finding::run(session, command).await.map(|()| Exit::Done),
        Command::Reading(command) => reading::run(session, command).await.map(|()| Exit::Done),
        Command::Resubmitting(command) => resubmitting::run(session, command).await,
        Command::Tidying(command) => tidying::run(session, command).await,
    }
}

fn exit(is_whole: bool) -> Exit {
    if is_whole { Exit::Done } else { Exit::Partial }
}

/// Reads one of the API's words, such as `message_type`, also with a hyphen.
fn keyword<T: serde::de::DeserializeOwned>(word: &str) -> Result<T, String> {
    serde_json::from_value(word.to_lowercase().replace('-', "_").into()).map_err(|error| error.to_string())
}

/// The first line, as far as it fits a column.
fn short(text: &str, characters: usize) -> String {
    text.lines().next().unwrap_or_default().chars().take(characters).collect()
}
