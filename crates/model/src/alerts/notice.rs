//! What a notification says, in each of its forms.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use ts_rs::TS;

use super::{AlertSeverity, DEFAULT_BODY, DEFAULT_HTML, DEFAULT_SUBJECT, Mail, Webhook, WebhookFormat, template};
use crate::keyword::keywords;
use crate::monitor::{Metric, Source, Unit};

/// Lines of `details`.
const LINES: usize = 20;

/// Of one rule, for all entities that changed together. It is also a webhook's JSON: add fields, and never rename one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Notice {
    /// The same in each attempt to deliver it.
    pub id: String,
    pub state: NoticeState,
    pub severity: AlertSeverity,
    pub rule: String,
    pub condition: String,
    pub solution: String,
    pub group: String,
    pub source: Source,
    pub metric: Metric,
    /// Unix milliseconds.
    pub at: i64,
    /// Of entities, of which `alerts` holds the first hundred.
    pub count: usize,
    pub alerts: Vec<Item>,
}

keywords!(
    /// `ended` says nothing of the figure: there is no longer one to measure.
    NoticeState { Firing = "firing", Recovered = "recovered", Ended = "ended", Test = "test" }
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Item {
    pub id: i64,
    /// Empty for the broker.
    pub entity: String,
    pub value: Option<f64>,
    /// Why it fired, or why it has ended without a figure.
    pub cause: Option<String>,
}

impl Notice {
    pub const ITEMS: usize = 100;

    pub fn summary(&self) -> String {
        let state = match (self.state, self.severity) {
            (NoticeState::Recovered, _) => "Recovered",
            (NoticeState::Ended, _) => "Ended",
            (NoticeState::Test, _) => "Test",
            (_, AlertSeverity::Info) => "Info",
            (_, AlertSeverity::Warning) => "Warning",
            (_, AlertSeverity::Critical) => "Critical",
        };
        let entity = match &self.alerts[..] {
            _ if self.source == Source::Broker => String::new(),
            [only] if self.count == 1 => format!(" on {}", self.name_of(only)),
            _ => format!(" on {} {}s", self.count, self.source),
        };
        format!("[{state}] {}{entity} in {} / {}", self.rule, self.solution, self.group)
    }

    pub fn details(&self) -> String {
        let label = self.source.measure(self.metric).map_or("", |(_, measure)| measure.label);
        let line = |item: &Item| {
            let figure = item.value.map(|_| format!("{label}: {}", self.value_of(item)));
            format!(
                "{}. {}",
                self.name_of(item),
                figure.into_iter().chain(item.cause.clone()).collect::<Vec<_>>().join(". ")
            )
        };
        let more = (self.count > LINES).then(|| format!("And {} more", self.count - LINES));
        self.alerts.iter().take(LINES).map(line).chain(more).collect::<Vec<_>>().join("\n")
    }

    fn name_of<'a>(&self, item: &'a Item) -> &'a str {
        match (self.source, &*item.entity) {
            (Source::Broker, _) => "The broker",
            (_, "") => "(default)",
            (_, name) => name,
        }
    }

    fn value_of(&self, item: &Item) -> String {
        let unit = self.source.measure(self.metric).map_or(Unit::Count, |(_, measure)| measure.unit);
        item.value.map_or_else(|| "unknown".into(), |value| unit.show(value))
    }

    fn text_of(&self, placeholder: &str) -> String {
        let first = self.alerts.first();
        match placeholder {
            "summary" => self.summary(),
            "details" => self.details(),
            "entity" => first.map(|item| item.entity.clone()).unwrap_or_default(),
            "value" => first.map(|item| self.value_of(item)).unwrap_or_default(),
            "cause" => first.and_then(|item| item.cause.clone()).unwrap_or_default(),
            "time" => OffsetDateTime::from_unix_timestamp(self.at / 1_000)
                .ok()
                .and_then(|it| it.format(&Rfc3339).ok())
                .unwrap_or_default(),
            field => crate::topology::text(&json!(self)[field]),
        }
    }

    /// On one line, whatever a name holds.
    pub fn subject(&self, mail: &Mail) -> String {
        let subject = template::fill(mail.subject.as_deref().unwrap_or(DEFAULT_SUBJECT), |name| self.text_of(name));
        // A mail reader would decode what follows `=?`, and a line break with it.
        let subject = subject.trim().replace("=?", "= ?");
        subject.chars().map(|it| if it.is_control() { ' ' } else { it }).take(400).collect()
    }

    /// The plain text, and with `html`, that too.
    pub fn mail_body(&self, mail: &Mail) -> (String, Option<String>) {
        let plain = |template| template::fill(template, |name| self.text_of(name));
        if !mail.html {
            return (plain(mail.body.as_deref().unwrap_or(DEFAULT_BODY)), None);
        }
        let escaped = |name: &str| html_escape::encode_quoted_attribute(&self.text_of(name)).replace('\n', "<br>\n");
        (plain(DEFAULT_BODY), Some(template::fill(mail.body.as_deref().unwrap_or(DEFAULT_HTML), escaped)))
    }

    /// The content type, and the body.
    pub fn webhook_body(&self, hook: &Webhook, secret: &str) -> (&'static str, String) {
        const JSON: &str = "application/json";
        let text_of = |name: &str| if name == template::SECRET { secret.into() } else { self.text_of(name) };
        // Slack reads <…> as a link or a mention, also in a plain webhook's `text`.
        let for_slack = |text: &str| html_escape::encode_text(text).into_owned();
        let text = format!("{}\n{}", self.summary(), self.details());
        let body = match (hook.format, hook.body.as_deref()) {
            (WebhookFormat::Form, template) => {
                let encoded = |name: &str| utf8_percent_encode(&text_of(name), NON_ALPHANUMERIC).to_string();
                return (
                    "application/x-www-form-urlencoded",
                    template::fill(template.unwrap_or("text={{summary}}").trim(), encoded),
                );
            }
            (format, Some(template)) => {
                let quoted = |name: &str| {
                    let text = text_of(name);
                    let quoted =
                        Value::from(if format == WebhookFormat::Slack { for_slack(&text) } else { text }).to_string();
                    quoted[1..quoted.len() - 1].to_string()
                };
                return (JSON, template::fill(template, quoted));
            }
            (WebhookFormat::Slack, None) => json!({ "text": for_slack(&text), "mrkdwn": false }),
            (WebhookFormat::Teams, None) => {
                // A TextRun is never read as Markdown, as a TextBlock would be.
                let block = |(index, line): (usize, &str)| {
                    let run = json!({ "type": "TextRun", "text": line, "weight": if index == 0 { "Bolder" } else { "Default" } });
                    json!({ "type": "RichTextBlock", "inlines": [run] })
                };
                let card = json!({ "type": "AdaptiveCard", "version": "1.4", "body": Vec::from_iter(text.lines().enumerate().map(block)) });
                json!({ "type": "message", "attachments": [{ "contentType": "application/vnd.microsoft.card.adaptive", "content": card }] })
            }
            (WebhookFormat::Json, None) => {
                let mut body = json!(self);
                (body["summary"], body["text"]) = (self.summary().into(), for_slack(&text).into());
                body
            }
        };
        (JSON, body.to_string())
    }
}
