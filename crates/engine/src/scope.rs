//! Finds the solution and the group that a request means.

use harebell_model::group::Group;
use harebell_model::names::Names;
use harebell_store::groups::GroupKey;
use harebell_store::solutions::Revision;
use serde::Deserialize;
use ts_rs::TS;

use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

/// Each may be left out when there is only one.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Scope {
    /// A name or an id.
    pub solution: Option<String>,
    pub group: Option<String>,
}

/// One group of the newest revision of a solution.
pub(crate) struct Target {
    pub revision: Revision,
    pub group: Group,
    pub names: Names,
    pub key: GroupKey,
}

impl Target {
    fn new(revision: Revision, group: Option<&str>) -> Result<Self> {
        let solution = &revision.solution;
        let groups: Vec<_> = solution.groups.iter().map(|group| &*group.name).collect();
        let group = solution.groups[choose("group", group, &groups)?].clone();
        let key = GroupKey { solution: solution.id.clone(), group: group.name.clone() };
        Ok(Self { names: Names::new(&solution.id, &group.settings), revision, group, key })
    }

    /// On a protected group, lets an `action` pass only when its name has been typed.
    pub fn require_confirmation(&self, typed: Option<&str>, action: &str) -> Result<()> {
        let name = &self.group.name;
        if !self.group.settings.protected || typed == Some(name) {
            return Ok(());
        }
        Err(ApiError::new(ErrorCode::ConfirmationRequired, format!("The group {name} is protected"))
            .hint(format!("To {action}, confirm with its name: {name}")))
    }
}

impl Shared {
    pub(crate) async fn target(&self, scope: &Scope) -> Result<Target> {
        Target::new(self.newest(scope.solution.as_deref()).await?, scope.group.as_deref())
    }

    pub(crate) async fn target_of(&self, key: &GroupKey) -> Result<Target> {
        Target::new(self.newest(Some(&key.solution)).await?, Some(&key.group))
    }

    /// No solution's name is another's id, so a word can mean only one.
    pub(crate) async fn newest(&self, solution: Option<&str>) -> Result<Revision> {
        let heads = self.store.solutions().await?;
        let names: Vec<_> = heads.iter().map(|head| &*head.name).collect();
        let head = match heads.iter().find(|head| Some(&*head.id) == solution) {
            Some(head) => head,
            None => &heads[choose("solution", solution, &names)?],
        };
        self.revision(&head.id, head.revision).await
    }

    pub(crate) async fn revision(&self, solution: &str, number: i64) -> Result<Revision> {
        let revision = self.store.revision(solution, number).await?;
        revision.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("The solution has no revision {number}")))
    }
}

fn choose(kind: &str, wanted: Option<&str>, known: &[&str]) -> Result<usize> {
    let choices = format!("Choose one with --{kind}: {}.", known.join(", "));
    match (wanted, known) {
        (_, []) => Err(ApiError::new(ErrorCode::NotFound, format!("There is no {kind} yet")).hint(match kind {
            "solution" => "Import a solution file, connect to a broker, or start the demo.",
            _ => "Add a deployment group to the solution.",
        })),
        (None, [_]) => Ok(0),
        (None, _) => {
            Err(ApiError::new(ErrorCode::Ambiguous, format!("There are {} {kind}s", known.len())).hint(choices))
        }
        (Some(wanted), _) => (known.iter().position(|name| *name == wanted))
            .ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no {kind} {wanted:?}")).hint(choices)),
    }
}
