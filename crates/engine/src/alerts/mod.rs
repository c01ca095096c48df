//! Alerting: rules are evaluated on each reading, and what starts or ends is told once, through an outbox.

pub mod api;
pub mod evaluating;
pub mod forms;
pub mod outbox;
pub mod personal;
pub mod secrets;
mod sending;

use std::collections::HashMap;

use harebell_model::solution::Solution;
use harebell_model::transport::Span;
use harebell_store::groups::GroupKey;
use harebell_store::now;
use harebell_store::solutions::Revision;

use self::api::*;
use crate::dispatch::Context;
use crate::engine::{Event, Shared};
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::page_size;
use crate::monitor::{background, charts};
use crate::scope::Target;

const SHOWN: u32 = 500;
const LONGEST_SNOOZE: Span = Span::seconds(30 * 86_400);
const BARS: i64 = 60;
/// The seconds that a bar of the report may stand for.
const STEPS: [i64; 10] = [5, 60, 300, 900, 1_800, 3_600, 10_800, 43_200, 86_400, 172_800];

fn announce_change(engine: &Shared, key: &GroupKey) {
    engine.announce(Event::AlertsChanged { solution: key.solution.clone(), group: key.group.clone() });
}

/// After a change of the design: a group that has gone ends its alerts, and a channel that has changed is tried again.
pub(crate) async fn follow_design(
    engine: &Shared,
    before: &Revision,
    after: &Solution,
    renamed_groups: &[(String, String)],
) -> Result<()> {
    let is_kept = |name: &String| after.group(name).is_some() || renamed_groups.iter().any(|(from, _)| from == name);
    for group in before.solution.groups.iter().filter(|group| !is_kept(&group.name)) {
        evaluating::end_all(engine, &Target::new(before.clone(), Some(&group.name))?).await?;
    }
    for channel in after.channels.iter().filter(|channel| !before.solution.channels.contains(channel)) {
        engine.store.hurry_deliveries(&after.id, &channel.name).await?;
    }
    Ok(())
}

pub(crate) async fn list(context: &Context, request: ListAlerts) -> Result<Alerts> {
    let target = context.target(&request.scope).await?;
    let (store, key) = (&context.store, &target.key);
    let counts = store.count_firing(key, context.caller.user_name()).await?;
    let rules = target.revision.solution.alerts.iter().map(|rule| RuleView {
        scope: rule.scope(),
        condition: rule.condition(),
        applies: rule.applies_in(&key.group),
        firing: counts.iter().filter(|it| it.rule == rule.name).map(|it| it.firing).sum(),
        rule: rule.clone(),
    });
    Ok(Alerts {
        rules: rules.collect(),
        unattended: counts.iter().map(|it| it.unattended).sum(),
        severity: counts.iter().filter(|it| it.unattended > 0).map(|it| it.severity.0).max(),
        firing_count: counts.iter().map(|it| it.firing).sum(),
        firing: store.firing_alerts(key, context.caller.user_name(), SHOWN).await?,
        snoozes: store.snoozes(key, context.caller.user_name()).await?,
        undelivered: store.count_undelivered(key, context.caller.user_name()).await?,
        monitoring: background::state(context, &target).await?,
    })
}

pub(crate) async fn history(context: &Context, request: ListActivations) -> Result<Activations> {
    let key = context.target(&request.scope).await?.key;
    Ok(Activations {
        activations: context.store.ended_alerts(&key, context.caller.user_name(), page_size(request.limit)).await?,
    })
}

pub(crate) async fn acknowledge(context: &Context, request: Acknowledge) -> Result<Acknowledged> {
    let key = context.target(&request.scope).await?.key;
    let count = context
        .store
        .acknowledge(&key, request.ids.as_deref(), context.caller.user_name(), &context.caller.name)
        .await?;
    announce_change(context, &key);
    Ok(Acknowledged { count })
}

pub(crate) async fn snooze(context: &Context, request: SnoozeAlert) -> Result<Snoozes> {
    let (target, SnoozeAlert { rule, entity, duration, .. }) = (context.target(&request.scope).await?, request);
    let span = duration.map(|text| text.trim().parse::<Span>()).transpose().map_err(ApiError::invalid_request)?;
    if span > Some(LONGEST_SNOOZE) {
        return Err(
            ApiError::invalid_request(format!("a snooze lasts at most {LONGEST_SNOOZE}")).hint("Switch the rule off.")
        );
    }
    let is_private = context.store.private_rules(&target.key).await?.iter().any(|it| it.rule.0.name == rule);
    let exists = is_private || target.revision.solution.alert(&rule).is_some();
    if !context.caller.may_see(&rule) || (span.is_some() && !exists) {
        return Err(ApiError::new(ErrorCode::NotFound, format!("There is no alert rule {rule:?}")));
    }
    let until = span.map_or(0, |span| now() + span.millis() as i64);
    context.store.snooze(&target.key, &Snooze { rule, entity, until, author: context.caller.name.clone() }).await?;
    announce_change(context, &target.key);
    Ok(Snoozes { snoozes: context.store.snoozes(&target.key, context.caller.user_name()).await? })
}

pub(crate) async fn report(context: &Context, request: GetAlertReport) -> Result<AlertReport> {
    let (key, seconds) = (context.target(&request.scope).await?.key, charts::check_range(request.seconds)?);
    let step = STEPS.into_iter().find(|step| step * BARS >= seconds).unwrap_or(seconds) * 1_000;
    let start = (now() - seconds * 1_000) / step * step;
    let rows = context.store.tally_alerts(&key, context.caller.user_name(), start, step).await?;
    let bars = ((now() - start) / step + 1) as usize;
    let [by_source, by_severity, by_metric, by_rule] = [0, 1, 2, 3].map(|facet| {
        let mut tallies = HashMap::new();
        for (names, bar, count, lasted) in &rows {
            let name = &names[facet];
            let tally = tallies.entry(name).or_insert_with(|| Tally {
                name: name.clone(),
                count: 0,
                lasted: 0,
                bars: vec![0; bars],
            });
            (tally.count, tally.lasted) = (tally.count + count, tally.lasted + lasted);
            tally.bars[(*bar as usize).min(bars - 1)] += count;
        }
        let mut tallies: Vec<_> = tallies.into_values().collect();
        tallies.sort_by(|a, b| (b.count, &a.name).cmp(&(a.count, &b.name)));
        tallies
    });
    Ok(AlertReport {
        total: rows.iter().map(|row| row.2).sum(),
        start,
        step,
        by_source,
        by_severity,
        by_metric,
        by_rule,
    })
}
