//! A topic's transport properties. One table gives each its type, default and words of help.

mod form;
mod preset;
mod setting;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

pub use self::form::{GroupValue, TransportRow, form};
pub use self::preset::{Preset, PresetRow, PresetSetting};
use self::setting::Setting;
pub use self::setting::{Bound, Input, Lifetime, Span};
use crate::keyword::keywords;

keywords!(Kind { RabbitMq = "rabbitmq", Memory = "memory" });
keywords!(QueueType { Classic = "classic", Quorum = "quorum" });
keywords!(QueueMode { Default = "default", Lazy = "lazy" });
keywords!(Overflow { RejectPublish = "reject-publish", DeadLetterOldest = "dead-letter-oldest" });
keywords!(OnExpiry { Fail = "fail", Discard = "discard" });
keywords!(Transaction { None = "none", Confirms = "confirms", Transactional = "transactional" });
keywords!(Poison { Off = "off", Blocking = "blocking", NonBlocking = "non-blocking" });
keywords!(OnShutdown { Requeue = "requeue", Fail = "fail" });
keywords!(Section { General = "general", Publish = "publish", Receive = "receive", Limits = "limits" });

/// What is known about one property, whatever its value.
#[derive(Debug, Clone)]
pub struct Property {
    pub key: &'static str,
    pub section: Section,
    pub label: &'static str,
    pub help: &'static str,
    pub input: Input,
    pub default: String,
}

macro_rules! transport {
    ($($key:ident: $type:ty = $default:expr, $section:ident, $label:literal, $help:literal;)+) => {
        /// Every property, with the value in effect.
        #[derive(Debug, Clone, PartialEq)]
        pub struct Transport {
            $(#[doc = $help] pub $key: $type,)+
        }

        impl Default for Transport {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl Transport {
            pub const KEYS: &[&str] = &[$(stringify!($key)),+];

            pub fn overlay(&mut self, settings: &TransportSettings) {
                $(self.$key = settings.$key.unwrap_or(self.$key);)+
            }

            /// As settings that leave nothing to a default.
            pub fn stated(&self) -> TransportSettings {
                TransportSettings { $($key: Some(self.$key),)+ }
            }

            pub fn properties() -> Vec<Property> {
                let default = Self::default();
                vec![$(Property {
                    key: stringify!($key),
                    section: Section::$section,
                    label: $label,
                    help: $help,
                    input: <$type>::input(),
                    default: default.$key.text(),
                }),+]
            }
        }

        /// The properties that someone has set.
        #[derive(Debug, Clone, Default, PartialEq, TS)]
        #[ts(type = "{ [key in string]: string }")]
        pub struct TransportSettings {
            $(pub $key: Option<$type>,)+
        }

        impl TransportSettings {
            /// Each property that is set, with its value in the usual spelling.
            pub fn entries(&self) -> Vec<(&'static str, String)> {
                [$((stringify!($key), self.$key.map(|value| value.text()))),+]
                    .into_iter()
                    .filter_map(|(key, text)| Some((key, text?)))
                    .collect()
            }

            /// Sets a property from text as people type it, or clears it.
            pub fn set(&mut self, key: &str, text: Option<&str>) -> Result<(), String> {
                match key {
                    $(stringify!($key) => self.$key = text.map(|text| <$type>::parse(text.trim())).transpose()?,)+
                    _ => return Err(format!("there is no such property; the properties are {}", Transport::KEYS.join(", "))),
                }
                Ok(())
            }
        }
    };
}

transport! {
    queue_type: QueueType = QueueType::Classic, General, "Queue type",
        "A classic queue lives on one node. A quorum queue is replicated, and survives the loss of a node.";
    time_to_live: Lifetime = Lifetime(Some(Span::seconds(86_400))), General, "Time to live",
        "How long a message may wait in a party's queue before it expires, or \"never\".";
    on_expiry: OnExpiry = OnExpiry::Fail, General, "On expiry",
        "Whether an expired message is kept as a failed message, or only counted.";
    quorum_size: u32 = 3, General, "Replicas",
        "How many nodes hold each queue when it is created. An odd number is best.";
    queue_mode: QueueMode = QueueMode::Default, General, "Queue mode",
        "A lazy queue keeps its messages on disk. It has no effect from RabbitMQ 3.12 on.";
    mirrored: bool = false, General, "Mirrored",
        "Copies classic queues to every node. RabbitMQ 4 cannot: use quorum queues there.";
    kind: Kind = Kind::RabbitMq, General, "Transport",
        "A memory topic is not durable, and has no objects on the broker.";
    persistent: bool = true, Publish, "Persistent",
        "Messages are written to disk, so that they survive a restart of the broker.";
    transaction: Transaction = Transaction::Confirms, Publish, "Transaction",
        "How a sender learns that the broker has a message: not at all, by confirms, or by a commit for each.";
    batch_size: u32 = 20, Publish, "Batch size",
        "The most messages that may await a confirm at one time.";
    confirm_timeout: Span = Span::seconds(10), Publish, "Confirm time-out",
        "How long a sender waits for the broker's answer, from 1s to 60s.";
    inactivity_timeout: Span = Span::seconds(60), Publish, "Inactivity time-out",
        "After this much quiet, from 1m to 5m, a sender settles whatever is still unanswered.";
    resubmit_unconfirmed: bool = false, Publish, "Resend unconfirmed",
        "Sends unanswered messages again, where they would otherwise fail. Needs duplicate detection.";
    must_be_routable: bool = false, Publish, "Must be routable",
        "A message that reaches no party becomes a failed message, where it would otherwise be dropped.";
    prefetch: u32 = 20, Receive, "Prefetch",
        "The most messages that a consumer holds at once. 1 with one consumer keeps their order; 0 is unlimited.";
    consumers: u32 = 1, Receive, "Consumers",
        "How many messages a party handles side by side, each on its own channel.";
    poison: Poison = Poison::Off, Receive, "Poison handling",
        "On a handler error: fail at once (off), retry in order (blocking), or retry while others flow (non-blocking).";
    retry_delay: Span = Span::seconds(30), Receive, "Retry delay",
        "The wait before each retry.";
    max_retries: u32 = 3, Receive, "Retries",
        "How often a message is tried again before it fails.";
    detect_duplicates: bool = false, Receive, "Detect duplicates",
        "Discards a message whose id this process has already handled.";
    duplicate_window: Span = Span::seconds(300), Receive, "Duplicate window",
        "How long ids are remembered.";
    report_duplicates: bool = true, Receive, "Report duplicates",
        "Logs each duplicate that is discarded.";
    on_shutdown: OnShutdown = OnShutdown::Requeue, Receive, "On shutdown",
        "Whether a message in hand at a controlled stop goes back to its queue, or fails.";
    max_length: Bound = Bound(None), Limits, "Most messages",
        "The most messages that may wait in each party's queue.";
    max_bytes: Bound = Bound(None), Limits, "Most bytes",
        "The most body bytes that may wait in each party's queue.";
    overflow: Overflow = Overflow::RejectPublish, Limits, "When full",
        "A full queue refuses new messages, or (classic only) fails its oldest to make room.";
    delivery_limit: u32 = 20, Limits, "Delivery limit",
        "How often a quorum queue redelivers a message before it fails. Poison retries do not count.";
}

impl Transport {
    pub fn property(key: &str) -> Option<&'static Property> {
        static ALL: LazyLock<Vec<Property>> = LazyLock::new(Transport::properties);
        ALL.iter().find(|property| property.key == key)
    }

    pub fn is_bounded(&self) -> bool {
        self.max_length.0.is_some() || self.max_bytes.0.is_some()
    }
}

impl TransportSettings {
    pub fn get(&self, key: &str) -> Option<String> {
        self.entries().into_iter().find(|(known, _)| *known == key).map(|(_, text)| text)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Serialize for TransportSettings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

/// From a manifest, which a later Harebell may have given more properties.
impl<'de> Deserialize<'de> for TransportSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut settings = Self::default();
        for (key, text) in BTreeMap::<String, String>::deserialize(deserializer)? {
            if Transport::KEYS.contains(&key.as_str()) {
                settings.set(&key, Some(&text)).map_err(serde::de::Error::custom)?;
            }
        }
        Ok(settings)
    }
}
