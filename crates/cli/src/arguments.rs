//! The top of the command tree. Each command's own arguments stand beside its code, in `commands`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::commands::{
    alerts, backup, cluster, conditions, deploy, deployments, design, estate, failed, group, history, links, local,
    monitor, parties, plain, problems, route, shell, solution, team,
};
use crate::serve;

/// Design, deploy, watch and mend messaging on RabbitMQ.
#[derive(Parser)]
#[command(name = "harebell", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Work on a team service in place of the own database. The token is in HAREBELL_TOKEN, or from `harebell login`
    #[arg(long, env = "HAREBELL_SERVER", hide_env_values = true, value_name = "URL")]
    pub server: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

impl Arguments {
    /// `--server URL` may stand anywhere, like the other options. Some commands have a `--server` of their own, for a
    /// broker, so it is told by its scheme and moved to the front.
    pub fn read() -> Result<Self, clap::Error> {
        let mut words: Vec<_> = std::env::args_os().collect();
        let is_url = |text: &str| text.starts_with("http://") || text.starts_with("https://");
        let options: Vec<_> =
            words.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy()).collect();
        let found =
            options.iter().enumerate().skip(1).find_map(|(index, word)| match word.strip_prefix("--server")? {
                "" => options.get(index + 1).filter(|next| is_url(next)).map(|_| (index, 2)),
                rest => rest.strip_prefix('=').filter(|value| is_url(value)).map(|_| (index, 1)),
            });
        if let Some((index, length)) = found {
            words[1..index + length].rotate_right(length);
        }
        let arguments = Self::try_parse_from(words)?;
        if let Command::Serve(serve) = &arguments.command {
            serve
                .check()
                .map_err(|reason| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, reason + "\n"))?;
        }
        Ok(arguments)
    }
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 `plan --check` found changes, 4 done in part";

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Where Harebell keeps its database, its logs and its private node [default: the platform's data folder]
    #[arg(long, global = true, env = "HAREBELL_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// A PEM file with the authority that signed the service's certificate, if the system does not trust it
    #[arg(long, global = true, env = "HAREBELL_SERVER_CA", value_name = "FILE")]
    pub server_ca: Option<PathBuf>,
    /// The solution, when there is more than one
    #[arg(short, long, global = true, value_name = "NAME")]
    pub solution: Option<String>,
    /// The deployment group, when there is more than one
    #[arg(short, long, global = true, value_name = "NAME")]
    pub group: Option<String>,
    /// Print the result, or the error, as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Go ahead without asking
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// A protected group's name, in place of typing it when asked
    #[arg(long, global = true, value_name = "NAME")]
    pub confirm: Option<String>,
    /// Log each step to standard error
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a small shop with real traffic on the private node, until Ctrl-C
    Demo,
    /// Try a broker, and save it as a solution with one group and no topics
    Connect(group::Connect),
    #[command(flatten)]
    Solution(solution::Command),
    #[command(flatten)]
    Design(design::Command),
    #[command(flatten)]
    Estate(estate::Command),
    /// Change the exchanges, queues, bindings and policies that the solution has under their own names
    #[command(subcommand)]
    Plain(plain::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Problems(problems::Command),
    /// Write, show and try named conditions
    #[command(subcommand)]
    Condition(conditions::Command),
    /// Say who would get a message, and why
    Route(route::Route),
    /// Run and change the saved routing tests
    #[command(subcommand)]
    Test(route::Test),
    /// Change the deployment groups, and test their connections
    #[command(subcommand)]
    Group(group::Command),
    /// Forward topics from one group's broker to another's, and see how that is going
    #[command(subcommand, alias = "links")]
    Link(links::Command),
    /// Try a group's password and keep it in the keychain. It is asked for, or read from standard input
    Password,
    /// Show what a deployment would change
    Plan(deploy::Plan),
    /// Plan, ask, apply and verify
    Deploy(deploy::Deploy),
    #[command(flatten)]
    Deployments(deployments::Command),
    /// See what each node carries, spread the load onto a new one, or retire an old one
    #[command(subcommand)]
    Cluster(cluster::Command),
    #[command(flatten)]
    Monitor(monitor::Command),
    /// See and acknowledge alerts, and change their rules
    #[command(subcommand, alias = "alerts")]
    Alert(alerts::Command),
    /// Change and test where notifications go, and see what became of them
    #[command(subcommand)]
    Channel(alerts::channels::Command),
    /// Send messages as a party
    Send(parties::Send),
    /// Receive as a party: print each message as a line of JSON, or hand it to a command
    Receive(parties::Receive),
    /// Collect, read, edit and resubmit failed messages
    #[command(subcommand)]
    Failed(failed::Command),
    /// The private node of the group Local, for your own programs
    #[command(subcommand)]
    Local(local::Command),
    /// Save the whole database to a file, while it is in use
    Backup(backup::BackupFile),
    /// Put a backup in the database's place, and keep what it replaces. Stop the service first
    RestoreBackup(backup::BackupFile),
    /// Collect, monitor, alert, and serve the UI and the HTTP API, until Ctrl-C
    Serve(serve::Serve),
    #[command(flatten)]
    Account(team::account::Command),
    /// Add and change the users of a team service
    #[command(subcommand)]
    User(team::users::Command),
    /// Make, list and revoke API tokens
    #[command(subcommand)]
    Token(team::tokens::Command),
    #[command(flatten)]
    Shell(shell::Command),
}
