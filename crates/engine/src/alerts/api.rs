//! Requests and responses about alerts. Rules and channels are part of the design, and are changed by its edits.

use std::collections::BTreeMap;

use harebell_model::alerts::{AlertRule, AlertSeverity, Channel};
use harebell_model::phrase::{self, Phrase};
pub use harebell_store::alerts::{Activation, Delivery, DeliveryState, Snooze};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::connections::api::Password;
use crate::monitor::api::Monitoring;
use crate::scope::Scope;

/// It needs no broker.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ListAlerts {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Alerts {
    /// The first 500, by severity and then newest first.
    pub firing: Vec<Activation>,
    pub firing_count: usize,
    /// Firing, and neither acknowledged nor snoozed.
    pub unattended: usize,
    /// The worst of those.
    pub severity: Option<AlertSeverity>,
    /// Every rule of the solution.
    pub rules: Vec<RuleView>,
    pub snoozes: Vec<Snooze>,
    /// Notifications that are being retried, or have been given up.
    pub undelivered: i64,
    pub monitoring: Monitoring,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RuleView {
    pub rule: AlertRule,
    /// Such as `any queue of Billing`, and `Ready above 1000 for 2m`.
    pub scope: String,
    pub condition: String,
    /// It is switched on, and holds in this group.
    pub applies: bool,
    pub firing: usize,
}

/// Those that have ended, the last to end first.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListActivations {
    #[serde(flatten)]
    pub scope: Scope,
    /// 100 when left out.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Activations {
    pub activations: Vec<Activation>,
}

/// Says that someone is on it. The alert stays until it recovers, and its recovery is still notified.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Acknowledge {
    #[serde(flatten)]
    pub scope: Scope,
    /// When left out, all that are firing.
    pub ids: Option<Vec<i64>>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Acknowledged {
    pub count: u64,
}

/// Holds back a rule's notifications. What starts meanwhile and still fires at the end is notified then.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SnoozeAlert {
    #[serde(flatten)]
    pub scope: Scope,
    pub rule: String,
    /// When left out, every entity.
    pub entity: Option<String>,
    /// Such as `1h`, up to 30 days. When left out, the snooze ends.
    pub duration: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Snoozes {
    pub snoozes: Vec<Snooze>,
}

/// What the forms of rules and channels offer.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetAlertForm {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AlertForm {
    pub ready_made: Vec<AlertRule>,
    pub placeholders: Vec<Placeholder>,
    /// The usual templates.
    #[serde(deserialize_with = "phrase::one")]
    pub subject: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub body: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub html: Phrase,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Placeholder {
    #[serde(deserialize_with = "phrase::one")]
    pub name: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub help: Phrase,
}

/// Checks a rule that need not be saved, and says what it would do with the present figures.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TryRule {
    #[serde(flatten)]
    pub scope: Scope,
    pub rule: AlertRule,
    /// A threshold as typed, such as `2 GiB`. It takes the place of the rule's `below` if that is set, or else of `above`.
    pub threshold: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RuleTrial {
    /// With the threshold read: this is what to save.
    pub rule: AlertRule,
    /// Each has the `key` of its field.
    pub diagnostics: Vec<harebell_model::diagnostic::Diagnostic>,
    pub scope: String,
    pub condition: String,
    /// Null when the broker cannot be read.
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub entities: usize,
    /// Of those, how many are past the threshold now, and how many have no figure.
    pub breached: usize,
    pub unknown: usize,
    /// Up to five, those that are past it first.
    pub examples: Vec<EntityFigure>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct EntityFigure {
    pub entity: String,
    pub value: Option<f64>,
    pub breached: bool,
}

/// Checks a channel that need not be saved, and shows what it would send. Nothing is sent.
#[derive(Debug, Deserialize, TS)]
pub struct CheckChannel {
    #[serde(flatten)]
    pub scope: Scope,
    pub channel: Channel,
}

#[derive(Debug, Serialize, TS)]
pub struct ChannelCheck {
    /// Each has the `key` that its field has in a solution file, such as `smtp.host`.
    pub diagnostics: Vec<harebell_model::diagnostic::Diagnostic>,
    pub secrets: Vec<SecretState>,
    /// Of a made-up alert. The body is source text, also when it is HTML.
    pub subject: Option<String>,
    pub body: String,
}

#[derive(Debug, Serialize, TS)]
pub struct SecretState {
    pub variable: String,
    /// The variable is set, or a value has been given with `channel.secret`.
    pub known: bool,
}

/// Keeps a value in the keychain, for when the variable is not set. It holds only for this channel's destination.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SetSecret {
    pub solution: Option<String>,
    pub channel: Channel,
    pub variable: String,
    pub value: Password,
}

/// Sends a test notification now, once. A failure is the command's error.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TestChannel {
    #[serde(flatten)]
    pub scope: Scope,
    /// It need not be saved. When left out, the desktop.
    pub channel: Option<Channel>,
    /// By variable: values for this one attempt, which are not kept.
    pub secrets: Option<BTreeMap<String, Password>>,
}

/// Those that have not arrived, then the others, newest first.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ListDeliveries {
    #[serde(flatten)]
    pub scope: Scope,
    /// 100 when left out.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Deliveries {
    pub deliveries: Vec<Delivery>,
}

/// Tries a notification that has not arrived again now, or with `dismiss`, stops trying.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct RetryDelivery {
    #[serde(flatten)]
    pub scope: Scope,
    pub id: i64,
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub dismiss: bool,
}

/// The alerts that started in a time up to now.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetAlertReport {
    #[serde(flatten)]
    pub scope: Scope,
    /// From a minute to 90 days.
    pub seconds: u32,
}

/// Bar `n` counts from `start + n * step`, in Unix milliseconds.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AlertReport {
    pub total: u32,
    pub start: i64,
    pub step: i64,
    /// Each is sorted by count.
    pub by_source: Vec<Tally>,
    pub by_severity: Vec<Tally>,
    pub by_metric: Vec<Tally>,
    pub by_rule: Vec<Tally>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Tally {
    pub name: String,
    pub count: u32,
    /// Milliseconds for which they fired, together.
    pub lasted: i64,
    pub bars: Vec<u32>,
}

/// The caller's subscriptions and private rules in a group.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetMyAlerts {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MyAlerts {
    /// What the caller can be told through: `Desktop`, which is any window where they are signed in, and, if they have
    /// an address, the solution's e-mail channels.
    pub channels: Vec<String>,
    pub email: Option<String>,
    pub subscriptions: Vec<AlertSubscription>,
    pub private_rules: Vec<PrivateRuleView>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct AlertSubscription {
    pub rule: String,
    pub channels: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PrivateRuleView {
    pub rule: AlertRule,
    /// The `rule` of its alerts: its name, an `@`, and the user's.
    pub full_name: String,
    pub scope: String,
    pub condition: String,
    /// Such as a party that has been renamed since.
    pub problems: Vec<String>,
}

/// Has the caller told when a rule of the solution fires and recovers in a group.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Subscribe {
    #[serde(flatten)]
    pub scope: Scope,
    pub rule: String,
    /// None ends the subscription.
    pub channels: Vec<String>,
}

/// Adds or replaces a rule for one group that only the caller sees. Its `notify` is as in a subscription.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct KeepPrivateRule {
    #[serde(flatten)]
    pub scope: Scope,
    pub rule: AlertRule,
    /// The rule that it replaces. When left out, its name must be new.
    pub was: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct DropPrivateRule {
    #[serde(flatten)]
    pub scope: Scope,
    pub name: String,
}
