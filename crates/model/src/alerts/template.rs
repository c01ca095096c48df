//! Text with `{{placeholders}}`. The template is its author's markup; what is filled in is escaped for it, and stays text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::WebhookFormat;
use crate::diagnostic::nearest;
use crate::limits;

pub const DEFAULT_SUBJECT: &str = "{{summary}}";
pub const DEFAULT_BODY: &str = "{{summary}}\n\n{{details}}\n\nRule: {{rule}} ({{condition}})\nTime: {{time}}\n";
pub const DEFAULT_HTML: &str =
    "<h2>{{summary}}</h2>\n<p>{{details}}</p>\n<p>Rule: {{rule}} ({{condition}})<br>Time: {{time}}</p>\n";

/// Each with what it stands for.
pub const PLACEHOLDERS: [(&str, &str); 15] = [
    ("summary", "One line that says it all"),
    ("details", "A line for each entity, with its figure and the cause"),
    ("state", "firing, recovered, ended or test"),
    ("severity", "info, warning or critical"),
    ("rule", "The rule's name"),
    ("condition", "Such as Ready above 1000 for 2m"),
    ("solution", "The solution's name"),
    ("group", "The deployment group"),
    ("source", "queue, exchange, node or broker"),
    ("entity", "The name of the first entity"),
    ("count", "How many entities it is about"),
    ("metric", "Such as ready"),
    ("value", "The first entity's figure"),
    ("cause", "What is known of why"),
    ("time", "When it happened, in UTC"),
];

/// In a webhook's body, the value of its `secret_env`.
pub(super) const SECRET: &str = "secret";

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{\s*([\w.]+)\s*\}\}").expect("it is fixed"));

pub(super) fn fill(template: &str, value: impl Fn(&str) -> String) -> String {
    PLACEHOLDER.replace_all(template, |found: &Captures| value(&found[1])).into()
}

pub(super) fn check(template: &str, has_secret: bool) -> Result<(), String> {
    if template.len() > limits::TEMPLATE_BYTES || PLACEHOLDER.find_iter(template).count() > limits::PLACEHOLDERS {
        return Err(format!(
            "a template has at most {} bytes and {} placeholders",
            limits::TEMPLATE_BYTES,
            limits::PLACEHOLDERS
        ));
    }
    let known = PLACEHOLDERS.map(|(name, _)| name);
    let is_known = |name: &str| known.contains(&name) || (has_secret && name == SECRET);
    match PLACEHOLDER.captures_iter(template).find(|found| !is_known(&found[1])) {
        Some(found) if &found[1] == SECRET => Err("{{secret}} is for a webhook that names a secret_env".into()),
        Some(found) => {
            let nearest = nearest(&found[1], known).unwrap_or_default();
            Err(format!("{} is no placeholder. The nearest is {{{{{nearest}}}}}", &found[0]))
        }
        None => Ok(()),
    }
}

/// A JSON template must be JSON whatever is filled in, so each placeholder stands inside a string.
pub(super) fn check_body(template: &str, format: WebhookFormat, has_secret: bool) -> Result<(), String> {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([\w-]+)(?:"\s*:\s*"|=)([^"&]+)"#).expect("it is fixed"));
    check(template, has_secret)?;
    let is_written_out = |field: &Captures| is_secret_key(&field[1]) && !PLACEHOLDER.is_match(&field[2]);
    if let Some(field) = FIELD.captures_iter(template).find(is_written_out) {
        let key = &field[1];
        return Err(format!(
            "{key} looks like a secret, and a solution holds none. Write {{{{secret}}}}, and set secret_env"
        ));
    }
    if format == WebhookFormat::Form {
        return Ok(());
    }
    let parsed = serde_json::from_str::<serde::de::IgnoredAny>(&fill(template, |_| "x".into()));
    parsed.map(drop).map_err(|error| format!("the body is JSON, with each placeholder between double quotes: {error}"))
}

/// The name of a field, in an address or a body.
pub(super) fn is_secret_key(key: &str) -> bool {
    const ENDINGS: [&str; 9] = ["token", "secret", "password", "pass", "pwd", "key", "sig", "signature", "auth"];
    let key = key.to_lowercase();
    // These only tell one alert from another.
    let is_label = ["dedup", "aggregation", "incident"].iter().any(|start| key.starts_with(start));
    !is_label && ENDINGS.iter().any(|ending| key.ends_with(ending))
}
