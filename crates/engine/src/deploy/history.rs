//! The deployments made from this database, and the designs that they deployed.

use std::collections::{BTreeMap, HashSet};

use harebell_model::access::{Reach, Role};
use harebell_model::manifest::Design;
use harebell_model::plain::Plain;
use harebell_model::plan::{ObjectKind, Step};
use harebell_store::deployments::{DeploymentOutcome, DeploymentSummary};

use super::api::*;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

/// How many deployments back a chain of renames is followed.
const MEMORY: u32 = 50;

pub(crate) async fn list(context: &Context, request: ListDeployments) -> Result<Deployments> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let (before, limit) = (request.before.unwrap_or(i64::MAX), request.limit.unwrap_or(100).min(1_000));
    let may_view = |group: &str| context.caller.may(Role::Viewer, Reach::Group(&solution.id, group));
    let (mut deployments, mut before) = (Vec::new(), Some(before));
    while let Some(id) = before.filter(|_| deployments.len() <= limit as usize) {
        let page = context.store.deployments(&solution.id, request.group.as_deref(), id, limit + 1).await?;
        before = page.get(limit as usize).map(|last| last.id);
        deployments.extend(page.into_iter().filter(|it| may_view(&it.group)));
    }
    let more = deployments.len() > limit as usize;
    deployments.truncate(limit as usize);
    Ok(Deployments { deployments, more })
}

pub(crate) async fn show(context: &Context, request: ShowDeployment) -> Result<PastDeployment> {
    let (solution, id) = (context.newest(request.solution.as_deref()).await?.solution, request.id);
    let summary = context.store.deployments(&solution.id, None, id.saturating_add(1), 1).await?.pop();
    let missing = || ApiError::new(ErrorCode::NotFound, format!("{} has no deployment {id}", solution.name));
    let summary = summary.filter(|summary| summary.id == id).ok_or_else(missing)?;
    context.caller.require_at(Role::Viewer, Reach::Group(&solution.id, &summary.group), "Seeing a deployment")?;
    let steps = serde_json::from_str(&context.store.deployment_steps(id).await?).map_err(ApiError::internal)?;
    Ok(PastDeployment { summary, steps })
}

/// The last deployment to the group that ran to its end.
pub(super) async fn last_complete(engine: &Shared, target: &Target) -> Result<Option<(DeploymentSummary, Design)>> {
    let Some(last) = last_complete_summary(engine, target).await? else { return Ok(None) };
    let design = design_of(engine, target, last.revision).await?;
    Ok(Some((last, design)))
}

pub(crate) async fn last_complete_summary(engine: &Shared, target: &Target) -> Result<Option<DeploymentSummary>> {
    let past = engine.store.deployments(&target.key.solution, Some(&target.key.group), i64::MAX, MEMORY).await?;
    Ok(past.into_iter().find(|it| it.outcome.reached_the_end()))
}

/// The plain objects of the last deployment to the group. No manifest holds them, so only this database can tell.
#[derive(Default)]
pub(super) struct LastPlain {
    pub plain: Plain,
    /// For the planner's `tried_renames`.
    pub renames: BTreeMap<String, String>,
    /// The steps that it had to leave. None if it did not run to its end, and so may have left any.
    pub blocked: Option<HashSet<(ObjectKind, String)>>,
}

impl LastPlain {
    pub fn has_left(&self, step: &Step) -> bool {
        let was_blocked = self.blocked.as_ref().map(|blocked| blocked.contains(&(step.kind, step.name.clone())));
        if step.kind == ObjectKind::Shovel {
            was_blocked == Some(true)
        } else {
            step.plain && was_blocked != Some(false)
        }
    }
}

pub(super) async fn last_plain(engine: &Shared, target: &Target) -> Result<LastPlain> {
    let past = engine.store.deployments(&target.key.solution, Some(&target.key.group), i64::MAX, MEMORY).await?;
    let Some(last) = past.first() else { return Ok(LastPlain::default()) };
    let solution = engine.revision(&target.key.solution, last.revision).await?.solution;
    let plain = solution.plain.clone();
    let renames = plain_renames(engine, target, &past, &plain).await?;
    let mut steps: Vec<StepResult> = Vec::new();
    if last.outcome == DeploymentOutcome::Partial && !(plain.is_empty() && solution.links.is_empty()) {
        steps = serde_json::from_str(&engine.store.deployment_steps(last.id).await?).map_err(ApiError::internal)?;
    }
    let blocked =
        steps.into_iter().filter(|it| it.outcome == StepOutcome::Blocked).map(|it| (it.step.kind, it.step.name));
    Ok(LastPlain { plain, renames, blocked: last.outcome.reached_the_end().then(|| blocked.collect()) })
}

/// Back to the last deployment that left nothing undone, and further while a name does not lead to one that is listed.
async fn plain_renames(
    engine: &Shared,
    target: &Target,
    past: &[DeploymentSummary],
    last: &Plain,
) -> Result<BTreeMap<String, String>> {
    let listed: HashSet<_> = target.revision.solution.plain.queues.iter().map(|it| &it.name).collect();
    let (mut renames, mut seen, mut is_settled) = (BTreeMap::new(), HashSet::new(), false);
    for deployment in past.iter().filter(|_| !listed.is_empty()) {
        if seen.insert(deployment.revision) {
            let earlier = match seen.len() {
                1 => None,
                _ => Some(engine.revision(&target.key.solution, deployment.revision).await?.solution),
            };
            let queues = earlier.as_ref().map_or(last, |it| &it.plain).queues.iter();
            for (name, was) in queues.filter_map(|it| Some((it.name.clone(), it.was.clone()?))) {
                renames.entry(name).or_insert(was);
            }
        }
        is_settled |= deployment.outcome == DeploymentOutcome::Done;
        let is_placed = |(name, was)| listed.contains(name) || listed.contains(was) || renames.contains_key(was);
        if is_settled && renames.iter().all(is_placed) {
            break;
        }
    }
    Ok(renames)
}

/// For the planner's `tried` and `earlier`.
pub(super) async fn designs(engine: &Shared, target: &Target) -> Result<(Vec<Design>, Vec<Design>)> {
    let (mut tried, mut earlier, mut seen, mut is_settled) = (Vec::new(), Vec::new(), Vec::new(), false);
    for past in engine.store.deployments(&target.key.solution, None, i64::MAX, MEMORY).await? {
        let index = match seen.iter().position(|revision| *revision == past.revision) {
            Some(index) => index,
            None => {
                seen.push(past.revision);
                earlier.push(design_of(engine, target, past.revision).await?);
                earlier.len() - 1
            }
        };
        if past.group == target.key.group && !is_settled {
            tried.push(earlier[index].clone());
            is_settled = past.outcome == DeploymentOutcome::Done;
        }
    }
    Ok((tried, earlier))
}

pub(super) async fn design_of(engine: &Shared, target: &Target, revision: i64) -> Result<Design> {
    Ok(target.at(engine.revision(&target.key.solution, revision).await?).design())
}
