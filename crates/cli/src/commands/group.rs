//! Deployment groups, and their passwords. A password is never an argument, which other users can read in `ps`.

use clap::{Args, Subcommand};
use harebell_engine::api::{
    self, ApiError, CheckOutcome, Edit, Element, ErrorCode, GetDesign, GroupDefaults, GroupSettings, KeptIn, Keyword,
    QueueType, Server, SetPassword, TestConnection, Tls, TlsVersion,
};

use super::design::{Change, save};
use super::solution::report_saved;
use crate::output::{note, word};
use crate::session::Session;
use crate::{Exit, prompt};

#[derive(Subcommand)]
pub enum Command {
    /// Add a deployment group
    Add {
        name: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Change the settings that are given, and keep the others
    Set {
        name: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Try AMQP, the management API, the user's rights and the version, with these settings in place of the saved ones
    Test {
        name: String,
        /// Read the password from standard input
        #[arg(long)]
        password_stdin: bool,
        #[command(flatten)]
        settings: Settings,
    },
    #[command(flatten)]
    Change(Change),
}

#[derive(Args)]
#[command(after_help = "The group is named by --group, or else Default.")]
pub struct Connect {
    /// A name for the new solution
    name: String,
    /// Read the password from standard input
    #[arg(long, conflicts_with = "password_env")]
    password_stdin: bool,
    #[command(flatten)]
    settings: Settings,
}

/// An empty value clears a setting that is optional.
#[derive(Args)]
#[command(next_help_heading = "Group settings")]
pub struct Settings {
    /// Repeat it for a cluster [default: localhost:5672:15672]
    #[arg(long, value_name = "HOST[:PORT[:MANAGEMENT_PORT]]", value_parser = parse_address)]
    server: Vec<Address>,
    /// Use the private node in place of servers
    #[arg(long, conflicts_with = "server")]
    local: bool,
    #[arg(long)]
    vhost: Option<String>,
    #[arg(long)]
    username: Option<String>,
    /// The variable that holds the password
    #[arg(long, value_name = "VARIABLE")]
    password_env: Option<String>,
    /// The first part of every derived name
    #[arg(long)]
    prefix: Option<String>,
    /// The second part of every derived name
    #[arg(long)]
    instance: Option<String>,
    /// Whether deploying, purging and bulk resubmitting need the group's name typed
    #[arg(long, require_equals = true, num_args = 0..=1, default_missing_value = "true")]
    protected: Option<bool>,
    #[arg(long, value_name = "classic|quorum", value_parser = QueueType::from_word)]
    dead_letter_queue_type: Option<QueueType>,
    #[arg(long, value_name = "N")]
    dead_letter_quorum_size: Option<u32>,
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    policy_priority: Option<i32>,
    /// False for a broker that has no streams
    #[arg(long, require_equals = true, num_args = 0..=1, default_missing_value = "true")]
    manifest: Option<bool>,
    #[command(flatten)]
    tls: TlsSettings,
}

/// Any of these but `--tls=false` turns TLS on.
#[derive(Args, Default, PartialEq)]
struct TlsSettings {
    /// Whether AMQP and the management API are reached over TLS
    #[arg(long, require_equals = true, num_args = 0..=1, default_missing_value = "true")]
    tls: Option<bool>,
    /// The authority to trust, as a PEM file
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<String>,
    /// The client's certificate, as a PEM or PKCS#12 file
    #[arg(long, value_name = "FILE")]
    tls_certificate: Option<String>,
    /// The client's key, if it is not in the certificate's file
    #[arg(long, value_name = "FILE")]
    tls_key: Option<String>,
    /// The variable that holds the key's passphrase
    #[arg(long, value_name = "VARIABLE")]
    tls_passphrase_env: Option<String>,
    #[arg(long, value_name = "1.2|1.3", value_parser = TlsVersion::from_word)]
    tls_min_version: Option<TlsVersion>,
}

#[derive(Clone)]
struct Address {
    host: String,
    port: Option<u16>,
    management_port: Option<u16>,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit, ApiError> {
    let defaults = session.run(GroupDefaults {}).await?;
    let changed = async |name: &str, settings: Settings| {
        let design = session.run(GetDesign { solution: session.solution() }).await?;
        let group = design.solution.group(name).ok_or_else(|| {
            ApiError::new(ErrorCode::NotFound, format!("There is no group {name}"))
                .hint("`harebell show` lists the groups.")
        })?;
        Ok::<_, ApiError>((settings.over(group.settings.clone(), &defaults), design.revision))
    };
    match command {
        Command::Add { name, settings } => {
            save(session, Edit::AddGroup { name, settings: settings.over(defaults.clone(), &defaults) }, None).await?;
        }
        Command::Set { name, settings } => {
            let (settings, revision) = changed(&name, settings).await?;
            save(session, Edit::SetGroup { name, settings }, Some(revision)).await?;
        }
        Command::Test { name, password_stdin, settings } => {
            return test(session, changed(&name, settings).await?.0, password_stdin).await;
        }
        Command::Change(change) => save(session, change.of(|name| Element::Group { name }), None).await?,
    }
    Ok(Exit::Done)
}

async fn test(session: &Session, settings: GroupSettings, ask: bool) -> Result<Exit, ApiError> {
    let password = if ask { Some(session.unless_stopped(prompt::password()).await?) } else { None };
    let result = session.run(TestConnection { solution: session.solution(), settings, password }).await?;
    session.output.result(&result, |result| {
        let lines = result.checks.iter().flat_map(|check| {
            let server = check.server.as_ref().map(|server| format!(" ({server})")).unwrap_or_default();
            let line = format!("{:8} {:11} {}{server}", word(&check.outcome), word(&check.subject), check.message);
            [line].into_iter().chain(check.hint.iter().map(|hint| format!("{:21}{hint}", "")))
        });
        lines.collect()
    })?;
    Ok(if result.checks.iter().any(|check| check.outcome == CheckOutcome::Failed) { Exit::Failed } else { Exit::Done })
}

pub async fn connect(session: &Session, arguments: Connect) -> Result<(), ApiError> {
    let defaults = session.run(GroupDefaults {}).await?;
    let settings = arguments.settings.over(defaults.clone(), &defaults);
    let group = session.options.group.clone().unwrap_or_else(|| "Default".into());
    let connect = async |ask: bool| {
        let password = if ask { Some(session.unless_stopped(prompt::password()).await?) } else { None };
        let (name, group, settings) = (arguments.name.clone(), group.clone(), settings.clone());
        session.run(api::Connect { name, group, settings, password }).await
    };
    let design = match connect(arguments.password_stdin).await {
        Err(error) if error.code == ErrorCode::PasswordRequired && prompt::is_possible() => {
            note(&error.message);
            connect(true).await?
        }
        Err(error) if error.code == ErrorCode::PasswordRequired => {
            return Err(error.hint("Add --password-stdin, or name a variable that is set with --password-env."));
        }
        result => result?,
    };
    report_saved(session, &design)
}

pub async fn password(session: &Session) -> Result<(), ApiError> {
    let password = session.unless_stopped(prompt::password()).await?;
    let kept = session.run(SetPassword { scope: session.scope(), password }).await?;
    if matches!(kept.kept_in, KeptIn::Memory) {
        // Memory ends with this process, so to report success would mislead.
        return Err(ApiError::new(
            ErrorCode::Unsupported,
            "The password is right, but there is no keychain to keep it",
        )
        .hint("Name a variable that holds it: `harebell group set NAME --password-env VARIABLE`."));
    }
    session.output.result(&kept, |_| vec!["The broker accepted the password, and the keychain has it.".into()])
}

impl Settings {
    fn over(self, base: GroupSettings, defaults: &GroupSettings) -> GroupSettings {
        let usual = &defaults.servers[0];
        let servers = self.server.into_iter().map(|address| Server {
            host: address.host,
            port: address.port.unwrap_or(usual.port),
            management_port: address.management_port.unwrap_or(usual.management_port),
        });
        let (local, servers) = match servers.collect::<Vec<_>>() {
            servers if servers.is_empty() && !self.local => (base.local, base.servers),
            servers => (self.local, servers),
        };
        GroupSettings {
            local,
            servers,
            vhost: self.vhost.unwrap_or(base.vhost),
            username: self.username.unwrap_or(base.username),
            password_env: optional(self.password_env, base.password_env),
            prefix: self.prefix.unwrap_or(base.prefix),
            instance: optional(self.instance, base.instance),
            protected: self.protected.unwrap_or(base.protected),
            tls: self.tls.over(base.tls),
            dead_letter_queue_type: self.dead_letter_queue_type.unwrap_or(base.dead_letter_queue_type),
            dead_letter_quorum_size: self.dead_letter_quorum_size.unwrap_or(base.dead_letter_quorum_size),
            policy_priority: self.policy_priority.unwrap_or(base.policy_priority),
            manifest: self.manifest.unwrap_or(base.manifest),
        }
    }
}

impl TlsSettings {
    fn over(self, base: Option<Tls>) -> Option<Tls> {
        if self == Self::default() {
            return base;
        }
        let base = base.unwrap_or_default();
        (self.tls != Some(false)).then(|| Tls {
            ca: optional(self.tls_ca, base.ca),
            certificate: optional(self.tls_certificate, base.certificate),
            key: optional(self.tls_key, base.key),
            passphrase_env: optional(self.tls_passphrase_env, base.passphrase_env),
            min_version: self.tls_min_version.or(base.min_version),
        })
    }
}

fn optional(given: Option<String>, kept: Option<String>) -> Option<String> {
    given.map_or(kept, |text| Some(text).filter(|it| !it.is_empty()))
}

fn parse_address(text: &str) -> Result<Address, String> {
    let (host, ports) = match text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some(bracketed) => bracketed,
        None => text.split_at(text.find(':').unwrap_or(text.len())),
    };
    let numbers: Result<Vec<u16>, _> = ports.split(':').skip(1).map(str::parse).collect();
    match numbers {
        Ok(numbers) if !host.is_empty() && numbers.len() <= 2 && (ports.is_empty() || ports.starts_with(':')) => {
            Ok(Address { host: host.into(), port: numbers.first().copied(), management_port: numbers.get(1).copied() })
        }
        _ => Err("write it like rabbit.example.com, rabbit.example.com:5672:15672 or [::1]:5672".into()),
    }
}
