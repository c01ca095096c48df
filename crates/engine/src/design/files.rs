//! Imports, exports and checks solution files.

use harebell_model::edit::{self, Edit};
use harebell_model::file;
use harebell_model::group::{Group, GroupSettings};
use harebell_model::solution::Element;

use super::api::*;
use super::save;
use crate::dispatch::Context;
use crate::error::{ApiError, Result};

pub(crate) async fn import(context: &Context, request: Import) -> Result<DesignView> {
    let checked = file::check(&request.text);
    let Some(mut solution) = checked.solution else {
        return Err(ApiError::invalid_solution(checked.diagnostics, "nothing was saved"));
    };
    let heads = context.store.solutions().await?;
    if let Some(name) = request.name.filter(|name| name.trim() != solution.name) {
        (solution, _) = edit::apply(&solution, Edit::Rename { element: Element::Solution, to: name }, None)?;
        // A copy needs an id of its own, or it would take the original's objects on a broker for its own.
        let namesake = heads.iter().find(|head| head.name == solution.name);
        solution.id = namesake.map_or(&solution.name, |head| &head.id).clone();
    }
    if solution.groups.is_empty() {
        solution.groups.push(Group::new("Local", GroupSettings::local()));
    }
    let base = match heads.iter().find(|head| head.id == solution.id) {
        Some(head) => Some(context.revision(&head.id, head.revision).await?),
        None => None,
    };
    save(context, &solution, base, "Import a file").await
}

pub(crate) async fn export(context: &Context, request: Export) -> Result<SolutionFile> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    Ok(SolutionFile { text: file::write(&solution), name: solution.name.clone() })
}

pub(crate) async fn check(_: &Context, request: Check) -> Result<Checked> {
    Ok(Checked { diagnostics: file::check(&request.text).diagnostics })
}
