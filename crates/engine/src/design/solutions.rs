//! Whole solutions: lists, starts, duplicates and deletes them.

use harebell_model::access::{self, Reach, Role};
use harebell_model::edit::{self, Edit};
use harebell_model::group::GroupSettings;
use harebell_model::solution::{Element, Solution};

use super::api::*;
use super::{save, view};
use crate::dispatch::{Context, Done};
use crate::engine::Event;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn list(context: &Context, _: ListSolutions) -> Result<Solutions> {
    let (mut solutions, may_view) = (Vec::new(), |reach: Reach| context.caller.may(Role::Viewer, reach));
    for head in context.store.solutions().await?.into_iter().filter(|head| may_view(Reach::PartOf(&head.id))) {
        let revision = context.revision(&head.id, head.revision).await?;
        let groups = (revision.solution.groups.iter())
            .filter(|group| may_view(Reach::Group(&head.id, &group.name)))
            .map(|group| GroupSummary {
                name: group.name.clone(),
                local: group.settings.local,
                protected: group.settings.protected,
            })
            .collect();
        let (demo, saved_at) = (head.id == crate::demo::SOLUTION_ID, revision.saved_at);
        solutions.push(SolutionSummary {
            id: head.id,
            name: head.name,
            revision: head.revision,
            saved_at,
            groups,
            demo,
        });
    }
    let mut deleted = context.store.deleted_solutions().await?;
    deleted.retain(|it| may_view(Reach::Solution(&it.id)));
    Ok(Solutions { solutions, deleted })
}

pub(crate) async fn create(context: &Context, request: CreateSolution) -> Result<DesignView> {
    save(context, &empty(request.name, "Local".into(), GroupSettings::local())?, None, "Create the solution").await
}

pub(crate) async fn duplicate(context: &Context, request: DuplicateSolution) -> Result<DesignView> {
    let original = context.newest(request.solution.as_deref()).await?.solution;
    let copy = original.copy_named(&request.name)?;
    let view = save(context, &copy, None, &format!("Duplicate {}", original.name)).await?;
    let positions = context.store.positions(&original.id).await?.into_iter().map(|(key, point)| (key, Some(point)));
    context.store.set_positions(&copy.id, positions, true).await?;
    Ok(view)
}

pub(crate) async fn delete(context: &Context, request: DeleteSolution) -> Result<Done> {
    let solution = context.newest(request.solution.as_deref()).await?.solution.id.clone();
    context.store.delete_solution(&solution).await?;
    context.log_access(format!("Deleted the solution {solution}")).await?;
    if solution == crate::demo::SOLUTION_ID {
        context.demo.stop();
    }
    context.collectors.wake();
    context.announce(Event::DesignChanged { solution });
    Ok(Done {})
}

pub(crate) async fn undelete(context: &Context, request: UndeleteSolution) -> Result<DesignView> {
    let (deleted, wanted) = (context.store.deleted_solutions().await?, request.solution);
    let found = deleted.iter().find(|it| it.id == wanted).or(deleted.iter().find(|it| it.name == wanted));
    let found =
        found.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("No deleted solution is called {wanted:?}")))?;
    let rename = |error| ApiError::from(error).hint("Rename that one first.");
    context.store.undelete_solution(found).await.map_err(rename)?;
    context.log_access(format!("Brought back the solution {}", found.id)).await?;
    context.collectors.wake();
    context.announce(Event::DesignChanged { solution: found.id.clone() });
    view(context, context.newest(Some(&found.id)).await?).await
}

pub(crate) async fn connect(context: &Context, request: Connect) -> Result<DesignView> {
    let solution = empty(request.name, request.group, request.settings)?;
    context.require_known_files(None, access::files(&solution))?;
    let (group, connections) = (&solution.groups[0], &context.connections);
    let typed = request.password.map(|password| password.0).filter(|_| !group.settings.local);
    match &typed {
        Some(password) => connections.log_in(group, password.clone()).await?.version().await.map(drop)?,
        None => context.session(group).await?.version().await.map(drop)?,
    }
    let view = save(context, &solution, None, "Connect to a broker").await?;
    if let Some(password) = typed {
        connections.passwords.keep(&group.settings, password).await;
    }
    Ok(view)
}

/// Built by edits, so that the names and settings meet the same checks as ever after.
pub(super) fn empty(name: String, group: String, settings: GroupSettings) -> Result<Solution> {
    let (named, _) = edit::apply(&Solution::default(), Edit::Rename { element: Element::Solution, to: name }, None)?;
    let (solution, _) = edit::apply(&named, Edit::AddGroup { name: group, settings }, None)?;
    Ok(Solution { id: solution.name.clone(), ..solution })
}
