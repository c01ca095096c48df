//! Results go to standard output, and all else to standard error.
//!
//! Names, headers and bodies come from brokers and files, and a terminal obeys the control characters in them.
//! So text leaves only through this module, which shows those as escapes.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};
use harebell_engine::api::{ApiError, Diagnostic, ErrorCode};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result: as JSON, or as the lines that `describe` makes of it.
    pub fn result<T: Serialize>(self, value: &T, describe: impl FnOnce(&T) -> Vec<String>) -> Result<(), ApiError> {
        if self.json { print_json(value) } else { self.lines(describe(value)) }
    }

    /// Prints lines that have no place in the JSON result.
    pub fn lines(self, lines: impl IntoIterator<Item = String>) -> Result<(), ApiError> {
        if self.json {
            return Ok(());
        }
        print_raw(lines.into_iter().map(|line| printable(&line) + "\n").collect::<String>().as_bytes())
    }

    pub fn error(self, error: &ApiError) {
        explain(error);
        if self.json {
            error_as_json(error);
        }
    }
}

pub fn explain(error: &ApiError) {
    note(format!("error: {}", error.message));
    error.diagnostics.iter().flat_map(|diagnostic| describe_diagnostic(diagnostic, None)).for_each(note);
    if let Some(hint) = &error.hint {
        note(format!("hint: {hint}"));
    }
}

pub fn error_as_json(error: &ApiError) {
    // The command has failed already, and standard error has said why.
    let _ = print_json(&json!({ "error": error }));
}

/// A line on standard error.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// Prints bytes as they are. A reader that has had enough, such as `head`, is no failure.
pub fn print_raw(bytes: &[u8]) -> Result<(), ApiError> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(ApiError::new(ErrorCode::Storage, format!("Cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

fn print_json(value: &impl Serialize) -> Result<(), ApiError> {
    print_escaped(serde_json::to_string_pretty(value))
}

/// For a stream of results.
pub fn print_json_line(value: &impl Serialize) -> Result<(), ApiError> {
    print_escaped(serde_json::to_string(value))
}

fn print_escaped(json: serde_json::Result<String>) -> Result<(), ApiError> {
    let json = json.map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))?;
    // JSON itself escapes only the controls below the space.
    let escaped = escape(&json, |character| character != '\n', |character| format!("\\u{:04x}", u32::from(character)));
    print_raw((escaped + "\n").as_bytes())
}

pub fn printable(text: &str) -> String {
    escape(text, |_| true, |character| character.escape_default().to_string())
}

fn escape(text: &str, applies: impl Fn(char) -> bool, spell: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // These reorder the text around them, so that one name can pass for another.
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() || reorders) && applies(character) {
            escaped.push_str(&spell(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Lines up rows under a header. The columns in `numeric` align right.
pub fn table<const N: usize>(
    header: [&str; N],
    numeric: &[usize],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numeric.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}

/// Lines up values beside their labels.
pub fn pairs<const N: usize>(pairs: [(&str, String); N]) -> Vec<String> {
    let width = pairs.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    pairs.into_iter().map(|(label, value)| format!("{label:width$}  {value}")).collect()
}

/// In the form that editors and CI systems link to its line.
pub fn describe_diagnostic(diagnostic: &Diagnostic, file: Option<&Path>) -> Vec<String> {
    let place = match (file, diagnostic.line) {
        (Some(file), Some(line)) => format!("{}:{line}: ", file.display()),
        (Some(file), None) => format!("{}: ", file.display()),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    };
    let finding = format!("{place}{}: {}", word(&diagnostic.severity), diagnostic.message);
    [finding].into_iter().chain(diagnostic.hint.iter().map(|hint| format!("  {hint}"))).collect()
}

/// An enum's name on the wire, so that text and JSON use the same words.
pub fn word(value: &impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(Value::String(word)) => word,
        _ => String::new(),
    }
}

/// Unknown is a dash, never 0.
pub fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub fn time(unix_milliseconds: i64) -> String {
    // RFC 3339 has no year after 9999, and a publisher can put any number in a header.
    const LAST: i64 = 253_402_300_799_000;
    let since_epoch = std::time::Duration::from_millis(unix_milliseconds.clamp(0, LAST).unsigned_abs());
    humantime::format_rfc3339_seconds(std::time::UNIX_EPOCH + since_epoch).to_string()
}
