//! A topic's transport as the rows of a form, so that no face needs to know which property depends on which.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Bound, Input, Kind, Poison, QueueType, Section, Transaction, Transport};
use crate::phrase::{self, Phrase};
use crate::solution::{Solution, Topic};

pub fn form(solution: &Solution, topic: &Topic) -> Vec<TransportRow> {
    let groups = solution.groups.iter().map(Some);
    let in_effect: Vec<_> = groups.chain([None]).map(|group| topic.transport_in(group)).collect();
    let rows = Transport::properties().into_iter().map(|property| {
        let value = topic.transport.get(property.key);
        let overrides: Vec<_> = (solution.groups.iter())
            .filter_map(|group| {
                Some(GroupValue {
                    group: group.name.clone(),
                    value: group.override_for(&topic.name)?.get(property.key)?,
                })
            })
            .collect();
        // A property that is set stays in sight, or nobody could clear it.
        let is_set = value.is_some() || !overrides.is_empty();
        TransportRow {
            applies: is_set || in_effect.iter().any(|transport| applies(property.key, transport)),
            key: property.key,
            label: property.label,
            section: property.section,
            help: property.help,
            default: (property.input != Input::Number || property.default != Bound::NONE).then_some(property.default),
            input: property.input,
            value,
            overrides,
        }
    });
    rows.collect()
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct TransportRow {
    #[serde(deserialize_with = "phrase::one")]
    pub key: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub label: Phrase,
    pub section: Section,
    #[serde(deserialize_with = "phrase::one")]
    pub help: Phrase,
    pub input: Input,
    /// Null stands for no limit.
    pub default: Option<String>,
    pub value: Option<String>,
    /// False when the property makes no difference in any group.
    pub applies: bool,
    pub overrides: Vec<GroupValue>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct GroupValue {
    pub group: String,
    pub value: String,
}

fn applies(key: &str, transport: &Transport) -> bool {
    let on_broker = transport.kind == Kind::RabbitMq;
    match key {
        "queue_type" | "persistent" | "transaction" => on_broker,
        "quorum_size" | "delivery_limit" => on_broker && transport.queue_type == QueueType::Quorum,
        "queue_mode" | "mirrored" => on_broker && transport.queue_type == QueueType::Classic,
        "on_expiry" => transport.time_to_live.0.is_some(),
        "overflow" => transport.is_bounded(),
        "batch_size" | "inactivity_timeout" => on_broker && transport.transaction == Transaction::Confirms,
        "confirm_timeout" | "resubmit_unconfirmed" => on_broker && transport.transaction != Transaction::None,
        "retry_delay" | "max_retries" => transport.poison != Poison::Off,
        "duplicate_window" | "report_duplicates" => transport.detect_duplicates,
        _ => true,
    }
}
