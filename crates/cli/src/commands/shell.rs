//! What a shell and `man` need to know of the commands. Neither opens the data folder.

use std::path::PathBuf;

use clap::{CommandFactory, Subcommand};
use harebell_engine::api::{ApiError, ErrorCode};

use crate::arguments::Arguments;
use crate::output;

#[derive(Subcommand)]
pub enum Command {
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write a man page for each command into a folder
    ManPages { folder: PathBuf },
}

pub fn run(command: &Command) -> Result<(), ApiError> {
    match command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "harebell", &mut script);
            output::print_raw(&script)
        }
        Command::ManPages { folder } => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
            .map_err(|error| {
                ApiError::new(ErrorCode::Storage, format!("Cannot write into {}: {error}", folder.display()))
                    .hint("Name a folder that you can write.")
            }),
    }
}
