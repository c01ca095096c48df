//! Requests and responses about passwords and the private node.

use harebell_model::group::GroupSettings;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::ErrorCode;
use crate::scope::Scope;

/// It cannot be printed, and is serialised only to cross to or from a service.
#[derive(Debug, Clone, Deserialize, TS)]
#[ts(type = "string")]
pub struct Password(pub(crate) SecretString);

impl Password {
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

impl Serialize for Password {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.expose())
    }
}

impl From<String> for Password {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// Tries a password on the group's broker, and keeps it if it works.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct SetPassword {
    #[serde(flatten)]
    pub scope: Scope,
    pub password: Password,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct PasswordKept {
    pub kept_in: KeptIn,
}

/// Memory lasts until this process ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeptIn {
    Keychain,
    Memory,
}

/// Tries settings, saved or not, and keeps nothing. Without a password it uses the one that they lead to.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TestConnection {
    pub solution: Option<String>,
    pub settings: GroupSettings,
    pub password: Option<Password>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ConnectionChecks {
    pub checks: Vec<ConnectionCheck>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ConnectionCheck {
    pub subject: CheckSubject,
    /// AMQP and the management API are tried on every server.
    pub server: Option<String>,
    pub outcome: CheckOutcome,
    pub message: String,
    pub hint: Option<String>,
    pub code: Option<ErrorCode>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckSubject {
    Amqp,
    Management,
    Rights,
    Version,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckOutcome {
    Passed,
    Warning,
    Failed,
    Skipped,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetVhost {
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct VhostOffer {
    pub vhost: String,
    /// It is missing, and the group's user is an administrator.
    pub may_create: bool,
}

/// Creates the group's vhost if it is missing, and gives its user every right there.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CreateVhost {
    #[serde(flatten)]
    pub scope: Scope,
    /// The name of a protected group.
    pub confirm: Option<String>,
}

/// Starts the private node, and holds it open after this process ends.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StartLocal {}

/// Ends the hold. The node runs on while anyone uses it.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct StopLocal {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct GetLocal {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct LocalStatus {
    pub running: bool,
    pub held: bool,
    pub url: Option<String>,
    pub management_url: Option<String>,
}
