//! Reads what lives on which node, and plans.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt};
use harebell_broker::management::Management;
use harebell_model::cluster::{ClusterAction, ClusterNode, ClusterPlan, Placed, Placement, Readiness, Survey};
use harebell_model::plan::Plan;
use harebell_model::topology::Topology;

use super::api::*;
use super::replicas;
use crate::connections::Session;
use crate::deploy::{observing, relocating};
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

const AT_ONCE: usize = 16;

pub(crate) async fn plan(context: &Context, request: PlanCluster) -> Result<ClusterView> {
    let target = context.target(&request.scope).await?;
    make(context, &target, request.retire.as_deref()).await?.view(&target).await
}

pub(super) struct Planned {
    pub plan: ClusterPlan,
    /// How the classic queues move.
    pub relocation: Plan,
    pub found: Found,
}

pub(super) struct Found {
    pub session: Arc<Session>,
    pub placement: Placement,
    pub deployed: Topology,
    warning: Option<String>,
}

impl Planned {
    pub async fn view(self, target: &Target) -> Result<ClusterView> {
        Ok(ClusterView {
            group: target.group.name.clone(),
            revision: target.revision.number,
            broker_version: self.found.session.version().await?.into(),
            fingerprint: self.plan.fingerprint(),
            plan: self.plan,
        })
    }
}

impl Found {
    pub fn survey<'a>(&'a self, target: &'a Target, retiring: Option<&'a str>) -> Survey<'a> {
        Survey::new(&self.placement, &target.group, &self.deployed, retiring)
    }
}

pub(super) async fn make(context: &Context, target: &Target, retiring: Option<&str>) -> Result<Planned> {
    let mut found = read(context, target, retiring).await?;
    let relocation = match retiring {
        Some(_) => {
            let queues = found.survey(target, retiring).queues_to_move();
            relocating::plan(&found.session, &found.deployed, &queues, &BTreeMap::new()).await?
        }
        None => Plan { steps: Vec::new(), warnings: Vec::new() },
    };
    let mut plan = found.survey(target, retiring).plan(&relocation.steps);
    let learners = learners(&found, target, &plan).await?;
    if learners.iter().any(|(_, nodes)| !nodes.is_empty()) {
        learners.into_iter().for_each(|(index, nodes)| found.placement.queues[index].learners = nodes);
        plan = found.survey(target, retiring).plan(&relocation.steps);
    }
    plan.warnings.extend(found.warning.take());
    Ok(Planned { plan, relocation, found })
}

/// By the index of a queue, its replicas that are still catching up. That takes a request each, so it is asked only
/// where the user is about to rely on them: to remove a replica by a command, or to stop the node.
async fn learners(found: &Found, target: &Target, plan: &ClusterPlan) -> Result<Vec<(usize, Vec<String>)>> {
    let by_hand = plan.steps.iter().filter(|it| it.action == ClusterAction::RemoveReplica && it.manual.is_some());
    let by_hand: HashSet<_> = by_hand.filter(|it| it.blocked.is_none()).map(|it| &it.subject).collect();
    let stopping = plan.retirement.as_ref().filter(|it| it.readiness != Readiness::Unsafe);
    let matters = |it: &Placed| {
        (it.vhost == target.group.settings.vhost && by_hand.contains(&it.queue.name))
            || stopping.is_some_and(|retirement| it.has(&retirement.node))
    };
    let queues = found.placement.queues.iter().enumerate().filter(|(_, it)| it.kind == "quorum" && matters(it));
    let asking = queues.map(|(index, queue)| async move {
        replicas::learners(&found.session.management, found.deployed.version, queue).await.map(|nodes| (index, nodes))
    });
    Ok(futures::stream::iter(asking.collect::<Vec<_>>()).buffer_unordered(AT_ONCE).try_collect().await?)
}

pub(super) async fn read(context: &Context, target: &Target, retiring: Option<&str>) -> Result<Found> {
    if target.is_serverless() {
        let message = format!("The group {} has no broker: all its topics are in memory", target.group.name);
        return Err(ApiError::new(ErrorCode::Unsupported, message));
    }
    let found = context.inspect(&target.group, async |session| {
        let management = &session.management;
        let (mut nodes, queues, clients, tags) = tokio::try_join!(
            management.members(),
            management.placed_queues(),
            management.clients(&target.names),
            management.tags()
        )?;
        let is_administrator = tags.is_administrator();
        let unseen_vhosts =
            if is_administrator || retiring.is_none() { Vec::new() } else { management.unseen_vhosts(&queues).await? };
        let stream = queues.iter().filter(|it| it.vhost == session.login.vhost && target.names.is_manifest(&it.queue));
        let stream: Vec<_> = stream.map(|it| it.queue.clone()).collect();
        // The plan says how to get the manifest onto the group's servers, so it must not depend on that.
        let (manifest, warning) = match observing::manifest(&session, &target.names, &stream).await {
            Err(error) if matches!(error.code, ErrorCode::BrokerFailed | ErrorCode::NotFound) => {
                (None, Some(format!("Parties cannot be moved while the manifest is out of reach. {}", error.message)))
            }
            entry => (entry?, None),
        };
        find_servers(&session, &mut nodes).await;
        let deployed = relocating::deployed(context, target, &session, manifest.as_ref()).await?;
        let placement = Placement { nodes, queues, unseen_vhosts, clients, manifest, is_administrator };
        Ok(Found { session, placement, deployed, warning })
    });
    let found = found.await?;
    let names: Vec<_> = found.placement.nodes.iter().map(|it| &*it.name).collect();
    match retiring.filter(|node| !names.contains(node)) {
        Some(node) => Err(ApiError::new(ErrorCode::NotFound, format!("The cluster has no node {node:?}"))
            .hint(format!("Its nodes are {}.", names.join(", ")))),
        None => Ok(found),
    }
}

/// Asks each of the group's servers which node it is. One that is silent may be a node that is down, on its host.
async fn find_servers(session: &Session, nodes: &mut [ClusterNode]) {
    let login = &session.login;
    let asking = login
        .servers
        .iter()
        .map(|server| async move { Management::new(server, &login.only_at(server)).ok()?.node().await.ok()? });
    for (server, answer) in login.servers.iter().zip(futures::future::join_all(asking.collect::<Vec<_>>()).await) {
        let is_it = |node: &&mut ClusterNode| match &answer {
            Some(name) => node.name == *name,
            None => {
                !node.is_running && node.name.rsplit('@').next().is_some_and(|it| it.eq_ignore_ascii_case(&server.host))
            }
        };
        if let [node] = &mut nodes.iter_mut().filter(is_it).collect::<Vec<_>>()[..] {
            node.servers.push(server.clone());
        }
    }
}
