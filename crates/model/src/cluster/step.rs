//! One change to a cluster, with its reason and its risk.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::edit::Edit;
use crate::keyword::keywords;
use crate::plan::Risk;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ClusterStep {
    pub action: ClusterAction,
    /// The queue, the server or the connection. Empty where the step is about many.
    pub subject: String,
    /// Nodes.
    pub from: Option<String>,
    pub to: Option<String>,
    pub reason: String,
    pub risk: Risk,
    /// Why it cannot be done yet.
    pub blocked: Option<String>,
    /// Why Harebell leaves it to the user.
    pub manual: Option<String>,
    /// What does the same in a POSIX shell.
    pub command: Option<String>,
    /// What does the same to the design.
    pub edit: Option<Edit>,
    pub messages: Option<u64>,
}

keywords!(ClusterAction {
    AddServer = "add_server",
    AddReplica = "add_replica",
    MoveParties = "move_parties",
    CloseConnection = "close_connection",
    MoveQueue = "move_queue",
    RemoveReplica = "remove_replica",
    Rebalance = "rebalance",
    DropServer = "drop_server",
});

impl ClusterStep {
    pub(super) fn new(action: ClusterAction, subject: &str, reason: impl Into<String>) -> Self {
        let (from, to, blocked, manual, command, edit, messages) = Default::default();
        let (subject, reason) = (subject.into(), reason.into());
        Self { action, subject, from, to, reason, risk: Risk::Safe, blocked, manual, command, edit, messages }
    }

    /// Applying the plan does it.
    pub fn is_automatic(&self) -> bool {
        self.blocked.is_none() && self.manual.is_none()
    }
}
