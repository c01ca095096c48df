//! Creates a group's missing vhost, for a user who may.

use harebell_broker::management::Management;

use super::api::{CreateVhost, GetVhost, VhostOffer};
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

pub(crate) async fn offer(context: &Context, request: GetVhost) -> Result<VhostOffer> {
    let target = context.target(&request.scope).await?;
    let may_create = match context.session(&target.group).await {
        Err(error) if error.code == ErrorCode::VhostMissing => {
            management(context, &target).await?.tags().await?.is_administrator()
        }
        session => session.map(|_| false)?,
    };
    Ok(VhostOffer { vhost: target.group.settings.vhost, may_create })
}

/// A vhost that exists is left as it is, with everyone's rights in it.
pub(crate) async fn create(context: &Context, request: CreateVhost) -> Result<Done> {
    let target = context.target(&request.scope).await?;
    match context.session(&target.group).await {
        Err(error) if error.code == ErrorCode::VhostMissing => {
            target.require_confirmation(request.confirm.as_deref(), "create its vhost")?;
            management(context, &target)
                .await?
                .create_vhost()
                .await
                .map_err(|error| ApiError::from(error).hint("Only an administrator may: rabbitmqctl add_vhost NAME"))?;
            context.log_access(format!("Created the vhost of {} / {}", target.key.solution, target.key.group)).await?;
            context.monitors.outdate(&target.key);
        }
        session => drop(session?),
    }
    Ok(Done {})
}

async fn management(context: &Context, target: &Target) -> Result<Management> {
    let login = super::login(&target.group, context.connections.passwords.find(&target.group).await?)?;
    Ok(Management::new(&login.servers[0], &login)?)
}
