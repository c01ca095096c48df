//! Configures the node so that it reads and writes only its own folder, and boots it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use super::daemon::Daemon;
use super::error::{At, LocalError};
use super::installation::Installation;
use super::ports::{Listeners, Ports, is_listening};
use super::{LocalNode, POLL};

const BOOT_TIMEOUT: Duration = Duration::from_secs(120);

/// RabbitMQ files its data under this name. Nodes cannot clash over it, because each has its own port mapper.
const NODE_NAME: &str = "harebell@localhost";

pub(super) async fn boot(node: &LocalNode) -> Result<Ports, LocalError> {
    let installation = Installation::find()?;
    let folder = node.folder.canonicalize().at(&node.folder)?;
    let listeners = Listeners::choose(&folder)?;
    write_configuration(&folder, listeners)?;
    let environment = environment(&folder, &installation, listeners);
    tracing::info!(server = %installation.server.display(), port = listeners.amqp, "Starting the private node");

    // Left to itself, Erlang would start a port mapper that nobody could tell from the user's own, and never stop it.
    let port_mapper = node.port_mapper();
    port_mapper.spawn(Path::new("epmd"), &environment)?;
    wait_for(&port_mapper, || is_listening(listeners.epmd)).await?;

    node.server().spawn(&installation.server, &environment)?;
    wait_until_ready(node, listeners.ports()).await?;
    Ok(listeners.ports())
}

pub(super) async fn wait_until_ready(node: &LocalNode, ports: Ports) -> Result<(), LocalError> {
    wait_for(&node.server(), || ports.answer()).await
}

async fn wait_for<F: Future<Output = bool>>(daemon: &Daemon, answers: impl Fn() -> F) -> Result<(), LocalError> {
    let deadline = Instant::now() + BOOT_TIMEOUT;
    let log = daemon.output_file().to_owned();
    while Instant::now() < deadline {
        if !daemon.is_running()? {
            let output = fs::read(&log).at(&log)?;
            return Err(LocalError::BootFailed { cause: cause_of_failure(&String::from_utf8_lossy(&output)), log });
        }
        if answers().await {
            return Ok(());
        }
        tokio::time::sleep(POLL).await;
    }
    Err(LocalError::NoAnswer { seconds: BOOT_TIMEOUT.as_secs(), log })
}

/// The first error is the cause, and the rest its echo. What fails before RabbitMQ runs prints plain lines.
fn cause_of_failure(output: &str) -> String {
    let logged: Vec<&str> =
        output.lines().filter_map(|line| Some(line.split_once("[error] <")?.1.split_once('>')?.1)).collect();
    let lines = if logged.is_empty() { output.lines().collect() } else { logged };
    let mut telling = lines.into_iter().map(str::trim).filter(|line| line.contains(char::is_lowercase));
    telling.next().unwrap_or("it ended without a message").chars().take(400).collect()
}

fn write_configuration(folder: &Path, listeners: Listeners) -> Result<(), LocalError> {
    let Listeners { amqp, management, .. } = listeners;
    // The management plugin refreshes as often as its finest sample, whatever the statistics interval.
    // With the exchange on there is no log file, in which a shovel that crashes would leave its password.
    let settings = format!(
        "# Harebell rewrites this file at every start. Put your own settings in conf.d/*.conf.
listeners.tcp.1 = 127.0.0.1:{amqp}
management.tcp.ip = 127.0.0.1
management.tcp.port = {management}
collect_statistics_interval = 1000
management.sample_retention_policies.global.60 = 1
management.sample_retention_policies.global.3600 = 60
management.sample_retention_policies.basic.60 = 1
management.sample_retention_policies.basic.3600 = 60
management.sample_retention_policies.detailed.10 = 1
log.exchange = true
"
    );
    let cookie = uuid::Uuid::new_v4().simple().to_string();
    for (name, text) in [
        ("rabbitmq.conf", settings.as_str()),
        ("advanced.config", "[{rabbit, [{quorum_tick_interval, 1000}]}].\n"),
        ("enabled_plugins", "[rabbitmq_management,rabbitmq_shovel,rabbitmq_shovel_management].\n"),
        // Whoever knows the cookie can run code as this user, and the one Erlang would make up is guessable.
        (".erlang.cookie", &cookie),
    ] {
        let path = folder.join(name);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(&path);
        file.and_then(|mut file| file.write_all(text.as_bytes())).at(&path)?;
    }
    Ok(())
}

/// Names every file that RabbitMQ would otherwise look for in /etc/rabbitmq or /var, also those that do not exist.
fn environment(folder: &Path, installation: &Installation, listeners: Listeners) -> Vec<(&'static str, OsString)> {
    let file = |name: &str| folder.join(name).into_os_string();
    vec![
        ("PATH", installation.search_path.clone()),
        ("HOME", folder.into()),
        ("LANG", "C.UTF-8".into()),
        ("ERL_EPMD_ADDRESS", "127.0.0.1".into()),
        ("ERL_EPMD_PORT", listeners.epmd.to_string().into()),
        // Unlike RabbitMQ's own variables, this one also reaches the short-lived nodes that it starts while booting.
        ("ERL_AFLAGS", "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}".into()),
        ("ERL_CRASH_DUMP_SECONDS", "0".into()),
        ("RABBITMQ_NODENAME", NODE_NAME.into()),
        ("RABBITMQ_DIST_PORT", listeners.distribution.to_string().into()),
        ("RABBITMQ_SCHEDULER_BIND_TYPE", "u".into()),
        ("RABBITMQ_CONF_ENV_FILE", file("rabbitmq-env.conf")),
        ("RABBITMQ_CONFIG_FILE", file("rabbitmq.conf")),
        ("RABBITMQ_CONFIG_FILES", file("conf.d")),
        ("RABBITMQ_ADVANCED_CONFIG_FILE", file("advanced.config")),
        ("RABBITMQ_ENABLED_PLUGINS_FILE", file("enabled_plugins")),
        ("RABBITMQ_MNESIA_BASE", file("data")),
        ("RABBITMQ_LOG_BASE", file("log")),
    ]
}
