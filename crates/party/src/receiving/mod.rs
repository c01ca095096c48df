//! Receiving: keeps as many consumers running as the design asks for, and stops them.

mod consumer;
mod duplicates;
mod handling;
mod source;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use futures::StreamExt;
use futures::future::BoxFuture;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::consumer::Consumer;
pub(crate) use self::duplicates::Duplicates;
pub(crate) use self::source::Source;
use crate::shared::Shared;
use crate::{Error, Failure, Incoming, locked};

type Handler = Box<dyn Fn(Incoming) -> BoxFuture<'static, Result<(), Failure>> + Send + Sync>;

/// From one call of `receive` until its last consumer has gone.
pub(crate) struct Reception {
    handler: Handler,
    quota: Option<Quota>,
    is_attached: AtomicBool,
    stop: CancellationToken,
    ended: CancellationToken,
}

struct Quota {
    /// One for each message that may still be begun.
    turns: Semaphore,
    unfinished: AtomicU64,
}

impl Reception {
    pub fn is_running(&self) -> bool {
        self.is_attached.load(Relaxed) && !self.ended.is_cancelled()
    }

    pub async fn ended(&self) {
        self.ended.cancelled().await;
    }
}

pub(crate) async fn start(shared: &Arc<Shared>, handler: Handler, count: Option<u64>) -> Result<Arc<Reception>, Error> {
    let quota = count.map(|count| Quota {
        turns: Semaphore::new(count.min(Semaphore::MAX_PERMITS as u64) as usize),
        unfinished: count.into(),
    });
    let reception = Arc::new(Reception {
        handler,
        quota,
        is_attached: false.into(),
        stop: CancellationToken::new(),
        ended: shared.ended.child_token(),
    });
    match &mut *locked(&shared.reception) {
        _ if shared.ended.is_cancelled() => return Err(Error::Drained),
        Some(current) if !current.ended.is_cancelled() => return Err(Error::AlreadyReceiving),
        current => *current = Some(reception.clone()),
    }
    if reception.quota.as_ref().is_some_and(|quota| quota.unfinished.load(Relaxed) == 0) {
        reception.stop.cancel();
    }
    // Each of the first consumers sends its error, or drops its sender once it is attached.
    let (attaching, mut errors) = mpsc::unbounded_channel();
    shared.spawn(supervise(shared.clone(), reception.clone(), Some(attaching)));
    match errors.recv().await {
        None => {
            reception.is_attached.store(true, Relaxed);
            Ok(reception)
        }
        Some(error) => {
            stop(shared).await;
            Err(error)
        }
    }
}

pub(crate) async fn stop(shared: &Shared) {
    let current = locked(&shared.reception).clone();
    if let Some(reception) = current {
        reception.stop.cancel();
        reception.ended().await;
        // A handler may hold the party, which could then never be dropped.
        locked(&shared.reception).take_if(|current| Arc::ptr_eq(current, &reception));
    }
}

/// A consumer ends itself when the design no longer has it.
async fn supervise(
    shared: Arc<Shared>,
    reception: Arc<Reception>,
    mut attaching: Option<mpsc::UnboundedSender<Error>>,
) {
    let _ended = reception.ended.clone().drop_guard();
    let (mut orders, mut consumers, mut running) = (shared.orders.subscribe(), JoinSet::new(), HashSet::new());
    while !reception.stop.is_cancelled() {
        let rules = orders.borrow_and_update().rules.clone();
        for topic in rules.topics.values().filter(|topic| topic.is_received()) {
            for index in (0..topic.transport.consumers).filter(|index| running.insert((topic.name.clone(), *index))) {
                let consumer =
                    Consumer { shared: shared.clone(), reception: reception.clone(), topic: topic.name.clone(), index };
                consumers.spawn(consumer.run(attaching.clone()));
            }
        }
        attaching = None;
        tokio::select! {
            Some(Ok(place)) = consumers.join_next() => drop(running.remove(&place)),
            _ = orders.changed() => {}
            () = reception.stop.cancelled() => {}
        }
    }
    drop(attaching);
    futures::stream::poll_fn(|context| consumers.poll_join_next(context)).count().await;
}
