//! Brokers as they already are: seeing a vhost, following a message through it, and adopting its objects.

pub mod api;

use std::collections::HashSet;
use std::sync::Arc;

use harebell_model::compare::{ChangeKind, compare};
use harebell_model::explore::{BUILT_IN, Journey, ObjectGraph, Vhost};
use harebell_model::names::Names;
use harebell_model::plain::{Adoption, catalogue};
use harebell_model::solution::{Element, Solution};
use harebell_model::topology::Observed;
use harebell_model::validate::check_size;
use harebell_model::version::BrokerVersion;
use harebell_store::solutions::Revision;
use serde_json::Value;

use self::api::*;
use crate::deploy::planning;
use crate::design;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::{Scope, Target};

pub(crate) async fn explore(context: &Context, request: Explore) -> Result<Explored> {
    let target = context.target(&request.scope).await?;
    let (objects, broker_version) = observe(context, &target).await?;
    let graph = Vhost::new(&objects, version(&broker_version)).graph(&target.revision.solution.plain);
    Ok(Explored { vhost: target.group.settings.vhost, broker_version, graph })
}

pub(crate) async fn draw(context: &Context, request: DrawObjects) -> Result<ObjectGraph> {
    let (objects, revision) = designed(context, &request.scope).await?;
    Ok(Vhost::new(&objects, BrokerVersion::CURRENT).graph(&revision.solution.plain))
}

pub(crate) async fn trace(context: &Context, request: Trace) -> Result<Journey> {
    let follow = |objects: &Observed, version| {
        Vhost::new(objects, version).journey(&request.message).map_err(ApiError::invalid_request)
    };
    if request.live != Some(true) {
        return follow(&designed(context, &request.scope).await?.0, BrokerVersion::CURRENT);
    }
    let observing = async { observe(context, &context.target(&request.scope).await?).await.map(Arc::new) };
    // Each window has a message of its own, so they share the listing and not the answer.
    let seen = context.share(&context.observations, "trace", &request.scope, Value::Null, observing).await?;
    follow(&seen.0, version(&seen.1))
}

pub(crate) async fn adopt(context: &Context, request: Adopt) -> Result<Adopted> {
    let target = context.target(&request.scope).await?;
    let (base, objects) = (&target.revision, observe(context, &target).await?.0);
    if let Some(queue) = objects.queues.iter().find_map(|queue| target.names.holds(queue)) {
        let message = format!("{queue} is being replaced, and does not have its bindings meanwhile");
        return Err(ApiError::new(ErrorCode::Conflict, message).hint("Deploy to finish that first."));
    }
    let Adoption { plain, mut left_out } = Adoption::of(&objects, true);
    let found = Solution { plain, ..Solution::default() };
    if let Some(only) = &request.only {
        if let Some(missing) = only.iter().find(|element| !found.contains(element)) {
            let why = left_out
                .iter()
                .find(|it| it.what == missing.to_string())
                .map_or("The vhost has none, or Harebell made it", |it| &it.why);
            return Err(ApiError::new(ErrorCode::NotFound, format!("The {missing} cannot be adopted. {why}")));
        }
        left_out.clear();
    }
    let mut solution = Solution::clone(&base.solution);
    solution.plain.adopt(found.plain, request.only.as_deref());
    check_size(&solution)
        .map_err(|reason| ApiError::new(ErrorCode::InvalidEdit, reason).hint("Adopt a part of the vhost."))?;

    let mut changes = compare(&base.solution, &solution);
    let added = changes.iter().filter(|it| it.kind == ChangeKind::Added && it.text.starts_with("Added "));
    let added: HashSet<Element> = added.map(|it| it.element.clone()).collect();
    changes.retain(|it| !added.contains(&it.element));
    let summary = match request.only.as_deref() {
        Some([only]) => format!("Adopt {only} from {}", target.group.name),
        _ => format!("Adopt objects from {}", target.group.name),
    };
    let design = if request.dry_run == Some(true) {
        design::view(context, Revision { solution: solution.into(), summary, ..base.clone() }).await?
    } else {
        let design = design::save(context, &solution, Some(base.clone()), &summary).await?;
        // It has been saved, which a broker that fails now does not undo.
        let recording = async { planning::record_if_deployed(context, &context.target_of(&target.key).await?).await };
        if let Err(error) = recording.await {
            tracing::warn!(%error, "cannot tell whether the group runs what was adopted");
        }
        design
    };
    Ok(Adopted { design, added: added.len(), changes, left_out })
}

pub(crate) async fn form(_: &Context, _: GetObjectForm) -> Result<ObjectForm> {
    Ok(ObjectForm {
        exchange_types: [catalogue::EXCHANGE_TYPES, catalogue::PLUGIN_TYPES].concat(),
        built_in_exchanges: BUILT_IN.into(),
        apply_to: catalogue::APPLY_TO.into(),
        exchange_keys: catalogue::EXCHANGE_KEYS.into(),
        queue_keys: catalogue::queue_keys().collect(),
        binding_keys: catalogue::BINDING_KEYS.into(),
        policy_keys: catalogue::policy_keys().collect(),
    })
}

/// Without the locks and the reply queues of Harebell, which come and go.
async fn observe(context: &Context, target: &Target) -> Result<(Observed, String)> {
    if target.is_serverless() {
        let message = format!("The group {} has no broker", target.group.name);
        return Err(ApiError::new(ErrorCode::Unsupported, message).hint("Choose a group that has servers."));
    }
    let reading = context.inspect(&target.group, async |session| {
        Ok((session.management.observe().await?, session.version().await?.to_string()))
    });
    let (mut objects, version) = reading.await?;
    let mut passing = objects.exclusive.clone();
    passing.retain(|name| Names::is_plumbing(name));
    passing.extend(objects.queues.iter().filter(|it| Names::is_collector_lock(it)).map(|it| it.name.clone()));
    objects.queues.retain(|it| !passing.contains(&it.name));
    // The listings are not of one moment, so a binding may name what has come or gone in between.
    let exchanges: HashSet<_> = objects.exchanges.iter().map(|it| &it.name).collect();
    let queues: HashSet<_> = objects.queues.iter().map(|it| &it.name).collect();
    objects.bindings.retain(|it| {
        let ends =
            if it.destination_type == harebell_model::topology::Destination::Queue { &queues } else { &exchanges };
        exchanges.contains(&it.source) && ends.contains(&it.destination)
    });
    Ok((objects, version))
}

async fn designed(context: &Context, scope: &Scope) -> Result<(Observed, Revision)> {
    let revision = context.newest(scope.solution.as_deref()).await?;
    let group = match &scope.group {
        Some(name) => Some(Target::new(revision.clone(), Some(name))?.group),
        None => revision.solution.groups.first().cloned(),
    };
    Ok((Observed::of_design(&revision.solution, group.as_ref()), revision))
}

/// A broker that is too old to deploy to can still be looked at.
fn version(text: &str) -> BrokerVersion {
    BrokerVersion::parse(text).unwrap_or(BrokerVersion::CURRENT)
}
