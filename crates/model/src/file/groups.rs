//! Reads deployment groups.

use super::node::{Node, Reader};
use super::read::transport;
use crate::group::{Group, GroupSettings, Override, Server, Tls};

const KEYS: &[&str] = &[
    "local",
    "servers",
    "vhost",
    "username",
    "password_env",
    "prefix",
    "instance",
    "protected",
    "tls",
    "dead_letter_queue_type",
    "dead_letter_quorum_size",
    "policy_priority",
    "manifest",
    "topics",
];

pub(super) fn read(reader: &mut Reader, node: Node) -> Group {
    reader.table(node, KEYS);
    let default = GroupSettings::default();
    let settings = GroupSettings {
        local: reader.switch(node.child("local")).unwrap_or(default.local),
        servers: reader.list(node.child("servers")).into_iter().map(|node| server(reader, node)).collect(),
        vhost: reader.text(node.child("vhost")).unwrap_or(default.vhost),
        username: reader.text(node.child("username")).unwrap_or(default.username),
        password_env: reader.text(node.child("password_env")),
        prefix: reader.text(node.child("prefix")).unwrap_or(default.prefix),
        instance: reader.text(node.child("instance")),
        protected: reader.switch(node.child("protected")).unwrap_or(default.protected),
        tls: node.child("tls").map(|node| tls(reader, node)),
        dead_letter_queue_type: (reader.keyword(node.child("dead_letter_queue_type")))
            .unwrap_or(default.dead_letter_queue_type),
        dead_letter_quorum_size: (reader.number(node.child("dead_letter_quorum_size")))
            .unwrap_or(default.dead_letter_quorum_size),
        policy_priority: reader.number(node.child("policy_priority")).unwrap_or(default.policy_priority),
        manifest: reader.switch(node.child("manifest")).unwrap_or(default.manifest),
    };
    let overrides = (reader.entries(node.child("topics")).into_iter())
        .map(|node| Override { topic: node.key.into(), transport: transport(reader, node) })
        .collect();
    Group { name: node.key.into(), settings, overrides }
}

fn server(reader: &mut Reader, node: Node) -> Server {
    let default = Server::default();
    if node.child("host").is_none() {
        reader.invalid(node, "Each server needs a host, as in { host = \"rabbit.example.com\" }");
    }
    if node.is_table() {
        reader.table(node, &["host", "port", "management_port"]);
    }
    Server {
        host: reader.text(node.child("host")).unwrap_or(default.host),
        port: reader.number(node.child("port")).unwrap_or(default.port),
        management_port: reader.number(node.child("management_port")).unwrap_or(default.management_port),
    }
}

fn tls(reader: &mut Reader, node: Node) -> Tls {
    reader.table(node, &["ca", "certificate", "key", "passphrase_env", "min_version"]);
    Tls {
        ca: reader.text(node.child("ca")),
        certificate: reader.text(node.child("certificate")),
        key: reader.text(node.child("key")),
        passphrase_env: reader.text(node.child("passphrase_env")),
        min_version: reader.keyword(node.child("min_version")),
    }
}
