//! `harebell token`.

use clap::Subcommand;
use harebell_engine::api::{ApiError, CreateToken, ErrorCode, GetAccount, ListTokens, RevokeToken, SignIn, SignOut};

use crate::output::{note, or_dash, table, time, word};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List sign-ins and API tokens
    List {
        /// In place of your own
        #[arg(long, value_name = "NAME")]
        user: Option<String>,
    },
    /// Make an API token, and print it once. Through a service, your password is asked for, or read from standard input
    Create {
        /// What it is for
        name: String,
        /// For this user, in place of yourself
        #[arg(long, value_name = "NAME")]
        user: Option<String>,
        /// Such as 90d [default: until it is revoked]
        #[arg(long, value_name = "TIME")]
        lifetime: Option<String>,
    },
    /// End a sign-in or an API token
    Revoke { id: i64 },
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    match command {
        Command::List { user } => session.output.result(&session.run(ListTokens { user }).await?, |list| {
            let rows = list.tokens.iter().map(|it| {
                let expires = it.expires_at.map_or("never".into(), time);
                [
                    it.id.to_string(),
                    it.user.clone(),
                    word(&it.kind),
                    it.name.clone(),
                    or_dash(it.used_at.map(time)),
                    expires,
                ]
            });
            table(["ID", "USER", "KIND", "NAME", "LAST USED", "EXPIRES"], &[0], rows)
        }),
        Command::Create { name, user, lifetime } => {
            let request = || CreateToken { name: name.clone(), user: user.clone(), lifetime: lifetime.clone() };
            let made = match (session.run(request()).await, session.remote()) {
                // One token cannot make another.
                (Err(error), Some(remote)) if error.code == ErrorCode::PasswordRequired => {
                    let name = session.run(GetAccount {}).await?.name;
                    let password = session.unless_stopped(prompt::password()).await?;
                    remote.use_token(Some(session.run(SignIn { name, password }).await?.token));
                    let made = session.run(request()).await;
                    session.run(SignOut {}).await.and(made)?
                }
                (made, _) => made?,
            };
            note(format!("Token {} of {}, which is not shown again:", made.id, made.user));
            session.output.result(&made, |made| vec![made.token.expose().into()])
        }
        Command::Revoke { id } => {
            session.output.result(&session.run(RevokeToken { id }).await?, |_| vec![format!("Revoked the token {id}.")])
        }
    }
}
