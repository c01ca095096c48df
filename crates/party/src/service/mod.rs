//! The memory topics of a team service, over a WebSocket. Conditions, retries and handlers stay with the party, and
//! only the queues are at the far end, which is `relay`.

#[cfg(feature = "service")]
mod dial;
mod frames;
mod line;
mod relay;
mod source;

use std::sync::Arc;
use std::time::Duration;

use harebell_model::manifest::Manifest;
use harebell_model::message::{Message, Properties};
use harebell_model::names::Names;
use tokio::sync::watch;

#[cfg(feature = "service")]
use self::dial::dial;
use self::frames::Tell;
pub use self::frames::{FRAME_BYTES, Socket};
pub(crate) use self::line::{Line, Outcome};
pub use self::relay::Relay;
pub(crate) use self::source::ServiceQueue;
use crate::address::ServiceAddress;
use crate::link::BackOff;
use crate::shared::Shared;
use crate::{Error, following};

const SUBJECT: &str = "the service";
/// A service limits failed attempts, so a token that it has refused is not tried again soon.
const AFTER_REFUSAL: Duration = Duration::from_secs(60);

pub(crate) struct Service {
    address: ServiceAddress,
    /// The connection, or why there is none.
    line: watch::Sender<Result<Arc<Line>, Error>>,
}

/// A socket on which the service has said what it runs.
pub(crate) struct Opened {
    socket: Socket,
    frames: futures::channel::mpsc::UnboundedReceiver<Vec<u8>>,
    line: Arc<Line>,
    pub names: Names,
    pub entry: Arc<Manifest>,
}

impl Service {
    pub async fn connect(address: ServiceAddress, party: &str) -> Result<(Self, Opened), Error> {
        let opened = open(&address, party).await?;
        Ok((Self { address, line: watch::Sender::new(Ok(opened.line.clone())) }, opened))
    }

    pub fn line(&self) -> Result<Arc<Line>, Error> {
        let line = self.line.borrow().clone()?;
        if line.is_open() { Ok(line) } else { Err(self.lost(frames::CLOSED)) }
    }

    /// Waits for a connection for as long as it takes.
    pub async fn connected(&self) -> Arc<Line> {
        let mut lines = self.line.subscribe();
        loop {
            if let Ok(line) = self.line() {
                return line;
            }
            let _ = lines.changed().await;
        }
    }

    fn lost(&self, reason: &str) -> Error {
        Error::Service { reason: format!("Lost the service at {}: {reason}", self.address.server()), status: None }
    }
}

async fn open(address: &ServiceAddress, party: &str) -> Result<Opened, Error> {
    let unusable = |reason: String| Error::Service {
        reason: format!("The service at {} cannot be used: {reason}", address.server()),
        status: None,
    };
    let mut socket = dial(address, party).await?;
    let (Tell::Design { instance }, entry) = frames::read(&mut socket.stream).await.map_err(unusable)? else {
        return Err(unusable("it did not start with a design".into()));
    };
    let (entry, (line, frames)) = (following::parse(&entry).map_err(unusable)?.into(), Line::new());
    Ok(Opened { socket, frames, line, names: Names::of_instance(&instance), entry })
}

#[cfg(not(feature = "service"))]
async fn dial(_: &ServiceAddress, _: &str) -> Result<Socket, Error> {
    Err(Error::Invalid("A ws:// or wss:// address needs the feature `service` of harebell-party".into()))
}

/// Runs the connection, and makes it again whenever it is lost.
pub(crate) async fn keep_connected(shared: Arc<Shared>, mut opened: Opened, designs: watch::Sender<Arc<Manifest>>) {
    let Some(service) = &shared.service else { return };
    loop {
        let Opened { socket: Socket { sink, mut stream }, frames, line, .. } = opened;
        let reading = async {
            loop {
                match frames::read(&mut stream).await? {
                    (Tell::Design { .. }, entry) => drop(designs.send_replace(following::parse(&entry)?.into())),
                    (Tell::Answer { id, answer }, body) => line.hear(id, answer, body),
                    (Tell::Reply { properties }, body) => {
                        let properties = Properties::from_json(&properties)?;
                        shared.memory.hub.askers.answer(Message { properties, body, ..Message::default() });
                    }
                    (Tell::Beat, _) => {}
                }
            }
        };
        let ending: Result<(), String> = {
            let _closing = line.closing();
            tokio::select! { ending = reading => ending, reason = frames::write(sink, frames) => Err(reason) }
        };
        drop(stream);
        opened = reopen(&shared, service, service.lost(&ending.err().unwrap_or_default())).await;
        designs.send_replace(opened.entry.clone());
        service.line.send_modify(|line| *line = Ok(opened.line.clone()));
        shared.gauges.problem(SUBJECT, None);
    }
}

async fn reopen(shared: &Shared, service: &Service, mut error: Error) -> Opened {
    let mut back_off = BackOff::default();
    loop {
        let is_refused = matches!(error, Error::Service { status: Some(401 | 403), .. });
        shared.gauges.problem(SUBJECT, Some(error.to_string()));
        service.line.send_modify(|line| *line = Err(error));
        back_off.lengthen();
        if is_refused {
            tokio::time::sleep(AFTER_REFUSAL).await
        } else {
            back_off.wait().await
        }
        error = match open(&service.address, &shared.rules().party).await {
            Ok(opened) if opened.names.instance() == shared.names.instance() => return opened,
            Ok(opened) => service.lost(&format!("the group's instance is now {}", opened.names.instance())),
            Err(error) => error,
        };
    }
}
