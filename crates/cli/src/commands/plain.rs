//! Edits to plain objects.

use clap::{Args, Subcommand, ValueEnum};
use harebell_engine::api::*;

use super::design::save;
use super::route::parse_pair;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show the objects that the solution becomes, and their hazards
    List,
    /// Add an exchange, or change the one of this name
    Exchange {
        name: String,
        /// direct, topic, fanout, headers, or a plugin's
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<String>,
        #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
        internal: Option<bool>,
        #[command(flatten)]
        common: Declaration,
    },
    /// Add a queue, or change the one of this name
    Queue {
        name: String,
        /// A new type also takes out the arguments that it does not have
        #[arg(long = "type", value_name = "classic|quorum|stream", value_parser = QueueKind::from_word)]
        kind: Option<QueueKind>,
        #[command(flatten)]
        common: Declaration,
    },
    /// Add a policy, or change the one of this name
    Policy {
        name: String,
        #[arg(long, value_name = "REGEX")]
        pattern: Option<String>,
        /// all, exchanges, queues, classic_queues, quorum_queues or streams
        #[arg(long, value_name = "TARGET")]
        apply_to: Option<String>,
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        priority: Option<i64>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Add a binding
    Bind(Route),
    /// Have the next deployment delete a binding
    Unbind(Route),
    /// Rename an object, and every reference to it. A queue's messages follow it
    Rename { kind: Kind, name: String, to: String },
    /// Have the next deployment delete an object and its bindings. A queue goes only when it is empty
    Delete { kind: Kind, name: String },
    /// Take that back
    Keep { kind: Kind, name: String },
    /// Stop managing an object, and leave it on the brokers
    Forget { kind: Kind, name: String },
    /// Take all that is marked for deletion off the list, once every group has been deployed
    Tidy,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    Exchange,
    Queue,
    Policy,
}

#[derive(Args)]
pub struct Declaration {
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
    durable: Option<bool>,
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
    auto_delete: Option<bool>,
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
pub struct Settings {
    /// An argument or a policy key. 5, 1.5, true and JSON have their types: put text that looks like them in double quotes
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_pair)]
    set: Vec<(String, String)>,
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
}

#[derive(Args)]
pub struct Route {
    /// An exchange
    source: String,
    /// A queue
    destination: String,
    #[arg(default_value = "")]
    key: String,
    /// The destination is an exchange
    #[arg(long)]
    to_exchange: bool,
    /// An argument, such as x-match=any
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_pair)]
    set: Vec<(String, String)>,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let design = session.run(GetDesign { solution: session.solution() }).await?;
    let plain = &design.solution.plain;
    let edit = match command {
        Command::List => {
            return session
                .output
                .result(&session.run(DrawObjects { scope: session.scope() }).await?, super::estate::describe);
        }
        Command::Exchange { name, kind, internal, common } => {
            let old = plain.exchange(&name).filter(|it| !it.remove);
            let mut it = old.cloned().unwrap_or(PlainExchange { name, ..Default::default() });
            (it.kind, it.internal) = (kind.unwrap_or(it.kind), internal.unwrap_or(it.internal));
            common.apply(&mut it.durable, &mut it.auto_delete, &mut it.description, &mut it.arguments)?;
            if old.is_some() { Edit::SetExchange { exchange: it } } else { Edit::AddExchange { exchange: it } }
        }
        Command::Queue { name, kind, common } => {
            let old = plain.queue(&name).filter(|it| !it.remove);
            let mut it = old.cloned().unwrap_or(PlainQueue { name: name.clone(), kind, ..Default::default() });
            common.apply(&mut it.durable, &mut it.auto_delete, &mut it.description, &mut it.arguments)?;
            let retyping = kind.filter(|_| kind != it.kind).map(|to| Edit::SetQueueType { name, to });
            let change = match old {
                None => Some(Edit::AddQueue { queue: it }),
                Some(old) => (*old != it || retyping.is_none()).then_some(Edit::SetQueue { queue: it }),
            };
            Edit::Batch { edits: change.into_iter().chain(retyping).collect() }
        }
        Command::Policy { name, pattern, apply_to, priority, settings } => {
            let old = plain.policy(&name).filter(|it| !it.remove);
            let pattern = pattern.or(old.map(|it| it.pattern.clone()));
            let pattern =
                pattern.ok_or_else(|| ApiError::new(ErrorCode::InvalidRequest, "A new policy needs --pattern"))?;
            let mut it = PlainPolicy { name, pattern, ..old.cloned().unwrap_or_default() };
            (it.apply_to, it.priority) = (apply_to.unwrap_or(it.apply_to), priority.unwrap_or(it.priority));
            settings.apply(&mut it.definition)?;
            if old.is_some() { Edit::SetPolicy { policy: it } } else { Edit::AddPolicy { policy: it } }
        }
        Command::Bind(route) => Edit::AddBinding { binding: route.binding()? },
        Command::Unbind(route) => Edit::SetRemoval { element: route.binding()?.element(), remove: true },
        Command::Rename { kind, name, to } => Edit::Rename { element: kind.of(&name), to },
        Command::Delete { kind, name } => Edit::SetRemoval { element: kind.of(&name), remove: true },
        Command::Keep { kind, name } => Edit::SetRemoval { element: kind.of(&name), remove: false },
        Command::Forget { kind, name } => Edit::Remove { element: kind.of(&name) },
        Command::Tidy => Edit::ForgetDeleted,
    };
    save(session, edit, Some(design.revision)).await
}

pub fn typed(pairs: &[(String, String)]) -> Result<TypedArguments, ApiError> {
    let rows: Vec<_> = pairs.iter().map(|(key, value)| ArgumentRow::spelled(key, value)).collect();
    rows.try_into().map_err(|reason: String| ApiError::new(ErrorCode::InvalidRequest, reason))
}

impl Kind {
    fn of(self, name: &str) -> Element {
        match self {
            Self::Exchange => Element::exchange(name),
            Self::Queue => Element::queue(name),
            Self::Policy => Element::policy(name),
        }
    }
}

impl Declaration {
    fn apply(
        self,
        durable: &mut bool,
        auto_delete: &mut bool,
        description: &mut Option<String>,
        arguments: &mut TypedArguments,
    ) -> Result<(), ApiError> {
        (*durable, *auto_delete) = (self.durable.unwrap_or(*durable), self.auto_delete.unwrap_or(*auto_delete));
        *description = self.description.or(description.take()).filter(|text| !text.is_empty());
        self.settings.apply(arguments)
    }
}

impl Settings {
    fn apply(self, arguments: &mut TypedArguments) -> Result<(), ApiError> {
        for key in &self.unset {
            arguments.0.0.remove(key).ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("{key} is not set")))?;
        }
        arguments.0.0.extend(typed(&self.set)?.0.0);
        Ok(())
    }
}

impl Route {
    fn binding(self) -> Result<PlainBinding, ApiError> {
        let destination_type = if self.to_exchange { Destination::Exchange } else { Destination::Queue };
        let (source, destination, arguments) = (self.source, self.destination, typed(&self.set)?);
        Ok(PlainBinding { source, destination, destination_type, routing_key: self.key, arguments, remove: false })
    }
}
