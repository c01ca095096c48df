//! The error that every face gets: a code for programs, and a message and a next step for people.

use std::path::Path;

use harebell_broker::BrokerError;
use harebell_broker::local::LocalError;
use harebell_broker::wire::WireError;
use harebell_model::diagnostic::Diagnostic;
use harebell_model::edit::Refusal;
use harebell_store::StoreError;
use harebell_store::copies::Flaw;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) type Result<T> = std::result::Result<T, ApiError>;

#[derive(Debug, Clone, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
    pub hint: Option<String>,
    /// The problems of an invalid solution.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidRequest,
    UnknownCommand,
    Forbidden,
    SignInRequired,
    TooManyRequests,
    ServiceUnreachable,
    NotFound,
    Ambiguous,
    Conflict,
    InvalidSolution,
    InvalidEdit,
    ConfirmationRequired,
    PasswordRequired,
    BrokerUnreachable,
    LoginRefused,
    VhostMissing,
    AccessRefused,
    ManagementUnavailable,
    BrokerFailed,
    Tls,
    LocalNode,
    Unsupported,
    Locked,
    StalePlan,
    NotDeployed,
    NotAllowed,
    Undelivered,
    NotificationFailed,
    Storage,
    Cancelled,
    Internal,
}

impl ApiError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, diagnostics: Vec::new() }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// `consequence` completes "…, so ".
    pub(crate) fn invalid_solution(diagnostics: Vec<Diagnostic>, consequence: &str) -> Self {
        let errors = match diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() {
            1 => "1 error".into(),
            count => format!("{count} errors"),
        };
        Self {
            diagnostics,
            ..Self::new(ErrorCode::InvalidSolution, format!("The solution has {errors}, so {consequence}"))
        }
    }

    /// From a reason that would complete a sentence.
    pub(crate) fn invalid_request(reason: String) -> Self {
        let mut letters = reason.chars();
        Self::new(
            ErrorCode::InvalidRequest,
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>(),
        )
    }

    pub fn sign_in_required() -> Self {
        Self::new(ErrorCode::SignInRequired, "You are not signed in, or the token has expired or been revoked")
            .hint("Sign in, with `harebell login` at a terminal, or give an API token.")
    }

    pub fn too_many(message: &str, wait: std::time::Duration) -> Self {
        let (seconds, minutes) = (wait.as_secs() + 1, wait.as_secs() / 60 + 1);
        let wait = if seconds > 90 { format!("{minutes} minutes") } else { format!("{seconds} s") };
        Self::new(ErrorCode::TooManyRequests, message).hint(format!("Try again in {wait}."))
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, "Cancelled")
    }

    pub(crate) fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "internal error");
        Self::new(ErrorCode::Internal, format!("Harebell has a fault: {cause}"))
            .hint("The log in the data folder says more.")
    }

    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| {
            Self::new(ErrorCode::Storage, format!("Cannot use {}: {error}", path.display())).hint(
                "Check that the data folder can be written and its disk has room, or name another with --data-dir.",
            )
        }
    }
}

impl From<BrokerError> for ApiError {
    fn from(error: BrokerError) -> Self {
        let code = match error {
            BrokerError::Unreachable { .. } | BrokerError::Disconnected { .. } => ErrorCode::BrokerUnreachable,
            BrokerError::LoginRefused { .. } => ErrorCode::LoginRefused,
            BrokerError::VhostMissing { .. } => ErrorCode::VhostMissing,
            BrokerError::AccessRefused { .. } => ErrorCode::AccessRefused,
            BrokerError::ManagementUnavailable { .. } => ErrorCode::ManagementUnavailable,
            BrokerError::NotFound { .. } => ErrorCode::NotFound,
            BrokerError::Locked { .. } => ErrorCode::Locked,
            BrokerError::Failed { .. } | BrokerError::Occupied { .. } => ErrorCode::BrokerFailed,
            BrokerError::Tls { .. } => ErrorCode::Tls,
            BrokerError::Changed { .. } => ErrorCode::StalePlan,
            BrokerError::Stopped => ErrorCode::Cancelled,
        };
        Self::new(code, error.to_string()).hint(error.hint())
    }
}

impl From<harebell_party::Error> for ApiError {
    fn from(error: harebell_party::Error) -> Self {
        use harebell_party::Error::*;
        let (code, hint) = match &error {
            Broker(fault) => return harebell_party::hosting::cause(fault).into(),
            Service { status: None | Some(500..), .. } => (ErrorCode::BrokerUnreachable, None),
            Service { status: Some(401 | 403), .. } => (ErrorCode::Forbidden, None),
            Service { status: Some(404), .. } => (ErrorCode::NotFound, None),
            Service { status: Some(409), .. } => (ErrorCode::NotDeployed, None),
            Drained => return Self::cancelled(),
            NotDeployed { .. } => (ErrorCode::NotDeployed, Some("Deploy the solution to this group first.")),
            UnknownParty { .. } => (ErrorCode::NotFound, Some("Check the name. A new party must be deployed first.")),
            NotAllowed { .. } | ConditionNotMet { .. } => {
                (ErrorCode::NotAllowed, Some("A party goes by the design that is deployed."))
            }
            Refused { kept: true, .. } | Unanswered { kept: true, .. } => {
                (ErrorCode::Undelivered, Some("Collect the copy, and resubmit it to the parties that lack it."))
            }
            Refused { .. } | Unanswered { .. } | NotSent { .. } => (ErrorCode::Undelivered, None),
            _ => (ErrorCode::InvalidRequest, None),
        };
        Self { hint: hint.map(String::from), ..Self::new(code, error.to_string()) }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        let (code, hint) = match error {
            StoreError::Moved { .. } => {
                (ErrorCode::Conflict, "Look at the newest revision, and make the change again.")
            }
            StoreError::Busy => (ErrorCode::Locked, "Try again, and close any other program that has it open."),
            StoreError::NoAdministrator => {
                (ErrorCode::NotAllowed, "Make another user an administrator of the whole service first.")
            }
            StoreError::NameTaken { .. } | StoreError::UserExists { .. } => {
                (ErrorCode::Conflict, "Choose another name.")
            }
            StoreError::TooLarge { .. } => {
                (ErrorCode::InvalidEdit, "Split it, or shorten its samples and descriptions.")
            }
            StoreError::Refused { flaw: Flaw::Newer, .. } | StoreError::Unreadable { .. } => {
                (ErrorCode::Storage, "Use the newest Harebell.")
            }
            StoreError::Refused { .. } | StoreError::Damaged(_) => (
                ErrorCode::Storage,
                "Put a backup in its place with `harebell restore-backup FILE`, which keeps this file, or start \
                 afresh with another --data-dir.",
            ),
            StoreError::OpenInEarlier { .. } => {
                (ErrorCode::Locked, "Close its window or stop its service, then start this one again.")
            }
            StoreError::Open { .. } | StoreError::Sql(_) => {
                (ErrorCode::Storage, "Check that the data folder can be written and its disk has room.")
            }
        };
        Self::new(code, error.to_string()).hint(hint)
    }
}

impl From<LocalError> for ApiError {
    fn from(error: LocalError) -> Self {
        Self { hint: error.hint(), ..Self::new(ErrorCode::LocalNode, error.to_string()) }
    }
}

impl From<WireError> for ApiError {
    fn from(error: WireError) -> Self {
        Self::new(ErrorCode::Storage, error.to_string())
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        Self::new(ErrorCode::InvalidEdit, refusal.0)
    }
}
