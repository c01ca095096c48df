//! Text that is part of the program, such as a label, and that another process may also read from an answer.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer};

/// Under this name serde does not try to borrow it from its input.
pub type Phrase = &'static str;

pub fn one<'de, D: Deserializer<'de>>(input: D) -> Result<Phrase, D::Error> {
    String::deserialize(input).map(keep)
}

pub fn many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Phrase>, D::Error> {
    Ok(Vec::deserialize(input)?.into_iter().map(keep).collect())
}

/// Each is kept once, for good. There are only as many as the other process has in its code.
fn keep(text: String) -> Phrase {
    static KEPT: Mutex<BTreeSet<Phrase>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let phrase = kept.get(&*text).copied().unwrap_or_else(|| text.leak());
    kept.insert(phrase);
    phrase
}
