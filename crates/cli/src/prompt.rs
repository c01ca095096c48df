//! Questions to the person at the terminal. They go to standard error, so that results stay clean.

use std::io::{self, IsTerminal, Write};

use harebell_engine::api::{ApiError, ErrorCode, Password};
use tokio_util::sync::CancellationToken;

use crate::output::printable;

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub async fn line(question: &str) -> Result<String, ApiError> {
    let _ = write!(io::stderr(), "{} ", printable(question));
    Ok(read(first_line).await?.trim().to_owned())
}

/// Asks without echo at a terminal, and otherwise takes the first line of standard input.
pub async fn password() -> Result<Password, ApiError> {
    secret("Password: ").await
}

/// At a terminal it is asked for twice.
pub async fn new_password() -> Result<Password, ApiError> {
    let password = secret("New password: ").await?;
    if io::stdin().is_terminal() && secret("Again: ").await?.expose() != password.expose() {
        return Err(ApiError::new(ErrorCode::InvalidRequest, "The two passwords differ, so nothing was changed"));
    }
    Ok(password)
}

async fn secret(question: &'static str) -> Result<Password, ApiError> {
    let typed = if io::stdin().is_terminal() {
        read(move || rpassword::prompt_password(question)).await?
    } else {
        read(first_line).await?
    };
    if typed.is_empty() {
        return Err(ApiError::new(ErrorCode::PasswordRequired, "No password was given")
            .hint("Type it when asked, or pipe it to standard input."));
    }
    Ok(typed.into())
}

fn first_line() -> io::Result<String> {
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}

async fn read(reader: impl FnOnce() -> io::Result<String> + Send + 'static) -> Result<String, ApiError> {
    let answer = tokio::task::spawn_blocking(reader).await.map_err(io::Error::from).flatten();
    answer.map_err(|error| match error.kind() {
        io::ErrorKind::Interrupted => ApiError::new(ErrorCode::Cancelled, "Interrupted"),
        _ => ApiError::new(ErrorCode::InvalidRequest, format!("Cannot read the answer: {error}")),
    })
}

/// Succeeds on `--yes`, or on a yes at the terminal.
pub async fn approve(is_given: bool, stop: &CancellationToken, question: &str) -> Result<(), ApiError> {
    if !is_given && !is_possible() {
        let message = format!("Nothing was changed, because there is no terminal at which to ask: {question}");
        return Err(ApiError::new(ErrorCode::ConfirmationRequired, message).hint("Add --yes to go ahead."));
    }
    let asking = async { if is_given { Ok("yes".into()) } else { line(&format!("{question} [y/N]")).await } };
    match stop.run_until_cancelled(asking).await.transpose()?.map(|answer| answer.to_lowercase()).as_deref() {
        Some("y" | "yes") => Ok(()),
        Some(_) => Err(ApiError::new(ErrorCode::Cancelled, "Nothing was changed")),
        None => Err(ApiError::new(ErrorCode::Cancelled, "Interrupted")),
    }
}
