//! Edits to the alert rules.

use clap::{Args, Subcommand};
use harebell_engine::api::{
    AlertRule, AlertSeverity, ApiError, Edit, Element, ErrorCode, GetAlertForm, GetDesign, Keyword, Metric, Source,
    TryRule,
};
use serde_json::json;

use crate::commands::design::{Change, save};
use crate::commands::monitor::figure;
use crate::output::{count, table};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the rules
    Rules,
    /// Add a rule, such as: Backlog --source queue --metric ready --above 1000 --for 2m
    #[command(mut_arg("source", |arg| arg.required(true)), mut_arg("metric", |arg| arg.required(true)))]
    Add(Fields),
    /// Change a rule. An empty value clears a field
    Set(Fields),
    /// Add those of the ready-made rules that the solution lacks
    ReadyMade {
        /// A channel to notify, in place of Desktop. It may be repeated
        #[arg(long, value_name = "CHANNEL")]
        notify: Vec<String>,
    },
    /// Say what a rule makes of the present figures
    Try { name: String },
    #[command(flatten)]
    Change(Change),
}

#[derive(Args)]
pub struct Fields {
    pub name: String,
    #[arg(long, value_name = "queue|exchange|node|broker", value_parser = Source::from_word)]
    source: Option<Source>,
    /// One of those that `harebell metrics` lists
    #[arg(long, value_parser = Metric::from_word)]
    metric: Option<Metric>,
    /// Only the queues or the exchange of this root topic
    #[arg(long)]
    topic: Option<String>,
    /// Only the queues of this party
    #[arg(long)]
    party: Option<String>,
    /// Only the queue, exchange or node with this name on the broker
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,
    /// A number, with or without the metric's unit: 1000, 80%, 2GiB
    #[arg(long, value_name = "THRESHOLD", allow_hyphen_values = true)]
    above: Option<String>,
    #[arg(long, value_name = "THRESHOLD", allow_hyphen_values = true, conflicts_with = "above")]
    below: Option<String>,
    /// How long it must hold, such as 2m
    #[arg(long = "for", value_name = "TIME")]
    duration: Option<String>,
    #[arg(long, value_name = "info|warning|critical", value_parser = AlertSeverity::from_word)]
    severity: Option<AlertSeverity>,
    /// A channel, or Desktop. It may be repeated
    #[arg(long, value_name = "CHANNEL")]
    notify: Option<Vec<String>>,
    /// Only in this deployment group. It may be repeated
    #[arg(long = "in", value_name = "GROUP")]
    groups: Option<Vec<String>>,
    #[arg(long, value_name = "true|false")]
    enabled: Option<bool>,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let design = session.run(GetDesign { solution: session.solution() }).await?;
    let rules = &design.solution.alerts;
    let find = |name: &str| {
        let missing = ApiError::new(ErrorCode::NotFound, format!("There is no alert rule {name}"))
            .hint("`harebell alert rules` lists them.");
        design.solution.alert(name).cloned().ok_or(missing)
    };
    let edit = match command {
        Command::Rules => return session.output.result(&json!({ "rules": rules }), |_| list(rules)),
        Command::Try { name } => return try_rule(session, find(&name)?).await,
        Command::Add(fields) => {
            Edit::AddAlert { rule: fields.over(AlertRule::new(&fields.name, Source::Queue, Metric::Ready))? }
        }
        Command::Set(fields) => Edit::SetAlert { rule: fields.over(find(&fields.name)?)? },
        Command::Change(change) => change.of(|name| Element::Alert { name }),
        Command::ReadyMade { notify } => {
            let is_new =
                |new: &AlertRule| !rules.iter().any(|rule| rule.name == new.name || rule.watches_the_same(new));
            let new = session.run(GetAlertForm {}).await?.ready_made.into_iter().filter(is_new);
            let new =
                new.map(|rule| if notify.is_empty() { rule } else { AlertRule { notify: notify.clone(), ..rule } });
            Edit::Batch { edits: new.map(|rule| Edit::AddAlert { rule }).collect() }
        }
    };
    save(session, edit, Some(design.revision)).await
}

pub fn list(rules: &[AlertRule]) -> Vec<String> {
    if rules.is_empty() {
        return vec!["There are no alert rules. `harebell alert ready-made` adds the usual ones.".into()];
    }
    let rows = rules.iter().map(|rule| {
        let or = |names: &[String], none: &str| if names.is_empty() { none.into() } else { names.join(", ") };
        let groups = if rule.enabled { or(&rule.groups, "all") } else { "switched off".into() };
        [rule.name.clone(), rule.scope(), rule.condition(), rule.severity.to_string(), or(&rule.notify, "-"), groups]
    });
    table(["RULE", "WATCHES", "CONDITION", "SEVERITY", "NOTIFIES", "GROUPS"], &[], rows)
}

async fn try_rule(session: &Session, rule: AlertRule) -> Result<(), ApiError> {
    // It says why a broker cannot be read, and asks for a password.
    session.run_on_broker(|| harebell_engine::api::GetStatus { scope: session.scope() }).await?;
    let trial = session.run(TryRule { scope: session.scope(), rule, threshold: None }).await?;
    session.output.result(&trial, |trial| {
        let (Some(coverage), Ok(measure)) = (&trial.coverage, trial.rule.measure()) else { return Vec::new() };
        let covered = count(coverage.entities, measure.source.word());
        let verdict = format!(
            "{}: it holds now for {} of {covered}, and {} lack the figure.",
            trial.condition, coverage.breached, coverage.unknown
        );
        let examples = coverage.examples.iter().map(|it| format!("  {} {}", figure(measure.unit, it.value), it.entity));
        [verdict].into_iter().chain(examples).collect()
    })
}

impl Fields {
    pub fn over(&self, mut rule: AlertRule) -> Result<AlertRule, ApiError> {
        (rule.source, rule.metric) = (self.source.unwrap_or(rule.source), self.metric.unwrap_or(rule.metric));
        (rule.severity, rule.enabled) = (self.severity.unwrap_or(rule.severity), self.enabled.unwrap_or(rule.enabled));
        super::channels::set_texts([
            (&self.topic, &mut rule.topic),
            (&self.party, &mut rule.party),
            (&self.entity, &mut rule.entity),
            (&self.duration, &mut rule.duration),
        ]);
        for (given, names) in [(&self.notify, &mut rule.notify), (&self.groups, &mut rule.groups)] {
            given.iter().for_each(|given| *names = given.iter().filter(|name| !name.is_empty()).cloned().collect());
        }
        if self.above.is_some() || self.below.is_some() {
            let parse = |text: &String| rule.measure().and_then(|measure| measure.unit.parse(text));
            let [above, below] =
                [&self.above, &self.below].map(|text| text.as_ref().filter(|it| !it.is_empty()).map(parse).transpose());
            let invalid = |reason| ApiError::new(ErrorCode::InvalidRequest, format!("The rule is not valid: {reason}"));
            (rule.above, rule.below) = (above.map_err(invalid)?, below.map_err(invalid)?);
        }
        Ok(rule)
    }
}
