//! Named conditions.

use clap::Subcommand;
use harebell_engine::api::{
    ApiError, Condition, ConditionRow, Direction, Edit, Element, ErrorCode, GetDesign, Keyword, ParseCondition,
    Solution, TryCondition, When,
};
use serde_json::json;

use super::design::{Change, save};
use super::route::Message;
use crate::output::{or_dash, table};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Add it, or replace what it tests
    Set {
        name: String,
        /// As in a solution file: '{ json = "$.total", op = ">=", value = 500 }'
        condition: String,
    },
    /// Show what it tests, and the subscriptions that use it
    Show { name: String },
    /// Evaluate it on a sample message, row by row
    Try {
        name: String,
        #[arg(long, default_value = "")]
        topic: String,
        #[command(flatten)]
        message: Message,
    },
    #[command(flatten)]
    Change(Change),
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let design = session.run(GetDesign { solution: session.solution() }).await?;
    match command {
        Command::Change(change) => save(session, change.of(|name| Element::Condition { name }), None).await,
        Command::Set { name, condition } => {
            let condition = session.run(ParseCondition { text: condition }).await?;
            let edit = match design.solution.contains(&Element::condition(&name)) {
                true => Edit::SetCondition { name, condition },
                false => Edit::AddCondition { name, condition },
            };
            save(session, edit, Some(design.revision)).await
        }
        Command::Show { name } => {
            let (condition, uses) = (find(&design.solution, &name)?, uses(&design.solution, name));
            let result = json!({ "condition": condition, "uses": uses });
            session.output.result(&result, |_| [vec![condition.to_string()], uses].concat())
        }
        Command::Try { name, topic, message } => {
            let request = TryCondition { condition: find(&design.solution, &name)?, sample: Some(message.on(topic)?) };
            let tried = session.run(request).await?;
            session.output.result(&tried, |tried| table(["ROW", "VERDICT", "FOUND"], &[], tried.rows.iter().map(row)))
        }
    }
}

fn find(solution: &Solution, name: &str) -> Result<Condition, ApiError> {
    let named = solution.conditions.iter().find(|named| named.name == name);
    let missing = || ApiError::new(ErrorCode::NotFound, format!("There is no condition {name}"));
    named.map(|named| named.condition.clone()).ok_or_else(missing)
}

fn uses(solution: &Solution, name: String) -> Vec<String> {
    let (when, mut uses) = (Some(When::Named { name }), Vec::new());
    for party in &solution.parties {
        for &direction in Direction::ALL {
            let using = party.subscriptions(direction).iter().filter(|it| it.when == when);
            uses.extend(using.map(|it| format!("{} {direction}s {}", party.name, it.topic)));
        }
    }
    uses
}

fn row(row: &ConditionRow) -> [String; 3] {
    let found = row.problem.clone().unwrap_or_else(|| row.found.join(", "));
    ["  ".repeat(row.path.len()) + &row.text, or_dash(row.verdict), found]
}
