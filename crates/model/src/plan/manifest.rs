//! Steps for the manifest stream.

use super::planner::Planner;
use super::{Action, Difference, Effect, ObjectKind, Step, conflicts, moves};
use crate::compare::compare;
use crate::group::{Group, GroupSettings};
use crate::manifest::Design;

const CHANGES_LISTED: usize = 20;

pub(super) fn stream(planner: &Planner) -> Option<Step> {
    let wanted = planner.desired.manifest.as_ref()?;
    match planner.state.other_queues.get(&wanted.name) {
        Some(found) if planner.names.is_manifest(found) => None,
        Some(_) => Some(conflicts::taken(planner.names, ObjectKind::Queue, &wanted.name, "the manifest")),
        // With a conflict there will be no entry, and a reader would wait on an empty stream.
        None if planner.has_conflicts() => None,
        None => {
            let step =
                Step::new(Action::Create, ObjectKind::Queue, &wanted.name, "A stream that holds the deployed design");
            Some(step.doing([Effect::DeclareQueue(wanted.clone())]))
        }
    }
}

/// It comes once all that it names exists, and before anything that the last entry names is removed.
pub(super) fn entry(planner: &Planner) -> Vec<Step> {
    let (design, deployed) = (&planner.desired.design, planner.observed.manifest.as_ref());
    let Some(stream) = own_stream(planner).filter(|_| deployed != Some(design)) else { return Vec::new() };
    let (action, reason) = match deployed {
        None => (Action::Create, "Tells parties and other machines what this group runs"),
        Some(_) => (Action::Update, "Tells parties and other machines that the design has changed"),
    };
    let step = Step::new(action, ObjectKind::Manifest, stream, reason);
    let step = step.differences(deployed.map(|deployed| changes(deployed, design)).unwrap_or_default());
    vec![match is_early(planner) {
        true => step.blocked("It waits for the name conflicts and renames above."),
        false => step.doing([Effect::AppendManifest(Box::new(design.clone()))]),
    }]
}

/// A deployment that leaves the design as it was gets its entry last.
pub(super) fn record(planner: &Planner) -> Vec<Step> {
    let design = &planner.desired.design;
    let has_work = planner.steps.iter().any(|step| !step.effects.is_empty());
    let is_due = has_work && planner.observed.manifest.as_ref() == Some(design) && !is_early(planner);
    let step = |stream| {
        Step::new(Action::Update, ObjectKind::Manifest, stream, "Records this deployment")
            .doing([Effect::AppendManifest(Box::new(design.clone()))])
    };
    own_stream(planner).filter(|_| is_due).map(step).into_iter().collect()
}

fn own_stream<'a>(planner: &'a Planner) -> Option<&'a str> {
    let stream = planner.state.other_queues.get(&planner.desired.manifest.as_ref()?.name)?;
    planner.names.is_manifest(stream).then_some(&stream.name)
}

/// A party that read the design now would use someone else's queue, or leave its messages behind under the old name.
fn is_early(planner: &Planner) -> bool {
    planner.has_conflicts() || moves::pending(planner).any(|it| it.owner.party.is_some())
}

pub(super) fn removal(planner: &Planner) -> Vec<Step> {
    let found = planner.state.other_queues.get(&planner.names.manifest());
    let unwanted = found.filter(|it| planner.desired.manifest.is_none() && planner.names.is_manifest(it));
    let reason = "The group keeps no manifest, or the design has no RabbitMQ topics";
    let step = |name| Step::new(Action::Remove, ObjectKind::Manifest, name, reason).doing([Effect::DeleteManifest]);
    unwanted.map(|stream| step(&stream.name)).into_iter().collect()
}

fn changes(before: &Design, after: &Design) -> Vec<Difference> {
    let group = Group::new("the group", GroupSettings::default());
    let changes = compare(&before.in_group(&group), &after.in_group(&group));
    let more = changes.len().checked_sub(CHANGES_LISTED).filter(|more| *more > 0);
    let listed = changes.into_iter().take(CHANGES_LISTED).map(|it| Difference {
        key: it.text,
        before: it.before,
        after: it.after,
    });
    listed.chain(more.map(|more| Difference { key: format!("and {more} more"), before: None, after: None })).collect()
}
