//! Follows `$ref` within one document. Nothing is ever fetched, from the network or from a file.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// References followed in a row.
const CHAIN: usize = 32;

pub(super) enum Broken<'a> {
    Remote(&'a str),
    Dangling(&'a str),
    Endless(&'a str),
}

impl std::fmt::Display for Broken<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Remote(target) => write!(
                f,
                "{} is outside this file, and nothing is fetched. Bundle the document into one file",
                shown(target)
            ),
            Self::Dangling(target) => write!(f, "{target:.200} leads nowhere"),
            Self::Endless(target) => write!(f, "{target:.200} leads to itself, or through more than {CHAIN} others"),
        }
    }
}

/// An address may have a login or a token in it.
fn shown(target: &str) -> String {
    let path = target.split(['?', '#']).next().unwrap_or_default();
    match path.split_once("//").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}//{rest:.200}"),
        None => format!("{path:.200}"),
    }
}

/// What a value is, or refers to.
pub(super) fn resolve<'a>(document: &'a Value, value: &'a Value) -> Result<&'a Value, Broken<'a>> {
    follow(document, value, &mut { CHAIN })
}

fn follow<'a>(document: &'a Value, value: &'a Value, left: &mut usize) -> Result<&'a Value, Broken<'a>> {
    let Some(target) = value["$ref"].as_str() else { return Ok(value) };
    let pointer = percent_decode_str(target.strip_prefix('#').ok_or(Broken::Remote(target))?).decode_utf8_lossy();
    *left = left.checked_sub(1).ok_or(Broken::Endless(target))?;
    // A pointer may pass through another reference on its way.
    let mut found = document;
    for part in pointer.split('/').skip(1) {
        found = follow(document, found.pointer(&format!("/{part}")).ok_or(Broken::Dangling(target))?, left)?;
    }
    Ok(found)
}

/// Why each that is local and broken is so, and the targets of those that are remote.
pub(super) fn survey(document: &Value) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut broken, mut remote, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![(document, false)]);
    while let Some((value, is_apart)) = waiting.pop() {
        // A schema with an id refers to its own parts, and not to the document's.
        let is_apart = is_apart || value["$id"].is_string();
        match resolve(document, value) {
            Err(Broken::Remote(target)) => drop(remote.insert(shown(target))),
            Err(fault) if !is_apart => drop(broken.insert(format!("The reference {fault}"))),
            _ => {}
        }
        // What an example holds is data.
        let fields = value.as_object().into_iter().flatten().filter(|(key, _)| *key != "examples").map(|(_, it)| it);
        waiting.extend(value.as_array().into_iter().flatten().chain(fields).map(|it| (it, is_apart)));
    }
    (broken, remote)
}
