//! RabbitMQ nodes of one test's own, on loopback.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use harebell_broker::local::{Installation, Ports};

use crate::keeper::node_folder;
use crate::{Management, Process, eventually, is_listening};

/// The program ends when its input does, which is also when the test's process dies.
const WHILE_INPUT_IS_OPEN: &str = r#"exec 3<&0; "$@" & child=$!; (read -r _ <&3; kill $child) & wait $child"#;

/// A stream's replica has no setting for the address that it listens at, so every listener is tied to the device `lo`.
const FLAGS: &str = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} \
    -kernel inet_default_listen_options [{bind_to_device,<<108,111>>}]";
const MOST_NODES: usize = 4;

pub struct Cluster {
    pub nodes: Vec<Ports>,
    processes: Vec<Process>,
    port_mapper: Option<Process>,
    /// For each node, `rabbitmqctl` and its own folder.
    controls: Vec<(Command, PathBuf)>,
    installation: Installation,
    folder: PathBuf,
    /// Three for each node, and then the port mapper's.
    ports: Vec<u16>,
    cookie: String,
    plugins: String,
    more_settings: &'static str,
}

impl Cluster {
    pub async fn start(size: usize) -> Self {
        Self::with_plugins(size, "[rabbitmq_management].").await
    }

    pub async fn with_plugins(size: usize, plugins: &str) -> Self {
        Self::with(size, plugins, "").await
    }

    /// One node that has shovels and publishes its log. RabbitMQ 3 stops that for good at a line that it cannot publish,
    /// so the shared broker will not do.
    pub async fn with_log() -> Self {
        let cluster = Self::with(1, "[rabbitmq_management, rabbitmq_shovel].", "log.exchange = true").await;
        let management = Management::new(cluster.nodes[0].management, "/");
        eventually("the log's exchange", async || management.get("exchanges/{vhost}/amq.rabbitmq.log").await).await;
        cluster
    }

    async fn with(size: usize, plugins: &str, more_settings: &'static str) -> Self {
        let (installation, folder) = (Installation::find().expect("RabbitMQ"), node_folder());
        // Below the ranges of `ClosedPort` and of private nodes.
        let free = std::iter::repeat_with(|| fastrand::u16(12000..16000))
            .filter_map(|port| TcpListener::bind(("127.0.0.1", port)).ok());
        let listeners: Vec<_> = free.take(3 * MOST_NODES + 1).collect();
        let ports: Vec<_> = listeners.into_iter().map(|it| it.local_addr().expect("a bound socket").port()).collect();
        let (cookie, plugins) = (uuid::Uuid::new_v4().simple().to_string(), plugins.into());
        let (nodes, processes, port_mapper, controls) = Default::default();
        let mut cluster = Self {
            nodes,
            processes,
            port_mapper,
            controls,
            installation,
            folder,
            ports,
            cookie,
            plugins,
            more_settings,
        };
        cluster.port_mapper = Some(Process::spawn(&mut cluster.command("epmd".as_ref(), &cluster.folder)));
        eventually("the port mapper", async || is_listening(cluster.ports[3 * MOST_NODES]).then_some(())).await;
        cluster.grow(size).await;
        cluster
    }

    /// Starts so many more nodes, and returns once they have joined.
    pub async fn grow(&mut self, more: usize) {
        let size = self.nodes.len() + more;
        assert!(size <= MOST_NODES);
        (self.nodes.len()..size).for_each(|index| self.boot(index, size));
        for node in &self.nodes {
            let management = Management::new(node.management, "/");
            eventually("the cluster to form", async || {
                let nodes = management.try_get("nodes?columns=running").await?;
                (nodes.as_array()?.iter().filter(|node| node["running"] == true).count() == size).then_some(())
            })
            .await;
        }
    }

    fn command(&self, program: &Path, home: &Path) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WHILE_INPUT_IS_OPEN, "node"]).arg(program).current_dir(home).env_clear();
        command.env("PATH", &self.installation.search_path).env("HOME", home).env("LANG", "C.UTF-8");
        command.env("ERL_EPMD_ADDRESS", "127.0.0.1").env("ERL_EPMD_PORT", self.ports[3 * MOST_NODES].to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command
    }

    fn boot(&mut self, index: usize, size: usize) {
        let (ports, home) = (&self.ports[3 * index..], self.folder.join(index.to_string()));
        let node = Ports { amqp: ports[0], management: ports[1] };
        let members: String =
            (0..size).map(|n| format!("cluster_formation.classic_config.nodes.{n} = n{n}@localhost\n")).collect();
        let settings = format!(
            "listeners.tcp.1 = 127.0.0.1:{}\nmanagement.tcp.ip = 127.0.0.1\nmanagement.tcp.port = {}\n\
             cluster_formation.peer_discovery_backend = classic_config\n{members}{}\n",
            node.amqp, node.management, self.more_settings
        );
        fs::create_dir(&home).expect("a node's folder");
        for (name, text) in [("rabbitmq.conf", &settings), ("plugins", &self.plugins), (".erlang.cookie", &self.cookie)]
        {
            fs::write(home.join(name), text).expect("a node's file");
            fs::set_permissions(home.join(name), fs::Permissions::from_mode(0o600)).expect("a private file");
        }
        let mut command = self.command(&self.installation.server, &home);
        command.env("ERL_AFLAGS", FLAGS).env("RABBITMQ_NODENAME", format!("n{index}@localhost"));
        command.env("RABBITMQ_DIST_PORT", ports[2].to_string()).env("RABBITMQ_SCHEDULER_BIND_TYPE", "u");
        let files = [
            ("CONFIG_FILE", "rabbitmq.conf"),
            ("CONFIG_FILES", "conf.d"),
            ("CONF_ENV_FILE", "env"),
            ("ADVANCED_CONFIG_FILE", "advanced.config"),
            ("ENABLED_PLUGINS_FILE", "plugins"),
            ("MNESIA_BASE", "data"),
            ("LOG_BASE", "log"),
            ("PID_FILE", "pid"),
        ];
        command.envs(files.map(|(variable, file)| (format!("RABBITMQ_{variable}"), home.join(file))));
        let mut control = Command::new(self.installation.server.with_file_name("rabbitmqctl"));
        control.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        self.controls.push((control, home));
        self.processes.push(Process::spawn(&mut command));
        self.nodes.push(node);
    }

    /// Runs a line of shell that calls RabbitMQ's tools, as its operator would.
    pub async fn shell(&self, line: &str) {
        // The wrappers on the search path lack some tools, or insist on the service's account.
        let tools = self.installation.server.parent().map(PathBuf::from);
        let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(&self.installation.search_path)));
        let mut shell = tokio::process::Command::new("/bin/sh");
        shell.env_clear().envs(self.controls[0].0.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let output = shell.env("PATH", path.expect("a search path")).args(["-c", line]).output().await;
        assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{line}: {output:?}");
    }

    /// Raises or clears a node's memory alarm.
    pub async fn set_alarm(&self, index: usize, is_on: bool) {
        self.control(index, &["set_vm_memory_high_watermark", if is_on { "0.00001" } else { "0.6" }]).await;
    }

    /// Runs `rabbitmqctl` for a node.
    pub async fn control(&self, index: usize, arguments: &[&str]) {
        let template = &self.controls[index].0;
        let mut control = tokio::process::Command::new(template.get_program());
        control.env_clear().envs(template.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let output = control.args(arguments).output().await;
        assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{output:?}");
    }

    /// Gives the node no time to close or to write anything.
    pub fn kill(&self, index: usize) {
        let pid = fs::read_to_string(self.controls[index].1.join("pid")).expect("the node's pid file");
        let pid = pid.trim().parse().ok().and_then(rustix::process::Pid::from_raw).expect("a pid");
        rustix::process::kill_process(pid, crate::Signal::KILL).expect("a running node");
    }

    /// Returns once the node has ended.
    pub async fn stop(&mut self, index: usize) {
        self.processes[index].close_input();
        eventually("a node to stop", async || (!self.processes[index].is_running()).then_some(())).await;
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.processes.extend(self.port_mapper.take());
        self.processes.iter_mut().for_each(Process::close_input);
        self.processes.iter_mut().for_each(Process::wait);
    }
}
