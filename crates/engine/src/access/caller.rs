//! Who is asking.

use std::net::IpAddr;

use harebell_model::access::{Grant, Reach, Role, split_personal};
use harebell_store::groups::GroupKey;
use harebell_store::tokens::{Token, TokenKind};
use harebell_store::users::User;

use crate::error::{ApiError, ErrorCode, Result};

#[derive(Debug, Clone)]
pub struct Caller {
    /// As the audit trail has it.
    pub name: String,
    pub(super) grants: Vec<Grant>,
    pub(super) identity: Identity,
    pub(super) address: Option<IpAddr>,
}

#[derive(Debug, Clone)]
pub(super) enum Identity {
    Owner,
    /// The owner, through the token that `serve` printed. That holds only while there are no users.
    OwnerByToken,
    Stranger,
    User(Box<(User, Token)>),
}

impl Caller {
    /// The person at this machine, who can read the database anyway.
    pub fn local() -> Self {
        let name = ["USER", "USERNAME"].into_iter().find_map(|variable| std::env::var(variable).ok());
        let grants = vec![Grant::everywhere(Role::Administrator)];
        Self { name: name.unwrap_or_else(|| "local".into()), grants, identity: Identity::Owner, address: None }
    }

    /// Someone who may only sign in.
    pub fn stranger(address: IpAddr) -> Self {
        Self { name: address.to_string(), grants: Vec::new(), identity: Identity::Stranger, address: Some(address) }
    }

    pub(super) fn signed_in(user: User, token: Token, address: Option<IpAddr>) -> Self {
        Self {
            name: user.name.clone(),
            grants: user.grants.0.clone(),
            identity: Identity::User((user, token).into()),
            address,
        }
    }

    pub fn is_owner(&self) -> bool {
        matches!(self.identity, Identity::Owner | Identity::OwnerByToken)
    }

    pub(crate) fn is_administrator(&self) -> bool {
        self.may(Role::Administrator, Reach::Service)
    }

    pub fn may_change_anything(&self) -> bool {
        self.grants.iter().any(|grant| !matches!(grant.role, Role::Viewer | Role::Reader))
    }

    /// A person at a window or a browser, and no script.
    pub(crate) fn is_signed_in(&self) -> bool {
        self.token().is_some_and(|token| token.kind == TokenKind::SignIn)
    }

    pub(crate) fn user(&self) -> Option<&User> {
        if let Identity::User(both) = &self.identity { Some(&both.0) } else { None }
    }

    pub(super) fn token(&self) -> Option<&Token> {
        if let Identity::User(both) = &self.identity { Some(&both.1) } else { None }
    }

    pub(crate) fn user_id(&self) -> Option<i64> {
        self.user().map(|user| user.id)
    }

    /// Empty for the owner, who has no private rules.
    pub(crate) fn user_name(&self) -> &str {
        self.user().map_or("", |user| &user.name)
    }

    pub(crate) fn require_user(&self, deed: &str) -> Result<&User> {
        self.user().ok_or_else(|| {
            ApiError::new(ErrorCode::NotAllowed, format!("{deed} is for the users of a service"))
                .hint("Connect to one with --server, and sign in.")
        })
    }

    /// False for the name of a rule or a channel that is another user's own.
    pub(crate) fn may_see(&self, name: &str) -> bool {
        split_personal(name).1.is_none_or(|user| user == self.user_name())
    }

    pub(crate) fn may(&self, role: Role, reach: Reach) -> bool {
        self.grants.iter().any(|grant| grant.allows(role, reach))
    }

    pub(crate) fn may_in(&self, role: Role, key: &GroupKey) -> bool {
        self.may(role, Reach::Group(&key.solution, &key.group))
    }

    pub(crate) fn may_view(&self, key: &GroupKey) -> bool {
        self.may_in(Role::Viewer, key)
    }

    /// For the whole service. `deed` is the subject of a sentence.
    pub fn require(&self, role: Role, deed: &str) -> Result<()> {
        self.require_at(role, Reach::Service, deed)
    }

    pub(crate) fn require_in(&self, role: Role, key: &GroupKey, deed: &str) -> Result<()> {
        self.require_at(role, Reach::Group(&key.solution, &key.group), deed)
    }

    pub(crate) fn require_at(&self, role: Role, reach: Reach, deed: &str) -> Result<()> {
        if self.may(role, reach) {
            return Ok(());
        }
        self.require_known()?;
        let place = match reach {
            Reach::Service => " for the whole service".into(),
            Reach::Solution(_) => " for the whole solution".into(),
            Reach::Group(_, group) => format!(" in the group {group}"),
            Reach::PartOf(_) => " in the solution".into(),
            Reach::Anywhere => String::new(),
        };
        let message = format!("{deed} needs the role {role}{place}, which {} does not have", self.name);
        Err(ApiError::new(ErrorCode::Forbidden, message).hint("Ask an administrator for it."))
    }

    pub(super) fn require_known(&self) -> Result<()> {
        match self.identity {
            Identity::Stranger => Err(ApiError::sign_in_required()),
            _ => Ok(()),
        }
    }
}
