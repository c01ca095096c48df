//! What it means for a message to match a search, and the words under which an index must file it.
//!
//! A search finds its text as typed, in any case, wherever that starts a word. The index only narrows down which
//! messages to look at, so the result is the same with and without it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};
use serde_json_path::JsonPath;

use crate::condition::check_expression;
use crate::limits;

/// Longer words are filed under their start.
const WORD_CHARACTERS: usize = 32;
/// No word starts further than this many bytes into another.
const LAST_START: usize = 64;

#[derive(Debug, Clone)]
pub struct Needle {
    text: String,
    regex: Regex,
    is_anywhere: bool,
}

/// What an index can say about a needle.
pub struct Lookup {
    /// A match has them all.
    pub words: Vec<String>,
    /// The last may be the start of a longer word.
    pub is_open: bool,
    /// Whatever has them is a match.
    pub is_exact: bool,
}

impl Needle {
    /// `is_anywhere` also finds it in the middle of a word.
    pub fn new(text: &str, is_anywhere: bool) -> Result<Self, String> {
        if text.len() > limits::SEARCH_BYTES {
            return Err(format!("a search has at most {} bytes", limits::SEARCH_BYTES));
        }
        let regex = RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build();
        Ok(Self { text: text.into(), regex: regex.map_err(|error| error.to_string())?, is_anywhere })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.is_in_as_written(text) || unescaped(text).is_some_and(|plain| self.is_in_as_written(&plain))
    }

    fn is_in_as_written(&self, text: &str) -> bool {
        let mut from = 0;
        while let Some(found) = self.regex.find_at(text, from) {
            if self.is_anywhere || is_start(text, found.start()) {
                return true;
            }
            from = text.ceil_char_boundary(found.start() + 1);
        }
        false
    }

    /// None where an index cannot help.
    pub fn lookup(&self) -> Option<Lookup> {
        let words: Vec<_> = words(&self.text).map(|(_, word)| word).collect();
        let is_exact = words == [&self.text] && self.text.chars().count() <= WORD_CHARACTERS;
        let is_open = self.text.ends_with(char::is_alphanumeric);
        let words = words.into_iter().map(|word| filed(word).collect()).collect::<Vec<_>>();
        (!self.is_anywhere && !words.is_empty()).then_some(Lookup { words, is_open, is_exact })
    }
}

/// Appends the words of a text, each followed by a space.
pub fn add_words(text: &str, list: &mut String) {
    for text in unescaped(text).as_deref().into_iter().chain([text]) {
        for (at, word) in words(text) {
            for start in starts(word, text[..at].ends_with('\\')) {
                list.extend(filed(&word[start..]));
                list.push(' ');
            }
        }
    }
}

/// Many writers of JSON spell `ü` as `\u00fc`, and .NET also does so with quotes. None if there is no such escape.
fn unescaped(text: &str) -> Option<String> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:\\u[0-9A-Fa-f]{4})+").expect("it is fixed"));
    let read =
        |found: &Captures| serde_json::from_str(&format!("\"{}\"", &found[0])).unwrap_or_else(|_| found[0].to_owned());
    match ESCAPES.replace_all(text, read) {
        Cow::Owned(plain) => Some(plain),
        Cow::Borrowed(_) => None,
    }
}

/// A character of a script that is written without spaces is a word of its own.
pub(crate) fn stands_alone(c: char) -> bool {
    c >= '\u{e00}' && !c.is_lowercase() && !c.is_uppercase()
}

fn joins(c: char) -> bool {
    c.is_alphanumeric() && !stands_alone(c)
}

fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(char::is_alphanumeric)?;
        let length = text[start..].find(|c| !joins(c)).unwrap_or(text.len() - start);
        from = text.ceil_char_boundary(start + length.max(1));
        Some((start, &text[start..from]))
    })
}

/// Also within `SocketTimeoutException` and `ORD98765`, and after the `\n` of JSON. None follows a digit, or every hex id
/// would fill the index.
fn starts(word: &str, is_escaped: bool) -> impl Iterator<Item = usize> {
    let pairs = word.chars().zip(word.char_indices().skip(1));
    let inner = pairs.take_while(|&(before, (at, _))| before.is_alphabetic() && at <= LAST_START).filter(
        move |&(before, (at, c))| {
            (before.is_lowercase() && c.is_uppercase()) || c.is_numeric() || (is_escaped && at == 1)
        },
    );
    std::iter::once(0).chain(inner.map(|(_, (at, _))| at))
}

fn is_start(text: &str, at: usize) -> bool {
    if !text[at..].starts_with(joins) {
        return true;
    }
    let near = text.floor_char_boundary(at.saturating_sub(LAST_START + 1));
    let word = near + text[near..at].trim_end_matches(joins).len();
    let end = text.ceil_char_boundary(at + 1);
    starts(&text[word..end], text[..word].ends_with('\\')).any(|start| word + start == at)
}

fn filed(word: &str) -> impl Iterator<Item = char> {
    // Through upper case, so that both forms of sigma are one.
    word.chars().take(WORD_CHARACTERS).map(|c| {
        if c.is_ascii() {
            return c.to_ascii_lowercase();
        }
        let upper = Some(c.to_uppercase()).filter(|upper| upper.len() == 1).and_then(|mut upper| upper.next());
        Some(upper.unwrap_or(c).to_lowercase())
            .filter(|lower| lower.len() == 1)
            .and_then(|mut it| it.next())
            .unwrap_or(c)
    })
}

/// A JSONPath that must find something, such as `$.lines[?@.sku == 'A']`, or a test such as `$.total > 100`.
#[derive(Debug, Clone)]
pub struct JsonFilter(JsonPath);

impl JsonFilter {
    pub fn new(text: &str) -> Result<Self, String> {
        check_expression(text)?;
        let unquoted = text.split(['"', '\'']).step_by(2);
        if unquoted.flat_map(|part| part.split(|c: char| !c.is_ascii_digit())).any(|digits| digits.len() > 15) {
            return Err("JSONPath rounds a number of more than 15 digits. Search for it as text".into());
        }
        // As the filter of the root's children, a test takes all of them or none.
        let path = JsonPath::parse(text).or_else(|error| JsonPath::parse(&format!("$[?{text}]")).map_err(|_| error));
        path.map(Self).map_err(|error| {
            format!("{text:?} is neither a JSONPath such as $.coupon nor a test such as $.currency == 'EUR': {error}")
        })
    }

    pub fn accepts(&self, body: &[u8]) -> bool {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        serde_json::from_slice(body).is_ok_and(|json| !self.0.query(&json).is_empty())
    }
}
