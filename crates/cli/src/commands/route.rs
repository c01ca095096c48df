//! The routing simulator, and the samples that are saved as tests.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use harebell_engine::api::{ApiError, Edit, Element, GetDesign, Routing, RoutingTest, RunTests, Sample, Simulate};

use super::design::{Change, save};
use super::read_text;
use crate::Exit;
use crate::output::{count, note, table, word};
use crate::session::Session;

#[derive(Args)]
#[command(after_help = "With --group, only the parties of that group count, and those that its links lead to.")]
pub struct Route {
    /// A full name, such as Orders.Created
    #[arg(long)]
    topic: String,
    #[command(flatten)]
    message: Message,
    /// Save the sample as a routing test that expects this result
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Expect this party in place of the result. Repeat it for several
    #[arg(long, value_name = "PARTY", requires = "save")]
    expect: Vec<String>,
}

#[derive(Args)]
pub struct Message {
    /// The sending party, whose rights and conditions then apply
    #[arg(long)]
    party: Option<String>,
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    header: Vec<(String, String)>,
    /// One of type, content_type, message_id, correlation_id, priority and app_id
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    property: Vec<(String, String)>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Read the body from a file
    #[arg(long, conflicts_with = "body")]
    file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Test {
    /// Run them all, and exit with 1 if one fails
    Run,
    #[command(flatten)]
    Change(Change),
}

pub async fn route(session: &Session, arguments: Route) -> Result<(), ApiError> {
    let (sample, group) = (arguments.message.on(arguments.topic)?, session.options.group.clone());
    let routing =
        session.run(Simulate { solution: session.solution(), group: group.clone(), sample: sample.clone() }).await?;
    routing.warning.iter().for_each(|warning| note(format!("warning: {warning}")));
    let Some(name) = arguments.save else { return session.output.result(&routing, describe) };

    session.output.lines(describe(&routing))?;
    let design = session.run(GetDesign { solution: session.solution() }).await?;
    let exists = design.solution.contains(&Element::test(&name));
    let receivers = if arguments.expect.is_empty() { routing.receivers } else { arguments.expect };
    let test = RoutingTest { name, group, sample, receivers };
    save(session, if exists { Edit::SetTest { test } } else { Edit::AddTest { test } }, Some(design.revision)).await
}

pub async fn test(session: &Session, command: Test) -> Result<Exit, ApiError> {
    if let Test::Change(change) = command {
        return save(session, change.of(|name| Element::Test { name }), None).await.map(|()| Exit::Done);
    }
    let results = session.run(RunTests { solution: session.solution() }).await?;
    let failed = results.tests.iter().filter(|test| !test.passed).count();
    session.output.result(&results, |results| {
        let lines = results.tests.iter().map(|test| match &test.problem {
            Some(problem) => format!("FAILS   {}: {problem}", test.name),
            None => format!("passes  {}", test.name),
        });
        lines.chain([format!("{}, {failed} failing", count(results.tests.len(), "routing test"))]).collect()
    })?;
    Ok(if failed == 0 { Exit::Done } else { Exit::Failed })
}

fn describe(routing: &Routing) -> Vec<String> {
    let sender =
        routing.sender.iter().map(|it| [format!("{} (sender)", it.party), word(&it.outcome), it.reason.clone()]);
    let parties = routing.parties.iter().map(|it| [it.party.clone(), word(&it.outcome), it.reason.clone()]);
    let links = routing.links.iter().map(|it| {
        let receivers = if it.receivers.is_empty() { "nobody".into() } else { it.receivers.join(", ") };
        let again = if it.repeats { ", a second time" } else { "" };
        [it.link.clone(), it.from.clone(), it.to.clone(), it.pattern.clone(), receivers + again]
    });
    let mut lines = vec![routing.summary.clone(), String::new()];
    lines.extend(table(["PARTY", "OUTCOME", "WHY"], &[], sender.chain(parties)));
    if !routing.links.is_empty() {
        lines.push(String::new());
        lines.extend(table(["LINK", "FROM", "TO", "PATTERN", "GETS IT THERE"], &[], links));
    }
    lines
}

impl Message {
    pub fn on(self, topic: String) -> Result<Sample, ApiError> {
        let body = self.file.map(|file| read_text(&file)).transpose()?.or(self.body).unwrap_or_default();
        let (headers, properties) = (self.header.into_iter().collect(), self.property.into_iter().collect());
        Ok(Sample { topic, sender: self.party, headers, properties, body })
    }
}

pub fn parse_pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    pair.map(|(name, value)| (name.into(), value.into())).ok_or_else(|| "write it like channel=web".into())
}
