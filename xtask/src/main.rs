//! Set-up and developer tasks, so that a machine with only Rust and Node needs one command.

mod interface;
mod package;
mod setup;
mod shell;
mod system;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::setup::Purpose;
use crate::shell::{cargo, npm, run, target};

const USAGE: &str = "\
Usage: cargo xtask TASK

  run [ARGS]       Install what is missing, build, and open the window with ARGS
  test [--full]    Install what is missing, then run every check and test. --full adds the long ones, and RabbitMQ 3.12
  bench [NAME]...  Measure the speed targets in a release build: design, canvas, estate, plan, deploy, parties,
                   memory, moving, million, monitor
  package [--try]  Build this platform's package in target/release/bundle. --try unpacks the .deb and runs the main job
  setup            Only install what is missing to build and run
  types            Regenerate ui/src/api/generated.ts from the command table";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let (task, rest) = arguments.split_first().map_or((None, &[][..]), |(task, rest)| (task.to_str(), rest));
    let result = match (task, rest) {
        (Some("run"), _) => open_window(rest),
        (Some("test"), []) => test(),
        (Some("test"), [flag]) if flag == "--full" => test().and_then(|()| test_at_length()),
        (Some("bench"), _) => bench(rest),
        (Some("package"), []) => package::package(),
        (Some("package"), [flag]) if flag == "--try" => try_package(),
        (Some("setup"), []) => setup::prepare(Purpose::Run),
        (Some("types"), []) => write_types(),
        (Some("help" | "--help" | "-h"), []) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

// Every cargo call names the whole workspace: with `-p`, dependencies would be compiled again with other features.

fn open_window(arguments: &[OsString]) -> Result<()> {
    let window = binary("harebell-desktop")?;
    setup::prepare(Purpose::Run)?;
    interface::build()?;
    run(&mut cargo(&["build", "--workspace", "--bin", "harebell-desktop", "--bin", "harebell"]))?;
    run(Command::new(window).args(arguments))
}

fn test() -> Result<()> {
    setup::prepare(Purpose::Test)?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    for script in ["lint", "typecheck", "test"] {
        run(&mut npm(&["run", script]))?;
    }
    // The UI comes before clippy, because both binaries embed it.
    interface::build()?;
    run(&mut cargo(&["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]))?;
    // `cargo test` alone would not build the two binaries that the system and window tests run.
    run(&mut cargo(&["build", "--locked", "--workspace", "--all-targets"]))?;
    run(&mut cargo(&["test", "--locked", "--workspace", "--no-fail-fast"]))?;
    run(npm(&["run", "test:browser"]).env("HAREBELL_BIN", binary("harebell")?))
}

fn test_at_length() -> Result<()> {
    let system = |filter| cargo(&["test", "--locked", "--workspace", "--test", "system", "--", filter]);
    // On its own, without the features that the rest of the workspace turns on.
    run(&mut cargo(&["clippy", "--locked", "--package", "harebell-party", "--", "--deny", "warnings"]))?;
    run(&mut system("--ignored"))?;
    run(system("--include-ignored").env("HAREBELL_RABBITMQ", setup::older_rabbitmq()?))
}

fn try_package() -> Result<()> {
    setup::prepare(Purpose::Test)?;
    package::package()?;
    run(&mut cargo(&["build", "--locked", "--workspace", "--bins"]))?;
    package::try_out()
}

fn bench(names: &[OsString]) -> Result<()> {
    setup::prepare(Purpose::Bench)?;
    interface::build()?;
    run(&mut cargo(&["build", "--release", "--workspace", "--bin", "harebell", "--bin", "harebell-test-keeper"]))?;
    run(cargo(&["bench", "--workspace", "--bench", "bench", "--"]).args(names))
}

fn binary(name: &str) -> Result<PathBuf> {
    Ok(target()?.join(format!("debug/{name}{}", std::env::consts::EXE_SUFFIX)))
}

fn write_types() -> Result<()> {
    run(cargo(&["test", "--workspace", "--test", "engine", "typescript"]).env("HAREBELL_WRITE_TYPES", "1"))
}
