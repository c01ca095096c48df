//! Presets: several transport properties, chosen together for one aim.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Transport, TransportSettings};
use crate::Keyword;
use crate::keyword::keywords;
use crate::phrase::{self, Phrase};

keywords!(Preset { Safe = "safe", Ordered = "ordered", Fast = "fast" });

impl Preset {
    /// Each undoes whatever another preset set that would work against its aim.
    pub fn settings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Safe => &[
                ("queue_type", "quorum"),
                ("on_expiry", "fail"),
                ("persistent", "true"),
                ("transaction", "confirms"),
                ("batch_size", "20"),
                ("must_be_routable", "true"),
                ("prefetch", "20"),
                ("poison", "non-blocking"),
                ("overflow", "reject-publish"),
            ],
            Self::Ordered => &[
                ("persistent", "true"),
                ("transaction", "confirms"),
                ("resubmit_unconfirmed", "false"),
                ("prefetch", "1"),
                ("consumers", "1"),
                ("poison", "blocking"),
            ],
            Self::Fast => &[
                ("queue_type", "classic"),
                ("persistent", "false"),
                ("transaction", "confirms"),
                ("batch_size", "200"),
                ("prefetch", "200"),
                ("poison", "off"),
            ],
        }
    }

    /// Each preset as a button, for a topic with these settings.
    pub fn rows(own: &TransportSettings) -> Vec<PresetRow> {
        let properties = Transport::properties();
        let row = |preset: Self| {
            let (label, help) = match preset {
                Self::Safe => ("Safe", "Replicated queues and retries. Whatever cannot be delivered is kept."),
                Self::Ordered => ("Ordered", "One message at a time, and a retry holds up those behind it."),
                Self::Fast => ("Fast", "Large batches and no disk. A restart of the broker loses waiting messages."),
            };
            let (mut settings, mut active) = (Vec::new(), true);
            for property in &properties {
                let Some(&(key, value)) = preset.settings().iter().find(|(key, _)| *key == property.key) else {
                    continue;
                };
                active &= own.get(key).as_ref().unwrap_or(&property.default) == value;
                settings.push(PresetSetting { key, label: property.label, value });
            }
            PresetRow { preset, label, help, settings, active }
        };
        Self::ALL.iter().copied().map(row).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PresetRow {
    pub preset: Preset,
    #[serde(deserialize_with = "phrase::one")]
    pub label: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub help: Phrase,
    pub settings: Vec<PresetSetting>,
    /// The topic already has every one of the settings.
    pub active: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PresetSetting {
    #[serde(deserialize_with = "phrase::one")]
    pub key: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub label: Phrase,
    #[serde(deserialize_with = "phrase::one")]
    pub value: Phrase,
}
