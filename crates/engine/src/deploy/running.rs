//! What a group runs, whoever deployed it.

use harebell_model::manifest::Design;
use harebell_model::plain::Plain;
use harebell_model::solution::Solution;
use serde_json::Value;

use super::api::*;
use super::{history, observing};
use crate::dispatch::Context;
use crate::error::{ApiError, Result};
use crate::scope::{Scope, Target};

/// With the design and the plain objects, if the group has been deployed.
pub(crate) type Run = (Running, Option<(Design, Plain)>);

pub(crate) async fn running(context: &Context, request: GetRunning) -> Result<Running> {
    Ok(find(context, &context.target(&request.scope).await?).await?.0)
}

pub(crate) async fn compare(context: &Context, request: CompareGroups) -> Result<GroupComparison> {
    let scope = |group| Scope { solution: request.solution.clone(), group: Some(group) };
    let (from, to) = (scope(request.from), scope(request.to));
    let shared = async |scope| {
        let finding = async { find(context, &context.target(scope).await?).await };
        context.share(&context.runs, "compare", scope, Value::Null, finding).await
    };
    let ((from_run, before), (to_run, after)) = tokio::try_join!(shared(&from), shared(&to))?;
    let to = context.target(&to).await?;
    let nothing = || Solution::new(&to.key.solution, &to.group.name, to.group.settings.clone());
    let [before, after] = [before, after].map(|found: Option<(Design, Plain)>| {
        found.map_or_else(nothing, |(design, plain)| Solution { plain, ..design.in_group(&to.group) })
    });
    Ok(GroupComparison { from: from_run, to: to_run, changes: harebell_model::compare::compare(&before, &after) })
}

async fn find(context: &Context, target: &Target) -> Result<Run> {
    if target.is_serverless() {
        let (group, revision) = (target.group.name.clone(), Some(target.revision.number));
        let (deployed_at, author) = (Some(target.revision.saved_at), Some(target.revision.author.clone()));
        return Ok((
            Running { group, deployed_at, author, revision, is_newest: true },
            Some((target.design(), Plain::default())),
        ));
    }
    let manifest = context.inspect(&target.group, async |session| {
        let queues: Vec<_> = session.management.queues().await?.into_iter().map(|listed| listed.queue).collect();
        observing::manifest(&session, &target.names, &queues).await
    });
    let (manifest, last) = (manifest.await?, history::last_complete(context, target).await?);
    let group = target.group.name.clone();
    let (deployed_at, author, stated, design) = match (manifest, &last) {
        (Some(entry), _) => (entry.deployed_at, entry.author, entry.revision, entry.design),
        (None, Some((last, design))) => (last.started_at, last.author.clone(), last.revision, design.clone()),
        (None, None) => {
            return Ok((Running { group, deployed_at: None, author: None, revision: None, is_newest: false }, None));
        }
    };
    // Another machine numbers its revisions differently, so the design itself must match.
    let newest = target.revision.number;
    let plain_of = async |revision| {
        Ok::<_, ApiError>(context.revision(&target.key.solution, revision).await?.solution.plain.clone())
    };
    // No manifest holds the plain objects, so only this database can tell those.
    let plain = match &last {
        Some((last, _)) => plain_of(last.revision).await?,
        None => Plain::default(),
    };
    let mut revision = None;
    for candidate in [Some(stated).filter(|it| (1..=newest).contains(it)), last.map(|it| it.0.revision), Some(newest)]
        .into_iter()
        .flatten()
    {
        if revision.is_none()
            && history::design_of(context, target, candidate).await? == design
            && plain_of(candidate).await? == plain
        {
            revision = Some(candidate);
        }
    }
    let is_newest = target.design() == design && target.revision.solution.plain == plain;
    Ok((
        Running { group, deployed_at: Some(deployed_at), author: Some(author), revision, is_newest },
        Some((design, plain)),
    ))
}
