//! Requests and responses about where a message would go. None of them touches a broker.

use harebell_model::condition::{Condition, ConditionRow, MessageProperty, OperatorChoice};
use harebell_model::routing::{Sample, TestResult};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Simulate {
    pub solution: Option<String>,
    /// With none, every party counts.
    pub group: Option<String>,
    pub sample: Sample,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunTests {
    pub solution: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct TestResults {
    pub tests: Vec<TestResult>,
}

/// Takes any draft. Without a sample it finds only the rows that are invalid.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TryCondition {
    pub condition: Condition,
    pub sample: Option<Sample>,
}

/// Parents first, so the first row is the whole condition.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ConditionRows {
    pub rows: Vec<ConditionRow>,
}

#[derive(Debug, Deserialize, TS)]
pub struct GetConditionForm {}

#[derive(Debug, Serialize, TS)]
pub struct ConditionForm {
    pub operators: Vec<OperatorChoice>,
    pub properties: Vec<MessageProperty>,
    pub max_depth: usize,
}

/// Reads a condition as a solution file has it inline.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ParseCondition {
    pub text: String,
}
