//! Adds, changes and removes users.

use harebell_model::access::Grant;
use harebell_store::users::User;
use harebell_store::{Json, StoreError};

use super::api::*;
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::page_size;
use crate::scope::Target;

const NAME_LETTERS: usize = 64;
const MOST_GRANTS: usize = 500;

pub(crate) async fn list(context: &Context, _: ListUsers) -> Result<Users> {
    Ok(Users { users: context.store.users().await? })
}

pub(crate) async fn add(context: &Context, request: AddUser) -> Result<User> {
    let (name, email) = (check_name(&request.name)?.into(), check_email(request.email)?);
    let user = User { name, email, grants: Json(resolve(context, request.grants, &[]).await?), ..User::default() };
    let hash = match request.password {
        Some(password) => Some(context.access.checker.hash(password).await?),
        None => None,
    };
    context.store.add_user(&user, hash.as_deref()).await.map_err(|error| match error {
        StoreError::NoAdministrator => {
            ApiError::from(error).hint("Make the first user an administrator of the whole service, with a password.")
        }
        error => error.into(),
    })?;
    context.log_access(format!("Added {} with {}", user.name, describe(&user.grants.0))).await?;
    find(context, &user.name).await
}

pub(crate) async fn change(context: &Context, request: ChangeUser) -> Result<User> {
    let before = find(context, &request.name).await?;
    let mut after = User { disabled: request.disabled.unwrap_or(before.disabled), ..before.clone() };
    if request.email.is_some() {
        after.email = check_email(request.email)?;
    }
    let revoked = resolve(context, request.revoke, &before.grants.0).await?;
    if let Some(missing) = revoked.iter().find(|it| !before.grants.0.contains(it)) {
        let message = format!("{} does not have {}", before.name, describe([missing]));
        return Err(
            ApiError::new(ErrorCode::NotFound, message).hint(format!("They have {}.", describe(&before.grants.0)))
        );
    }
    let granted = resolve(context, request.grant, &[]).await?;
    after.grants.0.retain(|it| !revoked.contains(it) && !granted.contains(it));
    after.grants.0.extend(granted.clone());
    check_count(&after.grants.0)?;
    let hash = match request.password {
        Some(password) => Some(context.access.checker.hash(password).await?),
        None => None,
    };
    context.store.change_user(&before, &after).await?;
    if let Some(hash) = &hash {
        context.store.set_password_hash(before.id, hash, context.caller.token().map(|token| token.id)).await?;
        context.access.checker.forgive(&before.name);
    }
    let changes = [
        (!granted.is_empty()).then(|| format!("granted {}", describe(&granted))),
        (!revoked.is_empty()).then(|| format!("revoked {}", describe(&revoked))),
        (after.disabled != before.disabled).then(|| if after.disabled { "disabled" } else { "enabled" }.into()),
        (after.email != before.email).then(|| "a new e-mail address".into()),
        hash.map(|_| "a new password".into()),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    if !changes.is_empty() {
        context.log_access(format!("Changed {}: {}", before.name, changes.join("; "))).await?;
    }
    find(context, &before.name).await
}

pub(crate) async fn remove(context: &Context, request: RemoveUser) -> Result<Done> {
    let user = find(context, &request.name).await?;
    if context.caller.user_id() == Some(user.id) {
        return Err(
            ApiError::new(ErrorCode::NotAllowed, "You cannot remove yourself").hint("Ask another administrator.")
        );
    }
    context.store.remove_user(&user).await?;
    context.log_access(format!("Removed {}", user.name)).await.map(|()| Done {})
}

pub(crate) async fn log(context: &Context, request: ListAccess) -> Result<AccessLog> {
    let entries = context.store.access_log(request.before.unwrap_or(i64::MAX), page_size(request.limit)).await?;
    Ok(AccessLog { entries })
}

pub(super) async fn find(context: &Context, name: &str) -> Result<User> {
    let user = context.store.user(name.trim()).await?;
    user.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no user {name:?}")))
}

/// ASCII only, so that no name in the audit trail can pass for another. Harebell itself signs the trail too.
pub(super) fn check_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_valid = name.len() <= NAME_LETTERS
        && name.starts_with(|letter: char| letter.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-@".contains(letter))
        && !name.eq_ignore_ascii_case("Harebell");
    is_valid.then_some(name).ok_or_else(|| {
        ApiError::invalid_request(format!(
            "a user's name has up to {NAME_LETTERS} of a-z, 0-9 and . _ - @, starts with a letter or a digit, and is not Harebell"
        ))
    })
}

fn check_email(email: Option<String>) -> Result<Option<String>> {
    let parse = |text: &str| {
        text.parse::<lettre::Address>()
            .map_err(|_| ApiError::invalid_request(format!("{text:?} is not an e-mail address")))
    };
    email.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(|text| Ok(parse(text)?.to_string())).transpose()
}

fn check_count(grants: &[Grant]) -> Result<()> {
    let too_many = || ApiError::invalid_request(format!("a user has at most {MOST_GRANTS} roles"));
    (grants.len() <= MOST_GRANTS).then_some(()).ok_or_else(too_many)
}

/// Each with its solution's id. One that is `held` stands as it is, as its solution may have been deleted.
async fn resolve(context: &Context, grants: Option<Vec<Grant>>, held: &[Grant]) -> Result<Vec<Grant>> {
    let mut grants = grants.unwrap_or_default();
    check_count(&grants)?;
    for grant in grants.iter_mut().filter(|it| (it.solution.is_some() || it.group.is_some()) && !held.contains(it)) {
        let revision = context.newest(grant.solution.as_deref()).await?;
        grant.solution = Some(revision.solution.id.clone());
        grant.group.as_deref().map(|group| Target::new(revision, Some(group))).transpose()?;
    }
    grants.sort();
    grants.dedup();
    Ok(grants)
}

fn describe<'a>(grants: impl IntoIterator<Item = &'a Grant>) -> String {
    let all: Vec<_> = grants.into_iter().map(Grant::to_string).collect();
    if all.is_empty() { "no role".into() } else { all.join(", ") }
}
