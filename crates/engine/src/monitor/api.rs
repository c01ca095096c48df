//! Requests and responses about a broker's live state. Null is a figure that the broker has not given, never 0.
//!
//! All of them are answered from one reading for each group, which is renewed at the pace that the broker can bear.

use harebell_model::monitor::*;
pub use harebell_store::history::Chart;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ApiError;
use crate::scope::Scope;

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetStatus {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct BrokerStatus {
    /// Every topic is in memory and the group has no broker, so the rest is empty.
    pub in_memory: bool,
    pub server: String,
    pub vhost: String,
    pub version: String,
    pub nodes_running: Option<usize>,
    pub nodes_total: Option<usize>,
}

/// Makes the next request read the broker, in place of waiting out a back-off.
#[derive(Debug, Deserialize, TS)]
pub struct Refresh {
    #[serde(flatten)]
    pub scope: Scope,
}

/// Whether the group is read, recorded and alerted on with nobody looking. With no `on`, it only says.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SetMonitoring {
    #[serde(flatten)]
    pub scope: Scope,
    pub on: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetMonitoring {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Monitoring {
    pub on: bool,
    /// A window or a server on this data folder is doing it now.
    pub running: bool,
}

/// Every queue of the group's vhost, whoever made it.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListQueues {
    #[serde(flatten)]
    pub scope: Scope,
    /// The `observed_at` of the answer that the caller has. If that is still the newest, the list is left out.
    pub known: Option<i64>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Queues {
    pub queues: Vec<QueueRow>,
    pub observed_at: i64,
    /// The caller's list still stands, and this one is empty.
    pub unchanged: bool,
    /// Milliseconds between readings, at present.
    pub interval: u64,
}

/// The depth of up to 500 queues over the last two minutes or so, for sparklines.
#[derive(Debug, Deserialize, TS)]
pub struct GetTrends {
    #[serde(flatten)]
    pub scope: Scope,
    pub queues: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Trends {
    /// In the order asked, each with up to 32 points, oldest first. Null is a gap.
    pub depths: Vec<Vec<Option<f64>>>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ShowQueue {
    #[serde(flatten)]
    pub scope: Scope,
    pub queue: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct QueueDetail {
    pub observed_at: i64,
    pub queue: QueueRow,
    pub facts: QueueFacts,
    /// Seconds, at the present pace. Null when it is not heading that way.
    pub drains_in: Option<f64>,
    pub fills_in: Option<f64>,
}

/// Drops a queue's ready messages for good.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Purge {
    #[serde(flatten)]
    pub scope: Scope,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub queue: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Purged {
    pub purged: u32,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetOverview {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Overview {
    pub observed_at: i64,
    pub totals: Totals,
    pub nodes: Vec<NodeRow>,
    /// Why the nodes lack their figures, when they do.
    pub nodes_note: Option<String>,
    /// Milliseconds that the reading took, and between readings.
    pub took: u64,
    pub interval: u64,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListExchanges {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Exchanges {
    pub observed_at: i64,
    pub exchanges: Vec<ExchangeView>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExchangeView {
    #[serde(flatten)]
    pub row: ExchangeRow,
    pub health: HealthState,
    /// Events of the last day. For a topic's exchange, those of the topic.
    pub errors: u32,
    pub warnings: u32,
}

/// It answers also when the broker does not.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetHealth {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Health {
    pub observed_at: i64,
    /// Of the whole group.
    pub state: HealthState,
    pub offline: Option<Offline>,
    /// The worst 200 of what is wrong now, errors first. Those with `flow` are back-pressure.
    pub findings: Vec<HealthEvent>,
    pub finding_count: usize,
    /// Every topic and party of the design, then up to 200 other queues, the worst first.
    pub endpoints: Vec<EndpointHealth>,
    pub edges: Vec<EdgeRate>,
    /// Those that leave the group, with a row for each root topic.
    pub links: Vec<LinkRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Offline {
    pub error: ApiError,
    pub since: i64,
    /// When it is tried again.
    pub retry_at: i64,
}

/// A finding, with the time for which it held.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct HealthEvent {
    #[serde(flatten)]
    pub finding: Finding,
    pub started_at: i64,
    /// Null while it lasts.
    pub ended_at: Option<i64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct EndpointHealth {
    #[serde(flatten)]
    pub endpoint: Endpoint,
    pub state: HealthState,
    /// Why it is in that state, in a line.
    pub reason: String,
    /// Messages a second that are sent to a topic, or delivered to a party or from a queue.
    pub rate: Option<f64>,
    pub connections: usize,
    pub hosts: Vec<String>,
    /// Events of the last day, with those that still last.
    pub errors: u32,
    pub warnings: u32,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ShowEndpoint {
    #[serde(flatten)]
    pub scope: Scope,
    pub endpoint: Endpoint,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct EndpointDetail {
    pub health: EndpointHealth,
    /// A topic's are those of its senders and receivers.
    pub connections: Vec<ConnectionRow>,
    /// All that serve it, with retry and dead-letter queues.
    pub queues: Vec<QueueRow>,
    /// Those that last, then those of the last day, newest first.
    pub events: Vec<HealthEvent>,
}

/// Those that last, then the others, newest first.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListEvents {
    #[serde(flatten)]
    pub scope: Scope,
    /// 100 when left out.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct HealthEvents {
    pub events: Vec<HealthEvent>,
}

/// Closes the connections of a party, or of a queue's consumers. What they hold goes back to its queue, and a party
/// connects again by itself.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Restart {
    #[serde(flatten)]
    pub scope: Scope,
    /// The name of a protected group.
    pub confirm: Option<String>,
    pub endpoint: Endpoint,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Restarted {
    pub connections: Vec<ClosedConnection>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ClosedConnection {
    pub connection: ConnectionRow,
    /// Why it is still open.
    pub error: Option<ApiError>,
}

/// Every metric of every source.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListMetrics {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Metrics {
    pub measures: Vec<Measure>,
}

/// Recorded figures up to now. It needs no broker.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetSeries {
    #[serde(flatten)]
    pub scope: Scope,
    #[serde(flatten)]
    pub chart: Chart,
    /// From a minute to 90 days.
    pub seconds: u32,
}

/// Value `n` is the mean from `start + n * step`, in Unix milliseconds. There are at most 1,500, and null is a gap.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Series {
    pub start: i64,
    pub step: i64,
    pub lines: Vec<Line>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Line {
    #[serde(flatten)]
    pub measure: Measure,
    pub values: Vec<Option<f32>>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetDashboard {
    #[serde(flatten)]
    pub scope: Scope,
}

/// Pins a chart, moves it, or takes it off.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PinChart {
    #[serde(flatten)]
    pub scope: Scope,
    pub chart: Chart,
    pub pinned: bool,
    /// From 0. When left out, the end.
    pub position: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Dashboard {
    /// At most 50.
    pub charts: Vec<Chart>,
}

/// The first request starts listening, and ten minutes without one end it. The broker keeps no past lines for us.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TailLog {
    #[serde(flatten)]
    pub scope: Scope,
    /// Only lines with a higher number.
    pub after: Option<u64>,
    /// Only lines that hold this, in any case.
    pub search: Option<String>,
    /// Only lines of this level or worse.
    pub level: Option<LogLevel>,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LogLevel {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct BrokerLog {
    /// Whether a node sends its log to the exchange. Null when the user may not see that.
    pub enabled: Option<bool>,
    /// How to turn it on, unless it is known to be.
    pub how: Option<String>,
    /// Why it is not being read.
    pub error: Option<ApiError>,
    /// Those that match, of the last 5,000. Oldest first.
    pub lines: Vec<LogLine>,
    /// The number of the newest line, matching or not.
    pub last: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct LogLine {
    pub number: u64,
    /// When it arrived.
    pub at: i64,
    pub level: LogLevel,
    pub node: Option<String>,
    pub text: String,
}
