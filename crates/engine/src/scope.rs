//! Finds the solution and the group that a request means.

use std::collections::HashSet;

use harebell_model::access::Role;
use harebell_model::edit::{self, Edit};
use harebell_model::group::{Group, GroupSettings};
use harebell_model::links::SecretRoute;
use harebell_model::manifest::Design;
use harebell_model::names::Names;
use harebell_model::solution::{Element, Solution};
use harebell_model::transport::Kind;
use harebell_model::validate::is_all_in_memory;
use harebell_store::groups::GroupKey;
use harebell_store::solutions::Revision;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

/// Each may be left out when there is only one.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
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
    pub fn new(revision: Revision, group: Option<&str>) -> Result<Self> {
        let solution = &revision.solution;
        let groups: Vec<_> = solution.groups.iter().map(|group| &*group.name).collect();
        let group = solution.groups[choose("group", group, &groups)?].clone();
        let key = GroupKey { solution: solution.id.clone(), group: group.name.clone() };
        Ok(Self { names: Names::new(&solution.id, &group.settings), revision, group, key })
    }

    pub fn at(&self, earlier: Revision) -> Self {
        let (mut solution, mut group) = (Solution::clone(&earlier.solution), self.group.clone());
        for (name, to) in crate::design::renamed_groups(&solution, &self.revision.solution) {
            let renamed = edit::apply(&solution, Edit::Rename { element: Element::Group { name }, to }, None);
            solution = renamed.map_or(solution, |(renamed, _)| renamed);
        }
        if let Some(then) = solution.group(&group.name) {
            let GroupSettings { dead_letter_queue_type, dead_letter_quorum_size, policy_priority, .. } = then.settings;
            group.settings =
                GroupSettings { dead_letter_queue_type, dead_letter_quorum_size, policy_priority, ..group.settings };
            group.overrides = then.overrides.clone();
        }
        group.overrides.retain(|entry| solution.topic(&entry.topic).is_some());
        solution.groups.retain(|other| other.name != group.name);
        // The group that a link leads to is where it is today, too, and its password goes nowhere else.
        for other in &mut solution.groups {
            if let Some(today) = self.revision.solution.group(&other.name) {
                other.settings = today.settings.clone();
            }
        }
        solution.groups.push(group.clone());
        let revision = Revision { solution: solution.into(), ..earlier };
        Self { revision, group, names: self.names.clone(), key: self.key.clone() }
    }

    /// Of the links that leave the group.
    fn secret_routes(&self) -> HashSet<SecretRoute> {
        let Solution { links, groups, .. } = &*self.revision.solution;
        let links = links.iter().filter(|link| link.from == self.group.name).cloned().collect();
        Solution { links, groups: groups.clone(), ..Solution::default() }.secret_routes()
    }

    pub fn design(&self) -> Design {
        Design::resolve(&self.revision.solution, &self.group)
    }

    /// Whether a topic, by its full name, is a memory topic in this group.
    pub fn is_in_memory(&self, topic: &str) -> bool {
        let topic = self.revision.solution.topic(harebell_model::pattern::root(topic));
        topic.is_some_and(|topic| topic.transport_in(Some(&self.group)).kind == Kind::Memory)
    }

    /// It has no servers, and needs none.
    pub fn is_serverless(&self) -> bool {
        !self.group.settings.has_broker() && is_all_in_memory(&self.revision.solution, &self.group)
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

impl Context {
    /// A group with the design of an earlier revision. Where its broker is, and what guards it, is as of today.
    pub(crate) async fn target_at(&self, scope: &Scope, revision: Option<i64>) -> Result<Target> {
        let today = self.target(scope).await?;
        let Some(number) = revision.filter(|number| *number != today.revision.number) else { return Ok(today) };
        let earlier = today.at(self.revision(&today.key.solution, number).await?);
        if !earlier.secret_routes().is_subset(&today.secret_routes()) {
            self.caller.require(Role::Administrator, "Going back to a link that the design no longer has")?;
        }
        Ok(earlier)
    }
}

impl Shared {
    pub(crate) async fn target(&self, scope: &Scope) -> Result<Target> {
        Target::new(self.newest(scope.solution.as_deref()).await?, scope.group.as_deref())
    }

    pub(crate) async fn target_of(&self, key: &GroupKey) -> Result<Target> {
        Target::new(self.newest(Some(&key.solution)).await?, Some(&key.group))
    }

    /// Every group of every solution that can be read.
    pub(crate) async fn targets(&self) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        for head in self.store.solutions().await? {
            let Ok(revision) = self.revision(&head.id, head.revision).await else { continue };
            for group in &revision.solution.groups {
                targets.push(Target::new(revision.clone(), Some(&group.name))?);
            }
        }
        Ok(targets)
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

pub(crate) fn choose(kind: &str, wanted: Option<&str>, known: &[&str]) -> Result<usize> {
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
