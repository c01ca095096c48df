//! Users of a team service: who a caller is, and whether a command is theirs to run.

pub mod allowance;
pub mod api;
pub mod caller;
mod passwords;
pub mod place;
pub mod sign_in;
pub mod tokens;
pub mod users;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use harebell_model::access::{self, Reach, Role};
use harebell_model::solution::Solution;

use self::passwords::Checker;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

#[derive(Default)]
pub(crate) struct Access {
    checker: Checker,
    sign_in_lifetime: OnceLock<Duration>,
    /// A user's id for each window that listens for events.
    pub windows: Mutex<Vec<i64>>,
}

impl Context {
    /// Every revision passes here, so no kind of edit, file or undo is a way around it.
    pub(crate) fn require_change(&self, before: Option<&Solution>, after: &Solution) -> Result<()> {
        if !self.caller.is_administrator() {
            for need in access::needs(before, after) {
                self.caller.require_at(need.role, need.reach, &need.deed)?;
            }
        }
        self.require_known_files(before, access::files(after))
    }

    /// Nobody on another machine chooses a file for this one to read, not even an administrator.
    pub(crate) fn require_known_files<'a>(
        &self,
        saved: Option<&Solution>,
        files: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let is_known = |file: &&str| saved.iter().flat_map(|it| access::files(it)).any(|known| known == *file);
        match files.into_iter().find(|file| !self.caller.is_owner() && !is_known(file)) {
            None => Ok(()),
            Some(file) => Err(ApiError::new(
                ErrorCode::Forbidden,
                format!("The service reads no file that is named from outside, such as {file}"),
            )
            .hint("Set certificate files with `harebell` on the service's own machine, without --server.")),
        }
    }

    /// For a command that finds its solution by what a file says.
    pub(crate) fn require_view_of(&self, solution: &Solution) -> Result<()> {
        self.caller.require_at(Role::Viewer, Reach::PartOf(&solution.id), "A file for this solution")
    }

    /// Groups may share a vhost. A role in one is no right to take messages from the queues of another.
    pub(crate) async fn require_queue(&self, roles: &[Role], target: &Target, queue: &str) -> Result<()> {
        if self.caller.is_administrator() {
            return Ok(());
        }
        let mut owners = self.targets().await?;
        owners.retain(|it| it.group.settings.vhost == target.group.settings.vhost && it.names.is_derived(queue));
        // The instance `Shop` starts the names of `Shop.Live` too.
        let longest = owners.iter().map(|it| it.names.instance().len()).max();
        owners.retain(|it| Some(it.names.instance().len()) == longest);
        // Its namesakes are on other brokers.
        if owners.iter().any(|it| it.key == target.key) {
            return Ok(());
        }
        let deed = "Taking from another group's queue";
        owners.iter().try_for_each(|it| roles.iter().try_for_each(|role| self.caller.require_in(*role, &it.key, deed)))
    }

    /// Records what is done to the service itself. What is done to messages goes in their group's audit trail.
    pub(crate) async fn log_access(&self, detail: String) -> Result<()> {
        tracing::info!(detail, "access");
        Ok(self.store.log_access(&self.caller.name, &detail).await?)
    }
}
