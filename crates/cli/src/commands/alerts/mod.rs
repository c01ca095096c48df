//! Alerts that fire and have fired.

pub mod channels;
mod personal;
pub mod rules;

use clap::Subcommand;
use harebell_engine::api::{
    Acknowledge, Activation, ApiError, GetAlertReport, ListActivations, ListAlerts, SnoozeAlert, Unit, lasting,
};

use super::monitor::{describe_monitoring, parse_range};
use crate::output::{count, or_dash, table, time};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the alerts that are firing
    List,
    /// List the alerts that have ended, newest first
    History {
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
    },
    /// Say that someone is on these alerts
    #[command(alias = "ack")]
    Acknowledge {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<i64>,
        /// All that are firing
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
    /// Hold back a rule's notifications for a while
    Snooze {
        rule: String,
        /// Such as 30m or 2d
        #[arg(long = "for", value_name = "TIME", required_unless_present = "end")]
        duration: Option<String>,
        /// End the snooze now
        #[arg(long, conflicts_with = "duration")]
        end: bool,
        /// Only for this queue, exchange or node
        #[arg(long, value_name = "NAME")]
        entity: Option<String>,
    },
    /// Count the alerts that fired, by source, severity, metric and rule
    Report {
        /// How far back, from 1m to 90d
        #[arg(long, default_value = "7d", value_name = "TIME", value_parser = parse_range)]
        last: u32,
    },
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Personal(personal::Command),
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (scope, output) = (session.scope(), session.output);
    match command {
        Command::Rules(command) => rules::run(session, command).await,
        Command::Personal(command) => personal::run(session, command).await,
        Command::List => output.result(&session.run(ListAlerts { scope }).await?, |alerts| {
            let attended = |alert: &Activation| {
                let by = alert.acknowledged_by.as_ref().map(|by| format!("acknowledged by {by}"));
                or_dash(by.or(alert.snoozed_until.map(|until| format!("snoozed until {}", time(until)))))
            };
            let mut lines = if alerts.firing.is_empty() {
                vec!["No alert is firing.".into()]
            } else {
                list(&alerts.firing, "STATUS", attended)
            };
            let more = alerts.firing_count - alerts.firing.len();
            lines.extend((more > 0).then(|| format!("And {more} more.")));
            lines.extend((!alerts.monitoring.running).then(|| describe_monitoring(&alerts.monitoring).into()));
            let undelivered = count(alerts.undelivered, "notification");
            lines.extend(
                (alerts.undelivered > 0)
                    .then(|| format!("{undelivered} did not arrive: see `harebell channel deliveries`.")),
            );
            lines
        }),
        Command::History { limit } => {
            output.result(&session.run(ListActivations { scope, limit: Some(limit) }).await?, |it| {
                if it.activations.is_empty() {
                    vec!["No alert has ended.".into()]
                } else {
                    list(&it.activations, "ENDED", |it| or_dash(it.ended_at.map(time)))
                }
            })
        }
        Command::Acknowledge { ids, all } => {
            let done = session.run(Acknowledge { scope, ids: (!all).then_some(ids) }).await?;
            output.result(&done, |done| vec![format!("Acknowledged {}.", count(done.count, "alert"))])
        }
        Command::Snooze { rule, duration, entity, .. } => {
            output.result(&session.run(SnoozeAlert { scope, rule, entity, duration }).await?, |it| {
                let rows = it.snoozes.iter().map(|it| {
                    [it.rule.clone(), it.entity.clone().unwrap_or("any".into()), time(it.until), it.author.clone()]
                });
                if it.snoozes.is_empty() {
                    vec!["Nothing is snoozed.".into()]
                } else {
                    table(["RULE", "ENTITY", "UNTIL", "BY"], &[], rows)
                }
            })
        }
        Command::Report { last } => {
            output.result(&session.run(GetAlertReport { scope, seconds: last }).await?, |report| {
                let facets = [
                    ("SOURCE", &report.by_source),
                    ("SEVERITY", &report.by_severity),
                    ("METRIC", &report.by_metric),
                    ("RULE", &report.by_rule),
                ];
                let tables = facets.into_iter().filter(|_| report.total > 0).flat_map(|(facet, tallies)| {
                    let rows = tallies
                        .iter()
                        .map(|it| [it.name.clone(), it.count.to_string(), lasting(it.lasted as f64 / 1e3)]);
                    [vec![String::new()], table([facet, "ALERTS", "LASTED"], &[1, 2], rows)].concat()
                });
                [format!("{} since {}.", count(report.total, "alert"), time(report.start))]
                    .into_iter()
                    .chain(tables)
                    .collect()
            })
        }
    }
}

fn list(alerts: &[Activation], heading: &str, cell: impl Fn(&Activation) -> String) -> Vec<String> {
    let rows = alerts.iter().map(|it| {
        let unit = it.source.0.measure(it.metric.0).map_or(Unit::Count, |(_, measure)| measure.unit);
        let entity = or_dash(Some(&it.entity).filter(|entity| !entity.is_empty()));
        [
            it.id.to_string(),
            it.severity.0.to_string(),
            it.rule.clone(),
            entity,
            unit.show(it.value),
            time(it.fired_at),
            cell(it),
            or_dash(it.cause.as_ref()),
        ]
    });
    table(["ID", "SEVERITY", "RULE", "ENTITY", "VALUE", "FIRED", heading, "CAUSE"], &[0, 4], rows)
}
