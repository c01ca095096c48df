//! Gives the windows of a team one answer to what has the broker list its objects, so that more of them add no load.
//!
//! Scripts and the owner are always answered afresh.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use harebell_store::groups::GroupKey;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::dispatch::Context;
use crate::error::Result;
use crate::jobs::locked;
use crate::scope::Scope;

/// An answer holds for this long, or for so many times as long as it took.
const HOLDS: Duration = Duration::from_secs(10);
const REST: u32 = 10;
const MOST: usize = 256;

pub(crate) struct Answers<T>(Mutex<HashMap<Question, Arc<OnceCell<Answer<T>>>>>);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// A new revision, a deployment, an action on the broker and a refresh each make it another question.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    command: &'static str,
    group: GroupKey,
    revision: i64,
    generation: u64,
    /// The one right that a handler of a listing asks for.
    by_administrator: bool,
    rest: [u8; 32],
}

struct Answer<T> {
    outcome: Result<T>,
    until: Instant,
}

impl Context {
    pub(crate) async fn share<T: Clone>(
        &self,
        answers: &Answers<T>,
        command: &'static str,
        scope: &Scope,
        mut request: Value,
        answer: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if !self.caller.is_signed_in() {
            return answer.await;
        }
        let (target, by_administrator) = (self.target(scope).await?, self.caller.is_administrator());
        if let Some(fields) = request.as_object_mut() {
            fields.retain(|name, value| !value.is_null() && !matches!(&**name, "solution" | "group"));
        }
        let (revision, generation) = (target.revision.number, self.monitors.generation(&target));
        let rest = <sha2::Sha256 as sha2::Digest>::digest(request.to_string()).into();
        let cell = {
            let (mut answers, now) = (locked(&answers.0), Instant::now());
            answers.retain(|_, cell| cell.get().map_or(Arc::strong_count(cell) > 1, |answer| now < answer.until));
            if answers.len() >= MOST {
                answers.clear();
            }
            answers
                .entry(Question { command, group: target.key, revision, generation, by_administrator, rest })
                .or_default()
                .clone()
        };
        let answer = cell.get_or_init(async || {
            let (start, outcome) = (Instant::now(), answer.await);
            let holds = if outcome.is_ok() { HOLDS.max(REST * start.elapsed()) } else { HOLDS / 4 };
            Answer { outcome, until: Instant::now() + holds }
        });
        answer.await.outcome.clone()
    }
}
