//! Walks a TOML document, noting each problem with its line and going on. Serde would stop at the first.

use toml_edit::{Document, Item, TableLike, Value};

use crate::Keyword;
use crate::diagnostic::{Diagnostic, nearest};
use crate::solution::Element;

/// A value with its key and its place, whichever of TOML's spellings it has.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub key: &'a str,
    pub offset: usize,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Table(&'a dyn TableLike),
    Tables(&'a toml_edit::ArrayOfTables),
    Value(&'a Value),
}

impl<'a> Node<'a> {
    pub fn root(document: &'a Document<&str>) -> Self {
        Self { key: "", offset: 0, content: Content::Table(document.as_table()) }
    }

    pub fn value(self) -> Option<&'a Value> {
        if let Content::Value(value) = self.content { Some(value) } else { None }
    }

    pub fn is_table(self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    /// The entry of a table with this key, or the item of a list with this index.
    pub fn child(self, key: &str) -> Option<Self> {
        let Content::Table(table) = self.content else { return self.items()?.get(key.parse::<usize>().ok()?).copied() };
        let (key, item) = table.get_key_value(key)?;
        let content = match item {
            Item::Table(table) => Content::Table(table),
            Item::ArrayOfTables(tables) => Content::Tables(tables),
            Item::Value(value) => Content::of(value),
            Item::None => return None,
        };
        Some(Self { key: key.get(), offset: key.span().map_or(self.offset, |span| span.start), content })
    }

    pub fn items(self) -> Option<Vec<Self>> {
        let item = |span: Option<std::ops::Range<usize>>, content| Self {
            key: self.key,
            offset: span.map_or(self.offset, |span| span.start),
            content,
        };
        match self.content {
            Content::Tables(tables) => Some(tables.iter().map(|it| item(it.span(), Content::Table(it))).collect()),
            Content::Value(Value::Array(values)) => {
                Some(values.iter().map(|it| item(it.span(), Content::of(it))).collect())
            }
            _ => None,
        }
    }

    fn scalar(self) -> Option<String> {
        match self.value()? {
            Value::String(text) => Some(text.value().clone()),
            Value::Integer(number) => Some(number.value().to_string()),
            Value::Float(number) => Some(format!("{:?}", number.value())),
            Value::Boolean(switch) => Some(switch.value().to_string()),
            _ => None,
        }
    }
}

impl<'a> Content<'a> {
    fn of(value: &'a Value) -> Self {
        value.as_inline_table().map_or(Self::Value(value), |table| Self::Table(table))
    }
}

pub(super) struct Reader {
    line_ends: Vec<usize>,
    /// The element being read, which new problems point at.
    pub element: Element,
    pub diagnostics: Vec<Diagnostic>,
    /// The offsets of elements that have no key to find them by.
    pub places: std::collections::HashMap<Element, usize>,
}

impl Reader {
    pub fn new(text: &str) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { line_ends, element: Element::Solution, diagnostics: Vec::new(), places: Default::default() }
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    pub fn report(&mut self, offset: usize, diagnostic: Diagnostic) {
        self.diagnostics.push(Diagnostic { line: Some(self.line(offset)), ..diagnostic });
    }

    pub fn invalid(&mut self, node: Node, message: impl Into<String>) {
        self.report(node.offset, Diagnostic::error("invalid_value", &self.element, message).key(node.key));
    }

    fn expect<T>(&mut self, node: Node, found: Option<T>, expected: &str) -> Option<T> {
        if found.is_none() {
            self.invalid(node, format!("{} must be {expected}", node.key));
        }
        found
    }

    /// The entries of a table whose keys are the author's own names.
    pub fn entries<'a>(&mut self, node: Option<Node<'a>>) -> Vec<Node<'a>> {
        let Some(node) = node else { return Vec::new() };
        let table = if let Content::Table(table) = node.content { Some(table) } else { None };
        let table = self.expect(node, table, "a table");
        table.into_iter().flat_map(|table| table.iter()).filter_map(|(key, _)| node.child(key)).collect()
    }

    /// Checks that a node is a table with none but the known keys.
    pub fn table(&mut self, node: Node, known: &[&str]) {
        for entry in self.entries(Some(node)).into_iter().filter(|entry| !known.contains(&entry.key)) {
            let hint = match entry.key.to_lowercase().as_str() {
                "password" | "passphrase" => format!(
                    "A solution holds no secrets. Name an environment variable with {}_env.",
                    entry.key.to_lowercase()
                ),
                "routing_key" if known.contains(&"key") => "Here it is called key.".into(),
                _ if crate::transport::Transport::KEYS.contains(&entry.key) && known.contains(&"transport") => {
                    format!("It is a transport property: put it under [topics.{}.transport].", node.key)
                }
                _ if entry.is_table()
                    && matches!(
                        self.element,
                        Element::Exchange { .. } | Element::Queue { .. } | Element::Policy { .. }
                    ) =>
                {
                    format!("A name with a dot needs quotes: \"{}.{}\".", node.key, entry.key)
                }
                _ => format!("Did you mean \"{}\"?", nearest(entry.key, known.iter().copied()).unwrap_or_default()),
            };
            let message = format!("Unknown key \"{}\" in {}", entry.key, self.element);
            self.report(
                entry.offset,
                Diagnostic::error("unknown_key", &self.element, message).key(entry.key).hint(hint),
            );
        }
    }

    pub fn list<'a>(&mut self, node: Option<Node<'a>>) -> Vec<Node<'a>> {
        node.and_then(|node| self.expect(node, node.items(), "a list in square brackets")).unwrap_or_default()
    }

    pub fn text(&mut self, node: Option<Node>) -> Option<String> {
        let node = node?;
        self.expect(node, node.value().and_then(Value::as_str).map(String::from), "text in double quotes")
    }

    pub fn texts(&mut self, node: Option<Node>) -> Vec<String> {
        self.list(node).into_iter().filter_map(|item| self.text(Some(item))).collect()
    }

    /// A string, number or boolean as text.
    pub fn scalar(&mut self, node: Node) -> Option<String> {
        self.expect(node, node.scalar(), "a single value")
    }

    /// Reads a single value through its text, so that `20` and `"20"` are the same.
    pub fn parsed<T>(&mut self, node: Option<Node>, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let node = node?;
        let text = self.scalar(node)?;
        parse(text.trim()).map_err(|reason| self.invalid(node, format!("{}: {reason}", node.key))).ok()
    }

    pub fn keyword<K: Keyword>(&mut self, node: Option<Node>) -> Option<K> {
        self.parsed(node, K::from_word)
    }

    pub fn switch(&mut self, node: Option<Node>) -> Option<bool> {
        self.parsed(node, |text| {
            text.to_lowercase().parse().map_err(|_| format!("\"{text}\" is neither true nor false"))
        })
    }

    pub fn number<N: std::str::FromStr>(&mut self, node: Option<Node>) -> Option<N> {
        self.parsed(node, |text| text.parse().map_err(|_| format!("\"{text}\" is not a whole number in its range")))
    }
}
