//! The figures of nodes, exchanges and connections. Each may be missing or be a word such as "unknown", by version and state.

use std::collections::HashMap;

use harebell_model::monitor::{ConnectionRow, ExchangeRow, NodeRow};
use harebell_model::names::Names;
use harebell_model::topology::Exchange;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::{Management, QUICK, SLOW, segment};
use crate::BrokerError;

/// What a broker says of itself.
#[derive(Debug, Default)]
pub struct Cluster {
    pub version: String,
    /// By name. Without `may_see_nodes`, only those with an alarm, and few of their figures.
    pub nodes: Vec<NodeRow>,
    pub may_see_nodes: bool,
    /// It can be set to measure nothing, or no rates.
    pub has_rates: bool,
    /// Whether a node sends its log to the exchange for that.
    pub logs_to_exchange: Option<bool>,
}

/// Those of the vhost, and by node, how many there are of all vhosts.
pub type Connections = (Vec<ConnectionRow>, HashMap<String, u64>);

impl Management {
    pub async fn cluster(&self) -> Result<Cluster, BrokerError> {
        const OVERVIEW: &str =
            "overview?columns=node,rabbitmq_version,erlang_version,listeners,rates_mode,disable_stats";
        const NODES: &str = "nodes?columns=name,running,uptime,mem_used,mem_limit,mem_alarm,disk_free,disk_free_limit,\
            disk_free_alarm,fd_used,fd_total,sockets_used,sockets_total,run_queue,processors,partitions,log_files,\
            erlang_version,applications";
        let (overview, listed) = tokio::join!(
            self.client.get::<Value>("read the overview", OVERVIEW, SLOW),
            self.client.get::<Vec<Value>>("list the nodes", NODES, SLOW)
        );
        let (overview, listed) = match listed {
            Err(BrokerError::AccessRefused { .. }) => (overview?, None),
            listed => (overview?, Some(listed?)),
        };
        let mut nodes: Vec<_> = match &listed {
            Some(listed) => listed.iter().map(|it| node(it, &overview)).collect(),
            None => self.alarmed_nodes(&overview).await?,
        };
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        let logs: Vec<_> =
            listed.iter().flatten().flat_map(|node| list(&node["log_files"])).filter_map(Value::as_str).collect();
        Ok(Cluster {
            version: text(&overview["rabbitmq_version"]).unwrap_or_default(),
            nodes,
            may_see_nodes: listed.is_some(),
            has_rates: overview["disable_stats"] != true && overview["rates_mode"] != "none",
            logs_to_exchange: (!logs.is_empty()).then(|| logs.iter().any(|it| it.starts_with("exchange:"))),
        })
    }

    /// The health check is open to any user of the management API.
    async fn alarmed_nodes(&self, overview: &Value) -> Result<Vec<NodeRow>, BrokerError> {
        let check: Value = self.client.get("check for alarms", "health/checks/alarms", QUICK).await?;
        let alarms = list(&check["alarms"]);
        let mut names: Vec<_> = alarms.iter().filter_map(|alarm| text(&alarm["node"])).collect();
        names.sort();
        names.dedup();
        let nodes = names.into_iter().map(|name| {
            let has = |resource: &str| alarms.iter().any(|it| it["node"] == *name && it["resource"] == resource);
            let known = serde_json::json!({ "name": name, "running": true, "mem_alarm": has("memory"), "disk_free_alarm": has("disk") });
            node(&known, overview)
        });
        Ok(nodes.collect())
    }

    /// An exchange has no figures until its first message, and that is 0.
    pub async fn exchange_figures(&self, names: &Names) -> Result<Vec<(Exchange, ExchangeRow)>, BrokerError> {
        #[derive(Deserialize)]
        struct Listed {
            #[serde(flatten)]
            exchange: Exchange,
            #[serde(default)]
            message_stats: Value,
        }
        let path = format!("exchanges/{}?columns=name,type,durable,auto_delete,arguments,message_stats", self.vhost);
        let listed: Vec<Listed> = self.client.get("list the exchanges", &path, SLOW).await?;
        let rows = listed.into_iter().map(|Listed { exchange, message_stats: stats }| {
            let topic = names.topic_of_exchange(&exchange);
            let [(messages_in, rate_in), (messages_out, rate_out)] =
                ["publish_in", "publish_out"].map(|event| match stats.get(event) {
                    Some(count) => (count.as_u64(), stats[format!("{event}_details")]["rate"].as_f64()),
                    None => (Some(0), Some(0.0)),
                });
            let row = ExchangeRow {
                name: exchange.name.clone(),
                kind: exchange.kind.clone(),
                durable: exchange.durable,
                dead_letters: topic.is_some_and(|topic| names.exchange(topic) != exchange.name),
                topic: topic.map(String::from),
                entrance_of: names.topic_of_entrance(&exchange).map(String::from),
                messages_in,
                messages_out,
                rate_in,
                rate_out,
            };
            (exchange, row)
        });
        Ok(rows.collect())
    }

    /// A user without the tag `monitoring` sees only its own.
    pub async fn connections(&self, names: &Names) -> Result<Connections, BrokerError> {
        #[derive(Deserialize)]
        struct Listed {
            name: String,
            #[serde(default)]
            vhost: Value,
            #[serde(flatten)]
            rest: Value,
        }
        const PATH: &str = "connections?columns=name,vhost,node,state,channels,user,peer_host,connected_at,\
            client_properties.connection_name,client_properties.product";
        let (mut rows, mut by_node) = (Vec::new(), HashMap::new());
        for Listed { name, vhost, rest } in self.client.get::<Vec<_>>("list the connections", PATH, SLOW).await? {
            *by_node.entry(text(&rest["node"]).unwrap_or_default()).or_default() += 1;
            if vhost != *self.client.login.vhost {
                continue;
            }
            let given = text(&rest["client_properties"]["connection_name"]);
            let (party, host) = given.as_deref().and_then(|name| names.party_of_connection(name)).unzip();
            rows.push(ConnectionRow {
                name,
                host: host.map(String::from).or_else(|| text(&rest["peer_host"])),
                party: party.map(String::from),
                client: given.or_else(|| text(&rest["client_properties"]["product"])),
                user: text(&rest["user"]),
                node: text(&rest["node"]),
                state: text(&rest["state"]),
                channels: rest["channels"].as_u64(),
                connected_at: rest["connected_at"].as_i64(),
                ..ConnectionRow::default()
            });
        }
        Ok((rows, by_node))
    }

    /// By connection, the queues that it consumes.
    pub async fn consumed_queues(&self) -> Result<HashMap<String, Vec<String>>, BrokerError> {
        let path = format!("consumers/{}?columns=queue.name,channel_details.connection_name", self.vhost);
        let mut queues: HashMap<_, Vec<_>> = HashMap::new();
        for it in self.client.get::<Vec<Value>>("list the consumers", &path, SLOW).await? {
            let Some((connection, queue)) =
                text(&it["channel_details"]["connection_name"]).zip(text(&it["queue"]["name"]))
            else {
                continue;
            };
            queues.entry(connection).or_default().push(queue);
        }
        for queues in queues.values_mut() {
            queues.sort();
            queues.dedup();
        }
        Ok(queues)
    }

    /// By connection, messages a second.
    pub async fn publish_rates(&self) -> Result<HashMap<String, f64>, BrokerError> {
        let path = format!(
            "vhosts/{}/channels?columns=connection_details.name,message_stats.publish_details.rate",
            self.vhost
        );
        let mut rates = HashMap::new();
        for it in self.client.get::<Vec<Value>>("list the channels", &path, SLOW).await? {
            let rate = it["message_stats"]["publish_details"]["rate"].as_f64().unwrap_or(0.0);
            *rates.entry(text(&it["connection_details"]["name"]).unwrap_or_default()).or_default() += rate;
        }
        Ok(rates)
    }

    /// Only an administrator may close another user's.
    pub async fn close_connection(&self, name: &str) -> Result<(), BrokerError> {
        self.client
            .change("close the connection", Method::DELETE, &format!("connections/{}", segment(name)), None)
            .await
    }
}

fn node(node: &Value, overview: &Value) -> NodeRow {
    let name = text(&node["name"]).unwrap_or_default();
    // A node that is down still shows the figures that it had.
    let live = if node["running"] == false { &Value::Null } else { node };
    let answering = if overview["node"] == *name { overview } else { &Value::Null };
    let listeners = list(&overview["listeners"]).iter().filter(|it| it["node"] == *name);
    let address = listeners.filter(|it| it["protocol"] == "amqp" || it["protocol"] == "amqp/ssl").find_map(|it| {
        let ip = it["ip_address"].as_str()?.parse::<std::net::IpAddr>().ok().filter(|ip| !ip.is_unspecified());
        let port = u16::try_from(it["port"].as_u64()?).ok()?;
        Some(ip.map_or(format!("{}:{port}", name.rsplit('@').next()?), |ip| {
            std::net::SocketAddr::new(ip, port).to_string()
        }))
    });
    let rabbit = list(&node["applications"]).iter().find(|it| it["name"] == "rabbit");
    // RabbitMQ 4 gives 0 of 0.
    let sockets_limit = live["sockets_total"].as_u64().filter(|limit| *limit > 0);
    NodeRow {
        running: node["running"].as_bool(),
        address,
        rabbitmq_version: text(rabbit.map_or(&answering["rabbitmq_version"], |it| &it["version"])),
        erlang_version: text(&node["erlang_version"]).or_else(|| text(&answering["erlang_version"])),
        uptime: live["uptime"].as_u64(),
        memory_used: live["mem_used"].as_u64(),
        memory_limit: live["mem_limit"].as_u64(),
        memory_alarm: live["mem_alarm"].as_bool(),
        // A node that cannot measure its disk gives 0. One whose disk is full has the alarm.
        disk_free: live["disk_free"].as_u64().filter(|free| *free > 0 || live["disk_free_alarm"] == true),
        disk_limit: live["disk_free_limit"].as_u64(),
        disk_alarm: live["disk_free_alarm"].as_bool(),
        descriptors_used: live["fd_used"].as_u64(),
        descriptors_limit: live["fd_total"].as_u64(),
        sockets_used: sockets_limit.and(live["sockets_used"].as_u64()),
        sockets_limit,
        run_queue: live["run_queue"].as_u64(),
        processors: live["processors"].as_u64(),
        partitions: list(&live["partitions"]).iter().filter_map(text).collect(),
        name,
        ..NodeRow::default()
    }
}

pub(super) fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(String::from)
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_free_disk_is_unknown_unless_the_alarm_agrees() {
        let free = |bytes: u64, alarm: bool| {
            node(&json!({ "running": true, "disk_free": bytes, "disk_free_alarm": alarm }), &Value::Null).disk_free
        };
        assert_eq!([free(0, false), free(0, true), free(7, false)], [None, Some(0), Some(7)]);
    }
}
