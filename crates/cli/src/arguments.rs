//! The top of the command tree. Each command's own arguments stand beside its code, in `commands`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::commands::{
    alerts, conditions, deploy, deployments, design, estate, failed, group, history, local, monitor, parties, plain,
    problems, route, solution,
};
use crate::serve;

/// Design, deploy, watch and mend messaging on RabbitMQ.
#[derive(Parser)]
#[command(name = "harebell", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 `plan --check` found changes, 4 done in part";

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Where Harebell keeps its database, its logs and its private node [default: the platform's data folder]
    #[arg(long, global = true, env = "HAREBELL_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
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
    /// Try a group's password and keep it in the keychain. It is asked for, or read from standard input
    Password,
    /// Show what a deployment would change
    Plan(deploy::Plan),
    /// Plan, ask, apply and verify
    Deploy(deploy::Deploy),
    #[command(flatten)]
    Deployments(deployments::Command),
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
    /// Monitor, alert, and serve the UI and the HTTP API on loopback, until Ctrl-C
    Serve(serve::Serve),
}
