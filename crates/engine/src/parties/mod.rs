//! Sending and receiving as a party: for the test client, the command line and the demo.

pub mod api;
pub mod clients;
pub mod guests;
pub mod memory;
mod observation;
pub mod sending;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use harebell_model::manifest::Manifest;
use harebell_model::validate::is_all_in_memory;
use harebell_party::hosting::{self, Designs, Setup};
use harebell_party::{Options, Party};
use harebell_store::groups::GroupKey;

use self::api::ExportManifest;
use crate::design::api::SolutionFile;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::{Scope, Target};
use crate::{Backend, Engine, Remote, Role};

#[derive(Default)]
pub(crate) struct Parties {
    hosts: Mutex<HashMap<GroupKey, Arc<memory::Host>>>,
    clients: Mutex<Vec<Arc<clients::Client>>>,
    stays_open: AtomicBool,
}

impl Parties {
    pub fn stay_open(&self) {
        self.stays_open.store(true, Relaxed);
    }

    /// False in a single command, whose memory topics end with it.
    pub fn is_lasting(&self) -> bool {
        self.stays_open.load(Relaxed)
    }
}

/// What it takes to be a party, which both sends and sees bodies.
const ROLES: &[Role] = &[Role::Operator, Role::Reader];

impl Backend {
    /// Connects as a party, for a face that brings a handler of its own. That is no command, as it cannot cross HTTP.
    /// Drain the party before the shutdown. It comes with what the user should know.
    pub async fn join(&self, scope: &Scope, party: &str) -> Result<(Party, Vec<String>)> {
        let (party, engine) = match self {
            Self::Local(engine) => (join(engine, &engine.target(scope).await?, party).await?, Some(engine)),
            Self::Remote(remote) => (join_service(remote, scope, party).await?, None),
        };
        let rules = hosting::rules(&party);
        let received: Vec<_> = rules.topics.values().filter(|topic| topic.is_received()).collect();
        let idle = received.is_empty().then(|| format!("{} receives nothing in the deployed design", rules.party));
        Ok((party, received.into_iter().filter_map(|topic| memory::warning(engine?, topic)).chain(idle).collect()))
    }
}

async fn join_service(remote: &Remote, Scope { solution, group }: &Scope, party: &str) -> Result<Party> {
    let token = remote.token().ok_or_else(ApiError::sign_in_required)?.0;
    let mut url = remote.url.clone();
    if let Some(ca) = remote.ca.as_ref().filter(|_| url.scheme() == "https") {
        url.query_pairs_mut().append_pair("cacertfile", &ca.to_string_lossy());
    }
    let url = &url.as_str().replacen("http", "ws", 1);
    let at = hosting::ServiceGroup { url, token, solution: solution.as_deref(), group: group.as_deref() };
    Ok(hosting::join_service(at, party).await?)
}

pub(crate) async fn join(engine: &Engine, target: &Target, party: &str) -> Result<Party> {
    let host = memory::host(engine, target).await?;
    let (login, designs) = match Source::of(target) {
        Source::Newest => (None, host.designs()),
        Source::History => (Some(engine.session(&target.group).await?.login.clone()), host.designs()),
        Source::Manifest => (Some(engine.session(&target.group).await?.login.clone()), Some(Designs::Stream)),
    };
    let designs = designs.ok_or_else(|| {
        ApiError::new(ErrorCode::NotDeployed, format!("Nothing has been deployed to {} from here", target.group.name))
            .hint("The group keeps no manifest, so deploy the solution from this database first.")
    })?;
    let (names, memory, options) = (target.names.clone(), host.memory.clone(), Options::default());
    Ok(hosting::join(Setup { login, names, designs, memory, options }, party).await?)
}

/// Where a group's parties get their design.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Manifest,
    /// The last deployment from this database.
    History,
    /// With every topic in memory, there is nothing to deploy.
    Newest,
}

impl Source {
    fn of(target: &Target) -> Self {
        match target.group.settings.manifest {
            _ if is_all_in_memory(&target.revision.solution, &target.group) => Self::Newest,
            true => Self::Manifest,
            false => Self::History,
        }
    }
}

pub(crate) async fn export_manifest(context: &Context, request: ExportManifest) -> Result<SolutionFile> {
    let target = context.target(&request.scope).await?;
    crate::deploy::planning::require_valid(&target)?;
    let entry = Manifest::new(&target.revision.solution, &target.group, target.revision.number);
    let text = serde_json::to_string_pretty(&entry).map_err(ApiError::internal)? + "\n";
    Ok(SolutionFile { name: format!("{} {}", entry.solution, entry.group), text })
}
