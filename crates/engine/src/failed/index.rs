//! Files messages in the word index. That takes longer than collecting them, so it waits for a lull.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use harebell_model::search::add_words;
use harebell_store::failed::Content;

use super::api::{IndexFailed, Indexed};
use super::aside;
use super::contents::Payload;
use crate::Engine;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::Result;
use crate::jobs::{Job, locked};

/// A message with more text is read by each search that could match it.
const TEXT_BYTES: usize = 256 << 10;
const STEP: u32 = 1_000;
const LULL: Duration = Duration::from_millis(500);
/// A batch of this many means that its mover is going as fast as it can.
const RUSH: usize = 250;

#[derive(Default)]
pub(crate) struct Indexer {
    rushed: Mutex<Option<Instant>>,
    /// Held for a step, so that two in one process do not do the same.
    turn: tokio::sync::Mutex<()>,
}

impl Indexer {
    pub fn note_batch(&self, messages: usize) {
        if messages >= RUSH {
            *locked(&self.rushed) = Some(Instant::now());
        }
    }
}

pub(crate) async fn keep_up(engine: Engine) {
    engine.stopping.run_until_cancelled(follow(&engine)).await;
}

/// It never returns, and is safe to drop.
pub(super) async fn follow(engine: &Shared) -> std::convert::Infallible {
    loop {
        let is_lull = locked(&engine.indexer.rushed).is_none_or(|at| at.elapsed() > LULL);
        match if is_lull { step(engine).await } else { Ok(0) } {
            Ok(0) => tokio::time::sleep(LULL).await,
            Ok(_) => {}
            Err(error) => {
                tracing::warn!(%error, "cannot index failed messages, so searches read them one by one");
                tokio::time::sleep(60 * LULL).await;
            }
        }
    }
}

pub(crate) async fn catch_up(context: &Context, request: IndexFailed) -> Result<Indexed> {
    let (job, backlog, mut indexed) = (Job::begin(context, request.job)?, context.store.index_backlog().await?, 0);
    loop {
        job.progress("Indexing", indexed, Some(backlog.max(indexed)));
        match job.unless_cancelled(step(context)).await? {
            0 => return Ok(Indexed { indexed }),
            count => indexed += count,
        }
    }
}

/// Where no process stays open, each search indexes for as long as it spent reading, so that they soon get quick.
pub(super) async fn spend(engine: &Shared, time: Duration) {
    let started = Instant::now();
    // The search has its result, whether or not the index can be written.
    while !engine.stopping.is_cancelled() && step(engine).await.is_ok_and(|count| count > 0) && started.elapsed() < time
    {
    }
}

async fn step(engine: &Shared) -> Result<u64> {
    let _turn = engine.indexer.turn.lock().await;
    let (large, small): (Vec<_>, Vec<_>) =
        engine.store.to_index(STEP).await?.into_iter().partition(|(_, size)| *size > TEXT_BYTES as u64);
    let small: Vec<_> = small.into_iter().map(|(id, _)| id).collect();
    let mut rest = &small[..];
    let contents = engine.store.next_contents(&mut rest).await?;
    let mut words = aside(|| contents.into_iter().map(|it| (it.id, words(it))).collect::<Vec<_>>()).await?;
    words.extend(
        large.into_iter().filter(|(id, _)| rest.first().is_none_or(|next| id < next)).map(|(id, _)| (id, None)),
    );
    words.sort_unstable_by_key(|(id, _)| *id);
    engine.store.add_words(&words).await?;
    Ok(words.len() as u64)
}

fn words(content: Content) -> Option<String> {
    let payload = Payload::stored(&content.properties, content.body).ok()?;
    let (body, metadata, mut words) = (payload.readable(), payload.metadata(), String::new());
    (body.len() + metadata.len() <= TEXT_BYTES).then(|| {
        [&content.facts, &*String::from_utf8_lossy(&body), &metadata]
            .into_iter()
            .for_each(|text| add_words(text, &mut words));
        words
    })
}
