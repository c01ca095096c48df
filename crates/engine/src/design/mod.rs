//! Designing: solutions, their files, and edits. Every change is saved at once, as a revision.

pub mod api;
pub mod editing;
pub mod files;
pub mod forms;
pub mod history;
pub mod layout;
pub mod solutions;

use std::sync::Arc;

use harebell_model::diagnostic::Diagnostic;
use harebell_model::group::Group;
use harebell_model::solution::{Element, Solution};
use harebell_model::{compare, diagram, validate};
use harebell_store::StoreError;
use harebell_store::solutions::{Change, Revision};

use self::api::DesignView;
use crate::dispatch::Context;
use crate::engine::Event;
use crate::error::Result;

/// Saves a solution on top of `base`. One that has not changed gets no new revision.
pub(crate) async fn save(
    context: &Context,
    solution: &Solution,
    base: Option<Revision>,
    summary: &str,
) -> Result<DesignView> {
    save_renaming(context, solution, base, summary, Vec::new()).await
}

/// An edit knows what it has renamed. A file or an undo leaves that to be told from the content.
async fn save_renaming(
    context: &Context,
    solution: &Solution,
    base: Option<Revision>,
    summary: &str,
    mut renames: Vec<(Element, String)>,
) -> Result<DesignView> {
    let renamed_groups = base.as_ref().map(|base| renamed_groups(&base.solution, solution)).unwrap_or_default();
    let revision = match base {
        Some(base) if *base.solution == *solution => base,
        base => {
            context.require_change(base.as_ref().map(|base| &*base.solution), solution)?;
            if let Some(base) = base.as_ref().filter(|_| renames.is_empty()) {
                renames = compare::renames(&base.solution, solution);
            }
            let renamed = |kind: fn(&str) -> Element| -> Vec<_> {
                let of_kind = renames.iter().filter(|(element, _)| element.renamed("") == kind(""));
                of_kind.filter_map(|(element, to)| Some((element.name()?.to_string(), to.clone()))).collect()
            };
            let change = Change {
                solution,
                base: base.as_ref().map(|base| base.number),
                author: &context.caller.name,
                summary,
                renamed_groups: &renamed_groups,
                renamed_alerts: &renamed(Element::alert),
                renamed_channels: &renamed(Element::channel),
            };
            let revision = context.store.save(change).await?;
            tracing::info!(solution = solution.name, revision = revision.number, summary, "saved");
            context.announce(Event::DesignChanged { solution: solution.id.clone() });
            if let Some(base) = &base {
                crate::alerts::follow_design(context, base, solution, &renamed_groups).await?;
            }
            revision
        }
    };
    view(context, revision).await
}

/// The newest revision, if it is the one that the user has seen.
async fn base(context: &Context, solution: Option<&str>, seen: Option<i64>) -> Result<Revision> {
    let newest = context.newest(solution).await?;
    if seen.is_some_and(|seen| seen != newest.number) {
        return Err(StoreError::Moved { revision: newest.number }.into());
    }
    Ok(newest)
}

pub(crate) async fn view(context: &Context, revision: Revision) -> Result<DesignView> {
    let Revision { number, author, summary, solution, .. } = revision;
    let mut diagnostics = validate::validate(&solution);
    for (group, count) in context.store.unresolved_by_group(&solution.id).await? {
        if solution.group(&group).is_none() {
            let message = format!("The removed group {group} has unresolved failed messages: {count}");
            let warning = Diagnostic::warning("stranded_messages", &Element::Solution, message);
            diagnostics.push(warning.hint(format!("They are kept. Add a group named {group} to see them again.")));
        }
    }
    let (edges, solution) = (diagram::edges(&solution), Arc::unwrap_or_clone(solution));
    Ok(DesignView { revision: number, summary, author, edges, diagnostics, solution })
}

/// A group that goes while one at the same address comes has been renamed, whether by an edit, an undo or an import.
pub(crate) fn renamed_groups(before: &Solution, after: &Solution) -> Vec<(String, String)> {
    let address = |group: &Group| {
        let settings = group.settings.clone();
        (settings.local, settings.servers, settings.vhost, settings.prefix, settings.instance)
    };
    let new: Vec<_> = after.groups.iter().filter(|group| before.group(&group.name).is_none()).collect();
    (before.groups.iter().filter(|group| after.group(&group.name).is_none()))
        .filter_map(|gone| {
            Some((gone.name.clone(), new.iter().find(|new| address(new) == address(gone))?.name.clone()))
        })
        .collect()
}
