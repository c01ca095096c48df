//! A channel's secrets: each is in the variable that the channel names, or else was typed and kept like a password.

use harebell_model::alerts::{Channel, Medium, Webhook};
use secrecy::{ExposeSecret, SecretString};

use super::api::SetSecret;
use crate::connections::api::PasswordKept;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn set(context: &Context, request: SetSecret) -> Result<PasswordKept> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let SetSecret { channel, variable, value, .. } = request;
    if !channel.variables().contains(&&*variable) {
        return Err(ApiError::invalid_request(format!(
            "the channel's variables are: {}",
            channel.variables().join(", ")
        )));
    }
    if std::env::var_os(&variable).is_some() {
        return Err(ApiError::invalid_request(format!("{variable} is set, and would be used in place of this value")));
    }
    if matches!(&channel.medium, Medium::Webhook(hook) if hook.url_env.as_ref() == Some(&variable)) {
        Webhook::parse_url(value.0.expose_secret()).map_err(|reason| ApiError::invalid_request(reason.into()))?;
    }
    context.log_access(format!("Gave {variable} for the channel {} of {}", channel.name, solution.id)).await?;
    Ok(PasswordKept {
        kept_in: context.connections.passwords.keep_as(account(&solution.id, &channel, &variable), value.0, true).await,
    })
}

pub(super) async fn find(engine: &Shared, solution: &str, channel: &Channel, variable: &str) -> Result<SecretString> {
    if let Ok(value) = std::env::var(variable) {
        return Ok(value.into());
    }
    engine.connections.passwords.kept_as(account(solution, channel, variable)).await.ok_or_else(|| {
        ApiError::new(ErrorCode::NotificationFailed, format!("The channel {} needs {variable}, which is not set", channel.name))
            .hint(format!("Set {variable} before you start Harebell, or give its value in the channel's form or to `harebell channel secret`."))
    })
}

/// It holds the destination, so a file that points the channel elsewhere cannot take the secret along.
fn account(solution: &str, channel: &Channel, variable: &str) -> String {
    format!("{solution}/{variable} for {}", channel.destination())
}
