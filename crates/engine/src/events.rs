//! What happens in this process, and who may hear of it.

use std::time::Duration;

use futures::Stream;
use harebell_model::access::{Reach, Role};
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use ts_rs::TS;

use crate::engine::Shared;
use crate::jobs::locked;
use crate::{Caller, Engine};

/// How soon a listener who has lost a right stops hearing.
const RECHECK: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    DesignChanged {
        solution: String,
    },
    FailedChanged {
        solution: String,
        group: String,
    },
    /// An alert has fired or ended, or a notification has been tried.
    AlertsChanged {
        solution: String,
        group: String,
    },
    /// Only for the user whose job it is.
    Progress {
        #[serde(skip)]
        user: Option<i64>,
        job: String,
        label: String,
        done: u64,
        total: Option<u64>,
    },
    /// Only for a user who has subscribed to an alert rule with the channel Desktop.
    Notice {
        #[serde(skip)]
        user: i64,
        title: String,
        text: String,
    },
}

impl Event {
    fn is_for(&self, caller: &Caller) -> bool {
        match self {
            Self::DesignChanged { solution } => caller.may(Role::Viewer, Reach::PartOf(solution)),
            Self::FailedChanged { solution, group } | Self::AlertsChanged { solution, group } => {
                caller.may(Role::Viewer, Reach::Group(solution, group))
            }
            Self::Progress { user, .. } => *user == caller.user_id(),
            Self::Notice { user, .. } => Some(*user) == caller.user_id(),
        }
    }
}

impl Shared {
    pub(crate) fn announce(&self, event: Event) {
        // Having no listener is no fault.
        let _ = self.events.send(event);
    }
}

impl Engine {
    /// It ends with the engine, and when the caller's token or roles change. A listener that falls behind misses
    /// events, so none is the only record of a fact.
    pub fn events(&self, caller: &Caller) -> impl Stream<Item = Event> + Send + use<> {
        let window = caller.user_id().filter(|_| caller.is_signed_in());
        locked(&self.access.windows).extend(window);
        let (engine, caller, events) = (self.clone(), caller.clone(), self.events.subscribe());
        let listener = Listener { engine, caller, events, window, rechecks: tokio::time::interval(RECHECK) };
        futures::stream::unfold(listener, async |mut listener| Some((listener.next().await?, listener)))
    }
}

struct Listener {
    engine: Engine,
    caller: Caller,
    events: Receiver<Event>,
    window: Option<i64>,
    rechecks: tokio::time::Interval,
}

impl Listener {
    async fn next(&mut self) -> Option<Event> {
        loop {
            tokio::select! {
                () = self.engine.stopping.cancelled() => return None,
                _ = self.rechecks.tick() => self.engine.is_still(&self.caller).await.then_some(())?,
                event = self.events.recv() => match event {
                    Ok(event) if event.is_for(&self.caller) => return Some(event),
                    Ok(_) | Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return None,
                },
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut windows = locked(&self.engine.access.windows);
        if let Some(index) = windows.iter().position(|user| Some(*user) == self.window) {
            windows.swap_remove(index);
        }
    }
}
