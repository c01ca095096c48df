//! What is watched, and when it is wrong.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;
use crate::limits;
use crate::monitor::{Measure, Metric, Purpose, Source, Subject, Unit};
use crate::names::QueueRole;
use crate::transport::Span;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct AlertRule {
    pub name: String,
    pub source: Source,
    /// Narrows queues and exchanges to a root topic.
    pub topic: Option<String>,
    /// Narrows queues to a party.
    pub party: Option<String>,
    /// One queue, exchange or node, by its name on the broker. In place of a topic and a party.
    pub entity: Option<String>,
    pub metric: Metric,
    /// One of these two, in the metric's unit. A flag has neither.
    pub above: Option<f64>,
    pub below: Option<f64>,
    /// How long it must hold, such as `2m`. Null fires at once.
    #[serde(rename = "for")]
    pub duration: Option<String>,
    #[serde(default)]
    pub severity: AlertSeverity,
    /// Channels, by name. `Desktop` needs no definition.
    #[serde(default)]
    pub notify: Vec<String>,
    /// None listed means all.
    #[serde(default)]
    pub groups: Vec<String>,
    #[serde(default = "yes")]
    pub enabled: bool,
}

fn yes() -> bool {
    true
}

keywords!(
    #[derive(Default, PartialOrd, Ord)]
    AlertSeverity { Info = "info", #[default] Warning = "warning", Critical = "critical" }
);

/// The rules that nearly every solution wants.
pub fn ready_made() -> Vec<AlertRule> {
    let rule = |name, source, metric, duration: Option<&str>, severity| AlertRule {
        duration: duration.map(String::from),
        severity,
        notify: vec![super::DESKTOP.into()],
        ..AlertRule::new(name, source, metric)
    };
    let (critical, warning) = (AlertSeverity::Critical, AlertSeverity::Warning);
    vec![
        rule("Memory alarm", Source::Node, Metric::MemoryAlarm, None, critical),
        rule("Disk alarm", Source::Node, Metric::DiskAlarm, None, critical),
        rule("Broker unreachable", Source::Broker, Metric::Unreachable, Some("30s"), critical),
        AlertRule {
            above: Some(0.0),
            ..rule("Messages with no consumer", Source::Queue, Metric::Unconsumed, Some("2m"), warning)
        },
        rule("Drift", Source::Broker, Metric::Drift, None, warning),
    ]
}

impl AlertRule {
    /// For every entity, with no threshold yet.
    pub fn new(name: &str, source: Source, metric: Metric) -> Self {
        let (topic, party, entity, above, below, duration, severity, notify, groups) = Default::default();
        Self {
            name: name.into(),
            source,
            topic,
            party,
            entity,
            metric,
            above,
            below,
            duration,
            severity,
            notify,
            groups,
            enabled: true,
        }
    }

    pub fn applies_in(&self, group: &str) -> bool {
        self.enabled && (self.groups.is_empty() || self.groups.iter().any(|it| it == group))
    }

    /// Then one is the other under a new name.
    pub fn watches_the_same(&self, other: &Self) -> bool {
        (self.source, self.metric, self.above, self.below) == (other.source, other.metric, other.above, other.below)
            && (&self.topic, &self.party, &self.entity) == (&other.topic, &other.party, &other.entity)
    }

    pub fn measure(&self) -> Result<Measure, String> {
        self.source.measure(self.metric).map(|(_, measure)| measure)
    }

    /// Milliseconds.
    pub fn patience(&self) -> Result<u64, String> {
        match self.duration.as_deref().map(str::trim) {
            None | Some("" | "0" | "0s") => Ok(0),
            Some(text) => text.parse().map(Span::millis),
        }
    }

    /// Retry, dead-letter and holding queues count through the queue that they serve, unless a rule names them.
    pub fn covers(&self, subject: Subject) -> bool {
        let is = |wanted: &Option<String>, found: Option<&str>| wanted.is_none() || wanted.as_deref() == found;
        match subject {
            _ if self.entity.is_some() => is(&self.entity, Some(subject.name())),
            Subject::Queue(queue) => {
                let counts_failures = matches!(self.metric, Metric::DeadLetters | Metric::NewFailures);
                let is_watched = match queue.owner.as_ref().map(|owner| owner.role) {
                    Some(role) => role == QueueRole::Party || (role == QueueRole::Undelivered && counts_failures),
                    None if queue.purpose == Purpose::Failures => counts_failures && !queue.inner.is_counted_elsewhere,
                    None => queue.purpose == Purpose::Work,
                };
                is_watched
                    && is(&self.topic, queue.owner.as_ref().map(|it| &*it.topic))
                    && is(&self.party, queue.party())
            }
            Subject::Exchange(exchange) => {
                let is_built_in = exchange.name.is_empty() || exchange.name.starts_with("amq.");
                let is_unused = is_built_in && exchange.messages_in.is_none_or(|count| count == 0);
                !exchange.dead_letters && !is_unused && is(&self.topic, exchange.topic.as_deref())
            }
            Subject::Node(_) | Subject::Broker(_) => true,
        }
    }

    pub fn is_breached_by(&self, value: f64) -> bool {
        match (self.above, self.below) {
            (Some(above), _) => value > above,
            (_, Some(below)) => value < below,
            (None, None) => value > 0.0,
        }
    }

    /// Such as `above 1000`. Empty for a flag.
    pub fn threshold(&self) -> String {
        let unit = self.measure().map_or(Unit::Count, |measure| measure.unit);
        let sides = [("above", self.above), ("below", self.below)];
        sides.into_iter().find_map(|(side, value)| Some(format!("{side} {}", unit.show(value?)))).unwrap_or_default()
    }

    /// Such as `Ready above 1000 for 2m`.
    pub fn condition(&self) -> String {
        let label = self.measure().map_or("", |measure| measure.label);
        let lasting =
            self.patience().ok().filter(|millis| *millis > 0).map(|it| format!("for {}", Span::from_millis(it)));
        let parts = [label.into(), self.threshold(), lasting.unwrap_or_default()];
        parts.into_iter().filter(|part: &String| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Such as `any queue of Billing on Orders`.
    pub fn scope(&self) -> String {
        let part =
            |word: &str, name: &Option<String>| name.iter().map(|it| format!(" {word} {it}")).collect::<String>();
        match (self.source, &self.entity) {
            (Source::Broker, _) => "the broker".into(),
            (Source::Exchange, Some(name)) if name.is_empty() => "the default exchange".into(),
            (source, Some(name)) => format!("the {source} {name}"),
            (source, None) => format!("any {source}{}{}", part("of", &self.party), part("on", &self.topic)),
        }
    }

    /// What is wrong with it on its own, by key.
    pub(crate) fn problems(&self) -> Vec<(&'static str, String)> {
        let mut found = Vec::new();
        let mut refuse = |is_wrong: bool, key, reason: &str| found.extend(is_wrong.then(|| (key, reason.to_string())));
        let (key, thresholds) = (if self.below.is_some() { "below" } else { "above" }, [self.above, self.below]);
        match (self.measure(), thresholds.iter().flatten().count()) {
            (Err(reason), _) => refuse(true, "metric", &reason),
            (Ok(Measure { unit: Unit::Flag, .. }), count) => {
                // `above = 0` is how a flag would be written by someone who thinks of it as a number.
                let reason = format!("{} either holds or does not, and takes no threshold", self.metric);
                refuse(count > 0 && thresholds != [Some(0.0), None], key, &reason);
            }
            (_, 0) => refuse(true, "above", "it needs a threshold: above or below"),
            (_, count) => refuse(count > 1, key, "it has one threshold, above or below. Make a rule for each"),
        }
        refuse(thresholds.iter().flatten().any(|it| !it.is_finite()), key, "a threshold is a number");
        let is_never = self.metric != Metric::Growth && self.below.is_some_and(|below| below <= 0.0);
        refuse(is_never, "below", "this figure is never below 0, so it would never fire. For none at all, use below 1");
        let is_narrowed = self.topic.is_some() || self.party.is_some();
        refuse(
            is_narrowed && self.entity.is_some(),
            "entity",
            "it names an entity, or a topic and a party, and not both",
        );
        refuse(self.party.is_some() && self.source != Source::Queue, "party", "only a queue has a party");
        let has_topics = matches!(self.source, Source::Queue | Source::Exchange);
        refuse(self.topic.is_some() && !has_topics, "topic", "only a queue or an exchange has a topic");
        refuse(self.entity.is_some() && self.source == Source::Broker, "entity", "a group has only one broker");
        let is_name =
            |name: &String| name.len() <= limits::NAME_BYTES && (!name.is_empty() || self.source == Source::Exchange);
        refuse(!self.entity.iter().all(is_name), "entity", "a name on the broker has 1 to 255 bytes");
        if let Err(reason) = self.patience() {
            refuse(true, "for", &reason);
        }
        found
    }
}
