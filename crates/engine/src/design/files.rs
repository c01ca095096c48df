//! Imports, exports and checks files. A file is read whole before anything is saved.

use harebell_model::diagnostic::Diagnostic;
use harebell_model::edit::{self, Edit};
use harebell_model::file;
use harebell_model::group::{Group, GroupSettings};
use harebell_model::interchange::{self, FileFormat, as_name, asyncapi, definitions};
use harebell_model::plain::LeftOut;
use harebell_model::solution::{Element, Solution};
use harebell_model::validate::validate;
use harebell_store::solutions::Revision;
use serde_json::Value;

use super::api::*;
use super::{save, solutions};
use crate::deploy::planning::require_valid;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

const SENDS_VARIABLE: &str = "sends_variable";

pub(crate) async fn import(context: &Context, request: Import) -> Result<ImportReport> {
    let is_chosen = request.vhost.is_some();
    let (report, draft) = read(context, request).await?;
    let Some((solution, base)) = draft else {
        if is_chosen || report.vhosts.len() < 2 {
            return Err(ApiError::invalid_solution(report.diagnostics, "nothing was saved"));
        }
        return Err(choice_of(
            &report.vhosts,
            ErrorCode::Ambiguous,
            format!("The file has {} vhosts", report.vhosts.len()),
        ));
    };
    let summary = match report.format {
        FileFormat::Toml => "Import a file",
        FileFormat::Definitions => "Import RabbitMQ definitions",
        FileFormat::AsyncApi => "Import AsyncAPI",
    };
    let mut design = save(context, &solution, base, summary).await?;
    design.diagnostics.extend(report.diagnostics.into_iter().filter(|it| it.code == SENDS_VARIABLE));
    Ok(ImportReport { design, left_out: report.left_out })
}

pub(crate) async fn check(context: &Context, request: Check) -> Result<FileReport> {
    Ok(read(context, request.import).await?.0)
}

/// A solution, and the revision that it would follow.
type Draft = (Solution, Option<Revision>);

async fn read(context: &Context, request: Import) -> Result<(FileReport, Option<Draft>)> {
    let mut report = FileReport::default();
    let draft = match interchange::parse(&request.text, request.file_name.as_deref()) {
        Err(diagnostics) => return Ok((FileReport { diagnostics, ..report }, None)),
        Ok((FileFormat::Toml, _)) => solution_file(context, request, &mut report).await?,
        Ok((FileFormat::Definitions, document)) => definitions_file(context, request, &document, &mut report).await?,
        Ok((FileFormat::AsyncApi, document)) => {
            report.format = FileFormat::AsyncApi;
            let name = request.name.clone().or(asyncapi::title(&document)).unwrap_or_else(|| stem(&request));
            let (mut solution, base) = receiver(context, name, GroupSettings::local()).await?;
            let outcome = asyncapi::merge(&document, &mut solution);
            judged((solution, base), outcome, &mut report)
        }
    };
    report.outcome = draft.as_ref().map(|(Solution { name, topics, parties, plain, .. }, base)| ImportOutcome {
        name: name.clone(),
        exists: base.is_some(),
        topics: topics.len(),
        parties: parties.len(),
        exchanges: plain.exchanges.len(),
        queues: plain.queues.len(),
        bindings: plain.bindings.len(),
        policies: plain.policies.len(),
    });
    Ok((report, draft))
}

async fn solution_file(context: &Context, request: Import, report: &mut FileReport) -> Result<Option<Draft>> {
    let checked = file::check(&request.text);
    report.diagnostics = checked.diagnostics;
    let Some(mut solution) = checked.solution else { return Ok(None) };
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
    base.iter().try_for_each(|base| context.require_view_of(&base.solution))?;
    // Alert rules take effect as soon as they are saved, with no deployment to look over first.
    let new =
        solution.channels.iter().filter(|it| base.as_ref().is_none_or(|base| !base.solution.channels.contains(it)));
    // Which variables are set is for an administrator to know, and nobody else may save a channel.
    report.diagnostics.extend(new.filter(|_| context.caller.is_administrator()).flat_map(|channel| {
        let set = channel.variables().into_iter().filter(|variable| std::env::var_os(variable).is_some());
        set.filter(|variable| channel.destination() != format!("${variable}")).map(|variable| {
            let message =
                format!("The channel {} sends the value of {variable} to {}", channel.name, channel.destination());
            Diagnostic::warning(SENDS_VARIABLE, &Element::channel(&channel.name), message)
        })
    }));
    Ok(Some((solution, base)))
}

async fn definitions_file(
    context: &Context,
    request: Import,
    document: &Value,
    report: &mut FileReport,
) -> Result<Option<Draft>> {
    (report.format, report.vhosts) = (FileFormat::Definitions, definitions::vhosts(document));
    let (mut name, vhost) = match (&report.vhosts[..], &request.vhost) {
        // The export of one vhost may not say which it is.
        ([only], asked) if asked.as_ref().is_none_or(|it| *it == only.name || !definitions::names_vhosts(document)) => {
            (stem(&request), only.name.clone())
        }
        (all, Some(asked)) if all.iter().any(|it| it.name == *asked) => {
            (format!("{} {asked}", stem(&request)), asked.clone())
        }
        (all, Some(asked)) => {
            return Err(choice_of(all, ErrorCode::NotFound, format!("The file has no vhost {asked:?}")));
        }
        (_, None) => {
            let parts = definitions::by_vhost(document);
            report.diagnostics = parts.iter().flat_map(|(vhost, part)| problems_of(part, vhost)).collect();
            return Ok(None);
        }
    };
    name = request.name.or(as_name(&name)).unwrap_or(name);
    let (mut solution, base) =
        receiver(context, name, GroupSettings { vhost: vhost.clone(), ..GroupSettings::local() }).await?;
    let outcome = definitions::read(document, &vhost).map(|found| {
        solution.plain.adopt(found.plain, None);
        found.left_out
    });
    Ok(judged((solution, base), outcome, report))
}

fn problems_of(document: &Value, vhost: &str) -> impl Iterator<Item = Diagnostic> {
    let problems = definitions::read(document, vhost).map_or_else(
        |errors| errors,
        |found| validate(&Solution { plain: found.plain, ..Solution::new("S", "Local", GroupSettings::local()) }),
    );
    problems.into_iter().map(move |it| Diagnostic { message: format!("In the vhost {vhost}: {}", it.message), ..it })
}

/// The solution of this name, or else an empty one with the group Local.
async fn receiver(context: &Context, name: String, local: GroupSettings) -> Result<Draft> {
    match context
        .store
        .solutions()
        .await?
        .into_iter()
        .find(|head| [&head.name, &head.id].contains(&&name.trim().to_string()))
    {
        Some(head) => {
            let base = context.revision(&head.id, head.revision).await?;
            context.require_view_of(&base.solution)?;
            Ok((Solution::clone(&base.solution), Some(base)))
        }
        None => Ok((solutions::empty(name, "Local".into(), local)?, None)),
    }
}

/// An error that the solution had before is not the file's.
fn judged(
    draft: Draft,
    outcome: std::result::Result<Vec<LeftOut>, Vec<Diagnostic>>,
    report: &mut FileReport,
) -> Option<Draft> {
    match outcome {
        Ok(left_out) => {
            let known: std::collections::HashSet<_> =
                draft.1.iter().flat_map(|base| validate(&base.solution)).map(|it| it.message).collect();
            (report.diagnostics, report.left_out) = (validate(&draft.0), left_out);
            report.diagnostics.retain(|it| !it.is_error() || !known.contains(&it.message));
        }
        Err(errors) => report.diagnostics = errors,
    }
    Some(draft).filter(|_| !report.diagnostics.iter().any(Diagnostic::is_error))
}

fn stem(request: &Import) -> String {
    let stem = request.file_name.as_ref().and_then(|name| as_name(std::path::Path::new(name).file_stem()?.to_str()?));
    stem.unwrap_or_else(|| "Imported".into())
}

fn choice_of(vhosts: &[definitions::VhostChoice], code: ErrorCode, message: String) -> ApiError {
    let names: Vec<_> = vhosts.iter().map(|it| &*it.name).collect();
    ApiError::new(code, message).hint(format!("Choose one with --vhost: {}.", names.join(", ")))
}

pub(crate) async fn export(context: &Context, request: Export) -> Result<SolutionFile> {
    let revision = context.newest(request.solution.as_deref()).await?;
    let (solution, format) = (revision.solution.clone(), request.format.unwrap_or_default());
    let first = solution.groups.first().map(|group| &*group.name).filter(|_| format == FileFormat::AsyncApi);
    let target = || {
        Target::new(revision.clone(), request.group.as_deref().or(first)).and_then(|it| require_valid(&it).map(|()| it))
    };
    let text = match format {
        FileFormat::Toml => file::write(&solution),
        FileFormat::Definitions => definitions::write(&solution, &target()?.group),
        FileFormat::AsyncApi => asyncapi::write(&solution, &target()?.group, revision.number),
    };
    Ok(SolutionFile { text, name: solution.name.clone() })
}
