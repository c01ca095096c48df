//! Edits to a design. Each command is one edit, saved at once as a revision.

use clap::{Args, Subcommand};
use harebell_engine::api::{
    ApiError, CoverPattern, Direction, Edit, EditDesign, Element, ErrorCode, GetDesign, GetTransport, Keyword,
    ListObjects, ParseCondition, Preset, Subscription, SuggestPatterns, When,
};

use super::solution::report_saved;
use crate::output::{or_dash, table};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Rename the solution
    Rename { to: String },
    /// Set the solution's description
    Describe { text: String },
    /// Change the topics and their transport
    #[command(subcommand)]
    Topic(Topic),
    /// Change a topic's subtopics
    #[command(subcommand)]
    Subtopic(Subtopic),
    /// Change the parties
    #[command(subcommand)]
    Party(Party),
    /// Let a party receive a pattern of topics, or send to it. Again with the same pattern, replaces its condition
    Subscribe {
        #[command(flatten)]
        target: Target,
        /// Only messages that match: a condition's name, or one written in braces as in a solution file
        #[arg(long, value_name = "CONDITION")]
        when: Option<String>,
    },
    /// Remove a subscription
    Unsubscribe(Target),
    /// List patterns to subscribe to, or the topics that one covers
    Patterns { pattern: Option<String> },
}

/// What every named element of a design allows.
#[derive(Subcommand)]
pub enum Change {
    /// Rename it, and every reference to it
    Rename { name: String, to: String },
    /// Remove it, and every reference to it
    Remove { name: String },
    /// Add a copy of it
    Duplicate { name: String },
}

/// What topics and parties allow besides.
#[derive(Subcommand)]
pub enum Common {
    #[command(flatten)]
    Change(Change),
    /// Set its description
    Describe { name: String, text: String },
    /// Forget the name that it had, so that messages no longer follow the rename
    ForgetRename { name: String },
    /// Show the broker objects that it becomes, in the group that --group names
    Objects { name: String },
}

#[derive(Subcommand)]
pub enum Topic {
    /// Add a topic
    Add { name: String },
    #[command(flatten)]
    Common(Common),
    /// Show its transport properties
    Show { name: String },
    /// Set a transport property, such as `queue_type quorum`. With no value, go back to the default
    Set {
        name: String,
        key: String,
        value: Option<String>,
        /// Override it in this deployment group only
        #[arg(long = "in", value_name = "GROUP")]
        only_in: Option<String>,
    },
    /// Set several transport properties at once
    Preset {
        name: String,
        #[arg(value_name = "safe|ordered|fast", value_parser = Preset::from_word)]
        preset: Preset,
        /// Override them in this deployment group only
        #[arg(long = "in", value_name = "GROUP")]
        only_in: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum Subtopic {
    /// Add a subtopic, such as `Orders EU.Created`
    Add { topic: String, name: String },
    /// Rename it, and every reference to it
    Rename { topic: String, name: String, to: String },
    /// Remove it, and every reference to it
    Remove { topic: String, name: String },
}

#[derive(Subcommand)]
pub enum Party {
    /// Add a party
    Add { name: String },
    #[command(flatten)]
    Common(Common),
    /// Set the deployment groups in which it exists. None means all
    Groups { name: String, groups: Vec<String> },
}

#[derive(Args)]
pub struct Target {
    party: String,
    /// Such as `Orders.Created`, `Orders.*.Created` or `Orders.#`
    pattern: String,
    /// For sending, in place of receiving
    #[arg(long)]
    send: bool,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let edit = match command {
        Command::Rename { to } => Edit::Rename { element: Element::Solution, to },
        Command::Describe { text } => Edit::Describe { element: Element::Solution, description: text },
        Command::Topic(Topic::Add { name }) => Edit::AddTopic { name },
        Command::Topic(Topic::Common(common)) => return common.run(session, |name| Element::Topic { name }).await,
        Command::Topic(Topic::Preset { name, preset, only_in }) => {
            Edit::ApplyPreset { topic: name, group: only_in, preset }
        }
        Command::Topic(Topic::Show { name }) => return show_transport(session, name).await,
        Command::Topic(Topic::Set { name, key, value, only_in }) => {
            Edit::SetTransport { topic: name, group: only_in, key, value }
        }
        Command::Subtopic(Subtopic::Add { topic, name }) => Edit::AddSubtopic { topic, name },
        Command::Subtopic(Subtopic::Rename { topic, name, to }) => Edit::RenameSubtopic { topic, name, to },
        Command::Subtopic(Subtopic::Remove { topic, name }) => Edit::RemoveSubtopic { topic, name },
        Command::Party(Party::Add { name }) => Edit::AddParty { name },
        Command::Party(Party::Common(common)) => return common.run(session, |name| Element::Party { name }).await,
        Command::Party(Party::Groups { name, groups }) => Edit::SetPartyGroups { party: name, groups },
        Command::Subscribe { target, when } => return subscribe(session, target, when).await,
        Command::Unsubscribe(target) => return unsubscribe(session, target).await,
        Command::Patterns { pattern: Some(pattern) } => {
            let cover = session.run(CoverPattern { solution: session.solution(), pattern }).await?;
            return match cover.problem {
                Some(problem) => Err(ApiError::new(ErrorCode::InvalidRequest, problem)),
                None => session.output.result(&cover, |cover| cover.topics.clone()),
            };
        }
        Command::Patterns { pattern: None } => {
            let suggested = session.run(SuggestPatterns { solution: session.solution() }).await?;
            return session.output.result(&suggested, |suggested| suggested.patterns.clone());
        }
    };
    save(session, edit, None).await
}

/// An edit that was worked out from a revision names it, so that it cannot land on a design that has moved on.
pub async fn save(session: &Session, edit: Edit, revision: Option<i64>) -> Result<(), ApiError> {
    let request = EditDesign { solution: session.solution(), revision, edit, dry_run: false };
    report_saved(session, &session.run(request).await?)
}

async fn show_transport(session: &Session, topic: String) -> Result<(), ApiError> {
    session.output.result(&session.run(GetTransport { solution: session.solution(), topic }).await?, |transport| {
        let rows = transport.rows.iter().filter(|row| row.applies || row.value.is_some()).map(|row| {
            let overrides: Vec<String> = row.overrides.iter().map(|it| format!("{}: {}", it.group, it.value)).collect();
            [row.key.to_string(), or_dash(row.value.as_ref()), or_dash(row.default.as_ref()), overrides.join(", ")]
        });
        table(["KEY", "VALUE", "DEFAULT", "OVERRIDES"], &[], rows)
    })
}

pub async fn show_objects(session: &Session, element: Element) -> Result<(), ApiError> {
    let request = ListObjects { solution: session.solution(), group: session.options.group.clone(), element };
    session.output.result(&session.run(request).await?, |list| {
        let lines = list.objects.iter().flat_map(|object| {
            let settings = object.settings.iter().map(|it| format!("    {} = {}", it.key, it.value));
            [format!("{} {}", object.kind, object.name), format!("    {}", object.purpose)].into_iter().chain(settings)
        });
        lines.collect()
    })
}

async fn subscribe(session: &Session, target: Target, when: Option<String>) -> Result<(), ApiError> {
    let (revision, index) = target.locate(session).await?;
    let (direction, party) = (target.direction(), target.party);
    let when = match when {
        Some(text) if text.trim_start().starts_with('{') => {
            Some(When::Inline { condition: session.run(ParseCondition { text }).await? })
        }
        name => name.map(|name| When::Named { name }),
    };
    let subscription = Subscription { topic: target.pattern, when };
    let edit = match index {
        Some(index) => Edit::SetSubscription { party, direction, index, subscription },
        None => Edit::AddSubscription { party, direction, subscription },
    };
    save(session, edit, Some(revision)).await
}

async fn unsubscribe(session: &Session, target: Target) -> Result<(), ApiError> {
    let (revision, index) = target.locate(session).await?;
    let index = index.ok_or_else(|| {
        let verb = if target.send { "send to" } else { "receive" };
        ApiError::new(ErrorCode::NotFound, format!("{} does not {verb} {}", target.party, target.pattern))
            .hint("`harebell show` lists the subscriptions.")
    })?;
    let edit = Edit::RemoveSubscription { direction: target.direction(), party: target.party, index };
    save(session, edit, Some(revision)).await
}

impl Change {
    pub fn of(self, element: fn(String) -> Element) -> Edit {
        match self {
            Self::Rename { name, to } => Edit::Rename { element: element(name), to },
            Self::Remove { name } => Edit::Remove { element: element(name) },
            Self::Duplicate { name } => Edit::Duplicate { elements: vec![element(name)] },
        }
    }
}

impl Common {
    async fn run(self, session: &Session, element: fn(String) -> Element) -> Result<(), ApiError> {
        let edit = match self {
            Self::Change(change) => change.of(element),
            Self::Describe { name, text } => Edit::Describe { element: element(name), description: text },
            Self::ForgetRename { name } => Edit::ForgetRename { element: element(name) },
            Self::Objects { name } => return show_objects(session, element(name)).await,
        };
        save(session, edit, None).await
    }
}

impl Target {
    fn direction(&self) -> Direction {
        if self.send { Direction::Send } else { Direction::Receive }
    }

    /// The current revision, and this subscription's place in it.
    async fn locate(&self, session: &Session) -> Result<(i64, Option<usize>), ApiError> {
        let design = session.run(GetDesign { solution: session.solution() }).await?;
        let index = design.solution.parties.iter().find(|party| party.name == self.party).and_then(|party| {
            let subscriptions = if self.send { &party.send } else { &party.receive };
            subscriptions.iter().position(|subscription| subscription.topic == self.pattern)
        });
        Ok((design.revision, index))
    }
}
