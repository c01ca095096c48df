//! A problem with a design, pointing at the element that has it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::edit::Edit;
use crate::keyword::keywords;
use crate::phrase::{self, Phrase};
use crate::solution::Element;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stays the same between releases, unlike the message.
    #[serde(deserialize_with = "phrase::one")]
    pub code: Phrase,
    pub message: String,
    pub hint: Option<String>,
    pub element: Element,
    /// The property at fault: a key, or a key and an index such as `receive.2`.
    pub key: Option<String>,
    /// Set when only this group has the problem.
    pub group: Option<String>,
    /// Set when the design came from a file.
    pub line: Option<usize>,
    pub fix: Option<Box<Fix>>,
}

/// An edit that removes a problem.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Fix {
    pub label: String,
    pub edit: Edit,
}

keywords!(Severity { Error = "error", Warning = "warning" });

impl Diagnostic {
    pub fn error(code: &'static str, element: &Element, message: impl Into<String>) -> Self {
        let group = if let Element::Group { name } = element { Some(name.clone()) } else { None };
        let (message, element) = (message.into(), element.clone());
        Self { severity: Severity::Error, code, message, hint: None, element, key: None, group, line: None, fix: None }
    }

    pub fn warning(code: &'static str, element: &Element, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, element, message) }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn fix(self, label: impl Into<String>, edit: Edit) -> Self {
        Self { fix: Some(Box::new(Fix { label: label.into(), edit })), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn concerns(&self, group: &str) -> bool {
        self.group.as_deref().is_none_or(|only| only == group)
    }
}

/// The known word that a mistyped one most likely stands for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored = known.into_iter().map(|known| (strsim::jaro_winkler(&word, &known.to_lowercase()), known));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}
