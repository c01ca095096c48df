//! RabbitMQ nodes of one test's own, on loopback. Give a stream only one replica here: a second would listen on every interface.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use harebell_broker::local::{Installation, Ports};

use crate::{Management, Process, eventually, is_listening, scratch_folder};

/// The program ends when its input does, which is also when the test's process dies.
const WHILE_INPUT_IS_OPEN: &str = r#"exec 3<&0; "$@" & child=$!; (read -r _ <&3; kill $child) & wait $child"#;

pub struct Cluster {
    pub nodes: Vec<Ports>,
    /// The port mapper comes last.
    processes: Vec<Process>,
    /// For each node, `rabbitmqctl` and its own folder.
    controls: Vec<(Command, PathBuf)>,
}

impl Cluster {
    pub async fn start(size: usize) -> Self {
        Self::with_plugins(size, "[rabbitmq_management].").await
    }

    pub async fn with_plugins(size: usize, plugins: &str) -> Self {
        let (installation, folder) = (Installation::find().expect("RabbitMQ"), scratch_folder());
        // Below the ranges of `ClosedPort` and of private nodes.
        let free = std::iter::repeat_with(|| fastrand::u16(12000..16000))
            .filter_map(|port| TcpListener::bind(("127.0.0.1", port)).ok());
        let listeners: Vec<_> = free.take(10).collect();
        let ports: Vec<_> = listeners.into_iter().map(|it| it.local_addr().expect("a bound socket").port()).collect();
        let run = |program: &std::path::Path, home: &std::path::Path| {
            let mut command = Command::new("/bin/sh");
            command.args(["-c", WHILE_INPUT_IS_OPEN, "node"]).arg(program).current_dir(home).env_clear();
            command.env("PATH", &installation.search_path).env("HOME", home).env("LANG", "C.UTF-8");
            command.env("ERL_EPMD_ADDRESS", "127.0.0.1").env("ERL_EPMD_PORT", ports[9].to_string());
            command.stdin(Stdio::piped()).stdout(Stdio::null());
            command
        };
        let port_mapper = Process::spawn(&mut run("epmd".as_ref(), &folder));
        eventually("the port mapper", async || is_listening(ports[9]).then_some(())).await;

        let cookie = uuid::Uuid::new_v4().simple().to_string();
        let members: String =
            (0..size).map(|n| format!("cluster_formation.classic_config.nodes.{n} = n{n}@localhost\n")).collect();
        let mut cluster = Self { nodes: Vec::new(), processes: Vec::new(), controls: Vec::new() };
        for (index, ports) in ports.chunks_exact(3).take(size).enumerate() {
            let (home, node) = (folder.join(index.to_string()), Ports { amqp: ports[0], management: ports[1] });
            let settings = format!(
                "listeners.tcp.1 = 127.0.0.1:{}\nmanagement.tcp.ip = 127.0.0.1\nmanagement.tcp.port = {}\n\
                 cluster_formation.peer_discovery_backend = classic_config\n{members}",
                node.amqp, node.management
            );
            fs::create_dir(&home).expect("a node's folder");
            for (name, text) in [("rabbitmq.conf", &*settings), ("plugins", plugins), (".erlang.cookie", &cookie)] {
                fs::write(home.join(name), text).expect("a node's file");
                fs::set_permissions(home.join(name), fs::Permissions::from_mode(0o600)).expect("a private file");
            }
            let mut command = run(&installation.server, &home);
            let flags = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}";
            command.env("ERL_AFLAGS", flags).env("RABBITMQ_NODENAME", format!("n{index}@localhost"));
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
            let mut control = Command::new(installation.server.with_file_name("rabbitmqctl"));
            control.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            cluster.controls.push((control, home));
            cluster.processes.push(Process::spawn(&mut command));
            cluster.nodes.push(node);
        }
        cluster.processes.push(port_mapper);
        for node in &cluster.nodes {
            let management = Management::new(node.management, "/");
            eventually("the cluster to form", async || {
                let nodes = management.try_get("nodes?columns=running").await?;
                (nodes.as_array()?.iter().filter(|node| node["running"] == true).count() == size).then_some(())
            })
            .await;
        }
        cluster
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
        self.processes.iter_mut().for_each(Process::close_input);
        self.processes.iter_mut().for_each(Process::wait);
    }
}
