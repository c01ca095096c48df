//! Carries out the steps of one phase, side by side.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures::StreamExt;
use harebell_broker::{BrokerError, Deployer};
use harebell_model::manifest::{Manifest, Steering};
use harebell_model::plan::{Action, Effect, Goal, ObjectKind, Step};

use super::relocating::Places;
use crate::dispatch::Context;
use crate::error::ApiError;
use crate::failed::intake::collect::salvage;
use crate::jobs::Job;
use crate::scope::Target;

const AT_ONCE: usize = 16;
/// A removal mostly waits, to be sure that its queue is empty.
const REMOVALS_AT_ONCE: usize = 128;

pub(super) struct Worker<'a> {
    pub context: &'a Context,
    pub target: &'a Target,
    pub deployer: &'a Deployer,
    pub job: &'a Job<'a>,
    /// That of the newest entry, which the next one keeps.
    pub steering: Steering,
    /// None declares queues on the lock's server.
    pub places: Option<&'a Places<'a>>,
}

#[derive(Debug, Clone)]
pub(super) enum Setback {
    Broker(BrokerError),
    Other(ApiError),
}

impl Worker<'_> {
    /// An outcome for each step that was started, as each ends. After a failure no more are started, but those under
    /// way are left to finish: half a replacement would hold up a party's messages.
    pub fn run<'a>(
        &'a self,
        steps: &'a [Step],
        has_failed: &'a AtomicBool,
    ) -> futures::stream::BoxStream<'a, (&'a Step, Result<(), Setback>)> {
        let is_removal =
            steps.iter().flat_map(|step| &step.effects).all(|it| matches!(it, Effect::Drain { to: None, .. }));
        let attempt = move |step: &'a Step| async move {
            if step.blocked.is_some() || has_failed.load(Relaxed) {
                return None;
            }
            let outcome = self.step(step).await;
            has_failed
                .fetch_or(!matches!(outcome, Ok(()) | Err(Setback::Broker(BrokerError::Occupied { .. }))), Relaxed);
            Some((step, outcome))
        };
        let attempts: Vec<_> = steps.iter().map(attempt).collect();
        let outcomes =
            futures::stream::iter(attempts).buffer_unordered(if is_removal { REMOVALS_AT_ONCE } else { AT_ONCE });
        outcomes.filter_map(std::future::ready).boxed()
    }

    pub async fn announce(&self, entry: &Manifest) -> Result<(), Setback> {
        let entry = serde_json::to_vec(entry).map_err(|error| Setback::Other(ApiError::internal(error)))?;
        Ok(Box::pin(self.deployer.append_manifest(entry)).await?)
    }

    async fn step(&self, step: &Step) -> Result<(), Setback> {
        self.deployer.may_go_on()?;
        for effect in &step.effects {
            self.deployer.require_lock()?;
            match (self.effect(effect).await, effect) {
                // Someone else's binding cannot go along, so the next round gives the queue up and puts all back.
                (Err(Setback::Broker(BrokerError::AccessRefused { .. })), Effect::Bind(binding))
                    if step.kind == ObjectKind::Queue =>
                {
                    let queue = step.from.as_ref().unwrap_or(&step.name).clone();
                    let reason = format!("is bound to {}, which this user may not read", binding.source);
                    return Err(BrokerError::Occupied { queue, reason }.into());
                }
                // Its exchange has gone meanwhile, and has taken the binding with it.
                (Err(Setback::Broker(BrokerError::NotFound { reason, .. })), Effect::Bind(_))
                    if step.kind == ObjectKind::Queue && reason.contains("no exchange") => {}
                (outcome, _) => outcome?,
            }
        }
        if let (Action::Move, Some(from)) = (step.action, &step.from) {
            let following = self.context.store.follow_queue(&self.target.key, from, &step.name, step.party.as_deref());
            following.await.map_err(|error| Setback::Other(error.into()))?;
        }
        Ok(())
    }

    async fn effect(&self, effect: &Effect) -> Result<(), Setback> {
        let (deployer, target) = (self.deployer, self.target);
        match effect {
            Effect::DeclareExchange(exchange) => deployer.declare_exchange(exchange).await?,
            Effect::DeleteExchange { name, bindings } => deployer.delete_exchange(name, bindings).await?,
            Effect::DeclareQueue(queue) => match self.places {
                Some(places) => Box::pin(places.declare(deployer, &target.names, queue)).await?,
                None => deployer.declare_queue(queue).await?,
            },
            Effect::TryQueue(trial, name) => deployer.try_queue(trial, name).await?,
            Effect::Bind(binding) => deployer.set_binding(binding, true).await?,
            Effect::Unbind(binding) => deployer.set_binding(binding, false).await?,
            Effect::PutPolicy(policy) => deployer.put_policy(policy).await?,
            Effect::DeletePolicy(name) => deployer.delete_policy(name).await?,
            Effect::RequireIdle(queue) => deployer.require_idle(queue).await?,
            Effect::Drain { from, to, goal } => {
                if let Some(places) = self.places.filter(|_| *goal == Goal::Deleted) {
                    Box::pin(places.await_unbound(&from.name)).await?;
                }
                Box::pin(deployer.drain(from, to.as_ref(), *goal)).await?;
            }
            Effect::Collect(queue) => {
                Box::pin(salvage(self.context, target, queue, &self.job.part())).await.map_err(Setback::Other)?;
            }
            Effect::PutShovel { shovel, to } => {
                let password =
                    Box::pin(super::links::way_into(self.context, target, to)).await.map_err(Setback::Other)?;
                deployer.put_shovel(shovel, password.as_ref()).await?;
            }
            Effect::AwaitForwarded(queue) => Box::pin(deployer.await_forwarded(queue)).await?,
            Effect::DeleteShovel(name) => deployer.delete_shovel(name).await?,
            Effect::DeleteManifest => deployer.delete_manifest().await?,
            Effect::AppendManifest(design) => {
                let entry = Manifest {
                    author: self.context.caller.name.clone(),
                    deployed_at: harebell_store::now(),
                    steering: self.steering.clone(),
                    design: (**design).clone(),
                    ..Manifest::new(&target.revision.solution, &target.group, target.revision.number)
                };
                self.announce(&entry).await?;
            }
        }
        Ok(())
    }
}

impl From<BrokerError> for Setback {
    fn from(error: BrokerError) -> Self {
        Self::Broker(error)
    }
}

impl From<Setback> for ApiError {
    fn from(setback: Setback) -> Self {
        match setback {
            Setback::Broker(error) => error.into(),
            Setback::Other(error) => error,
        }
    }
}
