//! The built-in transport: queues in this process.

mod attachment;
mod hub;
mod queue;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use harebell_broker::Login;
use harebell_model::failure::{self, Failure};
use harebell_model::file;
use harebell_model::group::{Group, GroupSettings};
use harebell_model::manifest::Manifest;
use harebell_model::names::Names;
use harebell_model::transport::Kind;

pub use self::hub::{Depth, Hub, Kept};
use crate::shared::{Shared, Ways};
use crate::{Error, Incoming, Options, Party, locked};

/// A whole solution with no broker, to test an application against its design. Every topic is in memory here, whatever
/// its `kind`. It is cheap to clone, and each that you make has queues of its own.
///
/// It goes by tokio's clock, so a test with a paused clock need not wait out a retry delay.
#[derive(Clone)]
pub struct Memory {
    pub(crate) hub: Arc<Hub>,
    entry: Option<Arc<Manifest>>,
}

/// A message that would be in a dead-letter or Undelivered queue.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Failed {
    /// With the number of its last attempt.
    pub message: Incoming,
    /// Where it failed, or the sender of a refused one.
    pub party: Option<String>,
    /// Such as `error`, `panic`, `malformed`, `expired`, `refused` or `unroutable`.
    pub reason: String,
    /// The error and then its causes, a line each.
    pub error: Option<String>,
}

impl Memory {
    /// From the text of a solution file, with all its parties and no group's overrides.
    pub fn new(solution: &str) -> Result<Self, Error> {
        Self::of(solution, None)
    }

    /// With the parties and the overrides of one deployment group.
    pub fn for_group(solution: &str, group: &str) -> Result<Self, Error> {
        Self::of(solution, Some(group))
    }

    fn of(text: &str, group: Option<&str>) -> Result<Self, Error> {
        let mut solution = file::parse(text).map_err(|problems| {
            let errors = problems.iter().filter(|it| it.is_error()).map(|it| match it.line {
                Some(line) => format!("line {line}: {}", it.message),
                None => it.message.clone(),
            });
            Error::Invalid(format!("The solution is not valid: {}", errors.collect::<Vec<_>>().join("; ")))
        })?;
        let group = match group {
            Some(name) => solution
                .group(name)
                .cloned()
                .ok_or_else(|| Error::Invalid(format!("The solution has no group {name:?}")))?,
            None => {
                solution.parties.iter_mut().for_each(|party| party.groups.clear());
                Group::new("", GroupSettings::default())
            }
        };
        let mut entry = Manifest::new(&solution, &group, 0);
        entry.design.topics.iter_mut().for_each(|topic| topic.transport.kind = Some(Kind::Memory));
        let hub = Arc::new(Hub::new(Names::new(&solution.id, &group.settings)));
        hub.follow(&entry.design);
        Ok(Self { hub, entry: Some(entry.into()) })
    }

    pub(crate) fn empty(names: Names) -> Self {
        Self { hub: Hub::new(names).into(), entry: None }
    }

    /// The memory topics of a deployed solution, which its parties in one process share.
    pub(crate) fn of_process(login: &Login, names: &Names) -> Self {
        static HUBS: Mutex<BTreeMap<String, Weak<Hub>>> = Mutex::new(BTreeMap::new());
        let (mut hubs, place) = (locked(&HUBS), format!("{:?}", (&login.servers, &login.vhost, names.instance())));
        hubs.retain(|_, hub| hub.strong_count() > 0);
        let hub = hubs.get(&place).and_then(Weak::upgrade).unwrap_or_else(|| Hub::new(names.clone()).into());
        hubs.insert(place, Arc::downgrade(&hub));
        Self { hub, entry: None }
    }

    pub fn party(&self, name: &str) -> Result<Party, Error> {
        self.party_with(name, Options::default())
    }

    pub fn party_with(&self, name: &str, options: Options) -> Result<Party, Error> {
        let entry = self.entry.as_ref().ok_or_else(|| Error::Invalid("This memory has no solution".into()))?;
        let ways = Ways { broker: None, service: None, memory: self.clone() };
        Shared::new(ways, self.hub.names.clone(), options, name, entry, false).map(Party::new)
    }

    /// Returns once no party that is receiving has anything left to handle or to retry.
    pub async fn idle(&self) {
        self.hub.idle().await;
    }

    /// How many messages wait for a party, in all its queues.
    pub fn waiting(&self, party: &str) -> usize {
        self.hub.depths().iter().filter(|it| it.owner.party.as_deref() == Some(party)).map(|it| it.ready).sum()
    }

    /// Oldest first.
    pub fn failed(&self) -> Vec<Failed> {
        self.described(self.hub.kept())
    }

    pub(crate) fn take_failed(&self) -> Vec<Failed> {
        self.described(self.hub.take_kept())
    }

    fn described(&self, kept: Vec<Kept>) -> Vec<Failed> {
        let failed = kept.into_iter().map(|Kept { owner, message }| {
            let Failure { routing_key: topic, report, .. } =
                failure::decode(&message, &self.hub.names.of(&owner), &self.hub.names, Some(&owner));
            let message = Incoming { message, topic, attempt: report.attempts.map_or(1, |number| number as u32) };
            Failed { message, party: report.party, reason: report.reason, error: report.error }
        });
        failed.collect()
    }
}
