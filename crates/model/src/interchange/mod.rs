//! Files of other tools: RabbitMQ's definitions, and AsyncAPI.

pub mod asyncapi;
pub mod definitions;

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::keyword::keywords;
use crate::solution::Element;

keywords!(
    #[derive(Default)]
    FileFormat { #[default] Toml = "toml", Definitions = "definitions", AsyncApi = "asyncapi" }
);

/// Says what a file is, with its content unless it is a solution file. The name, where known, only settles a doubt.
pub fn parse(text: &str, file_name: Option<&str>) -> Result<(FileFormat, Value), Vec<Diagnostic>> {
    static YAML: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)^["']?asyncapi["']?[ \t]*:"#).expect("it is fixed"));
    if let Some(refusal) = crate::file::too_large(text) {
        return Err(vec![refusal]);
    }
    let text = text.trim_start_matches('\u{feff}');
    let ending = file_name.and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending.to_lowercase());
    let document: Value = match ending.as_deref() {
        Some("yaml" | "yml") => yaml(text)?,
        ending if text.trim_start().starts_with('{') || (ending == Some("json") && !YAML.is_match(text)) => {
            serde_json::from_str(text).map_err(|error| malformed("JSON", error.to_string(), error.line()))?
        }
        ending if ending != Some("toml") && YAML.is_match(text) => yaml(text)?,
        _ => return Ok((FileFormat::Toml, Value::Null)),
    };
    let has = |key: &&str| document.get(key).is_some();
    match () {
        () if has(&"asyncapi") => Ok((FileFormat::AsyncApi, document)),
        () if ["vhosts", "exchanges", "queues", "bindings", "policies"].iter().any(has) => {
            Ok((FileFormat::Definitions, document))
        }
        () => Err(vec![
            error("unknown_format", "This is neither RabbitMQ's definitions nor AsyncAPI")
                .hint("Definitions have queues or exchanges at the top, and AsyncAPI has asyncapi."),
        ]),
    }
}

fn yaml(text: &str) -> Result<Value, Vec<Diagnostic>> {
    // A snippet would quote the file, and `on` and `no` are words.
    let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map_or(0, |it| it.line() as usize);
        malformed("YAML", error.render_with_formatter(&serde_saphyr::UserMessageFormatter), line)
    })
}

fn malformed(language: &str, reason: String, line: usize) -> Vec<Diagnostic> {
    vec![Diagnostic {
        line: Some(line).filter(|line| *line > 0),
        ..error("syntax", format!("This is not valid {language}: {reason}"))
    }]
}

fn error(code: &'static str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, &Element::Solution, message)
}

/// The nearest to some text that a solution, a party or one level of a topic may be called.
pub fn as_name(text: &str) -> Option<String> {
    static OTHERS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[^\p{L}\p{M}\p{N}_\-]+").expect("it is fixed"));
    let gap = |found: &regex::Captures| if found[0].contains(' ') { " " } else { "-" };
    let name: String = OTHERS.replace_all(text, gap).trim_start_matches(['_', '-', ' ']).chars().take(60).collect();
    Some(name.trim_end_matches(['-', ' ']).to_string()).filter(|name| !name.is_empty())
}
