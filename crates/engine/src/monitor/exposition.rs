//! The latest readings in Prometheus's text format. Nothing here asks a broker, and what is not known is left out.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use harebell_model::Keyword;
use harebell_model::alerts::AlertSeverity;
use harebell_model::monitor::{EndpointKind, HealthState, Measure, Metric, Source, Unit};
use harebell_store::failed::FailedStatus;
use prometheus::proto::{self, MetricFamily, MetricType};

use super::background;
use super::poller::{Pace, Reading};
use super::reader::Snapshot;
use crate::error::{ApiError, Result};
use crate::parties::memory;
use crate::scope::Target;
use crate::{Caller, Engine};

/// By how much a reading may be overdue, and still stand for the present.
const LATENESS: Duration = Duration::from_secs(60);
const HEALTH_CHECK: Duration = Duration::from_secs(5);

impl Engine {
    /// It is not stopping, and its database answers. A broker that is down is no fault of the service.
    pub async fn is_working(&self) -> bool {
        let answer = tokio::time::timeout(HEALTH_CHECK, self.store.check_readable()).await;
        matches!(answer, Ok(Ok(()))) && !self.stopping.is_cancelled()
    }

    /// Of the groups that the caller may view.
    pub async fn metrics(&self, caller: &Caller) -> Result<String> {
        let mut page = Page::default();
        page.gauge("build_info", "The version of the service", &[("version", env!("CARGO_PKG_VERSION"))], 1.0);
        page.gauge("start_time_seconds", "When the service started", &[], self.started_at as f64 / 1e3);
        page.gauge("database_bytes", "The size of the database", &[], self.store.bytes().await? as f64);
        for target in self.targets().await?.into_iter().filter(|target| caller.may_view(&target.key)) {
            page.group = vec![("solution", target.key.solution.clone()), ("group", target.key.group.clone())];
            self.describe_records(&mut page, &target).await?;
            if let Some(reading) = self.monitors.latest(&target) {
                describe_reading(&mut page, &reading);
            }
        }
        let mut families: Vec<_> = page.families.into_values().collect();
        families.sort_by(|a, b| a.name().cmp(b.name()));
        let encoding = tokio::task::spawn_blocking(move || prometheus::TextEncoder.encode_to_string(&families));
        encoding.await.map_err(ApiError::internal)?.map_err(ApiError::internal)
    }

    async fn describe_records(&self, page: &mut Page, target: &Target) -> Result<()> {
        let (store, key) = (&self.store, &target.key);
        let is_monitored = background::state(self, target).await?.running;
        page.gauge("group_monitored", "The group is read in the background", &[], is_monitored.into());

        let counts = store.count_firing(key, "").await?;
        for severity in AlertSeverity::ALL.iter().filter(|_| is_monitored) {
            let firing: usize = counts.iter().filter(|it| it.severity.0 == *severity).map(|it| it.firing).sum();
            page.gauge("alerts_firing", "Alerts that are firing", &[("severity", severity.word())], firing as f64);
        }
        let undelivered = store.count_undelivered(key, "").await? as f64;
        page.gauge("notifications_undelivered", "Notifications that were tried and have not arrived", &[], undelivered);

        let counts = store.count_failed(key).await?;
        let statuses = [
            ("unresolved", FailedStatus::is_open as fn(FailedStatus) -> bool),
            ("resolved", |status| status == FailedStatus::Resolved),
            ("discarded", |status| status == FailedStatus::Discarded),
        ];
        for (status, is_meant) in statuses {
            let count: i64 = counts.iter().filter(|it| is_meant(it.status)).map(|it| it.count).sum();
            page.gauge("failed_messages", "Failed messages in the database", &[("status", status)], count as f64);
        }
        let guests = memory::running(self, key).map_or(0, |host| host.guests.load(Relaxed));
        page.gauge("party_sockets", "Parties that are connected to the service's WebSocket", &[], guests as f64);
        Ok(())
    }
}

fn describe_reading(page: &mut Page, reading: &Reading) {
    page.gauge("reading_timestamp_seconds", "When the group was last read", &[], reading.at as f64 / 1e3);
    if reading.ended.elapsed() > reading.rest(Pace::Background) + 2 * reading.took + LATENESS {
        return;
    }
    page.gauge("reading_duration_seconds", "How long that reading took", &[], reading.took.as_secs_f64());
    let Ok(Snapshot { picture, states, .. }) = &reading.outcome else {
        let measures = Source::Broker.measures().iter().filter(|it| it.metric == Metric::Unreachable);
        return measures.for_each(|it| page.gauge(&name_of(it).0, it.help, &[], 1.0));
    };
    for measure in Source::ALL.iter().flat_map(|source| source.measures()) {
        let (name, kind, divisor) = name_of(measure);
        for subject in picture.subjects(measure.source) {
            let label = (measure.source != Source::Broker).then(|| (measure.source.word(), subject.name()));
            if let Some(figure) = subject.figure(measure.metric) {
                page.add(kind, &name, measure.help, label.as_slice(), figure / divisor);
            }
        }
    }
    let queues = picture.queues.iter().map(|queue| (EndpointKind::Queue, &queue.name, queue.health));
    let others = states.iter().map(|(endpoint, state)| (endpoint.kind, &endpoint.name, *state));
    for (kind, name, state) in others.filter(|(kind, ..)| *kind != EndpointKind::Queue).chain(queues) {
        let level = match state {
            HealthState::Unknown => continue,
            HealthState::Idle => 0.0,
            HealthState::Running => 1.0,
            HealthState::Degraded => 2.0,
            HealthState::Failed => 3.0,
        };
        let help = "0 idle, 1 running, 2 degraded, 3 failed";
        page.gauge("endpoint_health", help, &[("kind", kind.word()), ("name", name)], level);
    }
}

/// By Prometheus's conventions, with what a figure is divided by to be in its unit.
fn name_of(Measure { source, metric, unit, .. }: &Measure) -> (String, MetricType, f64) {
    let (stem, suffix) = match (metric, unit) {
        (Metric::MessagesIn | Metric::MessagesOut, _) => {
            return (format!("{source}_{metric}_total"), MetricType::COUNTER, 1.0);
        }
        (_, Unit::Percent) => return (format!("{source}_{metric}_ratio"), MetricType::GAUGE, 100.0),
        (Metric::Total, _) => ("messages", ""),
        (Metric::Bytes, _) => ("message", "_bytes"),
        (Metric::Disk, _) => ("disk_free", "_bytes"),
        (_, Unit::Bytes) => (metric.word(), "_bytes"),
        _ => (metric.word(), ""),
    };
    (format!("{source}_{stem}{suffix}"), MetricType::GAUGE, 1.0)
}

#[derive(Default)]
struct Page {
    families: HashMap<String, MetricFamily>,
    /// The labels of the group that is being described.
    group: Vec<(&'static str, String)>,
}

impl Page {
    fn gauge(&mut self, name: &str, help: &str, labels: &[(&str, &str)], value: f64) {
        self.add(MetricType::GAUGE, name, help, labels, value);
    }

    fn add(&mut self, kind: MetricType, name: &str, help: &str, labels: &[(&str, &str)], value: f64) {
        let group = self.group.iter().map(|(name, value)| (*name, &**value));
        let labels = group.chain(labels.iter().copied()).map(|(name, value)| {
            let mut label = proto::LabelPair::default();
            label.set_name(name.into());
            label.set_value(value.into());
            label
        });
        let mut sample = proto::Metric::from_label(labels.collect());
        if kind == MetricType::COUNTER {
            let mut counter = proto::Counter::default();
            counter.set_value(value);
            sample.set_counter(counter);
        } else {
            let mut gauge = proto::Gauge::default();
            gauge.set_value(value);
            sample.set_gauge(gauge);
        }
        let family = self.families.entry(name.into()).or_insert_with(|| {
            let mut family = MetricFamily::default();
            family.set_name(format!("harebell_{name}"));
            family.set_help(help.into());
            family.set_field_type(kind);
            family
        });
        family.mut_metric().push(sample);
    }
}
