//! The solution file: TOML for import, export and Git. Saved revisions are kept in the same form.

mod alerts;
mod conditions;
mod groups;
mod links;
mod node;
mod plain;
mod read;
mod routing_tests;
mod write;

use toml_edit::Document;

use self::node::{Node, Reader};
pub use self::write::write;
use crate::condition::Condition;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::solution::{Element, Solution};
use crate::validate::{TEST_FAILED, validate};

pub const FORMAT: i64 = 1;

/// Reads a file that someone wrote, and reports every problem in it at once, in the order of their lines.
pub fn check(text: &str) -> Checked {
    if let Some(refusal) = too_large(text) {
        return Checked { solution: None, diagnostics: vec![refusal] };
    }
    let mut reader = Reader::new(text);
    let document = parse_toml(text, &mut reader);
    let solution = document.as_ref().and_then(|document| {
        let root = Node::root(document);
        let solution = read::solution(&mut reader, root)?;
        // An element that could not be read whole would get complaints about what was left out.
        let damaged: std::collections::HashSet<_> = reader.diagnostics.iter().map(|it| it.element.clone()).collect();
        for mut diagnostic in validate(&solution) {
            if damaged.is_empty()
                || (diagnostic.is_error() && diagnostic.code != TEST_FAILED && !damaged.contains(&diagnostic.element))
            {
                let offset = reader.places.get(&diagnostic.element).copied();
                diagnostic.line = Some(reader.line(offset.unwrap_or_else(|| locate(root, &diagnostic))));
                reader.diagnostics.push(diagnostic);
            }
        }
        Some(solution)
    });
    let mut diagnostics = reader.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.line);
    let is_fatal = |diagnostic: &Diagnostic| diagnostic.is_error() && diagnostic.code != TEST_FAILED;
    Checked { solution: solution.filter(|_| !diagnostics.iter().any(is_fatal)), diagnostics }
}

pub(crate) fn too_large(text: &str) -> Option<Diagnostic> {
    let message = format!("The file has {} bytes, and the limit is {} MiB", text.len(), limits::FILE_BYTES >> 20);
    (text.len() > limits::FILE_BYTES).then(|| Diagnostic::error("too_large", &Element::Solution, message))
}

#[derive(Debug)]
pub struct Checked {
    /// None when any diagnostic is an error, but for a failing routing test: the designer is the place to mend that.
    pub solution: Option<Solution>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads what [`write`] wrote. It does not validate, because a saved design may be unfinished.
pub fn parse(text: &str) -> Result<Solution, Vec<Diagnostic>> {
    let mut reader = Reader::new(text);
    let solution =
        parse_toml(text, &mut reader).and_then(|document| read::solution(&mut reader, Node::root(&document)));
    solution.filter(|_| reader.diagnostics.is_empty()).ok_or(reader.diagnostics)
}

/// Reads one condition as a file has it inline: `{ json = "$.total", op = ">=", value = 500 }`.
pub fn parse_condition(text: &str) -> Result<Condition, Vec<Diagnostic>> {
    let text = format!("condition = {}", text.trim());
    let mut reader = Reader::new(&text);
    let condition = parse_toml(&text, &mut reader).and_then(|document| {
        reader.table(Node::root(&document), &["condition"]);
        Some(conditions::read(&mut reader, Node::root(&document).child("condition")?))
    });
    condition.filter(|_| reader.diagnostics.is_empty()).ok_or(reader.diagnostics)
}

fn parse_toml<'a>(text: &'a str, reader: &mut Reader) -> Option<Document<&'a str>> {
    // The parser's own rendering quotes the line, which may hold a password that should not be there.
    let report = |error: toml_edit::TomlError| {
        let message = format!("This is not valid TOML: {}", error.message().trim().replace('\n', ", "));
        let hint = "A solution file is TOML, with text in straight double quotes: name = \"Shop\".";
        let diagnostic = Diagnostic::error("syntax", &Element::Solution, message).hint(hint);
        reader.report(error.span().map_or(0, |span| span.start), diagnostic);
    };
    Document::parse(text).map_err(report).ok()
}

/// The offset of the deepest thing in the file that a diagnostic points at.
fn locate(root: Node, diagnostic: &Diagnostic) -> usize {
    let key: Vec<_> = diagnostic.key.iter().flat_map(|key| key.split('.')).collect();
    let parents = match &diagnostic.element {
        Element::Solution | Element::Binding { .. } => vec![vec![]],
        Element::Exchange { name } => vec![vec!["exchanges", name]],
        Element::Queue { name } => vec![vec!["queues", name]],
        Element::Policy { name } => vec![vec!["policies", name]],
        Element::Party { name } => vec![vec!["parties", name]],
        Element::Condition { name } => vec![vec!["conditions", name]],
        Element::Group { name } => vec![vec!["groups", name]],
        Element::Link { name } => vec![vec!["links", name]],
        Element::Test { name } => vec![vec!["tests", name]],
        Element::Channel { name } => vec![vec!["channels", name]],
        Element::Alert { name } => vec![vec!["alerts", name]],
        Element::Topic { name } => {
            let in_group = diagnostic.group.iter().map(|group| vec!["groups", group, "topics", name]);
            in_group.chain([vec!["topics", name, "transport"], vec!["topics", name]]).collect()
        }
    };
    let find = |path: &[&str]| path.iter().try_fold(root, |node, key| node.child(key));
    let exact = parents.iter().filter(|_| !key.is_empty()).find_map(|parent| find(&[parent, &key[..]].concat()));
    exact.or_else(|| find(parents.last()?)).map_or(0, |node| node.offset)
}
