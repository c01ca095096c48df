//! `harebell user`.

use clap::{Args, Subcommand};
use harebell_engine::api::{
    AddUser, ApiError, ChangeUser, Grant, Keyword, ListAccess, ListUsers, RemoveUser, Role, User,
};

use crate::output::{or_dash, table, time};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the users and their roles
    List,
    /// Add a user. The password is asked for, or read from standard input. The first user must be an administrator
    Add {
        name: String,
        /// Where subscriptions are sent
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
        /// For a program, which has only API tokens
        #[arg(long)]
        no_password: bool,
        /// It holds in the group of -g, in the solution of -s, or else everywhere. It may be repeated
        #[arg(long = "role", value_name = ROLES, value_delimiter = ',', value_parser = Role::from_word)]
        roles: Vec<Role>,
    },
    /// Give roles in the group of -g, in the solution of -s, or else everywhere
    Grant(Roles),
    /// Take roles away, where they were given
    Revoke(Roles),
    /// Change a user
    #[command(arg_required_else_help = true)]
    Set {
        name: String,
        /// Empty removes it
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
        /// Ask for a new password, or read it from standard input. That ends the user's sign-ins
        #[arg(long)]
        password: bool,
        #[arg(long, value_name = "true|false")]
        disabled: Option<bool>,
    },
    /// Remove a user, with their tokens, subscriptions and private rules
    Remove { name: String },
    /// List sign-ins and changes to users and tokens, newest first
    Log {
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
        /// Only entries with a lower number
        #[arg(long, value_name = "ENTRY")]
        before: Option<i64>,
    },
}

const ROLES: &str = "viewer|operator|reader|designer|deployer|administrator";

#[derive(Args)]
pub struct Roles {
    name: String,
    #[arg(required = true, value_name = ROLES, value_delimiter = ',', value_parser = Role::from_word)]
    roles: Vec<Role>,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (scope, output) = (session.scope(), session.output);
    let grants = |roles: Vec<Role>| {
        Some(
            roles
                .into_iter()
                .map(|role| Grant { role, solution: scope.solution.clone(), group: scope.group.clone() })
                .collect(),
        )
    };
    let password = async |is_wanted: bool| match is_wanted {
        true => session.unless_stopped(prompt::new_password()).await.map(Some),
        false => Ok(None),
    };
    let user = match command {
        Command::List => return output.result(&session.run(ListUsers {}).await?, |it| list(&it.users)),
        Command::Add { name, email, no_password, roles } => {
            session.run(AddUser { name, email, password: password(!no_password).await?, grants: grants(roles) }).await?
        }
        Command::Grant(Roles { name, roles }) => {
            session.run(ChangeUser { name, grant: grants(roles), ..Default::default() }).await?
        }
        Command::Revoke(Roles { name, roles }) => {
            session.run(ChangeUser { name, revoke: grants(roles), ..Default::default() }).await?
        }
        Command::Set { name, email, password: is_new, disabled } => {
            session
                .run(ChangeUser { name, email, password: password(is_new).await?, disabled, ..Default::default() })
                .await?
        }
        Command::Remove { name } => {
            session.approve(&format!("Remove {name}, with their tokens, subscriptions and private rules?")).await?;
            return output
                .result(&session.run(RemoveUser { name: name.clone() }).await?, |_| vec![format!("Removed {name}.")]);
        }
        Command::Log { limit, before } => {
            return output.result(&session.run(ListAccess { before, limit: Some(limit) }).await?, |log| {
                let rows =
                    log.entries.iter().map(|it| [it.id.to_string(), time(it.at), it.author.clone(), it.detail.clone()]);
                table(["ENTRY", "AT", "BY", "WHAT"], &[0], rows)
            });
        }
    };
    output.result(&user, |user| list(std::slice::from_ref(user)))
}

fn list(users: &[User]) -> Vec<String> {
    if users.is_empty() {
        return vec!["There are no users. Add the first with `harebell user add NAME --role administrator`.".into()];
    }
    let rows = users.iter().map(|user| {
        let access = match user {
            User { disabled: true, .. } => "disabled",
            User { has_password: true, .. } => "password",
            _ => "tokens only",
        };
        [user.name.clone(), or_dash(user.email.as_ref()), access.into(), describe_grants(user)]
    });
    table(["USER", "E-MAIL", "ACCESS", "ROLES"], &[], rows)
}

pub fn describe_grants(user: &User) -> String {
    let grants: Vec<_> = user.grants.0.iter().map(Grant::to_string).collect();
    if grants.is_empty() { "none".into() } else { grants.join(", ") }
}
