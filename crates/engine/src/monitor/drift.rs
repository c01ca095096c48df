//! Looks for drift now and then. It takes every listing, so it runs beside the readings and at a slower pace.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use harebell_model::monitor::{Drifted, Picture};

use super::poller::Monitor;
use crate::Engine;
use crate::deploy::planning;
use crate::engine::Shared;
use crate::jobs::locked;
use crate::scope::Target;

const SHORTEST_REST: Duration = Duration::from_secs(20);
/// Times as long as the last look took.
const REST: u32 = 30;

#[derive(Default)]
pub(super) struct DriftCheck(Mutex<State>);

#[derive(Default)]
struct State {
    found: Option<Vec<Drifted>>,
    due: Option<Instant>,
    is_looking: bool,
    /// Rises with each deployment, after which a look that is under way is out of date.
    deployments: u64,
    own_queues: usize,
}

impl DriftCheck {
    pub fn forget(&self) {
        let state = &mut *locked(&self.0);
        (state.found, state.due, state.deployments) = (None, None, state.deployments + 1);
    }

    /// What the last look found. In a process that stays open, it starts the next when that is due.
    pub fn known(
        &self,
        engine: &Engine,
        monitor: &Arc<Monitor>,
        target: &Target,
        picture: &Picture,
    ) -> Option<Vec<Drifted>> {
        let state = &mut *locked(&self.0);
        let own_queues = picture.queues.iter().filter(|queue| queue.owner.is_some() || queue.link.is_some()).count();
        let is_due = std::mem::replace(&mut state.own_queues, own_queues) != own_queues
            || state.due.is_none_or(|due| due <= Instant::now());
        if is_due && !state.is_looking && engine.parties.is_lasting() {
            state.is_looking = true;
            let (owner, monitor, key) = (engine.clone(), monitor.clone(), target.key.clone());
            engine.tasks.spawn(async move {
                if let Ok(target) = owner.target_of(&key).await {
                    monitor.drift.look(&owner, &target).await;
                }
                locked(&monitor.drift.0).is_looking = false;
            });
        }
        state.found.clone()
    }

    pub async fn look(&self, engine: &Shared, target: &Target) {
        let (started, deployments, before) = {
            let state = locked(&self.0);
            (Instant::now(), state.deployments, state.found.clone().unwrap_or_default())
        };
        let look = async || planning::drift(engine, target).await.ok().flatten();
        let mut found = look().await;
        // The listings are not of one moment, so a deployment that ends among them can look like drift.
        if found.iter().flatten().any(|drifted| !before.contains(drifted)) {
            found = found
                .zip(look().await)
                .map(|(first, second)| second.into_iter().filter(|it| first.contains(it)).collect());
        }
        let state = &mut *locked(&self.0);
        if state.deployments == deployments {
            (state.found, state.due) = (found, Some(Instant::now() + (started.elapsed() * REST).max(SHORTEST_REST)));
        }
    }
}
