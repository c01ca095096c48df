//! Issues, lists and revokes tokens. One is shown once, and only its digest is kept.

use harebell_model::limits;
use harebell_model::transport::Span;
use harebell_store::now;
use harebell_store::tokens::TokenKind;
use harebell_store::users::User;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::api::*;
use super::users;
use crate::Role;
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, ErrorCode, Result};

const MOST_OF_A_USER: usize = 100;

pub(crate) async fn list(context: &Context, request: ListTokens) -> Result<Tokens> {
    let user = match (&request.user, context.caller.is_owner()) {
        (None, true) => None,
        (name, _) => Some(holder(context, name.as_deref()).await?.id),
    };
    Ok(Tokens { tokens: context.store.tokens(user).await? })
}

pub(crate) async fn create(context: &Context, request: CreateToken) -> Result<NewToken> {
    let (user, name) = (holder(context, request.user.as_deref()).await?, request.name.trim());
    // Otherwise whoever has stolen a token would keep a way in after it is revoked.
    if !context.caller.is_owner() && !context.caller.is_signed_in() {
        return Err(ApiError::new(ErrorCode::PasswordRequired, "An API token cannot make another")
            .hint("Sign in with a password."));
    }
    if name.is_empty() || name.len() > limits::NAME_BYTES || name.contains(char::is_control) {
        return Err(ApiError::invalid_request(format!(
            "a token has a name of one line, with 1 to {} bytes",
            limits::NAME_BYTES
        )));
    }
    let lifetime =
        request.lifetime.map(|text| text.trim().parse::<Span>()).transpose().map_err(ApiError::invalid_request)?;
    if context.store.tokens(Some(user.id)).await?.iter().filter(|it| it.kind == TokenKind::Api).count()
        >= MOST_OF_A_USER
    {
        return Err(ApiError::new(ErrorCode::Conflict, format!("{} has {MOST_OF_A_USER} tokens", user.name))
            .hint("Revoke one first."));
    }
    let new = issue(context, &user, TokenKind::Api, name, lifetime.map(|it| it.millis() as i64)).await?;
    context.log_access(format!("Made the token {} ({name}) of {}", new.id, user.name)).await.map(|()| new)
}

pub(crate) async fn revoke(context: &Context, RevokeToken { id }: RevokeToken) -> Result<Done> {
    let caller = &context.caller;
    let token = context.store.token(id).await?.filter(|it| caller.is_administrator() || it.user == caller.user_name());
    let token = token.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no token {id}")))?;
    context.store.remove_token(id).await?;
    context.log_access(format!("Revoked the token {id} ({}) of {}", token.name, token.user)).await.map(|()| Done {})
}

/// `lifetime` is in milliseconds.
pub(super) async fn issue(
    context: &Context,
    user: &User,
    kind: TokenKind,
    name: &str,
    lifetime: Option<i64>,
) -> Result<NewToken> {
    // The prefix lets a scanner of secrets know one.
    let token = format!("hb_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
    let expires_at = lifetime.map(|lifetime| now().saturating_add(lifetime));
    let id = context.store.add_token(user.id, kind, name, &digest(&token), expires_at).await?;
    Ok(NewToken { id, user: user.name.clone(), token: token.into(), expires_at })
}

pub(super) fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

async fn holder(context: &Context, name: Option<&str>) -> Result<User> {
    match (name, context.caller.user()) {
        (name, Some(own)) if name.is_none_or(|name| name.eq_ignore_ascii_case(&own.name)) => Ok(own.clone()),
        (None, _) => Err(ApiError::invalid_request("name the user whose token it is".into())),
        (Some(name), _) => {
            context.caller.require(Role::Administrator, "Another user's token")?;
            users::find(context, name).await
        }
    }
}
