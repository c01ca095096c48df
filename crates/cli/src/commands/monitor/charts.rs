//! Recorded figures as text, and the dashboard.

use clap::{Args, Subcommand};
use harebell_engine::api::{
    ApiError, Chart, GetDashboard, GetSeries, Keyword, Line, ListMetrics, Metric, PinChart, Series, Source,
};
use serde_json::json;

use super::{figure, parse_range};
use crate::output::{table, time};
use crate::session::Session;

const WIDTH: usize = 60;

#[derive(Args)]
pub struct Subject {
    #[arg(value_name = "queue|exchange|node|broker", value_parser = Source::from_word)]
    source: Source,
    /// Its name on the broker. The broker itself has none
    entity: Option<String>,
    /// One of those that `harebell metrics` lists. It may be repeated
    #[arg(long = "metric", required = true, value_name = "METRIC", value_delimiter = ',', value_parser = Metric::from_word)]
    metrics: Vec<Metric>,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    subject: Subject,
    /// How far back, from 1m to 90d
    #[arg(long, default_value = "1h", value_name = "TIME", value_parser = parse_range)]
    last: u32,
}

#[derive(Args)]
pub struct Dashboard {
    #[command(subcommand)]
    change: Option<Change>,
    /// How far back, from 1m to 90d
    #[arg(long, default_value = "1h", value_name = "TIME", value_parser = parse_range)]
    last: u32,
}

#[derive(Subcommand)]
enum Change {
    /// Add a chart
    Pin(Subject),
    /// Take a chart off
    Unpin(Subject),
}

impl From<Subject> for Chart {
    fn from(Subject { source, entity, metrics }: Subject) -> Self {
        Self { source, entity: entity.unwrap_or_default(), metrics }
    }
}

pub async fn metrics(session: &Session) -> Result<(), ApiError> {
    session.output.result(&session.run(ListMetrics {}).await?, |list| {
        let rows = list
            .measures
            .iter()
            .map(|it| [it.source.to_string(), it.metric.to_string(), it.unit.to_string(), it.help.into()]);
        table(["SOURCE", "METRIC", "UNIT", "MEANING"], &[], rows)
    })
}

pub async fn show(session: &Session, Show { subject, last }: Show) -> Result<(), ApiError> {
    session
        .output
        .result(&session.run(GetSeries { scope: session.scope(), chart: subject.into(), seconds: last }).await?, draw)
}

pub async fn dashboard(session: &Session, Dashboard { change, last }: Dashboard) -> Result<(), ApiError> {
    let (subject, pinned) = match change {
        Some(Change::Pin(subject)) => (subject, true),
        Some(Change::Unpin(subject)) => (subject, false),
        None => return show_dashboard(session, last).await,
    };
    let dashboard =
        session.run(PinChart { scope: session.scope(), chart: subject.into(), pinned, position: None }).await?;
    session
        .output
        .result(&dashboard, |it| vec![format!("The dashboard has {}.", crate::output::count(it.charts.len(), "chart"))])
}

async fn show_dashboard(session: &Session, seconds: u32) -> Result<(), ApiError> {
    let (charts, mut series) = (session.run(GetDashboard { scope: session.scope() }).await?.charts, Vec::new());
    for chart in &charts {
        series.push(session.run(GetSeries { scope: session.scope(), chart: chart.clone(), seconds }).await?);
    }
    session.output.result(&json!({ "charts": charts, "series": series }), |_| {
        let drawn = charts
            .iter()
            .zip(&series)
            .map(|(chart, series)| [vec![format!("{} {}", chart.source, chart.entity)], draw(series)].concat());
        if charts.is_empty() {
            vec!["No chart is pinned.".into()]
        } else {
            drawn.collect::<Vec<_>>().join(&String::new())
        }
    })
}

fn draw(series: &Series) -> Vec<String> {
    if series.lines.iter().all(|line| line.values.iter().all(Option::is_none)) {
        return vec![
            "Nothing was recorded in this time. Figures are, while the window or `harebell serve` runs.".into(),
        ];
    }
    let rows = series.lines.iter().map(|line| {
        let known = || line.values.iter().flatten().map(|value| f64::from(*value));
        let [least, most, last] = [known().reduce(f64::min), known().reduce(f64::max), known().next_back()]
            .map(|it| figure(line.measure.unit, it));
        [line.measure.label.into(), least, most, last, bars(line)]
    });
    table(["METRIC", "LEAST", "MOST", "LAST", &format!("FROM {}", time(series.start))], &[1, 2, 3], rows)
}

/// A dot is a gap.
fn bars(line: &Line) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (least, most) =
        line.values.iter().flatten().fold((0.0f32, 0.0f32), |(least, most), it| (least.min(*it), most.max(*it)));
    let highest = line
        .values
        .chunks(line.values.len().div_ceil(WIDTH))
        .map(|chunk| chunk.iter().flatten().copied().reduce(f32::max));
    highest
        .map(|value| {
            value.map_or('·', |value| BARS[(((value - least) / (most - least) * 7.0).round() as usize).min(7)])
        })
        .collect()
}
