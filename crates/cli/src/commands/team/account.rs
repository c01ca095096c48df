//! Signing in to a service, and one's own account there.

use clap::Subcommand;
use harebell_engine::Remote;
use harebell_engine::api::{ApiError, ChangePassword, CreateToken, ErrorCode, GetAccount, KeptIn, SignIn, SignOut};
use serde_json::json;

use super::users::describe_grants;
use crate::output::{note, or_dash, pairs, time};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Sign in to the service of --server. The password is asked for, or read from standard input
    Login {
        name: String,
        /// How long this machine stays signed in
        #[arg(long, default_value = "30d", value_name = "TIME")]
        lifetime: String,
    },
    /// Revoke this machine's token for the service
    Logout,
    /// Show who you are, and your roles
    Whoami,
    /// Change your own password on the service. The current one and the new one are asked for, or read as two lines
    Passwd,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    match command {
        Command::Login { name, lifetime } => login(session, name, lifetime).await,
        Command::Logout => {
            let (remote, outcome) = (service(session)?, session.run(SignOut {}).await);
            if outcome.as_ref().err().is_none_or(|error| error.code == ErrorCode::SignInRequired) {
                remote.keep_token(None).await;
            }
            session.output.result(&outcome?, |_| vec!["Signed out.".into()])
        }
        Command::Whoami => session.output.result(&session.run(GetAccount {}).await?, |account| match &account.user {
            None => vec![format!("{}, the owner of the database, who may do everything.", account.name)],
            Some(user) => pairs([
                ("User", user.name.clone()),
                ("E-mail", or_dash(user.email.as_ref())),
                ("Roles", describe_grants(user)),
                ("Token expires", account.token.as_ref().and_then(|it| it.expires_at).map_or("never".into(), time)),
            ]),
        }),
        Command::Passwd => {
            service(session)?;
            let current = session.unless_stopped(prompt::password()).await?;
            let new = session.unless_stopped(prompt::new_password()).await?;
            session
                .output
                .result(&session.run(ChangePassword { current, new }).await?, |_| vec!["Changed the password.".into()])
        }
    }
}

/// The sign-in is traded for an API token, which says in the list of tokens where it is kept.
async fn login(session: &Session, name: String, lifetime: String) -> Result<(), ApiError> {
    let (remote, password) = (service(session)?, session.unless_stopped(prompt::password()).await?);
    remote.use_token(Some(session.run(SignIn { name, password }).await?.token));
    let name = format!("Command line on {}", gethostname::gethostname().to_string_lossy());
    let made = session.run(CreateToken { name, user: None, lifetime: Some(lifetime) }).await;
    session.run(SignOut {}).await?;
    let made = made?;
    let kept_in = remote.keep_token(Some(made.token.clone())).await;
    let token = (kept_in == KeptIn::Memory).then(|| made.token.expose());
    token.inspect(|_| note("There is no keychain to keep the token in. Put it in HAREBELL_TOKEN:"));
    let result = json!({ "user": made.user, "expires_at": made.expires_at, "kept_in": kept_in, "token": token });
    session.output.result(&result, |_| vec![token.map_or_else(|| format!("Signed in as {}.", made.user), String::from)])
}

fn service(session: &Session) -> Result<&Remote, ApiError> {
    session.remote().ok_or_else(|| {
        ApiError::new(ErrorCode::InvalidRequest, "The own database needs no sign-in")
            .hint("Name a service with --server URL, or in HAREBELL_SERVER.")
    })
}
