//! Where a group's password comes from: the environment, the system keychain, or this process's memory.

use std::collections::HashMap;
use std::sync::Mutex;

use harebell_model::group::{Group, GroupSettings};
use secrecy::{ExposeSecret, SecretString};

use super::api::{KeptIn, PasswordKept, SetPassword};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;
use crate::scope::Target;

const KEYCHAIN_SERVICE: &str = "Harebell";

pub(crate) async fn set(context: &Context, request: SetPassword) -> Result<PasswordKept> {
    let Target { group, key, .. } = context.target(&request.scope).await?;
    if group.settings.local {
        return Err(ApiError::new(ErrorCode::InvalidRequest, "The private node needs no password"));
    }
    context.connections.log_in(&group, request.password.0.clone()).await?.amqp.close().await;
    let kept_in = context.connections.passwords.keep(&group.settings, request.password.0).await;
    context.monitors.outdate(&key);
    context.log_access(format!("Gave the broker's password for {} / {}", key.solution, key.group)).await?;
    Ok(PasswordKept { kept_in })
}

#[derive(Default)]
pub(crate) struct Passwords {
    typed: Mutex<HashMap<String, SecretString>>,
}

impl Passwords {
    pub async fn find(&self, group: &Group) -> Result<SecretString> {
        let (settings, account) = (&group.settings, account(&group.settings));
        if let Some(password) = locked(&self.typed).get(&account) {
            return Ok(password.clone());
        }
        let required = |message: String, hint: String| ApiError::new(ErrorCode::PasswordRequired, message).hint(hint);
        if let Some(variable) = &settings.password_env {
            return std::env::var(variable).map(SecretString::from).map_err(|_| {
                let message = format!("The password of the group {} is in {variable}, which is not set", group.name);
                required(message, format!("Set {variable} before you start Harebell."))
            });
        }
        let stored = in_keychain(account, |entry| entry.get_password()).await.map(SecretString::from);
        // RabbitMQ's own default account, which works only on the broker's machine.
        stored.or_else(|| (settings.username == "guest").then(|| "guest".into())).ok_or_else(|| {
            let message = format!("The group {} needs the password of {}", group.name, settings.username);
            required(message, "Enter it, or name an environment variable in the group's password_env.".into())
        })
    }

    pub async fn keep(&self, settings: &GroupSettings, password: SecretString) -> KeptIn {
        // A group that names a variable never reads the keychain.
        self.keep_as(account(settings), password, settings.password_env.is_none()).await
    }

    pub async fn keep_as(&self, account: String, secret: SecretString, may_store: bool) -> KeptIn {
        let copy = secret.clone();
        let is_stored = may_store
            && in_keychain(account.clone(), move |entry| entry.set_password(copy.expose_secret())).await.is_some();
        locked(&self.typed).insert(account, secret);
        if is_stored { KeptIn::Keychain } else { KeptIn::Memory }
    }

    pub async fn kept_as(&self, account: String) -> Option<SecretString> {
        let typed = locked(&self.typed).get(&account).cloned();
        match typed {
            None => in_keychain(account, |entry| entry.get_password()).await.map(SecretString::from),
            typed => typed,
        }
    }
}

/// A password belongs to a user at its servers, not to a group, so a file that points the group elsewhere
/// cannot take the password along.
fn account(settings: &GroupSettings) -> String {
    let servers =
        settings.servers.iter().map(|server| format!("{}+{}", server.address(server.port), server.management_port));
    format!("{}@{}", settings.username, servers.collect::<Vec<_>>().join(","))
}

/// None when there is no keychain, or no such entry.
pub(crate) async fn in_keychain<T: Send + 'static>(
    account: String,
    act: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
) -> Option<T> {
    let outcome =
        tokio::task::spawn_blocking(move || act(keyring::Entry::new(KEYCHAIN_SERVICE, &account)?)).await.ok()?;
    outcome.inspect_err(|error| tracing::debug!(%error, "the keychain was of no use")).ok()
}
