//! Applies the parts of a filter that read contents: the search and the JSONPath.
//!
//! A message as it was collected never changes, so it is read once for a search and the verdict is remembered. That
//! makes the next page, the groups and the chart cheap. Edits and notes are few, and are read every time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use harebell_model::search::{JsonFilter, Needle};
use harebell_store::failed::{Candidates, Content, FailedFilter, Query};
use harebell_store::groups::GroupKey;
use roaring::RoaringTreemap;

use super::contents::Payload;
use super::resubmit::claims;
use super::{aside, index};
use crate::engine::Shared;
use crate::error::{ApiError, Result};
use crate::jobs::locked;

const REMEMBERED: usize = 16;

#[derive(Default)]
pub(crate) struct Searcher {
    /// The last to be used comes first.
    recent: Mutex<VecDeque<(Terms, SharedVerdicts)>>,
}

type Terms = (Option<String>, bool, Option<String>);
type SharedVerdicts = Arc<tokio::sync::Mutex<Verdicts>>;

#[derive(Default)]
struct Verdicts {
    read: RoaringTreemap,
    passed: RoaringTreemap,
}

impl Searcher {
    fn verdicts(&self, filter: &FailedFilter) -> SharedVerdicts {
        let (terms, mut recent) =
            ((filter.search.clone(), filter.anywhere, filter.json_path.clone()), locked(&self.recent));
        let known = recent.iter().position(|(known, _)| *known == terms).and_then(|at| recent.remove(at));
        let verdicts = known.map(|(_, verdicts)| verdicts).unwrap_or_default();
        recent.truncate(REMEMBERED - 1);
        recent.push_front((terms, verdicts.clone()));
        verdicts
    }
}

/// The whole of a filter, ready for the store.
pub(super) async fn query<'a>(engine: &Shared, key: &'a GroupKey, filter: &'a FailedFilter) -> Result<Query<'a>> {
    claims::recover(engine).await?;
    let plain = Query::new(key, filter, None);
    let Some(criteria) = Criteria::of(filter)?.map(Arc::new) else { return Ok(plain) };
    let (started, lookup) = (Instant::now(), criteria.needle.as_ref().and_then(Needle::lookup));
    let Candidates { indexed, unindexed, touched } = engine.store.candidates(&plain, lookup.as_ref()).await?;
    let has_read_past_index = lookup.is_some() && !unindexed.is_empty();
    let (mut found, mut doubtful) = (set(indexed), set(unindexed));
    if criteria.json.is_some() || !lookup.is_some_and(|lookup| lookup.is_exact) {
        doubtful |= std::mem::take(&mut found);
    }

    let verdicts = engine.searcher.verdicts(filter);
    let mut verdicts = verdicts.lock().await;
    let unread = &doubtful - &verdicts.read;
    let passed = sift(engine, &unread, &criteria, false).await?;
    verdicts.read |= unread;
    verdicts.passed |= passed;
    found |= doubtful & &verdicts.passed;
    drop(verdicts);
    found |= sift(engine, &(set(touched) - &found), &criteria, true).await?;

    if has_read_past_index && !engine.parties.is_lasting() {
        index::spend(engine, started.elapsed()).await;
    }
    Ok(Query::new(key, filter, Some(&ids(&found))))
}

async fn sift(
    engine: &Shared,
    messages: &RoaringTreemap,
    criteria: &Arc<Criteria>,
    as_edited: bool,
) -> Result<RoaringTreemap> {
    let (ids, mut passed) = (ids(messages), RoaringTreemap::new());
    let mut rest = &ids[..];
    let mut contents = Vec::new();
    while !rest.is_empty() || !contents.is_empty() {
        if engine.stopping.is_cancelled() {
            return Err(ApiError::cancelled());
        }
        let criteria = criteria.clone();
        let judging = aside(move || {
            let passing = contents
                .into_iter()
                .filter_map(|it: Content| Some(it.id as u64).filter(|_| criteria.accept(it, as_edited)));
            passing.collect::<Vec<_>>()
        });
        let (passing, next) = tokio::join!(judging, engine.store.next_contents(&mut rest));
        passed.extend(passing?);
        contents = next?;
    }
    Ok(passed)
}

fn set(ids: Vec<i64>) -> RoaringTreemap {
    ids.into_iter().map(|id| id as u64).collect()
}

fn ids(set: &RoaringTreemap) -> Vec<i64> {
    set.iter().map(|id| id as i64).collect()
}

pub(super) struct Criteria {
    needle: Option<Needle>,
    json: Option<JsonFilter>,
}

impl Criteria {
    /// None for a filter that reads no contents.
    pub fn of(filter: &FailedFilter) -> Result<Option<Self>> {
        let [search, path] =
            [&filter.search, &filter.json_path].map(|it| it.as_deref().map(str::trim).filter(|it| !it.is_empty()));
        let needle =
            search.map(|text| Needle::new(text, filter.anywhere)).transpose().map_err(ApiError::invalid_request)?;
        let json = path.map(JsonFilter::new).transpose().map_err(ApiError::invalid_request)?;
        Ok((needle.is_some() || json.is_some()).then_some(Self { needle, json }))
    }

    fn accept(&self, content: Content, as_edited: bool) -> bool {
        let note = content.note.as_deref().filter(|_| as_edited).unwrap_or_default();
        let needle = self.needle.as_ref().filter(|needle| !needle.is_in(&content.facts) && !needle.is_in(note));
        if needle.is_none() && self.json.is_none() {
            return true;
        }
        let passes = |payload: &Payload| {
            let body = payload.readable();
            needle.is_none_or(|it| it.is_in(&String::from_utf8_lossy(&body)) || it.is_in(&payload.metadata()))
                && self.json.as_ref().is_none_or(|json| json.accepts(&body))
        };
        let Ok(original) = Payload::stored(&content.properties, content.body) else { return false };
        passes(&original)
            || as_edited
                && original
                    .edited(content.edited_properties.as_deref(), content.edited_body)
                    .is_ok_and(|it| passes(&it))
    }
}
