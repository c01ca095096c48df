//! A message that someone has typed in, to see where it would go.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits;
use crate::message::Properties;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Sample {
    /// A full name, such as `Orders.Created`.
    pub topic: String,
    /// A party, whose rights and conditions then apply. Null stands for any AMQP client.
    pub sender: Option<String>,
    pub headers: BTreeMap<String, String>,
    pub properties: BTreeMap<String, String>,
    pub body: String,
}

impl Sample {
    pub const PROPERTIES: [&str; 6] = ["type", "content_type", "message_id", "correlation_id", "priority", "app_id"];

    /// Its properties and headers as they would be on the wire.
    pub fn wire_properties(&self) -> Result<Properties, String> {
        let entries = self.headers.iter().chain(&self.properties);
        let size = self.body.len() + entries.map(|(name, value)| name.len() + value.len()).sum::<usize>();
        if size > limits::SAMPLE_BYTES {
            return Err(format!("the sample has {size} bytes, and the limit is {} KiB", limits::SAMPLE_BYTES >> 10));
        }
        if let Some(unknown) = self.properties.keys().find(|name| !Self::PROPERTIES.contains(&name.as_str())) {
            return Err(format!("{unknown:?} is not one of the properties {}", Self::PROPERTIES.join(", ")));
        }
        let property = |name: &str| self.properties.get(name).cloned();
        let priority =
            |text: String| text.trim().parse().map_err(|_| format!("the priority {text:?} is not from 0 to 255"));
        Ok(Properties {
            headers: self.headers.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
            kind: property("type"),
            content_type: property("content_type"),
            message_id: property("message_id"),
            correlation_id: property("correlation_id"),
            priority: property("priority").map(priority).transpose()?,
            app_id: self.sender.clone().or(property("app_id")),
            ..Properties::default()
        })
    }
}

/// A sample with the parties that must get it, and no others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutingTest {
    pub name: String,
    /// With none, every party counts.
    pub group: Option<String>,
    pub sample: Sample,
    pub receivers: Vec<String>,
}
