//! Requests and responses about the demo.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Saves the demo shop unless it is there, deploys it to the private node, and starts its traffic.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct StartDemo {
    pub job: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct DemoStarted {
    pub solution: String,
    pub group: String,
}

/// Starts or pauses the demo's traffic in this process. Without `on`, it only asks.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Traffic {
    pub on: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct TrafficState {
    pub running: bool,
}
