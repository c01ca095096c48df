//! Reads the history back, and keeps the dashboard.

use harebell_model::monitor::{Measure, Source};
use harebell_model::{Keyword, limits};
use harebell_store::groups::GroupKey;
use harebell_store::history::TIERS;
use harebell_store::now;

use super::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, Result};

const POINTS: i64 = 1_500;
const PINS: usize = 50;

pub(crate) async fn metrics(_: &Context, _: ListMetrics) -> Result<Metrics> {
    Ok(Metrics { measures: Source::ALL.iter().flat_map(|source| source.measures()).copied().collect() })
}

pub(crate) fn check_range(seconds: u32) -> Result<i64> {
    let (seconds, longest) = (i64::from(seconds), TIERS[TIERS.len() - 1].1);
    let invalid = || ApiError::invalid_request(format!("the range is from a minute to {} days", longest / 86_400));
    (60..=longest).contains(&seconds).then_some(seconds).ok_or_else(invalid)
}

pub(crate) async fn series(context: &Context, request: GetSeries) -> Result<Series> {
    let (key, chart, end) = (context.target(&request.scope).await?.key, &request.chart, now() / 1_000);
    let (measures, start) = (measures(chart)?, end - check_range(request.seconds)?);
    let step = finest_step(context, &key, chart, start, end).await?;
    // Points that stand for several slots keep their borders from one request to the next.
    let merged = (end - start) / step / (POINTS - 2) + 1;
    let first = start / (step * merged) * merged;
    let slots = context.store.samples(&key, chart, step, first, end / step).await?;
    let lines = measures.into_iter().map(|(index, measure)| {
        let mean = |slots: &[Vec<f32>]| {
            let known: Vec<_> = slots.iter().filter_map(|slot| slot.get(index)).filter(|it| !it.is_nan()).collect();
            (!known.is_empty()).then(|| known.iter().copied().sum::<f32>() / known.len() as f32)
        };
        Line { measure, values: slots.chunks(merged as usize).map(mean).collect() }
    });
    Ok(Series { start: first * step * 1_000, step: step * merged * 1_000, lines: lines.collect() })
}

/// Of the tiers that reach back to `start`. A busy one may have had to drop what a coarser one still has.
async fn finest_step(context: &Context, key: &GroupKey, chart: &Chart, start: i64, end: i64) -> Result<i64> {
    for [(step, kept), (coarser, _)] in TIERS.array_windows::<2>().copied() {
        if end - start > kept {
            continue;
        }
        let oldest = context.store.oldest_slot(step).await?.map_or(end, |slot| slot * step);
        let (first, last) = (start / coarser + 1, oldest / coarser - 2);
        if last < first || context.store.samples(key, chart, coarser, first, last).await?.iter().all(Vec::is_empty) {
            return Ok(step);
        }
    }
    Ok(TIERS[TIERS.len() - 1].0)
}

fn measures(chart: &Chart) -> Result<Vec<(usize, Measure)>> {
    let most = chart.source.measures().len();
    if !(1..=most).contains(&chart.metrics.len()) {
        return Err(ApiError::invalid_request(format!("a chart of this source has 1 to {most} metrics")));
    }
    let is_named = match chart.source {
        Source::Broker => chart.entity.is_empty(),
        Source::Exchange => true,
        Source::Queue | Source::Node => !chart.entity.is_empty(),
    };
    if !is_named || chart.entity.len() > limits::NAME_BYTES {
        return Err(ApiError::invalid_request(
            "a chart names its queue, exchange or node, and that of the broker names none".into(),
        ));
    }
    chart.metrics.iter().map(|metric| chart.source.measure(*metric).map_err(ApiError::invalid_request)).collect()
}

pub(crate) async fn dashboard(context: &Context, request: GetDashboard) -> Result<Dashboard> {
    Ok(Dashboard { charts: context.store.dashboard(&context.target(&request.scope).await?.key).await? })
}

pub(crate) async fn pin(context: &Context, request: PinChart) -> Result<Dashboard> {
    let (key, PinChart { chart, pinned, position, .. }) = (context.target(&request.scope).await?.key, request);
    measures(&chart)?;
    let changed = context.store.change_dashboard(&key, |mut charts| {
        charts.retain(|other| *other != chart);
        if pinned {
            charts.insert(position.unwrap_or(usize::MAX).min(charts.len()), chart);
        }
        (charts.len() <= PINS).then_some(charts)
    });
    let full = || ApiError::invalid_request(format!("a dashboard holds {PINS} charts")).hint("Take one off first.");
    Ok(Dashboard { charts: changed.await?.ok_or_else(full)? })
}
