//! The socket that lapin is given: TCP or TLS, with every frame passed through an [`Adapter`].
//!
//! lapin works on a thread of its own, and each hop to it and back costs about as much as the broker's own work on a
//! message. So a task here reads the socket and hands an inbox its deliveries, and an inbox writes its own answers.

use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use async_rs::traits::Reactor;
use async_rs::util::{DummyIO, RuntimeParts};
use async_rs::{Runtime, Tokio};
use futures::{AsyncRead, AsyncWrite, Stream};
use lapin::tcp::AsyncTcpStream;
use tokio_util::task::AbortOnDropHandle;

use crate::frames::{Adapter, Direction};
use crate::shortcut::Shortcuts;

type Inner = AsyncTcpStream<<Tokio as Reactor>::TcpStream>;

const CHUNK: usize = 64 << 10;

/// What a connection shares with its socket.
#[derive(Default)]
pub(crate) struct Line {
    pub frame_max: Arc<AtomicU32>,
    pub shortcuts: Mutex<Shortcuts>,
    /// None until it is connected, and once lapin has let go.
    open: Mutex<Option<Open>>,
    for_lapin: Mutex<ForLapin>,
}

struct Open {
    inner: Inner,
    /// Whole frames.
    unwritten: Backlog,
    /// Makes lapin flush.
    writer: Waker,
}

#[derive(Default)]
struct ForLapin {
    unread: Backlog,
    end: Option<io::Result<()>>,
    reader: Option<Waker>,
}

impl Line {
    /// Writes a frame past lapin, unless `is_due` says no. No frame of lapin's is written in between.
    pub fn write(&self, frame: &[u8], is_due: impl FnOnce() -> bool) {
        if let Some(open) = locked(&self.open).as_mut().filter(|_| is_due()) {
            open.unwritten.bytes.extend_from_slice(frame);
            let writer = open.writer.clone();
            if let Poll::Ready(Err(_)) = open.flush(&mut Context::from_waker(&writer)) {
                writer.wake();
            }
        }
    }

    fn poll_open<T>(&self, poll: impl FnOnce(&mut Open) -> Poll<io::Result<T>>) -> Poll<io::Result<T>> {
        locked(&self.open).as_mut().map_or(Poll::Ready(Err(io::ErrorKind::NotConnected.into())), poll)
    }

    async fn read(self: Arc<Self>) {
        let (mut pipe, mut chunk) = (Pipe::new(Direction::In, &self), vec![0; CHUNK]);
        let (mut frames, mut passed, mut is_over) = (Vec::new(), Vec::new(), false);
        while !is_over {
            let budget = locked(&self.shortcuts).budget.clone();
            if let Some(budget) = budget {
                budget.wait_for_room().await;
            }
            let reading = |context: &mut Context<'_>| {
                self.poll_open(|open| Pin::new(&mut open.inner).poll_read(context, &mut chunk))
            };
            let outcome = std::future::poll_fn(reading).await;
            match outcome {
                Ok(count @ 1..) => pipe.put(&chunk[..count], &mut frames),
                _ => is_over = true,
            }
            locked(&self.shortcuts).sort(&frames, &mut passed);
            frames.clear();
            if !passed.is_empty() || is_over {
                let mut for_lapin = locked(&self.for_lapin);
                for_lapin.unread.bytes.append(&mut passed);
                for_lapin.end = is_over.then(|| outcome.map(drop));
                for_lapin.reader.take().into_iter().for_each(Waker::wake);
            }
        }
    }
}

impl Open {
    fn flush(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.writer.clone_from(context.waker());
        while !self.unwritten.waiting().is_empty() {
            match ready!(Pin::new(&mut self.inner).poll_write(context, self.unwritten.waiting()))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => self.unwritten.take(count),
            }
        }
        Pin::new(&mut self.inner).poll_flush(context)
    }
}

pub(crate) struct Socket {
    line: Arc<Line>,
    outgoing: Pipe,
    _reading: AbortOnDropHandle<()>,
}

impl Socket {
    /// lapin's own TLS settings have no minimum version, and would add the system's authorities to a private one.
    pub async fn connect(
        host: String,
        port: u16,
        tls: Option<Arc<rustls::ClientConfig>>,
        line: Arc<Line>,
    ) -> io::Result<Self> {
        let runtime = Runtime::tokio_current();
        let mut inner = Inner::connect(&runtime, runtime.to_socket_addrs((host.clone(), port))).await?;
        if let Some(config) = tls {
            inner = inner.into_rustls(&config.into(), &host).await?;
        }
        *locked(&line.open) = Some(Open { inner, unwritten: Backlog::default(), writer: Waker::noop().clone() });
        let _reading = AbortOnDropHandle::new(tokio::spawn(line.clone().read()));
        Ok(Self { outgoing: Pipe::new(Direction::Out, &line), line, _reading })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        *locked(&self.line.open) = None;
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        let ForLapin { unread, end, reader } = &mut *locked(&self.line.for_lapin);
        let count = io::Read::read(&mut unread.waiting(), buffer)?;
        unread.take(count);
        match end {
            _ if count > 0 => Poll::Ready(Ok(count)),
            Some(end) => Poll::Ready(std::mem::replace(end, Ok(())).map(|()| 0)),
            None => {
                *reader = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { line, outgoing, .. } = self.get_mut();
        line.poll_open(|open| {
            ready!(open.flush(context))?;
            parts.iter().for_each(|part| outgoing.put(part, &mut open.unwritten.bytes));
            Poll::Ready(Ok(parts.iter().map(|part| part.len()).sum()))
        })
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.line.poll_open(|open| open.flush(context))
    }

    fn poll_close(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.line.poll_open(|open| {
            ready!(open.flush(context))?;
            Pin::new(&mut open.inner).poll_close(context)
        })
    }
}

/// Turns bytes into whole, adapted frames.
struct Pipe {
    adapter: Adapter,
    /// The start of a frame.
    partial: Vec<u8>,
}

impl Pipe {
    fn new(direction: Direction, line: &Line) -> Self {
        Self { adapter: Adapter { direction, frame_max: line.frame_max.clone() }, partial: Vec::new() }
    }

    fn put(&mut self, bytes: &[u8], frames: &mut Vec<u8>) {
        if self.partial.is_empty() {
            let used = self.adapter.adapt(bytes, frames);
            self.partial.extend_from_slice(&bytes[used..]);
        } else {
            self.partial.extend_from_slice(bytes);
            let used = self.adapter.adapt(&self.partial, frames);
            self.partial.drain(..used);
        }
    }
}

#[derive(Default)]
struct Backlog {
    bytes: Vec<u8>,
    taken: usize,
}

impl Backlog {
    fn waiting(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    fn take(&mut self, count: usize) {
        self.taken += count;
        if self.taken >= self.waiting().len() {
            self.bytes.drain(..std::mem::take(&mut self.taken));
        }
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// lapin takes the type of its socket from its runtime, so this is tokio under another name.
pub(crate) fn runtime() -> Runtime<RuntimeParts<Tokio, Timers>> {
    Runtime::new(RuntimeParts::new(Tokio::current(), Timers(Tokio::current())))
}

#[derive(Debug, Clone)]
pub(crate) struct Timers(Tokio);

impl Reactor for Timers {
    type TcpStream = Socket;
    type Sleep = <Tokio as Reactor>::Sleep;

    fn register<H>(&self, _: H) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + 'static> {
        Err::<DummyIO, _>(io::ErrorKind::Unsupported.into())
    }

    fn sleep(&self, duration: Duration) -> Self::Sleep {
        self.0.sleep(duration)
    }

    fn interval(&self, duration: Duration) -> impl Stream<Item = Instant> + Send + 'static {
        self.0.interval(duration)
    }

    fn tcp_connect_addr(&self, _: SocketAddr) -> impl Future<Output = io::Result<Socket>> + Send + 'static {
        std::future::ready(Err(io::ErrorKind::Unsupported.into()))
    }
}
