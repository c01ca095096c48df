//! Links between the brokers of two groups.

use clap::{Args, Subcommand};
use harebell_engine::api::{ApiError, Edit, Element, ErrorCode, GetDesign, Link, LinkRow, LinkTls, Unit};

use super::design::{Change, save, show_objects};
use super::monitor::{figure, read_health};
use crate::output::{or_dash, table};
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the links of the design
    List,
    /// Show how the links that leave the group are doing
    Status,
    /// Add a link
    Add {
        name: String,
        /// The group that it leaves
        #[arg(long, value_name = "GROUP")]
        from: String,
        /// The group that it leads to
        #[arg(long, value_name = "GROUP")]
        to: String,
        /// A pattern that it carries, such as 'Sensors.#'. Repeat it for several
        #[arg(long = "topic", value_name = "PATTERN", required = true)]
        topics: Vec<String>,
        #[command(flatten)]
        tls: Files,
    },
    /// Change what is given, and keep the rest
    Set {
        name: String,
        #[arg(long, value_name = "GROUP")]
        from: Option<String>,
        #[arg(long, value_name = "GROUP")]
        to: Option<String>,
        /// These replace its patterns
        #[arg(long = "topic", value_name = "PATTERN")]
        topics: Vec<String>,
        #[command(flatten)]
        tls: Files,
        /// Go back to the TLS paths of the group that it leads to
        #[arg(long, conflicts_with_all = ["ca", "certificate", "key"])]
        clear_tls: bool,
    },
    #[command(flatten)]
    Change(Change),
    /// Set its description
    Describe { name: String, text: String },
    /// Show the objects that it becomes on both brokers
    Objects { name: String },
}

#[derive(Args)]
#[command(next_help_heading = "PEM files on the servers of the group that it leaves")]
pub struct Files {
    #[arg(long, value_name = "PATH")]
    ca: Option<String>,
    #[arg(long, value_name = "PATH")]
    certificate: Option<String>,
    #[arg(long, value_name = "PATH")]
    key: Option<String>,
}

impl Files {
    fn over(self, known: Option<LinkTls>) -> Option<LinkTls> {
        let LinkTls { ca, certificate, key } = known.unwrap_or_default();
        let tls = LinkTls { ca: self.ca.or(ca), certificate: self.certificate.or(certificate), key: self.key.or(key) };
        (tls != LinkTls::default()).then_some(tls)
    }
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let design = async || session.run(GetDesign { solution: session.solution() }).await;
    let (edit, revision) = match command {
        Command::List => {
            return session.output.result(&design().await?.solution.links, |links| match &links[..] {
                [] => vec!["There are no links. `harebell link add` makes one.".into()],
                links => list(links),
            });
        }
        Command::Status => {
            let health = read_health(session).await?;
            if let Some(offline) = health.offline {
                return Err(offline.error);
            }
            return session.output.result(&health.links, |links| match &links[..] {
                [] => vec!["No link leaves this group.".into()],
                links => states(links),
            });
        }
        Command::Objects { name } => return show_objects(session, Element::Link { name }).await,
        Command::Add { name, from, to, topics, tls } => {
            (Edit::AddLink { link: Link { name, description: None, from, to, topics, tls: tls.over(None) } }, None)
        }
        Command::Set { name, from, to, topics, tls, clear_tls } => {
            let design = design().await?;
            let known = design.solution.link(&name).cloned().ok_or_else(|| {
                ApiError::new(ErrorCode::NotFound, format!("There is no link {name}"))
                    .hint("`harebell link list` shows them.")
            })?;
            let link = Link {
                from: from.unwrap_or(known.from),
                to: to.unwrap_or(known.to),
                topics: if topics.is_empty() { known.topics } else { topics },
                tls: tls.over(known.tls).filter(|_| !clear_tls),
                ..known
            };
            (Edit::SetLink { link }, Some(design.revision))
        }
        Command::Describe { name, text } => {
            (Edit::Describe { element: Element::Link { name }, description: text }, None)
        }
        Command::Change(change) => (change.of(|name| Element::Link { name }), None),
    };
    save(session, edit, revision).await
}

/// Like the next, it has no lines for none.
pub fn list(links: &[Link]) -> Vec<String> {
    let rows = links.iter().map(|it| [it.name.clone(), it.from.clone(), it.to.clone(), it.topics.join(", ")]);
    if links.is_empty() { Vec::new() } else { table(["LINK", "FROM", "TO", "TOPICS"], &[], rows) }
}

pub fn states(links: &[LinkRow]) -> Vec<String> {
    let rows = links.iter().map(|it| {
        let state = format!("{}{}", it.state, if it.retired { ", retired" } else { "" });
        let (to, server) = (or_dash(it.to.as_ref()), or_dash(it.server.as_ref()));
        let (waiting, rate) = (or_dash(it.waiting), figure(Unit::Rate, it.rate));
        [it.link.clone(), it.topic.clone(), to, state, waiting, rate, server, it.reason.clone()]
    });
    let header = ["LINK", "TOPIC", "TO", "STATE", "WAITING", "RATE", "SERVER", "WHY"];
    if links.is_empty() { Vec::new() } else { table(header, &[4, 5], rows) }
}
