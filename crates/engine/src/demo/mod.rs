//! The demo: a shop on the private node, with real traffic of which some fails.

pub mod api;
mod shop;

use std::sync::Mutex;
use std::time::Duration;

use harebell_model::file;
use harebell_store::deployments::DeploymentOutcome;
use tokio_util::sync::{CancellationToken, DropGuard};

use self::api::*;
use crate::Engine;
use crate::deploy::applying;
use crate::deploy::planning::Intent;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::{Job, locked};
use crate::scope::{Scope, Target};

pub(crate) const SOLUTION_ID: &str = "DemoShop";
const SOLUTION: &str = include_str!("../../../../examples/shop.toml");

#[derive(Default)]
pub(crate) struct Demo {
    traffic: Mutex<Option<DropGuard>>,
}

impl Demo {
    pub fn stop(&self) {
        *locked(&self.traffic) = None;
    }
}

pub(crate) async fn start(context: &Context, request: StartDemo) -> Result<DemoStarted> {
    let job = Job::begin(context, request.job)?;
    let is_new = !context.store.solutions().await?.iter().any(|head| head.id == SOLUTION_ID);
    let solution =
        file::parse(SOLUTION).map_err(|problems| ApiError::invalid_solution(problems, "there is no demo"))?;
    // The node comes first, so that a machine without RabbitMQ is left with no half-made demo.
    job.progress("Starting a private RabbitMQ node", 0, None);
    job.unless_cancelled(context.session(&solution.groups[0])).await?;
    if is_new {
        crate::design::save(context, &solution, None, "Start the demo").await?;
    }
    let target = target(context).await?;
    let deployment = applying::deploy(context, Intent::new(&target, false), None, &job).await?;
    if deployment.outcome == DeploymentOutcome::Cancelled || deployment.error.is_some() {
        return Err(deployment.error.unwrap_or_else(ApiError::cancelled));
    }
    traffic(context, Traffic { on: Some(true) }).await?;
    Ok(DemoStarted { solution: target.key.solution, group: target.key.group })
}

pub(crate) async fn traffic(context: &Context, request: Traffic) -> Result<TrafficState> {
    if request.on == Some(true) {
        target(context).await?;
    }
    let mut traffic = locked(&context.demo.traffic);
    match request.on {
        Some(true) if traffic.is_none() => {
            let stop = context.stopping.child_token();
            context.tasks.spawn(keep_trading(context.engine.clone(), stop.clone()));
            *traffic = Some(stop.drop_guard());
        }
        Some(false) => *traffic = None,
        _ => {}
    }
    Ok(TrafficState { running: traffic.is_some() })
}

async fn keep_trading(engine: Engine, stop: CancellationToken) {
    while !stop.is_cancelled() {
        if let Err(error) = async { shop::trade(&engine, &target(&engine).await?, &stop).await }.await {
            tracing::debug!(%error, "the demo's traffic will start again");
        }
        stop.run_until_cancelled(tokio::time::sleep(Duration::from_secs(2))).await;
    }
}

/// Only ever a local group: the demo's traffic must not reach a broker that the user has added to it.
async fn target(engine: &Shared) -> Result<Target> {
    let solution = engine.newest(Some(SOLUTION_ID)).await?.solution;
    let group = solution.groups.iter().find(|group| group.settings.local).ok_or_else(|| {
        ApiError::new(ErrorCode::NotFound, "The demo has no local group any more")
            .hint("Add one, and start the demo again.")
    })?;
    engine.target(&Scope { solution: Some(solution.id.clone()), group: Some(group.name.clone()) }).await
}
