//! Records as CSV, a field to a column.
//!
//! A spreadsheet runs a cell that looks like a formula, and rounds one that looks like a number. An apostrophe keeps such
//! a cell text, and the import takes it off again.

use std::io::{BufRead, Cursor, Read};

use serde_json::{Map, Value as Json};

use super::record::Record;
use crate::error::{ApiError, Result};

/// Their cells are JSON, and all others are text.
const JSON_COLUMNS: [&str; 8] = [
    "id",
    "format",
    "attempts",
    "possible_duplicate",
    "knows_exchange",
    "origin_candidates",
    "properties",
    "edited_properties",
];
/// Where Excel and Numbers cut a cell off.
const LONGEST_CELL: usize = 32_767;

/// It starts with the mark without which Excel does not read UTF-8.
pub(super) fn heading() -> String {
    format!(
        "\u{feff}{}\r\n",
        fields(&Record::default()).unwrap_or_default().keys().cloned().collect::<Vec<_>>().join(",")
    )
}

pub(super) fn line(record: &Record) -> Result<String> {
    let cells = fields(record)?.into_iter().map(|(name, value)| match value {
        Json::Null => String::new(),
        // An empty cell is no edit at all.
        Json::String(text) if name == "edited_body" && text.is_empty() => "'".into(),
        Json::String(text) if !name.ends_with("_at") && could_be_misread(&text) => format!("'{text}"),
        Json::String(text) => text,
        json => json.to_string(),
    });
    // Quoted always, since a spreadsheet that splits at semicolons would start a cell within one.
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.quote_style(csv::QuoteStyle::Always).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(cells).map_err(ApiError::internal)?;
    String::from_utf8(writer.into_inner().map_err(ApiError::internal)?).map_err(ApiError::internal)
}

fn fields(record: &Record) -> Result<Map<String, Json>> {
    serde_json::to_value(record).and_then(serde_json::from_value).map_err(ApiError::internal)
}

fn could_be_misread(text: &str) -> bool {
    let start = text.trim_start();
    text.starts_with(['\t', '\r', '\n'])
        || start.starts_with(|c: char| c.is_numeric() || "=+-@'.($＝＋－＠".contains(c))
        || ["true", "false"].iter().any(|word| start.trim_end().eq_ignore_ascii_case(word))
}

/// Each with the number of its row.
pub(super) fn records(
    mut input: impl BufRead,
) -> std::result::Result<impl Iterator<Item = (u64, std::result::Result<Record, String>)>, String> {
    // The names hold none of these, so the first is the one that the spreadsheet saved with.
    let mut first = Vec::new();
    input.read_until(b'\n', &mut first).map_err(|error| error.to_string())?;
    let delimiter = first.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(Cursor::new(first).chain(input));
    let columns: Vec<_> =
        reader.headers().map_err(|error| error.to_string())?.iter().map(|name| name.trim().to_lowercase()).collect();
    if let Some(missing) = ["source_queue", "body"].iter().find(|name| !columns.iter().any(|column| column == *name)) {
        return Err(format!("the first line must name the columns, and it has no {missing}"));
    } else if let Some((_, twice)) =
        columns.iter().enumerate().find(|(at, name)| !name.is_empty() && columns[..*at].contains(name))
    {
        return Err(format!("there are two columns {twice}"));
    }
    Ok((2..).zip(reader.into_records()).filter_map(move |(number, row)| match row {
        Ok(row) if row.iter().all(|cell| cell.trim().is_empty()) => None,
        Ok(row) => Some((number, record(&columns, &row))),
        Err(error) => Some((number, Err(error.to_string()))),
    }))
}

fn record(columns: &[String], row: &csv::StringRecord) -> std::result::Result<Record, String> {
    // A row that is short may have lost its edit, or the end of its body.
    let named = columns.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    if row.len() < named || row.iter().skip(named).any(|cell| !cell.is_empty()) {
        return Err(format!("it has {} cells, and there are {named} columns", row.len()));
    }
    let mut fields = Map::from_iter([("body".into(), "".into())]);
    for (name, cell) in columns.iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
        if cell.len() >= LONGEST_CELL && cell.encode_utf16().count() == LONGEST_CELL {
            return Err(format!("its {name} has {LONGEST_CELL} characters, so a spreadsheet has cut it short"));
        }
        let value = match cell.trim() {
            _ if !JSON_COLUMNS.contains(&name.as_str()) => cell.strip_prefix('\'').unwrap_or(cell).into(),
            number if name == "attempts" => {
                number.parse::<u32>().map_err(|_| format!("its {name} is not a whole number"))?.into()
            }
            "TRUE" | "True" => true.into(),
            "FALSE" | "False" => false.into(),
            json => serde_json::from_str(json).map_err(|error| format!("its {name} is not JSON: {error}"))?,
        };
        fields.insert(name.clone(), value);
    }
    Record::from_json(fields.into())
}
