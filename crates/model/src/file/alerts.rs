//! Reads alert rules and channels.

use super::node::{Node, Reader};
use crate::alerts::{AlertRule, Channel, Mail, Medium, Smtp, Webhook};
use crate::monitor::{Metric, Source, Unit};

const RULE_KEYS: &[&str] = &[
    "source", "topic", "party", "entity", "metric", "above", "below", "for", "severity", "notify", "groups", "enabled",
];
const WEBHOOK_KEYS: &[&str] = &["webhook", "webhook_env", "authorization_env", "secret_env", "format", "body"];
const MAIL_KEYS: &[&str] = &["smtp", "from", "to", "html", "subject", "body"];

pub(super) fn rule(reader: &mut Reader, node: Node) -> AlertRule {
    reader.table(node, RULE_KEYS);
    for (key, example) in [("source", "queue"), ("metric", "ready")] {
        if node.child(key).is_none() {
            reader.invalid(node, format!("An alert rule needs {key}, as in {key} = \"{example}\""));
        }
    }
    let source = reader.keyword(node.child("source")).unwrap_or(Source::Queue);
    let metric = reader.keyword(node.child("metric")).unwrap_or(Metric::Ready);
    let unit = source.measure(metric).map_or(Unit::Count, |(_, measure)| measure.unit);
    AlertRule {
        topic: reader.text(node.child("topic")),
        party: reader.text(node.child("party")),
        entity: reader.text(node.child("entity")),
        above: reader.parsed(node.child("above"), |text| unit.parse(text)),
        below: reader.parsed(node.child("below"), |text| unit.parse(text)),
        duration: node.child("for").and_then(|node| reader.scalar(node)),
        severity: reader.keyword(node.child("severity")).unwrap_or_default(),
        notify: reader.texts(node.child("notify")),
        groups: reader.texts(node.child("groups")),
        enabled: reader.switch(node.child("enabled")).unwrap_or(true),
        ..AlertRule::new(node.key, source, metric)
    }
}

pub(super) fn channel(reader: &mut Reader, node: Node) -> Channel {
    let has = |keys: &[&str]| keys.iter().any(|key| node.child(key).is_some());
    let medium = match (has(&["webhook", "webhook_env"]), node.child("smtp")) {
        (true, None) => Medium::Webhook(webhook(reader, node)),
        (false, Some(smtp)) => Medium::Mail(mail(reader, node, smtp)),
        _ => {
            reader.table(node, &[WEBHOOK_KEYS, MAIL_KEYS].concat());
            reader.invalid(node, "A channel has one of webhook, webhook_env and smtp");
            Medium::Webhook(Webhook::default())
        }
    };
    Channel { name: node.key.into(), medium }
}

fn webhook(reader: &mut Reader, node: Node) -> Webhook {
    reader.table(node, WEBHOOK_KEYS);
    Webhook {
        url: reader.text(node.child("webhook")),
        url_env: reader.text(node.child("webhook_env")),
        authorization_env: reader.text(node.child("authorization_env")),
        secret_env: reader.text(node.child("secret_env")),
        format: reader.keyword(node.child("format")).unwrap_or_default(),
        body: template(reader, node.child("body")),
    }
}

fn mail(reader: &mut Reader, node: Node, smtp: Node) -> Mail {
    reader.table(node, MAIL_KEYS);
    reader.table(smtp, &["host", "port", "security", "username", "password_env", "ca"]);
    Mail {
        smtp: Smtp {
            host: reader.text(smtp.child("host")).unwrap_or_default(),
            port: reader.number(smtp.child("port")),
            security: reader.keyword(smtp.child("security")),
            username: reader.text(smtp.child("username")),
            password_env: reader.text(smtp.child("password_env")),
            ca: reader.text(smtp.child("ca")),
        },
        from: reader.text(node.child("from")),
        to: reader.texts(node.child("to")),
        html: reader.switch(node.child("html")).unwrap_or(false),
        subject: template(reader, node.child("subject")),
        body: template(reader, node.child("body")),
    }
}

/// A text of several lines has the line ends of its file.
fn template(reader: &mut Reader, node: Option<Node>) -> Option<String> {
    reader.text(node).map(|text| text.replace("\r\n", "\n"))
}
