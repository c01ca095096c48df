//! One's own subscriptions and private rules, on a team service.

use clap::Subcommand;
use harebell_engine::api::{
    AlertRule, ApiError, DESKTOP, DropPrivateRule, GetMyAlerts, KeepPrivateRule, Metric, MyAlerts, Source, Subscribe,
};

use super::rules::{self, Fields};
use crate::output::table;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List your subscriptions and private rules in the group
    Mine,
    /// Be told when a rule fires and recovers in the group
    Subscribe {
        rule: String,
        /// An e-mail channel, which then writes to your address, or Desktop for your open windows. It may be repeated
        #[arg(long, value_name = "CHANNEL", default_value = DESKTOP)]
        notify: Vec<String>,
    },
    /// End a subscription
    Unsubscribe { rule: String },
    /// Keep rules that only you see
    #[command(subcommand)]
    Private(Private),
}

#[derive(Subcommand)]
pub enum Private {
    /// Add a rule for the group, or replace yours of that name
    #[command(mut_arg("source", |arg| arg.required(true)), mut_arg("metric", |arg| arg.required(true)), mut_arg("groups", |arg| arg.hide(true)))]
    Add(Box<Fields>),
    /// Remove one
    Remove { name: String },
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (scope, mine) = (session.scope(), session.run(GetMyAlerts { scope: session.scope() }).await?);
    let mine = match command {
        Command::Mine => mine,
        Command::Subscribe { rule, notify } => session.run(Subscribe { scope, rule, channels: notify }).await?,
        Command::Unsubscribe { rule } => session.run(Subscribe { scope, rule, channels: Vec::new() }).await?,
        Command::Private(Private::Remove { name }) => session.run(DropPrivateRule { scope, name }).await?,
        Command::Private(Private::Add(fields)) => {
            let blank = AlertRule::new(&fields.name, Source::Queue, Metric::Ready);
            let rule = fields.over(AlertRule { notify: vec![DESKTOP.into()], ..blank })?;
            let was = mine.private_rules.into_iter().map(|it| it.rule.name).find(|name| *name == rule.name);
            session.run(KeepPrivateRule { scope, rule, was }).await?
        }
    };
    session.output.result(&mine, describe)
}

fn describe(mine: &MyAlerts) -> Vec<String> {
    let rows = mine.subscriptions.iter().map(|it| [it.rule.clone(), it.channels.join(", ")]);
    let mut lines = match mine.subscriptions.is_empty() {
        true => vec!["You have no subscriptions in this group.".into()],
        false => table(["SUBSCRIBED TO", "THROUGH"], &[], rows),
    };
    if !mine.private_rules.is_empty() {
        lines.extend([String::new(), "Your private rules:".into()]);
        lines.extend(rules::list(&mine.private_rules.iter().map(|it| it.rule.clone()).collect::<Vec<_>>()));
        lines.extend(mine.private_rules.iter().flat_map(|it| it.problems.clone()));
    }
    lines
}
