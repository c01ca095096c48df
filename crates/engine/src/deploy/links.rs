//! The shovels of a group's links, and the passwords that they log in with. No password goes further than this file
//! and the broker's client.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use harebell_broker::management::ShovelPasswords;
use harebell_model::plan::Password;
use harebell_model::topology::{Observed, Topology};
use secrecy::{ExposeSecret, SecretString};

use crate::connections::Session;
use crate::engine::Shared;
use crate::error::{ErrorCode, Result};
use crate::scope::Target;

/// This machine need not be able to reach the other end of a link.
const LOGIN_PATIENCE: Duration = Duration::from_secs(3);

/// Adds the shovels, where a link leaves the group or has left it.
pub(super) async fn observe(session: &Session, target: &Target, observed: &mut Observed) -> Result<ShovelPasswords> {
    let has_links = target.revision.solution.links.iter().any(|link| link.from == target.group.name)
        || observed.manifest.iter().flat_map(|design| &design.links).any(|end| end.outbound)
        || observed.queues.iter().any(|queue| target.names.place_of_lane(&queue.name).is_some());
    if !has_links {
        return Ok(ShovelPasswords::new());
    }
    let (shovels, passwords) = session.management.shovels(&target.names).await?;
    observed.shovels = shovels;
    Ok(passwords)
}

/// What a shovel needs to be written: a password, or that the vhost of a local group exists, which connecting sees to.
pub(super) async fn way_into(engine: &Shared, target: &Target, group: &str) -> Result<Option<SecretString>> {
    if let Some(local) = target.revision.solution.group(group).filter(|group| group.settings.local) {
        engine.session(local).await?;
    }
    password_of(engine, target, group).await
}

/// None for a local group, which a link enters with no login.
async fn password_of(engine: &Shared, target: &Target, group: &str) -> Result<Option<SecretString>> {
    match target.revision.solution.group(group).filter(|group| !group.settings.local) {
        Some(group) => engine.connections.passwords.find(group).await.map(Some),
        None => Ok(None),
    }
}

/// Compares the password of each group that a link leads to with those that its shovels have.
pub(super) async fn passwords(
    engine: &Shared,
    target: &Target,
    desired: &Topology,
    deployed: &ShovelPasswords,
) -> BTreeMap<String, Password> {
    let destinations: BTreeSet<_> = desired.network.lanes.iter().map(|lane| &*lane.to).collect();
    let checks: Vec<_> = destinations.into_iter().map(|to| check(engine, target, to, deployed)).collect();
    futures::future::join_all(checks).await.into_iter().flatten().collect()
}

async fn check(engine: &Shared, target: &Target, to: &str, deployed: &ShovelPasswords) -> Option<(String, Password)> {
    let solution = &target.revision.solution;
    let password = match password_of(engine, target, to).await {
        Ok(password) => password?,
        Err(error) => {
            let why = format!("{}. {}", error.message, error.hint.as_deref().unwrap_or_default());
            return Some((to.into(), Password::Unknown(why)));
        }
    };
    let leads_there = |shovel: &str| {
        target.names.place_of_lane(shovel).and_then(|place| solution.link(place.link)).is_some_and(|it| it.to == to)
    };
    let differs =
        |found: &Option<SecretString>| found.as_ref().is_none_or(|it| it.expose_secret() != password.expose_secret());
    let stale = deployed.iter().filter(|(shovel, found)| leads_there(shovel) && found.iter().any(differs));
    let (stale, mut is_refused) = (stale.map(|(shovel, _)| shovel.clone()).collect::<BTreeSet<_>>(), false);
    // The outdated one may be this machine's, and must not replace one that works.
    if !stale.is_empty() {
        let login = Box::pin(engine.connections.log_in(solution.group(to)?, password));
        match tokio::time::timeout(LOGIN_PATIENCE, login).await {
            Ok(Ok(session)) => session.amqp.close().await,
            Ok(Err(error)) => is_refused = error.code == ErrorCode::LoginRefused,
            Err(_) => {}
        }
    }
    Some((to.into(), Password::Known { stale, is_refused }))
}
