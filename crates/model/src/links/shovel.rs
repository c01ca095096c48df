//! A dynamic shovel, in the one shape that serves for what is wanted and for what is found. It has no password: that
//! is put in as the shovel is written, and taken out as it is read.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Link, LinkTls};
use crate::group::Group;
use crate::topology::{Arguments, text};
use crate::version::BrokerVersion;

/// A message may come twice when a connection breaks, and this many may be on their way.
const PREFETCH: u32 = 500;
const RECONNECT_SECONDS: u32 = 5;
/// Without these, a server that vanishes holds the link up for minutes.
const PATIENCE: &str = "heartbeat=10&connection_timeout=10000";

#[derive(Debug, Clone, PartialEq)]
pub struct Shovel {
    pub name: String,
    /// The parameter's value, in which [`Shovel::SOURCES`] and [`Shovel::DESTINATIONS`] are lists.
    pub definition: Arguments,
}

/// The shovels of a vhost that have the name of a link.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shovels {
    pub found: BTreeMap<String, Shovel>,
    pub lacks_plugin: bool,
    /// The user may not list them, so there may be any.
    pub are_hidden: bool,
}

impl Shovel {
    pub const SOURCES: &str = "src-uri";
    pub const DESTINATIONS: &str = "dest-uri";
    pub const EXCHANGE: &str = "dest-exchange";

    /// All but its destination. It sets no routing key, so each message keeps its own.
    pub(super) fn reading(queue: &str, vhost: &str, version: BrokerVersion) -> Self {
        let definition = Arguments::default()
            .with("src-protocol", "amqp091")
            .with(Self::SOURCES, vec![inside(vhost)])
            .with("src-queue", queue)
            // Otherwise it declares a missing queue, with no marker.
            .with_some("src-predeclared", version.has_predeclared_shovels().then_some(true))
            .with("src-prefetch-count", PREFETCH)
            .with("src-delete-after", "never")
            .with("dest-protocol", "amqp091")
            .with("ack-mode", "on-confirm")
            .with("reconnect-delay", RECONNECT_SECONDS);
        Self { name: queue.into(), definition }
    }

    /// With lists as a person would write them.
    pub(crate) fn shown(&self) -> Arguments {
        self.definition.0.iter().fold(Arguments::default(), |all, (key, value)| match value.as_array() {
            Some(items) => all.with(key, items.iter().map(text).collect::<Vec<_>>().join(" ")),
            None => all.with(key, value.clone()),
        })
    }
}

/// One for each server. A shovel takes one at random whenever it connects, and the next if that does not answer.
pub(super) fn addresses(link: &Link, to: &Group) -> Vec<String> {
    let settings = &to.settings;
    if settings.local {
        return vec![inside(&settings.vhost)];
    }
    let (scheme, options) = match link.tls_to(to) {
        None => ("amqp", PATIENCE.to_string()),
        Some(LinkTls { ca, certificate, key }) => {
            let files = [("cacertfile", ca), ("keyfile", key.or(certificate.clone())), ("certfile", certificate)];
            let files = files.into_iter().filter_map(|(key, path)| Some(format!("&{key}={}", escaped(&path?))));
            ("amqps", format!("{PATIENCE}&verify=verify_peer{}", files.collect::<String>()))
        }
    };
    let (user, vhost) = (escaped(&settings.username), escaped(&settings.vhost));
    settings.servers.iter().map(|it| format!("{scheme}://{user}@{}/{vhost}?{options}", it.address(it.port))).collect()
}

/// A vhost of the shovel's own broker, which takes no login.
fn inside(vhost: &str) -> String {
    format!("amqp:///{}", escaped(vhost))
}

fn escaped(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// An address with no user stays as it is.
pub fn with_password(address: &str, password: &str) -> String {
    address.replacen('@', &format!(":{}@", escaped(password)), 1)
}

/// Also for an address that someone else wrote, however badly: all between the user and the last `@` goes, and so does
/// the passphrase of a key.
pub fn without_password(address: &str) -> (String, Option<String>) {
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let rest = match rest.split_once("password=") {
        Some((before, _)) => format!("{before}password=…"),
        None => rest.into(),
    };
    let Some((user, after)) = rest.split_once(':').filter(|_| address.contains('@')) else {
        return (format!("{scheme}://{rest}"), None);
    };
    match after.rsplit_once('@') {
        Some((password, place)) => {
            (format!("{scheme}://{user}@{place}"), Some(percent_decode_str(password).decode_utf8_lossy().into()))
        }
        None if user.contains('@') => (format!("{scheme}://{rest}"), None),
        None => (format!("{scheme}://{user}@…"), None),
    }
}
