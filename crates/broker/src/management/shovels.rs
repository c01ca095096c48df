//! Dynamic shovels. The broker gives their passwords back, and quotes them when it refuses one, so nothing leaves this
//! file as it came.

use std::collections::{BTreeMap, HashMap};

use harebell_model::links::{Shovel, Shovels, with_password, without_password};
use harebell_model::monitor::ShovelStatus;
use harebell_model::names::Names;
use harebell_model::topology::Arguments;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::{Management, QUICK, SLOW, segment};
use crate::BrokerError;

/// By shovel: the password for each of its destinations.
pub type ShovelPasswords = BTreeMap<String, Vec<Option<SecretString>>>;

impl Management {
    /// Those that are named like a link of ours. Needs the tag `policymaker`, and says so in the answer.
    pub async fn shovels(&self, names: &Names) -> Result<(Shovels, ShovelPasswords), BrokerError> {
        let path = format!("parameters/shovel/{}", self.vhost);
        let listed: Vec<Value> = match self.client.get("list the shovels", &path, SLOW).await {
            Err(BrokerError::AccessRefused { .. }) => {
                return Ok((Shovels { are_hidden: true, ..Shovels::default() }, ShovelPasswords::new()));
            }
            listed => listed?,
        };
        let mut shovels = Shovels { lacks_plugin: !self.has_shovel_plugin(names).await?, ..Shovels::default() };
        let mut passwords = ShovelPasswords::new();
        for mut parameter in listed {
            let Some(name) = parameter["name"].as_str().filter(|it| names.place_of_lane(it).is_some()) else {
                continue;
            };
            let (name, mut definition) = (name.to_owned(), Arguments::from(parameter["value"].take()));
            for key in [Shovel::SOURCES, Shovel::DESTINATIONS] {
                let addresses = match definition.0.remove(key) {
                    Some(Value::Array(addresses)) => addresses,
                    single => Vec::from_iter(single),
                };
                let (addresses, secrets): (Vec<_>, Vec<_>) =
                    addresses.iter().filter_map(Value::as_str).map(without_password).unzip();
                definition = definition.with(key, addresses);
                if key == Shovel::DESTINATIONS {
                    passwords.insert(name.clone(), secrets.into_iter().map(|it| it.map(SecretString::from)).collect());
                }
            }
            shovels.found.insert(name.clone(), Shovel { name, definition });
        }
        Ok((shovels, passwords))
    }

    /// Without the plugin the list of shovels is merely empty. Its page in the management UI gives it away, and
    /// otherwise the words with which an empty shovel is refused.
    async fn has_shovel_plugin(&self, names: &Names) -> Result<bool, BrokerError> {
        let action = "look for the shovel plugin";
        let extensions: Vec<Value> = self.client.get(action, "extensions", QUICK).await?;
        if extensions.iter().any(|it| it["javascript"] == "shovel.js") {
            return Ok(true);
        }
        let path = self.shovel_path(&names.probe("shovel"));
        match self.client.change(action, Method::PUT, &path, Some(json!({ "value": {} }))).await {
            Err(BrokerError::Failed { reason, .. }) => Ok(!reason.contains("component shovel not found")),
            outcome => outcome.map(|()| true),
        }
    }

    /// By name. Needs the tag `monitoring`, and the plugin `rabbitmq_shovel_management`.
    pub async fn shovel_states(&self) -> Result<HashMap<String, ShovelStatus>, BrokerError> {
        let listed: Vec<Value> = self.client.get("list the shovels", &format!("shovels/{}", self.vhost), QUICK).await?;
        let mut states: HashMap<String, ShovelStatus> = HashMap::new();
        for it in listed {
            let address = it["dest_uri"].as_str().map(|address| without_password(address).0);
            let server = address.as_ref().and_then(|it| it.split('/').nth(2)?.rsplit('@').next());
            let reason = it["reason"].as_str().unwrap_or_default();
            let is_cut_off = reason.starts_with("{noproc,") || reason.contains("needed a restart");
            let status = ShovelStatus {
                is_running: matches!(it["state"].as_str(), Some("running" | "flow" | "blocked")),
                is_blocked: it["blocked_status"] == "blocked" || it["state"] == "blocked",
                is_cut_off,
                // Such a term quotes the message in hand.
                reason: refusal(reason).filter(|_| !is_cut_off),
                server: server.filter(|it| !it.is_empty()).map(String::from),
            };
            // A node on which it ran before may still list it.
            let known = states.entry(it["name"].as_str().unwrap_or_default().into()).or_default();
            if !known.is_running {
                *known = status;
            }
        }
        Ok(states)
    }

    pub(crate) async fn put_shovel(&self, shovel: &Shovel, password: Option<&SecretString>) -> Result<(), BrokerError> {
        let mut value = json!(shovel.definition);
        for address in value[Shovel::DESTINATIONS].as_array_mut().into_iter().flatten() {
            if let Some((plain, password)) = address.as_str().zip(password) {
                *address = with_password(plain, password.expose_secret()).into();
            }
        }
        let (action, path) = (format!("write the shovel {}", shovel.name), self.shovel_path(&shovel.name));
        let mut outcome = self.client.change(&action, Method::PUT, &path, Some(json!({ "value": value }))).await;
        if let Err(
            BrokerError::Failed { reason, .. }
            | BrokerError::NotFound { reason, .. }
            | BrokerError::AccessRefused { reason, .. },
        ) = &mut outcome
        {
            *reason = censored(reason).into();
        }
        outcome
    }

    pub(crate) async fn delete_shovel(&self, name: &str) -> Result<(), BrokerError> {
        let action = format!("delete the shovel {name}");
        match self.client.change(&action, Method::DELETE, &self.shovel_path(name), None).await {
            Err(BrokerError::NotFound { .. }) => Ok(()),
            outcome => outcome,
        }
    }

    fn shovel_path(&self, name: &str) -> String {
        format!("parameters/shovel/{}/{}", self.vhost, segment(name))
    }
}

/// The broker may quote an address whole, in pieces or as a list of numbers, so none of its words are passed on.
fn censored(reason: &str) -> &'static str {
    match reason {
        _ if reason.contains("component shovel not found") => "it lacks the plugin rabbitmq_shovel",
        _ if reason.contains("not a valid URI") => "it cannot read the address of a server that the link leads to",
        _ if reason.contains("Unrecognised terms") => "its version does not know one of the shovel's settings",
        _ if reason.contains("not authorised") => "the user needs the tag policymaker",
        _ => "it refused, in words that may hold the password and are left out",
    }
}

/// The words with which the other broker closed the channel, out of an Erlang term. Nothing else in that is kept.
fn refusal(term: &str) -> Option<String> {
    let start = ["NOT_FOUND - ", "ACCESS_REFUSED - ", "PRECONDITION_FAILED - "].iter().find_map(|it| term.find(it))?;
    Some(term[start..].split('"').next()?.chars().take(300).collect())
}
