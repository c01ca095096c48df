//! Signs users in and out, and says who holds a token.

use std::net::IpAddr;
use std::time::Duration;

use harebell_model::Keyword;
use harebell_model::access::{Reach, Role};
use harebell_store::now;
use harebell_store::tokens::{Token, TokenKind};

use super::api::*;
use super::caller::{Caller, Identity};
use super::{tokens, users};
use crate::Engine;
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, ErrorCode, Result};

const LIFETIME: Duration = Duration::from_secs(12 * 3_600);
const RECHECK: Duration = Duration::from_secs(2);
/// Milliseconds between two notes of a token's use.
const USE: i64 = 60_000;

impl Engine {
    pub fn set_sign_in_lifetime(&self, lifetime: Duration) {
        self.access.sign_in_lifetime.get_or_init(|| lifetime);
    }

    pub async fn has_users(&self) -> Result<bool> {
        Ok(self.store.has_users().await?)
    }

    /// The user who holds a sign-in or an API token.
    pub async fn authenticate(&self, token: &str, address: IpAddr) -> Result<Option<Caller>> {
        let Some(token) = self.store.token_with(&tokens::digest(token)).await? else { return Ok(None) };
        if token.used_at.is_none_or(|at| now() - at > USE) {
            // A request is not to wait for the write lock, or to fail with it.
            let (store, id) = (self.store.clone(), token.id);
            self.tasks.spawn(async move { store.note_token_use(id).await });
        }
        self.holder(token, Some(address)).await
    }

    /// For the token that `serve` has printed. None once there are users.
    pub async fn owner_by_token(&self) -> Result<Option<Caller>> {
        Ok((!self.has_users().await?).then(|| Caller { identity: Identity::OwnerByToken, ..Caller::local() }))
    }

    /// For a connection that lasts: whether its token, and every role that it had, still hold.
    pub async fn is_still(&self, caller: &Caller) -> bool {
        let present = async {
            match &caller.identity {
                Identity::Owner | Identity::Stranger => Ok(Some(caller.clone())),
                Identity::OwnerByToken => self.owner_by_token().await,
                Identity::User(both) => match self.store.token(both.1.id).await? {
                    Some(token) => self.holder(token, caller.address).await,
                    None => Ok(None),
                },
            }
        };
        // A database that is busy has taken nothing away.
        present.await.map_or(true, |present| present.is_some_and(|present| present.grants == caller.grants))
    }

    /// For work that may outlast a sign-in, but not the right to it.
    pub(crate) async fn until_demoted(self, user: User) {
        let has_all =
            |now: User| now.id == user.id && !now.disabled && user.grants.0.iter().all(|it| now.grants.0.contains(it));
        while self.store.user(&user.name).await.map_or(true, |now| now.is_some_and(has_all)) {
            tokio::time::sleep(RECHECK).await;
        }
    }

    async fn holder(&self, token: Token, address: Option<IpAddr>) -> Result<Option<Caller>> {
        let user = self.store.user(&token.user).await?.filter(|user| !user.disabled);
        Ok(user.map(|user| Caller::signed_in(user, token, address)))
    }
}

pub(crate) async fn sign_in(context: &Context, request: SignIn) -> Result<NewToken> {
    let wrong = || ApiError::new(ErrorCode::SignInRequired, "The name or the password is wrong");
    let (name, address) = (users::check_name(&request.name).map_err(|_| wrong())?, context.caller.address);
    let user = context.store.user(name).await?.filter(|user| !user.disabled);
    let hash = context.store.password_hash(user.as_ref().map_or(0, |user| user.id)).await?;
    let is_right = context.access.checker.check(name, address, request.password, hash).await?;
    let from = address.map_or("this machine".into(), |address| address.to_string());
    // A name that is nobody's is not recorded: it may be a password in the wrong field.
    let user = user.ok_or_else(wrong)?;
    let outcome = if is_right { "Signed in" } else { "Gave a wrong password" };
    context.store.log_access(&user.name, &format!("{outcome} from {from}")).await?;
    is_right.then_some(()).ok_or_else(wrong)?;
    let lifetime = context.access.sign_in_lifetime.get().unwrap_or(&LIFETIME).as_millis() as i64;
    tokens::issue(context, &user, TokenKind::SignIn, &from, Some(lifetime)).await
}

pub(crate) async fn sign_out(context: &Context, _: SignOut) -> Result<Done> {
    if let Some(token) = context.caller.token() {
        context.store.remove_token(token.id).await?;
        context.log_access("Signed out".into()).await?;
    }
    Ok(Done {})
}

pub(crate) async fn account(context: &Context, _: GetAccount) -> Result<Account> {
    let caller = &context.caller;
    let roles = |reach| Role::ALL.iter().copied().filter(|role| caller.may(*role, reach)).collect();
    let mut solutions = Vec::new();
    for head in context.store.solutions().await? {
        if caller.may(Role::Viewer, Reach::PartOf(&head.id)) {
            let (id, solution) = (&*head.id, context.revision(&head.id, head.revision).await?.solution);
            let of = |reach: Reach| Role::ALL.iter().copied().filter(|role| caller.may(*role, reach)).collect();
            let groups = solution.groups.iter().map(|it| (it.name.clone(), of(Reach::Group(id, &it.name))));
            solutions.push(SolutionRoles {
                id: id.into(),
                roles: of(Reach::Solution(id)),
                groups: groups.collect(),
                name: head.name.clone(),
            });
        }
    }
    Ok(Account {
        name: caller.name.clone(),
        user: caller.user().cloned(),
        token: caller.token().cloned(),
        roles: roles(Reach::Service),
        solutions,
    })
}

pub(crate) async fn change_password(context: &Context, request: ChangePassword) -> Result<Done> {
    let (caller, checker) = (&context.caller, &context.access.checker);
    let user = caller.require_user("Changing one's own password")?;
    let known = context.store.password_hash(user.id).await?;
    if !checker.check(&user.name, caller.address, request.current, known).await? {
        return Err(ApiError::invalid_request("the current password is wrong".into()));
    }
    let hash = checker.hash(request.new).await?;
    context.store.set_password_hash(user.id, &hash, caller.token().map(|token| token.id)).await?;
    context.log_access("Changed their password".into()).await.map(|()| Done {})
}
