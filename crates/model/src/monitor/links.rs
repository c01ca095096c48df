//! Gives each queue the figures that lie elsewhere: in its retry queue, its dead-letter queues and the database.

use std::collections::HashMap;

use super::{Picture, Purpose};

/// Collected messages with the same two queues.
#[derive(Debug, Clone)]
pub struct Collected {
    /// Where they failed, and where they were collected from.
    pub origin: Option<String>,
    pub source: String,
    pub unresolved: u64,
    pub all: u64,
}

/// Returns, for each queue, a count that rises with each failure and stands still when one is collected or resolved.
pub fn link(picture: &mut Picture, collected: &[Collected]) -> Vec<Option<u64>> {
    // A dead-letter queue that several share says nothing about any one of them, unless it is empty.
    let mut users: HashMap<String, Vec<String>> = HashMap::new();
    for queue in picture.queues.iter().filter(|queue| queue.purpose == Purpose::Work) {
        queue
            .inner
            .dead_letter_queues
            .iter()
            .for_each(|it| users.entry(it.clone()).or_default().push(queue.name.clone()));
    }
    let sole_user = |name: &str| users.get(name).filter(|users| users.len() == 1).map(|users| &users[0]);
    let mut stored: HashMap<&str, (u64, u64)> = HashMap::new();
    for it in collected {
        let origin = it.origin.as_ref().or(sole_user(&it.source)).filter(|origin| **origin != it.source);
        for queue in origin.into_iter().chain([&it.source]) {
            let (unresolved, all) = stored.entry(queue).or_default();
            (*unresolved, *all) = (*unresolved + it.unresolved, *all + it.all);
        }
    }
    let figures = picture.queues.iter().map(|queue| {
        let depth = |name: &String| picture.queue(name).map_or(Some(0), |it| it.total);
        let (targets, stored) = (&queue.inner.dead_letter_queues, stored.get(&*queue.name).copied());
        let waiting = match queue.purpose {
            Purpose::Failures => queue.total,
            Purpose::Work if !targets.is_empty() || stored.is_some() => {
                targets.iter().map(|it| depth(it).filter(|count| *count == 0 || sole_user(it).is_some())).sum()
            }
            _ => None,
        };
        let (unresolved, all) = stored.unwrap_or_default();
        let retrying = queue.inner.retry_queue.as_ref().and_then(|name| picture.queue(name)?.total);
        (retrying, waiting.map(|it| it + unresolved), waiting.map(|it| it + all))
    });
    let figures: Vec<_> = figures.collect();
    let linked = picture.queues.iter_mut().zip(figures).map(|(queue, (retrying, dead_lettered, ever))| {
        (queue.retrying, queue.dead_lettered) = (retrying, dead_lettered);
        queue.inner.is_counted_elsewhere = sole_user(&queue.name).is_some();
        queue.inner.retry_queue.take_if(|_| retrying.is_none());
        ever
    });
    linked.collect()
}
