//! Requests and responses about users, sign-ins and API tokens.

use std::collections::BTreeMap;

pub use harebell_model::access::{Grant, Role};
pub use harebell_store::tokens::{Token, TokenKind};
pub use harebell_store::users::{AccessEntry, User};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::connections::api::Password;

/// The one command that needs no token.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SignIn {
    pub name: String,
    pub password: Password,
}

/// The token is not shown again.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct NewToken {
    pub id: i64,
    pub user: String,
    pub token: Password,
    pub expires_at: Option<i64>,
}

/// Revokes the token of this request.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SignOut {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetAccount {}

/// Each list of roles has also those that another includes, and those that hold more widely.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Account {
    pub name: String,
    /// Null for the owner of the database, who may do everything.
    pub user: Option<User>,
    /// That of this request.
    pub token: Option<Token>,
    /// For the whole service.
    pub roles: Vec<Role>,
    pub solutions: Vec<SolutionRoles>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SolutionRoles {
    pub id: String,
    pub name: String,
    /// For the whole solution.
    pub roles: Vec<Role>,
    pub groups: BTreeMap<String, Vec<Role>>,
}

/// It ends the user's other sign-ins.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ChangePassword {
    pub current: Password,
    pub new: Password,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListUsers {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Users {
    pub users: Vec<User>,
}

/// The first must be an administrator of the whole service. With that, the token that `serve` printed ends.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AddUser {
    pub name: String,
    /// Left out for a program, which has only API tokens.
    pub password: Option<Password>,
    /// Where the user's subscriptions are sent.
    pub email: Option<String>,
    pub grants: Option<Vec<Grant>>,
}

/// What is left out stays.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ChangeUser {
    pub name: String,
    /// It ends the user's sign-ins.
    pub password: Option<Password>,
    /// Empty removes it.
    pub email: Option<String>,
    /// Neither the password nor a token of a disabled user is taken.
    pub disabled: Option<bool>,
    pub grant: Option<Vec<Grant>>,
    pub revoke: Option<Vec<Grant>>,
}

/// With their tokens, subscriptions and private rules. The audit trail keeps the name.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RemoveUser {
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListAccess {
    /// Only entries with a lower id.
    pub before: Option<i64>,
    /// 100 when left out.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AccessLog {
    /// Newest first.
    pub entries: Vec<AccessEntry>,
}

/// Sign-ins and API tokens that have not expired.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListTokens {
    /// When left out, one's own. Another user's are for administrators.
    pub user: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Tokens {
    pub tokens: Vec<Token>,
}

/// An API token has the roles of its user, as they are at each request.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CreateToken {
    /// What it is for.
    pub name: String,
    /// When left out, oneself.
    pub user: Option<String>,
    /// Such as `90d`. When left out, it holds until it is revoked.
    pub lifetime: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RevokeToken {
    pub id: i64,
}
