//! Lists solutions and starts new ones.

use harebell_model::edit::{self, Edit};
use harebell_model::group::GroupSettings;
use harebell_model::solution::{Element, Solution};

use super::api::*;
use super::save;
use crate::dispatch::Context;
use crate::error::Result;

pub(crate) async fn list(context: &Context, _: ListSolutions) -> Result<Solutions> {
    let mut solutions = Vec::new();
    for head in context.store.solutions().await? {
        let revision = context.revision(&head.id, head.revision).await?;
        let groups = (revision.solution.groups.into_iter())
            .map(|group| GroupSummary {
                name: group.name,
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
    Ok(Solutions { solutions })
}

pub(crate) async fn create(context: &Context, request: CreateSolution) -> Result<DesignView> {
    save(context, &empty(request.name, "Local".into(), GroupSettings::local())?, None, "Create the solution").await
}

pub(crate) async fn connect(context: &Context, request: Connect) -> Result<DesignView> {
    let solution = empty(request.name, request.group, request.settings)?;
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
fn empty(name: String, group: String, settings: GroupSettings) -> Result<Solution> {
    let (named, _) = edit::apply(&Solution::default(), Edit::Rename { element: Element::Solution, to: name }, None)?;
    let (solution, _) = edit::apply(&named, Edit::AddGroup { name: group, settings }, None)?;
    Ok(Solution { id: solution.name.clone(), ..solution })
}
