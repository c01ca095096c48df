//! What lives on which node of a cluster, and the few ways in which the API can change that.

use std::collections::{BTreeMap, HashSet};

use futures::{StreamExt, TryStreamExt};
use harebell_model::cluster::{Client, ClusterNode, Placed};
use harebell_model::group::Server;
use harebell_model::names::{Names, PROCESS_PROPERTY, RESTORING_KEY};
use harebell_model::topology::{Binding, Queue};
use reqwest::Method;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::figures::{list, text};
use super::{LIVE_TOTALS, Management, QUICK, SLOW, segment};
use crate::BrokerError;

const AT_ONCE: usize = 8;

#[derive(Deserialize)]
struct Listed {
    #[serde(flatten)]
    queue: Queue,
    vhost: String,
    #[serde(flatten, deserialize_with = "undisputed")]
    rest: Value,
}

/// For minutes after a leader has moved, RabbitMQ 3.12 repeats a key with what the old one last reported. Nothing tells
/// which is which, so a list of nodes that comes in two versions is left out.
fn undisputed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    struct Fields;
    impl<'de> Visitor<'de> for Fields {
        type Value = Value;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a queue")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
            let mut fields = Map::new();
            while let Some((key, value)) = entries.next_entry::<String, Value>()? {
                let is_disputed = value.is_array() && fields.get(&key).is_some_and(|it| names(it) != names(&value));
                fields.insert(key, if is_disputed { Value::Null } else { value });
            }
            Ok(fields.into())
        }
    }
    deserializer.deserialize_map(Fields)
}

fn names(value: &Value) -> Vec<String> {
    let mut names: Vec<_> = list(value).iter().filter_map(text).collect();
    names.sort();
    names
}

impl Management {
    /// The node that answers.
    pub async fn node(&self) -> Result<Option<String>, BrokerError> {
        let overview: Value = self.client.get("read the overview", "overview?disable_stats=true", QUICK).await?;
        Ok(text(&overview["node"]))
    }

    /// By name. Needs the tag `monitoring`.
    pub async fn members(&self) -> Result<Vec<ClusterNode>, BrokerError> {
        const NODES: &str = "nodes?columns=name,running,being_drained,partitions,mem_alarm,disk_free_alarm";
        let (listed, overview) = tokio::try_join!(
            self.client.get::<Vec<Value>>("list the nodes", NODES, SLOW),
            self.client.get::<Value>("read the overview", "overview?columns=listeners", SLOW)
        )?;
        let node = |it: &Value| {
            let (name, is_running) = (text(&it["name"]).unwrap_or_default(), it["running"] == true);
            ClusterNode {
                address: self.address(&name, list(&overview["listeners"])),
                name,
                is_running,
                is_drained: it["being_drained"] == true,
                has_alarm: is_running && (it["mem_alarm"] == true || it["disk_free_alarm"] == true),
                is_partitioned: is_running && !list(&it["partitions"]).is_empty(),
                servers: Vec::new(),
            }
        };
        let mut nodes: Vec<_> = listed.iter().map(node).collect();
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(nodes)
    }

    fn address(&self, node: &str, listeners: &[Value]) -> Option<Server> {
        let protocols = if self.client.login.tls.is_some() { ["amqp/ssl", "https"] } else { ["amqp", "http"] };
        let [amqp, http] = protocols.map(|it| listeners.iter().find(|at| at["node"] == node && at["protocol"] == it));
        let port = |listener: Option<&Value>| u16::try_from(listener?["port"].as_u64()?).ok();
        let ip = amqp?["ip_address"].as_str()?.parse::<std::net::IpAddr>().ok().filter(|ip| !ip.is_unspecified());
        let host = ip.map_or(node.rsplit('@').next()?.into(), |ip| ip.to_string());
        Some(Server { host, port: port(amqp)?, management_port: port(http)? })
    }

    /// The queues of every vhost that the user may see.
    ///
    /// The statistics go on giving a quorum queue's old members for many seconds, so those come from the live listing.
    /// That one lacks the mirrors of a classic queue, and the members of a stream. Once a stream's leader has moved,
    /// the statistics can give its old members for good, so they come from the listing with no figures, if it has them.
    pub async fn placed_queues(&self) -> Result<Vec<Placed>, BrokerError> {
        const STATISTICS: &str = "queues?columns=name,vhost,durable,auto_delete,arguments,type,exclusive,\
                                  node,leader,members,online,synchronised_slave_nodes";
        let list = async |path: &str| self.client.get::<Vec<Listed>>("list the queues", path, SLOW).await;
        let (totals, bare) = (format!("queues?{LIVE_TOTALS}"), format!("{STATISTICS}&disable_stats=true"));
        let (live, measured, bare) = tokio::try_join!(list(&totals), list(STATISTICS), list(&bare))?;
        let streams = bare.into_iter().filter(|it| it.rest["type"] == "stream" && it.rest["members"].is_array());
        Ok(merged(live, measured.into_iter().chain(streams).collect()))
    }

    /// One queue of the vhost, with no lag. Not for a stream.
    pub async fn placed_queue(&self, name: &str) -> Result<Placed, BrokerError> {
        let (action, path) =
            (format!("find {name}"), format!("queues/{}/{}?disable_stats=true", self.vhost, segment(name)));
        Ok(placed(self.client.get(&action, &path, SLOW).await?, &Value::Null))
    }

    /// Those whose queues the listing leaves out, as it does without a word for a user who is no administrator.
    pub async fn unseen_vhosts(&self, queues: &[Placed]) -> Result<Vec<String>, BrokerError> {
        let vhosts: Vec<Value> = self.client.get("list the vhosts", "vhosts?disable_stats=true", SLOW).await?;
        let seen: HashSet<_> = queues.iter().map(|it| &*it.vhost).collect();
        let doubtful = vhosts.iter().filter_map(|it| text(&it["name"])).filter(|name| !seen.contains(&**name));
        let probes = doubtful.map(|name| async move {
            let path = format!("queues/{}?disable_stats=true&columns=name", segment(&name));
            match self.client.get::<Value>("list the queues", &path, SLOW).await {
                Err(BrokerError::AccessRefused { .. }) => Ok(Some(name)),
                answer => answer.map(|_| None),
            }
        });
        let probes = futures::stream::iter(probes.collect::<Vec<_>>()).buffered(AT_ONCE);
        Ok(probes.try_collect::<Vec<_>>().await?.into_iter().flatten().collect())
    }

    /// The connections of all vhosts. The list lags by some seconds.
    pub async fn clients(&self, names: &Names) -> Result<Vec<Client>, BrokerError> {
        let path = format!(
            "connections?columns=name,vhost,node,user,peer_host,client_properties.connection_name,\
             client_properties.product,client_properties.{PROCESS_PROPERTY}"
        );
        let listed: Vec<Value> = self.client.get("list the connections", &path, SLOW).await?;
        let clients = listed.iter().filter_map(|it| {
            let properties = &it["client_properties"];
            let given = text(&properties["connection_name"]);
            let ours = given.as_deref().filter(|_| it["vhost"] == *self.client.login.vhost);
            let (party, host) = ours.and_then(|name| names.party_of_connection(name)).unzip();
            Some(Client {
                connection: text(&it["name"])?,
                node: text(&it["node"])?,
                user: text(&it["user"]).unwrap_or_default(),
                host: host.map(String::from).or_else(|| text(&it["peer_host"])).unwrap_or_default(),
                party: party.map(String::from),
                process: party.and(text(&properties[PROCESS_PROPERTY])),
                label: given.clone().or_else(|| text(&properties["product"])).unwrap_or_else(|| "A client".into()),
            })
        });
        Ok(clients.collect())
    }

    /// The members of a quorum queue that are still catching up, or do not say. RabbitMQ 3 cannot be asked.
    pub async fn learners(&self, vhost: &str, queue: &str) -> Result<Vec<String>, BrokerError> {
        let path = format!("queues/quorum/{}/{}/status", segment(vhost), segment(queue));
        let members: Vec<Value> = self.client.get(&format!("read the replicas of {queue}"), &path, SLOW).await?;
        let learning = members.iter().filter(|it| it["Membership"] != "voter");
        Ok(learning.filter_map(|it| text(&it["Node Name"])).collect())
    }

    /// One by which the answering node would still route a sender's message to the queue.
    pub async fn live_binding(&self, queue: &str) -> Result<Option<Binding>, BrokerError> {
        let mut bindings = self.bindings_to(queue).await?.into_iter();
        Ok(bindings.find(|it| !it.source.is_empty() && it.routing_key != RESTORING_KEY))
    }

    /// Needs the tag `administrator`, as the next two do. It returns before the replica has caught up.
    pub async fn add_replica(&self, queue: &str, node: &str, votes_at_once: bool) -> Result<(), BrokerError> {
        let (action, path) = (format!("add a replica of {queue} on {node}"), self.quorum_path(queue, "replicas/add"));
        let body = json!({ "node": node, "membership": if votes_at_once { "voter" } else { "promotable" } });
        self.client.change(&action, Method::POST, &path, Some(body)).await
    }

    pub async fn remove_replica(&self, queue: &str, node: &str) -> Result<(), BrokerError> {
        let (action, path) =
            (format!("remove the replica of {queue} on {node}"), self.quorum_path(queue, "replicas/delete"));
        self.client.change(&action, Method::DELETE, &path, Some(json!({ "node": node }))).await
    }

    /// Starts to even out the leaders of every replicated queue, in every vhost.
    pub async fn rebalance(&self) -> Result<(), BrokerError> {
        self.client.change("rebalance the leaders", Method::POST, "rebalance/queues", Some(json!({}))).await
    }

    fn quorum_path(&self, queue: &str, rest: &str) -> String {
        format!("queues/quorum/{}/{}/{rest}", self.vhost, segment(queue))
    }
}

/// The live listing asks each queue, and leaves out one that does not answer. Such a queue is given with no members.
/// Where a queue is twice among the measured, the later one holds.
fn merged(live: Vec<Listed>, measured: Vec<Listed>) -> Vec<Placed> {
    let key = |it: &Listed| (it.vhost.clone(), it.queue.name.clone());
    let mut measured: BTreeMap<_, _> = measured.into_iter().map(|it| (key(&it), it)).collect();
    let live: BTreeMap<_, _> = live.into_iter().map(|it| (key(&it), it)).collect();
    let answering =
        live.into_iter().map(|(key, it)| placed(it, &measured.remove(&key).map_or(Value::Null, |it| it.rest)));
    let mut queues: Vec<_> = answering.collect();
    let silent = measured.into_values().map(|it| placed(it, &Value::Null));
    queues.extend(silent.map(|it| Placed { leader: None, members: Vec::new(), online: Vec::new(), ..it }));
    queues.sort_by(|a, b| (&a.vhost, &a.queue.name).cmp(&(&b.vhost, &b.queue.name)));
    queues
}

fn placed(Listed { queue, vhost, rest: live }: Listed, statistics: &Value) -> Placed {
    let kind = text(&live["type"]).unwrap_or_else(|| queue.queue_type().into());
    let (leader, members, online) = match &*kind {
        "quorum" => (text(&live["leader"]), names(&live["members"]), names(&live["online"])),
        "stream" => {
            let (members, mut online) = (names(&statistics["members"]), names(&statistics["online"]));
            if live["online"].is_array() {
                online = names(&live["online"]);
            }
            online.retain(|node| members.contains(node));
            (text(&statistics["leader"]).or_else(|| text(&statistics["node"])), members, online)
        }
        _ => {
            let home = text(&live["node"]).or_else(|| text(&statistics["node"]));
            let members: Vec<_> = home.iter().cloned().chain(names(&statistics["synchronised_slave_nodes"])).collect();
            (home, members.clone(), members)
        }
    };
    Placed {
        leader: leader.filter(|node| members.contains(node)),
        messages: live["messages"].as_u64(),
        is_exclusive: live["exclusive"] == true,
        learners: Vec::new(),
        queue,
        vhost,
        kind,
        members,
        online,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queue_that_does_not_answer_is_listed_with_no_members() {
        let listed = |name| {
            let queue = json!({ "name": name, "vhost": "/", "durable": true, "auto_delete": false, "arguments": {}, "node": "r@a" });
            Listed::deserialize(queue).unwrap()
        };
        let queues = merged(vec![listed("twice"), listed("twice")], vec![listed("silent"), listed("twice")]);
        let members: Vec<_> = queues.iter().map(|it| (&*it.queue.name, it.members.len())).collect();
        assert_eq!(members, [("silent", 0), ("twice", 1)]);
    }

    #[test]
    fn a_stream_with_two_lists_of_members_has_none_unless_they_agree() {
        let members = |lists: &str| {
            let stream = r#""name": "s", "vhost": "/", "durable": true, "auto_delete": false, "type": "stream""#;
            let listed = || serde_json::from_str(&format!("[{{ {stream}, {lists} }}]")).unwrap();
            merged(listed(), listed()).remove(0).members
        };
        assert_eq!(members(r#""members": ["b", "a"], "members": ["a", "b"]"#), ["a", "b"]);
        assert!(members(r#""members": ["a"], "members": ["a", "b"]"#).is_empty());
        assert!(members(r#""members": ["a"], "members": ["a", "b"], "members": ["b", "a"]"#).is_empty());
    }
}
