//! Three RabbitMQ nodes on loopback. Give a stream only one replica here: a second would listen on every interface.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use harebell_broker::local::{Installation, Ports};

use crate::{Management, Process, eventually, is_listening, scratch_folder};

/// The program ends when its input does, which is also when the test's process dies.
const WHILE_INPUT_IS_OPEN: &str = r#"exec 3<&0; "$@" & child=$!; (read -r _ <&3; kill $child) & wait $child"#;

pub struct Cluster {
    pub nodes: Vec<Ports>,
    /// The port mapper comes last.
    processes: Vec<Process>,
}

impl Cluster {
    pub async fn start() -> Self {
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
            (0..3).map(|n| format!("cluster_formation.classic_config.nodes.{n} = n{n}@localhost\n")).collect();
        let mut cluster = Self { nodes: Vec::new(), processes: Vec::new() };
        for (index, ports) in ports.chunks_exact(3).enumerate() {
            let (home, node) = (folder.join(index.to_string()), Ports { amqp: ports[0], management: ports[1] });
            let settings = format!(
                "listeners.tcp.1 = 127.0.0.1:{}\nmanagement.tcp.ip = 127.0.0.1\nmanagement.tcp.port = {}\n\
                 cluster_formation.peer_discovery_backend = classic_config\n{members}",
                node.amqp, node.management
            );
            fs::create_dir(&home).expect("a node's folder");
            for (name, text) in
                [("rabbitmq.conf", &*settings), ("plugins", "[rabbitmq_management]."), (".erlang.cookie", &cookie)]
            {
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
            ];
            command.envs(files.map(|(variable, file)| (format!("RABBITMQ_{variable}"), home.join(file))));
            cluster.processes.push(Process::spawn(&mut command));
            cluster.nodes.push(node);
        }
        cluster.processes.push(port_mapper);
        for node in &cluster.nodes {
            let management = Management::new(node.management, "/");
            eventually("the cluster to form", async || {
                let nodes = management.try_get("nodes?columns=running").await?;
                (nodes.as_array()?.iter().filter(|node| node["running"] == true).count() == 3).then_some(())
            })
            .await;
        }
        cluster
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
