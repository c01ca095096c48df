//! Where notifications go. There is no field for a secret: each is in the variable that a field names.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::template;
use crate::group::Server;
use crate::keyword::keywords;
use crate::limits;
use crate::validate::{is_host, is_variable};

/// The channel that every solution has: a notification on the machine where the window is open.
pub const DESKTOP: &str = "Desktop";

/// Services whose addresses are all that it takes to post there.
const SECRET_HOSTS: [&str; 8] = [
    "hooks.slack.com",
    "webhook.office.com",
    "logic.azure.com",
    "powerplatform.com",
    "discord.com",
    "chat.googleapis.com",
    "api.telegram.org",
    "hooks.zapier.com",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Channel {
    pub name: String,
    pub medium: Medium,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Medium {
    Webhook(Webhook),
    Mail(Mail),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Webhook {
    /// This, or the variable that holds it where the address is a secret.
    pub url: Option<String>,
    pub url_env: Option<String>,
    /// Holds the whole value of an Authorization header.
    pub authorization_env: Option<String>,
    /// Holds what `{{secret}}` stands for in the body, for a service that takes its key there.
    pub secret_env: Option<String>,
    pub format: WebhookFormat,
    /// A template in place of the format's own body.
    pub body: Option<String>,
}

keywords!(
    /// `form` is URL-encoded, as SMS gateways take it.
    #[derive(Default)]
    WebhookFormat { #[default] Json = "json", Slack = "slack", Teams = "teams", Form = "form" }
);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Mail {
    pub smtp: Smtp,
    /// When left out, the user name if that is an address, or else harebell at this machine.
    pub from: Option<String>,
    pub to: Vec<String>,
    pub html: bool,
    /// Templates, in place of the usual ones.
    pub subject: Option<String>,
    pub body: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Smtp {
    pub host: String,
    /// When left out: 587 for starttls, 465 for tls, 25 for none.
    pub port: Option<u16>,
    /// When left out: tls on port 465, none on loopback, or else starttls.
    pub security: Option<Security>,
    pub username: Option<String>,
    pub password_env: Option<String>,
    /// A PEM file with the authority that signed the server's certificate, if the system does not trust it.
    pub ca: Option<String>,
}

keywords!(Security { StartTls = "starttls", Tls = "tls", None = "none" });

impl Smtp {
    pub fn security(&self) -> Security {
        self.security.unwrap_or(match self.port {
            Some(465) => Security::Tls,
            _ if self.is_loopback() => Security::None,
            _ => Security::StartTls,
        })
    }

    pub fn port(&self) -> u16 {
        self.port.unwrap_or(match self.security() {
            Security::StartTls => 587,
            Security::Tls => 465,
            Security::None => 25,
        })
    }

    fn is_loopback(&self) -> bool {
        Server { host: self.host.clone(), ..Server::default() }.is_loopback()
    }
}

impl Webhook {
    /// The error does not repeat the address, which may be a secret.
    pub fn parse_url(text: &str) -> Result<Url, &'static str> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.has_host());
        url.ok_or("the address of a webhook starts with https:// or http://")
    }
}

impl Channel {
    /// The variables that hold its secrets.
    pub fn variables(&self) -> Vec<&str> {
        let named = match &self.medium {
            Medium::Webhook(hook) => vec![&hook.url_env, &hook.authorization_env, &hook.secret_env],
            Medium::Mail(mail) => vec![&mail.smtp.password_env],
        };
        named.into_iter().filter_map(|variable| variable.as_deref()).collect()
    }

    /// Where its secrets are sent.
    pub fn destination(&self) -> String {
        match &self.medium {
            Medium::Webhook(hook) => {
                hook.url.clone().or_else(|| Some(format!("${}", hook.url_env.as_ref()?))).unwrap_or_default()
            }
            Medium::Mail(Mail { smtp, .. }) => format!("{}:{}", smtp.host, smtp.port()),
        }
    }

    /// What is wrong with it, by its key in a file. No reason repeats a value in which a secret may have been pasted.
    pub fn problems(&self) -> Vec<(&'static str, String)> {
        let mut found = Vec::new();
        let mut check = |key, outcome: Result<(), String>| found.extend(outcome.err().map(|reason| (key, reason)));
        let require = |holds: bool, reason: &str| holds.then_some(()).ok_or_else(|| reason.to_string());
        let variable = |name: &Option<String>| {
            require(
                name.as_deref().is_none_or(is_variable),
                "give the name of an environment variable, such as OPS_SECRET, and not the secret",
            )
        };
        check("name", require(!self.name.eq_ignore_ascii_case(DESKTOP), "Desktop is the name of the built-in channel"));
        match &self.medium {
            Medium::Webhook(hook) => {
                check(
                    "webhook",
                    require(
                        hook.url.is_some() != hook.url_env.is_some(),
                        "it has either an address or a variable that holds one",
                    ),
                );
                check("webhook", hook.url.as_deref().map_or(Ok(()), check_open_url));
                check("webhook_env", variable(&hook.url_env));
                check("authorization_env", variable(&hook.authorization_env));
                check("secret_env", variable(&hook.secret_env));
                let has_secret = hook.secret_env.is_some();
                hook.body.iter().for_each(|body| check("body", template::check_body(body, hook.format, has_secret)));
            }
            Medium::Mail(Mail { smtp, from, to, subject, body, .. }) => {
                check(
                    "smtp.host",
                    require(
                        is_host(&smtp.host),
                        "a host is a name or an IP address alone, with no scheme, user or port",
                    ),
                );
                check("smtp.port", require(smtp.port != Some(0), "a port is from 1 to 65535"));
                check("smtp.password_env", variable(&smtp.password_env));
                check(
                    "smtp.password_env",
                    require(
                        smtp.username.is_some() == smtp.password_env.is_some(),
                        "a user name and password_env go together",
                    ),
                );
                let is_exposed = smtp.username.is_some() && smtp.security() == Security::None && !smtp.is_loopback();
                check("smtp.security", require(!is_exposed, "a password is sent only under starttls or tls"));
                check(
                    "to",
                    require(
                        (1..=limits::RECIPIENTS).contains(&to.len()),
                        &format!("mail goes to 1 to {} addresses", limits::RECIPIENTS),
                    ),
                );
                to.iter().for_each(|address| check("to", check_address(address)));
                from.iter().for_each(|address| check("from", check_address(address)));
                subject.iter().for_each(|text| check("subject", template::check(text, false)));
                body.iter().for_each(|text| check("body", template::check(text, false)));
            }
        }
        found
    }
}

/// An address that may stand in a solution, and so in the database and in Git.
fn check_open_url(text: &str) -> Result<(), String> {
    let url = Webhook::parse_url(text)?;
    let host = url.host_str().unwrap_or_default();
    let is_secret = !url.username().is_empty()
        || url.password().is_some()
        || url.query_pairs().any(|(key, _)| key == "code" || template::is_secret_key(&key))
        || SECRET_HOSTS
            .iter()
            .any(|known| host.strip_suffix(known).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')));
    match () {
        () if is_secret => {
            Err("this address is a secret, and a solution holds none. Name a variable in webhook_env".into())
        }
        () if text.len() > limits::EXPRESSION_BYTES => {
            Err(format!("an address has at most {} bytes", limits::EXPRESSION_BYTES))
        }
        () => Ok(()),
    }
}

fn check_address(text: &str) -> Result<(), String> {
    let is_valid = email_address::EmailAddress::is_valid(text) && !text.contains(char::is_control);
    is_valid.then_some(()).ok_or_else(|| format!("{text:?} is not one e-mail address, such as ops@example.com"))
}
