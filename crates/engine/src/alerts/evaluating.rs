//! Starts and ends alerts, and puts what has not been told into the outbox.

use std::collections::{BTreeMap, HashMap};

use harebell_model::alerts::{AlertRule, Change, Evaluator, Firing, Item, Notice, NoticeState};
use harebell_model::monitor::{Finding, FindingKind, Metric, Source};
use harebell_store::alerts::{Activation, OpenAlert, Telling, Transition};
use harebell_store::now;

use super::announce_change;
use super::personal::Personal;
use crate::engine::Shared;
use crate::error::Result;
use crate::monitor::Reading;
use crate::scope::Target;

pub(crate) async fn evaluate(
    engine: &Shared,
    target: &Target,
    evaluator: &mut Evaluator,
    reading: &Reading,
) -> Result<()> {
    let personal = Personal::of(engine, &target.key).await?;
    let rules = target.revision.solution.alerts.iter().filter(|rule| rule.applies_in(&target.group.name));
    let rules: Vec<_> = rules.chain(&personal.rules).collect();
    let picture = reading.outcome.as_ref().ok().map(|snapshot| &snapshot.picture);
    let changes = {
        let open = engine.store.open_alerts(&target.key).await?;
        evaluator.evaluate(&rules, picture, &open.iter().map(firing).collect::<Vec<_>>(), reading.at)
    };
    let causes = std::cell::LazyCell::new(|| by_subject(reading));
    let transitions = changes.into_iter().map(|change| match change {
        Change::Fire { rule, entity, value } => {
            Transition::Start { cause: cause(rule, causes.get(&(rule.source, &*entity))), rule, entity, value }
        }
        Change::Recover { id, value } => Transition::End { id, value: Some(value), note: None },
        Change::Lapse { id, reason } => Transition::End { id, value: None, note: Some(reason) },
    });
    let transitions = transitions.collect();
    apply(engine, target, &personal, transitions, reading.at).await
}

fn firing(alert: &OpenAlert) -> Firing<'_> {
    Firing { id: alert.id, rule: &alert.rule, source: alert.source.0, metric: alert.metric.0, entity: &alert.entity }
}

/// For a group that is no longer monitored, or is gone.
pub(crate) async fn end_all(engine: &Shared, target: &Target) -> Result<()> {
    let open = engine.store.open_alerts(&target.key).await?;
    let ends = open
        .iter()
        .map(|it| Transition::End { id: it.id, value: None, note: Some("The group is no longer monitored") })
        .collect();
    apply(engine, target, &Personal::default(), ends, now()).await
}

async fn apply(
    engine: &Shared,
    target: &Target,
    personal: &Personal,
    transitions: Vec<Transition<'_>>,
    at: i64,
) -> Result<()> {
    let (store, key) = (&engine.store, &target.key);
    if !transitions.is_empty() {
        store.change_alerts(key, transitions, at).await?;
        announce_change(engine, key);
    }
    let tellings = tellings(target, personal, &store.untold_alerts(key).await?);
    if !tellings.is_empty() {
        store.tell(key, &tellings).await?;
        tellings.iter().for_each(|telling| tracing::info!(alert = ?telling.notice.summary(), "alert"));
        engine.outbox.wake();
    }
    Ok(())
}

/// One for each rule and kind of news, so that a thousand queues with one fault make one notification.
fn tellings(target: &Target, personal: &Personal, untold: &[Activation]) -> Vec<Telling> {
    let solution = &target.revision.solution;
    let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for alert in untold {
        let channels = match (alert.ended_at, alert.told()) {
            // Whoever heard of its start hears of its end, and nobody else.
            (Some(_), told) => told.unwrap_or_default(),
            (None, None) if alert.snoozed_until.is_none() => {
                let shared = solution.alert(&alert.rule).map(|rule| &rule.notify);
                let channels = shared.into_iter().chain(personal.channels.get(&alert.rule)).flatten();
                channels.filter(|_| alert.acknowledged_at.is_none()).cloned().collect()
            }
            (None, _) => continue,
        };
        batches
            .entry((
                alert.ended_at.is_none(),
                alert.end_value.is_some(),
                &alert.rule,
                &alert.condition,
                alert.severity.0,
                channels,
            ))
            .or_default()
            .push(alert);
    }
    let tellings = batches.into_iter().map(|((is_start, has_recovered, .., channels), alerts)| {
        let item = |alert: &&Activation| {
            let (value, cause) =
                if is_start { (Some(alert.value), &alert.cause) } else { (alert.end_value, &alert.end_note) };
            Item { id: alert.id, entity: alert.entity.clone(), value, cause: cause.clone() }
        };
        let first = alerts[0];
        let notice = Notice {
            id: uuid::Uuid::new_v4().to_string(),
            state: match (is_start, has_recovered) {
                (true, _) => NoticeState::Firing,
                (false, true) => NoticeState::Recovered,
                (false, false) => NoticeState::Ended,
            },
            severity: first.severity.0,
            rule: first.rule.clone(),
            condition: first.condition.clone(),
            solution: solution.name.clone(),
            group: target.group.name.clone(),
            source: first.source.0,
            metric: first.metric.0,
            at: first.ended_at.unwrap_or(first.fired_at),
            count: alerts.len(),
            alerts: alerts.iter().take(Notice::ITEMS).map(item).collect(),
        };
        Telling { alerts: alerts.iter().map(|alert| alert.id).collect(), is_end: !is_start, channels, notice }
    });
    tellings.collect()
}

/// Each list has the worst first.
fn by_subject(reading: &Reading) -> HashMap<(Source, &str), Vec<&Finding>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for finding in reading.events.lasting.iter().map(|event| &event.finding) {
        let subjects =
            [(Source::Queue, &finding.queue), (Source::Exchange, &finding.exchange), (Source::Node, &finding.node)];
        let named = subjects.into_iter().filter_map(|(source, name)| Some((source, name.as_deref()?)));
        named.chain([(Source::Broker, "")]).for_each(|subject| found.entry(subject).or_default().push(finding));
    }
    found
}

fn cause(rule: &AlertRule, findings: Option<&Vec<&Finding>>) -> Option<String> {
    use FindingKind::*;
    let explains = |finding: &&&Finding| match (rule.source, rule.metric) {
        (_, Metric::DeadLetters | Metric::NewFailures) => finding.kind == Failures,
        (_, Metric::Retrying) => finding.kind == Retrying,
        (_, Metric::Drift) => finding.kind == Drift,
        (_, Metric::Disk | Metric::DiskAlarm) => matches!(finding.kind, DiskAlarm | DiskLow),
        (Source::Node, Metric::Memory | Metric::MemoryUsed | Metric::MemoryAlarm) => {
            matches!(finding.kind, MemoryAlarm | MemoryHigh)
        }
        (Source::Node, _) => !finding.flow,
        (Source::Queue, _) => {
            finding.node.is_none() && !matches!(finding.kind, Failures | Retrying | ConnectionsBlocked)
        }
        (Source::Broker, _) => finding.flow || finding.kind == Offline,
        (Source::Exchange, _) => true,
    };
    findings?.iter().find(explains).map(|finding| finding.text.clone())
}
