//! Writes a solution file. The same solution always gives the same text, with defaults left out.

use std::collections::BTreeMap;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::FORMAT;
use crate::Keyword;
use crate::alerts::{AlertRule, Channel, Mail, Medium, WebhookFormat};
use crate::condition::{Condition, Literal, Number, Operand, When};
use crate::group::{Group, GroupSettings, Server, Tls};
use crate::links::Link;
use crate::routing::RoutingTest;
use crate::solution::{Party, Solution, Subscription, Topic};
use crate::transport::TransportSettings;

pub fn write(solution: &Solution) -> String {
    let root = Entries::default()
        .with("format", FORMAT)
        .with("name", &solution.name)
        .unless("id", &solution.id, &solution.name)
        .with_some("description", solution.description.as_ref())
        .section("topics", solution.topics.iter().map(|it| (&it.name, topic(it))))
        .section("conditions", solution.conditions.iter().map(|it| (&it.name, condition(&it.condition, true))))
        .section("parties", solution.parties.iter().map(|it| (&it.name, party(it))))
        .section("groups", solution.groups.iter().map(|it| (&it.name, group(it))))
        .section("links", solution.links.iter().map(|it| (&it.name, link(it))))
        .section("tests", solution.tests.iter().map(|it| (&it.name, test(it))))
        .section("channels", solution.channels.iter().map(|it| (&it.name, channel(it))))
        .section("alerts", solution.alerts.iter().map(|it| (&it.name, alert(it))));
    DocumentMut::from(super::plain::write(root, &solution.plain).0).to_string()
}

fn topic(topic: &Topic) -> Entries {
    Entries::default()
        .with_some("description", topic.description.as_ref())
        .with_some("was", topic.was.as_ref())
        .with_some("subtopics", list(topic.subtopics.iter().map(Value::from)))
        .table("transport", (!topic.transport.is_empty()).then(|| transport(&topic.transport)))
}

fn transport(settings: &TransportSettings) -> Entries {
    settings.entries().into_iter().fold(Entries::default(), |entries, (key, text)| {
        let typed = text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<bool>().map(Value::from));
        entries.with(key, typed.unwrap_or_else(|_| text.into()))
    })
}

fn party(party: &Party) -> Entries {
    Entries::default()
        .with_some("description", party.description.as_ref())
        .with_some("was", party.was.as_ref())
        .with_some("groups", list(party.groups.iter().map(Value::from)))
        .with_some("send", list(party.send.iter().map(subscription)))
        .with_some("receive", list(party.receive.iter().map(subscription)))
}

fn subscription(subscription: &Subscription) -> Value {
    let when = match &subscription.when {
        None => return Value::from(&subscription.topic),
        Some(When::Named { name }) => Value::from(name),
        Some(When::Inline { condition: inline }) => condition(inline, false).inline(),
    };
    Entries::default().with("topic", &subscription.topic).with("when", when).inline()
}

fn condition(tree: &Condition, is_top: bool) -> Entries {
    let branch = |key: &str| {
        let children: Array = tree.children().iter().map(|child| condition(child, false).inline()).collect();
        Entries::default().with(key, if is_top { one_per_line(children) } else { children })
    };
    let leaf = match tree {
        Condition::All { .. } => return branch("all"),
        Condition::Any { .. } => return branch("any"),
        Condition::Xor { .. } => return branch("xor"),
        Condition::Not { condition: inner } => return Entries::default().with("not", condition(inner, false).inline()),
        Condition::Leaf(leaf) => leaf,
    };
    let entries = Entries::default();
    let entries = match &leaf.operand {
        Operand::Header { name } => entries.with("header", name),
        Operand::Property { name } => entries.with("property", name.word()),
        Operand::Json { path } => entries.with("json", path),
        Operand::Xpath { path, namespaces } => entries.with("xpath", path).with_some("namespaces", texts(namespaces)),
        Operand::Body => entries.with("body", true),
    };
    entries.with("op", leaf.op.word()).with_some("value", leaf.value.as_ref().map(literal))
}

fn literal(value: &Literal) -> Value {
    match value {
        Literal::Text(text) => text.into(),
        Literal::Number(Number::Integer(number)) => (*number).into(),
        Literal::Number(Number::Real(number)) => (*number).into(),
        Literal::Boolean(switch) => (*switch).into(),
        Literal::List(items) => items.iter().map(literal).collect(),
    }
}

fn group(group: &Group) -> Entries {
    let (settings, default) = (&group.settings, GroupSettings::default());
    Entries::default()
        .unless("local", settings.local, default.local)
        .unless("protected", settings.protected, default.protected)
        .unless("vhost", &settings.vhost, &default.vhost)
        .unless("username", &settings.username, &default.username)
        .with_some("password_env", settings.password_env.as_ref())
        .unless("prefix", &settings.prefix, &default.prefix)
        .with_some("instance", settings.instance.as_ref())
        .unless("dead_letter_queue_type", settings.dead_letter_queue_type.word(), default.dead_letter_queue_type.word())
        .unless(
            "dead_letter_quorum_size",
            i64::from(settings.dead_letter_quorum_size),
            default.dead_letter_quorum_size.into(),
        )
        .unless("policy_priority", i64::from(settings.policy_priority), default.policy_priority.into())
        .unless("manifest", settings.manifest, default.manifest)
        .with_some("servers", list(settings.servers.iter().map(server)))
        .table("tls", settings.tls.as_ref().map(tls))
        .section("topics", group.overrides.iter().map(|it| (&it.topic, transport(&it.transport))))
}

fn server(server: &Server) -> Value {
    let default = Server::default();
    Entries::default()
        .with("host", &server.host)
        .unless("port", i64::from(server.port), default.port.into())
        .unless("management_port", i64::from(server.management_port), default.management_port.into())
        .inline()
}

fn tls(tls: &Tls) -> Entries {
    Entries::default()
        .with_some("ca", tls.ca.as_ref())
        .with_some("certificate", tls.certificate.as_ref())
        .with_some("key", tls.key.as_ref())
        .with_some("passphrase_env", tls.passphrase_env.as_ref())
        .with_some("min_version", tls.min_version.map(Keyword::word))
}

fn link(link: &Link) -> Entries {
    let tls = link.tls.as_ref().map(|tls| {
        (Entries::default().with_some("ca", tls.ca.as_ref()).with_some("certificate", tls.certificate.as_ref()))
            .with_some("key", tls.key.as_ref())
    });
    Entries::default()
        .with_some("description", link.description.as_ref())
        .with("from", &link.from)
        .with("to", &link.to)
        .with("topics", list(link.topics.iter().map(Value::from)).unwrap_or_default())
        .table("tls", tls)
}

fn test(test: &RoutingTest) -> Entries {
    let sample = &test.sample;
    Entries::default()
        .with("topic", &sample.topic)
        .with_some("sender", sample.sender.as_ref())
        .with_some("group", test.group.as_ref())
        .with_some("headers", texts(&sample.headers))
        .with_some("properties", texts(&sample.properties))
        .unless("body", &*sample.body, "")
        .with("receivers", list(test.receivers.iter().map(Value::from)).unwrap_or_default())
}

fn channel(channel: &Channel) -> Entries {
    match &channel.medium {
        Medium::Webhook(hook) => Entries::default()
            .with_some("webhook", hook.url.as_ref())
            .with_some("webhook_env", hook.url_env.as_ref())
            .with_some("authorization_env", hook.authorization_env.as_ref())
            .with_some("secret_env", hook.secret_env.as_ref())
            .unless("format", hook.format.word(), WebhookFormat::default().word())
            .with_some("body", hook.body.as_ref()),
        Medium::Mail(Mail { smtp, from, to, html, subject, body }) => {
            let smtp = Entries::default()
                .with("host", &smtp.host)
                .with_some("port", smtp.port.map(i64::from))
                .with_some("security", smtp.security.map(Keyword::word))
                .with_some("username", smtp.username.as_ref())
                .with_some("password_env", smtp.password_env.as_ref())
                .with_some("ca", smtp.ca.as_ref());
            Entries::default()
                .with("smtp", smtp.inline())
                .with_some("from", from.as_ref())
                .with_some("to", list(to.iter().map(Value::from)))
                .unless("html", *html, false)
                .with_some("subject", subject.as_ref())
                .with_some("body", body.as_ref())
        }
    }
}

fn alert(rule: &AlertRule) -> Entries {
    let number = |value: f64| if value as i64 as f64 == value { Value::from(value as i64) } else { value.into() };
    Entries::default()
        .with("source", rule.source.word())
        .with_some("topic", rule.topic.as_ref())
        .with_some("party", rule.party.as_ref())
        .with_some("entity", rule.entity.as_ref())
        .with("metric", rule.metric.word())
        .with_some("above", rule.above.map(number))
        .with_some("below", rule.below.map(number))
        .with_some("for", rule.duration.as_ref())
        .with("severity", rule.severity.word())
        .with_some("notify", list(rule.notify.iter().map(Value::from)))
        .with_some("groups", list(rule.groups.iter().map(Value::from)))
        .unless("enabled", rule.enabled, true)
}

fn texts(entries: &BTreeMap<String, String>) -> Option<InlineTable> {
    (!entries.is_empty()).then(|| InlineTable::from_iter(entries))
}

/// None when empty. A long list gets a line for each item, which keeps diffs small.
fn list(items: impl Iterator<Item = Value>) -> Option<Array> {
    let items: Array = items.collect();
    let is_long = items.to_string().len() > 90;
    (!items.is_empty()).then(|| if is_long { one_per_line(items) } else { items })
}

fn one_per_line(mut items: Array) -> Array {
    items.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
    items.set_trailing_comma(true);
    items.set_trailing("\n");
    items
}

#[derive(Default)]
pub(super) struct Entries(Table);

impl Entries {
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key, Item::Value(value.into()));
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |entries, value| entries.with(key, value))
    }

    pub fn unless<V: Into<Value> + PartialEq>(self, key: &str, value: V, default: V) -> Self {
        self.with_some(key, (value != default).then_some(value))
    }

    fn table(mut self, key: &str, table: Option<Entries>) -> Self {
        if let Some(table) = table {
            self.0.insert(key, Item::Table(table.0));
        }
        self
    }

    /// Tables by name under a parent that has no header of its own.
    pub fn section<'a>(self, key: &str, tables: impl Iterator<Item = (&'a String, Entries)>) -> Self {
        let mut section = tables.fold(Self::default(), |section, (name, table)| section.table(name, Some(table)));
        section.0.set_implicit(true);
        self.table(key, Some(section))
    }

    pub fn tables(mut self, key: &str, tables: impl Iterator<Item = Entries>) -> Self {
        self.0.insert(key, Item::ArrayOfTables(tables.map(|entries| entries.0).collect()));
        self
    }

    fn inline(self) -> Value {
        self.0.into_inline_table().into()
    }
}
