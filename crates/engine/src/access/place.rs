//! Finds what a request is about, so that the dispatcher can ask for its roles there.

use harebell_model::access::{Reach, Role};
use harebell_store::failed::FailedFilter;
use harebell_store::groups::GroupKey;

use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::api::Selection;
use crate::scope::{Scope, Target, choose};

/// A solution and a group are written back into the request as they were found. So the handler acts on what was
/// checked, and a user with one group need not name it.
pub enum Place<'a> {
    /// It needs no sign-in.
    Open,
    /// Any user, also one with no role. The handler keeps to what is the user's own.
    Account,
    /// It is about nothing that is stored, or its handler asks once it knows where.
    Anywhere,
    Service,
    Solution(&'a mut Option<String>),
    /// The solution, for someone with the role in any part of it.
    Part(&'a mut Option<String>),
    Group(&'a mut Scope),
    /// A group, whose broker it lists. Windows that ask for the same get one answer.
    Listing(&'a mut Scope),
    Groups(&'a mut Option<String>, [&'a str; 2]),
    Search(&'a mut Scope, &'a FailedFilter),
    /// With the group that the messages go to.
    Selection(&'a mut Scope, &'a Selection, Option<&'a str>),
    Message(i64),
    Resubmit(i64),
    AuditEntry(i64),
}

macro_rules! place {
    (open, $it:ident) => {
        Place::Open
    };
    (account, $it:ident) => {
        Place::Account
    };
    (anywhere, $it:ident) => {
        Place::Anywhere
    };
    (service, $it:ident) => {
        Place::Service
    };
    (solution, $it:ident) => {
        Place::Solution(&mut $it.solution)
    };
    (whole, $it:ident) => {
        Place::Solution(&mut $it.scope.solution)
    };
    (part, $it:ident) => {
        Place::Part(&mut $it.solution)
    };
    (group, $it:ident) => {
        Place::Group(&mut $it.scope)
    };
    (listing, $it:ident) => {
        Place::Listing(&mut $it.scope)
    };
    (plan, $it:ident) => {
        Place::Group(&mut $it.plan.scope)
    };
    (groups, $it:ident) => {
        Place::Groups(&mut $it.solution, [&$it.from, &$it.to])
    };
    (search, $it:ident) => {
        Place::Search(&mut $it.scope, &$it.filter)
    };
    (selection, $it:ident) => {
        Place::Selection(&mut $it.scope, &$it.selection, None)
    };
    (sending, $it:ident) => {
        Place::Selection(&mut $it.scope, &$it.selection, $it.options.to_group.as_deref())
    };
    (preview, $it:ident) => {
        $it.0.place()
    };
    (message, $it:ident) => {
        Place::Message($it.id)
    };
    (resubmit, $it:ident) => {
        Place::Resubmit($it.id)
    };
    (entry, $it:ident) => {
        Place::AuditEntry($it.action)
    };
}
pub(crate) use place;

impl Context {
    pub(crate) async fn authorise(&self, command: &str, roles: &[Role], place: Place<'_>) -> Result<()> {
        let caller = &self.caller;
        let require = |reach| roles.iter().try_for_each(|role| caller.require_at(*role, reach, command));
        match place {
            Place::Open => return Ok(()),
            Place::Account => return caller.require_known(),
            _ if caller.is_administrator() => return Ok(()),
            _ => require(Reach::Anywhere)?,
        }
        let (mut filter, mut destination) = (None, None);
        let key = match place {
            Place::Open | Place::Account | Place::Anywhere => return Ok(()),
            Place::Service => return require(Reach::Service),
            Place::Solution(solution) => return require(Reach::Solution(self.pin_solution(solution).await?)),
            Place::Part(solution) => return require(Reach::PartOf(self.pin_solution(solution).await?)),
            Place::Groups(solution, groups) => {
                let solution = self.pin_solution(solution).await?;
                return groups.into_iter().try_for_each(|group| require(Reach::Group(solution, group)));
            }
            Place::Group(scope) | Place::Listing(scope) => self.pin(scope).await?,
            Place::Search(scope, wanted) => {
                filter = Some(wanted);
                self.pin(scope).await?
            }
            Place::Selection(scope, selection, to) => {
                destination = to.map(String::from);
                match selection {
                    Selection::All(wanted) => filter = Some(wanted),
                    // The handler refuses ids that are not of the scope's group.
                    Selection::Ids(ids) => {
                        let first = self.store.groups_of_failed(&ids[..ids.len().min(1)]).await?.pop();
                        if let Some(first) = first.and_then(|it| it.1).filter(|key| caller.may_view(key)) {
                            scope.solution.get_or_insert(first.solution);
                            scope.group.get_or_insert(first.group);
                        }
                    }
                }
                self.pin(scope).await?
            }
            Place::Message(id) => {
                self.known(self.store.failed_row(id).await?.map(|it| it.key), "failed message", id)?
            }
            Place::AuditEntry(id) => {
                self.known(self.store.audit_entry(id).await?.map(|it| it.key), "audit entry", id)?
            }
            Place::Resubmit(id) => {
                let job = self.store.resubmit(id).await?;
                destination =
                    job.as_ref().and_then(|job| job.options.0.to_group.clone()).filter(|_| roles != [Role::Viewer]);
                self.known(job.map(|job| job.key), "resubmit", id)?
            }
        };
        roles.iter().try_for_each(|role| caller.require_in(*role, &key, command))?;
        if filter.is_some_and(FailedFilter::reads_messages) {
            caller.require_in(Role::Reader, &key, "Searching in messages")?;
        }
        if let Some(group) = destination.filter(|group| *group != key.group) {
            caller.require_in(Role::Reader, &key, "Sending messages to another group")?;
            caller.require_in(Role::Operator, &GroupKey { group, ..key }, command)?;
        }
        Ok(())
    }

    /// To a user, a solution in which they have no role does not exist.
    async fn pin_solution<'a>(&self, wanted: &'a mut Option<String>) -> Result<&'a str> {
        let mut heads = self.store.solutions().await?;
        heads.retain(|head| self.caller.may(Role::Viewer, Reach::PartOf(&head.id)));
        let names: Vec<_> = heads.iter().map(|head| &*head.name).collect();
        let index = match heads.iter().position(|head| Some(&head.id) == wanted.as_ref()) {
            Some(index) => index,
            None => choose("solution", wanted.as_deref(), &names)?,
        };
        Ok(wanted.insert(heads.swap_remove(index).id))
    }

    pub(crate) async fn pin(&self, scope: &mut Scope) -> Result<GroupKey> {
        let solution = self.pin_solution(&mut scope.solution).await?;
        let revision = self.newest(Some(solution)).await?;
        if scope.group.is_none() {
            let groups = revision.solution.groups.iter().map(|group| &*group.name);
            let groups: Vec<_> =
                groups.filter(|group| self.caller.may(Role::Viewer, Reach::Group(solution, group))).collect();
            scope.group = Some(groups[choose("group", None, &groups)?].into());
        }
        Ok(Target::new(revision, scope.group.as_deref())?.key)
    }

    fn known(&self, key: Option<GroupKey>, kind: &str, id: i64) -> Result<GroupKey> {
        let key = key.filter(|key| self.caller.may(Role::Viewer, Reach::PartOf(&key.solution)));
        key.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no {kind} {id}")))
    }
}
