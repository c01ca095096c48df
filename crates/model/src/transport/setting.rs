//! The types of transport properties, each read from and written as text.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Keyword;

pub(super) trait Setting: Copy {
    fn input() -> Input;
    fn parse(text: &str) -> Result<Self, String>;
    fn text(self) -> String;
}

/// The control that edits a property.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    Choice {
        #[serde(deserialize_with = "crate::phrase::many")]
        choices: Vec<crate::phrase::Phrase>,
    },
    Switch,
    Number,
    Duration,
}

impl<K: Keyword> Setting for K {
    fn input() -> Input {
        Input::Choice { choices: K::ALL.iter().map(|choice| choice.word()).collect() }
    }

    fn parse(text: &str) -> Result<Self, String> {
        K::from_word(text)
    }

    fn text(self) -> String {
        self.word().into()
    }
}

impl Setting for bool {
    fn input() -> Input {
        Input::Switch
    }

    fn parse(text: &str) -> Result<Self, String> {
        text.to_lowercase().parse().map_err(|_| format!("\"{text}\" is neither true nor false"))
    }

    fn text(self) -> String {
        self.to_string()
    }
}

impl Setting for u32 {
    fn input() -> Input {
        Input::Number
    }

    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("\"{text}\" is not a whole number from 0 to {}, in digits alone", u32::MAX))
    }

    fn text(self) -> String {
        self.to_string()
    }
}

/// A limit, or `none`, with which a group lifts a topic's limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bound(pub Option<i64>);

impl Bound {
    pub(super) const NONE: &str = "none";
}

impl Setting for Bound {
    fn input() -> Input {
        Input::Number
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case(Self::NONE) {
            return Ok(Self(None));
        }
        match text.parse() {
            Ok(limit @ 1..) => Ok(Self(Some(limit))),
            _ => Err(format!("\"{text}\" is neither a whole number above 0, in digits alone, nor \"none\"")),
        }
    }

    fn text(self) -> String {
        self.0.map_or(Self::NONE.into(), |limit| limit.to_string())
    }
}

/// A length of time in whole milliseconds, no longer than RabbitMQ can count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(u64);

impl Span {
    const LONGEST: Duration = Duration::from_secs(3_650 * 86_400);

    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds * 1_000)
    }

    pub const fn from_millis(millis: u64) -> Self {
        Self(millis)
    }

    pub const fn duration(self) -> Duration {
        Duration::from_millis(self.0)
    }

    pub const fn millis(self) -> u64 {
        self.0
    }
}

impl Setting for Span {
    fn input() -> Input {
        Input::Duration
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
            return Err(format!("\"{text}\" may mean minutes or months; write \"min\" or \"months\""));
        }
        let duration = humantime::parse_duration(&text.to_lowercase())
            .map_err(|_| format!("\"{text}\" is not a length of time with its unit, such as 30s, 5m, 2h or 1d"))?;
        if duration.is_zero() || duration > Self::LONGEST || duration.subsec_nanos() % 1_000_000 != 0 {
            return Err(format!("\"{text}\" is not a whole number of milliseconds from 1ms to 3650d"));
        }
        Ok(Self(duration.as_millis() as u64))
    }

    fn text(self) -> String {
        self.to_string()
    }
}

impl std::str::FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text)
    }
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "m"), (1_000, "s")];
        let (size, unit) = units.into_iter().find(|(size, _)| self.0.is_multiple_of(*size)).unwrap_or((1, "ms"));
        write!(f, "{}{unit}", self.0 / size)
    }
}

/// A time to live, or `never`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lifetime(pub Option<Span>);

impl Setting for Lifetime {
    fn input() -> Input {
        Input::Duration
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("never") {
            return Ok(Self(None));
        }
        Span::parse(text)
            .map(|span| Self(Some(span)))
            .map_err(|reason| format!("{reason} (for no expiry, write \"never\")"))
    }

    fn text(self) -> String {
        self.0.map_or("never".into(), Span::text)
    }
}
