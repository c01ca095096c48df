//! A vhost as it is: what is in it, where a message would go, and adopting it.

use clap::{Args, Subcommand};
use harebell_engine::api::*;

use super::plain::typed;
use super::route::parse_pair;
use super::solution::report_left_out;
use crate::Exit;
use crate::output::{count, describe_diagnostic, note, or_dash, table};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// Show everything in the group's vhost, and its hazards
    Explore {
        /// Only the hazards, and exit with 1 if one can lose messages
        #[arg(long)]
        hazards: bool,
    },
    /// Make the vhost's exchanges, queues, bindings and policies the solution's plain objects
    Adopt(Adoption),
    /// Say which queues would get a message that is published to an exchange
    Trace {
        /// Empty for the default exchange
        exchange: String,
        #[arg(default_value = "")]
        key: String,
        /// 5, 1.5 and true have their types. Put text that looks like them in double quotes
        #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
        header: Vec<(String, String)>,
        /// Go by the broker's objects, in place of the solution's
        #[arg(long)]
        live: bool,
    },
}

#[derive(Args)]
#[command(after_help = "With nothing named, all of it is adopted, and what the vhost does not have is forgotten.")]
pub struct Adoption {
    #[arg(long, value_name = "NAME")]
    exchange: Vec<String>,
    #[arg(long, value_name = "NAME")]
    queue: Vec<String>,
    #[arg(long, value_name = "NAME")]
    policy: Vec<String>,
    /// Say what it would do, and save nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    match command {
        Command::Explore { hazards } => {
            let explored = session.run_on_broker(|| Explore { scope: session.scope() }).await?;
            let graph = &explored.graph;
            session.output.result(&explored, |_| if hazards { describe_hazards(graph) } else { describe(graph) })?;
            if hazards && graph.hazards.iter().any(|it| it.loses_messages) {
                return Ok(Exit::Failed);
            }
        }
        Command::Adopt(arguments) => adopt(session, arguments).await?,
        Command::Trace { exchange, key, header, live } => {
            let message = Publication { exchange, routing_key: key, headers: typed(&header)? };
            let request = Trace { scope: session.scope(), message, live: Some(live) };
            session.output.result(&session.run_on_broker(|| request.clone()).await?, |journey| {
                let rows = journey.hops.iter().map(|it| [it.from.to_string(), it.to.to_string(), it.reason.clone()]);
                let hops = (!journey.hops.is_empty()).then(|| table(["FROM", "TO", "WHY"], &[], rows));
                [journey.summary.clone()].into_iter().chain(hops.into_iter().flatten()).collect()
            })?;
        }
    }
    Ok(Exit::Done)
}

async fn adopt(session: &Session, arguments: Adoption) -> Result<(), ApiError> {
    let named = (arguments.exchange.iter().map(|name| Element::exchange(name)))
        .chain(arguments.queue.iter().map(|name| Element::queue(name)))
        .chain(arguments.policy.iter().map(|name| Element::policy(name)));
    let only = Some(named.collect::<Vec<_>>()).filter(|named| !named.is_empty());
    let request = Adopt { scope: session.scope(), only, dry_run: Some(arguments.dry_run) };
    let adopted = session.run_on_broker(|| request.clone()).await?;
    adopted.design.diagnostics.iter().flat_map(|it| describe_diagnostic(it, None)).for_each(note);
    session.output.lines(adopted.changes.iter().map(|it| match (&it.before, &it.after) {
        (None, None) => it.text.clone(),
        (before, after) => format!("{}: {} -> {}", it.text, or_dash(before.as_ref()), or_dash(after.as_ref())),
    }))?;
    report_left_out(session, &adopted.left_out)?;
    session.output.result(&adopted, |it| {
        let (name, added) = (&it.design.solution.name, count(it.added, "new object"));
        vec![match arguments.dry_run {
            true => format!("{name} would get {added}. Nothing was saved."),
            false => format!("{name}, revision {}: adopted {added}", it.design.revision),
        }]
    })
}

pub fn describe(graph: &ObjectGraph) -> Vec<String> {
    let name = |place: usize| graph.nodes[place].name.clone();
    let nodes = graph.nodes.iter().map(|it| {
        let marks = [
            (!it.durable && it.standing != Standing::Missing, "transient"),
            (it.auto_delete, "auto-delete"),
            (it.internal, "internal"),
            (it.exclusive, "exclusive"),
        ];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| format!(", {}", mark.1)).collect();
        let arguments = it.arguments.0.to_string();
        [
            it.kind.to_string(),
            it.name.clone(),
            it.object_type.clone() + &marks,
            it.standing.to_string(),
            or_dash(it.policy.as_ref()),
            arguments,
        ]
    });
    let links = graph.links.iter().flat_map(|link| {
        let row = |key: String| [name(link.from), name(link.to), link.kind.to_string(), key];
        let bindings = link
            .bindings
            .iter()
            .map(|it| format!("{} {}", it.binding.routing_key, it.binding.arguments.0).trim().into());
        bindings.chain(link.bindings.is_empty().then(|| link.label.clone())).map(row).collect::<Vec<_>>()
    });
    let policies = graph.policies.iter().map(|it| {
        let PlainPolicy { name, pattern, apply_to, priority, definition, .. } = &it.policy;
        let name = format!("{name}{}", if it.is_operators { " (operator)" } else { "" });
        [
            name,
            pattern.clone(),
            apply_to.clone(),
            priority.to_string(),
            or_dash(it.applies_to),
            definition.0.to_string(),
        ]
    });
    let mut sections = vec![
        table(["KIND", "NAME", "TYPE", "STANDING", "POLICY", "ARGUMENTS"], &[], nodes),
        table(["FROM", "TO", "BY", "KEY"], &[], links),
        table(["POLICY", "PATTERN", "APPLY TO", "PRIORITY", "OBJECTS", "DEFINITION"], &[3, 4], policies),
    ];
    sections.retain(|lines| lines.len() > 1);
    sections.push(describe_hazards(graph));
    sections.join(&String::new())
}

fn describe_hazards(graph: &ObjectGraph) -> Vec<String> {
    let lines = graph.hazards.iter().flat_map(|it| {
        [
            format!("{}: {}", if it.loses_messages { "loses messages" } else { "hazard" }, it.text),
            format!("  {}", it.advice),
        ]
    });
    lines.chain([count(graph.hazards.len(), "hazard")]).collect()
}
